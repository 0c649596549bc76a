//! What some answers are known by in a shared dataset, which has neither their names nor their file.

use std::fmt;
use std::str::FromStr;

use experiment::Shape;
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Counted};
use crate::mark::{Mark, NotAMark};

/// Where a batch's answers come from. A dataset declares it, so that they are known for a copy.
///
/// Either mark is enough. The first stays when a table grows by another session, and the second
/// when another mapping sorts the same rows into other conditions or sessions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Their sitting.
    pub sitting: Mark,
    /// All of their person's answers in their table.
    pub whole: Mark,
}

impl Origin {
    /// Both marks.
    pub fn marks(self) -> [Mark; 2] {
        [self.sitting, self.whole]
    }

    /// Of a session of one of our own runs, whose name is random.
    pub(crate) fn of_run(run: &str, session: &str) -> Self {
        Mark::of_name(format!("{run}\n{session}")).into()
    }
}

impl From<Mark> for Origin {
    fn from(sitting: Mark) -> Self {
        Self { sitting, whole: sitting }
    }
}

/// The mark of some batches' answers, in the order of their table's rows. It takes each angle's
/// distance from the one before, so it stays the same if a mapping turns or mirrors them all.
pub fn mark_of_answers(batches: &[&Batch]) -> Mark {
    let mut rows = Vec::new();
    for batch in batches {
        let trials = batch.trials.iter().map(|trial| {
            let is_convex = u8::from(trial.response() == Shape::Convex);
            (trial.angle(), [is_convex.into(), trial.rt_ms().unwrap_or(-1.0)])
        });
        let counts = batch.counts.iter().map(|&Counted { angle, count, .. }| {
            (angle, [count.convex.into(), count.trials.into()])
        });
        // A trial file has no lines, and is in order already.
        rows.extend(batch.lines().chain(std::iter::repeat(0)).zip(trials.chain(counts)));
    }
    rows.sort_by_key(|&(line, _)| line);
    let mut before = None;
    Mark::of_numbers(rows.into_iter().flat_map(|(_, (angle, [first, second]))| {
        let step_deg = angle.degrees_from(before.replace(angle).unwrap_or(angle));
        [(step_deg * 10.0).abs().round(), first, second]
    }))
}

/// As a dataset's cell gives it.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.sitting.in_cell())?;
        if self.whole == self.sitting { Ok(()) } else { write!(f, "-{}", self.whole) }
    }
}

impl FromStr for Origin {
    type Err = NotAMark;

    fn from_str(cell: &str) -> Result<Self, NotAMark> {
        let (sitting, whole) = cell.split_once('-').unwrap_or((cell, cell));
        Ok(Self { sitting: sitting.parse()?, whole: whole.parse()? })
    }
}
