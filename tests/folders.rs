//! `fit --out` and `simulate` in folders that hold the user's own work.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{TempDir, tempdir};
use walkdir::WalkDir;

/// What the command printed, or its complaint.
fn run(folder: &TempDir, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lightprior"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn with_runs(observers: u32) -> TempDir {
    let folder = tempdir().unwrap();
    run(&folder, &format!("simulate --adaptive 24 --observers {observers} --out h")).unwrap();
    folder
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| Some((path.clone(), fs::read(path).ok()?))).collect()
}

/// Runs a command that must change nothing, and returns its complaint.
fn refused(folder: &TempDir, arguments: &str) -> String {
    let before = snapshot(folder.path());
    let complaint = run(folder, arguments).unwrap_err();
    assert!(snapshot(folder.path()) == before, "{arguments} changed something");
    complaint
}

#[test]
fn fit_names_what_the_user_wrote_or_changed_and_keeps_their_mapping() {
    let folder = with_runs(1);
    let out = folder.path().join("out");
    run(&folder, "fit h --no-checks --out out").unwrap();
    let description = out.join("dataset/dataset_description.json");
    let ours = fs::read_to_string(&description).unwrap();
    fs::write(&description, ours.replacen('{', r#"{"author": ["A. Author"],"#, 1)).unwrap();
    fs::write(out.join("mapping.json"), include_str!("fixtures/import/mapping-v1.json")).unwrap();
    let complaint = refused(&folder, "fit h --no-checks --sigma 3 --out out");
    assert!(complaint.contains("dataset_description.json (changed"), "{complaint}");

    fs::write(&description, ours).unwrap();
    run(&folder, "fit h --no-checks --sigma 3 --out out").unwrap();
    assert!(out.join("mapping.json").exists());
    for name in ["report.html", "priors.csv"] {
        fs::write(folder.path().join(name), "mine").unwrap();
    }
    let complaint = refused(&folder, "fit h --no-checks --out .");
    assert!(complaint.contains("report.html") && complaint.contains("priors.csv"), "{complaint}");
}

#[test]
fn someone_whose_file_is_deleted_does_not_return_from_earlier_results() {
    let folder = with_runs(2);
    run(&folder, "fit h --no-checks --out h/results").unwrap();
    fs::remove_file(folder.path().join("h/simulated_sim1-002.csv")).unwrap();
    let question = refused(&folder, "fit h --no-checks --out h/results2");
    assert!(question.contains("--earlier-export skip"), "{question}");
    let printed = run(&folder, "fit h --no-checks --earlier-export skip").unwrap();
    assert!(printed.contains("sim1-001") && !printed.contains("sim1-002"), "{printed}");
}

#[test]
fn a_folder_that_was_cut_off_halfway_is_not_fitted() {
    let folder = with_runs(1);
    let midway = r#"{"version": 2, "files": {}, "arriving": {"a.csv": "00"}}"#;
    fs::write(folder.path().join("h/.lightprior-by-export"), midway).unwrap();
    assert!(refused(&folder, "fit h").contains("`lightprior export` was cut off"));
}

#[test]
fn simulate_replaces_only_its_own_unchanged_files() {
    let folder = with_runs(2);
    let before = snapshot(folder.path());
    run(&folder, "simulate --adaptive 24 --bias 5 --out h").unwrap();
    let after = snapshot(folder.path());
    let kept = before.iter().map(|(path, bytes)| after[path] == *bytes);
    assert_eq!((Vec::from_iter(kept), after.len()), (vec![false, true], 2));
    fs::write(folder.path().join("h/simulated_sim1-002.csv"), "mine").unwrap();
    let complaint = refused(&folder, "simulate --adaptive 24 --observers 3 --out h");
    assert!(complaint.contains("simulated_sim1-002.csv"), "{complaint}");
}
