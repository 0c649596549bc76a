//! Nothing is kept of someone who was erased, and nothing is lost of their namesakes.

use cohort::{Choices, NameError, Selector};

use crate::*;

const PEOPLE: &str = "participant,study,town\np1,a,Oslo\np1,b,Pune\nP2,b,Lima\n";

fn run(participant: &str, study: &str, seed: u64) -> String {
    with(&short_run(participant, seed), "study", study)
}

/// p1 in two studies, and p2 in the second.
fn given() -> Analysis {
    Analysis::of([run("p1", "a", 0), run("p1", "b", 1), run("p2", "b", 2)])
}

#[test]
fn a_namesake_in_another_study_is_asked_about_and_stays() {
    let mut analysis = given();
    let error = analysis.choices.erase_named(&analysis.plan(), "p1").unwrap_err();
    assert_eq!(error.to_string(), r#""p1" is more than one person; write "p1 (a)" or "p1 (b)""#);

    let saved = analysis.people("people.csv", PEOPLE).erase("p1 (a)").save();
    assert_eq!(analysis.ids(), ["p1", "p2"]);
    assert_eq!(analysis.facts("town"), ["Pune", "Lima"]);
    assert!(!saved.contains("Oslo"), "{saved}");
    analysis.assert_says("Erased, and in no result or export: p1.");
}

#[test]
fn nothing_that_is_added_later_brings_the_erased_back() {
    let mut analysis = given();
    analysis.exclude("p2=asleep").people("people.csv", PEOPLE).save();
    let older = analysis.choices.clone();
    analysis.erase("p2");

    let mut with_table = analysis.clone();
    with_table.people("again.csv", PEOPLE);
    let with_older = analysis.following(&older.replacing(&analysis.choices));
    let started_again = analysis.following(&analysis.choices.started_again());
    for mut again in [with_table, with_older, started_again] {
        assert_eq!(again.ids(), ["p1 (a)", "p1 (b)"]);
        let saved = again.save().to_lowercase();
        assert!(["p2", "lima", "asleep"].iter().all(|word| !saved.contains(word)), "{saved}");
    }
}

#[test]
fn somebody_who_is_nowhere_cannot_be_erased() {
    let mut analysis = given();
    let refused = analysis.choices.erase_named(&analysis.plan(), "p9");
    assert_eq!(refused, Err(NameError::Unknown("p9".into())));
    assert!(analysis.choices.erased.is_empty());
}

#[test]
fn somebody_whose_files_are_gone_can_still_be_erased() {
    let mut analysis = given();
    analysis.exclude("p2=asked to withdraw").people("people.csv", PEOPLE).save();
    let file = analysis.files.pop().unwrap();
    let saved = analysis.erase("p2").save().to_lowercase();
    assert!(["p2", "lima", "withdraw"].iter().all(|word| !saved.contains(word)), "{saved}");
    analysis.files.push(file);
    assert_eq!(analysis.ids(), ["p1 (a)", "p1 (b)"]);
}

#[test]
fn a_withdrawal_by_deleting_files_leaves_no_name_or_reason_and_keeps_the_other_choices() {
    let mut analysis = given();
    analysis.exclude("p2=asked to withdraw").exclude("p1 (a)=asleep").save();
    let file = analysis.files.pop().unwrap();
    analysis.assert_says("These files have no answers for 1 exclusion (p2)");
    let saved = analysis.save();
    assert!(!saved.contains("p2") && !saved.contains("withdraw"), "{saved}");
    analysis.files.push(file);
    assert_eq!(analysis.excluded(), ["p1 (a): asleep", "p2: other"]);
}

#[test]
fn an_erased_person_is_taken_out_of_the_notes_about_others() {
    let mut analysis = given();
    let saved = analysis.exclude("p1 (a)=sat beside p2, unlike p20").erase("p2").save();
    assert!(saved.contains("sat beside …, unlike p20"), "{saved}");
}

#[test]
fn new_answers_under_an_erased_identifier_are_asked_about() {
    let mut analysis = given();
    analysis.erase("p2").save();
    analysis.add("later.csv", run("p2", "b", 7));
    assert!(analysis.question().starts_with("p2 was erased, and other answers have come"));

    let mut newcomer = analysis.clone();
    newcomer.reply("No").save();
    assert_eq!(newcomer.rows(), ["p1 (a): 48", "p1 (b): 48", "p2: 48"]);
    analysis.reply("Yes").save();
    assert_eq!(analysis.ids(), ["p1 (a)", "p1 (b)"]);
}

#[test]
fn the_rest_of_an_erased_run_needs_no_question() {
    let whole = trials("p", &observer(20.0), 1);
    let mut analysis = Analysis::of([some_rows(&whole, 0..100), short_run("q", 2)]);
    analysis.erase("p").save();
    assert_eq!(analysis.add("rest.csv", some_rows(&whole, 100..576)).ids(), ["q"]);
}

#[test]
fn a_run_that_was_erased_where_it_was_collected_goes_by_its_name() {
    let mut analysis = given();
    let run = analysis.sources()[2].tables[0].batches[0].key.run.clone();
    analysis.choices = Choices { erased: vec![Selector::of_run(&run)], ..analysis.choices };
    assert_eq!(analysis.ids(), ["p1 (a)", "p1 (b)"]);
}

#[test]
fn a_table_that_was_theirs_alone_is_not_mentioned() {
    let mut analysis =
        Analysis::named([("ada.csv", short_run("Ada", 1)), ("bo.csv", short_run("Bo", 2))]);
    let tables = analysis.erase("Ada").cohort().tables;
    assert_eq!(Vec::from_iter(tables.iter().map(|table| &table.name)), ["bo.csv"]);
}
