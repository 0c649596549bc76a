//! Worlds in which the hypothesis is false, but something else is going on.

use fit::model::Outcome;
use fit::simulation::{Change, Expectation, Fact, Values};

use crate::rehearsal::{Rehearsal, Term};
use crate::simulation::Simulation;
use crate::traits::Trait;

/// For each later place in the session: the degrees to the left, and the factor on the prior.
const ORDER_DEG: f64 = 10.0;
const ORDER_FACTOR: f64 = 0.8;
/// The lapse rate of the inattentive group, and of the other.
const LAPSES: [f64; 2] = [0.3, 0.03];
const REVERSED: f64 = 0.15;
const DROP_OUTS: f64 = 0.25;

/// One such world. The power of a term there is how often it would be wrongly reported.
#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    /// Its name in JSON.
    pub name: &'static str,
    /// What is going on, for a reader.
    pub words: String,
    /// Its rehearsal, at one size.
    pub rehearsal: Rehearsal,
}

/// Makes a world from one in which nothing is going on, and says what it did. It may not suit the design.
type Twist = fn(&Simulation, &Term, &mut Expectation) -> Option<String>;

const TWISTS: [(&str, Twist); 5] = [
    ("chance", |_, _, _| Some("Nothing but chance".into())),
    ("order", order),
    ("lapses", lapses),
    ("reversed", reversed),
    ("drop_outs", drop_outs),
];

impl Rehearsal {
    /// The rivals to an effect of `term`, in a study of so many people.
    pub fn rivals(&self, term: &Term, people: u32) -> Vec<Rival> {
        let rival = |(name, twist): (&'static str, Twist)| {
            let mut expectation = without_effects(self.simulation.expectation(), term)?;
            let words = twist(&self.simulation, term, &mut expectation)?;
            let simulation = self.simulation.but(self.simulation.study(), expectation).ok()?;
            Some(Rival { name, words, rehearsal: self.aside(term, simulation, vec![people]) })
        };
        TWISTS.into_iter().filter_map(rival).collect()
    }
}

/// The same people, who still differ, but whose outcome is on average alike everywhere. Only a
/// direction or a weight has a mean that could be no effect.
fn without_effects(expectation: &Expectation, term: &Term) -> Option<Expectation> {
    let mut null = expectation.clone();
    let outcome = if term.outcome().is_direction() { Outcome::Bias } else { term.outcome() };
    for which in Trait::ALL.into_iter().filter(|which| which.outcome() == outcome) {
        let expected = which.of_mut(&mut null);
        expected.values.clear();
        expected.changes.iter_mut().for_each(|change| change.by = which.no_change());
    }
    match term.outcome() {
        _ if !term.is_mean() => {}
        Outcome::Bias => null.bias_deg.usual = 0.0,
        Outcome::Weight => null.weight.usual = 1.0,
        Outcome::Shift => {}
        _ => return None,
    }
    Some(null)
}

fn order(simulation: &Simulation, term: &Term, world: &mut Expectation) -> Option<String> {
    let design = simulation.study().design();
    let has_sequence =
        design.cells().any(|(session, condition)| design.sequence(session, condition, 0).len() > 1);
    let is_the_hypothesis =
        term.has("part_order") || term.is_mean() && term.outcome() != Outcome::Shift;
    if !has_sequence || design.is_interleaved() || is_the_hypothesis {
        return None;
    }
    world.bias_deg.changes.push(Change::slope("part_order", 1.0, ORDER_DEG));
    for prior in [&mut world.kappa, &mut world.weight] {
        prior.changes.push(Change::slope("part_order", 1.0, ORDER_FACTOR));
    }
    Some(format!(
        "Order: in each later part the prior lies {ORDER_DEG}° further left, and is a fifth weaker"
    ))
}

/// The inattentive are the last group or condition that the term compares, or else the last part.
fn lapses(simulation: &Simulation, term: &Term, world: &mut Expectation) -> Option<String> {
    if term.outcome() == Outcome::Lapse {
        return None;
    }
    let [many, few] = LAPSES;
    let (percent, usual) = (100.0 * many, 100.0 * few);
    let study = simulation.study();
    world.lapse = few.into();
    let compares_conditions = term.has("condition") || study.parts.len() < 2;
    let fact = world.facts.iter().find(|fact| term.has(&fact.name)).cloned();
    let (column, level) = match fact {
        Some(Fact { name, values: Values::Between([least, most]) }) => {
            let odds_ratio = few / (1.0 - few) * (1.0 - many) / many;
            world.lapse.usual = many;
            world.lapse.changes.push(Change::slope(
                &name,
                least,
                odds_ratio.powf(1.0 / (most - least)),
            ));
            return Some(format!(
                "Lapses: they fall from {percent}% to {usual}% as {name} goes from {least} to {most}"
            ));
        }
        Some(Fact { name, values: Values::ByLot(levels) | Values::InTurn(levels) }) => {
            (name, levels.last()?.0.clone())
        }
        None if compares_conditions && study.conditions.len() > 1 => {
            ("condition".into(), study.conditions.last()?.clone())
        }
        None => ("part".into(), study.design().parts()[1..].last()?.name.clone()),
    };
    let words = format!("Lapses: {percent}% in {column} “{level}”, and {usual}% elsewhere");
    world.lapse.values.push((vec![(column, level)], many));
    Some(words)
}

fn reversed(_: &Simulation, _: &Term, world: &mut Expectation) -> Option<String> {
    world.opposite = REVERSED;
    Some(format!(
        "Reversed people: {}% expect light from below, and pass every check",
        100.0 * REVERSED
    ))
}

fn drop_outs(_: &Simulation, _: &Term, world: &mut Expectation) -> Option<String> {
    world.drop_out = DROP_OUTS;
    Some(format!("Drop-outs: {}% stop before the end", 100.0 * DROP_OUTS))
}
