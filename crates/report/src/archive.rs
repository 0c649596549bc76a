use std::collections::HashSet;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const IN_MEMORY: &str = "writing a new path to memory succeeds";

/// Files as one zip, for a browser to download.
pub struct Archive {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    paths: HashSet<String>,
}

impl Archive {
    /// An empty zip.
    pub fn new() -> Self {
        Self { zip: ZipWriter::new(Cursor::default()), paths: HashSet::new() }
    }

    /// Adds a file. A path that is there already is skipped, as when a file was dropped twice.
    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        if self.paths.insert(path.into()) {
            // The default level takes several times as long, and saves little on tables. Pictures
            // are compressed already.
            let (method, level) =
                match [".png", ".tiff", ".pdf"].iter().any(|end| path.ends_with(end)) {
                    true => (CompressionMethod::Stored, None),
                    false => (CompressionMethod::Deflated, Some(2)),
                };
            let options =
                SimpleFileOptions::default().compression_method(method).compression_level(level);
            self.zip.start_file(path, options).expect(IN_MEMORY);
            self.zip.write_all(bytes).expect(IN_MEMORY);
        }
    }

    /// Adds all the files of a [finished](Self::finish) archive, without packing them again.
    pub fn append(&mut self, finished: &[u8]) {
        let other = zip::ZipArchive::new(Cursor::new(finished)).expect("it is one of our own");
        self.zip.merge_archive(other).expect(IN_MEMORY);
    }

    /// Whether a file has been added at `path`.
    pub fn contains(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    /// The zip's bytes.
    pub fn finish(self) -> Vec<u8> {
        self.zip.finish().expect(IN_MEMORY).into_inner()
    }
}

impl Default for Archive {
    fn default() -> Self {
        Self::new()
    }
}
