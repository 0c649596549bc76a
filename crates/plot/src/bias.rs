use experiment::Angle;
use fit::numbers::direction_in_words;

use crate::axis::Frame;
use crate::sketch::LINE;
use crate::span::{Span, strays_note};
use crate::{Align, Figure, Ink, Paint, Sign, Sketch, Stroke, Text, Title, given_or, sentences};

/// Beyond this many people, rows close up and lose their labels.
const LABELLED_ROWS: usize = 30;
const ROW: f64 = 16.0;
/// The axis ends at multiples of this.
const STEP_DEG: f64 = 5.0;

/// Each person's bias with its interval, one above another. A leftward bias lies to the left.
/// People far from the rest are marked at the axis's ends, and do not stretch it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BiasPlot {
    /// From top to bottom.
    pub people: Vec<BiasRow>,
    /// Group means, set in bold underneath.
    pub means: Vec<BiasRow>,
    /// How the axis is numbered.
    pub sign: Sign,
    /// The axis's title, in place of the usual one.
    pub title: Option<String>,
    /// The text alternative. If it is empty, an English one is generated.
    pub description: String,
}

/// One bias.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BiasRow {
    /// Whose it is.
    pub label: String,
    /// Degrees to the left of straight above.
    pub bias_deg: f64,
    /// Its 95% interval, anticlockwise.
    pub interval_deg: Option<[f64; 2]>,
    /// Its colour.
    pub ink: Ink,
}

impl BiasRow {
    /// The bias within half a turn of `centre_deg`.
    fn unwrapped(&self, centre_deg: f64) -> f64 {
        centre_deg + Angle::from(self.bias_deg).degrees_from(centre_deg.into())
    }

    /// The interval on that stretch of the axis, in two pieces if it runs off one end.
    fn pieces(&self, centre_deg: f64) -> Vec<[f64; 2]> {
        let Some([from, to]) = self.interval_deg else { return Vec::new() };
        let (start, end) = (centre_deg - 180.0, centre_deg + 180.0);
        let span = if to - from >= 360.0 { 360.0 } else { Angle::from(to - from).degrees() };
        let low = start + Angle::from(from - start).degrees();
        if low + span <= end {
            vec![[low, low + span]]
        } else {
            vec![[low, end], [start, low + span - 360.0]]
        }
    }
}

/// The stretch of the circle that the axis shows.
struct Stretch {
    centre_deg: f64,
    span: Span,
}

impl Stretch {
    /// It is cut open below if most of the rows point up, and above if most point down.
    fn of(BiasPlot { people, means, .. }: &BiasPlot) -> Self {
        let upward = |row: &BiasRow| Angle::from(row.bias_deg).unit_vector().0;
        let is_downward = people.iter().chain(means).map(upward).sum::<f64>() < 0.0;
        let centre_deg = if is_downward { 180.0 } else { 0.0 };
        let values = |row: &BiasRow| {
            row.pieces(centre_deg).into_iter().flatten().chain([row.unwrapped(centre_deg)])
        };
        let least = Span { low: centre_deg - STEP_DEG, high: centre_deg + STEP_DEG };
        let needed = Vec::from_iter(means.iter().flat_map(values).chain([least.low, least.high]));
        // First the stray people are set aside, and then the stray ends of the others' intervals.
        let biases = Vec::from_iter(people.iter().map(|row| row.unwrapped(centre_deg)));
        let near = Span::without_strays(&biases, &needed).unwrap_or(least);
        let others = people.iter().filter(|row| near.holds(row.unwrapped(centre_deg)));
        let others = Vec::from_iter(others.flat_map(values));
        let Span { low, high } = Span::without_strays(&others, &needed).unwrap_or(least);
        let (low, high) = ((low / STEP_DEG).floor(), (high / STEP_DEG).ceil());
        Self { centre_deg, span: Span { low: low * STEP_DEG, high: high * STEP_DEG } }
    }

    fn share(&self, bias_deg: f64) -> f64 {
        ((self.span.high - bias_deg) / self.span.length()).clamp(0.0, 1.0)
    }

    /// At most about `count` ticks.
    fn ticks(&self, sign: Sign, count: f64) -> Vec<(f64, String)> {
        let mut steps = [5.0, 10.0, 20.0, 30.0, 45.0].into_iter();
        let step_deg = steps.find(|step| step * count >= self.span.length()).unwrap_or(90.0);
        let first = (self.span.low / step_deg).ceil();
        let values = (0..).map(|index| (first + f64::from(index)) * step_deg);
        let tick = |value| (self.share(value), sign.tick(Angle::from_bias(value)));
        values.take_while(|&value| value <= self.span.high).map(tick).collect()
    }

