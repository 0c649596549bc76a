//! Who is unusual, left out or excluded, by name.

use std::collections::{BTreeMap, BTreeSet};

use cohort::models::ModelResult;
use cohort::{Cohort, Excluded, Flag, Grounds, Observer};
use experiment::Angle;
use fit::model::{LeftOut, Outcome, Standing};
use fit::numbers::{count, degrees};
use fit::{Fit, Verdict, summarize};

use crate::naming::{agreeing, and, participants};

/// Past this many, people are only counted.
const NAMED: usize = 12;
const CHECKS: &str = "the key check or most catch trials";

/// The participants at these places, each once.
pub fn names(cohort: &Cohort, places: impl IntoIterator<Item = usize>) -> String {
    listed(BTreeSet::from_iter(places).into_iter().map(|place| &*cohort.participants[place].name))
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(NAMED);
    and(names.take(NAMED).map(String::from).chain((more > 0).then(|| format!("{more} more"))))
}

/// Those who point the opposite way in all their fits in a model.
pub fn opposite_in(cohort: &Cohort, model: &ModelResult) -> Vec<String> {
    let rows = model.rows.iter().zip(&model.findings.values);
    let rows = rows.filter(|(_, value)| value.standing == Standing::Opposite);
    let fits = Vec::from_iter(
        rows.filter_map(|(row, own)| Some((&cohort.observers[row.observer], own.value?))),
    );
    if fits.is_empty() {
        return Vec::new();
    }
    let fate = match model.findings.within.contains(&true) {
        true => "They are left out of the means, but count in the differences within participants.",
        false => "They are left out of the model.",
    };
    if model.outcome() != Outcome::Bias {
        let who = names(cohort, fits.iter().map(|(one, _)| one.participant));
        return vec![format!("The bias turned right round in {who}."), fate.into()];
    }
    let mut sentences = opposite(cohort, &fits, model.people.len());
    sentences.push(fate.into());
    sentences
}

/// Those whom a model of the bias or the concavity counts, though they probably swapped the keys.
pub fn swapped_in(cohort: &Cohort, model: &ModelResult) -> Option<String> {
    let rows = model.rows.iter().zip(&model.findings.values);
    let counted = rows.filter(|(_, value)| value.standing == Standing::Counted);
    swapped_among(cohort, counted.map(|(row, _)| &cohort.observers[row.observer]))
        .filter(|_| matches!(model.outcome(), Outcome::Bias | Outcome::Concavity))
}

/// Those among `all` people whose `fits`, with these biases, point the opposite way. A fault of the
/// apparatus is suggested only where no check has ruled it out.
pub fn opposite(cohort: &Cohort, fits: &[(&Observer, f64)], all: usize) -> Vec<String> {
    let mut checked = BTreeMap::<usize, Checked>::new();
    for (observer, _) in fits {
        let own = checked
            .entry(observer.participant)
            .or_insert(Checked { keys: Keys::Right, screen: true });
        own.keys = own.keys.max(Keys::of(observer));
        own.screen &= observer.has_checked_screen();
    }
    let directions = Vec::from_iter(fits.iter().map(|&(_, bias_deg)| Angle::from_bias(bias_deg)));
    let Some(mean_deg) = summarize(&directions).map(|all| all.mean.bias_deg()) else {
        return Vec::new();
    };
    let people = checked.len();
    let mut sentences = vec![format!(
        "{people} of {} ({}) {} the opposite way from the rest, at {}{}.",
        participants(all),
        names(cohort, checked.keys().copied()),
        agreeing(people, "points", "point"),
        degrees(mean_deg),
        agreeing(people, "", " on average"),
    )];
    for kind in BTreeSet::from_iter(checked.values().copied()) {
        let own = Vec::from_iter(
            checked.iter().filter(|(_, own)| **own == kind).map(|(&place, _)| place),
        );
        let who = (own.len() < people).then(|| names(cohort, own));
        sentences.push(kind.reading(who, mean_deg));
    }
    sentences
}

/// Those who are counted in a mean though they probably swapped the keys. That happens where they are
/// most of a group, and so are not opposite to it.
pub fn swapped_among<'a>(
    cohort: &Cohort,
    counted: impl Iterator<Item = &'a Observer>,
) -> Option<String> {
    let points_down =
        |fit: &Fit| fit.verdict == Verdict::ClearDirection && fit.headline().bias_deg.abs() > 90.0;
    let swapped = counted
        .filter(|one| Keys::of(one) == Keys::Failed && one.estimate().is_some_and(points_down));
    let people = BTreeSet::from_iter(swapped.map(|one| one.participant));
    (!people.is_empty()).then(|| {
        format!(
            "But {} ({}) failed {CHECKS} and probably swapped the keys, which turns a bias by \
             180° and mirrors a concavity preference.",
            participants(people.len()),
            names(cohort, people)
        )
    })
}

/// What the checks showed of somebody's keys, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keys {
    Right,
    Unchecked,
    Failed,
}

impl Keys {
    /// A failed check is corrected on the spot, so catch trials that were then passed outweigh it.
    fn of(observer: &Observer) -> Self {
        if observer.has_checked_keys() {
            Self::Right
        } else if observer.flags.contains(&Flag::FailedKeyCheck)
            || observer.progress.catch_trials.are_reversed()
        {
            Self::Failed
        } else {
            Self::Unchecked
        }
    }
}

/// Which causes of reversed answers somebody's checks have ruled out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Checked {
    keys: Keys,
    screen: bool,
}

