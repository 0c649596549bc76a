//! The prior's weight against a scene: A/W, where z = c + A·cos(θ − μ) + W·cos(θ − φ).

use nalgebra::{Matrix3, Vector2, Vector3};

use super::series::{SCENE, Series};
use crate::inference::intervals::central;

/// The 95th percentile of χ² with two degrees of freedom.
const CHI_SQUARE_95: f64 = 5.991;
/// W is clearly negative at so many standard errors below zero. One in 700 who ignore the scene get there.
const CLEARLY: f64 = 3.0;

/// A weight. It is never wild: where A or W could be nothing, the interval says so.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub value: f64,
    /// Its 95% interval. An end is open if the answers allow no prior, or no use of the scene.
    pub interval: [Option<f64>; 2],
    /// The standard error of its natural log.
    pub log_error: f64,
    /// Whether the answers clearly go against the scene, as with swapped keys. Both ends are then open.
    pub opposes_scene: bool,
}

impl Weight {
    /// From draws of the posterior.
    ///
    /// Each is reduced to the direction of (A·cos μ, A·sin μ, W). Its length is often in great doubt,
    /// because of lapses, but has no bearing on the weight.
    pub(super) fn of(draws: &[Series]) -> Self {
        let read = |series: &Series| Vector3::new(series[0], series[1], series[SCENE]).normalize();
        let mut draws = Vec::from_iter(draws.iter().map(read));
        let mean = draws.iter().sum::<Vector3<f64>>() / draws.len() as f64;
        let products = draws.iter().map(|draw| (draw - mean) * (draw - mean).transpose());
        let covariance = products.sum::<Matrix3<f64>>() / draws.len() as f64;
        // Answers that go against the scene give it no weight, and not less than none.
        draws.iter_mut().for_each(|draw| draw.z -= mean.z.min(0.0));

        // The inverse of the weight passes through zero where the weight would pass through infinity.
        let inverses = Vec::from_iter(draws.iter().map(|draw| draw.z / draw.xy().norm()));
        let [most, least] =
            central(&inverses).map(|inverse| (inverse > 0.0).then(|| inverse.recip()));
        let harmonic = covariance.fixed_view::<2, 2>(0, 0).into_owned();
        let distance =
            harmonic.try_inverse().map_or(0.0, |inverse| mean.xy().dot(&(inverse * mean.xy())));

        // Neither strength is taken to be less than its own standard error. The log of a noisy W runs
        // low, and adding the error in squares puts that right.
        let along = mean.xy().try_normalize(0.0).unwrap_or(Vector2::x());
        let prior = mean.xy().norm().max(along.dot(&(harmonic * along)).sqrt());
        let scene = mean.z.max(0.0).hypot(covariance[(2, 2)].sqrt());
        let gradient = (along / prior).push(-1.0 / scene);
        let opposes_scene = mean.z < -CLEARLY * covariance[(2, 2)].sqrt();
        let interval = [least.filter(|_| distance > CHI_SQUARE_95), most];
        Self {
            value: (prior / scene).max(least.unwrap_or(0.0)).min(most.unwrap_or(f64::INFINITY)),
            interval: if opposes_scene { [None, None] } else { interval },
            opposes_scene,
            log_error: gradient.dot(&(covariance * gradient)).sqrt(),
        }
    }
}
