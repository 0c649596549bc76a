//! A rehearsal in sentences and tables, which the page, the command line and the preregistration share.

mod design;
mod expectation;
mod tables;

use fit::model::Outcome;
use fit::numbers::fixed;
use report::words::{Digits, effect_size, noun};

use crate::goal::{Aim, Goal};
use crate::outlook::{Curve, Outlook, Point};
use crate::rehearsal::{Rehearsal, Term};

pub(crate) use design::design;
pub use expectation::expectation;
pub use tables::{Table, lengths, rivals, sizes, terms};

/// Above this share of false findings, a rival is a fault of the design and not luck.
const TOO_OFTEN: f64 = 0.1;

/// "80%".
pub fn percent(share: f64) -> String {
    fixed(100.0 * share, 0) + "%"
}

/// "3.5", or "120".
pub fn hours(hours: f64) -> String {
    fixed(hours, usize::from(hours < 100.0))
}

/// "part × condition", or "the mean".
fn term_name(term: &Term) -> &str {
    if term.is_mean() { "the mean" } else { &term.words }
}

/// A curve's name in a key or a table: "part", or "part: under 5°".
pub fn label(curve: &Curve, aim: Aim) -> String {
    match curve.smallest.filter(|_| aim == Aim::Equivalence) {
        Some(size) => {
            format!("{}: under {}", term_name(&curve.term), bound(&curve.term, size))
        }
        None => term_name(&curve.term).into(),
    }
}

/// The smallest effect of interest in a term: "5°", or for a slope "5° for each unit".
fn bound(term: &Term, size: f64) -> String {
    effect_size(term.outcome(), size) + if term.is_slope { " for each unit" } else { "" }
}

/// What is to be shown, as a clause: "the bias depends on part".
pub fn hypothesis(rehearsal: &Rehearsal, term: &Term, aim: Aim) -> String {
    let (outcome, noun) = (term.outcome(), noun(term.outcome()));
    let nothing = match outcome {
        Outcome::Bias => "straight above",
        Outcome::Weight => "that of the scene",
        _ => "zero",
    };
    let smallest =
        rehearsal.analysis.smallest.get(outcome.name()).filter(|_| aim == Aim::Equivalence);
    match (smallest.map(|&size| bound(term, size)), term.is_mean()) {
        (None, true) => format!("the mean {noun} differs from {nothing}"),
        (None, false) if term.is_slope && term.columns.len() == 1 => {
            format!("the {noun} changes steadily with {}", term.words)
        }
        (None, false) => format!("the {noun} depends on {}", term.words),
        (Some(size), true) => format!("the mean {noun} is within {size} of {nothing}"),
        (Some(size), false) => {
            format!("any effect of {} on the {noun} is under {size}", term.words)
        }
    }
}

/// The answer in a sentence, for the `people` who are to be recruited if that is known.
pub fn headline(
    rehearsal: &Rehearsal,
    outlook: &Outlook,
    goal: &Goal,
    people: Option<u32>,
) -> Option<String> {
    let (curve, size) = (outlook.curve(&goal.term)?, people.unwrap_or(rehearsal.largest()));
    let (chance, time) = (curve.at(size).chance(goal.aim), hours(rehearsal.hours(size)));
    let shown = format!(
        "{} of studies show that {}.",
        percent(chance),
        hypothesis(rehearsal, &goal.term, goal.aim)
    );
    Some(match goal.needed(outlook) {
        Some(fewest) if fewest == size && size == rehearsal.sizes[0] => {
            format!(
                "{size} people are enough ({time} hours in all), and fewer were not tried: {shown}"
            )
        }
        Some(fewest) if fewest == size => {
            format!("Recruit {size} people ({time} hours in all): {shown}")
        }
        _ if chance < goal.power => {
            format!("With {size} people ({time} hours in all), only {shown}")
        }
        _ => format!("With {size} people ({time} hours in all), {shown}"),
    })
}

/// The estimate and the interval to expect: "+5.0° ± 3.4°", or "± 3.4°" for pairs of levels.
pub fn interval(term: &Term, point: &Point) -> Option<String> {
    let (outcome, margin) = (term.outcome(), point.margin?);
    let digits = Digits::to_tell(outcome, if outcome.is_ratio() { margin - 1.0 } else { margin });
    let reach =
        format!("{} {}", if outcome.is_ratio() { "×/÷" } else { "±" }, digits.plain(margin));
    Some(match point.estimate {
        Some(estimate) => format!("{} {reach}", digits.signed(estimate)),
        None if term.meaning.is_some() => reach,
        None => reach + " for a pair",
    })
}

/// How far the powers can be trusted.
pub fn basis(outlook: &Outlook, goal: &Goal) -> Option<String> {
    let curve = outlook.curve(&goal.term)?;
    let error = curve.points.iter().map(|point| point.error(goal.aim)).fold(0.0, f64::max);
    Some(format!(
        "From {} simulated studies of each size, so a power may be out by {} points. The hours are an \
         estimate for the trials and breaks, without consent and instructions.",
        curve.studies,
        (200.0 * error).ceil().max(1.0)
    ))
}

/// Warns of the rivals that would too often pass for the hypothesis.
pub fn caution(rivals: &[(crate::Rival, Outlook)], goal: &Goal) -> Option<String> {
    let misleads = |(_, outlook): &&(crate::Rival, Outlook)| {
        let point = outlook.curve(&goal.term).and_then(|curve| curve.points.first());
        point.is_some_and(|point| point.power - 2.0 * point.power_error > TOO_OFTEN)
    };
    let (rival, _) = rivals.iter().find(misleads)?;
    Some(match rival.name {
        "order" => {
            "An effect of order would often pass for yours. Counterbalance the parts and keep \
                    their order in the model, or add a control group."
                .into()
        }
        _ => format!("This rival would often pass for your effect. {}.", rival.words),
    })
}
