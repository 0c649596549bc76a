//! Directions laid on a line round their predictions. None is ever turned by half a circle.
//!
//! Someone who points the opposite way throughout is no sample of the others' mean, but their
//! changes between conditions are as telling as anyone's. Someone who points the opposite way at
//! only some levels is a finding, and those fits are set aside.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use experiment::Angle;

use super::outcome::{LeftOut, Standing};
use super::specification::{Model, Observation};
use crate::circular::wrap_deg;
use crate::reading::Reading;

/// The share of people who are taken to be opposite, before their answers are seen.
const OPPOSITE: f64 = 0.05;
/// Two of one person's directions point opposite ways once they are this far apart.
pub const FLIP_DEG: f64 = 120.0;
/// In deciding who is opposite, people are taken to differ by at least this.
const LEAST_SPREAD_DEG: f64 = 10.0;
/// A normal distribution's standard deviation, in median absolute deviations.
const SD_PER_MAD: f64 = 1.4826;
/// The overall direction counts as so many observations in each cell's first guess, so that two
/// opposite people cannot turn a cell of three.
const OVERALL_VOTES: f64 = 1.5;
/// For that guess a covariate is cut into bands, each this small a part of its range. Otherwise the
/// ends of a steep slope would pass for opposite people.
const BANDS: f64 = 4.0;

/// One direction, and whose it is.
#[derive(Clone, Copy)]
pub struct Direction<'a> {
    pub observation: &'a Observation<'a>,
    pub reading: Reading,
}

/// Directions as numbers near their predictions.
pub struct Laid {
    /// Each direction, plus whole turns.
    pub values: Vec<f64>,
    pub standings: Vec<Standing>,
    /// People are cut off where they become opposite, which hides some of the variance of a mean.
    /// This factor restores it.
    pub inflation: f64,
}

/// Whether each observation's bias is opposite to most at its levels.
pub fn contrary(model: &Model, observations: &[&Observation]) -> Vec<bool> {
    let directed = observations.iter().filter_map(|&observation| {
        Some(Direction { observation, reading: observation.summary.bias? })
    });
    let directions = Vec::from_iter(directed);
    let laid = lay_out(&directions, &first_guess(model, &directions));
    let mut standings = laid.standings.into_iter();
    let is_contrary = |observation: &&Observation| {
        observation.summary.bias.is_some() && standings.next() != Some(Standing::Counted)
    };
    observations.iter().map(is_contrary).collect()
}

/// A first prediction for each direction: where most of its cell point.
pub fn first_guess(model: &Model, directions: &[Direction]) -> Vec<f64> {
    let cells = cells(model, directions);
    let mut crowds = BTreeMap::<&[usize], Crowd>::new();
    let mut everybody = Crowd::default();
    for (cell, direction) in cells.iter().zip(directions) {
        let own = Crowd::of(direction.reading.value);
        crowds.entry(cell).or_default().add(own, 1.0);
        everybody.add(own, 1.0);
    }
    let centre = wrap_deg(Angle::of_vector(everybody.0[0], everybody.0[1]).degrees());
    let [cos, sin, ..] = Crowd::of(everybody.densest()).0;
    let guess = |(cell, mut crowd): (_, Crowd)| {
        crowd.add(Crowd([cos, sin, 0.0, 0.0]), OVERALL_VOTES);
        (cell, centre + wrap_deg(crowd.densest() - centre))
    };
    let guesses: BTreeMap<&[usize], f64> = crowds.into_iter().map(guess).collect();
    cells.iter().map(|cell| guesses[&cell[..]]).collect()
}

/// Each direction's levels and bands.
fn cells(model: &Model, directions: &[Direction]) -> Vec<Vec<usize>> {
    let mut cells = vec![Vec::with_capacity(model.predictors.len()); directions.len()];
    for predictor in 0..model.predictors.len() {
        let values = directions.iter().map(|one| one.observation.predictors[predictor]);
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let range = values.clone().fold(least, f64::max) - least;
        for (cell, value) in cells.iter_mut().zip(values) {
            let band = ((value - least) / range * BANDS).round();
            cell.push(if model.is_factor(predictor) { value } else { band } as usize);
        }
    }
    cells
}

/// The first two harmonics of some directions. With the second, two opposite clusters have two
/// peaks, where a mean would point between them.
#[derive(Clone, Copy, Default)]
struct Crowd([f64; 4]);

impl Crowd {
    fn of(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self([cos, sin, cos * cos - sin * sin, 2.0 * sin * cos])
    }

