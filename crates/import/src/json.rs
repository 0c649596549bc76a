use std::collections::HashMap;
use std::mem;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::cells::Cells;
use crate::error::{ImportError, Place, Problem};
use crate::limits::{
    self, MAX_COLUMNS, MAX_FILE_BYTES, MAX_JSON_BYTES, MAX_JSON_CELLS, MAX_JSON_MARKS,
};
use crate::rows::{RowReader, Visit};

/// Keys under which tools put their list of trials.
const WRAPPERS: [&str; 4] = ["trials", "data", "rows", "records"];
/// The longest name, such as `url.srid`, whose nested values get columns of their own.
const LONGEST_PATH: usize = 100;

/// JSON objects as rows: in a list, in several lists one after another, or one to a line.
#[derive(Default)]
pub struct Json {
    /// Every key, with its place in order of first appearance.
    columns: HashMap<String, usize>,
    /// The lists that each start a line. Each gets the header anew.
    results: Vec<Vec<Object>>,
    /// Whether one of them was left unclosed.
    broken_off: bool,
    rows: u64,
    /// The text in all the rows. They share their wrappers' values, so the file does not bound it.
    text_bytes: u64,
}

/// A row, or a wrapper whose cells stand in each row inside it that lacks them.
struct Object {
    cells: Vec<(usize, String)>,
    inside: Vec<Object>,
}

impl Json {
    /// Whether `text` starts as JSON does, and not as a title in brackets.
    pub fn recognises(text: &str) -> bool {
        let mut marks = text.chars().filter(|c| !c.is_whitespace());
        matches!((marks.next(), marks.next()), (Some('['), Some('{' | '[' | ']')) | (Some('{'), _))
    }

    /// The rows in `text`, unless it is one lone object: a study file, a mapping or the like.
    pub fn parse(text: &str) -> Result<Option<Self>, Problem> {
        limits::check_bytes(text.len() as u64, MAX_JSON_BYTES, "of JSON")?;
        let marks = text.bytes().filter(|byte| b",[{".contains(byte)).count();
        limits::check(marks as u64, MAX_JSON_MARKS, "commas and opening brackets in JSON")?;
        let mut json = Self::default();
        let is_whole = Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|v| v.is_ok());
        // JATOS starts each result on a new line, even if the one before it broke off.
        let ends = text.match_indices("\n[").map(|(at, _)| at).filter(|_| !is_whole);
        let mut start = 0;
        for end in ends.chain([text.len()]) {
            json.read(text[start..end].trim_end()).map_err(|error| {
                let line = text[..start].matches('\n').count() + error.line();
                let error = error.to_string();
                let cause = error.rsplit_once(" at line").map_or(&*error, |(cause, _)| cause);
                Problem::Unreadable(format!("{cause} at line {line}"))
            })?;
            start = end;
        }
        let lone = json.rows == 1 && text.trim_start().starts_with('{');
        match (lone, json.rows) {
            (true, _) => Ok(None),
            (_, 0) if json.broken_off => {
                Err(Problem::unreadable("it breaks off before its first record ends"))
            }
            _ => Ok(Some(json)),
        }
    }

    /// Adds the values in `text`, the last of which may break off.
    fn read(&mut self, text: &str) -> serde_json::Result<()> {
        let mut values = Deserializer::from_str(text).into_iter();
        loop {
            let rest = &text[values.byte_offset()..];
            let (space, rest) = rest.split_at(rest.len() - rest.trim_start().len());
            let (value, is_whole) = match values.next() {
                None => return Ok(()),
                Some(Ok(value)) => (value, true),
                Some(Err(error))
                    if error.is_eof() && (rest.starts_with('[') || !rest.contains('\n')) =>
                {
                    (whole_items(rest), false)
                }
                Some(Err(error)) => return Err(error),
            };
            let (rows_before, mut objects) = (self.rows, Vec::new());
            self.collect(value, 0, &mut objects);
            // A record to a line, even in a list of its own, is one result that goes on.
            let is_result = space.contains('\n') && (self.rows - rows_before > 1 || !is_whole);
            match self.results.last_mut() {
                Some(result) if !is_result => result.extend(objects),
                _ => self.results.push(objects),
            }
            if !is_whole {
                self.broken_off = true;
                return Ok(());
            }
        }
    }

    /// Adds the objects in `value`, whose wrappers hold `wrapper_bytes` of text.
    fn collect(&mut self, value: Value, wrapper_bytes: u64, objects: &mut Vec<Object>) {
        let mut record = match value {
            Value::Object(record) => record,
            Value::Array(items) => {
                return items
                    .into_iter()
                    .for_each(|item| self.collect(item, wrapper_bytes, objects));
            }
            _ => return,
        };
        let is_table = |value: &Value| value.get(0).is_some_and(Value::is_object);
        let wrapper = WRAPPERS.into_iter().find(|&key| record.get(key).is_some_and(is_table));
        let list = wrapper.and_then(|key| record.shift_remove(key));
        let mut cells = Vec::with_capacity(record.len());
        for (key, value) in record {
            self.nested_cells(&key, &value, &mut cells);
            if list.is_none() || !(value.is_array() || value.is_object()) {
                cells.extend(self.cell(key, value));
            }
        }
        let bytes = wrapper_bytes + cells.iter().map(|(_, text)| text.len() as u64).sum::<u64>();
        let mut inside = Vec::new();
        match list {
            Some(list) => self.collect(list, bytes, &mut inside),
            None => (self.rows, self.text_bytes) = (self.rows + 1, self.text_bytes + bytes),
        }
        objects.push(Object { cells, inside });
    }

    /// Gives each single value nested in `value` a column, named by its path, while there is room.
    fn nested_cells(&mut self, path: &str, value: &Value, cells: &mut Vec<(usize, String)>) {
        let Some(object) = value.as_object().filter(|_| path.len() <= LONGEST_PATH) else { return };
        for (key, value) in object {
            let path = format!("{path}.{key}");
            let has_room = self.columns.len() < MAX_COLUMNS as usize / 2;
            if value.is_object() {
                self.nested_cells(&path, value, cells);
            } else if !value.is_array() && (has_room || self.columns.contains_key(&path)) {
                cells.extend(self.cell(path, value.clone()));
            }
        }
    }

    /// A value's column and text. Null makes a column, but fills no cell.
    fn cell(&mut self, key: String, value: Value) -> Option<(usize, String)> {
        let next = self.columns.len();
        let column = *self.columns.entry(key).or_insert(next);
        match value {
            Value::Null => None,
            Value::String(text) => Some((column, text)),
            other => Some((column, other.to_string())),
        }
    }
}

