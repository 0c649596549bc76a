//! The stage's canvases. Each picture of a trial has its own, so that all are painted in the blank
//! and showing one is a mere change of style.

use experiment::{Image, Part, Presentation, Renderer, Stimulus};
use strum::{IntoStaticStr, VariantArray};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{Element, HtmlCanvasElement};

use crate::view;

/// A picture of a trial. Its name is its canvas's id.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Fixation,
    Cue,
    Stimulus,
    Mask,
    Feedback,
}

impl Phase {
    fn canvas(self) -> HtmlCanvasElement {
        view::find(&["#", self.into()].concat()).unchecked_into()
    }
}

/// The renderers in use, each with its stimulus and scale. Interleaved parts have one each.
#[derive(Default)]
pub struct Easel(Vec<(Stimulus, f64, Renderer)>);

impl Easel {
    /// Paints every picture of `shown`, with this many device pixels in a degree. `scene` has the
    /// grey levels of its scene, or is empty.
    pub fn prepare(
        &mut self,
        shown: &Presentation,
        part: &Part,
        scene: &[u8],
        pixels_per_degree: f64,
    ) {
        let (renderer, trial) = (self.renderer(&part.stimulus, pixels_per_degree), &shown.trial);
        for &phase in Phase::VARIANTS {
            let image = match phase {
                Phase::Fixation => part.fixation_ms.map(|_| renderer.fixation()),
                Phase::Cue => part.cue_ms.map(|_| renderer.cue(trial)),
                Phase::Stimulus if shown.side_view => Some(renderer.catch(trial)),
                Phase::Stimulus => Some(renderer.trial_among(trial, scene)),
                Phase::Mask => {
                    part.mask_ms.map(|_| renderer.mask(u32::from_le_bytes(dom::random_bytes())))
                }
                Phase::Feedback => shown.feedback.map(|shape| renderer.feedback(trial, shape)),
            };
            image.inspect(|image| hang(&phase.canvas(), image));
        }
    }

    fn renderer(&mut self, stimulus: &Stimulus, scale: f64) -> &Renderer {
        self.0.retain(|(known, at, _)| known != stimulus || *at == scale);
        let place = self.0.iter().position(|(known, ..)| known == stimulus).unwrap_or_else(|| {
            self.0.push((stimulus.clone(), scale, Renderer::new(stimulus, scale)));
            self.0.len() - 1
        });
        &self.0[place].2
    }
}

/// Shows one picture, or none.
pub fn show(shown: Option<Phase>) {
    for &phase in Phase::VARIANTS {
        phase.canvas().set_class_name(if Some(phase) == shown { "shown" } else { "" });
    }
}

/// The stimulus's own canvas, lent to another screen until this is dropped.
pub struct Loan(pub HtmlCanvasElement);

impl Loan {
    pub fn new(parent: &Element, image: &Image) -> Self {
        let canvas = Phase::Stimulus.canvas();
        hang(&canvas, image);
        parent.append_child(&canvas).ok();
        Self(canvas)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        view::find("#field").append_child(&self.0).ok();
    }
}

/// Paints `canvas`, and centres it on whole device pixels so that it is not resampled.
fn hang(canvas: &HtmlCanvasElement, image: &Image) {
    dom::paint(canvas, image);
    let (side, ratio) = (image.side as f64, dom::window().device_pixel_ratio());
    let field = view::find("#field").get_bounding_client_rect();
    let edge = |from: f64, size: f64| ((from + size / 2.0) * ratio - side / 2.0).round();
    let (left, top) = (edge(field.x(), field.width()), edge(field.y(), field.height()));
    for (property, pixels) in [("left", left), ("top", top), ("width", side), ("height", side)] {
        view::set_pixels(canvas, property, pixels / ratio);
    }
}
