//! Durable storage in SQLite.

pub mod classes;
mod collected;
mod database;
mod erase;
mod files;
mod home;
pub mod runs;
pub mod shares;
mod writer;

use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};

use rusqlite::Connection;
use tokio::sync::{Semaphore, oneshot, watch};

use crate::config::Config;
use crate::offer::Offer;
use crate::refusal::Refusal;
use home::Home;
use shares::Shares;
use writer::{Change, Writer};

pub use collected::Database;
pub use files::TrialFile;

/// The most reads at once.
const READERS: usize = 4;

/// The database of a running server.
pub struct Store {
    /// The database's random name.
    pub collection: String,
    pub offer: Offer,
    pub shares: Arc<Shares>,
    changes: mpsc::Sender<Change>,
    commits: watch::Sender<()>,
    readers: Arc<Readers>,
    writer: JoinHandle<anyhow::Result<()>>,
}

/// Connections for reading. In WAL mode they and the writer never wait for each other.
struct Readers {
    home: Arc<Home>,
    idle: Mutex<Vec<Connection>>,
    turns: Semaphore,
}

impl Store {
    /// Opens the database in the data folder, or makes one, and finishes any erasure that was cut short.
    pub fn open(config: &Config) -> anyhow::Result<Self> {
        let folder = &config.data;
        database::create(folder)?;
        // A connection of its own, since a checkpoint changes how long a connection waits.
        if let Err(error) = erase::scrub(&database::open_to_write(folder)?) {
            (config.on_failure)(&format!(
                "the bytes of erased runs may be on disk until the next start: {error:#}"
            ));
        }
        let database = database::open_to_write(folder)?;
        let collection = database.query_row("SELECT name FROM collection", [], |row| row.get(0))?;
        let offer = Offer::settle(config.study.clone(), &database)?;
        let shares = Arc::new(Shares::new(&database, config.max_data_mb)?);
        let (home, commits) = (Arc::new(Home::of(folder)), watch::Sender::new(()));
        let writer = Writer { database, home: home.clone(), commits: commits.clone() };
        let (changes, queue) = mpsc::channel();
        let writer = thread::spawn(move || writer.run(&queue));
        let readers = Readers { home, idle: Mutex::default(), turns: Semaphore::new(READERS) };
        Ok(Self { collection, offer, shares, changes, commits, readers: Arc::new(readers), writer })
    }

    /// Finishes the changes under way. The database's main file then holds everything.
    pub fn close(self) -> anyhow::Result<()> {
        drop((self.readers, self.changes));
        self.writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Makes a change, wholly or not at all. `Ok` means that it is on disk.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (applied, outcome) = oneshot::channel();
        let (committed, durable) = oneshot::channel();
        let apply = Box::new(move |database: &Connection| {
            let outcome = change(database);
            let verdict = outcome.as_ref().map(drop).map_err(Refusal::clone);
            // The sender may have hung up. Its trials are worth keeping all the same.
            let _ = applied.send(outcome);
            verdict
        });
        self.changes.send(Change { apply, committed }).map_err(Refusal::failure)?;
        durable.await.map_err(Refusal::failure)??;
        outcome.await.map_err(Refusal::failure)?
    }

    /// Changes whenever something is committed from now on.
    pub fn commits(&self) -> watch::Receiver<()> {
        self.commits.subscribe()
    }

    /// Runs `query` on what has been committed.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let _turn = self.readers.turns.acquire().await.map_err(Refusal::failure)?;
        let readers = self.readers.clone();
        tokio::task::spawn_blocking(move || readers.run(query)).await.map_err(Refusal::failure)?
    }

    /// A connection of its own, for a task that may take minutes.
    pub fn database(&self) -> Result<Database, Refusal> {
        self.readers.home.check()?;
        Database::open(&self.readers.home.folder).map_err(Refusal::failure)
    }
}

impl Readers {
    fn run<T>(&self, query: impl FnOnce(&Connection) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.home.check()?;
        let idle = self.idle.lock().map_err(Refusal::failure)?.pop();
        let database = idle.map_or_else(|| database::open(&self.home.folder), Ok);
        let database = database.map_err(Refusal::failure)?;
        let outcome = query(&database);
        self.idle.lock().map_err(Refusal::failure)?.push(database);
        outcome
    }
}
