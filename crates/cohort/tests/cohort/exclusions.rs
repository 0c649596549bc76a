use analysis::{Flag, NO_REASON};

use crate::*;

fn run(participant: &str, condition: &str, seed: u64) -> String {
    with(&trials(participant, &observer(20.0), seed), "condition", condition, |_| true)
}

fn excluded(cohort: &Cohort) -> Vec<(&str, &str)> {
    cohort.excluded().map(|(observer, reason)| (&*observer.id, reason)).collect()
}

#[test]
fn an_exclusion_follows_a_person_into_conditions_that_are_added_later() {
    let mut first = cohort(&[run("p1", "a", 1), run("p2", "a", 2)]);
    first.analysis.exclusions.exclude(&first.observers[0], " asleep ");
    let namesake = with(&run("p1", "a", 4), "study", "other", |_| true);
    let files = [run("p1", "a", 1), run("p2", "a", 2), run("p1", "b", 3), namesake];
    let mut all = Cohort { analysis: first.analysis, ..cohort(&files) };
    let reasons = Vec::from_iter(excluded(&all).iter().map(|&(_, reason)| reason));
    assert_eq!(reasons, ["asleep"; 2]);
    assert!(all.included().any(|observer| observer.study == "other"));

    let second = all.excluded().last().unwrap().0.clone();
    all.analysis.exclusions.include(&second);
    assert_eq!(excluded(&all), []);
}

#[test]
fn a_name_is_a_participant_or_one_observer() {
    let mut cohort = cohort(&[run("p1", "a", 1), run("p1", "b", 2), run("x=y", "a", 3)]);
    exclude(&mut cohort, "p1 (b)=a=b");
    exclude(&mut cohort, "x=y");
    assert_eq!(excluded(&cohort), [("p1 (b)", "a=b"), ("x=y", NO_REASON)]);
    exclude(&mut cohort, "p1=left");
    assert_eq!(excluded(&cohort)[..2], [("p1 (a)", "left"), ("p1 (b)", "left")]);
    assert!(cohort.analysis.exclusions.exclude_named(&cohort.observers, "p=why").is_err());
}

#[test]
fn a_flag_excludes_the_person_and_keeps_a_reason_that_was_typed() {
    let stuck = |file: String| with(&file, "response", "convex", |_| true);
    let mut cohort =
        cohort(&[stuck(run("p1", "a", 1)), run("p1", "b", 2), stuck(run("p2", "a", 3))]);
    exclude(&mut cohort, "p2=typed");
    cohort.analysis.exclusions.exclude_flagged(&cohort.observers, &[Flag::OneKey]);
    let flagged = "flagged one_key";
    assert_eq!(excluded(&cohort), [("p1 (a)", flagged), ("p1 (b)", flagged), ("p2", "typed")]);
}

#[test]
fn one_of_two_runs_can_be_kept_even_if_its_table_names_no_run() {
    let ours = [run("p", "a", 1), run("p", "a", 2)];
    for files in [ours.clone(), ours.map(|file| file.replace("format_version", "other"))] {
        let first_session = |file: &String| file.lines().take(289).collect::<Vec<_>>().join("\n");
        let mut cohort = cohort(&files.each_ref().map(first_session));
        let Cohort { observers, analysis, .. } = &mut cohort;
        assert_eq!(analysis.exclusions.repeated_runs(observers)[0].len(), 2);
        analysis.exclusions.keep_run(observers, &observers[1]);
        assert!(analysis.exclusions.repeated_runs(observers).is_empty());
        assert_eq!(Vec::from_iter(cohort.included()), [&cohort.observers[1]]);
    }
}

#[test]
fn an_exclusion_that_matches_nobody_is_pointed_out() {
    let mut first = cohort(&[run("p1", "a", 1)]);
    exclude(&mut first, "p1");
    assert_eq!(first.analysis.exclusions.idle(&first.observers), None);
    let renamed = cohort(&[run("P-1", "a", 1)]);
    let warning = first.analysis.exclusions.idle(&renamed.observers).unwrap();
    assert!(warning.starts_with("The exclusion of p1 matches no answers"));
}

#[test]
fn an_exclusion_is_narrowed_to_one_observer_and_keeps_its_reason() {
    let mut cohort = cohort(&[run("p1", "a", 1), run("p1", "b", 2)]);
    exclude(&mut cohort, "p1=asleep");
    let Cohort { observers, analysis, .. } = &mut cohort;
    assert!(analysis.exclusions.is_wider_than(&observers[1], observers));
    analysis.exclusions.narrow(&observers[1]);
    assert!(!analysis.exclusions.is_wider_than(&observers[1], observers));
    assert_eq!(excluded(&cohort), [("p1 (b)", "asleep")]);
}
