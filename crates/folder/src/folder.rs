use std::collections::HashSet;
use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::error::{Conflict, FolderError, failed};
use crate::manifest::{Hashes, Manifest, hash, hash_file, stays_inside};
use crate::staging::{Change, Staging, with_parents};

/// Files on their way into a folder. Nothing there changes before [`commit`](Self::commit).
pub struct Folder {
    path: PathBuf,
    command: &'static str,
    staging: Staging,
    added: Mutex<Hashes>,
    inputs: HashSet<PathBuf>,
    /// What knows our own unchanged file by its bytes, where no manifest is kept.
    is_ours: Option<fn(&[u8]) -> bool>,
}

/// What a commit is to do, by file name.
#[derive(Default)]
struct Plan {
    /// Our files that are to go, or to be replaced.
    leaving: Hashes,
    arriving: Hashes,
    /// Our files that stay as they are.
    staying: Hashes,
    conflicts: Vec<(PathBuf, Conflict)>,
}

impl Folder {
    /// Starts to write to `path`, which is made if it is missing. Each `command` has its own files.
    pub fn stage(path: &Path, command: &'static str) -> Result<Self, FolderError> {
        let (staging, added, inputs) = (Staging::within(path)?, Mutex::default(), HashSet::new());
        Ok(Self { path: path.into(), command, staging, added, inputs, is_ours: None })
    }

    /// Leaves nothing in the folder but the files. Each must then show by its own bytes that it
    /// `is_ours` and unchanged, and none is ever obsolete.
    pub fn without_manifest(self, is_ours: fn(&[u8]) -> bool) -> Self {
        Self { is_ours: Some(is_ours), ..self }
    }

    /// Keeps a file that the new ones are made from as it is, whoever wrote it.
    pub fn protect(&mut self, input: &Path) {
        self.inputs.extend(input.canonicalize());
    }

    /// Adds a file, with `/` between folders. Of two with one name, the first counts.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<(), FolderError> {
        let path = self.path.join(name);
        if !stays_inside(name) {
            return Err(failed("write", &path)(io::ErrorKind::InvalidFilename.into()));
        }
        let hash = hash(bytes);
        let mut added = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        if added.contains_key(name) {
            return Ok(());
        }
        added.insert(name.into(), hash);
        drop(added);
        with_parents(&self.waiting(name), |file| fs::write(file, bytes))
            .map_err(failed("write", &path))
    }

    /// Puts the files in place, and counts them. Of the command's earlier files that were not added
    /// again, it deletes those whose names are `obsolete`.
    pub fn commit(mut self, obsolete: impl Fn(&str) -> bool) -> Result<usize, FolderError> {
        let added = std::mem::take(self.added.get_mut().unwrap_or_else(PoisonError::into_inner));
        let earlier = Manifest::read(&self.path, self.command);
        let plan = self.plan(&earlier, &added, obsolete)?;
        if !plan.conflicts.is_empty() {
            return Err(FolderError::Conflicts(plan.conflicts));
        }
        self.carry_out(&plan, &earlier)?;
        Ok(added.len())
    }

    fn plan(
        &self,
        earlier: &Manifest,
        added: &Hashes,
        obsolete: impl Fn(&str) -> bool,
    ) -> Result<Plan, FolderError> {
        let (mut plan, mut names) = (Plan::default(), earlier.names());
        names.extend(added.keys().map(String::as_str));
        for name in names {
            let (path, new, ours) =
                (self.path.join(name), added.get(name), earlier.hashes_of(name));
            let entry = |hash: &String| (name.to_owned(), hash.clone());
            if path.symlink_metadata().is_err() {
                plan.arriving.extend(new.map(entry));
                continue;
            }
            if new.is_none() && !obsolete(name) {
                plan.staying.extend(ours.first().copied().map(entry));
                continue;
            }
            let found = path.is_file().then(|| hash_file(&path)).transpose();
            let found = found.map_err(failed("read", &path))?;
            let is_input = path.canonicalize().is_ok_and(|path| self.inputs.contains(&path));
            let is_ours = found
                .as_ref()
                .is_some_and(|found| ours.contains(&found) || self.vouches_for_itself(&path));
            let is_right = found.is_some() && found.as_ref() == new;
            match (is_input, is_right) {
                // From now on it is the user's file, unless it was ours and still belongs here.
                (true, _) if is_right || new.is_none() => {
                    plan.staying.extend(new.filter(|_| is_ours).map(entry));
                }
                (true, _) => plan.conflicts.push((path, Conflict::Input)),
                (false, true) => plan.staying.extend(new.map(entry)),
                _ if is_ours => {
                    plan.leaving.extend(found.as_ref().map(entry));
                    plan.arriving.extend(new.map(entry));
                }
                _ if ours.is_empty() => plan.conflicts.push((path, Conflict::Foreign)),
                _ => plan.conflicts.push((path, Conflict::Changed)),
            }
        }
        Ok(plan)
    }

    fn carry_out(&self, plan: &Plan, earlier: &Manifest) -> Result<(), FolderError> {
        let Plan { leaving, arriving, staying, .. } = plan;
        // Otherwise a power cut could leave an empty file in place of a good one.
        for name in arriving.keys().filter(|name| leaving.contains_key(*name)) {
            let file = OpenOptions::new().write(true).open(self.waiting(name));
            file.and_then(|file| file.sync_all())
                .map_err(failed("write", &self.path.join(name)))?;
        }
        let save =
            |manifest: &Manifest| manifest.save(&self.path, self.command, &self.staging.files);
        let with_staying =
            |files: &Hashes| staying.clone().into_iter().chain(files.clone()).collect();
        save(&Manifest::new(with_staying(leaving), arriving.clone()))?;
        let change = |name: &String| Change {
            place: self.path.join(name),
            new: arriving.contains_key(name).then(|| self.waiting(name)),
            old: leaving.contains_key(name).then(|| self.staging.files.join("old").join(name)),
        };
        // Deletions come last, so that a kill leaves too much rather than too little.
        let deleted = leaving.keys().filter(|name| !arriving.contains_key(*name));
        let changes = Vec::from_iter(arriving.keys().chain(deleted).map(change));
        Change::make_all(&changes).inspect_err(|_| drop(save(earlier)))?;
        if self.is_ours.is_none() {
            save(&Manifest::new(with_staying(arriving), Hashes::new()))
        } else {
            Manifest::remove(&self.path, self.command)
        }
    }

    fn vouches_for_itself(&self, path: &Path) -> bool {
        self.is_ours.is_some_and(|is_ours| fs::read(path).is_ok_and(|bytes| is_ours(&bytes)))
    }

    /// Where the new file `name` waits.
    fn waiting(&self, name: &str) -> PathBuf {
        self.staging.files.join("new").join(name)
    }
}
