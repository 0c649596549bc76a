//! A study's analysis, from result files to a report.
//!
//! [`import`] reads files into observers' data, a [`Cohort`] holds their fits and says who counts,
//! and [`export`] writes its tables, figures and dataset. The lab page and the command line both
//! take these three steps.
//!
//! ```
//! use analysis::{Analysis, Cohort, assess, import};
//!
//! let table = "participant,angle_deg,convex,trials\n\
//!              p1,0,9,20\np1,90,19,20\np1,180,13,20\np1,270,1,20\n";
//! let analysis = Analysis::default();
//! let imported = analysis.join(import::read("pilot.csv", table.as_bytes(), None));
//! let options = analysis.options(imported.observers.len());
//! let observers = imported.observers.iter().map(|data| assess(data, &options)).collect();
//! let cohort = Cohort::new(&imported, observers, options, analysis);
//! assert!(cohort.observers[0].estimate().is_some_and(|fit| fit.bias_deg > 0.0));
//! ```

mod cohort;
mod contents;
mod digest;
pub mod export;
mod formula;
mod found;
pub mod import;
mod models;
mod people;
mod study_file;

pub use cohort::{
    Analysis, AnalysisError, AnalysisOptions, BadWidth, CHECKED_BY_DEFAULT, Cohort, Exclusion,
    Exclusions, FigureStyle, Flag, InputDigest, Millimetres, NO_REASON, Numbering, ObserverResult,
    Participant, Quality, SessionFit, UnknownObserver, assess, assess_whole, fit_sessions,
};
pub use contents::Contents;
pub use formula::{Formula, FormulaError, Outcome, Variable};
pub use found::Found;
pub use models::{
    Column, Columns, Comparison, Covariate, Factor, Frame, Line, LinePoint, Mean, ModelError,
    ModelResult, Offer, Pair, PersonValue, Reliability, TermResult, Ticks,
};
pub use people::{People, PeopleError};
pub use study_file::{StudyFileError, read_study};
