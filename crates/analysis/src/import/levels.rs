//! What one column holds in each row of a session.

use serde::{Deserialize, Serialize};

use super::cell;
use super::facts::{self, Facts, VARIES};
use super::limits::MAX_LEVELS;

/// Marks a row whose cell is empty.
const EMPTY: u8 = b'-';

/// A column's few values, and which of them each row has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levels {
    values: Vec<String>,
    /// A letter for each row, `a` for the first value, of which the last holds for any further rows.
    /// Text passes quickly from a worker to the page.
    rows: String,
}

impl Levels {
    /// Notes that the column holds `value`, which may be empty, from `row` on.
    pub(super) fn change(&mut self, row: usize, value: &str) {
        if self.values.len() > MAX_LEVELS {
            return;
        }
        let before = char::from(self.letter(row));
        self.rows.truncate(row);
        self.rows.extend((self.rows.len()..row).map(|_| before));
        let letter = if value.is_empty() { EMPTY } else { b'a' + self.level_of(value) as u8 };
        self.rows.push(char::from(letter));
    }

    fn level_of(&mut self, value: &str) -> usize {
        let known = self.values.iter().position(|known| known == value);
        let known = known.or_else(|| self.values.iter().position(|v| cell::same_value(v, value)));
        known.unwrap_or_else(|| {
            self.values.push(value.into());
            self.values.len() - 1
        })
    }

    /// Adds the column to `facts` under `name`.
    pub(super) fn summarise(&self, name: &str, facts: &mut Facts) {
        self.values.iter().for_each(|value| facts::learn(facts, name, value));
    }

    /// Whether the column varies, but between few enough values to be a factor.
    pub(super) fn are_few(&self) -> bool {
        (2..=MAX_LEVELS).contains(&self.values.len()) && self.values.iter().all(|v| v != VARIES)
    }

    pub(super) fn values(&self) -> &[String] {
        &self.values
    }

    pub(super) fn of_row(&self, row: usize) -> Option<&str> {
        let level = self.letter(row).checked_sub(b'a')?;
        self.values.get(usize::from(level)).map(String::as_str)
    }

    /// The column of just these rows, in this order.
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let rows = rows.iter().map(|&row| char::from(self.letter(row))).collect();
        Self { values: self.values.clone(), rows }
    }

    fn letter(&self, row: usize) -> u8 {
        let letters = self.rows.as_bytes();
        letters.get(row).or(letters.last()).copied().unwrap_or(EMPTY)
    }
}
