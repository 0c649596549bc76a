//! Who is at a device that many people use, and what becomes of the last person's answers.

use experiment::{
    Assignment, Claim, Entry, Event, Identity, Invitation, Run, Status, Step, Summary,
};
use proptest::prelude::*;
use serde_json::json;

use crate::links::{follow, open, run_of, visit};
use crate::run::seeded;

const HOUR_MS: f64 = 3_600_000.0;

/// Whose run the link opens, or in brackets the runs on offer if the person is asked.
fn found(query: &str, runs: &[Run]) -> String {
    let runs: Vec<_> = runs.iter().map(Summary::of).collect();
    match open(query).identify(&runs, HOUR_MS) {
        Identity::Known(run) => run.participant.clone(),
        Identity::Ask(offered) => {
            format!("({})", Vec::from_iter(offered.iter().map(|run| &*run.participant)).join(" "))
        }
        Identity::New => "new".into(),
    }
}

/// The run of a newcomer who was told their code, and did so many trials.
fn coded(link: &Invitation, person: u8, told: Event, trials: usize) -> Run {
    let mut run = run_of(link, &link.newcomer([person; 8]).participant, trials, person.into());
    run.apply(&Entry(0.0, told)).unwrap();
    run
}

#[test]
fn three_people_at_one_computer_each_reach_their_own_run_and_no_other() {
    let link = open("");
    let runs = [1, 2, 3].map(|person| coded(&link, person, Event::ToldCode, 8));
    assert_eq!(found("", &runs), "()");
    let summaries = runs.each_ref().map(Summary::of);
    for run in &runs {
        let code = link.code_of(run).unwrap();
        assert_eq!(code, run.header().participant);
        let typed = format!(" {} ", code.to_lowercase().replace('-', " "));
        assert_eq!(link.claim(&typed, &summaries), Claim::Granted(Assignment::to(code)));
    }
}

#[test]
fn only_a_run_that_was_to_be_remembered_is_offered_without_its_code() {
    let link = open("");
    let runs = [coded(&link, 1, Event::Remembered, 16), coded(&link, 2, Event::ToldCode, 3)];
    assert_eq!(found("", &runs), format!("({})", runs[0].header().participant));
}

#[test]
fn a_code_is_told_after_the_instructions_and_only_where_the_link_names_nobody() {
    let link = open("");
    let mut run = run_of(&link, &link.newcomer([1; 8]).participant, 0, 0.0);
    assert_eq!((run.step(), link.code_to_tell(&run)), (Step::Instructions, None));
    run.apply(&Entry(0.0, Event::Continued)).unwrap();
    assert_eq!(link.code_to_tell(&run), Some("CCC-CCC-CCJ"));
    for other in ["participant=CCC-CCC-CCJ", "try=full", "class=ab"] {
        assert_eq!(open(other).code_to_tell(&run), None, "{other}");
    }
    run.apply(&Entry(0.0, Event::ToldCode)).unwrap();
    assert_eq!(link.code_to_tell(&run), None);
}

#[test]
fn on_another_device_a_code_starts_the_next_session_and_brings_no_answers() {
    let (code, person) = ("CCC-CCC-CCJ", Assignment::to("CCC-CCC-CCJ"));
    assert_eq!(
        [found("", &[]), found("session=2", &[]), found("session=1", &[])],
        ["()", "()", "new"]
    );
    assert_eq!(open("session=2").claim(code, &[]), Claim::Granted(person.clone()));
    assert_eq!(follow("", json!({"sessions": 1})).unwrap().claim(code, &[]), Claim::NotHere);

    let link = follow("", json!({"sessions": 3})).unwrap();
    assert_eq!(link.claim(code, &[]), Claim::NeedsSession(person.clone()));
    let link = link.assigned(&Assignment { session: Some(2), ..person });
    let run = run_of(&link, code, 8, 0.0);
    assert_eq!([1, 2].map(|session| run.answers_in(session).len()), [0, 8]);
    let onward = link.ending(&run, 0.0).unwrap().onward;
    assert!(matches!(onward, Some(Event::Entered(3, _))), "the same link leads on");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_wrong_letter_or_a_swap_is_nobodys_code(
        random: [u8; 8],
        places in [0..9_usize, 0..9],
        letter in prop::char::range('A', 'Z'),
    ) {
        let link = open("session=2");
        let letters: Vec<char> = link.newcomer(random).participant.replace('-', "").chars().collect();
        let (mut wrong, mut swapped) = (letters.clone(), letters.clone());
        wrong[places[0]] = letter;
        swapped.swap(places[0], places[1]);
        for typed in [wrong, swapped, letters[1..].to_vec(), [&letters[..], &[letter]].concat()] {
            let claim = link.claim(&String::from_iter(&typed), &[]);
            prop_assert_eq!(claim == Claim::Mistyped, typed != letters);
        }
    }
}

