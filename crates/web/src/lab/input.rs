//! The user's files, and how a worker reads them.

use analysis::import::{self, Mapping, Preview, Problem};
use analysis::{Contents, InputDigest};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use web_sys::FileReaderSync;

use crate::worker::Request;

/// A file that the user gave.
#[derive(Clone, Serialize, Deserialize)]
pub struct InputFile {
    /// Its path within what was dropped.
    pub name: String,
    /// Its handle.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub file: web_sys::File,
}

impl InputFile {
    /// Its contents, unless its name or size already rules it out. Only a worker can call this.
    pub(super) fn bytes(&self) -> Result<Vec<u8>, Problem> {
        if !import::is_candidate(&self.name) {
            return Err(Problem::Unrelated);
        }
        import::check_size(self.file.size() as u64)?;
        let read = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&self.file));
        let buffer = read.map_err(|_| Problem::unreadable("it was moved, changed or is locked"))?;
        Ok(Uint8Array::new(&buffer).to_vec())
    }
}

/// Reads a file, with mappings for other tools' tables.
#[derive(Serialize, Deserialize)]
pub struct ReadFile(pub InputFile, pub Vec<Mapping>);

impl Request for ReadFile {
    const NAME: &'static str = "read";
    type Reply = Contents;

    fn answer(self) -> Result<Contents, String> {
        Ok(Contents::read(&self.0.name, self.0.bytes(), &self.1))
    }
}

/// Hashes a file.
#[derive(Serialize, Deserialize)]
pub struct HashFile(pub InputFile);

impl Request for HashFile {
    const NAME: &'static str = "hash";
    type Reply = InputDigest;

    fn answer(self) -> Result<InputDigest, String> {
        let bytes = self.0.bytes().map_err(|problem| format!("{} {problem}", self.0.name))?;
        Ok(InputDigest::of(&self.0.name, &bytes))
    }
}

/// Gives the start of a table, for writing a mapping.
#[derive(Serialize, Deserialize)]
pub struct PreviewFile(pub InputFile, pub String);

impl Request for PreviewFile {
    const NAME: &'static str = "preview";
    type Reply = Preview;

    fn answer(self) -> Result<Preview, String> {
        let bytes = self.0.bytes().map_err(|problem| problem.to_string())?;
        import::preview(&self.0.name, &bytes, &self.1).map_err(|error| error.to_string())
    }
}
