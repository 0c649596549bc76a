//! What the rows that are not trials say of people, such as the replies to a form.

use std::collections::{BTreeMap, BTreeSet};

use crate::batch::Batch;
use crate::row::Row;
use crate::{Text, cell};

/// What such rows say, by the participant that they name and the result that they lie in.
#[derive(Default)]
pub struct RowsApart(BTreeMap<(Text, u32), Stated>);

/// The value of each column, or none where the rows disagree.
#[derive(Default)]
struct Stated(BTreeMap<Text, Option<Text>>);

impl Stated {
    fn add(&mut self, column: &Text, said: Option<&str>) {
        let known = self.0.entry(column.clone()).or_insert_with(|| said.map(Text::from));
        let agrees = known.as_deref().zip(said).is_some_and(|(a, b)| cell::same_value(a, b));
        if !agrees {
            *known = None;
        }
    }

    /// Gives `batch` the columns that it lacks.
    fn fill(&self, batch: &mut Batch) {
        for (column, value) in &self.0 {
            if let Some(value) = value.as_ref().filter(|_| batch.column(column).is_none()) {
                batch.add_column(column.clone(), value.clone());
            }
        }
    }
}

impl RowsApart {
    /// Notes a row, and says how many of its columns are new for its participant and result.
    pub fn learn(&mut self, row: Row, participant: &str) -> usize {
        let mut given = row.further().filter(|(_, value)| !value.is_empty()).peekable();
        if given.peek().is_none() || row.layout.trial_file.is_some() {
            return 0;
        }
        let stated = self.0.entry((participant.into(), row.context.result)).or_default();
        let before = stated.0.len();
        given.for_each(|(column, value)| stated.add(column, Some(value)));
        stated.0.len() - before
    }

    /// Gives each batch what its participant's other rows say, and what unnamed rows say in a result
    /// that holds nobody else. The identifiers in `nobody` do not hold from one result to the next.
    pub fn add_to(&self, batches: &mut [Batch], nobody: &BTreeSet<Text>) {
        let people = self.over_all_results(nobody);
        for batches in batches.chunk_by_mut(|a, b| a.result == b.result) {
            let result = batches[0].result.unwrap_or(0);
            let first = batches[0].key.participant.clone();
            let is_alone = batches.iter().all(|batch| batch.key.participant == first);
            let unnamed = self.0.get(&(Text::default(), result)).filter(|_| is_alone);
            for batch in batches {
                let own = self.0.get(&(batch.key.participant.clone(), result));
                let elsewhere = people.get(&batch.key.participant);
                for stated in [own, unnamed, elsewhere].into_iter().flatten() {
                    stated.fill(batch);
                }
            }
        }
    }

    fn over_all_results(&self, nobody: &BTreeSet<Text>) -> BTreeMap<&Text, Stated> {
        let mut people = BTreeMap::<_, Stated>::new();
        for ((participant, _), stated) in &self.0 {
            if !nobody.contains(participant) {
                let all = people.entry(participant).or_default();
                stated.0.iter().for_each(|(column, said)| all.add(column, said.as_deref()));
            }
        }
        people
    }
}
