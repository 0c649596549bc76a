//! What a model found, beside the names of what its numbers stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use fit::model::{self, Findings, LeftOut, Mean, Observation, Outcome, Standing, Term};

use super::error::ModelError;
use super::frame::{Frame, Row};
use crate::columns::PART_ORDER;

/// Directions with a standard deviation above this have little in common.
const SCATTERED_DEG: f64 = 50.0;
/// A covariate with more values than this within people gets no mean at each.
const MOST_STEPS: usize = 40;
/// A strength is in doubt once more than this share of the fits cannot tell it from lapses.
const INSEPARABLE_SHARE: f64 = 0.1;

/// A fitted model.
#[derive(Clone, Debug)]
pub struct ModelResult {
    /// Its data.
    pub frame: Frame,
    /// What it found. The cells and lines are those of the shown factors.
    pub findings: Arc<Findings>,
    /// For a covariate with a few values within people, such as the block, the mean at each value.
    /// They come from the same model with that covariate as a factor.
    pub steps: BTreeMap<usize, Vec<Step>>,
    /// For a model of the strength, what the same terms do to the lapse rate.
    pub lapses: Lapses,
    /// Why the result may mislead.
    pub cautions: Vec<Caution>,
}

/// What is known of the lapses behind a model of the strength.
#[derive(Clone, Debug, Default)]
pub struct Lapses {
    /// Each term's effect on the lapse rate, if that could be modelled.
    pub terms: Vec<Term>,
    /// Whether, for want of catch trials, they could pass for a weak prior.
    pub are_inseparable: bool,
}

/// The mean at one value of a covariate.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The value.
    pub at: f64,
    /// The mean there, at a level of each of the shown factors.
    pub mean: Mean,
}

/// What a reader should know before believing a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caution {
    /// A few people at several levels, among many at one, may be different people with one
    /// identifier.
    FewRepeat {
        /// The factor.
        factor: usize,
        /// How many are at several levels.
        people: usize,
        /// One of them.
        example: usize,
    },
    /// The directions scatter so widely that their means say little.
    Scattered,
    /// Sessions and blocks are fitted by method `robust`, though the analysis is by another.
    MixedMethods,
}

impl Deref for ModelResult {
    type Target = Frame;

    fn deref(&self) -> &Frame {
        &self.frame
    }
}

impl Frame {
    /// Fits the model and tests its terms.
    pub fn fit(self) -> Result<ModelResult, ModelError> {
        let (specification, observations) = (self.specification(), self.observations());
        let regression = specification.fit(&observations).map_err(|error| self.explain(error))?;
        let findings = regression.findings_by(&self.shown_factors());
        let is_stepped =
            |&place: &usize| !self.predictors[place].is_factor() && findings.within[place];
        let stepped = (0..self.predictors.len()).filter(is_stepped);
        let steps = stepped.filter_map(|place| Some((place, self.steps(place)?))).collect();
        let lapses = self.lapses(&observations);
        let cautions = self.cautions(&findings);
        Ok(ModelResult { findings: Arc::new(findings), steps, lapses, cautions, frame: self })
    }

