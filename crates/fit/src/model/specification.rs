//! What a model is given, and why it may refuse.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::outcome::{LeftOut, Outcome};
use crate::summary::Summary;

/// The most coefficients in one model.
pub const MAX_COEFFICIENTS: usize = 128;
/// The most observations of one person.
pub const MAX_REPEATS: usize = 1024;

/// A question to ask of some fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// What it explains.
    pub outcome: Outcome,
    /// What may explain it. Elsewhere a predictor is known by its index here.
    pub predictors: Vec<Predictor>,
    /// Each term lists the predictors that it multiplies, in rising order. The empty term is the
    /// grand mean.
    pub terms: Vec<Vec<usize>>,
    /// The smallest effect of interest, in the outcome's unit. For a weight it is a ratio.
    pub smallest: Option<f64>,
}

/// Something that may explain an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Predictor {
    /// One of so many levels, numbered from 0.
    Factor(usize),
    /// A number, with a slope.
    Covariate,
}

/// One fit, and its place in the design.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation<'a> {
    /// A number that all of this person's observations share.
    pub person: usize,
    /// The level of each factor and the value of each covariate.
    pub predictors: Vec<f64>,
    /// The fit.
    pub summary: &'a Summary,
}

/// Why a model cannot be fitted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ModelError {
    /// It has more than `MAX_COEFFICIENTS`.
    #[error("it has more than {MAX_COEFFICIENTS} coefficients; use fewer interactions or levels")]
    TooLarge,
    /// Somebody has more than `MAX_REPEATS`.
    #[error("somebody has more than {MAX_REPEATS} fits in it")]
    TooManyRepeats,
    /// It would fit everybody exactly.
    #[error(
        "too few participants ({people}) can enter it to leave any scatter to test against; use \
         fewer terms or more participants"
    )]
    TooFew {
        /// How many people can enter it.
        people: usize,
        /// How many fits cannot, by reason.
        left_out: BTreeMap<LeftOut, usize>,
    },
    /// A term, or a part of it, says nothing that earlier terms do not.
    #[error("a term cannot be told apart from others")]
    Confounded {
        /// Its index.
        term: usize,
        /// Those of the earlier terms. Without any, it does not vary.
        others: Vec<usize>,
    },
    /// The model leaves nothing unexplained.
    #[error("the values have no scatter to test against; are the same answers there twice?")]
    NoScatter,
}

impl Model {
    /// A model with no smallest effect. Without `terms`, its one term is the grand mean.
    pub fn new(outcome: Outcome, predictors: Vec<Predictor>, mut terms: Vec<Vec<usize>>) -> Self {
        terms.resize(terms.len().max(1), Vec::new());
        Self { outcome, predictors, terms, smallest: None }
    }

    pub(super) fn is_factor(&self, predictor: usize) -> bool {
        self.predictors[predictor] != Predictor::Covariate
    }

    /// The predictors that are factors.
    pub(super) fn factors(&self) -> Vec<usize> {
        (0..self.predictors.len()).filter(|&predictor| self.is_factor(predictor)).collect()
    }
}

impl Observation<'_> {
    /// Its level of each of `factors`.
    pub(super) fn levels(&self, factors: &[usize]) -> Vec<usize> {
        factors.iter().map(|&factor| self.predictors[factor] as usize).collect()
    }
}
