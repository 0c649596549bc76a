//! Files as they really arrive give the same answers as clean ones, or a clear refusal.

#![allow(clippy::unwrap_used)]

mod archives;
mod mappings;
mod mutation;
mod other_tools;
mod people;
mod results;
#[path = "../../../../tests/support/mod.rs"]
mod support;
mod variants;

use std::io::{Cursor, Write};

use import::{Batch, Mapping, Problem, Reason, Source, Table, Trial};
use zip::write::SimpleFileOptions;

/// A simulated run of two sessions of 12 trials, in version 1 of the trial file.
const TRIALS: &str = include_str!("../../../../tests/fixtures/import/trials-v1.csv");
const MAPPING: &str = include_str!("../../../../tests/fixtures/import/mapping-v1.json");
const MINIMAL: &str = "participant,angle_deg,response\np1,22.5,convex\np1,202.5,concave\n";

fn mapping() -> Mapping {
    Mapping::from_json(MAPPING).unwrap()
}

/// The first table in a file.
fn read_as(name: &str, bytes: impl AsRef<[u8]>, mappings: &[Mapping]) -> Table {
    Source::read(name, Ok(bytes.as_ref()), mappings).tables.remove(0)
}

fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_as("file", bytes, &[])
}

fn through(mapping: &Mapping, bytes: impl AsRef<[u8]>) -> Table {
    read_as("file", bytes, std::slice::from_ref(mapping))
}

fn fixture_bytes(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A simulated file in some other tool's layout, or a mapping for one.
fn fixture(name: &str) -> String {
    String::from_utf8(fixture_bytes(&format!("import/tools/{name}"))).unwrap()
}

fn saved(name: &str) -> Mapping {
    Mapping::from_json(&fixture(&format!("{name}.mapping.json"))).unwrap()
}

/// Why a table was refused, as the user reads it.
fn refusal(table: &Table) -> String {
    table.error.as_ref().expect("the file is refused").to_string()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    refusal(&read(bytes))
}

/// How many rows gave answers.
fn used(table: &Table) -> usize {
    table.batches.iter().map(|batch| batch.rows()).sum()
}

fn whose(batch: &Batch) -> String {
    match (&*batch.key.participant, batch.result) {
        ("", None) => "nobody".into(),
        ("", Some(result)) => format!("result {result}"),
        (participant, _) => participant.into(),
    }
}

/// Each batch, as "participant: rows".
fn batches(table: &Table) -> Vec<String> {
    table.batches.iter().map(|batch| format!("{}: {}", whose(batch), batch.rows())).collect()
}

fn trials(table: &Table) -> impl Iterator<Item = Trial> {
    table.batches.iter().flat_map(|batch| batch.trials.iter())
}

/// Each trial, as "participant angle response".
fn answers(table: &Table) -> Vec<String> {
    let mut answers = Vec::new();
    for batch in &table.batches {
        for trial in batch.trials.iter() {
            let (angle, response) = (trial.angle().degrees(), trial.response().name());
            answers.push(format!("{} {angle} {response}", whose(batch)));
        }
    }
    answers
}

/// What the first row of the first batch says in a further column.
fn fact<'a>(table: &'a Table, column: &str) -> &'a str {
    table.batches[0].column(column).unwrap().of_row(0).unwrap()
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
