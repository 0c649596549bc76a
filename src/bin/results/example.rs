//! The simulated observer of the example result and of an experimenter's test run.

use experiment::Angle;
use fit::{Decibels, ObserverModel, Prior};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasm_bindgen::prelude::*;

/// A scene's evidence for convex where its light falls on the bright side: about as much as the prior's.
const SCENE: Decibels = Decibels(6.0);

/// Like the average of the paper's eight people.
fn observer() -> ObserverModel {
    ObserverModel {
        lapse: 0.02,
        ..ObserverModel::new(Prior::von_mises(Angle::from_bias(18.0), 0.7))
    }
}

/// One answer to a disc that is bright towards `angle_deg`, in any scene lit from `scene_deg`.
#[wasm_bindgen]
pub fn example_says_convex(angle_deg: f64, seed: u32, scene_deg: Option<f64>) -> bool {
    let (observer, mut rng) = (observer(), ChaCha8Rng::seed_from_u64(seed.into()));
    let agreement = scene_deg.map_or(0.0, |light| Angle::from(angle_deg - light).unit_vector().0);
    let evidence = observer.evidence(angle_deg.into()).0 + SCENE.0 * agreement;
    rng.random::<f64>() < observer.p_convex_given(Decibels(evidence))
}
