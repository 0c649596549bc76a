//! Who took part, and whose answers count.

use std::collections::{BTreeMap, BTreeSet};

use cohort::{Ages, Cohort, Shared};
use fit::numbers::{count, fixed};
use import::LeftOut;

use super::sample::span;
use crate::account::exclusions;
use crate::naming::{agreeing, and, participants, rounded};

pub fn sentences(cohort: &Shared) -> Vec<String> {
    let others = [rule, namesakes, withdrawn, rows].into_iter().filter_map(|say| say(cohort));
    let sample = [analysed(cohort), ages(cohort), Some(exclusions(cohort))];
    sample.into_iter().flatten().chain(others).collect()
}

fn analysed(cohort: &Cohort) -> Option<String> {
    let mut answers = BTreeMap::<usize, f64>::new();
    for observer in cohort.included() {
        *answers.entry(observer.participant).or_default() +=
            f64::from(observer.assessment.measures.answers.trials);
    }
    let people = answers.len();
    let who = match Cohort::people_among(cohort.included().filter(|one| one.is_simulated())) {
        0 => participants(people),
        all if all == people => count(all as u64, "simulated participant"),
        some => format!("{}, {some} of them simulated,", participants(people)),
    };
    let judged = cohort.included().filter_map(|one| one.assessment.judged.as_ref());
    let angles = span(judged.map(|own| own.tally.angles().len() as f64))?;
    let [first, second] = cohort.choices.answer_labels();
    Some(format!(
        "Data from {who} were analysed, with {} two-choice answers{} ({first} or {second}) at {angles} angles.",
        span(answers.into_values())?,
        agreeing(people, "", " each")
    ))
}

fn ages(cohort: &Shared) -> Option<String> {
    let Ages { people, mean, sd, range: [youngest, oldest] } = cohort.ages?;
    let who = match Cohort::people_among(cohort.included()) {
        all if all == people => "They".into(),
        _ => format!("The {people} whose age is known"),
    };
    Some(format!(
        "{who} were aged {} to {} years (mean {}, SD {}).",
        rounded(youngest),
        rounded(oldest),
        fixed(mean, 1),
        fixed(sd, 1)
    ))
}

fn rule(cohort: &Cohort) -> Option<String> {
    let flags = cohort.choices.exclude_flagged.iter().map(|flag| {
        let description = flag.description().trim_end_matches('.');
        format!("“{}” ({}{})", flag.in_words(), description[..1].to_lowercase(), &description[1..])
    });
    Some(format!(
        "The rule was to exclude anybody flagged {}.",
        cohort::words::series(flags, "or")?
    ))
}

fn namesakes(cohort: &Cohort) -> Option<String> {
    let studies = BTreeSet::from_iter(cohort.participants.iter().map(|one| one.person.study()));
    (studies.len() > 1).then(|| {
        let names = and(studies.into_iter().filter(|name| !name.is_empty()).map(|name| format!("“{name}”")));
        format!(
            "They come from several studies, among them {names}. An identifier in two studies was taken \
             for two people, except in a model by study."
        )
    })
}

fn withdrawn(cohort: &Cohort) -> Option<String> {
    let more = cohort.withdrawn;
    (more > 0).then(|| {
        format!(
            "The answers of {more} more {} erased.",
            agreeing(more, "person were", "people were")
        )
    })
}

fn rows(cohort: &Cohort) -> Option<String> {
    let all: LeftOut = cohort.tables.iter().map(|table| &table.left_out).sum();
    (all.total() > 0).then(|| format!("Some rows of the files were left out ({all})."))
}
