//! Reading and printing that several commands share.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;
use experiment::{MAX_BYTES, Study};

/// A file's bytes, or just enough of them to show that there are more than `limit`.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_study(path: &Path) -> anyhow::Result<Study> {
    let read = || anyhow::Ok(import::read_study(&read_up_to(path, MAX_BYTES)?)?);
    read().with_context(|| format!("could not use {}", path.display()))
}

/// Prints, and takes it calmly if the reader, such as `head`, has gone.
pub fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Text from a file must not move the cursor or recolour the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