impl Checked {
    /// What to make of the reversed answers of some people, or of all who were just named.
    fn reading(self, who: Option<String>, bias_deg: f64) -> String {
        let light = match bias_deg {
            -60.0..=60.0 => "above",
            60.0..120.0 => "the left",
            -120.0..-60.0 => "the right",
            _ => "below",
        };
        let who = who.unwrap_or_else(|| "They".into());
        let doubt = match (self.keys, self.screen) {
            (Keys::Failed, _) => {
                return format!("{who} failed {CHECKS}, and so probably swapped the keys.");
            }
            (Keys::Right, true) => {
                return format!(
                    "{who} passed the checks of the keys and the screen, and so expect light from {light}."
                );
            }
            (Keys::Right, false) => "an inverted screen",
            (Keys::Unchecked, true) => "swapped keys",
            (Keys::Unchecked, false) => "swapped keys or an inverted screen",
        };
        format!("{who} may expect light from {light}, but no check rules out {doubt}.")
    }
}

/// Why a fit does not count in a model, to follow a count of fits.
pub fn left_out_reason(reason: LeftOut) -> &'static str {
    match reason {
        LeftOut::TooFewAnswers => "with too few answers",
        LeftOut::NoDirection => "with no direction",
        LeftOut::Flipped => "pointing the opposite way from most at that level",
        LeftOut::AtRandom => "with no direction and failed catch trials",
        LeftOut::KeysInDoubt => "pointing the opposite way with nothing to rule out swapped keys",
        LeftOut::Inseparable => "in which lapses cannot be told from a weak prior",
        LeftOut::NoBaseline => "without a baseline",
        LeftOut::UnclearBaseline => "whose baseline had no clear direction",
        LeftOut::NoResponseTimes => "without response times",
        LeftOut::NoScene => "without a scene",
        LeftOut::AgainstScene => "whose answers go against the scene",
    }
}

/// The fits that a model leaves out, a sentence for each reason.
pub fn left_out_of(cohort: &Cohort, model: &ModelResult) -> Vec<String> {
    let say = |(reason, observers): (String, Vec<usize>)| {
        let people =
            BTreeSet::from_iter(observers.iter().map(|&at| cohort.observers[at].participant));
        format!(
            "The model leaves out {} {reason}, from {} ({}).",
            count(observers.len() as u64, "fit"),
            participants(people.len()),
            names(cohort, people)
        )
    };
    left_out(model).into_iter().map(say).collect()
}

/// The observer of each fit that a model leaves out, by reason.
pub fn left_out(model: &ModelResult) -> BTreeMap<String, Vec<usize>> {
    let missing = model.missing.iter().map(|(reason, fits)| (reason.to_string(), fits.clone()));
    let mut all = BTreeMap::from_iter(missing);
    for (row, value) in model.rows.iter().zip(&model.findings.values) {
        if let Standing::LeftOut(reason) = value.standing {
            all.entry(left_out_reason(reason).into()).or_default().push(row.observer);
        }
    }
    all
}

/// Who was excluded, and why.
pub fn exclusions(cohort: &Cohort) -> String {
    let staying = BTreeSet::from_iter(cohort.included().map(|one| one.participant));
    let mut reasons = BTreeMap::<&Excluded, BTreeSet<&str>>::new();
    for (observer, why) in cohort.excluded() {
        let is_whole = !staying.contains(&observer.participant);
        reasons.entry(why).or_default().insert(if is_whole {
            &cohort.participant(observer).name
        } else {
            &observer.id
        });
    }
    let whole = cohort.participants.len() - staying.len();
    let partly = Cohort::people_among(cohort.excluded().map(|(one, _)| one)).saturating_sub(whole);
    let all = participants(cohort.participants.len());
    let counted = match (whole, partly) {
        (0, 0) => return "No participant was excluded.".into(),
        (0, _) => format!("Some answers of {partly} of {all} were excluded"),
        (_, 0) => format!("{whole} of {all} {} excluded", agreeing(whole, "was", "were")),
        _ => format!("{whole} of {all}, and some answers of {partly} more, were excluded"),
    };
    let each = reasons
        .into_iter()
        .map(|(why, who)| format!("{} {}", listed(who.into_iter()), because(why)));
    format!("{counted}: {}.", Vec::from_iter(each).join("; "))
}

fn because(why: &Excluded) -> String {
    match why {
        Excluded::Chosen { grounds, note } if note.is_empty() => {
            format!("for {}", grounds.in_words())
        }
        Excluded::Chosen { grounds: Grounds::Other, note } => format!("({note})"),
        Excluded::Chosen { grounds, note } => format!("for {} ({note})", grounds.in_words()),
        Excluded::Flagged(flags) => format!(
            "for the {} {}",
            agreeing(flags.len(), "flag", "flags"),
            and(flags.iter().map(|flag| format!("“{}”", flag.in_words())))
        ),
    }
}

/// What the model checks found.
pub fn checks(cohort: &Cohort) -> String {
    let checked =
        Vec::from_iter(cohort.included().filter_map(|one| Some((one, one.assessment.checks()?))));
    let failed =
        Vec::from_iter(checked.iter().filter(|(_, own)| !own.suits_model()).map(|&(one, _)| one));
    match &checked[..] {
        [] => "The checks of the observer model were not run.".into(),
        [(_, checks)] => checks.summary().into(),
        _ if failed.is_empty() => {
            "The checks find no conflict between the observer model and anyone’s answers.".into()
        }
        _ => format!(
            "The observer model does not suit {} of {}, from {}; about 1 fit in 20 fails by chance.",
            failed.len(),
            count(checked.len() as u64, "fit"),
            names(cohort, failed.iter().map(|one| one.participant))
        ),
    }
}
