use crate::cells::Cells;
use crate::error::{ImportError, Place};
use crate::rows::{RowReader, Visit};

/// Text whose columns are lined up with runs of spaces or tabs, as MATLAB scripts write it.
pub struct Padded<'a> {
    pub text: &'a str,
    /// The cells in most rows.
    pub width: usize,
}

/// The cells of a line. MATLAB's `load` needs the header to be a comment.
pub fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.trim_start_matches(['%', '#']).split_whitespace().map(|cell| cell.trim_matches('"'))
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

impl RowReader for Padded<'_> {
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError> {
        let mut row = Cells::separated();
        for (line, number) in lines(self.text).zip(1..) {
            row.fill(cells(line));
            // Nothing shows which cell a short row lacks, so none of them can be trusted.
            if (1..self.width).contains(&row.len()) {
                row.fill(["NA"]);
            }
            visit(&row).map_err(|problem| problem.at(Place::Line(number)))?;
        }
        Ok(())
    }
}
