//! The likelihood of a series, with its derivatives.

use std::collections::BTreeMap;

use experiment::Angle;
use nalgebra::SMatrix;

use super::series::{HARMONICS, Series, TERMS, WAVES, even_waves, odd_part, odd_waves};
use crate::catch_trials::CatchTrials;
use crate::inference::link::Link;
use crate::tally::{Count, Tally};

/// Angles are read to a tenth of a degree, which bounds the work for any number of them.
const STEPS_PER_DEGREE: f64 = 10.0;
const HALF_TURN: u32 = 1800;
/// Products of two waves are sums of the even waves up to 22θ.
const MOMENTS: usize = 2 * WAVES;

pub type Matrix = SMatrix<f64, TERMS, TERMS>;

/// An angle and its opposite, which share all their trigonometry.
#[derive(Clone, Debug)]
pub struct Axis {
    odd: [f64; WAVES],
    pub even: [f64; MOMENTS],
    pub counts: [Count; 2],
}

impl Axis {
    /// The cosine and sine of the angle.
    pub fn unit_vector(&self) -> (f64, f64) {
        (self.odd[0], self.odd[1])
    }

    /// z at the angle and at its opposite.
    #[inline]
    pub fn z(&self, series: &Series) -> [f64; 2] {
        let odd = odd_part(series, &self.odd);
        [series[WAVES] + odd, series[WAVES] - odd]
    }
}

/// One observer's answers, arranged for method `robust`.
#[derive(Clone, Debug)]
pub struct Answers {
    pub axes: Vec<Axis>,
    pub catch_trials: CatchTrials,
}

/// The negative log likelihood round one series.
#[derive(Clone)]
pub struct Expansion {
    pub series: Series,
    pub loss: f64,
    pub gradient: Series,
    /// Fisher's information, in the lower triangle.
    pub information: Matrix,
}

impl Answers {
    /// Pairs each angle with its opposite.
    pub fn of(tally: &Tally) -> Self {
        let mut pairs = BTreeMap::<u32, [Count; 2]>::new();
        for at in tally.angles() {
            let steps = (at.angle.degrees() * STEPS_PER_DEGREE).round() as u32;
            let end =
                &mut pairs.entry(steps % HALF_TURN).or_default()[(steps / HALF_TURN % 2) as usize];
            *end = [*end, at.total()].into_iter().sum();
        }
        let axis = |(steps, counts)| {
            let angle = Angle::from_degrees(f64::from(steps) / STEPS_PER_DEGREE);
            Axis { odd: odd_waves(angle), even: even_waves(angle), counts }
        };
        Self { axes: pairs.into_iter().map(axis).collect(), catch_trials: tally.catch_trials() }
    }

    /// The answers at all angles.
    pub fn total(&self) -> Count {
        self.axes.iter().flat_map(|axis| axis.counts).sum()
    }

    /// The negative log likelihood of `series`.
    pub(super) fn loss(&self, link: &Link, series: &Series) -> f64 {
        let of_axis = |axis: &Axis| {
            let z = axis.z(series);
            link.value(z[0], axis.counts[0]) + link.value(z[1], axis.counts[1])
        };
        self.axes.iter().map(of_axis).sum()
    }

    pub(super) fn expand(&self, link: &Link, series: Series) -> Expansion {
        let (mut loss, mut constant_slope) = (0.0, 0.0);
        let (mut slopes, mut odd_moments) = ([0.0; WAVES], [0.0; WAVES]);
        let mut even_moments = [0.0; MOMENTS];
        for axis in &self.axes {
            let z = axis.z(&series);
            let (here, opposite) =
                (link.loss(z[0], axis.counts[0]), link.loss(z[1], axis.counts[1]));
            loss += here.value + opposite.value;
            constant_slope += here.slope + opposite.slope;
            accumulate(&mut slopes, here.slope - opposite.slope, &axis.odd);
            accumulate(&mut odd_moments, here.weight() - opposite.weight(), &axis.odd);
            accumulate(&mut even_moments, here.weight() + opposite.weight(), &axis.even);
        }
        let gradient =
            Series::from(std::array::from_fn(|i| *slopes.get(i).unwrap_or(&constant_slope)));
        Expansion { series, loss, gradient, information: information(&even_moments, &odd_moments) }
    }
}

#[inline(always)]
fn accumulate<const N: usize>(sums: &mut [f64; N], weight: f64, waves: &[f64; N]) {
    sums.iter_mut().zip(waves).for_each(|(sum, wave)| *sum += weight * wave);
}

/// Σ w·x·xᵀ from the Fourier moments of the weights w, by the product-to-sum identities.
fn information(even: &[f64; MOMENTS], odd: &[f64; WAVES]) -> Matrix {
    let mut columns = [[0.0; TERMS]; TERMS];
    for j in 0..HARMONICS {
        for i in j..HARMONICS {
            let (sum, difference) = (2 * (i + j + 1), 2 * (i - j));
            columns[2 * j][2 * i] = (even[difference] + even[sum]) / 2.0;
            columns[2 * j][2 * i + 1] = (even[sum + 1] + even[difference + 1]) / 2.0;
            columns[2 * j + 1][2 * i] = (even[sum + 1] - even[difference + 1]) / 2.0;
            columns[2 * j + 1][2 * i + 1] = (even[difference] - even[sum]) / 2.0;
        }
    }
    columns.iter_mut().zip(odd).for_each(|(column, &moment)| column[WAVES] = moment);
    columns[WAVES][WAVES] = even[0];
    columns.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_give_the_information_of_the_plain_sum() {
        let (link, series) = (Link::new(0.02), Series::from_fn(|i, _| 1.0 / (1.0 + i as f64)));
        let (mut tally, mut plain) = (Tally::default(), Matrix::zeros());
        for (degrees, trials) in [(3.0, 5), (77.5, 9), (183.0, 2), (300.0, 7)] {
            let (angle, count) = (Angle::from_degrees(degrees), Count { convex: 1, trials });
            tally.record_count(angle, count);
            let x = Series::from_fn(|i, _| *odd_waves(angle).get(i).unwrap_or(&1.0));
            plain += x * x.transpose() * link.loss(x.dot(&series), count).weight();
        }
        let found = Answers::of(&tally).expand(&link, series).information;
        assert!((found - plain).lower_triangle().amax() < 1e-12);
    }
}
