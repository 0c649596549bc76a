//! Effects of factors and covariates on any outcome, within and between subjects.
//!
//! Each fit's [`Summary`](crate::Summary) is read as a value with a variance. Directions are laid
//! on a line, and a strength is freed of lapses. A mixed model then weighs the values, and their
//! scatter about it gives the tests. The work grows in proportion to the number of people.
//!
//! Twelve people each lean 10° further left in a second part:
//!
//! ```
//! use fit::model::{Model, Observation, Outcome, Predictor};
//! use fit::{FitSettings, SimulatedPerson, Summary, fit};
//! use rand::SeedableRng;
//!
//! let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
//! let mut fits = Vec::new();
//! for person in 0..12 {
//!     let first = SimulatedPerson::typical(rng);
//!     let second = SimulatedPerson { bias_deg: first.bias_deg + 10.0, ..first };
//!     for (part, answering) in [(0.0, first), (1.0, second)] {
//!         let tally = answering.tally(36, 288, rng);
//!         fits.push((person, part, Summary::of(&tally, &fit(&tally, &FitSettings::default())?)));
//!     }
//! }
//! let observations = Vec::from_iter(fits.iter().map(|(person, part, summary)| {
//!     Observation { person: *person, predictors: vec![*part], summary }
//! }));
//! let model = Model::new(Outcome::Bias, vec![Predictor::Factor(2)], vec![vec![0]]);
//! let effect = model.fit(&observations)?.effect(0).expect("both parts have people");
//! assert_eq!(effect.people, 12);
//! assert!((effect.estimate.expect("two levels have a difference").value - 10.0).abs() < 4.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attention;
mod decisive;
mod design;
mod directions;
mod effects;
mod findings;
mod flips;
mod means;
mod mixed;
mod null_space;
mod outcome;
mod regression;
mod scatter;
mod specification;

pub use findings::{
    Culprit, Decisive, Effect, Equivalence, Estimate, Findings, Flip, Line, LinePoint, Mean,
    Minority, Pair, SimpleEffect, Term, Value, Withheld,
};
pub use outcome::{LeftOut, Outcome, Standing};
pub use regression::Regression;
pub use specification::{Model, ModelError, Observation, Predictor};
