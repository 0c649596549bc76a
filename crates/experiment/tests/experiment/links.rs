//! Which study, person and session a link opens, and what its ending may claim.

use experiment::{
    Completion, Courier, Entry, Event, Invitation, LinkError, Outlook, Page, Parameters, Reply,
    Request, Run, Shipment, Status, Step, Summary, link,
};
use serde_json::{Value, json};

use crate::run::react;

fn page(query: &str, mut more: Value) -> Page {
    let brief = json!({"blocks": 2, "angles": 4, "practice_trials": 0});
    more.as_object_mut().unwrap().extend(brief.as_object().unwrap().clone());
    Page {
        parameters: Parameters::new(query),
        place: "/discs/index.html".into(),
        collection: Some("db".into()),
        embedded: Some(more.to_string()),
        fetched: Some(("https://lab.example/s.json".into(), "{}".into())),
        ..Page::default()
    }
}

pub fn follow(query: &str, study: Value) -> Result<Invitation, LinkError> {
    let Request::Run(invitation) = page(query, study).request()? else { panic!("{query}") };
    Ok(*invitation)
}

pub fn open(query: &str) -> Invitation {
    follow(query, json!({"conditions": ["upright", "tilted"]})).unwrap()
}

/// Opens `run` by `link`, and gives `trials` more answers at the time `at_ms`.
pub fn visit(link: &Invitation, mut run: Run, trials: usize, at_ms: f64) -> Run {
    let consent = (run.step() == Step::Consent).then_some(Event::Continued);
    for event in link.opening(&run).unwrap().into_iter().chain(consent) {
        run.apply(&Entry(at_ms, event)).unwrap();
    }
    let mut event = link.entry(&run, at_ms).or(Some(Event::Opened));
    let wanted = run.answers().len() + trials;
    while let Some(next) = event {
        run.apply(&Entry(at_ms, next)).unwrap();
        event = react(run.step(), 9).filter(|_| run.answers().len() < wanted);
    }
    run
}

pub fn run_of(link: &Invitation, participant: &str, trials: usize, at_ms: f64) -> Run {
    visit(link, link.new_run(participant, [1; 52]).unwrap(), trials, at_ms)
}

/// Runs that browsers have stored are found by these very texts.
#[test]
fn a_links_first_study_counts_and_has_its_own_scope() {
    let design = format!("#design={}", link::encode("{}"));
    for (query, origin) in [
        (&*format!("?try=demo&class=AB&study=s.json{design}"), "design e30\nlightprior"),
        ("?try=demo&class=AB&study=s.json", "file https://lab.example/s.json\nlightprior"),
        ("?try=full&class=AB", "class ab\ndemo"),
        ("?example&try=full", "welcome\nlightprior"),
        ("", "page /discs/ db\nlightprior"),
    ] {
        assert_eq!(open(query).scope, origin);
    }
    let plain = |query| Page { embedded: None, ..page(query, json!({})) }.request().unwrap();
    assert!(matches!(plain("?utm_source=x"), Request::Welcome));
    assert!(matches!(plain("?example"), Request::Example));
    assert!(matches!(plain("?participant=ID"), Request::Run(_)));
}

#[test]
fn only_a_filled_in_identifier_names_someone() {
    for unfilled in [
        "${e://Field/id}",
        "[ID]",
        "ID",
        "undefined",
        "NULL",
        "{{%PROLIFIC_PID%}}",
        "%CASE_ID%",
        "%3Cid%3E",
        "PARTICIPANT",
        "",
        "anon-abcdefgh",
    ] {
        assert_eq!(open(&format!("?participant={unfilled}")).participant, None, "{unfilled}");
    }
    for query in [
        "?prolific_pid=P7",
        "?participant=ID&Sona_ID=P7",
        "?participant=&participant=+P7",
        "?participant=anon-abcdefgh&PROLIFIC_PID=P7",
        "#x?participant=P7",
    ] {
        assert_eq!(open(query).participant.as_deref(), Some("P7"), "{query}");
    }
    assert_eq!(open("?participant=anon-01").participant.as_deref(), Some("anon-01"));
}

