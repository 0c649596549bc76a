//! The paper's estimator: a free prior, smoothed by its Fisher information.

mod bordered;
mod grid;
mod objective;

use rand::{Rng, RngExt};
use rand_distr::Poisson;
use serde::{Deserialize, Serialize};

use super::intervals::{Draws, Intervals};
use super::newton::{NoConvergence, Problem};
use super::scale::{concavity, nats_per_z};
use crate::observer::{Decibels, ObserverModel, Prior};
use crate::tally::{Count, FOLDS};
use objective::{Objective, Point};

pub use grid::{Grid, OffGrid};

/// How far above its minimum, in nats, E may be left in a fit that is reported.
const TOLERANCE: f64 = 1e-10;
/// The same, in the many fits of cross-validation and the bootstrap.
const LOOSE_TOLERANCE: f64 = 1e-5;

/// One point of the cross-validation curve (Appendix B).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// The smoothing.
    pub lambda: f64,
    /// E_f of the held-out quarter, in nats, averaged over the four folds.
    pub loss: f64,
}

/// The minimum of E at one λ.
#[derive(Clone, Debug)]
pub struct Minimum {
    /// The fitted observer. The prior's first mass is at the grid's origin.
    pub observer: ObserverModel,
    /// E, in nats.
    pub objective: f64,
    lambda: f64,
    parameters: Vec<f64>,
}

/// Minimises E over all the answers.
pub fn minimize(grid: &Grid, sigma: Decibels, lambda: f64) -> Result<Minimum, NoConvergence> {
    let counts = grid.counts(|_| true);
    let objective = objective(&counts, sigma, lambda);
    let mut point = flat(&objective);
    objective.minimize(&mut point, TOLERANCE)?;
    let (log_masses, preference) = split(&point.parameters);
    let prior = Prior::from_log_masses(log_masses.iter().copied());
    Ok(Minimum {
        observer: ObserverModel { prior, concavity: preference, sigma, lapse: 0.0 },
        objective: objective.value(&point),
        lambda,
        parameters: point.parameters,
    })
}

/// The held-out loss at 21 values of λ, rising from 30 to 3000.
pub fn cross_validate(grid: &Grid, sigma: Decibels) -> Result<Vec<Validation>, NoConvergence> {
    let lambdas = (0..=20).map(|step| 30.0 * libm::pow(10.0, f64::from(step) / 10.0));
    let mut curve: Vec<_> = lambdas.map(|lambda| Validation { lambda, loss: 0.0 }).collect();
    for fold in 0..FOLDS {
        let (training, test) = (grid.counts(|k| k != fold), grid.counts(|k| k == fold));
        let mut objective = objective(&training, sigma, 0.0);
        // The smoothest prior is nearly flat, and each fit starts the next.
        let mut point = flat(&objective);
        for Validation { lambda, loss } in curve.iter_mut().rev() {
            objective.lambda = *lambda;
            objective.minimize(&mut point, LOOSE_TOLERANCE)?;
            *loss += objective.misfit(&point.parameters, &test) / FOLDS as f64;
        }
    }
    Ok(curve)
}

/// The λ with the least loss; of equals, the smoothest.
pub fn best_lambda(curve: &[Validation]) -> Option<f64> {
    curve.iter().rev().min_by(|a, b| a.loss.total_cmp(&b.loss)).map(|best| best.lambda)
}

impl Minimum {
    /// Percentile intervals from refits, at the same λ, to trials drawn with replacement.
    ///
    /// Each trial is drawn a Poisson number of times, so the work does not grow with their number.
    pub fn bootstrap(
        &self,
        grid: &Grid,
        refits: u32,
        rng: &mut impl Rng,
    ) -> Result<Intervals, NoConvergence> {
        let counts = grid.counts(|_| true);
        let mut redraw = |n: u32| Poisson::new(f64::from(n)).map_or(0, |p| rng.sample(p) as u32);
        let mut draws = Draws::around(&self.observer, refits as usize);
        for _ in 0..refits {
            let resample = counts.iter().map(|count| {
                let convex = redraw(count.convex);
                Count { convex, trials: convex.saturating_add(redraw(count.trials - count.convex)) }
            });
            let resample: Vec<Count> = resample.collect();
            let objective = objective(&resample, self.observer.sigma, self.lambda);
            let mut point = objective.at(self.parameters.clone());
            objective.minimize(&mut point, LOOSE_TOLERANCE)?;
            let (log_masses, preference) = split(&point.parameters);
            draws.push(Prior::from_log_masses(log_masses.iter().copied()).masses(), preference);
            draws.push_boundary(log_masses);
        }
        Ok(draws.intervals(None))
    }
}

fn objective(counts: &[Count], sigma: Decibels, lambda: f64) -> Objective<'_> {
    Objective { counts, z_per_nat: nats_per_z(sigma).recip(), lambda }
}

fn flat(objective: &Objective) -> Point {
    objective.at(vec![0.0; objective.counts.len() + 1])
}

/// The log masses and p(concave).
fn split(parameters: &[f64]) -> (&[f64], f64) {
    let (log_masses, log_odds) = parameters.split_at(parameters.len() - 1);
    (log_masses, concavity(log_odds[0]))
}
