//! The mixture, and its fit by expectation and maximisation.

use std::f64::consts::TAU;

use experiment::Angle;

use super::evidence::DirectionEvidence;

/// The search starts wide, so that a few people who happen to agree do not shut out the rest.
const FIRST_SPREAD_DEG: f64 = 45.0;
const WIDEST_DEG: f64 = 90.0;
/// People are weighed and classed by a spread that is drawn towards this one, as if so many more
/// people had shown it. A handful can show none by chance. The reported spread is not drawn.
const USUAL_SPREAD_DEG: f64 = 20.0;
const USUAL_SPREAD_PEOPLE: f64 = 2.0;
/// Imaginary people of each sort, who keep a small group's shares plausible.
const IMAGINED: Sorts = Sorts { clusters: [8.0, 0.4, 0.0], elsewhere: 0.15, no_direction: 1.0 };
const MAX_STEPS: usize = 100;
const SETTLED_DEG: f64 = 0.01;
/// Nobody this near the mean is set aside as unrelated to it. Otherwise the long tail of a skewed
/// population would be cut off, and its mean would be that of the rest. Someone whose phone lay
/// on its side is about 90° away, and must not count.
const NEAR_DEG: f64 = 75.0;
/// Beyond this many variances, a normal density counts for nothing.
const REMOTE: f64 = 50.0;

/// A number for each sort of person.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sorts {
    /// Those round the mean, round its opposite, and round a second centre if there is one.
    pub clusters: [f64; 3],
    /// Those whose direction could be anywhere.
    pub elsewhere: f64,
    /// Those whose answers do not depend on the angle.
    pub no_direction: f64,
}

impl Sorts {
    fn total(&self) -> f64 {
        self.clusters.iter().sum::<f64>() + self.elsewhere + self.no_direction
    }

    fn scaled(self, factor: f64) -> Self {
        Self::default().plus(self, factor)
    }

    fn plus(self, other: Self, factor: f64) -> Self {
        Self {
            clusters: std::array::from_fn(|i| self.clusters[i] + factor * other.clusters[i]),
            elsewhere: self.elsewhere + factor * other.elsewhere,
            no_direction: self.no_direction + factor * other.no_direction,
        }
    }
}

/// A population. All its clusters have one spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixture {
    pub mean: Angle,
    pub second: Option<Angle>,
    /// The standard deviation of true directions, by restricted maximum likelihood.
    pub spread_deg: f64,
    /// The one by which people are weighed.
    pub working_spread_deg: f64,
    pub shares: Sorts,
}

/// One person, seen from a mixture.
pub struct Placed {
    /// The chance that they are of each sort.
    pub chances: Sorts,
    /// Their expected turn from each cluster's centre, counting none if they are not in it.
    pub turns: [f64; 3],
    /// Their expected squared turn from each, counted likewise.
    pub squares: [f64; 3],
    /// The reciprocal of their variance round a centre: the spread and their own error together.
    pub precision: f64,
    /// The ratio of their likelihood to that in a population whose directions lie anywhere.
    pub gain: f64,
}

impl Mixture {
    /// The likeliest mixture near these centres.
    pub fn fit(people: &[DirectionEvidence], mean: Angle, second: Option<Angle>) -> Self {
        let mut shares = IMAGINED;
        let mut spread_deg = FIRST_SPREAD_DEG;
        if let Some(second) = second {
            shares.clusters[2] = shares.clusters[0];
            spread_deg = spread_deg.min(second.degrees_from(mean).abs() / 4.0);
        }
        let shares = shares.scaled(shares.total().recip());
        let mut mixture = Self { mean, second, spread_deg, working_spread_deg: spread_deg, shares };
        for _ in 0..MAX_STEPS {
            let before = mixture;
            mixture = before.improved(people);
            let moved = mixture.mean.degrees_from(before.mean).abs()
                + (mixture.spread_deg - before.spread_deg).abs();
            if moved < SETTLED_DEG {
                break;
            }
        }
        mixture
    }

