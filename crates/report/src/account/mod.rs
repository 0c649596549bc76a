//! What a study found, as sentences, tables and the figures that go with them.
//!
//! The report, the lab and the command line each lay out the same [`Account`].

mod claim;
mod group;
mod model;
mod people;
mod planned;
mod reliability;
mod scene;
mod sheets;

use cohort::Cohort;
use fit::model::Outcome;

use crate::figures::Illustration;

pub use claim::LEVEL;
pub(crate) use model::{Question, cautions, notes};
pub use people::{checks, exclusions};
pub(crate) use people::{left_out, left_out_reason};
pub use scene::weight;
pub use sheets::Sheet;

/// All the results of an analysis.
#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    /// Its sections. There is at least one, and the first answers the design's question.
    pub sections: Vec<Section>,
    /// How the analysis stands to its preregistration, a sentence each.
    pub plan: Vec<String>,
    /// The test–retest reliabilities, if anybody had two sessions.
    pub reliability: Option<Section>,
}

/// One model's results, or the group's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// What it is about, such as "Bias by part".
    pub title: String,
    /// The place of its model among the [cohort's](Cohort::models), if it has one.
    pub model: Option<usize>,
    /// What was found, in as few words as are true.
    pub headline: String,
    /// The same in full, as a paper would give it.
    pub sentences: Vec<String>,
    /// What to know before believing that.
    pub cautions: Vec<String>,
    /// Its figures. The first shows what the headline says.
    pub figures: Vec<Illustration>,
    /// Its tables.
    pub sheets: Vec<Sheet>,
}

impl Account {
    /// The results of `cohort`, under the names that it has for people.
    pub fn of(cohort: &Cohort) -> Self {
        let models = (0..cohort.models().len()).map(|place| model::section(cohort, place));
        let (mut sections, impossible): (Vec<_>, Vec<_>) =
            models.partition(|section| !section.sentences.is_empty());
        if Self::gives_groups(cohort) {
            sections.push(group::section(cohort));
        }
        sections.extend(impossible);
        Self {
            sections,
            plan: planned::sentences(cohort),
            reliability: reliability::section(cohort),
        }
    }

    /// The main result.
    pub fn headline(&self) -> &str {
        &self.sections[0].headline
    }

    /// The paragraphs of a paper's results section.
    pub fn paragraphs(&self) -> Vec<String> {
        let sections = self.sections.iter().chain(&self.reliability);
        let each = sections.map(|own| [&own.sentences[..], &own.cautions].concat().join(" "));
        each.chain([self.plan.join(" ")]).filter(|text| !text.is_empty()).collect()
    }

    /// Whether it has a section on each condition and part's own bias. It has none where a model
    /// gives the bias at each level of something: a mean over those would mix what the study set
    /// apart, and a second mean of each would only differ from the model's.
    pub(crate) fn gives_groups(cohort: &Cohort) -> bool {
        !cohort
            .fitted_models()
            .any(|model| model.outcome() == Outcome::Bias && !model.shown_factors().is_empty())
    }
}
