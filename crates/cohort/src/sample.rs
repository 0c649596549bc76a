//! What a methods section may say of a sample as a whole.

use std::collections::BTreeMap;

use experiment::Study;

use crate::choices::Outline;
use crate::cohort::Cohort;
use crate::observer::Observer;

/// With fewer people than this, a mean and a range would give their ages away.
const FEWEST_FOR_AGES: usize = 3;

/// A sample's ages, in years.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ages {
    /// How many gave theirs.
    pub people: usize,
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The least and the greatest.
    pub range: [f64; 2],
}

impl Cohort {
    /// The study file, if the analysis has it and everybody's files agree with it. One that was
    /// edited before or after they were collected would put false words in the methods.
    pub fn study(&self) -> Option<Study> {
        let study = Study::from_stored(&self.choices.study.as_ref()?.to_string()).ok()?;
        let outline = Outline::of(&study);
        let is_theirs = |one: &Observer| {
            self.participant(one).person.study() == study.id
                && outline.describes(one)
                && outline.allows_condition(one)
        };
        self.included().all(is_theirs).then_some(study)
    }

    /// Whether everybody has the condition that the study file draws for their identifier.
    pub(crate) fn was_drawn(&self) -> bool {
        let drawn = |study: &Study, one: &Observer| {
            study.condition(&self.participant(one).name, None) == one.condition
        };
        self.study().is_some_and(|study| self.included().all(|one| drawn(&study, one)))
    }

    pub(crate) fn ages(&self) -> Option<Ages> {
        let ages =
            self.included().filter_map(|one| Some((one.participant, one.facts.number("age")?)));
        let mut ages = Vec::from_iter(BTreeMap::from_iter(ages).into_values());
        ages.sort_by(f64::total_cmp);
        let people = Some(ages.len()).filter(|&people| people >= FEWEST_FOR_AGES)?;
        let mean = ages.iter().sum::<f64>() / people as f64;
        let squares: f64 = ages.iter().map(|age| (age - mean).powi(2)).sum();
        let sd = (squares / (people - 1) as f64).sqrt();
        Some(Ages { people, mean, sd, range: [ages[0], ages[people - 1]] })
    }
}
