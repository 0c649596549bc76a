//! How an analysis stands to its preregistration.

use std::collections::BTreeSet;

use cohort::{Cohort, Excluded, Flag, Formula, Planned, outcome_named};

use crate::amounts::{effect_size, noun};
use crate::naming::{agreeing, and, participants};

/// What was planned, and then what was changed or added. Without a plan there is nothing to say.
pub fn sentences(cohort: &Cohort) -> Vec<String> {
    let Some(plan) = &cohort.choices.planned else { return Vec::new() };
    let changes = [
        sample,
        design,
        dropped_parts,
        conditions,
        settings,
        dropped_models,
        added_models,
        divisions,
        smallest,
        flags,
        by_hand,
    ];
    let changes = Vec::from_iter(changes.into_iter().filter_map(|change| change(cohort, plan)));
    let planned = format!(
        "The preregistration planned {} and the {} {}.",
        participants(plan.participants),
        agreeing(plan.models.len(), "model", "models"),
        listed(plan.models.iter())
    );
    let verdict = changes.is_empty().then(|| "Nothing was changed or added in the analysis, or in the conditions, sessions, parts and numbers of trials.".into());
    [planned].into_iter().chain(changes).chain(verdict).collect()
}

fn listed<'a>(formulas: impl Iterator<Item = &'a Formula>) -> String {
    and(formulas.map(|formula| format!("“{formula}”")))
}

/// Whether two formulas ask the same, however they are spaced.
fn is_same(a: &Formula, b: &Formula) -> bool {
    (a.outcome(), a.variables(), a.terms()) == (b.outcome(), b.variables(), b.terms())
}

fn sample(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let recruited = cohort.participants.len();
    (recruited != plan.participants)
        .then(|| format!("The data are from {}.", participants(recruited)))
}

fn design(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let outline = plan.design.as_ref()?;
    let people =
        Cohort::people_among(cohort.observers.iter().filter(|one| !outline.describes(one)));
    (people > 0).then(|| {
        format!("Changed: the sessions, parts or numbers of trials of {}.", participants(people))
    })
}

fn dropped_parts(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let done = BTreeSet::from_iter(cohort.observers.iter().map(|one| &*one.part));
    let dropped =
        plan.design.as_ref()?.parts().filter(|part| !part.is_empty() && !done.contains(part));
    let dropped = and(dropped.map(|part| format!("“{part}”")));
    (!dropped.is_empty()).then(|| format!("Planned but done by nobody: {dropped}."))
}

fn conditions(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let planned = BTreeSet::from_iter(plan.design.as_ref()?.conditions.iter().map(String::as_str));
    let labels = cohort.observers.iter().map(|one| &*one.condition);
    let found = BTreeSet::from_iter(labels.filter(|label| !label.is_empty()));
    let words = |labels: &BTreeSet<&str>| match labels.len() {
        0 => "no conditions".into(),
        count => format!(
            "the {} {}",
            agreeing(count, "condition", "conditions"),
            and(labels.iter().map(|label| format!("“{label}”")))
        ),
    };
    (found != planned).then(|| {
        format!("The data have {}, where the plan had {}.", words(&found), words(&planned))
    })
}

fn settings(cohort: &Cohort, plan: &Planned) -> Option<String> {
    (cohort.choices.settings != plan.settings).then(|| {
        let (method, sigma) = (plan.settings.method(), plan.settings.sigma().0);
        format!("Changed: the settings of the fit, which were planned as method “{method}” with σ = {sigma} dB.")
    })
}

fn dropped_models(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let was_run =
        |planned: &&Formula| cohort.fitted_models().any(|own| is_same(&own.formula, planned));
    let dropped = listed(plan.models.iter().filter(|planned| !was_run(planned)));
    (!dropped.is_empty()).then(|| format!("Planned but not fitted: {dropped}."))
}

fn added_models(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let fitted = cohort.fitted_models().map(|model| &model.formula);
    let added =
        listed(fitted.filter(|own| !plan.models.iter().any(|planned| is_same(own, planned))));
    (!added.is_empty()).then(|| format!("Added, and so exploratory: {added}."))
}

/// A column that a model names divides the answers by itself, so only the others are additions.
fn divisions(cohort: &Cohort, _: &Planned) -> Option<String> {
    let added = cohort.within.iter().filter(|name| !cohort.choices.has_term(name));
    let added = and(added.filter_map(|name| Some(cohort.columns.get(name)?.words())));
    (!added.is_empty()).then(|| format!("Added: separate priors by {added}."))
}

fn smallest(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let size = |(name, &size): (&String, &f64)| {
        let outcome = outcome_named(name).ok()?;
        Some(format!("{} for the {}", effect_size(outcome, size), noun(outcome)))
    };
    let planned =
        Some(and(plan.smallest.iter().filter_map(size))).filter(|sizes| !sizes.is_empty());
    (cohort.choices.smallest != plan.smallest).then(|| match planned {
        Some(sizes) => {
            format!("Changed: the smallest effect of interest, which was planned as {sizes}.")
        }
        None => "Added: a smallest effect of interest.".into(),
    })
}

fn flags(cohort: &Cohort, plan: &Planned) -> Option<String> {
    let words =
        |flags: &BTreeSet<Flag>| and(flags.iter().map(|flag| format!("“{}”", flag.in_words())));
    let is_kept = cohort.choices.exclude_flagged == plan.exclude_flagged;
    (!is_kept || cohort.overrules_a_flag()).then(|| match plan.exclude_flagged.len() {
        0 => "Added: exclusion by flags.".into(),
        _ => format!(
            "Changed: the exclusions, which were planned for anybody flagged {}.",
            words(&plan.exclude_flagged)
        ),
    })
}

fn by_hand(cohort: &Cohort, _: &Planned) -> Option<String> {
    let chosen = cohort.excluded().filter(|(_, why)| matches!(why, Excluded::Chosen { .. }));
    let people = Cohort::people_among(chosen.map(|(observer, _)| observer));
    (people > 0)
        .then(|| format!("Added: the exclusion by hand of answers of {}.", participants(people)))
}
