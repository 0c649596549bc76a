//! The ways in which a user excludes, includes and erases. Each changes the [`Choices`], from which
//! the analysis is then made again.

use std::collections::BTreeSet;

use import::Mark;
use thiserror::Error;

use crate::choices::{Choices, Exclusion, Grounds, Selector};
use crate::person::mark_of;
use crate::plan::Plan;
use crate::resolve::Member;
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

fn with_study(member: &Member) -> String {
    format!("{} ({})", member.name, member.person.study())
}

/// What to type for a member in place of a name that others have too, in quotation marks.
fn clearer_name(member: &Member, typed: &str) -> String {
    format!("{:?}", if member.name == typed { with_study(member) } else { member.name.clone() })
}

impl Plan {
    /// The answers of the observer at this place, or of their person.
    pub fn observer(&self, place: usize, extent: Extent) -> Selector {
        let observer = &self.observers[place];
        let (series, about) = (&self.series[observer.series], &observer.about);
        let mut who = Selector::naming(&self.members[series.member]);
        who.run = series.repeated_run().cloned();
        if extent == Extent::Observer {
            (who.condition, who.part) = (Some(about.condition.clone()), Some(about.part.clone()));
            who.levels = about.levels.iter().cloned().collect();
        }
        self.bound(&who).unwrap_or(who)
    }

    /// The participant whom the user means by a name: their identifier, which may be followed by
    /// their study in brackets.
    pub fn find_participant(&self, name: &str) -> Result<usize, NameError> {
        let is_called = |member: &Member| {
            member.id == name || member.name == name || with_study(member) == name
        };
        let found =
            Vec::from_iter((0..self.members.len()).filter(|&at| is_called(&self.members[at])));
        match found[..] {
            [] => Err(NameError::Unknown(name.into())),
            [only] => Ok(only),
            _ => {
                let labels = found.iter().map(|&at| clearer_name(&self.members[at], name));
                Err(NameError::Several(name.into(), series(labels, "or").unwrap_or_default()))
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
        who.means_any(&self.members[series.member], series, &observer.answers)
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
        self.exclusions.retain(|old| !old.who.has_scope_of(&exclusion.who));
        self.inclusions.retain(|old| !old.has_scope_of(&exclusion.who));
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
        let is_marked = |own: &&Member| own.pieces.iter().any(|piece| piece.batch.has_exclusions());
        self.inclusions = plan.members.iter().filter(is_marked).map(Selector::of_member).collect();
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
        self.forget(member);
        let is_another_s = |id: &str| {
            plan.members.iter().any(|other| other.id == id && other.person != member.person)
        };
        for table in &mut self.people {
            table.forget(&member.id, is_another_s);
        }
        let is_theirs = |old: &&mut Selector| old.person == Some(member.mark) && old.is_bound();
        match self.erased.iter_mut().find(is_theirs) {
            Some(old) => member.pieces.iter().for_each(|piece| old.pin(piece)),
            None => self.erased.push(Selector::of_member(member).nameless()),
        }
    }

    /// Drops the exclusions and inclusions of somebody who is gone, and their name from other notes.
    pub(crate) fn forget(&mut self, member: &Member) {
        self.exclusions.retain(|exclusion| !exclusion.who.means(member));
        self.inclusions.retain(|inclusion| !inclusion.means(member));
        self.exclusions.iter_mut().for_each(|exclusion| exclusion.unname(&member.id));
    }

    /// Erases by name. Somebody whose files are already gone can be erased if the choices know them.
    pub fn erase_named(&mut self, plan: &Plan, name: &str) -> Result<(), NameError> {
        match plan.find_participant(name) {
            Ok(place) => self.erase(plan, place),
            Err(NameError::Unknown(_)) if self.erase_absent(plan, name) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Erases somebody who has no answers here, and says whether anything was known of them.
    fn erase_absent(&mut self, plan: &Plan, name: &str) -> bool {
        let marks = self.marks_of(name, plan);
        let is_theirs = |who: &Selector| {
            who.participant.as_deref() == Some(name)
                || who.person_mark().is_some_and(|mark| marks.contains(&mark))
        };
        let exclusions = self.exclusions.extract_if(.., |one| is_theirs(&one.who));
        self.erased.extend(exclusions.map(|exclusion| exclusion.who.nameless().widened()));

        self.exclusions.iter_mut().for_each(|exclusion| exclusion.unname(name));
        let is_another_s = |id: &str| plan.members.iter().any(|member| member.id == id);
        let mut had_row = false;
        for table in &mut self.people {
            had_row |= table.forget(name, is_another_s);
        }
        let is_erased = self.erased.iter().any(is_theirs) || plan.erased.contains(name);
        if had_row && !is_erased {
            self.erased.push(Selector::named(name).nameless());
        }
        had_row || is_erased
    }

    /// The marks that a name could have, in any study that the files or the choices mention.
    fn marks_of(&self, name: &str, plan: &Plan) -> BTreeSet<Mark> {
        let decided = self.exclusions.iter().filter_map(|exclusion| exclusion.who.study.as_deref());
        let studies = plan.members.iter().map(|member| member.person.study()).chain(decided);
        let studies = BTreeSet::from_iter(studies.chain([""]).map(Some).chain([None]));
        studies.into_iter().map(|study| mark_of(study, name)).collect()
    }
}
