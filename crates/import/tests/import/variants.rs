//! Our own tables, clean and otherwise.

use fit::Count;

use crate::*;

#[test]
fn a_version_1_trial_file_opens() {
    let table = read(TRIALS);
    assert_eq!(batches(&table), ["sim3-001: 12"; 2]);
    assert!(table.batches.iter().map(|batch| &batch.key.session).eq(["1", "2"]));
    assert_eq!([&table.batches[0].key.study, fact(&table, "simulated")], ["pilot", "1"]);
    for (trial, line) in trials(&table).zip(TRIALS.lines().skip(1)) {
        let cells: Vec<&str> = line.split(',').collect();
        assert_eq!(trial.number().to_string(), cells[6]);
        assert_eq!(trial.angle().degrees().to_string(), cells[7]);
        assert_eq!(trial.response().name(), cells[8]);
        assert_eq!(trial.rt_ms().unwrap().to_string(), cells[13]);
    }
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
        let expected = read(clean);
        for (name, bytes) in variants {
            let found = read(bytes);
            assert_eq!(
                (found.batches.len(), found.left_out.total()),
                (expected.batches.len(), 0),
                "{name}"
            );
            for (found, expected) in found.batches.iter().zip(&expected.batches) {
                assert_eq!(
                    (&found.key, &found.trials),
                    (&expected.key, &expected.trials),
                    "{name}"
                );
            }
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
    let archive = zip(&[("bad.csv", &*format!("{MINIMAL}p1,x,convex")), ("good.csv", TRIALS)]);
    assert!(Source::read("file", Ok(&archive), &[]).tables.iter().map(used).eq([0, 24]));
}

#[test]
fn every_row_is_used_or_counted_with_a_reason() {
    let table = read(format!("{MINIMAL}p1,10,\np1,20,NA\nEND OF FILE\n"));
    assert_eq!(used(&table), 2);
    assert_eq!(table.left_out.to_string(), "no answer: 2; no angle and no answer: 1");

    for kept in [25, 90] {
        let cut = &TRIALS[..TRIALS.trim_end().rfind('\n').unwrap() + kept];
        assert_eq!(read(cut).left_out.of(&Reason::CutShort), 1);
    }
}

#[test]
fn counts_hold_many_people_and_no_totals() {
    let table = read(
        "participant,angle_deg,convex,trials\np10,0,3,4\np2,360,1,2\np2,0,1,5\nTotal,360,5,11\n",
    );
    assert_eq!(batches(&table), ["p10: 1", "p2: 2"]);
    assert_eq!(table.batches[0].counts[0].count, Count { convex: 3, trials: 4 });
    assert!(table.batches[1].counts.iter().all(|row| row.angle.degrees() == 0.0));
}

#[test]
fn trial_numbers_that_start_again_in_each_block_lose_nothing() {
    let table =
        "participant,run,session,trial,angle_deg,response\np,1,1,1,0,convex\np,2,1,1,0,convex\n";
    assert!(trials(&read(table)).map(Trial::number).eq([1, 2]));
}

#[test]
fn a_guard_apostrophe_is_not_part_of_a_name() {
    assert_eq!(batches(&read(MINIMAL.replace("p1", "'=1+1"))), ["=1+1: 2"]);
}

#[test]
fn a_file_survives_the_trip_from_a_worker() {
    let disturbed = TRIALS.replace(",0,,passed,", ",2,hidden,failed,");
    for text in [&disturbed, MINIMAL, MAPPING, "participant,age\na,1\nb,2\n", ""] {
        let source = Source::read("file", Ok(text.as_bytes()), &[]);
        let json = serde_json::to_string(&source).unwrap();
        assert_eq!(serde_json::from_str::<Source>(&json).unwrap(), source);
    }
}

#[test]
fn a_spreadsheet_s_thousands_in_our_own_file_are_not_taken_for_decimals() {
    let first_ms = |file: String| trials(&read(file)).next().unwrap().rt_ms();
    let german = rows(0..1).replace(',', ";").replace('.', ",");
    assert_eq!(first_ms(german.replace(";405;", ";1.012;")), Some(1012.0));
    assert_eq!(first_ms(rows(0..1).replace(",405,", r#","1,012","#)), Some(1012.0));
    assert_eq!(first_ms(rows(0..1).replace(",405,", ",1.012,")), Some(1.012));
}
