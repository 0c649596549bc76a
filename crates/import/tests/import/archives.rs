//! Zips and workbooks, within the limits and past them.

use import::is_wanted;
use import::limits::{MAX_FILE_BYTES, check_size};

use crate::*;

#[test]
fn a_zip_may_hold_zips_workbooks_and_other_things() {
    let archive = zip(&[
        ("inner.zip", zip(&[("run.CSV", TRIALS)])),
        ("sheets/minimal.xlsx", workbook(&sheet(MINIMAL))),
        ("photo.png", vec![0x89, 0xff]),
        ("__MACOSX/._run.csv", vec![0, 5, 22, 7]),
    ]);
    let source = Source::read("file", Ok(&archive), &[]);
    let fates = source.tables.iter().map(|table| (&*table.name, used(table), table.error.clone()));
    let skipped = || Some(Problem::Unrelated.into());
    assert_eq!(
        fates.collect::<Vec<_>>(),
        [
            ("file/inner.zip/run.CSV", 24, None),
            ("file/sheets/minimal.xlsx", 2, None),
            ("file/photo.png", 0, skipped()),
            ("file/__MACOSX/._run.csv", 0, skipped()),
        ]
    );
    assert!(!is_wanted("folder/~$open.xlsx"));
}

#[test]
fn what_unpacks_far_beyond_its_size_is_refused() {
    let padding = " ".repeat(30 << 20);
    assert!(error(zip(&[("a.csv", &padding)])).starts_with("too large"));
    assert!(error(workbook(&padding)).starts_with("too large"));
    assert!(check_size(MAX_FILE_BYTES).is_ok() && check_size(MAX_FILE_BYTES + 1).is_err());
}

#[test]
fn an_entry_that_understates_its_size_is_not_unpacked() {
    let mut archive = zip(&[("a.csv", TRIALS)]);
    let size = (TRIALS.len() as u32).to_le_bytes();
    for at in 0..archive.len() - 4 {
        if archive[at..at + 4] == size {
            archive[at..at + 4].copy_from_slice(&10_u32.to_le_bytes());
        }
    }
    assert!(error(archive).starts_with("cannot be read"));
}

#[test]
fn nesting_has_a_limit() {
    let nested =
        |depth| (1..depth).fold(zip(&[("a.csv", TRIALS)]), |inner, _| zip(&[("a.zip", inner)]));
    assert_eq!(used(&read(nested(3))), 24);
    assert!(error(nested(4)).contains("archives inside one another"));
    assert!(error("[".repeat(100_000)).contains("recursion limit"));
}

#[test]
fn a_stray_cell_in_a_far_corner_costs_nothing() {
    let stray = |at| workbook(&format!(r#"{}<row><c r="{at}"><v>1</v></c></row>"#, sheet(MINIMAL)));
    assert_eq!(used(&read(stray("A1048576"))), 2);
    assert_eq!(used(&read(workbook(&sheet(&format!("{MINIMAL}p1,0,convex,,a note"))))), 3);
    assert!(error(stray("XFD1048576")).contains("2000 columns"));
}

#[test]
fn damaged_and_old_files_say_so() {
    assert!(error(&zip(&[("a.csv", TRIALS)])[..200]).starts_with("cannot be read"));
    assert!(error(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1").contains("save it as .xlsx"));
    assert!(error("[{\"a\": 1},\n{\"a\": }]").contains("line 2"));
}

#[test]
fn json_of_countless_tiny_values_is_refused_before_it_is_parsed() {
    assert!(error(format!("[{}{{}}]", "{},".repeat(2_500_000))).contains("commas"));
}

#[test]
fn settings_among_the_results_say_what_they_are() {
    let archive = zip(&[
        ("a/mapping.json", MAPPING),
        ("a/renamed.json", r#"{"format_version": 2, "software": "lightprior 0.3.0"}"#),
        ("a/pilot.json", r#"{"blocks": 2}"#),
        ("a/package.json", r#"{"name": "other", "private": true}"#),
        ("whole/.lightprior-by-export", r#"{"files": []}"#),
        ("half/.lightprior-by-export", r#"{"files": [], "arriving": []}"#),
    ]);
    let source = Source::read("file", Ok(&archive), &[]);
    let kinds = Vec::from_iter(source.documents.iter().map(|document| document.kind));
    use import::DocumentKind as Kind;
    assert_eq!(kinds, [Kind::Mapping, Kind::Analysis, Kind::Study, Kind::CutOff]);
    assert_eq!(source.tables.len(), 1);
    assert_eq!(source.tables[0].problem(), Some(&Problem::Unrelated));
}