    /// The log likelihood ratio against a population whose directions lie anywhere.
    pub fn log_gain(&self, people: &[DirectionEvidence]) -> f64 {
        people.iter().map(|person| self.place(person).gain.ln()).sum()
    }

    pub fn place(&self, person: &DirectionEvidence) -> Placed {
        let precision = (self.working_spread_deg.powi(2) + person.variance()).recip();
        let directed = person.directed();
        // Densities are relative to that of a direction that could be anywhere.
        let peak = directed * 360.0 * (precision / TAU).sqrt();
        let mut weights = Sorts {
            clusters: [0.0; 3],
            elsewhere: directed * self.shares.elsewhere,
            no_direction: (1.0 - directed) * self.shares.no_direction,
        };
        let (mut turns, mut squares) = ([0.0; 3], [0.0; 3]);
        let centres = [self.mean, self.mean.opposite()].into_iter().chain(self.second);
        for (cluster, centre) in centres.enumerate() {
            let near = person.direction.degrees_from(centre);
            for turn in [near, near - 360_f64.copysign(near)] {
                let distance = turn * turn * precision;
                if distance < REMOTE {
                    let weight = self.shares.clusters[cluster] * peak * (-distance / 2.0).exp();
                    weights.clusters[cluster] += weight;
                    turns[cluster] += weight * turn;
                    squares[cluster] += weight * turn * turn;
                }
            }
        }
        let turn = person.direction.degrees_from(self.mean);
        if self.second.is_none() && turn.abs() < NEAR_DEG {
            let weight = std::mem::take(&mut weights.elsewhere);
            weights.clusters[0] += weight;
            turns[0] += weight * turn;
            squares[0] += weight * turn * turn;
        }
        let total = weights.total();
        let anywhere = weights.no_direction + directed * (1.0 - self.shares.no_direction);
        Placed {
            chances: weights.scaled(total.recip()),
            turns: turns.map(|turn| turn / total),
            squares: squares.map(|square| square / total),
            precision,
            gain: total / anywhere,
        }
    }

    fn improved(&self, people: &[DirectionEvidence]) -> Self {
        let mut counts = Sorts::default();
        let (mut pulls, mut weights) = ([0.0; 3], [f64::MIN_POSITIVE; 3]);
        let (mut excess, mut excess_weight, mut wander) = (0.0, f64::MIN_POSITIVE, 0.0);
        for person in people {
            let Placed { chances, turns, squares, precision, .. } = self.place(person);
            counts = counts.plus(chances, 1.0);
            // Those who are opposite are counted, but say nothing of the others' mean or spread.
            for cluster in [0, 2] {
                pulls[cluster] += precision * turns[cluster];
                weights[cluster] += precision * chances.clusters[cluster];
            }
            let (inside, square) =
                (chances.clusters[0] + chances.clusters[2], squares[0] + squares[2]);
            excess += precision.powi(2) * (square - inside * person.variance());
            excess_weight += precision.powi(2) * inside;
            wander += (precision * inside).powi(2) * (self.spread_deg.powi(2) + person.variance());
        }
        // The scatter round a fitted centre falls short by that centre's own variance.
        let centres = if self.second.is_some() { 2.0 } else { 1.0 };
        let variance = excess / excess_weight
            + centres * wander / weights.iter().sum::<f64>().powi(2).max(f64::MIN_POSITIVE);
        let variance = variance.clamp(0.0, WIDEST_DEG.powi(2));
        let freedom = (counts.clusters[0] + counts.clusters[2] - centres).max(0.0);
        let drawn = USUAL_SPREAD_PEOPLE / (USUAL_SPREAD_PEOPLE + freedom);
        let counts = counts.plus(IMAGINED, 1.0);
        Self {
            mean: self.mean.turned(pulls[0] / weights[0]),
            second: self.second.map(|second| second.turned(pulls[2] / weights[2])),
            spread_deg: variance.sqrt(),
            working_spread_deg: (variance + drawn * (USUAL_SPREAD_DEG.powi(2) - variance)).sqrt(),
            shares: counts.scaled(counts.total().recip()),
        }
    }
}
