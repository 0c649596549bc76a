//! What may be given to other people.
//!
//! A [`Shared`] cohort is built up from what is known to be harmless. Nothing is searched for and
//! struck out of a private one, so a new kind of identifier cannot slip through.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use experiment::trial_file::Sharing;
use import::{Problem, Text, cell};

use crate::answers::{SESSION, SessionName};
use crate::choices::Choices;
use crate::cohort::Cohort;
use crate::columns::Column;
use crate::facts::Facts;
use crate::observer::{About, Observer};
use crate::person::{Participant, Person};
use crate::plan::TableSummary;
use crate::sample::Ages;
use crate::secrets::without_secrets;

/// The columns that lay out a design, which are shared even from a table that is not ours.
const OF_DESIGN: [&str; 9] = [
    "simulated",
    "factors",
    "part_number",
    "part_order",
    "order",
    "condition_number",
    "feedback_bias_deg",
    "baseline_bias_deg",
    "baseline_clear",
];

/// A cohort with no identifier, file name, link's value, typed reply or note in it. Everything that
/// is made for sharing is written from one.
#[derive(Clone, Debug)]
pub struct Shared {
    cohort: Cohort,
    /// The place here of each of the private cohort's observers.
    places: Vec<usize>,
    /// How old the included participants are.
    pub ages: Option<Ages>,
    /// Whether everybody has the condition that the study file draws for their identifier.
    pub was_drawn: bool,
}

impl Deref for Shared {
    type Target = Cohort;

    fn deref(&self) -> &Cohort {
        &self.cohort
    }
}

impl Shared {
    /// What stands for the private cohort's observer at this place.
    pub fn observer(&self, private_place: usize) -> &Observer {
        &self.observers[self.places[private_place]]
    }

    /// The place here of that observer.
    pub fn place_of(&self, private_place: usize) -> usize {
        self.places[private_place]
    }
}

impl Cohort {
    /// The same results, fit to be shared.
    pub fn shared(&self) -> Shared {
        let is_shared = self.shared_columns();
        let (people, person_places) = reordered(&self.participants, |one| one.number);
        let (observers, places) = reordered(&self.observers, |one| person_places[one.participant]);
        let participants = Vec::from_iter(people.into_iter().map(|one| self.numbered(one)));
        let mut reruns = Reruns::default();
        let observers = observers.into_iter().map(|observer| {
            let participant = person_places[observer.participant];
            let rerun = observer.rerun.as_ref().map(|name| reruns.number(participant, name));
            let about = shared_about(observer, participant, rerun, &is_shared);
            let id = about.label(&participants[participant].name, about.rerun.as_deref());
            Observer {
                about: Arc::new(About { id, ..about }),
                exclusion: observer.exclusion.as_ref().map(|why| why.shared()),
                ..observer.clone()
            }
        });
        let models = self.models().iter().filter_map(|model| model.moved(&places, &person_places));
        let cohort = Self {
            choices: self.shared_choices(&is_shared),
            depth: self.depth,
            observers: observers.collect(),
            participants,
            columns: self.columns.keeping(|column| is_shared.contains(&column.name)),
            within: self.within.clone(),
            tables: self.tables.iter().filter_map(shared_table).collect(),
            notices: Vec::new(),
            withdrawn: self.withdrawn,
            flagged: BTreeMap::new(),
            session_levels: Vec::new(),
            proposals: Vec::new(),
            models: OnceLock::from(Vec::from_iter(models)),
        };
        Shared { cohort, places, ages: self.ages(), was_drawn: self.was_drawn() }
    }

    /// The design, what our own files record of the display, and what is modelled or ticked.
    fn shared_columns(&self) -> BTreeSet<Text> {
        let terms = self.fitted_models().flat_map(|model| model.formula.variables());
        let terms = terms.map(|term| &term.column);
        let asked = terms.chain(&self.choices.share).filter_map(|name| self.columns.get(name));
        let is_harmless = |column: &&Column| {
            let is_shared = column.declared().is_some_and(|ours| ours.sharing == Sharing::Shared);
            column.is_of_design
                || column.is_recorded && is_shared
                || OF_DESIGN.contains(&&*column.name) && self.holds_only_design(column)
        };
        let columns = self.columns.iter().filter(is_harmless).chain(asked);
        columns.map(|column| column.name.clone()).chain(self.within.iter().cloned()).collect()
    }

    /// Whether a column that has the name of one of ours holds what ours would: numbers, or the names
    /// of the parts' factors.
    fn holds_only_design(&self, column: &Column) -> bool {
        let is_factor = |name: &str| self.columns.part_factors.iter().any(|factor| factor == name);
        let mut values = self.observers.iter().filter_map(|one| one.facts.value(&column.name));
        values.all(|value| cell::number(value).is_some() || value.split(' ').all(is_factor))
    }

    /// The columns that are kept from shared files unless they are ticked.
    pub fn private_columns(&self) -> Vec<&Column> {
        let shared = self.shared_columns();
        let is_ticked =
            |column: &Column| self.choices.share.iter().any(|name| *name == column.name);
        let is_private = |column: &&Column| {
            is_ticked(column) || !shared.contains(&column.name) && !column.is_recorded_only()
        };
        self.columns.iter().filter(is_private).collect()
    }

