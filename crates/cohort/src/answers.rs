//! Some of a person's answers. Nothing here copies a trial: it only says which rows are meant.

use std::collections::BTreeMap;
use std::sync::Arc;

use import::{Batch, Counted, Mark, Origin, Text, Trial, Trials, Values};
use serde::{Deserialize, Serialize};

/// The column that counts a part's blocks so far, over all its sessions.
pub const BLOCK: &str = "block";
/// The column that names a session.
pub const SESSION: &str = "session";
/// The column in which a dataset gives the time between sessions, in place of their dates.
pub const GAP: &str = "hours_since_last_session";

/// Some rows of one batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// The batch.
    pub batch: Arc<Batch>,
    /// The place of its table among the [plan's](crate::Plan::tables).
    pub table: usize,
    /// Where its answers come from.
    pub origin: Origin,
    pub(crate) provenance: Provenance,
    /// The rows, unless it has all of them.
    rows: Option<Arc<[u32]>>,
}

/// Who wrote the table that some rows lie in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Provenance {
    /// This program, as they were answered.
    Ours,
    /// This program, as a data file of this dataset.
    Dataset(Mark),
    /// Anybody else, so that a mapping may read the table with this mark in any way.
    Foreign { table: Mark },
}

impl Piece {
    pub(crate) fn whole(batch: &Arc<Batch>, table: usize, provenance: Provenance) -> Self {
        Self { batch: Arc::clone(batch), table, origin: batch.origin, provenance, rows: None }
    }

    /// The dataset that it lies in, if any.
    pub(crate) fn dataset(&self) -> Option<Mark> {
        if let Provenance::Dataset(dataset) = self.provenance { Some(dataset) } else { None }
    }

    pub(crate) fn is_foreign(&self) -> bool {
        matches!(self.provenance, Provenance::Foreign { .. })
    }

    /// Whether it has the columns of our trial file, as it may in a dataset too.
    pub fn is_of_trial_file(&self) -> bool {
        !self.batch.key.run.is_empty()
    }

    /// What tells its run from the person's others.
    pub(crate) fn run(&self) -> Text {
        match self.provenance {
            _ if self.is_of_trial_file() => self.batch.key.run.clone(),
            Provenance::Dataset(_) => self.origin.sitting.to_string().into(),
            _ => self.batch.stretch.to_string().into(),
        }
    }

    /// The marks by which a decision knows these answers: their origin's, and their run's, which
    /// also holds for the sessions that are still to come.
    pub(crate) fn origins(&self) -> impl Iterator<Item = Mark> {
        let has_own_run = self.is_of_trial_file() && self.provenance == Provenance::Ours;
        let run = has_own_run.then(|| Mark::of_name(self.batch.key.run.as_str()));
        self.origin.marks().into_iter().chain(run)
    }

    /// How many rows it has.
    pub fn count(&self) -> usize {
        self.rows.as_ref().map_or(self.batch.rows(), |rows| rows.len())
    }

