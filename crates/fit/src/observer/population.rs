//! Simulated populations, on which the estimators are scored.

use std::f64::consts::TAU;

use experiment::Angle;
use experiment::Shape::{Concave, Convex};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::model::{HUMAN_SIGMA, ObserverModel};
use super::prior::Prior;
use crate::tally::Tally;

/// A kind of simulated observer. All have σ = 2 dB.
///
/// Method `robust` was tuned on all but the last two, which are kept for scoring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SimulatedPopulation {
    /// Weak to strong priors near 18° left, with a small third harmonic; 70% lapse.
    Mixed,
    /// One observer: κ = 1.2, 18° left, concavity 0.48 and a lapse rate of 0.04.
    Lapsing,
    /// The mixed cohort, turned to the left or the right.
    Sideways,
    /// The mixed cohort, turned to point down.
    Downward,
    /// Priors in any direction that fall off faster on one side than on the other.
    Skewed,
    /// Priors in any direction with κ from 0.02 to 0.15.
    NearlyFlat,
    /// Von Mises priors in any direction with κ from 1.3 to 2.5.
    Steep,
    /// Priors in any direction with large third and fifth harmonics.
    Rough,
    /// Wrapped Cauchy priors in any direction: a sharp peak with long tails.
    Peaked,
    /// Priors in any direction with two unequal peaks, 60° to 120° apart.
    TwoLights,
}

impl SimulatedPopulation {
    /// Every population.
    pub const ALL: [Self; 10] = [
        Self::Mixed,
        Self::Lapsing,
        Self::Sideways,
        Self::Downward,
        Self::Skewed,
        Self::NearlyFlat,
        Self::Steep,
        Self::Rough,
        Self::Peaked,
        Self::TwoLights,
    ];

    /// Draws one observer.
    pub fn draw(self, rng: &mut impl Rng) -> ObserverModel {
        let anywhere = Angle::from_degrees(rng.random_range(0.0..360.0));
        let prior = match self {
            Self::Lapsing => {
                let prior = Prior::von_mises(Angle::from_bias(18.0), 1.2);
                return ObserverModel { concavity: 0.48, lapse: 0.04, ..ObserverModel::new(prior) };
            }
            Self::Mixed => rippled(18.0, rng),
            Self::Sideways => rippled(if rng.random() { 90.0 } else { -90.0 }, rng),
            Self::Downward => rippled(180.0, rng),
            Self::Skewed => skewed(anywhere, rng),
            Self::NearlyFlat => Prior::von_mises(anywhere, rng.random_range(0.02..0.15)),
            Self::Steep => Prior::von_mises(anywhere, rng.random_range(1.3..2.5)),
            Self::Rough => rough(anywhere, rng),
            Self::Peaked => peaked(anywhere, rng),
            Self::TwoLights => two_lights(anywhere, rng),
        };
        let concavity = 0.49 + 0.02 * rng.sample::<f64, _>(StandardNormal);
        let lapse = if rng.random_bool(0.3) { 0.0 } else { rng.random_range(0.0..0.08) };
        ObserverModel { prior, concavity, sigma: HUMAN_SIGMA, lapse }
    }
}

/// log p = κ·cos(θ − μ) + a·cos(3θ − φ).
fn rippled(mean_bias_deg: f64, rng: &mut impl Rng) -> Prior {
    let bias_deg = mean_bias_deg + 15.0 * rng.sample::<f64, _>(StandardNormal);
    let mean = Angle::from_bias(bias_deg).radians();
    let kappa = rng.random_range(0.25..1.3);
    let (ripple, phase) = (rng.random_range(0.0..0.15 * kappa), rng.random_range(0.0..TAU));
    Prior::from_log_density(360, |angle| {
        kappa * libm::cos(angle.radians() - mean)
            + ripple * libm::cos(3.0 * angle.radians() - phase)
    })
}

/// With t = θ − μ, either Batschelet's p ∝ exp(κ·cos(t + ν·cos t)) or the sine-skewed
/// p ∝ exp(κ·cos t)·(1 + ν·sin t).
fn skewed(centre: Angle, rng: &mut impl Rng) -> Prior {
    let (kappa, warped) = (rng.random_range(0.25..1.3), rng.random());
    let skew = rng.random_range(0.4..0.9) * if rng.random() { 1.0 } else { -1.0 };
    Prior::from_log_density(360, |angle| {
        let turn = angle.radians() - centre.radians();
        let (sin, cos) = libm::sincos(turn);
        if warped {
            kappa * libm::cos(turn + skew * cos)
        } else {
            kappa * cos + libm::log1p(skew * sin)
        }
    })
}

/// log p = κ·(cos t + a·cos(3t − φ) + b·cos(5t − ψ)), with a from 0.15 to 0.3 and b up to 0.1.
fn rough(centre: Angle, rng: &mut impl Rng) -> Prior {
    let [kappa, third, fifth, phi, psi] =
        [0.25..1.3, 0.15..0.3, 0.0..0.1, 0.0..TAU, 0.0..TAU].map(|range| rng.random_range(range));
    Prior::from_log_density(360, |angle| {
        let turn = angle.radians() - centre.radians();
        let ripples = third * libm::cos(3.0 * turn - phi) + fifth * libm::cos(5.0 * turn - psi);
        kappa * (libm::cos(turn) + ripples)
    })
}

/// p ∝ 1 / (1 + ρ² − 2ρ·cos t), with ρ from 0.15 to 0.6.
fn peaked(centre: Angle, rng: &mut impl Rng) -> Prior {
    let rho: f64 = rng.random_range(0.15..0.6);
    Prior::from_log_density(360, |angle| {
        -libm::log(1.0 + rho * rho - 2.0 * rho * libm::cos(angle.radians() - centre.radians()))
    })
}

/// Two von Mises peaks with κ from 1 to 3, the second lower, over a flat floor.
fn two_lights(centre: Angle, rng: &mut impl Rng) -> Prior {
    let [kappa, height, apart_deg] =
        [1.0..3.0, 0.3..0.8, 60.0..120.0].map(|range| rng.random_range(range));
    let other = centre.turned(if rng.random() { apart_deg } else { -apart_deg });
    Prior::from_log_density(360, |angle| {
        let peak = |at: Angle| libm::exp(kappa * (libm::cos(angle.radians() - at.radians()) - 1.0));
        libm::log(0.15 + peak(centre) + height * peak(other))
    })
}

impl ObserverModel {
    /// Their answers to `trials` trials that go round and round `angles` even directions.
    pub fn tally(&self, angles: usize, trials: u32, rng: &mut impl Rng) -> Tally {
        let chances: Vec<_> = Angle::grid(angles).map(|at| (at, self.p_convex(at))).collect();
        let shown = chances.into_iter().cycle().take(trials as usize);
        shown.map(|(at, p)| (at, if rng.random::<f64>() < p { Convex } else { Concave })).collect()
    }
}
