//! What one of the user's files holds: tables, and perhaps a study file or an analysis.

use std::io::{Cursor, Read};

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use crate::cohort::{Analysis, MAX_ANALYSIS_BYTES};
use crate::import::{self, Mapping, Problem, Table, decode};
use crate::study_file::read_study;

const ANALYSIS_FILE: &str = "analysis.json";
const STUDY_FILE: &str = "study.json";

/// What one file held.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    /// Its tables.
    pub tables: Vec<Table>,
    /// Its analyses, by path.
    pub(crate) analyses: Vec<(String, Analysis)>,
    pub(crate) studies: Vec<serde_json::Value>,
}

impl Contents {
    /// Reads a file, or says why it could not be opened.
    pub fn read(name: &str, bytes: Result<Vec<u8>, Problem>, mappings: &[Mapping]) -> Self {
        let mut contents = Self::default();
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(problem) => return Self { tables: vec![Table::failed(name, problem)], ..contents },
        };
        contents.tables = import::read(name, &bytes, mappings);
        contents.take(name, &bytes);
        if let Some(mut zip) = bytes
            .starts_with(b"PK")
            .then(|| ZipArchive::new(Cursor::new(&bytes)))
            .and_then(Result::ok)
        {
            // These have been unpacked once, so they are within the importer's limits.
            let read = contents.tables.iter().map(|table| table.summary.name.clone());
            for path in Vec::from_iter(
                read.filter(|path| [ANALYSIS_FILE, STUDY_FILE].contains(&split(path).1)),
            ) {
                let inside = path.get(name.len() + 1..).unwrap_or_default();
                let mut bytes = Vec::new();
                if zip.by_name(inside).is_ok_and(|entry| {
                    entry.take(MAX_ANALYSIS_BYTES + 1).read_to_end(&mut bytes).is_ok()
                }) {
                    contents.take(&path, &bytes);
                }
            }
        }
        contents
    }

    /// Whether it holds a study file or an analysis.
    pub fn has_settings(&self) -> bool {
        !self.studies.is_empty() || !self.analyses.is_empty()
    }

    /// Whether any of its tables has answers.
    pub fn has_answers(&self) -> bool {
        self.tables.iter().any(|table| !table.sessions.is_empty())
    }

    /// Notes a file that is a study or an analysis. An analysis is then not listed as a table.
    fn take(&mut self, path: &str, bytes: &[u8]) {
        let (file, is_own) = (split(path).1, |table: &Table| table.summary.name == path);
        if !file.ends_with(".json")
            || self.tables.iter().any(|t| is_own(t) && !t.sessions.is_empty())
        {
            return;
        }
        // A browser saves a second copy as "analysis (1).json".
        let problem = if file.starts_with("analysis") {
            match Analysis::from_bytes(bytes) {
                Ok(analysis) => {
                    self.analyses.push((path.into(), analysis));
                    None
                }
                Err(error) if file == ANALYSIS_FILE => Some(Problem::unreadable(error)),
                Err(_) => return,
            }
        } else if let Some(study) = study_in(bytes) {
            self.studies.push(study);
            Some(Problem::StudyFile)
        } else {
            return;
        };
        self.tables.retain(|table| !is_own(table));
        self.tables.extend(problem.map(|problem| Table::failed(path, problem)));
    }
}

fn study_in(bytes: &[u8]) -> Option<serde_json::Value> {
    read_study(bytes).ok()?;
    serde_json::from_str(&decode(bytes).ok()?).ok()
}

/// A path's folder, with its last slash, and its file.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