    fn add(&mut self, other: Self, weight: f64) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, term)| *sum += weight * term);
    }

    fn densest(self) -> f64 {
        let density = |degrees: &f64| {
            let [own, at] = [self.0, Self::of(*degrees).0];
            own[0] * at[0] + own[1] * at[1] + (own[2] * at[2] + own[3] * at[3]) / 2.0
        };
        let candidates = Angle::grid(36).map(|angle| (angle.degrees(), density(&angle.degrees())));
        candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(degrees, _)| degrees)
    }
}

/// Lays each person's directions beside one another, and then beside their predictions.
pub fn lay_out(directions: &[Direction], predictions: &[f64]) -> Laid {
    let residuals = directions.iter().zip(predictions).map(|(direction, prediction)| Reading {
        value: wrap_deg(direction.reading.value - prediction),
        ..direction.reading
    });
    let residuals = Vec::from_iter(residuals);
    let spread = spread(&residuals);
    let mut laid = Laid { values: Vec::new(), standings: Vec::new(), inflation: inflation(spread) };
    for own in directions.chunk_by(|a, b| a.observation.person == b.observation.person) {
        let rows = laid.values.len()..laid.values.len() + own.len();
        let (near, far): (Vec<Reading>, Vec<Reading>) = sides(&residuals[rows.clone()]);
        let offset = centre(&near);
        let is_opposite = far.is_empty() && offset.value.abs() > cut_deg(spread, offset.variance);
        for row in rows {
            let residual = residuals[row];
            laid.values
                .push(predictions[row] + offset.value + wrap_deg(residual.value - offset.value));
            laid.standings.push(if far.contains(&residual) {
                Standing::LeftOut(LeftOut::Flipped)
            } else if is_opposite {
                Standing::Opposite
            } else {
                Standing::Counted
            });
        }
    }
    laid
}

/// One person's residuals: those on the side nearer the predictions, and any that clearly point
/// away from them. A vague direction is never clearly away.
fn sides(residuals: &[Reading]) -> (Vec<Reading>, Vec<Reading>) {
    let best = most_precise(residuals);
    let is_away = |other: &Reading| {
        let doubt = 2.0 * (best.variance + other.variance).sqrt();
        wrap_deg(other.value - best.value).abs() > FLIP_DEG.max(90.0 + doubt)
    };
    let (away, with): (Vec<Reading>, Vec<Reading>) = residuals.iter().copied().partition(is_away);
    if !away.is_empty() && centre(&away).value.abs() < centre(&with).value.abs() {
        return (away, with);
    }
    (with, away)
}

/// The weighted mean of some residuals, with its error of measurement.
fn centre(residuals: &[Reading]) -> Reading {
    let anchor = most_precise(residuals).value;
    let weight = |one: &Reading| (one.variance + LEAST_SPREAD_DEG.powi(2)).recip();
    let total: f64 = residuals.iter().map(weight).sum();
    let turn: f64 = residuals.iter().map(|one| weight(one) * wrap_deg(one.value - anchor)).sum();
    let noise: f64 = residuals.iter().map(|one| weight(one).powi(2) * one.variance).sum();
    Reading { value: wrap_deg(anchor + turn / total), variance: noise / total.powi(2) }
}

fn most_precise(residuals: &[Reading]) -> Reading {
    let better = |a: Reading, b: Reading| if b.variance < a.variance { b } else { a };
    residuals.iter().copied().fold(residuals[0], better)
}

/// The standard deviation of the residuals about 0° or 180°, whichever is nearer.
fn spread(residuals: &[Reading]) -> f64 {
    let size = |one: &Reading| one.value.abs().min(180.0 - one.value.abs());
    let mut sizes = Vec::from_iter(residuals.iter().map(size));
    if sizes.is_empty() {
        return LEAST_SPREAD_DEG;
    }
    let (_, median, _) = sizes.select_nth_unstable_by((residuals.len() - 1) / 2, f64::total_cmp);
    (SD_PER_MAD * *median).max(LEAST_SPREAD_DEG)
}

/// The offset beyond which someone is likelier to be opposite than not.
fn cut_deg(spread: f64, noise: f64) -> f64 {
    let log_odds = ((1.0 - OPPOSITE) / OPPOSITE).ln();
    (90.0 + log_odds * (spread * spread + noise) / 180.0).min(180.0)
}

/// Moving a mean carries some people across the cut, so it follows the rest more than it would.
fn inflation(spread: f64) -> f64 {
    let cut = cut_deg(spread, 0.0) / spread;
    // At the cut, opposite people are as dense as the others.
    let density = 2.0 * (-cut * cut / 2.0).exp() / TAU.sqrt();
    (1.0 - 2.0 * cut * density).powi(-2)
}
