//! Adaptive runs, through the experiment's own state machine.

use experiment::{Angle, Preset, Study};
use fit::{
    ObserverModel, SimulatedPopulation, Tally, arc_contains, arc_width_deg, simulate_run, suggest,
};
use rand::Rng;

use crate::estimators::*;

fn run(study: &Study, observer: &ObserverModel, rng: &mut impl Rng) -> Tally {
    let run = simulate_run(study, "simulated", observer, rng);
    run.answers().iter().map(|row| row.answer.outcome()).collect()
}

#[test]
fn the_demo_finds_a_downward_boundary_better_than_an_even_run() {
    let (study, rng) = (Preset::Demo.study(), &mut rng(1));
    let (mut adaptive, mut even, mut covered) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..600 {
        let observer = SimulatedPopulation::Downward.draw(rng);
        let (truth, found) = (observer.prior.boundary(), robust(&run(&study, &observer, rng)));
        assert_eq!(found.trials, 72);
        adaptive.push(error_deg(found.boundary_bias_deg, truth));
        even.push(error_deg(robust(&observer.tally(36, 72, rng)).boundary_bias_deg, truth));
        covered.push(u8::from(arc_contains(
            found.boundary_bias_interval_deg.unwrap(),
            truth.bias_deg(),
        )));
    }
    let (adaptive, even) = (root_mean_square(adaptive), root_mean_square(even));
    assert!(adaptive < 7.5 && adaptive < 0.9 * even, "{adaptive} against {even}");
    assert!(mean(covered) >= 0.92);
}

#[test]
fn most_axes_are_near_the_boundary_and_all_are_on_the_grid() {
    let tally = von_mises(30.0, 1.0).tally(36, 288, &mut rng(2));
    let axes: Vec<Angle> =
        (0..100).flat_map(|seed| suggest(&tally, 24, &[], None, seed).unwrap().axes).collect();
    assert!(axes.iter().all(|axis| axis.degrees() % 15.0 == 0.0));
    let near = mean(axes.iter().map(|axis| u8::from((axis.degrees() - 30.0).abs() <= 15.0)));
    assert!((0.75..0.92).contains(&near), "{near}");
    assert_eq!(suggest(&tally, 36, &[], None, 7), suggest(&tally, 36, &[], None, 7));
}

#[test]
fn a_run_stops_at_its_target_but_never_for_a_flat_prior() {
    let study =
        Study::from_json(r#"{"sessions":1,"adaptive":{"trials":400,"target_deg":8}}"#).unwrap();
    let found = robust(&run(&study, &von_mises(-90.0, 1.0), &mut rng(3)));
    assert!((24..300).contains(&found.trials), "{}", found.trials);
    // The target is looked at once in a batch, so the run can pass it by that much.
    assert_near(arc_width_deg(found.boundary_bias_interval_deg.unwrap()), 14.0, 2.0);
    assert_eq!(run(&study, &von_mises(0.0, 0.0), &mut rng(4)).total().trials, 400);
}
