//! Means, intervals and tests for samples of directions.
//!
//! The formulas are those of Zar, *Biostatistical Analysis*, chapters 26 and 27.

mod arc;
mod hypothesis;
mod summary;

pub use arc::{arc_around, arc_contains, arc_width_deg, wrap_deg};
pub use hypothesis::{Test, anticlockwise_of};
pub use summary::{CircularSummary, summarize};
