//! Who did what, and in which order.

use std::collections::{BTreeMap, BTreeSet};

use cohort::{Cohort, Shared};
use fit::numbers::count;

use super::sample::{Sample, span};
use crate::naming::{agreeing, and, participants, rounded};

pub fn sentences(cohort: &Shared, everybody: &Sample) -> Vec<String> {
    let parts = everybody.parts();
    let mut sentences = Vec::from_iter(sessions(everybody).into_iter().chain(gap(everybody)));
    sentences.extend(assignment(cohort, everybody));
    if parts.len() > 1 {
        sentences.push(order(everybody, parts.len()));
        sentences.extend(parts.iter().map(|own| part(cohort, own, everybody)));
    }
    sentences.extend(parts.iter().filter_map(instructions));
    sentences
}

fn sessions(everybody: &Sample) -> Option<String> {
    let (sessions, trials) =
        (everybody.span("planned_sessions")?, everybody.span("planned_trials")?);
    let most = if everybody.is_adaptive() { "up to " } else { "" };
    let plural = if sessions.most > 1.0 { "s" } else { "" };
    let practice = everybody.study.map(|study| study.practice_trials).filter(|&trials| trials > 0);
    let practice = practice
        .map(|trials| format!(", after {}", count(trials.into(), "unrecorded practice trial")));
    Some(format!(
        "The design had {sessions} session{plural} of {most}{trials} trials{}.",
        practice.unwrap_or_default()
    ))
}

/// The time between sessions, as asked for and as it was.
fn gap(everybody: &Sample) -> Option<String> {
    let mut gaps = BTreeMap::new();
    for observer in &everybody.observers {
        let sessions = observer.about.sessions.iter();
        gaps.extend(
            sessions.filter_map(|own| Some(((observer.participant, &own.label), own.gap_h?))),
        );
    }
    let mut hours = Vec::from_iter(gaps.into_values());
    hours.sort_by(f64::total_cmp);
    let middle = [hours.len().saturating_sub(1) / 2, hours.len() / 2].map(|at| hours.get(at));
    let found = middle[0].zip(middle[1]).map(|(below, &above)| match span(hours.iter().copied()) {
        Some(range) if range.least < range.most => {
            format!("{range} hours (median {})", rounded(below.midpoint(above)))
        }
        _ if above < 1.0 => "under an hour".into(),
        _ => format!("{} hours", rounded(above)),
    });
    let asked = everybody
        .study
        .filter(|study| study.sessions > 1)
        .map(|study| study.hours_between_sessions);
    match (found, asked.filter(|&hours| hours > 0.0).map(rounded)) {
        (Some(found), Some(asked)) => {
            Some(format!("The gap between sessions was {found}; at least {asked} were asked for."))
        }
        (Some(found), None) => Some(format!("The gap between sessions was {found}.")),
        (None, Some(asked)) => Some(format!("Sessions were to be at least {asked} hours apart.")),
        (None, None) => None,
    }
}

fn assignment(cohort: &Shared, everybody: &Sample) -> Option<String> {
    let mut takers = BTreeMap::<&str, BTreeSet<usize>>::new();
    for observer in &everybody.observers {
        takers.entry(observer.treatment()[0]).or_default().insert(observer.participant);
    }
    let levels = cohort.levels("condition");
    let sizes = levels.iter().filter_map(|name| Some((name, takers.get(&**name)?.len())));
    let sizes =
        Vec::from_iter(sizes.map(|(name, people)| format!("“{name}” ({})", participants(people))));
    let is_between = takers.values().map(BTreeSet::len).sum::<usize>() == everybody.people();
    let how = match (is_between, cohort.was_drawn, everybody.has("condition_number")) {
        (false, ..) => "Some or all participants did more than one.",
        (true, true, _) => {
            "Each participant was assigned to one at random, by a draw from their identifier."
        }
        (true, false, true) => {
            "Each participant was assigned to one, by their link or else by a random draw."
        }
        (true, false, false) => {
            "Each participant was in one; the files do not say how they were assigned."
        }
    };
    (sizes.len() > 1).then(|| format!("The conditions were {}. {how}", and(sizes)))
}

fn order(everybody: &Sample, parts: usize) -> String {
    let order =
        match (everybody.has("order"), everybody.has("part_order"), everybody.has("part_number")) {
            (true, ..) => ", in an order that was counterbalanced across participants",
            (false, true, _) => ", which came in the following order",
            (false, false, true) => ", whose trials were interleaved",
            (false, false, false) => "",
        };
    format!("There were {parts} parts{order}.")
}

/// "“post” (phase: post; 192 trials) was done by 12 participants, in condition “leftward”."
fn part(cohort: &Cohort, own: &Sample, everybody: &Sample) -> String {
    let factors = cohort.columns.part_factors.iter().filter_map(|name| cohort.columns.get(name));
    let level = |column: &cohort::Column| {
        let unit = column
            .unit()
            .and_then(|unit| unit.symbol())
            .map(|unit| if unit == "°" { unit.into() } else { format!(" {unit}") });
        let levels = own
            .values(&column.name)
            .into_iter()
            .map(|level| level.replace('-', "−") + unit.as_deref().unwrap_or(""));
        Some(format!("{}: {}", column.words(), cohort::words::series(levels, "or")?))
    };
    let most = if own.is_adaptive() { "up to " } else { "" };
    let trials = own.span("part_trials").map(|trials| format!("{most}{trials} trials"));
    let details = Vec::from_iter(factors.filter_map(level).chain(trials)).join("; ");
    let details = if details.is_empty() { details } else { format!(" ({details})") };
    let people = match own.people() {
        all if all == everybody.people() && all > 1 => format!("all {all} participants"),
        some => participants(some),
    };
    let limits = [
        only("condition", own.values("condition"), everybody.values("condition"), |name| {
            format!("“{name}”")
        }),
        only("session", sessions_of(own), sessions_of(everybody), str::to_owned),
    ];
    format!(
        "“{}”{details} was done by {people}{}.",
        own.part,
        String::from_iter(limits.into_iter().flatten())
    )
}

fn sessions_of<'a>(sample: &Sample<'a>) -> BTreeSet<&'a str> {
    let sessions = sample.observers.iter().flat_map(|observer| &observer.about.sessions);
    sessions.filter_map(|session| session.level.as_deref()).collect()
}

/// Says which conditions or sessions had a part, unless all did.
fn only(
    noun: &str,
    own: BTreeSet<&str>,
    all: BTreeSet<&str>,
    name: impl Fn(&str) -> String,
) -> Option<String> {
    let plural = agreeing(own.len(), "", "s");
    (own != all && !own.is_empty())
        .then(|| format!(", only in {noun}{plural} {}", and(own.into_iter().map(name))))
}

fn instructions(part: &Sample) -> Option<String> {
    let text = Vec::from_iter(part.planned()?.instructions.as_ref()?.split_whitespace()).join(" ");
    Some(format!("Before “{}”, participants read: “{text}”", part.part))
}
