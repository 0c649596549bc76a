//! What `rehearse --json` prints. `docs/rehearsing.md` describes it.

use rehearsal::{Aim, Curve, Outlook, Point, Rehearsal};
use serde_json::{Value, json};

use super::Results;

pub fn of(results: &Results) -> Value {
    let Results { rehearsal, outlook, goal, .. } = results;
    let needed = |curve: &Curve| {
        json!({
            "formula": curve.term.formula,
            "term": curve.term.name,
            "observers": curve.needed(Aim::Effect, goal.power),
            "for_equivalence": curve.smallest.and(curve.needed(Aim::Equivalence, goal.power)),
        })
    };
    let rivals = results.rivals.iter().map(|(rival, found)| {
        json!({ "rival": rival.name, "description": rival.words, "sizes": sizes(&rival.rehearsal, found) })
    });
    let lengths = results.lengths.iter().map(|(length, found)| {
        json!({
            "length": length.name,
            "trials": length.rehearsal.trials(),
            "observers": goal.needed(found),
            "hours": goal.needed(found).map(|people| length.rehearsal.hours(people)),
            "sizes": sizes(&length.rehearsal, found),
        })
    });
    json!({
        "format_version": fit::FORMAT_VERSION,
        "simulated": true,
        "studies": rehearsal.studies,
        "seed": rehearsal.simulation.seed(),
        "trials": rehearsal.trials(),
        "expectation": rehearsal.simulation.expectation(),
        "sizes": sizes(rehearsal, outlook),
        "wanted_power": goal.power,
        "needed": Vec::from_iter(outlook.curves.iter().map(needed)),
        "rivals": Vec::from_iter(rivals),
        "lengths": Vec::from_iter(lengths),
    })
}

fn sizes(rehearsal: &Rehearsal, outlook: &Outlook) -> Value {
    let size = |&people: &u32| {
        let terms =
            Vec::from_iter(outlook.curves.iter().map(|curve| term(curve, curve.at(people))));
        json!({ "observers": people, "hours": rehearsal.hours(people), "terms": terms })
    };
    rehearsal.sizes.iter().map(size).collect()
}

fn term(curve: &Curve, point: Point) -> Value {
    json!({
        "formula": curve.term.formula,
        "term": curve.term.name,
        "power": point.power,
        "power_error": point.power_error,
        "estimate": point.estimate,
        "margin": point.margin,
        "equivalence": curve.smallest.map(|size| json!({ "smallest": size, "power": point.equivalence })),
    })
}
