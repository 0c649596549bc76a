//! Drawing up to six groups on one pair of axes.

use super::{GroupChart, GroupSeries};
use crate::axis::{Frame, Scale};
use crate::legend::{Legend, Swatch};
use crate::sketch::{LINE, between};
use crate::span::Span;
use crate::{Align, Ink, Point, Sketch, Stroke, Text};

/// More people than this behind a group's mean would show nothing more.
const MOST_PEOPLE: usize = 500;
const STROKES: [Stroke; 3] = [Stroke::Solid, Stroke::Dashed, Stroke::Dotted];

pub(super) struct Panel<'a> {
    pub heading: &'a str,
    pub chart: &'a GroupChart,
    /// Those of the chart's groups that are in this panel.
    pub groups: &'a [GroupSeries],
    pub x_span: Option<Span>,
    pub y_span: Option<Span>,
    pub has_diagonal: bool,
}

/// From one group's data to the sketch.
#[derive(Clone, Copy)]
struct Area<'a> {
    frame: Frame,
    x: &'a Scale,
    y: &'a Scale,
    /// How far aside the group stands.
    shift: f64,
}

impl Panel<'_> {
    /// The panel without its key, whose entries go to `legend`. A group has the colour of its place
    /// among `shared_labels`, or else in this panel.
    pub fn sketch(
        &self,
        width: f64,
        shared_labels: Option<&[&str]>,
        legend: &mut Legend,
    ) -> Sketch {
        let mut sketch = Sketch::titled(width, self.heading);
        let height = match self.has_diagonal {
            true => (width - 80.0).min(420.0),
            false => (0.62 * width).clamp(190.0, 320.0),
        };
        let y = self.chart.y.scale(self.y_span, (height / 42.0).clamp(3.0, 6.0));
        let frame = Frame::append(&mut sketch, height, &y, &self.chart.y.label);
        let x = self.draw_foot(&mut sketch, frame);
        let area = Area { frame, x: &x, y: &y, shift: 0.0 };
        self.draw_rules(&mut sketch, area);

        // At a factor's levels, groups stand side by side.
        let count = self.groups.len() as f64;
        let pitch = if self.chart.levels.is_empty() { 0.0 } else { (0.6 / count).min(0.14) };
        let placed = self.groups.iter().enumerate().map(|(index, group)| {
            let shared = shared_labels.and_then(|all| all.iter().position(|l| *l == group.label));
            let shift = pitch * (index as f64 - (count - 1.0) / 2.0);
            (group, shared.unwrap_or(index), Area { shift, ..area })
        });
        for (group, style, area) in placed.clone() {
            area.draw_people(&mut sketch, group, Ink::series(style));
        }
        for (group, style, area) in placed {
            legend.add(&group.label, area.draw_summary(&mut sketch, group, style));
        }
        sketch
    }

    fn draw_foot(&self, sketch: &mut Sketch, frame: Frame) -> Scale {
        let GroupChart { x: axis, levels, .. } = self.chart;
        if levels.is_empty() {
            let scale = axis.scale(self.x_span, (sketch.width / 75.0).clamp(3.0, 8.0));
            frame.draw_foot(sketch, &scale.placed_ticks(), &axis.label);
            return scale;
        }
        let scale = axis.clone().range(-0.5, levels.len() as f64 - 0.5).scale(None, 1.0);
        let shares = Vec::from_iter((0..levels.len()).map(|index| scale.share(index as f64)));
        frame.draw_baseline(sketch, shares.iter().copied());
        let depth = draw_levels(sketch, frame, levels, &shares);
        frame.draw_foot_title(sketch, depth, &axis.label);
        scale
    }

    fn draw_rules(&self, sketch: &mut Sketch, area: Area) {
        let pen = Ink::Grey.wash(0.7).pen(0.9);
        if let Some(rule) = self.chart.rule.filter(|&rule| area.y.holds(rule)) {
            sketch.line([0.0, 1.0].map(|across| area.frame.at(across, area.y.share(rule))), pen);
        }
        if self.has_diagonal {
            let [from, to] = area.x.ends().map(|x| (x, x));
            sketch.line(area.clipped(from, to).into_iter().flatten(), pen);
        }
    }
}