/// Release 0.2.0 told nobody a code.
#[test]
fn an_earlier_releases_unfinished_runs_are_offered_until_their_owner_has_a_code() {
    let link = open("");
    let people = [("anon-aaaaaaaa", 3), ("[ID]", 2), ("anon-cccccccc", 16), ("P1", 1)];
    let mut runs: Vec<_> =
        (0..).zip(people).map(|(at, (id, n))| run_of(&link, id, n, at.into())).collect();
    assert_eq!(found("", &runs), "(anon-aaaaaaaa [ID])");
    assert_eq!(found("participant=anon-cccccccc", &runs), "anon-cccccccc");
    assert_eq!(found("participant=anon-zzzzzzzz", &runs[2..]), "()");
    assert_eq!(found("class=ab", &runs), "anon-cccccccc");
    let between = [run_of(&link, "anon-aaaaaaaa", 8, 0.0)];
    assert_eq!(found("session=1", &between), "()");
    assert_eq!(found("session=2", &between), "(anon-aaaaaaaa)");

    assert_eq!(link.code_to_tell(&runs[0]), Some("anon-aaaaaaaa"));
    runs[0].apply(&Entry(0.0, Event::ToldCode)).unwrap();
    assert_eq!(found("", &runs), "([ID])");
    let claim = link.claim("ANON aaaa aaaa", &[Summary::of(&runs[0])]);
    assert_eq!(claim, Claim::Granted(Assignment::to("anon-aaaaaaaa")));
}

/// Release 0.1.0 overlooked a name in lower case, and added its own identifier to the address.
#[test]
fn an_address_with_a_name_and_an_anonymous_identifier_offers_that_run_alone() {
    let address = "prolific_pid=abc&participant=anon-aaaaaaaa";
    let run = |name, trials| run_of(&open(""), name, trials, 0.0);
    assert_eq!(open(address).named(), None);
    assert_eq!(
        found(address, &[run("anon-aaaaaaaa", 3), run("anon-bbbbbbbb", 3)]),
        "(anon-aaaaaaaa)"
    );
    assert_eq!(found(address, &[run("anon-aaaaaaaa", 3), run("abc", 1)]), "abc");
    assert_eq!(found(address, &[run("anon-aaaaaaaa", 16), run("anon-bbbbbbbb", 3)]), "new");
    assert_eq!(open(address).newcomer([0; 8]), Assignment::to("abc"));
}

#[test]
fn a_student_who_does_the_demo_again_is_sent_to_their_first_class_code() {
    let link = open("try=demo");
    let demo = |person: u8, trials, at_hours: f64| {
        let run = link.new_run(&link.newcomer([person; 8]).participant, [person; 52]).unwrap();
        visit(&link, run, trials, at_hours * HOUR_MS)
    };
    let runs = [demo(0, 72, -30.0), demo(1, 9, -1.0), demo(2, 72, 0.0), demo(3, 72, 0.1)];
    let summaries = runs.each_ref().map(Summary::of);
    let first = |run| link.run_with_class_code(run, &summaries).map(|run| &*run.participant);
    assert_eq!([0, 2, 3].map(|place| first(&runs[place])), [None, None, Some("anon-cccccccc")]);
    assert_eq!(found("try=demo", &runs[..3]), "(anon-bbbbbbbb anon-cccccccc)");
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
