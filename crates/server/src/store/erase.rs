//! Erasing runs, so that nothing of them stays in the database's files.

use experiment::Erasure;
use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

/// Deletes the runs that `erasure` names, and counts them. Their bytes stay in the files until a
/// `VACUUM` and a checkpoint.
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

/// Whether the database once had a run of this name.
pub fn was_erased(database: &Connection, run: &str) -> rusqlite::Result<bool> {
    let mut find = database.prepare_cached("SELECT 1 FROM erased_runs WHERE mark IN (?, ?)")?;
    find.exists(params![run, mark(run)])
}

/// A run's name is in its participant's receipt, so even that is kept only as a hash.
fn mark(run: &str) -> String {
    hex::encode(Sha256::digest(run.to_ascii_lowercase()))
}
