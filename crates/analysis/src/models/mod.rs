//! Models of bias, strength, concavity and response time. `docs/models.md` describes them.
//!
//! A [`Formula`](crate::Formula) and a cohort give a [`Frame`], which gives a [`ModelResult`].

mod asked;
mod cautions;
mod columns;
mod comparison;
mod entries;
mod error;
mod fitting;
mod frame;
mod proposal;
mod reliability;
mod result;
mod ticks;

pub use columns::{Column, Columns, Offer};
pub use comparison::Comparison;
pub use error::ModelError;
pub use frame::Frame;
pub use reliability::Reliability;
pub use result::{
    Covariate, Factor, Line, LinePoint, Mean, ModelResult, Pair, PersonValue, TermResult,
};
pub use ticks::Ticks;
