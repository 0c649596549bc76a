//! `models` in the JSON: what a model found, with names in place of numbers.

use std::collections::BTreeMap;

use cohort::Cohort;
use cohort::models::ModelResult;
use fit::model::{
    Culprit, Decisive, Effect, Estimate, Flip, Mean, Pair, SimpleEffect, Standing, Term,
};
use serde_json::{Value, json};

use crate::account::{cautions, left_out, left_out_reason};
use crate::naming::Names;

pub fn json(cohort: &Cohort, model: &ModelResult) -> Value {
    let (namer, findings) = (Namer { cohort, model }, &model.findings);
    let (factors, covariates): (Vec<usize>, Vec<usize>) =
        (0..model.predictors.len()).partition(|&at| model.predictors[at].is_factor());
    let shown = model.shown_factors();
    let name = |at: usize| &model.predictors[at].name;
    let factor = |&at: &usize| json!({"name": name(at), "levels": model.predictors[at].levels, "within": findings.within[at]});
    let covariate = |&at: &usize| json!({"name": name(at), "mean": model.mean_of(at), "within": findings.within[at]});
    let lines = findings.lines.iter().map(|line| {
        json!({"covariate": name(line.covariate), "levels": namer.levels(&shown, &line.levels), "points": line.points})
    });
    let steps =
        model.steps.iter().flat_map(|(&at, steps)| steps.iter().map(move |step| (at, step)));
    let steps = steps.map(|(at, step)| {
        merged(json!({"covariate": name(at), "at": step.at}), namer.mean(&shown, &step.mean))
    });
    let lapse_terms =
        model.terms().zip(&model.lapses.terms).map(|((of, _), term)| namer.term(&of, term));
    json!({
        "formula": model.formula,
        "outcome": model.outcome(),
        "people": findings.people,
        "factors": Value::from_iter(factors.iter().map(factor)),
        "covariates": Value::from_iter(covariates.iter().map(covariate)),
        "terms": Value::from_iter(model.terms().map(|(of, term)| namer.term(&of, term))),
        "lapse_terms": Value::from_iter(lapse_terms),
        "cells": Value::from_iter(findings.cells.iter().map(|mean| namer.mean(&shown, mean))),
        "lines": Value::from_iter(lines),
        "steps": Value::from_iter(steps),
        "values": namer.values(&factors, &covariates),
        "spread": findings.spread,
        "opposite": namer.people(&findings.opposite),
        "flips": Value::from_iter(findings.flips.iter().map(|flip| namer.flip(flip))),
        "left_out": BTreeMap::from_iter(left_out(model).into_iter().map(|(reason, fits)| (reason, fits.len()))),
        "cautions": cautions(cohort, model),
    })
}

/// The keys of `first`, and then those of `second`.
fn merged(mut first: Value, second: Value) -> Value {
    if let (Some(keys), Value::Object(more)) = (first.as_object_mut(), second) {
        keys.extend(more);
    }
    first
}

fn estimate(own: &Estimate) -> Value {
    let json = json!({
        "people": own.people,
        "estimate": own.value,
        "interval": own.interval,
        "standard_error": own.error,
        "p_value": own.test.p_value,
        "test": own.test,
    });
    merged(json, own.equivalence.map_or(Value::Null, |test| json!({"equivalence": test})))
}

struct Namer<'a> {
    cohort: &'a Cohort,
    model: &'a ModelResult,
}

