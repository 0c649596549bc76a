//! Chooses the trials that say most about the boundary, and in a scene about the weight too.

use experiment::Angle;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::link::Link;
use super::robust::PriorPosterior;
use super::robust::series::{self, SCENE, Series};
use crate::observer::{DIRECTIONS, DirectionGrid};

const DRAWS: usize = 256;
/// The share of pairs chosen at random, so that a wrong first impression is corrected.
const EXPLORATION: f64 = 0.2;
/// A pair is chosen in proportion to this power of its gain, which spreads a batch over the
/// nearly best ones.
const GREED: i32 = 10;
/// In a gain, a draw's boundary counts as at most this far from the estimate. Otherwise a few wild
/// draws would steer trials away from it, and the random pairs already guard against those.
const FARTHEST_DEG: f64 = 25.0;
/// The same for the natural log of its weight.
const FARTHEST_LOG_WEIGHT: f64 = 0.7;
/// An error of 1 in that log is taken to be as bad as one of so many degrees in the boundary.
const DEGREES_PER_LOG_WEIGHT: f64 = 80.0;

/// Two trials: both ends of an axis, in one scene or in none.
#[derive(Clone, Copy)]
pub struct Pair {
    pub axis: Angle,
    pub light: Option<Angle>,
}

/// Plausible observers, given the answers so far.
pub struct Forecast<'a> {
    draws: Vec<Draw<'a>>,
}

struct Draw<'a> {
    z: Series,
    link: &'a Link,
    /// How far its boundary and its weight are from the estimates, both as degrees.
    errors: [f64; 2],
}

impl<'a> Forecast<'a> {
    /// Draws from `posterior`.
    pub fn new(posterior: &'a PriorPosterior) -> Self {
        let grid = DirectionGrid::new(DIRECTIONS);
        let boundary = |z: &Series| grid.boundary(&series::log_masses(z, 1.0));
        let (estimate, estimated_weight) =
            (boundary(&posterior.mean()), log_weight(&posterior.mean()));
        let draw = |z: Series, link| {
            let turn = boundary(&z).degrees_from(estimate).clamp(-FARTHEST_DEG, FARTHEST_DEG);
            let excess = (log_weight(&z) - estimated_weight)
                .clamp(-FARTHEST_LOG_WEIGHT, FARTHEST_LOG_WEIGHT);
            Draw { z, link, errors: [turn, DEGREES_PER_LOG_WEIGHT * excess] }
        };
        Self { draws: posterior.draws(DRAWS).map(|(z, part)| draw(z, part.link)).collect() }
    }

    /// `N` pairs on the grid of `angles` directions, each under one of `lights` if there are any.
    pub fn choose<const N: usize>(
        &self,
        angles: usize,
        lights: &[Angle],
        rng: &mut impl Rng,
    ) -> [Pair; N] {
        let lights =
            if lights.is_empty() { vec![None] } else { lights.iter().copied().map(Some).collect() };
        let mut gains = Vec::new();
        for axis in Angle::grid(angles).take(angles / 2) {
            let waves = series::odd_waves(axis);
            let priors =
                Vec::from_iter(self.draws.iter().map(|draw| series::odd_part(&draw.z, &waves)));
            let pairs = lights.iter().map(|&light| Pair { axis, light });
            gains.extend(pairs.map(|pair| (pair, self.gain(pair, &priors))));
        }
        std::array::from_fn(|_| {
            let greed = if rng.random_bool(EXPLORATION) { 0 } else { GREED };
            let chosen =
                gains.choose_weighted(rng, |(_, gain)| gain.powi(greed) + f64::MIN_POSITIVE);
            chosen.map_or(Pair { axis: Angle::UP, light: lights[0] }, |&(pair, _)| pair)
        })
    }

    /// The expected fall in the errors' variances from one answer: Σ Cov(error, P)² / Var(answer).
    /// `priors` holds what each draw's prior adds to z on the pair's axis.
    ///
    /// The constant of z is left out, because it cancels between an axis's two ends.
    fn gain(&self, pair: Pair, priors: &[f64]) -> f64 {
        let agreement =
            pair.light.map_or(0.0, |light| (pair.axis.radians() - light.radians()).cos());
        let (mut chance, mut errors, mut products) = (0.0, [0.0; 2], [0.0; 2]);
        for (draw, prior) in self.draws.iter().zip(priors) {
            let p = draw.link.p_convex(prior + draw.z[SCENE] * agreement);
            chance += p / DRAWS as f64;
            for (index, error) in draw.errors.into_iter().enumerate() {
                errors[index] += error / DRAWS as f64;
                products[index] += p * error / DRAWS as f64;
            }
        }
        let [boundary, weight] =
            [0, 1].map(|index| (products[index] - chance * errors[index]).powi(2));
        let fall = if pair.light.is_some() { boundary + weight } else { boundary };
        fall / (chance * (1.0 - chance)).max(1e-9)
    }
}

/// It is finite even where the prior or the scene counts for nothing.
fn log_weight(z: &Series) -> f64 {
    const LEAST: f64 = 0.01;
    (z.xy().norm().max(LEAST) / z[SCENE].max(LEAST)).ln()
}
