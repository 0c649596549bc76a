//! Reading and writing `analysis.json`.

use std::collections::BTreeSet;

use import::{Mapping, MappingError, PersonIs, Problem, decode, limits, sha256};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::Choices;
use crate::formula::outcome_named;

/// The newest version of `analysis.json`.
const VERSION: u32 = 2;
/// This release, as every export names it.
pub const SOFTWARE: &str = concat!("lightprior ", env!("CARGO_PKG_VERSION"));
/// A study file may hold pictures, and 50,000 inputs take 8 MB.
const MAX_BYTES: u64 = 32 << 20;

/// What tells whether a file is the one that was analysed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InputDigest {
    /// Its name then.
    pub name: String,
    /// The hash of its bytes.
    pub sha256: String,
}

impl InputDigest {
    /// That of a file.
    pub fn of(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), sha256: sha256(bytes) }
    }
}

/// What is wrong with an `analysis.json`.
#[derive(Debug, Error)]
pub enum ChoicesError {
    /// The file is not text, is too large or is too new.
    #[error(transparent)]
    File(#[from] Problem),
    /// It is not JSON, or has a key that is unknown or of the wrong type.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// An exclusion has a key that is unknown.
    #[error("an exclusion has the unknown field `{0}`")]
    Exclusion(String),
    /// A smallest effect cannot be one.
    #[error("{0}")]
    Smallest(String),
    /// One of its mappings cannot be used.
    #[error(transparent)]
    Mapping(#[from] MappingError),
}

impl Choices {
    /// Reads and checks an `analysis.json` of any version so far.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ChoicesError> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: Option<u32>,
        }
        limits::check(bytes.len() as u64, MAX_BYTES, "bytes in an analysis")?;
        let json = decode(bytes)?;
        // A later release may have keys that this one would only call unknown.
        let version = serde_json::from_str::<Versioned>(&json)?.format_version;
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(Problem::NewerVersion(version).into());
        }
        let mut choices: Self = serde_json::from_str(&json)?;
        choices.mappings.iter().try_for_each(Mapping::validate)?;
        if let Some(key) = choices.exclusions.iter().find_map(|one| one.unknown.keys().next()) {
            return Err(ChoicesError::Exclusion(key.clone()));
        }
        for (name, size) in choices.smallest.clone() {
            let outcome =
                outcome_named(&name).map_err(|error| ChoicesError::Smallest(error.to_string()))?;
            choices.set_smallest(outcome, size).map_err(ChoicesError::Smallest)?;
        }
        if version == Some(1) {
            choices.keep_readings_of_version_1();
        }
        Ok(choices)
    }

    /// Version 1 took for granted two things that are now asked.
    fn keep_readings_of_version_1(&mut self) {
        self.codes_are_numbers = self.models.is_some();
        for mapping in self.mappings.iter_mut().filter(|mapping| mapping.participant.is_none()) {
            mapping.person.get_or_insert(PersonIs::Result);
        }
    }

    /// The file, as this release's.
    pub fn to_json(&self) -> String {
        let stamped = Self { format_version: VERSION, software: SOFTWARE.into(), ..self.clone() };
        format!("{:#}\n", serde_json::json!(stamped))
    }

    /// Why repeating the analysis with `inputs` may give other results, a sentence each.
    pub fn differences(&self, inputs: &[InputDigest]) -> Vec<String> {
        let mut sentences = Vec::new();
        if !["", SOFTWARE].contains(&&*self.software) {
            let maker = &self.software;
            sentences.push(format!("The analysis was made by {maker}, and this is {SOFTWARE}."));
        }
        if self.inputs.is_empty() {
            return sentences;
        }
        let missing = strangers(&self.inputs, inputs);
        let new = strangers(inputs, &self.inputs);
        for (what, names) in [("Missing", missing), ("New", new)] {
            let say = |names| format!("{what} or changed since the analysis was made: {names}.");
            sentences.extend(names.map(say));
        }
        sentences
    }
}

/// Those of `these` that are not among `others`, in a few words.
fn strangers(these: &[InputDigest], others: &[InputDigest]) -> Option<String> {
    let others = BTreeSet::from_iter(others.iter().map(|input| &input.sha256));
    let odd = these.iter().filter(|input| !others.contains(&input.sha256));
    crate::words::first_and_more(odd.map(|input| &*input.name))
}
