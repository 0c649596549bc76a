//! Studies whose question lies between people.

use experiment::Study;
use fit::model::Outcome;
use fit::simulation::Change;

use crate::planted::{
    Planted, adults, children, gives, in_groups, number_after, preset, says, study,
};

#[test]
fn those_who_pass_every_check_and_point_down_expect_light_from_below() {
    let mut expected = in_groups("kind", &[("above", 17), ("below", 3)]);
    expected.bias_deg.changes.push(Change::at(&[("kind", "below")], 180.0));
    let told = Planted::new(&study(r#", "catch_trials": 5"#), &expected, 20).report(&[]);
    says(
        &told.headline,
        &[
            "17 of 20 participants on average",
            "(p18, p19 and p20)",
            "and so expect light from below",
        ],
    );
    gives(&told.results, "The mean bias of 17 participants is", 16.0, 8.0);
    assert!(!told.results.contains("swapped"));
}

#[test]
fn without_checks_reversed_answers_may_be_swapped_keys() {
    let mut expected = in_groups("kind", &[("above", 9), ("below", 1)]);
    expected.bias_deg.changes.push(Change::at(&[("kind", "below")], 180.0));
    let unchecked = study(r#", "catch_trials": 0, "check_keys": false"#);
    says(
        &Planted::new(&unchecked, &expected, 10).report(&[]).results,
        &["no check rules out swapped keys"],
    );
}

#[test]
fn those_who_failed_the_check_of_the_keys_are_said_to_have_however_many_they_are() {
    let unwatched = study(r#", "catch_trials": 0, "conditions": ["a", "b"]"#);
    let mut expected = adults();
    expected.swapped_keys = 0.2;
    let few = Planted::new(&unwatched, &expected, 30).report(&[]).results;
    says(
        &few,
        &["They failed the key check or most catch trials, and so probably swapped the keys."],
    );
    assert!(!few.contains("no check rules out"));

    expected.swapped_keys = 1.0;
    for (study, people) in
        [(&unwatched, 8), (&study(""), 4), (&study(""), 1), (&preset("children"), 8)]
    {
        let told = Planted::new(study, &expected, people).report(&[]);
        says(&told.headline, &[&format!("But {people} participant"), "probably swapped the keys"]);
    }
    let told = Planted::new(&unwatched, &expected, 8).report(&["concavity ~ 1"]);
    says(&told.headline, &["mirrors a concavity preference"]);
}

#[test]
fn inattentive_children_differ_in_lapses_and_not_in_strength() {
    let mut expected = children();
    expected.lapse.usual = 0.35;
    expected.lapse.changes.push(Change::slope("age", 4.0, 0.68));
    let planted = Planted::new(&study(r#", "catch_trials": 3"#), &expected, 40).with_people();
    let told = planted.report(&["strength ~ age"]);
    says(
        &told.headline,
        &["The strength shows no clear effect of age", "The lapse rate is", "lower for each year"],
    );
    says(&told.methods(), &["aged"]);
}

#[test]
fn children_who_favour_bumps_stay_in_the_model_of_that() {
    let mut expected = children();
    (expected.concavity.usual, expected.kappa.usual) = (0.2, 0.15);
    expected.concavity.changes.push(Change::slope("age", 4.0, 1.19));
    expected.kappa.changes.push(Change::slope("age", 4.0, 1.29));
    let planted = Planted::new(&study(r#", "catch_trials": 0"#), &expected, 40).with_people();
    let told = planted.report(&["concavity ~ age"]);
    says(
        &told.headline,
        &["The concavity preference is", "higher for each year of age", "40 participants"],
    );
}

#[test]
fn groups_that_are_alike_rule_out_an_effect_of_a_stated_size() {
    let mut planted = Planted::new(&study(r#", "conditions": ["left", "right"]"#), &adults(), 60);
    says(
        &planted.report(&[]).headline,
        &["no clear effect", "The interval rules out a difference below"],
    );
    planted.choices.set_smallest(Outcome::Bias, 15.0).unwrap();
    says(
        &planted.report(&[]).headline,
        &["A difference of 15°, the smallest of interest, is ruled out"],
    );
    planted.choices.set_smallest(Outcome::Bias, 2.0).unwrap();
    says(&planted.report(&[]).headline, &["is not ruled out", "leaves the question open"]);
}

#[test]
fn the_only_participant_with_an_estimate_is_not_called_a_group() {
    let mut expected = in_groups("kind", &[("usual", 1), ("one key", 1)]);
    expected.concavity.values.push((vec![("kind".into(), "one key".into())], 0.001));
    let told = Planted::new(&study(""), &expected, 2).report(&[]);
    says(&told.results, &["The prior of p01 points", "left 1 participant without an estimate"]);
}

#[test]
fn a_group_of_two_does_not_blow_up_the_intervals() {
    let expected = in_groups("handedness", &[("both", 2), ("left", 6), ("right", 16)]);
    let told = Planted::new(&study(""), &expected, 24).with_people().report(&["bias ~ handedness"]);
    says(&told.headline, &["no clear effect of handedness", "24 participants"]);
    assert!(number_after(&told.headline, "rule out a difference of more than") < 45.0);
}

#[test]
fn sharp_people_s_intervals_hold_their_boundaries() {
    let mut expected = adults();
    (expected.bias_deg.spread, expected.kappa.usual, expected.kappa.spread) = (12.0, 14.0, 0.4);
    let paper = Study::from_json("{}").unwrap();
    let told = Planted::new(&paper, &expected, 40).report(&[]);
    says(&told.headline, &["40 participants on average expect light from"]);

    let holds_truth = |(index, observer): (u32, &cohort::Observer)| {
        let anywhere = fit::simulation::Occasion {
            study: &paper,
            condition: "",
            part: 0,
            session: 1,
            part_order: 1,
            block: 1,
            position: None,
        };
        let truth_deg = expected.person(7, index).traits(&anywhere).bias_deg;
        fit::arc_contains(observer.estimate().unwrap().headline().interval_deg.unwrap(), truth_deg)
    };
    let held = (0..).zip(&told.cohort.observers).filter(|&each| holds_truth(each)).count();
    assert!(held >= 35, "{held} of 40");
}
