use fit::simulation::{Change, Expectation, Fact, Values};
use rehearsal::{Aim, Batch, Guess, Outlook, Rehearsal};

use crate::{ONE_PART, TWO_PARTS, rehearsal, simulation};

/// With people who differ far more than they are mismeasured, the test is Student's. A mean of half
/// a standard deviation then has a power of 34% with 12 people, and of 80% with 33.4.
#[test]
fn power_is_that_of_a_t_test_where_measurement_is_exact() {
    let change = |guess: &mut Guess| {
        (guess.cells[0].bias_deg, guess.spread_deg, guess.careless) = (12.0, 24.0, 0.0);
        (guess.cells[0].kappa, guess.cells[0].lapse) = (2.0, 0.0);
    };
    let outlook = rehearsal(r#""blocks": 2"#, change, &[12, 24, 48], 600).run().unwrap();
    let curve = &outlook.curves[0];
    assert!((curve.points[0].power - 0.34).abs() < 0.06, "{curve:?}");
    assert!((30..=39).contains(&curve.needed(Aim::Effect, 0.8).unwrap()), "{curve:?}");
    assert!((curve.points[2].margin.unwrap() - 7.0).abs() < 0.5, "{curve:?}");
}

#[test]
fn a_pool_has_no_effect_of_its_own_and_can_show_equivalence() {
    let alike = |guess: &mut Guess| guess.cells[1].bias_deg = guess.cells[0].bias_deg;
    let outlook = rehearsal(TWO_PARTS, alike, &[6, 200], 200).run().unwrap();
    let [few, many] = outlook.curves[0].points[..] else { panic!("two sizes") };
    assert!(many.power < 0.1 && many.estimate.unwrap().abs() < 0.2, "{many:?}");
    assert!(few.equivalence < 0.5 && many.equivalence > 0.99, "{few:?}");
    assert_eq!(outlook.curves[0].needed(Aim::Effect, 0.8), None);
}

#[test]
fn slopes_sides_and_groups_are_recovered() {
    let mut expected = Expectation::default();
    expected.facts.push(Fact {
        name: "team".into(),
        values: Values::InTurn(vec![("x".into(), 1), ("y".into(), 2)]),
    });
    expected.bias_deg.changes = vec![
        Change::slope("block", 1.0, 3.0),
        Change::at(&[("side", "right")], -8.0),
        Change::at(&[("team", "y")], 20.0),
    ];
    let models =
        ["bias ~ block", "bias ~ side", "bias ~ team"].map(|text| text.parse().unwrap()).into();
    let analysis = cohort::Planned { models, ..Default::default() };
    let outlook = Rehearsal::new(simulation(r#""blocks": 3"#, expected), analysis, &[30], 60)
        .unwrap()
        .run()
        .unwrap();
    for (curve, planted) in outlook.curves.iter().zip([3.0, -8.0, 20.0]) {
        assert!((curve.points[0].estimate.unwrap() - planted).abs() < 0.6, "{curve:?}");
    }
}

#[test]
fn a_shift_is_towards_each_group_s_trained_side() {
    let keys = r#""blocks": 4, "angles": 12, "conditions": ["l", "r"], "parts": [{"name": "pre"},
        {"name": "left", "conditions": ["l"], "feedback": {"baseline": "pre", "shift_deg": 30}},
        {"name": "right", "conditions": ["r"], "feedback": {"baseline": "pre", "shift_deg": -30}}]"#;
    let guess = Guess::for_study(&crate::study(keys));
    let analysis =
        cohort::Planned { models: vec!["shift ~ 1".parse().unwrap()], ..Default::default() };
    let outlook = Rehearsal::new(simulation(keys, guess.expectation()), analysis, &[30], 60)
        .unwrap()
        .run()
        .unwrap();
    assert!((outlook.curves[0].points[0].estimate.unwrap() - 10.0).abs() < 1.0, "{outlook:?}");
}

#[test]
fn only_a_counterbalanced_design_survives_an_effect_of_order() {
    let reported = |order: &str| {
        let rehearsal =
            rehearsal(&format!(r#"{TWO_PARTS}, "order": "{order}""#), |_| (), &[30], 200);
        let rivals = rehearsal.rivals(&rehearsal.terms[0], 30);
        let names = Vec::from_iter(rivals.iter().map(|rival| rival.name));
        assert_eq!(names, ["chance", "order", "lapses", "reversed", "drop_outs"]);
        rivals[1].rehearsal.run().unwrap().curves[0].points[0].power
    };
    assert!(reported("fixed") > 0.8 && reported("counterbalanced") < 0.13);
}

#[test]
fn other_lengths_have_their_own_trials_and_hours() {
    let rehearsal = rehearsal(TWO_PARTS, |_| (), &[20], 10);
    let lengths = rehearsal.lengths(&rehearsal.terms[0]);
    let trials =
        Vec::from_iter(lengths.iter().map(|length| (length.name, length.rehearsal.trials())));
    assert_eq!(trials, [("half", 48), ("twice", 192), ("adaptive", 96)]);
    // Each of 96 trials takes 1.65 s, and each of 7 breaks 10 s.
    assert!((rehearsal.hours(100) - 100.0 * 228.4 / 3600.0).abs() < 1e-9);
}

#[test]
fn batches_travel_as_text_and_add_up_to_the_studies_asked_for() {
    let rehearsal = rehearsal(ONE_PART, |_| (), &[10], 50);
    let travelled = |batch: &Batch| {
        serde_json::from_str::<Batch>(&serde_json::to_string(batch).unwrap()).unwrap()
    };
    let scores =
        Vec::from_iter(rehearsal.batches().iter().map(|batch| travelled(batch).run().unwrap()));
    assert_eq!(Outlook::of(&rehearsal, &scores), rehearsal.run().unwrap());
    let studies = |batches: usize| Outlook::of(&rehearsal, &scores[..batches]).curves[0].studies;
    assert!(studies(1) < 50 && studies(scores.len()) == 50);
}

#[test]
fn the_excluded_are_recruited_but_add_nothing() {
    let mut expected = Expectation { drop_out: 0.75, ..Expectation::default() };
    expected.bias_deg.spread = 15.0;
    let margin = |flags: &[cohort::Flag]| {
        let analysis = cohort::Planned {
            exclude_flagged: flags.iter().copied().collect(),
            ..Default::default()
        };
        let rehearsal = Rehearsal::new(simulation(ONE_PART, expected.clone()), analysis, &[80], 60);
        rehearsal.unwrap().run().unwrap().curves[0].points[0].margin.unwrap()
    };
    assert!(margin(&[cohort::Flag::Unfinished]) > 1.25 * margin(&[]));
}

#[test]
fn two_opposite_clusters_have_no_mean_to_expect() {
    let estimate = |swapped_keys| {
        let keys = r#""blocks": 4"#;
        let guess = rehearsal::Guess::for_study(&crate::study(keys));
        let expected = fit::simulation::Expectation { swapped_keys, ..guess.expectation() };
        let simulation = crate::simulation(keys, expected);
        let rehearsal = rehearsal::Rehearsal::new(simulation, Default::default(), &[12], 60);
        rehearsal.unwrap().run().unwrap().curves[0].points[0].estimate
    };
    assert!((estimate(0.0).unwrap() - 18.0).abs() < 5.0);
    assert_eq!(estimate(0.5), None);
}
