//! What method `robust` assumes before it sees any answer.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::series::{SCENE, Series, WAVES};
use crate::catch_trials::CatchTrials;
use crate::inference::link::Link;

/// Lapse rates, with their probabilities.
const LAPSE_RATES: [(f64, f64); 11] = [
    (0.0, 0.25),
    (0.006, 0.12),
    (0.015, 0.16),
    (0.028, 0.17),
    (0.045, 0.15),
    (0.067, 0.09),
    (0.095, 0.035),
    (0.135, 0.015),
    (0.19, 0.006),
    (0.27, 0.003),
    (0.4, 0.001),
];

/// The link for each lapse rate, rising, with its probability.
pub static LAPSES: LazyLock<Vec<(Link, f64)>> =
    LazyLock::new(|| LAPSE_RATES.iter().map(|&(rate, weight)| (Link::new(rate), weight)).collect());

/// In a scene their probabilities are raised to this power, which evens them out. It gives so many
/// easy trials that the answers show the rate, and too low a rate would make the weight noisy.
const SCENE_EVENING: f64 = 0.3;

/// The lapse rates, with the probabilities that they have once these catch trials are known.
pub fn lapses_after(catch_trials: CatchTrials, has_scene: bool) -> Vec<(&'static Link, f64)> {
    let usual = |weight: f64| if has_scene { weight.powf(SCENE_EVENING) } else { weight };
    let log_likelihood = |link: &Link| catch_trials.log_likelihood(link.lapse());
    let best = LAPSES.iter().map(|(link, _)| log_likelihood(link)).fold(f64::MIN, f64::max);
    let weighed = LAPSES
        .iter()
        .map(|(link, weight)| (link, usual(*weight) * (log_likelihood(link) - best).exp()));
    let total: f64 = weighed.clone().map(|(_, weight)| weight).sum();
    weighed.map(|(link, weight)| (link, (weight / total).max(f64::MIN_POSITIVE.sqrt()))).collect()
}

/// The standard deviation of the constant. It is wide, because many people favour bumps.
pub const CONSTANT: f64 = 0.9;
/// Pins a coefficient to zero.
const ABSENT: f64 = 1e-6;

/// The third harmonic's standard deviation, as a share of the first's.
///
/// It is a share because σ scales all harmonics alike. Harmonic h has (3/h)^2.5 of the third's.
const ROUGHNESSES: [f64; 3] = [0.085, 0.015, 0.24];

/// Standard deviations of the first harmonic's coefficients, each with its joint probability at
/// each roughness. Strong priors are rough more often: a sharp peak has high harmonics.
///
/// Where every answer is the same, the answers set no upper limit on z, so one wide distribution
/// would overstate most priors. The rare wide part still lets steep answers speak for themselves.
const STRENGTHS: [(f64, [f64; 3]); 3] =
    [(2.0, [0.195, 0.145, 0.245]), (0.9, [0.215, 0.135, 0.04]), (5.0, [0.018, 0.006, 0.001])];

/// In a scene: standard deviations for the first harmonic and for W alike, with their probabilities.
/// Being alike, they shrink the two together and leave their ratio to the answers.
const SCENE_STRENGTHS: [(f64, f64); 3] = [(2.5, 0.5), (1.0, 0.25), (6.0, 0.25)];
const SCENE_ROUGHNESS: f64 = 0.03;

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
        match self {
            Self::Flat => "Flat",
            Self::StraightAbove => "Straight above",
            Self::VonMises => "Von Mises",
            Self::FreeForm => "Free form",
        }
    }

    /// The family as a mixture of normal distributions over the series, the most typical first.
    pub(super) fn shrinkages(self, has_scene: bool) -> Vec<Shrinkage> {
        if has_scene {
            let each = SCENE_STRENGTHS.into_iter();
            return each
                .map(|(strength, weight)| {
                    self.shrinkage(strength, SCENE_ROUGHNESS, strength, weight)
                })
                .collect();
        }
        let with_strength = |(strength, weights): (f64, [f64; 3])| {
            let rough = |(ratio, weight)| self.shrinkage(strength, ratio, ABSENT, weight);
            match self {
                Self::FreeForm => ROUGHNESSES.into_iter().zip(weights).map(rough).collect(),
                _ => vec![rough((0.0, weights.iter().sum()))],
            }
        };
        STRENGTHS.into_iter().flat_map(with_strength).collect()
    }

    fn shrinkage(self, strength: f64, roughness: f64, scene: f64, weight: f64) -> Shrinkage {
        let (first, third) = match self {
            Self::Flat => ([ABSENT; 2], ABSENT),
            Self::StraightAbove => ([ABSENT, strength], ABSENT),
            Self::VonMises => ([strength; 2], ABSENT),
            Self::FreeForm => ([strength; 2], roughness * strength),
        };
        Shrinkage::new(first, third, scene, weight)
    }
}

/// Independent normal distributions, centred on zero, for the coefficients.
pub struct Shrinkage {
    pub precision: Series,
    /// The log of its probability in the family and of its normalising constant, but for 2π.
    pub log_weight: f64,
}

impl Shrinkage {
    fn new(first: [f64; 2], third: f64, scene: f64, weight: f64) -> Self {
        let deviations = Series::from_fn(|term, _| match term {
            0 | 1 => first[term],
            WAVES => CONSTANT,
            SCENE => scene,
            _ => third * (3.0 / (term | 1) as f64).powf(2.5),
        });
        let precision = deviations.map(|deviation| deviation.powi(-2));
        Self { precision, log_weight: (weight / deviations.product()).ln() }
    }
}
