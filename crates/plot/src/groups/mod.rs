//! Groups' means over the people that they come from, in one panel or several.

mod grid;
mod panel;

pub use grid::GroupGrid;

use crate::{Axis, Figure, Sketch, Title};

/// Groups' means with their intervals, over the people that they come from. More than six groups
/// are spread over panels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupChart {
    /// The horizontal axis.
    pub x: Axis,
    /// A factor's levels, which stand at 0, 1, 2 … in place of that axis's numbers.
    pub levels: Vec<String>,
    /// The vertical axis. People far from the rest are marked at its ends, and do not stretch it.
    pub y: Axis,
    /// A value of y to rule across, such as that of no bias.
    pub rule: Option<f64>,
    /// In the order of the key. Each has a colour and a pattern of line.
    pub groups: Vec<GroupSeries>,
    /// What the marks are, a sentence each, for the caption.
    pub notes: Vec<String>,
}

/// One group of a [`GroupChart`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupSeries {
    /// What the key calls it.
    pub label: String,
    /// Each person's points, which are joined.
    pub people: Vec<Vec<(f64, f64)>>,
    /// The group's line. Its intervals make a band.
    pub line: Vec<Measure>,
    /// Dots. Their intervals are error bars.
    pub means: Vec<Measure>,
}

/// A value at some x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure {
    /// Where it stands.
    pub x: f64,
    /// The value.
    pub y: f64,
    /// Its interval.
    pub interval: Option<[f64; 2]>,
}

impl Measure {
    fn ends(&self) -> Option<[(f64, f64); 2]> {
        Some(self.interval?.map(|y| (self.x, y)))
    }
}

impl GroupSeries {
    /// The points of its line and its means, with the ends of their intervals.
    fn summary(&self) -> impl Iterator<Item = (f64, f64)> {
        let measures = self.line.iter().chain(&self.means);
        measures.flat_map(|at| at.ends().into_iter().flatten().chain([(at.x, at.y)]))
    }

    fn people_points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.people.iter().flatten().copied()
    }
}

impl GroupChart {
    /// With a title over its key, such as the name of the factor whose levels the groups are.
    pub fn keyed(self, key_title: &str) -> GroupGrid {
        GroupGrid::new(vec![(String::new(), self)], key_title)
    }
}

impl Figure for GroupChart {
    fn description(&self) -> String {
        self.clone().keyed("").description()
    }

    fn caption(&self) -> String {
        self.clone().keyed("").caption()
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        vec![(Title::X, &mut self.x.label), (Title::Y, &mut self.y.label)]
    }

    fn sketch(&self, width: f64) -> Sketch {
        self.clone().keyed("").sketch(width)
    }
}
