//! The likelihood of a von Mises prior, z = c + A·cos(θ − μ), at a given A and lapse rate.

use std::f64::consts::FRAC_2_PI;

use experiment::Angle;
use nalgebra::{Matrix2, Vector2};

use super::link::Link;
use super::robust::{Answers, CONSTANT};
use crate::distribution::von_mises_width;

const MOST_STEPS: usize = 6;
/// A step that promises fewer nats than this is taken on trust.
const TRUSTED: f64 = 0.3;
/// No step moves z by more than about this, since the likelihood is not quadratic for long.
const LONGEST_STEP: f64 = 1.5;
/// The least share of the expected curvature that is believed.
const LEAST_CURVATURE: f64 = 0.25;
/// With this power, simulated populations' mean log A comes out right at any lapse rate.
const GAIN_POWER: f64 = 0.22;
/// The directions at which a posterior for μ is read.
const DIRECTIONS: usize = 240;

/// What sets how sharply and how surely the answers change with the angle.
#[derive(Clone, Copy)]
pub struct Sharpness<'a> {
    /// A.
    pub amplitude: f64,
    /// The lapse rate's link.
    pub link: &'a Link,
}

/// The other parameters.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// μ.
    pub direction: Angle,
    /// c.
    pub constant: f64,
}

/// The negative log posterior round one placement, in μ (radians) and c.
struct Expansion {
    value: f64,
    gradient: Vector2<f64>,
    curvature: Matrix2<f64>,
}

impl Sharpness<'_> {
    /// The natural log of the answers' probability, with μ summed out by Laplace's method and c fitted.
    ///
    /// The search starts from `placement`, and leaves it at the mode.
    pub fn log_evidence(self, answers: &Answers, placement: &mut Placement) -> f64 {
        let mut best = f64::NEG_INFINITY;
        for _ in 0..MOST_STEPS {
            let Expansion { value, gradient, curvature } = self.expand(answers, *placement);
            let Some(covariance) = curvature.try_inverse() else { break };
            let step = -(covariance * gradient);
            let promised = -gradient.dot(&step) / 2.0;
            // μ is an angle, so its likelihood is a von Mises curve and not a normal one.
            let volume =
                von_mises_width(covariance[(0, 0)].recip()) * self.cost_of_constant(answers);
            let reach = (step[0] * self.amplitude.max(2.0)).hypot(step[1]);
            let step = step * (LONGEST_STEP / reach).min(1.0);
            placement.direction = placement.direction.turned(step[0].to_degrees());
            placement.constant += step[1];
            if promised < TRUSTED {
                return volume.ln() + promised - value;
            }
            best = best.max(volume.ln() - value);
        }
        best
    }

    /// What the likelihood pays for a c that was fitted.
    ///
    /// For a flat prior it is the usual share of c's range that the answers allow. Summing over c
    /// would also favour a large A, which leaves c more room, and by more where lapses are many. So
    /// the cost rises instead, by what fitting c gains on average (McCullagh and Tibshirani 1990).
    fn cost_of_constant(self, answers: &Answers) -> f64 {
        let attended = (1.0 - self.link.lapse()).powi(2);
        let information = FRAC_2_PI * attended * f64::from(answers.total().trials);
        let gain = (1.0 + attended * self.amplitude.powi(2) / 2.0).powf(GAIN_POWER);
        ((1.0 + CONSTANT * CONSTANT * information).sqrt() * gain).recip()
    }

    /// The mean of μ's posterior, and its variance in square degrees, if c is as in `placement`.
    pub fn direction(self, answers: &Answers, placement: Placement) -> (Angle, f64) {
        // Many answers need a finer grid, and allow a narrower one.
        let known = self.expand(answers, placement).curvature[(0, 0)];
        let reach_deg = (30.0 / known.sqrt()).to_degrees().min(180.0);
        let turn = |step: usize| reach_deg * ((2 * step + 1) as f64 / DIRECTIONS as f64 - 1.0);
        let directions =
            Vec::from_iter((0..DIRECTIONS).map(|i| placement.direction.turned(turn(i))));
        let loss = |&direction: &Angle| self.loss(answers, Placement { direction, ..placement });
        let losses = Vec::from_iter(directions.iter().map(loss));
        let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
        let weights = Vec::from_iter(losses.iter().map(|loss| (least - loss).exp()));
        let average = |of: &dyn Fn(Angle) -> f64| {
            let terms = directions.iter().zip(&weights).map(|(&at, weight)| weight * of(at));
            terms.sum::<f64>() / weights.iter().sum::<f64>()
        };
        let mean =
            Angle::of_vector(average(&|at| at.unit_vector().0), average(&|at| at.unit_vector().1));
        (mean, average(&|at| at.degrees_from(mean).powi(2)))
    }

    fn loss(self, answers: &Answers, placement: Placement) -> f64 {
        let (x, y) = placement.direction.unit_vector();
        let each = answers.axes.iter().map(|axis| {
            let (cos, sin) = axis.unit_vector();
            let odd = self.amplitude * (cos * x + sin * y);
            self.link.value(placement.constant + odd, axis.counts[0])
                + self.link.value(placement.constant - odd, axis.counts[1])
        });
        each.sum()
    }

    fn expand(self, answers: &Answers, Placement { direction, constant }: Placement) -> Expansion {
        let (x, y) = direction.unit_vector();
        let precision = CONSTANT.powi(-2);
        let mut value = precision * constant * constant / 2.0;
        let mut gradient = Vector2::new(0.0, precision * constant);
        let mut expected = Matrix2::new(1e-9, 0.0, 0.0, precision);
        let mut observed = expected;
        for axis in &answers.axes {
            let (cos, sin) = axis.unit_vector();
            let odd = self.amplitude * (cos * x + sin * y);
            let turning = self.amplitude * (sin * x - cos * y);
            for (sign, count) in [1.0, -1.0].into_iter().zip(axis.counts) {
                let loss = self.link.loss(constant + sign * odd, count);
                let slopes = Vector2::new(sign * turning, 1.0);
                let products = slopes * slopes.transpose();
                value += loss.value;
                gradient += slopes * loss.slope;
                expected += products * loss.information;
                observed += products * loss.curvature;
                observed[(0, 0)] -= loss.slope * sign * odd;
            }
        }
        Expansion { value, gradient, curvature: steadied(observed, expected) }
    }
}

/// The observed curvature, mixed with as much of the expected one as keeps it well above zero.
///
/// With lapses, the observed one can be negative.
fn steadied(observed: Matrix2<f64>, expected: Matrix2<f64>) -> Matrix2<f64> {
    let mixes = [0.0, 0.25, 0.5, 0.75].map(|share| observed + (expected - observed) * share);
    let is_steady = |mix: &Matrix2<f64>| {
        let excess = mix - expected * LEAST_CURVATURE;
        excess.trace() > 0.0 && excess.determinant() > 0.0
    };
    mixes.into_iter().find(is_steady).unwrap_or(expected)
}
