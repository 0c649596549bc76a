//! What is known of each column: declared by our trial file, or else seen in the rows.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use experiment::Shape;
use experiment::trial_file::{self, Scope, Unit};
use import::{Batch, Counted, Text, Values, cell, limits::MAX_LEVELS};

use crate::answers::{Answers, BLOCK, Piece, SESSION};
use crate::resolve::{GAP, Listed, Series};

/// The column that names a study.
pub const STUDY: &str = "study";
/// The column that names a part.
pub const PART: &str = "part";
/// The column that names a condition.
pub const CONDITION: &str = "condition";
/// The column that gives a part's place in the session.
pub const PART_ORDER: &str = "part_order";
/// The half of the display that the marked figure was in, which follows from its position.
pub const SIDE: &str = "side";
/// The endings by which a user's column names its unit.
const UNITS: [(&str, Unit); 4] = [
    ("_deg", Unit::Degrees),
    ("_ms", Unit::Milliseconds),
    ("_cm", Unit::Centimetres),
    ("_years", Unit::Years),
];

/// One column, however its name is spelled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    /// Its name in [`Facts`](crate::Facts).
    pub name: Text,
    /// Whether our own trial files record it. Any other is the user's.
    pub is_recorded: bool,
    /// Whether the study assigned it, which makes it a factor that no table of people can correct.
    pub is_of_design: bool,
    /// Whether it varies within people, between a few values that each have answers for a prior.
    pub can_divide: bool,
    /// Whether it varies inside most sessions, and so describes trials and not people.
    pub is_of_trials: bool,
    /// Its values in order of appearance, if it can divide.
    pub levels: Vec<Text>,
    /// Whether a table of people has it.
    pub is_listed: bool,
    /// Whether only the tables of people give it, since the trial files spell its values otherwise.
    pub is_replaced: bool,
    /// Two tables of people that seem to spell its values differently, in a sentence.
    pub clash: Option<String>,
}

impl Column {
    /// What our trial file declares of a column of this name.
    pub fn declared(&self) -> Option<&'static trial_file::Column> {
        trial_file::Column::named(&self.name)
    }

    /// The rows over which it should keep one value. The user's own columns declare none.
    pub fn scope(&self) -> Option<Scope> {
        if self.is_of_design {
            return Some(Scope::Part);
        }
        self.declared().map(|declared| declared.scope)
    }

    /// Its name in a sentence.
    pub fn words(&self) -> String {
        let bare = self.named_unit().map_or(&*self.name, |(bare, _)| bare);
        self.declared().map_or_else(|| bare.replace('_', " "), |ours| ours.words.into())
    }

    /// Its unit, if our trial file declares one or its name ends in one.
    pub fn unit(&self) -> Option<Unit> {
        self.declared().map(|ours| ours.unit).or(self.named_unit().map(|(_, unit)| unit))
    }

    /// `head_tilt_deg` is `head_tilt` in degrees.
    fn named_unit(&self) -> Option<(&str, Unit)> {
        UNITS.iter().find_map(|&(suffix, unit)| Some((self.name.strip_suffix(suffix)?, unit)))
    }

    /// Whether it is only another way to give one of our own columns, as `side` gives `position`.
    pub(crate) fn is_recorded_only(&self) -> bool {
        self.is_recorded && self.declared().is_none()
    }

    /// Whether a table of people may give it. Its `position` may be somebody's job, and must not
    /// pass for the position of a disc.
    pub(crate) fn may_be_listed(&self) -> bool {
        let is_of_run = self.is_recorded && self.scope() != Some(Scope::Person);
        !is_of_run && self.name != STUDY && self.name != SESSION
    }

    /// Whether its values are names even where they are written in digits.
    pub(crate) fn holds_labels(&self) -> bool {
        let is_label = |ours: &trial_file::Column| matches!(ours.unit, Unit::Label | Unit::Flag);
        // A place in the session need not have an even effect from first to last.
        self.is_of_design
            || self.name == PART_ORDER
            || self.is_recorded && self.declared().is_some_and(is_label)
    }
}

/// Every column of a cohort.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    all: Vec<Column>,
    /// The place of each spelling, and of each [key](cell::key).
    places: HashMap<Text, usize>,
    /// The columns that hold the parts' factors, in the study's order.
    pub part_factors: Vec<Text>,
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

