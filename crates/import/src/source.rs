//! All that one file holds.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Problem;
use crate::gather::gather;
use crate::mapping::Mapping;
use crate::mark::Mark;
use crate::rows::RowReader;
use crate::study_file::read_study;
use crate::table::{Table, TableKind};
use crate::text_table::TextTable;
use crate::unpack::{Item, each_item, file_name, is_list_of_files};

const EXTENSIONS: [&str; 14] = [
    "csv", "tsv", "tab", "txt", "dat", "json", "jsonl", "ndjson", "xlsx", "xlsm", "xls", "ods",
    "zip", "jrzip",
];

/// What one file holds. A zip has a table for each file in it, and a workbook one for each sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The file's name.
    pub name: String,
    /// Its tables, with those that gave no answers.
    pub tables: Vec<Table>,
    /// Those of them that have a row for each person.
    pub people: Vec<TextTable>,
    /// The settings that it holds.
    pub documents: Vec<Document>,
}

/// A JSON file that says how to read or analyse answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// The file's name, followed by the path inside it.
    pub name: String,
    /// What it says that it is.
    pub kind: DocumentKind,
    /// Its text.
    pub json: String,
}

/// What a [`Document`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DocumentKind {
    /// A study file.
    Study,
    /// A mapping.
    Mapping,
    /// An `analysis.json`.
    Analysis,
    /// The list that a command keeps in its folder, as it is if the command was killed while it
    /// moved files in. Old and new files are then mixed.
    CutOff,
}

/// Whether a file in a folder or an archive is worth opening, by its name. Office's lock files,
/// JATOS's `metadata.json`, our figures' captions and hidden files other than our own lists are not.
pub fn is_wanted(path: &str) -> bool {
    let name = file_name(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let incidental = name.starts_with('.')
        || name.starts_with("~$")
        || ["metadata.json", "captions.txt"].contains(&name);
    is_list_of_files(path)
        || !incidental && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Source {
    /// Reads a file of any supported kind, or records why it could not be opened. Each table is
    /// read through the one of `mappings` that fits it, or else as one of our own.
    pub fn read(name: &str, bytes: Result<&[u8], Problem>, mappings: &[Mapping]) -> Self {
        let mut source = Self { name: name.into(), ..Self::default() };
        match bytes {
            Err(problem) => source.tables.push(Table::failed(name, problem)),
            Ok(bytes) => each_item(name, bytes, &mut |name, item| match item {
                Item::Table { rows, bytes } => source.add_table(name, rows, bytes, mappings),
                Item::Object(json) => source.add_object(name, json),
                Item::Failed(problem) => source.tables.push(Table::failed(name, problem)),
            }),
        }
        source
    }

    /// Whether other mappings could change what it holds.
    pub fn is_mappable(&self) -> bool {
        self.tables.iter().any(|table| !table.kind.is_some_and(TableKind::is_ours))
    }

    fn add_table(&mut self, name: &str, rows: &mut dyn RowReader, bytes: &[u8], all: &[Mapping]) {
        let mut table = gather(name, rows, all);
        if table.kind == Some(TableKind::Exported) {
            // A dataset's analysis lists its data files by their hashes.
            table.mark = Mark::of_name(bytes);
        }
        if table.problem() == Some(&Problem::NeedsMapping)
            && let Ok(people) = TextTable::of(name, rows)
            && people.has_a_row_for_each_person()
        {
            self.people.push(people);
            table = Table::failed(name, Problem::People);
        }
        self.tables.push(table);
    }

    fn add_object(&mut self, name: &str, json: &str) {
        match kind_of(name, json) {
            Some(kind) => {
                self.documents.push(Document { name: name.into(), kind, json: json.into() })
            }
            None if is_list_of_files(name) => {}
            None => self.tables.push(Table::failed(name, Problem::Unrelated)),
        }
    }
}

fn kind_of(name: &str, json: &str) -> Option<DocumentKind> {
    let keys: Value = serde_json::from_str(json).ok()?;
    let has = |key| keys.get(key).is_some();
    if is_list_of_files(name) {
        return has("arriving").then_some(DocumentKind::CutOff);
    }
    // One that was written by hand need not say what it is, since every key is optional.
    if has("software") && !has("observers") || file_name(name).starts_with("analysis") {
        return Some(DocumentKind::Analysis);
    }
    if keys["angle"].is_object() {
        return Some(DocumentKind::Mapping);
    }
    read_study(json.as_bytes()).is_ok().then_some(DocumentKind::Study)
}
