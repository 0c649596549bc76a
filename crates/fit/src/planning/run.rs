use experiment::{Angle, Angles, BATCH, Part, Study};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::adaptive::suggest;
use crate::observer::ObserverModel;
use crate::settings::{SettingsError, within};
use crate::tally::Tally;

/// Simulated observers, unless their runs are adaptive and long.
const OBSERVERS: u32 = 400;
const FEWEST_OBSERVERS: u32 = 100;
/// Adaptive choices to spend on all of them, and on one.
const CHOICES: u32 = 5000;
const CHOICES_EACH: u32 = CHOICES / FEWEST_OBSERVERS;

/// The trials to which one person's prior is fitted: a whole study, or one part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedRun {
    /// The light directions.
    pub angles: Angles,
    /// Shaded trials, in all sessions.
    pub trials: u32,
    /// Whether angles are chosen from the answers.
    pub adaptive: bool,
}

impl Default for PlannedRun {
    fn default() -> Self {
        Self { angles: Angles::Even(36), trials: 1152, adaptive: false }
    }
}

impl PlannedRun {
    /// One for each part of `study`, under its name. No run is taken to stop early.
    pub fn of(study: &Study) -> Vec<(String, Self)> {
        let run = |part: &Part| {
            let includes =
                |session: &u32| part.sessions.is_empty() || part.sessions.contains(session);
            let sessions = (1..=study.sessions).filter(includes).count() as u32;
            let (angles, adaptive) = (part.angles.clone(), part.adaptive.is_some());
            (part.name.clone(), Self { angles, trials: sessions * part.shaded_trials(), adaptive })
        };
        study.design().parts().iter().map(run).collect()
    }

    pub(super) fn validate(&self) -> Result<(), SettingsError> {
        let angles = self.angles.count();
        within("angles", angles, 4.0, 360.0)?;
        if !angles.is_multiple_of(2) {
            return Err(SettingsError::OddAngles(angles));
        }
        within("trials", self.trials, if self.adaptive { BATCH } else { angles }.into(), 72_000.0)
    }

    /// How many observers there is time to simulate.
    pub(super) fn observers(&self) -> u32 {
        let choices = if self.adaptive { self.trials.div_ceil(BATCH) } else { 1 };
        (CHOICES / choices).clamp(FEWEST_OBSERVERS, OBSERVERS)
    }

    /// One run. A long adaptive one keeps each choice for several batches, which bounds the work.
    pub(super) fn answers(&self, observer: &ObserverModel, rng: &mut impl Rng) -> Tally {
        let directions = self.angles.directions();
        if !self.adaptive {
            return observer.tally_at(directions, self.trials, rng);
        }
        let nearest = |axis: Angle| {
            let distance = |at: &Angle| at.degrees_from(axis).abs();
            directions.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let kept = self.trials.div_ceil(CHOICES_EACH).next_multiple_of(BATCH);
        let (mut tally, seed) = (Tally::default(), rng.random());
        for done in (0..self.trials).step_by(kept as usize) {
            let axes = suggest(&tally, self.angles.planning_grid(), &[], None, seed)
                .map(|next| next.axes)
                .unwrap_or_default();
            let shown = axes.into_iter().filter_map(nearest).flat_map(|at| [at, at.opposite()]);
            for angle in shown.cycle().take(kept.min(self.trials - done) as usize) {
                tally.record(angle, observer.respond(angle, rng));
            }
        }
        tally
    }
}
