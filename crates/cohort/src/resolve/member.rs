//! Whose each batch of rows is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use import::{Batch, Mark, Table, TableKind, Text};

use super::datasets::{self, UNDECLARED, dataset_name};
use crate::answers::Piece;
use crate::choices::Found;
use crate::person::{Person, is_number, mark_of, natural};
use crate::plan::Plan;

/// A person, with all their rows.
#[derive(Clone, Debug)]
pub struct Member {
    pub person: Person,
    /// Their identifier, or else their file's name.
    pub id: Text,
    /// The same, with whatever sets them apart from a namesake in another dataset or file.
    pub name: String,
    /// The marks by which a decision may name them: their own, and then those of their identifier
    /// in their study and in any.
    pub marks: [Mark; 3],
    pub held: Vec<Held>,
}

/// Some of a member's rows, and the table that they lie in.
#[derive(Clone, Debug)]
pub struct Held {
    pub piece: Piece,
    /// The table's mark, if a mapping could read it.
    pub mappable: Option<Mark>,
    /// The dataset that the table belongs to, if any.
    pub dataset: Option<Mark>,
    /// Whether this program wrote the table, so that its spellings are exact.
    pub is_ours: bool,
}

impl Held {
    /// The marks by which a decision knows these answers: their sitting's, and their run's, which
    /// also holds for the sessions that are still to come.
    pub fn origins(&self) -> impl Iterator<Item = Mark> {
        let run = Some(&self.piece.batch.key.run).filter(|run| !run.is_empty());
        let run = run.filter(|_| self.dataset.is_none()).map(|run| Mark::of_name(run.as_str()));
        [self.piece.origin].into_iter().chain(run)
    }

    /// What tells its run from the person's others.
    pub fn run(&self) -> Text {
        let Batch { key, stretch, .. } = &*self.piece.batch;
        if key.run.is_empty() { stretch.to_string().into() } else { key.run.clone() }
    }
}

impl Member {
    /// Where their identifier holds: their dataset, or else their study.
    pub fn home(&self) -> Text {
        match &self.person {
            Person::Numbered { dataset, .. } => dataset_name(*dataset).into(),
            person => person.study().into(),
        }
    }

    /// Drops the rows that fail `keep`, and counts them by table.
    pub fn retain(&mut self, mut keep: impl FnMut(&Held) -> Piece) -> Vec<(usize, u64)> {
        let mut dropped = Vec::new();
        for held in &mut self.held {
            let kept = keep(held);
            dropped.push((kept.table, (held.piece.count() - kept.count()) as u64));
            held.piece = kept;
        }
        self.held.retain(|held| held.piece.count() > 0);
        dropped
    }
}

/// Everybody in `tables`.
pub fn gather(tables: &[&Table], found: &Found, plan: &mut Plan) -> Vec<Member> {
    let listed: HashMap<Mark, Mark> = (found.of_datasets.iter())
        .flat_map(|(&dataset, own)| own.choices.input_marks().map(move |file| (file, dataset)))
        .collect();
    let mut members = BTreeMap::<Person, Member>::new();
    for (place, table) in tables.iter().enumerate() {
        let is_ours = table.kind.is_some_and(TableKind::is_ours);
        for batch in &table.batches {
            let dataset = (table.kind == Some(TableKind::Exported)).then(|| {
                let declared = batch.key.dataset.parse().ok();
                declared.or(listed.get(&table.mark).copied()).unwrap_or(UNDECLARED)
            });
            let mappable = (!is_ours).then_some(table.mark);
            let held = Held { piece: Piece::whole(batch, place), mappable, dataset, is_ours };
            let member = members.entry(person_of(batch, dataset));
            member.or_insert_with_key(|person| new_member(person, table, batch)).held.push(held);
        }
    }
    let mut members = Vec::from_iter(members.into_values());
    datasets::find_origins(&mut members);
    plan.questions.extend(datasets::mixed_up(&members));
    members
}

fn person_of(batch: &Batch, dataset: Option<Mark>) -> Person {
    let (study, id) = (batch.key.study.clone(), batch.key.participant.clone());
    match dataset {
        _ if id.is_empty() => Person::Unnamed { answers: batch.stretch },
        Some(dataset) if is_number(&id) => Person::Numbered { dataset, study, id },
        _ => Person::Named { study, id },
    }
}

fn new_member(person: &Person, table: &Table, batch: &Batch) -> Member {
    let id: Text = match person {
        Person::Named { id, .. } | Person::Numbered { id, .. } => id.clone(),
        Person::Unnamed { .. } => stretch_name(without_extension(&table.name), batch).into(),
    };
    let marks = [person.mark(), mark_of(Some(person.study()), &id), mark_of(None, &id)];
    Member { person: person.clone(), name: id.to_string(), id, marks, held: Vec::new() }
}

/// A table's name, followed by the batch's result if it holds several.
pub fn stretch_name(table: &str, batch: &Batch) -> String {
    batch.result.map_or_else(|| table.into(), |result| format!("{table} result {result}"))
}

/// The folders stay, since people's files are often all called `data.txt`.
fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => name,
    }
}

/// Sets apart the people whom two datasets, or two files, call alike, and puts everybody in order
/// of name. An identifier in two studies is set apart later, in its observers' labels.
pub fn name(members: &mut [Member], plan: &Plan) {
    let mut taken = BTreeSet::new();
    for member in members.iter_mut() {
        if plan.datasets.len() > 1 && matches!(member.person, Person::Numbered { .. }) {
            member.name = format!("{} of {}", member.id, member.home());
        }
        for count in 2.. {
            if taken.insert((member.name.clone(), member.person.study().to_owned())) {
                break;
            }
            member.name = format!("{} #{count}", member.id);
        }
    }
    members.sort_by(|a, b| (natural(&a.name), &a.person).cmp(&(natural(&b.name), &b.person)));
}
