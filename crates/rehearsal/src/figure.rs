//! Power against people, as a figure.

use cohort::Formula;
use plot::{Axis, Chart, Ink, Mark, Series, Stroke};

use crate::goal::{Aim, Goal};
use crate::outlook::{Curve, Outlook};
use crate::words;

impl Outlook {
    /// A line for each term of one model, and a dashed one for its equivalence.
    pub fn chart(&self, formula: &Formula, goal: &Goal) -> Chart {
        let curves = self.curves.iter().filter(|curve| curve.term.formula == *formula);
        let lines = curves.filter(|curve| !curve.term.is_nuisance).enumerate().flat_map(
            |(place, curve)| curve.aims().map(move |aim| line(curve, aim).ink(Ink::series(place))),
        );
        let needed = goal.needed(self).filter(|_| goal.term.formula == *formula);
        let enough = needed.map(|people| Mark::x(people.into(), format!("{people} people")));
        Chart {
            x: Axis::new("People recruited"),
            y: Axis::new("Power (%)").range(0.0, 100.0).unit("%"),
            series: lines.collect(),
            marks: enough.into_iter().chain([Mark::y(100.0 * goal.power, "")]).collect(),
            caption: format!("The share of simulated studies with p < 0.05 in “{formula}”."),
            ..Chart::default()
        }
    }
}

fn line(curve: &Curve, aim: Aim) -> Series {
    let points = curve.points.iter().map(|point| (point.people.into(), 100.0 * point.chance(aim)));
    let stroke = if aim == Aim::Effect { Stroke::default() } else { Stroke::Dashed };
    Series::line(words::label(curve, aim), points).stroke(stroke)
}
