//! The lab page's work, from dropped files to the export, and its workers' side of it.
//!
//! A [`Bench`] holds the user's files and one set of choices, and brings the [`Analysis`] on show up
//! to date with them. Files cross to a worker as handles, so the page never holds their bytes.

mod analysis;
mod bench;
mod example;
mod export;
mod folders;
mod input;
mod kept;
mod packing;
mod reading;

pub use analysis::Analysis;
pub use bench::Bench;
pub use example::Example;
pub use export::{save_archive, save_document};
pub use folders::{chosen, dropped};
pub use input::{InputFile, PreviewFile, ReadPeople};
pub use kept::{keep, kept};
pub use reading::Input;

use crate::dom;
use crate::requests::{Check, FitTally};
use crate::worker::{Handler, handler};

/// The binary that serves [`handlers`].
pub const WORKER: &str = "lab";

/// More workers than this cost memory and gain little: the page must take in all that they send.
const MOST_WORKERS: usize = 8;

/// How many workers keep this computer busy. At any time, about one is waiting for a file.
pub fn workers() -> usize {
    (dom::window().navigator().hardware_concurrency() as usize + 1).min(MOST_WORKERS)
}

/// All that the lab asks of its workers.
pub fn handlers() -> Vec<Handler> {
    vec![
        handler::<reading::ReadFile>(),
        handler::<reading::HasChanged>(),
        handler::<PreviewFile>(),
        handler::<ReadPeople>(),
        handler::<cohort::Job>(),
        handler::<FitTally>(),
        handler::<Check>(),
        handler::<Example>(),
        handler::<packing::PackInput>(),
        handler::<packing::PackPicture>(),
        handler::<packing::PackFile>(),
        handler::<packing::Merge>(),
    ]
}
