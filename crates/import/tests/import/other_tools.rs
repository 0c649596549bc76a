//! Other tools' files, through a mapping.

use experiment::{Angle, Shape};
use import::{AngleOf, Preview, TimeUnit, Turn, Unit, Zero};

use crate::*;

/// Light 30° clockwise of up on a bump, and from straight right on a dent.
const EXPECTED: [&str; 2] = ["s1 60 convex", "s1 180 concave"];
const HEADER: &str = "subject_id,task,angle,shape,response,rt";
const RECORDS: [&str; 3] = [
    r#"{"subject_id":"s1","response":null,"stimulus":{"html":"<p>Hello</p>"}}"#,
    r#"{"subject_id":"s1","task":"disc","angle":30,"shape":"convex","response":"f","rt":500}"#,
    r#"{"subject_id":"s1","task":"disc","angle":90.0,"shape":"concave","response":"j","rt":600}"#,
];

fn jspsych() -> String {
    let rows = "s1,,,, ,173\ns1,disc,30,convex,f,500\ns1,disc,0,convex,null,null\ns1,disc,90,concave,j,600";
    format!("\"{}\"", format!("{HEADER}\n{rows}").replace(',', "\",\"").replace('\n', "\"\n\""))
}

#[test]
fn each_tool_s_habits_are_understood() {
    let (first, second) = ("s1,disc,30,convex,f,500", "s1,disc,90,concave,j,600");
    let [intro, one, two] = RECORDS;
    for (tool, text) in [
        ("jsPsych", jspsych()),
        (
            "PsychoPy",
            format!(
                "\u{feff}{HEADER},text,\ns1,,,,,,\"Two\nlines, \"\"quoted\"\"\",\ns1,disc,30.0,convex,['f'],[500],\"[0, 1]\",\n\
                 s1,disc,10,convex,None,,,\ns1,disc,10,convex,\"['f', 'j']\",,,\n{second},,\n"
            ),
        ),
        ("OpenSesame", jspsych().replace('\n', "\r\n")),
        (
            "lab.js",
            format!(
                "{HEADER}\n{first}\nrt,response,shape,angle,task,subject_id\n600,j,concave,90,disc,s1"
            ),
        ),
        ("Gorilla", format!("{HEADER}\n{first}\n{}\nEND OF FILE\n", second.replace(",j", ",J"))),
        ("JSON", format!("[{intro},{one},{two}]")),
        ("JSON lines", RECORDS.join("\n")),
        ("JSON from JATOS", format!("[{intro},{one}]\n[{two}]")),
        ("wrapped JSON", format!(r#"{{"trials":[{one},{two}]}}"#)),
    ] {
        let table = through(&mapping(), &text);
        assert_eq!(answers(&table), EXPECTED, "{tool}");
        assert_eq!(trials(&table).next().unwrap().rt_ms(), Some(500.0), "{tool}");
    }
}

#[test]
fn every_angle_convention_lands_where_it_should() {
    let mut angle = mapping().angle;
    for (zero, direction, unit, written, expected) in [
        (Zero::Right, Turn::Anticlockwise, Unit::Degrees, 120.0, 120.0),
        (Zero::Right, Turn::Clockwise, Unit::Degrees, 90.0, 270.0),
        (Zero::Up, Turn::Clockwise, Unit::Degrees, -30.0, 120.0),
        (Zero::Up, Turn::Clockwise, Unit::StepDeg(30.0), 3.0, 0.0),
        (Zero::Left, Turn::Clockwise, Unit::Degrees, 60.0, 120.0),
        (Zero::Down, Turn::Anticlockwise, Unit::Radians, 0.1745, 280.0),
    ] {
        (angle.zero, angle.direction, angle.unit) = (zero, direction, unit);
        assert_eq!(angle.direction_of(written), Angle::from_degrees(expected), "{angle:?}");
    }
}

#[test]
fn bright_sides_seconds_and_nameless_files_are_options() {
    let mut mapping = Mapping { participant: None, ..mapping() };
    mapping.angle.of = AngleOf::BrightSide;
    mapping.rt.as_mut().unwrap().unit = TimeUnit::S;
    let table = through(&mapping, format!("{HEADER}\ns1,disc,90,concave,j,0.25"));
    assert_eq!(answers(&table), ["nobody 0 concave"]);
    assert_eq!(trials(&table).next().unwrap().rt_ms(), Some(250.0));
}

#[test]
fn a_convention_is_never_assumed() {
    for key in ["zero", "direction", "unit", "of"] {
        let mut json: serde_json::Value = serde_json::from_str(MAPPING).unwrap();
        json["angle"].as_object_mut().unwrap().remove(key);
        let error = Mapping::from_json(&json.to_string()).unwrap_err().to_string();
        assert!(error.contains(&format!("missing field `{key}`")), "{error}");
    }
    assert_eq!(read(jspsych()).error, Some(Problem::NeedsMapping.into()));
}

#[test]
fn a_mapping_is_saved_and_checked() {
    let saved = format!("\u{feff}{}", mapping().to_json());
    assert_eq!(Mapping::from_bytes(saved.as_bytes()).unwrap(), mapping());
    for (from, to, expected) in [
        (r#"["j"]"#, r#"["F"]"#, "stands for both"),
        (r#"["j"]"#, "[]", "at least one value"),
        (r#""degrees""#, r#"{"step_deg":0}"#, "step_deg"),
        (r#"["disc"]"#, "[]", "the filter"),
        (r#""participant""#, r#""subject""#, "unknown field"),
        (": 1,", ": 2,", "newer"),
    ] {
        let error = Mapping::from_json(&MAPPING.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_unknown_shape_is_an_error() {
    let table = through(&mapping(), format!("{HEADER}\ns1,disc,30,flat,f,500"));
    assert!(refusal(&table).starts_with("line 2: shape is"));
}

#[test]
fn the_preview_shows_the_first_trial_as_understood() {
    let text = format!(
        "Pilot\n{HEADER}\ns1,,,,,\ns1,disc,90,concave,j,600\n{HEADER}\ns1,disc,0,convex,j,1"
    );
    let preview = Preview::read(
        "all.zip",
        &zip(&[("ours.csv", TRIALS), ("theirs.csv", &text)]),
        "all.zip/theirs.csv",
    )
    .unwrap();
    assert_eq!((&*preview.name, preview.total_rows), ("all.zip/theirs.csv", 3));
    assert_eq!(preview.columns[4].name, "response");
    assert_eq!(preview.columns[4].values, [(String::new(), 1), ("j".into(), 2)]);

    let first = preview.understand(&mapping()).unwrap();
    assert_eq!((&*first.written_angle, first.kept), ("90", 2));
    assert_eq!((first.stimulus.light.degrees(), first.stimulus.shape), (0.0, Shape::Concave));
    assert_eq!(first.angle.degrees(), 180.0);
}

fn sample(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../../shared/samples/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
#[cfg_attr(not(has_samples), ignore = "../shared is absent")]
fn both_jspsych_samples_give_the_same_converted_angles() {
    let json = sample("jspsych/discs.json");
    let records: Vec<serde_json::Value> = serde_json::from_slice(&json).unwrap();
    let expected = records.iter().filter(|record| record["task"] == "disc").map(|record| {
        let turn = if record["shape"] == "concave" { 180 } else { 0 };
        let angle = (90 - record["angle"].as_i64().unwrap() + turn).rem_euclid(360);
        let response = if record["said_convex"] == true { "convex" } else { "concave" };
        format!("SIMULATED01 {angle} {response}")
    });
    let expected: Vec<String> = expected.collect();
    assert_eq!(expected.len(), 72);
    for bytes in [sample("jspsych/discs.csv"), json] {
        assert_eq!(answers(&through(&mapping(), bytes)), expected);
    }
}

#[test]
#[cfg_attr(not(has_samples), ignore = "../shared is absent")]
fn real_face_choices_load_and_get_a_verdict() {
    let mapping = Mapping::from_json(
        r#"{"participant": "subject", "session": "session", "filter": [{"column": "morph", "is": ["50"]}],
            "response": {"column": "response", "convex": ["LeftArrow"], "concave": ["RightArrow"]},
            "angle": {"column": "pos", "zero": "right", "direction": "anticlockwise",
                      "unit": {"step_deg": 45}, "of": "bright_side"}}"#,
    );
    let mut mapping = mapping.unwrap();
    let file = sample("face-choices/data.csv");
    let table = through(&mapping, &file);
    let (filtered, rejected) =
        (Reason::Filtered("morph".into()), Reason::Unmapped("reject".into()));
    assert_eq!((used(&table), table.left_out.total()), (639, 3841));
    assert_eq!((table.left_out.of(&filtered), table.left_out.of(&rejected)), (3840, 1));

    let mut people = std::collections::BTreeMap::<_, Vec<_>>::new();
    for batch in &table.batches {
        let answers = batch.trials.iter().map(|trial| (trial.angle(), trial.response()));
        people.entry(whose(batch)).or_default().extend(answers);
    }
    assert_eq!(people.len(), 4);
    for tally in people.into_values().map(fit::Tally::from_iter) {
        assert_eq!(tally.angles().len(), 8);
        assert!(fit::fit(&tally, &Default::default()).unwrap().verdict.has_estimate());
    }
    mapping.filter.clear();
    assert_eq!(through(&mapping, &file).left_out.of(&rejected), 6);
}
