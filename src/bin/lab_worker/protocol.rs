//! What the lab page and its workers say to each other. Both binaries compile this file.
//!
//! Files and blobs cross as handles, so the page never holds their bytes.

use js_sys::Uint8Array;
use lightprior::analysis::cohort::{Cohort, Member, Options};
use lightprior::analysis::job::{Job, Outcome};
use lightprior::export;
use lightprior::import::{ImportError, Mapping, Preview, Source, Subject};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;

/// A file that the user gave.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    /// Its path within what was dropped.
    pub name: String,
    #[serde(with = "preserve")]
    pub file: web_sys::File,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Read(Vec<Input>, Option<Box<Mapping>>),
    Preview(Input),
    Assess(Vec<Subject>, Options),
    Job(Job),
    /// Simulate the example cohort.
    Example,
    /// Keep these for an export. They come a few at a time, so that the page does not stall.
    Hold(Vec<Member>, Vec<Subject>),
    /// Write one document of this cohort, whose members are those held.
    Write(Box<Cohort>, Document),
    /// Begin the archive of this cohort, whose members are those held, and reply with its figures.
    BeginArchive(Box<Cohort>),
    AddTrials(Vec<Input>),
    AddFile(String, #[serde(with = "preserve")] Uint8Array),
    FinishArchive,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The tables in each file.
    Sources(Vec<Vec<Source>>),
    Preview(Result<Preview, ImportError>),
    Members(Vec<Member>),
    Outcome(Outcome),
    Files(Vec<export::File>),
    Blob(#[serde(with = "preserve")] web_sys::Blob),
    Done,
    Failed(String),
}

/// An exported file that can be had by itself.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Document {
    Report,
    Observers,
    Priors,
    Json,
}
