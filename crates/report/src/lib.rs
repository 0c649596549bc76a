//! An analysis as words, figures, tables and a dataset. `docs/data.md` describes each file.
//!
//! An [`Account`] is what the study found, which the lab, the command line and the report each lay
//! out in their own way. An [`Export`] and a [`Dataset`] make the files. Whatever is meant for other
//! people is written from a [`Shared`](cohort::Shared) cohort, which holds nothing private.
//!
//! ```
//! use cohort::{Choices, resolve};
//! use import::Source;
//! use report::{Account, Document, Export};
//!
//! let table = b"participant,angle_deg,convex,trials\n\
//!               Ada,0,9,20\nAda,90,19,20\nAda,180,13,20\nAda,270,1,20\n";
//! let plan = resolve(&[&Source::read("pilot.csv", Ok(table), &[])], &Choices::default());
//! let cohort = plan.analyse();
//! assert!(Account::of(&cohort).headline().starts_with("The prior of Ada points"));
//! assert!(!Export::new(&cohort, &plan).document(Document::Report).text.contains("Ada"));
//! ```

mod account;
mod amounts;
mod archive;
mod dataset;
mod document;
mod export;
pub mod figures;
mod file;
mod json;
mod methods;
mod naming;
mod page;
mod scripts;
mod tables;
pub mod words;

pub use account::{Account, Section, Sheet};
pub use archive::Archive;
pub use dataset::{DataJob, Dataset, Description, InputChanged};
pub use document::Document;
pub use export::Export;
pub use file::{File, Picture};
pub use json::fit_json;
pub use methods::{Paragraph, methods, references};
