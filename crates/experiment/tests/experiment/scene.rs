//! A scene's keys, its place in the schedule, and its columns.

use experiment::{Angle, Angles, Event, Scene, Schedule, Step, Study, Trial, trial_file};
use proptest::prelude::*;
use serde_json::json;

use crate::run::{conduct, kinds, seeded, whole};
use crate::sessions::column;
use crate::stimulus::checked;

fn light_of(trial: &Trial) -> u32 {
    whole(trial.scene.unwrap())
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn each_angle_meets_each_light_once_in_as_many_blocks(
        seed: u32,
        angles in prop::sample::select(vec![4, 24, 36]),
        lights in 1..=12_usize,
    ) {
        let plain = Schedule::new(seed, 1, 0, &Angles::Even(angles));
        let schedule = plain.clone().in_scene(Angle::grid(lights).collect());
        let blocks = Vec::from_iter((0..2 * lights as u32).map(|index| schedule.block(index)));
        for square in blocks.chunks(lights) {
            let cells = square.iter().flatten().map(|trial| (whole(trial.angle()), light_of(trial)));
            prop_assert_eq!(kinds(cells, 1), Some(angles as usize * lights));
        }
        for (index, block) in (0..).zip(&blocks) {
            let times = |light| block.iter().filter(|trial| trial.scene == Some(light)).count();
            let counts = Vec::from_iter(Angle::grid(lights).map(times));
            prop_assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 2);
            let without = block.iter().map(|&trial| Trial { scene: None, ..trial });
            prop_assert_eq!(Vec::from_iter(without), plain.block(index));
        }
    }

    #[test]
    fn without_a_suggestion_the_lights_take_turns(seed: u32) {
        let schedule = Schedule::new(seed, 1, 0, &Angles::Even(36)).in_scene(Scene::default().lights());
        let trials = (0..6).flat_map(|index| schedule.batch(index, None, None, 4));
        prop_assert_eq!(kinds(trials.map(|trial| light_of(&trial)), 6), Some(8));
    }
}

#[test]
fn an_adaptive_run_shows_each_suggested_axis_under_its_own_light() {
    let study = r#"{"sessions": 1, "adaptive": {"trials": 8}, "stimulus": {"scene": {}}}"#;
    let [axes, lights] = [[0.0, 20.0, 50.0, 170.0], [45.0, 270.0, 45.0, 131.0]];
    let plan = Event::PlannedInScene(axes.map(Angle::from), lights.map(Angle::from));
    let (run, _) = conduct(study, &[], |run| (run.step() == Step::Plan).then(|| plan.clone()));
    let trials = run.answers().iter().map(|row| row.answer.trial);
    let mut shown = Vec::from_iter(trials.map(|t| (whole(t.angle()) % 180, light_of(&t))));
    shown.sort_unstable();
    assert_eq!(shown, [(0, 45), (20, 270), (50, 45), (170, 135)].map(|pair| [pair; 2]).concat());
}

#[test]
fn only_a_study_with_a_scene_has_its_columns() {
    let header = |study| {
        let file = trial_file::write(&conduct(study, &[], |_| None).0);
        file.lines().next().unwrap().to_owned()
    };
    let plain = header(r#"{"blocks": 1, "angles": 4}"#);
    assert!(plain.ends_with(",screen_check"));
    assert_eq!(plain.split(',').count(), trial_file::PLAIN_COLUMNS.len());
    let lit = header(r#"{"blocks": 1, "angles": 4, "stimulus": {"scene": {}}}"#);
    assert_eq!(lit, plain + ",scene_light_deg,scene_directness,scene_version");
}

#[test]
fn the_trial_file_says_what_each_trials_scene_was() {
    let study = json!({"sessions": 1, "blocks": 1, "angles": 4, "catch_trials": 1, "parts": [
        {"name": "plain"},
        {"name": "lit", "stimulus": {"scene": {"light_deg": [-45], "directness": 0.25}}},
    ]});
    let file = trial_file::write(&conduct(&study.to_string(), &[], |_| None).0);
    let names = ["part", "trial_kind", "scene_light_deg", "scene_directness", "scene_version"];
    let columns = names.map(|name| column(&file, name));
    let mut rows =
        Vec::from_iter((0..10).map(|row| columns.each_ref().map(|of| &*of[row]).join(",")));
    rows.sort();
    rows.dedup();
    assert_eq!(
        rows,
        ["lit,catch,,0.25,1", "lit,shaded,315,0.25,1", "plain,catch,,,", "plain,shaded,,,"]
    );
}

#[test]
fn a_part_changes_the_studys_scene_key_by_key() {
    let file = json!({"stimulus": {"scene": {"light_deg": [0, 180]}}, "parts": [
        {"name": "weak", "stimulus": {"scene": {"directness": 0.1}}},
        {"name": "none", "stimulus": {"scene": null}},
    ]});
    let study = Study::from_json(&file.to_string()).unwrap();
    let scenes = Vec::from_iter(study.design().parts().iter().map(|p| p.stimulus.scene.clone()));
    assert_eq!(scenes, [Some(Scene { light_deg: vec![0.0, 180.0], directness: 0.1 }), None]);
    assert_eq!(Study::from_json(&study.to_json()).unwrap(), study);
}

#[test]
fn a_bad_scene_is_refused_with_its_cause() {
    for (stimulus, message) in [
        (
            json!({"scene": {"light_deg": []}}),
            "`stimulus.scene.light_deg` must be a list of 1 to 24",
        ),
        (json!({"scene": {"light_deg": [0, 90, 360]}}), "each direction once, not \"360\""),
        (json!({"scene": {"light_deg": [900]}}), "from -360 to 360, not 900"),
        (json!({"scene": {"light_deg": 8}}), "light_deg"),
        (json!({"scene": {"directness": 50}}), "`stimulus.scene.directness` must be from 0 to 1"),
        (json!({"scene": {"lights": [0]}}), "expected `light_deg` or `directness`"),
        (json!({"scene": true}), "an object"),
        (
            json!({"scene": {}, "surround": 0.5}),
            "`stimulus.surround` must be at most 0.4 in a scene",
        ),
    ] {
        let refusal = checked(&stimulus).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
}
