//! Someone who hardly ever wavers: the limit of an ever steeper prior, which no normal approximation
//! reaches. Each edge of their convex answers lies between two tested angles, and no more exactly,
//! or else on the one angle at which they do waver.

use experiment::Angle;
use statrs::function::beta::ln_beta;

use super::belief::lapses_after;
use crate::tally::{Count, Tally};

/// The probability, before any answer, that someone is like this.
const PROBABILITY: f64 = 0.05;
/// They waver only within a band so wide round an edge.
const WAVERING_DEG: f64 = 3.0;
/// In placing an edge, an answer on its wrong side is taken to cost this many nats.
const SLIP_COST: f64 = 4.0;
/// Fewer answers than this at an angle cannot tell wavering from a slip.
const FEWEST_TO_WAVER: u32 = 8;

/// The unwavering observer who fits some answers best.
pub struct Step {
    /// The least and greatest turn from the estimate that the answers allow their boundary.
    pub turns_deg: [f64; 2],
    /// The log of their prior probability times their marginal likelihood.
    pub log_evidence: f64,
}

/// Where answers change from convex to concave on one side of a direction.
#[derive(Clone, Copy)]
struct Edge {
    /// The nearest and farthest that it can be from that direction.
    distances_deg: [f64; 2],
    /// The answers on the wrong side of it.
    slips: u32,
    /// The answers on it, if it lies on a tested angle.
    wavering: Count,
}

impl Step {
    /// The best one whose answers are convex round `direction`.
    pub fn near(direction: Angle, tally: &Tally) -> Self {
        let [left, right] = [true, false].map(|left| Edge::of(direction, tally, left));
        let ([left_near, left_far], [right_near, right_far]) =
            (left.distances_deg, right.distances_deg);
        let turns_deg = [(left_near - right_far) / 2.0, (left_far - right_near) / 2.0];
        let slips = f64::from(left.slips + right.slips);
        let rest =
            f64::from(tally.total().trials - left.wavering.trials - right.wavering.trials) - slips;
        let lapses = lapses_after(tally.catch_trials(), false);
        let logs = lapses.iter().map(|(link, weight)| {
            let slip = (link.lapse() / 2.0).max(f64::MIN_POSITIVE);
            weight.ln() + slips * slip.ln() + rest * (-slip).ln_1p()
        });
        let best = logs.clone().fold(f64::MIN, f64::max);
        let lapses: f64 = logs.map(|log| (log - best).exp()).sum();
        let room = (turns_deg[1] - turns_deg[0]) / 360.0;
        let wavering = left.log_wavering() + right.log_wavering();
        Self { turns_deg, log_evidence: best + wavering + (PROBABILITY * room * lapses).ln() }
    }
}

impl Edge {
    fn of(direction: Angle, tally: &Tally, left: bool) -> Self {
        let turns = tally.angles().iter().map(|at| (at.angle.degrees_from(direction), at.total()));
        let side = turns.filter(|(turn, _)| (*turn > 0.0) == left);
        let mut side: Vec<_> = side.map(|(turn, count)| (turn.abs(), count)).collect();
        side.sort_by(|a, b| a.0.total_cmp(&b.0));
        let distance = |index: usize| side.get(index).map_or(180.0, |&(distance, _)| distance);
        let mut slips = side.iter().map(|(_, count)| count.convex).sum();
        let mut between = Self::between([0.0, distance(0)], slips);
        let mut on_angles = Vec::new();
        for (index, &(passed, count)) in side.iter().enumerate() {
            slips -= count.convex;
            if count.trials >= FEWEST_TO_WAVER {
                let distances_deg = [passed - WAVERING_DEG / 2.0, passed + WAVERING_DEG / 2.0];
                on_angles.push(Self { distances_deg, slips, wavering: count });
            }
            slips += count.trials - count.convex;
            if slips <= between.slips {
                let nearest = if slips < between.slips { passed } else { between.distances_deg[0] };
                between = Self::between([nearest, distance(index + 1)], slips);
            }
        }
        on_angles
            .into_iter()
            .fold(between, |best, edge| if edge.cost() < best.cost() { edge } else { best })
    }

    fn between(distances_deg: [f64; 2], slips: u32) -> Self {
        Self { distances_deg, slips, wavering: Count::default() }
    }

    fn cost(&self) -> f64 {
        SLIP_COST * f64::from(self.slips) - self.log_wavering()
    }

    /// The log probability of the answers on it, if any share of convex is as likely as another.
    fn log_wavering(&self) -> f64 {
        let Count { convex, trials } = self.wavering;
        ln_beta(f64::from(convex + 1), f64::from(trials - convex + 1))
    }
}
