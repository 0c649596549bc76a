//! Runs as the page of release 0.2.0 left them in IndexedDB, in a study with parts that sends to
//! DataPipe. A script gave the answers.

use experiment::{Entry, Event, LOG_VERSION, Route, Run, Step, trial_file};
use serde_json::Value;

use crate::run::{from_header, react};
use crate::sessions::column;

const STORES: &str = include_str!("../../../../tests/fixtures/released-0.2/browser-runs.json");
/// The trial file that the same page saved of the anonymous run.
const SAVED: &str = include_str!("../../../../tests/fixtures/released-0.2/browser-runs.csv");

/// The run of the participant whose identifier starts with `name`.
fn stored(name: &str) -> Run {
    let stores: Value = serde_json::from_str(STORES).unwrap();
    let records = |store: &str| stores[store].as_array().unwrap().iter();
    let is_theirs = |record: &&Value| record[0][1].as_str().unwrap().starts_with(name);
    let header = records("runs").find(is_theirs).unwrap()[1].as_str().unwrap();
    let mut run = from_header(header);
    let own = records("entries").filter(|record| record[0][0] == run.header().run);
    let entries: Vec<String> = own.map(|record| record[1].as_str().unwrap().into()).collect();
    run.replay(&entries).unwrap();
    run
}

/// It was stopped after a block, taken up a day later, and paused in its second part.
#[test]
fn a_half_finished_run_with_parts_resumes_and_finishes_whole() {
    let mut run = stored("anon-");
    let file = trial_file::write(&run);
    for name in SAVED.lines().next().unwrap().split(',') {
        assert_eq!(column(&file, name), column(SAVED, name), "{name}");
    }
    assert_eq!((run.answers().len(), run.step()), (10, Step::Paused));

    run.apply(&Entry(0.0, Event::Upgraded(LOG_VERSION))).unwrap();
    while let Some(event) = react(run.step(), 9) {
        run.apply(&Entry(0.0, event)).unwrap();
    }
    let whole = trial_file::write(&run);
    assert!(whole.starts_with(&file));
    let mut cells: Vec<_> =
        column(&whole, "part").into_iter().zip(column(&whole, "angle_deg")).collect();
    cells.sort();
    assert_eq!(cells.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [2; 8]);
    assert_eq!(run.outbox().due(Route::DataPipe).unwrap().answers, 4..16);
}

#[test]
fn a_run_that_was_left_at_the_closing_questions_sends_its_trials_when_it_is_opened() {
    let mut run = stored("asked");
    assert_eq!((run.step(), run.outbox().due(Route::DataPipe)), (Step::Questions, None));
    run.apply(&Entry(0.0, Event::Upgraded(LOG_VERSION))).unwrap();
    assert_eq!(run.outbox().due(Route::DataPipe).unwrap().answers, 0..16);
}

#[test]
fn a_run_that_was_delivered_with_its_replies_sends_nothing_again() {
    let mut run = stored("done");
    run.apply(&Entry(0.0, Event::Upgraded(LOG_VERSION))).unwrap();
    assert_eq!((run.step(), run.outbox().due(Route::DataPipe)), (Step::Finished, None));
    assert_eq!(column(&trial_file::write(&run), "effort")[15], "3");
}
