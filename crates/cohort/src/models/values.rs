//! A column's values among the observers: their order as levels, or their sizes as numbers.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use import::{Text, cell};

use super::error::{MAX_LEVELS, ModelError};
use crate::answers::SESSION;
use crate::cohort::Cohort;
use crate::columns::{CONDITION, Column, STUDY};
use crate::facts::Fact;
use crate::formula::Reading;
use crate::observer::Observer;

impl Cohort {
    /// What is known of an observer in a column. Of several sessions, the value varies.
    pub fn fact(&self, observer: &Observer, column: &Column) -> Option<Fact> {
        let fact = match (&*column.name, &observer.about.sessions[..]) {
            (STUDY, _) => Fact::Is(self.participant(observer).person.study().into()),
            (SESSION, [only]) => Fact::Is(only.level.clone()?),
            (SESSION, _) => Fact::Varies,
            (name, _) => observer.facts.get(name)?.clone(),
        };
        // "None" is how Python writes nothing, but also a level of many factors.
        let is_absent = |value: &Text| {
            value.is_empty()
                || !column.is_of_design
                    && cell::is_missing(value)
                    && !value.eq_ignore_ascii_case("none")
        };
        (!fact.value().is_some_and(is_absent)).then_some(fact)
    }

    /// Every value that a column has for an observer, over their sessions or trials.
    pub(super) fn values_of(&self, observer: &Observer, column: &Column) -> Vec<Text> {
        match self.fact(observer, column) {
            Some(Fact::Is(value)) => vec![value],
            _ if column.name == SESSION => {
                observer.about.sessions.iter().filter_map(|name| name.level.clone()).collect()
            }
            Some(Fact::Varies) if column.can_divide => column.levels.clone(),
            None if column.can_divide && column.is_of_trials => column.levels.clone(),
            _ => Vec::new(),
        }
    }

    /// A column's levels: in the user's order, or else the study's, or else that of the alphabet.
    pub fn levels(&self, column: &str) -> Vec<Text> {
        let Some(column) = self.columns.get(column) else { return Vec::new() };
        let values = self.observers.iter().flat_map(|observer| {
            self.values_of(observer, column).into_iter().map(move |value| (observer, value))
        });
        self.in_order(column, values)
    }

    /// The different levels among `values`, each of which comes with whose it is.
    pub(super) fn in_order<'a>(
        &self,
        column: &Column,
        values: impl Iterator<Item = (&'a Observer, Text)>,
    ) -> Vec<Text> {
        let place = |observer: &Observer, value: &Text| match &*column.name {
            SESSION => self.session_levels.iter().position(|own| own == value).map(|at| at as f64),
            CONDITION => observer.facts.number("condition_number"),
            _ if column.is_of_design && column.name != STUDY => {
                observer.facts.number("part_number")
            }
            _ => None,
        };
        let mut levels = BTreeMap::<Text, (f64, Text)>::new();
        for (observer, value) in values {
            let place = place(observer, &value).unwrap_or(f64::INFINITY);
            let level = levels.entry(column.key(&value)).or_insert((place, value.clone()));
            *level = (level.0.min(place), value.min(level.1.clone()));
        }
        let mut levels = Vec::from_iter(levels.into_values());
        levels.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| alphabetical(&a.1, &b.1)));
        let order = self.choices.order_of(&column.name);
        let asked = |level: &str| {
            order.iter().position(|name| cell::level_key(name) == cell::level_key(level))
        };
        levels.sort_by_cached_key(|(_, level)| asked(level).unwrap_or(usize::MAX));
        levels.into_iter().map(|(_, level)| level).collect()
    }

    /// Refuses an order of levels that names one which nobody has.
    pub fn check_order(&self, column: &str, order: &[String]) -> Result<(), ModelError> {
        let mut levels = self.levels(&self.column(column)?.name);
        if cell::same_name(column, SESSION) {
            let sessions = self.observers.iter().flat_map(|observer| &observer.about.sessions);
            let labels = BTreeSet::from_iter(sessions.map(|name| name.label.clone()));
            levels
                .extend(Vec::from_iter(labels.into_iter().filter(|label| !levels.contains(label))));
        }
        let is_known = |name: &&String| {
            levels.iter().any(|level| cell::level_key(level) == cell::level_key(name))
        };
        order.iter().find(|name| !is_known(name)).map_or(Ok(()), |level| {
            Err(ModelError::UnknownLevel {
                column: column.into(),
                level: cell::excerpt(level),
                levels: levels.iter().take(MAX_LEVELS).map(|level| cell::excerpt(level)).collect(),
            })
        })
    }

    /// Whether a term takes its column as a covariate, given the `values` that it has and whose they
    /// are. Where that has two readings, the user must say.
    pub(super) fn is_covariate(
        &self,
        column: &Column,
        reading: Reading,
        values: &[(&Observer, Text)],
    ) -> Result<bool, ModelError> {
        let words = Vec::from_iter(values.iter().filter(|(_, text)| cell::number(text).is_none()));
        let is_of_version_1 = self.choices.codes_are_numbers && column.name == "part_order";
        let holds_labels =
            column.holds_labels() && !is_of_version_1 || 2 * words.len() >= values.len();
        match reading {
            Reading::Factor => return Ok(false),
            Reading::Unsaid if holds_labels => {
                return column
                    .clash
                    .clone()
                    .map_or(Ok(false), |clash| Err(ModelError::Spellings(clash)));
            }
            Reading::Unsaid | Reading::Number => {}
        }
        // A few words among numbers are probably slips.
        if let Some((observer, word)) = words.first() {
            return Err(ModelError::NotANumber {
                column: column.name.to_string(),
                participant: self.participant(observer).name.clone(),
                value: cell::excerpt(word),
            });
        }
        match codes(column, values) {
            Some(last) if reading == Reading::Unsaid && !self.choices.codes_are_numbers => {
                Err(ModelError::Codes { column: column.name.to_string(), last })
            }
            _ => Ok(true),
        }
    }
}

