//! What earlier releases left unsaid, in version 1 of `analysis.json` and in their datasets.

use std::collections::{BTreeSet, HashMap};

use import::{Mark, Text, Trial, sha256};

use super::datasets::UNDECLARED;
use super::member::Member;
use crate::answers::{Answers, Piece, Sitting};
use crate::assessment::tally_of;
use crate::choices::{Choices, Exclusion, Selector};
use crate::person::Person;
use crate::question::Question;

/// Puts the decisions of such an analysis as this release would.
pub fn adapt(choices: &mut Choices, members: &[Member]) {
    settle_datasets(choices, members);
    for Exclusion { who, .. } in choices.exclusions.iter_mut().filter(|one| !one.who.is_bound()) {
        *who = without_place_of_dataset(who);
        let named = members.iter().filter(|member| who.names(member));
        let mut pieces = named.flat_map(|member| &member.pieces);
        if !pieces.any(|piece| Some(&piece.batch.key.part) == who.part.as_ref()) {
            split_part(who, &choices.within);
        }
    }
}

/// `anon-001 of dataset 2` counted the datasets in the order given, which is not known now.
pub fn without_place_of_dataset(who: &Selector) -> Selector {
    match who.participant.as_ref().and_then(|name| name.split_once(" of dataset ")) {
        Some((id, place)) if place.len() < 3 => {
            Selector { participant: Some(id.into()), ..who.clone() }
        }
        _ => who.clone(),
    }
}

/// What version 1 noted when it copied one of a dataset's exclusions into its own list.
fn note_of(study: &str, participant: &str, condition: &str, reason: &str) -> Mark {
    Mark::of_name([study, participant, condition, reason].join("\n"))
}

fn note_of_listed(Exclusion { who, note, .. }: &Exclusion) -> Mark {
    let [study, participant, condition] =
        [&who.study, &who.participant, &who.condition].map(|text| text.as_deref().unwrap_or(""));
    note_of(study, participant, condition, note)
}

/// Whether an exclusion is only a copy of what a dataset's rows say.
pub fn is_a_dataset_s_own(exclusion: &Exclusion, choices: &Choices) -> bool {
    choices.seen_in_version_1.contains(&note_of_listed(exclusion))
}

/// Leaves to each dataset the exclusions that were copied from it. One that was noted, and is no
/// longer listed, was ended by the user.
fn settle_datasets(choices: &mut Choices, members: &[Member]) {
    let noted = std::mem::take(&mut choices.seen_in_version_1);
    let listed = BTreeSet::from_iter(choices.exclusions.iter().map(note_of_listed));
    choices.exclusions.retain(|exclusion| !noted.contains(&note_of_listed(exclusion)));
    let ended = &noted - &listed;
    let was_ended = |piece: &Piece| {
        let (key, reason) = (&piece.batch.key, piece.batch.exclusion(0));
        reason.is_some_and(|why| {
            ended.contains(&note_of(&key.study, &key.participant, &key.condition, why))
        })
    };
    let included = members.iter().filter(|member| member.pieces.iter().any(was_ended));
    choices.inclusions.extend(included.map(Selector::of_member));
}

/// Version 1 wrote a divided part as its label: `tilted, phase post`.
fn split_part(who: &mut Selector, within: &[String]) {
    let Some(part) = &who.part else { return };
    let mut label = format!(", {part}");
    loop {
        let find = |column| Some((label.find(&format!(", {column} "))?, column));
        let Some((start, column)) = within.iter().filter_map(find).max() else { break };
        let level = &label[start + format!(", {column} ").len()..];
        who.levels.insert(column.into(), level.into());
        label.truncate(start);
    }
    who.part = Some(label.trim_start_matches(", ").into());
}

/// What version 1 called a run that had no name.
pub fn run_name(sitting: &Sitting) -> Text {
    let tally = tally_of(&Answers { sittings: vec![sitting.clone()] });
    let counts = tally.angles().iter().flat_map(|at| at.folds);
    let bytes = counts.flat_map(|count| [count.convex, count.trials]).flat_map(u32::to_le_bytes);
    format!("answers-{}", &sha256(&Vec::from_iter(bytes))[..12]).into()
}

/// Whether a piece lies in a dataset that does not say where its answers came from.
fn is_silent(piece: &Piece) -> bool {
    piece.dataset().is_some() && piece.batch.key.dataset.is_empty()
}

/// Such a dataset kept each trial's number, so a piece of it has the origin of any piece elsewhere
/// that holds all its trials.
pub fn find_origins(members: &mut [Member]) {
    let all = || members.iter().flat_map(|member| &member.pieces);
    let firsts = all().filter(|piece| is_silent(piece)).filter_map(|piece| piece.trials().next());
    let numbers = BTreeSet::from_iter(firsts.map(Trial::number));
    // Only the pieces that have a piece's first trial need be searched for the rest.
    let mut holders = HashMap::<_, Vec<Piece>>::new();
    for piece in all() {
        for trial in numbers.iter().filter_map(|&number| trial_numbered(piece, number)) {
            holders.entry((trial.number(), trial.outcome())).or_default().push(piece.clone());
        }
    }
    let all = members.iter_mut().flat_map(|member| &mut member.pieces);
    for piece in all.filter(|piece| is_silent(piece)) {
        let Some(first) = piece.trials().next() else { continue };
        let holders = holders.get(&(first.number(), first.outcome())).into_iter().flatten();
        let sources = holders.filter(|other| is_copied_from(piece, other));
        if let Some(source) = sources.max_by_key(|other| (!is_silent(other), other.count())) {
            piece.origin = source.origin;
        }
    }
}

fn is_copied_from(piece: &Piece, other: &Piece) -> bool {
    other.dataset() != piece.dataset()
        && piece.trials().all(|own| trial_numbered(other, own.number()) == Some(own))
}

fn trial_numbered(piece: &Piece, number: u32) -> Option<Trial> {
    piece.batch.trials.get(piece.batch.trials.place_of(number)?)
}

/// Data files of two such datasets, given without their analyses, have only the same numbers.
pub fn mixed_up(members: &[Member]) -> Option<Question> {
    let is_undeclared =
        |member: &&Member| matches!(member.person, Person::Numbered { dataset: UNDECLARED, .. });
    let mixed = members.iter().filter(is_undeclared).find(|member| has_rivals(&member.pieces))?;
    let text = format!(
        "Two data files give {} different answers, so they may come from two datasets. Give each \
         dataset's whole folder, with its analysis.json.",
        mixed.id
    );
    Some(Question::new(text, ""))
}

/// Whether two pieces start at the same trial of the same sitting, and yet differ.
fn has_rivals(pieces: &[Piece]) -> bool {
    let mut marks = HashMap::new();
    pieces.iter().any(|piece| {
        let start = (&piece.batch.key, piece.trials().next().map(Trial::number));
        *marks.entry(start).or_insert(piece.batch.mark) != piece.batch.mark
    })
}
