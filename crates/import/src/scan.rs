//! Finding a table's header, and reading the rows below it.

use std::collections::HashMap;

use crate::cells::Cells;
use crate::context::Context;
use crate::error::{ImportError, Problem};
use crate::layout::Layout;
use crate::limits::HEADER_ROWS;
use crate::mapping::Mapping;
use crate::mark::Mark;
use crate::row::{Content, Row};
use crate::rows::RowReader;

pub type VisitRow<'a> = dyn FnMut(Row, Content) -> Result<(), Problem> + 'a;

/// Hashes of a table's cells. Empty cells do not count, since a JSON table gains columns as results
/// are added to it.
#[derive(Default)]
pub struct Marks {
    pub table: Mark,
    /// Of the rows of each result.
    results: Vec<Mark>,
    scratch: String,
}

impl Marks {
    /// The mark of the result with this number, from 1.
    pub fn of_result(&self, number: u32) -> Mark {
        self.results.get(number as usize - 1).copied().unwrap_or_default()
    }

    /// Two results of one table are two, even if they have the very same cells.
    fn tell_twins_apart(&mut self) {
        let mut latest_twins = HashMap::new();
        for mark in &mut self.results {
            let cells = *mark;
            if let Some(twin) = latest_twins.get(&cells) {
                *mark = cells.then(*twin);
            }
            latest_twins.insert(cells, *mark);
        }
    }

    /// Adds a row, which lies in a result unless it is a title or a header.
    fn add(&mut self, cells: &Cells, result: Option<u32>) {
        self.scratch.clear();
        for cell in cells.iter().map(str::trim).filter(|cell| !cell.is_empty()) {
            match decimal_digits(cell) {
                Some([whole, ""]) => self.scratch.extend([whole, "\n"]),
                Some([whole, fraction]) => self.scratch.extend([whole, ".", fraction, "\n"]),
                None => self.scratch.extend([cell, "\n"]),
            }
        }
        let row = Mark::of_content(self.scratch.as_bytes());
        self.table = self.table.then(row);
        if let Some(number) = result {
            self.results.resize(number as usize, Mark::default());
            self.results[number as usize - 1] = self.of_result(number).then(row);
        }
    }
}

/// The digits before and after a number's decimal mark, without the zeros that a spreadsheet drops.
/// So `0.500` and `0,5` are the same cell, and a file that was saved again is the same file.
fn decimal_digits(cell: &str) -> Option<[&str; 2]> {
    let whole = cell.strip_prefix('-').unwrap_or(cell);
    let fraction = whole.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let (whole, fraction) =
        (&cell[..cell.len() - fraction.len()], fraction.strip_prefix(['.', ','])?);
    fraction
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then(|| [whole, fraction.trim_end_matches('0')])
}

/// Shows `visit` each row below a header, with what it holds.
pub fn scan<'m>(
    table: &mut dyn RowReader,
    mappings: impl IntoIterator<Item = &'m Mapping>,
    visit: &mut VisitRow,
) -> Result<Marks, ImportError> {
    let mut scanner = Scanner { mappings: mappings.into_iter().collect(), ..Scanner::default() };
    table.each_row(&mut |cells| scanner.take(cells, visit))?;
    scanner.marks.tell_twins_apart();
    match (scanner.layout, scanner.widest_title) {
        (Some(_), _) => Ok(scanner.marks),
        (None, 0) => Err(Problem::Empty.into()),
        (None, 1) => Err(Problem::Unrelated.into()),
        (None, _) => Err(Problem::NeedsMapping.into()),
    }
}

#[derive(Default)]
struct Scanner<'m> {
    mappings: Vec<&'m Mapping>,
    layout: Option<Layout<'m>>,
    context: Context,
    /// The rows so far that are not blank.
    lines: u32,
    widest_title: usize,
    marks: Marks,
}

impl Scanner<'_> {
    fn take(&mut self, cells: &Cells, visit: &mut VisitRow) -> Result<(), Problem> {
        if cells.is_blank() {
            return Ok(());
        }
        self.lines += 1;
        let is_data = self.layout.is_some() || self.find_layout(cells)?;
        let is_data = is_data && self.read(cells, visit)?;
        if self.layout.as_ref().is_none_or(|layout| layout.trial_file.is_none()) {
            self.marks.add(cells, is_data.then_some(self.context.result));
        }
        Ok(())
    }

    /// Takes the layout that a row announces, if any. Says whether the row is itself the first
    /// trial, as in a table without a header.
    fn find_layout(&mut self, cells: &Cells) -> Result<bool, Problem> {
        if self.lines as usize > HEADER_ROWS {
            return Ok(false);
        }
        self.widest_title = self.widest_title.max(cells.len());
        self.layout = Layout::under(cells, &self.mappings)?;
        if self.layout.is_some() {
            return Ok(false);
        }
        self.layout = Layout::without_header(cells, &self.mappings)?;
        Ok(self.layout.is_some())
    }

    /// Reads a row, and says whether it was one. Results that were joined end to end repeat the
    /// header, and not always with the same columns.
    fn read(&mut self, cells: &Cells, visit: &mut VisitRow) -> Result<bool, Problem> {
        let Some(layout) = &self.layout else { return Ok(false) };
        let row = Row { layout, context: &self.context, cells, line: self.lines };
        let content = row.content();
        if let Err(_) | Ok(Content::LeftOut(_)) = content {
            let repeated = *cells == layout.header;
            let next = if repeated { None } else { layout.successor(cells, &self.mappings)? };
            if repeated || next.is_some() {
                self.context = self.context.next(layout);
                self.layout = next.or(self.layout.take());
                return Ok(false);
            }
        }
        visit(row, content?)?;
        self.context.learn(layout, cells);
        Ok(true)
    }
}
