//! The Bayesian observer of the paper's section 2, and its simulation.

mod model;
mod participant;
mod prior;

pub use model::{Decibels, HUMAN_SIGMA, Observer};
pub use participant::{Planner, simulate_run};
pub use prior::Prior;
