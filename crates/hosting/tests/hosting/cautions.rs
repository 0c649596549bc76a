//! Valid studies that are likely mistakes.

use experiment::Study;
use hosting::{Draft, PRESETS};

use crate::{preset, typed};

/// The fields that a study with a consent form is warned about.
fn warned(mut draft: Draft) -> Vec<String> {
    draft.set("consent", "You will judge discs.");
    draft.cautions(&draft.study().unwrap()).into_iter().map(|caution| caution.key).collect()
}

fn started_from(name: &str) -> Draft {
    let mut draft = Draft::default();
    draft.take_design_of(&preset(name));
    draft
}

#[test]
fn no_preset_is_warned_about() {
    for preset in PRESETS {
        assert_eq!(warned(started_from(preset.name)), [""; 0], "{}", preset.name);
    }
}

#[test]
fn one_code_for_two_sessions_is_warned_about() {
    let codes = [("session1.prolific", "SAME"), ("session2.prolific", "SAME")];
    let mut draft = typed(&[("platform", "prolific"), codes[0], codes[1]]);
    assert_eq!(warned(draft.clone()), ["session2.prolific"]);
    draft.set("delivery.to", "download");
    draft.set("session2.prolific", "OTHER");
    assert_eq!(warned(draft), ["delivery.to"], "strangers will not send their files");
}

#[test]
fn identical_parts_are_warned_about_unless_they_test_before_and_after() {
    let mut draft = Draft::default();
    draft.add_part();
    assert_eq!(warned(draft.clone()), ["parts[1].change"]);
    draft.add_part();
    draft.set("parts[1].instructions", "Lie down.");
    assert!(warned(draft.clone()).is_empty());
    draft.set("order", "counterbalanced");
    assert_eq!(warned(draft), ["parts[2].change"]);
}

#[test]
fn interleaved_instructions_a_blank_text_and_a_missing_route_are_warned_about() {
    let mut tilt = started_from("tilt");
    tilt.set("order", "interleaved");
    assert_eq!(warned(tilt), ["order"]);
    let file = Study::from_json(r#"{"text": {"continue": ""}}"#).unwrap();
    assert_eq!(warned(Draft::of(&file)), ["text.continue", "delivery.to"]);
}

#[test]
fn a_scene_that_cannot_weigh_the_prior_is_pointed_out() {
    for (key, text) in [("stimulus.scene.light_deg", "135"), ("stimulus.scene.directness", "0")] {
        let mut scene = started_from("scene");
        scene.set(key, text);
        assert_eq!(warned(scene), [key]);
    }
}
