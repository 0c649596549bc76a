//! All trials as a Psych-DS dataset.

use std::collections::{BTreeMap, BTreeSet};

use experiment::json::decimal;
use experiment::trial_file::COLUMNS;
use experiment::{Cell, TableWriter};

use super::dictionary::{COUNT_COLUMNS, PLAIN_COLUMNS};
use super::file::{FORMAT_VERSION, File};
use super::tables::{fact, flag, number, optional};
use crate::cohort::{Cohort, Numbering, ObserverResult};
use crate::import::{
    self, Content, EXPORT_COLUMNS, ObserverData, Row, RowReader, SessionKey, UsedRows, cell,
};

/// Where the dataset lies in an export.
pub const FOLDER: &str = "dataset/";
/// Columns of the trial file in which a comma is part of a name, and never a decimal mark.
const NAMES: [&str; 3] = ["study", "condition", "part"];

/// The plan of a dataset: a data file for each table of each session, with each trial in it once.
///
/// An analysis keeps only a few columns in memory. The dataset has them all, so it is written by
/// passing each input file through [`trials`](Self::trials) again, in any order or in parallel.
pub struct Dataset {
    /// The data files, by the name of the table that they come from.
    entries: BTreeMap<String, Vec<Entry>>,
    /// The trial file's columns that are copied.
    copied: Vec<&'static str>,
}

struct Entry {
    path: String,
    /// Whose rows they are in the table, and in the dataset.
    key: SessionKey,
    shared: SessionKey,
    id: String,
    exclusion: Option<String>,
    /// The titles and values of the facts, but for those that are copied from a trial file.
    facts: Vec<(String, String)>,
    rows: UsedRows,
}

impl Dataset {
    /// Plans the dataset of `cohort`, whose observers' trials are `observers`.
    pub fn new(observers: &[ObserverData], cohort: &Cohort) -> Self {
        let own = COLUMNS.iter().map(|column| column.name);
        let copied = own.filter(|name| !is_private(name) || cohort.analysis.uses(name));
        let mut dataset = Self { entries: BTreeMap::new(), copied: copied.collect() };
        let numbers = cohort.numbering();
        for (observer, number) in observers.iter().zip(&cohort.observers).zip(1..) {
            for entry in dataset.entries_of(observer, number, cohort, &numbers) {
                dataset.entries.entry(entry.rows.table.clone()).or_default().push(entry);
            }
        }
        dataset
    }

    fn entries_of(
        &self,
        (data, result): (&ObserverData, &ObserverResult),
        number: u32,
        cohort: &Cohort,
        numbers: &Numbering,
    ) -> Vec<Entry> {
        // Anything else may be free text, a link's parameter or a recruiter's column.
        let factors = data.facts.get("factors").map_or("", String::as_str);
        let is_kept = |name: &str| {
            let is_ours = self.copied.contains(&name) && !import::is_recorded(name);
            let of_design = name == "group" || factors.split(' ').any(|factor| factor == name);
            !["condition", "part", "participant"].contains(&name)
                && (is_ours || of_design || cohort.analysis.uses(name))
        };
        let facts = data.facts.iter().filter(|(name, _)| is_kept(name));
        let facts = facts.map(|(name, value)| (import::title_in_dataset(name), value.clone()));
        let facts = facts.chain(data.facts.get("part").map(|part| ("part".into(), part.clone())));
        let each = data.sessions.iter().flat_map(|s| s.tables.iter().map(move |rows| (s, rows)));
        let entries = each.zip(1..).map(|((session, rows), place)| {
            let key = SessionKey {
                study: data.study.clone(),
                participant: data.participant.clone(),
                condition: data.facts.get("condition").cloned().unwrap_or_default(),
                // A named column may divide a part further, so rows are matched without it.
                part: String::new(),
                session: session.label.clone(),
                run: session.run.clone(),
            };
            let is_copied = |title: &str| !key.run.is_empty() && self.copied.contains(&title);
            Entry {
                // Psych-DS allows only letters and digits here, so identifiers would collide.
                path: format!("{FOLDER}data/subject-{number:04}_part-{place}_data.csv"),
                shared: SessionKey {
                    participant: numbers.person(&key.participant).into(),
                    session: numbers.session(&key.session).into(),
                    run: numbers.run(&key.run).into(),
                    ..key.clone()
                },
                id: numbers.label(result),
                exclusion: cohort.exclusion(result).map(|reason| numbers.text(reason)),
                facts: facts.clone().filter(|(title, _)| !is_copied(title)).collect(),
                rows: rows.clone(),
                key,
            }
        });
        entries.collect()
    }

