//! A session whose rows are still being read.

use experiment::Angle;
use fit::Count;

use super::cell;
use super::facts::Facts;
use super::levels::Levels;
use super::row::Row;
use super::table::{SessionKey, SessionRows};
use super::trial::TrialRow;

/// [`SessionRows`] that may still grow.
#[derive(Default)]
pub struct GrowingSession {
    pub key: SessionKey,
    pub trials: Vec<TrialRow>,
    pub counts: Vec<(Angle, Count)>,
    result: u32,
    exclusion: Option<String>,
    columns: Vec<(String, Levels)>,
    /// The number of the header above the row before, and that row's further cells.
    header: u32,
    cells: Vec<Watched>,
}

/// A further column's latest cell. Most never change, so only a change is looked into.
struct Watched {
    /// Its place in the row, and among the session's columns.
    at: usize,
    column: usize,
    text: String,
}

impl GrowingSession {
    pub fn new(key: SessionKey, result: u32, exclusion: Option<String>) -> Self {
        Self { key, result, exclusion, ..Self::default() }
    }

    /// Notes the further columns of the row last added, and says how many are new.
    pub fn record(&mut self, row: Row) -> usize {
        let (index, before) = (self.trials.len() + self.counts.len() - 1, self.columns.len());
        if self.header != row.context.header {
            self.follow_header(row, index);
        }
        for Watched { at, column, text } in &mut self.cells {
            let now = row.cells.get(*at).unwrap_or("");
            // An empty string points nowhere, which makes a vectorised `memcmp` very slow.
            if now.len() != text.len() || !now.is_empty() && now != text {
                now.clone_into(text);
                self.columns[*column].1.change(index, cell::label(row.cells, *at));
            }
        }
        self.columns.len() - before
    }

    /// Watches the columns of the header above `row`. Any that it lacks are empty from `index` on.
    fn follow_header(&mut self, row: Row, index: usize) {
        let columns = &mut self.columns;
        columns.iter_mut().for_each(|(_, levels)| levels.change(index, ""));
        let watch = |(place, (name, at)): (usize, &(String, usize))| {
            // The columns keep their places, unless the header is of another kind.
            let usual = columns.get(place).is_some_and(|(known, _)| known == name).then_some(place);
            let known = usual.or_else(|| columns.iter().position(|(known, _)| known == name));
            let column = known.unwrap_or_else(|| {
                columns.push((name.clone(), Levels::default()));
                columns.len() - 1
            });
            Watched { at: *at, column, text: String::new() }
        };
        self.cells = row.layout.facts.iter().enumerate().map(watch).collect();
        self.header = row.context.header;
    }

    pub fn finish(self) -> SessionRows {
        let Self { key, result, exclusion, columns, trials, counts, .. } = self;
        let mut facts = Facts::new();
        columns.iter().for_each(|(name, levels)| levels.summarise(name, &mut facts));
        let varying = columns.into_iter().filter(|(_, levels)| levels.are_few()).collect();
        let mut order = Vec::from_iter(0..trials.len() + counts.len());
        order.sort_by_key(|&row| {
            let trial = trials.get(row).map(|trial| (trial.number, trial.outcome()));
            let count =
                counts.get(row).map(|(angle, n)| (angle.degrees().to_bits(), n.convex, n.trials));
            (trial, count)
        });
        let trials = trials.into_iter().collect();
        let (result, undivided) = (Some(result), None);
        SessionRows { key, result, exclusion, facts, varying, undivided, trials, counts }
            .select(&order)
    }
}
