use crate::axis::{Frame, Scale, number};
use crate::legend::{Legend, Swatch};
use crate::{Align, Axis, Figure, Ink, Point, Sketch, Stroke, Text, Title, given_or};

/// Lines, points, bars and bands on two axes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The heading, if any.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The data, in the order of drawing.
    pub series: Vec<Series>,
    /// The title of the key, if any.
    pub key_title: String,
    /// What the marks mean.
    pub caption: String,
    /// Values to point out.
    pub marks: Vec<Mark>,
    /// The height as a share of the width.
    pub aspect: Option<f64>,
    /// The text alternative. If it is empty, an English one is generated.
    pub description: String,
}

/// Some of a chart's data. With an empty label it stays out of the key.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    label: String,
    points: Vec<(f64, f64)>,
    form: Form,
    ink: Ink,
    stroke: Stroke,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Line,
    Points,
    Bars,
    Band,
}

/// A labelled rule across a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    vertical: bool,
    value: f64,
    label: String,
}

impl Mark {
    /// At this value of x.
    pub fn x(value: f64, label: impl Into<String>) -> Self {
        Self { vertical: true, value, label: label.into() }
    }

    /// At this value of y.
    pub fn y(value: f64, label: impl Into<String>) -> Self {
        Self { vertical: false, value, label: label.into() }
    }

    fn draw(&self, sketch: &mut Sketch, area: &Area) {
        let (pen, frame) = (Ink::Black.wash(0.7).pen(0.9).stroke(Stroke::Dashed), area.frame);
        let text = Text::new(&self.label);
        if self.vertical && area.x.holds(self.value) {
            let share = area.x.share(self.value);
            let (x, y) = frame.at(share, 1.0);
            let (gap, align) = if share < 0.6 { (5.0, Align::Left) } else { (-5.0, Align::Right) };
            sketch.line([frame.at(share, 0.0), (x, y - 11.0)], pen);
            sketch.text((x + gap, y - 7.0), text.align(align));
        } else if !self.vertical && area.y.holds(self.value) {
            let (x, y) = frame.at(1.0, area.y.share(self.value));
            sketch.line([(frame.left, y), (x, y)], pen);
            sketch.text((x, y - 9.0), text.align(Align::Right));
        }
    }
}

impl Series {
    /// Points joined in order.
    pub fn line(label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().collect();
        let (ink, stroke) = Default::default();
        Self { label: label.into(), points, form: Form::Line, ink, stroke }
    }

    /// Dots.
    pub fn points(label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { form: Form::Points, ..Self::line(label, points) }
    }

    /// Bars up from zero, centred on evenly spaced values of x.
    pub fn bars(label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { form: Form::Bars, ..Self::line(label, points) }
    }

    /// The area between two lines.
    pub fn band(
        label: impl Into<String>,
        lows: impl IntoIterator<Item = (f64, f64)>,
        highs: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let back = Vec::from_iter(highs).into_iter().rev();
        Self { form: Form::Band, ..Self::line(label, lows.into_iter().chain(back)) }
    }

    /// In another colour.
    #[must_use]
    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    /// With another pattern of line.
    #[must_use]
    pub fn stroke(self, stroke: Stroke) -> Self {
        Self { stroke, ..self }
    }

    /// Two opposite corners of each bar.
    fn bar_corners(&self) -> impl Iterator<Item = [(f64, f64); 2]> {
        let gaps = self.points.windows(2).map(|pair| (pair[1].0 - pair[0].0).abs());
        let half = 0.46 * gaps.reduce(f64::min).unwrap_or(1.0);
        self.points.iter().map(move |&(x, y)| [(x - half, 0.0), (x + half, y)])
    }

    fn extent(&self) -> Vec<(f64, f64)> {
        match self.form {
            Form::Bars => self.bar_corners().flatten().collect(),
            _ => self.points.clone(),
        }
    }

