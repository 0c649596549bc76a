//! An export that is written again loses no answer and no choice.

use std::fs;

use crate::{fit, run, simulated, succeed};

const SHORT: &str = "--adaptive 72";

#[test]
fn exporting_again_after_a_withdrawal_keeps_every_other_choice() {
    let folder = simulated(&format!("{SHORT} --observers 4"));
    let exclusions = "--exclude sim1-002=asleep --exclude sim1-003=secret-reason";
    fit(&folder, &format!("runs --sigma 3 {exclusions} --exclude-flagged one_key --out out"));
    fs::remove_file(folder.path().join("runs/simulated_sim1-003.csv")).unwrap();

    let again = fit(&folder, "runs --out out");
    assert_eq!(again["settings"]["sigma_db"], 3.0);
    assert_eq!(again["exclusions"][0]["id"], "sim1-002");
    let stored = fs::read_to_string(folder.path().join("out/analysis.json")).unwrap();
    assert!(stored.contains("one_key"), "a rule is stored as a rule");
    assert!(!stored.contains("sim1-003") && !stored.contains("secret-reason"), "{stored}");
}

#[test]
fn starting_again_drops_the_choices_but_not_an_erasure() {
    let folder = simulated(&format!("{SHORT} --observers 3"));
    fit(&folder, "runs --exclude sim1-001 --erase sim1-002 --out out");
    fs::rename(folder.path().join("runs"), folder.path().join("renamed")).unwrap();
    let again = fit(&folder, "renamed --start-again --out out");
    assert_eq!(again["observers"].as_array().unwrap().len(), 2);
    assert_eq!(again["exclusions"].as_array().unwrap().len(), 0);
}

#[test]
fn other_answers_under_an_erased_identifier_are_asked_about() {
    let folder = simulated(&format!("{SHORT} --observers 2"));
    fit(&folder, "runs --erase sim1-002 --out out");
    succeed(&folder, &format!("simulate {SHORT} --observers 2 --bias 40 --out runs"));
    let asked = run(&folder, "fit runs --out out");
    assert!(
        !asked.success && asked.stderr.contains("--new-participant sim1-002"),
        "{}",
        asked.stderr
    );
    let answered = fit(&folder, "runs --new-participant sim1-002 --out out");
    assert_eq!(answered["observers"].as_array().unwrap().len(), 2);
}

#[test]
fn the_only_copy_of_some_answers_is_not_replaced() {
    let folder = simulated(&format!("{SHORT} --observers 3"));
    fit(&folder, "runs --out results");
    fs::remove_dir_all(folder.path().join("runs")).unwrap();
    fs::write(folder.path().join("results/note.txt"), "to do").unwrap();
    succeed(&folder, &format!("simulate {SHORT} --seed 2 --out more"));
    for inputs in ["results more", "."] {
        let refused = run(&folder, &format!("fit {inputs} --out results"));
        assert!(
            refused.stderr.contains("has answers that the other files lack"),
            "{}",
            refused.stderr
        );
    }
    let joined = fit(&folder, "results more --out both");
    assert_eq!(joined["observers"].as_array().unwrap().len(), 4);
}

#[test]
fn an_export_whose_choices_cannot_be_read_is_left_alone() {
    let folder = simulated(SHORT);
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::write(folder.path().join("out/analysis.json"), r#"{"erased": ["#).unwrap();
    assert!(run(&folder, "fit runs --out out").stderr.contains("cannot keep the choices"));
}

#[test]
fn identifiers_are_shared_only_by_a_command_that_says_so() {
    let folder = simulated(&format!("{SHORT} --observers 2"));
    let report = || fs::read_to_string(folder.path().join("out/report.html")).unwrap();
    fit(&folder, "runs --keep-identifiers --out out");
    assert!(report().contains("sim1-001"));
    fit(&folder, "runs --out out");
    assert!(!report().contains("sim1-001"));
}

#[test]
fn an_erasure_holds_wherever_its_analysis_is_read() {
    let folder = simulated(&format!("{SHORT} --observers 3"));
    fit(&folder, "runs --erase sim1-002 --out runs/results");
    assert_eq!(fit(&folder, "runs --out share")["observers"].as_array().unwrap().len(), 2);
}

#[test]
fn a_dataset_s_leave_to_share_identifiers_does_not_cover_other_files() {
    let folder = simulated(&format!("{SHORT} --observers 2"));
    fit(&folder, "runs --keep-identifiers --out theirs");
    succeed(&folder, &format!("simulate {SHORT} --seed 2 --out mine"));
    fit(&folder, "theirs/dataset mine --out both");
    let shared = fs::read_to_string(folder.path().join("both/long.csv")).unwrap();
    assert!(shared.contains("anon-003") && !shared.contains("sim2"), "{shared}");
}

#[test]
fn a_rule_that_excludes_by_the_model_checks_has_them_run() {
    let checked = fit(&simulated(SHORT), "runs --exclude-flagged misfit");
    assert!(checked["observers"][0]["checks"].is_object(), "{checked}");
}
