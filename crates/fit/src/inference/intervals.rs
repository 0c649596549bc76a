//! 95% intervals from many plausible priors: posterior draws or bootstrap fits.

use experiment::Angle;

use crate::circular::arc_around;
use crate::observer::{DirectionGrid, ObserverModel};

/// The share of the draws that an interval leaves out on each side.
pub(super) const TAIL: f64 = 0.025;

/// 95% intervals, as `[from, to]`. Those of angles run anticlockwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Intervals {
    /// Of the mean vector's bias.
    pub bias_deg: [f64; 2],
    /// Of the boundary's bias.
    pub boundary_bias_deg: [f64; 2],
    /// Of the prior's strength.
    pub mean_vector_length: [f64; 2],
    /// Of p(concave).
    pub concavity: [f64; 2],
    /// Of the mass at each direction.
    pub band: Vec<[f64; 2]>,
}

/// Collects draws round an estimate.
pub(super) struct Draws {
    grid: DirectionGrid,
    mean: Angle,
    boundary: Angle,
    mean_turns: Vec<f64>,
    boundary_turns: Vec<f64>,
    lengths: Vec<f64>,
    concavities: Vec<f64>,
    /// Every draw's masses, one draw after another.
    masses: Vec<f64>,
}

impl Draws {
    pub fn around(estimate: &ObserverModel, count: usize) -> Self {
        let directions = estimate.prior.masses().len();
        Self {
            grid: DirectionGrid::new(directions),
            mean: estimate.prior.mean_vector().0,
            boundary: estimate.prior.boundary(),
            mean_turns: Vec::with_capacity(count),
            boundary_turns: Vec::with_capacity(count),
            lengths: Vec::with_capacity(count),
            concavities: Vec::with_capacity(count),
            masses: Vec::with_capacity(count * directions),
        }
    }

    /// Adds a draw of the boundary.
    pub fn push_boundary(&mut self, log_masses: &[f64]) {
        self.boundary_turns.push(self.grid.boundary(log_masses).degrees_from(self.boundary));
    }

    /// Adds a draw of everything else. Its masses need not sum to 1.
    pub fn push(&mut self, masses: &[f64], concavity: f64) {
        let start = self.masses.len();
        self.masses.extend_from_slice(masses);
        let masses = &mut self.masses[start..];
        let scale = masses.iter().sum::<f64>().recip();
        masses.iter_mut().for_each(|mass| *mass *= scale);

        let (x, y) = self.grid.resultant(masses);
        self.mean_turns.push(Angle::of_vector(x, y).degrees_from(self.mean));
        self.lengths.push((x * x + y * y).sqrt());
        self.concavities.push(concavity);
    }

    /// The boundary's interval is widened to hold the turns in `allowed_deg`.
    pub fn intervals(self, allowed_deg: Option<[f64; 2]>) -> Intervals {
        let [from, to] = central(&self.boundary_turns);
        let [least, greatest] = allowed_deg.unwrap_or([from, to]);
        let directions = self.masses.len() / self.lengths.len();
        let band = (0..directions).map(|direction| {
            let masses = self.masses[direction..].iter().step_by(directions);
            central(&masses.copied().collect::<Vec<_>>())
        });
        Intervals {
            band: band.collect(),
            bias_deg: arc_around(self.mean.bias_deg(), central(&self.mean_turns)),
            boundary_bias_deg: arc_around(
                self.boundary.bias_deg(),
                [from.min(least), to.max(greatest)],
            ),
            mean_vector_length: central(&self.lengths),
            concavity: central(&self.concavities),
        }
    }
}

/// The bounds of the central 95% of `values`.
pub(super) fn central(values: &[f64]) -> [f64; 2] {
    let rank = (TAIL * (values.len() + 1) as f64).round().max(1.0) as usize;
    [smallest(values, rank, 1.0), -smallest(values, rank, -1.0)]
}

/// The one with this `rank`, from 1, among `values` times `sign`.
fn smallest(values: &[f64], rank: usize, sign: f64) -> f64 {
    // Each of `rank` chunks has a value at or below this bound, so few need be put in order.
    // In WebAssembly `f64::min` is a call, which takes several times as long as this comparison.
    let lesser = |least: f64, value: &f64| if sign * value < least { sign * value } else { least };
    let least = |chunk: &[f64]| chunk.iter().fold(f64::INFINITY, lesser);
    let bound = values.chunks(values.len() / rank).take(rank).map(least).fold(f64::MIN, f64::max);
    let mut few =
        Vec::from_iter(values.iter().map(|value| sign * value).filter(|&value| value <= bound));
    if few.len() < rank {
        return bound;
    }
    *few.select_nth_unstable_by(rank - 1, f64::total_cmp).1
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_central_values_leave_out_a_fortieth_on_each_side() {
        let values = Vec::from_iter((0..1000).map(|index| f64::from(index * 337 % 1000)));
        assert_eq!(super::central(&values), [24.0, 975.0]);
        assert_eq!(super::central(&values[..2]), [0.0, 337.0]);
    }
}
