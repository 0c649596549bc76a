//! All that the user has asked of an analysis: `analysis.json`.

use std::collections::{BTreeMap, BTreeSet};

use fit::FitSettings;
use fit::numbers::count;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::exclusion::{Exclusion, Exclusions};
use super::observer::{AnalysisOptions, CHECKED_BY_DEFAULT, ObserverResult};
use super::style::FigureStyle;
use crate::digest::sha256;
use crate::formula::Formula;
use crate::import::cell::same_name;
use crate::import::{
    Imported, Mapping, MappingError, ObserverData, Problem, Table, decode, join, limits,
};
use crate::people::People;

/// The newest version of `analysis.json`.
const VERSION: u32 = 1;
/// This release, as every export names it.
pub const SOFTWARE: &str = concat!("lightprior ", env!("CARGO_PKG_VERSION"));
/// A study file may hold pictures, and 50,000 inputs take 8 MB.
pub const MAX_ANALYSIS_BYTES: u64 = 32 << 20;

/// With the same files, this gives the same results. The command line makes one from its options,
/// and the lab from its controls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Analysis {
    /// The version of the format, once it has been written.
    pub format_version: u32,
    /// The release that wrote it.
    pub software: String,
    /// The method and its settings.
    pub settings: FitSettings,
    /// Whether to run the model checks. By default a small cohort has them.
    pub checks: Option<bool>,
    /// How other tools' tables are read.
    pub mappings: Vec<Mapping>,
    /// The columns whose values each get a prior, where they vary within people.
    pub within: Vec<String>,
    /// Who is left out of the group. Only the user excludes anybody.
    pub exclusions: Exclusions,
    /// Digests of the exclusions that it has taken over from datasets.
    pub adopted: BTreeSet<String>,
    /// Digests of the people whose rows are dropped as soon as they are read.
    pub erased: BTreeSet<String>,
    /// The models to fit. Until the user chooses any, the study's design proposes its own.
    pub models: Option<Vec<Formula>>,
    /// For some factors, the levels that come first.
    pub levels: BTreeMap<String, Vec<String>>,
    /// A table that says more of each person.
    pub people: Option<People>,
    /// Whether what is made for sharing names people by their identifiers, and not by number.
    pub keep_identifiers: bool,
    /// The figures' sign and width.
    pub figures: FigureStyle,
    /// The study file, if one lay among the inputs.
    pub study: Option<serde_json::Value>,
    /// The files that it was made from.
    pub inputs: Vec<InputDigest>,
}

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
pub enum AnalysisError {
    /// The file is not text, is too large or is too new.
    #[error(transparent)]
    File(#[from] Problem),
    /// It is not JSON, or has a key that is unknown or of the wrong type.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// One of its mappings cannot be used.
    #[error(transparent)]
    Mapping(#[from] MappingError),
}

impl Analysis {
    /// Reads and checks an `analysis.json`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, AnalysisError> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: Option<u32>,
        }
        limits::check(bytes.len() as u64, MAX_ANALYSIS_BYTES, "bytes in an analysis")?;
        let json = decode(bytes)?;
        // A later release may have keys that this one would only call unknown.
        match serde_json::from_str::<Versioned>(&json)?.format_version {
            Some(version) if version > VERSION => return Err(Problem::NewerVersion(version).into()),
            _ => {}
        }
        let analysis: Self = serde_json::from_str(&json)?;
        analysis.mappings.iter().try_for_each(Mapping::validate)?;
        Ok(analysis)
    }

    /// The file, as this release's.
    pub fn to_json(&self) -> String {
        let stamped = Self { format_version: VERSION, software: SOFTWARE.into(), ..self.clone() };
        format!("{:#}\n", serde_json::json!(stamped))
    }

    /// Whether the user has asked for anything but the defaults.
    pub fn has_choices(&self) -> bool {
        let Self { format_version, software, adopted, study, inputs, .. } = self.clone();
        *self != Self { format_version, software, adopted, study, inputs, ..Self::default() }
    }

