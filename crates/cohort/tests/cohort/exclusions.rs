//! Who is left out of the group.

use cohort::{Choices, Flag};

use crate::*;

fn run(participant: &str, condition: &str, seed: u64) -> String {
    with(&short_run(participant, seed), "condition", condition)
}

fn stuck(file: String) -> String {
    with(&file, "response", "convex")
}

#[test]
fn an_exclusion_follows_a_person_into_conditions_that_are_added_later() {
    let mut analysis = Analysis::of([run("p1", "a", 1), run("p2", "a", 2)]);
    analysis.exclude("p1= asleep ").save();
    analysis.add("b", run("p1", "b", 3)).add("namesake", with(&run("p1", "a", 4), "study", "x"));
    assert_eq!(analysis.excluded().len(), 2);
    assert!(analysis.cohort().included().any(|one| one.id == "p1 (x)"));

    let plan = analysis.plan();
    let place = plan.observers.iter().rposition(|one| one.exclusion.is_some()).unwrap();
    analysis.choices.include(&plan, place);
    assert!(analysis.excluded().is_empty());
}

#[test]
fn a_name_is_a_participant_or_one_observer() {
    let mut analysis = Analysis::of([run("p1", "a", 1), run("p1", "b", 2), run("x=y", "a", 3)]);
    assert_eq!(
        analysis.exclude("p1 (b)=a=b").exclude("x=y").excluded(),
        ["p1 (b): a=b", "x=y: other"]
    );
    assert_eq!(analysis.exclude("p1=left").excluded()[..2], ["p1 (a): left", "p1 (b): left"]);
    assert!(analysis.choices.exclude_named(&analysis.plan(), "p=why").is_err());
}

#[test]
fn a_part_is_never_taken_for_another_whose_name_starts_alike() {
    let study =
        r#"{"sessions": 1, "blocks": 4, "angles": 12, "parts": [{"name": "1"}, {"name": "11"}]}"#;
    let mut analysis = Analysis::of([run_of(study, "p", &observer(20.0), 1)]);
    analysis.exclude("p (11)").save();
    let excluded = analysis.within(&["side"]).excluded();
    assert_eq!(excluded, ["p (11, side left): other", "p (11, side right): other"]);
}

#[test]
fn a_flag_excludes_the_person_and_a_reason_that_was_typed_stands() {
    let files = [stuck(run("p1", "a", 1)), run("p1", "b", 2), stuck(run("p2", "a", 3))];
    let mut analysis = Analysis::of(files);
    analysis.exclude("p2=typed").choices.exclude_flagged.insert(Flag::OneKey);
    let expected = ["p1 (a): flagged one_key", "p1 (b): flagged one_key", "p2: typed"];
    assert_eq!(analysis.excluded(), expected);

    analysis.choices.include(&analysis.plan(), 0);
    analysis.save();
    assert_eq!(analysis.excluded(), ["p2: typed"], "the user may overrule the flag");
}

#[test]
fn a_rule_that_was_planned_on_other_data_excludes_from_the_real_data() {
    let mut pilot = Analysis::of([stuck(run("sim1", "a", 1)), run("sim2", "a", 2)]);
    pilot.choices.exclude_flagged.insert(Flag::OneKey);
    assert!(!pilot.save().contains("sim1"));
    let real = Analysis::of([run("sim1", "a", 3), stuck(run("p2", "a", 4))]);
    assert_eq!(real.following(&pilot.choices).excluded(), ["p2: flagged one_key"]);
}

#[test]
fn dividing_the_answers_does_not_change_whom_a_flag_excludes() {
    // A sixth of the fast answers are too few to flag a person, but they all lie in one phase.
    let mut table = Table::with("phase,rt_ms");
    let csv = &table.runs(0..2, 0.0, "pre,600").runs(0..2, 0.0, "post,600").csv;
    let is_fast = |row| row < 40 || (288..400).contains(&row);
    let mut analysis = Analysis::of([with_some(csv, "rt_ms", "100", is_fast)]);
    analysis.choices.exclude_flagged.insert(Flag::FastAnswers);
    assert_eq!(analysis.excluded(), ["p1: flagged fast_answers"]);
    let divided = analysis.within(&["phase"]).cohort();
    assert!(divided.excluded().map(|(one, _)| one.participant).eq([1, 1]));
}

#[test]
fn one_of_two_runs_can_be_kept_even_if_its_table_names_no_run() {
    let ours = [run("p", "a", 1), run("p", "a", 2)];
    for files in [ours.clone(), ours.map(|file| file.replace("format_version", "other"))] {
        let mut analysis = Analysis::of(files);
        assert_eq!(analysis.cohort().repeated_runs(), [[0, 1]]);
        analysis.choices.keep_run(&analysis.plan(), 1);
        analysis.save();
        let cohort = analysis.cohort();
        assert!(cohort.repeated_runs().is_empty() && cohort.included().eq([&cohort.observers[1]]));
    }
}

#[test]
fn an_exclusion_is_narrowed_to_one_observer_and_keeps_its_reason() {
    let mut analysis = Analysis::of([run("p1", "a", 1), run("p1", "b", 2)]);
    let plan = analysis.exclude("p1=asleep").plan();
    assert!(plan.is_excluded_with_others(1, &analysis.choices));
    analysis.choices.narrow(&plan, 1);
    assert!(!plan.is_excluded_with_others(1, &analysis.choices));
    assert_eq!(analysis.excluded(), ["p1 (b): asleep"]);
}

#[test]
fn an_exclusion_can_be_written_by_hand() {
    let json =
        br#"{"exclusions": [{"participant": "p1", "condition": "b", "grounds": "technical"}]}"#;
    let analysis = Analysis::of([run("p1", "a", 1), run("p1", "b", 2)]);
    assert_eq!(
        analysis.following(&Choices::from_bytes(json).unwrap()).excluded(),
        ["p1 (b): technical"]
    );
}

#[test]
fn an_analysis_says_what_is_wrong_with_it() {
    for (json, cause) in [
        (r#"{"format_version": 9, "new": 1}"#, "update lightprior"),
        (r#"{"exclusion": []}"#, "unknown field"),
        (r#"{"exclusions": [{"participant": "p", "prat": "a"}]}"#, "unknown field `prat`"),
        (r#"{"settings": {"method": "robust", "sigma_db": 0}}"#, "sigma must be"),
        (r#"{"smallest": {"bias": -1}}"#, "must be above 0"),
    ] {
        let error = Choices::from_bytes(json.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
