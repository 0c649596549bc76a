use std::ops::Range;

use experiment::Angle;
use fit::Count;
use serde::{Deserialize, Serialize};

use crate::mark::Mark;
use crate::origin::Origin;
use crate::trial::Trials;
use crate::values::Values;
use crate::{Text, cell};

/// Whose answers these are, as their table spells it. What it does not say is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key<S = Text> {
    /// The participant.
    pub participant: S,
    /// The study.
    pub study: S,
    /// The condition.
    pub condition: S,
    /// The part of the study.
    pub part: S,
    /// The session.
    pub session: S,
    /// The run. Only our trial files have one, and only their trials' numbers identify them.
    pub run: S,
    /// The shared dataset that the rows say they belong to.
    pub dataset: S,
}

impl<S> Key<S> {
    pub(crate) fn map<'a, T>(&'a self, f: impl Fn(&'a S) -> T) -> Key<T> {
        Key {
            participant: f(&self.participant),
            study: f(&self.study),
            condition: f(&self.condition),
            part: f(&self.part),
            session: f(&self.session),
            run: f(&self.run),
            dataset: f(&self.dataset),
        }
    }
}

/// One row of a table of counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counted {
    /// The direction of the marked disc's bright side.
    pub angle: Angle,
    /// The direction of the scene's light, if there was a scene.
    pub scene: Option<Angle>,
    /// The answers there.
    pub count: Count,
}

/// The rows of one table that belong to one part of one person's session. They are all trials, or
/// all counts, and are known by their place from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Whose they are.
    pub key: Key,
    /// The number of the result that they lie in, from 1, if the table holds several.
    pub result: Option<u32>,
    /// All the cells of that result, or else of the table. It stands for a person or a run that
    /// has no name, however the file is called and mapped. Our trial files need none.
    pub stretch: Mark,
    /// Where they come from.
    pub origin: Origin,
    /// What tells these very answers from any others.
    pub mark: Mark,
    /// Rows that are single trials, in order of number.
    pub trials: Trials,
    /// Rows that are counts.
    pub counts: Vec<Counted>,
    /// The first and last answer, in seconds since 1970 by the participant's clock.
    pub clock_s: Option<[f64; 2]>,
    pub(crate) lines: Vec<Range<u32>>,
    pub(crate) columns: Vec<(Text, Values)>,
    pub(crate) exclusions: Option<Box<Exclusions>>,
}

/// What a dataset's own columns say of each row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exclusions {
    pub is_excluded: Values,
    pub reason: Option<Values>,
}

impl Batch {
    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.trials.len() + self.counts.len()
    }

    /// Each row's place among all the rows of its table, which no mapping changes. Our trial files,
    /// which no mapping reads, give none.
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        self.lines.iter().cloned().flatten()
    }

    /// The same lines as stretches, each from its first to its last.
    pub fn stretches(&self) -> impl Iterator<Item = [u32; 2]> {
        self.lines.iter().map(|lines| [lines.start, lines.end - 1])
    }

    /// Its further columns that hold anything.
    pub fn columns(&self) -> impl Iterator<Item = (&Text, &Values)> {
        self.columns.iter().map(|(name, values)| (name, values))
    }

    /// The column of this name, whatever its letter case and punctuation.
    pub fn column(&self, name: &str) -> Option<&Values> {
        self.columns().find(|(known, _)| cell::same_name(known, name)).map(|(_, values)| values)
    }

    /// Whether it comes from a dataset that marks any of its rows as excluded.
    pub fn has_exclusions(&self) -> bool {
        self.exclusions.is_some()
    }

    /// The reason for which a dataset marks a row as excluded, if it does.
    pub fn exclusion(&self, row: usize) -> Option<&str> {
        let Exclusions { is_excluded, reason } = self.exclusions.as_deref()?;
        let reason = reason.as_ref().and_then(|reasons| reasons.of_row(row));
        cell::is_true(is_excluded.of_row(row)?).then(|| reason.map_or("", Text::as_str))
    }

    /// Adds a column that it lacks, with one value for all its rows.
    pub fn add_column(&mut self, name: Text, value: Text) {
        self.columns.push((name, Values::One(value)));
    }

    /// What tells some of a batch's answers from any others.
    pub fn mark_of(trials: &Trials, counts: &[Counted]) -> Mark {
        let numbers = counts.iter().flat_map(|Counted { angle, scene, count }| {
            let scene_deg = scene.map_or(-1.0, Angle::degrees);
            [angle.degrees(), scene_deg, count.convex.into(), count.trials.into()]
        });
        trials.mark().then(Mark::of_numbers(numbers))
    }
}
