use crate::sketch::LINE;
use crate::span::Span;
use crate::{Align, Ink, Point, Sketch, Text};

/// One axis of a chart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub(super) label: String,
    unit: String,
    log: bool,
    reversed: bool,
    range: Option<(f64, f64)>,
    step: Option<f64>,
}

impl Axis {
    /// A linear axis that covers the data. Its title should name the unit.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// Logarithmic. Values that are not positive are left out.
    #[must_use]
    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    /// With the greatest value at its start.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { reversed: true, ..self }
    }

    /// With fixed ends. Values beyond them are left out.
    #[must_use]
    pub fn range(self, from: f64, to: f64) -> Self {
        Self { range: Some((from, to)), ..self }
    }

    /// With ticks at the multiples of `step`.
    #[must_use]
    pub fn step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// With this after each tick's number.
    #[must_use]
    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// The scale that shows `span`, with about `ticks` ticks.
    pub(super) fn scale(&self, span: Option<Span>, ticks: f64) -> Scale {
        let (low, high) = self.ends(span);
        let values = if self.log && high - low >= 0.7 {
            log_ticks(low, high, ticks)
        } else {
            let plain = |end: f64| if self.log { 10_f64.powf(end) } else { end };
            linear_ticks(plain(low), plain(high), self.step, ticks)
        };
        let ticks = values.into_iter().map(|value| (value, number(value) + &self.unit)).collect();
        let (start, end) = if self.reversed { (high, low) } else { (low, high) };
        Scale { log: self.log, start, end, ticks }
    }

    /// The span of those `values` that it can show.
    pub(super) fn span_of(&self, values: impl Iterator<Item = f64>) -> Option<Span> {
        Span::of(values.filter(|&value| !self.log || value > 0.0))
    }

    /// The ends, as logs on a log axis.
    fn ends(&self, span: Option<Span>) -> (f64, f64) {
        let straighten = |value: f64| if self.log { value.log10() } else { value };
        if let Some((from, to)) = self.range.filter(|(from, to)| from < to) {
            return (straighten(from), straighten(to));
        }
        let (low, high) = span.map_or((0.0, 1.0), |at| (straighten(at.low), straighten(at.high)));
        let flat = high - low <= 1e-9 * high.abs();
        let margin = if flat { 0.5_f64.max(0.01 * high.abs()) } else { 0.05 * (high - low) };
        // Counts and errors stand on their zero.
        (if low == 0.0 && !self.log { 0.0 } else { low - margin }, high + margin)
    }
}

/// An axis fitted to its data.
pub(super) struct Scale {
    log: bool,
    start: f64,
    end: f64,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// How far along the axis `value` lies: 0 and 1 are its ends.
    pub fn share(&self, value: f64) -> f64 {
        (if self.log { value.log10() } else { value } - self.start) / (self.end - self.start)
    }

    /// The values at the two ends of a linear axis.
    pub fn ends(&self) -> [f64; 2] {
        [self.start, self.end]
    }

    /// Each tick's number, at its share of the axis.
    pub fn placed_ticks(&self) -> Vec<(f64, String)> {
        self.ticks.iter().map(|(value, number)| (self.share(*value), number.clone())).collect()
    }

    /// Whether `value` lies on the axis.
    pub fn holds(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }
}

