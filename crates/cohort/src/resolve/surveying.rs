//! What everybody's rows show of each column: whom it describes, and whether it can divide answers.

use std::collections::{BTreeMap, BTreeSet};

use experiment::Shape;
use experiment::trial_file::Scope;
use import::limits::MAX_LEVELS;
use import::{Batch, Counted, Text, Values, cell};

use super::people::Listed;
use super::series::Series;
use crate::answers::{Answers, BLOCK, GAP, Piece, SESSION};
use crate::columns::{CONDITION, Column, Columns, PART, SIDE, STUDY};

/// Every column of the answers and of the tables of people.
pub fn columns(all: &[Series], people: &Listed) -> Columns {
    let mut columns = Columns::default();
    for name in [SESSION, STUDY, PART, CONDITION] {
        columns.entry(name).is_of_design = true;
    }
    let mut seen = BTreeMap::<Text, Seen>::new();
    for piece in all.iter().flat_map(|series| series.answers.pieces()) {
        for (name, values) in piece.batch.columns().filter(|(name, _)| *name != GAP) {
            let column = columns.entry(name);
            seen.entry(column.name.clone()).or_default().observe(column, piece, values);
        }
    }
    columns.find_part_factors();
    for (name, seen) in &seen {
        seen.describe(columns.entry(name), all);
    }
    for (name, tables) in &people.words {
        let column = columns.entry(name);
        let recorded = seen.get(&column.name).map(|seen| &seen.words);
        compare_spellings(column, recorded, tables);
    }
    columns
}

/// What the rows have shown of one column so far.
#[derive(Default)]
struct Seen {
    /// The batches in which it varies, less those in which it does not.
    balance: i64,
    has_too_many: bool,
    /// Whether any table has it that is not a trial file.
    is_foreign: bool,
    words: BTreeSet<Text>,
}

impl Seen {
    fn observe(&mut self, column: &mut Column, piece: &Piece, values: &Values) {
        self.is_foreign |= !piece.is_of_trial_file();
        self.balance += if matches!(values, Values::One(_)) { -1 } else { 1 };
        let Some(levels) = values.levels() else {
            self.has_too_many = true;
            return;
        };
        for level in levels {
            if self.has_too_many || column.levels.contains(level) {
                continue;
            }
            if column.levels.iter().all(|known| !cell::same_value(known, level)) {
                column.levels.push(level.clone());
                self.words.extend(cell::number(level).is_none().then(|| cell::level_key(level)));
            }
            self.has_too_many = column.levels.len() > MAX_LEVELS && column.name != BLOCK;
        }
    }

    fn describe(&self, column: &mut Column, all: &[Series]) {
        // In another tool's table, a column of the same name may hold anything.
        column.is_recorded =
            !self.is_foreign && (column.name == SIDE || column.declared().is_some());
        column.is_of_trials = self.balance >= 0 && column.scope() != Some(Scope::Person);
        column.can_divide = !self.has_too_many && divides_somebody(column, all);
    }
}

fn divides_somebody(column: &Column, all: &[Series]) -> bool {
    let is_fixed = column.is_of_design || column.scope() == Some(Scope::Person);
    !is_fixed
        && column.levels.len() > 1
        && all.iter().any(|series| has_two_priors(&series.answers, &column.name))
}

/// A table of people corrects the trial files, and they fill its gaps. But if one says "left" and
/// the other "Left-handed", mixing them would make two groups of one.
fn compare_spellings(
    column: &mut Column,
    recorded: Option<&BTreeSet<Text>>,
    tables: &BTreeMap<String, BTreeSet<Text>>,
) {
    let listed = BTreeSet::from_iter(tables.values().flatten().cloned());
    let may_be_replaced = column.may_be_listed() && !column.is_of_design && !column.can_divide;
    column.is_listed = true;
    column.is_replaced = may_be_replaced && recorded.is_some_and(|own| !are_alike(own, &listed));
    column.clash = clash(tables).map(|clash| format!("{} is {clash}", column.name));
}

/// Whether two sources seem to spell a column's values alike. One that has no words holds numbers.
fn are_alike(words: &BTreeSet<Text>, others: &BTreeSet<Text>) -> bool {
    words.is_empty() == others.is_empty() && (words.is_subset(others) || words.is_superset(others))
}

/// Two tables that each have a few words in a column, but none in common: "F, M in a.csv, but
/// female, male in b.csv".
fn clash(tables: &BTreeMap<String, BTreeSet<Text>>) -> Option<String> {
    let varied = tables.iter().filter(|(_, words)| (2..=MAX_LEVELS).contains(&words.len()));
    let listed = |words: &BTreeSet<Text>| Vec::from_iter(words.iter().cloned()).join(", ");
    for (table, words) in varied.clone() {
        if let Some((other, others)) = varied.clone().find(|(_, others)| words.is_disjoint(others))
        {
            return Some(format!(
                "{} in {table}, but {} in {other}",
                listed(words),
                listed(others)
            ));
        }
    }
    None
}

/// Whether two values of `column` each have answers enough for a prior: both shapes, and angles
/// round the circle. A trial's number, the key pressed and the light's direction do not.
fn has_two_priors(answers: &Answers, column: &str) -> bool {
    let pieces = answers.pieces().filter_map(|piece| Some((piece, piece.batch.column(column)?)));
    let names = pieces.clone().filter_map(|(_, values)| values.levels()).flatten();
    if BTreeSet::from_iter(names).len() < 2 {
        return false;
    }
    let mut levels = BTreeMap::<&Text, Coverage>::new();
    for (piece, values) in pieces {
        for row in piece.rows() {
            if let Some(value) = values.of_row(row) {
                levels.entry(value).or_default().add(&piece.batch, row);
            }
        }
    }
    levels.values().filter(|level| level.is_enough()).count() > 1
}

/// Which angles and answers some rows have.
#[derive(Default)]
struct Coverage {
    quadrants: [bool; 4],
    has_convex: bool,
    has_concave: bool,
}

impl Coverage {
    fn add(&mut self, batch: &Batch, row: usize) {
        let (angle, convex, trials) = match batch.trials.get(row) {
            Some(trial) => (trial.angle(), (trial.response() == Shape::Convex).into(), 1),
            None => {
                let Counted { angle, count, .. } = batch.counts[row];
                (angle, count.convex, count.trials)
            }
        };
        self.quadrants[(angle.degrees() / 90.0) as usize % 4] = true;
        self.has_convex |= convex > 0;
        self.has_concave |= convex < trials;
    }

    fn is_enough(&self) -> bool {
        let quadrants = self.quadrants.iter().filter(|&&is_seen| is_seen).count();
        self.has_convex && self.has_concave && quadrants > 2
    }
}
