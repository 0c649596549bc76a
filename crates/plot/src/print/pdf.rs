//! From a sketch to a page of PDF.

use std::collections::BTreeSet;

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Rect, Ref, Str, TextStr};
use serde::{Deserialize, Serialize};

use super::raster::Pixels;
use super::typeface::{self, Fonts, Subset};
use super::{PIXELS_PER_INCH, Print, deflated};
use crate::render::dashes;
use crate::sketch::Shape;
use crate::{Align, Paint, Pen, Point, Sketch, Text};

const POINTS_PER_PIXEL: f64 = 72.0 / PIXELS_PER_INCH;
/// From the middle of a line of type to its baseline, in multiples of its size.
const BASELINE: f64 = 0.27;
/// The Bézier curve from (1, 0) that is nearest to it.
const QUARTER_CIRCLE: [Point; 3] = [(1.0, 0.552), (0.552, 1.0), (0.0, 1.0)];
const LETTERING: Name = Name(b"Lettering");

/// A figure's PDF, but for its type, which is set once there are fonts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pdf {
    /// The figure's width in CSS pixels.
    pub pixels: f64,
    /// An SVG of the words that our fonts cannot set, such as Hebrew or Chinese. Whatever draws
    /// PNGs has the fonts and the shaping for those, so they become a picture.
    pub lettering: Option<String>,
    /// The page, in points.
    size: [f32; 2],
    title: String,
    /// The shapes, in the sketch's coordinates.
    shapes: String,
    words: Vec<Words>,
    /// From the sketch's coordinates to the page's.
    matrix: [f32; 6],
    /// Those that the content names, in hundredths.
    opacities: BTreeSet<u8>,
}

/// A line of type at its place in the sketch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Words {
    at: Point,
    text: String,
    size: f64,
    rgb: [f32; 3],
    /// The share of its width that comes before `at`.
    lead: f64,
    bold: bool,
    upright: bool,
}

impl Print {
    /// The figure as lines and type.
    pub fn pdf(&self) -> Pdf {
        let Sketch { width, height, shapes } = &self.sketch;
        let scale = POINTS_PER_PIXEL * self.pixels() / width;
        let size = [width, height].map(|side| (side * scale) as f32);
        let mut page = Page {
            content: Content::new(),
            opacities: BTreeSet::new(),
            paint: None,
            words: Vec::new(),
            lettering: Sketch::new(*width, *height),
        };
        page.content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        shapes.iter().for_each(|(points, shape)| page.draw(points, shape));
        Pdf {
            pixels: self.pixels(),
            lettering: (!page.lettering.shapes.is_empty()).then(|| self.svg_of(&page.lettering)),
            size,
            title: self.description.clone(),
            shapes: String::from_utf8_lossy(&page.content.finish()).into(),
            words: page.words,
            matrix: [scale as f32, 0.0, 0.0, -scale as f32, 0.0, size[1]],
            opacities: page.opacities,
        }
    }
}

struct Page {
    content: Content,
    opacities: BTreeSet<u8>,
    paint: Option<Paint>,
    words: Vec<Words>,
    lettering: Sketch,
}

impl Page {
    fn draw(&mut self, points: &[Point], shape: &Shape) {
        match shape {
            Shape::Line(pen) => self.stroke(points, *pen),
            Shape::Dot(radius, paint) => self.dot(points[0], *radius, *paint),
            Shape::Fill(paint) => {
                self.choose(*paint);
                self.trace(points);
                self.content.fill_nonzero();
            }
            Shape::Text(text) => self.write(points[0], text),
        }
    }

    fn stroke(&mut self, points: &[Point], pen: Pen) {
        let pieces = dashes(points, pen.stroke, pen.width);
        if !pieces.is_empty() {
            self.choose(pen.paint);
            self.content.set_line_width(rounded(pen.width));
            pieces.iter().for_each(|piece| self.trace(piece));
            self.content.stroke();
        }
    }

    fn dot(&mut self, (x, y): Point, radius: f64, paint: Paint) {
        self.choose(paint);
        self.content.move_to(rounded(x + radius), rounded(y));
        for (cos, sin) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let turned = |(a, b): Point| {
                [x + radius * (a * cos - b * sin), y + radius * (a * sin + b * cos)].map(rounded)
            };
            let [[x1, y1], [x2, y2], [x3, y3]] = QUARTER_CIRCLE.map(turned);
            self.content.cubic_to(x1, y1, x2, y2, x3, y3);
        }
        self.content.fill_nonzero();
    }

    fn trace(&mut self, points: &[Point]) {
        for (index, &(x, y)) in points.iter().enumerate() {
            let step = if index == 0 { Content::move_to } else { Content::line_to };
            step(&mut self.content, rounded(x), rounded(y));
        }
    }

    fn choose(&mut self, paint: Paint) {
        if self.paint.replace(paint) != Some(paint) {
            let ([r, g, b], opacity) = (rgb(paint), (100.0 * paint.rgba().3).round() as u8);
            self.opacities.insert(opacity);
            self.content.set_parameters(Name(state_name(opacity).as_bytes()));
            self.content.set_fill_rgb(r, g, b).set_stroke_rgb(r, g, b);
        }
    }

    fn write(&mut self, at: Point, text: &Text) {
        if !typeface::can_set(&text.content) {
            return self.lettering.text(at, text.clone());
        }
        let lead = match text.align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        };
        let Text { size, bold, upright, ink, .. } = *text;
        let (text, rgb) = (text.content.clone(), rgb(ink.into()));
        self.words.push(Words { at, text, size, rgb, lead, bold, upright });
    }
}

