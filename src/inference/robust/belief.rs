//! What method `robust` assumes before it sees any answer.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::series::{Series, WAVES};
use crate::inference::link::Link;

/// Lapse rates, with their probabilities.
const LAPSE_RATES: [(f64, f64); 11] = [
    (0.0, 0.22),
    (0.006, 0.14),
    (0.015, 0.15),
    (0.028, 0.14),
    (0.045, 0.13),
    (0.067, 0.09),
    (0.095, 0.06),
    (0.135, 0.035),
    (0.19, 0.02),
    (0.27, 0.01),
    (0.4, 0.005),
];

/// The link for each lapse rate, rising, with its probability.
pub static LAPSES: LazyLock<Vec<(Link, f64)>> =
    LazyLock::new(|| LAPSE_RATES.iter().map(|&(rate, weight)| (Link::new(rate), weight)).collect());

/// The standard deviations of the constant and of the first harmonic's coefficients.
const CONSTANT: f64 = 0.5;
const FIRST: f64 = 2.5;
/// Pins a coefficient to zero.
const ABSENT: f64 = 1e-6;

/// The third harmonic's standard deviation τ, the power of 3/h by which harmonic h has less, and
/// their probability. The first is the most typical.
const ROUGHNESS: [(f64, i32, f64); 5] =
    [(0.12, 2, 0.2), (0.06, 2, 0.2), (0.02, 2, 0.2), (0.25, 2, 0.2), (0.5, 2, 0.2)];

/// A hypothesis about the form of a prior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    /// No direction is favoured.
    Flat,
    /// A von Mises prior that points straight up.
    StraightAbove,
    /// A von Mises prior in any direction.
    VonMises,
    /// Any smooth prior. Method `robust` fits this one.
    FreeForm,
}

impl Family {
    /// Every family, simplest first.
    pub const ALL: [Self; 4] = [Self::Flat, Self::StraightAbove, Self::VonMises, Self::FreeForm];

    /// Its name for a reader.
    pub fn label(self) -> &'static str {
        ["Flat", "Straight above", "Von Mises", "Free form"][self as usize]
    }

    /// The family as a mixture of normal distributions over the series.
    pub(super) fn shrinkages(self) -> Vec<Shrinkage> {
        let smooth = |first| vec![Shrinkage::new(first, |_| ABSENT, 1.0)];
        let rough = |(third, power, weight): (f64, i32, f64)| {
            Shrinkage::new([FIRST; 2], |harmonic| third * (3.0 / harmonic).powi(power), weight)
        };
        match self {
            Self::Flat => smooth([ABSENT; 2]),
            Self::StraightAbove => smooth([ABSENT, FIRST]),
            Self::VonMises => smooth([FIRST; 2]),
            Self::FreeForm => ROUGHNESS.map(rough).into(),
        }
    }
}

/// Independent normal distributions, centred on zero, for the coefficients.
pub struct Shrinkage {
    pub precision: Series,
    /// The log of its probability in the family and of its normalising constant, but for 2π.
    pub log_weight: f64,
}

impl Shrinkage {
    fn new(first: [f64; 2], higher: impl Fn(f64) -> f64, weight: f64) -> Self {
        let deviations = Series::from_fn(|term, _| match term {
            0 | 1 => first[term],
            WAVES => CONSTANT,
            _ => higher((term | 1) as f64),
        });
        let precision = deviations.map(|deviation| deviation.powi(-2));
        Self { precision, log_weight: (weight / deviations.product()).ln() }
    }
}
