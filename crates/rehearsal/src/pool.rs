//! Some simulated people, read from their trial files and fitted as real ones are.

use std::collections::HashMap;
use std::ops::Range;

use cohort::{Choices, Cohort, Depth, Fits, resolve};
use experiment::Run;
use import::Source;

use crate::error::Error;
use crate::simulation::Simulation;

/// People from whom studies are dealt. Each is known by their place here.
pub struct Pool {
    /// Their analysis.
    pub cohort: Cohort,
    /// The index of each in the simulation.
    pub indices: Range<u32>,
    /// Their runs, if a model of directions needs them. The pools of other models can be large.
    pub runs: Vec<Run>,
    /// The place here of each of the cohort's participants. It lacks whoever gave no answer.
    places: Vec<usize>,
}

impl Pool {
    pub fn of(
        simulation: &Simulation,
        indices: Range<u32>,
        choices: &Choices,
    ) -> Result<Self, Error> {
        let needs_runs = choices.models.iter().flatten().any(|one| one.outcome().is_direction());
        let (mut sources, mut runs) = (Vec::new(), Vec::new());
        for run in indices.clone().map(|index| simulation.run(index)) {
            let file = simulation.file_of(&run);
            sources.push(Source::read(&file.path, Ok(file.text.as_bytes()), &[]));
            runs.extend(needs_runs.then_some(run));
        }
        let plan = resolve(&Vec::from_iter(&sources), choices);
        if let Some(question) = plan.questions.first() {
            return Err(Error::Question(question.text.clone()));
        }
        let depth = Depth { checks: choices.needs_checks(), sessions: false };
        let cohort = plan.complete(depth, &Fits::new());
        let names = indices.clone().map(|index| simulation.participant(index));
        let by_name: HashMap<String, usize> = names.zip(0..).collect();
        let places = cohort.participants.iter().map(|one| by_name[one.name.as_str()]).collect();
        Ok(Self { cohort, indices, runs, places })
    }

    /// The place of the person to whom one of the cohort's observers belongs.
    pub fn place_of(&self, observer: usize) -> usize {
        self.places[self.cohort.observers[observer].participant]
    }
}
