//! Who is who, what the user chose, and the models that follow from both.
//!
//! [`resolve`] is the one function from files and [`Choices`] to a [`Plan`]: what to fit, who counts,
//! and what to ask the user. Its fits make it a [`Cohort`], from which every result is read. The lab
//! and the command line differ only in where they do the fits.
//!
//! ```
//! use cohort::{Choices, resolve};
//! use import::Source;
//!
//! let table = b"participant,angle_deg,convex,trials\n\
//!               p1,0,9,20\np1,90,19,20\np1,180,13,20\np1,270,1,20\n";
//! let source = Source::read("pilot.csv", Ok(table), &[]);
//! let mut choices = Choices::default();
//! choices.exclude_named(&resolve(&[&source], &choices), "p1=pilot")?;
//!
//! let cohort = resolve(&[&source], &choices).analyse();
//! assert!(cohort.observers[0].estimate().is_some_and(|fit| fit.bias_deg > 0.0));
//! assert_eq!(cohort.included().count(), 0);
//! # Ok::<(), cohort::NameError>(())
//! ```

mod answers;
mod assessment;
mod choices;
mod cohort;
mod columns;
mod deciding;
mod facts;
mod fitting;
mod flagging;
mod formula;
mod group;
pub mod models;
mod observer;
mod person;
mod plan;
mod quality;
mod question;
mod resolve;
mod sample;
mod secrets;
mod shared;
pub mod words;

pub use answers::{Answers, GAP, Piece, SessionName};
pub use assessment::{Assessment, Fits, Fitted, Job, Need};
pub use choices::{
    ALL_STUDIES, Arrived, Brought, Choices, EarlierExport, Exclusion, FigureStyle, Found, Grounds,
    InputDigest, Millimetres, Outline, PeopleTable, Planned, SOFTWARE, Selector,
};
pub use cohort::Cohort;
pub use columns::Column;
pub use deciding::{Extent, NameError};
pub use facts::{Fact, Facts};
pub use fitting::Depth;
pub use formula::{Formula, FormulaError, outcome_named};
pub use group::{Cell, PersonEstimate};
pub use observer::{About, Excluded, Observer};
pub use person::{Participant, Person};
pub use plan::{Plan, TableSummary};
pub use quality::Flag;
pub use question::{Edit, Question};
pub use resolve::resolve;
pub use sample::Ages;
pub use secrets::without_secrets;
pub use shared::Shared;
