//! Parts, questions and presets in the builder's form.

use experiment::Study;
use hosting::{Draft, List, PRESETS, Platform, design_link, pilot_from};
use serde_json::{Value, json};

use crate::{preset, typed};

const PARTS: &str = include_str!("../../../../tests/fixtures/study-parts.json");

fn saved(draft: &Draft) -> Value {
    serde_json::from_str(&draft.study().unwrap().to_json()).unwrap()
}

fn problems(draft: &Draft) -> Vec<String> {
    let problems = draft.study().unwrap_err();
    problems.iter().map(|problem| format!("{}: {}", problem.key, problem.message)).collect()
}

fn two_parts() -> Draft {
    let mut draft = Draft::default();
    draft.add_part();
    draft
}

#[test]
fn every_design_survives_the_form_and_then_keeps_its_link() {
    let mixed = r#"{"adaptive": {"trials": 40}, "blocks": 3, "cue_ms": 100, "parts": [
        {"name": "a", "adaptive": null},
        {"name": "b", "blocks": 3, "cue_ms": null, "stimulus": {"layout": "one"}}]}"#;
    let files = [PARTS, mixed].map(|json| Study::from_json(json).unwrap());
    for study in PRESETS.iter().map(|preset| preset.study()).chain(files) {
        let first = Draft::of(&study).study().unwrap();
        for (new, old) in first.design().parts().iter().zip(study.design().parts()) {
            let blocks = if old.adaptive.is_some() { old.blocks } else { new.blocks };
            assert_eq!(experiment::Part { blocks, ..new.clone() }, *old);
        }
        assert_eq!((&first.questions, &first.address), (&study.questions, &study.address));
        let second = Draft::of(&Study::from_json(&first.to_json()).unwrap()).study().unwrap();
        assert_eq!(design_link("", &second), design_link("", &first));
    }
}

#[test]
fn a_reopened_study_has_its_address_and_its_platform() {
    let mut draft = Draft::default();
    draft.set("platform", "other");
    let link = design_link("", &draft.study().unwrap());
    draft.set("address", "https://lab.example/a/");
    let reopened = Draft::of(&Study::from_json(&saved(&draft).to_string()).unwrap());
    assert_eq!(
        (reopened.get("address"), reopened.platform()),
        ("https://lab.example/a/", Platform::Other)
    );
    assert_eq!(design_link("", &reopened.study().unwrap()), link);
}

#[test]
fn a_preset_changes_only_the_design_and_leaves_nothing_of_the_last() {
    let mut draft = Draft::default();
    [("id", "Mine"), ("debrief", "Thank you."), ("delivery.to", "jatos")]
        .iter()
        .for_each(|(k, v)| draft.set(k, v));
    draft.take_design_of(&preset("training"));
    assert!(draft.has_design_of(&preset("training")) && !draft.has_design_of(&preset("tilt")));
    draft.take_design_of(&preset("short"));
    let expected = json!({"format_version": 1, "id": "Mine", "sessions": 1, "blocks": 4,
        "debrief": "Thank you.", "delivery": {"to": "jatos"}});
    assert_eq!(saved(&draft), expected);
}

#[test]
fn presets_are_as_long_as_they_say() {
    let study = |name| preset(name).study().unwrap();
    let trials = ["full", "paper", "one-session", "short", "adaptive"]
        .map(|name| study(name).sessions * study(name).session_length());
    assert_eq!(trials, [1152, 1152, 576, 144, 72]);
    assert!((8..=10).contains(&study("online").session_minutes()));
}

#[test]
fn a_part_holds_only_what_it_changes() {
    let mut draft = two_parts();
    draft.set("viewing_ms", "200");
    for setting in ["stimulus.contrast", "viewing_ms", "pause_ms"] {
        draft.set_changed(1, setting, true);
    }
    draft.set("parts[1].stimulus.contrast", "0.2");
    draft.set("parts[1].viewing_ms", "");
    draft.set("parts[1].factors", " head = 45 \n");
    draft.set_changed(1, "pause_ms", false);
    let second = json!({"name": "part2", "factors": {"head": "45"}, "stimulus": {"contrast": 0.2}, "viewing_ms": null});
    assert_eq!(saved(&draft)["parts"], json!([{"name": "part1"}, second]));
    assert_eq!(draft.as_in_part(1).trials().unwrap().stimulus.contrast, 0.2);

    draft.edit(List::Parts, |parts| drop(parts.remove(0)));
    draft.add_part();
    assert_eq!(saved(&draft)["parts"], json!([second, {"name": "part3"}]));
}

#[test]
fn a_problem_is_told_at_the_field_that_can_mend_it() {
    let mut draft = two_parts();
    draft.set_changed(1, "stimulus.contrast", true);
    draft.set("parts[1].stimulus.contrast", "2");
    assert_eq!(
        problems(&draft),
        ["parts[1].stimulus.contrast: Part 2: Contrast must be from 0 to 1."]
    );

    let mut draft = two_parts();
    draft.set("parts[0].sessions", "1");
    draft.set("parts[1].sessions", "1");
    assert_eq!(problems(&draft), ["order: The design does not work: no part is in session 2."]);

    let mut draft = Draft::default();
    draft.set("angles", "0, 90, 180, 260");
    draft.add_question();
    draft.set("own_questions[0].text", "Why?");
    let expected = [
        "angles: Light directions must be a list with each angle and its opposite once.",
        "own_questions[0].choices: Question 1: Replies must be 2 to 30 in number.",
    ];
    assert_eq!(problems(&draft), expected);
}

