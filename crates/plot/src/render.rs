//! From a sketch to a plotters backend.

use plotters::prelude::{Color, DrawingBackend, IntoFont, SVGBackend, TextStyle};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendCoord, DrawingErrorKind, FontStyle, FontTransform};

use crate::sketch::{Shape, between, distance, printable};
use crate::{Align, Paint, Point, Sketch, Stroke, Text};

/// Backends take whole coordinates, which would make curves lumpy. So a sketch is drawn this many
/// times too large, and the backend's own transform scales it back.
pub const STEPS_PER_PIXEL: f64 = 16.0;

const FONTS: &str = "Helvetica, Arial, Arimo, 'DejaVu Sans', sans-serif";

/// The SVG backend divides each font size by this, and the canvas backend does not.
const SVG_FONT_FACTOR: f64 = 1.24;

impl Sketch {
    /// Draws at [`STEPS_PER_PIXEL`] times the size, with type larger again by `font_factor`.
    pub fn draw<B: DrawingBackend>(
        &self,
        backend: &mut B,
        font_factor: f64,
    ) -> Result<(), DrawingErrorKind<B::ErrorType>> {
        for (points, shape) in &self.shapes {
            match shape {
                Shape::Line(pen) => {
                    let style = pen.paint.rgba().stroke_width(steps(pen.width) as u32);
                    for dash in dashes(points, pen.stroke, pen.width) {
                        backend.draw_path(dash.iter().map(coordinate), &style)?;
                    }
                }
                Shape::Fill(paint) => {
                    backend.fill_polygon(points.iter().map(coordinate), &paint.rgba())?;
                }
                Shape::Dot(radius, paint) => {
                    let radius = steps(*radius) as u32;
                    backend.draw_circle(coordinate(&points[0]), radius, &paint.rgba(), true)?;
                }
                Shape::Text(text) => {
                    let style = text_style(text, font_factor);
                    backend.draw_text(&text.content, &style, coordinate(&points[0]))?;
                }
            }
        }
        backend.present()
    }
}

pub(super) fn svg(sketch: &Sketch, width: f64, unit: &str, description: &str) -> String {
    let (across, down) = coordinate(&(sketch.width, sketch.height));
    let mut drawn = String::new();
    sketch
        .draw(&mut SVGBackend::with_string(&mut drawn, (0, 0)), SVG_FONT_FACTOR)
        .expect("writing to a string cannot fail");
    // The backend's opening tag can neither scale the drawing nor name it.
    let (_, shapes) = drawn.split_once('\n').unwrap_or_default();
    // A whole pixel is too small to distort the drawing, but a whole millimetre is not.
    let steps = if unit.is_empty() { 1.0 } else { 10.0 };
    let height = (steps * sketch.height * width / sketch.width).ceil() / steps;
    let title = printable(description).replace('&', "&amp;").replace('<', "&lt;");
    let title = title.replace('>', "&gt;");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}{unit}\" height=\"{height}{unit}\" \
         viewBox=\"0 0 {across} {down}\" preserveAspectRatio=\"none\" role=\"img\" \
         direction=\"ltr\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
         <title>{title}</title>\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{shapes}"
    )
}

fn steps(pixels: f64) -> i32 {
    (pixels * STEPS_PER_PIXEL).round() as i32
}

fn coordinate(&(x, y): &Point) -> BackendCoord {
    (steps(x), steps(y))
}

fn text_style(text: &Text, font_factor: f64) -> TextStyle<'static> {
    let weight = if text.bold { FontStyle::Bold } else { FontStyle::Normal };
    let turn = if text.upright { FontTransform::Rotate270 } else { FontTransform::None };
    let end = match text.align {
        Align::Left => HPos::Left,
        Align::Centre => HPos::Center,
        Align::Right => HPos::Right,
    };
    let size = f64::from(steps(text.size)) * font_factor;
    let font = (FONTS, size, weight).into_font().transform(turn);
    font.color(&Paint::from(text.ink).rgba()).pos(Pos::new(end, VPos::Center))
}

/// The pieces of a line that its pattern inks.
pub(super) fn dashes(points: &[Point], stroke: Stroke, width: f64) -> Vec<Vec<Point>> {
    let (on, off) = match stroke {
        Stroke::Solid => return vec![points.to_vec()],
        Stroke::Dashed => (4.5, 2.5 + width),
        Stroke::Dotted => (0.3, 2.0 + width),
    };
    let mut pieces = Vec::new();
    let mut piece = vec![points[0]];
    let mut left = on;
    for pair in points.windows(2) {
        let (mut from, to) = (pair[0], pair[1]);
        while distance(from, to) > left {
            from = between(from, to, left / distance(from, to));
            piece.push(from);
            left = if piece.len() == 1 { on } else { off };
            if piece.len() > 1 {
                pieces.push(std::mem::take(&mut piece));
            }
        }
        left -= distance(from, to);
        if !piece.is_empty() {
            piece.push(to);
        }
    }
    pieces.extend((piece.len() > 1).then_some(piece));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dashes_run_on_round_corners() {
        let pieces = dashes(&[(0.0, 0.0), (10.0, 0.0), (10.0, 4.0)], Stroke::Dashed, 1.0);
        let pieces: Vec<Vec<_>> =
            pieces.iter().map(|piece| piece.iter().map(coordinate).collect()).collect();
        assert_eq!(pieces, [vec![(0, 0), (72, 0)], vec![(128, 0), (160, 0), (160, 40)]]);
    }
}
