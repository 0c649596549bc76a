//! The likelihood of a von Mises prior, z = c + A·cos(θ − μ) + W·cos(θ − φ), at a given A and lapse
//! rate. Without a scene there is no W.

use std::f64::consts::FRAC_2_PI;

use experiment::Angle;
use nalgebra::{Matrix3, Vector3};

use super::link::Link;
use super::robust::{Answers, CONSTANT};
use crate::distribution::von_mises_width;

const MOST_STEPS: usize = 8;
/// A step that promises fewer nats than this is taken on trust.
const TRUSTED: f64 = 0.3;
/// No step moves z by more than about this, since the likelihood is not quadratic for long.
const LONGEST_STEP: f64 = 1.5;
/// The least share of the expected curvature that is believed.
const LEAST_CURVATURE: f64 = 0.25;
/// With this power, simulated populations' mean log A comes out right at any lapse rate.
const GAIN_POWER: f64 = 0.22;
/// W is taken to be within a few times this of zero, which only keeps the search steady.
const WIDEST_SCENE: f64 = 20.0;
/// A posterior for μ is read at so many directions, within so many standard deviations.
const DIRECTIONS: u32 = 72;
const REACH: f64 = 20.0;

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
    /// W.
    pub scene: f64,
}

impl Placement {
    /// A start for a search.
    pub fn towards(direction: Angle) -> Self {
        Self { direction, constant: 0.0, scene: 0.0 }
    }
}

/// The negative log posterior round one placement, in μ (radians), c and W.
struct Expansion {
    value: f64,
    gradient: Vector3<f64>,
    curvature: Matrix3<f64>,
}

