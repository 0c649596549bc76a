//! The likelihood of a series, with its derivatives.

use std::collections::BTreeMap;

use experiment::Angle;
use nalgebra::SMatrix;

use super::series::{HARMONICS, SCENE, Series, TERMS, WAVES, even_waves, odd_part, odd_waves};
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
    /// The first is for trials without a scene, if there were any.
    pub cells: Vec<Cell>,
}

/// The answers at both ends of an axis, in one scene or in none.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// The scene's light, as a unit vector. Without a scene it is zero.
    pub light: (f64, f64),
    /// cos(θ − φ) at the first end. At the other it changes sign, as the waves do.
    pub agreement: f64,
    pub counts: [Count; 2],
}

impl Axis {
    /// The cosine and sine of the angle.
    pub fn unit_vector(&self) -> (f64, f64) {
        (self.odd[0], self.odd[1])
    }

    /// Each cell, with z at the angle and at its opposite.
    #[inline]
    pub fn z(&self, series: &Series) -> impl Iterator<Item = (&Cell, [f64; 2])> {
        let (prior, constant, scene) = (odd_part(series, &self.odd), series[WAVES], series[SCENE]);
        self.cells.iter().map(move |cell| {
            let odd = prior + scene * cell.agreement;
            (cell, [constant + odd, constant - odd])
        })
    }
}

/// One observer's answers, arranged for method `robust`.
#[derive(Clone, Debug)]
pub struct Answers {
    pub axes: Vec<Axis>,
    pub catch_trials: CatchTrials,
    pub has_scene: bool,
    trials: u32,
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
        let mut pairs = pairs(tally.angles().iter().map(|at| (at.angle, at.total())));
        // Those with a scene move to cells of their own.
        for at in tally.scenes() {
            let (axis, end) = place(at.angle);
            let plain = &mut pairs.entry((axis, None)).or_default()[end];
            plain.convex -= at.count.convex;
            plain.trials -= at.count.trials;
            let count = &mut pairs.entry((axis, Some(steps(at.light)))).or_default()[end];
            *count = [*count, at.count].into_iter().sum();
        }
        Self { catch_trials: tally.catch_trials(), ..Self::of_pairs(pairs) }
    }

    /// The same for answers that had no scene.
    pub fn of_counts(counts: impl IntoIterator<Item = (Angle, Count)>) -> Self {
        Self::of_pairs(pairs(counts))
    }

    fn of_pairs(pairs: Pairs) -> Self {
        let has_scene = pairs.keys().any(|(_, light)| light.is_some());
        let trials = pairs.values().flatten().map(|count| count.trials).sum();
        let mut axes: Vec<Axis> = Vec::new();
        for ((axis, light), counts) in pairs {
            if light.is_none() {
                let angle = angle_at(axis);
                axes.push(Axis {
                    odd: odd_waves(angle),
                    even: even_waves(angle),
                    cells: Vec::new(),
                });
            }
            if let Some(axis) = axes.last_mut()
                && counts.iter().any(|count| count.trials > 0)
            {
                let light = light.map_or((0.0, 0.0), |steps| angle_at(steps).unit_vector());
                let agreement = axis.odd[0] * light.0 + axis.odd[1] * light.1;
                axis.cells.push(Cell { light, agreement, counts });
            }
        }
        Self { axes, catch_trials: CatchTrials::default(), has_scene, trials }
    }

    /// Each cell, with its axis.
    pub fn cells(&self) -> impl Iterator<Item = (&Axis, &Cell)> + Clone {
        self.axes.iter().flat_map(|axis| axis.cells.iter().map(move |cell| (axis, cell)))
    }

    /// The answers at all angles.
    pub fn total(&self) -> Count {
        self.cells().flat_map(|(_, cell)| cell.counts).sum()
    }

    /// How many they are.
    pub fn trials(&self) -> f64 {
        self.trials.into()
    }

    /// The negative log likelihood of `series`.
    pub(super) fn loss(&self, link: &Link, series: &Series) -> f64 {
        let mut loss = 0.0;
        for axis in &self.axes {
            for (cell, z) in axis.z(series) {
                loss += link.value(z[0], cell.counts[0]) + link.value(z[1], cell.counts[1]);
            }
        }
        loss
    }

    pub(super) fn expand(&self, link: &Link, series: Series) -> Expansion {
        let (mut loss, mut gradient) = (0.0, [0.0; TERMS]);
        let (mut slopes, mut odd_moments) = ([0.0; WAVES], [0.0; WAVES]);
        let mut even_moments = [0.0; MOMENTS];
        // W's information with each wave, with the constant and with itself.
        let (mut scene_moments, mut scene_constant, mut scene_own) = ([0.0; WAVES], 0.0, 0.0);
        for axis in &self.axes {
            let (mut slope, mut odd_weight, mut even_weight, mut scene_weight) =
                (0.0, 0.0, 0.0, 0.0);
            for (Cell { agreement, counts, .. }, z) in axis.z(&series) {
                let (here, opposite) = (link.loss(z[0], counts[0]), link.loss(z[1], counts[1]));
                let (sum, difference) =
                    (here.weight() + opposite.weight(), here.weight() - opposite.weight());
                loss += here.value + opposite.value;
                gradient[WAVES] += here.slope + opposite.slope;
                gradient[SCENE] += (here.slope - opposite.slope) * agreement;
                slope += here.slope - opposite.slope;
                odd_weight += difference;
                even_weight += sum;
                scene_weight += sum * agreement;
                scene_constant += difference * agreement;
                scene_own += sum * agreement * agreement;
            }
            accumulate(&mut slopes, slope, &axis.odd);
            accumulate(&mut odd_moments, odd_weight, &axis.odd);
            accumulate(&mut even_moments, even_weight, &axis.even);
            accumulate(&mut scene_moments, scene_weight, &axis.odd);
        }
        gradient[..WAVES].copy_from_slice(&slopes);
        let mut information = information(&even_moments, &odd_moments);
        for (term, moment) in
            scene_moments.into_iter().chain([scene_constant, scene_own]).enumerate()
        {
            information[(SCENE, term)] = moment;
        }
        Expansion { series, loss, gradient: gradient.into(), information }
    }
}

