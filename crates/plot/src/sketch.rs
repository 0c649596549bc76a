use crate::{Ink, Paint, Pen};

/// A place in a sketch, in pixels from its top left corner: y points down.
pub type Point = (f64, f64);

/// From one line of type to the next.
pub(super) const LINE: f64 = 14.0;
/// A line may end after one of these.
const BREAKS: [char; 4] = [' ', '_', '/', ','];

/// Shapes at fractional positions, in the order of drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    /// The width in pixels.
    pub width: f64,
    /// The height in pixels.
    pub height: f64,
    pub(super) shapes: Vec<(Vec<Point>, Shape)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Line(Pen),
    Fill(Paint),
    Dot(f64, Paint),
    Text(Text),
}

/// Which part of a text lies at its position. Vertically it is always the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Centre,
    /// Its right end.
    Right,
}

/// One line of type.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub(super) content: String,
    pub(super) size: f64,
    pub(super) ink: Ink,
    pub(super) align: Align,
    pub(super) bold: bool,
    pub(super) upright: bool,
}

impl Text {
    /// Black, centred type of the usual size.
    pub fn new(content: &str) -> Self {
        Self {
            content: printable(content),
            size: 12.0,
            ink: Ink::Black,
            align: Align::Centre,
            bold: false,
            upright: false,
        }
    }

    /// The small grey type of a scale.
    pub fn small(content: &str) -> Self {
        Self { size: 11.0, ink: Ink::Grey, ..Self::new(content) }
    }

    /// The type of a heading.
    pub fn title(content: &str) -> Self {
        Self { size: 13.0, bold: true, ..Self::new(content) }
    }

    /// In another colour.
    #[must_use]
    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    /// Set from another end.
    #[must_use]
    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Turned to read upwards.
    #[must_use]
    pub fn upright(self) -> Self {
        Self { upright: true, ..self }
    }

    /// Made to fit `width`: first by smaller type, then by an ellipsis in the middle, because
    /// identifiers tend to differ at their ends. A title or a level is set in lines instead.
    #[must_use]
    pub fn within(mut self, width: f64) -> Self {
        self.size *= (width / self.width()).clamp(0.85, 1.0);
        if self.width() > width + 0.5 {
            let letters: Vec<char> = self.content.chars().collect();
            let half = (letters.len() as f64 * width / self.width() - 1.5).max(2.0) as usize / 2;
            let (start, end) = (&letters[..half], &letters[letters.len() - half..]);
            self.content = start.iter().chain(&['…']).chain(end).collect();
        }
        self
    }

    /// All of it, in lines that fit `width`. A word is broken only if it is too long by itself.
    pub(super) fn lines(self, width: f64) -> Vec<Self> {
        let fits = |line: &str| self.width_of(line.trim_end()) <= width;
        let (mut lines, mut line) = (Vec::new(), String::new());
        for word in self.content.split_inclusive(BREAKS) {
            let is_whole = fits(word);
            for piece in word.split_inclusive(|_| !is_whole) {
                if !line.is_empty() && !fits(&[&line, piece].concat()) {
                    lines.push(std::mem::take(&mut line));
                }
                line.push_str(piece);
            }
        }
        lines.extend((!line.is_empty()).then_some(line));
        lines.iter().map(|line| Self { content: line.trim().into(), ..self }).collect()
    }

    /// The least width in which no word would be broken.
    pub(super) fn widest_word(&self) -> f64 {
        let words = self.content.split_inclusive(BREAKS);
        words.map(|word| self.width_of(word.trim_end())).fold(0.0, f64::max)
    }

    /// A generous estimate: the font is the reader's, so it cannot be measured.
    pub fn width(&self) -> f64 {
        self.width_of(&self.content)
    }

