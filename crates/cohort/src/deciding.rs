//! The ways in which a user excludes, includes and erases. Each changes the [`Choices`], from which
//! the analysis is then made again.

use std::collections::BTreeSet;

use thiserror::Error;

use crate::choices::{Choices, Exclusion, Grounds, Selector};
use crate::person::mark_of;
use crate::plan::Plan;
use crate::words::series;

/// Why a name that the user typed says nothing definite.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum NameError {
    /// It is in none of the files.
    #[error("no participant has the identifier {0:?}")]
    Unknown(String),
    /// Several people have it.
    #[error("{0:?} is more than one person; write {1}")]
    Several(String, String),
}

/// How much of a person's answers a decision about one observer takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of them or, if they did a session twice, that run: the other may be sound.
    Person,
    /// Just that observer's.
    Observer,
}

impl Plan {
    /// The answers of the observer at this place, or of their person.
    pub fn observer(&self, place: usize, extent: Extent) -> Selector {
        let observer = &self.observers[place];
        let (series, about) = (&self.series[observer.series], &observer.about);
        let member = &self.members[series.member];
        let person = Selector::of_member(member);
        let run = series.rerun.as_ref().and(series.runs.first()).cloned();
        let mut who =
            Selector { run, origins: BTreeSet::new(), rows: Default::default(), ..person };
        if extent == Extent::Observer {
            (who.condition, who.part) = (Some(about.condition.clone()), Some(about.part.clone()));
            who.levels = about.levels.iter().cloned().collect();
        }
        self.bind(&mut who);
        who
    }

    /// The participant whom the user means by a name: their identifier, which may be followed by
    /// their study in brackets.
    pub fn find_participant(&self, name: &str) -> Result<usize, NameError> {
        let with_study =
            |at: usize| format!("{} ({})", self.members[at].name, self.members[at].person.study());
        let is_called = |&at: &usize| {
            self.members[at].id == name || self.members[at].name == name || with_study(at) == name
        };
        match Vec::from_iter((0..self.members.len()).filter(is_called))[..] {
            [] => Err(NameError::Unknown(name.into())),
            [only] => Ok(only),
            ref several => {
                let is_plain = |at: usize| self.members[at].name == name;
                let label = |&at: &usize| match is_plain(at) {
                    true => format!("{:?}", with_study(at)),
                    false => format!("{:?}", self.members[at].name),
                };
                let labels = series(several.iter().map(label), "or").unwrap_or_default();
                Err(NameError::Several(name.into(), labels))
            }
        }
    }

    /// The answers that the user means by a participant's name, or else by an observer's label.
    fn find(&self, name: &str) -> Result<Selector, NameError> {
        let labelled = || self.observers.iter().position(|observer| observer.about.id == name);
        match self.find_participant(name) {
            Err(NameError::Unknown(_)) if let Some(place) = labelled() => {
                Ok(self.observer(place, Extent::Observer))
            }
            found => found.map(|place| self.participant(place)),
        }
    }

    /// The places of the exclusions in `choices` that leave out any answers of an observer.
    pub fn exclusions_of(&self, place: usize, choices: &Choices) -> Vec<usize> {
        let own = |&at: &usize| self.touches(&choices.exclusions[at].who, place);
        (0..choices.exclusions.len()).filter(own).collect()
    }

    fn touches(&self, who: &Selector, place: usize) -> bool {
        let observer = &self.observers[place];
        let series = &self.series[observer.series];
        let member = &self.members[series.member];
        who.may_touch(member)
            && observer.answers.pieces().any(|piece| {
                let rows = |held| who.rows_of(who.means(member), series, held, piece).count();
                member.holder_of(piece).is_some_and(|held| rows(held) > 0)
            })
    }

    /// Whether an exclusion of this observer also leaves out another.
    pub fn is_excluded_with_others(&self, place: usize, choices: &Choices) -> bool {
        let participant = self.observers[place].about.participant;
        let is_sibling =
            |&at: &usize| at != place && self.observers[at].about.participant == participant;
        let siblings = Vec::from_iter((0..self.observers.len()).filter(is_sibling));
        let mut own = self.exclusions_of(place, choices).into_iter();
        own.any(|at| siblings.iter().any(|&other| self.touches(&choices.exclusions[at].who, other)))
    }
}

impl Choices {
    /// Excludes some answers, or gives a new reason to an exclusion of the very same.
    pub fn exclude(&mut self, exclusion: Exclusion) {
        let scope = |who: &Selector| {
            let Selector { condition, part, levels, run, .. } = who.clone();
            (who.person_mark(), condition, part, levels, run)
        };
        self.exclusions.retain(|old| scope(&old.who) != scope(&exclusion.who));
        self.inclusions.retain(|old| scope(old) != scope(&exclusion.who));
        self.exclusions.push(exclusion);
    }