/// The answers at both ends, by axis and then by the scene's light. Each axis has an entry for none.
type Pairs = BTreeMap<(u32, Option<u32>), [Count; 2]>;

fn pairs(counts: impl IntoIterator<Item = (Angle, Count)>) -> Pairs {
    let mut pairs = Pairs::new();
    for (angle, count) in counts {
        let (axis, end) = place(angle);
        let sum = &mut pairs.entry((axis, None)).or_default()[end];
        *sum = [*sum, count].into_iter().sum();
    }
    pairs
}

fn steps(angle: Angle) -> u32 {
    (angle.degrees() * STEPS_PER_DEGREE).round() as u32 % (2 * HALF_TURN)
}

fn angle_at(steps: u32) -> Angle {
    Angle::from_degrees(f64::from(steps) / STEPS_PER_DEGREE)
}

/// The axis of `angle`, in steps, and which end of it that is.
fn place(angle: Angle) -> (u32, usize) {
    (steps(angle) % HALF_TURN, (steps(angle) / HALF_TURN) as usize)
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
        let rows =
            [(None, 3.0, 5), (Some(40.0), 3.0, 4), (Some(40.0), 183.0, 2), (Some(250.0), 300.0, 7)];
        for (light, degrees, trials) in rows {
            let (angle, count) = (Angle::from_degrees(degrees), Count { convex: 1, trials });
            tally.record_count_in(light.map(Angle::from_degrees), angle, count);
            let mut x = Series::from_fn(|i, _| *odd_waves(angle).get(i).unwrap_or(&1.0));
            x[SCENE] = light.map_or(0.0, |light| (degrees - light).to_radians().cos());
            plain += x * x.transpose() * link.loss(x.dot(&series), count).weight();
        }
        let found = Answers::of(&tally).expand(&link, series).information;
        assert!((found - plain).lower_triangle().amax() < 1e-12);
    }
}
