//! The prior's weight against a scene. `cargo bench -p lightprior-fit --bench weight` scores it.

use experiment::{Angle, Shape};
use fit::simulation::Traits;
use fit::{
    Fit, FitError, FitSettings, Method, SceneFit, Summary, Tally, Verdict, arc_contains, check,
    fit, suggest,
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::estimators::*;

const PERSON: Traits = Traits {
    bias_deg: 25.0,
    kappa: 0.7,
    sigma_db: 2.0,
    weight: 0.6,
    concavity: 0.47,
    lapse: 0.03,
    rt_ms: 600.0,
};

fn shape(p_convex: f64, rng: &mut ChaCha8Rng) -> Shape {
    if rng.random_bool(p_convex) { Shape::Convex } else { Shape::Concave }
}

/// So many answers at each of 36 angles under each of 8 lights.
fn answers(repeats: usize, chance: impl Fn(Angle, Angle) -> f64, rng: &mut ChaCha8Rng) -> Tally {
    let cells = Angle::grid(8).flat_map(|light| Angle::grid(36).map(move |angle| (light, angle)));
    let cells = Vec::from_iter(cells).repeat(repeats).into_iter();
    cells.map(|(light, angle)| (Some(light), angle, shape(chance(angle, light), rng))).collect()
}

fn run(person: Traits, repeats: usize, rng: &mut ChaCha8Rng) -> Tally {
    answers(repeats, |angle, light| person.p_convex(angle, Some(light)), rng)
}

fn log_error(found: &Fit) -> f64 {
    (found.weight.unwrap() / PERSON.weight).ln()
}

#[test]
fn neither_noise_nor_lapses_move_the_weight_or_the_priors_own_bias() {
    for (sigma_db, lapse) in [(1.0, 0.0), (2.0, 0.03), (4.0, 0.3)] {
        let found = robust(&run(Traits { sigma_db, lapse, ..PERSON }, 60, &mut rng(1)));
        assert_near(log_error(&found), 0.0, 0.07);
        assert_near(found.headline().bias_deg, 25.0, 4.0);
        assert!(found.scene.unwrap().adds_like_vectors());
    }
}

#[test]
fn the_intervals_of_a_short_run_cover() {
    let rng = &mut rng(2);
    let fits = Vec::from_iter((0..200).map(|_| robust(&run(PERSON, 1, rng))));
    let weights = mean(fits.iter().map(|found| {
        let [least, most] = found.weight_interval.unwrap().map(Option::unwrap);
        u8::from((least..most).contains(&PERSON.weight))
    }));
    let covers = |found: &Fit| arc_contains(found.headline().interval_deg.unwrap(), 25.0);
    assert_near(weights, 0.95, 0.04);
    assert_near(mean(fits.iter().map(|found| u8::from(covers(found)))), 0.95, 0.04);
}

#[test]
fn the_light_that_was_assumed_lies_between_the_priors_and_the_scenes() {
    let scene = robust(&run(PERSON, 20, &mut rng(3))).scene.unwrap();
    assert_eq!(scene.scene_lights.len(), 8);
    for at in scene.scene_lights {
        let truth = SceneFit::assumed(Angle::from_bias(25.0), 0.6, at.light);
        assert_near(error_deg(at.bias_deg, truth), 0.0, 6.0);
        assert_near(error_deg(at.fitted_bias_deg, truth), 0.0, 3.0);
    }
    assert_near(SceneFit::assumed(Angle::UP, 1.0, Angle::from(180.0)).bias_deg(), 45.0, 1e-9);
}

#[test]
fn a_prior_that_is_outweighed_or_a_scene_that_is_ignored_leaves_an_end_open() {
    let follower = Traits { kappa: 1e-6, weight: 1e-6, ..PERSON };
    let outweighed = robust(&run(follower, 1, &mut rng(4)));
    assert!(matches!(outweighed.weight_interval, Some([None, Some(most)]) if most < 0.3));
    assert_eq!(outweighed.verdict, Verdict::NoClearDirection);

    let ignored = robust(&answers(1, |angle, _| PERSON.p_convex(angle, None), &mut rng(4)));
    assert!(matches!(ignored.weight_interval, Some([Some(least), None]) if least > 3.0));
    assert!(serde_json::to_value(&ignored).unwrap()["weight_interval"][1].is_null());
    for found in [outweighed, ignored] {
        assert!((0.01..100.0).contains(&found.weight.unwrap()));
    }
}

#[test]
fn someone_who_follows_neither_gives_a_model_no_weight() {
    let tally = answers(1, |_, _| 0.5, &mut rng(5));
    let found = robust(&tally);
    assert_eq!(found.weight_interval, Some([None, None]));
    assert_eq!(Summary::of(&tally, &found).log_weight, None);
}

#[test]
fn a_scene_that_is_seen_mirrored_or_turned_fails_the_check() {
    for seen in [Angle::mirrored, |light: Angle| light.turned(25.0)] {
        let tally =
            answers(1, |angle, light| PERSON.p_convex(angle, Some(seen(light))), &mut rng(6));
        assert!(!robust(&tally).scene.unwrap().adds_like_vectors());
    }
}

#[test]
fn one_light_alone_cannot_be_told_from_the_prior() {
    let (rng, light) = (&mut rng(7), Some(Angle::from(200.0)));
    let angles = Vec::from_iter(Angle::grid(36)).repeat(8).into_iter();
    let found =
        robust(&angles.map(|at| (light, at, shape(PERSON.p_convex(at, light), rng))).collect());
    assert!(found.weight_interval.unwrap().contains(&None));
    assert_eq!(found.verdict, Verdict::NoClearDirection);
}

#[test]
fn any_answers_in_any_scenes_give_a_positive_weight_inside_its_interval() {
    let rng = &mut rng(8);
    for _ in 0..200 {
        let (trials, lights) = (rng.random_range(1..60), rng.random_range(1..5));
        let p_convex = [0.0, 0.5, 1.0][rng.random_range(0..3)];
        let tally = Tally::from_iter((0..trials).map(|_| {
            let light = Angle::from(f64::from(rng.random_range(0..lights)) * 90.0);
            (
                Some(light),
                Angle::from(f64::from(rng.random_range(0..12)) * 30.0),
                shape(p_convex, rng),
            )
        }));
        let found = robust(&tally);
        let (weight, [least, most]) = (found.weight.unwrap(), found.weight_interval.unwrap());
        assert!(weight > 0.0 && (least.unwrap_or(0.0)..=most.unwrap_or(1e6)).contains(&weight));
        let json = serde_json::to_string(&found).unwrap();
        assert_eq!(serde_json::from_str::<Fit>(&json).unwrap().scene, found.scene);
    }
}

#[test]
fn the_model_checks_allow_for_the_scene_and_method_paper_refuses_it() {
    let tally = run(PERSON, 1, &mut rng(9));
    assert!(check(&tally, 1).unwrap().suits_model());
    let paper = FitSettings::default().with_method(Method::Paper);
    assert_eq!(fit(&tally, &paper), Err(FitError::SceneNeedsRobust));
}

#[test]
fn an_adaptive_run_measures_the_weight_better_than_an_even_one_as_long() {
    let (lights, rng) = (Vec::from_iter(Angle::grid(8)), &mut rng(10));
    let (mut adaptive, mut even) = (0.0, 0.0);
    let error = |tally: &Tally| robust(tally).scene.unwrap().log_weight_error;
    for seed in 0..4 {
        let mut tally = Tally::default();
        while tally.total().trials < 288 {
            let next = suggest(&tally, 36, &lights, None, seed).unwrap();
            for (axis, light) in next.axes.into_iter().zip(next.lights.unwrap()) {
                assert!(lights.contains(&light));
                for angle in [axis, axis.opposite()] {
                    tally.record_in(
                        Some(light),
                        angle,
                        shape(PERSON.p_convex(angle, Some(light)), rng),
                    );
                }
            }
        }
        adaptive += error(&tally);
        even += error(&run(PERSON, 1, rng));
    }
    assert!(adaptive < 0.85 * even, "{adaptive} against {even}");
}
