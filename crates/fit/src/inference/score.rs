//! Statistics that need no search.

use nalgebra::{SMatrix, SVector, Vector2};
use statrs::function::beta::ln_beta;

use super::robust::Answers;
use super::scale::logistic;
use crate::tally::{Count, Tally};

/// What every regressor's information starts from.
pub const RIDGE: f64 = 1e-3;
/// Newton's steps for a regression on the scene alone.
const SCENE_STEPS: usize = 5;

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
    if !tally.scenes().is_empty() {
        return direction_beside_scene(&Answers::of(tally));
    }
    let total = tally.total();
    let share = f64::from(total.convex) / f64::from(total.trials.max(1));
    score_statistic(tally.angles().iter().map(|at| {
        let (cos, sin) = at.angle.unit_vector();
        let (convex, trials) = (f64::from(at.total().convex), f64::from(at.total().trials));
        ([1.0, cos, sin], convex - trials * share, trials * share * (1.0 - share))
    }))
}

/// The same for what a logistic regression on the scene's light leaves unexplained.
fn direction_beside_scene(answers: &Answers) -> f64 {
    // A light that never moves acts just as a prior would, so the prior's direction is unknown.
    let mut lights = answers.cells().map(|(_, cell)| cell.light);
    if lights.next().is_none_or(|first| lights.all(|light| light == first)) {
        return 0.0;
    }
    let mut fitted = Vector2::zeros();
    let rows = |fitted: Vector2<f64>| {
        let ends =
            answers.cells().flat_map(|(axis, cell)| [(axis, cell, 0, 1.0), (axis, cell, 1, -1.0)]);
        ends.map(move |(axis, cell, end, sign)| {
            let ((cos, sin), agreement) = (axis.unit_vector(), sign * cell.agreement);
            let chance = logistic(fitted[0] + fitted[1] * agreement);
            let (convex, trials) =
                (f64::from(cell.counts[end].convex), f64::from(cell.counts[end].trials));
            let regressors = [1.0, agreement, sign * cos, sign * sin];
            (regressors, convex - trials * chance, trials * chance * (1.0 - chance))
        })
    };
    for _ in 0..SCENE_STEPS {
        let (score, information) = score_and_information(rows(fitted));
        let Some(factor) = information.fixed_view::<2, 2>(0, 0).cholesky() else { break };
        fitted += factor.solve(&score.xy());
    }
    let without =
        rows(fitted).map(|([one, agreement, ..], slope, weight)| ([one, agreement], slope, weight));
    score_statistic(rows(fitted)) - score_statistic(without)
}

/// Uᵀ·I⁻¹·U, from each angle's regressors, score and information.
pub fn score_statistic<const N: usize>(rows: impl Iterator<Item = ([f64; N], f64, f64)>) -> f64 {
    let (score, information) = score_and_information(rows);
    information.cholesky().map_or(0.0, |factor| score.dot(&factor.solve(&score)))
}

/// U, and the lower triangle of I.
pub fn score_and_information<const N: usize>(
    rows: impl Iterator<Item = ([f64; N], f64, f64)>,
) -> (SVector<f64, N>, SMatrix<f64, N, N>) {
    let mut score = SVector::<f64, N>::zeros();
    // The ridge silences any regressor that the design cannot tell from the others.
    let mut information = SMatrix::<f64, N, N>::identity() * RIDGE;
    for (regressors, slope, weight) in rows {
        let regressors = SVector::from(regressors);
        score += regressors * slope;
        information.syger(weight, &regressors, &regressors, 1.0);
    }
    (score, information)
}
