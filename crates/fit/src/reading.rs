use serde::{Deserialize, Serialize};

/// What one fit gives a model: an estimate, with the square of its standard error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The estimate.
    pub value: f64,
    /// Its variance.
    pub variance: f64,
}
