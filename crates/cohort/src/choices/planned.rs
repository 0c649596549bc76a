//! What a preregistration fixed, so that a report can say what was changed or added since.

use std::collections::{BTreeMap, BTreeSet};

use experiment::Study;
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

/// How long a study is. Trial files record that, so it tells whether they come from the study as it
/// was written down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    sessions: u32,
    /// Each part's trials in a session, by its name.
    parts: BTreeMap<String, u32>,
}

impl Outline {
    /// That of `study`.
    pub fn of(study: &Study) -> Self {
        let parts = study.design().parts().iter().map(|part| (part.name.clone(), part.trials()));
        Self { sessions: study.sessions, parts: parts.collect() }
    }

    /// Whether an observer's files agree with it, as far as they record.
    pub fn describes(&self, observer: &Observer) -> bool {
        let agrees = |column, planned: u32| {
            observer.facts.number(column).is_none_or(|recorded| recorded == f64::from(planned))
        };
        let trials = self.parts.get(&*observer.part);
        agrees("planned_sessions", self.sessions)
            && trials.is_some_and(|&trials| agrees("part_trials", trials))
    }
}