    fn width_of(&self, content: &str) -> f64 {
        let ems = content.chars().map(|letter| match letter {
            ' ' | 'i' | 'j' | 'l' | 'f' | 't' | 'r' | '.' | ',' | '(' | ')' | '-' => 0.35,
            'm' | 'w' | 'M' | 'W' | '%' | '\u{2e80}'.. => 0.98,
            'A'..='Z' => 0.7,
            _ => 0.6,
        });
        ems.sum::<f64>() * self.size * if self.bold { 1.2 } else { 1.0 }
    }
}

/// `text` without the characters that XML forbids even when escaped.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Sketch {
    /// An empty sketch.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, shapes: Vec::new() }
    }

    /// An empty sketch that is as tall as its title needs, which is nothing if there is none.
    pub(super) fn titled(width: f64, title: &str) -> Self {
        let mut sketch = Self::new(width, 0.0);
        if !title.is_empty() {
            let lines = Text::title(title).lines(width - 8.0);
            sketch.height = 10.0 + sketch.paragraph((width / 2.0, 13.0), lines);
        }
        sketch
    }

    /// A line through `points`.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, pen: Pen) {
        self.add(points, Shape::Line(pen));
    }

    /// A filled polygon.
    pub fn fill(&mut self, corners: impl IntoIterator<Item = Point>, paint: impl Into<Paint>) {
        self.add(corners, Shape::Fill(paint.into()));
    }

    /// A filled rectangle, from any two opposite corners.
    pub fn rectangle(&mut self, (x0, y0): Point, (x1, y1): Point, paint: impl Into<Paint>) {
        self.fill([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], paint);
    }

    /// A filled circle.
    pub fn dot(&mut self, centre: Point, radius: f64, paint: impl Into<Paint>) {
        self.add([centre], Shape::Dot(radius, paint.into()));
    }

    /// A line of type.
    pub fn text(&mut self, at: Point, text: Text) {
        if !text.content.is_empty() {
            self.add([at], Shape::Text(text));
        }
    }

    /// Lines of type, the first `at` this point, and returns the room that they take. Upright lines
    /// follow one another to the right.
    pub(super) fn paragraph(&mut self, (x, y): Point, lines: Vec<Text>) -> f64 {
        let mut offset = 0.0;
        for line in lines {
            self.text(if line.upright { (x + offset, y) } else { (x, y + offset) }, line);
            offset += LINE;
        }
        offset
    }

    /// The mark of a value beyond an axis: a head whose point is at `tip`, facing along `way`.
    pub(super) fn arrowhead(&mut self, tip: Point, way: Point, paint: impl Into<Paint>) {
        let neck = (tip.0 - 7.0 * way.0, tip.1 - 7.0 * way.1);
        let barb = |side: f64| (neck.0 + side * way.1, neck.1 + side * way.0);
        self.fill([tip, barb(3.5), barb(-3.5)], paint);
    }

    /// An arrow whose point is exactly at `tip`.
    pub fn arrow(&mut self, tail: Point, tip: Point, pen: Pen) {
        let length = distance(tail, tip);
        let head = (4.0 + 2.4 * pen.width).min(length) / length;
        let neck = between(tip, tail, head);
        let (across_x, across_y) = (0.42 * (tip.1 - neck.1), 0.42 * (neck.0 - tip.0));
        let barb = |side: f64| (neck.0 + side * across_x, neck.1 + side * across_y);
        self.line([tail, neck], pen);
        self.fill([tip, barb(1.0), barb(-1.0)], pen.paint);
    }

    /// Adds `part` with its corner at `at`, and grows downwards to hold it.
    pub fn place(&mut self, part: Self, at: Point) {
        self.height = self.height.max(at.1 + part.height);
        for (points, shape) in part.shapes {
            self.add(points.into_iter().map(|(x, y)| (x + at.0, y + at.1)), shape);
        }
    }

    /// Adds `part` below everything so far.
    pub fn append(&mut self, part: Self) {
        self.place(part, (0.0, self.height));
    }

    fn add(&mut self, points: impl IntoIterator<Item = Point>, shape: Shape) {
        let points: Vec<Point> =
            points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        if !points.is_empty() {
            self.shapes.push((points, shape));
        }
    }
}

pub(super) fn distance(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}
