//! Runs, and their parcels, in the database.
//!
//! A parcel that brings any new trial is kept whole, as it was sent. That is one insert for a block,
//! and it leaves merging the repeated rows to [`files`](super::files). So is the parcel that finishes
//! a session, whose last row comes again with the replies to the closing questions.

use std::collections::BTreeSet;

use experiment::SessionProgress;
use rusqlite::{Connection, OptionalExtension, params};

use super::erase;
use crate::limits::MAX_LAYOUTS;
use crate::parcel::{Body, Layout, Parcel};
use crate::refusal::{Refusal, require};
use crate::rows::Rows;
use crate::secret::Bearer;

/// What a parcel changed.
pub struct Added {
    pub is_new_run: bool,
    /// The size of its run now, if it brought a new trial.
    pub run_bytes: Option<u64>,
}

/// Stores `parcel`, unless its trials are there already. The first claims its run for `owner`.
pub fn add(database: &Connection, owner: Bearer, parcel: &Parcel) -> Result<Added, Refusal> {
    let found = find(database, owner, parcel)?;
    let run = found.map_or_else(|| claim(database, owner, parcel), Ok)?;
    let Body { session, finished, .. } = parcel.body;
    let may_add_replies =
        finished && !parcel.numbers.is_empty() && !has_finished(database, run, session)?;
    let is_news =
        receive(database, run, session, &parcel.numbers, finished)? > 0 || may_add_replies;
    let run_bytes = is_news.then(|| keep(database, run, parcel)).transpose()?;
    Ok(Added { is_new_run: found.is_none(), run_bytes })
}

fn has_finished(database: &Connection, run: i64, session: u32) -> rusqlite::Result<bool> {
    let query = "SELECT 1 FROM sessions WHERE run = ? AND session = ? AND finished";
    database.prepare_cached(query)?.exists(params![run, session])
}

/// Those of `names` that are of erased runs.
pub fn erased_among(database: &Connection, names: Vec<String>) -> rusqlite::Result<Vec<String>> {
    let mut erased = Vec::new();
    for name in names {
        if erase::was_erased(database, &name)? {
            erased.push(name);
        }
    }
    Ok(erased)
}

/// Notes that these trials of a session have arrived, and counts the new ones.
fn receive(
    database: &Connection,
    run: i64,
    session: u32,
    trials: &BTreeSet<usize>,
    finished: bool,
) -> rusqlite::Result<u32> {
    let mut find =
        database.prepare_cached("SELECT received FROM sessions WHERE run = ? AND session = ?")?;
    let received = find.query_one(params![run, session], |row| row.get(0)).optional()?;
    let mut received = received.unwrap_or_default();
    let new = mark(&mut received, trials);
    let mut note = database.prepare_cached(
        "INSERT INTO sessions (run, session, trials, received, finished) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT DO UPDATE SET
            trials = trials + ?3, received = ?4, finished = finished OR ?5, updated_at_s = unixepoch()",
    )?;
    note.execute(params![run, session, new, received, finished])?;
    Ok(new)
}

/// Adds `parcel` to its run, and returns the run's size.
fn keep(database: &Connection, run: i64, parcel: &Parcel) -> Result<u64, Refusal> {
    let Body { session, trials, .. } = &parcel.body;
    let mut find = database.prepare_cached("SELECT bytes, layouts FROM runs WHERE id = ?")?;
    let (bytes, mut layouts): (i64, Vec<u8>) = find.query_one([run], |row| row.try_into())?;
    if !layouts.as_chunks().0.contains(&parcel.layout) {
        layouts.extend(parcel.layout);
    }
    require(
        layouts.len() <= MAX_LAYOUTS * size_of::<Layout>(),
        format_args!("a run has at most {MAX_LAYOUTS} different headers"),
    )?;
    let bytes = bytes + trials.len() as i64;
    let mut grow =
        database.prepare_cached("UPDATE runs SET bytes = ?, layouts = ? WHERE id = ?")?;
    grow.execute(params![bytes, layouts, run])?;
    let mut insert = database.prepare_cached("INSERT INTO parcels VALUES (NULL, ?, ?, ?)")?;
    insert.execute(params![run, session, trials])?;
    Ok(bytes.unsigned_abs())
}