    /// How to assess each of so many observers.
    pub fn options(&self, observers: usize) -> AnalysisOptions {
        let checks = self.checks.unwrap_or(observers <= CHECKED_BY_DEFAULT);
        AnalysisOptions { fit: self.settings, checks }
    }

    /// The columns that its models name.
    pub fn terms(&self) -> impl Iterator<Item = &String> {
        let variables = self.models.iter().flatten().flat_map(Formula::variables);
        variables.map(|variable| &variable.column)
    }

    /// Whether a model names `column`.
    pub fn has_term(&self, column: &str) -> bool {
        self.terms().any(|term| same_name(term, column))
    }

    /// Whether a result depends on `column`, as a factor or a term. The dataset then keeps it.
    pub fn uses(&self, column: &str) -> bool {
        self.has_term(column) || self.within.iter().any(|factor| same_name(factor, column))
    }

    /// Gathers the answers in `tables` by observer, without those of anybody who is erased. Each
    /// column that it [uses](Self::uses) divides them, if it varies within people.
    pub fn join(&self, mut tables: Vec<Table>) -> Imported {
        let erased = self.purge(&mut tables);
        let columns = Vec::from_iter(self.within.iter().chain(self.terms()).cloned());
        let mut imported = join(&tables, &columns);
        if erased > 0 {
            let people = count(erased as u64, "erased participant");
            imported.notices.push(format!("The rows of {people} were dropped as they were read."));
        }
        imported
    }

    /// Whether the answers in `imported` are divided as [`join`](Self::join) would divide them now.
    pub fn divides_as(&self, imported: &Imported) -> bool {
        imported.within.iter().all(|factor| factor.divides == self.uses(&factor.column))
    }

    /// Takes over from `joined` all that decides how answers are read and fitted.
    pub fn fit_as(&mut self, joined: &Self) {
        let Self { settings, checks, mappings, within, erased, study, .. } = joined.clone();
        *self = Self { settings, checks, mappings, within, erased, study, ..std::mem::take(self) };
    }

    /// Excludes whom a dataset's own columns exclude. Each is taken over only once, so that someone
    /// whom the user then includes stays so, also when the analysis is repeated.
    pub(super) fn adopt_exclusions(&mut self, data: &[ObserverData], results: &[ObserverResult]) {
        let mut new = BTreeSet::new();
        for (data, observer) in data.iter().zip(results) {
            let Some(reason) = &data.exclusion else { continue };
            let [condition, _] = observer.treatment();
            let mark = [&observer.study, &observer.participant, condition, reason].join("\n");
            let mark = sha256(mark.as_bytes());
            if !self.adopted.contains(&mark) && self.exclusions.of(observer).is_none() {
                self.exclusions.add(Exclusion::of_observer(observer, reason));
            }
            new.insert(mark);
        }
        self.adopted.extend(new);
    }

    /// Why repeating it with `inputs` may give other results, a sentence each.
    pub fn differences(&self, inputs: &[InputDigest]) -> Vec<String> {
        let mut sentences = Vec::new();
        if !["", SOFTWARE].contains(&&*self.software) {
            sentences.push(format!(
                "The analysis was made by {}, and this is {SOFTWARE}.",
                self.software
            ));
        }
        let mut strangers = |these: &[InputDigest], others, what: &str| {
            let others = hashes(others);
            let mut odd = these.iter().filter(|input| !others.contains(&*input.sha256));
            sentences.extend(odd.next().map(|first| match odd.count() {
                0 => format!("{what}: {}.", first.name),
                more => format!("{what}: {} and {more} more.", first.name),
            }));
        };
        if !self.inputs.is_empty() {
            strangers(&self.inputs, inputs, "Missing or changed since the analysis was made");
            strangers(inputs, &self.inputs, "New or changed since the analysis was made");
        }
        sentences
    }
}

fn hashes(inputs: &[InputDigest]) -> BTreeSet<&str> {
    inputs.iter().map(|input| &*input.sha256).collect()
}
