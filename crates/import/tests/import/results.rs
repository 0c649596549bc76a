//! Exports that hold many results, and other files that were once misread.

use import::{Counterbalance, PersonIs, TableKind, is_wanted};

use crate::*;

/// The bias of each batch.
fn biases(table: &Table) -> Vec<f64> {
    let bias_deg = |batch: &Batch| {
        let tally = batch.trials.iter().map(|trial| (trial.angle(), trial.response())).collect();
        fit::fit(&tally, &Default::default()).unwrap().bias_deg
    };
    table.batches.iter().map(|batch| bias_deg(batch)).collect()
}

#[test]
fn an_identifier_nested_in_the_first_record_names_the_whole_result() {
    let text = fixture("two-people.txt");
    assert_eq!(batches(&through(&saved("two-people"), &text)), ["71: 36", "72: 36"]);

    let table = through(&saved("two-people"), text.replace(r#""url":{"srid":"72"},"#, ""));
    assert_eq!(batches(&table), ["71: 36", "result 2: 36"]);
    assert!(table.notes[0].contains("name no participant"));
}

#[test]
fn results_that_name_nobody_stay_apart() {
    let (plain, two) = (saved("plain"), ["result 1: 2", "result 2: 2"]);
    let jatos = through(&plain, fixture("two-people.txt"));
    assert_eq!(batches(&jatos), ["result 1: 36", "result 2: 36"]);
    let wrapped = r#"{"data":[{"ori":0,"key":"f"},{"ori":9,"key":"j"}]}"#;
    assert_eq!(batches(&through(&plain, [wrapped; 2].join("\n"))), two);

    let joined = Mapping { person: Some(PersonIs::Result), ..saved("plain") };
    let alike = through(&joined, "ori,key\n0,f\n90,j\n".repeat(2));
    assert_eq!(batches(&alike), two);
    assert_ne!(alike.batches[0].stretch, alike.batches[1].stretch);

    let osweb = Mapping { participant: Some("subject_nr".into()), ..saved("plain") };
    assert_eq!(batches(&through(&osweb, "subject_nr,ori,key\n0,0,f\n0,90,j\n".repeat(2))), two);
}

#[test]
fn a_result_keeps_its_mark_when_others_are_added() {
    let text = fixture("two-people.txt");
    let longer =
        format!("[{{\"ori\":0,\"new\":1,\"key\":\"f\"}},{{\"ori\":9,\"key\":\"j\"}}]\n{text}");
    let marks =
        |text| Vec::from_iter(through(&saved("plain"), text).batches.iter().map(|b| b.stretch));
    assert_eq!(marks(&text), marks(&longer)[1..]);
}

#[test]
fn a_record_to_a_line_is_one_result() {
    let lines = "[{\"ori\":0,\"key\":\"f\"}]\n".repeat(3);
    assert_eq!(batches(&through(&saved("plain"), lines)), ["nobody: 3"]);
}

#[test]
fn a_trial_never_takes_the_name_of_the_person_above() {
    let who = |rows: &str| through(&saved("who"), format!("who,ori,key\n{rows}"));
    assert!(refusal(&who("a,0,f\n,90,j")).starts_with("line 3: who is \"\""));
    assert!(refusal(&who(",0,f\na,,\n,90,j\nb,,")).contains("filled in on every row"));
    assert_eq!(batches(&who("a,,\n,0,f\nb,,\n,90,j\n,0,f")), ["a: 1", "b: 2"]);
    assert_eq!(batches(&who(",0,f\n,90,j\na,,\nEND OF FILE")), ["a: 2"]);
}

#[test]
fn a_drop_out_spoils_nobody_else_s_result() {
    let (text, mapping) = (fixture("drop-out.txt"), saved("who"));
    let table = through(&mapping, &text);
    assert_eq!(batches(&table), ["a: 36", "b: 20", "c: 36"]);
    assert!(table.notes[0].contains("breaks off"));

    let (start, end) = (text.find("\n[").unwrap() + 1, text.rfind("\n[").unwrap());
    for cut in start..start + 70 {
        let whole_records = text[start..cut].matches('}').count();
        for (rest, others) in [(&text[end..], 72), ("", 36)] {
            let table = through(&mapping, format!("{}{rest}", &text[..cut]));
            assert_eq!(used(&table), others + whole_records, "{}", &text[start..cut]);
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
        let table = through(&saved("facts"), text);
        assert_eq!([fact(&table, "age"), fact(&table, "hand")], ["24", "left"], "{text}");
    }
    let minimal = read("participant,angle_deg,response,age\np,,,30\np,0,convex,\n");
    assert_eq!(fact(&minimal, "age"), "30");

    let unasked = through(&saved("facts"), "who,ori,key,age\na,0,f,24");
    assert!(unasked.notes[0].contains("no row gives \"hand\""));
}

#[test]
fn a_json_wrapper_speaks_for_the_rows_inside_it() {
    let json = r#"{"angle_deg": 90, "screen": {"width": 800}, "data": [
        {"participant": "a", "trials": [{"response": "convex", "angle_deg": 0}, {"response": "concave"}]},
        {"participant": "b", "trials": [{"response": "convex", "participant": null}]}]}"#;
    assert_eq!(answers(&read(json)), ["a 0 convex", "a 90 concave", "b 90 convex"]);

    let long =
        format!(r#"{{"note": "{}", "trials": [{}{{}}]}}"#, "x".repeat(1 << 20), "{},".repeat(256));
    assert!(error(long).contains("256 MB of text"));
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
        refusal(&through(&mapping, format!("{text}a b 30 f")))
            .starts_with("line 38: the row has more")
    );
    assert_eq!(
        error("Some notes on the study\nwhich ran in 2020\nand went well"),
        "not a table of results"
    );
}

#[test]
fn thousands_of_milliseconds_are_not_taken_for_decimals() {
    let times = |text: &str| Vec::from_iter(trials(&read(text)).take(3).flat_map(Trial::rt_ms));
    let text = fixture("thousands.csv");
    assert_eq!(times(&text), [812.5, 1225.0, 1430.0]);
    assert_eq!(times(&text.replace('.', ",").replace("812,5", "812.5")), [812.5, 1225.0, 1430.0]);
    assert_eq!(times(&text.replace("812,5", "812.5")), [812.5, 1.225, 1.43]);
    assert!(error(text.replace("812,5", "812")).ends_with("without a thousands separator"));
}

#[test]
fn a_mapping_turns_a_minimal_table_and_never_our_own_files() {
    let (text, mapping) = (fixture("clockwise.csv"), saved("clockwise"));
    let mapped = through(&mapping, &text);
    assert!((biases(&mapped)[0] - 35.0).abs() < 8.0, "{:?}", biases(&mapped));
    assert_eq!([read(&text).kind, mapped.kind], [TableKind::Minimal, TableKind::Mapped].map(Some));
    assert_eq!(through(&mapping, TRIALS), read(TRIALS));
}

#[test]
fn each_table_is_read_through_the_mapping_that_fits_it() {
    let mut mappings = ["plain", "who", "clockwise", "two-people"].map(saved);
    for _ in 0..4 {
        mappings.rotate_left(1);
        for (file, own) in [
            ("clockwise.csv", "clockwise"),
            ("two-people.txt", "two-people"),
            ("drop-out.txt", "who"),
        ] {
            assert_eq!(
                read_as("file", fixture(file), &mappings),
                through(&saved(own), fixture(file))
            );
        }
    }
}

#[test]
fn mappings_that_disagree_must_say_which_files_they_are_for() {
    let text = "who,ori,key\na,30,f";
    let mut mappings = [saved("who"), saved("who")];
    mappings[1].angle = import::AngleColumn { column: "ori".into(), ..saved("clockwise").angle };
    assert!(refusal(&read_as("one/a", text, &mappings)).contains("several mappings fit"));
    mappings[1].files = vec!["one".into()];
    let found = ["one/a", "two/b", "zone/c"].map(|name| answers(&read_as(name, text, &mappings)));
    assert_eq!(found, [["a 60 convex"], ["a 30 convex"], ["a 30 convex"]]);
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
        refusal(&through(&mapping, text.replace("b,j,", "b,k,"))).contains("bump_key is \"k\"")
    );

    let stated_once = "who,bump_key,ori,key\nb,j,,\nb,,90,j\n";
    assert_eq!(answers(&through(&mapping, stated_once)), ["b 90 convex"]);
    assert!(
        refusal(&through(&mapping, format!("{stated_once}c,,90,j")))
            .starts_with("line 4: bump_key")
    );
}

#[test]
fn another_program_s_own_format_is_named_with_the_way_to_export_it() {
    assert!(error(b"MATLAB 5.0 MAT-file, Platform: GLNXA64\0\xff").contains("writetable"));
    let log = "\u{feff}*** Header Start ***\r\nVersionPersist: 1\r\n".encode_utf16();
    assert!(error(Vec::from_iter(log.flat_map(u16::to_le_bytes))).contains("E-DataAid"));
    for (name, program) in [("s1.MAT", "MATLAB"), ("s1.edat3", "E-Prime")] {
        assert!(!is_wanted(name), "it need not be opened");
        assert!(error(zip(&[(name, "")])).contains(program));
    }
}
