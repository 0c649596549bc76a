//! Many observers: their fits, the quality of their data, and who counts in the group.

mod analysis;
mod erasure;
mod exclusion;
mod observer;
mod participant;
mod population;
mod quality;
mod sharing;
mod style;

use std::collections::{BTreeSet, HashSet};

use fit::{Group, Kind, Population, group};
use serde::{Deserialize, Serialize};

use crate::import::{Imported, TableSummary};
use crate::people::People;

pub use analysis::{Analysis, AnalysisError, InputDigest, MAX_ANALYSIS_BYTES, SOFTWARE};
pub use exclusion::{Exclusion, Exclusions, NO_REASON, UnknownObserver};
pub(crate) use observer::Identity;
pub use observer::{
    AnalysisOptions, CHECKED_BY_DEFAULT, ObserverResult, SessionFit, assess, assess_whole,
    fit_sessions,
};
pub use participant::Participant;
pub use quality::{Flag, Quality};
pub use sharing::{NUMBERED, Numbering};
pub use style::{BadWidth, FigureStyle, Millimetres};

/// A whole analysis. Every export is made from one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    /// Every observer, excluded or not.
    pub observers: Vec<ObserverResult>,
    /// What became of each table's rows.
    pub summaries: Vec<TableSummary>,
    /// What the user should know about how the answers were joined.
    pub notices: Vec<String>,
    /// How the observers were assessed.
    pub options: AnalysisOptions,
    /// What the user asked.
    pub analysis: Analysis,
}

impl Cohort {
    /// The cohort of `observers`, who were assessed from `imported` with `options`.
    pub fn new(
        imported: &Imported,
        mut observers: Vec<ObserverResult>,
        options: AnalysisOptions,
        mut analysis: Analysis,
    ) -> Self {
        population::flag_directions(&mut observers);
        analysis.adopt_exclusions(&imported.observers, &observers);
        let (summaries, notices) = (imported.summaries.clone(), imported.notices.clone());
        let mut cohort = Self { observers, summaries, notices, options, analysis };
        cohort.forget_erased();
        cohort
    }

    /// The same analysis of other observers.
    #[must_use]
    pub fn with_observers(&self, observers: Vec<ObserverResult>) -> Self {
        let (summaries, notices) = (self.summaries.clone(), self.notices.clone());
        Self { observers, summaries, notices, analysis: self.analysis.clone(), ..*self }
    }

    /// The analysis as it was carried out. The checks may have been cancelled, and the table of
    /// people may list some who withdrew or never took part.
    pub fn recorded_analysis(&self) -> Analysis {
        let as_asked = self.analysis.options(self.observers.len()).checks == self.options.checks;
        let checks = if as_asked { self.analysis.checks } else { Some(self.options.checks) };
        let people = self.analysis.people.as_ref().map(|all| People {
            name: all.name.clone(),
            ..all.extract(self.observers.iter().map(|one| &*one.participant), |own| own, |_| true)
        });
        Analysis { checks, people, ..self.analysis.clone() }
    }

    /// Those of `inputs` that its answers came from, in order of name.
    pub fn used_inputs(&self, inputs: Vec<InputDigest>) -> Vec<InputDigest> {
        let used = self.summaries.iter().filter(|summary| summary.rows > 0);
        // A table's name starts with that of the archive or workbook that it lies in.
        let paths = used.flat_map(|TableSummary { name, .. }| {
            name.match_indices('/').map(|(end, _)| &name[..end]).chain([&**name])
        });
        let paths: HashSet<&str> = paths.collect();
        let inputs = inputs.into_iter().filter(|input| paths.contains(&*input.name));
        BTreeSet::from_iter(inputs).into_iter().collect()
    }

    /// Why `observer` is excluded, if they are.
    pub fn exclusion(&self, observer: &ObserverResult) -> Option<&str> {
        self.analysis.exclusions.of(observer).map(|exclusion| &*exclusion.reason)
    }

    /// The observers who count in the group.
    pub fn included(&self) -> impl Iterator<Item = &ObserverResult> {
        self.observers.iter().filter(|observer| self.exclusion(observer).is_none())
    }

    /// The other observers, each with the reason.
    pub fn excluded(&self) -> impl Iterator<Item = (&ObserverResult, &str)> {
        self.observers.iter().filter_map(|observer| Some((observer, self.exclusion(observer)?)))
    }

    /// The included observers who could be fitted, with each person's fits combined.
    pub fn people(&self) -> Vec<Participant<'_>> {
        Participant::all(
            self.included().filter_map(|observer| Some((observer, observer.fit.as_ref().ok()?))),
        )
    }

    /// The result of the included [people](Self::people). A cohort of one has none.
    pub fn group(&self) -> Option<Group> {
        group(self.people().iter().map(Participant::estimate)).filter(|_| self.observers.len() > 1)
    }

    /// The included people whom `population` counts as being of `kind`.
    pub fn people_of_kind(&self, population: &Population, kind: Kind) -> Vec<&str> {
        let is_of_kind =
            |one: &Participant| one.evidence.is_some_and(|own| population.kind(&own) == kind);
        self.people().into_iter().filter(is_of_kind).map(|one| one.label).collect()
    }

    /// Whether any of the answers are simulated.
    pub fn simulated(&self) -> bool {
        self.observers.iter().any(|observer| observer.simulated)
    }

    /// What the two answers are called: convex and concave, unless the mapping names them.
    pub fn answer_labels(&self) -> [&str; 2] {
        let labels = self.analysis.mappings.iter().find_map(|mapping| mapping.labels.as_ref());
        labels.map_or(["convex", "concave"], |labels| labels.each_ref().map(String::as_str))
    }
}
