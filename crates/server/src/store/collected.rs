use std::path::{Path, PathBuf};

use anyhow::Context;
use experiment::{Erasure, SessionProgress};
use rusqlite::{Connection, ErrorCode};
use tempfile::TempDir;

use super::files::{self, TrialFile};
use super::{database, erase, runs};

/// What a server has collected. That server may be running.
pub struct Database {
    connection: Connection,
    folder: PathBuf,
    /// What is read in place of a folder that cannot be written to.
    _copy: Option<TempDir>,
}

impl Database {
    /// Opens the database in a server's data folder, which may be read-only.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let (connection, _copy) = match database::open(folder) {
            Err(error) if needs_to_write(&error) => {
                let copy = database::copy(folder).context(error)?;
                (database::open(copy.path())?, Some(copy))
            }
            opened => (opened?, None),
        };
        Ok(Self { connection, folder: folder.into(), _copy })
    }

    /// Every session that has started, the most recently heard from first.
    pub fn sessions(&self) -> anyhow::Result<Vec<SessionProgress>> {
        Ok(runs::progress(&self.connection)?)
    }

    /// Hands `save` the files of each run that has trials, one at a time.
    pub fn each_trial_file(
        &self,
        save: impl FnMut(TrialFile) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        files::for_each(&self.connection, save)
    }

    /// Whether `name` is what the trial file of an erased run was called.
    pub fn has_erased(&self, name: &str) -> anyhow::Result<bool> {
        let keeps_marks = self.connection.table_exists(None, "erased_runs")?;
        match files::run_of(name) {
            Some(run) if keeps_marks => Ok(erase::was_erased(&self.connection, run)?),
            _ => Ok(false),
        }
    }

    /// Erases runs for good, and counts them. A server refuses their trials from then on.
    pub fn erase(&self, erasure: &Erasure) -> anyhow::Result<usize> {
        let mut writer = database::open_to_write(&self.folder)?;
        let deletion = writer.transaction()?;
        let runs = erase::delete(&deletion, erasure)?;
        deletion.commit()?;
        erase::scrub(&writer)
            .context("the runs are deleted, but their bytes may be on disk; erase again")?;
        Ok(runs)
    }
}

fn needs_to_write(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    matches!(code, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
}
