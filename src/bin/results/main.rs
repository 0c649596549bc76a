//! What the participant's page needs only after its first trial, or only for a scene: fitting,
//! plotting, choosing adaptive trials and painting scenes. `src/bin/participant/results.rs` declares
//! these exports from the other side. A page of an earlier release leaves out the last arguments.

mod analysis;
mod class;
mod details;
mod example;
mod scene;
mod screen;
mod weight;
mod wording;
mod worker;

use experiment::{Angle, Preset, Shape, Words};
use fit::Tally;
use wasm_bindgen::prelude::*;
use web::dom;
use web::requests::{Baseline, Suggest};
use web_sys::Element;

fn main() {
    dom::show_panics();
    // Started at once, so that a run can still end with its result if the network goes.
    worker::start();
}

/// Fills `parent` with the result of the trial file `trials`, in the words of the study file
/// `study`. A live `class`, if one is named, is sent the result under the run's `secret`.
/// Without that, the result gets no code for a class.
#[wasm_bindgen]
pub async fn show(
    parent: Element,
    trials: String,
    study: String,
    class: String,
    secret: String,
) -> Result<(), JsError> {
    let study = Words::of(&study)?;
    let shown = screen::show(&parent, experiment::read_back(&trials), &study).await?;
    if study.id == Words::of(Preset::Demo.json())?.id {
        class::show(&shown, &study, class, secret);
    }
    Ok(())
}

/// The next axes of an adaptive part in degrees, among so many even `angles`, or none once it has
/// reached its target precision. `convex` is 1 or 0 for each of `angles_deg`.
///
/// In a scene, `scenes_deg` has each answer's light, and one of `lights_deg` for each axis follows the axes.
#[wasm_bindgen]
pub async fn suggest(
    angles_deg: Vec<f64>,
    convex: Vec<u8>,
    angles: u32,
    seed: u32,
    target_deg: Option<f64>,
    scenes_deg: Option<Vec<f64>>,
    lights_deg: Option<Vec<f64>>,
) -> Result<Vec<f64>, JsError> {
    let tally = tally(&angles_deg, &convex, scenes_deg);
    let lights = lights_deg.into_iter().flatten().map(Angle::from_degrees).collect();
    let next = worker::call(Suggest { tally, angles, lights, target_deg, seed }).await?;
    let lists = next.into_iter().flat_map(|next| [Some(next.axes), next.lights]).flatten();
    Ok(lists.flatten().map(Angle::degrees).collect())
}

/// The bias from which a later part is trained, unless these answers have no clear direction.
#[wasm_bindgen]
pub async fn baseline(
    angles_deg: Vec<f64>,
    convex: Vec<u8>,
    scenes_deg: Option<Vec<f64>>,
) -> Result<Option<f64>, JsError> {
    Ok(worker::call(Baseline(tally(&angles_deg, &convex, scenes_deg))).await?)
}

fn tally(angles_deg: &[f64], convex: &[u8], scenes_deg: Option<Vec<f64>>) -> Tally {
    let shape = |&said| if said == 1 { Shape::Convex } else { Shape::Concave };
    let mut scenes = scenes_deg.into_iter().flatten().map(Angle::from_degrees);
    let answers = angles_deg.iter().zip(convex);
    answers.map(|(&angle, said)| (scenes.next(), Angle::from_degrees(angle), shape(said))).collect()
}
