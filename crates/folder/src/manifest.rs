use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{FolderError, failed};

const VERSION: u32 = 2;
/// Version 0.1.0 kept a list only for `fit`, and no hashes.
const FIRST_LIST: (&str, &str) = ("fit", ".lightprior-export-1");

/// The SHA-256 of each file, by its name in the folder, with `/` between folders.
pub type Hashes = BTreeMap<String, String>;

/// What one command has written into a folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub(crate) files: Hashes,
    /// What is being moved into place. It stays here if the program is killed just then.
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    pub(crate) arriving: Hashes,
}

impl Manifest {
    /// What `command` wrote into `folder`. Without a manifest that can be read, nothing counts as ours.
    pub fn read(folder: &Path, command: &str) -> Self {
        let current = fs::read(Self::path(folder, command)).ok();
        let current = current.and_then(|json| serde_json::from_slice::<Self>(&json).ok());
        let first = || {
            let names = fs::read_to_string(first_list(folder, command)?).ok()?;
            let files = names.lines().map(|name| (name.into(), String::new())).collect();
            Some(Self::new(files, Hashes::new()))
        };
        current.filter(|manifest| manifest.version == VERSION).or_else(first).unwrap_or_default()
    }

    /// Where `command` keeps its manifest of `folder`.
    pub fn path(folder: &Path, command: &str) -> PathBuf {
        folder.join(format!(".lightprior-by-{command}"))
    }

    /// The files' names. A manifest that came from elsewhere cannot lead out of its folder.
    pub fn names(&self) -> BTreeSet<&str> {
        let names = self.files.keys().chain(self.arriving.keys()).map(String::as_str);
        names.filter(|name| stays_inside(name)).collect()
    }

    /// Whether the command was killed while it moved its files, which leaves old and new mixed.
    pub fn was_interrupted(&self) -> bool {
        !self.arriving.is_empty()
    }

    pub(crate) fn new(files: Hashes, arriving: Hashes) -> Self {
        Self { version: VERSION, files, arriving }
    }

    /// The hashes that the file `name` may have, if it is ours.
    pub(crate) fn hashes_of(&self, name: &str) -> Vec<&String> {
        let hashes = self.files.get(name).into_iter().chain(self.arriving.get(name));
        hashes.filter(|hash| !hash.is_empty()).collect()
    }

    pub(crate) fn remove(folder: &Path, command: &str) -> Result<(), FolderError> {
        let path = Self::path(folder, command);
        fs::remove_file(&path).map_err(failed("delete", &path))
    }

    /// Replaces the manifest in one step, by way of a file in `scratch`.
    pub(crate) fn save(
        &self,
        folder: &Path,
        command: &str,
        scratch: &Path,
    ) -> Result<(), FolderError> {
        let (draft, path) = (scratch.join("manifest"), Self::path(folder, command));
        let save = || {
            let mut file = File::create(&draft)?;
            file.write_all(&serde_json::to_vec_pretty(self)?)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        save().map_err(failed("write", &path))?;
        // The new manifest is the one that is read, so it does no harm if this stays.
        let _ = first_list(folder, command).map(fs::remove_file);
        Ok(())
    }
}

pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The hash of a file of any size.
pub fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (io::BufReader::new(File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}

pub fn stays_inside(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name).components().all(|step| matches!(step, Component::Normal(_)))
}

fn first_list(folder: &Path, command: &str) -> Option<PathBuf> {
    (command == FIRST_LIST.0).then(|| folder.join(FIRST_LIST.1))
}
