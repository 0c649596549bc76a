use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use experiment::{Angle, Shape};
use serde::{Deserialize, Serialize};

/// Stands for a response time that the table does not give.
const UNTIMED: u32 = u32::MAX;
/// The bits of [`TrialRow::bits`] that hold the angle, in thousandths of a degree.
const ANGLE: u32 = (1 << 19) - 1;
const CONVEX: u32 = 1 << 19;
const INTERRUPTED: u32 = 1 << 20;
const KEY_CHECK_FAILED: u32 = 1 << 21;
const SCREEN_CHECK_FAILED: u32 = 1 << 22;
const CATCH: u32 = 1 << 23;
const CATCH_FAILED: u32 = 1 << 24;

/// Trials that had a right answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CatchTrials {
    /// How many were answered.
    pub answered: u32,
    /// How many of those were answered wrongly.
    pub failed: u32,
}

impl std::iter::Sum for CatchTrials {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            answered: a.answered + b.answered,
            failed: a.failed + b.failed,
        })
    }
}

/// What an analysis needs of one row. It takes 12 bytes, so 10,000 full runs take 140 MB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrialRow {
    /// Its place in the session, from 1.
    pub number: u32,
    rt_us: u32,
    bits: u32,
}

impl TrialRow {
    /// An undisturbed trial. The angle is kept to 0.001°, as the trial file writes it.
    pub(super) fn new(number: u32, angle: Angle, response: Shape, rt_ms: Option<f64>) -> Self {
        let millidegrees = (angle.degrees() * 1e3).round() as u32 % 360_000;
        let rt_us = rt_ms.map_or(UNTIMED, |ms| ((ms * 1e3).round() as u32).min(UNTIMED - 1));
        Self { number, rt_us, bits: millidegrees | bit(CONVEX, response == Shape::Convex) }
    }

    pub(super) fn mark(
        &mut self,
        interrupted: bool,
        key_check_failed: bool,
        screen_check_failed: bool,
    ) {
        self.bits |= bit(INTERRUPTED, interrupted)
            | bit(KEY_CHECK_FAILED, key_check_failed)
            | bit(SCREEN_CHECK_FAILED, screen_check_failed);
    }

    /// Makes it a catch trial that showed `shape`.
    pub(super) fn mark_catch(&mut self, shape: Shape) {
        self.bits |= CATCH | bit(CATCH_FAILED, shape != self.response());
    }

    /// Whether it was a catch trial, which has no angle and says nothing about the prior.
    pub fn is_catch(&self) -> bool {
        self.bits & CATCH != 0
    }

    pub(super) fn catch_trials(&self) -> CatchTrials {
        CatchTrials {
            answered: self.is_catch().into(),
            failed: (self.bits & CATCH_FAILED != 0).into(),
        }
    }

    /// The direction of the marked disc's bright side.
    pub fn angle(&self) -> Angle {
        Angle::from_degrees(f64::from(self.bits & ANGLE) / 1e3)
    }

    /// The shape reported.
    pub fn response(&self) -> Shape {
        if self.bits & CONVEX != 0 { Shape::Convex } else { Shape::Concave }
    }

    /// The response time, if the table gave one.
    pub fn rt_ms(&self) -> Option<f64> {
        (self.rt_us != UNTIMED).then(|| f64::from(self.rt_us) / 1e3)
    }

    /// Whether it was interrupted and begun again.
    pub fn interrupted(&self) -> bool {
        self.bits & INTERRUPTED != 0
    }

    /// Whether the latest check of the keys had failed.
    pub fn key_check_failed(&self) -> bool {
        self.bits & KEY_CHECK_FAILED != 0
    }

    /// Whether the check of the screen had found it upside down, and it was not put right.
    pub fn screen_check_failed(&self) -> bool {
        self.bits & SCREEN_CHECK_FAILED != 0
    }

    /// The stimulus and the answer, in a form that can be compared and sorted.
    pub(super) fn outcome(&self) -> (u32, bool) {
        (self.bits & ANGLE, self.bits & CONVEX != 0)
    }

    fn pack(&self) -> [[u8; 4]; 3] {
        [self.number, self.rt_us, self.bits].map(u32::to_le_bytes)
    }

    fn unpack(words: &[[u8; 4]; 3]) -> Self {
        let [number, rt_us, bits] = words.map(u32::from_le_bytes);
        Self { number, rt_us, bits }
    }
}

fn bit(mask: u32, set: bool) -> u32 {
    if set { mask } else { 0 }
}

/// A shared list of trials. It is serialised as one string, because passing an object for each
/// trial between a worker and the page would take longer than reading the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TrialRows(Arc<[TrialRow]>);

impl std::ops::Deref for TrialRows {
    type Target = [TrialRow];

    fn deref(&self) -> &[TrialRow] {
        &self.0
    }
}

impl FromIterator<TrialRow> for TrialRows {
    fn from_iter<I: IntoIterator<Item = TrialRow>>(trials: I) -> Self {
        Self(trials.into_iter().collect())
    }
}

impl From<TrialRows> for String {
    fn from(trials: TrialRows) -> Self {
        STANDARD.encode(trials.iter().flat_map(TrialRow::pack).collect::<Vec<_>>().as_flattened())
    }
}

impl TryFrom<String> for TrialRows {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(STANDARD
            .decode(text)?
            .as_chunks()
            .0
            .as_chunks()
            .0
            .iter()
            .map(TrialRow::unpack)
            .collect())
    }
}
