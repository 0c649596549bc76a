//! Whose each batch of rows is.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use experiment::trial_file::{Column, Scope};
use import::{Batch, Key, Mark, Table, TableKind, Text, Values};

use super::datasets::UNDECLARED;
use crate::answers::{Piece, Provenance};
use crate::choices::Found;
use crate::columns::SIDE;
use crate::person::{Person, dataset_name, mark_of, natural, number_in};
use crate::plan::Plan;

/// A person, with all their rows.
#[derive(Clone, Debug)]
pub struct Member {
    pub person: Person,
    /// Their identifier, or else their file's name.
    pub id: Text,
    /// The same, with whatever sets them apart from a namesake in another dataset or file.
    pub name: String,
    /// [`Person::mark`], which is slow to make.
    pub mark: Mark,
    /// The mark of their identifier in their study.
    pub mark_in_study: Mark,
    /// The mark of their identifier in any study.
    pub mark_anywhere: Mark,
    pub pieces: Vec<Piece>,
}

impl Member {
    fn new(person: &Person, table: &Table, batch: &Batch) -> Self {
        let id: Text = match person {
            Person::Named { id, .. } | Person::Numbered { id, .. } => id.clone(),
            Person::Unnamed { .. } => stretch_name(without_extension(&table.name), batch).into(),
        };
        Self {
            person: person.clone(),
            name: id.to_string(),
            mark: person.mark(),
            mark_in_study: mark_of(Some(person.study()), &id),
            mark_anywhere: mark_of(None, &id),
            id,
            pieces: Vec::new(),
        }
    }

    /// Whether their own rows give their identifier. A file's name or a dataset's number may be
    /// somebody else's the next time.
    pub fn has_lasting_name(&self) -> bool {
        matches!(self.person, Person::Named { .. })
    }

    pub fn is_numbered(&self) -> bool {
        matches!(self.person, Person::Numbered { .. })
    }

    /// Where their identifier holds: their dataset, or else their study.
    pub fn home(&self) -> Text {
        match &self.person {
            Person::Numbered { dataset, .. } => dataset_name(*dataset).into(),
            person => person.study().into(),
        }
    }

    /// Gives each file of a sitting the replies that any of them has. A run's trials may arrive in
    /// several files, and its last row is sent once more with the replies to the closing questions.
    fn share_replies(&mut self) {
        let mut sittings = BTreeMap::<Key, Vec<&mut Piece>>::new();
        for piece in self.pieces.iter_mut().filter(|piece| piece.is_of_trial_file()) {
            sittings.entry(piece.batch.key.clone()).or_default().push(piece);
        }
        for pieces in sittings.into_values().filter(|pieces| pieces.len() > 1) {
            let replies = BTreeMap::from_iter(pieces.iter().flat_map(|own| replies_in(&own.batch)));
            for piece in pieces {
                for (column, reply) in &replies {
                    if piece.batch.column(column).is_none() {
                        Arc::make_mut(&mut piece.batch).add_column(column.clone(), reply.clone());
                    }
                }
            }
        }
    }
}

/// What a trial file says of its person, and in the study's own columns.
fn replies_in(batch: &Batch) -> impl Iterator<Item = (Text, Text)> {
    batch.columns().filter_map(|(name, values)| {
        let Values::One(reply) = values else { return None };
        let is_reply = Column::named(name).map_or(name != SIDE, |ours| ours.scope == Scope::Person);
        is_reply.then(|| (name.clone(), reply.clone()))
    })
}

/// Everybody in `tables`.
pub fn gather(tables: &[&Table], found: &Found) -> Vec<Member> {
    let listed = found.datasets_of_files();
    let mut members = BTreeMap::<Person, Member>::new();
    for (place, table) in tables.iter().enumerate() {
        for batch in &table.batches {
            let piece = Piece::whole(batch, place, provenance(table, batch, &listed));
            let member = members.entry(person_of(&piece));
            member
                .or_insert_with_key(|person| Member::new(person, table, batch))
                .pieces
                .push(piece);
        }
    }
    members.values_mut().for_each(Member::share_replies);
    members.into_values().collect()
}

/// A dataset's rows say which it is. Those of an earlier release are `listed` in its analysis.
fn provenance(table: &Table, batch: &Batch, listed: &HashMap<Mark, Mark>) -> Provenance {
    match table.kind {
        Some(TableKind::Ours) => Provenance::Ours,
        Some(TableKind::Exported) => {
            let declared = batch.key.dataset.parse().ok();
            Provenance::Dataset(declared.or(listed.get(&table.mark).copied()).unwrap_or(UNDECLARED))
        }
        _ => Provenance::Foreign { table: table.mark },
    }
}

fn person_of(piece: &Piece) -> Person {
    let (study, id) = (piece.batch.key.study.clone(), piece.batch.key.participant.clone());
    match piece.dataset() {
        _ if id.is_empty() => Person::Unnamed { answers: piece.batch.stretch },
        Some(dataset) if number_in(&id).is_some() => Person::Numbered { dataset, study, id },
        _ => Person::Named { study, id },
    }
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
    let mut namesakes = HashMap::<_, u32>::new();
    for member in members.iter_mut() {
        if plan.datasets.len() > 1 && member.is_numbered() {
            member.name = format!("{} of {}", member.id, member.home());
        }
        let name = (member.name.clone(), member.person.study().to_owned());
        let count = namesakes.entry(name).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            member.name = format!("{} #{count}", member.id);
        }
    }
    members.sort_by(|a, b| (natural(&a.name), &a.person).cmp(&(natural(&b.name), &b.person)));
}