impl Words {
    fn set(&self, content: &mut Content, font: &mut Subset) -> Option<()> {
        let line = font.set(&self.text)?;
        let ((x, y), [r, g, b]) = (self.at, self.rgb);
        let (back, drop) = (self.lead * self.size * line.width, BASELINE * self.size);
        // The sketch's y points down, so type is turned over again.
        let matrix = match self.upright {
            true => [0.0, -1.0, -1.0, 0.0, x + drop, y + back],
            false => [1.0, 0.0, 0.0, -1.0, x - back, y + drop],
        };
        content.set_fill_rgb(r, g, b).begin_text().set_text_matrix(matrix.map(rounded));
        content.set_font(Name(font.name.as_bytes()), rounded(self.size));
        content.show(Str(&line.codes)).end_text();
        Some(())
    }
}

impl Pdf {
    /// The file, in the [built-in](Fonts::built_in) fonts. It is `None` if there is
    /// [lettering](Self::lettering), and `drawn` is no PNG of it.
    pub fn finish(&self, drawn: Option<&[u8]>) -> Option<Vec<u8>> {
        self.finish_in(Fonts::built_in(), drawn)
    }

    /// The same, with fonts that the caller has loaded.
    pub fn finish_in(&self, fonts: Fonts, drawn: Option<&[u8]>) -> Option<Vec<u8>> {
        let mut next = Ref::new(1);
        let [catalog, tree, leaf, content, info, ink, mask] = [(); 7].map(|()| next.bump());
        let mut pdf = pdf_writer::Pdf::new();
        pdf.set_version(1, 4);
        pdf.catalog(catalog).pages(tree);
        pdf.pages(tree).kids([leaf]).count(1);
        pdf.document_info(info).subject(TextStr(&self.title));

        let mut subsets = Subset::both(fonts)?;
        pdf.stream(content, &deflated(&self.content(&mut subsets)?)?).filter(Filter::FlateDecode);
        let mut embedded = Vec::new();
        for font in subsets.iter().filter(|font| font.is_used()) {
            let id = next.bump();
            font.embed(&mut pdf, id, &mut next)?;
            embedded.push((Name(font.name.as_bytes()), id));
        }
        if self.lettering.is_some() {
            embed_lettering(&mut pdf, drawn?, [ink, mask])?;
        }

        let mut page = pdf.page(leaf);
        let media_box = Rect::new(0.0, 0.0, self.size[0], self.size[1]);
        page.parent(tree).media_box(media_box).contents(content);
        let mut resources = page.resources();
        resources.fonts().pairs(embedded);
        resources.x_objects().pairs(self.lettering.as_ref().map(|_| (LETTERING, ink)));
        let mut states = resources.ext_g_states();
        for &opacity in &self.opacities {
            let alpha = f32::from(opacity) / 100.0;
            let mut state = states.insert(Name(state_name(opacity).as_bytes())).dict();
            state.pair(Name(b"CA"), alpha).pair(Name(b"ca"), alpha);
        }
        states.finish();
        resources.finish();
        page.finish();
        Some(pdf.finish())
    }

    /// What is on the page: the shapes, then the type, and then any lettering.
    fn content(&self, [regular, bold]: &mut [Subset; 2]) -> Option<Vec<u8>> {
        let (mut before, mut after) = (Content::new(), Content::new());
        before.save_state().transform(self.matrix);
        after.restore_state().save_state().transform(self.matrix);
        for words in &self.words {
            words.set(&mut after, if words.bold { &mut *bold } else { &mut *regular })?;
        }
        after.restore_state();
        if self.lettering.is_some() {
            after.transform([self.size[0], 0.0, 0.0, self.size[1], 0.0, 0.0]).x_object(LETTERING);
        }
        Some([&before.finish(), self.shapes.as_bytes(), &after.finish()].join(&b'\n'))
    }
}

/// Writes a black picture that is as opaque as `png` is dark.
fn embed_lettering(pdf: &mut pdf_writer::Pdf, png: &[u8], [ink, mask]: [Ref; 2]) -> Option<()> {
    let Pixels { width, height, rgb } = Pixels::of_png(png)?;
    let darkness = Vec::from_iter(rgb.iter().map(|[red, ..]| u8::MAX - red));
    for (id, levels) in [(ink, vec![0; darkness.len()]), (mask, darkness)] {
        let packed = deflated(&levels)?;
        let mut picture = pdf.image_xobject(id, &packed);
        picture.width(width as i32).height(height as i32).bits_per_component(8);
        picture.filter(Filter::FlateDecode);
        picture.color_space().device_gray();
        if id == ink {
            picture.s_mask(mask);
        }
    }
    Some(())
}

fn rgb(paint: Paint) -> [f32; 3] {
    let colour = paint.rgba();
    [colour.0, colour.1, colour.2].map(|level| f32::from(level) / 255.0)
}

fn state_name(opacity: u8) -> String {
    format!("A{opacity}")
}

fn rounded(pixels: f64) -> f32 {
    ((pixels * 100.0).round() / 100.0) as f32
}
