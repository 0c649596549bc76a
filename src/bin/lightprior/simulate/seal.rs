//! Lets a simulated trial file show by itself that it is as `simulate` wrote it.
//!
//! The command leaves nothing but trial files, so it has no list of its own. Instead each run, whose
//! name would be random anyway, is named after a hash of all the rest of its file.

use experiment::{Run, random_name, trial_file};
use sha2::{Digest, Sha256};

const LETTERS: usize = 16;

/// The trial file of `run`, under its seal for a name.
pub fn sealed_file(run: &Run) -> String {
    let (file, name) = (trial_file::write(run), &run.header().run);
    file.replace(name, &seal(&file, name))
}

/// Whether `bytes` are a sealed file that nobody has changed.
pub fn is_intact(bytes: &[u8]) -> bool {
    let Ok(file) = str::from_utf8(bytes) else { return false };
    let mut first_row = file.lines().nth(1).into_iter().flat_map(|row| row.split(','));
    first_row.any(|cell| cell.len() == LETTERS && cell == seal(file, cell))
}

fn seal(file: &str, name: &str) -> String {
    random_name(&Sha256::digest(file.replace(name, ""))[..LETTERS])
}
