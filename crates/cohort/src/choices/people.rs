//! A table with a row for each person, such as Prolific's demographic export.

use std::collections::{BTreeMap, BTreeSet};

use import::{Mark, Text, TextTable};
use serde::{Deserialize, Deserializer, Serialize};

/// The [study](PeopleTable::study) of a table whose identifiers mean the same people in all.
pub const ALL_STUDIES: &str = "all";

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

impl PeopleTable {
    /// Whether it has every row and every withdrawal of `other`, joined in the same way.
    pub(super) fn says_all_of(&self, other: &Self) -> bool {
        let has_rows = other.rows.is_empty()
            || (&self.columns, &self.rows) == (&other.columns, &other.rows)
                && other.id_column.as_ref().is_none_or(|_| other.id_column == self.id_column);
        let is_about_them = other.study.is_none() || other.study == self.study;
        has_rows && is_about_them && self.withdrawn().is_superset(&other.withdrawn())
    }

    /// Just its record of who returned their submission, if anybody did.
    pub(super) fn withdrawals(&self) -> Option<Self> {
        let (name, study, returned) = (self.name.clone(), self.study.clone(), self.withdrawn());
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
        returned: BTreeSet::new(),
    }
}
