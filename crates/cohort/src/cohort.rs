//! A plan with its fits: the whole analysis, from which every result is made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use fit::Method;
use import::Text;

use crate::answers::{BLOCK, SESSION};
use crate::choices::Choices;
use crate::columns::Columns;
use crate::facts::Fact;
use crate::fitting::Depth;
use crate::formula::Formula;
use crate::models::{Model, extra_grain};
use crate::observer::{About, Excluded, Observer};
use crate::person::Participant;
use crate::plan::TableSummary;
use crate::quality::Flag;

/// A whole analysis. It holds no trials.
#[derive(Clone, Debug, Default)]
pub struct Cohort {
    /// What the user asked, as `analysis.json` keeps it.
    pub choices: Choices,
    /// How much was fitted.
    pub depth: Depth,
    /// Everybody, in order of name.
    pub participants: Vec<Participant>,
    /// Every observer, excluded or not, in the places that they have in the plan.
    pub observers: Vec<Observer>,
    /// The columns.
    pub columns: Columns,
    /// Those of them that divide the answers.
    pub within: Vec<Text>,
    /// What became of each table's rows.
    pub tables: Vec<TableSummary>,
    /// What the user should know about how the answers were joined.
    pub notices: Vec<String>,
    /// How many people are in the files, but were erased or returned their submission.
    pub withdrawn: usize,
    /// The participants whom each flag would exclude, by their places.
    pub flagged: BTreeMap<Flag, BTreeSet<usize>>,
    /// The names that the study gave its sessions, in order.
    pub(crate) session_levels: Vec<Text>,
    /// The models that the design may call for.
    pub(crate) proposals: Vec<Vec<Formula>>,
    pub(crate) models: OnceLock<Vec<Model>>,
}

/// The columns of `formula` that vary within an observer's answers, and so must divide them.
pub(crate) fn grain(columns: &Columns, about: &About, formula: &Formula) -> Vec<Text> {
    let named = formula.variables().iter().filter_map(|variable| columns.get(&variable.column));
    let varying = named.filter(|column| match &*column.name {
        SESSION => about.sessions.len() > 1,
        name if column.can_divide => match about.facts.get(name) {
            Some(Fact::Is(_)) => name == BLOCK,
            Some(Fact::Varies) => true,
            None => column.is_of_trials,
        },
        _ => false,
    });
    let names = varying.map(|column| column.name.clone()).chain(extra_grain(formula, about));
    BTreeSet::from_iter(names).into_iter().collect()
}

impl Cohort {
    /// The person whom an observer's answers belong to.
    pub fn participant(&self, observer: &Observer) -> &Participant {
        &self.participants[observer.participant]
    }

    /// The observers who count in the group, in order of name.
    pub fn included(&self) -> impl Iterator<Item = &Observer> + Clone {
        self.observers.iter().filter(|observer| observer.exclusion.is_none())
    }

    /// The same in order of their people's [numbers](Participant::number), as statistics take them.
    pub fn counted(&self) -> Vec<&Observer> {
        self.counted_places().into_iter().map(|place| &self.observers[place]).collect()
    }

    pub(crate) fn counted_places(&self) -> Vec<usize> {
        let is_included = |&place: &usize| self.observers[place].exclusion.is_none();
        let mut places = Vec::from_iter((0..self.observers.len()).filter(is_included));
        places.sort_by_key(|&place| self.participant(&self.observers[place]).number);
        places
    }

    /// The other observers, each with the reason.
    pub fn excluded(&self) -> impl Iterator<Item = (&Observer, &Excluded)> {
        self.observers.iter().filter_map(|observer| Some((observer, observer.exclusion.as_ref()?)))
    }

    /// How many people some observers belong to.
    pub fn people_among<'a>(observers: impl IntoIterator<Item = &'a Observer>) -> usize {
        BTreeSet::from_iter(observers.into_iter().map(|observer| observer.participant)).len()
    }

    /// Whether the user includes somebody whom the rule about flags would exclude.
    pub fn overrules_a_flag(&self) -> bool {
        let caught = self.choices.exclude_flagged.iter().filter_map(|flag| self.flagged.get(flag));
        let caught = BTreeSet::from_iter(caught.flatten());
        !self.choices.inclusions.is_empty()
            && self.included().any(|one| caught.contains(&one.participant))
    }

    /// Whether any of the answers are simulated.
    pub fn is_simulated(&self) -> bool {
        self.observers.iter().any(|observer| observer.is_simulated())
    }

    /// The estimator.
    pub fn method(&self) -> Method {
        self.choices.settings.method()
    }

    /// The places of the included runs of each session that has more than one.
    pub fn repeated_runs(&self) -> Vec<Vec<usize>> {
        let is_open = |&at: &usize| {
            self.observers[at].exclusion.is_none() && self.observers[at].rerun.is_some()
        };
        let mut sessions = BTreeMap::<_, Vec<usize>>::new();
        for at in (0..self.observers.len()).filter(is_open) {
            let observer = &self.observers[at];
            sessions.entry((observer.participant, observer.treatment())).or_default().push(at);
        }
        sessions.into_values().filter(|runs| runs.len() > 1).collect()
    }
}