    /// The places of its rows in the batch, in rising order.
    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.count()).map(|at| self.rows.as_ref().map_or(at, |rows| rows[at] as usize))
    }

    /// Its single trials, with the catch trials, in the order shown.
    pub fn trials(&self) -> impl Iterator<Item = Trial> + Clone {
        self.rows().filter_map(|row| self.batch.trials.get(row))
    }

    /// Its rows of counts.
    pub fn counts(&self) -> impl Iterator<Item = Counted> {
        self.rows().map_while(|row| self.batch.counts.get(row).copied())
    }

    /// Those of its rows that pass `test`.
    pub(crate) fn keeping(&self, mut test: impl FnMut(usize) -> bool) -> Self {
        let rows = Vec::from_iter(self.rows().filter(|&row| test(row)).map(|row| row as u32));
        let is_whole = rows.len() == self.batch.rows();
        Self { rows: (!is_whole).then(|| rows.into()), ..self.clone() }
    }

    /// None of its rows.
    pub(crate) fn emptied(&self) -> Self {
        Self { rows: Some(Arc::default()), ..self.clone() }
    }

    /// Its rows that are not in `other`, which is a piece of the same batch.
    pub(crate) fn without(&self, other: &Self) -> Self {
        match other.rows.as_deref() {
            None => self.emptied(),
            Some([]) => self.clone(),
            Some(rows) => self.keeping(|row| rows.binary_search(&(row as u32)).is_err()),
        }
    }

    /// Its rows that a dataset marks as excluded.
    pub(crate) fn marked_rows(&self) -> Self {
        if !self.batch.has_exclusions() {
            return self.emptied();
        }
        self.keeping(|row| self.batch.exclusion(row).is_some())
    }

    /// What its first row says in a column.
    pub(crate) fn first_value(&self, column: &str) -> Option<&str> {
        self.batch.column(column)?.of_row(self.rows().next()?).map(Text::as_str)
    }

    /// The values that a column has in its rows, unless they are too many to have been kept.
    pub(crate) fn levels<'a>(&self, values: &'a Values) -> Option<Vec<&'a Text>> {
        let levels = values.levels()?;
        if self.rows.is_none() || levels.len() == 1 {
            return Some(levels.iter().collect());
        }
        let mut is_here = vec![false; levels.len()];
        self.rows().filter_map(|row| values.place_in(row)).for_each(|at| is_here[at] = true);
        Some(levels.iter().zip(is_here).filter_map(|(level, is)| is.then_some(level)).collect())
    }

    /// What tells these very answers from any others.
    pub(crate) fn mark(&self) -> Mark {
        match self.rows {
            None => self.batch.mark,
            Some(_) => Batch::mark_of(&self.trials().collect(), &Vec::from_iter(self.counts())),
        }
    }
}

/// What one of a person's sessions is called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SessionName {
    /// As its table has it. That may be a recruiter's code, or the name of a file.
    pub label: Text,
    /// The level of `session` in a model: a name that the design gave it, or else its number among
    /// the person's sessions. There is none if nothing says which of those came first.
    pub level: Option<Text>,
    /// What it is called in whatever is shared.
    pub shared: Text,
    /// Whether anything says in which order the person's sessions came.
    pub is_ordered: bool,
    /// The hours from the end of the person's session before.
    pub gap_h: Option<f64>,
}

/// The answers that one run gave in one session.
#[derive(Clone, Debug, PartialEq)]
pub struct Sitting {
    /// The session.
    pub name: SessionName,
    /// Its answers, each once.
    pub pieces: Vec<Piece>,
}

impl Sitting {
    /// Its single trials, with the catch trials, in the order shown.
    pub fn trials(&self) -> Trials {
        let mut trials = Vec::from_iter(self.pieces.iter().flat_map(Piece::trials));
        trials.sort_by_key(|trial| trial.number());
        trials.into_iter().collect()
    }
}

/// The answers that one prior is fitted to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// Their sessions, in order.
    pub sittings: Vec<Sitting>,
}

impl Answers {
    /// Every piece of every session.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.sittings.iter().flat_map(|sitting| &sitting.pieces)
    }

    /// How many rows there are.
    pub fn count(&self) -> usize {
        self.pieces().map(Piece::count).sum()
    }

    /// The response time of each shaded trial that has one.
    pub fn response_times(&self) -> Vec<f64> {
        let shaded = self.pieces().flat_map(Piece::trials).filter(|trial| !trial.is_catch());
        shaded.filter_map(Trial::rt_ms).collect()
    }

    pub(crate) fn mark(&self) -> Mark {
        let each = self.sittings.iter().map(|sitting| sitting.pieces.iter().map(Piece::mark).sum());
        each.fold(Mark::default(), Mark::then)
    }

    /// Sorts the rows into groups, in order of key. `split` gives the shares of each piece.
    pub(crate) fn grouped<K: Ord>(
        &self,
        mut split: impl FnMut(&Sitting, &Piece) -> Vec<(K, Piece)>,
    ) -> Vec<(K, Self)> {
        let mut groups = BTreeMap::<K, Self>::new();
        for sitting in &self.sittings {
            let mut shares = BTreeMap::<K, Vec<Piece>>::new();
            for (key, share) in sitting.pieces.iter().flat_map(|piece| split(sitting, piece)) {
                if share.count() > 0 {
                    shares.entry(key).or_default().push(share);
                }
            }
            for (key, pieces) in shares {
                let share = Sitting { name: sitting.name.clone(), pieces };
                groups.entry(key).or_default().sittings.push(share);
            }
        }
        groups.into_iter().collect()
    }
}
