//! The columns that could explain an outcome.

use std::collections::BTreeSet;

use experiment::trial_file::Scope;
use fit::model::Outcome;
use import::{Naming, Text, cell};
use strum::VariantArray;

use super::error::{MAX_LEVELS, ModelError};
use super::ticks::Ticks;
use super::training::is_trained;
use super::values::codes;
use crate::cohort::Cohort;
use crate::columns::Column;
use crate::formula::{Formula, Reading, Variable};
use crate::observer::Observer;

/// Columns that describe the file, or the submission to Prolific, and explain nothing.
const BOOKKEEPING: [&str; 12] = [
    "factors",
    "part_number",
    "part_trials",
    "condition_number",
    "planned_trials",
    "planned_sessions",
    "submission_id",
    "completion_code",
    "started_at",
    "completed_at",
    "reviewed_at",
    "archived_at",
];
/// Of all that our files record of each trial, these are worth a tick box. A formula may name any.
const OF_TRIALS: [&str; 6] = ["block", "side", "position", "input", "calibrated", "primed"];
/// Columns that change inside one fit, and have no few levels.
const OF_ANSWERS: [&str; 5] = ["trial", "angle_deg", "scene_light_deg", "response", "rt_ms"];

/// A column that can be a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// Its name.
    pub column: String,
    /// The same in words.
    pub words: String,
    /// Its values in order, if there are few enough for a factor.
    pub levels: Vec<Text>,
    /// Whether all its values are numbers.
    pub has_numbers: bool,
    /// Whether it is a covariate unless it is wrapped in `factor()`.
    pub is_covariate: bool,
    /// Whether a formula must say which it is.
    pub has_two_readings: bool,
}

impl Offer {
    /// Whether its numbers are so few that they may be meant as levels.
    pub fn has_numbered_levels(&self) -> bool {
        self.has_numbers && (2..=12).contains(&self.levels.len())
    }

    /// The column as a factor or as a covariate, written as plainly as it can be.
    pub fn variable(&self, is_factor: bool) -> Variable {
        let reading = match is_factor {
            _ if is_factor != self.is_covariate && !self.has_two_readings => Reading::Unsaid,
            true => Reading::Factor,
            false => Reading::Number,
        };
        Variable { column: self.column.clone(), reading }
    }
}

impl Cohort {
    /// The outcomes that these data have. A shift needs training, and a weight needs a scene.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let anybody = |has: fn(&Observer) -> bool| self.observers.iter().any(has);
        let is_here = |outcome: &Outcome| match outcome {
            Outcome::Shift => anybody(|one| is_trained(&one.facts)),
            Outcome::Weight => anybody(|one| one.has_scene),
            Outcome::Rt => anybody(|one| one.assessment.measures.median_rt_ms.is_some()),
            Outcome::Bias | Outcome::Strength | Outcome::Concavity | Outcome::Lapse => true,
        };
        Outcome::VARIANTS.iter().copied().filter(is_here).collect()
    }

    /// The columns that differ between fits and could be predictors, with those of the design first.
    pub fn offers(&self) -> Vec<Offer> {
        let is_offered = |column: &&Column| {
            let is_detail =
                column.is_recorded && column.scope().is_none_or(|scope| scope == Scope::Trial);
            !BOOKKEEPING.contains(&&*column.name)
                && Naming::of(&column.name) == Naming::Silent
                && (!is_detail || OF_TRIALS.contains(&&*column.name))
        };
        let mut columns = Vec::from_iter(self.columns.iter().filter(is_offered));
        columns.sort_by_key(|column| (!column.is_of_design, column.is_recorded, &column.name));
        columns
            .into_iter()
            .filter_map(|column| self.offer(column))
            .filter(|o| self.could_predict(o))
            .collect()
    }

    fn offer(&self, column: &Column) -> Option<Offer> {
        let values = Vec::from_iter(self.observers.iter().flat_map(|observer| {
            self.values_of(observer, column).into_iter().map(move |value| (observer, value))
        }));
        let different = BTreeSet::from_iter(values.iter().map(|(_, value)| value));
        let numbers = different.iter().filter(|value| cell::number(value).is_some()).count();
        let is_few = different.len() <= MAX_LEVELS;
        (different.len() > 1).then(|| Offer {
            column: column.name.to_string(),
            words: column.words(),
            levels: if is_few { self.in_order(column, values.iter().cloned()) } else { Vec::new() },
            has_numbers: numbers == different.len(),
            is_covariate: !column.holds_labels() && 2 * numbers > different.len(),
            has_two_readings: codes(column, &values).is_some(),
        })
    }

    /// Words that nearly everybody has to themselves are names, addresses or comments.
    fn could_predict(&self, offer: &Offer) -> bool {
        let is_within =
            self.columns.get(&offer.column).is_some_and(|c| c.is_of_design || c.can_divide);
        let is_shared = 4 * offer.levels.len() <= 3 * self.participants.len();
        offer.is_covariate || offer.levels.len() > 1 && (is_within || is_shared)
    }

    /// The column of this name, or why it cannot be a term.
    pub(super) fn column(&self, name: &str) -> Result<&Column, ModelError> {
        let column = self.columns.get(name);
        let has_values = |column: &&Column| {
            self.observers.iter().any(|one| !self.values_of(one, column).is_empty())
        };
        if let Some(column) = column.filter(has_values) {
            return Ok(column);
        }
        let is_of_answers = OF_ANSWERS.iter().any(|known| cell::same_name(known, name));
        if is_of_answers || column.is_some_and(|column| column.is_of_trials) {
            return Err(ModelError::WithinFit(name.into()));
        }
        if cell::same_name(name, "participant") {
            return Err(ModelError::Participant(name.into()));
        }
        let mut sessions = self.observers.iter().flat_map(|observer| &observer.about.sessions);
        if cell::same_name(name, "session") && sessions.any(|name| !name.is_ordered) {
            return Err(ModelError::UnorderedSessions);
        }
        let offered = self.offers().into_iter().map(|offer| offer.column).collect();
        Err(ModelError::UnknownColumn { column: cell::excerpt(name), offered })
    }

    /// The model that `--compare` stands for. A few different numbers are taken as levels.
    pub fn comparing(&self, name: &str) -> Result<Formula, ModelError> {
        let offer = self.offer(self.column(name)?).filter(Offer::has_numbered_levels);
        let reading = offer.map_or(Reading::Unsaid, |offer| offer.variable(true).reading);
        Ok(Ticks::new(Outcome::Bias, [Variable { column: name.into(), reading }]).formula()?)
    }
}