impl Object {
    /// Shows `visit` each of its rows, written over `row`, which is left as it was.
    fn each_row<'a>(
        &'a self,
        row: &mut [&'a str],
        visit: &mut dyn FnMut(&[&str]) -> Result<(), ImportError>,
    ) -> Result<(), ImportError> {
        let hidden = self.cells.iter().map(|(at, text)| (*at, mem::replace(&mut row[*at], text)));
        let hidden: Vec<_> = hidden.collect();
        if self.inside.is_empty() {
            visit(row)?;
        }
        self.inside.iter().try_for_each(|object| object.each_row(row, visit))?;
        hidden.into_iter().rev().for_each(|(at, text)| row[at] = text);
        Ok(())
    }
}

impl RowReader for Json {
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError> {
        let width = self.columns.len();
        limits::check(width as u64, MAX_COLUMNS, "columns")?;
        limits::check(width as u64 * self.rows, MAX_JSON_CELLS, "cells")?;
        limits::check_bytes(self.text_bytes, MAX_FILE_BYTES, "of text in a JSON file's rows")?;
        let mut cells = vec![""; width];
        self.columns.iter().for_each(|(name, &at)| cells[at] = name);
        let (header, mut row, mut number) = (Cells::from_iter(&cells), Cells::default(), 0);
        cells.fill("");
        for objects in self.results.iter().filter(|objects| !objects.is_empty()) {
            visit(&header)?;
            let mut show = |cells: &[&str]| {
                row.fill(cells);
                number += 1;
                visit(&row).map_err(|problem| problem.at(Place::Record(number)))
            };
            objects.iter().try_for_each(|object| object.each_row(&mut cells, &mut show))?;
        }
        Ok(())
    }

    fn marks_results(&self) -> bool {
        true
    }

    fn note(&self) -> Option<&'static str> {
        self.broken_off.then_some(
            "a result breaks off, as when someone leaves early. Its whole records were read.",
        )
    }
}

/// The items that are whole in a list that breaks off.
fn whole_items(list: &str) -> Value {
    let (mut items, mut rest) = (Vec::new(), list.strip_prefix('['));
    while let Some(text) = rest {
        let mut values = Deserializer::from_str(text).into_iter();
        items.extend(values.next().and_then(Result::ok));
        rest = text[values.byte_offset()..].trim_start().strip_prefix(',');
    }
    Value::Array(items)
}
