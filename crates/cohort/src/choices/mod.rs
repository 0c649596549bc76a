//! All that the user has asked of an analysis: `analysis.json`.

mod arrivals;
mod decision;
mod file;
mod following;
mod people;
mod planned;
mod style;

use std::collections::{BTreeMap, BTreeSet};

use fit::FitSettings;
use fit::model::Outcome;
use import::{Mapping, Mark, cell};
use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::quality::Flag;

pub use arrivals::Arrived;
pub use decision::{Exclusion, Grounds, Selector};
pub use file::{InputDigest, SOFTWARE};
pub use following::{Brought, Found};
pub use people::{ALL_STUDIES, PeopleTable};
pub(crate) use people::{is_withheld, loosely, returned_mark};
pub use planned::{Outline, Planned};
pub use style::{FigureStyle, Millimetres};

/// With the same files, these give the same results. The command line makes them from its flags,
/// and the lab from its controls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    /// The version of the format, once they have been written.
    pub format_version: u32,
    /// The release that wrote them.
    pub software: String,
    /// The dataset that they belong to, if they lie in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dataset_id: Option<Mark>,
    /// The method and its settings.
    pub settings: FitSettings,
    /// Whether to run the model checks. By default a small cohort has them.
    pub checks: Option<bool>,
    /// How other tools' tables are read.
    pub mappings: Vec<Mapping>,
    /// What a dataset calls the two answers, since it has no mapping to say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<[String; 2]>,
    /// The columns whose values each get a prior, beside those that a model names.
    pub within: Vec<String>,
    /// Who is left out of the group.
    pub exclusions: Vec<Exclusion>,
    /// Anybody who has one of these flags is left out too, whenever their files come.
    pub exclude_flagged: BTreeSet<Flag>,
    /// Who counts in spite of a flag, or of a dataset that excludes them.
    pub inclusions: Vec<Selector>,
    /// Who is dropped as soon as they are read. It names nobody.
    #[serde(deserialize_with = "decision::erasures")]
    pub erased: Vec<Selector>,
    /// Whether those who returned their submission to Prolific are analysed all the same.
    pub keep_returned: bool,
    /// What to do with each dataset that shares some people with the other files.
    pub earlier_exports: BTreeMap<Mark, EarlierExport>,
    /// The models to fit. Until the user chooses any, the study's design proposes its own.
    pub models: Option<Vec<Formula>>,
    /// The smallest effect of interest, by the name of its outcome.
    pub smallest: BTreeMap<String, f64>,
    /// For some factors, the levels that come first.
    pub levels: BTreeMap<String, Vec<String>>,
    /// Whether a column that holds just 1 to 3, 4 or 5 gets a slope without a question.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub codes_are_numbers: bool,
    /// The tables that say more of each person.
    #[serde(deserialize_with = "people::tables")]
    pub people: Vec<PeopleTable>,
    /// The columns that are shared although no model names them.
    pub share: Vec<String>,
    /// Whether what is made for sharing names people by their identifiers, and not by number.
    pub keep_identifiers: bool,
    /// How the figures look.
    pub figures: FigureStyle,
    /// What a preregistration fixed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<Planned>,
    /// The study file, if one lay among the inputs.
    pub study: Option<serde_json::Value>,
    /// The files that the analysis was made from.
    pub inputs: Vec<InputDigest>,
    /// Version 1's record of which of a dataset's exclusions the user had seen. It is read only to
    /// be turned into [`inclusions`](Self::inclusions).
    #[serde(rename = "adopted", skip_serializing_if = "BTreeSet::is_empty")]
    pub seen_in_version_1: BTreeSet<Mark>,
}

/// What becomes of a dataset some of whose people are also in the other files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EarlierExport {
    /// None of it is read: the rest of its people have withdrawn.
    Skip,
    /// The rest of its people are added.
    Add,
}

impl Choices {
    /// Whether the user has asked for anything but the defaults and some erasures.
    pub fn has_any(&self) -> bool {
        let unasked = Self {
            format_version: self.format_version,
            software: self.software.clone(),
            study: self.study.clone(),
            inputs: self.inputs.clone(),
            ..self.started_again()
        };
        *self != unasked
    }

