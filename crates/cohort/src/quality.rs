//! Signs of trouble in somebody's data.

use fit::{CatchTrials, Count, Tally};
use import::{Trial, Trials};
use serde::{Deserialize, Serialize};

/// Finding the cross and judging its disc takes longer than this.
const FAST_MS: f64 = 200.0;
const FAST_SHARE: f64 = 0.1;
const ONE_KEY_SHARE: f64 = 0.95;
/// Half of a shuffled block looks convex, so an attentive observer never has so long a streak.
const ONE_KEY_STREAK: u32 = 30;
/// A reason to look at someone's data. A flag excludes nobody unless the user says so.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Flag {
    /// Many answers came too soon to be judgements.
    FastAnswers,
    /// One key was pressed nearly throughout, or for a long stretch.
    OneKey,
    /// Many answers look random.
    HighLapse,
    /// The keys may have been swapped.
    FailedKeyCheck,
    /// Plain shapes were misjudged, which a weak prior does not explain.
    FailedCatchTrials,
    /// The screen was upside down, which turns the prior by 180°.
    InvertedScreen,
    /// Feedback was shifted from a baseline that had no direction.
    UnclearBaseline,
    /// The run was often disturbed.
    Interruptions,
    /// A session has no answers.
    MissingSession,
    /// A session was not finished.
    Unfinished,
    /// Another run has the same identifier and session.
    RepeatedSession,
    /// The model checks failed.
    Misfit,
    /// The answers do not depend on the angle.
    NoDirection,
    /// The direction is the opposite of most people's.
    OppositeDirection,
    /// The direction changed during the run.
    Drift,
}

impl Flag {
    /// Every flag.
    pub const ALL: [Self; 15] = [
        Self::FastAnswers,
        Self::OneKey,
        Self::HighLapse,
        Self::FailedKeyCheck,
        Self::FailedCatchTrials,
        Self::InvertedScreen,
        Self::UnclearBaseline,
        Self::Interruptions,
        Self::MissingSession,
        Self::Unfinished,
        Self::RepeatedSession,
        Self::Misfit,
        Self::NoDirection,
        Self::OppositeDirection,
        Self::Drift,
    ];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Its name in a sentence.
    pub fn in_words(self) -> String {
        self.name().replace('_', " ")
    }

    /// When it is raised.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::FastAnswers => ("fast_answers", "Over 10% of answers took under 200 ms."),
            Self::OneKey => {
                ("one_key", "One answer was given 95% of the time, or 30 times running.")
            }
            Self::HighLapse => ("high_lapse", "The lapse rate is above 10%."),
            Self::FailedKeyCheck => ("failed_key_check", "A check of the keys was failed."),
            Self::FailedCatchTrials => (
                "failed_catch_trials",
                "Two or more catch trials were failed, and over 20% of them.",
            ),
            Self::InvertedScreen => {
                ("inverted_screen", "The check of the screen found its shading inverted.")
            }
            Self::UnclearBaseline => (
                "unclear_baseline",
                "The baseline had no clear direction, so feedback was shifted from 0°.",
            ),
            Self::Interruptions => ("interruptions", "Three or more trials were interrupted."),
            Self::MissingSession => ("missing_session", "A session of the study has no answers."),
            Self::Unfinished => ("unfinished", "A session has fewer trials than were planned."),
            Self::RepeatedSession => {
                ("repeated_session", "Another run has the same identifier and session.")
            }
            Self::Misfit => ("misfit", "The model checks were run, and one failed."),
            Self::NoDirection => {
                ("no_direction", "The answers show no direction, as if given at random.")
            }
            Self::OppositeDirection => (
                "opposite_direction",
                "The direction is opposite to most people’s in the same condition and part.",
            ),
            Self::Drift => ("drift", "The direction changed during the run (p < 0.01)."),
        }
    }
}

/// How far the sessions of a series got, over all their parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many of the study's sessions have no answers.
    pub missing_sessions: u32,
    /// Whether a session stops short, in this part or in another.
    pub unfinished: bool,
    /// The catch trials of its sessions, in this part and in the others.
    pub catch_trials: CatchTrials,
}

/// How some answers were given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// The answers to shaded trials.
    pub answers: Count,
    /// The median response time, if the table has times.
    pub median_rt_ms: Option<f64>,
    /// The share of timed answers under 200 ms.
    pub fast_share: Option<f64>,
    /// The longest stretch of one answer. Only our trial files are known to be in order.
    pub longest_streak: Option<u32>,
    /// The trials that were interrupted.
    pub interrupted_trials: u32,
    /// The trials that followed a failed check of the keys.
    pub trials_after_failed_key_check: u32,
    /// Whether any trial followed a check that found the screen inverted.
    pub has_inverted_screen: bool,
    /// The catch trials.
    pub catch_trials: CatchTrials,
}

impl Measures {
    pub(crate) fn of(sessions: &[Trials], tally: &Tally, is_in_order: bool) -> Self {
        let trials = || sessions.iter().flat_map(shaded);
        let count = |test: fn(Trial) -> bool| trials().filter(|&trial| test(trial)).count() as u32;
        let mut times = Vec::from_iter(trials().filter_map(Trial::rt_ms));
        let fast = times.iter().filter(|&&ms| ms < FAST_MS).count();
        Self {
            answers: tally.total(),
            fast_share: (!times.is_empty()).then(|| fast as f64 / times.len() as f64),
            median_rt_ms: median(&mut times),
            longest_streak: sessions.iter().filter(|_| is_in_order).map(longest_streak).max(),
            interrupted_trials: count(Trial::interrupted),
            trials_after_failed_key_check: count(Trial::key_check_failed),
            has_inverted_screen: trials().any(Trial::screen_check_failed),
            catch_trials: tally.catch_trials(),
        }
    }

    pub(crate) fn has_fast_answers(&self) -> bool {
        self.fast_share > Some(FAST_SHARE)
    }

    pub(crate) fn has_one_key(&self) -> bool {
        let Count { convex, trials } = self.answers;
        let favourite = convex.max(trials - convex);
        trials > 1 && f64::from(favourite) >= ONE_KEY_SHARE * f64::from(trials)
            || self.longest_streak >= Some(ONE_KEY_STREAK)
    }
}

fn shaded(session: &Trials) -> impl Iterator<Item = Trial> {
    session.iter().filter(|trial| !trial.is_catch())
}

fn median(values: &mut [f64]) -> Option<f64> {
    let (count, middle) = (values.len(), values.len() / 2);
    values.get(middle)?;
    let (lower, &mut upper, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
    let below = lower.iter().copied().reduce(f64::max).filter(|_| count % 2 == 0);
    Some(upper.midpoint(below.unwrap_or(upper)))
}

fn longest_streak(session: &Trials) -> u32 {
    let responses = Vec::from_iter(shaded(session).map(Trial::response));
    responses.chunk_by(PartialEq::eq).map(|streak| streak.len() as u32).max().unwrap_or(0)
}
