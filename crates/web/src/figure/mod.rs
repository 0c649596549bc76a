//! Figures on a canvas, and as files to save.

#[cfg(feature = "pages")]
mod print;
#[cfg(feature = "pages")]
mod reactive;

use std::cell::RefCell;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use plot::{Figure, PNG_SCALE, STEPS_PER_PIXEL};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ResizeObserver};

#[cfg(feature = "pages")]
pub(crate) use self::print::pdf_file;
#[cfg(feature = "pages")]
pub use self::reactive::{MakePrint, Plot};
use crate::dom;

/// The most pixels that Safari gives one canvas.
const CANVAS_PIXELS: f64 = 4096.0 * 4096.0;

/// A canvas that shows a figure at its parent's width, and redraws it when that changes.
pub struct Canvas {
    drawing: Rc<Drawing>,
    observer: ResizeObserver,
    /// The observer's only hold on the drawing, so that removing the canvas can free it.
    observed: Rc<RefCell<Option<Rc<Drawing>>>>,
}

struct Drawing {
    canvas: HtmlCanvasElement,
    figure: RefCell<Box<dyn Figure>>,
    /// The width and pixel ratio that it was last drawn for.
    drawn_for: std::cell::Cell<(i32, f64)>,
}

/// Appends a canvas with `figure` to `parent`. It stays there if the result is dropped.
pub fn show(parent: &Element, figure: impl Figure + 'static) -> Canvas {
    Canvas::new(parent, Box::new(figure))
}

impl Canvas {
    fn new(parent: &Element, figure: Box<dyn Figure>) -> Self {
        let canvas: HtmlCanvasElement = dom::append(parent, "canvas", "", "").unchecked_into();
        dom::set(&canvas, "role", "img");
        // Type is set from its "start", which a right-to-left page would put at the other end.
        dom::set(&canvas, "dir", "ltr");
        for (property, value) in [("display", "block"), ("width", "100%")] {
            web_sys::HtmlElement::style(&canvas).set_property(property, value).unwrap_throw();
        }
        let drawing =
            Rc::new(Drawing { canvas, figure: figure.into(), drawn_for: Default::default() });
        drawing.draw();

        let observed = Rc::new(RefCell::new(Some(Rc::clone(&drawing))));
        let watched = Rc::clone(&observed);
        let on_resize = Closure::<dyn Fn()>::new(move || {
            let Some(drawing) = watched.borrow().clone() else { return };
            // Drawing changes the height, and an observer must not resize what it observes.
            if drawing.room() != drawing.drawn_for.get() {
                let draw = Closure::once_into_js(move || drawing.draw());
                dom::window().request_animation_frame(draw.unchecked_ref()).ok();
            }
        });
        let observer =
            ResizeObserver::new(on_resize.into_js_value().unchecked_ref()).unwrap_throw();
        observer.observe(&drawing.canvas);
        Self { drawing, observer, observed }
    }

    /// Shows another figure.
    pub fn set(&self, figure: impl Figure + 'static) {
        self.replace(Box::new(figure));
    }

    fn replace(&self, figure: Box<dyn Figure>) {
        self.drawing.figure.replace(figure);
        self.drawing.draw();
    }

    /// Takes the canvas off the page and frees its pixels.
    pub fn remove(&self) {
        self.observer.disconnect();
        self.observed.take();
        self.drawing.canvas.remove();
        self.drawing.canvas.set_height(0);
    }
}

impl Drawing {
    fn room(&self) -> (i32, f64) {
        (self.canvas.client_width(), dom::window().device_pixel_ratio())
    }

    fn draw(&self) {
        let figure = self.figure.borrow();
        dom::set(&self.canvas, "aria-label", &figure.description());
        let (width, ratio) = self.room();
        self.drawn_for.set((width, ratio));
        if width == 0 {
            return;
        }
        let sketch = figure.sketch_for_display(width.into());
        let zoom = f64::from(width) * ratio / sketch.width;
        let (context, zoom) = resize(&self.canvas, (sketch.width, sketch.height), zoom);
        context.scale(zoom / STEPS_PER_PIXEL, zoom / STEPS_PER_PIXEL).unwrap_throw();
        context.set_line_join("round");
        context.set_line_cap("round");
        let mut backend = CanvasBackend::with_canvas_object(self.canvas.clone()).unwrap_throw();
        sketch.draw(&mut backend, 1.0).unwrap_throw();
    }
}

/// Clears `canvas` to this size times `zoom`, or as near as browsers allow. Returns the zoom used.
fn resize(
    canvas: &HtmlCanvasElement,
    (width, height): (f64, f64),
    zoom: f64,
) -> (CanvasRenderingContext2d, f64) {
    let zoom = zoom.min((CANVAS_PIXELS / (width * height)).sqrt());
    canvas.set_width((width * zoom).round() as u32);
    canvas.set_height((height * zoom).round() as u32);
    (canvas.get_context("2d").unwrap_throw().unwrap_throw().unchecked_into(), zoom)
}

/// Offers `figure` as an SVG file.
pub fn download_svg(name: &str, figure: &dyn Figure, width: f64) {
    dom::download(name, "image/svg+xml", figure.svg(width).as_bytes());
}

/// Offers `figure` as a PNG file.
pub fn download_png(name: &str, figure: &dyn Figure, width: f64) {
    let (name, svg) = (name.to_owned(), figure.svg(width));
    wasm_bindgen_futures::spawn_local(async move {
        match png_of_svg(&svg).await {
            Ok(png) => dom::download(&name, "image/png", &png),
            Err(_) => {
                let _ = dom::window().alert_with_message("This browser could not make the PNG.");
            }
        }
    });
}

/// Draws an SVG document that states its width and height, at print resolution.
pub(crate) async fn png_of_svg(svg: &str) -> Result<Vec<u8>, JsValue> {
    let address = format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg));
    let image = dom::image(&address).await?;
    let canvas: HtmlCanvasElement = dom::document().create_element("canvas")?.unchecked_into();
    let size = (image.natural_width().into(), image.natural_height().into());
    let (context, _) = resize(&canvas, size, PNG_SCALE);
    let (width, height) = (canvas.width().into(), canvas.height().into());
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    dom::png_of(&canvas).await
}
