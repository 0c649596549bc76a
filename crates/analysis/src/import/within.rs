//! Columns that vary within a person.
//!
//! Nothing in the data tells a manipulation, such as `phase`, from a detail of the trial, such as
//! `position`. So none divides a person's answers until the analysis names it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use experiment::{Angle, Shape};
use serde::{Deserialize, Serialize};

use super::cell;
use super::facts::{OF_PERSON, VARIES, is_of_session};
use super::imported::{SessionData, UsedRows};
use super::limits::MAX_LEVELS;
use super::table::SessionRows;

/// A column by which people's answers can be divided, with a prior for each of its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WithinFactor {
    /// The column's name.
    pub column: String,
    /// Its values, in order of first appearance.
    pub levels: Vec<String>,
    /// Whether the answers were divided by it.
    pub divides: bool,
}

/// What stands between the names that make up a divided part's.
const SEPARATOR: &str = ", ";

/// The answers of which a column has made several parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undivided {
    /// Their part of the study.
    pub part: String,
    /// What [names](SessionData::run_name) the run of each session.
    pub runs: Vec<String>,
}

impl Undivided {
    fn of(rows: &SessionRows) -> Self {
        let (trials, counts) = (rows.trials.clone(), rows.counts.clone());
        let tables = vec![UsedRows { table: String::new(), trials, counts }];
        let session = SessionData { label: String::new(), run: rows.key.run.clone(), tables };
        Self { part: rows.key.part.clone(), runs: vec![session.run_name()] }
    }

    /// Whether `wide`, which fewer columns may have made, holds the part of these called `narrow`.
    pub(crate) fn holds(&self, wide: &str, narrow: &str) -> bool {
        let narrow = Vec::from_iter(narrow.split(SEPARATOR).chain([""]));
        let levels = wide.strip_prefix(&self.part);
        levels.is_some_and(|levels| levels.split(SEPARATOR).all(|level| narrow.contains(&level)))
    }
}

/// The columns that could be within-subjects factors, of which those `named` are.
pub(super) fn factors(sessions: &[&SessionRows], named: &[String]) -> Vec<WithinFactor> {
    let mut observers = BTreeMap::<_, Vec<&SessionRows>>::new();
    let mut columns = BTreeMap::<&str, Option<Vec<&str>>>::new();
    for &rows in sessions {
        let key = &rows.key;
        let observer = [&key.study, &key.participant, &key.condition, &key.part];
        observers.entry(observer).or_default().push(rows);
        for column in rows.facts.keys().filter(|name| !is_of_session(&rows.facts, name)) {
            let levels = columns.entry(column).or_insert(Some(Vec::new()));
            *levels = levels.take().and_then(|levels| with_values(levels, rows, column));
        }
    }
    let factor = |(column, levels): (&str, Option<Vec<&str>>)| {
        let levels = levels.filter(|levels| levels.len() > 1)?;
        observers.values().any(|sessions| has_two_priors(sessions, column)).then(|| WithinFactor {
            column: column.into(),
            levels: levels.into_iter().map(String::from).collect(),
            divides: named.iter().any(|name| cell::same_name(name, column)),
        })
    };
    columns.into_iter().filter_map(factor).collect()
}

/// `levels` with the values that `column` has in `rows`, unless that makes too many.
fn with_values<'a>(
    mut levels: Vec<&'a str>,
    rows: &'a SessionRows,
    column: &str,
) -> Option<Vec<&'a str>> {
    for value in rows.values(column) {
        if value == VARIES {
            return None;
        }
        if !levels.iter().any(|known| cell::same_value(known, value)) {
            levels.push(value);
        }
    }
    (levels.len() <= MAX_LEVELS).then_some(levels)
}

/// Whether two values of `column` each have answers enough for a prior: both shapes, and angles
/// round the circle. A trial's number, the key pressed and the light's direction do not.
fn has_two_priors(sessions: &[&SessionRows], column: &str) -> bool {
    let values: BTreeSet<&String> = sessions.iter().flat_map(|rows| rows.values(column)).collect();
    if values.len() < 2 {
        return false;
    }
    let mut levels = BTreeMap::<&str, (BTreeSet<u8>, [bool; 2])>::new();
    for rows in sessions {
        for (row, (angle, given)) in answers(rows).enumerate() {
            if let Some(value) = rows.value(column, row) {
                let (quadrants, shapes) = levels.entry(value).or_default();
                quadrants.insert((angle.degrees() / 90.0) as u8);
                *shapes = [shapes[0] || given[0], shapes[1] || given[1]];
            }
        }
    }
    let whole =
        levels.values().filter(|(quadrants, given)| quadrants.len() > 2 && *given == [true; 2]);
    whole.count() > 1
}

/// Each row's angle, and whether it holds a convex answer and a concave one.
fn answers(rows: &SessionRows) -> impl Iterator<Item = (Angle, [bool; 2])> {
    let trials = rows.trials.iter().map(|t| (t.angle(), Shape::ALL.map(|s| s == t.response())));
    trials.chain(rows.counts.iter().map(|&(angle, n)| (angle, [n.convex > 0, n.convex < n.trials])))
}

impl WithinFactor {
    /// Makes a part of each value in `rows`. Rows that have none, among others that do, are lost.
    pub(super) fn divide<'a>(&self, rows: Cow<'a, SessionRows>) -> Vec<Cow<'a, SessionRows>> {
        let column = &self.column;
        if !rows.facts.contains_key(column) {
            return vec![rows];
        }
        let part = |value: &String| {
            let level = self.levels.iter().find(|level| cell::same_value(level, value))?;
            let has_value = |&row: &usize| rows.value(column, row) == Some(value);
            let mut part = rows.select(&Vec::from_iter((0..rows.count()).filter(has_value)));
            part.undivided.get_or_insert_with(|| Undivided::of(&rows));
            part.varying.remove(column);
            part.facts.insert(column.clone(), level.clone());
            let separator = if part.key.part.is_empty() { "" } else { SEPARATOR };
            part.key.part += &format!("{separator}{column} {level}");
            (part.count() > 0).then_some(Cow::Owned(part))
        };
        rows.values(column).iter().filter_map(part).collect()
    }
}

/// The columns that vary inside most sessions, and so describe trials and not people.
pub(super) fn trial_details<'a>(sessions: &[&'a SessionRows]) -> BTreeSet<&'a str> {
    let mut balance = BTreeMap::<&str, i64>::new();
    for (name, value) in sessions.iter().flat_map(|rows| &rows.facts) {
        *balance.entry(name).or_default() += if value == VARIES { 1 } else { -1 };
    }
    balance.retain(|name, &mut balance| balance >= 0 && !OF_PERSON.contains(name));
    balance.into_keys().collect()
}
