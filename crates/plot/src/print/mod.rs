//! A figure at the size at which it is saved.

mod pdf;
mod raster;
mod typeface;

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
pub use pdf::Pdf;
pub use raster::{tiff_of_png, with_resolution};
pub use typeface::Fonts;

use crate::{Figure, Sketch, render};

const PIXELS_PER_INCH: f64 = 96.0;
const MM_PER_INCH: f64 = 25.4;

/// How wide a saved figure is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// For a screen. Type grows a little with the figure.
    Pixels(f64),
    /// For paper. Type is 8 to 10 points at any width from 64 mm.
    Millimetres(f64),
}

impl Width {
    /// In CSS pixels.
    pub fn pixels(self) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Millimetres(mm) => mm * PIXELS_PER_INCH / MM_PER_INCH,
        }
    }
}

/// A figure that has been laid out, and can be written in any format.
#[derive(Clone, Debug, PartialEq)]
pub struct Print {
    sketch: Sketch,
    width: Width,
    description: String,
    caption: String,
}

impl Print {
    /// Lays `figure` out.
    pub fn new(figure: &dyn Figure, width: Width) -> Self {
        let sketch = match width {
            Width::Pixels(pixels) => figure.sketch_for_display(pixels),
            Width::Millimetres(_) => figure.sketch(width.pixels().max(crate::LEAST_WIDTH)),
        };
        Self { sketch, width, description: figure.description(), caption: figure.caption() }
    }

    /// What to set beside it, since no format holds that.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// Its width in CSS pixels.
    pub fn pixels(&self) -> f64 {
        self.width.pixels()
    }

    /// A stand-alone SVG document, which may also be set into HTML.
    pub fn svg(&self) -> String {
        self.svg_of(&self.sketch)
    }

    fn svg_of(&self, sketch: &Sketch) -> String {
        match self.width {
            Width::Pixels(pixels) => render::svg(sketch, pixels, "", &self.description),
            Width::Millimetres(mm) => render::svg(sketch, mm, "mm", &self.description),
        }
    }
}

fn deflated(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).ok()?;
    encoder.finish().ok()
}
