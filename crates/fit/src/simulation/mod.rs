//! Simulated participants: what they are expected to be like, one of them, and their run.

mod expectation;
mod occasion;
mod person;
mod run;

pub use expectation::{Change, Expectation, ExpectationError, Expected, Fact, Per, Values, When};
pub use occasion::Occasion;
pub use person::{Person, Sort, Traits};
pub use run::{simulate_parts, simulate_run};