    fn numbered(&self, participant: &Participant) -> Participant {
        // Somebody whose rows name nobody is called after their file, whose name is never shared.
        let is_kept =
            self.choices.keep_identifiers && !matches!(participant.person, Person::Unnamed { .. });
        let name = if is_kept { participant.name.clone() } else { participant.shared_name() };
        let person = Person::Named { study: participant.person.study().into(), id: (*name).into() };
        Participant { person, name, number: participant.number }
    }

    /// What repeats this analysis from its dataset, whose rows say who is excluded and hold the
    /// values of every column that is modelled.
    fn shared_choices(&self, is_shared: &BTreeSet<Text>) -> Choices {
        let own = &self.choices;
        let is_shared =
            |name: &String| self.columns.get(name).is_some_and(|c| is_shared.contains(&c.name));
        let fitted = self.fitted_models().map(|model| model.formula.clone());
        // The rule would exclude again those whom the user included in spite of it.
        let rule =
            if self.overrules_a_flag() { BTreeSet::new() } else { own.exclude_flagged.clone() };
        // Every field is named, so that whoever adds one must say whether it can be shared.
        Choices {
            format_version: own.format_version,
            software: own.software.clone(),
            dataset_id: None,
            settings: own.settings,
            checks: own.checks,
            mappings: Vec::new(),
            labels: own.own_labels(),
            within: self.within.iter().map(Text::to_string).collect(),
            exclusions: Vec::new(),
            exclude_flagged: rule,
            inclusions: Vec::new(),
            erased: Vec::new(),
            keep_returned: false,
            earlier_exports: BTreeMap::new(),
            models: own.models.is_some().then(|| fitted.collect()),
            smallest: own.smallest.clone(),
            levels: self.shared_levels(is_shared),
            codes_are_numbers: own.codes_are_numbers,
            people: Vec::new(),
            share: own.share.iter().filter(|name| is_shared(name)).cloned().collect(),
            keep_identifiers: own.keep_identifiers,
            figures: own.figures.clone(),
            planned: own.planned.clone(),
            study: own.study.clone().map(without_secrets),
            inputs: Vec::new(),
            seen_in_version_1: BTreeSet::new(),
        }
    }

    /// The user's orders of levels, as far as the dataset has those levels.
    fn shared_levels(&self, is_shared: impl Fn(&String) -> bool) -> BTreeMap<String, Vec<String>> {
        let mut levels = self.choices.levels.clone();
        levels.retain(|column, _| is_shared(column) && !cell::same_name(column, SESSION));
        for (column, order) in &mut levels {
            let known = self.levels(column);
            order.retain(|level| known.iter().any(|known| cell::same_value(known, level)));
        }
        // Sessions keep their names only if they are modelled, and the names may not show the order.
        let mut sessions = self.observers.iter().flat_map(|observer| &observer.about.sessions);
        let are_named = self.choices.has_term(SESSION) && !self.session_levels.is_empty();
        if are_named && sessions.all(|session| session.is_ordered) {
            let order = self.session_levels.iter().map(Text::to_string).collect();
            levels.insert(SESSION.into(), order);
        }
        levels
    }
}

/// The names of the repeated runs that each participant has had so far.
#[derive(Default)]
struct Reruns<'a>(BTreeMap<usize, Vec<&'a str>>);

impl<'a> Reruns<'a> {
    /// A run's place among them, from 1.
    fn number(&mut self, participant: usize, name: &'a str) -> String {
        let names = self.0.entry(participant).or_default();
        let place = names.iter().position(|&known| known == name).unwrap_or(names.len());
        if place == names.len() {
            names.push(name);
        }
        (place + 1).to_string()
    }
}

/// `items` in order of `key`, and the new place of each.
fn reordered<T, K: Ord>(items: &[T], key: impl Fn(&T) -> K) -> (Vec<&T>, Vec<usize>) {
    let mut order = Vec::from_iter(0..items.len());
    order.sort_by_key(|&place| key(&items[place]));
    let mut places = vec![0; items.len()];
    order.iter().enumerate().for_each(|(new, &old)| places[old] = new);
    (order.into_iter().map(|place| &items[place]).collect(), places)
}

fn shared_about(
    own: &About,
    participant: usize,
    rerun: Option<String>,
    columns: &BTreeSet<Text>,
) -> About {
    let facts = own.facts.iter().filter(|(column, _)| columns.contains(*column));
    let session = |name: &SessionName| SessionName {
        label: name.shared.clone(),
        level: name.level.as_ref().map(|_| name.shared.clone()),
        ..name.clone()
    };
    About {
        id: String::new(),
        participant,
        condition: own.condition.clone(),
        part: own.part.clone(),
        levels: own.levels.clone(),
        facts: Facts::from_iter(facts.map(|(column, fact)| (column.clone(), fact.clone()))),
        sessions: own.sessions.iter().map(session).collect(),
        rerun,
        has_scene: own.has_scene,
        shift_deg: own.shift_deg,
        passed_key_check: own.passed_key_check,
        passed_screen_check: own.passed_screen_check,
        is_excluded_share: own.is_excluded_share,
        marks: own.marks.clone(),
    }
}

/// How many of a table's rows met each fate, unless it is no table of results at all.
fn shared_table(table: &TableSummary) -> Option<TableSummary> {
    let error = match &table.error {
        Some(error) if error.problem.is_unrelated() => return None,
        error => error.as_ref().map(|_| Problem::unreadable("rows.csv gives the cause").into()),
    };
    let left_out = table.left_out.without_quotes();
    Some(TableSummary {
        kind: table.kind,
        used: table.used,
        left_out,
        error,
        ..TableSummary::default()
    })
}
