//! Erasing runs, so that nothing of them stays in the database's files.

use experiment::Erasure;
use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use super::database;

/// Deletes the runs that `erasure` names, and counts them. Their bytes stay in the files until
/// they are [scrubbed](scrub).
pub fn delete(database: &Connection, erasure: &Erasure) -> rusqlite::Result<usize> {
    let runs = match erasure {
        Erasure::Runs(runs) => runs.clone(),
        Erasure::Participant(participant) => {
            let mut find = database.prepare("SELECT name FROM runs WHERE participant = ?")?;
            find.query_map([participant], |row| row.get(0))?.collect::<Result<_, _>>()?
        }
    };
    // The trigger `erase_run` does the rest, and keeps the name that it finds.
    let mut disguise = database.prepare("UPDATE runs SET name = ?2 WHERE name = ?1")?;
    let mut delete = database.prepare("DELETE FROM runs WHERE name = ?")?;
    let mut deleted = 0;
    for run in &runs {
        let mark = mark(run);
        disguise.execute([run, &mark])?;
        deleted += delete.execute([&mark])?;
    }
    Ok(deleted)
}

/// Rewrites the files if any run has been deleted since they last were. Moving rows between pages
/// leaves copies behind, which only a rewrite removes.
///
/// It notes its success last, so whatever stops it, the next erasure or start does it again.
pub fn scrub(database: &Connection) -> anyhow::Result<()> {
    let counts = "SELECT (SELECT count(*) FROM erased_runs), scrubbed_runs FROM collection";
    let (erased, scrubbed): (i64, i64) = database.query_one(counts, [], |row| row.try_into())?;
    if erased == scrubbed {
        return Ok(());
    }
    database.execute_batch("VACUUM")?;
    database::checkpoint(database)?;
    database.execute("UPDATE collection SET scrubbed_runs = ?", [erased])?;
    Ok(())
}

/// Whether the database once had a run of this name.
pub fn was_erased(database: &Connection, run: &str) -> rusqlite::Result<bool> {
    let mut find = database.prepare_cached("SELECT 1 FROM erased_runs WHERE mark IN (?, ?)")?;
    find.exists(params![run, mark(run)])
}

/// A run's name is in its participant's receipt, so even that is kept only as a hash.
fn mark(run: &str) -> String {
    hex::encode(Sha256::digest(run.to_ascii_lowercase()))
}
