//! Which rows make one observer.

use import::{Reason, Trial};
use serde_json::json;

use crate::*;

/// A simulated run of two sessions of 12 trials, in version 1 of the trial file.
const TRIALS: &str = include_str!("../../../../tests/fixtures/import/trials-v1.csv");
const MINIMAL: &str = "participant,angle_deg,response\np1,22.5,convex\np1,202.5,concave\n";

fn rows(rows: std::ops::Range<usize>) -> String {
    some_rows(TRIALS, rows)
}

/// Each observer's trials.
fn answers(analysis: &Analysis) -> Vec<Vec<Trial>> {
    let observers = analysis.settled().observers.into_iter();
    observers
        .map(|one| {
            one.answers
                .sittings
                .iter()
                .flat_map(|own| Vec::from_iter(own.trials().iter()))
                .collect()
        })
        .collect()
}

fn repeated_rows(analysis: &Analysis) -> u64 {
    analysis.plan().tables.iter().map(|table| table.left_out.of(&Reason::Repeated)).sum()
}

#[test]
fn overlapping_files_give_the_whole_run_in_any_order() {
    let mut analysis = Analysis::of([rows(0..7), rows(5..15), rows(12..24), rows(3..4)]);
    for turn in 0..8 {
        if turn == 4 {
            analysis.files.reverse()
        } else {
            analysis.files.rotate_left(1)
        }
        assert_eq!(answers(&analysis), answers(&Analysis::of([TRIALS])));
        assert_eq!(repeated_rows(&analysis), 6);
    }
}

