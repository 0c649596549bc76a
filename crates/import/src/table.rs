use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::error::{ImportError, NativeFormat, Problem};
use crate::left_out::LeftOut;
use crate::mark::Mark;

/// How the angles of a minimal table are understood. Nothing in such a table confirms it.
pub const ASSUMED_CONVENTION: &str = "angle_deg was assumed to be the direction of the marked disc's bright side, anticlockwise from the right, so that 90 is up. Angles measured any other way need a mapping.";

/// What one sheet or text file held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The file's name, followed by the path or sheet inside it.
    pub name: String,
    /// How its answers were read, if it has any.
    pub kind: Option<TableKind>,
    /// All its cells, whatever it is called and however it is mapped. A data file of a dataset has
    /// the hash of its bytes in place of that, and our trial files need none.
    pub mark: Mark,
    /// Its answers.
    pub batches: Vec<Arc<Batch>>,
    /// Its other rows, not counting titles, headers and empty rows.
    pub left_out: LeftOut,
    /// Why it could not be read. Such a table gives no answers: half a file is never used.
    pub error: Option<ImportError>,
    /// What the user should know about how it was read, each to follow "In FILE,".
    pub notes: Vec<String>,
}

impl Table {
    pub(crate) fn failed(name: &str, error: impl Into<ImportError>) -> Self {
        let mut error: ImportError = error.into();
        if let (Problem::Unrelated, Some(format)) = (&error.problem, NativeFormat::of_name(name)) {
            error.problem = Problem::Native(format);
        }
        Self { name: name.into(), error: Some(error), ..Self::default() }
    }

    /// Why it gave no answers, if it could not be read.
    pub fn problem(&self) -> Option<&Problem> {
        self.error.as_ref().map(|error| &error.problem)
    }
}

/// What says how a table's angles are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TableKind {
    /// This program wrote it.
    Ours,
    /// This program wrote it, as a data file of a shared dataset.
    Exported,
    /// Nothing: its columns have our names, so our convention is assumed.
    #[default]
    Minimal,
    /// A mapping.
    Mapped,
}

impl TableKind {
    /// Whether this program wrote the table, so that no mapping reads it.
    pub fn is_ours(self) -> bool {
        matches!(self, Self::Ours | Self::Exported)
    }
}
