//! The Bayesian observer of the paper's section 2, and its simulation.

mod compass;
mod model;
mod participant;
mod population;
mod prior;

pub use compass::{Compass, DIRECTIONS};
pub use model::{Decibels, HUMAN_SIGMA, Observer};
pub use participant::{Planner, simulate_run};
pub use population::Population;
pub use prior::Prior;
