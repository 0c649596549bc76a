//! `lightprior fit` repeats an analysis, from its own inputs or from the dataset.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// What the program prints and what it warns of.
fn run(folder: &TempDir, arguments: &str) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lightprior"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{arguments}: {stderr}");
    (stdout, stderr)
}

#[test]
fn an_export_repeats_its_analysis() {
    let folder = tempdir().unwrap();
    let fit = |arguments: &str| -> Value {
        serde_json::from_str(&run(&folder, &format!("fit --json {arguments}")).0).unwrap()
    };
    run(&folder, "simulate --observers 4 --out runs");
    let first =
        fit("runs --no-checks --sigma 1.5 --exclude sim1-002=asleep --erase sim1-004 --out out");
    assert_eq!((&first["group"]["observers"], &first["observers"][3]), (&2.into(), &Value::Null));
    assert_eq!(fit("runs --analysis out/analysis.json"), first);
    for given in [
        "out",
        "out/dataset",
        "out/dataset --analysis out/dataset/analysis.json",
        "out --analysis out/analysis.json",
    ] {
        let again = fit(given);
        assert_eq!(
            (&again["group"], &again["settings"]),
            (&first["group"], &first["settings"]),
            "{given}"
        );
    }
    assert_eq!(fit("out/dataset/data --no-checks")["exclusions"][0]["reason"], "other");
    let changed = fit("out --include-all --sigma 3");
    assert_eq!(
        (&changed["group"]["observers"], &changed["settings"]["sigma_db"]),
        (&3.into(), &3.0.into())
    );

    assert!(
        !run(&folder, "fit out/dataset --analysis out/dataset/analysis.json").1.contains("changed")
    );
    fs::remove_file(folder.path().join("runs/simulated_sim1-001.csv")).unwrap();
    let warned = run(&folder, "fit runs --analysis out/analysis.json").1;
    assert!(
        warned.contains(
            "Missing or changed since the analysis was made: runs/simulated_sim1-001.csv"
        )
    );
}

#[test]
fn an_export_is_brought_up_to_date_from_its_own_analysis() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("study.json"), r#"{"sessions": 1, "blocks": 2}"#).unwrap();
    run(&folder, "simulate --study study.json --observers 3 --out runs");
    let first =
        "fit runs study.json --no-checks --exclude sim1-002=asleep --erase sim1-003 --out out";
    assert!(!run(&folder, first).1.contains("skipped"));
    fs::remove_file(folder.path().join("runs/simulated_sim1-001.csv")).unwrap();
    run(&folder, "fit runs --analysis out/analysis.json --sigma 3 --out ./out");
    let saved = fs::read(folder.path().join("out/analysis.json")).unwrap();
    let saved: Value = serde_json::from_slice(&saved).unwrap();
    assert_eq!(
        (&saved["settings"]["sigma_db"], &saved["study"]["blocks"]),
        (&3.0.into(), &2.into())
    );
    assert_eq!(saved["exclusions"][0]["reason"], "asleep");
    assert_eq!(saved["inputs"].as_array().unwrap().len(), 1);
}
