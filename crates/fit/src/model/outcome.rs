//! What each outcome takes from a fit, and which fits say nothing of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::attention::{self, Trait};
use super::directions;
use super::specification::{Model, ModelError, Observation};
use crate::circular::wrap_deg;
use crate::reading::Reading;
use crate::summary::Summary;
use crate::verdict::Verdict;

/// The typical standard error of a response time after one trial. A time's own error grows with
/// its value, so weighing by that would pull the mean down.
const RESPONSE_ERROR_MS: f64 = 300.0;

/// What a model explains.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// The headline direction, in degrees left of straight above.
    Bias,
    /// The bias minus the baseline's, in degrees towards the trained side.
    Shift,
    /// The length of the prior's mean vector, allowing for lapses.
    Strength,
    /// The prior's weight against a scene. Its effects are ratios.
    Weight,
    /// The prior probability of a concave shape.
    Concavity,
    /// The share of trials answered at random.
    Lapse,
    /// The median response time, in milliseconds.
    Rt,
}

/// How one fit counts in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// In full.
    Counted,
    /// Only in differences within its person, all of whose fits point the opposite way.
    Opposite,
    /// Not at all.
    LeftOut(LeftOut),
}

/// Why a fit does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOut {
    /// It has too few answers, or too few angles.
    TooFewAnswers,
    /// Its answers make no direction likelier than none.
    NoDirection,
    /// It points the opposite way from most at its levels, and the person's other fits do not.
    Flipped,
    /// Its person answered at random throughout.
    AtRandom,
    /// It points the opposite way, and no check rules out swapped keys, which mirror a concavity.
    KeysInDoubt,
    /// It has no catch trials, and its answers cannot tell lapses from a weak prior.
    Inseparable,
    /// It has no baseline to be measured from, or is the baseline.
    NoBaseline,
    /// Its baseline had no clear direction.
    UnclearBaseline,
    /// It has no response times.
    NoResponseTimes,
    /// Its trials had no scene.
    NoScene,
    /// Its answers go against the scene.
    AgainstScene,
}

/// What one fit gives a model.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// What is modelled.
    pub reading: Reading,
    /// The person's own estimate, where that is not what is modelled.
    pub own: Option<f64>,
}

/// An entry, or why there is none.
pub type Read = Result<Entry, LeftOut>;

/// What all the observations give a model.
pub struct Entries {
    pub each: Vec<Read>,
    /// What the variance of an effect between people must be multiplied by.
    pub inflation: f64,
}

impl Outcome {
    /// Its name in formulas and files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is in degrees round a circle.
    pub fn is_direction(self) -> bool {
        matches!(self, Self::Bias | Self::Shift)
    }

    /// Whether its log is modelled, so that effects are ratios and 1 is no effect.
    pub fn is_ratio(self) -> bool {
        self == Self::Weight
    }

    /// Whether it lies from 0 to 1.
    pub fn is_share(self) -> bool {
        matches!(self, Self::Strength | Self::Concavity | Self::Lapse)
    }
}

impl From<Reading> for Entry {
    fn from(reading: Reading) -> Self {
        Self { reading, own: None }
    }
}

/// What each observation says of the model's outcome. Each person's lie together.
pub fn read(model: &Model, observations: &[&Observation]) -> Result<Entries, ModelError> {
    let each = |read: fn(&Summary) -> Result<Reading, LeftOut>| {
        observations.iter().map(|observation| Ok(read(observation.summary)?.into())).collect()
    };
    let each = match model.outcome {
        Outcome::Bias => each(bias),
        Outcome::Shift => each(shift),
        Outcome::Weight => each(log_weight),
        Outcome::Rt => each(response_time),
        Outcome::Concavity => concavities(model, observations),
        Outcome::Strength => return attention::read(Trait::Strength, model, observations),
        Outcome::Lapse => return attention::read(Trait::Lapse, model, observations),
    };
    Ok(Entries { each, inflation: 1.0 })
}

/// The summary, unless it has too few answers to say anything.
pub fn answered(summary: &Summary) -> Result<&Summary, LeftOut> {
    if summary.verdict == Verdict::TooFewAnswers {
        Err(LeftOut::TooFewAnswers)
    } else {
        Ok(summary)
    }
}

fn bias(summary: &Summary) -> Result<Reading, LeftOut> {
    answered(summary)?.bias.ok_or(LeftOut::NoDirection)
}

fn shift(summary: &Summary) -> Result<Reading, LeftOut> {
    let baseline = summary.baseline.ok_or(LeftOut::NoBaseline)?;
    let before = baseline.bias.ok_or(LeftOut::UnclearBaseline)?;
    let after = bias(summary)?;
    let leftward = wrap_deg(after.value - before.value);
    Ok(Reading {
        value: if baseline.rightward { -leftward } else { leftward },
        variance: after.variance + before.variance,
    })
}

fn log_weight(summary: &Summary) -> Result<Reading, LeftOut> {
    let reason = match summary {
        Summary { has_scene: false, .. } => LeftOut::NoScene,
        Summary { opposes_scene: true, .. } => LeftOut::AgainstScene,
        _ => LeftOut::NoDirection,
    };
    answered(summary)?.log_weight.ok_or(reason)
}

fn response_time(summary: &Summary) -> Result<Reading, LeftOut> {
    let value = summary.median_rt_ms.ok_or(LeftOut::NoResponseTimes)?;
    Ok(Reading { value, variance: RESPONSE_ERROR_MS.powi(2) / f64::from(summary.trials.max(1)) })
}

/// A preference for one shape needs no direction, so only two kinds of people are left out.
fn concavities(model: &Model, observations: &[&Observation]) -> Vec<Read> {
    let people = observations.chunk_by(|a, b| a.person == b.person);
    let guessers: BTreeSet<usize> =
        people.filter(|own| has_guessed(own)).map(|own| own[0].person).collect();
    let contrary = directions::contrary(model, observations);
    let read = |(observation, is_contrary): (&&Observation, bool)| {
        let summary = answered(observation.summary)?;
        if guessers.contains(&observation.person) {
            return Err(LeftOut::AtRandom);
        }
        if is_contrary && !summary.keys_checked && !summary.catch_trials.are_passed() {
            return Err(LeftOut::KeysInDoubt);
        }
        Ok(summary.concavity.into())
    };
    observations.iter().zip(contrary).map(read).collect()
}

/// Whether someone shows no direction in any fit, and their catch trials show why.
fn has_guessed(own: &[&Observation]) -> bool {
    let catch_trials: crate::CatchTrials = own.iter().map(|one| one.summary.catch_trials).sum();
    let undirected = own.iter().all(|one| one.summary.bias.is_none());
    undirected && catch_trials.are_enough() && !catch_trials.are_passed()
}
