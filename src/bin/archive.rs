//! The zip in which an experimenter saves a device's runs. It loads with their desk, so nobody who
//! takes part online fetches it. `src/bin/participant/roster.rs` declares these exports.

use std::io::{Cursor, Write};

use wasm_bindgen::prelude::*;
use web::dom;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

fn main() {}

/// A zip that is being filled, one file at a time.
#[wasm_bindgen]
pub struct Archive(ZipWriter<Cursor<Vec<u8>>>);

/// An empty zip.
#[wasm_bindgen]
pub fn archive() -> Archive {
    Archive(ZipWriter::new(Cursor::new(Vec::new())))
}

#[wasm_bindgen]
impl Archive {
    /// Adds a text `file`.
    pub fn add(&mut self, name: &str, file: &str) -> Result<(), JsError> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.0.start_file(name, options)?;
        Ok(self.0.write_all(file.as_bytes())?)
    }

    /// Offers the zip as a file to save.
    pub fn save(self, name: &str) -> Result<(), JsError> {
        dom::download(name, "application/zip", &self.0.finish()?.into_inner());
        Ok(())
    }
}
