//! Statistics that need no search.

use nalgebra::{SMatrix, SVector};
use statrs::function::beta::ln_beta;

use crate::tally::{Count, Tally};

/// The signed root of twice the log likelihood ratio between the observed share and `p_convex`.
pub fn deviance_residual(count: Count, p_convex: f64) -> f64 {
    let (convex, trials) = (f64::from(count.convex), f64::from(count.trials));
    let term = |seen: f64, expected: f64| {
        if seen > 0.0 { seen * (seen / expected.max(f64::MIN_POSITIVE.sqrt())).ln() } else { 0.0 }
    };
    let expected = trials * p_convex;
    let half = term(convex, expected) + term(trials - convex, trials - expected);
    (2.0 * half.max(0.0)).sqrt().copysign(convex - expected)
}

/// The natural log of the probability of the answers in `total`, from someone who does not look
/// and whose share of convex is drawn from Beta(2, 2).
pub fn log_blind_likelihood(total: Count) -> f64 {
    let (convex, concave) = (f64::from(total.convex), f64::from(total.trials - total.convex));
    ln_beta(convex + 2.0, concave + 2.0) - ln_beta(2.0, 2.0)
}

/// Rao's score statistic for a first harmonic in the answers.
///
/// For a flat prior it follows χ² with two degrees of freedom, whatever the concavity preference.
pub fn direction_statistic(tally: &Tally) -> f64 {
    let total = tally.total();
    let share = f64::from(total.convex) / f64::from(total.trials.max(1));
    score_statistic(tally.angles().iter().map(|at| {
        let (cos, sin) = at.angle.unit_vector();
        let (convex, trials) = (f64::from(at.total().convex), f64::from(at.total().trials));
        ([1.0, cos, sin], convex - trials * share, trials * share * (1.0 - share))
    }))
}

/// Uᵀ·I⁻¹·U, from each angle's regressors, score and information.
pub(super) fn score_statistic<const N: usize>(
    rows: impl Iterator<Item = ([f64; N], f64, f64)>,
) -> f64 {
    let mut score = SVector::<f64, N>::zeros();
    // The ridge silences any regressor that the design cannot tell from the others.
    let mut information = SMatrix::<f64, N, N>::identity() * 1e-3;
    for (regressors, slope, weight) in rows {
        let regressors = SVector::from(regressors);
        score += regressors * slope;
        information.syger(weight, &regressors, &regressors, 1.0);
    }
    information.cholesky().map_or(0.0, |factor| score.dot(&factor.solve(&score)))
}
