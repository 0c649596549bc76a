//! What participants are told, what they type, and a study for children.

use experiment::{
    Answer, Blocks, Entry, Event, Number, NumberError, Presentation, Run, Shape, Step, Study,
    TrialKind, text,
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::links::{follow, run_of};
use crate::run::{new_run, react, seeded};

const CHILDREN: &str = include_str!("../../../../www/presets/children.json");

/// The instructions before each part of a run, in English.
fn told(study: Value) -> Vec<String> {
    let (mut run, mut screens) = (new_run(&study.to_string()), Vec::new());
    while let Some(event) = react(run.step(), 9) {
        if matches!(run.step(), Step::Instructions | Step::Part) && run.session() == 1 {
            let (briefing, words) = (run.briefing(), run.study().wording());
            let keys = briefing.trial.iter().chain(&briefing.advice);
            assert!(keys.clone().all(|key| run.study().text_keys().any(|used| used == *key)));
            screens.push(Vec::from_iter(keys.map(|key| words.get(key))).join(" "));
        }
        run.apply(&Entry(0.0, event)).unwrap();
    }
    screens
}

#[test]
fn each_part_is_introduced_by_what_its_trials_show() {
    let parts = json!([{"name": "free"}, {"name": "brief", "viewing_ms": 200, "mask_ms": 300}]);
    let screens = told(json!({"blocks": 1, "angles": 4, "cue_ms": 300, "parts": parts}));
    let says = |words| Vec::from_iter(screens.iter().map(|screen| screen.contains(words)));
    assert_eq!(says("cross comes first"), [true, true]);
    assert_eq!(says("can vanish"), [false, true]);
    assert_eq!(says("squares"), [false, true]);
}

#[test]
fn nobody_who_will_be_corrected_hears_that_no_answer_is_right() {
    let parts = json!([{"name": "pre"}, {"name": "training", "feedback": {"bias_deg": 30}}]);
    let screens = told(json!({"blocks": 1, "angles": 4, "parts": parts}));
    assert!(screens.iter().all(|screen| !screen.contains("no right answer")));
    assert!(screens[0].contains("first impression") && screens[1].contains("the right one"));
    assert!(told(json!({"blocks": 1, "angles": 4}))[0].contains("no right answer"));
}

#[test]
fn no_text_calls_a_figure_a_disc() {
    assert!(!text::ENGLISH.contains("disc"));
}

#[test]
fn a_typed_number_means_what_its_writer_meant_or_is_asked_again() {
    let read = |typed, range| Number::read(typed, range).map(|number| number.plain);
    for typed in ["7,5", "7.5", " 07.5 ", "٧٫٥", "۷,۵", "７．５"] {
        assert_eq!(read(typed, None), Ok("7.5".into()), "{typed}");
    }
    for (typed, plain) in [("−3", "-3"), (",5", "0.5"), ("12.", "12"), ("0,125", "0.125")] {
        assert_eq!(read(typed, None), Ok(plain.into()));
    }
    for typed in ["", "-", ".", "7 5", "1,000.5", "1e3", "seven", "=1", "7½"] {
        assert_eq!(read(typed, None), Err(NumberError::Invalid), "{typed}");
    }
    assert_eq!(read("1.500", Some([0.0, 1e4])), Err(NumberError::Ambiguous));
    assert_eq!(read("75", Some([0.0, 24.0])), Err(NumberError::OutOfRange));
}

#[test]
fn a_long_absence_repeats_the_screen_check_with_or_without_a_reload() {
    let link = follow("", json!({})).unwrap();
    let after = |events: &[Event], hours: f64| {
        let (mut run, mut steps) = (run_of(&link, "P1", 4, 0.0), Vec::new());
        let at_ms = hours * 3_600_000.0;
        events.iter().for_each(|event| run.apply(&Entry(at_ms, event.clone())).unwrap());
        while !matches!(run.step(), Step::Trial(_)) {
            steps.push(run.step());
            run.apply(&Entry(at_ms, react(run.step(), 9).unwrap())).unwrap();
        }
        steps
    };
    let repeated = [Step::Break, Step::Instructions, Step::ScreenCheck, Step::KeyCheck];
    assert_eq!(after(&[Event::Opened], 24.0), repeated);
    assert_eq!(after(&[], 24.0), repeated);
    assert_eq!(after(&[Event::Opened], 0.1), [Step::Break, Step::KeyCheck]);
}

/// A child's way through the preset: each screen, and the stickers that it shows.
fn childs_run(mut says: impl FnMut() -> Shape) -> (Run, Vec<(Step, Blocks)>) {
    let (mut run, mut screens) = (new_run(CHILDREN), Vec::new());
    while let Some(mut event) = react(run.step(), 9) {
        if let Event::Answered(answer) = event {
            event = Event::Answered(Answer { response: says(), ..answer });
        }
        run.apply(&Entry(0.0, event)).unwrap();
        screens.push((run.step(), run.blocks()));
    }
    (run, screens)
}

#[test]
fn a_child_practises_on_side_views_and_has_short_blocks_with_catch_trials() {
    let (run, screens) = childs_run(|| Shape::Convex);
    let trials = screens.iter().filter_map(|(step, _)| match step {
        Step::Trial(shown) => Some(shown),
        _ => None,
    });
    let (practice, real): (Vec<&Presentation>, Vec<_>) =
        trials.partition(|shown| shown.kind == TrialKind::Practice);
    let taught = practice.iter().take_while(|shown| shown.side_view);
    assert!(taught.clone().all(|shown| shown.feedback == Some(shown.trial.shape)));
    assert_eq!(taught.filter(|shown| shown.trial.shape == Shape::Convex).count(), 3);
    assert_eq!((practice.len(), real.len(), run.answers().len()), (8, 112, 112));
    assert!(practice[6..].iter().chain(&real).all(|shown| shown.feedback.is_none()));
    assert_eq!(real.iter().filter(|shown| shown.side_view).count(), 16);

    let rests = screens.iter().filter(|(step, _)| matches!(step, Step::Break | Step::Finished));
    assert!(rests.map(|(_, stickers)| *stickers).eq((1..=8).map(|over| Blocks { over, all: 8 })));
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn nothing_that_a_child_is_shown_depends_on_their_answers(bits: u128) {
        let mut answers = (0..128).map(|place| Shape::ALL[(bits >> place & 1) as usize]);
        prop_assert_eq!(childs_run(|| answers.next().unwrap()).1, childs_run(|| Shape::Convex).1);
    }
}

#[test]
fn a_study_for_children_has_their_words_unless_it_has_its_own() {
    let study = Study::from_json(r#"{"children": true, "text": {"concave": "Cup"}}"#).unwrap();
    let words = study.wording();
    assert_eq!([words.get("concave"), words.get("instructions.title")], ["Cup", "Bump or hole?"]);
    let simpler = text::ENGLISH.lines().filter_map(|line| line.strip_prefix("child."));
    for key in simpler.map(|line| line.split(' ').next().unwrap()) {
        assert!(text::english().any(|(known, _)| known == key), "child.{key} replaces nothing");
    }
}

#[test]
fn a_study_uses_only_the_texts_that_its_settings_can_show() {
    let keys =
        |study: Value| Vec::from_iter(Study::from_json(&study.to_string()).unwrap().text_keys());
    let plain = keys(json!({"sessions": 1, "show_result": false, "delivery": {"to": "download"}}));
    assert!(plain.len() < 90, "{plain:?}");
    for (key, setting) in [
        ("calibrate.body", json!({"calibrate": true})),
        ("number.range", json!({"questions": ["age"]})),
        ("handedness.left", json!({"questions": ["handedness"]})),
        ("consent.server", json!({})),
        ("delivery.queued", json!({"delivery": {"to": "datapipe", "experiment_id": "e"}})),
        ("session.title", json!({"sessions": 2})),
        ("result.left", json!({"show_result": true})),
        ("feedback.right", json!({"side_view_practice": 2})),
        ("desk.save", json!({"in_person": true})),
        ("stickers", json!({"children": true})),
    ] {
        assert!(!plain.contains(&key) && keys(setting).contains(&key), "{key}");
    }
}
