//! Finds a value or a person that decides a result alone.
//!
//! Any result near p = 0.05 would change without somebody. So only what is extreme is suspected,
//! and it is named only if the result is another without it.

use super::findings::{Culprit, Decisive, Effect};
use super::regression::{Regression, Row, people_of};

/// A suspect lies this many standard deviations of the others away from them.
const EXTREME: f64 = 4.0;
/// Fewer people than this cannot show what is extreme.
const FEWEST_PEOPLE: usize = 6;
const LEVEL: f64 = 0.05;

impl Regression<'_> {
    /// What decides the `effect` of a term, if anything. A covariate outside the term can, since the
    /// term is adjusted for it.
    pub(super) fn decisive(&self, term: usize, effect: &Effect) -> Option<Decisive> {
        if self.scatter.layout.people.len() < FEWEST_PEOPLE {
            return None;
        }
        let covariates = (0..self.model.predictors.len()).filter(|&of| !self.model.is_factor(of));
        let values = covariates.filter_map(|covariate| self.extreme_value(covariate));
        values.chain(self.extreme_person(term)).find_map(|culprit| {
            let (out, kept): (Vec<&Row>, Vec<&Row>) =
                self.rows.iter().partition(|row| culprit.has(row));
            let kept = kept.into_iter().map(|row| (row.index, row.observation)).collect();
            let without = Regression::of(self.model, kept).ok()?.effect(term)?;
            let observations = out.into_iter().map(|row| row.index).collect();
            differs(effect, &without).then_some(Decisive { culprit, observations, without })
        })
    }

    /// The value of a covariate that is farthest from its median, if it is extreme.
    fn extreme_value(&self, predictor: usize) -> Option<Culprit> {
        let entered = self.rows.iter().filter(|row| row.enters());
        let mut values = Vec::from_iter(entered.map(|row| row.observation.predictors[predictor]));
        values.sort_by(f64::total_cmp);
        let (least, median, most) = (values[0], values[values.len() / 2], values[values.len() - 1]);
        let value = if most - median > median - least { most } else { least };
        values.retain(|&other| other != value);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let sd = (values.iter().map(|other| (other - mean).powi(2)).sum::<f64>() / count).sqrt();
        let others_vary = values.first() != values.last();
        (others_vary && (value - mean).abs() > EXTREME * sd)
            .then_some(Culprit::Value { predictor, value })
    }

    fn extreme_person(&self, term: usize) -> Option<Culprit> {
        let (place, distance) = self.scatter.most_outlying(&self.design.term(term))?;
        let people = people_of(self.rows.iter().filter(|row| row.enters()));
        (distance > EXTREME).then(|| Culprit::Person(people[place]))
    }
}

impl Culprit {
    fn has(self, row: &Row) -> bool {
        match self {
            Self::Value { predictor, value } => row.observation.predictors[predictor] == value,
            Self::Person(person) => row.person() == person,
        }
    }
}

/// Whether only one of two effects is clear, or one's estimate is outside the other's interval.
fn differs(with: &Effect, without: &Effect) -> bool {
    let is_clear = |effect: &Effect| effect.test.p_value < LEVEL;
    let is_outside = |[a, b]: [&Effect; 2]| {
        let estimates = a.estimate.as_ref().zip(b.estimate.as_ref());
        estimates.is_some_and(|(a, b)| !(b.interval[0]..=b.interval[1]).contains(&a.value))
    };
    is_clear(with) != is_clear(without)
        || is_outside([with, without])
        || is_outside([without, with])
}
