use cohort::{Choices, Flag, Found, resolve};
use import::Source;
use rehearsal::{Aim, Preregistration, Rehearsal};
use report::{Account, File};

use crate::{TWO_PARTS, rehearsal};

#[test]
fn its_files_say_the_plan_and_then_run_it() {
    let rehearsal = rehearsal(TWO_PARTS, |_| (), &[10, 40], 40);
    let (outlook, goal) =
        (rehearsal.run().unwrap(), rehearsal.goal(None, Aim::Effect, 0.8).unwrap());
    let files = Preregistration {
        rehearsal: &rehearsal,
        outlook: &outlook,
        goal: &goal,
        people: 12,
        rivals: &[],
    }
    .files();
    for said in [
        "We expect that the bias depends on part.",
        "“b” has 48 trials at 12 angles.",
        "We will fit “bias ~ part”",
        "It is 10° for the bias.",
        "No participant will be excluded.",
        "We will recruit 12 participants",
        "The bias is 18° left, but 23° left in part “b”",
    ] {
        assert!(files[0].text.contains(said), "{said}\n{}", files[0].text);
    }

    let told = |people: u32, smallest: f64| {
        let all =
            (0..people).map(|index| rehearsal.simulation.trial_file(index)).chain(files.clone());
        let wanted = all.filter(|file| import::is_wanted(&file.path));
        let sources = Vec::from_iter(
            wanted.map(|file| Source::read(&file.path, Ok(file.text.as_bytes()), &[])),
        );
        let mut choices = Found::among(&sources).analyses.remove(0).choices;
        (choices.checks, choices.smallest) = (Some(false), [("bias".into(), smallest)].into());
        Account::of(&resolve(&Vec::from_iter(&sources), &choices).analyse()).plan.join(" ")
    };
    assert!(told(12, 10.0).contains("Nothing was changed or added"));
    assert!(
        told(9, 5.0).contains("The data are from 9 participants. Changed: the smallest effect")
    );
}

fn files_of(rehearsal: &Rehearsal) -> [File; 3] {
    let (outlook, goal) =
        (&rehearsal.run().unwrap(), &rehearsal.goal(None, Aim::Effect, 0.8).unwrap());
    Preregistration { rehearsal, outlook, goal, people: 6, rivals: &[] }.files()
}

/// The analysis of six people in `run`, by the preregistration of `planned`.
fn following(planned: &Rehearsal, run: &Rehearsal) -> (Vec<Source>, Choices) {
    let trials = (0..6).map(|index| run.simulation.trial_file(index));
    let all = trials.chain(files_of(planned)).filter(|file| import::is_wanted(&file.path));
    let sources =
        Vec::from_iter(all.map(|file| Source::read(&file.path, Ok(file.text.as_bytes()), &[])));
    let choices =
        Choices { checks: Some(false), ..Found::among(&sources).analyses.remove(0).choices };
    (sources, choices)
}

/// The keys of a study, with one of them set.
fn changed(keys: &str, key: &str, value: serde_json::Value) -> String {
    let mut study: serde_json::Value = serde_json::from_str(&format!("{{{keys}}}")).unwrap();
    study[key] = value;
    let text = study.to_string();
    text[1..text.len() - 1].into()
}

#[test]
fn it_gives_away_no_completion_code() {
    let study = changed(TWO_PARTS, "completion", serde_json::json!([{"code": "C0DE77"}]));
    let files = files_of(&rehearsal(&study, |_| (), &[6], 2));
    assert!(files.iter().all(|file| !file.text.contains("C0DE77")));
    assert!(experiment::Study::from_json(&files[1].text).is_ok());
}

#[test]
fn a_study_that_was_shortened_afterwards_is_said_to_have_changed() {
    let [planned, run] = [TWO_PARTS, &changed(TWO_PARTS, "blocks", 3.into())]
        .map(|study| rehearsal(study, |_| (), &[6], 2));
    let (sources, choices) = following(&planned, &run);
    let cohort = resolve(&Vec::from_iter(&sources), &choices).analyse().shared();
    let said = Account::of(&cohort).plan.join(" ");
    assert!(
        said.ends_with("Changed: the sessions, parts or numbers of trials of 6 participants."),
        "{said}"
    );
    assert!(cohort.study().is_none(), "the methods must not quote the planned study");
}

