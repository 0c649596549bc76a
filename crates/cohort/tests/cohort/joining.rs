//! Which rows make one observer.

use crate::*;

const REPEATED: &str = "the same trial was already read";

fn run() -> &'static str {
    TRIALS.lines().nth(1).unwrap().split(',').nth(3).unwrap()
}

fn ids(imported: &Imported) -> Vec<&str> {
    imported.observers.iter().map(|observer| observer.id.as_str()).collect()
}

#[test]
fn overlapping_files_give_the_whole_run_in_any_order() {
    let whole = imported(TRIALS);
    let mut files = [("c", rows(0..7)), ("a", rows(5..15)), ("b", rows(12..24)), ("a", rows(3..4))];
    let first = imported_from(&files, None);
    assert_eq!(answers(&first), answers(&whole));
    assert_eq!(first.observers[0].tally(), whole.observers[0].tally());
    let repeats = first.summaries.iter().filter_map(|summary| summary.left_out.get(REPEATED));
    assert_eq!(repeats.sum::<u64>(), 6);
    for turn in 0..8 {
        if turn == 4 {
            files.reverse()
        } else {
            files.rotate_left(1)
        }
        assert_eq!(imported_from(&files, None), first);
    }
}

#[test]
fn jatos_results_are_read_as_they_are_exported() {
    let text = format!("{}\n\u{feff}{}\r\n{}", rows(0..5), rows(0..12), rows(12..24));
    let found = imported(&text);
    assert_eq!(answers(&found), answers(&imported(TRIALS)));
    assert_eq!((found.summaries[0].rows, found.summaries[0].left_out[REPEATED]), (29, 5));

    let jrzip = zip(&[
        ("metadata.json", r#"{"data":[{"studyId":1,"studyResults":[]}]}"#.to_owned()),
        ("/study_result_1/comp-result_1/data.txt", rows(0..12)),
        ("/study_result_2/comp-result_2/data.txt", rows(12..24)),
    ]);
    assert_eq!(answers(&imported(jrzip)), answers(&found));
}

#[test]
fn a_second_session_in_another_browser_joins_the_first() {
    let files = [("1", rows(0..12)), ("2", rows(12..24).replace(run(), "other"))];
    let imported = imported_from(&files, None);
    assert_eq!(ids(&imported), ["sim3-001"]);
    assert_eq!(
        (imported.observers[0].sessions.len(), imported.observers[0].missing_sessions),
        (2, 0)
    );
    assert!(imported.notices.is_empty());
}

#[test]
fn two_runs_of_one_session_are_kept_apart() {
    let files = [("a", rows(0..5).replace(run(), "again")), ("b", TRIALS.into())];
    let imported = imported_from(&files, None);
    assert_eq!(ids(&imported), [&format!("sim3-001 (run {})", run()), "sim3-001 (run again)"]);
    assert!(imported.observers.iter().all(|observer| observer.repeated_session));
    assert_eq!(imported.observers[1].trials().count(), 5);
    assert!(imported.notices[0].contains("different runs of the same session"));
}

#[test]
fn one_identifier_in_two_studies_is_two_observers() {
    let files = [("a", TRIALS.replace("pilot", "main")), ("b", TRIALS.into())];
    let imported = imported_from(&files, None);
    assert_eq!(ids(&imported), ["sim3-001 (main)", "sim3-001 (pilot)"]);
    assert!(imported.notices[0].starts_with("sim3-001 is in several studies"));
}

#[test]
fn an_edited_copy_is_reported() {
    let edited = rows(0..12).replace(",convex,", ",concave,");
    let imported = imported_from(&[("edited", edited), ("original", TRIALS.into())], None);
    assert_eq!(imported.observers[0].trials().count(), 24);
    assert!(imported.notices[0].contains("contradicts"));
}

#[test]
fn a_minimal_table_counts_once_however_often_it_is_dropped() {
    let longer = format!("{MINIMAL}p1,22.5,convex\n");
    let files =
        [("a", longer.clone()), ("a copy", longer.replace(',', ";")), ("start", MINIMAL.into())];
    assert_eq!(answers(&imported_from(&files, None)), answers(&imported(&longer)));
    assert_eq!(
        imported(&longer).summaries[0].used,
        3,
        "alike rows in one table are separate trials"
    );
}

#[test]
fn different_tables_without_sessions_are_sessions() {
    let imported =
        imported_from(&[("day2", MINIMAL.replace("22.5", "45")), ("day1", MINIMAL.into())], None);
    let labels: Vec<_> = imported.observers[0].sessions.iter().map(|s| &*s.label).collect();
    assert_eq!(labels, ["day1", "day2"]);
    assert_eq!(notices(&imported).len(), 1);
}

#[test]
fn trial_numbers_that_start_again_in_each_block_lose_nothing() {
    let table =
        "participant,run,session,trial,angle_deg,response\np,1,1,1,0,convex\np,2,1,1,0,convex\n";
    assert_eq!(answers(&imported(table)), ["p 0 convex", "p 0 convex"]);
}

#[test]
fn identifiers_that_differ_in_case_are_pointed_out() {
    let imported = imported(format!("{MINIMAL}P1,0,convex\n"));
    assert_eq!(ids(&imported), ["P1", "p1"]);
    assert!(notices(&imported)[0].contains("letter case"));
}

#[test]
fn facts_come_from_every_row() {
    let table = "participant,session,angle_deg,response,age,group\n\
                 p,1,0,convex,,a\nq,1,0,convex,30,a\np,1,0,convex,30,A\np,1,0,convex,30.0,\n\
                 q,1,0,convex,30,b\nr,1,0,convex,,a\nr,2,0,convex,41,b\n";
    let imported = imported(table);
    let facts = imported.observers.iter().map(|s| [&*s.facts["age"], &*s.facts["group"]]);
    assert_eq!(Vec::from_iter(facts), [["30", "a"], ["30", "(varies)"], ["41", "(varies)"]]);
    let [notice] = notices(&imported)[..] else { panic!("{:?}", imported.notices) };
    assert!(notice.starts_with("group varies within the rows of q and 1 more"));
    assert!(notice.contains("condition"));
}

#[test]
fn a_json_wrapper_speaks_for_the_rows_inside_it() {
    let json = r#"{"angle_deg": 90, "screen": {"width": 800}, "data": [
        {"participant": "a", "trials": [{"response": "convex", "angle_deg": 0}, {"response": "concave"}]},
        {"participant": "b", "trials": [{"response": "convex", "participant": null}]}]}"#;
    assert_eq!(answers(&imported(json)), ["a 0 convex", "a 90 concave", "b 90 convex"]);

    let long =
        format!(r#"{{"note": "{}", "trials": [{}{{}}]}}"#, "x".repeat(1 << 20), "{},".repeat(256));
    assert!(error(long).contains("256 MB of text"));
}

#[test]
fn a_dataset_of_the_first_release_keeps_its_exclusions() {
    let imported = imported(
        "format_version,participant,angle_deg,response,id,excluded,exclusion_reason\n\
         1,a,0,convex,a,0,\n1,b,0,convex,b,1,asleep\n",
    );
    let cohort = cohort_of(&imported, &Default::default());
    assert!(imported.observers.iter().all(|data| data.facts.is_empty()));
    assert!(cohort.observers.iter().map(|one| cohort.exclusion(one)).eq([None, Some("asleep")]));
}
