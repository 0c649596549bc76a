use serde::{Deserialize, Serialize};
use statrs::function::beta::ln_beta;

/// The share of people whose catch trials say nothing of their lapses, because they swapped the
/// keys or misread the side views. Any rate of failure is then as likely as another.
const UNRELATED: f64 = 0.03;
/// With fewer catch trials than this, guessing passes too often.
const FEWEST: u32 = 4;
/// Guessing fails half of them. Someone who fails under this share was looking.
const FAILED_SHARE: f64 = 0.25;

/// Trials that had a right answer. A lapse spoils one half of the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CatchTrials {
    /// How many were answered.
    pub answered: u32,
    /// How many of those were answered wrongly.
    pub failed: u32,
}

impl CatchTrials {
    /// Whether they show that someone looked, and had the keys the right way round.
    pub fn are_passed(self) -> bool {
        self.are_enough() && f64::from(self.failed) < FAILED_SHARE * f64::from(self.answered)
    }

    /// Whether they show that someone looked, but had the keys the wrong way round.
    pub fn are_reversed(self) -> bool {
        Self { failed: self.answered - self.failed, ..self }.are_passed()
    }

    /// Whether there are enough to tell looking from guessing.
    pub fn are_enough(self) -> bool {
        self.answered >= FEWEST
    }

    /// The natural log of their probability, for someone who lapses at this rate.
    pub(crate) fn log_likelihood(self, lapse: f64) -> f64 {
        if self.answered == 0 {
            return 0.0;
        }
        let failed = f64::from(self.failed);
        let passed = f64::from(self.answered) - failed;
        let slip = (lapse / 2.0).max(f64::MIN_POSITIVE);
        let related = (1.0 - UNRELATED).ln() + failed * slip.ln() + passed * (-slip).ln_1p();
        let unrelated = UNRELATED.ln() + ln_beta(failed + 1.0, passed + 1.0);
        related.max(unrelated) + (-(related - unrelated).abs()).exp().ln_1p()
    }
}

impl std::iter::Sum for CatchTrials {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            answered: sum.answered + more.answered,
            failed: sum.failed + more.failed,
        })
    }
}
