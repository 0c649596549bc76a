//! Rehearsals of small studies, with few enough trials to be quick.

#![allow(clippy::unwrap_used)]

mod form;
mod power;
mod preregistration;
mod simulation;

use cohort::Planned;
use experiment::Study;
use fit::simulation::Expectation;
use rehearsal::{Guess, Rehearsal, Simulation};

const ONE_PART: &str = r#""blocks": 4, "angles": 12"#;
const TWO_PARTS: &str = r#""blocks": 4, "angles": 12, "parts": [{"name": "a"}, {"name": "b"}]"#;

fn study(keys: &str) -> Study {
    Study::from_json(&format!(r#"{{"sessions": 1, {keys}}}"#)).unwrap()
}

fn simulation(keys: &str, expectation: Expectation) -> Simulation {
    Simulation::new(&study(keys), expectation, 1).unwrap()
}

/// Of the first guess, once `change` has been made to it.
fn rehearsal(keys: &str, change: impl Fn(&mut Guess), sizes: &[u32], studies: u32) -> Rehearsal {
    let mut guess = Guess::for_study(&study(keys));
    change(&mut guess);
    let analysis = Planned { smallest: [("bias".into(), 10.0)].into(), ..Planned::default() };
    Rehearsal::new(simulation(keys, guess.expectation()), analysis, sizes, studies).unwrap()
}
