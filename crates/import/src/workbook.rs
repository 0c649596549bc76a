use std::io::Cursor;

use calamine::{Data, Xlsx};

use crate::cells::Cells;
use crate::error::{ImportError, Place, Problem};
use crate::limits::{self, MAX_COLUMNS, MAX_FILE_BYTES};
use crate::rows::{RowReader, Visit};

/// One sheet of a workbook. It is read cell by cell, since one stray cell far from the rest would
/// make a full grid enormous.
pub struct Sheet<'a, 'b> {
    pub book: &'a mut Xlsx<Cursor<&'b [u8]>>,
    pub name: &'a str,
    /// The size of the workbook's sheets so far, as text. Cells share their strings, so the size of
    /// the file does not bound it.
    pub text_bytes: &'a mut u64,
}

impl RowReader for Sheet<'_, '_> {
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError> {
        let mut cells = self.book.worksheet_cells_reader(self.name).map_err(Problem::unreadable)?;
        let (mut row, mut row_index, mut width) = (Cells::default(), 0, 0);
        let mut texts = Vec::<String>::new();
        loop {
            let cell = cells.next_cell().map_err(Problem::unreadable)?;
            if cell.as_ref().is_none_or(|cell| cell.get_position().0 != row_index) {
                // A sheet does not store the empty cells that end a row.
                width = width.max(texts.len());
                texts.resize(width, String::new());
                row.fill(texts.drain(..));
                *self.text_bytes += width as u64;
                visit(&row).map_err(|problem| problem.at(Place::Row(u64::from(row_index) + 1)))?;
            }
            let Some(cell) = cell else { return Ok(()) };
            let (index, column) = cell.get_position();
            row_index = index;
            let text = match Data::from(cell.get_value().clone()) {
                Data::Empty => continue,
                value => value.to_string(),
            };
            limits::check(u64::from(column) + 1, MAX_COLUMNS, "columns")?;
            *self.text_bytes += text.len() as u64;
            texts.resize(texts.len().max(column as usize), String::new());
            texts.push(text);
            limits::check_bytes(*self.text_bytes, MAX_FILE_BYTES, "of text in a workbook")?;
        }
    }
}