#[test]
fn a_limit_is_told_by_its_cause() {
    let mut draft = typed(&[("angles", "90, 270")]);
    draft.add_question();
    for (key, text) in [("text", "How tired?"), ("type", "scale"), ("range", "0, 100")] {
        draft.set(&List::OwnQuestions.key(0, key), text);
    }
    let [angles, range] = &problems(&draft)[..] else { panic!("two problems") };
    assert!(angles.ends_with("must be a list of 4 to 360 angles."), "{angles}");
    assert!(range.contains("Range must be a scale of 2 to 11 points"), "{range}");
    draft.set("own_questions[0].range", "7, 1");
    assert!(problems(&draft)[1].ends_with("the lower first."));
    let many = typed(&[("link_parameters", &"site\n".repeat(11))]);
    assert!(problems(&many)[0].ends_with("must be at most 10 in number."));
}

#[test]
fn presets_leave_the_users_questions_and_calibration() {
    let mut own = typed(&[
        ("questions", "age"),
        ("calibrate", "true"),
        ("stimulus.gamma", "2.4"),
        ("stimulus.pixels_per_degree", "41"),
        ("link_parameters", "site"),
        ("source", "My notes"),
    ]);
    own.add_question();
    own.set("own_questions[0].text", "Tired?");
    own.set("own_questions[0].type", "text");
    let mut draft = own.clone();
    draft.take_design_of(&preset("online"));
    let study = draft.study().unwrap();
    let asked = Vec::from_iter(study.questions.iter().map(|question| question.name()));
    assert_eq!(asked, ["age", "handedness", "reading_direction", "question1", "kept_upright"]);
    for name in PRESETS.iter().map(|preset| preset.name).chain(["full"]) {
        draft.take_design_of(&preset(name));
    }
    assert_eq!(saved(&draft), saved(&own));
}

#[test]
fn a_presets_question_stays_once_the_user_has_changed_it() {
    let mut draft = Draft::default();
    draft.take_design_of(&preset("online"));
    draft.type_in("own_questions[0].text", "Upright?");
    for name in ["online", "short"] {
        draft.take_design_of(&preset(name));
        assert_eq!(draft.study().unwrap().own_questions().count(), 1);
        assert_eq!(draft.get("own_questions[0].text"), "Upright?");
    }
}

#[test]
fn a_renamed_part_or_condition_keeps_its_references_through_any_name() {
    let mut draft = preset("training");
    for name in ["pr", "", "post", "post0", "before "] {
        draft.type_in("parts[0].name", name);
    }
    for name in ["pos", "after"] {
        draft.type_in("parts[3].name", name);
    }
    for first in ["leftwar", "", "rightward", "left"] {
        draft.type_in("conditions", &format!("{first}\nrightward"));
    }
    let parts = &saved(&draft)["parts"];
    assert_eq!([1, 2].map(|at| &parts[at]["feedback"]["baseline"]), ["before"; 2]);
    assert_eq!([1, 2].map(|at| &parts[at]["conditions"][0]), ["left", "rightward"]);
}

#[test]
fn a_pilot_starts_at_any_part_with_that_parts_own_trials() {
    let studies = PRESETS.iter().map(|preset| preset.study());
    for study in studies.chain([Study::from_json(PARTS).unwrap()]) {
        for (index, part) in study.design().parts().iter().enumerate().take(study.parts.len()) {
            let pilot = pilot_from(&study, index).unwrap();
            let first = &pilot.design().parts()[pilot.design().sequence(1, "", 1)[0]];
            assert_eq!((&first.name, &first.stimulus), (&part.name, &part.stimulus));
            let light = |part: &experiment::Part| Some(part.feedback.as_ref()?.light(None));
            assert_eq!((first.trials(), light(first)), (part.trials(), light(part)));
        }
    }
}

#[test]
fn a_part_may_have_a_scene_of_its_own_or_none() {
    let mut draft = preset("scene");
    (0..2).for_each(|_| draft.add_part());
    (1..3).for_each(|part| draft.set_changed(part, "stimulus.scene", true));
    draft.set(&List::Parts.key(1, "stimulus.scene.directness"), "0.1");
    draft.set(&List::Parts.key(2, "stimulus.scene"), "false");
    let study = draft.study().unwrap();
    let scenes = study.design().parts().iter().map(|part| part.stimulus.scene.as_ref());
    let directness = Vec::from_iter(scenes.map(|scene| Some(scene?.directness)));
    assert_eq!(directness, [Some(0.5), Some(0.1), None]);
    assert_eq!(Draft::of(&study).study().unwrap(), study);
}

#[test]
fn a_draft_from_before_scenes_needs_only_the_switch() {
    let mut stored = serde_json::json!(Draft::default());
    stored["typed"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("stimulus.scene"));
    let mut draft = Draft::restore(&stored.to_string()).unwrap();
    assert_eq!(draft.trials().unwrap().stimulus.scene, None);
    draft.set("stimulus.scene", "true");
    assert_eq!(draft.trials().unwrap().stimulus.scene, Some(experiment::Scene::default()));
}
