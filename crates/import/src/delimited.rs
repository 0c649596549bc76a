use std::collections::BTreeMap;

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::cell;
use crate::cells::Cells;
use crate::error::{ImportError, Place, Problem};
use crate::padded::{self, Padded};
use crate::rows::{RowReader, Visit};

/// In a tie the last wins, so the comma is last.
const SEPARATORS: [u8; 4] = *b"|\t;,";
/// The rows that decide the separator.
const SAMPLE_ROWS: usize = 20;

/// CSV, TSV or padded text.
pub struct Delimited<'a>(pub &'a str);

/// How well a separator divides the first rows. Decimal commas divide rows evenly too, but not the
/// header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Regularity {
    /// The most rows that have one number of cells.
    rows: usize,
    /// That number.
    width: usize,
    /// Whether the first of those rows holds only names.
    headed: bool,
}

impl Regularity {
    fn of(sample: &[StringRecord]) -> Option<Self> {
        let mut by_width = BTreeMap::<usize, Self>::new();
        for row in sample.iter().filter(|row| row.len() > 1) {
            let first = || Self { rows: 0, width: row.len(), headed: !has_number(row) };
            by_width.entry(row.len()).or_insert_with(first).rows += 1;
        }
        by_width.into_values().max()
    }
}

fn has_number(row: &StringRecord) -> bool {
    row.iter().flat_map(str::split_whitespace).any(|word| cell::number(word).is_some())
}

impl Delimited<'_> {
    fn reader(&self, separator: u8) -> Reader<&[u8]> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        builder.from_reader(self.0.as_bytes())
    }

    fn regularity(&self, separator: u8) -> Option<Regularity> {
        let rows = self.reader(separator).into_records().take(SAMPLE_ROWS).flatten();
        Regularity::of(&Vec::from_iter(rows))
    }

    /// The width of the rows, if padding divides them better than the `best` separator. Prose is
    /// not regular, or has no numbers.
    fn padded_width(&self, best: Option<Regularity>) -> Option<usize> {
        let lines = padded::lines(self.0).filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS);
        let rows: Vec<StringRecord> = lines.map(|line| padded::cells(line).collect()).collect();
        let own = Regularity::of(&rows)?;
        let is_table = 2 * own.rows > rows.len() && rows.iter().any(has_number);
        let is_better = best.is_none_or(|best| {
            own.rows >= best.rows && own.headed && (!best.headed || 2 * best.rows < own.rows)
        });
        (is_table && is_better).then_some(own.width)
    }

    /// Without quotation marks each line is a row, and is quickest split by [`Cells::split`].
    fn each_line(&self, separator: u8, visit: &mut Visit) -> Result<(), ImportError> {
        let (mut row, mut start) = (Cells::separated(), 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', self.0.as_bytes()).chain([self.0.len()]) {
            if start < end {
                row.split(&self.0[start..end], separator);
                visit(&row).map_err(|problem| problem.at(self.line_at(start)))?;
            }
            start = end + 1;
        }
        Ok(())
    }

    fn each_record(&self, separator: u8, visit: &mut Visit) -> Result<(), ImportError> {
        let mut reader = self.reader(separator);
        let (mut record, mut row) = (StringRecord::new(), Cells::separated());
        loop {
            let offset = reader.position().byte() as usize;
            if !reader.read_record(&mut record).map_err(Problem::unreadable)? {
                return Ok(());
            }
            row.fill(&record);
            visit(&row).map_err(|problem| problem.at(self.line_at(offset)))?;
        }
    }

    /// The line on which a row starts. The reader's own count is of the line on which it began to
    /// look, before any empty lines, and knows only line feeds.
    fn line_at(&self, offset: usize) -> Place {
        let text = self.0.as_bytes();
        let breaks = text[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let count = |end: u8| text[..offset + breaks].iter().filter(|&&byte| byte == end).count();
        Place::Line(1 + count(b'\n').max(count(b'\r')) as u64)
    }
}

impl RowReader for Delimited<'_> {
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError> {
        let tried = SEPARATORS.into_iter().map(|separator| (self.regularity(separator), separator));
        let (best, separator) =
            tried.max_by_key(|&(regularity, _)| regularity).unwrap_or((None, b','));
        if let Some(width) = self.padded_width(best) {
            return Padded { text: self.0, width }.each_row(visit);
        }
        match memchr::memchr(b'"', self.0.as_bytes()) {
            None => self.each_line(separator, visit),
            Some(_) => self.each_record(separator, visit),
        }
    }
}
