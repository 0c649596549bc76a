//! Which analysis is followed, and that a dataset gives what its sources gave.

use analysis::TermResult;

use crate::*;

/// Four people's answers, divided by `column`. Their first rows have no value in it.
fn divided(column: &str) -> Vec<String> {
    let value = |row: usize| if row < 4 { "" } else { ["1", "2"][row % 2] }.into();
    (0..4).map(|person| minimal(person, person, column, value)).collect()
}

fn terms(cohort: &Cohort) -> Vec<TermResult> {
    cohort.models().remove(0).terms
}

fn followed(given: &[Contents], named: Option<Analysis>) -> Cohort {
    let found = Found::among(given);
    analyse(found.follow(named, &Analysis::default()), found)
}

/// The data files of an export in which the first of two people is excluded, without its analysis.
fn marked_dataset() -> Vec<Contents> {
    let inputs = [1, 2].map(|seed| trials(&format!("p{seed}"), &observer(20.0), seed));
    let mut cohort = cohort(&inputs);
    exclude(&mut cohort, "p1=asleep");
    let mut files = export_of(&cohort, &inputs);
    files.retain(|path, _| path.starts_with("dataset/data/"));
    within("", &files)
}

fn reasons(cohort: &Cohort) -> Vec<&str> {
    cohort.excluded().map(|(_, reason)| reason).collect()
}

#[test]
fn a_model_divides_the_answers_by_a_column_that_varies_within_people() {
    let (inputs, plain) = (divided("phase"), Analysis::default());
    let cohort = modelled("bias ~ factor(Phase)", &inputs);
    assert_eq!((cohort.observers.len(), &cohort.analysis.within[..]), (8, &["phase".into()][..]));
    assert!(cohort.models()[0].factors[0].within);

    let pooled = plain.join(Found::among(&numbered("", &inputs)).tables);
    assert!(plain.divides_as(&pooled));
    assert!(!Analysis { models: cohort.analysis.models, ..plain }.divides_as(&pooled));
}

#[test]
fn a_divided_export_beside_its_sources_counts_nobody_twice() {
    let inputs = divided("phase");
    let cohort = modelled("bias ~ factor(phase)", &inputs);
    let mut files = export_of(&cohort, &inputs);
    for kept in ["", "dataset/data/"] {
        files.retain(|path, _| path.starts_with(kept));
        let found = Found::among(&[numbered("raw/", &inputs), within("out/", &files)].concat());
        assert!(found.notices[0].starts_with("out is an earlier export"));
        assert_eq!(analyse(Analysis::default(), found).people().len(), 4);
    }
    let others = Vec::from_iter((4..6).map(|n| minimal(n, n, "phase", |_| "1".into())));
    let found = Found::among(&[numbered("raw/", &others), within("out/", &files)].concat());
    assert_eq!(analyse(Analysis::default(), found).people().len(), 6);
}

#[test]
fn a_dataset_repeats_a_model_of_a_column_that_has_one_of_our_names() {
    for column in ["position", "gamma", "ID", "run", "seed_original", "excluded"] {
        let between = |n: u64| minimal(n, n, column, |_| (n % 2).to_string());
        for inputs in [divided(column), (0..4).map(between).collect()] {
            let cohort = modelled(&format!("bias ~ factor({column})"), &inputs);
            let again = followed(&within("", &export_of(&cohort, &inputs)), None);
            assert_eq!(terms(&again), terms(&cohort), "{column}");
        }
    }
}

#[test]
fn a_dataset_keeps_its_exclusions_under_an_analysis_of_other_files() {
    let other = Analysis::from_bytes(Analysis::default().to_json().as_bytes()).unwrap();
    assert_eq!(reasons(&followed(&marked_dataset(), Some(other))), ["asleep"]);
}

#[test]
fn someone_whom_a_dataset_excludes_and_the_user_includes_stays_included() {
    let dataset = marked_dataset();
    let mut cohort = followed(&dataset, None);
    assert_eq!(reasons(&cohort), ["asleep"]);
    cohort.analysis.exclusions.include(&cohort.observers[0]);
    let saved = Analysis::from_bytes(cohort.recorded_analysis().to_json().as_bytes()).unwrap();
    assert_eq!(followed(&dataset, Some(saved)).included().count(), 2);
}

#[test]
fn a_dropped_analysis_is_brought_once_and_erases_nobody_less() {
    let inputs = divided("phase");
    let json = Analysis { checks: Some(false), ..Analysis::default() }.to_json();
    let before = numbered("", &inputs);
    let now = [before.clone(), contents([("analysis (1).json".into(), &json)])].concat();
    let (before, now) = (Found::among(&before), Found::among(&now));
    let mut current = Analysis::default();
    current.erase(None, "person1");
    let (path, brought) = now.brought_since(&before, &current).unwrap();
    assert_eq!((&*path, brought.checks), ("analysis (1).json", Some(false)));
    assert_eq!(brought.erased, current.erased);
    assert_eq!(now.brought_since(&now, &current), None);
    assert_eq!(now.follow(None, &current).checks, None, "it is followed only if it is named");
}

#[test]
fn a_narrow_exclusion_outlasts_the_division_of_the_answers() {
    let cells = |condition: &'static str| {
        move |row: usize| format!("1,{condition},{},{}", row / 144, ["left", "right"][row / 36 % 2])
    };
    let inputs = [(0, 1, "a"), (0, 2, "b"), (1, 3, "a"), (1, 4, "a")]
        .map(|(who, seed, c)| minimal(who, seed, "session,condition,phase,hand", cells(c)));
    let by = |columns: &[&str], earlier: &Cohort| {
        let within = columns.iter().map(ToString::to_string).collect();
        let analysis = Analysis { within, ..earlier.analysis.clone() };
        analyse(analysis, Found::among(&numbered("", &inputs)))
    };
    let left_out = |cohort: &Cohort| {
        assert_eq!(cohort.analysis.exclusions.idle(&cohort.observers), None);
        let each = cohort.excluded().map(|(observer, _)| observer.tally.total().trials);
        each.sum::<u32>()
    };

    let mut pooled = by(&[], &Cohort::default());
    exclude(&mut pooled, "person0 (b)");
    pooled.analysis.exclusions.keep_run(&pooled.observers, &pooled.observers[3]);
    assert_eq!(left_out(&pooled), 2 * 288);
    let mut halves = by(&["phase"], &pooled);
    assert_eq!(left_out(&halves), 2 * 288);
    exclude(&mut halves, "person0 (a, phase 1)");
    let quarters = by(&["phase", "hand"], &halves);
    assert_eq!((quarters.observers.len(), left_out(&quarters)), (16, 2 * 288 + 144));
    let again = followed(&within("", &export_of(&quarters, &inputs)), None);
    assert_eq!(left_out(&again), 2 * 288 + 144);
}