    fn draw(&self, sketch: &mut Sketch, area: &Area) -> Swatch {
        let runs = self.points.split(|&(x, y)| !(area.x.holds(x) && area.y.holds(y)));
        match self.form {
            Form::Line => {
                let pen = self.ink.pen(2.0).stroke(self.stroke);
                runs.for_each(|run| sketch.line(run.iter().map(|point| area.at(point)), pen));
                Swatch::Line(pen)
            }
            Form::Points => {
                runs.flatten().for_each(|point| sketch.dot(area.at(point), 2.8, self.ink));
                Swatch::Dot(self.ink.into())
            }
            Form::Bars => {
                for [foot, top] in self.bar_corners() {
                    sketch.rectangle(area.at(&foot), area.at(&top), self.ink.wash(0.75));
                }
                Swatch::Area(self.ink.wash(0.75))
            }
            Form::Band => {
                sketch.fill(self.points.iter().map(|point| area.at(point)), self.ink.wash(0.16));
                Swatch::Area(self.ink.wash(0.16))
            }
        }
    }
}

/// From data to the sketch.
struct Area {
    frame: Frame,
    x: Scale,
    y: Scale,
}

impl Area {
    fn at(&self, &(x, y): &(f64, f64)) -> Point {
        self.frame.at(self.x.share(x).clamp(0.0, 1.0), self.y.share(y).clamp(0.0, 1.0))
    }
}

impl Chart {
    /// Adds the axes to the foot of `sketch`.
    fn draw_axes(&self, sketch: &mut Sketch) -> Area {
        let width = sketch.width;
        let usual = (0.56 * width).clamp(170.0, 300.0);
        let height = self.aspect.map_or(usual, |aspect| (aspect * width - Frame::FOOT).max(80.0));
        let points: Vec<_> = self.series.iter().flat_map(Series::extent).collect();
        let marked = |vertical| {
            self.marks.iter().filter(move |mark| mark.vertical == vertical).map(|mark| mark.value)
        };
        let xs = points.iter().map(|point| point.0).chain(marked(true));
        let ys = points.iter().map(|point| point.1).chain(marked(false));
        let x = self.x.scale(self.x.span_of(xs), (width / 75.0).clamp(3.0, 8.0));
        let y = self.y.scale(self.y.span_of(ys), (height / 42.0).clamp(3.0, 6.0));
        let frame = Frame::append(sketch, height, &y, &self.y.label);
        frame.draw_foot(sketch, &x.placed_ticks(), &self.x.label);
        Area { frame, x, y }
    }
}

impl Figure for Chart {
    fn description(&self) -> String {
        given_or(&self.description, || {
            let mut text = format!("Chart of {} against {}.", self.y.label, self.x.label);
            for series in self.series.iter().filter(|series| series.form != Form::Band) {
                let values = series.points.iter().map(|point| (point.1 * 100.0).round() / 100.0);
                let (low, high) = (values.clone().reduce(f64::min), values.reduce(f64::max));
                if let Some((low, high)) = low.zip(high) {
                    let name = if series.label.is_empty() { "Values" } else { &series.label };
                    text += &format!(" {name}: from {} to {}.", number(low), number(high));
                }
            }
            let marks = self.marks.iter().filter(|mark| !mark.label.is_empty());
            text.extend(marks.map(|mark| format!(" Marked: {}.", mark.label)));
            text
        })
    }

    fn caption(&self) -> String {
        self.caption.clone()
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        let has_key = self.series.iter().any(|series| !series.label.is_empty());
        let mut titles = vec![(Title::X, &mut self.x.label), (Title::Y, &mut self.y.label)];
        titles.extend(has_key.then_some((Title::Key, &mut self.key_title)));
        titles
    }

    fn sketch(&self, width: f64) -> Sketch {
        let mut sketch = Sketch::titled(width, &self.title);
        let area = self.draw_axes(&mut sketch);
        let mut legend = Legend::titled(&self.key_title);
        for series in &self.series {
            legend.add(&series.label, series.draw(&mut sketch, &area));
        }
        self.marks.iter().for_each(|mark| mark.draw(&mut sketch, &area));
        sketch.append(legend.sketch(width));
        sketch
    }
}