impl Namer<'_> {
    fn people(&self, people: &[usize]) -> Value {
        let mut places = Vec::from_iter(people.iter().map(|&person| self.model.people[person]));
        places.sort_unstable();
        places.into_iter().map(|place| &*self.cohort.participants[place].name).collect()
    }

    fn levels(&self, factors: &[usize], levels: &[usize]) -> Value {
        factors
            .iter()
            .zip(levels)
            .map(|(&factor, &level)| self.setting(factor, level as f64))
            .collect()
    }

    /// A factor's level, or a covariate's value.
    fn setting(&self, predictor: usize, value: f64) -> Value {
        let level = self.model.predictors[predictor].levels.get(value as usize);
        level.map_or(value.into(), |level| level.as_str().into())
    }

    fn term(&self, of: &[usize], term: &Term) -> Value {
        let name = json!({"term": self.model.formula.term_name(of)});
        let untested = || json!({"people": 0, "p_value": null, "test": null});
        let mut json =
            merged(name, term.effect.as_ref().map_or_else(untested, |own| self.effect(of, own)));
        json["means"] = term.means.iter().map(|mean| self.mean(of, mean)).collect();
        json["pairs"] = term.pairs.iter().map(|pair| self.pair(of[0], pair)).collect();
        json["simple_effects"] =
            term.simple_effects.iter().map(|own| self.simple_effect(own)).collect();
        if let Some(decisive) = &term.decisive {
            json["decided_by"] = self.decisive(of, decisive);
        }
        json
    }

    fn effect(&self, of: &[usize], effect: &Effect) -> Value {
        let mut json = json!({
            "people": effect.people,
            "p_value": effect.test.p_value,
            "test": effect.test,
            "partial_eta_squared": effect.partial_eta_squared,
        });
        if let Some(own) = &effect.estimate {
            json = merged(json, estimate(own));
            json["meaning"] = Names(self.model).meaning(of).into();
        }
        merged(json, effect.cohens_d.map_or(Value::Null, |d| json!({"cohens_d": d})))
    }

    fn mean(&self, factors: &[usize], mean: &Mean) -> Value {
        let own = mean.estimate.as_ref();
        let mut json = json!({
            "levels": self.levels(factors, &mean.levels),
            "people": mean.people,
            "mean": own.ok().map(|own| own.value),
            "interval": own.ok().map(|own| own.interval),
        });
        if let Err(cause) = own {
            json["withheld"] = json!(cause);
        }
        json
    }

    fn pair(&self, factor: usize, pair: &Pair) -> Value {
        let json =
            json!({"levels": self.levels(&[factor; 2], &pair.levels), "p_holm": pair.p_holm});
        merged(json, estimate(&pair.estimate))
    }

    fn simple_effect(&self, SimpleEffect { of, at, effect, pairs }: &SimpleEffect) -> Value {
        let at = at.iter().map(|&(other, value)| {
            (&self.model.predictors[other].name, self.setting(other, value))
        });
        let json = json!({
            "term": self.model.formula.term_name(&[*of]),
            "at": BTreeMap::from_iter(at),
            "pairs": Value::from_iter(pairs.iter().map(|pair| self.pair(*of, pair))),
        });
        merged(json, self.effect(&[*of], effect))
    }

    fn decisive(&self, of: &[usize], decisive: &Decisive) -> Value {
        let mut people =
            Vec::from_iter(decisive.observations.iter().map(|&row| self.model.rows[row].person));
        people.dedup();
        let value = match decisive.culprit {
            Culprit::Value { predictor, value } => {
                json!({"covariate": self.model.predictors[predictor].name, "value": value})
            }
            Culprit::Person(_) => Value::Null,
        };
        merged(
            json!({"people": self.people(&people), "without": self.effect(of, &decisive.without)}),
            value,
        )
    }

    fn flip(&self, Flip { predictor, between, flipped, stayed }: &Flip) -> Value {
        json!({
            "term": self.model.predictors[*predictor].name,
            "between": between.map(|value| self.setting(*predictor, value)),
            "flipped": self.people(flipped),
            "stayed": self.people(stayed),
        })
    }

    fn values(&self, factors: &[usize], covariates: &[usize]) -> Value {
        let rows = self.model.rows.iter().zip(&self.model.findings.values);
        let valued = rows.filter(|(_, own)| own.value.is_some()).map(|(row, own)| {
            json!({
                "id": self.cohort.observers[row.observer].id,
                "person": row.person,
                "levels": self.levels(factors, &row.cell(factors)),
                "covariates": Value::from_iter(covariates.iter().map(|&at| row.predictors[at])),
                "value": own.value,
                "standard_error": own.modelled.map(|reading| reading.variance.sqrt()),
                "counts": match own.standing {
                    Standing::Counted => "in full".into(),
                    Standing::Opposite => "only within participants".into(),
                    Standing::LeftOut(reason) => format!("not at all, as a fit {}", left_out_reason(reason)),
                },
            })
        });
        valued.collect()
    }
}