impl Sharpness<'_> {
    /// The natural log of the answers' probability, with μ and W summed out by Laplace's method and
    /// c fitted.
    ///
    /// The search starts from `placement`, and leaves it at the mode.
    pub fn log_evidence(self, answers: &Answers, placement: &mut Placement) -> f64 {
        let mut best = f64::MIN;
        for _ in 0..MOST_STEPS {
            let Expansion { value, gradient, curvature } = self.expand(answers, *placement);
            let Some(covariance) = curvature.try_inverse() else { break };
            let step = -(covariance * gradient);
            let promised = -gradient.dot(&step) / 2.0;
            // μ is an angle, so its likelihood is a von Mises curve and not a normal one.
            let turn = von_mises_width(covariance[(0, 0)].recip());
            // Before any answer, W is as likely to be any multiple of A as another.
            let steepness = self.amplitude.hypot(placement.scene);
            let scene = (curvature[(2, 2)].sqrt() * steepness.hypot(1.0)).recip();
            let volume = turn
                * self.cost_of_constant(answers, steepness)
                * if answers.has_scene { scene.min(1.0) } else { 1.0 };

            let reach = Vector3::new(step.x * self.amplitude.max(2.0), step.y, step.z).norm();
            let step = step * (LONGEST_STEP / reach).min(1.0);
            placement.direction = placement.direction.turned(step.x.to_degrees());
            placement.constant += step.y;
            placement.scene += step.z;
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
    /// would also favour many lapses and a large A, which both leave c more room. So the share takes
    /// no account of lapses, and the cost rises with A, by what fitting c gains on average (McCullagh and Tibshirani 1990).
    fn cost_of_constant(self, answers: &Answers, steepness: f64) -> f64 {
        let attended = (1.0 - self.link.lapse()).powi(2);
        let information = FRAC_2_PI * answers.trials();
        let gain = (1.0 + attended * steepness * steepness / 2.0).powf(GAIN_POWER);
        ((1.0 + CONSTANT * CONSTANT * information).sqrt() * gain).recip()
    }

    /// The mean of μ's posterior, and its variance in square degrees, if the rest is as in
    /// `placement`.
    pub fn direction(self, answers: &Answers, placement: Placement) -> (Angle, f64) {
        let whole = self.direction_within(answers, placement, 180.0);
        // Many answers need a finer grid, and allow a narrower one.
        let step_deg = 360.0 / f64::from(DIRECTIONS);
        if whole.1 > step_deg * step_deg {
            return whole;
        }
        let placement = Placement { direction: whole.0, ..placement };
        let error_deg =
            self.expand(answers, placement).curvature[(0, 0)].sqrt().recip().to_degrees();
        self.direction_within(answers, placement, (REACH * error_deg).clamp(step_deg, 90.0))
    }

    fn direction_within(
        self,
        answers: &Answers,
        placement: Placement,
        reach_deg: f64,
    ) -> (Angle, f64) {
        let step_deg = 2.0 * reach_deg / f64::from(DIRECTIONS);
        let first = placement.direction.turned(-reach_deg);
        let (cos, sin) = Angle::from_degrees(step_deg).unit_vector();
        let vectors = std::iter::successors(Some(first.unit_vector()), |&(x, y)| {
            Some((x * cos - y * sin, x * sin + y * cos))
        });
        let vectors = Vec::from_iter(vectors.take(DIRECTIONS as usize));
        let losses =
            Vec::from_iter(vectors.iter().map(|&vector| self.loss(answers, vector, placement)));
        let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
        let weights = Vec::from_iter(losses.iter().map(|loss| (least - loss).exp()));
        let weighed = vectors.iter().zip(&weights);
        let (x, y) = weighed
            .fold((0.0, 0.0), |sum, ((x, y), weight)| (sum.0 + weight * x, sum.1 + weight * y));
        let mean = Angle::of_vector(x, y);
        let turns =
            (0..DIRECTIONS).map(|step| first.turned(step_deg * f64::from(step)).degrees_from(mean));
        let squares: f64 = turns.zip(&weights).map(|(turn, weight)| weight * turn * turn).sum();
        (mean, squares / weights.iter().sum::<f64>())
    }

    /// The negative log likelihood, if μ has this unit vector.
    fn loss(self, answers: &Answers, (x, y): (f64, f64), placement: Placement) -> f64 {
        let each = answers.cells().map(|(axis, cell)| {
            let (cos, sin) = axis.unit_vector();
            let odd = self.amplitude * (cos * x + sin * y) + placement.scene * cell.agreement;
            self.link.value(placement.constant + odd, cell.counts[0])
                + self.link.value(placement.constant - odd, cell.counts[1])
        });
        each.sum()
    }

    fn expand(self, answers: &Answers, placement: Placement) -> Expansion {
        let (x, y) = placement.direction.unit_vector();
        let parameters = Vector3::new(0.0, placement.constant, placement.scene);
        // With many lapses the answers fix little but c/A. If c's range did not grow with A, a
        // preference for one shape would then hold A down, and careless people would look weak.
        let constant = CONSTANT * self.amplitude.hypot(1.0);
        let precisions = Vector3::new(1e-9, constant.powi(-2), WIDEST_SCENE.powi(-2));
        let mut gradient = precisions.component_mul(&parameters);
        let mut value = gradient.dot(&parameters) / 2.0;
        let mut expected = Matrix3::from_diagonal(&precisions);
        let mut observed = expected;
        for (axis, cell) in answers.cells() {
            let (cos, sin) = axis.unit_vector();
            let prior = self.amplitude * (cos * x + sin * y);
            let turning = self.amplitude * (sin * x - cos * y);
            let odd = prior + placement.scene * cell.agreement;
            for (sign, count) in [1.0, -1.0].into_iter().zip(cell.counts) {
                let loss = self.link.loss(placement.constant + sign * odd, count);
                let slopes = Vector3::new(sign * turning, 1.0, sign * cell.agreement);
                let products = slopes * slopes.transpose();
                value += loss.value;
                gradient += slopes * loss.slope;
                expected += products * loss.information;
                observed += products * loss.curvature;
                observed[(0, 0)] -= loss.slope * sign * prior;
            }
        }
        Expansion { value, gradient, curvature: steadied(observed, expected) }
    }
}

/// The observed curvature, mixed with as much of the expected one as keeps it well above zero.
///
/// With lapses, the observed one can be negative.
fn steadied(observed: Matrix3<f64>, expected: Matrix3<f64>) -> Matrix3<f64> {
    let mut mixes =
        [0.0, 0.25, 0.5, 0.75].into_iter().map(|share| observed + (expected - observed) * share);
    mixes.find(|mix| (mix - expected * LEAST_CURVATURE).cholesky().is_some()).unwrap_or(expected)
}