    /// Draws `row`, with its interval in `paint`.
    fn draw(&self, sketch: &mut Sketch, frame: Frame, row: &BiasRow, place: Place, paint: Paint) {
        let Place { y, radius } = place;
        let at = |bias_deg| (frame.at(self.share(bias_deg), 0.0).0, y);
        for [low, high] in row.pieces(self.centre_deg) {
            if low < self.span.high && high > self.span.low {
                sketch.line([at(low), at(high)], paint.pen(0.55 * radius));
            }
        }
        match row.unwrapped(self.centre_deg) {
            bias_deg if self.span.holds(bias_deg) => sketch.dot(at(bias_deg), radius, row.ink),
            bias_deg => {
                let outwards = if bias_deg > self.span.high { -1.0 } else { 1.0 };
                sketch.arrowhead(at(bias_deg), (outwards, 0.0), row.ink);
            }
        }
    }
}

/// Where a row stands, and how large its dot is.
#[derive(Clone, Copy)]
struct Place {
    y: f64,
    radius: f64,
}

impl BiasPlot {
    fn axis_title(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.sign.label("Bias"))
    }

    fn is_labelled(&self) -> bool {
        self.people.len() <= LABELLED_ROWS
    }

    /// The room for the rows' labels.
    fn label_width(&self, width: f64) -> f64 {
        let people = self.people.iter().filter(|_| self.is_labelled());
        let people = people.map(|row| Text::small(&row.label).width());
        let means = self.means.iter().map(|row| Text::title(&row.label).width());
        people.chain(means).fold(8.0, f64::max).min(0.32 * width)
    }
}

impl Figure for BiasPlot {
    fn description(&self) -> String {
        given_or(&self.description, || {
            let left = self.people.iter().filter(|row| row.bias_deg > 0.0).count();
            let count = self.people.len();
            let mut text = format!("Biases with 95% intervals: {left} of {count} are to the left.");
            text.extend(self.means.iter().map(|mean| {
                format!(" {}: {}.", mean.label, direction_in_words(Angle::from_bias(mean.bias_deg)))
            }));
            text
        })
    }

    fn caption(&self) -> String {
        let Stretch { centre_deg, span } = Stretch::of(self);
        let strays = self.people.iter().filter(|row| !span.holds(row.unwrapped(centre_deg)));
        let means = if self.means.is_empty() { "" } else { "Large dots: means" };
        let people = "Small dots: each person’s bias";
        let bars = "Bars: 95% intervals, as far as the axis reaches";
        sentences([people, means, bars, &strays_note(strays.count())])
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        let title = self.axis_title();
        vec![(Title::X, self.title.insert(title))]
    }

    fn sketch(&self, width: f64) -> Sketch {
        let (stretch, labels) = (Stretch::of(self), self.label_width(width));
        let mut frame = Frame { left: labels + 14.0, right: width - 20.0, top: 6.0, bottom: 10.0 };
        let mut sketch = Sketch::new(width, 0.0);

        let pitch = if self.is_labelled() { ROW } else { 400.0 / self.people.len() as f64 };
        // Intervals that overlap are paler, so that the dots show through.
        let opacity = if self.is_labelled() { 0.8 } else { (pitch / 4.0).clamp(0.12, 0.5) };
        for row in &self.people {
            let place =
                Place { y: frame.bottom + pitch / 2.0, radius: (pitch / 5.5).clamp(0.9, 2.8) };
            if self.is_labelled() {
                let label = Text::small(&row.label).align(Align::Right).within(labels);
                sketch.text((labels + 4.0, place.y), label);
            }
            stretch.draw(&mut sketch, frame, row, place, row.ink.wash(opacity));
            frame.bottom += pitch;
        }
        frame.bottom += 4.0;
        for row in &self.means {
            let label = Text::title(&row.label).align(Align::Right).lines(labels);
            let height =
                6.0 + sketch.paragraph((labels + 4.0, frame.bottom + 10.0), label).max(LINE);
            let place = Place { y: frame.bottom + height / 2.0, radius: 4.6 };
            stretch.draw(&mut sketch, frame, row, place, row.ink.wash(0.8));
            frame.bottom += height;
        }
        frame.bottom += 4.0;

        let vertical = [0.0, 1.0].map(|up| frame.at(stretch.share(stretch.centre_deg), up));
        sketch.line(vertical, Ink::Black.wash(0.7).pen(0.9).stroke(Stroke::Dashed));
        let ticks = stretch.ticks(self.sign, ((frame.right - frame.left) / 45.0).max(3.0));
        frame.draw_foot(&mut sketch, &ticks, &self.axis_title());
        sketch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_across_the_cut_is_drawn_at_both_ends() {
        let row = BiasRow { interval_deg: Some([170.0, -160.0]), ..BiasRow::default() };
        assert_eq!(row.pieces(0.0), [[170.0, 180.0], [-180.0, -160.0]]);
        assert_eq!(row.pieces(180.0), [[170.0, 200.0]]);
    }
}
