//! What an open analysis takes from files that come later, and from a server's erasures.

use cohort::{Arrived, Choices};
use experiment::Erased;
use import::Source;

use crate::*;

const PLAN: &str = r#"{"models": ["bias ~ group"], "erased": [{"participant": "p9"}]}"#;

fn take(choices: &mut Choices, files: &[(&str, &str)]) -> Arrived {
    let read = |(name, text): &(&str, &str)| Source::read(name, Ok(text.as_bytes()), &[]);
    let sources = Vec::from_iter(files.iter().map(read));
    let sources = Vec::from_iter(&sources);
    choices.take_in(&sources, &sources)
}

#[test]
fn an_analysis_is_followed_unless_choices_would_be_lost() {
    let mut fresh = Choices::default();
    assert!(take(&mut fresh, &[("analysis.json", PLAN)]).is_followed);
    assert!(fresh.has_term("group"));
    assert!(take(&mut fresh, &[("analysis.json", PLAN)]).offers.is_empty());

    let mut own = Choices { keep_identifiers: true, ..Choices::default() };
    assert_eq!(take(&mut own, &[("analysis.json", PLAN)]).offers.len(), 1);
    assert!(own.keep_identifiers && !own.has_term("group"));
    assert_eq!(own.erased.len(), 1, "an erasure does not wait for the answer");
}

#[test]
fn the_user_chooses_between_two_analyses() {
    let files = [("analysis.json", PLAN), ("analysis-2.json", r#"{"checks": true}"#)];
    let arrived = take(&mut Choices::default(), &files);
    assert_eq!((arrived.is_followed, arrived.offers.len()), (false, 2));
}

#[test]
fn a_plan_leaves_the_tables_of_people() {
    let mut choices = Choices::default();
    take(&mut choices, &[("people.csv", "participant,group\np1,a\np2,b\n")]);
    let offer = take(&mut choices, &[("analysis.json", PLAN)]).offers.remove(0);
    choices.follow(offer);
    assert!(choices.has_term("group") && choices.people[0].rows.len() == 2);
}

#[test]
fn a_run_that_a_server_erased_goes_alone_even_if_its_file_comes_later() {
    let run = |participant, run, seed| with(&short_run(participant, seed), "run", run);
    let mut analysis = Analysis::of([run("p1", "first", 0), run("p1", "again", 1)]);
    let erased = Erased { runs: ["again", "late"].map(String::from).into(), ..Erased::default() };
    analysis.choices.follow_erasure(&analysis.plan(), &erased);
    analysis.add("late.csv", run("p2", "late", 2));
    assert_eq!(analysis.ids(), ["p1"]);
}
