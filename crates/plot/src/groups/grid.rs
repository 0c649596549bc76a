use super::panel::Panel;
use super::{GroupChart, GroupSeries};
use crate::legend::Legend;
use crate::panels::tile;
use crate::span::{Span, strays_note};
use crate::{Figure, Ink, Sketch, Title, sentences};

/// The least width at which panels stand side by side.
const PANEL_WIDTH: f64 = 280.0;

/// Charts as panels on the same scales, with a titled key.
///
/// While there are at most six labels in all, each keeps its colour in every panel, under one key.
/// Otherwise each panel has a key of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupGrid {
    /// Each chart under its heading, in reading order. One with more than six groups is divided.
    pub charts: Vec<(String, GroupChart)>,
    /// What the groups are the levels of.
    pub key_title: String,
    /// Whether the panels are square, with a line where y equals x.
    pub has_diagonal: bool,
}

impl GroupGrid {
    /// These charts, each under its heading.
    pub fn new(charts: Vec<(String, GroupChart)>, key_title: &str) -> Self {
        Self { charts, key_title: key_title.into(), has_diagonal: false }
    }

    fn groups(&self) -> impl Iterator<Item = &GroupSeries> {
        self.charts.iter().flat_map(|(_, chart)| &chart.groups)
    }

    /// Each label once, in the order given.
    fn labels(&self) -> Vec<&str> {
        distinct(self.groups().map(|group| group.label.as_str()))
    }

    fn x_span(&self) -> Option<Span> {
        let points = self.groups().flat_map(|group| group.summary().chain(group.people_points()));
        Span::of(points.map(|(x, _)| x))
    }

    fn people_ys(&self) -> Vec<f64> {
        self.groups().flat_map(GroupSeries::people_points).map(|(_, y)| y).collect()
    }

    fn y_span(&self) -> Option<Span> {
        let means = Vec::from_iter(self.groups().flat_map(GroupSeries::summary).map(|(_, y)| y));
        Span::without_strays(&self.people_ys(), &means)
    }

    fn panels(&self) -> Vec<Panel<'_>> {
        let (x_span, y_span, has_diagonal) = (self.x_span(), self.y_span(), self.has_diagonal);
        let mut panels = Vec::new();
        for (heading, chart) in &self.charts {
            let panel = |groups| Panel { heading, chart, groups, x_span, y_span, has_diagonal };
            panels.extend(Ink::batches(&chart.groups).into_iter().map(panel));
        }
        panels
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut distinct = Vec::new();
    for text in texts {
        if !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    distinct
}

impl Figure for GroupGrid {
    fn description(&self) -> String {
        let Some((_, GroupChart { x, y, .. })) = self.charts.first() else { return String::new() };
        let what = format!("Chart of {} against {}", y.label, x.label);
        let headings = self.charts.iter().map(|(heading, _)| heading.as_str());
        sentences([&*what].into_iter().chain(headings).chain(self.labels()))
    }

    fn caption(&self) -> String {
        let Some((_, first)) = self.charts.first() else { return String::new() };
        let scale = first.y.scale(self.y_span(), 1.0);
        let is_stray = |y: &f64| y.is_finite() && !scale.holds(*y);
        let strays = strays_note(self.people_ys().into_iter().filter(is_stray).count());
        let notes = self.charts.iter().flat_map(|(_, chart)| &chart.notes);
        sentences(distinct(notes.map(String::as_str)).into_iter().chain([&*strays]))
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        let has_key = self.labels().iter().any(|label| !label.is_empty());
        let axes = self.charts.iter_mut().flat_map(|(_, chart)| chart.titles());
        axes.chain(has_key.then_some((Title::Key, &mut self.key_title))).collect()
    }

    fn sketch(&self, width: f64) -> Sketch {
        let (panels, labels) = (self.panels(), self.labels());
        let shares_key = panels.len() > 1 && labels.len() <= Ink::SERIES;
        let mut shared = Legend::titled(&self.key_title);
        let columns = (width / PANEL_WIDTH) as usize;
        let mut sketch = tile(width, columns, &panels, |_, panel, width| {
            if shares_key {
                return panel.sketch(width, Some(&labels), &mut shared);
            }
            let mut own = Legend::titled(&self.key_title);
            let mut sketch = panel.sketch(width, None, &mut own);
            sketch.append(own.sketch(width));
            sketch
        });
        if shares_key {
            sketch.append(shared.sketch(width));
        }
        sketch
    }
}
