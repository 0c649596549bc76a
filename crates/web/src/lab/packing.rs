//! The workers' side of an export. Each packs some files into a zip, and one joins the zips.

use cohort::InputDigest;
use import::Mark;
use js_sys::{Array, Uint8Array};
use plot::{tiff_of_png, with_resolution};
use report::{Archive, DataJob, File};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;

use super::input::InputFile;
use crate::worker::Request;

/// Bytes that stay outside the page's module, whose memory would never shrink again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "preserve")] Uint8Array);

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Uint8Array::from(&bytes[..]))
    }
}

/// Hashes an input, and packs the dataset's files that come from it.
#[derive(Serialize, Deserialize)]
pub struct PackInput {
    pub input: InputFile,
    /// Its bytes when it was analysed.
    pub mark: Option<Mark>,
    pub job: Option<DataJob>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedInput {
    pub digest: InputDigest,
    /// Those of the data files.
    pub written: Vec<InputDigest>,
    pub zip: Bytes,
}

impl Request for PackInput {
    const NAME: &'static str = "pack_input";
    type Reply = PackedInput;

    fn answer(self) -> Result<PackedInput, String> {
        let name = &self.input.name;
        let bytes = self.input.bytes().ok().filter(|own| Some(Mark::of_content(own)) == self.mark);
        let bytes = bytes.ok_or_else(|| {
            format!("{name} was moved or changed after it was read. Add it again")
        })?;
        let (mut archive, mut written) = (Archive::new(), Vec::new());
        if let Some(job) = &self.job {
            job.run(name, &bytes, &mut |file| {
                archive.add(&file.path, file.text.as_bytes());
                written.push(file.digest());
            });
        }
        Ok(PackedInput {
            digest: InputDigest::of(name, &bytes),
            written,
            zip: archive.finish().into(),
        })
    }
}

/// Packs a figure in each format. Only a page can draw type, so it has made the PDF and the pixels.
#[derive(Serialize, Deserialize)]
pub struct PackPicture {
    pub stem: String,
    pub svg: String,
    pub pdf: Bytes,
    pub png: Option<Bytes>,
    /// Its width in CSS pixels.
    pub width: f64,
}

impl Request for PackPicture {
    const NAME: &'static str = "pack_picture";
    type Reply = Bytes;

    fn answer(self) -> Result<Bytes, String> {
        let path = |extension| format!("{}.{extension}", self.stem);
        let mut archive = Archive::new();
        archive.add(&path("svg"), self.svg.as_bytes());
        archive.add(&path("pdf"), &self.pdf.0.to_vec());
        if let Some(png) = self.png.as_ref().map(|png| png.0.to_vec()) {
            let twins = [with_resolution(&png, self.width), tiff_of_png(&png, self.width)];
            for (path, bytes) in ["png", "tiff"].map(path).into_iter().zip(twins) {
                let bytes = bytes.ok_or_else(|| format!("this browser could not make {path}"))?;
                archive.add(&path, &bytes);
            }
        }
        Ok(archive.finish().into())
    }
}

/// Packs a file of text.
#[derive(Serialize, Deserialize)]
pub struct PackFile(pub File);

impl Request for PackFile {
    const NAME: &'static str = "pack_file";
    type Reply = Bytes;

    fn answer(self) -> Result<Bytes, String> {
        let mut archive = Archive::new();
        archive.add(&self.0.path, self.0.text.as_bytes());
        Ok(archive.finish().into())
    }
}

/// Joins zips into one.
#[derive(Serialize, Deserialize)]
pub struct Merge(pub Vec<Bytes>);

#[derive(Serialize, Deserialize)]
pub struct Blob(#[serde(with = "preserve")] pub web_sys::Blob);

impl Request for Merge {
    const NAME: &'static str = "merge";
    type Reply = Blob;

    fn answer(self) -> Result<Blob, String> {
        let mut archive = Archive::new();
        self.0.into_iter().for_each(|zip| archive.append(&zip.0.to_vec()));
        let parts = Array::of1(&Bytes::from(archive.finish()).0);
        let blob = web_sys::Blob::new_with_u8_array_sequence(&parts);
        blob.map(Blob).map_err(|_| "the browser has no room for the export".into())
    }
}
