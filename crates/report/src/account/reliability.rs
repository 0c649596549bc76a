//! How well people keep their places from one session to the next.

use cohort::Cohort;
use cohort::models::Reliability;
use fit::model::Outcome;
use fit::numbers::hundredths;

use super::{Section, sheets};
use crate::amounts::noun;
use crate::naming::{and, participants, sentence};

/// The test–retest reliabilities, if there are any.
pub fn section(cohort: &Cohort) -> Option<Section> {
    let all = cohort.reliability();
    let say = |Reliability { outcome, part, condition, retest }: &Reliability| {
        let names = [condition, part].into_iter().filter(|name| !name.is_empty());
        let place = and(names.map(|name| format!("“{name}”")));
        let clause = format!(
            "the test–retest reliability of the {} is ICC(3,1) = {} (95% interval {} to {}; {})",
            noun(*outcome),
            hundredths(retest.icc),
            hundredths(retest.icc_interval[0]),
            hundredths(retest.icc_interval[1]),
            participants(retest.people)
        );
        sentence(&if place.is_empty() { place } else { format!("in {place}") }, &clause)
    };
    Some(Section {
        title: "Test–retest reliability".into(),
        headline:
            "The ICC says how well people keep their places from their first session to their \
                   second, from 0 (not at all) to 1."
                .into(),
        sentences: all.iter().filter(|own| own.outcome == Outcome::Bias).map(say).collect(),
        sheets: vec![sheets::of_reliability(&all)?],
        ..Section::default()
    })
}