impl Columns {
    pub(crate) fn of(all: &[Series], people: &Listed) -> Self {
        let mut columns = Self::default();
        for name in [SESSION, STUDY, PART, CONDITION] {
            let place = columns.place_for(name);
            columns.all[place].is_of_design = true;
        }
        let mut seen = BTreeMap::<usize, Seen>::new();
        for piece in all.iter().flat_map(|series| series.answers.pieces()) {
            for (name, values) in piece.batch.columns().filter(|(name, _)| *name != GAP) {
                let place = columns.place_for(name);
                columns.all[place].observe(seen.entry(place).or_default(), piece, values);
            }
        }
        columns.find_part_factors();
        for (&place, seen) in &seen {
            let column = &mut columns.all[place];
            // In another tool's table, a column of the same name may hold anything.
            column.is_recorded =
                !seen.is_foreign && (column.name == SIDE || column.declared().is_some());
            column.is_of_trials = seen.balance >= 0 && column.scope() != Some(Scope::Person);
            column.can_divide = !seen.has_too_many && column.divides_somebody(all);
        }
        for (name, tables) in &people.words {
            let place = columns.place_for(name);
            let recorded = seen.get(&place).map(|seen| &seen.words);
            columns.all[place].compare_spellings(recorded, tables);
        }
        columns
    }

    fn place_for(&mut self, name: &str) -> usize {
        if let Some(&place) = self.places.get(name) {
            return place;
        }
        let next = self.all.len();
        let place = *self.places.entry(cell::key(name).into()).or_insert(next);
        if place == next {
            let ours = trial_file::COLUMNS.iter().find(|ours| cell::same_name(ours.name, name));
            let name = ours.map_or(name, |ours| ours.name).into();
            self.all.push(Column { name, ..Column::default() });
        }
        self.places.insert(name.into(), place);
        place
    }

    fn find_part_factors(&mut self) {
        let lists = self.get("factors").map(|column| column.levels.clone()).unwrap_or_default();
        for name in lists.iter().flat_map(|list| list.split_whitespace()) {
            let Some(&place) = self.places.get(name) else { continue };
            if !std::mem::replace(&mut self.all[place].is_of_design, true) {
                self.part_factors.push(self.all[place].name.clone());
            }
        }
    }

    /// The column of this name, whatever its letter case and punctuation.
    pub fn get(&self, name: &str) -> Option<&Column> {
        let place = self.places.get(name).or_else(|| self.places.get(&*cell::key(name)))?;
        self.all.get(*place)
    }

    /// Each column.
    pub fn iter(&self) -> impl Iterator<Item = &Column> {
        self.all.iter()
    }

    /// Just the columns that pass `keep`, without their values.
    pub(crate) fn keeping(&self, keep: impl Fn(&Column) -> bool) -> Self {
        let mut kept = Self { part_factors: self.part_factors.clone(), ..Self::default() };
        for column in self.iter().filter(|column| keep(column)) {
            let place = kept.place_for(&column.name);
            kept.all[place] = Column { levels: Vec::new(), clash: None, ..column.clone() };
        }
        kept
    }
}

impl Column {
    fn observe(&mut self, seen: &mut Seen, piece: &Piece, values: &Values) {
        seen.is_foreign |= !piece.is_of_trial_file();
        seen.balance += if matches!(values, Values::One(_)) { -1 } else { 1 };
        let Some(levels) = values.levels() else {
            seen.has_too_many = true;
            return;
        };
        for level in levels {
            if seen.has_too_many || self.levels.contains(level) {
                continue;
            }
            if self.levels.iter().all(|known| !cell::same_value(known, level)) {
                self.levels.push(level.clone());
                seen.words.extend(cell::number(level).is_none().then(|| cell::level_key(level)));
            }
            seen.has_too_many = self.levels.len() > MAX_LEVELS && self.name != BLOCK;
        }
    }

    fn divides_somebody(&self, all: &[Series]) -> bool {
        let is_fixed = self.is_of_design || self.scope() == Some(Scope::Person);
        !is_fixed
            && self.levels.len() > 1
            && all.iter().any(|series| has_two_priors(&series.answers, &self.name))
    }

    /// A table of people corrects the trial files, and they fill its gaps. But if one says "left"
    /// and the other "Left-handed", mixing them would make two groups of one.
    fn compare_spellings(
        &mut self,
        recorded: Option<&BTreeSet<Text>>,
        tables: &BTreeMap<String, BTreeSet<Text>>,
    ) {
        let listed = BTreeSet::from_iter(tables.values().flatten().cloned());
        let may_be_replaced = self.may_be_listed() && !self.is_of_design && !self.can_divide;
        self.is_listed = true;
        self.is_replaced = may_be_replaced && recorded.is_some_and(|own| !are_alike(own, &listed));
        self.clash = clash(tables).map(|clash| format!("{} is {clash}", self.name));
    }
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
