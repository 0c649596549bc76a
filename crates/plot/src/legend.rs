use crate::sketch::LINE;
use crate::{Align, Paint, Pen, Sketch, Text};

const SWATCH: f64 = 20.0;
const GAP: f64 = 14.0;
const ROW: f64 = 18.0;

/// The sample beside a label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Swatch {
    Line(Pen),
    Arrow(Pen),
    Dot(Paint),
    Area(Paint),
}

/// The key under a figure.
#[derive(Default)]
pub(super) struct Legend {
    title: String,
    entries: Vec<(String, Swatch)>,
}

impl Legend {
    pub fn titled(title: &str) -> Self {
        Self { title: title.into(), entries: Vec::new() }
    }

    /// Adds an entry, unless its label is empty or is there already.
    pub fn add(&mut self, label: &str, swatch: Swatch) {
        if !label.is_empty() && self.entries.iter().all(|(known, _)| known != label) {
            self.entries.push((label.into(), swatch));
        }
    }

    /// The title, and the entries in centred rows.
    pub fn sketch(&self, width: f64) -> Sketch {
        let mut rows = vec![Sketch::default()];
        for (label, swatch) in &self.entries {
            let entry = entry(label, *swatch, width);
            match rows.last_mut() {
                Some(row) if row.width + entry.width <= width => {
                    let left = row.width;
                    row.width += entry.width;
                    row.place(entry, (left, 0.0));
                }
                _ => rows.push(entry),
            }
        }
        let mut sketch = Sketch::new(width, 2.0);
        if !self.entries.is_empty() {
            let title = Text { bold: true, ..Text::new(&self.title) }.lines(width - GAP);
            sketch.height += sketch.paragraph((width / 2.0, ROW / 2.0), title);
        }
        for row in rows {
            let corner = ((width - row.width + GAP) / 2.0, sketch.height);
            sketch.place(row, corner);
        }
        sketch.height += 4.0;
        sketch
    }
}

fn entry(label: &str, swatch: Swatch, room: f64) -> Sketch {
    let lines = Text::new(label).align(Align::Left).lines(room - SWATCH - 5.0 - GAP);
    let widest = lines.iter().map(Text::width).fold(0.0, f64::max);
    let mut sketch = Sketch::new(SWATCH + 5.0 + widest + GAP, ROW - LINE);
    let y = ROW / 2.0;
    match swatch {
        Swatch::Line(pen) => sketch.line([(0.0, y), (SWATCH, y)], pen),
        Swatch::Arrow(pen) => sketch.arrow((0.0, y), (SWATCH, y), pen),
        Swatch::Dot(paint) => sketch.dot((SWATCH - 5.0, y), 3.0, paint),
        Swatch::Area(paint) => sketch.rectangle((0.0, y - 5.0), (SWATCH, y + 5.0), paint),
    }
    sketch.height += sketch.paragraph((SWATCH + 5.0, y), lines);
    sketch
}
