//! The lab page's work, from dropped files to the export, and its workers' side of it.
//!
//! Files and blobs cross to a worker as handles, so the page never holds their bytes.

mod analyse;
mod example;
mod export;
mod folders;
mod input;
mod kept;
mod load;
mod models;

pub use analyse::{Asked, analyse};
pub use example::example;
pub use export::{save_archive, save_document};
pub use folders::{chosen, dropped};
pub use input::{InputFile, PreviewFile};
pub use kept::{keep, kept};
pub use load::{FitSessions, Loaded};
pub use models::ReadPeople;

use crate::requests::{Check, FitTally};
use crate::worker::{Handler, handler};

/// The binary that serves [`handlers`].
pub const WORKER: &str = "lab";

/// All that the lab asks of its workers.
pub fn handlers() -> Vec<Handler> {
    vec![
        handler::<input::ReadFile>(),
        handler::<input::HashFile>(),
        handler::<PreviewFile>(),
        handler::<load::AssessWhole>(),
        handler::<FitSessions>(),
        handler::<FitTally>(),
        handler::<Check>(),
        handler::<analysis::Frame>(),
        handler::<ReadPeople>(),
        handler::<fit::PlanSettings>(),
        handler::<example::Simulate>(),
        handler::<export::Hold>(),
        handler::<export::WriteDocument>(),
        handler::<export::BeginArchive>(),
        handler::<export::FinishArchive>(),
    ]
}