#[test]
fn a_link_that_names_no_condition_or_session_is_refused() {
    for query in ["condition=Upright", "condition=", "condition=[C]", "session=3", "session={s}"] {
        assert!(follow(query, json!({"conditions": ["upright"]})).is_err(), "{query}");
    }
    let run = run_of(&open("condition=upright"), "P1", 3, 0.0);
    assert!(matches!(open("condition=tilted").opening(&run), Err(LinkError::Contradiction(1, ..))));
}

#[test]
fn a_later_session_stays_in_the_condition_unless_its_link_names_another() {
    for first in ["upright", "tilted"] {
        let run = run_of(&open(&format!("condition={first}&STUDY_ID=one")), "P1", 8, 0.0);
        let run = visit(&open("session=2"), run, 1, 0.0);
        let second = run.link_of(2).unwrap();
        assert_eq!((&*second.condition, second.get("STUDY_ID")), (first, ""));
    }
}

#[test]
fn a_link_gives_the_order_and_the_parameters_that_the_study_names() {
    let parts = json!([{"name": "a"}, {"name": "b"}]);
    let study = json!({"order": "counterbalanced", "parts": parts, "link_parameters": ["drug"]});
    let link = |query: &str| follow(query, study.clone());
    assert!(link("order=3").is_err() && link(&format!("drug={}", "x".repeat(1001))).is_err());
    let run = run_of(&link("order=2&Drug=none&other=1").unwrap(), "P1", 1, 0.0);
    let first = run.link_of(1).unwrap();
    assert_eq!(["order", "drug", "other"].map(|name| first.get(name)), ["2", "none", ""]);
    assert!(link("order=1").unwrap().opening(&run).is_err());
    let run = visit(&link("session=2").unwrap(), run, 1, 0.0);
    assert_eq!(["order", "drug"].map(|name| run.link_of(2).unwrap().get(name)), ["2", ""]);
}

#[test]
fn a_run_is_refused_a_condition_or_an_order_that_was_added_after_it_began() {
    let study = |names: &[&str], sessions: u32| {
        let both = |name: &&str| {
            ["a", "b"].map(|part| json!({"name": format!("{part}-{name}"), "conditions": [name]}))
        };
        let parts: Vec<_> = names.iter().flat_map(both).collect();
        json!({"sessions": sessions, "conditions": names, "order": "counterbalanced", "parts": parts})
    };
    let run = run_of(&follow("", study(&["old"], 2)).unwrap(), "P1", 16, 0.0);
    let today = |query| follow(query, study(&["old", "new"], 3)).unwrap();
    let refusal = today("session=2&condition=new").opening(&run);
    assert!(matches!(refusal, Err(LinkError::AddedSince("condition", _))));
    assert_eq!(today("condition=new").ending(&run, 0.0).unwrap().outlook, Outlook::OwnLink);
    assert!(run.study().design().sequence(2, "new", 1).is_empty());

    let three = json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]);
    let longer = follow("session=2&order=5", json!({"order": "counterbalanced", "parts": three}));
    assert!(matches!(longer.unwrap().opening(&run), Err(LinkError::AddedSince("order", _))));

    let run = visit(&today("session=3&condition=new"), run, 1, 0.0);
    assert_eq!(run.link_of(3).unwrap().condition, "new");
}

#[test]
fn a_hosted_page_opens_with_the_task_that_its_trials_have() {
    let said = |study: Value| {
        let page = link::embed("<main></main>", &follow("", study).unwrap().study);
        ["four shaded figures", "one shaded figure"].map(|words| page.contains(words))
    };
    let one = json!({"name": "b", "stimulus": {"layout": "one"}});
    assert_eq!(said(json!({})), [true, false]);
    assert_eq!(said(json!({"parts": [one]})), [false, true]);
    assert_eq!(said(json!({"parts": [{"name": "a"}, one]})), [false, false]);
}