    /// Every column of any data file. This frees the trials.
    pub fn into_columns(self) -> Vec<String> {
        let mut entries: Vec<&Entry> = self.entries.values().flatten().collect();
        entries.sort_by_key(|entry| &entry.path);
        let mut seen = BTreeSet::new();
        let columns = entries.into_iter().flat_map(|entry| entry.header(&self.copied));
        columns.filter(|&name| seen.insert(name)).map(String::from).collect()
    }

    /// How many data files there are to be. Fewer means that an input changed after it was read.
    pub fn data_files(&self) -> usize {
        self.entries.values().map(Vec::len).sum()
    }

    /// Gives `emit` the data files that come from one input, named as it was for [`import::read`].
    pub fn trials(&self, name: &str, bytes: &[u8], emit: &mut dyn FnMut(File)) {
        import::each_table(name, bytes, &mut |name, table| {
            let (Some(entries), Ok(table)) = (self.entries.get(name), table) else { return };
            let (plain, ours): (Vec<_>, Vec<_>) =
                entries.iter().partition(|e| e.key.run.is_empty());
            plain.into_iter().for_each(|entry| emit(entry.write_plain()));
            if !ours.is_empty() {
                copy_trial_file(table, &ours, &self.copied, emit);
            }
        });
    }
}

impl Entry {
    fn header(&self, copied: &[&'static str]) -> Vec<&str> {
        let mut header: Vec<&str> = match (self.key.run.is_empty(), self.rows.counts.is_empty()) {
            (false, _) => copied.into(),
            (true, true) => PLAIN_COLUMNS.into(),
            (true, false) => COUNT_COLUMNS.into(),
        };
        header.extend(self.facts.iter().map(|(title, _)| title.as_str()).chain(EXPORT_COLUMNS));
        header
    }

    /// The cells that end every row.
    fn tail(&self) -> impl Iterator<Item = Cell<'_>> {
        let reason = Cell::Text(self.exclusion.as_deref().unwrap_or(""));
        let export = [Cell::Text(&self.id), flag(self.exclusion.is_some()), reason];
        self.facts.iter().map(|(_, value)| fact(value)).chain(export)
    }

    /// The data file of a minimal or mapped table, all of which is in memory.
    fn write_plain(&self) -> File {
        let SessionKey { study, participant, condition, session, .. } = &self.shared;
        let mut table = TableWriter::new(self.header(&[]));
        let mut row = |cells: &[Cell]| {
            let key = [study, participant, condition, session].map(|text| Cell::Text(text));
            let head = [number(FORMAT_VERSION.into())].into_iter().chain(key);
            table.row(head.chain(cells.iter().cloned()).chain(self.tail()));
        };
        for trial in self.rows.trials.iter() {
            let (place, angle) = (number(trial.number.into()), number(trial.angle().degrees()));
            row(&[place, angle, Cell::Text(trial.response().name()), optional(trial.rt_ms())]);
        }
        for (angle, count) in &self.rows.counts {
            row(&[angle.degrees(), count.convex.into(), count.trials.into()].map(number));
        }
        data_file(&self.path, table)
    }
}

/// Whether a recruiter could tell from one of our own columns who someone is, as from the clock.
fn is_private(column: &str) -> bool {
    column.starts_with("prolific_") || column.ends_with("unix_time_s")
}

