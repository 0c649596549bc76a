//! From z to odds and probabilities.

use std::f64::consts::SQRT_2;

use crate::observer::Decibels;

/// The natural log odds that make one unit of z.
pub fn nats_per_z(sigma: Decibels) -> f64 {
    SQRT_2 * sigma.nats()
}

/// p(concave), from the natural log odds of convex.
pub fn concavity(log_odds: f64) -> f64 {
    // The bounds keep the odds finite for whoever turns the probability back into them.
    1.0 / (1.0 + log_odds.clamp(-30.0, 30.0).exp())
}

/// The probability that has these log odds.
pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
