//! Sessions in any order, each with its own link, and runs that the released page stored.

use experiment::{Entry, Event, Header, Route, Run, SessionLink, Step, Study, trial_file};
use serde_json::{Value, json};

use crate::run::{from_header, react};

const STUDY: &str = r#"{"blocks": 2, "angles": 4, "practice_trials": 0, "consent": "x",
    "conditions": ["upright", "tilted"], "hours_between_sessions": 1}"#;

fn consented() -> Run {
    let mut run = Run::new(Header::default(), Study::from_json(STUDY).unwrap());
    run.apply(&Entry(61_500.0, Event::Continued)).unwrap();
    run
}

fn note(run: &mut Run, event: Event) {
    run.apply(&Entry(1e6, event)).unwrap();
}

fn enter(run: &mut Run, session: u32, condition: &str) {
    let parameters = vec![("SESSION_ID".into(), format!("{condition}-{session}"))];
    note(run, Event::Entered(session, SessionLink { condition: condition.into(), parameters }));
}

fn answer(run: &mut Run, trials: usize) {
    let wanted = run.answers().len() + trials;
    while run.answers().len() < wanted {
        note(run, react(run.step(), 9).unwrap());
    }
}

/// The cells of a trial file's column.
pub fn column(file: &str, name: &str) -> Vec<String> {
    let mut table = csv::Reader::from_reader(file.as_bytes());
    let place = table.headers().unwrap().iter().position(|title| title == name).unwrap();
    table.records().map(|row| row.unwrap()[place].into()).collect()
}

/// The same, without repeats in a row.
fn changes(run: &Run, name: &str) -> Vec<String> {
    let mut cells = column(&trial_file::write(run), name);
    cells.dedup();
    cells
}

#[test]
fn closing_questions_are_answered_before_a_link_changes_the_session() {
    let study = r#"{"blocks": 1, "sessions": 1, "angles": 4, "practice_trials": 0,
        "questions": [{"name": "how", "text": "How was it?", "type": "number", "when": "after"}]}"#;
    let mut run = Run::new(Header::default(), Study::from_json(study).unwrap());
    assert!(run.may_enter());
    enter(&mut run, 1, "");
    answer(&mut run, 3);
    assert!(run.may_enter());
    let left = run.trials_left() as usize;
    answer(&mut run, left);
    assert_eq!((run.step(), run.may_enter()), (Step::Questions, false));
}

#[test]
fn a_session_that_was_left_goes_on_with_its_own_link() {
    let mut run = consented();
    enter(&mut run, 1, "upright");
    answer(&mut run, 5);
    enter(&mut run, 2, "tilted");
    answer(&mut run, 3);
    enter(&mut run, 1, "tilted");
    answer(&mut run, 3);
    assert!(run.has_completed(1) && !run.has_completed(2));
    enter(&mut run, 2, "upright");
    answer(&mut run, 5);
    assert_eq!(run.step(), Step::Finished);
    assert_eq!(changes(&run, "condition"), ["upright", "tilted"]);
    assert_eq!(changes(&run, "condition_number"), ["1", "2"]);
    assert_eq!(changes(&run, "prolific_session"), ["upright-1", "tilted-2"]);
    assert_eq!(changes(&run, "consent_unix_time_s"), ["61"]);

    let mut straight = consented();
    answer(&mut straight, 16);
    for name in ["session", "trial", "light_deg", "position"] {
        assert_eq!(changes(&run, name), changes(&straight, name));
    }
}

#[test]
fn a_session_without_answers_takes_the_latest_link_and_waits_for_its_hour() {
    let mut run = consented();
    enter(&mut run, 2, "tilted");
    enter(&mut run, 1, "tilted");
    enter(&mut run, 1, "upright");
    answer(&mut run, 8);
    assert_eq!(changes(&run, "condition"), ["upright"]);
    assert_eq!(run.step(), Step::Begin { session: 2, opens_at_ms: 4.6e6 });
}

#[test]
fn leaving_a_session_sends_its_answers() {
    let mut run = consented();
    answer(&mut run, 11);
    enter(&mut run, 1, "");
    let mut sent = Vec::new();
    while let Some(parcel) = run.outbox().due(Route::DataPipe) {
        note(&mut run, Event::Delivered(parcel.number));
        sent.push((parcel.session, parcel.answers));
    }
    assert_eq!(sent, [(1, 0..8), (2, 0..3)]);

    note(&mut run, Event::Addressed("another experiment".into()));
    assert_eq!(run.outbox().due(Route::DataPipe).unwrap().answers, 0..8);
    note(&mut run, Event::Withdrawn);
    assert_eq!(run.outbox().due(Route::DataPipe), None);
}

#[test]
fn an_added_session_follows_the_study_that_added_it() {
    let mut run = consented();
    answer(&mut run, 16);
    assert!(run.apply(&Entry(0.0, Event::Extended(STUDY.into()))).is_err());
    note(&mut run, Event::Extended(r#"{"sessions": 3, "blocks": 1, "angles": 6}"#.into()));
    answer(&mut run, 6);
    assert_eq!(run.step(), Step::Finished);
    assert_eq!(changes(&run, "planned_trials"), ["8", "6"]);
}

#[test]
fn each_row_has_all_that_shaped_its_stimulus() {
    let shaping = [
        ("ambient", 0.125),
        ("light_elevation_deg", 40.0),
        ("rim_slope_deg", 20.0),
        ("surround", 0.3),
        ("contrast", 0.5),
        ("gamma", 2.4),
        ("disc_deg", 2.0),
        ("eccentricity_deg", 5.0),
        ("cross_deg", 0.4),
        ("cross_gap_deg", 0.2),
    ];
    let study = json!({"stimulus": Value::from_iter(shaping)}).to_string();
    let mut run = Run::new(Header::default(), Study::from_json(&study).unwrap());
    answer(&mut run, 2);
    for (name, value) in shaping {
        assert_eq!(changes(&run, name), [value.to_string()], "{name}");
    }
}

#[test]
fn file_names_keep_every_script_and_fit_every_system() {
    let stem = trial_file::file_stem;
    assert_eq!(stem(&["李雷", "Иван", "../a:b\u{202e}"]), "李雷_Иван_---a-b-");
    assert!(stem(&["𠀀".repeat(99).as_str(); 3]).len() < 230);
}

/// Its study has `"blocks":2.0` and a repeated key. The page of that release saved the trial file.
#[test]
fn a_run_from_the_released_page_opens_whole_and_finishes() {
    let stores = include_str!("../../../../tests/fixtures/released/browser-run.json");
    let saved = include_str!("../../../../tests/fixtures/released/browser-run.csv");
    let stores: Value = serde_json::from_str(stores).unwrap();
    let records = |store: &str| -> Vec<String> {
        stores[store].as_array().unwrap().iter().map(|r| r[1].as_str().unwrap().into()).collect()
    };
    let mut run = from_header(&records("runs")[0]);
    run.replay(&records("entries")).unwrap();
    let file = trial_file::write(&run);
    for name in saved.lines().next().unwrap().split(',').skip(1) {
        assert_eq!(column(&file, name), column(saved, name), "{name}");
    }
    answer(&mut run, 11);
    assert_eq!(run.step(), Step::Finished);
}
