//! Exports, which one worker writes from what the page hands it.

use std::cell::RefCell;

use analysis::Cohort;
use analysis::ObserverResult;
use analysis::export::{self, Archive, DataFiles, Document, File, Sink};
use analysis::import::ObserverData;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;

use super::input::InputFile;
use super::load::Loaded;
use crate::dom;
use crate::figure::{pdf_file, png_file};
use crate::pool::Task;
use crate::worker::{self, Request, WorkerError};

/// Observers in one message, so that the page does not stall.
const BATCH: usize = 16;

/// Offers one document as a file to save.
pub async fn save_document(
    task: Task,
    cohort: RwSignal<Cohort>,
    loaded: &Loaded,
    document: Document,
) -> Result<(), WorkerError> {
    // Only the analysis needs the files, which may have been moved since.
    let hashed = document == Document::Analysis;
    let inputs = if hashed { loaded.digests(task, cohort).await? } else { Vec::new() };
    let mut rest = hand_over(task, cohort, loaded, false).await?;
    rest.analysis.inputs = inputs;
    dom::download_blob(
        &document.to_string(),
        &task.call(0, WriteDocument(rest, document)).await?.0,
    );
    Ok(())
}

/// Offers the whole export as a zip to save.
pub async fn save_archive(
    task: Task,
    cohort: RwSignal<Cohort>,
    loaded: &Loaded,
) -> Result<(), WorkerError> {
    let inputs = loaded.digests(task, cohort).await?;
    let mut rest = hand_over(task, cohort, loaded, true).await?;
    rest.analysis.inputs = inputs;
    task.begin("Writing", loaded.inputs.len());
    let inputs = loaded.inputs.iter().map(|input| InputFile::clone(input)).collect();
    let figures = task.call(0, BeginArchive(rest, inputs)).await?;

    task.begin("Drawing figures", figures.len());
    let mut pictures = Vec::new();
    for file in figures {
        let Some(pdf) = &file.pdf else { continue };
        let mut twins = vec![(file.pdf_path(), pdf_file(pdf).await)];
        if let Some(path) = file.png_path() {
            twins.push((path, png_file(&file.text, pdf.pixels).await));
        }
        task.check()?;
        for (path, bytes) in twins {
            let bytes = bytes.ok_or_else(|| {
                WorkerError::Refused(format!("this browser could not make {path}"))
            })?;
            pictures.push(Picture(path, Uint8Array::from(&bytes[..])));
        }
        task.advance(1);
    }
    dom::download_blob("lightprior-results.zip", &task.call(0, FinishArchive(pictures)).await?.0);
    Ok(())
}

/// Gives the worker the observers, and returns the rest of the cohort as it was at the start.
async fn hand_over(
    task: Task,
    cohort: RwSignal<Cohort>,
    loaded: &Loaded,
    with_trials: bool,
) -> Result<Cohort, WorkerError> {
    // Otherwise the analysis that is saved would not give the results that are.
    if !cohort.read_untracked().analysis.divides_as(&loaded.imported) {
        let cause = "the fits that a model needs were cancelled. Tick its within-subjects factor";
        return Err(WorkerError::Refused(cause.into()));
    }
    loaded.fit_sessions(task, cohort).await?;
    let data = if with_trials { &loaded.imported.observers[..] } else { &[] };
    let (rest, count) =
        cohort.with_untracked(|all| (all.with_observers(Vec::new()), all.observers.len()));
    task.begin("Gathering results", count);
    for start in (0..count).step_by(BATCH) {
        let batch = start..count.min(start + BATCH);
        let observers = cohort.read_untracked().observers[batch.clone()].to_vec();
        task.call(0, Hold(observers, data.get(batch.clone()).unwrap_or_default().into())).await?;
        task.advance(batch.len());
    }
    Ok(rest)
}

thread_local! {
    static HELD: RefCell<Hold> = RefCell::default();
    static ARCHIVE: RefCell<Archive> = RefCell::default();
}

/// Keeps some observers for the next export.
#[derive(Default, Serialize, Deserialize)]
pub struct Hold(Vec<ObserverResult>, Vec<ObserverData>);

impl Request for Hold {
    const NAME: &'static str = "hold";
    type Reply = ();

    fn answer(self) -> Result<(), String> {
        HELD.with_borrow_mut(|held| {
            held.0.extend(self.0);
            held.1.extend(self.1);
        });
        Ok(())
    }
}

/// Writes this document, for this cohort of the observers held.
#[derive(Serialize, Deserialize)]
pub struct WriteDocument(Cohort, Document);

impl Request for WriteDocument {
    const NAME: &'static str = "write_document";
    type Reply = Blob;

    fn answer(self) -> Result<Blob, String> {
        let cohort = Cohort { observers: HELD.take().0, ..self.0 };
        Blob::of(self.1.write(&cohort).as_bytes())
    }
}

/// Archives the export of this cohort of the observers held, who were read from these files. Only a
/// page can draw type, so the figures go back to it to be made into PNG and PDF.
#[derive(Serialize, Deserialize)]
pub struct BeginArchive(Cohort, Vec<InputFile>);

impl Request for BeginArchive {
    const NAME: &'static str = "begin_archive";
    type Reply = Vec<File>;

    fn answer(self) -> Result<Vec<File>, String> {
        let Hold(observers, data) = HELD.take();
        let mut zip = Zip { inputs: self.1, archive: Archive::new(), figures: Vec::new() };
        export::write(&Cohort { observers, ..self.0 }, data, &mut zip)?;
        ARCHIVE.set(zip.archive);
        Ok(zip.figures)
    }
}

struct Zip {
    inputs: Vec<InputFile>,
    archive: Archive,
    figures: Vec<File>,
}

impl Sink for Zip {
    type Error = String;

    fn save_from_inputs(&mut self, data_files: &DataFiles) -> Result<(), String> {
        for input in &self.inputs {
            let add = &mut |file: File| self.archive.add(&file.path, file.text.as_bytes());
            input.bytes().into_iter().for_each(|bytes| data_files(&input.name, &bytes, add));
            worker::step();
        }
        Ok(())
    }

    fn save(&mut self, files: impl Iterator<Item = File> + Send) -> Result<(), String> {
        for file in files {
            self.archive.add(&file.path, file.text.as_bytes());
            self.figures.extend(Some(file).filter(|file| file.pdf.is_some()));
        }
        Ok(())
    }
}

/// Adds these pictures to the archive, and gives it.
#[derive(Serialize, Deserialize)]
pub struct FinishArchive(Vec<Picture>);

#[derive(Serialize, Deserialize)]
struct Picture(String, #[serde(with = "preserve")] Uint8Array);

impl Request for FinishArchive {
    const NAME: &'static str = "finish_archive";
    type Reply = Blob;

    fn answer(self) -> Result<Blob, String> {
        let mut archive = ARCHIVE.take();
        self.0.iter().for_each(|Picture(path, bytes)| archive.add(path, &bytes.to_vec()));
        Blob::of(&archive.finish())
    }
}

/// A file to save.
#[derive(Serialize, Deserialize)]
pub struct Blob(#[serde(with = "preserve")] web_sys::Blob);

impl Blob {
    fn of(bytes: &[u8]) -> Result<Self, String> {
        let blob = web_sys::Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)));
        blob.map(Self).map_err(|_| "the browser has no room for the export".into())
    }
}
