//! Results as phrases, shared by the pages, the report, the dataset and the command line.

use crate::analysis::cohort::{Cohort, Contrast, Level, Member};
use crate::analysis::{Group, Verdict};
use crate::circular::Angle;
use crate::circular::statistics::Test;
use crate::import::{Account, LeftOut};
use crate::plot::direction_in_words;

/// To be said wherever a prior's shape is shown.
pub const UNKNOWABLE: &str = "Strength is relative to the assumed σ. The answers cannot show any part of a prior that repeats every 180°.";

/// "1 trial" or "2 trials".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// So many decimals, with a true minus sign and never "−0".
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
    if is_negative { format!("−{digits}") } else { digits }
}

/// One decimal and a sign, such as "+18.2".
pub fn signed(value: f64) -> String {
    let number = fixed(value, 1);
    if number.starts_with('−') { number } else { format!("+{number}") }
}

/// Two decimals.
pub fn hundredths(value: f64) -> String {
    fixed(value, 2)
}

/// A share from 0 to 1, such as "12.5%".
pub fn percent(share: f64) -> String {
    fixed(100.0 * share, 1) + "%"
}

/// A signed angle, such as "+18.2°".
pub fn degrees(value: f64) -> String {
    signed(value) + "°"
}

/// An angle that has no sign, such as a spread.
pub fn extent_deg(value: f64) -> String {
    fixed(value, 1) + "°"
}

/// "p = 0.22", with a third decimal where it could matter.
pub fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "p < 0.001".into(),
        0.001..0.1 => format!("p = {p:.3}"),
        _ => format!("p = {p:.2}"),
    }
}

/// "F(1, 18) = 1.61, p = 0.22".
pub fn test(test: &Test) -> String {
    let freedom = Vec::from_iter(test.degrees_of_freedom.iter().map(f64::to_string)).join(", ");
    format!("{}({freedom}) = {}, {}", test.name, hundredths(test.statistic), p_value(test.p_value))
}

/// A value, followed by its interval if it has one.
pub fn estimate(value: f64, ends: Option<[f64; 2]>, format: fn(f64) -> String) -> String {
    match ends {
        Some([from, to]) => format!("{} ({} to {})", format(value), format(from), format(to)),
        None => format(value),
    }
}

/// An interval of angles, or nothing.
pub fn interval(ends: Option<[f64; 2]>) -> String {
    ends.map_or_else(String::new, |[from, to]| format!("{} to {}", degrees(from), degrees(to)))
}

fn with_interval(value: f64, ends: Option<[f64; 2]>) -> String {
    match ends {
        Some(_) => format!("{} (95% interval {})", degrees(value), interval(ends)),
        None => degrees(value),
    }
}

/// What an export is called.
pub fn title(cohort: &Cohort) -> &'static str {
    match cohort.members.iter().filter(|member| member.simulated).count() {
        0 => "Priors for light direction",
        all if all == cohort.members.len() => "Priors for light direction: simulated data",
        _ => "Priors for light direction: partly simulated data",
    }
}

/// Who was excluded, and why.
pub fn exclusions(cohort: &Cohort) -> String {
    let each = cohort.excluded().map(|(member, reason)| format!("{} ({reason})", member.id));
    let each: Vec<String> = each.collect();
    match each.len() {
        0 => "No observer was excluded.".into(),
        some => format!("{some} of {} excluded: {}.", cohort.members.len(), each.join("; ")),
    }
}

/// The rows left out of all tables, by reason.
pub fn left_out(accounts: &[Account]) -> LeftOut {
    let mut total = LeftOut::new();
    for (reason, rows) in accounts.iter().flat_map(|account| &account.left_out) {
        *total.entry(reason.clone()).or_default() += rows;
    }
    total
}

/// How many rows were left out for each reason, on one line.
pub fn reasons(left_out: &LeftOut) -> String {
    Vec::from_iter(left_out.iter().map(|(reason, rows)| format!("{rows}: {reason}"))).join("; ")
}

/// A member's cells under [`summary_columns`]. What was not estimated is empty.
pub fn summary(cohort: &Cohort, member: &Member) -> [String; 8] {
    let fit = member.estimate();
    let cell = |value: Option<f64>| value.map_or_else(String::new, |value| fixed(value, 3));
    let verdict = member.fit.as_ref().map_or("not_fitted", |fit| fit.verdict.name());
    let exclusion = cohort.exclusion(member).map(|_| "EXCLUDED");
    let mut notes = Vec::from_iter(exclusion);
    notes.extend(Some(verdict).filter(|&verdict| verdict != "clear_direction"));
    notes.extend(member.quality.flags.iter().map(|flag| flag.name()).filter(|&f| f != verdict));
    [
        member.id.clone(),
        member.tally.total().trials.to_string(),
        fit.map_or_else(String::new, |fit| degrees(fit.bias_deg)),
        interval(fit.and_then(|fit| fit.bias_interval_deg)),
        cell(fit.map(|fit| fit.mean_vector_length)),
        cell(fit.map(|fit| fit.concavity)),
        match fit.and_then(|fit| fit.lambda) {
            Some(lambda) => format!("{lambda:.0}"),
            None => cell(fit.and_then(|fit| fit.lapse)),
        },
        notes.join(", ").replace('_', " "),
    ]
}

