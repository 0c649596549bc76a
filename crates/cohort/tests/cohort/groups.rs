//! Each person counts once in a group, and each condition and part has a group of its own.

use cohort::models::{Caution, Missing};
use cohort::{Cohort, Flag};
use experiment::Angle;
use fit::{FitSettings, Group, Method, ObserverModel, Prior};

use crate::*;

/// Four people, named from `first`, who share a bias and a value of `column`.
fn four(first: u64, bias_deg: f64, column: &str, value: &str) -> Vec<String> {
    let file = |n: u64| trials(&format!("p{n}"), &observer(bias_deg), n + bias_deg as u64 * 100);
    (first..first + 4).map(|n| with(&file(n), column, value)).collect()
}

fn hands() -> Vec<String> {
    [four(0, 5.0, "handedness", "left"), four(4, 35.0, "handedness", "right")].concat()
}

/// Six people round 20°, one who answers at random and one with swapped keys.
fn online() -> Analysis {
    let typical = (0..6).map(|n| trials(&format!("p{n}"), &observer(10.0 + 4.0 * n as f64), n));
    let random = ObserverModel::new(Prior::von_mises(Angle::UP, 0.0));
    Analysis::of(
        typical.chain([trials("random", &random, 6), trials("swapped", &observer(-160.0), 7)]),
    )
}

fn only_group(cohort: &Cohort) -> Group {
    let [cell] = &cohort.cells()[..] else { panic!("there is one cell") };
    cell.group.clone().unwrap()
}

#[test]
fn different_people_are_compared_between_groups_and_sessions_within() {
    let analysis = Analysis::of(hands());
    let by_hand = analysis.model("bias ~ handedness");
    assert_eq!(by_hand.findings.within, [false]);
    assert_finds(&by_hand, 0, 30.0, 6.0);
    let by_session = analysis.model("bias ~ session");
    assert!(by_session.findings.within[0] && estimate(&by_session, 0).value.abs() < 6.0);
}

#[test]
fn the_population_names_the_unusual_and_excluding_them_moves_no_flag() {
    let mut analysis = online();
    let cohort = analysis.cohort();
    assert_eq!(flagged(&cohort, Flag::NoDirection), ["random"]);
    assert_eq!(flagged(&cohort, Flag::OppositeDirection), ["swapped"]);
    assert!((only_group(&cohort).headline.bias_deg - 20.0).abs() < 2.0);

    let cohort = analysis.exclude("swapped").cohort();
    assert_eq!(flagged(&cohort, Flag::OppositeDirection), ["swapped"]);
    analysis.files.pop();
    assert_eq!(only_group(&cohort), only_group(&analysis.cohort()));
}

#[test]
fn method_paper_keeps_the_papers_mean_and_the_flags() {
    let mut analysis = online();
    analysis.choices.settings = FitSettings::new(Method::Paper, 2.0, Some(400.0), 0).unwrap();
    let cohort = analysis.cohort();
    let group = only_group(&cohort);
    assert_eq!((group.headline.bias_deg, group.population), (group.bias_deg, None));
    assert_eq!(flagged(&cohort, Flag::OppositeDirection), ["swapped"]);
    assert_eq!(analysis.model("bias ~ session").cautions, [Caution::MixedMethods]);
}

#[test]
fn a_short_rerun_counts_for_less_than_a_full_run_and_the_person_once() {
    let rerun = run_of(r#"{"sessions": 1, "blocks": 2}"#, "p0", &observer(-20.0), 9);
    let cohort = online().add("again.csv", rerun).cohort();
    assert_eq!((cohort.observers.len(), only_group(&cohort).people), (9, 8));
    let people = cohort.estimates(&cohort.counted());
    let bias_deg = people.iter().find(|one| one.name == "p0").unwrap().estimate().headline.bias_deg;
    assert!((3.0..12.0).contains(&bias_deg), "{bias_deg}");
}

#[test]
fn a_condition_that_turns_everybody_has_its_own_mean_and_flags_nobody() {
    let files = [four(0, 15.0, "condition", "upright"), four(4, 195.0, "condition", "inverted")];
    let cohort = Analysis::of(files.concat()).cohort();
    assert!(flagged(&cohort, Flag::OppositeDirection).is_empty());
    assert!(cohort.cells().iter().map(|cell| cell.label()).eq(["inverted", "upright"]));
}

#[test]
fn a_few_reused_identifiers_are_pointed_out() {
    let files = [four(0, 40.0, "condition", "a"), four(3, 10.0, "condition", "b")];
    let mut analysis = Analysis::of(files.concat());
    let cautions = analysis.model("bias ~ condition").cautions;
    assert!(matches!(cautions[..], [Caution::FewRepeat { people: 1, .. }]), "{cautions:?}");
    assert_eq!(analysis.exclude("p3 (b)").model("bias ~ condition").findings.within, [false]);
}

#[test]
fn a_fact_that_varies_is_not_compared_by_its_first_value() {
    let mut files = hands();
    files[0] = with_some(&files[0], "handedness", "right", |row| row > 100);
    let found = Analysis::of(files).model("bias ~ handedness");
    assert_eq!(found.findings.cells[0].people, 3);
    assert_eq!(found.missing[&Missing::Varies("handedness".into())], [0]);
}