/// Sets the bit of each of `trials`, and counts those that were not set.
fn mark(bits: &mut Vec<u8>, trials: &BTreeSet<usize>) -> u32 {
    let mut new = 0;
    for trial in trials {
        let (byte, bit) = (trial / 8, 1 << (trial % 8));
        bits.resize(bits.len().max(byte + 1), 0);
        new += u32::from(bits[byte] & bit == 0);
        bits[byte] |= bit;
    }
    new
}

/// The id of the parcel's run, unless that is new. It must be `owner`'s.
fn find(database: &Connection, owner: Bearer, parcel: &Parcel) -> Result<Option<i64>, Refusal> {
    let identity = params![parcel.run, owner.0, parcel.body.study, parcel.body.participant];
    let mut find = database.prepare_cached(
        "SELECT id, secret_sha256 = ?2, name = ?1 COLLATE BINARY AND study = ?3 AND participant = ?4
         FROM runs WHERE name = ?1",
    )?;
    match find.query_one(identity, |row| row.try_into()).optional()? {
        Some((_, false, _)) => Err(Refusal::NotYours),
        Some((_, true, false)) => Err(Refusal::Renamed),
        found => Ok(found.map(|(id, ..)| id)),
    }
}

/// Starts the parcel's run, and returns its id.
fn claim(database: &Connection, owner: Bearer, parcel: &Parcel) -> Result<i64, Refusal> {
    if erase::was_erased(database, &parcel.run)? {
        return Err(Refusal::Erased);
    }
    let mut insert = database.prepare_cached(
        "INSERT INTO runs (name, secret_sha256, study, participant) VALUES (?, ?, ?, ?)",
    )?;
    Ok(insert.insert(params![parcel.run, owner.0, parcel.body.study, parcel.body.participant])?)
}

/// In version 1, a run that was deleted by hand could leave its parcels to the next with its id.
/// This drops them, and counts again what has really arrived.
pub fn drop_inherited_parcels(database: &Connection) -> Result<(), Refusal> {
    let mut query = database.prepare("SELECT id, name FROM runs")?;
    let runs = query.query_map([], |row| row.try_into())?;
    let mut query = database.prepare("SELECT id, session, trials FROM parcels WHERE run = ?")?;
    for (run, name) in runs.collect::<Result<Vec<(i64, String)>, _>>()? {
        let parcels = query.query_and_then([run], |row| {
            let (id, session, trials): (i64, u32, String) = row.try_into()?;
            Ok::<_, Refusal>((id, session, Rows::new(&trials)?.trials_of(&name)?))
        })?;
        let parcels = parcels.collect::<Result<Vec<_>, _>>()?;
        if parcels.iter().all(|(.., trials)| !trials.is_empty()) {
            continue;
        }
        let reset = "UPDATE sessions SET trials = 0, received = x'', finished = 0 WHERE run = ?";
        database.execute(reset, [run])?;
        for (id, session, trials) in parcels {
            if trials.is_empty() {
                database.execute("DELETE FROM parcels WHERE id = ?", [id])?;
            } else {
                receive(database, run, session, &trials, false)?;
            }
        }
    }
    Ok(())
}

/// Every session that has started, the most recently heard from first.
pub fn progress(database: &Connection) -> rusqlite::Result<Vec<SessionProgress>> {
    let mut query = database.prepare_cached(
        "SELECT study, participant, name, session, trials, finished, started_at_s, updated_at_s
         FROM sessions JOIN runs ON id = run ORDER BY updated_at_s DESC, id DESC, session DESC",
    )?;
    let rows = query.query_map([], |row| {
        Ok(SessionProgress {
            study: row.get("study")?,
            participant: row.get("participant")?,
            run: row.get("name")?,
            session: row.get("session")?,
            trials: row.get("trials")?,
            finished: row.get("finished")?,
            started_at_s: row.get("started_at_s")?,
            updated_at_s: row.get("updated_at_s")?,
        })
    })?;
    rows.collect()
}
