//! Drafts as earlier releases left them in a browser.

use experiment::Study;
use hosting::{Draft, Editor, Shelf};
use serde_json::{Value, json};

use crate::storage::Memory;

/// From 0.1.0, with a mistake and a missing code.
const STORED: &str = include_str!("../../../../tests/fixtures/released/draft.json");

#[test]
fn a_released_draft_opens_whole_and_can_be_finished() {
    let mut draft = Draft::restore(STORED).expect("it opens");
    let stored: Value = serde_json::from_str(STORED).expect("it is JSON");
    for (key, typed) in stored["typed"].as_object().expect("it has fields") {
        // That release stored its default as "download", which is now left empty.
        let expected = if key == "delivery.to" { "" } else { typed.as_str().expect("it is text") };
        assert_eq!(draft.get(key), expected, "{key}");
    }
    let problems = draft.study().expect_err("it is half done");
    assert_eq!(Vec::from_iter(problems.iter().map(|p| &p.key)), ["blocks", "session2.prolific"]);

    draft.set("blocks", "16");
    draft.set("session2.prolific", "D5E6F7G8");
    let study = json!(*draft.study().expect("it is mended"));
    assert_eq!(study["consent"], stored["typed"]["consent"]);
    assert_eq!(study["text"]["continue"], "Weiter");
    assert_eq!(study["completion"][0]["code"], "C1A2B3C4");
}

/// Local storage as 0.2.0 left it, with a finished training study that has a picture, and a
/// half-done one that was changed last.
const STORAGE: &str = include_str!("../../../../tests/fixtures/released-0.2/drafts.json");
/// The study file that 0.2.0 saved of the finished one.
const SAVED: &str = include_str!("../../../../tests/fixtures/released-0.2/drafts-study.json");

#[test]
fn the_drafts_of_0_2_open_whole_and_stay_whole_when_they_are_kept_again() {
    let browser = Memory::default();
    browser.short.replace(serde_json::from_str(STORAGE).unwrap());
    assert_eq!(browser.tab().draft().get("id"), "Half done");
    assert_eq!(browser.names(), ["Half done", "Training"]);
    for (key, _) in Shelf(&browser).list() {
        let stored: Value = serde_json::from_str(&browser.short.borrow()[&key]).unwrap();
        let mut tab = Editor::new(Shelf(&browser), browser.read(&key));
        for (field, typed) in stored["typed"].as_object().unwrap() {
            assert_eq!(tab.draft().get(field), typed, "{field}");
        }
        tab.keep();
        assert_eq!(browser.tab().draft(), tab.draft());
        match tab.draft().study() {
            Ok(study) => assert_eq!(study, Study::from_json(SAVED).unwrap()),
            Err(problems) => assert_eq!(
                Vec::from_iter(problems.iter().map(|problem| &problem.key)),
                ["blocks", "session2.prolific"]
            ),
        }
    }
    assert_eq!(browser.long.borrow().len(), 1, "the picture now lies apart");
}