    /// Excludes by `NAME` or `NAME=REASON`: a participant's identifier, or one observer's label.
    pub fn exclude_named(&mut self, plan: &Plan, request: &str) -> Result<(), NameError> {
        // An identifier may itself hold an equals sign.
        let (who, reason) = match (plan.find(request), request.split_once('=')) {
            (Err(NameError::Unknown(_)), Some((name, reason))) => (plan.find(name)?, reason),
            (found, _) => (found?, ""),
        };
        self.exclude(Exclusion::new(who, reason));
        Ok(())
    }

    /// Makes an observer count: ends each exclusion of theirs, and overrules a flag or a dataset.
    pub fn include(&mut self, plan: &Plan, place: usize) {
        for at in plan.exclusions_of(place, self).into_iter().rev() {
            self.exclusions.remove(at);
        }
        let is_marked = plan.observers[place].answers.pieces().any(|p| p.batch.has_exclusions());
        if is_marked || !self.exclude_flagged.is_empty() {
            self.inclusions.push(plan.observer(place, Extent::Person));
        }
    }

    /// Makes everybody count.
    pub fn include_everybody(&mut self, plan: &Plan) {
        self.exclusions.clear();
        self.exclude_flagged.clear();
        let is_marked =
            |&at: &usize| plan.members[at].held.iter().any(|h| h.piece.batch.has_exclusions());
        self.inclusions =
            (0..plan.members.len()).filter(is_marked).map(|at| plan.participant(at)).collect();
    }

    /// Makes the exclusion of an observer leave out them alone.
    pub fn narrow(&mut self, plan: &Plan, place: usize) {
        let own = plan.exclusions_of(place, self);
        let Some(mut narrow) = own.first().map(|&at| self.exclusions[at].clone()) else { return };
        own.into_iter().rev().for_each(|at| drop(self.exclusions.remove(at)));
        narrow.who = plan.observer(place, Extent::Observer);
        self.exclude(narrow);
    }

    /// Excludes the other runs of the session that an observer is a run of.
    pub fn keep_run(&mut self, plan: &Plan, kept: usize) {
        let own = &plan.observers[kept];
        for (place, other) in plan.observers.iter().enumerate() {
            if other.series != own.series && other.about.repeats(&own.about) {
                let who = plan.observer(place, Extent::Person);
                self.exclude(Exclusion::new(who, &Grounds::RepeatedRun.to_string()));
            }
        }
    }

    /// Erases the participant at this place, and forgets all that the choices say of them.
    pub fn erase(&mut self, plan: &Plan, place: usize) {
        let member = &plan.members[place];
        self.exclusions.retain(|exclusion| !exclusion.who.means(member));
        self.inclusions.retain(|inclusion| !inclusion.means(member));
        let stays = |id: &str| {
            plan.members.iter().any(|other| other.id == id && other.person != member.person)
        };
        self.people.iter_mut().for_each(|table| table.forget(&member.id, stays));

        let erasure = plan.participant(place).nameless();
        match self.erased.iter_mut().find(|old| old.person == erasure.person && old.is_bound()) {
            Some(old) => member.held.iter().for_each(|held| old.pin(held, &held.piece)),
            None => self.erased.push(erasure),
        }
    }

    /// Erases by name. Somebody whose files are already gone can be erased if the choices know them.
    pub fn erase_named(&mut self, plan: &Plan, name: &str) -> Result<(), NameError> {
        let unknown = match plan.find_participant(name) {
            Err(unknown @ NameError::Unknown(_)) => unknown,
            found => return found.map(|place| self.erase(plan, place)),
        };
        let decided = self.exclusions.iter().filter_map(|exclusion| exclusion.who.study.as_deref());
        let studies = plan.members.iter().map(|member| member.person.study()).chain(decided);
        let studies = BTreeSet::from_iter(studies.chain([""]).map(Some).chain([None]));
        let marks = BTreeSet::from_iter(studies.into_iter().map(|study| mark_of(study, name)));
        let is_theirs = |who: &Selector| {
            who.participant.as_deref() == Some(name)
                || who.person_mark().is_some_and(|mark| marks.contains(&mark))
        };
        for Exclusion { who, .. } in self.exclusions.extract_if(.., |one| is_theirs(&one.who)) {
            let Selector { person, origins, of_dataset, rows, .. } = who.nameless();
            self.erased.push(Selector { person, origins, of_dataset, rows, ..Selector::default() });
        }
        let rows_before: usize = self.people.iter().map(|table| table.rows.len()).sum();
        self.people.iter_mut().for_each(|table| table.forget(name, |_| false));
        let had_row = self.people.iter().map(|table| table.rows.len()).sum::<usize>() < rows_before;
        if self.erased.iter().any(is_theirs) || plan.erased.contains(name) {
            return Ok(());
        }
        if !had_row {
            return Err(unknown);
        }
        self.erased.push(Selector::named(name).nameless());
        Ok(())
    }
}
