//! Tables whose columns are not known beforehand.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::cells::Cells;
use crate::error::{ImportError, Problem};
use crate::limits::{self, HEADER_ROWS, MAX_COLUMNS, MAX_FACTS};
use crate::rows::RowReader;
use crate::unpack::{Item, each_item};
use crate::{Text, cell};

/// Any table as text, such as one with a row for each person.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextTable {
    /// The file's name, followed by the sheet's.
    pub name: String,
    /// The names of its columns.
    pub columns: Vec<Text>,
    /// Its rows, each with a cell for every column. A cell that holds no value is empty.
    pub rows: Vec<Vec<Text>>,
}

/// What a column's title says of whether it names people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// Nothing, as `age` or `Q1`.
    Silent,
    /// That it names something. A web form's `ID` counts its responses.
    Possibly,
    /// That it does, as `Participant id`.
    Plainly,
}

impl Naming {
    /// What `title` says.
    pub fn of(title: &str) -> Self {
        let key = cell::key(title);
        let ending =
            ["participant", "subject", "prolific"].iter().find_map(|s| key.strip_prefix(s));
        match (ending, &*key) {
            (Some("" | "id" | "pid" | "number" | "nr" | "no" | "code"), _) => Self::Plainly,
            (_, "id" | "pid") => Self::Possibly,
            _ => Self::Silent,
        }
    }
}

impl TextTable {
    /// Reads every table in a file of any kind that results may come in.
    pub fn read_all(name: &str, bytes: &[u8]) -> Result<Vec<Self>, ImportError> {
        let mut read = Vec::new();
        each_item(name, bytes, &mut |name, item| {
            read.push(match item {
                Item::Table { rows, .. } => Self::of(name, rows),
                Item::Object(_) => Err(Problem::Unrelated.into()),
                Item::Failed(problem) => Err(problem.into()),
            });
        });
        // A workbook may also have an empty sheet, or one of notes.
        if read.iter().any(Result::is_ok) {
            read.retain(|table| !table.as_ref().is_err_and(|error| error.problem.is_unrelated()));
        }
        read.into_iter().collect()
    }

    pub(crate) fn of(name: &str, table: &mut dyn RowReader) -> Result<Self, ImportError> {
        let mut rows = Vec::new();
        let columns = below_header(table, &mut |width, row| {
            if row.is_shifted(width) {
                return Err(Problem::ExtraCells);
            }
            rows.push((0..width).map(|at| cell::label(row.get(at)).into()).collect());
            limits::check((rows.len() * width) as u64, MAX_FACTS, "cells")
        })?;
        Ok(Self { name: name.into(), columns, rows })
    }

    /// Whether a column is called as one of people is, and differs on nearly every row. In a table
    /// of trials, each person has many rows.
    pub(crate) fn has_a_row_for_each_person(&self) -> bool {
        let best = self.columns.iter().map(|title| Naming::of(title)).max();
        match best {
            None | Some(Naming::Silent) => return false,
            // A table of trials may number them in a column called `id`.
            Some(Naming::Possibly) if self.columns.iter().any(|c| is_of_trials(c)) => return false,
            _ => {}
        }
        let is_best = |&at: &usize| Some(Naming::of(&self.columns[at])) == best;
        (0..self.columns.len()).filter(is_best).any(|at| self.mostly_differs(at))
    }

    fn mostly_differs(&self, column: usize) -> bool {
        let values = HashSet::<&Text>::from_iter(self.rows.iter().map(|row| &row[column]));
        values.len() > 1 && 4 * values.len() > 3 * self.rows.len()
    }
}

fn is_of_trials(title: &str) -> bool {
    ["trial", "angle", "rt", "key", "response"].iter().any(|word| cell::same_name(word, title))
}

/// Returns a table's header, and shows `visit` its width and each row below it.
///
/// The header is the first row that is nearly as full as any near the top. If that row holds
/// numbers, the table has no header, and its columns are named by their place from 1.
pub(crate) fn below_header(
    table: &mut dyn RowReader,
    visit: &mut dyn FnMut(usize, &Cells) -> Result<(), Problem>,
) -> Result<Vec<Text>, ImportError> {
    let mut top = Vec::new();
    table.each_row(&mut |row| {
        if top.len() < HEADER_ROWS && !row.is_blank() {
            top.push(row.clone());
        }
        limits::check(row.len() as u64, MAX_COLUMNS, "columns")
    })?;
    let fullest = top.iter().map(filled).max().ok_or(Problem::Empty)?;
    let first = top.iter().find(|row| 4 * filled(row) >= 3 * fullest).filter(|row| row.len() > 1);
    let first = first.ok_or(Problem::Unrelated)?;
    let numbers = first.iter().filter(|name| cell::number(name).is_some()).count();
    let is_headed = numbers < 2 || 2 * numbers < first.len();

    let mut is_below = false;
    table.each_row(&mut |row| {
        is_below |= row == first;
        let is_header =
            is_headed && row.iter().zip(first.iter()).all(|(a, b)| cell::same_name(a, b));
        if is_below && !is_header && !row.is_blank() {
            visit(first.len(), row)?;
        }
        Ok(())
    })?;
    let name = |(title, place): (&str, usize)| match is_headed {
        true => title.trim().into(),
        false => place.to_string().into(),
    };
    Ok(first.iter().zip(1..).map(name).collect())
}

/// The cells of a row that hold anything. R and pandas leave the first title empty, over the rows'
/// numbers, so the first cell always counts.
fn filled(row: &Cells) -> usize {
    1 + row.iter().skip(1).filter(|cell| !cell.trim().is_empty()).count()
}
