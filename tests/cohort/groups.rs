use lightprior::analysis::cohort::ContrastError;

use crate::*;

/// Four people, named from `first`, who share a bias and a value of `column`.
fn four(first: u64, bias_deg: f64, column: &str, value: &str) -> Vec<String> {
    let file = |n: u64| trials(&format!("p{n}"), &observer(bias_deg), n + bias_deg as u64 * 100);
    (first..first + 4).map(|n| with(&file(n), column, value, |_| true)).collect()
}

#[test]
fn different_people_are_compared_between_groups() {
    let files = [four(0, 5.0, "handedness", "left"), four(4, 35.0, "handedness", "right")];
    let cohort = cohort(&files.concat());
    assert_eq!(cohort.factors(), ["handedness", "session"]);
    let contrast = cohort.comparison("handedness").unwrap();
    assert!(!contrast.paired && contrast.comparison.test.p_value < 0.001);
    assert!((contrast.comparison.difference_deg.unwrap() - 30.0).abs() < 6.0);

    let sessions = cohort.comparison("session").unwrap();
    assert!(sessions.paired && sessions.comparison.difference_deg.unwrap().abs() < 6.0);
    assert_eq!(cohort.comparison("age"), Err(ContrastError::Levels(0)));
}

#[test]
fn conditions_in_the_same_people_are_paired() {
    let mut files = [four(0, 40.0, "condition", "a"), four(1, 10.0, "condition", "b")].concat();
    let contrast = cohort(&files).comparison("condition").unwrap();
    assert!(contrast.paired);
    assert_eq!(contrast.levels[0].group.observers, 3, "only p1 to p3 did both");
    assert!((contrast.comparison.difference_deg.unwrap() + 30.0).abs() < 6.0);

    files.extend(four(0, 20.0, "condition", "c"));
    assert_eq!(cohort(&files).comparison("condition"), Err(ContrastError::RepeatedMeasures));
}

#[test]
fn an_excluded_observer_leaves_the_group() {
    let files = four(0, 20.0, "age", "30");
    let mut all = cohort(&[&files[..], &[trials("swapped", &observer(200.0), 9)]].concat());
    assert_eq!(all.group().unwrap().observers, 5);
    all.exclusions.insert("swapped".into(), "keys".into());
    assert_eq!(all.group(), cohort(&files).group());
}
