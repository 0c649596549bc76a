//! Stored parcels, put back together as trial files.

use std::collections::{BTreeMap, HashMap, HashSet};

use csv::StringRecord;
use experiment::trial_file::file_stem;
use experiment::{Cell, TableWriter, unguarded};
use rusqlite::{Connection, params};

use crate::rows::Rows;

/// A longer run goes on in another file, which bounds memory and keeps each file readable.
const FILE_BYTES: usize = 25_000_000;

/// One run's trials, ready to save.
pub struct TrialFile {
    /// A name that is safe on every system.
    pub name: String,
    /// The file.
    pub csv: String,
    /// Its rows.
    pub trials: usize,
}

/// Rows with the same columns, by session and trial.
struct Table {
    header: StringRecord,
    rows: BTreeMap<(u32, usize), StringRecord>,
}

/// A run's files as they are put together.
#[derive(Default)]
struct Assembly {
    /// The id of the last parcel that was read.
    last: i64,
    seen: HashSet<(u32, usize)>,
}

/// Hands `save` the files of each run that has trials. No query is open meanwhile, so a slow
/// download holds nothing up.
///
/// If a new release changed a run's columns, its later trials go in a second file.
pub fn for_each(
    database: &Connection,
    mut save: impl FnMut(TrialFile) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut query = database.prepare("SELECT study, participant, name FROM runs ORDER BY id")?;
    let runs = query.query_map([], |row| row.try_into())?;
    let runs: Vec<(String, String, String)> = runs.collect::<Result<_, _>>()?;
    for (study, participant, run) in runs {
        let (mut assembly, mut number) = (Assembly::default(), 0);
        while let Some(tables) = assembly.next_tables(database, &run)? {
            for table in tables.into_iter().filter(|table| !table.rows.is_empty()) {
                number += 1;
                let name = file_name(&study, &participant, &run, number);
                save(TrialFile { name, csv: table.to_csv(), trials: table.rows.len() })?;
            }
        }
    }
    Ok(())
}

/// `STUDY_PARTICIPANT_RUN.csv`, and `…_2.csv` after it. The run always comes third and no two runs
/// have one name, so no two files have.
fn file_name(study: &str, participant: &str, run: &str, number: u32) -> String {
    let later = if number > 1 { format!("_{number}") } else { String::new() };
    format!("{}_{}_{run}{later}.csv", file_stem(&[study]), file_stem(&[participant]))
}

/// The run in a name that [`file_name`] made.
pub fn run_of(file_name: &str) -> Option<&str> {
    file_name.strip_suffix(".csv")?.split('_').nth(2)
}

impl Assembly {
    /// The trials in the run's next [`FILE_BYTES`], if there is any more. Of each the first copy
    /// stays, and a later one only fills its empty cells.
    fn next_tables(
        &mut self,
        database: &Connection,
        run: &str,
    ) -> anyhow::Result<Option<Vec<Table>>> {
        let mut query = database.prepare_cached(
            "SELECT parcels.id, session, trials FROM runs JOIN parcels ON run = runs.id
             WHERE name = ? AND parcels.id > ? ORDER BY parcels.id",
        )?;
        let mut parcels = query.query(params![run, self.last])?;
        let (mut tables, mut places) = (Vec::new(), HashMap::<Vec<String>, _>::new());
        let mut bytes = 0;
        while bytes < FILE_BYTES
            && let Some(parcel) = parcels.next()?
        {
            let (session, trials) = (parcel.get(1)?, parcel.get_ref(2)?.as_str()?);
            (self.last, bytes) = (parcel.get(0)?, bytes + trials.len());
            let rows = Rows::new(trials)?;
            let header = rows.header.iter().map(String::from).collect();
            let place = *places.entry(header).or_insert_with(|| {
                tables.push(Table { header: rows.header.clone(), rows: BTreeMap::new() });
                tables.len() - 1
            });
            let later_header = rows.header.clone();
            rows.for_each(|trial, named, cells| {
                // In a version 1 database, a run may have inherited the parcels of a deleted one.
                if named != run {
                    return Ok(());
                }
                let key = (session, trial);
                if self.seen.insert(key) {
                    // A clone would be as large as the longest row so far.
                    let mut row = StringRecord::with_capacity(cells.as_slice().len(), cells.len());
                    row.extend(cells);
                    tables[place].rows.insert(key, row);
                } else {
                    tables.iter_mut().for_each(|table| table.fill(key, &later_header, cells));
                }
                Ok(())
            })?;
        }
        Ok((bytes > 0).then_some(tables))
    }
}

impl Table {
    /// Fills the empty cells of the row at `key`, if it is here, from a later copy under `header`.
    fn fill(&mut self, key: (u32, usize), header: &StringRecord, copy: &StringRecord) {
        let Some(row) = self.rows.get_mut(&key) else { return };
        let later: HashMap<_, _> = header.iter().zip(copy).collect();
        let filled = self.header.iter().zip(&*row).map(|(name, cell)| match cell {
            "" => later.get(name).copied().unwrap_or(""),
            kept => kept,
        });
        *row = filled.collect();
    }

    fn to_csv(&self) -> String {
        let mut table = TableWriter::new(self.header.iter().map(unguarded));
        for row in self.rows.values() {
            table.row(row.iter().map(harmless));
        }
        table.finish()
    }
}

/// A sender's cell, which cannot be trusted to have been guarded against spreadsheets.
fn harmless(cell: &str) -> Cell<'_> {
    let negative_number = cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite);
    if negative_number { Cell::Plain(cell.into()) } else { Cell::Text(unguarded(cell)) }
}