#[test]
fn jatos_results_are_read_as_they_are_exported() {
    let text =
        Analysis::of([format!("{}\n\u{feff}{}\r\n{}", rows(0..5), rows(0..12), rows(12..24))]);
    assert_eq!(answers(&text), answers(&Analysis::of([TRIALS])));
    assert_eq!(repeated_rows(&text), 5);

    let jrzip = Analysis::named([
        ("metadata.json", r#"{"data":[{"studyId":1,"studyResults":[]}]}"#.to_owned()),
        ("/study_result_1/comp-result_1/data.txt", rows(0..12)),
        ("/study_result_2/comp-result_2/data.txt", rows(12..24)),
    ]);
    assert_eq!(answers(&Analysis::of([zipped(&jrzip.files)])), answers(&text));
}

#[test]
fn a_second_session_in_another_browser_joins_the_first() {
    let cohort = Analysis::of([rows(0..12), with(&rows(12..24), "run", "other")]).cohort();
    let [only] = &cohort.observers[..] else { panic!("one person did both") };
    assert_eq!((only.sessions.len(), only.progress.missing_sessions), (2, 0));
    assert!(cohort.notices.is_empty());
}

#[test]
fn two_runs_of_one_session_are_kept_apart() {
    let analysis = Analysis::of([with(&rows(0..5), "run", "again"), with(TRIALS, "run", "whole")]);
    assert_eq!(analysis.rows(), ["sim3-001 (run whole): 24", "sim3-001 (run again): 5"]);
    analysis.assert_says("different runs of the same session");
}

#[test]
fn one_identifier_in_two_studies_is_two_people() {
    let analysis = Analysis::of([TRIALS.replace("pilot", "main"), TRIALS.into()]);
    assert_eq!(analysis.ids(), ["sim3-001 (main)", "sim3-001 (pilot)"]);
    analysis.assert_says("sim3-001 is in several studies");
}

#[test]
fn an_edited_copy_is_reported() {
    let analysis = Analysis::of([rows(0..12).replace(",convex,", ",concave,"), TRIALS.into()]);
    assert_eq!(analysis.rows(), ["sim3-001: 24"]);
    analysis.assert_says("contradicts");
}

#[test]
fn a_minimal_table_counts_once_however_often_it_is_dropped() {
    let longer = format!("{MINIMAL}p1,22.5,convex\n");
    let analysis = Analysis::of([&longer, &longer.replace(',', ";"), MINIMAL]);
    assert_eq!(analysis.rows(), ["p1: 3"], "alike rows in one table are separate trials");
}

#[test]
fn identifiers_that_differ_in_case_are_two_people_but_conditions_are_one() {
    let analysis = Analysis::of([format!("{MINIMAL}P1,0,convex\n")]);
    assert_eq!(analysis.ids(), ["P1", "p1"]);
    analysis.assert_says("letter case");

    let mut table = Table::with("condition");
    table.runs(0..2, 0.0, "control").runs(2..3, 0.0, "Control");
    assert_eq!(table.analysis().facts("condition"), ["control"; 3]);
}

#[test]
fn facts_come_from_every_row() {
    let analysis = Analysis::of(["participant,session,angle_deg,response,age,group\n\
        p,1,0,convex,,a\nq,1,0,convex,30,a\np,1,0,convex,30,A\np,1,0,convex,30.0,\n\
        q,1,0,convex,30,b\nr,1,0,convex,,a\nr,2,0,convex,41,b\n"]);
    assert_eq!(analysis.facts("age"), ["30", "30", "41"]);
    assert_eq!(analysis.facts("group"), ["a", "(varies)", "(varies)"]);
    analysis.assert_says("group varies within the rows of q and 1 more");
}

#[test]
fn a_mapping_of_the_angles_alone_keeps_people_and_conditions_apart() {
    let mut table = Table::with("condition");
    let mut analysis = table.runs(0..2, 20.0, "a").runs(0..2, 20.0, "b").analysis();
    let (rows, before) = (analysis.rows(), analysis.cohort());
    let angle = json!({"column": "angle_deg", "zero": "left", "direction": "clockwise", "unit": "degrees", "of": "bright_side"});
    assert_eq!(analysis.map(json!({"angle": angle})).rows(), rows);
    let [before, after] = [before, analysis.cohort()]
        .map(|own| own.observers[0].estimate().unwrap().headline().bias_deg);
    assert!((before + after).abs() < 0.1, "{before} is mirrored, but gave {after}");
}

#[test]
fn a_header_before_each_block_asks_what_a_person_is() {
    let mut analysis = Analysis::of_fixtures("inputs/tables", &["blocks"]);
    let mut mapping: serde_json::Value =
        serde_json::from_slice(&fixture("inputs/tables/blocks.mapping.json")).unwrap();
    assert!(analysis.map(&mapping).question().contains("Is each file one person"));
    mapping["person"] = "result".into();
    assert_eq!(analysis.map(&mapping).ids().len(), 24);
    mapping["person"] = "file".into();
    assert_eq!(analysis.map(&mapping).ids(), ["blocks/s01", "blocks/s02", "blocks/s03"]);
}

#[test]
fn a_mapping_that_lies_among_the_files_is_found() {
    let mut analysis =
        Analysis::of_fixtures("inputs/tables", &["no-header.txt", "no-header.mapping.json"]);
    for (_, mapping) in cohort::Found::among(&analysis.sources()).mappings {
        analysis.choices.add_mapping(mapping);
    }
    assert_eq!(analysis.rows(), ["no-header: 96"]);
}

#[test]
fn unnamed_people_whose_files_have_one_name_stay_apart() {
    let file = |seed| {
        (
            "data.csv",
            Table::with("x")
                .seeded(seed)
                .runs(0..1, 0.0, "")
                .csv
                .replace("participant,angle_deg", "who,ori"),
        )
    };
    let mut analysis = Analysis::named([1, 2, 3].map(file));
    assert_eq!(analysis.map(mapping_of("ori", json!({}))).ids(), ["data", "data #2", "data #3"]);
}

#[test]
fn a_folder_that_a_command_left_half_written_is_not_read_as_whole() {
    let mut analysis = Analysis::of([TRIALS]);
    analysis.add("export/.lightprior-by-export", r#"{"files": {}, "arriving": {}}"#);
    assert!(
        analysis
            .question()
            .starts_with("`lightprior export` was cut off while it wrote to export,")
    );
}

#[test]
fn a_study_file_among_the_inputs_is_kept_unless_there_are_two() {
    let mut analysis = Analysis::named([("my-study.json", r#"{"blocks": 8}"#), ("a.csv", MINIMAL)]);
    assert_eq!(analysis.plan().choices().study, Some(json!({"blocks": 8})));
    analysis.add("other.json", r#"{"blocks": 2}"#).assert_says("study files differ");
    assert_eq!(analysis.plan().choices().study, None);
}

#[test]
fn names_that_may_have_been_written_in_two_ways_are_pointed_out() {
    let analysis = Analysis::of([
        "participant,angle_deg,response,condition\n007,0,convex,control\n7,0,convex,Control.\n",
    ]);
    analysis.assert_says(
        "7 and 007 differ only in how they are written, and are taken for two people.",
    );
    analysis.assert_says("condition has both “control” and “control.”");
}
