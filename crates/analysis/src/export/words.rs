//! Results as phrases, shared by the pages, the report, the dataset and the command line.

use experiment::Angle;
use fit::numbers::{
    degrees, direction_in_words, extent_deg, fixed, interval, people, test, with_interval,
};
use fit::{Group, Method, Population, Verdict};

use crate::cohort::{Cohort, Flag, ObserverResult};
use crate::import::{LeftOut, TableSummary};

/// To be said wherever a prior's shape is shown.
pub const UNKNOWABLE: &str = "Strength is relative to the assumed σ. The answers cannot show any part of a prior that repeats every 180°.";

/// Past this many, unusual people are only counted.
const NAMED: usize = 20;

/// What an export is called.
pub fn title(cohort: &Cohort) -> &'static str {
    match cohort.observers.iter().filter(|observer| observer.simulated).count() {
        0 => "Priors for light direction",
        all if all == cohort.observers.len() => "Priors for light direction: simulated data",
        _ => "Priors for light direction: partly simulated data",
    }
}

/// Who was excluded, and why.
pub fn exclusions(cohort: &Cohort) -> String {
    let each = cohort.excluded().map(|(observer, reason)| format!("{} ({reason})", observer.id));
    let each: Vec<String> = each.collect();
    match each.len() {
        0 => "No observer was excluded.".into(),
        some => format!("{some} of {} excluded: {}.", cohort.observers.len(), each.join("; ")),
    }
}

/// The rows left out of all tables, by reason.
pub fn left_out(summaries: &[TableSummary]) -> LeftOut {
    let mut total = LeftOut::new();
    for (reason, rows) in summaries.iter().flat_map(|summary| &summary.left_out) {
        *total.entry(reason.clone()).or_default() += rows;
    }
    total
}

/// An observer's cells under [`summary_columns`]. What was not estimated is empty.
pub fn summary(cohort: &Cohort, observer: &ObserverResult) -> [String; 8] {
    let fit = observer.estimate();
    let cell = |value: Option<f64>| value.map_or_else(String::new, |value| fixed(value, 3));
    let verdict = observer.fit.as_ref().map_or("not_fitted", |fit| fit.verdict.name());
    let exclusion = cohort.exclusion(observer).map(|_| "EXCLUDED");
    let mut notes = Vec::from_iter(exclusion);
    let flagged = observer.quality.flags.contains(&Flag::NoDirection);
    notes.extend(Some(verdict).filter(|&verdict| verdict != "clear_direction" && !flagged));
    notes.extend(observer.quality.flags.iter().map(|flag| flag.name()).filter(|&f| f != verdict));
    [
        observer.id.clone(),
        observer.tally.total().trials.to_string(),
        fit.map_or_else(String::new, |fit| degrees(fit.headline().bias_deg)),
        interval(fit.and_then(|fit| fit.headline().interval_deg)),
        cell(fit.map(|fit| fit.mean_vector_length)),
        cell(fit.map(|fit| fit.concavity)),
        match fit.and_then(|fit| fit.lambda) {
            Some(lambda) => fixed(lambda, 0),
            None => cell(fit.and_then(|fit| fit.lapse)),
        },
        notes.join(", ").replace('_', " "),
    ]
}

/// The titles of a table of [`summary`] rows.
pub fn summary_columns(cohort: &Cohort) -> [&'static str; 8] {
    let last = match cohort.options.fit.method() {
        Method::Robust => "Lapse",
        Method::Paper => "λ",
    };
    ["Observer", "Trials", "Bias", "95% interval", "Strength", "Concavity", last, "Notes"]
}

/// The main result, in a sentence.
pub fn headline(cohort: &Cohort, group: Option<&Group>) -> String {
    let from = |bias_deg| direction_in_words(Angle::from_bias(bias_deg));
    match (group, &cohort.observers[..]) {
        (_, [observer]) => match &observer.fit {
            Ok(fit) if fit.verdict == Verdict::ClearDirection => {
                format!("The prior of {} points {}.", observer.id, from(fit.headline().bias_deg))
            }
            Ok(fit) => fit.verdict.explanation().into(),
            Err(error) => format!("There is no fit: {error}"),
        },
        (Some(Group { population: Some(Population { second_cluster: Some(_), .. }), .. }), _) => {
            "The priors form two clusters, so one mean misleads.".into()
        }
        (Some(group), _) if group.headline.interval_deg.is_some() => {
            format!("On average, the priors point {}.", from(group.headline.bias_deg))
        }
        (Some(_), _) => {
            "There are too few observers, or they differ too much, to tell a common direction."
                .into()
        }
        (None, _) => "No included observer has an estimate.".into(),
    }
}

/// The warning of a second cluster, and who is unusual, a sentence each.
pub fn unusual(cohort: &Cohort, population: &Population) -> Vec<String> {
    let kinds = population.unusual().map(|(kind, sentence)| {
        let names = cohort.people_of_kind(population, kind);
        let (named, rest) = names.split_at(names.len().min(NAMED));
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        format!("{sentence}: {}{more}.", named.join(", "))
    });
    population.warning().into_iter().chain(kinds).collect()
}

fn population(cohort: &Cohort, population: &Population) -> Vec<String> {
    let mut sentences = vec![format!(
        "In the population model, the mean bias of {} is {}, with a standard deviation between people of {}.",
        people(population.people),
        with_interval(population.bias_deg, population.bias_interval_deg),
        extent_deg(population.spread_deg)
    )];
    let tests = population.test.iter().map(test);
    sentences.extend(tests.map(|test| format!("Against straight above, two-sided: {test}.")));
    sentences.extend(unusual(cohort, population));
    let plain = with_interval(population.plain_bias_deg, population.plain_bias_interval_deg);
    sentences.push(format!("The plain circular mean, with everybody counted alike, is {plain}."));
    sentences
}

fn circular_mean(group: &Group) -> Vec<String> {
    let mean = format!(
        "The mean bias of {} is {}, with a circular standard deviation of {}.",
        people(group.people),
        with_interval(group.headline.bias_deg, group.headline.interval_deg),
        extent_deg(group.spread_deg)
    );
    let leftward = group.leftward.iter().map(test);
    [mean]
        .into_iter()
        .chain(leftward.map(|test| format!("Leftward bias, one-sided: {test}.")))
        .collect()
}

/// The group's statistics, a sentence each.
pub fn group(cohort: &Cohort, group: &Group) -> Vec<String> {
    let modelled = group.population.as_ref().map(|model| population(cohort, model));
    let mut sentences = modelled.unwrap_or_else(|| circular_mean(group));
    sentences.push(format!(
        "The mean strength is {:.3} and the mean concavity preference is {:.3}.",
        group.mean_vector_length, group.concavity
    ));
    if group.without_estimate > 0 {
        let others = people(group.without_estimate);
        sentences.push(format!(
            "Too few answers, or one key throughout, left {others} without an estimate."
        ));
    }
    sentences
}

/// What the model checks found.
pub fn checks(cohort: &Cohort) -> String {
    let checked =
        cohort.included().filter_map(|observer| Some((observer, observer.checks.as_ref()?)));
    let checked: Vec<_> = checked.collect();
    let failed = checked.iter().filter(|(_, checks)| !checks.suits_model()).count();
    match &checked[..] {
        [] => "The model checks were not run.".into(),
        [(_, checks)] => checks.summary().into(),
        _ if failed == 0 => {
            "The checks find no conflict between the model and anyone's answers.".into()
        }
        _ => format!(
            "The model does not suit the answers of {failed} of {} observers (flag misfit); about 1 in 20 fails by chance.",
            checked.len()
        ),
    }
}
