//! What a run asks for, and what it keeps of each answer.

use crate::display::Calibration;
use crate::log::{Answer, Cause, KeyCheck, Screen, ScreenCheck};
use crate::trial::{Presentation, Shape, TrialKind};

/// What has to happen next in a run. Each step names the [`Event`](crate::Event) that answers it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Ask for consent, then log `Continued`.
    Consent,
    /// No session is under way. Log `Entered` with this one, no sooner than `opens_at_ms`.
    Begin {
        /// The next session.
        session: u32,
        /// When it opens, in milliseconds since 1970.
        opens_at_ms: f64,
    },
    /// Ask the questions that are due, then log `Responded`.
    Questions,
    /// Offer calibration, then log `Calibrated` or `GaveDistance`.
    Calibration,
    /// Explain the task, then log `Continued`.
    Instructions,
    /// Check the screen for inverted colours, then log `ScreenChecked`.
    ScreenCheck,
    /// Check the keys, then log `KeysChecked`.
    KeyCheck,
    /// Say that a part starts, with its instructions, then log `Continued`.
    Part,
    /// Measure the bias in the part with this index, then log `BaselineMeasured`.
    Baseline(usize),
    /// Say that practice is over, then log `Continued`.
    Ready,
    /// Log `Planned`, `PlannedInScene` or `Converged`.
    Plan,
    /// Show a blank and then a stimulus, and log `Answered`.
    Trial(Presentation),
    /// Offer a rest between blocks, then log `Continued`.
    Break,
    /// Wait after an interruption, then log `Continued`.
    Paused,
    /// The participant stopped early. Log `Continued` if they go on.
    Stopped,
    /// The last session is over.
    Finished,
}

/// An event that makes no sense at the current step. The run is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run's log has an event out of turn")]
pub struct OutOfTurn;

/// An answer that counts, with everything that was true when it was given.
#[derive(Clone, Debug, PartialEq)]
pub struct Answered {
    /// The session, from 1.
    pub session: u32,
    /// The block in the session, from 1.
    pub block: u32,
    /// The trial in the session, from 1.
    pub trial: u32,
    /// The index of its part.
    pub part: usize,
    /// That part's place in the participant's order, from 1.
    pub part_order: u32,
    /// Whether it was a catch trial.
    pub kind: TrialKind,
    /// If its part is trained from a baseline: the bias there, if that had a clear direction.
    pub baseline: Option<Option<f64>>,
    /// The shape that was due after the answer.
    pub feedback: Option<Shape>,
    /// How long that stayed, in milliseconds.
    pub feedback_ms: Option<f64>,
    /// When, in milliseconds since 1970.
    pub at_ms: f64,
    /// The stimulus, the response and their timing.
    pub answer: Answer,
    /// What interrupted this trial before it was answered.
    pub interruptions: Vec<Cause>,
    /// The latest check of the keys.
    pub key_check: Option<KeyCheck>,
    /// The session's check of the screen.
    pub screen_check: Option<ScreenCheck>,
    /// The display.
    pub screen: Screen,
    /// What the participant measured.
    pub calibration: Calibration,
    /// Whether the participant may have seen a result or the explainer.
    pub primed: bool,
}
