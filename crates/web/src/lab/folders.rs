//! The files in a choice or a drop, with their paths.

use futures::future::try_join_all;
use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::input::InputFile;
use crate::dom;
use crate::widgets::files_in;

/// More than this means that a whole disk was dropped by mistake.
const MOST_FILES: usize = 50_000;
/// Each file is a round trip to the browser's own process. One at a time is slow, and all at once
/// keeps the page from drawing.
const OPENED_AT_ONCE: usize = 200;

/// The files that a chooser gave, but for hidden ones, or a sentence that says why not.
pub fn chosen(files: Vec<File>) -> Result<Vec<InputFile>, String> {
    let input = |file: File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok();
        let path = path.and_then(|path| path.as_string()).filter(|path| !path.is_empty());
        InputFile { name: path.unwrap_or_else(|| file.name()), file }
    };
    counted(files.into_iter().map(input).filter(|input| is_taken(&input.name)).collect())
}

/// Hidden files and folders are passed over, but for the list by which one of our commands says
/// that it was cut off while it wrote there.
fn is_taken(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    !folder.contains("/.") && (!name.starts_with('.') || import::is_wanted(path))
}

/// The files in a drop and under its folders, or a sentence that says why not.
pub fn dropped(
    data: &DataTransfer,
) -> impl Future<Output = Result<Vec<InputFile>, String>> + use<> {
    // The browser empties the transfer when the event ends, so its contents are taken first.
    let items = data.items();
    let entries = (0..items.length()).filter_map(|i| items.get(i)?.webkit_get_as_entry().ok()?);
    let entries: Vec<FileSystemEntry> = entries.collect();
    let files = data.files().iter().flat_map(files_in).collect();
    async move {
        if !entries.iter().any(FileSystemEntry::is_directory) {
            return chosen(files);
        }
        let inputs = walk(entries).await;
        counted(inputs.map_err(|path| format!("{path} cannot be opened, so nothing was added."))?)
    }
}

fn counted(inputs: Vec<InputFile>) -> Result<Vec<InputFile>, String> {
    match inputs.len() {
        0 => Err("There were no files in that.".into()),
        1..=MOST_FILES => Ok(inputs),
        _ => Err(format!("Too many files: the limit is {MOST_FILES} at a time.")),
    }
}

/// The files in and under `entries`, or the path of one that cannot be opened.
async fn walk(mut entries: Vec<FileSystemEntry>) -> Result<Vec<InputFile>, String> {
    let mut inputs = Vec::new();
    while let Some(entry) = entries.pop().filter(|_| inputs.len() <= MOST_FILES) {
        let name = entry.full_path().trim_start_matches('/').to_owned();
        if entry.is_directory() {
            let children = children(entry.unchecked_ref()).await.map_err(|_| name)?;
            entries.extend(children.into_iter().filter(|child| is_taken(&child.full_path())));
        } else {
            inputs.push(open(entry.unchecked_into(), name));
        }
    }
    let (mut waiting, mut opened) = (inputs.into_iter(), Vec::new());
    while waiting.len() > 0 {
        opened.extend(try_join_all(waiting.by_ref().take(OPENED_AT_ONCE)).await?);
        dom::sleep(0.0).await;
    }
    Ok(opened)
}

async fn open(entry: FileSystemFileEntry, name: String) -> Result<InputFile, String> {
    let file = called_back(|ok, failed| entry.file_with_callback_and_callback(ok, failed));
    Ok(InputFile { file: file.await.map_err(|_| &name)?.unchecked_into(), name })
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    // Each call gives at most 100.
    loop {
        let some = called_back(|ok, failed| {
            reader.read_entries_with_callback_and_callback(ok, failed).unwrap_throw();
        });
        let some: Array = some.await?.unchecked_into();
        if some.length() == 0 {
            return Ok(children);
        }
        children.extend(some.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}

fn called_back(call: impl Fn(&Function, &Function)) -> Promise {
    Promise::new(&mut |resolve, reject| call(&resolve, &reject))
}