impl Column {
    /// What the spellings of one level share. People type "Left" and "left", or "2" and "2.0".
    pub(super) fn key(&self, value: &Text) -> Text {
        if self.is_of_design { value.clone() } else { cell::level_key(value) }
    }
}

/// The last of a column's values, if it describes people and holds exactly 1 to 3, 4 or 5. Those are
/// as likely to be the codes of groups as amounts.
pub(super) fn codes(column: &Column, values: &[(&Observer, Text)]) -> Option<usize> {
    let sizes = BTreeSet::from_iter(values.iter().map(|(_, value)| cell::level_key(value)));
    let counts_from_one = (1..=sizes.len()).all(|code| sizes.contains(&*code.to_string()));
    let mut people = BTreeMap::new();
    let mut own =
        values.iter().map(|(observer, value)| (observer.participant, cell::level_key(value)));
    let is_of_people =
        own.all(|(person, value)| *people.entry(person).or_insert(value.clone()) == value);
    let is_users = column.declared().is_none();
    (is_users && is_of_people && counts_from_one && (3..=5).contains(&sizes.len()))
        .then_some(sizes.len())
}

/// The size of each of a column's values, which are all numbers.
///
/// "1,400" is 1.4 or 1400. The column's other values tell which if any shows its decimal mark, as
/// "12,5" or "0.75" does. Otherwise the user must.
pub(super) fn sizes(column: &Column, values: &[(&Observer, Text)]) -> Result<Vec<f64>, ModelError> {
    let texts = || values.iter().map(|(_, text)| text.trim_start_matches(['-', '−']));
    let doubtful =
        |text: &str| ['.', ','].into_iter().find(|&mark| cell::may_be_thousands(text, mark));
    let mut shown = texts().filter(|text| doubtful(text).is_none());
    let decimal_mark = shown.find_map(|text| text.chars().rfind(|mark| matches!(mark, '.' | ',')));
    // Nobody sets off thousands with a point in every row, and our own files never do.
    let has_points = column.is_recorded || texts().all(|text| text.contains('.'));
    let size = |(_, text): &(&Observer, Text)| {
        let size = cell::number(text).unwrap_or_default();
        match (doubtful(text.trim_start_matches(['-', '−'])), decimal_mark) {
            (None, _) => Ok(size),
            (Some(mark), Some(decimal)) => {
                Ok(if mark == decimal { size } else { (size * 1e3).round() })
            }
            (Some('.'), None) if has_points => Ok(size),
            (Some(_), None) => Err(ModelError::Thousands {
                column: column.name.to_string(),
                value: text.to_string(),
            }),
        }
    };
    values.iter().map(size).collect()
}

/// Numbers by size, then words whatever their case, with "day2" before "day10".
fn alphabetical(a: &str, b: &str) -> Ordering {
    let size = |text: &str| cell::number(text).unwrap_or(f64::INFINITY);
    let spelling = |text: &str| {
        let stem = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (stem.to_lowercase(), text.len(), text.to_owned())
    };
    size(a).total_cmp(&size(b)).then_with(|| spelling(a).cmp(&spelling(b)))
}