#[test]
fn a_study_with_a_repeated_key_starts_no_new_run() {
    let embedded = Some(r#"{"blocks": 1, "blocks": 2}"#.into());
    let Ok(Request::Run(link)) = Page { embedded, ..Page::default() }.request() else { panic!() };
    assert!(link.new_run("P1", [0; 52]).is_err());
}

fn finished(delivery: Value) -> (Invitation, Run, Courier) {
    let completion = json!([{"url": "https://uni.sona-systems.com/credit?id={participant}"}]);
    let study = json!({"sessions": 1, "delivery": delivery, "completion": completion});
    let link = follow("", study).unwrap();
    let run = run_of(&link, "Ann & Co", 8, 0.0);
    let courier = Courier::new(&link, &run);
    (link, run, courier)
}

#[test]
fn credit_waits_for_the_data_but_not_for_a_hanging_server() {
    let (link, run, mut courier) = finished(json!({"to": "server"}));
    let ending = link.ending(&run, 0.0).unwrap();
    courier.dispatch(&run, 0.0).unwrap();
    let credit_at = |now_ms| ending.credit(courier.status(&run, now_ms), true);
    assert_eq!(credit_at(7_000.0), Completion::default());
    assert_eq!(credit_at(8_000.0), Completion { code: Some(ending.receipt.clone()), url: None });
    assert!(ending.credit(Status::Arrived, false).url.unwrap().ends_with("id=Ann%20%26%20Co"));
    assert_eq!(ending.credit(Status::ByHand, false), Completion::default());
    assert!(link.has_only_copy(&run, Status::ByHand) && !link.has_only_copy(&run, Status::Arrived));
    assert_eq!(link.way_back(&run).unwrap(), "https://uni.sona-systems.com/");
}

#[test]
fn a_run_with_receipts_from_another_database_is_unsent_and_is_forwarded() {
    let (link, mut run, mut courier) = finished(json!({"to": "server"}));
    while courier.dispatch(&run, 0.0).is_some() {
        let reply = Reply { status: 204, collection: Some("db".into()), ..Reply::default() };
        run.apply(&Entry(0.0, courier.settle(&run, Some(reply)).unwrap())).unwrap();
    }
    let seen_from = |database: &str, run: &Run| {
        let link = Invitation { collection: Some(database.into()), ..link.clone() };
        let status = link.status_of(&Summary::of(run));
        assert_eq!(Courier::new(&link, run).status(run, 0.0), status);
        (status, link.can_forward(&Summary::of(run)))
    };
    assert_eq!(seen_from("db", &run), (Status::Arrived, false));
    assert_eq!(seen_from("another", &run), (Status::Sending, true));
    run.apply(&Entry(0.0, Event::Withdrawn)).unwrap();
    assert_eq!(seen_from("another", &run), (Status::Withdrawn, false));
}

#[test]
fn the_wait_doubles_up_to_half_a_minute() {
    let (_, run, mut courier) = finished(json!({"to": "server"}));
    let waits = [200, 204, 410, 201, 202, 302, 404, 503].map(|status| {
        courier.dispatch(&run, 0.0).unwrap();
        // A static host or a proxy may answer with anything, but names no database.
        assert_eq!(courier.settle(&run, Some(Reply { status, ..Reply::default() })), None);
        courier.wait_ms(0) / 500.0
    });
    assert_eq!(waits, [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 32.0, 32.0]);
    assert_eq!(courier.status(&run, 0.0), Status::Down);
}

#[test]
fn a_withdrawn_run_sends_and_earns_nothing() {
    let (link, mut run, mut courier) = finished(json!({"to": "server"}));
    courier.dispatch(&run, 0.0).unwrap();
    let reply = Reply { status: 410, collection: Some("db".into()), ..Reply::default() };
    let event = courier.settle(&run, Some(reply)).unwrap();
    run.apply(&Entry(0.0, event)).unwrap();
    assert_eq!(courier.dispatch(&run, 0.0), None);
    let ending = link.ending(&run, 0.0).unwrap();
    assert_eq!(ending.outlook, Outlook::Withdrawn);
    assert_eq!(ending.credit(courier.status(&run, 0.0), true), Completion::default());
}

#[test]
fn datapipe_gets_no_identifier_in_a_name_and_its_queue_is_no_copy() {
    let (link, mut run, mut courier) = finished(json!({"to": "datapipe", "experiment_id": "e"}));
    let Some(Shipment::Http { url, json, .. }) = courier.dispatch(&run, 0.0) else { panic!() };
    assert_eq!(url, "https://pipe.jspsych.org/api/data/");
    let body: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(body["filename"], "lightprior_bbbbbbbbbbbbbbbb_session-1_trials-1-8.csv");
    let event = courier.settle(&run, Some(Reply { status: 202, ..Reply::default() })).unwrap();
    run.apply(&Entry(0.0, event)).unwrap();
    assert_eq!(courier.status(&run, 0.0), Status::Arrived);
    assert!(link.has_only_copy(&run, Status::Arrived));
}
