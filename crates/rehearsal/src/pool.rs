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
    /// Their runs.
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
        let runs = Vec::from_iter(indices.clone().map(|index| simulation.run(index)));
        let read = |run: &Run| {
            let file = simulation.file_of(run);
            Source::read(&file.path, Ok(file.text.as_bytes()), &[])
        };
        let sources = Vec::from_iter(runs.iter().map(read));
        let plan = resolve(&Vec::from_iter(&sources), choices);
        if let Some(question) = plan.questions.first() {
            return Err(Error::Question(question.text.clone()));
        }
        let cohort = plan.complete(Depth::default(), &Fits::new());
        let names = runs.iter().map(|run| run.header().participant.as_str());
        let by_name: HashMap<&str, usize> = names.zip(0..).collect();
        let places = cohort.participants.iter().map(|one| by_name[one.name.as_str()]).collect();
        Ok(Self { cohort, indices, runs, places })
    }

    /// The place of the person to whom one of the cohort's observers belongs.
    pub fn place_of(&self, observer: usize) -> usize {
        self.places[self.cohort.observers[observer].participant]
    }
}
