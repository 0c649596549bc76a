//! What is known of each column: declared by our trial file, or else seen in the rows.

use std::collections::HashMap;

use experiment::trial_file::{self, Scope, Unit};
use import::{Text, cell};

use crate::answers::SESSION;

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

    /// "45°", or "200 ms".
    pub fn with_unit(&self, number: &str) -> String {
        match self.unit().and_then(Unit::symbol) {
            Some("°") => format!("{number}°"),
            Some(unit) => format!("{number} {unit}"),
            None => number.into(),
        }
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

impl Columns {
    /// The column of this name, which is added if it is new.
    pub(crate) fn entry(&mut self, name: &str) -> &mut Column {
        let place = self.place_for(name);
        &mut self.all[place]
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

    /// Marks the columns that `factors` lists as the design's.
    pub(crate) fn find_part_factors(&mut self) {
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
            *kept.entry(&column.name) =
                Column { levels: Vec::new(), clash: None, ..column.clone() };
        }
        kept
    }
}
