//! A model of the bias by one factor, in the short form that `comparisons` has in the JSON.

use fit::{Fit, Group, Test, group};
use serde::Serialize;

use super::columns::Columns;
use super::entries::Entries;
use super::result::{Factor, ModelResult};
use crate::cohort::{Cohort, ObserverResult, Participant};
use crate::formula::Outcome;
use crate::import::{LeftOut, reasons};

/// The biases at each level of a factor.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    factor: String,
    paired: bool,
    levels: Vec<Level>,
    comparison: Difference,
    left_out: LeftOut,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Level {
    name: String,
    group: Group,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Difference {
    difference_deg: Option<f64>,
    difference_interval_deg: Option<[f64; 2]>,
    test: Test,
    caution: Option<String>,
}

impl ModelResult {
    /// Its one factor, if it is a model of the bias by nothing else.
    pub fn compared(&self) -> Option<&Factor> {
        let is_plain = self.outcome == Outcome::Bias && self.covariates.is_empty();
        if let [factor] = &self.factors[..] { is_plain.then_some(factor) } else { None }
    }
}

impl Cohort {
    /// Everybody who has an estimate at each level of `factor`, each counted once there.
    pub fn people_at<'a>(&'a self, factor: &'a Factor) -> Vec<(&'a str, Vec<Participant<'a>>)> {
        let levels = self.fits_at(factor).into_iter();
        levels.map(|(level, fits)| (level, Participant::all(fits))).collect()
    }

    /// The fits at each level of `factor`, with whose they are.
    pub(crate) fn fits_at<'a>(
        &'a self,
        factor: &'a Factor,
    ) -> Vec<(&'a str, Vec<(&'a ObserverResult, &'a Fit)>)> {
        let columns = Columns::of(self);
        let columns = [(columns.get(&factor.name), false)];
        let entries = Entries::of(self, &columns).kept;
        let level = |name: &'a String| {
            let key = columns[0].0.key(name);
            let here = entries.iter().filter(|entry| entry.values[0] == key);
            (name.as_str(), here.map(|entry| (entry.observer, entry.fit)).collect())
        };
        factor.levels.iter().map(level).collect()
    }

    /// The short form of `model`, if the user asked for it and it [compares](ModelResult::compared).
    pub fn comparison(&self, model: &ModelResult) -> Option<Comparison> {
        let factor = model.compared().filter(|_| self.analysis.models.is_some())?;
        let term = model.terms.first()?;
        let level = |(name, people): (&str, Vec<Participant>)| {
            Some(Level {
                name: name.into(),
                group: group(people.iter().map(Participant::estimate))?,
            })
        };
        let omitted = (!model.left_out.is_empty()).then(|| {
            format!(
                "Some observers were left out of this comparison ({}).",
                reasons(&model.left_out)
            )
        });
        let cautions = model.cautions.iter().cloned().chain(omitted);
        let arc = term.interval.filter(|[from, to]| to - from < 360.0);
        Some(Comparison {
            factor: factor.name.clone(),
            paired: factor.within,
            levels: self.people_at(factor).into_iter().filter_map(level).collect(),
            comparison: Difference {
                difference_deg: term.estimate,
                difference_interval_deg: arc.map(|ends| ends.map(fit::wrap_deg)),
                test: term.test.clone(),
                caution: cautions.reduce(|first, second| format!("{first} {second}")),
            },
            left_out: model.left_out.clone(),
        })
    }
}
