//! Rows of text, whatever kind of file they lie in.

use csv::StringRecord;

use super::error::{ImportError, Problem};

/// A table in some format.
pub trait RowReader {
    /// Shows `visit` each row in turn, and stops at the first error.
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError>;

    /// What the user should know about the table, to follow "In FILE,".
    fn note(&self) -> Option<&'static str> {
        None
    }
}

pub type Visit<'a> = dyn FnMut(&StringRecord) -> Result<(), Problem> + 'a;

/// Whether a stray separator has pushed cells past a header of `width`. In a sheet, which has no
/// separators and whose rows have no position in a text, an extra cell is only a note in the margin.
pub fn is_shifted(row: &StringRecord, width: usize) -> bool {
    row.position().is_some() && (width..row.len()).any(|at| !row[at].trim().is_empty())
}

pub fn is_blank(row: &StringRecord) -> bool {
    row.as_slice().trim().is_empty()
}
