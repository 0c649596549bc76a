//! Runs and their trials in the database.

use lightprior::records::trial_file::file_stem;
use lightprior::records::{Cell, TableWriter, unguarded};
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use crate::serve::parcel::{MAX_COLUMNS, Parcel};
use crate::serve::refusal::{Refusal, require};
use crate::serve::secret::Bearer;

/// How far one session of one run has got.
#[derive(Serialize)]
pub struct Progress {
    study: String,
    participant: String,
    run: String,
    session: u32,
    trials: u32,
    finished: bool,
    started_at_s: i64,
    updated_at_s: i64,
}

/// One run's trials, ready to save.
pub struct TrialFile {
    pub name: String,
    pub csv: String,
    pub trials: usize,
}

/// Stores the trials in `parcel` that are new. The first parcel claims its run for `owner`.
pub fn add(database: &Connection, owner: Bearer, parcel: &Parcel) -> Result<(), Refusal> {
    let (run, columns) = claim(database, owner, parcel)?;
    let columns = widen(database, run, columns, parcel)?;
    let sources: Vec<_> =
        columns.iter().map(|name| parcel.columns.iter().position(|sent| sent == name)).collect();
    let mut insert =
        database.prepare_cached("INSERT INTO trials VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")?;
    for (trial, row) in &parcel.rows {
        let cells: Vec<_> = sources.iter().map(|source| source.map_or("", |at| &row[at])).collect();
        insert.execute(params![run, parcel.session, trial, to_json(&cells)?])?;
    }
    let mut note = database.prepare_cached(
        "INSERT INTO sessions (run, session, finished) VALUES (?, ?, ?) ON CONFLICT DO UPDATE
         SET finished = finished OR excluded.finished, updated_at_s = excluded.updated_at_s",
    )?;
    note.execute(params![run, parcel.session, parcel.finished])?;
    Ok(())
}

/// The id and columns of the parcel's run, if that is new or is `owner`'s.
fn claim(
    database: &Connection,
    owner: Bearer,
    Parcel { run, study, participant, columns, .. }: &Parcel,
) -> Result<(i64, Vec<String>), Refusal> {
    let mut find = database.prepare_cached(
        "SELECT id, columns, secret_sha256 = ?2, name = ?1 COLLATE BINARY AND study = ?3
         AND participant = ?4 FROM runs WHERE name = ?1",
    )?;
    let found = find.query_one(params![run, owner.0, study, participant], |row| row.try_into());
    match found.optional()? as Option<(i64, String, bool, bool)> {
        Some((_, _, false, _)) => Err(Refusal::NotYours),
        Some((_, _, true, false)) => Err(Refusal::Renamed),
        Some((id, known, true, true)) => {
            Ok((id, serde_json::from_str(&known).map_err(Refusal::failure)?))
        }
        None => {
            let mut insert =
                database.prepare_cached("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?)")?;
            let id = insert.insert(params![run, owner.0, study, participant, to_json(columns)?])?;
            Ok((id, columns.clone()))
        }
    }
}

/// Adds the parcel's new columns to its run. A release between two sessions may bring some.
fn widen(
    database: &Connection,
    run: i64,
    known: Vec<String>,
    parcel: &Parcel,
) -> Result<Vec<String>, Refusal> {
    let new: Vec<_> = parcel.columns.iter().filter(|name| !known.contains(name)).cloned().collect();
    if new.is_empty() {
        return Ok(known);
    }
    let all = [known, new].concat();
    require(all.len() <= MAX_COLUMNS, format_args!("the run has over {MAX_COLUMNS} columns"))?;
    database.execute("UPDATE runs SET columns = ? WHERE id = ?", params![to_json(&all)?, run])?;
    Ok(all)
}

fn to_json(list: &[impl Serialize]) -> Result<String, Refusal> {
    serde_json::to_string(list).map_err(Refusal::failure)
}

/// Every session that has started, the most recently heard from first.
pub fn progress(database: &Connection) -> rusqlite::Result<Vec<Progress>> {
    let mut query = database.prepare_cached(
        "SELECT study, participant, name, session,
            (SELECT count(*) FROM trials t WHERE t.run = s.run AND t.session = s.session),
            finished, started_at_s, updated_at_s
         FROM sessions s JOIN runs ON id = run ORDER BY updated_at_s DESC, id DESC, session DESC",
    )?;
    let rows = query.query_map([], |row| {
        let (study, participant, run, session, trials, finished, started_at_s, updated_at_s) =
            row.try_into()?;
        Ok(Progress {
            study,
            participant,
            run,
            session,
            trials,
            finished,
            started_at_s,
            updated_at_s,
        })
    })?;
    rows.collect()
}

/// Hands `save` the file of each run that has trials, one at a time, from one snapshot.
pub fn for_each_file(
    database: &Connection,
    mut save: impl FnMut(TrialFile) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut query =
        database.prepare("SELECT id, study, participant, name, columns FROM runs ORDER BY id")?;
    let mut runs = query.query([])?;
    while let Some(row) = runs.next()? {
        let (id, study, participant, run, columns): (i64, String, String, String, String) =
            row.try_into()?;
        let name = format!("{}.csv", file_stem(&[&study, &participant, &run]));
        let file = trial_file(database, id, name, serde_json::from_str(&columns)?)?;
        if file.trials > 0 {
            save(file)?;
        }
    }
    Ok(())
}

fn trial_file(
    database: &Connection,
    run: i64,
    name: String,
    columns: Vec<String>,
) -> anyhow::Result<TrialFile> {
    let mut table = TableWriter::new(columns.iter().map(|name| unguarded(name)));
    let mut query = database
        .prepare_cached("SELECT cells FROM trials WHERE run = ? ORDER BY session, trial")?;
    let (mut rows, mut trials) = (query.query([run])?, 0);
    while let Some(row) = rows.next()? {
        let mut cells: Vec<String> = serde_json::from_str(row.get_ref(0)?.as_str()?)?;
        cells.resize(columns.len(), String::new());
        table.row(cells.iter().map(|cell| harmless(cell)));
        trials += 1;
    }
    Ok(TrialFile { name, csv: table.finish(), trials })
}

/// A sender's cell, which cannot be trusted to have been guarded against spreadsheets.
fn harmless(cell: &str) -> Cell<'_> {
    let negative_number = cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite);
    if negative_number { Cell::Plain(cell.into()) } else { Cell::Text(unguarded(cell)) }
}
