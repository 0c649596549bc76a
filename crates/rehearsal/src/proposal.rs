//! The models to rehearse, settled on a few people before any study is dealt.

use cohort::models::ModelResult;
use cohort::{Choices, Formula, Planned};
use fit::model::Outcome;
use fit::simulation::Expectation;

use crate::error::Error;
use crate::pool::Pool;
use crate::rehearsal::choices_of;
use crate::simulation::Simulation;
use crate::traits::Trait;

/// Among so many people for each condition, every condition and two orders all but surely occur.
const PEOPLE_FOR_A_CONDITION: u32 = 16;
/// A model with many terms may need more, so their number is doubled up to this often.
const MOST_DOUBLINGS: u32 = 3;

/// The analysis's models or, if it has none, those that the design and the expectation call for.
pub fn models(simulation: &Simulation, analysis: &Planned) -> Result<Vec<ModelResult>, Error> {
    // Which models there are must follow from the design, and not from who was careless.
    let attentive = Expectation {
        careless: 0.0,
        opposite: 0.0,
        swapped_keys: 0.0,
        drop_out: 0.0,
        ..simulation.expectation().clone()
    };
    let simulation = &simulation.but(simulation.study(), attentive)?;
    let choices = Choices { exclude_flagged: Default::default(), ..choices_of(analysis) };
    if choices.models.is_some() {
        return fitted(simulation, &choices);
    }
    let of_design = fitted(simulation, &choices)?;
    let proposed = Vec::from_iter(of_design.iter().map(|model| model.formula.clone()));
    let wanted = with_means(with_expected(simulation, proposed.clone()));
    if wanted == proposed {
        return Ok(of_design);
    }
    fitted(simulation, &Choices { models: Some(wanted), ..choices })
}

fn fitted(simulation: &Simulation, choices: &Choices) -> Result<Vec<ModelResult>, Error> {
    let conditions = simulation.study().conditions.len().max(1) as u32;
    let least = (PEOPLE_FOR_A_CONDITION * conditions).next_multiple_of(simulation.round());
    let attempt = |people: u32| {
        let pool = Pool::of(simulation, 0..people, choices)?;
        let result = |model: &cohort::models::Model| {
            model
                .result
                .clone()
                .map_err(|cause| Error::Model { formula: model.formula.to_string(), cause })
        };
        pool.cohort.models().iter().map(result).collect::<Result<Vec<_>, _>>()
    };
    (1..=MOST_DOUBLINGS)
        .fold(attempt(least), |so_far, doublings| so_far.or_else(|_| attempt(least << doublings)))
}

/// Adds each column on which a trait is expected to depend, unless the design's own models cover it.
fn with_expected(simulation: &Simulation, mut formulas: Vec<Formula>) -> Vec<Formula> {
    for which in Trait::ALL {
        let outcome = which.outcome();
        let is_own = |formula: &Formula| formula.outcome() == outcome;
        let is_modelled = formulas.iter().any(|formula| {
            is_own(formula) && !formula.variables().is_empty()
                || outcome == Outcome::Bias && formula.outcome() == Outcome::Shift
        });
        let columns = which.columns(simulation.expectation()).into_iter();
        let columns = columns.filter(|column| !(is_modelled && is_of_design(simulation, column)));
        let named = |column: &str| {
            let own = formulas.iter().filter(|formula| is_own(formula));
            own.flat_map(Formula::variables).any(|variable| variable.column == column)
        };
        let terms = Vec::from_iter(columns.filter(|column| !named(column))).join(" + ");
        if terms.is_empty() {
            continue;
        }
        match formulas.iter_mut().find(|formula| is_own(formula) && !formula.variables().is_empty())
        {
            Some(formula) => {
                *formula = format!("{formula} + {terms}").parse().unwrap_or(formula.clone())
            }
            None => formulas.extend(format!("{} ~ {terms}", outcome.name()).parse::<Formula>()),
        }
    }
    formulas
}

/// Puts first a mean that is itself the hypothesis. A design that calls for nothing is a study of
/// the mean bias. Training without a control group asks whether there is any shift, and not only
/// whether it differs from time to time.
fn with_means(formulas: Vec<Formula>) -> Vec<Formula> {
    let compares_only_times = |formula: &Formula| {
        let variables = formula.variables();
        !variables.is_empty() && variables.iter().all(|variable| variable.column != "condition")
    };
    let mean = match formulas.first() {
        None => "bias ~ 1",
        Some(first) if first.outcome() == Outcome::Shift && compares_only_times(first) => {
            "shift ~ 1"
        }
        Some(_) => return formulas,
    };
    mean.parse().into_iter().chain(formulas).collect()
}

fn is_of_design(simulation: &Simulation, column: &str) -> bool {
    ["part", "condition"].contains(&column)
        || simulation.study().design().factors().contains(&column)
}
