//! What a preregistration fixed, so that a report can say what was changed or added since.

use std::collections::{BTreeMap, BTreeSet};

use experiment::{Part, Study};
use fit::FitSettings;
use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::observer::Observer;
use crate::quality::Flag;

/// The analysis as it was planned before there were data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Planned {
    /// How many people were to be recruited.
    pub participants: usize,
    /// The sessions and parts.
    pub design: Option<Outline>,
    /// The method and its settings.
    pub settings: FitSettings,
    /// The models.
    pub models: Vec<Formula>,
    /// The smallest effect of interest in each outcome.
    pub smallest: BTreeMap<String, f64>,
    /// The flags that were to exclude.
    pub exclude_flagged: BTreeSet<Flag>,
}

/// How long a study is, and its conditions. Trial files record that, so it tells whether they come
/// from the study as it was written down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    sessions: u32,
    /// The labels of the conditions.
    pub conditions: BTreeSet<String>,
    /// Each part's trials in a session, by its name.
    parts: BTreeMap<String, Trials>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Trials {
    shaded: u32,
    catch: u32,
}

impl Trials {
    fn of(part: &Part) -> Self {
        Self { shaded: part.shaded_trials(), catch: part.trials() - part.shaded_trials() }
    }
}

impl Outline {
    /// That of `study`.
    pub fn of(study: &Study) -> Self {
        let parts = study.design().parts().iter().map(|part| (part.name.clone(), Trials::of(part)));
        let conditions = study.conditions.iter().cloned().collect();
        Self { sessions: study.sessions, conditions, parts: parts.collect() }
    }

    /// Whether an observer's sessions, parts and trials agree with it, as far as their files record.
    ///
    /// A file gives only the sum of the shaded and the catch trials that were planned. If that sum
    /// was divided otherwise, a whole run has too many of one kind.
    pub fn describes(&self, observer: &Observer) -> bool {
        let Some(&Trials { shaded, catch }) = self.parts.get(&*observer.part) else { return false };
        let agrees = |column, planned: u32| {
            observer.facts.number(column).is_none_or(|recorded| recorded == f64::from(planned))
        };
        let (done, sessions) =
            (&observer.assessment.measures, observer.about.sessions.len() as u32);
        agrees("planned_sessions", self.sessions)
            && agrees("part_trials", shaded + catch)
            && done.answers.trials <= sessions * shaded
            && done.catch_trials.answered <= sessions * catch
    }

    /// The names of its parts.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str)
    }

    /// Whether an observer could have their condition. A study without any takes one from the link.
    pub fn allows_condition(&self, observer: &Observer) -> bool {
        self.conditions.is_empty() || self.conditions.contains(&*observer.condition)
    }
}
