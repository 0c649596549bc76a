//! A table with a row for each person, such as Prolific's demographic export.

use std::collections::{BTreeMap, BTreeSet};

use import::{Mark, Naming, Text, TextTable, cell};
use serde::{Deserialize, Deserializer, Serialize};

/// The [study](PeopleTable::study) of a table whose identifiers mean the same people in all.
pub const ALL_STUDIES: &str = "all";
/// What Prolific writes in place of each value of somebody who returned their submission.
const CONSENT_REVOKED: &str = "CONSENT_REVOKED";

/// What a table says of each person, and how it is joined to their answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PeopleTable {
    /// The file or sheet that it came from.
    pub name: String,
    /// The column that names people, once that is settled.
    pub id_column: Option<Text>,
    /// The study or dataset that it is about, where two have the same identifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub study: Option<Text>,
    /// The study to whose participants it was first joined. Somebody who returned their submission
    /// withdrew from that one, and may well finish another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_study: Option<Text>,
    /// The names of its columns.
    pub columns: Vec<Text>,
    /// Its rows.
    pub rows: Vec<Vec<Text>>,
    /// Stands for those who returned their submission, once their rows are gone.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub returned: BTreeSet<Mark>,
}

impl From<TextTable> for PeopleTable {
    fn from(TextTable { name, columns, rows }: TextTable) -> Self {
        Self { name, columns, rows, ..Self::default() }
    }
}

/// Whether Prolific wrote this in place of a value that it may no longer give.
pub(crate) fn is_withheld(value: &str) -> bool {
    value == CONSENT_REVOKED || value == "DATA_EXPIRED"
}

/// An identifier without what a spreadsheet, pandas or BIDS does to it: `sub-007` and `7.0` are `7`.
pub(crate) fn loosely(id: &str) -> String {
    let id = id.strip_prefix("sub-").unwrap_or(id);
    let whole = id.strip_suffix(".0").unwrap_or(id);
    let is_number = whole.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { whole.trim_start_matches('0').into() } else { id.to_lowercase() }
}

/// What stands in [`PeopleTable::returned`] for an identifier.
pub(crate) fn returned_mark(id: &str) -> Mark {
    Mark::of_name(format!("returned\n{}", loosely(id)))
}

impl PeopleTable {
    pub(crate) fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", Text::as_str)
    }

    /// The place of a column, however its name is spelled.
    pub fn place_of(&self, column: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|title| title == column);
        exact.or_else(|| self.columns.iter().position(|title| cell::same_name(title, column)))
    }

    /// The place of its [`id_column`](Self::id_column).
    pub(crate) fn chosen_column(&self) -> Option<usize> {
        self.place_of(self.id_column.as_ref()?)
    }

    /// The same or, until that is settled, the place of a column whose title says it names people.
    fn naming_column(&self) -> Option<usize> {
        let is_plain = |title: &Text| Naming::of(title) == Naming::Plainly;
        self.chosen_column().or_else(|| self.columns.iter().position(is_plain))
    }

    /// The marks of those who returned their submission.
    pub(crate) fn withdrawn(&self) -> BTreeSet<Mark> {
        let mut marks = self.returned.clone();
        let Some(id) = self.naming_column() else { return marks };
        let status = self.place_of("status");
        for (row, cells) in self.rows.iter().enumerate() {
            let status = status.map_or("", |status| self.cell(row, status));
            let has_returned = status.eq_ignore_ascii_case("returned")
                || cells.iter().any(|value| value == CONSENT_REVOKED);
            if has_returned && !self.cell(row, id).is_empty() {
                marks.insert(returned_mark(self.cell(row, id)));
            }
        }
        marks
    }

    /// Drops all other rows, but not the record of who returned their submission.
    pub(crate) fn keep_rows(&mut self, kept: &BTreeSet<usize>) {
        self.returned = self.withdrawn();
        self.rows = kept.iter().map(|&row| std::mem::take(&mut self.rows[row])).collect();
    }

    /// Drops the rows of an identifier, but for any spelling of it that `is_another_s`. Says whether
    /// there were any.
    pub(crate) fn forget(&mut self, id: &str, is_another_s: impl Fn(&str) -> bool) -> bool {
        let Some(column) = self.naming_column() else { return false };
        let stays = |&row: &usize| {
            let own = self.cell(row, column);
            loosely(own) != loosely(id) || is_another_s(own)
        };
        let kept = BTreeSet::from_iter((0..self.rows.len()).filter(stays));
        let had_any = kept.len() < self.rows.len();
        self.keep_rows(&kept);
        had_any
    }

    /// Whether it is the same file as an `earlier` table, perhaps with more columns.
    pub(crate) fn is_newer(&self, earlier: &Self) -> bool {
        self.name == earlier.name && earlier.columns.iter().all(|own| self.columns.contains(own))
    }

    /// Whether it is the same file as an `earlier` table, which the user now joins by another column.
    pub(super) fn rejoins(&self, earlier: &Self) -> bool {
        let columns = self.id_column.as_ref().zip(earlier.id_column.as_ref());
        self.is_newer(earlier) && columns.is_some_and(|(new, old)| !cell::same_name(new, old))
    }

    /// Whether it has every row and every withdrawal of `other`, joined in the same way.
    pub(super) fn says_all_of(&self, other: &Self) -> bool {
        let has_rows = other.rows.is_empty()
            || (&self.columns, &self.rows) == (&other.columns, &other.rows)
                && other.id_column.as_ref().is_none_or(|_| other.id_column == self.id_column);
        let covers_all = self.study.is_none() && other.rows.is_empty();
        let is_about_them = covers_all || other.study.is_none() || other.study == self.study;
        has_rows && is_about_them && self.withdrawn().is_superset(&other.withdrawn())
    }

    /// Just its record of who returned their submission, if anybody did.
    pub(super) fn withdrawals(&self) -> Option<Self> {
        let (name, returned) = (self.name.clone(), self.withdrawn());
        let study = self.study.clone().or_else(|| self.first_study.clone());
        (!returned.is_empty()).then(|| Self { name, study, returned, ..Self::default() })
    }
}

/// Reads `people`, which in version 1 was one table, with its rows by identifier.
pub(super) fn tables<'de, D: Deserializer<'de>>(people: D) -> Result<Vec<PeopleTable>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum People {
        Several(Vec<PeopleTable>),
        One { name: String, rows: BTreeMap<Text, BTreeMap<Text, Text>> },
    }
    Ok(match Option::deserialize(people)? {
        None => Vec::new(),
        Some(People::Several(tables)) => tables,
        Some(People::One { name, rows }) => vec![of_version_1(name, &rows)],
    })
}

fn of_version_1(name: String, people: &BTreeMap<Text, BTreeMap<Text, Text>>) -> PeopleTable {
    let titles = BTreeSet::from_iter(people.values().flat_map(BTreeMap::keys));
    let row = |(id, values): (&Text, &BTreeMap<Text, Text>)| {
        let cells = titles.iter().map(|&title| values.get(title).cloned().unwrap_or_default());
        [id.clone()].into_iter().chain(cells).collect()
    };
    let id_column = Text::from("participant");
    PeopleTable {
        name,
        columns: [&id_column].into_iter().chain(titles.iter().copied()).cloned().collect(),
        rows: people.iter().map(row).collect(),
        id_column: Some(id_column),
        study: Some(ALL_STUDIES.into()),
        ..PeopleTable::default()
    }
}
