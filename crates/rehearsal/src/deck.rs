//! One model's fits of a pool of people, ready to be dealt into studies.
//!
//! A pool has an effect of its own, by chance, which every study dealt from it would share. For a
//! direction that is cured: each study has fresh true biases, and takes from the pool only errors
//! of measurement, each to the left or the right by a coin. Other outcomes are dealt as they are.

use cohort::models::{Frame, Row};
use fit::model::Observation;
use fit::simulation::Person;
use fit::{Reading, Summary, wrap_deg};
use rand::{Rng, RngExt};

use crate::pool::Pool;
use crate::simulation::Simulation;
use crate::traits::Trait;
use crate::truth::Occasions;

/// The fits of each person in a pool. Somebody who is excluded has none.
pub struct Deck<'a> {
    people: Vec<Vec<Card<'a>>>,
}

/// One fit.
struct Card<'a> {
    row: &'a Row,
    /// For a model of directions, what its bias and its baseline's were measuring.
    bias: Option<Measured<'a>>,
    baseline: Option<Measured<'a>>,
}

/// A direction that was measured on some occasions.
struct Measured<'a> {
    occasions: Occasions<'a>,
    /// The estimate minus the truth.
    error_deg: f64,
    variance: f64,
}

/// One recruit to a study.
pub struct Recruit<'a> {
    /// The place in the pool of the person who answers for them.
    pub place: usize,
    /// That person with a true bias of their own, if a model needs one.
    pub fresh: Option<Person<'a>>,
}

/// The fits of some recruits, in their order.
pub struct Hand<'a>(Vec<(usize, &'a Row, Summary)>);

impl<'a> Deck<'a> {
    pub fn of(simulation: &Simulation, pool: &'a Pool, frame: &'a Frame) -> Self {
        let mut people = Vec::from_iter(pool.indices.clone().map(|_| Vec::new()));
        for rows in frame.rows.chunk_by(|a, b| a.person == b.person) {
            let place = pool.place_of(rows[0].observer);
            people[place] = if frame.formula.outcome().is_direction() {
                measured_cards(simulation, pool, frame, rows)
            } else {
                rows.iter().map(|row| Card { row, bias: None, baseline: None }).collect()
            };
        }
        Self { people }
    }

    pub fn deal(&self, recruits: &[Recruit], rng: &mut impl Rng) -> Hand<'a> {
        let mut fits = Vec::new();
        for (number, Recruit { place, fresh }) in recruits.iter().enumerate() {
            // All of somebody's shifts are measured from one baseline.
            let mirrors_baseline = rng.random();
            for Card { row, bias, baseline } in &self.people[*place] {
                let mut summary = row.summary.clone();
                if let Some((bias, person)) = bias.as_ref().zip(fresh.as_ref()) {
                    summary.bias = Some(bias.again(person, rng.random()));
                }
                if let (Some(measured), Some(person), Some(baseline)) =
                    (baseline, fresh, &mut summary.baseline)
                {
                    baseline.bias = Some(measured.again(person, mirrors_baseline));
                }
                fits.push((number, *row, summary));
            }
        }
        Hand(fits)
    }
}

fn measured_cards<'a>(
    simulation: &Simulation,
    pool: &'a Pool,
    frame: &Frame,
    rows: &'a [Row],
) -> Vec<Card<'a>> {
    let place = pool.place_of(rows[0].observer);
    let person = simulation.person(pool.indices.start + place as u32);
    let all = Occasions::of(&pool.runs[place]);
    let columns = Trait::Bias.columns(simulation.expectation());
    let measured = |reading: Reading, occasions: Occasions<'a>| {
        let occasions = occasions.told_apart_by(&columns);
        let error_deg = wrap_deg(reading.value - occasions.bias_deg(&person));
        Measured { occasions, error_deg, variance: reading.variance }
    };
    let mut feedback = simulation.study().design().parts().iter().flat_map(|part| &part.feedback);
    let baseline_part = feedback.find_map(|given| given.baseline.clone()).unwrap_or_default();
    let before = all.at(&[("part", baseline_part)]).first_session();
    let card = |row: &'a Row| Card {
        row,
        bias: row.summary.bias.map(|bias| measured(bias, all.at(&levels(pool, frame, row)))),
        baseline: row.summary.baseline.and_then(|own| Some(measured(own.bias?, before.clone()))),
    };
    rows.iter().map(card).collect()
}

/// A row's part, and its value in each of the model's columns.
fn levels<'a>(pool: &Pool, frame: &'a Frame, row: &Row) -> Vec<(&'a str, String)> {
    let part = ("part", pool.cohort.observers[row.observer].part.to_string());
    let values = frame.predictors.iter().zip(&row.predictors).map(|(predictor, &value)| {
        let level = predictor.levels.get(value as usize).map(ToString::to_string);
        (predictor.column.name.as_str(), level.unwrap_or_else(|| value.to_string()))
    });
    [part].into_iter().chain(values).collect()
}

impl Measured<'_> {
    /// What the same luck would have measured of another person.
    fn again(&self, person: &Person, is_mirrored: bool) -> Reading {
        let error_deg = if is_mirrored { -self.error_deg } else { self.error_deg };
        Reading {
            value: wrap_deg(self.occasions.bias_deg(person) + error_deg),
            variance: self.variance,
        }
    }
}

impl Hand<'_> {
    /// The fits as a model takes them. Each person's number is their place among the recruits.
    pub fn observations(&self) -> Vec<Observation<'_>> {
        let each = self.0.iter();
        each.map(|(person, row, summary)| Observation {
            person: *person,
            predictors: row.predictors.clone(),
            summary,
        })
        .collect()
    }
}