/// The Psych-DS validator would take a byte-order mark for part of the first column's name.
fn data_file(path: &str, table: TableWriter) -> File {
    File::new(path, table.finish().trim_start_matches('\u{feff}').into())
}

/// A data file that is being filled from the rows of a trial file.
struct Copy<'a> {
    entry: &'a Entry,
    table: Option<TableWriter>,
    /// Which of the entry's trials are still to come.
    wanted: Vec<bool>,
    remaining: usize,
}

fn copy_trial_file(
    table: &mut dyn RowReader,
    entries: &[&Entry],
    copied: &[&'static str],
    emit: &mut dyn FnMut(File),
) {
    let mut copies = BTreeMap::<&str, Vec<Copy>>::new();
    for &entry in entries {
        let remaining = entry.rows.trials.len();
        let copy = Copy { entry, table: None, wanted: vec![true; remaining], remaining };
        copies.entry(&entry.key.run).or_default().push(copy);
    }
    let mut columns = Columns::default();
    // A table that no longer reads leaves its data files unfinished, and so not emitted.
    let _ = import::scan(table, None, &mut |row, content| {
        let (Content::Trial(trial), key) = (content, row.key()) else { return Ok(()) };
        for copy in copies.get_mut(key.run).into_iter().flatten() {
            let Entry { key: own, shared, rows, path, .. } = copy.entry;
            let found = rows.trials.binary_search_by_key(&trial.number, |kept| kept.number).ok();
            let Some(at) = found.filter(|&at| copy.wanted[at] && rows.trials[at] == trial) else {
                continue;
            };
            if own.map(String::as_str) == (SessionKey { part: "", ..key }) {
                let table =
                    copy.table.get_or_insert_with(|| TableWriter::new(copy.entry.header(copied)));
                table.row(columns.cells(row, copied, shared).chain(copy.entry.tail()));
                (copy.wanted[at], copy.remaining) = (false, copy.remaining - 1);
                if let Some(table) = copy.table.take_if(|_| copy.remaining == 0) {
                    emit(data_file(path, table));
                }
            }
        }
        Ok(())
    });
}

/// Where the trial file's columns lie in a table whose user may have moved or removed some.
#[derive(Default)]
struct Columns {
    header: csv::StringRecord,
    sources: Vec<Source>,
}

/// Where a copied cell comes from.
#[derive(Clone, Copy)]
enum Source {
    Participant,
    Run,
    Absent,
    /// This place, in which a comma is part of a name.
    Name(usize),
    /// This place, in which a number may have been respelled.
    Value(usize),
}

impl Columns {
    fn cells<'a>(
        &'a mut self,
        row: Row<'a>,
        copied: &[&str],
        key: &'a SessionKey,
    ) -> impl Iterator<Item = Cell<'a>> {
        if self.header.as_slice() != row.header().as_slice() {
            self.header = row.header().clone();
            self.sources = copied.iter().map(|name| self.source_of(name)).collect();
        }
        self.sources.iter().map(move |&source| match source {
            Source::Participant => Cell::Text(&key.participant),
            Source::Run => Cell::Text(&key.run),
            Source::Absent => Cell::Text(""),
            Source::Name(at) => Cell::Text(cell::text(row.cells, at)),
            Source::Value(at) => {
                let text = cell::text(row.cells, at);
                let respelled = text.bytes().any(|byte| matches!(byte, b',' | b'-'));
                let value = respelled.then(|| cell::number(text)).flatten();
                value.map_or(Cell::Text(text), |value| Cell::Plain(decimal(value)))
            }
        })
    }

    fn source_of(&self, name: &str) -> Source {
        match (name, self.header.iter().position(|title| cell::same_name(title, name))) {
            ("participant", _) => Source::Participant,
            ("run", _) => Source::Run,
            (_, None) => Source::Absent,
            (_, Some(at)) if NAMES.contains(&name) => Source::Name(at),
            (_, Some(at)) => Source::Value(at),
        }
    }
}