    fn observations(&self) -> Vec<Observation<'_>> {
        let observation = |row: &'_ Row| (row.person, row.predictors.clone());
        let each = self.rows.iter().map(|row| (observation(row), &row.summary));
        each.map(|((person, predictors), summary)| Observation { person, predictors, summary })
            .collect()
    }

    /// Whether a predictor is only allowed for: the parts' order, added to a model of something else.
    pub fn is_nuisance(&self, predictor: usize) -> bool {
        let interacts = |term: &Vec<usize>| term.len() > 1 && term.contains(&predictor);
        self.predictors[predictor].column.name == PART_ORDER
            && self.predictors.len() > 1
            && !self.formula.terms().iter().any(interacts)
    }

    /// The factors whose levels the means are given at.
    pub fn shown_factors(&self) -> Vec<usize> {
        let shown = (0..self.predictors.len()).filter(|&place| !self.is_nuisance(place));
        self.factors_among(&Vec::from_iter(shown))
    }

    fn steps(&self, covariate: usize) -> Option<Vec<Step>> {
        let mut values = Vec::from_iter(self.rows.iter().map(|row| row.predictors[covariate]));
        values.sort_by(f64::total_cmp);
        values.dedup();
        if values.len() > MOST_STEPS {
            return None;
        }
        let (mut specification, mut observations) = (self.specification(), self.observations());
        specification.predictors[covariate] = model::Predictor::Factor(values.len());
        for Observation { predictors, .. } in &mut observations {
            predictors[covariate] =
                values.partition_point(|&value| value < predictors[covariate]) as f64;
        }
        let factors = [self.shown_factors(), vec![covariate]].concat();
        let step = |mut mean: Mean| Some(Step { at: values[mean.levels.pop()?], mean });
        specification.fit(&observations).ok()?.means(&factors).into_iter().map(step).collect()
    }

    fn lapses(&self, observations: &[Observation]) -> Lapses {
        if self.formula.outcome() != Outcome::Strength || self.predictors.is_empty() {
            return Lapses::default();
        }
        let model =
            model::Model { outcome: Outcome::Lapse, smallest: None, ..self.specification() };
        // Where a whole level is left out, there may be nothing left to compare.
        let Ok(Findings { terms, values, .. }) = model.fit(observations).map(|fit| fit.findings())
        else {
            let are_watched = observations.iter().all(|one| one.summary.catch_trials.are_enough());
            return Lapses { terms: Vec::new(), are_inseparable: !are_watched };
        };
        let inseparable =
            values.iter().filter(|one| one.standing == Standing::LeftOut(LeftOut::Inseparable));
        let are_inseparable = inseparable.count() as f64 > INSEPARABLE_SHARE * values.len() as f64;
        Lapses { terms, are_inseparable }
    }

    fn explain(&self, error: model::ModelError) -> ModelError {
        let model::ModelError::Confounded { term, others } = error else { return error.into() };
        let terms = self.formula.terms();
        let name = |index: usize| self.formula.term_name(&terms[index]);
        match Vec::from_iter(others.into_iter().map(name)).join(" and ") {
            others if others.is_empty() => ModelError::OneLevelCounts(name(term)),
            others => ModelError::Confounded { term: name(term), others },
        }
    }

    fn cautions(&self, findings: &Findings) -> Vec<Caution> {
        let factors = self.factors_among(&Vec::from_iter(0..self.predictors.len()));
        let mut cautions = Vec::from_iter(factors.into_iter().filter_map(|at| self.few_repeat(at)));
        let is_scattered =
            self.formula.outcome() == Outcome::Bias && findings.spread > SCATTERED_DEG;
        cautions.extend(is_scattered.then_some(Caution::Scattered));
        cautions.extend(self.mixes_methods.then_some(Caution::MixedMethods));
        cautions
    }

    /// If a level has only people who are also at others, the rest merely did not come back.
    fn few_repeat(&self, factor: usize) -> Option<Caution> {
        let people = self.rows.chunk_by(|a, b| a.person == b.person);
        let level = |row: &Row| row.predictors[factor] as usize;
        let (repeating, others): (Vec<&[Row]>, Vec<_>) =
            people.partition(|own| own.iter().any(|row| level(row) != level(&own[0])));
        let alone = BTreeSet::from_iter(others.iter().map(|own| level(&own[0])));
        let is_odd =
            alone.len() == self.predictors[factor].levels.len() && repeating.len() <= others.len();
        let example = repeating.first().filter(|_| is_odd)?[0].person;
        Some(Caution::FewRepeat { factor, people: repeating.len(), example })
    }
}

impl ModelResult {
    /// What it explains.
    pub fn outcome(&self) -> Outcome {
        self.formula.outcome()
    }

    /// Each term's predictors with what was found of it. A model without any has the grand mean.
    pub fn terms(&self) -> impl Iterator<Item = (Vec<usize>, &Term)> {
        self.specification().terms.into_iter().zip(&self.findings.terms)
    }

    pub(super) fn moved(&self, observers: &[usize], participants: &[usize]) -> Self {
        let mut moved = self.clone();
        let Frame { rows, people, missing, .. } = &mut moved.frame;
        let places =
            rows.iter_mut().map(|row| &mut row.observer).chain(missing.values_mut().flatten());
        places.for_each(|place| *place = observers[*place]);
        people.iter_mut().for_each(|place| *place = participants[*place]);
        moved
    }
}
