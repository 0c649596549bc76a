//! Parts: the one way in which a study varies what its participants see.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::angles::Angles;
use super::error::{Checked, StudyError, column_name, label, require, within};
use super::feedback::Feedback;
use super::parse;
use super::stimulus::{Layout, Stimulus};
use crate::json::Setting;

/// The most trials in one session.
pub(super) const MAX_TRIALS: u32 = 7200;
/// An adaptive part takes a break after this many shaded trials.
const ADAPTIVE_BLOCK: u32 = 72;
const LONGEST_MS: f64 = 60_000.0;

/// A part as the study file has it: its own keys, and those in which it differs from the study.
pub type PartFile = Map<String, Value>;

/// A stretch of trials that are all alike but for their angles, and to which one prior is fitted.
/// A study without `parts` has one, with no name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    /// The trial file's `part`.
    pub name: String,
    /// Its level of each factor.
    pub factors: Vec<(String, String)>,
    /// What participants read when it starts, in place of the advice to stay upright.
    pub instructions: Option<String>,
    /// The sessions that include it. Without any, all do.
    pub sessions: Vec<u32>,
    /// The between-subjects conditions that include it. Without any, all do.
    pub conditions: Vec<String>,
    /// Its blocks in a session, unless it is adaptive.
    pub blocks: u32,
    /// Its light directions.
    pub angles: Angles,
    /// Chooses angles from the answers so far, in place of whole blocks.
    pub adaptive: Option<Adaptive>,
    /// The shortest and longest inter-trial interval.
    pub pause_ms: [u32; 2],
    /// How long the fixation mark comes first.
    pub fixation_ms: Option<u32>,
    /// How long the cross is then shown alone.
    pub cue_ms: Option<u32>,
    /// How long the stimulus stays. Without it, the stimulus stays until the answer.
    pub viewing_ms: Option<u32>,
    /// How long a noise mask follows.
    pub mask_ms: Option<u32>,
    /// Side-view outlines in each block.
    pub catch_trials: u32,
    /// What follows an answer.
    pub feedback: Option<Feedback>,
    /// The stimulus.
    pub stimulus: Stimulus,
}

/// The length of an adaptive part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adaptive {
    /// Shaded trials in a session, at most.
    pub trials: u32,
    /// Ends the part once the bias's 95% interval is within ± this many degrees.
    pub target_deg: Option<f64>,
}

impl Part {
    /// Whether a participant in `condition` does this part in `session`.
    pub fn is_in(&self, session: u32, condition: &str) -> bool {
        (self.sessions.is_empty() || self.sessions.contains(&session))
            && (self.conditions.is_empty() || self.conditions.iter().any(|c| c == condition))
    }

    /// Its level of `factor`, or nothing.
    pub fn level(&self, factor: &str) -> &str {
        self.factors.iter().find(|(name, _)| name == factor).map_or("", |(_, level)| level)
    }

    /// Shaded trials in a session. An adaptive part with a target precision may end sooner.
    pub fn shaded_trials(&self) -> u32 {
        self.adaptive.map_or(self.blocks * self.angles.count(), |adaptive| adaptive.trials)
    }

    /// The shaded trials in each of its blocks.
    pub fn block_lengths(&self) -> impl ExactSizeIterator<Item = u32> {
        let full = if self.adaptive.is_some() { ADAPTIVE_BLOCK } else { self.angles.count() };
        let all = self.shaded_trials();
        (0..all.div_ceil(full)).map(move |block| full.min(all - block * full))
    }

    /// Trials in a session, with the catch trials.
    pub fn trials(&self) -> u32 {
        self.shaded_trials() + self.catch_trials * self.block_lengths().len() as u32
    }

    /// The mean time of a trial, but for the response time.
    pub fn overhead_ms(&self) -> u32 {
        let feedback = self.feedback.as_ref().map(|feedback| feedback.duration_ms);
        let screens = [self.fixation_ms, self.cue_ms, feedback];
        (self.pause_ms[0] + self.pause_ms[1]) / 2 + screens.into_iter().flatten().sum::<u32>()
    }

    /// This part with the keys of `file` in place of its own.
    pub(super) fn overridden(mut self, file: &PartFile) -> Result<Self, StudyError> {
        for (key, value) in file {
            self.set(key, value).map_err(|error| error.under(key))?;
        }
        Ok(self)
    }

    fn set(&mut self, key: &str, value: &Value) -> Checked {
        let setting: &mut dyn Setting = match key {
            "factors" => return levels(parse::typed(value)?).map(|levels| self.factors = levels),
            "name" => &mut self.name,
            "instructions" => &mut self.instructions,
            "sessions" => &mut self.sessions,
            "conditions" => &mut self.conditions,
            "blocks" => &mut self.blocks,
            "angles" => &mut self.angles,
            "adaptive" => &mut self.adaptive,
            "pause_ms" => &mut self.pause_ms,
            "fixation_ms" => &mut self.fixation_ms,
            "cue_ms" => &mut self.cue_ms,
            "viewing_ms" => &mut self.viewing_ms,
            "mask_ms" => &mut self.mask_ms,
            "catch_trials" => &mut self.catch_trials,
            "feedback" => &mut self.feedback,
            "stimulus" => &mut self.stimulus,
            _ => return Err(StudyError::Syntax("a part has no such key".into())),
        };
        parse::set(setting, value)
    }

    /// Checks what this part says of its trials. A time of 0 becomes no time at all.
    pub(super) fn validated(mut self) -> Result<Self, StudyError> {
        self.validate_length()?;
        let [shortest, longest] = self.pause_ms;
        within("pause_ms[0]", shortest, 0.0, LONGEST_MS)?;
        within("pause_ms[1]", longest, shortest.into(), LONGEST_MS)?;
        within("viewing_ms", self.viewing_ms.unwrap_or(10), 10.0, LONGEST_MS)?;
        for (key, time) in [
            ("fixation_ms", &mut self.fixation_ms),
            ("cue_ms", &mut self.cue_ms),
            ("mask_ms", &mut self.mask_ms),
        ] {
            time.take_if(|ms| *ms == 0);
            within(key, time.unwrap_or(10), 10.0, LONGEST_MS)?;
        }
        let masked_in_time = self.mask_ms.is_none() || self.viewing_ms.is_some();
        require(masked_in_time, "viewing_ms", "given, for a mask to follow", "nothing")?;
        let has_cross = self.cue_ms.is_none() || self.stimulus.layout == Layout::Four;
        require(has_cross, "cue_ms", "left out, since one figure has no cross", "a time")?;
        self.feedback.iter().try_for_each(Feedback::validate)?;
        self.stimulus.validate()?;
        Ok(self)
    }

    fn validate_length(&self) -> Checked {
        self.angles.validate()?;
        within("blocks", self.blocks, 1.0, (MAX_TRIALS / self.angles.count()).into())?;
        if let Some(Adaptive { trials, target_deg }) = self.adaptive {
            within("adaptive.trials", trials, 8.0, MAX_TRIALS.into())?;
            within("adaptive.target_deg", target_deg.unwrap_or(1.0), 1.0, 90.0)?;
        }
        within("catch_trials", self.catch_trials, 0.0, 20.0)
    }
}

/// A level may be written as a number, but it stays a label.
fn levels(factors: PartFile) -> Result<Vec<(String, String)>, StudyError> {
    let level = |(name, level): (String, Value)| {
        let level =
            level.as_number().map_or_else(|| parse::typed(&level), |n| Ok(n.to_string()))?;
        column_name("factors", &name)?;
        label("factors", &level)?;
        Ok((name, level))
    };
    factors.into_iter().map(level).collect()
}
