//! Someone who never wavers: the limit of an ever steeper prior, which no normal approximation
//! reaches. Their answers place the boundary between two tested angles, and no more exactly.

use experiment::Angle;

use super::belief::lapses_after;
use crate::tally::Tally;

/// The probability, before any answer, that someone is like this.
const PROBABILITY: f64 = 0.05;

/// The unwavering observer who fits some answers best.
pub struct Step {
    /// The least and greatest turn from the estimate that the answers allow their boundary.
    pub turns_deg: [f64; 2],
    /// The log of their prior probability times their marginal likelihood.
    pub log_evidence: f64,
}

/// Where answers change from convex to concave on one side of a direction.
struct Edge {
    /// The nearest and farthest that it can be from that direction.
    distances_deg: [f64; 2],
    /// The answers on the wrong side of it.
    slips: u32,
}

impl Step {
    /// The best one whose answers are convex round `direction`.
    pub fn near(direction: Angle, tally: &Tally) -> Self {
        let [left, right] = [true, false].map(|left| Edge::of(direction, tally, left));
        let ([left_near, left_far], [right_near, right_far]) =
            (left.distances_deg, right.distances_deg);
        let turns_deg = [(left_near - right_far) / 2.0, (left_far - right_near) / 2.0];
        let slips = f64::from(left.slips + right.slips);
        let rest = f64::from(tally.total().trials) - slips;
        let lapses = lapses_after(tally.catch_trials());
        let logs = lapses.iter().map(|(link, weight)| {
            let slip = (link.lapse() / 2.0).max(f64::MIN_POSITIVE);
            weight.ln() + slips * slip.ln() + rest * (-slip).ln_1p()
        });
        let best = logs.clone().fold(f64::MIN, f64::max);
        let lapses: f64 = logs.map(|log| (log - best).exp()).sum();
        let room = (turns_deg[1] - turns_deg[0]) / 360.0;
        Self { turns_deg, log_evidence: best + (PROBABILITY * room * lapses).ln() }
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
        let mut best = Self { distances_deg: [0.0, distance(0)], slips };
        for (index, &(passed, count)) in side.iter().enumerate() {
            slips = slips - count.convex + (count.trials - count.convex);
            if slips <= best.slips {
                let nearest = if slips < best.slips { passed } else { best.distances_deg[0] };
                best = Self { distances_deg: [nearest, distance(index + 1)], slips };
            }
        }
        best
    }
}
