//! What version 0.1.0 wrote opens whole. Its database holds two finished runs, half a run and a
//! class, all simulated, and was never checkpointed. Its results lack only their large PNG.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::program::{PROGRAM, Server, export, files_in};

const HALF_RUN: &str = "debfsfniqrfqninu";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released").join(name)
}

/// A copy of one of the released folders.
pub fn released(name: &str) -> Arc<TempDir> {
    copy_of(&fixture(name))
}

pub fn copy_of(original: &Path) -> Arc<TempDir> {
    let copy = TempDir::new().unwrap();
    for entry in WalkDir::new(original).into_iter().map(Result::unwrap) {
        let to = copy.path().join(entry.path().strip_prefix(original).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(to).unwrap();
        } else {
            fs::copy(entry.path(), to).unwrap();
        }
    }
    Arc::new(copy)
}

fn observers(input: &Path) -> Vec<Value> {
    let mut fit = Command::new(PROGRAM);
    let output = fit.args(["fit", "--json", "--no-checks"]).arg(input).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["observers"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn the_database_gives_the_same_files_before_and_after_it_is_served() {
    let data = released("data");
    assert_eq!(export(data.path()), files_in(&fixture("export")));
    let server = Server::start_in(data, &[]);
    assert_eq!(export(server.data.path()), files_in(&fixture("export")));
    let class = server.experimenter().get("classes/wphxd").json();
    assert_eq!(class["results"], json!(["4CES-XZ9X", "6Q14-4FJD"]));
}

#[test]
fn the_half_finished_run_can_be_finished() {
    let server = Server::start_in(released("data"), &[]);
    let name = format!("pilot_sim1-003_{HALF_RUN}.csv");
    let half = &files_in(&fixture("export"))[&name];
    let (header, rows) = half.split_once('\n').unwrap();
    let rest = (1..=8).fold(rows.to_owned(), |rows, trial| {
        rows.replace(&format!("{HALF_RUN},1,1,{trial},"), &format!("{HALF_RUN},1,2,{},", trial + 8))
    });
    let parcel = json!({
        "study": "pilot", "participant": "sim1-003", "session": 1, "finished": true,
        "trials": format!("{header}\n{rest}"),
    });
    assert_eq!(server.client("own").put(&format!("runs/{HALF_RUN}"), &parcel).status, 204);
    assert_eq!(export(server.data.path())[&name], format!("{half}{rest}"));
    let sessions = server.experimenter().get("runs").json();
    let states = sessions.as_array().unwrap().iter().map(|s| json!([s["trials"], s["finished"]]));
    assert_eq!(Vec::from_iter(states), vec![json!([16, true]); 3]);
}

#[test]
fn the_exported_trials_and_the_results_are_fitted() {
    let trials = observers(&fixture("export")).into_iter().map(|o| o["trials"].clone());
    assert_eq!(Vec::from_iter(trials), [16, 16, 8]);
    let reported = fs::read(fixture("results/fit.json")).unwrap();
    let reported: Value = serde_json::from_slice(&reported).unwrap();
    let counts = |observer: &Value| {
        let answers = observer["answers"].as_array().unwrap().iter();
        Vec::from_iter(answers.map(|at| json!([at["angle_deg"], at["convex"], at["trials"]])))
    };
    for input in ["results", "results/dataset"] {
        let [observer] = &observers(&fixture(input))[..] else { panic!("{input}") };
        assert_eq!(counts(observer), counts(&reported["observers"][0]));
    }
}

#[test]
fn the_results_are_not_replaced_unasked_since_nothing_shows_that_they_are_unchanged() {
    let out = released("results");
    let fit = || {
        let mut fit = Command::new(PROGRAM);
        fit.args(["fit", "--no-checks", "--out"]).arg(out.path());
        fit.arg(fixture("export/pilot_sim1-003_debfsfniqrfqninu.csv")).output().unwrap()
    };
    let complaint = String::from_utf8(fit().stderr).unwrap();
    assert!(complaint.contains("report.html") && complaint.contains("0.1.0"), "{complaint}");
    for name in fs::read_to_string(out.path().join(".lightprior-export-1")).unwrap().lines() {
        let path = out.path().join(name);
        assert_eq!(fs::read(&path).ok(), fs::read(fixture("results").join(name)).ok());
        fs::remove_file(path).ok();
    }
    assert!(fit().status.success());
}
