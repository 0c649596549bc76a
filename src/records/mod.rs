//! Answers as tables: the trial file, and the counts that an analysis starts from.

mod table;
#[cfg(feature = "analysis")]
mod tally;
pub mod trial_file;

pub use table::{Cell, TableWriter, unguarded};
#[cfg(feature = "analysis")]
pub use tally::{AngleTally, Count, FOLDS, Tally};