/// Names each level in full, and returns the depth that this takes. Names are broken between
/// words, and stand on end if a word is wider than its place.
fn draw_levels(sketch: &mut Sketch, frame: Frame, levels: &[String], shares: &[f64]) -> f64 {
    let room = (frame.right - frame.left) / levels.len() as f64 - 2.0;
    let names = Vec::from_iter(levels.iter().map(|level| Text::small(level)));
    let lie_flat = names.iter().all(|name| name.widest_word() <= room);
    let mut depth = LINE;
    for (name, &share) in names.into_iter().zip(shares) {
        let (x, y) = frame.at(share, 0.0);
        let own = if lie_flat {
            sketch.paragraph((x, y + 13.0), name.lines(room))
        } else {
            let length = name.width();
            sketch.text((x, y + 8.0), name.upright().align(Align::Right));
            length
        };
        depth = depth.max(own);
    }
    depth
}

impl Area<'_> {
    /// A point beyond the vertical axis is put at its end.
    fn at(self, (x, y): (f64, f64)) -> Point {
        self.frame.at(self.x.share(x + self.shift), self.y.share(y).clamp(0.0, 1.0))
    }

    /// The piece of a line that is within the vertical axis, at its true slope.
    fn clipped(self, from: (f64, f64), to: (f64, f64)) -> Option<[Point; 2]> {
        let [start, end] = [from, to].map(|(_, y)| self.y.share(y));
        if start.max(end) < 0.0 || start.min(end) > 1.0 {
            return None;
        }
        let inside = |point, own: f64, other_point, other: f64| match own.clamp(0.0, 1.0) - own {
            0.0 => self.at(point),
            overshoot => self.at(between(point, other_point, overshoot / (other - own))),
        };
        Some([inside(from, start, to, end), inside(to, end, from, start)])
    }

    fn draw_people(self, sketch: &mut Sketch, group: &GroupSeries, ink: Ink) {
        let people = &group.people;
        let paint = ink.wash((2.0 / (people.len() as f64).sqrt()).clamp(0.12, 0.45));
        for points in people.iter().step_by(people.len().div_ceil(MOST_PEOPLE).max(1)) {
            for &[from, to] in points.array_windows() {
                sketch.line(self.clipped(from, to).into_iter().flatten(), paint.pen(0.75));
            }
            for &point in points.iter().filter(|(_, y)| self.y.holds(*y)) {
                sketch.dot(self.at(point), 2.0, paint);
            }
        }
        for stray in group.people_points().filter(|(_, y)| y.is_finite() && !self.y.holds(*y)) {
            let outwards = if self.y.share(stray.1) > 1.0 { -1.0 } else { 1.0 };
            sketch.arrowhead(self.at(stray), (0.0, outwards), ink);
        }
    }

    fn draw_summary(self, sketch: &mut Sketch, group: &GroupSeries, style: usize) -> Swatch {
        let (ink, at) = (Ink::series(style), |point| self.at(point));
        let pen = ink.pen(2.0).stroke(STROKES[style % STROKES.len()]);
        let edge = |end: usize| group.line.iter().filter_map(move |on| Some(on.ends()?[end]));
        sketch.fill(edge(0).chain(edge(1).rev()).map(at), ink.wash(0.16));
        sketch.line(group.line.iter().map(|on| at((on.x, on.y))), pen);
        let (radius, bar) = match (group.people.is_empty(), group.means.len()) {
            (false, _) => (4.2, 2.0),
            (true, ..=12) => (3.4, 1.2),
            (true, _) => (2.4, 0.8),
        };
        for mean in &group.means {
            sketch.line(mean.ends().into_iter().flatten().map(at), ink.pen(bar));
            sketch.dot(at((mean.x, mean.y)), radius, ink);
        }
        if group.line.is_empty() { Swatch::Dot(ink.into()) } else { Swatch::Line(pen) }
    }
}
