//! Our own tables, clean and otherwise.

use analysis::import::Table;
use fit::Count;

use crate::*;

#[test]
fn a_version_1_trial_file_opens() {
    let imported = imported(TRIALS);
    let [observer] = &imported.observers[..] else { panic!("one run is one observer") };
    assert_eq!((&*observer.study, &*observer.participant), ("pilot", "sim3-001"));
    assert!(observer.simulated());
    assert_eq!(observer.sessions.iter().map(|s| &*s.label).collect::<Vec<_>>(), ["1", "2"]);
    assert_eq!(observer.trials().count(), 24);
    for (trial, line) in observer.trials().zip(TRIALS.lines().skip(1)) {
        let cells: Vec<&str> = line.split(',').collect();
        assert_eq!(trial.number.to_string(), cells[6]);
        assert_eq!(trial.angle().degrees().to_string(), cells[7]);
        assert_eq!(trial.response().name(), cells[8]);
        assert_eq!(trial.rt_ms().unwrap().to_string(), cells[13]);
    }
    assert_eq!(join(&[read_text("file", TRIALS)]), imported);
}

#[test]
fn saving_a_table_another_way_changes_nothing() {
    for clean in [TRIALS, MINIMAL] {
        let (header, body) = clean.split_once('\n').unwrap();
        let utf16 = |encode: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{feff}{}", clean.replace(',', "\t"))
                .encode_utf16()
                .flat_map(encode)
                .collect()
        };
        let quoted = clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")));
        let variants: [(&str, Vec<u8>); 13] = [
            ("byte-order mark", format!("\u{feff}{clean}").into()),
            ("UTF-16 LE", utf16(u16::to_le_bytes)),
            ("UTF-16 BE", utf16(u16::to_be_bytes)),
            ("CRLF", clean.replace('\n', "\r\n").into()),
            ("CR", clean.replace('\n', "\r").into()),
            ("decimal commas", clean.replace(',', ";").replace('.', ",").into()),
            ("titles", format!("sep=,\n[Pilot], spring\n\n{clean}").into()),
            ("empty rows", clean.replace('\n', "\n,,\n\n").into()),
            (
                "capitals",
                format!("{}\n{}", header.to_uppercase(), body.replace("con", "CON")).into(),
            ),
            ("spaces", clean.replace(',', " , ").into()),
            ("trailing commas", clean.replace('\n', ",\n").into()),
            ("quotes", quoted.collect::<String>().into()),
            ("workbook", workbook(&sheet(&format!("A title\n\n{clean}")))),
        ];
        let expected = imported(clean);
        for (name, bytes) in variants {
            let found = imported(bytes);
            assert_eq!(found.summaries, expected.summaries, "{name}");
            assert_eq!(found.observers[0].sessions, expected.observers[0].sessions, "{name}");
        }
    }
}

#[test]
fn a_bad_table_names_its_line_and_cause() {
    let minimal = |row: &str| format!("{MINIMAL}\n{row}\np1,0,convex\n");
    let counts = |row: &str| format!("participant,angle_deg,convex,trials\r\n{row}");
    for (text, expected) in [
        (minimal("p1,ten,convex"), r#"line 5: angle_deg is "ten", but must be a number"#),
        (minimal("p1,inf,convex"), r#"line 5: angle_deg is "inf""#),
        (minimal("p1,45123,convex"), "must be within ±3600"),
        (minimal("p1,10,bump"), r#"line 5: response is "bump", but must be convex or concave"#),
        (minimal(",10,convex"), r#"line 5: participant is """#),
        (minimal("p1,22,5,convex"), "line 5: the row has more cells than the header"),
        (minimal("\"p1,10,convex"), "line 5: a quotation mark"),
        (counts("p1,0,33,32"), r#"line 2: convex is "33", but must be at most the 32 trials"#),
        (counts(&format!("p1,0,1,2\n{MINIMAL}")), "line 4: one person has both"),
        (counts("p1,0,5,1.000"), r#"line 2: trials is "1.000""#),
        (counts("p1,0,5,4000000000"), "line 2: too large"),
        ("angle_deg,response\n0,convex".into(), r#"no column named "participant""#),
        ("participant,angle_deg,response,response\n".into(), "two columns are named"),
        (TRIALS.replace("\n1,", "\n2,"), "line 2: format_version 2 is newer"),
        ("participant,angle,response\np1,0,convex".into(), "needs a mapping"),
        (String::new(), "it is empty"),
    ] {
        assert!(error(&text).contains(expected), "{:?} lacks {expected:?}", error(&text));
    }
    assert!(error(b"participant,angle_deg,response\nZo\xeb,0,convex").contains("not UTF-8"));
    assert!(error(workbook(&sheet(&minimal("p1,ten,convex")))).starts_with("row 5: "));
}

#[test]
fn a_bad_file_gives_nothing_and_the_others_load() {
    let imported =
        imported_from(&[("bad", format!("{MINIMAL}p1,x,convex")), ("good", TRIALS.into())], None);
    assert_eq!(imported.observers.len(), 1);
    assert_eq!([imported.summaries[0].used, imported.summaries[1].used], [0, 24]);
}

#[test]
fn every_row_is_used_or_counted_with_a_reason() {
    let summary = &imported(format!("{MINIMAL}p1,10,\np1,20,NA\nEND OF FILE\n")).summaries[0];
    assert_eq!((summary.rows, summary.used), (5, 2));
    assert_eq!(summary.left_out["no answer"], 2);
    assert_eq!(summary.left_out["no angle and no answer"], 1);

    for kept in [25, 90] {
        let cut = &TRIALS[..TRIALS.trim_end().rfind('\n').unwrap() + kept];
        assert_eq!(imported(cut).summaries[0].left_out["the row is cut short"], 1);
    }
}

#[test]
fn counts_hold_many_people_and_no_totals() {
    let table =
        "participant,angle_deg,convex,trials\np10,0,3,4\np2,360,1,2\np2,0,1,5\nTotal,360,5,11\n";
    let imported = imported(table);
    let totals: Vec<_> = imported.observers.iter().map(|s| (&*s.id, s.tally().total())).collect();
    let count = |convex, trials| Count { convex, trials };
    assert_eq!(totals, [("p2", count(2, 7)), ("p10", count(3, 4))]);
    assert_eq!(imported.observers[0].tally().angles().len(), 1);
}

#[test]
fn a_guard_apostrophe_is_not_part_of_a_name() {
    assert_eq!(imported(MINIMAL.replace("p1", "'=1+1")).observers[0].participant, "=1+1");
}

#[test]
fn a_table_survives_the_trip_from_a_worker() {
    let disturbed = TRIALS.replace(",0,,passed,", ",2,hidden,failed,");
    for table in [read_text("a", &disturbed), read_text("b", MINIMAL), read_text("c", "")] {
        let json = serde_json::to_string(&table).unwrap();
        assert_eq!(serde_json::from_str::<Table>(&json).unwrap(), table);
    }
}
