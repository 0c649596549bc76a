//! The steps of an analysis, one after another and with the defaults.

#![allow(dead_code, reason = "each file of tests takes the steps that it needs")]

use analysis::import::{Imported, Table, read};
use analysis::{Analysis, AnalysisOptions, Cohort, assess};

pub fn read_text(name: &str, csv: &str) -> Table {
    read(name, csv.as_bytes(), None).remove(0)
}

pub fn join(tables: &[Table]) -> Imported {
    join_within(tables, &[])
}

pub fn join_within(tables: &[Table], columns: &[String]) -> Imported {
    Analysis { within: columns.into(), ..Analysis::default() }.join(tables.into())
}

pub fn cohort_of(imported: &Imported, options: &AnalysisOptions) -> Cohort {
    cohort_under(Analysis { settings: options.fit, ..Analysis::default() }, imported, options)
}

pub fn cohort_under(analysis: Analysis, imported: &Imported, options: &AnalysisOptions) -> Cohort {
    let observers = imported.observers.iter().map(|data| assess(data, options)).collect();
    Cohort::new(imported, observers, *options, analysis)
}
