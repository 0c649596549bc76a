//! Our own trial file: a header, and one row for each answered trial.

mod column;
mod columns;
mod own_columns;

use std::ops::Range;

use crate::run::Run;
use crate::step::Answered;
use crate::table::TableWriter;
pub use column::{Column, Scope, Sharing, Unit};
pub use columns::{COLUMNS, FORMAT_VERSION, PLAIN_COLUMNS};
use columns::{PLAIN, RunAt, WRITERS};
use own_columns::{OwnColumn, Source, own_columns};

/// The trial file of every answer in `run`.
pub fn write(run: &Run) -> String {
    write_range(run, 0..run.answers().len())
}

/// The trial file of some of the answers in `run`.
pub fn write_range(run: &Run, answers: Range<usize>) -> String {
    write_rows(run, &run.answers()[answers])
}

pub(crate) fn write_rows<'a>(run: &'a Run, rows: impl IntoIterator<Item = &'a Answered>) -> String {
    let mut own = Vec::new();
    for column in (1..=run.sessions()).flat_map(|session| own_columns(run.study_of(session))) {
        if own.iter().all(|known: &OwnColumn| known.name != column.name) {
            own.push(column);
        }
    }
    let factors = own.iter().filter(|column| column.source == Source::Factor);
    let factors = &factors.map(|column| &*column.name).collect::<Vec<_>>().join(" ");
    let has_scene = (1..=run.sessions()).any(|session| run.study_of(session).has_scene());
    let writers = if has_scene { WRITERS } else { &WRITERS[..PLAIN] };
    let names = writers.iter().map(|&(name, _)| name);
    let mut table = TableWriter::new(
        names.map(|name| name as &str).chain(own.iter().map(|column| &*column.name)),
    );
    for row in rows {
        let run = RunAt { whole: run, session: row.session, part: row.part, factors };
        let cells = writers.iter().map(|(_, write)| write(run, row));
        table.row(cells.chain(own.iter().map(|column| column.cell(run, row))));
    }
    table.finish()
}

/// A file name without its extension, made of `parts`, that is safe on every system. Letters of
/// every script stay.
pub fn file_stem(parts: &[&str]) -> String {
    let stems: Vec<String> = parts.iter().map(|part| file_name_part(part)).collect();
    stems.join("_")
}

fn file_name_part(text: &str) -> String {
    let safe = |c| match c {
        '0'..='9' | 'A'..='Z' | 'a'..='z' => c,
        // Among these are the marks that are invisible, or that turn the text round.
        ..='\u{bf}' | '\u{61c}' | '\u{2000}'..='\u{206f}' | '\u{feff}' => '-',
        _ => c,
    };
    let mut part: String = text.chars().map(safe).take(40).collect();
    // File systems allow 255 bytes for a whole name.
    part.truncate(part.floor_char_boundary(72));
    part
}

/// The name under which a browser saves the trial file of `run`.
pub fn name(run: &Run) -> String {
    file_stem(&[&run.study().id, &run.header().participant, &run.header().run]) + ".csv"
}
