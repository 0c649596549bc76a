//! What is said of the prior's weight against a scene.

use std::collections::BTreeSet;

use cohort::{Cohort, Observer};
use fit::Fit;
use fit::numbers::{self, count, hundredths};

use super::{Sheet, people};

/// One fit's weight, unless it had no scene. Where the interval is open, the number means little,
/// so only the closed end is given: "at least 4.20".
pub fn weight(fit: &Fit) -> Option<String> {
    Some(match fit.weight_interval?.map(|end| end.map(hundredths)) {
        [Some(from), Some(to)] => {
            format!("{} (95% interval {from} to {to})", hundredths(fit.weight?))
        }
        [Some(from), None] => format!("at least {from}"),
        [None, Some(to)] => format!("at most {to}"),
        [None, None] => "unknown".into(),
    })
}

/// The included fits that had a scene.
fn in_scenes(cohort: &Cohort) -> impl Iterator<Item = (&Observer, &Fit)> + Clone {
    let fits = cohort.included().filter_map(|one| Some((one, one.estimate()?)));
    fits.filter(|(_, fit)| fit.scene.is_some())
}

pub fn sheet(cohort: &Cohort) -> Option<Sheet> {
    let row = |(observer, fit): (&Observer, &Fit)| {
        let test = fit.scene.as_ref().and_then(|scene| scene.vector_sum.as_ref());
        [
            observer.id.clone(),
            weight(fit).unwrap_or_default(),
            test.map(numbers::test).unwrap_or_default(),
        ]
    };
    let heads = ["Participant", "Weight", "Departure from a sum of vectors"];
    Sheet::new("Each participant’s weight", heads, in_scenes(cohort).map(row))
}

/// Why the weights may mislead, a sentence each.
pub fn cautions(cohort: &Cohort) -> Vec<String> {
    [opposed(cohort), open_intervals(cohort), not_vectors(cohort), several_units(cohort)]
        .into_iter()
        .flatten()
        .collect()
}

/// "3 of 24 fits (p1 and p7)", if any of those with a scene is as `is_odd` says.
fn some_fits(cohort: &Cohort, is_odd: impl Fn(&Fit) -> bool) -> Option<String> {
    let odd = Vec::from_iter(
        in_scenes(cohort).filter(|(_, fit)| is_odd(fit)).map(|(one, _)| one.participant),
    );
    let all = count(in_scenes(cohort).count() as u64, "fit");
    (!odd.is_empty()).then(|| format!("{} of {all} ({})", odd.len(), people::names(cohort, odd)))
}

fn opposes_scene(fit: &Fit) -> bool {
    fit.scene.as_ref().is_some_and(|scene| scene.opposes_scene)
}

fn opposed(cohort: &Cohort) -> Option<String> {
    let fits = some_fits(cohort, opposes_scene)?;
    Some(format!(
        "In {fits}, the answers go against the scene’s light, as they do with swapped keys, so the weight is unknown."
    ))
}

fn open_intervals(cohort: &Cohort) -> Option<String> {
    let is_open = |fit: &Fit| fit.weight_interval.is_some_and(|ends| ends.contains(&None));
    let fits = some_fits(cohort, |fit| is_open(fit) && !opposes_scene(fit))?;
    Some(format!(
        "In {fits}, the answers may follow the scene alone or the prior alone, so the weight’s interval is open."
    ))
}

fn not_vectors(cohort: &Cohort) -> Option<String> {
    let fits =
        some_fits(cohort, |fit| fit.scene.as_ref().is_some_and(|own| !own.adds_like_vectors()))?;
    Some(format!(
        "In {fits}, the prior and the scene do not add like vectors, so one weight does not describe the \
         answers. About 1 fit in 100 fails this check by chance."
    ))
}

/// The scene is the weight's unit, so another scene gives the same prior another weight.
fn several_units(cohort: &Cohort) -> Option<String> {
    let units = in_scenes(cohort)
        .map(|(one, _)| ["scene_version", "scene_directness"].map(|name| one.facts.value(name)));
    (BTreeSet::from_iter(units).len() > 1).then(|| {
        "Each weight is relative to its own scene, and the scenes differ here, so a difference in weight \
         need not be one in the prior."
            .into()
    })
}
