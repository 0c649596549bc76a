//! What a participant's page sends, checked before any of it is stored.

use std::collections::HashSet;

use csv::StringRecord;
use lightprior::records::unguarded;
use serde::Deserialize;

use super::refusal::{Refusal, require};

/// The most columns that a run may have.
pub const MAX_COLUMNS: usize = 200;
/// A run's name is part of a file name, where [`lightprior::records::trial_file::file_stem`] keeps
/// this many characters.
const MAX_RUN_LENGTH: usize = 40;
/// The longest name of a study, participant or column.
const MAX_NAME_BYTES: usize = 500;
const MAX_SESSION: u32 = 100;
const MAX_TRIAL: u32 = 10_000;

/// The body of `PUT api/runs/{run}`.
#[derive(Deserialize)]
pub struct Body {
    study: String,
    participant: String,
    session: u32,
    finished: bool,
    /// A trial file, with or without rows.
    trials: String,
}

/// Trials of one session of one run.
pub struct Parcel {
    pub run: String,
    pub study: String,
    pub participant: String,
    pub session: u32,
    pub finished: bool,
    pub columns: Vec<String>,
    /// Each trial's number, and its cells in the order of `columns`.
    pub rows: Vec<(u32, StringRecord)>,
}

impl Parcel {
    /// Checks that `body` is well formed, and that each of its rows belongs to it and to `run`.
    pub fn new(run: String, body: Body) -> Result<Self, Refusal> {
        let Body { study, participant, session, finished, trials } = body;
        let mut table = csv::Reader::from_reader(trials.as_bytes());
        let header = table.headers().map_err(not_csv)?;
        require(header.len() <= MAX_COLUMNS, format_args!("more than {MAX_COLUMNS} columns"))?;
        let columns = header.iter().map(String::from).collect();
        let mut parcel = Self { run, study, participant, session, finished, columns, rows: vec![] };
        parcel.check_names()?;
        parcel.rows = parcel.number_rows(table)?;
        Ok(parcel)
    }

    fn check_names(&self) -> Result<(), Refusal> {
        let plain = self.run.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        require(
            plain && self.run.len() <= MAX_RUN_LENGTH,
            format_args!("a run's name is at most {MAX_RUN_LENGTH} letters, digits or hyphens"),
        )?;
        let mut names = self.columns.iter().chain([&self.study, &self.participant]);
        require(
            names.all(|name| name.len() <= MAX_NAME_BYTES),
            format_args!("a study, participant or column has a name over {MAX_NAME_BYTES} bytes"),
        )?;
        let distinct: HashSet<_> = self.columns.iter().collect();
        require(distinct.len() == self.columns.len(), "two columns have the same name")?;
        require(
            (1..=MAX_SESSION).contains(&self.session),
            format_args!("`session` must be from 1 to {MAX_SESSION}"),
        )
    }

    fn number_rows(&self, table: csv::Reader<&[u8]>) -> Result<Vec<(u32, StringRecord)>, Refusal> {
        let session = self.session.to_string();
        let trial = self.column("trial")?;
        let constants = [
            (self.column("run")?, &self.run),
            (self.column("study")?, &self.study),
            (self.column("participant")?, &self.participant),
            (self.column("session")?, &session),
        ];
        let mut seen = HashSet::new();
        let check = |(row, record): (usize, csv::Result<StringRecord>)| {
            let cells = record.map_err(not_csv)?;
            for (column, expected) in constants {
                let (cell, name) = (&cells[column], &self.columns[column]);
                let belongs = cell == expected || unguarded(cell) == expected;
                require(belongs, format_args!("row {row} belongs to another {name}"))?;
            }
            let number = cells[trial].parse().unwrap_or(0);
            require(
                (1..=MAX_TRIAL).contains(&number),
                format_args!("`trial` in row {row} must be from 1 to {MAX_TRIAL}"),
            )?;
            require(seen.insert(number), format_args!("two rows are trial {number}"))?;
            Ok((number, cells))
        };
        (1..).zip(table.into_records()).map(check).collect()
    }

    fn column(&self, name: &str) -> Result<usize, Refusal> {
        let found = self.columns.iter().position(|column| column == name);
        found.ok_or_else(|| Refusal::Invalid(format!("`trials` has no column `{name}`")))
    }
}

fn not_csv(error: csv::Error) -> Refusal {
    Refusal::Invalid(format!("`trials` is not a table: {error}"))
}
