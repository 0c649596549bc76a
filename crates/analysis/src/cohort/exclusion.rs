//! Who is left out of the group, and why.
//!
//! An exclusion names a person and never a label, since labels change as files are added.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::observer::{Identity, ObserverResult};
use super::quality::Flag;

/// What an exclusion records until the user says why.
pub const NO_REASON: &str = "no reason given";

/// One person, or some of their answers, left out. What it does not name may be anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusion {
    /// Their identifier.
    pub participant: String,
    /// The study in which it stands for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub study: Option<String>,
    /// Only this condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// Only this part of the study.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Only this one of their [runs](ObserverResult::runs).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// Why.
    pub reason: String,
}

impl Exclusion {
    /// Of the whole person.
    pub fn of_person(observer: &ObserverResult, reason: &str) -> Self {
        let reason = if reason.trim().is_empty() { NO_REASON } else { reason.trim() };
        Self {
            participant: observer.participant.clone(),
            study: Some(observer.study.clone()),
            reason: reason.into(),
            ..Self::default()
        }
    }

    /// Of the person or, if they did a session twice, of this run: the other may be sound.
    pub fn of(observer: &ObserverResult, reason: &str) -> Self {
        let repeated = observer.quality.flags.contains(&Flag::RepeatedSession);
        let run = observer.run_names().next().filter(|_| repeated).cloned();
        Self { run, ..Self::of_person(observer, reason) }
    }

    /// Of this observer alone.
    pub fn of_observer(observer: &ObserverResult, reason: &str) -> Self {
        let [condition, part] = observer.treatment().map(|name| Some(name.into()));
        Self { condition, part, ..Self::of(observer, reason) }
    }

    /// Whether it leaves `observer` out.
    pub fn covers(&self, observer: &ObserverResult) -> bool {
        let allows = |own: &Option<String>, value| own.as_deref().is_none_or(|own| own == value);
        let [condition, _] = observer.treatment();
        self.participant == observer.participant
            && allows(&self.study, &*observer.study)
            && allows(&self.condition, condition)
            && self.part.as_ref().is_none_or(|part| observer.is_in_part(part))
            && self.run.as_ref().is_none_or(|run| observer.run_names().any(|own| own == run))
    }

    /// The same for a dataset, which knows `observer` only as they are divided now.
    pub(super) fn as_divided(&self, observer: &ObserverResult) -> Self {
        let [_, part] = observer.treatment();
        let own = |run| observer.runs.iter().find(|&own| own == run).or(observer.runs.first());
        Self {
            part: self.part.as_ref().map(|_| part.into()),
            run: self.run.as_ref().and_then(own).cloned(),
            ..self.clone()
        }
    }

    fn scope(&self) -> (&str, [&Option<String>; 4]) {
        (&self.participant, [&self.study, &self.run, &self.condition, &self.part])
    }
}

/// Every exclusion, in order of participant and the widest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Exclusion>")]
pub struct Exclusions(Vec<Exclusion>);

/// An identifier that is in none of the files.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("cannot exclude {0:?}: no observer has that identifier")]
pub struct UnknownObserver(String);

impl From<Vec<Exclusion>> for Exclusions {
    fn from(list: Vec<Exclusion>) -> Self {
        let mut all = Self::default();
        list.into_iter().for_each(|exclusion| all.add(exclusion));
        all
    }
}

impl std::ops::Deref for Exclusions {
    type Target = [Exclusion];

    fn deref(&self) -> &[Exclusion] {
        &self.0
    }
}

impl Exclusions {
    /// The exclusion that leaves `observer` out, if one does.
    pub fn of(&self, observer: &ObserverResult) -> Option<&Exclusion> {
        let first = self.0.partition_point(|other| other.participant < observer.participant);
        let own = self.0[first..].iter().take_while(|own| own.participant == observer.participant);
        own.into_iter().find(|exclusion| exclusion.covers(observer))
    }

    /// Adds an exclusion, or gives a new reason to one that is there.
    pub fn add(&mut self, exclusion: Exclusion) {
        match self.0.binary_search_by(|other| other.scope().cmp(&exclusion.scope())) {
            Ok(place) => self.0[place] = exclusion,
            Err(place) => self.0.insert(place, exclusion),
        }
    }

