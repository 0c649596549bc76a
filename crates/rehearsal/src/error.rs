//! Why a study cannot be simulated or rehearsed.

use cohort::models::ModelError;
use experiment::StudyError;
use fit::simulation::ExpectationError;

use crate::rehearsal::{FEWEST_PEOPLE, MOST_PEOPLE, MOST_STUDIES};

/// Why a study cannot be simulated or rehearsed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The expectation does not suit the study.
    #[error(transparent)]
    Expectation(#[from] ExpectationError),
    /// The study cannot be run with these people.
    #[error(transparent)]
    Study(#[from] StudyError),
    /// A fact about people has the name of one of the study's own columns.
    #[error("the study already has a column called {0}; give the covariate or group another name")]
    TakenName(String),
    /// The groups take too many people to come round again.
    #[error("the groups' shares must add up to at most {MOST_PEOPLE}")]
    Groups,
    /// There is no size, or one is out of range.
    #[error("a rehearsed study must have from {FEWEST_PEOPLE} to {MOST_PEOPLE} people")]
    Size,
    /// There are too few or too many.
    #[error("the number of studies must be from 1 to {MOST_STUDIES}")]
    Studies,
    /// The design cannot give this model.
    #[error("“{formula}” cannot be fitted to this study: {cause}")]
    Model {
        /// The model.
        formula: String,
        /// Why not.
        cause: ModelError,
    },
    /// The analysis would stop to ask this.
    #[error("the simulated files cannot be analysed: {0}")]
    Question(String),
    /// No model has this term.
    #[error("no model has the term {asked:?}; the terms are {known}")]
    Term {
        /// The name asked for.
        asked: String,
        /// The names that there are.
        known: String,
    },
    /// Equivalence has nothing to be tested against.
    #[error("to rule out an effect on the {0}, state the smallest effect of interest in it")]
    NoSmallest(&'static str),
}
