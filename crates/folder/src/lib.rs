//! Writes files into a folder whole or not at all, and never over a user's work.
//!
//! A [`Folder`] gathers files out of sight, and moves them into place together. A hidden
//! [`Manifest`] holds the hash of each, so the next time it can tell its own unchanged files from
//! everything else. If anything else is in the way, it writes nothing and names it.
//!
//! ```
//! let place = tempfile::tempdir()?;
//! let write = |text: &str| {
//!     let folder = folder::Folder::stage(place.path(), "example")?;
//!     folder.add("notes/a.txt", text.as_bytes())?;
//!     folder.commit(|_| true)
//! };
//! write("first")?;
//! write("second")?;
//! std::fs::write(place.path().join("notes/a.txt"), "second, with my remarks")?;
//! assert!(write("third").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod folder;
mod manifest;
mod staging;

pub use error::{Conflict, FolderError};
pub use folder::Folder;
pub use manifest::Manifest;