    /// Excludes `observer` as [`Exclusion::of`] does or, if they are excluded, changes the reason.
    pub fn exclude(&mut self, observer: &ObserverResult, reason: &str) {
        let new = Exclusion::of(observer, reason);
        let scope = self.of(observer).unwrap_or(&new).clone();
        self.add(Exclusion { reason: new.reason, ..scope });
    }

    /// Ends every exclusion that leaves `observer` out.
    pub fn include(&mut self, observer: &ObserverResult) {
        self.retain(|exclusion| !exclusion.covers(observer));
    }

    /// Whether the exclusion of `observer` also leaves out another of `observers`.
    pub fn is_wider_than(&self, observer: &ObserverResult, observers: &[ObserverResult]) -> bool {
        let covered = |own: &Exclusion| observers.iter().filter(|one| own.covers(one)).count();
        self.of(observer).is_some_and(|own| covered(own) > 1)
    }

    /// Makes the exclusion of `observer` leave out them alone.
    pub fn narrow(&mut self, observer: &ObserverResult) {
        if let Some(wide) = self.of(observer) {
            let narrow = Exclusion::of_observer(observer, &wide.reason);
            self.include(observer);
            self.add(narrow);
        }
    }

    /// Ends the exclusions that fail `keep`.
    pub fn retain(&mut self, keep: impl FnMut(&Exclusion) -> bool) {
        self.0.retain(keep);
    }

    /// Excludes everybody who has one of `flags` and is not yet excluded.
    pub fn exclude_flagged(&mut self, observers: &[ObserverResult], flags: &[Flag]) {
        for observer in observers {
            let raised = observer.quality.flags.iter().filter(|flag| flags.contains(flag));
            let names: Vec<&str> = raised.map(|flag| flag.name()).collect();
            if !names.is_empty() && self.of(observer).is_none() {
                self.exclude(observer, &format!("flagged {}", names.join(", ")));
            }
        }
    }

    /// Excludes by `ID` or `ID=REASON`: a participant's identifier, or else one observer's label.
    pub fn exclude_named(
        &mut self,
        observers: &[ObserverResult],
        request: &str,
    ) -> Result<(), UnknownObserver> {
        let named = |name: &str, reason| {
            let each = observers.iter().filter_map(|observer| match name {
                _ if name == observer.participant => Some(Exclusion::of_person(observer, reason)),
                _ => (name == observer.id).then(|| Exclusion::of_observer(observer, reason)),
            });
            Some(each.collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        // An identifier may itself hold an equals sign.
        let (name, reason) = request.split_once('=').unwrap_or((request, ""));
        let found = named(request, "").or_else(|| named(name, reason));
        found.ok_or(UnknownObserver(name.into()))?.into_iter().for_each(|one| self.add(one));
        Ok(())
    }

    /// Excludes the other runs of the session that `kept` is a run of.
    pub fn keep_run(&mut self, observers: &[ObserverResult], kept: &ObserverResult) {
        let others = observers.iter().filter(|other| other.id != kept.id);
        for other in others.filter(|other| setting(other) == setting(kept)) {
            self.exclude(other, "another run of the same session was kept");
        }
    }

    /// Says which of these leave out none of `observers`, as when an identifier has changed.
    pub fn idle(&self, observers: &[ObserverResult]) -> Option<String> {
        let mut people = HashMap::<&str, Vec<&ObserverResult>>::new();
        observers.iter().for_each(|one| people.entry(&one.participant).or_default().push(one));
        let own = |exclusion: &Exclusion| people.get(&*exclusion.participant).into_iter().flatten();
        let mut idle = self.0.iter().filter(|all| !own(all).any(|one| all.covers(one)));
        let first = &idle.next()?.participant;
        let who = match idle.count() {
            0 => format!("The exclusion of {first} matches"),
            more => format!("The exclusions of {first} and {more} more match"),
        };
        Some(format!("{who} no answers in these files. Check who is included."))
    }

    /// The included runs of each session that has more than one.
    pub fn repeated_runs<'a>(
        &self,
        observers: &'a [ObserverResult],
    ) -> Vec<Vec<&'a ObserverResult>> {
        let included = Vec::from_iter(observers.iter().filter(|one| self.of(one).is_none()));
        let runs = included.chunk_by(|a, b| setting(a) == setting(b));
        runs.filter(|runs| runs.len() > 1).map(Vec::from).collect()
    }
}

/// What the runs of one session have in common.
fn setting(observer: &ObserverResult) -> (Identity<'_>, [&str; 2]) {
    (observer.identity(), observer.treatment())
}
