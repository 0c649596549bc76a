//! The directions of the slices of one run, such as its blocks or its two sides.
//!
//! A few dozen answers say little of how sharp someone is, and the doubt about that spoils both a
//! direction and its weight. So each slice learns the sharpness from the others.

use experiment::Angle;

use super::lattice::Resolution;
use super::surface::Surface;
use crate::inference::robust::Answers;
use crate::inference::von_mises::{Placement, Sharpness};
use crate::reading::Reading;

/// The chance that a slice has a sharpness of its own, as faint trials among clear ones would.
const APART: f64 = 0.05;
/// Means and standard deviations, before any answer, of log A and of the log odds of a lapse.
const LOG_AMPLITUDE: [f64; 2] = [0.8, 0.7];
const LOG_ODDS: [f64; 2] = [-4.0, 1.5];

/// What all the slices say of the sharpness.
pub struct Shared {
    resolution: Resolution,
    /// Every place on the lattices: the number of its log A, and of its lapse rate.
    places: Vec<(usize, usize)>,
    /// The probability of each before any answer, and its log after all of them.
    before: Vec<f64>,
    log_after: Vec<f64>,
}

impl Shared {
    /// From the surfaces of all the slices, which have this resolution.
    pub fn of<'a>(surfaces: impl Iterator<Item = &'a Surface>, resolution: Resolution) -> Self {
        let (amplitudes, lapses) = (resolution.amplitudes(), resolution.lapses());
        let row = |lapse| (0..amplitudes.count).map(move |amplitude| (amplitude, lapse));
        let places = Vec::from_iter((0..lapses.count).flat_map(row));
        let log_density = |value: f64, [mean, sd]: [f64; 2]| -((value - mean) / sd).powi(2) / 2.0;
        let mut log_after = Vec::from_iter(places.iter().map(|&(amplitude, lapse)| {
            log_density(amplitudes.value(amplitude as f64), LOG_AMPLITUDE)
                + log_density(lapses.value(lapse as f64), LOG_ODDS)
        }));
        let before = probabilities(&log_after);
        for surface in surfaces {
            for (log, &(amplitude, lapse)) in log_after.iter_mut().zip(&places) {
                *log += surface.likelihood(amplitude, lapse).ln();
            }
        }
        Self { resolution, places, before, log_after }
    }

    /// The bias in one slice, near `direction`, if a direction is likelier there than none.
    pub fn bias(&self, answers: &Answers, surface: &Surface, direction: Angle) -> Option<Reading> {
        let own =
            self.places.iter().map(|&(amplitude, lapse)| surface.likelihood(amplitude, lapse));
        let own = Vec::from_iter(own);
        let others = self.log_after.iter().zip(&own).map(|(all, own)| all - own.ln());
        let others = probabilities(&Vec::from_iter(others));
        let (mut evidence, mut amplitude, mut lapse) = (0.0, 0.0, 0.0);
        for (index, &place) in self.places.iter().enumerate() {
            let weight = own[index] * ((1.0 - APART) * others[index] + APART * self.before[index]);
            evidence += weight;
            amplitude += weight * place.0 as f64;
            lapse += weight * place.1 as f64;
        }
        let sharpness = Sharpness {
            amplitude: self.resolution.amplitudes().value(amplitude / evidence).exp(),
            link: self.resolution.link((lapse / evidence).round() as usize),
        };
        // The surface counts the catch trials, which show attention but not a direction.
        let catch_trials = |lapse| answers.catch_trials.log_likelihood(lapse);
        let attention = catch_trials(sharpness.link.lapse()) - catch_trials(1.0);
        if surface.log_peak + evidence.ln() <= attention {
            return None;
        }
        let mut placement = Placement::towards(direction);
        sharpness.log_evidence(answers, &mut placement);
        let (direction, variance) = sharpness.direction(answers, placement);
        Some(Reading { value: direction.bias_deg(), variance })
    }
}

/// Probabilities in proportion to the exponentials of `logs`.
fn probabilities(logs: &[f64]) -> Vec<f64> {
    let peak = logs.iter().copied().fold(f64::MIN, f64::max);
    let weights = Vec::from_iter(logs.iter().map(|log| (log - peak).exp()));
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}
