//! A simulated cohort for a newcomer to explore.

use lightprior::export::File;
use lightprior::observer::{Population, simulate_run};
use lightprior::records::trial_file;
use lightprior::study::{Settings, Study};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const OBSERVERS: u32 = 12;
/// The last observer is this careless, so that there is a flag to look into.
const CARELESS_LAPSE: f64 = 0.3;

/// Trial files of the paper's design, in two conditions that do not differ.
pub fn files() -> Vec<File> {
    let conditions = vec!["A".into(), "B".into()];
    let settings = Settings { id: "example".into(), conditions, ..Settings::default() };
    let study = Study::new(settings).expect("the example's settings are valid");
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let file = |number| {
        let mut observer = Population::Mixed.draw(&mut rng);
        if number == OBSERVERS {
            observer.lapse = CARELESS_LAPSE;
        }
        let participant = format!("sim-{number:02}");
        let run = simulate_run(&study, &participant, &observer, &mut |_| None, &mut rng);
        File { path: format!("simulated/{participant}.csv"), text: trial_file::write(&run) }
    };
    (1..=OBSERVERS).map(file).collect()
}