/// The rectangle that holds a chart's data.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Frame {
    /// The room that [`draw_foot`](Self::draw_foot) takes, with a title of one line.
    pub const FOOT: f64 = 42.0;

    /// The point at these shares of the width and height, from the lower left corner.
    pub fn at(self, across: f64, up: f64) -> Point {
        (self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top))
    }

    /// Adds a frame of this height to the foot of `sketch`, with its vertical axis as faint rules.
    pub fn append(sketch: &mut Sketch, height: f64, scale: &Scale, title: &str) -> Self {
        let top = sketch.height + 16.0;
        let title = Text::new(title).upright().lines(height + 30.0);
        let title_width = sketch.paragraph((10.0, top + height / 2.0), title);
        let numbers = scale.ticks.iter().map(|(_, number)| Text::small(number).width());
        let left = title_width + 14.0 + numbers.fold(0.0, f64::max);
        let frame = Self { left, right: sketch.width - 18.0, top, bottom: top + height };
        for (share, number) in scale.placed_ticks() {
            let (x, y) = frame.at(0.0, share);
            sketch.line([(x, y), (frame.right, y)], Ink::Grey.wash(0.18).pen(0.75));
            sketch.text((x - 6.0, y), Text::small(&number).align(Align::Right));
        }
        frame
    }

    /// The horizontal axis, which ends `sketch`. Each tick is at a share of the width.
    pub fn draw_foot(self, sketch: &mut Sketch, ticks: &[(f64, String)], title: &str) {
        self.draw_baseline(sketch, ticks.iter().map(|(share, _)| *share));
        for (share, number) in ticks {
            sketch.text((self.at(*share, 0.0).0, self.bottom + 13.0), Text::small(number));
        }
        self.draw_foot_title(sketch, LINE, title);
    }

    pub fn draw_baseline(self, sketch: &mut Sketch, ticks: impl Iterator<Item = f64>) {
        let pen = Ink::Grey.pen(0.9);
        sketch.line([self.at(0.0, 0.0), self.at(1.0, 0.0)], pen);
        for (x, y) in ticks.map(|share| self.at(share, 0.0)) {
            sketch.line([(x, y), (x, y + 4.0)], pen);
        }
    }

    /// Ends `sketch` with the horizontal axis's title, under labels of this `depth`.
    pub fn draw_foot_title(self, sketch: &mut Sketch, depth: f64, title: &str) {
        let (middle, below) = (self.at(0.5, 0.0).0, self.bottom + depth + LINE);
        let lines = Text::new(title).lines(2.0 * (sketch.width - middle));
        sketch.height = below + sketch.paragraph((middle, below + 3.0), lines);
    }
}

fn linear_ticks(low: f64, high: f64, step: Option<f64>, count: f64) -> Vec<f64> {
    let rough = (high - low) / count;
    let decade = 10_f64.powf(rough.log10().floor());
    let round = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= 0.8 * rough);
    let step = step.unwrap_or(round.unwrap_or(10.0) * decade);
    let first = (low / step - 1e-9).ceil();
    let ticks = (0..50).map(|i| (first + f64::from(i)) * step);
    ticks.take_while(|tick| *tick <= high + 1e-9 * step).collect()
}

fn log_ticks(low: f64, high: f64, count: f64) -> Vec<f64> {
    let digits: &[f64] = match count / (high - low) {
        2.7.. => &[1.0, 2.0, 5.0],
        1.3.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let decades = (low.floor() as i32..=high.ceil() as i32).take(50);
    let ticks = decades.flat_map(|decade| digits.iter().map(move |d| d * 10_f64.powi(decade)));
    ticks.filter(|tick| (low - 1e-9..=high + 1e-9).contains(&tick.log10())).collect()
}

/// A tick's number, without rounding noise and with a true minus sign.
pub(super) fn number(value: f64) -> String {
    ((value * 1e9).round() / 1e9 + 0.0).to_string().replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: Axis, values: &[f64]) -> String {
        let ticks = axis.scale(Span::of(values.iter().copied()), 5.0).ticks;
        ticks.into_iter().map(|(_, number)| number).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(ticks(Axis::new(""), &[-0.1, 0.33]), "−0.1 0 0.1 0.2 0.3");
        assert_eq!(ticks(Axis::new("").log(), &[30.0, 3000.0]), "30 100 300 1000 3000");
        assert_eq!(ticks(Axis::new("").range(0.0, 180.0).step(90.0).unit("°"), &[]), "0° 90° 180°");
    }
}
