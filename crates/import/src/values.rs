//! What one column holds in each row of a batch.

use serde::{Deserialize, Serialize};

use crate::{Text, cell};

/// Marks a row whose cell is empty.
const EMPTY: u8 = u8::MAX;
/// What an export writes for a value on which somebody's rows disagree.
const VARIES: &str = "(varies)";

/// A column's values. A reply is often on one row only, so empty cells do not make it vary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Values {
    /// The same in every row that has any.
    One(Text),
    /// Few enough to be the levels of a factor.
    Few(Box<Few>),
    /// More than that.
    Many,
}

/// Some levels, and which of them each row has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Few {
    levels: Vec<Text>,
    /// A place in `levels` for each row. The last holds for any further rows.
    #[serde(with = "serde_bytes")]
    rows: Vec<u8>,
}

impl Values {
    /// The different values, unless they are too many to have been kept.
    pub fn levels(&self) -> Option<&[Text]> {
        match self {
            Self::One(value) => Some(std::slice::from_ref(value)),
            Self::Few(few) => Some(&few.levels),
            Self::Many => None,
        }
    }

    /// The place among the [levels](Self::levels) of one row's value.
    pub fn place_in(&self, row: usize) -> Option<usize> {
        match self {
            Self::One(_) => Some(0),
            Self::Few(few) => Some(few.place(row)).filter(|&at| at != EMPTY).map(usize::from),
            Self::Many => None,
        }
    }

    /// The value in one row.
    pub fn of_row(&self, row: usize) -> Option<&Text> {
        self.levels()?.get(self.place_in(row)?)
    }
}

impl Few {
    /// Notes that the column holds `value`, which may be empty, from `row` on.
    pub(crate) fn change(&mut self, row: usize, value: &str) {
        let before = self.place(row);
        self.rows.resize(row, before);
        let place = if value.is_empty() { EMPTY } else { self.level_of(value) };
        self.rows.push(place);
    }

    pub(crate) fn count(&self) -> usize {
        self.levels.len()
    }

    /// The column of just these rows, in this order.
    pub(crate) fn reordered(self, rows: &[usize]) -> Self {
        Self { rows: rows.iter().map(|&row| self.place(row)).collect(), levels: self.levels }
    }

    /// The column with each level renamed, unless one has no new name.
    pub(crate) fn renamed(&self, name: impl Fn(&str) -> Option<&str>) -> Option<Self> {
        let mut renamed = Self::default();
        let places = self.levels.iter().map(|level| Some(renamed.level_of(name(level)?)));
        let places: Vec<u8> = places.collect::<Option<_>>()?;
        let place = |&old: &u8| places.get(usize::from(old)).copied().unwrap_or(EMPTY);
        renamed.rows = self.rows.iter().map(place).collect();
        Some(renamed)
    }

    /// The finished column, unless it is empty. It may have `most` levels.
    pub(crate) fn finish(mut self, most: usize) -> Option<Values> {
        if self.count() > most || self.levels.iter().any(|level| level == VARIES) {
            return Some(Values::Many);
        }
        if self.count() < 2 {
            return self.levels.pop().map(Values::One);
        }
        self.rows.shrink_to_fit();
        Some(Values::Few(Box::new(self)))
    }

    fn level_of(&mut self, value: &str) -> u8 {
        let exact = self.levels.iter().position(|known| known == value);
        let known = exact.or_else(|| self.levels.iter().position(|v| cell::same_value(v, value)));
        known.unwrap_or_else(|| {
            self.levels.push(value.into());
            self.levels.len() - 1
        }) as u8
    }

    fn place(&self, row: usize) -> u8 {
        self.rows.get(row).or(self.rows.last()).copied().unwrap_or(EMPTY)
    }
}
