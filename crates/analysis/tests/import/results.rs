//! Exports that hold many results, and other files that were once misread.

use analysis::AnalysisOptions;
use analysis::import::{Counterbalance, is_candidate};

use crate::*;

fn through(mapping: &Mapping, text: &str) -> Imported {
    imported_from(&[("export.txt", text)], Some(mapping))
}

fn biases(imported: &Imported) -> Vec<f64> {
    let cohort = cohort_of(imported, &AnalysisOptions::default());
    cohort.observers.iter().map(|observer| observer.estimate().unwrap().bias_deg).collect()
}

fn refusal(imported: &Imported) -> String {
    imported.summaries[0].error.as_ref().expect("the file is refused").to_string()
}

#[test]
fn an_identifier_nested_in_the_first_record_names_the_whole_result() {
    let text = fixture("two-people.txt");
    assert_eq!(trial_counts(&through(&saved("two-people"), &text)), [("71", 36), ("72", 36)]);

    let nameless = text.replace(r#""url":{"srid":"72"},"#, "");
    let imported = through(&saved("two-people"), &nameless);
    assert_eq!(trial_counts(&imported), [("71", 36), ("export result 2", 36)]);
    assert!(imported.notices[0].contains("name no participant"));
}

#[test]
fn results_that_name_nobody_are_separate_people() {
    let expected = |trials| [("export result 1", trials), ("export result 2", trials)];
    assert_eq!(trial_counts(&through(&saved("plain"), &fixture("two-people.txt"))), expected(36));
    let csv = "ori,key\n0,f\n90,j\n".repeat(2);
    assert_eq!(trial_counts(&through(&saved("plain"), &csv)), expected(2));
    let wrapped = r#"{"data":[{"ori":0,"key":"f"},{"ori":9,"key":"j"}]}"#;
    assert_eq!(trial_counts(&through(&saved("plain"), &[wrapped; 2].join("\n"))), expected(2));

    let osweb = Mapping { participant: Some("subject_nr".into()), ..saved("plain") };
    let csv = "subject_nr,ori,key\n0,0,f\n0,90,j\n".repeat(2);
    assert_eq!(trial_counts(&through(&osweb, &csv)), expected(2));
}

#[test]
fn one_person_s_results_are_sessions_and_lose_no_trial() {
    let imported = through(&saved("who"), &"who,ori,key\na,0,f\na,90,j\n".repeat(2));
    assert_eq!(trial_counts(&imported), [("a", 4)]);
    assert!(imported.notices[0].starts_with("a is in 2 tables or results"));

    let lines = "[{\"ori\":0,\"key\":\"f\"}]\n".repeat(3);
    assert_eq!(trial_counts(&through(&saved("plain"), &lines)), [("export", 3)]);
}

#[test]
fn a_trial_never_takes_the_name_of_the_person_above() {
    let who = |rows: &str| through(&saved("who"), &format!("who,ori,key\n{rows}"));
    assert!(refusal(&who("a,0,f\n,90,j")).starts_with("line 3: who is \"\""));
    assert!(refusal(&who(",0,f\na,,\n,90,j\nb,,")).contains("filled in on every row"));
    assert_eq!(trial_counts(&who("a,,\n,0,f\nb,,\n,90,j\n,0,f")), [("a", 1), ("b", 2)]);
    assert_eq!(trial_counts(&who(",0,f\n,90,j\na,,\nEND OF FILE")), [("a", 2)]);
}

#[test]
fn a_drop_out_spoils_nobody_else_s_result() {
    let (text, mapping) = (fixture("drop-out.txt"), saved("who"));
    let imported = through(&mapping, &text);
    assert_eq!(trial_counts(&imported), [("a", 36), ("b", 20), ("c", 36)]);
    assert!(imported.notices[0].contains("breaks off"));

    let (start, end) = (text.find("\n[").unwrap() + 1, text.rfind("\n[").unwrap());
    for cut in start..start + 70 {
        let whole_records = text[start..cut].matches('}').count();
        for (rest, others) in [(&text[end..], 72), ("", 36)] {
            let imported = through(&mapping, &format!("{}{rest}", &text[..cut]));
            assert_eq!(answers(&imported).len(), others + whole_records, "{}", &text[start..cut]);
        }
    }
    let damaged = text.replace(r#"{"who":"c","ori":0,"#, r#"{"who":"c","ori":,"#);
    assert!(refusal(&through(&mapping, &damaged)).ends_with("line 22"));
}

#[test]
fn facts_on_rows_of_their_own_are_kept() {
    let apart = fixture("facts-apart.csv");
    let trials = "who,ori,key\na,0,f\nwho,age,hand\na,24,left\nwho,ori,key\nb,0,f\n";
    for text in [&apart, &apart.replace("a,,left", ",,left"), trials] {
        let facts = &through(&saved("facts"), text).observers[0].facts;
        assert_eq!([&facts["age"], &facts["hand"]], ["24", "left"], "{text}");
    }
    let minimal = imported("participant,angle_deg,response,age\np,,,30\np,0,convex,\n");
    assert_eq!(minimal.observers[0].facts["age"], "30");

    let unasked = through(&saved("facts"), "who,ori,key,age\na,0,f,24");
    assert!(unasked.notices[0].contains("no row gives \"hand\""));
}

#[test]
fn padded_text_is_a_table() {
    let (text, mapping) = (fixture("spaces.dat"), saved("who"));
    let expected = answers(&through(&mapping, &text));
    assert_eq!(expected.len(), 36);
    for variant in [
        format!("Pilot study, spring of the first year\n\n% {text}"),
        text.replace("  ", "\t\t").replace("who ori key", "who\tori\tkey"),
        text.replace("0  ", "0,0  ").replace('\n', "\r\n"),
        format!("{text}30  f\n"),
    ] {
        assert_eq!(answers(&through(&mapping, &variant)), expected, "{variant}");
    }
    assert!(
        refusal(&through(&mapping, &format!("{text}a b 30 f")))
            .starts_with("line 38: the row has more")
    );
    assert_eq!(
        error("Some notes on the study\nwhich ran in 2020\nand went well"),
        "not a table of results"
    );
}

#[test]
fn thousands_of_milliseconds_are_not_taken_for_decimals() {
    let times = |text: &str| {
        Vec::from_iter(imported(text).observers[0].trials().take(3).flat_map(|t| t.rt_ms()))
    };
    let text = fixture("thousands.csv");
    assert_eq!(times(&text), [812.5, 1225.0, 1430.0]);
    assert_eq!(times(&text.replace('.', ",").replace("812,5", "812.5")), [812.5, 1225.0, 1430.0]);
    assert_eq!(times(&text.replace("812,5", "812.5")), [812.5, 1.225, 1.43]);
    assert!(error(text.replace("812,5", "812")).ends_with("without a thousands separator"));
}

#[test]
fn a_mapping_turns_a_minimal_table_and_never_our_own_files() {
    let files = [("clockwise.csv", fixture("clockwise.csv")), ("ours.csv", TRIALS.into())];
    let (assumed, mapped) =
        (imported_from(&files, None), imported_from(&files, Some(&saved("clockwise"))));
    assert!((biases(&mapped)[0] - 35.0).abs() < 8.0, "{:?}", biases(&mapped));
    assert_eq!(mapped.observers[1], assumed.observers[1]);
    assert_eq!(assumed.notices, [format!("In clockwise.csv, {ASSUMED_CONVENTION}")]);
    assert_eq!(mapped.notices, [""; 0]);
}

#[test]
fn each_table_is_read_through_the_mapping_that_fits_it() {
    let files = ["clockwise.csv", "two-people.txt", "drop-out.txt"]
        .map(|name| (name, fixture(name).replace("\na,", "\nz,")));
    let mut mappings = ["plain", "who", "clockwise", "two-people"].map(saved);
    for _ in 0..4 {
        mappings.rotate_left(1);
        let imported = imported_from(&files, &mappings);
        assert!(
            imported.observers.iter().map(|data| &data.id).eq(["71", "72", "a", "b", "c", "z"])
        );
    }
}

#[test]
fn mappings_that_disagree_must_say_which_files_they_are_for() {
    let files =
        ["one/a", "two/b", "zone/c"].map(|name| (name, format!("who,ori,key\n{name},30,f")));
    let mut mappings = [saved("who"), saved("who")];
    mappings[1].angle =
        analysis::import::AngleColumn { column: "ori".into(), ..saved("clockwise").angle };
    assert!(refusal(&imported_from(&files, &mappings)).contains("several mappings fit"));
    mappings[1].files = vec!["one".into()];
    assert_eq!(
        answers(&imported_from(&files, &mappings)),
        ["one/a 60 convex", "two/b 30 convex", "zone/c 30 convex"]
    );
}

#[test]
fn counterbalanced_keys_are_put_right() {
    let keys = Counterbalance {
        column: "bump_key".into(),
        as_listed: vec!["f".into()],
        swapped: vec!["j".into()],
    };
    let (mapping, text) =
        (Mapping { counterbalance: Some(keys), ..saved("who") }, fixture("swapped-keys.csv"));
    let found = biases(&through(&mapping, &text));
    assert!((found[0] - 15.0).abs() < 6.0 && (found[1] - 20.0).abs() < 6.0, "{found:?}");
    assert!(
        refusal(&through(&mapping, &text.replace("b,j,", "b,k,"))).contains("bump_key is \"k\"")
    );

    let stated_once = "who,bump_key,ori,key\nb,j,,\nb,,90,j\n";
    assert_eq!(answers(&through(&mapping, stated_once)), ["b 90 convex"]);
    assert!(
        refusal(&through(&mapping, &format!("{stated_once}c,,90,j")))
            .starts_with("line 4: bump_key")
    );
}

#[test]
fn another_program_s_own_format_is_named_with_the_way_to_export_it() {
    assert!(error(b"MATLAB 5.0 MAT-file, Platform: GLNXA64\0\xff").contains("writetable"));
    let log = "\u{feff}*** Header Start ***\r\nVersionPersist: 1\r\n".encode_utf16();
    assert!(error(Vec::from_iter(log.flat_map(u16::to_le_bytes))).contains("E-DataAid"));
    for (name, program) in [("s1.MAT", "MATLAB"), ("s1.edat3", "E-Prime")] {
        assert!(!is_candidate(name), "it need not be opened");
        assert!(error(zip(&[(name, "")])).contains(program));
    }
}
