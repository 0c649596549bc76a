//! Directions, and statistics on the circle.

mod angle;
#[cfg(feature = "analysis")]
pub mod statistics;

pub use angle::Angle;
