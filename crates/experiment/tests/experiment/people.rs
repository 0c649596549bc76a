//! Who is at a device that many people use, and what becomes of the last person's answers.

use experiment::{Admission, Assignment, Identity, Run, Status};
use serde_json::json;

use crate::links::{follow, open, run_of};

/// Whose run the link opens, with a question mark if the person is asked.
fn found(query: &str, runs: &[Run]) -> String {
    match open(query).identify(runs) {
        Identity::Known(run) => run.header().participant.clone(),
        Identity::Perhaps(run) => format!("{}?", run.header().participant),
        Identity::New => "new".into(),
    }
}

#[test]
fn a_stranger_is_offered_only_the_latest_unfinished_run() {
    let link = open("");
    let people = [("anon-aaaaaaaa", 3), ("[ID]", 2), ("anon-cccccccc", 16), ("P1", 1)];
    let runs: Vec<_> =
        (0..).zip(people).map(|(at, (id, n))| run_of(&link, id, n, at.into())).collect();
    assert_eq!(found("", &runs), "[ID]?");
    assert_eq!(found("", &runs[2..]), "new");
    assert_eq!(found("participant=anon-cccccccc", &runs), "anon-cccccccc");
    assert_eq!(found("participant=anon-zzzzzzzz", &runs[2..]), "new");
    assert_eq!(found("class=ab", &runs), "anon-cccccccc");
    let between = [run_of(&link, "anon-aaaaaaaa", 8, 0.0)];
    assert_eq!(found("session=1", &between), "new");
    assert_eq!(found("session=2", &between), "anon-aaaaaaaa?");
}

/// Release 0.1.0 overlooked a name in lower case, and added its own identifier to the address.
#[test]
fn an_address_with_a_name_and_an_anonymous_identifier_offers_that_run_alone() {
    let address = "prolific_pid=abc&participant=anon-aaaaaaaa";
    let run = |name, trials| run_of(&open(""), name, trials, 0.0);
    assert_eq!(open(address).named(), None);
    assert_eq!(
        found(address, &[run("anon-aaaaaaaa", 3), run("anon-bbbbbbbb", 3)]),
        "anon-aaaaaaaa?"
    );
    assert_eq!(found(address, &[run("anon-aaaaaaaa", 3), run("abc", 1)]), "abc");
    assert_eq!(found(address, &[run("anon-aaaaaaaa", 16), run("anon-bbbbbbbb", 3)]), "new");
    assert_eq!(open(address).newcomer([0; 8]), Assignment::to("abc"));
    assert_eq!(open("participant=anon-bbbbbbbb").newcomer([0; 8]), Assignment::to("anon-aaaaaaaa"));
}

#[test]
fn an_experimenter_finds_a_person_again_in_any_case() {
    let people = [("P07", 8), ("P09", 16), ("P10", 0), ("P11", 2)];
    let runs = people.map(|(name, trials)| run_of(&open("condition=tilted"), name, trials, 0.0));
    let typed = |text| open("condition=upright").admit(Assignment::to(text), &runs);
    let to = |name, session| Assignment { session: Some(session), ..Assignment::to(name) };
    assert!(matches!(typed(" p07 "), Admission::Resume(next, _) if next == to("P07", 2)));
    assert!(matches!(typed("P08"), Admission::Start(next, None) if next == to("P08", 1)));
    assert!(matches!(typed("P09"), Admission::Finished(_)));
    assert!(matches!(typed("P10"), Admission::Start(_, Some(run)) if run.answers().is_empty()));
    assert!(matches!(typed("P11"), Admission::Refused(_)));
    assert!(matches!([typed(" "), typed("ID")], [Admission::Invalid, Admission::Invalid]));
    assert!(follow("", json!({"in_person": true, "delivery": {"to": "jatos"}})).is_err());
}

#[test]
fn a_hand_over_strands_only_answers_that_nobody_would_send_or_list() {
    let strands = |in_person: bool, trials, status, is_stored| {
        let link = follow("", json!({"in_person": in_person})).unwrap();
        link.would_strand(&run_of(&link, "P1", trials, 0.0), status, is_stored)
    };
    for in_person in [false, true] {
        assert_eq!(strands(in_person, 8, Status::ByHand, true), !in_person);
        assert!(strands(in_person, 8, Status::ByHand, false));
        assert!(strands(in_person, 8, Status::Down, false));
        assert!(!strands(in_person, 8, Status::Down, true));
        assert!(!strands(in_person, 8, Status::Arrived, false));
        assert!(!strands(in_person, 0, Status::ByHand, false));
    }
}
