//! Figures, on any plotters backend.
//!
//! A figure is plain data. It lays itself out as a [`Sketch`] for the width on offer, and the
//! sketch is drawn to SVG or PDF here, or to a canvas by `web::figure`.
//!
//! In every figure, a direction to the left lies to the left on a horizontal axis, whichever
//! [`Sign`] numbers it. Notes are never drawn: they are the figure's [caption](Figure::caption).
//!
//! ```
//! use experiment::Angle;
//! use fit::Prior;
//! use plot::{COLUMN, Figure, PriorPlot};
//!
//! let prior = Prior::von_mises(Angle::from_bias(18.0), 0.8);
//! let plot = PriorPlot { mean: Some(prior.mean_vector()), prior: Some(prior), ..Default::default() };
//! assert!(plot.svg(COLUMN).contains("18° left"));
//! ```

mod answers;
mod arrows;
mod axis;
mod bias;
mod captioned;
mod chart;
mod class;
mod dial;
mod graduated;
mod groups;
mod ink;
mod legend;
mod panels;
mod print;
mod prior;
mod render;
mod results;
mod scene;
mod sign;
mod sketch;
mod span;
mod titles;

pub use answers::Answers;
pub use arrows::{Arrow, ArrowPlot, MeanArrow, Reference};
pub use axis::Axis;
pub use bias::{BiasPlot, BiasRow};
pub use captioned::Captioned;
pub use chart::{Chart, Mark, Series};
pub use dial::PolarLabels;
pub use graduated::Graduated;
pub use groups::{GroupChart, GroupGrid, GroupSeries, Measure};
pub use ink::{Ink, Paint, Pen, Stroke};
pub use panels::{Panels, PriorGrid};
pub use print::{Fonts, Pdf, Print, Width, tiff_of_png, with_resolution};
pub use prior::PriorPlot;
pub use render::STEPS_PER_PIXEL;
pub use results::Sample;
pub use scene::{SceneFit, ScenePoint, SceneSeries};
pub use sign::Sign;
pub use sketch::{Align, Point, Sketch, Text};
pub use titles::{Title, Titles};

/// A width that suits one column of a journal's page, in CSS pixels.
pub const COLUMN: f64 = 420.0;
/// A width that suits the whole page.
pub const PAGE: f64 = 860.0;
/// Pixels in a PNG for each pixel of its SVG: 384 to the inch.
pub const PNG_SCALE: f64 = 4.0;

/// In less room than this, a figure is shrunk whole.
const LEAST_WIDTH: f64 = 240.0;

/// Something that can be drawn at any width, and put into words.
pub trait Figure {
    /// What it shows, for someone who cannot see it.
    fn description(&self) -> String;

    /// What its marks mean, to be set beside it. The picture itself holds no notes.
    fn caption(&self) -> String {
        String::new()
    }

    /// The titles that its user may reword, as [`Titles`] does.
    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        Vec::new()
    }

    /// Its layout at this width. The height follows.
    fn sketch(&self, width: f64) -> Sketch;

    /// The layout to enlarge to `width`, so that type and lines grow a little with the figure.
    fn sketch_for_display(&self, width: f64) -> Sketch {
        let zoom = (1.0 + (width - 330.0) / 1600.0).clamp(1.0, 1.5);
        self.sketch((width / zoom).max(LEAST_WIDTH))
    }

    /// A stand-alone SVG document, which may also be set into HTML.
    fn svg(&self, width: f64) -> String {
        render::svg(&self.sketch_for_display(width), width, "", &self.description())
    }
}

impl Figure for Box<dyn Figure> {
    fn description(&self) -> String {
        (**self).description()
    }

    fn caption(&self) -> String {
        (**self).caption()
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        (**self).titles()
    }

    fn sketch(&self, width: f64) -> Sketch {
        (**self).sketch(width)
    }

    fn sketch_for_display(&self, width: f64) -> Sketch {
        (**self).sketch_for_display(width)
    }
}

/// The description that was `given`, or else a generated one.
fn given_or(given: &str, generate: impl FnOnce() -> String) -> String {
    if given.is_empty() { generate() } else { given.into() }
}

/// Those of `texts` that are not empty, each with a full stop.
fn sentences<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let texts = texts.into_iter().filter(|text| !text.is_empty());
    Vec::from_iter(texts.map(|text| format!("{}.", text.trim_end_matches('.')))).join(" ")
}
