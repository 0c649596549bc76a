//! A batch whose rows are still being read.

use std::ops::Range;

use crate::batch::{Batch, Counted, Exclusions, Key};
use crate::limits::{MAX_BLOCKS, MAX_LEVELS};
use crate::origin::Origin;
use crate::row::Row;
use crate::titles::{IS_EXCLUDED, WHY_EXCLUDED};
use crate::trial::Trial;
use crate::values::{Few, Values};
use crate::{Text, cell};

/// A [`Batch`] that may still grow.
#[derive(Default)]
pub struct GrowingBatch {
    pub key: Key,
    pub result: u32,
    pub trials: Vec<Trial>,
    pub counts: Vec<Counted>,
    /// The origin that a dataset's row declares.
    pub declared_origin: Option<Origin>,
    clock_s: Option<[f64; 2]>,
    lines: Vec<Range<u32>>,
    columns: Vec<(Text, Few)>,
    /// The number of the header above the row before, and that row's serial.
    header: u32,
    serial: u64,
    /// That row's further cells, from left to right.
    watched: Vec<Watched>,
}

/// A further column's latest cell. Most never change, so only a change is looked into.
struct Watched {
    /// Its place in the row, and among the batch's columns.
    at: usize,
    column: usize,
    text: String,
    /// Whether the column has too many values to be kept.
    is_full: bool,
}

impl GrowingBatch {
    pub fn new(key: Key, result: u32, declared_origin: Option<Origin>) -> Self {
        Self { key, result, declared_origin, ..Self::default() }
    }

    /// Notes the rest of the row that was last added, and says how many columns are new.
    pub fn record(&mut self, row: Row) -> usize {
        let (index, before) = (self.trials.len() + self.counts.len() - 1, self.columns.len());
        let mut unchanged_from = row.cells.unchanged_since(self.serial);
        if self.header != row.context.header {
            self.follow_header(row, index);
            unchanged_from = usize::MAX;
        }
        self.serial = row.cells.serial();
        for cell in self.watched.iter_mut().take_while(|cell| cell.at < unchanged_from) {
            let now = row.cells.get(cell.at);
            // An empty string points nowhere, which makes a vectorised `memcmp` very slow.
            if cell.is_full || now.len() == cell.text.len() && (now.is_empty() || now == cell.text)
            {
                continue;
            }
            now.clone_into(&mut cell.text);
            let (name, values) = &mut self.columns[cell.column];
            values.change(index, cell::label(now));
            cell.is_full = values.count() > most_levels(name);
        }
        self.locate(row);
        self.columns.len() - before
    }

    /// Notes when the row was answered or, if it is not ours, where it stands.
    fn locate(&mut self, row: Row) {
        if row.layout.trial_file.is_some() {
            if let Some(now) = row.clock_s() {
                let [first, last] = self.clock_s.unwrap_or([now; 2]);
                self.clock_s = Some([first.min(now), last.max(now)]);
            }
            return;
        }
        match self.lines.last_mut() {
            Some(lines) if lines.end == row.line => lines.end += 1,
            _ => self.lines.push(row.line..row.line + 1),
        }
    }

    /// Watches the columns of the header above `row`. Any that it lacks are empty from `index` on.
    fn follow_header(&mut self, row: Row, index: usize) {
        self.columns.iter_mut().for_each(|(_, values)| values.change(index, ""));
        self.watched.clear();
        for (place, (name, at)) in row.layout.further.iter().enumerate() {
            let column = self.place_of(name, place);
            let is_full = self.columns[column].1.count() > most_levels(name);
            self.watched.push(Watched { at: *at, column, text: String::new(), is_full });
        }
        self.watched.sort_by_key(|cell| cell.at);
        self.header = row.context.header;
    }

    /// The place of a column, which is nearly always the `usual` one.
    fn place_of(&mut self, name: &Text, usual: usize) -> usize {
        if self.columns.get(usual).is_some_and(|(known, _)| known == name) {
            return usual;
        }
        // A header has each name once, so only an earlier header can have had this one.
        if self.header > 0
            && let Some(place) = self.columns.iter().position(|(known, _)| known == name)
        {
            return place;
        }
        self.columns.push((name.clone(), Few::default()));
        self.columns.len() - 1
    }

    /// The batch, which is still to be told its result, its stretch and its origin.
    pub fn finish(mut self) -> Batch {
        // A spreadsheet may have sorted a trial file.
        if !self.trials.is_sorted_by_key(|trial| trial.number()) {
            self.sort();
        }
        self.add_side();
        let mut columns = Vec::new();
        for (name, values) in self.columns {
            let most = most_levels(&name);
            columns.extend(values.finish(most).map(|values| (name, values)));
        }
        let exclusions = take_exclusions(&mut columns);
        columns.shrink_to_fit();
        let trials = self.trials.into_iter().collect();
        Batch {
            key: self.key,
            mark: Batch::mark_of(&trials, &self.counts),
            trials,
            counts: self.counts,
            clock_s: self.clock_s,
            lines: self.lines,
            columns,
            exclusions,
            ..Batch::default()
        }
    }

    fn sort(&mut self) {
        let mut order = Vec::from_iter(0..self.trials.len());
        order.sort_by_key(|&row| (self.trials[row].number(), self.trials[row].outcome()));
        self.trials = order.iter().map(|&row| self.trials[row]).collect();
        for (_, values) in &mut self.columns {
            *values = std::mem::take(values).reordered(&order);
        }
    }

    /// Adds the half of the display that the marked figure was in, unless the table has its own.
    fn add_side(&mut self) {
        let column = |name| self.columns.iter().find(|(known, _)| cell::same_name(known, name));
        let positions = column("position").filter(|_| column("side").is_none());
        let sides = positions.and_then(|(_, positions)| positions.renamed(side_of));
        self.columns.extend(sides.map(|sides| ("side".into(), sides)));
    }
}

/// Takes a dataset's own two columns from among the user's. They are kept if any row is excluded.
fn take_exclusions(columns: &mut Vec<(Text, Values)>) -> Option<Box<Exclusions>> {
    let mut take = |title| {
        let place = columns.iter().position(|(name, _)| name == title)?;
        Some(columns.remove(place).1)
    };
    let reason = take(WHY_EXCLUDED);
    let is_excluded = take(IS_EXCLUDED)?;
    let has_any = is_excluded.levels()?.iter().any(|value| cell::is_true(value));
    has_any.then(|| Box::new(Exclusions { is_excluded, reason }))
}

fn side_of(position: &str) -> Option<&str> {
    let side = position.strip_prefix("top_").or(position.strip_prefix("bottom_"))?;
    ["left", "right"].contains(&side).then_some(side)
}

fn most_levels(column: &str) -> usize {
    if column == "block" { MAX_BLOCKS } else { MAX_LEVELS }
}
