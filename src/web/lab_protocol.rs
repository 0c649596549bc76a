//! What the lab page and its workers say to each other.
//!
//! Files and blobs cross as handles, so the page never holds their bytes.

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;

use crate::analysis::cohort::{Cohort, Member, Options};
use crate::analysis::job::{Job, Outcome};
use crate::export;
use crate::import::{ImportError, Mapping, Preview, Source, Subject};

/// A file that the user gave.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    /// Its path within what was dropped.
    pub name: String,
    /// Its handle.
    #[serde(with = "preserve")]
    pub file: web_sys::File,
}

/// What the page asks.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Read these files, with a mapping for other tools' tables.
    Read(Vec<Input>, Option<Box<Mapping>>),
    /// Show the start of this table, for writing a mapping.
    Preview(Input),
    /// Fit these observers.
    Assess(Vec<Subject>, Options),
    /// Run one calculation.
    Job(Job),
    /// Simulate the example cohort.
    Example,
    /// Keep these for an export. They come a few at a time, so that the page does not stall.
    Hold(Vec<Member>, Vec<Subject>),
    /// Write the document of this name, for this cohort, whose members are those held.
    Write(Box<Cohort>, String),
    /// Begin the archive of this cohort, whose members are those held, and reply with its figures.
    BeginArchive(Box<Cohort>),
    /// Add the trials in these files to the archive.
    AddTrials(Vec<Input>),
    /// Add a file at this path to the archive.
    AddFile(String, #[serde(with = "preserve")] Uint8Array),
    /// Reply with the archive.
    FinishArchive,
}

/// What a worker answers.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The tables in each file.
    Sources(Vec<Vec<Source>>),
    /// The start of a table.
    Preview(Result<Preview, ImportError>),
    /// The fitted observers, in the order asked.
    Members(Vec<Member>),
    /// A job's result.
    Outcome(Outcome),
    /// The example's trial files, or an archive's figures.
    Files(Vec<export::File>),
    /// A file to save.
    Blob(#[serde(with = "preserve")] web_sys::Blob),
    /// It is done, and there is nothing to send.
    Done,
    /// Why it could not be done.
    Failed(String),
}
