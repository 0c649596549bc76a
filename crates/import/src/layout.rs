//! Which column of a table holds what, as its header says.

use std::collections::HashSet;

use crate::cells::Cells;
use crate::error::Problem;
use crate::header::Header;
use crate::limits::{self, MAX_COLUMNS};
use crate::mapping::{Choice, Mapping, TimeUnit};
use crate::table::TableKind;
use crate::{Text, cell};

/// The places of the columns that are read. A place past the last stands for an empty column.
#[derive(Debug, Default)]
pub struct Layout<'m> {
    pub header: Cells,
    pub kind: TableKind,
    pub mapping: Option<&'m Mapping>,
    /// What the answers mean, if the table is another tool's.
    pub choice: Option<&'m Choice>,
    pub participant: Option<usize>,
    pub study: Option<usize>,
    pub session: Option<usize>,
    pub condition: Option<usize>,
    pub part: Option<usize>,
    pub further: Vec<(Text, usize)>,
    pub angle: usize,
    pub scene: Option<usize>,
    /// The response or, in a table of counts, the convex answers.
    pub answer: usize,
    /// The trials, in a table of counts.
    pub trials: Option<usize>,
    pub trial_kind: Option<usize>,
    pub shape: Option<usize>,
    pub counterbalance: Option<usize>,
    pub rt: Option<(usize, TimeUnit)>,
    pub filters: Vec<usize>,
    pub trial_file: Option<TrialFile>,
    /// The trial's number, if this program wrote it. Elsewhere it may start again in each block.
    pub number: Option<usize>,
    pub dataset: Option<usize>,
    pub origin: Option<usize>,
}

/// Columns that mean what we take them to mean only in our own trial file. Elsewhere, `run` may be
/// a stretch of a session.
#[derive(Clone, Copy, Debug)]
pub struct TrialFile {
    pub version: usize,
    pub run: usize,
    pub interruptions: Option<usize>,
    pub key_check: Option<usize>,
    pub screen_check: Option<usize>,
    pub clock: Option<usize>,
}

impl<'m> Layout<'m> {
    /// The layout that `row` announces, or `None` if it is not a header.
    pub fn under(row: &Cells, mappings: &[&'m Mapping]) -> Result<Option<Self>, Problem> {
        limits::check(row.len() as u64, MAX_COLUMNS, "columns")?;
        let header = Header(row);
        if header.is_of_results() {
            return Err(Problem::Unrelated);
        }
        if let Some(mapping) = header.choose(mappings)? {
            return header.mapped(mapping, |name| header.require(name)).map(Some);
        }
        header.has_our_names().then(|| header.own()).transpose()
    }

    /// The layout of a table whose first trial is `row`, if a mapping names columns by their place.
    pub fn without_header(row: &Cells, mappings: &[&'m Mapping]) -> Result<Option<Self>, Problem> {
        let numbers = Cells::from_iter((1..=row.len()).map(|place| place.to_string()));
        let header = Header(&numbers);
        let Some(mapping) = header.choose(mappings)? else { return Ok(None) };
        let layout = header.mapped(mapping, |name| header.require(name))?;
        let [angle, answer] = [layout.angle, layout.answer].map(|at| cell::value(row.get(at)));
        let is_answer = layout.choice.is_some_and(|choice| choice.shape_of(answer).is_some());
        Ok((is_answer && cell::number(angle).is_some()).then_some(layout))
    }

    /// As [`under`](Self::under), further down. The result of a questionnaire, or of someone who
    /// left before the trials, has a header without the angle and the answer.
    pub fn successor(
        &self,
        row: &Cells,
        mappings: &[&'m Mapping],
    ) -> Result<Option<Self>, Problem> {
        match (Self::under(row, mappings)?, self.mapping) {
            (None, Some(mapping)) if self.choice.is_some() && self.resembles(row) => {
                let header = Header(row);
                header.mapped(mapping, |name| Ok(header.find(name)?.unwrap_or(row.len()))).map(Some)
            }
            (next, _) => Ok(next),
        }
    }

    /// Whether `row` holds only names, and either the participant's column or mostly known ones.
    fn resembles(&self, row: &Cells) -> bool {
        if row.len() < 2 || row.iter().any(|name| name.is_empty() || cell::number(name).is_some()) {
            return false;
        }
        let known: HashSet<&str> = self.header.iter().collect();
        let shared = HashSet::<&str>::from_iter(row.iter().filter(|name| known.contains(name)));
        let participant = self.participant.map(|at| self.header.get(at));
        participant.is_some_and(|name| shared.contains(name)) || 2 * shared.len() > row.len()
    }
}
