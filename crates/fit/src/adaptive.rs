use experiment::{Angle, PAIRS};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::circular::arc_width_deg;
use crate::inference::adaptive::Forecast;
use crate::inference::robust::{Answers, PriorPosterior};
use crate::observer::HUMAN_SIGMA;
use crate::tally::Tally;
use crate::verdict::Verdict;

/// The next pairs of trials of an adaptive run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// Each pair shows one of these angles and its opposite.
    pub axes: [Angle; PAIRS],
    /// If there is a scene, where its light comes from in both trials of each pair.
    pub lights: Option<[Angle; PAIRS]>,
}

/// What an adaptive run should show next, on its grid of `angles` directions and among its scene's
/// `lights`, of which there are none without a scene.
///
/// It is `None` once the direction is clear and the boundary's 95% interval is within
/// ±`target_deg`. One `seed` serves a whole run.
pub fn suggest(
    tally: &Tally,
    angles: u32,
    lights: &[Angle],
    target_deg: Option<f64>,
    seed: u32,
) -> Option<Suggestion> {
    let posterior = posterior(tally, !lights.is_empty());
    let precise = |target_deg: f64| {
        let interval =
            posterior.intervals(&posterior.observer(HUMAN_SIGMA), tally).boundary_bias_deg;
        arc_width_deg(interval) <= 2.0 * target_deg
    };
    if Verdict::of(tally) == Verdict::ClearDirection && target_deg.is_some_and(precise) {
        return None;
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed.into());
    rng.set_stream(tally.total().trials.into());
    let pairs = Forecast::new(&posterior).choose::<PAIRS>(angles as usize, lights, &mut rng);
    Some(Suggestion {
        axes: pairs.map(|pair| pair.axis),
        lights: (!lights.is_empty()).then(|| pairs.map(|pair| pair.light.unwrap_or(Angle::UP))),
    })
}

fn posterior(tally: &Tally, has_scene: bool) -> PriorPosterior {
    let after = |tally| {
        let mut answers = Answers::of(tally);
        answers.has_scene |= has_scene;
        PriorPosterior::of(&answers)
    };
    // A run must go on whatever happens, and without answers every axis is as good as any other.
    let unanswered = Tally::default();
    let posterior = after(tally).or_else(|_| after(&unanswered));
    posterior.expect("without answers, the search starts at the mode")
}
