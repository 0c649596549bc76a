//! `lightprior rehearse`, and the flags that it shares with `simulate`.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let study =
        r#"{"sessions": 1, "blocks": 4, "angles": 12, "parts": [{"name": "a"}, {"name": "b"}]}"#;
    fs::write(folder.path().join("study.json"), study).unwrap();
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lightprior"));
    command.args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

fn printed(folder: &TempDir, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_rehearsal_gives_powers_and_a_plan_that_fit_follows() {
    let (folder, people) = (folder(), "--study study.json --spread 15 --bias b=28");
    let flags = "--observers 4,24 --studies 50 --smallest bias=5 --recruit 24 --json --out runs";
    let json: Value =
        serde_json::from_str(&printed(&folder, &format!("rehearse {people} {flags}"))).unwrap();
    let [few, many] = [0, 1].map(|size| &json["sizes"][size]["terms"][0]);
    assert_eq!(json["sizes"][1]["observers"], 24);
    assert_eq!([&many["formula"], &many["term"]], ["bias ~ part", "part"]);
    assert!(few["power"].as_f64() < Some(0.6) && many["power"].as_f64() > Some(0.9), "{json}");

    printed(&folder, &format!("simulate {people} --observers 24 --out runs"));
    assert!(printed(&folder, "fit runs").contains("Nothing was changed or added"));
    for _ in 0..2 {
        let said = printed(&folder, "fit runs --model strength~part --out results");
        assert!(said.contains("Added, and so") && !said.contains("not fitted"), "{said}");
    }
}

#[test]
fn simulate_plants_groups_and_slopes() {
    let folder = folder();
    let planted = "--group team=x,y --bias team=y:b=48 --covariate age=4..11 --slope bias:age=-3";
    printed(&folder, &format!("simulate --study study.json --observers 30 {planted} --out runs"));
    let json: Value =
        serde_json::from_str(&printed(&folder, "fit runs --json --model bias~part*team+age"))
            .unwrap();
    let terms = json["models"][0]["terms"].as_array().unwrap();
    let estimate = |name: &str| {
        terms.iter().find(|term| term["term"] == name).unwrap()["estimate"].as_f64().unwrap()
    };
    assert!(
        (estimate("age") + 3.0).abs() < 1.5 && (estimate("part:team") - 30.0).abs() < 10.0,
        "{terms:?}"
    );
}

#[test]
fn what_cannot_be_rehearsed_is_named() {
    let folder = folder();
    for (flags, complaint) in [
        ("--observers 1", "from 2 to 2000 people"),
        ("--studies 0", "from 1 to 100000"),
        ("--bias c=3", r#"no part or condition called "c""#),
        ("--bias side=up=3", r#"side is never "up""#),
        ("--slope lapse:block=2", "give --lapse a value above 0"),
        ("--model bias~colour", r#"no participant has a value of "colour""#),
        ("--observers 4 --studies 10 --out plan", "nothing was preregistered"),
    ] {
        let output = run(&folder, &format!("rehearse --study study.json {flags}"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(complaint), "{flags}: {said}");
    }
}
