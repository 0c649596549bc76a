//! The experiment's own discs.

use std::sync::LazyLock;

use experiment::{Angle, Image, Renderer, Shape, Stimulus};
use leptos::html::Canvas;
use leptos::prelude::*;
use web::dom;

/// Shading is smooth and the style sheet cuts the rim, so this is sharp enough at any size.
const DIAMETER_PIXELS: f64 = 160.0;

static RENDERER: LazyLock<Renderer> = LazyLock::new(|| {
    let stimulus = Stimulus::default();
    Renderer::new(&stimulus, DIAMETER_PIXELS / stimulus.disc_deg)
});

pub fn render_disc(
    shape: impl Into<Signal<Shape>>,
    light: impl Into<Signal<Angle>>,
) -> Memo<Image> {
    let (shape, light) = (shape.into(), light.into());
    Memo::new(move |_| RENDERER.disc(shape.get(), light.get()))
}

/// A canvas that follows `image`. The words around it must say what it shows.
pub fn disc(image: Memo<Image>) -> AnyView {
    let canvas = NodeRef::<Canvas>::new();
    Effect::new(move || {
        if let Some(canvas) = canvas.get() {
            dom::paint(&canvas, &image.read());
        }
    });
    view! { <canvas class="disc" aria-hidden="true" node_ref=canvas></canvas> }.into_any()
}
