use std::collections::BTreeMap;

use experiment::Angle;
use fit::Count;
use serde::{Deserialize, Serialize};

use super::error::{ImportError, NativeFormat, OUR_ANSWERS, Problem};
use super::facts::Facts;
use super::levels::Levels;
use super::trial::TrialRows;
use super::within::Undivided;

/// How many rows were left out, by reason.
pub type LeftOut = BTreeMap<String, u64>;

/// What one table held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Its name, and what became of its rows.
    pub summary: TableSummary,
    /// Its answers.
    pub sessions: Vec<SessionRows>,
    /// What the user should know about how it was read, each to follow "In FILE,".
    pub notes: Vec<String>,
}

impl Table {
    /// A file that could not be read.
    pub fn failed(name: &str, error: impl Into<ImportError>) -> Self {
        let mut error: ImportError = error.into();
        if let (Problem::Unrelated, Some(format)) = (&error.problem, NativeFormat::of_name(name)) {
            error.problem = Problem::Native(format);
        }
        let (name, error) = (name.into(), Some(error));
        Self { summary: TableSummary { name, error, ..Default::default() }, ..Self::default() }
    }
}

/// What became of one table. Its rows are those used plus those left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableSummary {
    /// The file's name, followed by the path or sheet inside it.
    pub name: String,
    /// How its answers were read, if it has any.
    pub kind: Option<TableKind>,
    /// Its rows, not counting titles, headers and empty rows.
    pub rows: u64,
    /// The rows that went to an observer, once the tables have been joined.
    pub used: u64,
    /// The others.
    pub left_out: LeftOut,
    /// Why it could not be read. Such a table gives no answers: half a file is never used.
    pub error: Option<ImportError>,
}

impl TableSummary {
    /// Whether it was not read, but might be through a mapping.
    pub fn wants_mapping(&self) -> bool {
        self.error.as_ref().is_some_and(|error| match &error.problem {
            Problem::NeedsMapping | Problem::SeveralMappings | Problem::MissingColumn(_) => true,
            Problem::BadValue { rule, .. } => rule == OUR_ANSWERS,
            _ => false,
        })
    }
}

/// What says how a table's angles are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TableKind {
    /// This program wrote it.
    Ours,
    /// Nothing: its columns have our names, so our convention is assumed.
    #[default]
    Minimal,
    /// A mapping.
    Mapped,
}

/// Whose answers these are. What a table does not say is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SessionKey<S = String> {
    /// The study.
    pub study: S,
    /// The participant.
    pub participant: S,
    /// The condition.
    pub condition: S,
    /// The part of the study.
    pub part: S,
    /// The session.
    pub session: S,
    /// The run. Only our trial files have one, and only their trials' numbers identify them.
    pub run: S,
}

impl<S> SessionKey<S> {
    pub(crate) fn map<'a, T>(&'a self, f: impl Fn(&'a S) -> T) -> SessionKey<T> {
        SessionKey {
            study: f(&self.study),
            participant: f(&self.participant),
            condition: f(&self.condition),
            part: f(&self.part),
            session: f(&self.session),
            run: f(&self.run),
        }
    }
}

/// The rows of one table that belong to one part of one session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRows {
    /// Whose they are.
    pub key: SessionKey,
    /// Which of the table's results they lie in, from 1, if it holds several.
    pub result: Option<u32>,
    /// Why they were excluded, if they come from an export that says so.
    pub exclusion: Option<String>,
    /// What they say about the person and the run.
    pub facts: Facts,
    /// The facts that vary between few values.
    pub(super) varying: BTreeMap<String, Levels>,
    /// What they were before a column divided them, which happens only as tables are joined.
    #[serde(skip)]
    pub(super) undivided: Option<Undivided>,
    /// Rows that are single trials, in order of number.
    pub trials: TrialRows,
    /// Rows that are counts, in order of angle.
    pub counts: Vec<(Angle, Count)>,
}

impl SessionRows {
    pub(super) fn count(&self) -> usize {
        self.trials.len() + self.counts.len()
    }

    /// The values of a column, or just [`VARIES`](super::VARIES) if it has many.
    pub(super) fn values(&self, column: &str) -> &[String] {
        let constant = || self.facts.get(column).map_or(&[][..], std::slice::from_ref);
        self.varying.get(column).map_or_else(constant, Levels::values)
    }

    pub(super) fn value(&self, column: &str, row: usize) -> Option<&str> {
        match self.varying.get(column) {
            Some(levels) => levels.of_row(row),
            None => self.facts.get(column).map(String::as_str),
        }
    }

    /// Just these rows, in this order.
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let varying = self.varying.iter().map(|(name, levels)| (name.clone(), levels.select(rows)));
        Self {
            key: self.key.clone(),
            result: self.result,
            exclusion: self.exclusion.clone(),
            facts: self.facts.clone(),
            varying: varying.collect(),
            undivided: self.undivided.clone(),
            trials: rows.iter().filter_map(|&row| self.trials.get(row).copied()).collect(),
            counts: rows.iter().filter_map(|&row| self.counts.get(row).copied()).collect(),
        }
    }
}

/// Adds `rows` to the count for `reason`.
pub(super) fn leave_out(left_out: &mut LeftOut, reason: &str, rows: usize) {
    // A reason may quote a cell, and a wrong column would give as many reasons as rows.
    const MAX_REASONS: usize = 30;
    if let Some(count) = left_out.get_mut(reason) {
        *count += rows as u64;
    } else if rows > 0 {
        let reason = if left_out.len() < MAX_REASONS { reason } else { "other reasons" };
        *left_out.entry(reason.into()).or_default() += rows as u64;
    }
}
