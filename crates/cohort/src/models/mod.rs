//! Models of the bias and the other outcomes. `docs/models.md` describes them.
//!
//! A [`Formula`] and a cohort give a [`Frame`]: a row of numbers for each fit. The `fit` crate models
//! those numbers, and a [`ModelResult`] holds what it found beside the names of what they stand for.

mod error;
mod frame;
mod offers;
mod proposal;
mod reliability;
mod result;
mod ticks;
mod training;
mod values;

use crate::cohort::Cohort;
use crate::formula::Formula;

pub use crate::formula::{Reading, Variable};
pub use error::ModelError;
pub use frame::{Frame, Missing, Predictor, Row};
pub use offers::Offer;
pub(crate) use proposal::candidates;
pub use reliability::Reliability;
pub use result::{Caution, Lapses, ModelResult, Step};
pub use ticks::Ticks;
pub(crate) use training::extra_grain;

/// One of an analysis's models.
#[derive(Clone, Debug)]
pub struct Model {
    /// What was asked.
    pub formula: Formula,
    /// What it found, or why it cannot be fitted to these data.
    pub result: Result<ModelResult, ModelError>,
}

impl Model {
    /// The same in a cohort whose observers and participants have moved to these places. A model
    /// that could not be fitted is dropped, since the cause may name somebody.
    pub(crate) fn moved(&self, observers: &[usize], participants: &[usize]) -> Option<Self> {
        let result = self.result.as_ref().ok()?.moved(observers, participants);
        Some(Self { formula: self.formula.clone(), result: Ok(result) })
    }
}

impl Cohort {
    /// The user's models or, until they choose any, those that the design calls for.
    pub fn models(&self) -> &[Model] {
        self.models.get_or_init(|| match &self.choices.models {
            Some(formulas) => formulas.iter().map(|formula| self.model(formula)).collect(),
            None => self.proposed_models(),
        })
    }

    /// Those of them that could be fitted.
    pub fn fitted_models(&self) -> impl Iterator<Item = &ModelResult> + Clone {
        self.models().iter().filter_map(|model| model.result.as_ref().ok())
    }

    fn model(&self, formula: &Formula) -> Model {
        Model { formula: formula.clone(), result: Frame::of(self, formula).and_then(Frame::fit) }
    }

    /// The first of the proposals whose leading model can be fitted.
    fn proposed_models(&self) -> Vec<Model> {
        let fitted = |formulas: &Vec<Formula>| {
            let mut models = formulas.iter().map(|formula| self.model(formula));
            let first = models.next().filter(|model| model.result.is_ok())?;
            Some([first].into_iter().chain(models.filter(|model| model.result.is_ok())).collect())
        };
        self.proposals.iter().find_map(fitted).unwrap_or_default()
    }
}
