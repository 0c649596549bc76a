//! The models, orders of levels and table of people that the user asked for.

use fit::numbers::count;

use super::columns::Columns;
use super::error::ModelError;
use super::frame::Frame;
use super::result::ModelResult;
use super::ticks::Ticks;
use crate::cohort::Cohort;
use crate::formula::{Formula, Outcome, Variable};
use crate::import::cell::{excerpt, same_name};
use crate::people::{People, PeopleError};

impl Cohort {
    /// The user's models, or those that the design proposes until they choose any.
    pub fn formulas(&self) -> Vec<Formula> {
        self.analysis.models.clone().unwrap_or_else(|| self.proposed_models())
    }

    /// Fits one model to the included observers.
    pub fn model(&self, formula: &Formula) -> Result<ModelResult, ModelError> {
        Frame::of(self, formula)?.fit()
    }

    /// Those of the [formulas](Self::formulas) that can be fitted.
    pub fn models(&self) -> Vec<ModelResult> {
        self.formulas().iter().filter_map(|formula| self.model(formula).ok()).collect()
    }

    /// The model that `--compare` stands for. A few different numbers are taken as levels.
    pub fn comparing(&self, column: &str) -> Result<Formula, ModelError> {
        let offer = Columns::of(self).find(column)?.offer();
        let as_factor = offer.is_some_and(|offer| offer.has_numbered_levels());
        Ok(Ticks::new(Outcome::Bias, [Variable { column: column.into(), as_factor }]).formula()?)
    }

    /// Puts these levels of a column first, in this order, unless it has no such level.
    pub fn order_levels(&mut self, column: &str, order: Vec<String>) -> Result<(), ModelError> {
        Columns::of(self).find(column)?.check_order(&order)?;
        self.analysis.levels.retain(|other, _| !same_name(other, column));
        self.analysis.levels.insert(column.into(), order);
        Ok(())
    }

    /// Joins a table of people in place of any other, unless it is about nobody here.
    pub fn join_people(&mut self, people: People) -> Result<(), PeopleError> {
        let participants = || self.observers.iter().map(|observer| &*observer.participant);
        if people.join(participants()).is_empty() {
            let [theirs, ours] =
                [people.rows.keys().next().map(String::as_str), participants().next()]
                    .map(|identifier| excerpt(identifier.unwrap_or_default()));
            return Err(PeopleError::Strangers { theirs, ours });
        }
        self.analysis.people = Some(people);
        self.forget_erased();
        Ok(())
    }

    /// Whom the table of people lacks, in a sentence, if anybody.
    pub fn unlisted_notice(&self) -> Option<String> {
        let name = &self.analysis.people.as_ref()?.name;
        let unlisted = Columns::of(self).unlisted();
        let (lacking, example) = (count(unlisted.len() as u64, "participant"), unlisted.first()?);
        Some(format!("{name} has no row for {lacking}, such as {example}."))
    }
}
