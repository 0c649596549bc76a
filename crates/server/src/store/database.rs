//! Opening the SQLite file in a data folder.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use tempfile::TempDir;

use super::runs;

pub const FILE_NAME: &str = "lightprior.sqlite";
pub const LOG_NAME: &str = "lightprior.sqlite-wal";
/// The `user_version` that the last `version_N.sql` sets.
const VERSION: u32 = 3;
/// How long to wait for another connection. Erasing rewrites the whole file.
const PATIENCE: Duration = Duration::from_secs(60);
const CHECKPOINT_PATIENCE: Duration = Duration::from_secs(10);
/// In WAL mode a commit outlives a power cut only with `synchronous = FULL`, and on macOS only with
/// `fullfsync`.
const WRITER_SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA cache_size = -32000;";

/// A connection to a database that exists, in whatever version it has.
pub fn open(folder: &Path) -> anyhow::Result<Connection> {
    let path = existing(folder)?;
    let open = || {
        let database = connect(&path)?;
        ensure!(version(&database)? > 0, "it is not a lightprior database");
        Ok(database)
    };
    open().with_context(|| format!("could not open {}", path.display()))
}

/// A connection for writing, to a database that exists. It brings the format up to date.
pub fn open_to_write(folder: &Path) -> anyhow::Result<Connection> {
    let path = existing(folder)?;
    let open = || {
        let mut database = connect(&path)?;
        version(&database)?;
        database.execute_batch(WRITER_SETTINGS)?;
        database.set_transaction_behavior(TransactionBehavior::Immediate);
        migrate(&mut database)?;
        anyhow::Ok(database)
    };
    open().with_context(|| format!("could not open {}", path.display()))
}

/// Makes the folder and an empty database if they are missing, for this account's eyes only.
pub fn create(folder: &Path) -> anyhow::Result<()> {
    let create = || {
        let (mut directory, mut file) = (DirBuilder::new(), fs::OpenOptions::new());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
            directory.mode(0o700);
            file.mode(0o600);
            for name in [FILE_NAME, LOG_NAME, "lightprior.sqlite-shm"] {
                // It may be missing, or on a disk without permissions.
                let _ = fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o600));
            }
        }
        directory.recursive(true).create(folder)?;
        // SQLite gives its other files the permissions of this one.
        match file.write(true).create_new(true).open(folder.join(FILE_NAME)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    };
    create().with_context(|| format!("could not make a database in {}", folder.display()))
}

/// A private copy of the database in `folder`. Even reading one in WAL mode makes files beside it.
pub fn copy(folder: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let copy = builder.tempdir()?;
    for name in [FILE_NAME, LOG_NAME].into_iter().filter(|name| folder.join(name).exists()) {
        let mut original = fs::File::open(folder.join(name))?;
        io::copy(&mut original, &mut fs::File::create(copy.path().join(name))?)?;
    }
    Ok(copy)
}

/// Moves everything from the write-ahead log into the main file, and empties the log.
pub fn checkpoint(database: &Connection) -> anyhow::Result<()> {
    let deadline = Instant::now() + CHECKPOINT_PATIENCE;
    database.busy_timeout(CHECKPOINT_PATIENCE)?;
    // SQLite waits for readers and writers, but not for another connection's checkpoint.
    while database.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |blocked| blocked.get(0))? {
        ensure!(
            Instant::now() < deadline,
            "another program is using the database, so {LOG_NAME} could not be emptied"
        );
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

pub fn pragma(database: &Connection, name: &str) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, name, |row| row.get(0))
}

fn existing(folder: &Path) -> anyhow::Result<PathBuf> {
    let path = folder.join(FILE_NAME);
    let found = path.try_exists().with_context(|| format!("could not open {}", path.display()))?;
    ensure!(found, "there is no {}: is that the server's --data folder?", path.display());
    Ok(path)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    // Reading after a crash replays the write-ahead log, which needs the right to write.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(path, flags)?;
    database.busy_timeout(PATIENCE)?;
    Ok(database)
}

/// The format's version, which is 0 for an empty file.
fn version(database: &Connection) -> anyhow::Result<u32> {
    let found = pragma(database, "user_version")?;
    ensure!(found <= VERSION, "a newer lightprior wrote it (format {found}); update this one");
    let is_empty = pragma(database, "schema_version")? == 0;
    ensure!(found > 0 || is_empty, "it is not a lightprior database");
    Ok(found)
}

fn migrate(database: &mut Connection) -> anyhow::Result<()> {
    let migration = database.transaction()?;
    let found = version(&migration)?;
    if found < 1 {
        migration.execute_batch(include_str!("version_1.sql"))?;
    }
    if found < 2 {
        migration.execute_batch(include_str!("version_2.sql"))?;
        runs::drop_inherited_parcels(&migration)?;
    }
    if found < 3 {
        migration.execute_batch(include_str!("version_3.sql"))?;
    }
    Ok(migration.commit()?)
}
