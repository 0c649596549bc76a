//! A simulated cohort for a newcomer to explore.

use experiment::{Angle, Study, StudyFile, trial_file};
use fit::{ObserverModel, Prior, SimulatedPopulation, simulate_run};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use report::File;
use serde::{Deserialize, Serialize};

use crate::worker::Request;

const PARTICIPANTS: usize = 12;

/// Makes the example's trial files.
#[derive(Serialize, Deserialize)]
pub struct Example;

impl Request for Example {
    const NAME: &'static str = "example";
    type Reply = Vec<File>;

    fn answer(self) -> Result<Vec<File>, String> {
        Ok(files())
    }
}

/// Trial files of the paper's design, in two conditions that do not differ.
fn files() -> Vec<File> {
    let studies = ["A", "B"].map(|condition| {
        let conditions = vec![condition.into()];
        let settings = StudyFile { id: "example".into(), conditions, ..StudyFile::default() };
        Study::new(settings).expect("the example's settings are valid")
    });
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let file = |number: usize| {
        let observer = if number < PARTICIPANTS {
            SimulatedPopulation::Mixed.draw(&mut rng)
        } else {
            careless()
        };
        let (study, participant) = (&studies[number % 2], format!("sim-{number:02}"));
        let run = simulate_run(study, &participant, &observer, &mut rng);
        File::new(format!("simulated/{participant}.csv"), trial_file::write(&run))
    };
    (1..=PARTICIPANTS).map(file).collect()
}

/// Someone with a flag to look into.
fn careless() -> ObserverModel {
    ObserverModel {
        lapse: 0.25,
        ..ObserverModel::new(Prior::von_mises(Angle::from_bias(20.0), 1.3))
    }
}
