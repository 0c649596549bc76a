//! A rehearsal's tables, as text.

use fit::numbers::count;

use super::{hours, interval, label, percent};
use crate::goal::{Aim, Goal};
use crate::length::Length;
use crate::outlook::{Curve, Outlook};
use crate::rehearsal::Rehearsal;
use crate::rival::Rival;

/// Rows of text. The first cell of each names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// What it shows.
    pub title: String,
    /// The columns' names.
    pub head: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new(
        title: impl Into<String>,
        head: &[&str],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            title: title.into(),
            head: head.iter().map(|&name| name.into()).collect(),
            rows: rows.collect(),
        }
    }

    /// As Markdown, whose columns also line up as plain text.
    pub fn to_markdown(&self) -> String {
        let all = || [&self.head].into_iter().chain(&self.rows);
        let width = |column: usize| all().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.head.len()).map(width));
        let line = |cells: &[String]| {
            let padded = cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
            format!("| {} |\n", Vec::from_iter(padded).join(" | "))
        };
        let rule = Vec::from_iter(widths.iter().map(|&width| "-".repeat(width)));
        let rows = String::from_iter(self.rows.iter().map(|row| line(row)));
        format!("{}\n\n{}{}{rows}", self.title, line(&self.head), line(&rule))
    }
}

/// "24", "8 or fewer" or "over 80".
fn needed(curve: &Curve, aim: Aim, power: f64) -> String {
    match curve.needed(aim, power) {
        Some(people) if people == curve.points[0].people => format!("{people} or fewer"),
        Some(people) => people.to_string(),
        None => format!("over {}", curve.points.last().map_or(0, |point| point.people)),
    }
}

/// Every term in a study of so many people, and the number that each would need.
pub fn terms(outlook: &Outlook, goal: &Goal, people: u32) -> Table {
    let row = |curve: &Curve, aim: Aim| {
        let point = curve.at(people);
        vec![
            label(curve, aim),
            percent(point.chance(aim)),
            needed(curve, aim, goal.power),
            interval(&curve.term, &point).unwrap_or_default(),
            curve.term.formula.to_string(),
        ]
    };
    let rows = outlook.curves.iter().flat_map(|curve| curve.aims().map(move |aim| row(curve, aim)));
    let enough = format!("People for {}", percent(goal.power));
    let head = ["Term", "Power", &enough, "Expected 95% interval", "Model"];
    Table::new(format!("Each term with {people} people"), &head, rows)
}

/// One term at every size that was tried.
pub fn sizes(rehearsal: &Rehearsal, curve: &Curve) -> Table {
    let row = |point: &crate::Point| {
        let chances = curve.aims().map(|aim| percent(point.chance(aim)));
        let start = [point.people.to_string(), hours(rehearsal.hours(point.people))];
        start
            .into_iter()
            .chain(chances)
            .chain([interval(&curve.term, point).unwrap_or_default()])
            .collect()
    };
    let mut head = vec!["People", "Hours", "Power"];
    head.extend(curve.smallest.map(|_| "Equivalence"));
    head.push("Expected 95% interval");
    let meaning =
        curve.term.meaning.as_ref().filter(|_| !curve.term.is_mean() && !curve.term.is_nuisance);
    let meaning = meaning.map(|words| format!(" ({words})")).unwrap_or_default();
    let title = format!("{}: {}{meaning}", curve.term.formula, label(curve, Aim::Effect));
    Table::new(title, &head, curve.points.iter().map(row))
}

/// How often each rival would be reported as the goal's effect.
pub fn rivals(tried: &[(Rival, Outlook)], goal: &Goal) -> Table {
    let row = |(rival, outlook): &(Rival, Outlook)| {
        Some(vec![rival.words.clone(), percent(outlook.curve(&goal.term)?.points[0].power)])
    };
    let people = tried.first().map_or(0, |(rival, _)| rival.rehearsal.largest());
    let title = format!("If there is no such effect, in {}", count(people.into(), "participant"));
    Table::new(title, &["What is going on", "Reported as a finding"], tried.iter().filter_map(row))
}

/// The people and the hours that the goal needs, as designed and at other lengths.
pub fn lengths(
    rehearsal: &Rehearsal,
    outlook: &Outlook,
    tried: &[(Length, Outlook)],
    goal: &Goal,
) -> Table {
    let row = |(words, rehearsal, outlook): (&str, &Rehearsal, &Outlook)| {
        let curve = outlook.curve(&goal.term)?;
        Some(vec![
            words.into(),
            rehearsal.trials().to_string(),
            needed(curve, goal.aim, goal.power),
            goal.needed(outlook).map(|people| hours(rehearsal.hours(people))).unwrap_or_default(),
        ])
    };
    let others = tried.iter().map(|(length, outlook)| (length.words, &length.rehearsal, outlook));
    let rows = [("As designed", rehearsal, outlook)].into_iter().chain(others).filter_map(row);
    let title = format!("People and hours for {} power", percent(goal.power));
    Table::new(title, &["Design", "Trials each", "People", "Hours in all"], rows)
}
