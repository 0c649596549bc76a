use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{FolderError, failed};

const NAME: &str = ".lightprior-staging";

/// A hidden folder inside the real one, so that its files are one rename from their places.
/// Dropping it removes it, and the next one removes what a killed program left.
pub struct Staging {
    /// Where files wait.
    pub files: PathBuf,
    root: PathBuf,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
    _lock: File,
}

impl Staging {
    pub fn within(folder: &Path) -> Result<Self, FolderError> {
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = folder.ancestors().take_while(missing).map(PathBuf::from).collect();
        let root = folder.join(NAME);
        let lock = fs::create_dir_all(&root).and_then(|()| File::create(root.join("lock")));
        let lock = lock.map_err(failed("write to", folder))?;
        // A disk that has no locks at all is no reason to stop.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(FolderError::Busy(folder.into()));
        }
        let staging = Self { files: root.join("files"), root, made, _lock: lock };
        let _ = fs::remove_dir_all(&staging.files);
        fs::create_dir(&staging.files).map_err(failed("write to", folder))?;
        Ok(staging)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.root);
        // This removes only empty ones.
        let _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

/// What happens to one file of the real folder. It is one rename, so the file is never missing
/// between its old contents and its new.
pub struct Change {
    /// The file.
    pub place: PathBuf,
    /// Where its new contents wait, unless it is to be deleted.
    pub new: Option<PathBuf>,
    /// Where its old contents are kept meanwhile, if it has any.
    pub old: Option<PathBuf>,
}

impl Change {
    /// Makes every change, or undoes those that it made.
    pub fn make_all(changes: &[Self]) -> Result<(), FolderError> {
        for (done, change) in changes.iter().enumerate() {
            if let Err(error) = change.make() {
                changes[..done].iter().rev().for_each(|made| drop(made.undo()));
                return Err(failed("replace", &change.place)(error));
            }
        }
        Ok(())
    }

    fn make(&self) -> io::Result<()> {
        let place = &self.place;
        if let Some(old) = &self.old {
            // Not every disk has links.
            with_parents(old, |old| {
                fs::hard_link(place, old).or_else(|_| fs::copy(place, old).map(drop))
            })?;
        }
        match &self.new {
            Some(new) => with_parents(place, |place| fs::rename(new, place)),
            None => fs::remove_file(place),
        }
    }

    fn undo(&self) -> io::Result<()> {
        match &self.old {
            Some(old) => fs::rename(old, &self.place),
            None => fs::remove_file(&self.place),
        }
    }
}

/// Makes the folders above `path`, and then lets `make` make it.
pub fn with_parents(path: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    make(path)
}
