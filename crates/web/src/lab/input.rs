//! The user's files, and what a worker can look up in one.

use cohort::PeopleTable;
use import::{Preview, Problem, TextTable};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::UnwrapThrowExt;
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

impl From<report::File> for InputFile {
    fn from(report::File { path, text }: report::File) -> Self {
        let file = web_sys::File::new_with_str_sequence(&Array::of1(&text.into()), &path);
        Self { name: path, file: file.unwrap_throw() }
    }
}

impl InputFile {
    /// Its contents, unless its name or size already rules it out. Only a worker can call this.
    pub(super) fn bytes(&self) -> Result<Vec<u8>, Problem> {
        if !import::is_wanted(&self.name) {
            return Err(Problem::Unrelated);
        }
        import::limits::check_size(self.file.size() as u64)?;
        let read = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&self.file));
        let buffer = read.map_err(|_| Problem::unreadable("it was moved, changed or is locked"))?;
        Ok(Uint8Array::new(&buffer).to_vec())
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
        Preview::read(&self.0.name, &bytes, &self.1).map_err(|error| error.to_string())
    }
}

/// Reads each table in a file as one with a row for each person.
#[derive(Serialize, Deserialize)]
pub struct ReadPeople(pub InputFile);

impl Request for ReadPeople {
    const NAME: &'static str = "people";
    type Reply = Vec<PeopleTable>;

    fn answer(self) -> Result<Self::Reply, String> {
        let Self(input) = self;
        let tables = input.bytes().map_err(Into::into);
        let tables = tables.and_then(|bytes| TextTable::read_all(&input.name, &bytes));
        let tables =
            tables.map_err(|error| format!("{} cannot be joined ({error})", input.name))?;
        Ok(tables.into_iter().map(PeopleTable::from).collect())
    }
}
