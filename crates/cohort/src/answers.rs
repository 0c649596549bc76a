//! Some of a person's answers. Nothing here copies a trial: it only says which rows are meant.

use std::sync::Arc;

use import::{Batch, Counted, Mark, Text, Trial, Trials, Values};

/// The column that counts a part's blocks so far, over all its sessions.
pub const BLOCK: &str = "block";
/// The column that names a session.
pub const SESSION: &str = "session";

/// Some rows of one batch.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Piece {
    /// The batch.
    pub batch: Arc<Batch>,
    /// The place of its table among the [plan's](crate::Plan::tables).
    pub table: usize,
    /// The sitting that its answers come from.
    pub origin: Mark,
    /// The rows, unless it has all of them.
    rows: Option<Arc<[u32]>>,
}

impl Piece {
    pub(crate) fn whole(batch: &Arc<Batch>, table: usize) -> Self {
        Self { batch: Arc::clone(batch), table, origin: batch.origin, rows: None }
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

    /// Sorts the rows into groups, in order of key. `keys` is asked once for each piece, and gives
    /// the key of each of its rows. A row that has no key is in no group.
    pub(crate) fn sorted<K: Ord + Clone>(
        &self,
        mut keys: impl FnMut(&Sitting, &Piece) -> RowKeys<K>,
    ) -> Vec<(K, Self)> {
        let mut groups = std::collections::BTreeMap::<K, Vec<(usize, Piece)>>::new();
        for (place, sitting) in self.sittings.iter().enumerate() {
            for piece in &sitting.pieces {
                for (key, share) in keys(sitting, piece).split(piece) {
                    groups.entry(key).or_default().push((place, share));
                }
            }
        }
        let gathered = |pieces: Vec<(usize, Piece)>| {
            let sittings = pieces.chunk_by(|a, b| a.0 == b.0).map(|own| Sitting {
                name: self.sittings[own[0].0].name.clone(),
                pieces: own.iter().map(|(_, piece)| piece.clone()).collect(),
            });
            Self { sittings: sittings.collect() }
        };
        groups.into_iter().map(|(key, pieces)| (key, gathered(pieces))).collect()
    }
}

/// The group that each row of a piece belongs to.
pub(crate) enum RowKeys<K> {
    /// The same for all, if any.
    All(Option<K>),
    /// Some keys, and the place among them of each row of the batch.
    Each(Vec<K>, Vec<Option<usize>>),
}

impl<K: Clone + PartialEq> RowKeys<K> {
    /// By the level of a column, which `key` turns into a key.
    pub fn by_level(values: &Values, rows: usize, key: impl Fn(&Text) -> K) -> Self {
        match values.levels() {
            None => Self::All(None),
            Some([only]) => Self::All(Some(key(only))),
            Some(levels) => {
                let places = (0..rows).map(|row| values.place_in(row));
                Self::Each(levels.iter().map(key).collect(), places.collect())
            }
        }
    }

    fn split(self, piece: &Piece) -> Vec<(K, Piece)> {
        let shares = match self {
            Self::All(key) => Vec::from_iter(key.map(|key| (key, piece.clone()))),
            Self::Each(keys, places) => {
                let share = |(at, key)| (key, piece.keeping(|row| places[row] == Some(at)));
                keys.into_iter().enumerate().map(share).collect()
            }
        };
        shares.into_iter().filter(|(_, share)| share.count() > 0).collect()
    }
}
