//! A second reading of our trial files, for a dataset that copies every column.
//!
//! An analysis keeps only some of each row in memory, so the rest must come from the file.

use crate::batch::Key;
use crate::cell;
use crate::row::{Content, Row};
use crate::scan::scan;
use crate::trial::Trial;
use crate::unpack::{Item, each_item};

/// One trial of a trial file, with all its cells.
pub struct TrialFileRow<'a> {
    /// The name of its table.
    pub table: &'a str,
    /// Whose it is.
    pub key: Key<&'a str>,
    /// What an analysis takes from it.
    pub trial: Trial,
    row: Row<'a>,
}

impl TrialFileRow<'_> {
    /// A number that changes with each header in a table, and so whenever [`place_of`] may.
    ///
    /// [`place_of`]: Self::place_of
    pub fn header_number(&self) -> u32 {
        self.row.context.header
    }

    /// Where a column lies, in a table whose user may have moved or removed some.
    pub fn place_of(&self, column: &str) -> Option<usize> {
        self.row.layout.header.iter().position(|title| cell::same_name(title, column))
    }

    /// The text at such a place.
    pub fn text(&self, at: usize) -> &str {
        cell::text(self.row.cells.get(at))
    }
}

/// Shows `visit` each trial of each of our trial files in a file, named as for
/// [`Source::read`](crate::Source::read). A table that has a fault stops there.
pub fn each_trial_file_row(name: &str, bytes: &[u8], visit: &mut dyn FnMut(TrialFileRow)) {
    each_item(name, bytes, &mut |table, item| {
        let Item::Table { rows, .. } = item else { return };
        let _ = scan(rows, None, &mut |row, content| {
            if let (Content::Trial(trial), Some(_)) = (content, row.layout.trial_file) {
                visit(TrialFileRow { table, key: row.key(), trial, row });
            }
            Ok(())
        });
    });
}
