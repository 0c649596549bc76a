use std::f64::consts::LN_10;

use experiment::{Angle, Shape};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::prior::Prior;

/// Evidence, or noise in it: ten times the base-10 log of a ratio of probabilities.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Decibels(pub f64);

impl Decibels {
    /// From the natural log of a ratio.
    pub fn from_nats(nats: f64) -> Self {
        Self(nats * 10.0 / LN_10)
    }

    /// The natural log of the ratio.
    pub fn nats(self) -> f64 {
        self.0 * LN_10 / 10.0
    }
}

/// The noise that the paper assumes for people.
pub const HUMAN_SIGMA: Decibels = Decibels(2.0);

/// Someone who reports the likelier shape, through noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObserverModel {
    /// Where they expect light to come from.
    pub prior: Prior,
    /// Their prior probability of a concave shape.
    pub concavity: f64,
    /// The noise in each log posterior.
    pub sigma: Decibels,
    /// The share of trials on which they press a key at random.
    pub lapse: f64,
}

impl ObserverModel {
    /// An observer with this prior and human noise, who favours neither shape and never lapses.
    pub fn new(prior: Prior) -> Self {
        Self { prior, concavity: 0.5, sigma: HUMAN_SIGMA, lapse: 0.0 }
    }

    /// The evidence for convex, given a disc that is bright towards `angle` (Eq. 2.13).
    pub fn evidence(&self, angle: Angle) -> Decibels {
        let shape = libm::log((1.0 - self.concavity) / self.concavity);
        let light = self.prior.log_mass(angle) - self.prior.log_mass(angle.opposite());
        Decibels::from_nats(shape + light)
    }

    /// The probability of a convex answer: Φ(L / (√2·σ)) of Eq. 2.17, with lapses.
    pub fn p_convex(&self, angle: Angle) -> f64 {
        self.p_convex_given(self.evidence(angle))
    }

    /// The same from any `evidence` for convex, such as the prior's and a scene's together.
    pub fn p_convex_given(&self, evidence: Decibels) -> f64 {
        let attentive = 0.5 * libm::erfc(-evidence.0 / (2.0 * self.sigma.0));
        self.lapse / 2.0 + (1.0 - self.lapse) * attentive
    }

    /// Draws one answer.
    pub fn respond(&self, angle: Angle, rng: &mut impl Rng) -> Shape {
        if rng.random::<f64>() < self.p_convex(angle) { Shape::Convex } else { Shape::Concave }
    }
}
