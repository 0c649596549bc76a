use std::borrow::Cow;

use csv::StringRecord;
use serde_json::{Deserializer, Map, Value};

use super::limits::{self, MAX_COLUMNS, MAX_FILE_BYTES, MAX_JSON_BYTES};
use super::{ImportError, Place, Problem, Table, Visit};

/// Keys under which tools put their list of trials.
const WRAPPERS: [&str; 4] = ["trials", "data", "rows", "records"];

type Record = Map<String, Value>;

/// JSON objects as rows: in a list, in several lists one after another, or one to a line.
pub struct Json(Vec<Record>);

impl Json {
    /// Whether `text` starts as JSON does, and not as a title in brackets.
    pub fn recognises(text: &str) -> bool {
        let mut marks = text.chars().filter(|c| !c.is_whitespace());
        matches!((marks.next(), marks.next()), (Some('['), Some('{' | '[' | ']')) | (Some('{'), _))
    }

    pub fn parse(text: &str) -> Result<Self, Problem> {
        limits::check_bytes(text.len() as u64, MAX_JSON_BYTES, "of JSON")?;
        let mut records = Vec::new();
        for value in Deserializer::from_str(text).into_iter() {
            collect(value.map_err(Problem::unreadable)?, &mut records);
        }
        // A lone object is a study file, a mapping or the like.
        let lone = records.len() == 1 && text.trim_start().starts_with('{');
        if lone { Err(Problem::Unrelated) } else { Ok(Self(records)) }
    }

    /// Every key, in order of first appearance.
    fn columns(&self) -> Result<Vec<&str>, Problem> {
        let mut seen = std::collections::HashSet::new();
        let keys = self.0.iter().flat_map(Map::keys).map(String::as_str);
        let columns: Vec<&str> = keys.filter(|&key| seen.insert(key)).collect();
        limits::check(columns.len() as u64, MAX_COLUMNS, "columns")?;
        limits::check(columns.len() as u64 * self.0.len() as u64, MAX_FILE_BYTES / 4, "cells")?;
        Ok(columns)
    }
}

fn collect(value: Value, records: &mut Vec<Record>) {
    let is_table = |value: &Value| value.get(0).is_some_and(Value::is_object);
    match value {
        Value::Array(items) => items.into_iter().for_each(|item| collect(item, records)),
        Value::Object(mut record) => {
            let wrapper = WRAPPERS.into_iter().find(|&key| record.get(key).is_some_and(is_table));
            match wrapper.and_then(|key| record.remove(key)) {
                Some(list) => collect(list, records),
                None => records.push(record),
            }
        }
        _ => {}
    }
}

fn text(value: Option<&Value>) -> Cow<'_, str> {
    match value {
        None | Some(Value::Null) => "".into(),
        Some(Value::String(text)) => text.into(),
        Some(other) => other.to_string().into(),
    }
}

impl Table for Json {
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError> {
        let columns = self.columns()?;
        let mut row = StringRecord::from(&columns[..]);
        visit(&row)?;
        for (record, number) in self.0.iter().zip(1..) {
            row.clear();
            columns.iter().for_each(|&column| row.push_field(&text(record.get(column))));
            visit(&row).map_err(|problem| problem.at(Place::Record(number)))?;
        }
        Ok(())
    }
}
