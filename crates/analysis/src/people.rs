//! A table with a row for each person, such as Prolific's demographic export.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::import::cell::{same_name, same_value};
use crate::import::{Facts, ImportError, TextTable, VARIES, read_text_table};

/// What the column of identifiers may be called, the likeliest first.
const IDENTIFIERS: [&str; 8] = [
    "participant",
    "participant_id",
    "prolific_pid",
    "prolific_id",
    "subject",
    "subject_id",
    "pid",
    "id",
];
/// What Prolific writes in place of a value that it may no longer give.
const WITHHELD: [&str; 2] = ["CONSENT_REVOKED", "DATA_EXPIRED"];

/// What a table says of each person.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct People {
    /// The file that it came from.
    pub name: String,
    /// Each identifier's values, by column. Where two rows disagree, the value is [`VARIES`].
    pub rows: BTreeMap<String, Facts>,
}

/// Why a table of people cannot be used.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum PeopleError {
    /// It is not a table.
    #[error(transparent)]
    Unreadable(#[from] ImportError),
    /// No column says who a row is about.
    #[error("it needs a column called participant, and has {}", .0.join(", "))]
    NoIdentifier(Vec<String>),
    /// Two columns would have one name in a formula.
    #[error("it has two columns called {0:?}")]
    RepeatedColumn(String),
    /// It has only a header, or only identifiers.
    #[error("it has no values beside the identifiers")]
    Empty,
    /// It is about other people.
    #[error("none of its identifiers, such as {theirs:?}, is a participant's, such as {ours:?}")]
    Strangers {
        /// One in the table.
        theirs: String,
        /// One in the trials.
        ours: String,
    },
}

impl People {
    /// Reads any kind of table that results may come in.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, PeopleError> {
        let TextTable { columns, rows } = read_text_table(name, bytes)?;
        let place = |name: &&str| columns.iter().position(|column| same_name(column, name));
        let Some(identifier) = IDENTIFIERS.iter().find_map(place) else {
            return Err(PeopleError::NoIdentifier(columns));
        };
        let columns: Vec<String> = columns.iter().map(|title| column_name(title)).collect();
        let mut seen = HashSet::new();
        let mut named = columns.iter().filter(|column| !column.is_empty());
        if let Some(repeated) = named.find(|column| !seen.insert(column.replace('_', ""))) {
            return Err(PeopleError::RepeatedColumn(repeated.clone()));
        }
        let mut people = Self { name: name.into(), rows: BTreeMap::new() };
        for mut row in rows.into_iter().filter(|row| !row[identifier].is_empty()) {
            let facts = people.rows.entry(std::mem::take(&mut row[identifier])).or_default();
            for (column, value) in columns.iter().zip(row) {
                if !column.is_empty() && !value.is_empty() && !WITHHELD.contains(&value.as_str()) {
                    let known = facts.entry(column.clone()).or_insert_with(|| value.clone());
                    if !same_value(known, &value) {
                        VARIES.clone_into(known);
                    }
                }
            }
        }
        if people.rows.values().all(Facts::is_empty) { Err(PeopleError::Empty) } else { Ok(people) }
    }

    /// The row of each participant who has one.
    ///
    /// A spreadsheet changes letter case and drops leading zeros, so a row may differ in those,
    /// but only where that cannot confuse two people.
    pub(crate) fn join<'a>(
        &'a self,
        participants: impl Iterator<Item = &'a str>,
    ) -> HashMap<&'a str, &'a Facts> {
        let participants: HashSet<&str> = participants.collect();
        let ours = unambiguous(participants.iter().copied());
        let theirs = unambiguous(self.rows.keys().map(String::as_str));
        let row = |participant: &'a str| {
            let respelled = || {
                let key = loosely(participant);
                self.rows.get(ours.get(&key)?.and(*theirs.get(&key)?)?)
            };
            Some((participant, self.rows.get(participant).or_else(respelled)?))
        };
        participants.iter().copied().filter_map(row).collect()
    }

    /// Drops a participant's row, however it is spelled, unless it is that of somebody who `stays`.
    pub(crate) fn erase(&mut self, participant: &str, stays: impl Fn(&str) -> bool) {
        if !stays(participant) {
            let spelling = loosely(participant);
            self.rows.retain(|identifier, _| loosely(identifier) != spelling || stays(identifier));
        }
    }

    /// The table with only these participants, each under another name, and only these columns.
    pub(crate) fn extract<'a>(
        &'a self,
        participants: impl Iterator<Item = &'a str>,
        rename: impl Fn(&'a str) -> &'a str,
        is_kept: impl Fn(&str) -> bool,
    ) -> Self {
        let row = |(participant, facts): (&'a str, &Facts)| {
            let kept = facts.iter().filter(|(column, _)| is_kept(column));
            (rename(participant).into(), kept.map(|(a, b)| (a.clone(), b.clone())).collect())
        };
        let rows = self.join(participants).into_iter().map(row).collect();
        Self { name: "The table of people".into(), rows }
    }
}

/// A title as a formula would name it: "Country of birth" is `country_of_birth`.
fn column_name(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase()
}

fn loosely(identifier: &str) -> String {
    let is_number = identifier.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { identifier.trim_start_matches('0').into() } else { identifier.to_lowercase() }
}

/// Each loose spelling, with its identifier if only one has it.
fn unambiguous<'a>(identifiers: impl Iterator<Item = &'a str>) -> HashMap<String, Option<&'a str>> {
    let mut spellings = HashMap::new();
    for identifier in identifiers {
        spellings
            .entry(loosely(identifier))
            .and_modify(|one| *one = None)
            .or_insert(Some(identifier));
    }
    spellings
}
