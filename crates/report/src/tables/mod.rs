//! Tables for R, pandas and Excel.

mod long;
mod models;
mod observers;
mod values;

use cohort::{Cohort, Observer};
use experiment::Cell;
use fit::FORMAT_VERSION;

pub use long::long_csv;
pub use models::models_csv;
pub use observers::{observers_csv, priors_csv, rows_csv};
pub use values::Values;

/// Fills one column of an observer's row.
type Read = for<'a> fn(&'a Cohort, &'a Observer) -> Cell<'a>;

pub const EMPTY: Cell = Cell::Text("");

/// The columns that say who a row is about, at the start of every table of observers.
const IDENTITY: [(&str, Read); 7] = [
    ("format_version", |_, _| number(FORMAT_VERSION.into())),
    ("id", |_, observer| Cell::Text(&observer.id)),
    ("participant", |cohort, observer| Cell::Text(&cohort.participant(observer).name)),
    ("study", |cohort, observer| Cell::Text(cohort.participant(observer).person.study())),
    ("simulated", |_, observer| flag(observer.is_simulated())),
    ("excluded", |_, observer| flag(observer.exclusion.is_some())),
    ("exclusion_reason", |_, observer| {
        observer.exclusion.as_ref().map_or(EMPTY, |why| Cell::Owned(why.to_string()))
    }),
];

/// A user's column name, changed if it is `taken`.
fn title<'a>(name: &str, mut taken: impl Iterator<Item = &'a str>) -> String {
    if taken.any(|other| other == name) { format!("{name}_original") } else { name.into() }
}

fn flags(observer: &Observer) -> Cell<'static> {
    Cell::Plain(Vec::from_iter(observer.flags.iter().map(|flag| flag.name())).join(" "))
}

/// Seven significant digits: more than any estimate has, and few enough to read.
pub fn number(value: f64) -> Cell<'static> {
    let exact = value.fract() == 0.0;
    Cell::Plain(if exact { (value + 0.0).to_string() } else { (value as f32).to_string() })
}

fn optional(value: Option<impl Into<f64>>) -> Cell<'static> {
    value.map_or(EMPTY, |value| number(value.into()))
}

pub fn flag(value: bool) -> Cell<'static> {
    Cell::Text(if value { "1" } else { "0" })
}

fn end(interval: Option<[f64; 2]>, index: usize) -> Option<f64> {
    interval.map(|ends| ends[index])
}
