use experiment::Angle;
use fit::{Count, Tally};
use serde::{Deserialize, Serialize};

use super::cell;
use super::facts::Facts;
use super::table::TableSummary;
use super::trial::{CatchTrials, TrialRow, TrialRows};
use super::within::{Undivided, WithinFactor};

/// How the name starts of a run that is known only by its answers.
pub const ANSWERS_DIGEST: &str = "answers-";

/// Everybody in a set of files, and what became of each row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    /// The observers, in order of participant.
    pub observers: Vec<ObserverData>,
    /// The tables, in order of name.
    pub summaries: Vec<TableSummary>,
    /// What the user should know about how the answers were joined.
    pub notices: Vec<String>,
    /// The columns that vary within people, and could each give them several priors.
    pub within: Vec<WithinFactor>,
}

/// The answers that one prior is fitted to: those of one person, in one study, condition and part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObserverData {
    /// The participant, followed by whatever sets these answers apart from others under the same
    /// identifier. No two observers share it.
    pub id: String,
    /// The participant's identifier.
    pub participant: String,
    /// The study, if the table names one.
    pub study: String,
    /// The part of the study, if it has parts.
    pub part: String,
    /// The answers that these are a share of, if a column divided them.
    pub undivided: Option<Undivided>,
    /// What the tables say of the person and the run, with the `condition` and the `part`.
    pub facts: Facts,
    /// The sessions, in order.
    pub sessions: Vec<SessionData>,
    /// How many of the study's sessions have no answers.
    pub missing_sessions: u32,
    /// Whether one of these sessions stops short, in this part or in another.
    pub unfinished: bool,
    /// The catch trials of these sessions, in this part and in the others.
    pub catch_trials: CatchTrials,
    /// Why the analyst excluded these answers, if they come from an export that says so.
    pub exclusion: Option<String>,
    /// Whether another run of one of these sessions has the same identifier.
    pub repeated_session: bool,
}

/// One run of one session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionData {
    /// Its number or name. Tables without sessions give an empty one or, if a person is in several
    /// such tables, the table's name.
    pub label: String,
    /// The run, if it came from our trial files.
    pub run: String,
    /// Its answers, each once, by the table that they came from.
    pub tables: Vec<UsedRows>,
}

/// The answers that one table adds to a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UsedRows {
    /// The table's name.
    pub table: String,
    /// Single trials, catch trials among them, in order of number.
    pub trials: TrialRows,
    /// Counts, in order of angle.
    pub counts: Vec<(Angle, Count)>,
}

impl ObserverData {
    /// The shaded trials, in the order in which they were shown. Tables of counts have none.
    pub fn trials(&self) -> impl Iterator<Item = &TrialRow> {
        self.sessions.iter().flat_map(SessionData::trials)
    }

    /// All the answers, counted.
    pub fn tally(&self) -> Tally {
        tally(&self.sessions)
    }

    /// Whether a simulated observer gave any of the answers.
    pub fn simulated(&self) -> bool {
        self.facts.get("simulated").is_some_and(|value| cell::is_true(value))
    }
}

impl SessionData {
    /// The shaded trials, in the order in which they were shown.
    pub fn trials(&self) -> impl Iterator<Item = &TrialRow> {
        let mut trials: Vec<&TrialRow> = self.rows().filter(|trial| !trial.is_catch()).collect();
        trials.sort_by_key(|trial| trial.number);
        trials.into_iter()
    }

    /// The run or, if the table names none, a digest of the answers, which outlasts its file's name.
    pub fn run_name(&self) -> String {
        if !self.run.is_empty() {
            return self.run.clone();
        }
        let tally = self.tally();
        let counts = tally.angles().iter().flat_map(|at| at.folds);
        let bytes =
            counts.flat_map(|count| [count.convex, count.trials]).flat_map(u32::to_le_bytes);
        [ANSWERS_DIGEST, &crate::digest::sha256(&Vec::from_iter(bytes))[..12]].concat()
    }

    /// How the catch trials went.
    pub fn catch_trials(&self) -> CatchTrials {
        self.rows().map(TrialRow::catch_trials).sum()
    }

    fn rows(&self) -> impl Iterator<Item = &TrialRow> {
        self.tables.iter().flat_map(|rows| &*rows.trials)
    }

    /// The session's answers, counted.
    pub fn tally(&self) -> Tally {
        tally(std::slice::from_ref(self))
    }
}

fn tally(sessions: &[SessionData]) -> Tally {
    // Sorted, any number of distinct angles is quick to count. The sort is stable, so the k-th
    // presentation of an angle is still the k-th.
    let mut trials: Vec<&TrialRow> = sessions.iter().flat_map(SessionData::trials).collect();
    trials.sort_by_key(|trial| trial.outcome().0);
    let mut tally: Tally = trials.iter().map(|trial| (trial.angle(), trial.response())).collect();
    let tables = sessions.iter().flat_map(|session| &session.tables);
    for &(angle, count) in tables.flat_map(|rows| &rows.counts) {
        tally.record_count(angle, count);
    }
    tally
}
