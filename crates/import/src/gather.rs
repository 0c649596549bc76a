//! From the rows of a table to its batches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::apart::RowsApart;
use crate::batch::{Batch, Key};
use crate::error::Problem;
use crate::growing::GrowingBatch;
use crate::left_out::LeftOut;
use crate::limits::{self, MAX_COUNTED_TRIALS, MAX_FACTS, MAX_SESSIONS};
use crate::mapping::Mapping;
use crate::origin::{Origin, mark_of_answers};
use crate::row::{Content, Row};
use crate::rows::RowReader;
use crate::scan::{Marks, scan};
use crate::table::{Table, TableKind};
use crate::trial::LAST_NUMBER;
use crate::{Text, cell};

const UNNAMED: &str = "some results name no participant. Each is taken as a person of its own, and named after the file.";

/// Reads a whole table.
pub fn gather(name: &str, rows: &mut dyn RowReader, mappings: &[Mapping]) -> Table {
    let mut gatherer = Gatherer::default();
    let mappings = mappings.iter().filter(|mapping| mapping.applies_to(name));
    let read = scan(rows, mappings, &mut |row, content| gatherer.add(row, content))
        .and_then(|marks| Ok(gatherer.finish(name, &marks, rows)?));
    read.unwrap_or_else(|error| Table::failed(name, error))
}

#[derive(Default)]
struct Gatherer {
    kind: Option<TableKind>,
    left_out: LeftOut,
    /// The mapping that the first trial was read through.
    mapping: Option<Mapping>,
    batches: Vec<GrowingBatch>,
    /// The result that is being read, and the places of its batches.
    result: u32,
    places: BTreeMap<Key, usize>,
    /// The batch of the row before, which is nearly always that of the next.
    latest: Option<usize>,
    /// Who claimed this result's trials, if it named nobody until after them.
    claimant: Option<Text>,
    apart: RowsApart,
    counted_trials: u64,
    facts: u64,
}

impl Gatherer {
    fn add(&mut self, row: Row, content: Content) -> Result<(), Problem> {
        if row.context.result != self.result {
            (self.result, self.latest, self.claimant) = (row.context.result, None, None);
            self.places.clear();
        }
        let key = row.key();
        // A footer, such as "END OF FILE", names nobody.
        if row.cells.len() > 1 {
            self.claim(row, key.participant)?;
        }
        let batch = match content {
            Content::LeftOut(reason) => {
                self.left_out.add(reason, 1);
                let new_columns = self.apart.learn(row, key.participant);
                return self.count_facts(new_columns);
            }
            Content::Trial(trial) => {
                let batch = self.batch(row, key)?;
                let place = batch.trials.len() as u32 + 1;
                limits::check(place.into(), LAST_NUMBER.into(), "trials in one session")?;
                let is_numbered = row.layout.number.is_some();
                batch.trials.push(if is_numbered { trial } else { trial.numbered(place) });
                batch
            }
            Content::Count(counted) => {
                self.counted_trials += u64::from(counted.count.trials);
                limits::check(self.counted_trials, MAX_COUNTED_TRIALS, "trials in one table")?;
                let batch = self.batch(row, key)?;
                batch.counts.push(counted);
                batch
            }
        };
        if !batch.trials.is_empty() && !batch.counts.is_empty() {
            return Err(Problem::MixedRows);
        }
        let new_columns = batch.record(row);
        self.count_facts(new_columns)
    }

    /// Gives a result's unnamed trials to the first participant that it names, as a form at the end
    /// does. If it names a second, there is no telling whose they were.
    fn claim(&mut self, row: Row, participant: &str) -> Result<(), Problem> {
        if participant.is_empty() {
            return Ok(());
        }
        if self.claimant.as_ref().is_some_and(|claimant| claimant != participant) {
            return Err(row.unnamed());
        }
        if self.places.first_key_value().is_some_and(|(key, _)| key.participant.is_empty()) {
            for (mut key, at) in std::mem::take(&mut self.places) {
                if !key.participant.is_empty() {
                    return Err(row.unnamed());
                }
                key.participant = participant.into();
                self.batches[at].key.participant = participant.into();
                self.places.insert(key, at);
            }
            self.claimant = Some(participant.into());
        }
        Ok(())
    }

    fn batch(&mut self, row: Row, key: Key<&str>) -> Result<&mut GrowingBatch, Problem> {
        if let Some(at) = self.latest.filter(|&at| is_same(&self.batches[at].key, &key)) {
            return Ok(&mut self.batches[at]);
        }
        if self.batches.is_empty() {
            (self.kind, self.mapping) = (Some(row.layout.kind), row.layout.mapping.cloned());
        }
        let next = self.batches.len();
        let at = *self.places.entry(however_spelled(&key, row.layout.kind)).or_insert(next);
        if at == next {
            // Most tables hold one person after another, so the batch before is complete.
            if let Some(before) = self.batches.last_mut() {
                before.trials.shrink_to_fit();
            }
            let key = key.map(|&text| text.into());
            self.batches.push(GrowingBatch::new(key, self.result, row.declared_origin()));
        }
        limits::check(self.batches.len() as u64, MAX_SESSIONS, "sessions in one table")?;
        self.latest = Some(at);
        Ok(&mut self.batches[at])
    }

