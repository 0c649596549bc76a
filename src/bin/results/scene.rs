//! The pictures of a study's scenes. The worker paints each once, and this keeps them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use experiment::{Angle, Scenery};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web::requests::PaintScene;

use crate::worker;

/// A scene under each of its lights.
#[derive(Clone)]
struct Painted {
    requests: Vec<PaintScene>,
    pictures: Array,
}

thread_local! {
    /// The latest for each part, so that those for a window of another size are let go.
    static PAINTED: RefCell<BTreeMap<usize, Painted>> = RefCell::default();
}

/// The grey levels of the scene of the `part` with this index, under each of `lights_deg`. The
/// arguments between are those of a [`Scenery`].
#[wasm_bindgen]
pub async fn scene(
    part: usize,
    side: usize,
    directness: f64,
    surround: f64,
    gamma: Option<f64>,
    lights_deg: Vec<f64>,
) -> Result<Array, JsError> {
    let scenery = Scenery { side, directness, surround, gamma };
    let lights = lights_deg.into_iter().map(Angle::from_degrees);
    let requests = Vec::from_iter(lights.map(|light| PaintScene(scenery, light)));
    let is_same = |known: &&Painted| known.requests == requests;
    let painted = match PAINTED.with_borrow(|all| all.values().find(is_same).cloned()) {
        Some(known) => known,
        None => paint(requests).await?,
    };
    PAINTED.with_borrow_mut(|all| all.insert(part, painted.clone()));
    Ok(painted.pictures)
}

async fn paint(requests: Vec<PaintScene>) -> Result<Painted, JsError> {
    let pictures = Array::new();
    for &request in &requests {
        pictures.push(&Uint8Array::from(worker::call(request).await?.as_slice()));
    }
    Ok(Painted { requests, pictures })
}
