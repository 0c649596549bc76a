//! The values of log A and of the lapse rate at which a likelihood is read.

use std::sync::LazyLock;

use crate::inference::Link;
use crate::inference::scale::logistic;

/// Evenly spaced values, numbered from 0.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    first: f64,
    /// From one value to the next.
    pub step: f64,
    /// How many there are.
    pub count: usize,
}

/// log A, for A from 0.05 to 16. Beyond either end the answers hardly change.
const AMPLITUDES: Lattice = Lattice { first: -3.0, step: 0.08, count: 73 };
/// The log odds of a lapse, for rates from 0.002 to 0.96.
const LAPSES: Lattice = Lattice { first: -6.4, step: 0.2, count: 49 };

static LINKS: LazyLock<Vec<Link>> = LazyLock::new(|| {
    (0..LAPSES.count).map(|index| Link::new(logistic(LAPSES.value(index as f64)))).collect()
});

/// Both lattices, with only every so many of their values. More trials need a finer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Resolution {
    Fine = 1,
    Middling = 2,
    Coarse = 4,
}

impl Resolution {
    pub fn for_trials(trials: u32) -> Self {
        match trials {
            ..=360 => Self::Coarse,
            361..=2400 => Self::Middling,
            _ => Self::Fine,
        }
    }

    pub fn amplitudes(self) -> Lattice {
        AMPLITUDES.every(self as usize)
    }

    pub fn lapses(self) -> Lattice {
        LAPSES.every(self as usize)
    }

    /// The link for the lapse rate with this number.
    pub fn link(self, lapse: usize) -> &'static Link {
        &LINKS[lapse * self as usize]
    }
}

impl Lattice {
    /// The value at `index`, which may lie between or beyond the lattice's own.
    pub fn value(self, index: f64) -> f64 {
        self.first + self.step * index
    }

    /// The inverse of [`Self::value`].
    pub fn index(self, value: f64) -> f64 {
        (value - self.first) / self.step
    }

    fn every(self, stride: usize) -> Self {
        Self { step: self.step * stride as f64, count: self.count.div_ceil(stride), ..self }
    }
}
