//! Nothing is kept of someone who was erased, and nothing is lost of their namesakes.

use analysis::People;
use analysis::export::Document;

use crate::*;

const PEOPLE: &str = "participant,town\np1,Oslo\nP2,Lima\n";

/// p1 in two studies, and p2 in the second.
fn given() -> Found {
    let files = [("p1", "a", 0), ("p1", "b", 1), ("p2", "b", 2)].map(|(who, study, seed)| {
        with(&trials(who, &observer(0.0), seed), "study", study, |_| true)
    });
    Found::among(&numbered("", &files))
}

fn join_people(cohort: &mut Cohort, table: &str) {
    cohort.join_people(People::read("people.csv", table.as_bytes()).unwrap()).unwrap();
}

fn erase(cohort: &mut Cohort, study: &str, participant: &str) {
    assert!(cohort.erase(Some(study), participant, false));
    cohort.follow_erasure(&mut cohort.analysis.join(given().tables));
}

fn listed(cohort: &Cohort) -> Vec<&String> {
    cohort.analysis.people.iter().flat_map(|people| people.rows.keys()).collect()
}

#[test]
fn erasing_a_namesake_leaves_each_result_beside_its_own_answers() {
    let mut cohort = analyse(Analysis::default(), given());
    cohort.erase(Some("a"), "p1", false);
    let mut imported = cohort.analysis.join(given().tables);
    assert_eq!(imported.observers.len(), 2);
    cohort.follow_erasure(&mut imported);
    let results = Vec::from_iter(cohort.observers.iter().map(|observer| &observer.id));
    assert_eq!(results, Vec::from_iter(imported.observers.iter().map(|data| &data.id)));
}

#[test]
fn a_table_of_people_does_not_bring_the_erased_back() {
    let mut cohort = analyse(Analysis::default(), given());
    erase(&mut cohort, "b", "p2");
    for table in [PEOPLE.into(), PEOPLE.replace("P2", "p2")] {
        join_people(&mut cohort, &table);
        let recorded = Document::Analysis.write(&cohort);
        assert!(recorded.contains("Oslo") && !recorded.contains("Lima"), "{recorded}");
    }
    assert_eq!(listed(&cohort), ["p1"]);
}

#[test]
fn a_row_goes_with_the_last_person_who_uses_it() {
    let mut cohort = analyse(Analysis::default(), given());
    join_people(&mut cohort, PEOPLE);
    cohort.erase(Some("b"), "p2", false);
    cohort.erase(Some("a"), "p1", false);
    assert_eq!(listed(&cohort), ["p1"]);
    assert_eq!(listed(&analyse(cohort.analysis.clone(), given())), ["p1"]);
    cohort.erase(Some("b"), "p1", false);
    assert!(listed(&cohort).is_empty());
}

#[test]
fn an_older_analysis_does_not_bring_the_erased_back() {
    let mut cohort = analyse(Analysis::default(), given());
    exclude(&mut cohort, "p2=asleep");
    join_people(&mut cohort, PEOPLE);
    let older = cohort.recorded_analysis();
    erase(&mut cohort, "b", "p2");
    let again = analyse(given().follow(Some(older), &cohort.analysis), given());
    assert_eq!(again.observers.len(), 2);
    assert!(!Document::Analysis.write(&again).to_lowercase().contains("p2"));
}

#[test]
fn somebody_who_is_not_here_leaves_no_mark_unless_files_are_coming() {
    let mut cohort = analyse(Analysis::default(), given());
    assert!(!cohort.erase(None, "p9", false) && !cohort.erase(Some("a"), "p2", false));
    assert!(cohort.analysis.erased.is_empty());
    assert!(cohort.erase(None, "p9", true));
    assert_eq!(cohort.analysis.erased.len(), 1);
}

#[test]
fn somebody_who_was_excluded_is_erased_even_while_their_files_are_away() {
    let mut cohort = analyse(Analysis::default(), given());
    exclude(&mut cohort, "p2=asked to withdraw");
    let mut reloaded = cohort.with_observers(Vec::new());
    reloaded.erase(None, "p2", false);
    let again = analyse(reloaded.analysis, given());
    assert_eq!(Vec::from_iter(again.observers.iter().map(|one| &one.participant)), ["p1", "p1"]);
}

#[test]
fn the_number_of_somebody_who_was_erased_goes_to_nobody_else() {
    let numbers_without = |erased: Option<&str>, people: &[&str]| {
        let files = (0..).zip(people).map(|(seed, who)| trials(who, &observer(0.0), seed));
        let mut analysis = Analysis::default();
        erased.into_iter().for_each(|who| analysis.erase(None, who));
        let cohort = analyse(analysis, Found::among(&numbered("", &Vec::from_iter(files))));
        Vec::from_iter(cohort.shared().observers.iter().map(|one| one.participant.clone()))
    };
    let kept = ["anon-001", "anon-003"];
    assert_eq!(numbers_without(Some("anon-002"), &["anon-001", "anon-002", "anon-003"]), kept);
    assert_eq!(numbers_without(Some("anon-002"), &["anon-001", "anon-002", "zed"]), kept);
    assert_eq!(numbers_without(None, &kept), kept, "nor does that of a file that was deleted");
}
