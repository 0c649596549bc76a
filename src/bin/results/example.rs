//! The simulated observer of the example result and of an experimenter's test run.

use lightprior::circular::Angle;
use lightprior::experiment::Shape;
use lightprior::observer::{Observer, Prior, simulate_run};
use lightprior::records::trial_file;
use lightprior::study::Preset;
use lightprior::web::dom;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use wasm_bindgen::prelude::*;

/// Like the average of the paper's eight people.
fn observer() -> Observer {
    Observer { lapse: 0.02, ..Observer::new(Prior::von_mises(Angle::from_bias(18.0), 0.7)) }
}

/// The trial file of the whole experiment, the same every time.
#[wasm_bindgen]
pub fn example_trials() -> String {
    let (study, mut rng) = (Preset::Paper.study(), ChaCha8Rng::seed_from_u64(2009));
    trial_file::write(&simulate_run(&study, "simulated", &observer(), &mut |_| None, &mut rng))
}

/// One answer to a disc that is bright towards `angle_deg`.
#[wasm_bindgen]
pub fn example_says_convex(angle_deg: f64) -> bool {
    let mut rng = ChaCha8Rng::from_seed(dom::random_bytes());
    observer().respond(Angle::from_degrees(angle_deg), &mut rng) == Shape::Convex
}
