//! From counts of answers to a prior: the paper's estimator, the robust one, and adaptive choice.
//!
//! Both estimators work with z, the evidence in units of its noise: z = L / (√2·σ) (Eq. 2.17).

pub mod adaptive;
mod intervals;
mod link;
mod newton;
pub mod paper;
pub mod robust;
pub mod scale;
pub mod score;
pub mod von_mises;

pub use intervals::Intervals;
pub use link::Link;
pub use newton::NoConvergence;
pub use score::{deviance_residual, direction_statistic, log_blind_likelihood};
