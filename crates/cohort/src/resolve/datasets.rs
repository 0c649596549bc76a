//! Shared datasets, which hold under other names the same answers as the files that they came from.

use std::collections::{BTreeMap, HashMap, HashSet};

use fit::numbers::count;
use import::{Mark, Reason};

use super::member::Member;
use crate::answers::Piece;
use crate::choices::EarlierExport;
use crate::plan::Plan;
use crate::question::{Edit, Question};

/// The dataset of a data file that names none, and that no `analysis.json` among the inputs lists.
pub const UNDECLARED: Mark = Mark::NONE;

fn pieces(members: &[Member]) -> impl Iterator<Item = &Piece> {
    members.iter().flat_map(|member| &member.pieces)
}

/// The origins of the answers in the files that are no dataset's.
pub fn original_origins(members: &[Member]) -> HashSet<Mark> {
    pieces(members)
        .filter(|piece| piece.dataset().is_none())
        .flat_map(|piece| piece.origin.marks())
        .collect()
}

fn is_among(origins: &HashSet<Mark>, piece: &Piece) -> bool {
    piece.origin.marks().iter().any(|mark| origins.contains(mark))
}

/// Sees that nobody counts twice, once in a dataset and once in the files that it came from or in
/// another dataset. `taken` are the origins that the original files hold.
pub fn drop_copies(members: &mut Vec<Member>, mut taken: HashSet<Mark>, plan: &mut Plan) {
    let mut read = Vec::<Dataset>::new();
    for dataset in smallest_first(members, plan) {
        plan.questions.extend(read.iter().find_map(|other| dataset.disagrees_with(other)));
        match dataset.fate(members, &taken, plan) {
            EarlierExport::Skip => dataset.skip(members, plan),
            EarlierExport::Add => {
                dataset.add(members, &taken, plan);
                taken.extend(&dataset.origins);
                read.push(dataset);
            }
        }
        members.retain(|member| !member.pieces.is_empty());
    }
    plan.datasets.sort();
}

struct Dataset {
    id: Mark,
    /// The folder that it lies in.
    name: String,
    rows: usize,
    origins: HashSet<Mark>,
    /// How many rows it marks as excluded in each of its sittings, by origin.
    excluded_rows: HashMap<Mark, usize>,
}

/// The smaller of two exports may be the later one, made after a withdrawal. So it is read first,
/// and the user is asked about what the larger has beyond it.
fn smallest_first(members: &[Member], plan: &Plan) -> Vec<Dataset> {
    let mut datasets = BTreeMap::new();
    for piece in pieces(members) {
        let Some(id) = piece.dataset() else { continue };
        let dataset = datasets.entry(id).or_insert_with(|| {
            let name = folder_of(&plan.tables[piece.table].name).into();
            Dataset { id, name, rows: 0, origins: HashSet::new(), excluded_rows: HashMap::new() }
        });
        dataset.rows += piece.count();
        dataset.origins.extend(piece.origin.marks());
        *dataset.excluded_rows.entry(piece.origin.sitting).or_default() +=
            piece.marked_rows().count();
    }
    let mut datasets = Vec::from_iter(datasets.into_values());
    datasets.sort_by_key(|dataset| dataset.rows);
    datasets
}

/// What to call the dataset that a data file lies in.
fn folder_of(file: &str) -> &str {
    let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let folder = folder.strip_suffix("/data").unwrap_or(folder);
    if folder.is_empty() { "The dataset" } else { folder }
}

impl Dataset {
    fn holds(&self, piece: &Piece) -> bool {
        piece.dataset() == Some(self.id)
    }

    /// What becomes of it. If the other files have only some of its answers, the user must say.
    fn fate(&self, members: &[Member], taken: &HashSet<Mark>, plan: &mut Plan) -> EarlierExport {
        let (mut repeated, mut beyond) = (0, 0);
        for member in members {
            let own = || member.pieces.iter().filter(|piece| self.holds(piece));
            repeated += u64::from(own().any(|piece| is_among(taken, piece)));
            beyond += u64::from(own().any(|piece| !is_among(taken, piece)));
        }
        match plan.choices.earlier_exports.get(&self.id) {
            _ if repeated == 0 => EarlierExport::Add,
            _ if beyond == 0 => EarlierExport::Skip,
            Some(&chosen) => chosen,
            None => {
                plan.questions.push(self.partly_repeated(repeated, beyond));
                EarlierExport::Skip
            }
        }
    }

    fn partly_repeated(&self, repeated: u64, beyond: u64) -> Question {
        let [repeated, beyond] = [repeated, beyond].map(|people| count(people, "participant"));
        let text = format!(
            "{} is an export. The other files have answers of {repeated} in it, but lack answers \
             of {beyond}. Were those deleted on purpose, as after a withdrawal?",
            self.name
        );
        Question::new(text, "Add --earlier-export skip if they were, or else --earlier-export add.")
            .offering("Yes, leave the export out", Edit::Export(self.id, EarlierExport::Skip))
            .offering("No, add its other answers", Edit::Export(self.id, EarlierExport::Add))
    }

    /// Nothing says which of two exports of the very same sittings has the exclusions that count.
    fn disagrees_with(&self, other: &Self) -> Option<Question> {
        let is_in_other = |origin| other.excluded_rows.contains_key(origin);
        let is_repeated = self.excluded_rows.keys().all(is_in_other);
        let text = format!(
            "{} and {} are exports of the same answers, but exclude different people. Give only one.",
            other.name, self.name
        );
        (is_repeated && self.excluded_rows != other.excluded_rows).then(|| Question::new(text, ""))
    }

    fn skip(&self, members: &mut [Member], plan: &mut Plan) {
        for member in members {
            member
                .pieces
                .extract_if(.., |own| self.holds(own))
                .for_each(|own| pass_over(&own, plan));
        }
        plan.notices.push(format!(
            "{} is an earlier export of these answers, and was not read. To read it, give it by itself.",
            self.name
        ));
    }

    /// Keeps the sittings that are not `taken`. Those of somebody who is also in the other files go
    /// to that person.
    fn add(&self, members: &mut [Member], taken: &HashSet<Mark>, plan: &mut Plan) {
        let mut owners = HashMap::new();
        for (place, member) in members.iter().enumerate() {
            let others = member.pieces.iter().filter(|piece| !self.holds(piece));
            let read = others.filter(|piece| piece.dataset().is_none_or(|id| is_read(id, plan)));
            owners.extend(read.flat_map(|piece| piece.origin.marks()).map(|mark| (mark, place)));
        }
        let is_copy = |piece: &Piece| self.holds(piece) && is_among(taken, piece);
        for place in 0..members.len() {
            let Some(copy) = members[place].pieces.iter().find(|own| is_copy(own)) else {
                continue;
            };
            // There is none if they were erased.
            let owner = copy.origin.marks().iter().find_map(|mark| owners.get(mark).copied());
            for piece in Vec::from_iter(members[place].pieces.extract_if(.., |own| self.holds(own)))
            {
                match owner {
                    Some(owner) if !is_copy(&piece) => members[owner].pieces.push(piece),
                    _ => pass_over(&piece, plan),
                }
            }
        }
        plan.datasets.push(self.id);
    }
}

fn is_read(dataset: Mark, plan: &Plan) -> bool {
    plan.datasets.contains(&dataset)
}

fn pass_over(piece: &Piece, plan: &mut Plan) {
    plan.tables[piece.table].leave_out(Reason::Exported, piece.count() as u64);
}
