//! Shared datasets, which hold under other names the same answers as the files that they came from.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fit::numbers::count;
use import::{Mark, Reason, Trial};

use super::member::{Held, Member};
use crate::answers::Piece;
use crate::choices::EarlierExport;
use crate::person::Person;
use crate::plan::Plan;
use crate::question::{Edit, Question};

/// The dataset of a data file that names none, and that no `analysis.json` among the inputs lists.
pub const UNDECLARED: Mark = Mark::NONE;

/// What sets a dataset apart from others in a label.
pub fn dataset_name(dataset: Mark) -> String {
    format!("dataset {}", &dataset.to_string()[..6])
}

/// The sittings in the files that are no dataset's.
pub fn original_origins(members: &[Member]) -> HashSet<Mark> {
    let held = members.iter().flat_map(|member| &member.held);
    held.filter(|held| held.dataset.is_none()).map(|held| held.piece.origin).collect()
}

/// Sees that nobody counts twice, once in a dataset and once in the files that it came from or in
/// another dataset. `taken` are the sittings that the original files hold.
pub fn drop_copies(members: &mut Vec<Member>, mut taken: HashSet<Mark>, plan: &mut Plan) {
    for dataset in largest_first(members) {
        let is_own = |held: &&Held| held.dataset == Some(dataset);
        let is_taken = |held: &Held| taken.contains(&held.piece.origin);
        let own = members.iter().filter(|member| member.held.iter().any(|held| is_own(&held)));
        let (shared, others): (Vec<_>, Vec<_>) =
            own.partition(|member| member.held.iter().filter(is_own).any(is_taken));
        let has_more = |member: &&Member| !member.held.iter().filter(is_own).all(is_taken);
        let beyond = others.len() + shared.iter().copied().filter(has_more).count();

        let name = shared.iter().chain(&others).flat_map(|member| &member.held).find(is_own);
        let name =
            name.map_or("", |held| folder_of(&plan.tables[held.piece.table].name)).to_owned();
        let fate = match (shared.len(), beyond, plan.choices.earlier_exports.get(&dataset)) {
            (0, ..) => EarlierExport::Add,
            (_, 0, _) => EarlierExport::Skip,
            (.., Some(&chosen)) => chosen,
            (shared, beyond, None) => {
                plan.questions.push(partly_repeated(dataset, &name, shared, beyond));
                EarlierExport::Skip
            }
        };
        let dropped: BTreeSet<Person> = match fate {
            EarlierExport::Skip => shared.iter().chain(&others).map(|m| m.person.clone()).collect(),
            EarlierExport::Add => shared.iter().map(|member| member.person.clone()).collect(),
        };
        if fate == EarlierExport::Skip {
            plan.notices.push(format!(
                "{name} is an earlier export of these answers, and was not read. To read it, give it by itself."
            ));
        } else {
            plan.datasets.push(dataset);
        }
        drop_from(members, &dropped, dataset, plan);
        let kept = members.iter().flat_map(|member| &member.held).filter(is_own);
        taken.extend(kept.map(|held| held.piece.origin));
    }
    plan.datasets.sort();
}

fn largest_first(members: &[Member]) -> Vec<Mark> {
    let mut rows = BTreeMap::<Mark, usize>::new();
    for Held { dataset, piece, .. } in members.iter().flat_map(|member| &member.held) {
        dataset.iter().for_each(|&dataset| *rows.entry(dataset).or_default() += piece.count());
    }
    let mut datasets = Vec::from_iter(rows.keys().copied());
    datasets.sort_by_key(|dataset| std::cmp::Reverse(rows[dataset]));
    datasets
}

fn drop_from(members: &mut Vec<Member>, people: &BTreeSet<Person>, dataset: Mark, plan: &mut Plan) {
    for member in members.iter_mut().filter(|member| people.contains(&member.person)) {
        let others = |held: &Held| held.piece.keeping(|_| held.dataset != Some(dataset));
        for (table, rows) in member.retain(others) {
            plan.tables[table].leave_out(Reason::Exported, rows);
        }
    }
    members.retain(|member| !member.held.is_empty());
}

fn partly_repeated(dataset: Mark, name: &str, shared: usize, beyond: usize) -> Question {
    let [shared, beyond] = [shared, beyond].map(|people| count(people as u64, "participant"));
    let text = format!(
        "{name} is an earlier export. The other files have the answers of {shared} in it, but lack \
         answers of {beyond}. Were those deleted on purpose, as after a withdrawal?"
    );
    Question::new(text, "Add --earlier-export skip if they were, or else --earlier-export add.")
        .offering("Yes, leave the export out", Edit::Export(dataset, EarlierExport::Skip))
        .offering("No, add its other people", Edit::Export(dataset, EarlierExport::Add))
}

/// What to call the dataset that a data file lies in.
fn folder_of(file: &str) -> &str {
    let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let folder = folder.strip_suffix("/data").unwrap_or(folder);
    if folder.is_empty() { "The dataset" } else { folder }
}

/// A dataset of an earlier release does not say where its answers came from. But it kept each
/// trial's number, so a piece of it has the origin of any longer piece that holds all its trials.
pub fn find_origins(members: &mut [Member]) {
    let is_silent = |held: &Held| held.dataset.is_some() && held.piece.batch.key.dataset.is_empty();
    let all = || members.iter().flat_map(|member| &member.held);
    let starts = all().filter(|held| is_silent(held)).filter_map(|held| held.piece.trials().next());
    let starts = BTreeSet::from_iter(starts.map(Trial::number));
    if starts.is_empty() {
        return;
    }
    let mut holders = HashMap::<_, Vec<Held>>::new();
    for held in all() {
        for trial in starts.iter().filter_map(|&number| trial_numbered(&held.piece, number)) {
            holders.entry((trial.number(), trial.outcome())).or_default().push(held.clone());
        }
    }
    for held in members.iter_mut().flat_map(|member| &mut member.held).filter(|h| is_silent(h)) {
        let Some(first) = held.piece.trials().next() else { continue };
        let holds_all = |other: &&Held| {
            let is_there = |own: Trial| trial_numbered(&other.piece, own.number()) == Some(own);
            other.dataset != held.dataset && held.piece.trials().all(is_there)
        };
        let holders = holders[&(first.number(), first.outcome())].iter().filter(holds_all);
        let source = holders.max_by_key(|other| (!is_silent(other), other.piece.count()));
        held.piece.origin = source.map_or(held.piece.origin, |source| source.piece.origin);
    }
}

fn trial_numbered(piece: &Piece, number: u32) -> Option<Trial> {
    piece.batch.trials.get(piece.batch.trials.place_of(number)?)
}

/// Data files of two older datasets, given without their analyses, have only the same numbers.
pub fn mixed_up(members: &[Member]) -> Option<Question> {
    let clash = |a: &Held, b: &Held| {
        let first = |held: &Held| held.piece.trials().next().map(Trial::number);
        let (one, other) = (&a.piece.batch, &b.piece.batch);
        one.key == other.key && one.mark != other.mark && first(a) == first(b)
    };
    let is_undeclared =
        |member: &&Member| matches!(member.person, Person::Numbered { dataset: UNDECLARED, .. });
    let mixed = members.iter().filter(is_undeclared).find(|Member { held, .. }| {
        held.iter().any(|one| held.iter().any(|other| clash(one, other)))
    })?;
    let text = format!(
        "Two data files give {} different answers, so they may come from two datasets. Give each \
         dataset's whole folder, with its analysis.json.",
        mixed.id
    );
    Some(Question::new(text, ""))
}
