//! Test–retest reliability, from each person's first two sessions.

use std::collections::BTreeSet;

use experiment::Angle;
use fit::model::Outcome;
use fit::{Fit, Retest, retest, summarize, wrap_deg};
use serde::Serialize;

use crate::assessment::Assessment;
use crate::cohort::Cohort;
use crate::quality::Flag;

const OUTCOMES: [Outcome; 5] =
    [Outcome::Bias, Outcome::Strength, Outcome::Weight, Outcome::Concavity, Outcome::Rt];

/// How well one outcome repeats.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reliability {
    /// The outcome.
    pub outcome: Outcome,
    /// The part, or nothing.
    pub part: String,
    /// The condition, or nothing.
    pub condition: String,
    /// The statistics. For a weight they are those of its natural log.
    #[serde(flatten)]
    pub retest: Retest,
}

impl Cohort {
    /// The reliability of each outcome among the people whose two sessions both show a direction.
    ///
    /// Each part and condition has its own, because their differences would inflate it. So would
    /// somebody who points the opposite way, who is therefore left out.
    pub fn reliability(&self) -> Vec<Reliability> {
        let mut all = Vec::new();
        for cell in self.cells() {
            let mut seen = BTreeSet::new();
            let typical =
                cell.observers.iter().filter(|one| !one.flags.contains(&Flag::OppositeDirection));
            let pairs = typical.filter_map(|observer| {
                let pair = observer.first_two_sessions()?.map(|session| &**session);
                let is_directed =
                    pair.iter().all(|session| session.estimate().is_some_and(has_direction));
                (is_directed && seen.insert(observer.participant)).then_some(pair)
            });
            let pairs = Vec::from_iter(pairs);
            for outcome in OUTCOMES {
                let found = retest(&self.retest_values(outcome, &pairs));
                let (part, condition) = (cell.part.to_owned(), cell.condition.to_owned());
                all.extend(found.map(|retest| Reliability { outcome, part, condition, retest }));
            }
        }
        all
    }

    fn retest_values(&self, outcome: Outcome, pairs: &[[&Assessment; 2]]) -> Vec<[f64; 2]> {
        let read = |session: &Assessment| match outcome {
            Outcome::Strength => Some(session.estimate()?.mean_vector_length),
            Outcome::Weight => log_weight(session.estimate()?),
            Outcome::Concavity => Some(session.estimate()?.concavity),
            Outcome::Rt => session.measures.median_rt_ms,
            _ => Some(session.estimate()?.headline_by(self.method()).bias_deg),
        };
        let values = pairs.iter().filter_map(|[first, second]| Some([read(first)?, read(second)?]));
        let mut values = Vec::from_iter(values);
        // Directions lie on a circle, so it is cut open opposite their mean.
        let directions = Vec::from_iter(values.iter().flatten().map(|&deg| Angle::from_bias(deg)));
        if let Some(all) = summarize(&directions).filter(|_| outcome == Outcome::Bias) {
            values.iter_mut().flatten().for_each(|deg| *deg = wrap_deg(*deg - all.mean.bias_deg()));
        }
        values
    }
}

fn has_direction(fit: &Fit) -> bool {
    fit.direction_evidence().is_some_and(|evidence| evidence.log_bayes_factor > 0.0)
        || fit.verdict == fit::Verdict::ClearDirection
}

/// A weight whose interval is open at one end says only that it is very large or very small.
fn log_weight(fit: &Fit) -> Option<f64> {
    let [from, to] = fit.weight_interval?;
    from.and(to).and(fit.weight).map(f64::ln)
}
