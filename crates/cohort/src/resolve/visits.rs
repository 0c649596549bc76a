//! A person's rows, sorted into the visits that they made, with each answer once.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use import::{Reason, Text, Trial, cell};

use super::member::{Member, stretch_name};
use crate::answers::Piece;
use crate::assessment::counts_in_order;
use crate::plan::Plan;

/// One run's share of one session, in one condition and part.
pub struct Visit {
    pub run: Text,
    /// What the run is called in a label.
    pub run_name: String,
    /// The session, as its table names it, or else the table.
    pub label: Text,
    /// Whether that is the table's name.
    pub is_called_after_table: bool,
    pub pieces: Vec<Piece>,
}

impl Visit {
    /// What its first row says in a column.
    pub fn value(&self, column: &str) -> Option<&str> {
        self.pieces.first()?.first_value(column)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Treatment {
    pub condition: Text,
    pub part: Text,
}

/// One spelling for each name of a condition, part or session, so that `Control` is `control`.
pub struct Spellings([HashMap<Text, Text>; 3]);

impl Spellings {
    /// The spellings that most rows have.
    pub fn of(members: &[Member]) -> Self {
        Self(std::array::from_fn(|column| {
            let mut rows = BTreeMap::<&Text, usize>::new();
            for piece in members.iter().flat_map(|member| &member.pieces) {
                *rows.entry(Self::names(piece)[column]).or_default() += piece.count();
            }
            let mut rarest_first = Vec::from_iter(rows);
            rarest_first.sort_by_key(|&(_, rows)| rows);
            rarest_first
                .into_iter()
                .map(|(name, _)| (cell::level_key(name), name.clone()))
                .collect()
        }))
    }

    fn names(piece: &Piece) -> [&Text; 3] {
        let key = &piece.batch.key;
        [&key.condition, &key.part, &key.session]
    }

    /// The condition, part and session of some rows. Our own files are never misspelt.
    fn in_rows(&self, piece: &Piece) -> [Text; 3] {
        let names = Self::names(piece);
        std::array::from_fn(|column| match piece.is_foreign() {
            true => self.0[column][&cell::level_key(names[column])].clone(),
            false => names[column].clone(),
        })
    }
}

/// A member's visits in each condition and part.
pub fn of_member(
    member: &Member,
    spellings: &Spellings,
    plan: &mut Plan,
) -> BTreeMap<Treatment, Vec<Visit>> {
    // Of two copies the first is kept, so nothing but their contents may decide which that is.
    let mut longest_first = Vec::from_iter(&member.pieces);
    longest_first.sort_by_key(|own| (Reverse(own.count()), own.batch.mark, own.batch.stretch));

    let mut treatments = BTreeMap::<Treatment, BTreeMap<Text, Vec<&Piece>>>::new();
    for piece in longest_first {
        let [condition, part, session] = spellings.in_rows(piece);
        let sessions = treatments.entry(Treatment { condition, part }).or_default();
        let kept = sessions.entry(session).or_default();
        if kept.iter().any(|longer| is_copy(piece, longer)) {
            plan.tables[piece.table].leave_out(Reason::Repeated, piece.count() as u64);
        } else {
            kept.push(piece);
        }
    }
    let mut visits = BTreeMap::<_, Vec<Visit>>::new();
    for (treatment, sessions) in treatments {
        let own = visits.entry(treatment).or_default();
        for (session, pieces) in sessions {
            own.extend(visits_in(member, &session, &pieces, plan));
        }
    }
    visits
}

/// Whether another table already gives a session that has no run, or gives more of it.
fn is_copy(piece: &Piece, longer: &Piece) -> bool {
    if piece.is_of_trial_file() || piece.table == longer.table {
        return false;
    }
    // A dataset may hold shares of one sitting in several files, and they may be alike.
    if piece.dataset().is_some() {
        return piece.batch.stretch == longer.batch.stretch;
    }
    longer.trials().zip(piece.trials()).all(|(a, b)| a.outcome() == b.outcome())
        && counts_in_order(longer.counts()) == counts_in_order(piece.counts())
}

/// A visit for each run that has pieces under one session's name.
fn visits_in(member: &Member, session: &Text, pieces: &[&Piece], plan: &mut Plan) -> Vec<Visit> {
    let mut runs = BTreeMap::<Text, Vec<&Piece>>::new();
    for piece in pieces {
        runs.entry(piece.run()).or_default().push(piece);
    }
    let tables = pieces.iter().filter(|piece| !piece.is_of_trial_file());
    let tables = BTreeSet::from_iter(tables.map(|piece| piece.run())).len();
    let is_called_after_table = session.is_empty() && tables > 1;
    if is_called_after_table {
        plan.notices.push(format!(
            "{} is in {tables} tables or results that name no session. Each is taken as a session of one person.",
            member.name
        ));
    }
    let mut visits = Vec::new();
    for (run, pieces) in runs {
        let run_name = match pieces[0].is_of_trial_file() {
            true => run.to_string(),
            false => stretch_name(&plan.tables[pieces[0].table].name, &pieces[0].batch),
        };
        let label = if is_called_after_table { run_name.as_str().into() } else { session.clone() };
        let pieces = each_trial_once(member, &pieces, plan);
        visits.push(Visit { run, run_name, label, is_called_after_table, pieces });
    }
    visits
}

/// What each piece of one run of a session adds to those before it.
fn each_trial_once(member: &Member, pieces: &[&Piece], plan: &mut Plan) -> Vec<Piece> {
    if let [only] = pieces
        && only.trials().is_sorted_by(|a, b| a.number() < b.number())
    {
        return vec![(*only).clone()];
    }
    let last = pieces.iter().flat_map(|piece| piece.trials()).map(Trial::number).max();
    let (mut seen, mut kept) = (HashMap::new(), Vec::new());
    for piece in pieces {
        let (mut repeated, mut contradicted) = (Vec::new(), 0);
        let new = piece.keeping(|row| {
            let Some(trial) = piece.batch.trials.get(row) else { return true };
            match seen.entry(trial.number()) {
                Entry::Vacant(place) => {
                    place.insert(trial.outcome());
                    return true;
                }
                Entry::Occupied(known) if *known.get() != trial.outcome() => contradicted += 1,
                Entry::Occupied(_) => repeated.push(trial.number()),
            }
            false
        });
        let table = &mut plan.tables[piece.table];
        // The last row alone is sent again on purpose, with the replies, and those have been used.
        if repeated != last.as_slice() {
            table.leave_out(Reason::Repeated, repeated.len() as u64);
        }
        if contradicted > 0 {
            table.leave_out(Reason::Contradicted, contradicted);
            plan.notices.push(format!(
                "{} contradicts other rows on {contradicted} of {}'s trials. Has a file been edited?",
                table.name, member.name
            ));
        }
        if new.count() > 0 {
            kept.push(new);
        }
    }
    kept
}
