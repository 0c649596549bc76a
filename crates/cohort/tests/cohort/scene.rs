//! The prior's weight against a scene, from a table's rows to a model.

use fit::model::Outcome;
use serde_json::json;

use crate::*;

const STUDY: &str = r#"{"sessions": 1, "blocks": 8, "stimulus": {"scene": {}}}"#;

fn weight(analysis: &Analysis) -> Option<f64> {
    analysis.cohort().observers[0].estimate().unwrap().weight
}

fn proposed(analysis: &Analysis) -> Vec<String> {
    analysis.cohort().models().iter().map(|model| model.formula.to_string()).collect()
}

#[test]
fn a_trial_file_a_minimal_table_and_a_mapped_one_give_the_same_weight() {
    let run = runs_in_scene(STUDY, 1, 0.5).remove(0);
    let expected = weight(&Analysis::of([&run])).unwrap();
    let table = |angle, scene| {
        selected(
            &run,
            &[
                ["participant"; 2],
                ["response"; 2],
                ["angle_deg", angle],
                ["scene_light_deg", scene],
            ],
        )
    };
    assert_eq!(weight(&Analysis::of([table("angle_deg", "scene_light_deg")])), Some(expected));
    assert_eq!(weight(&Analysis::of([table("angle_deg", "other")])), None);

    // The scene's light is measured as the angle is, so it turns with it.
    let mut mapping = mapping_of("ori", json!({"scene_light": "lamp"}));
    mapping["angle"]["zero"] = "up".into();
    let turned = weight(Analysis::of([table("ori", "lamp")]).map(mapping)).unwrap();
    assert!((turned / expected - 1.0).abs() < 0.01, "{turned} is not {expected}");
}

#[test]
fn counts_can_have_a_scene() {
    let mut table = String::from("participant,angle_deg,scene_light_deg,convex,trials\n");
    for (angle, light) in
        (0..12).flat_map(|angle| (0..4).map(move |light| (30 * angle, 90 * light)))
    {
        let cos = |from: i32| f64::from(angle - from).to_radians().cos();
        let convex = (100.0 / (1.0 + (-1.7 * (cos(90) + 2.0 * cos(light))).exp())).round();
        table += &format!("p,{angle},{light},{convex},100\n");
    }
    assert!((weight(&Analysis::of([table])).unwrap() - 0.5).abs() < 0.03);
}

#[test]
fn a_weight_is_offered_proposed_and_modelled_as_a_ratio() {
    let group = |name: &str, weight| {
        let runs = runs_in_scene(STUDY, 6, weight).into_iter().enumerate();
        Vec::from_iter(runs.map(|(number, run)| {
            with(&with(&run, "condition", name), "participant", &format!("{name}{number}"))
        }))
    };
    let analysis = Analysis::of([group("a", 0.5), group("b", 1.0)].concat());
    assert!(analysis.cohort().outcomes().contains(&Outcome::Weight));
    assert_eq!(proposed(&analysis), ["weight ~ condition", "bias ~ condition"]);
    assert_finds(&analysis.model("weight ~ condition"), 0, 2.0, 0.4);

    let bare = Analysis::of([short_run("p", 1), short_run("q", 2)]);
    assert!(!bare.cohort().outcomes().contains(&Outcome::Weight));
    assert!(bare.refusal("weight ~ 1").starts_with("a weight is measured against a scene"));
}

#[test]
fn a_part_without_a_scene_is_compared_in_its_bias_alone() {
    let study = r#"{"sessions": 1, "blocks": 6, "order": "fixed", "parts": [{"name": "bare"}, {"name": "lit", "stimulus": {"scene": {}}}]}"#;
    assert_eq!(
        proposed(&Analysis::of(runs_in_scene(study, 4, 0.7))),
        ["weight ~ 1", "bias ~ part"]
    );
}

#[test]
fn scenes_that_differ_are_not_pooled_in_silence() {
    let mut runs = runs_in_scene(STUDY, 2, 0.7);
    assert_eq!(Analysis::of(&runs).plan().notices, [""; 0]);
    runs[1] = with(&runs[1], "scene_directness", "0.9");
    Analysis::of(runs).assert_says("scenes that differ in version or directness");
}

#[test]
fn a_weight_has_a_reliability() {
    let study = STUDY.replace(r#""sessions": 1"#, r#""sessions": 2"#);
    let all = Analysis::of(runs_in_scene(&study, 6, 1.0)).cohort().reliability();
    let weight = all.iter().find(|own| own.outcome == Outcome::Weight).unwrap();
    assert!(weight.retest.people == 6 && weight.retest.within_sd < 0.3, "{weight:?}");
}
