use analysis::export::{fit_json, methods};
use analysis::{Columns, ModelError};
use serde_json::Value;

use crate::*;

/// Four people, named from `first`, who share a bias and a value of `column`.
fn four(first: u64, bias_deg: f64, column: &str, value: &str) -> Vec<String> {
    let file = |n: u64| trials(&format!("p{n}"), &observer(bias_deg), n + bias_deg as u64 * 100);
    (first..first + 4).map(|n| with(&file(n), column, value, |_| true)).collect()
}

/// The entry in the JSON's `comparisons`.
fn compared(cohort: &mut Cohort, factor: &str) -> Value {
    cohort.analysis.models = Some(vec![cohort.comparing(factor).unwrap()]);
    serde_json::from_str::<Value>(&fit_json(cohort)).unwrap()["comparisons"][0].take()
}

fn difference_deg(compared: &Value) -> f64 {
    compared["comparison"]["difference_deg"].as_f64().unwrap()
}

#[test]
fn different_people_are_compared_between_groups() {
    let files = [four(0, 5.0, "handedness", "left"), four(4, 35.0, "handedness", "right")];
    let mut cohort = cohort(&files.concat());
    let offered = Columns::of(&cohort).offers().into_iter().map(|offer| offer.column);
    assert_eq!(Vec::from_iter(offered), ["session", "handedness"]);
    let hands = compared(&mut cohort, "handedness");
    assert!(
        hands["paired"] == false && hands["comparison"]["test"]["p_value"].as_f64() < Some(0.001)
    );
    assert!((difference_deg(&hands) - 30.0).abs() < 6.0);

    let sessions = compared(&mut cohort, "session");
    assert!(sessions["paired"] == true && difference_deg(&sessions).abs() < 6.0);
    assert!(matches!(cohort.comparing("age"), Err(ModelError::UnknownColumn { .. })));
}

#[test]
fn conditions_in_the_same_people_are_paired() {
    let mut files = [four(0, 40.0, "condition", "a"), four(1, 10.0, "condition", "b")].concat();
    let two = compared(&mut cohort(&files), "condition");
    assert!(two["paired"] == true && (difference_deg(&two) + 30.0).abs() < 6.0);
    assert_eq!(two["levels"][0]["group"]["observers"], 4, "p0 counts, though they did only one");

    files.extend(four(0, 20.0, "condition", "c"));
    let three = &compared(&mut cohort(&files), "condition")["comparison"];
    assert!(three["difference_deg"].is_null() && three["test"]["p_value"].as_f64() < Some(0.01));
}

#[test]
fn an_excluded_observer_leaves_the_group() {
    let files = four(0, 20.0, "age", "30");
    let mut all = cohort(&[&files[..], &[trials("swapped", &observer(200.0), 9)]].concat());
    assert_eq!(all.group().unwrap().people, 5);
    exclude(&mut all, "swapped=keys");
    assert_eq!(all.group(), cohort(&files).group());
}

#[test]
fn a_few_reused_identifiers_are_pointed_out() {
    let files = [four(0, 40.0, "condition", "a"), four(3, 10.0, "condition", "b")].concat();
    let mut cohort = cohort(&files);
    let caution = compare(&cohort, "condition").cautions.remove(0);
    assert!(caution.starts_with("Only 1 of 7 people, such as p3 (a), are at more than one level"));
    exclude(&mut cohort, "p3 (b)=took part twice");
    assert_eq!(compared(&mut cohort, "condition")["paired"], false);
}

#[test]
fn everybody_left_out_of_a_comparison_is_counted() {
    let mut files = [four(0, 40.0, "condition", "a"), four(0, 10.0, "condition", "b")].concat();
    files.truncate(6);
    files.push(trials("unlabelled", &observer(20.0), 1));
    files.push(with(&files[3].replace("p3", "stuck"), "response", "convex", |_| true));
    let mut cohort = cohort(&files);
    let found = compared(&mut cohort, "condition");
    let counted = "without a value of condition: 1; without an estimate: 1";
    assert!(found["comparison"]["caution"].as_str().unwrap().contains(counted));
    assert_eq!(found["left_out"]["without an estimate"], 1);
    let methods = methods(&cohort);
    assert!(methods.contains(counted) && methods.contains("within subjects (n = 4)"));
}

#[test]
fn each_person_counts_once() {
    let mut files = [four(0, 40.0, "condition", "a"), four(0, 10.0, "condition", "b")].concat();
    let twice = cohort(&files);
    let group = twice.group().unwrap();
    assert_eq!((group.people, group.leftward.unwrap().degrees_of_freedom), (4, vec![3.0]));
    assert!((group.bias_deg - 25.0).abs() < 4.0 && group.spread_deg < 6.0);
    assert_eq!(compare(&twice, "session").cells[0].people, 4);
    assert!(methods(&twice).contains("each person counts once"));

    files.extend(four(0, 20.0, "study", "another"));
    assert_eq!(cohort(&files).group().unwrap().people, 8);
}

#[test]
fn repeated_runs_at_one_level_are_averaged() {
    let levels = [(10.0, "a"), (30.0, "a"), (40.0, "b")];
    let files = levels.map(|(bias_deg, value)| four(0, bias_deg, "condition", value));
    let found = compared(&mut cohort(&files.concat()), "condition");
    assert!(
        found["levels"][0]["group"]["observers"] == 4 && found["comparison"]["caution"].is_null()
    );
    assert!((difference_deg(&found) - 20.0).abs() < 5.0);
}

#[test]
fn a_fact_that_varies_is_not_compared_by_its_first_value() {
    let mut files =
        [four(0, 5.0, "handedness", "left"), four(4, 35.0, "handedness", "right")].concat();
    files[0] = with(&files[0], "handedness", "right", |row| row > 100);
    let found = compare(&cohort(&files), "handedness");
    assert_eq!((found.cells[0].people, found.left_out["whose handedness varies"]), (3, 1));
}

#[test]
fn a_model_of_sessions_says_when_its_method_is_not_the_analysis_s() {
    let files = Vec::from_iter((0..3).map(|n| trials(&format!("p{n}"), &observer(20.0), n)));
    for method in fit::Method::ALL {
        let options =
            AnalysisOptions { fit: fit::FitSettings::default().with_method(method), checks: false };
        let cautions = compare(&cohort_of(&imported(&files), &options), "session").cautions;
        let is_said = cautions.iter().any(|caution| caution.contains("fitted by method robust"));
        assert_eq!(is_said, method == fit::Method::Paper);
    }
}
