//! Whether people keep their places when they are measured again.

use serde::{Deserialize, Serialize};

use crate::distribution::f_tail;

const FEWEST_PEOPLE: usize = 4;

/// The test–retest reliability of a measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retest {
    /// The people who were measured twice.
    pub people: usize,
    /// The intraclass correlation for consistency of one measurement, ICC(3,1).
    pub icc: f64,
    /// Its 95% interval.
    pub icc_interval: [f64; 2],
    /// The standard deviation of one person's measurements.
    pub within_sd: f64,
}

/// The reliability of each person's first and second value, given four people who differ.
pub fn retest(pairs: &[[f64; 2]]) -> Option<Retest> {
    let freedom = pairs.len() as f64 - 1.0;
    let mean_square = |sign: f64| {
        let each = pairs.iter().map(|[first, second]| first + sign * second);
        let mean = each.clone().sum::<f64>() / pairs.len() as f64;
        each.map(|value| (value - mean).powi(2)).sum::<f64>() / (2.0 * freedom)
    };
    let (between, within) = (mean_square(1.0), mean_square(-1.0));
    (pairs.len() >= FEWEST_PEOPLE && between > 0.0).then(|| {
        let icc = |factor: f64| (between * factor - within) / (between * factor + within);
        let critical = f_critical(freedom);
        Retest {
            people: pairs.len(),
            icc: icc(1.0),
            icc_interval: [icc(1.0 / critical), icc(critical)],
            within_sd: within.sqrt(),
        }
    })
}

/// The value that F exceeds once in forty times, with `freedom` above and below.
fn f_critical(freedom: f64) -> f64 {
    let (mut low, mut high) = (1.0, 64.0);
    while high - low > 1e-9 {
        let middle = f64::midpoint(low, high);
        *(if f_tail(middle, freedom, freedom) > 0.025 { &mut low } else { &mut high }) = middle;
    }
    low
}
