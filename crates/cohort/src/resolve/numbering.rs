//! The numbers that stand for people in whatever is shared.

use std::collections::{BTreeMap, HashMap, HashSet};

use import::Mark;

use super::member::Member;
use super::series::Series;
use crate::answers::Piece;
use crate::choices::Choices;
use crate::columns::STUDY;
use crate::person::{Participant, Person, number_in};

/// The members, each with a number.
pub fn participants(members: &[Member], all: &[Series], choices: &Choices) -> Vec<Participant> {
    let numbers = of_one_dataset(members)
        .unwrap_or_else(|| by_answers(members, all, choices.has_term(STUDY)));
    let participant = |(member, number): (&Member, u32)| Participant {
        person: member.person.clone(),
        name: member.name.clone(),
        number,
    };
    members.iter().zip(numbers).map(participant).collect()
}

/// A dataset that is read by itself keeps its numbers. Those of an earlier release followed the
/// order of the identifiers, so they are not kept.
fn of_one_dataset(members: &[Member]) -> Option<Vec<u32>> {
    let pieces = members.iter().flat_map(|member| &member.pieces);
    let datasets = HashSet::<_>::from_iter(pieces.map(|piece| &*piece.batch.key.dataset));
    if datasets.len() != 1 || datasets.contains("") {
        return None;
    }
    members.iter().map(|member| number_in(&member.id)).collect()
}

/// Numbers that follow from people's answers and from nothing else.
fn by_answers(members: &[Member], all: &[Series], joins_studies: bool) -> Vec<u32> {
    let people = Vec::from_iter(members.iter().map(|own| numbered_as(own, joins_studies)));
    let mut marks = BTreeMap::<&Person, Mark>::new();
    for series in all {
        let mark = marks.entry(&people[series.member]).or_default();
        *mark = series.answers.pieces().map(Piece::mark).chain([*mark]).sum();
    }
    let mut order = Vec::from_iter(marks);
    order.sort_by_key(|&(_, mark)| mark);
    let numbers: HashMap<_, u32> = order.into_iter().map(|(person, _)| person).zip(1..).collect();
    people.iter().map(|person| numbers[person]).collect()
}

/// A model by `study` takes an identifier for one person in all studies, so it then has one number.
/// A dataset in which it has one was made for such a model.
fn numbered_as(member: &Member, joins_studies: bool) -> Person {
    match member.person.clone() {
        Person::Named { id, .. } if joins_studies => Person::Named { study: "".into(), id },
        Person::Numbered { dataset, id, .. } => Person::Numbered { dataset, study: "".into(), id },
        person => person,
    }
}