#[test]
fn other_conditions_parts_or_shares_of_catch_trials_are_said_to_be_changes() {
    let told = |planned: &str, run: &str| {
        let [planned, run] = [planned, run].map(|study| rehearsal(study, |_| (), &[6], 2));
        let (sources, choices) = following(&planned, &run);
        Account::of(&resolve(&Vec::from_iter(&sources), &choices).analyse().shared()).plan.join(" ")
    };
    let groups = changed(TWO_PARTS, "conditions", serde_json::json!(["x", "y"]));
    let said = told(TWO_PARTS, &groups);
    assert!(
        said.contains("the conditions “x” and “y”, where the plan had no conditions."),
        "{said}"
    );
    assert!(told(&groups, &groups).contains("Nothing was changed"));

    let parts = serde_json::json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]);
    let said = told(&changed(TWO_PARTS, "parts", parts), TWO_PARTS);
    assert!(said.contains("Planned but done by nobody: “c”."), "{said}");

    let fewer_angles = changed(TWO_PARTS, "angles", 8.into());
    let said = told(TWO_PARTS, &changed(&fewer_angles, "catch_trials", 4.into()));
    assert!(said.contains("numbers of trials of 6 participants"), "{said}");
}

#[test]
fn the_margin_of_a_power_is_that_of_its_aim() {
    let rehearsal = rehearsal(TWO_PARTS, |_| (), &[10], 40);
    let mut outlook = rehearsal.run().unwrap();
    let point = &mut outlook.curves[0].points[0];
    assert!(
        point.equivalence_error >= (point.equivalence * (1.0 - point.equivalence) / 41.0).sqrt()
    );
    (point.power_error, point.equivalence_error) = (0.009, 0.059);
    let basis = |aim| rehearsal::words::basis(&outlook, &rehearsal.goal(None, aim, 0.8).unwrap());
    assert!(basis(Aim::Effect).unwrap().contains("by 2 points"));
    assert!(basis(Aim::Equivalence).unwrap().contains("by 12 points"));
}

#[test]
fn an_exclusion_that_is_taken_back_changes_nothing() {
    let mut planned = rehearsal(TWO_PARTS, |_| (), &[6], 2);
    planned.analysis.exclude_flagged.insert(Flag::InvertedScreen);
    let (sources, mut choices) = following(&planned, &planned);
    let sources = Vec::from_iter(&sources);
    let plan = resolve(&sources, &choices);
    choices.exclude_named(&plan, &plan.participants[0].name).unwrap();
    choices.include(&resolve(&sources, &choices), 0);
    let shared = resolve(&sources, &choices).analyse().shared();
    assert!(Account::of(&shared).plan.join(" ").contains("Nothing was changed or added"));
}

#[test]
fn a_goal_must_name_a_term_and_have_something_to_rule_out() {
    let mut rehearsal = rehearsal(TWO_PARTS, |_| (), &[10], 1);
    assert!(rehearsal.goal(Some("bias ~ part"), Aim::Equivalence, 0.8).is_ok());
    assert!(
        rehearsal
            .goal(Some("age"), Aim::Effect, 0.8)
            .unwrap_err()
            .to_string()
            .ends_with("bias~part")
    );
    rehearsal.analysis.smallest.clear();
    assert!(rehearsal.goal(None, Aim::Equivalence, 0.8).is_err());
}

/// The words of the plan that the first guess leads to.
fn words(keys: &str) -> String {
    let rehearsal = rehearsal(keys, |_| (), &[12], 4);
    let (outlook, goal) =
        (&rehearsal.run().unwrap(), &rehearsal.goal(None, Aim::Effect, 0.8).unwrap());
    let plan = Preregistration { rehearsal: &rehearsal, outlook, goal, people: 12, rivals: &[] };
    plan.files()[0].text.clone()
}

#[test]
fn it_defines_what_it_tests_in_a_readers_words() {
    let tilt = r#""blocks": 4, "angles": 12, "order": "counterbalanced", "parts": [
        {"name": "a", "factors": {"tilt_deg": 0}}, {"name": "b", "factors": {"tilt_deg": 45}},
        {"name": "c", "factors": {"tilt_deg": -45}}]"#;
    let training = r#""blocks": 4, "angles": 12, "parts": [{"name": "pre"},
        {"name": "train", "feedback": {"baseline": "pre", "shift_deg": 30}}, {"name": "post"}]"#;
    let scene = r#""blocks": 8, "angles": 12, "stimulus": {"layout": "one", "scene": {}}"#;
    let cases: [(&str, &[&str]); 3] = [
        (
            tilt,
            &[
                "the bias changes steadily with tilt. We will also test whether the bias depends on tilt.",
                "“b” (tilt: 45°)",
                "“part_order” is a part’s place in the session",
                "for a slope that much for each unit",
                "23° left in part “b” and 13° left in part “c”",
            ],
        ),
        (training, &["The shift is the bias minus", "takes together every part that has a shift"]),
        (scene, &["The weight is the prior’s strength as a multiple of the scene’s."]),
    ];
    for (keys, phrases) in cases {
        let text = words(keys);
        phrases.iter().for_each(|said| assert!(text.contains(said), "{said}\n{text}"));
    }
}
