//! The files that the arguments stand for.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use folder::Manifest;
use import::Problem;
use import::limits::{self, MAX_FILE_BYTES};
use walkdir::{DirEntry, WalkDir};

pub struct Input {
    pub path: PathBuf,
    /// Its path from the folder that holds all the arguments. The lab page names a dropped file
    /// alike, and an export then gives away nothing about this computer.
    pub name: String,
    /// The place of the argument that it is, or lies under.
    pub argument: usize,
    /// Whether the user named this very file.
    pub is_named: bool,
    /// Whether it belongs to the export that `--out` replaces.
    pub is_replaced: bool,
}

impl Input {
    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        if self.is_named || import::is_wanted(&self.name) {
            read_file(&self.path)
        } else {
            Err(Problem::Unrelated)
        }
    }
}

/// Reads a file that a flag names as `what`.
pub fn open<T, E: std::error::Error + Send + Sync + 'static>(
    what: &str,
    path: &Path,
    parse: impl Fn(&[u8]) -> Result<T, E>,
) -> anyhow::Result<T> {
    let parsed = || anyhow::Ok(parse(&read_file(path)?)?);
    parsed().with_context(|| format!("{what} {}", path.display()))
}

fn read_file(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path).map_err(Problem::unreadable)?;
    let size = file.metadata().map_err(Problem::unreadable)?.len();
    limits::check_size(size)?;
    // A pipe does not know its size.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Problem::unreadable)?;
    Ok(bytes)
}

/// The files in `arguments` and under them.
pub fn list(arguments: &[PathBuf], out: Option<&Path>) -> anyhow::Result<Vec<Input>> {
    let roots = arguments.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    let holds_all =
        |folder: &&Path| roots.iter().all(|root| root.starts_with(folder) && root != folder);
    let base = roots[0].ancestors().find(holds_all).unwrap_or(Path::new(""));
    let replaced = out.map(earlier_export).unwrap_or_default();
    let is_replaced = |path: &Path| {
        !replaced.is_empty() && path.canonicalize().is_ok_and(|path| replaced.contains(&path))
    };
    let mut inputs = Vec::new();
    for (argument, root) in roots.iter().enumerate() {
        root.metadata()
            .with_context(|| format!("cannot open {}", arguments[argument].display()))?;
        inputs.extend(files_under(root).map(|(path, is_named)| {
            let steps = path.strip_prefix(base).unwrap_or(&path).iter();
            let name = Vec::from_iter(steps.map(|step| step.to_string_lossy())).join("/");
            Input { name, argument, is_named, is_replaced: is_replaced(&path), path }
        }));
    }
    Ok(inputs)
}

/// Each file at or under `root`, and whether it must be opened whatever it is called.
fn files_under(root: &Path) -> impl Iterator<Item = (PathBuf, bool)> {
    let entries = WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_visible);
    entries.filter_map(move |entry| match entry {
        // The root may be a pipe.
        Ok(entry) if entry.depth() == 0 => (!root.is_dir()).then(|| (entry.into_path(), true)),
        Ok(entry) => entry.file_type().is_file().then(|| (entry.into_path(), false)),
        Err(error) if error.loop_ancestor().is_some() => None,
        // Opening it will fail too, and say why.
        Err(error) => Some((error.path().unwrap_or(root).to_owned(), true)),
    })
}

/// The files of an earlier export that are still in `folder`, with its list, as canonical paths.
fn earlier_export(folder: &Path) -> HashSet<PathBuf> {
    let manifest = Manifest::read(folder, "fit");
    let files = manifest.names().into_iter().map(|name| folder.join(name));
    files
        .chain([Manifest::path(folder, "fit")])
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

/// Of hidden files, only our own lists are read. They tell whether a folder was left half moved.
fn is_visible(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !name.starts_with('.') || import::is_wanted(&name)
}