/// The titles of a table of [`summary`] rows.
pub fn summary_columns(cohort: &Cohort) -> [&'static str; 8] {
    let last = ["Lapse", "λ"][cohort.options.fit.method() as usize];
    ["Observer", "Trials", "Bias", "95% interval", "Strength", "Concavity", last, "Notes"]
}

/// The main result, in a sentence.
pub fn headline(cohort: &Cohort, group: Option<&Group>) -> String {
    let from = |bias_deg| direction_in_words(Angle::from_bias(bias_deg));
    match (group, &cohort.members[..]) {
        (_, [member]) => match &member.fit {
            Ok(fit) if fit.verdict == Verdict::ClearDirection => {
                format!("The prior of {} points {}.", member.id, from(fit.bias_deg))
            }
            Ok(fit) => fit.verdict.explanation().into(),
            Err(error) => format!("There is no fit: {error}"),
        },
        (Some(group), _) if group.bias_interval_deg.is_some() => {
            format!("On average, the priors point {}.", from(group.bias_deg))
        }
        (Some(_), _) => {
            "There are too few observers, or they differ too much, to tell a common direction."
                .into()
        }
        (None, _) => "No included observer has an estimate.".into(),
    }
}

/// The group's statistics, a sentence each.
pub fn group(group: &Group) -> Vec<String> {
    let mut sentences = vec![
        format!(
            "The mean bias of {} is {}, with a circular standard deviation of {:.1}°.",
            count(group.observers.into(), "observer"),
            with_interval(group.bias_deg, group.bias_interval_deg),
            group.spread_deg
        ),
        format!(
            "The mean strength is {:.3} and the mean concavity preference is {:.3}.",
            group.mean_vector_length, group.concavity
        ),
    ];
    let leftward = group.leftward.iter().map(test);
    sentences.extend(leftward.map(|test| format!("Leftward bias, one-sided: {test}.")));
    if group.without_estimate > 0 {
        let others = count(group.without_estimate.into(), "observer");
        sentences.push(format!(
            "Too few answers, or one key throughout, left {others} without an estimate."
        ));
    }
    sentences
}

/// A comparison's result, a sentence each.
pub fn contrast(Contrast { factor, paired, levels, comparison }: &Contrast) -> Vec<String> {
    let name = |level: &Level| match level.name.parse::<f64>() {
        Ok(_) => format!("{factor} {}", level.name),
        Err(_) => level.name.clone(),
    };
    let each = levels.iter().map(|level| {
        let Group { observers, bias_deg, bias_interval_deg, .. } = level.group;
        format!(
            "{} (n = {observers}): {}.",
            name(level),
            with_interval(bias_deg, bias_interval_deg)
        )
    });
    let mut sentences: Vec<String> = each.collect();
    if let (Some(difference), [first, second]) = (comparison.difference_deg, &levels[..]) {
        let difference = with_interval(difference, comparison.difference_interval_deg);
        sentences.push(format!(
            "Difference, {} minus {}: {difference}.",
            name(second),
            name(first)
        ));
    }
    let design = if *paired { "Within people" } else { "Between groups" };
    sentences.push(format!("{design}: {}.", test(&comparison.test)));
    sentences.extend(comparison.caution.clone());
    sentences
}

/// What the model checks found.
pub fn checks(cohort: &Cohort) -> String {
    let checked =
        cohort.members.iter().filter_map(|member| Some((member, member.checks.as_ref()?)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minus_is_a_true_one_and_zero_has_none() {
        assert_eq!([-18.24, -0.04, 7.0].map(degrees), ["−18.2°", "+0.0°", "+7.0°"]);
        assert_eq!([-0.5, -0.001].map(hundredths), ["−0.50", "0.00"]);
    }

    #[test]
    fn a_test_writes_its_p_as_any_other() {
        assert_eq!([0.0004, 0.049, 0.224].map(p_value), ["p < 0.001", "p = 0.049", "p = 0.22"]);
        let t = Test {
            name: "t".into(),
            statistic: -1.3,
            degrees_of_freedom: vec![7.0],
            p_value: 0.883,
        };
        assert_eq!(test(&t), "t(7) = −1.30, p = 0.88");
    }
}
