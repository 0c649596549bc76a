//! Signs of trouble in somebody's data.

use cohort::Flag;
use experiment::Angle;
use fit::{FitSettings, Method, ObserverModel, Prior};

use crate::*;

fn flags(csv: String) -> Vec<Flag> {
    let mut cohort = Analysis::of([csv]).cohort();
    assert_eq!(cohort.included().count(), 1, "a flag excludes nobody");
    cohort.observers.remove(0).flags
}

#[test]
fn each_kind_of_trouble_raises_its_own_flag() {
    let clean = trials("p", &observer(20.0), 1);
    let first = |rows: usize| some_rows(&clean, 0..rows);
    assert_eq!(flags(clean.clone()), []);
    assert_eq!(flags(with_some(&clean, "rt_ms", "150", |i| i % 20 == 0)), []);
    assert_eq!(flags(with_some(&clean, "rt_ms", "150", |i| i % 8 == 0)), [Flag::FastAnswers]);
    assert_eq!(flags(with(&clean, "response", "convex")), [Flag::OneKey]);
    assert!(flags(with_some(&clean, "response", "convex", |i| i < 30)).contains(&Flag::OneKey));
    assert_eq!(flags(with_some(&clean, "key_check", "failed", |i| i < 36)), [Flag::FailedKeyCheck]);
    assert_eq!(flags(with_some(&clean, "interruptions", "1", |i| i < 3)), [Flag::Interruptions]);
    assert_eq!(flags(first(288)), [Flag::MissingSession]);
    assert_eq!(flags(first(400)), [Flag::Unfinished]);
    assert_eq!(flags(with(&first(400), "planned_trials", "288.0")), [Flag::Unfinished]);
}

#[test]
fn lapses_are_flagged_under_both_methods() {
    let careless =
        ObserverModel { lapse: 0.25, ..ObserverModel::new(Prior::von_mises(Angle::UP, 3.0)) };
    let mut analysis = Analysis::of([trials("p", &careless, 2)]);
    for method in Method::ALL {
        analysis.choices.settings = FitSettings::default().with_method(method);
        assert_eq!(analysis.cohort().observers[0].flags, [Flag::HighLapse]);
    }
}

#[test]
fn answers_that_break_the_symmetry_are_a_misfit() {
    let counts = [38, 20, 2, 20, 38, 20, 2, 20].iter().zip(0..);
    let rows: String = counts.map(|(convex, i)| format!("p,{},{convex},40\n", 45 * i)).collect();
    let mut analysis = Analysis::of([format!("participant,angle_deg,convex,trials\n{rows}")]);
    analysis.choices.checks = None;
    assert_eq!(flagged(&analysis.cohort(), Flag::Misfit), ["p"]);
}

#[test]
fn a_table_sorted_by_angle_has_no_streak() {
    let rows = ["p,90,convex\n".repeat(40), "p,270,concave\n".repeat(40)].concat();
    assert_eq!(flags(format!("participant,angle_deg,response\n{rows}")), []);
}

#[test]
fn a_direction_that_moves_during_a_run_is_flagged() {
    let [early, late] = [0.0, 35.0].map(|bias_deg| trials("moves", &observer(bias_deg), 1));
    let files = [
        some_rows(&early, 0..199),
        some_rows(&late, 199..576),
        trials("steady", &observer(9.0), 2),
    ];
    assert_eq!(flagged(&Analysis::of(files).cohort(), Flag::Drift), ["moves"]);
}