    /// The defaults. Whoever was erased stays erased.
    #[must_use]
    pub fn started_again(&self) -> Self {
        Self::default().replacing(self)
    }

    /// These choices in place of `earlier` ones. Whoever those erased stays erased.
    #[must_use]
    pub fn replacing(mut self, earlier: &Self) -> Self {
        earlier.erased.iter().for_each(|erasure| self.add_erasure(erasure.clone()));
        let withdrawals = earlier.people.iter().filter(|_| !earlier.keep_returned);
        withdrawals.filter_map(PeopleTable::withdrawals).for_each(|table| self.add_people(table));
        self
    }

    pub(crate) fn add_erasure(&mut self, erasure: Selector) {
        if !self.erased.contains(&erasure) {
            self.erased.push(erasure);
        }
    }

    /// The columns that the user's models name.
    pub fn terms(&self) -> impl Iterator<Item = &String> {
        let variables = self.models.iter().flatten().flat_map(Formula::variables);
        variables.map(|variable| &variable.column)
    }

    /// Whether one of the user's models names `column`.
    pub fn has_term(&self, column: &str) -> bool {
        self.terms().any(|term| cell::same_name(term, column))
    }

    /// The levels that the user has put first in a column.
    pub fn order_of(&self, column: &str) -> &[String] {
        let order = self.levels.iter().find(|(name, _)| cell::same_name(name, column));
        order.map_or(&[], |(_, levels)| levels)
    }

    /// Puts these levels of a column first, in this order.
    pub fn order_levels(&mut self, column: &str, order: Vec<String>) {
        self.levels.retain(|other, _| !cell::same_name(other, column));
        self.levels.insert(column.into(), order);
    }

    /// States the smallest effect of interest in an outcome, or says why `size` cannot be one.
    pub fn set_smallest(&mut self, outcome: Outcome, size: f64) -> Result<(), String> {
        let (least, most) = match outcome {
            _ if outcome.is_ratio() => (1.0, 100.0),
            _ if outcome.is_share() => (0.0, 1.0),
            _ if outcome.is_direction() => (0.0, 180.0),
            _ => (0.0, 60_000.0),
        };
        if !(size > least && size <= most) {
            let name = outcome.name();
            return Err(format!(
                "the smallest effect on {name} must be above {least} and at most {most}"
            ));
        }
        self.smallest.insert(outcome.name().into(), size);
        Ok(())
    }

    /// Adds a table of people, unless it says nothing new.
    pub fn add_people(&mut self, table: PeopleTable) {
        self.people.retain(|known| !table.rejoins(known));
        if !self.people.iter().any(|known| known.says_all_of(&table)) {
            self.people.push(table);
        }
    }

    /// Removes the tables of people that `is_meant` picks by place. Whoever they say has withdrawn
    /// stays out.
    pub fn unjoin(&mut self, is_meant: impl Fn(usize, &PeopleTable) -> bool) {
        let kept = self.people.iter().enumerate().filter(|&(at, table)| !is_meant(at, table));
        let people = kept.map(|(_, table)| table.clone()).collect();
        *self = Self { people, ..self.clone() }.replacing(self);
    }

    /// Whether a rule excludes by the model checks, so that no result is right without them.
    pub fn needs_checks(&self) -> bool {
        self.exclude_flagged.contains(&Flag::Misfit)
    }

    /// The user's own names for the two answers, if they have any.
    pub(crate) fn own_labels(&self) -> Option<[String; 2]> {
        Some(self.answer_labels().map(String::from)).filter(|[first, _]| first != "convex")
    }

    /// What the two answers are called: convex and concave, unless a mapping names them.
    pub fn answer_labels(&self) -> [&str; 2] {
        let mapped = self.mappings.iter().find_map(|mapping| mapping.labels.as_ref());
        let labels = mapped.or(self.labels.as_ref());
        labels.map_or(["convex", "concave"], |labels| labels.each_ref().map(String::as_str))
    }
}
