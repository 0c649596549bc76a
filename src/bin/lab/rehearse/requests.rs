//! What the tab asks of its workers.

use rehearsal::{Batch, Rehearsal, Scores, Simulation};
use report::File;
use serde::{Deserialize, Serialize};
use web::worker::{Handler, Request, handler};

pub fn handlers() -> Vec<Handler> {
    vec![handler::<Prepare>(), handler::<RunBatch>(), handler::<OneStudy>()]
}

#[derive(Serialize, Deserialize)]
pub struct Prepare(pub rehearsal::Request);

impl Request for Prepare {
    const NAME: &'static str = "prepare-rehearsal";
    type Reply = Rehearsal;

    fn answer(self) -> Result<Rehearsal, String> {
        self.0.rehearsal().map_err(|error| error.to_string())
    }
}

#[derive(Serialize, Deserialize)]
pub struct RunBatch(pub Batch);

impl Request for RunBatch {
    const NAME: &'static str = "rehearse";
    type Reply = Scores;

    fn answer(self) -> Result<Scores, String> {
        self.0.run().map_err(|error| error.to_string())
    }
}

/// The study file and the trial files of so many people.
#[derive(Serialize, Deserialize)]
pub struct OneStudy(pub Simulation, pub u32);

impl Request for OneStudy {
    const NAME: &'static str = "one-study";
    type Reply = Vec<File>;

    fn answer(self) -> Result<Vec<File>, String> {
        let Self(simulation, people) = self;
        let study = File::new("study.json", simulation.study().to_json());
        Ok((0..people).map(|index| simulation.trial_file(index)).chain([study]).collect())
    }
}
