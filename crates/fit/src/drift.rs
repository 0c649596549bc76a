use experiment::{Angle, Shape};

use crate::circular::Test;
use crate::distribution::chi_square_tail;
use crate::fit::Fit;
use crate::verdict::Verdict;

/// The run is cut into at most this many stretches, none shorter than the paper's block.
const STRETCHES: usize = 8;
const SHORTEST: usize = 36;
/// The fitted curve's slope is read across this many degrees on each side.
const STEP_DEG: f64 = 5.0;
/// Keeps one slip, at an angle that is otherwise always answered alike, from looking like a turn.
const LEAST_VARIANCE: f64 = 0.05;

/// Tests whether the direction stayed the same through a run, by the score for a turn of the
/// fitted curve in each stretch of it.
///
/// `answers` are those of `fit`, in the order given. It needs a clear direction and 72 answers,
/// and passes over a table that has been sorted by angle, and trials with a scene.
pub fn drift(answers: &[(Angle, Shape)], fit: &Fit) -> Option<Test> {
    let stretches = (answers.len() / SHORTEST).min(STRETCHES);
    let mixed = 2 * answers.chunk_by(|a, b| a.0 == b.0).count() > answers.len();
    if stretches < 2 || !mixed || fit.scene.is_some() || fit.verdict != Verdict::ClearDirection {
        return None;
    }
    let observer = fit.observer();
    let weights = fit.answers.iter().map(|at| {
        let [before, after] =
            [-STEP_DEG, STEP_DEG].map(|by| observer.p_convex(at.angle.turned(by)));
        (before - after) / (at.fitted * (1.0 - at.fitted)).max(LEAST_VARIANCE)
    });
    let weights: Vec<f64> = weights.collect();
    let (mut squares, mut all_scores, mut all_variance) = (0.0, 0.0, 0.0);
    for stretch in answers.chunks(answers.len().div_ceil(stretches)) {
        let (mut score, mut expected, mut seen) = (0.0, f64::MIN_POSITIVE, 0.0);
        for &(angle, response) in stretch {
            let index = fit.answers.partition_point(|at| at.angle < angle);
            let (chance, weight) = (fit.answers.get(index)?.fitted, weights[index]);
            let term = weight * (f64::from(response == Shape::Convex) - chance);
            score += term;
            seen += term * term;
            expected += weight * weight * chance * (1.0 - chance);
        }
        let variance = f64::max(expected, seen);
        squares += score * score / variance;
        all_scores += score;
        all_variance += variance;
    }
    let statistic = (squares - all_scores * all_scores / all_variance).max(0.0);
    let freedom = (stretches - 1) as f64;
    let p_value = chi_square_tail(statistic, freedom);
    Some(Test { name: "χ²".into(), statistic, degrees_of_freedom: vec![freedom], p_value })
}
