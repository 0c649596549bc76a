//! Files as they really arrive give the same observers as clean ones, or a clear refusal.

#![allow(clippy::unwrap_used)]

mod archives;
mod joining;
mod mappings;
mod mutation;
mod other_tools;
mod parts;
mod results;
#[path = "../steps/mod.rs"]
mod steps;
#[path = "../../../../tests/support/mod.rs"]
mod support;
mod variants;
mod within;

use std::io::{Cursor, Write};

use analysis::import::{ASSUMED_CONVENTION, Imported, Mapping, Table, read};
use steps::*;
use zip::write::SimpleFileOptions;

/// A simulated run of two sessions of 12 trials, in version 1 of the trial file.
const TRIALS: &str = include_str!("../../../../tests/fixtures/import/trials-v1.csv");
const MAPPING: &str = include_str!("../../../../tests/fixtures/import/mapping-v1.json");
const MINIMAL: &str = "participant,angle_deg,response\np1,22.5,convex\np1,202.5,concave\n";

fn mapping() -> Mapping {
    Mapping::from_json(MAPPING).unwrap()
}

fn imported_from<'m, B: AsRef<[u8]>>(
    files: &[(&str, B)],
    mappings: impl IntoIterator<Item = &'m Mapping> + Copy,
) -> Imported {
    let tables = files.iter().flat_map(|(name, bytes)| read(name, bytes.as_ref(), mappings));
    join(&tables.collect::<Vec<Table>>())
}

/// A simulated file in some other tool's layout, or a mapping for one.
fn fixture(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/import/tools");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

fn saved(name: &str) -> Mapping {
    Mapping::from_json(&fixture(&format!("{name}.mapping.json"))).unwrap()
}

/// Each observer's id, and how many trials they have.
fn trial_counts(imported: &Imported) -> Vec<(&str, u32)> {
    imported.observers.iter().map(|data| (&*data.id, data.tally().total().trials)).collect()
}

/// The notices, but for the one that every minimal table gets.
fn notices(imported: &Imported) -> Vec<&String> {
    imported.notices.iter().filter(|notice| !notice.ends_with(ASSUMED_CONVENTION)).collect()
}

fn imported(bytes: impl AsRef<[u8]>) -> Imported {
    imported_from(&[("file", bytes)], None)
}

/// The first error, as the user reads it.
fn error(bytes: impl AsRef<[u8]>) -> String {
    let errors = imported(bytes).summaries.into_iter().filter_map(|summary| summary.error);
    errors.map(|error| error.to_string()).next().expect("the file is refused")
}

/// Everybody's trials, as "participant angle response".
fn answers(imported: &Imported) -> Vec<String> {
    let each = imported.observers.iter().flat_map(|observer| {
        let trials = observer.trials();
        trials.map(|t| format!("{} {} {}", observer.id, t.angle().degrees(), t.response().name()))
    });
    each.collect()
}

/// The header of [`TRIALS`] and some of its rows.
fn rows(range: std::ops::Range<usize>) -> String {
    let lines: Vec<&str> = TRIALS.lines().collect();
    format!("{}\n{}\n", lines[0], lines[1..][range].join("\n"))
}

fn zip<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook whose one sheet has this XML for its rows.
fn workbook(rows: &str) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="rId1" Type="{OFFICE}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let book = format!(
        r#"<workbook xmlns:r="{OFFICE}"><sheets><sheet name="One" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    zip(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", book),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ])
}

/// The rows of a sheet, as a spreadsheet saves CSV: numbers as numbers, and no empty cells.
fn sheet(csv: &str) -> String {
    let row = |(line, row): (&str, u32)| {
        let cells = line.split(',').zip(0..).filter(|(text, _)| !text.is_empty());
        let cells = cells.map(|(text, column): (&str, u8)| {
            let first = ["", "A", "B"][usize::from(column / 26)];
            let at = format!("{first}{}{row}", char::from(b'A' + column % 26));
            match text.parse::<f64>() {
                Ok(number) => format!(r#"<c r="{at}"><v>{number:?}</v></c>"#),
                Err(_) => format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#),
            }
        });
        format!(r#"<row r="{row}">{}</row>"#, cells.collect::<String>())
    };
    csv.lines().zip(1..).map(row).collect()
}