    fn count_facts(&mut self, new_columns: usize) -> Result<(), Problem> {
        self.facts += new_columns as u64;
        limits::check(self.facts, MAX_FACTS, "sessions times further columns in one table")
    }

    fn finish(self, name: &str, marks: &Marks, rows: &dyn RowReader) -> Result<Table, Problem> {
        let Self { kind, left_out, mapping, batches, apart, .. } = self;
        let has_results = batches.iter().any(|batch| batch.result != batches[0].result);
        let mut batches = Vec::from_iter(batches.into_iter().map(|own| marked(own, kind, marks)));
        if !kind.is_some_and(TableKind::is_ours) {
            mark_wholes(&mut batches);
        }
        let column = mapping.as_ref().and_then(|mapping| mapping.participant.as_deref());
        let nobody = placeholders(&batches, column);
        apart.add_to(&mut batches, &nobody);
        for batch in &mut batches {
            batch.result = batch.result.filter(|_| has_results);
            if nobody.contains(&batch.key.participant) {
                batch.key.participant = Text::default();
            }
        }

        let has_unnamed = batches.iter().any(|batch| batch.key.participant.is_empty());
        let is_told = rows.marks_results() || mapping.as_ref().is_some_and(|m| m.person.is_some());
        if has_unnamed && has_results && column.is_none() && !is_told {
            return Err(Problem::RepeatedHeader);
        }
        let mut notes = Vec::from_iter(rows.note().map(String::from));
        if has_unnamed && (has_results || column.is_some()) {
            notes.push(UNNAMED.into());
        }
        notes.extend(mapping.iter().flat_map(|mapping| absent_facts(mapping, &batches)));

        let batches = batches.into_iter().map(Arc::new).collect();
        let mark = marks.table;
        Ok(Table { name: name.into(), kind, mark, batches, left_out, error: None, notes })
    }
}

/// A finished batch, with the marks by which a decision finds it again.
fn marked(growing: GrowingBatch, kind: Option<TableKind>, marks: &Marks) -> Batch {
    let (result, declared) = (growing.result, growing.declared_origin);
    let mut batch = growing.finish();
    batch.origin = declared.unwrap_or_else(|| origin(&batch, kind));
    batch.stretch = marks.of_result(result);
    batch.result = Some(result);
    batch
}

fn absent_facts(mapping: &Mapping, batches: &[Batch]) -> impl Iterator<Item = String> {
    let absent =
        mapping.facts.iter().filter(|fact| batches.iter().all(|own| own.column(fact).is_none()));
    absent.map(|fact| format!("no row gives {fact:?}, which the mapping lists."))
}

/// What a key's spellings have in common, so that `Control` is `control`. We misspell nothing.
fn however_spelled(key: &Key<&str>, kind: TableKind) -> Key {
    let exact = key.map(|&text| text.into());
    if kind.is_ours() {
        return exact;
    }
    let [condition, part, session] = [key.condition, key.part, key.session].map(cell::level_key);
    Key { condition, part, session, ..exact }
}

/// As `==`, but without comparing empty strings, which is slow for the reason given in `growing`.
fn is_same(known: &Key, key: &Key<&str>) -> bool {
    let texts = |Key { participant, study, condition, part, session, run, dataset }| {
        [participant, study, condition, part, session, run, dataset]
    };
    let mut pairs = texts(known.map(Text::as_str)).into_iter().zip(texts(key.clone()));
    pairs.all(|(a, b): (&str, &str)| a.len() == b.len() && (a.is_empty() || a == b))
}

/// A run's name is random, but in a dataset of an earlier release it is only a number.
fn origin(batch: &Batch, kind: Option<TableKind>) -> Origin {
    let Key { run, session, .. } = &batch.key;
    if run.is_empty() || kind == Some(TableKind::Exported) {
        return mark_of_answers(&[batch]).into();
    }
    Origin::of_run(run, session)
}

/// Gives each of a person's batches in one result the mark of them all.
fn mark_wholes(batches: &mut [Batch]) {
    let mut people = BTreeMap::<_, Vec<&mut Batch>>::new();
    for batch in batches {
        people
            .entry((batch.result, batch.key.study.clone(), batch.key.participant.clone()))
            .or_default()
            .push(batch);
    }
    for own in people.into_values().filter(|own| own.len() > 1) {
        let whole = mark_of_answers(&Vec::from_iter(own.iter().map(|batch| &**batch)));
        own.into_iter().for_each(|batch| batch.origin.whole = whole);
    }
}

/// The identifiers that name nobody: the empty one, and the 0 or 1 that OSWeb gives every result
/// unless it is told otherwise.
fn placeholders(batches: &[Batch], column: Option<&str>) -> BTreeSet<Text> {
    let is_shared = |id: &&str| {
        let own = batches.iter().filter(|batch| batch.key.participant == *id);
        BTreeSet::from_iter(own.map(|batch| batch.result)).len() > 1
    };
    let defaults = ["0", "1"].into_iter().filter(|_| column == Some("subject_nr"));
    defaults.filter(is_shared).chain([""]).map(Text::from).collect()
}
