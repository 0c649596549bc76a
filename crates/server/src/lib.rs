//! The server behind `lightprior serve`: the site, an API that collects trials and runs live
//! classes, and their SQLite database. `docs/server.md` is its manual.
//!
//! [`Running::start`] serves on threads of its own. A request is acknowledged only once it is on
//! disk, and a [`Database`] reads the same folder whether or not a server is running.
//!
//! ```
//! use server::{Config, Database, Running};
//!
//! let data = tempfile::tempdir()?;
//! let server = Running::start(Config::new(data.path()))?;
//! assert!(server.local_url().starts_with("http://127.0.0.1:"));
//! assert!(Database::open(data.path())?.sessions()?.is_empty());
//! server.stop()?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod address;
mod allowance;
mod archive;
mod class;
mod collect;
mod config;
mod connections;
mod limits;
mod offer;
mod parcel;
mod refusal;
mod refused;
mod routes;
mod rows;
mod running;
mod secret;
mod short_address;
mod site;
mod state;
mod store;

pub use address::{host, public_url};
pub use config::Config;
pub use offer::{Offer, Origin};
pub use parcel::check_parcel;
pub use running::Running;
pub use site::SiteFiles;
pub use store::{Database, TrialFile};
