use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Text;

/// A reason may quote a cell, and a wrong column would give as many reasons as rows.
const MOST_REASONS: usize = 30;

/// Why a row gave no answer.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error,
)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Reason {
    #[error("no answer")]
    NoAnswer,
    #[error("no angle")]
    NoAngle,
    #[error("no angle and no answer")]
    Neither,
    #[error("the row is cut short")]
    CutShort,
    #[error("a catch trial")]
    Catch,
    #[error("a row of totals")]
    Totals,
    #[error("filtered out by {0}")]
    Filtered(Text),
    #[error("the answer {0:?} is not mapped")]
    Unmapped(Text),
    #[error("the same trial was already read")]
    Repeated,
    #[error("another row gives the same trial differently")]
    Contradicted,
    #[error("no value of {0}")]
    NoValueOf(Text),
    #[error("an earlier export of other files")]
    Exported,
    #[error("another answer than the two")]
    OtherAnswer,
    #[error("other reasons")]
    Other,
}

/// How many rows were left out for each reason. It is displayed on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut(Vec<(Reason, u64)>);

impl LeftOut {
    /// Counts some more rows.
    pub fn add(&mut self, reason: Reason, rows: u64) {
        match self.0.binary_search_by(|(known, _)| known.cmp(&reason)) {
            Ok(place) => self.0[place].1 += rows,
            Err(_) if rows == 0 => {}
            Err(_) if self.0.len() >= MOST_REASONS && matches!(reason, Reason::Unmapped(_)) => {
                self.add(Reason::Other, rows);
            }
            Err(place) => self.0.insert(place, (reason, rows)),
        }
    }

    /// Each reason, with its rows.
    pub fn iter(&self) -> impl Iterator<Item = (&Reason, u64)> {
        self.0.iter().map(|(reason, rows)| (reason, *rows))
    }

    /// The rows left out for one reason.
    pub fn of(&self, reason: &Reason) -> u64 {
        self.iter().find(|(known, _)| *known == reason).map_or(0, |(_, rows)| rows)
    }

    /// The rows left out for any reason.
    pub fn total(&self) -> u64 {
        self.iter().map(|(_, rows)| rows).sum()
    }

    /// The same counts, under reasons that quote no cell.
    #[must_use]
    pub fn without_quotes(&self) -> Self {
        let mut plain = Self::default();
        for (reason, rows) in self.iter() {
            let quotes = matches!(reason, Reason::Unmapped(_));
            plain.add(if quotes { Reason::OtherAnswer } else { reason.clone() }, rows);
        }
        plain
    }
}

impl<'a> std::iter::Sum<&'a Self> for LeftOut {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.flat_map(Self::iter).for_each(|(reason, rows)| total.add(reason.clone(), rows));
        total
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let each = self.iter().map(|(reason, rows)| format!("{reason}: {rows}"));
        f.write_str(&Vec::from_iter(each).join("; "))
    }
}
