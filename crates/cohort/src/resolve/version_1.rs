//! What version 1 of `analysis.json` said in words that only the answers can interpret.

use import::{Mark, Text};

use super::member::Member;
use crate::choices::{Choices, Selector};

/// Puts the decisions of such an analysis as this release would.
pub fn adapt(choices: &mut Choices, members: &[Member]) {
    settle_datasets(choices, members);
    for exclusion in choices.exclusions.iter_mut().filter(|one| !one.who.is_bound()) {
        let who = &mut exclusion.who;
        // Datasets were numbered in the order in which they were given, which is not known now.
        if let Some((name, place)) =
            who.participant.as_ref().and_then(|n| n.split_once(" of dataset "))
            && place.len() < 3
        {
            who.participant = Some(name.into());
        }
        let parts = members.iter().flat_map(|member| &member.held);
        if !parts.into_iter().any(|held| Some(&held.piece.batch.key.part) == who.part.as_ref()) {
            split_part(who, &choices.within);
        }
    }
}

/// Version 1 copied each of a dataset's exclusions into its own list, and noted that it had. So one
/// that is noted and still listed is the dataset's to say, and one that is no longer listed was ended.
fn settle_datasets(choices: &mut Choices, members: &[Member]) {
    let mut seen = std::mem::take(&mut choices.seen_in_version_1);
    if seen.is_empty() {
        return;
    }
    let mark = |study: &str, name: &str, condition: &str, reason: &str| {
        Mark::of_name([study, name, condition, reason].join("\n"))
    };
    let text = |text: &Option<Text>| text.clone().unwrap_or_default();
    let mut listed = Vec::new();
    choices.exclusions.retain(|exclusion| {
        let Selector { study, participant, condition, .. } = &exclusion.who;
        let own = mark(&text(study), &text(participant), &text(condition), &exclusion.note);
        listed.push(own);
        !seen.contains(&own)
    });
    seen.retain(|mark| !listed.contains(mark));
    for member in members {
        let was_ended = member.held.iter().any(|held| {
            let batch = &held.piece.batch;
            let mark = |reason| mark(&batch.key.study, &member.id, &batch.key.condition, reason);
            batch.exclusion(0).is_some_and(|reason| seen.contains(&mark(reason)))
        });
        choices.inclusions.extend(was_ended.then(|| Selector::of_member(member)));
    }
}

/// Version 1 wrote a divided part as its label: `tilted, phase post`.
fn split_part(who: &mut Selector, within: &[String]) {
    let Some(label) = who.part.as_ref().map(|part| format!(", {part}")) else { return };
    let start = |column: &String| Some((label.find(&format!(", {column} "))?, column.clone()));
    let mut starts = Vec::from_iter(within.iter().filter_map(start));
    starts.sort();
    let mut rest = &*label;
    for (start, column) in starts.into_iter().rev() {
        let Some(level) = rest.get(start + column.len() + 3..) else { continue };
        who.levels.insert(column.into(), level.into());
        rest = &rest[..start];
    }
    who.part = Some(rest.trim_start_matches(", ").into());
}
