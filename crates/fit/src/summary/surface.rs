//! What some answers say of the prior's strength and the lapse rate together.
//!
//! A weak prior and many lapses both flatten the answers, so an estimate of either takes up some
//! of the other. Their joint likelihood keeps that doubt, and a population can then resolve it.

use std::ops::Range;

use experiment::Angle;
use serde::{Deserialize, Serialize};

use super::lattice::{Lattice, Resolution};
use crate::inference::log_blind_likelihood;
use crate::inference::robust::Answers;
use crate::inference::von_mises::{Placement, Sharpness};

/// The likelihood is kept in steps of this many nats below its peak, down to 255 of them.
const NATS_PER_STEP: f64 = 0.05;
const DEEPEST_NATS: f64 = NATS_PER_STEP * u8::MAX as f64;
/// The search starts from a typical log A.
const USUAL_LOG_AMPLITUDE: f64 = 0.8;

/// The likelihood of log A and the lapse rate, catch trials included. It is kept for a window of
/// the lattices, and beyond that is taken to stay as it is at the window's edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub resolution: Resolution,
    pub amplitudes: Range<usize>,
    pub lapses: Range<usize>,
    /// Steps below the peak, for each lapse rate in turn.
    depths: Vec<u8>,
    /// The natural log of how much likelier the peak is than answering everything at random.
    pub log_peak: f64,
}

/// The log likelihood at one place on the lattices.
#[derive(Clone, Copy)]
struct Node {
    amplitude: usize,
    lapse: usize,
    height: f64,
    placement: Placement,
}

impl Surface {
    /// Of answers whose direction is near `direction`.
    pub fn of(answers: &Answers, direction: Angle, resolution: Resolution) -> Self {
        let mut nodes = explore(answers, direction, resolution);
        let peak = nodes.iter().map(|node| node.height).fold(f64::MIN, f64::max);
        nodes.retain(|node| peak - node.height < DEEPEST_NATS);
        let amplitudes = window(nodes.iter().map(|node| node.amplitude), resolution.amplitudes());
        let lapses = window(nodes.iter().map(|node| node.lapse), resolution.lapses());
        let mut depths = vec![u8::MAX; amplitudes.len() * lapses.len()];
        for node in nodes {
            let (row, column) = (node.lapse - lapses.start, node.amplitude - amplitudes.start);
            let depth = (peak - node.height) / NATS_PER_STEP;
            depths[row * amplitudes.len() + column] = depth.round() as u8;
        }
        let at_random =
            log_blind_likelihood(answers.total()) + answers.catch_trials.log_likelihood(1.0);
        Self { resolution, amplitudes, lapses, depths, log_peak: peak - at_random }
    }

    /// The likelihood in the window as a share of its peak, for each lapse rate in turn.
    pub fn likelihoods(&self) -> impl Iterator<Item = f64> {
        self.depths.iter().map(|&depth| likelihood(depth))
    }

    /// The same at any place on the lattices.
    pub fn likelihood(&self, amplitude: usize, lapse: usize) -> f64 {
        let inside = |index: usize, window: &Range<usize>| {
            index.clamp(window.start, window.end - 1) - window.start
        };
        let (row, column) = (inside(lapse, &self.lapses), inside(amplitude, &self.amplitudes));
        likelihood(self.depths[row * self.amplitudes.len() + column])
    }
}

impl Default for Surface {
    /// That of no answers.
    fn default() -> Self {
        let resolution = Resolution::Coarse;
        Self { resolution, amplitudes: 0..1, lapses: 0..1, depths: vec![0], log_peak: 0.0 }
    }
}

fn likelihood(depth: u8) -> f64 {
    static TABLE: std::sync::LazyLock<[f64; 256]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|depth| (-NATS_PER_STEP * depth as f64).exp())
    });
    TABLE[usize::from(depth)]
}

/// The indices that hold `used`, and one more on each side where the lattice has one.
fn window(used: impl Iterator<Item = usize> + Clone, lattice: Lattice) -> Range<usize> {
    let (least, most) = (used.clone().min().unwrap_or(0), used.max().unwrap_or(0));
    least.saturating_sub(1)..(most + 2).min(lattice.count)
}

/// Follows the ridge from no lapses upwards. At each lapse rate it walks down both flanks, from
/// the crest of the rate before.
fn explore(answers: &Answers, direction: Angle, resolution: Resolution) -> Vec<Node> {
    let amplitudes = resolution.amplitudes();
    let mut crest = Node {
        amplitude: amplitudes.index(USUAL_LOG_AMPLITUDE) as usize,
        lapse: 0,
        height: f64::MIN,
        placement: Placement::towards(direction),
    };
    let (mut nodes, mut peak) = (Vec::<Node>::new(), f64::MIN);
    for lapse in 0..resolution.lapses().count {
        let link = resolution.link(lapse);
        let catch_trials = answers.catch_trials.log_likelihood(link.lapse());
        let visit = |amplitude: usize, mut placement: Placement| {
            let sharpness = Sharpness { amplitude: amplitudes.value(amplitude as f64).exp(), link };
            let height = sharpness.log_evidence(answers, &mut placement) + catch_trials;
            Node { amplitude, lapse, height, placement }
        };
        let start = visit(crest.amplitude, crest.placement);
        nodes.push(start);
        (crest, peak) = (start, peak.max(start.height));
        for heading in [-1, 1] {
            let mut before = start;
            while let Some(next) = before.amplitude.checked_add_signed(heading)
                && next < amplitudes.count
            {
                let node = visit(next, before.placement);
                nodes.push(node);
                if node.height > crest.height {
                    (crest, peak) = (node, peak.max(node.height));
                }
                if node.height < before.height && peak - node.height > DEEPEST_NATS {
                    break;
                }
                before = node;
            }
        }
        if peak - crest.height > DEEPEST_NATS {
            break;
        }
    }
    nodes
}
