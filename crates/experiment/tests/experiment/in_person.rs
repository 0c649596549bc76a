//! An experimenter who names one participant after another.

use std::collections::BTreeMap;

use experiment::{Admission, Assignment, Invitation, Reply, Shipment, Summary, json};
use serde_json::json;

use crate::links::{follow, run_of};

fn clinic(query: &str) -> Invitation {
    let study = json!({"in_person": true, "conditions": ["upright", "tilted"],
        "order": "counterbalanced", "parts": [{"name": "a", "blocks": 1}, {"name": "b", "blocks": 1}],
        "delivery": {"to": "server"}});
    follow(query, study).unwrap()
}

/// Starts `name` with everything left to the page, and has them give so many answers.
fn tested(name: &str, trials: usize, runs: &[Summary]) -> Summary {
    let Admission::Start(assignment, _) = clinic("").admit(Assignment::to(name), runs) else {
        panic!("{name} is new")
    };
    Summary::of(&run_of(&clinic("").assigned(&assignment), name, trials, 0.0))
}

#[test]
fn an_experimenter_finds_a_person_again_in_any_case() {
    let people = [("P07", 8), ("P09", 16), ("P10", 0)];
    let runs = people.map(|(name, trials)| Summary::of(&run_of(&clinic(""), name, trials, 0.0)));
    let typed = |text| clinic("").admit(Assignment::to(text), &runs);
    let second = Assignment { session: Some(2), ..Assignment::to("P07") };
    assert!(matches!(typed(" p07 "), Admission::Resume(next, _) if next == second));
    assert!(matches!(typed("P08"), Admission::Start(next, None) if next.session == Some(1)));
    assert!(matches!(typed("P09"), Admission::Finished(_)));
    assert!(matches!(typed("P10"), Admission::Start(_, Some(run)) if !run.has_answers()));
    assert!(matches!([typed(" "), typed("ID")], [Admission::Invalid, Admission::Invalid]));
    assert!(follow("", json!({"in_person": true, "delivery": {"to": "jatos"}})).is_err());
}

#[test]
fn conditions_and_orders_are_dealt_in_turn_and_a_deleted_persons_place_is_filled() {
    let mut runs = Vec::new();
    for person in 1..=12 {
        // Someone who leaves before their first answer takes no place.
        runs.push(tested(&format!("left{person}"), 0, &runs));
        runs.push(tested(&format!("P{person}"), 1, &runs));
        let mut sizes = BTreeMap::new();
        for run in runs.iter().filter(|run| run.has_answers()) {
            *sizes.entry((run.condition.as_str(), run.order)).or_insert(0) += 1;
        }
        if person % 4 == 0 {
            assert_eq!(Vec::from_iter(sizes.into_values()), [person / 4; 4]);
        }
    }
    let deleted = runs.remove(5);
    let next = tested("P13", 1, &runs);
    assert_eq!((next.condition, next.order), (deleted.condition, deleted.order));
}

#[test]
fn someone_who_began_on_another_device_is_not_dealt_a_new_group() {
    let typed = |condition: Option<&str>, order| {
        let condition = condition.map(String::from);
        let second = Assignment { session: Some(2), condition, order, ..Assignment::to("P1") };
        clinic("").admit(second, &[])
    };
    assert!(matches!(typed(None, Some(2)), Admission::NeedsGroup));
    assert!(matches!(typed(Some("tilted"), None), Admission::NeedsGroup));
    let Admission::Start(assignment, _) = typed(Some("tilted"), Some(2)) else { panic!() };
    let run = Summary::of(&run_of(&clinic("order=1").assigned(&assignment), "P1", 8, 0.0));
    assert_eq!((&*run.condition, run.order, run.next_session()), ("tilted", 2, 3));
}

#[test]
fn only_our_server_is_believed_about_erased_runs() {
    let runs = [tested("P1", 8, &[])];
    let Some(Shipment::Http { json, .. }) = clinic("").ask_about_erasures(&runs) else { panic!() };
    let bare = Reply { status: 200, text: json, collection: None };
    assert!(bare.erased_runs().is_empty());
    assert_eq!(Reply { collection: Some("db".into()), ..bare }.erased_runs(), [&*runs[0].run]);
}

#[test]
fn a_summary_from_another_release_is_made_again() {
    let summary = tested("P1", 3, &[]);
    assert_eq!(Summary::from_stored(&json::to_string(&summary)), Some(summary.clone()));
    assert_eq!(Summary::from_stored(&json::to_string(&Summary { version: 9, ..summary })), None);
}
