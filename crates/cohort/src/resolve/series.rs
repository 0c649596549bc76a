//! From all of a person's rows to what they did in each condition and part, with each trial once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use fit::CatchTrials;
use import::{Mark, Reason, Text, Trial, cell, sha256};

use super::member::{Held, Member, stretch_name};
use super::sessions::{self, Attendance};
use crate::answers::{Answers, Piece, SessionName, Sitting};
use crate::plan::Plan;

/// What one person did in one condition and part, over all their sessions. If they did a session
/// twice, each run is a series of its own.
#[derive(Clone, Debug)]
pub struct Series {
    /// The person's place among the members.
    pub member: usize,
    pub condition: Text,
    pub part: Text,
    /// The runs that it is made of, the longest first.
    pub runs: Vec<Text>,
    /// What its first run is called, if another series repeats one of its sessions.
    pub rerun: Option<String>,
    pub answers: Answers,
    pub progress: Progress,
}

/// How far the sessions of a series got, over all their parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many of the study's sessions have no answers.
    pub missing_sessions: u32,
    /// Whether a session stops short, in this part or in another.
    pub unfinished: bool,
    /// The catch trials of its sessions, in this part and in the others.
    pub catch_trials: CatchTrials,
}

impl Series {
    /// Those of `all`, which are in order of member, that are one member's.
    pub fn of_member(all: &[Self], member: usize) -> &[Self] {
        let start = all.partition_point(|series| series.member < member);
        &all[start..all.partition_point(|series| series.member <= member)]
    }

    /// Each of its pieces, with the rows of `member` that it is some of.
    pub fn pieces<'a>(&'a self, member: &'a Member) -> impl Iterator<Item = (&'a Held, &'a Piece)> {
        self.answers.pieces().filter_map(|piece| Some((member.holder_of(piece)?, piece)))
    }

    /// Whether one of its runs has this name, or had it in version 1 of `analysis.json`.
    pub fn has_run(&self, name: &str) -> bool {
        let old_names = self.answers.sittings.iter().map(name_in_version_1);
        self.runs.iter().any(|run| run == name)
            || name.starts_with("answers-") && old_names.into_iter().any(|old| old == name)
    }
}

impl Member {
    /// Their rows that `piece` is some of.
    pub fn holder_of(&self, piece: &Piece) -> Option<&Held> {
        self.held.iter().find(|held| std::sync::Arc::ptr_eq(&held.piece.batch, &piece.batch))
    }
}

fn name_in_version_1(sitting: &Sitting) -> String {
    let tally = crate::assessment::tally_of(&Answers { sittings: vec![sitting.clone()] });
    let counts = tally.angles().iter().flat_map(|at| at.folds);
    let bytes = counts.flat_map(|count| [count.convex, count.trials]).flat_map(u32::to_le_bytes);
    format!("answers-{}", &sha256(&Vec::from_iter(bytes))[..12])
}

/// One run's share of one session, in one condition and part.
pub struct Visit {
    pub run: Text,
    /// The session, as its table names it, or else the table.
    pub label: Text,
    /// Whether that is the table's name.
    pub is_called_after_table: bool,
    pub pieces: Vec<Piece>,
    /// What the run is called in a label.
    run_name: String,
}

/// A condition and a part.
type Treatment = [Text; 2];

/// Everybody's series, in order of member.
pub fn of_everybody(members: &[Member], plan: &mut Plan) -> Vec<Series> {
    let spellings = Spellings::of(members);
    let visits = Vec::from_iter(members.iter().map(|member| visits_of(member, &spellings, plan)));
    let attendance = visits.iter().map(|own| Attendance::of(own.values().flatten()));
    let names = sessions::name(&Vec::from_iter(attendance), plan);
    let mut all = Vec::new();
    for (place, (visits, names)) in visits.into_iter().zip(names).enumerate() {
        let progress = Sittings::of(visits.values().flatten());
        for (treatment, visits) in visits {
            let runs = combine(visits);
            if runs.len() > 1 {
                plan.notices.push(format!(
                    "{} has {} different runs of the same session. They are fitted apart and averaged in the group; exclude those that should not count.",
                    members[place].name,
                    runs.len()
                ));
            }
            let is_repeated = runs.len() > 1;
            let series = |run| series_of(place, &treatment, run, is_repeated, &names, &progress);
            all.extend(runs.into_iter().map(series));
        }
    }
    plan.notices.dedup();
    all
}

/// One spelling for each name of a condition, part or session, so that `Control` is `control`.
struct Spellings(HashMap<(usize, Text), Text>);

impl Spellings {
    fn of(members: &[Member]) -> Self {
        let mut uses = BTreeMap::<(usize, &Text), usize>::new();
        for held in members.iter().flat_map(|member| &member.held) {
            for name in Self::names(held).into_iter().enumerate() {
                *uses.entry(name).or_default() += held.piece.count();
            }
        }
        let mut commonest_first = Vec::from_iter(uses);
        commonest_first.sort_by_key(|&(_, rows)| Reverse(rows));
        let mut spellings = HashMap::new();
        for ((column, name), _) in commonest_first {
            spellings.entry((column, cell::level_key(name))).or_insert_with(|| name.clone());
        }
        Self(spellings)
    }

    fn names(held: &Held) -> [&Text; 3] {
        let key = &held.piece.batch.key;
        [&key.condition, &key.part, &key.session]
    }

    /// The condition, part and session of some rows. Our own files are never misspelt.
    fn in_rows(&self, held: &Held) -> [Text; 3] {
        let names = Self::names(held);
        std::array::from_fn(|column| match held.is_ours {
            true => names[column].clone(),
            false => self.0[&(column, cell::level_key(names[column]))].clone(),
        })
    }
}

/// A member's visits in each condition and part.
fn visits_of(
    member: &Member,
    spellings: &Spellings,
    plan: &mut Plan,
) -> BTreeMap<Treatment, Vec<Visit>> {
    let mut treatments = BTreeMap::<Treatment, Vec<(Text, &Held)>>::new();
    for held in &member.held {
        let [condition, part, session] = spellings.in_rows(held);
        treatments.entry([condition, part]).or_default().push((session, held));
    }
    let visits = |(treatment, found)| (treatment, visits_in(member, found, plan));
    treatments.into_iter().map(visits).collect()
}

fn visits_in(member: &Member, mut found: Vec<(Text, &Held)>, plan: &mut Plan) -> Vec<Visit> {
    found.sort_by_key(|(_, held)| (Reverse(held.piece.count()), held.piece.batch.mark));
    drop_copies(&mut found, plan);
    let is_sessionless = |(session, held): &&(Text, &Held)| session.is_empty() && !has_run(held);
    let sessionless = found.iter().filter(is_sessionless).count();
    if sessionless > 1 {
        plan.notices.push(format!(
            "{} is in {sessionless} tables or results that name no session. Each is taken as a session of one person.",
            member.name
        ));
    }
    let mut sittings = BTreeMap::<_, Vec<&Held>>::new();
    for (session, held) in found {
        // Two results of one table may have the very same cells.
        let result = held.piece.batch.result.filter(|_| !has_run(held));
        sittings.entry((held.run(), result, session)).or_default().push(held);
    }
    let visit = |((run, _, session), found): ((Text, _, Text), Vec<&Held>)| {
        let first = &found[0].piece;
        let run_name = match has_run(found[0]) {
            true => run.to_string(),
            false => stretch_name(&plan.tables[first.table].name, &first.batch),
        };
        let is_called_after_table = session.is_empty() && sessionless > 1;
        let label = if is_called_after_table { run_name.as_str().into() } else { session };
        let pieces = each_trial_once(member, &found, plan);
        Visit { run, label, is_called_after_table, pieces, run_name }
    };
    sittings.into_iter().map(visit).collect()
}

fn has_run(held: &Held) -> bool {
    !held.piece.batch.key.run.is_empty()
}

/// Leaves out each session without a run that another table already gives, or the start of it.
fn drop_copies(longest_first: &mut Vec<(Text, &Held)>, plan: &mut Plan) {
    let mut kept = BTreeMap::<Text, Vec<&Piece>>::new();
    longest_first.retain(|(session, held)| {
        if has_run(held) {
            return true;
        }
        let (piece, longer) = (&held.piece, kept.entry(session.clone()).or_default());
        let is_copy =
            longer.iter().any(|other| other.table != piece.table && begins_with(other, piece));
        if is_copy {
            plan.tables[piece.table].leave_out(Reason::Repeated, piece.count() as u64);
        } else {
            longer.push(piece);
        }
        !is_copy
    });
}

/// Whether `shorter` is a copy of `longer`, or of the start of it.
fn begins_with(longer: &Piece, shorter: &Piece) -> bool {
    let in_order = |piece: &Piece| crate::assessment::counts_in_order(piece.counts());
    longer.trials().zip(shorter.trials()).all(|(a, b)| a.outcome() == b.outcome())
        && in_order(longer) == in_order(shorter)
}

/// What each table of one run of a session adds to those before it.
fn each_trial_once(member: &Member, found: &[&Held], plan: &mut Plan) -> Vec<Piece> {
    if let [only] = found
        && only.piece.trials().is_sorted_by(|a, b| a.number() < b.number())
    {
        return vec![only.piece.clone()];
    }
    let (mut seen, mut pieces) = (HashMap::new(), Vec::new());
    for Held { piece, .. } in found {
        let mut contradicted = 0;
        let mut is_new = |trial: Trial| match seen.get(&trial.number()) {
            None => seen.insert(trial.number(), trial.outcome()).is_none(),
            Some(&outcome) => {
                contradicted += u64::from(outcome != trial.outcome());
                false
            }
        };
        let new = piece.keeping(|row| piece.batch.trials.get(row).is_none_or(&mut is_new));
        let table = &mut plan.tables[piece.table];
        table.leave_out(Reason::Repeated, (piece.count() - new.count()) as u64 - contradicted);
        table.leave_out(Reason::Contradicted, contradicted);
        if contradicted > 0 {
            plan.notices.push(format!(
                "{} contradicts other rows on {contradicted} of {}'s trials. Has a file been edited?",
                table.name, member.name
            ));
        }
        pieces.extend(Some(new).filter(|new| new.count() > 0));
    }
    pieces
}

/// Joins each run, the longest first, to the first before it with which it shares no session.
fn combine(visits: Vec<Visit>) -> Vec<Vec<Visit>> {
    let mut runs = Vec::<Vec<Visit>>::new();
    for visit in visits {
        let is_its_run = |run: &&mut Vec<Visit>| {
            run[0].run == visit.run && run.iter().all(|other| other.label != visit.label)
        };
        match runs.last_mut().filter(is_its_run) {
            Some(run) => run.push(visit),
            None => runs.push(vec![visit]),
        }
    }
    runs.sort_by_cached_key(|run| {
        let pieces = || run.iter().flat_map(|visit| &visit.pieces);
        (
            Reverse(pieces().map(Piece::count).sum::<usize>()),
            pieces().map(Piece::mark).sum::<Mark>(),
        )
    });
    let mut combined = Vec::<(BTreeSet<Text>, Vec<Visit>)>::new();
    for run in runs {
        let labels = BTreeSet::from_iter(run.iter().map(|visit| visit.label.clone()));
        match combined.iter_mut().find(|(taken, _)| taken.is_disjoint(&labels)) {
            Some((taken, host)) => {
                taken.extend(labels);
                host.extend(run);
            }
            None => combined.push((labels, run)),
        }
    }
    combined.into_iter().map(|(_, visits)| visits).collect()
}

fn series_of(
    member: usize,
    [condition, part]: &Treatment,
    visits: Vec<Visit>,
    is_repeated: bool,
    names: &[SessionName],
    sittings: &Sittings,
) -> Series {
    let mut runs = Vec::from_iter(visits.iter().map(|visit| visit.run.clone()));
    runs.dedup();
    let rerun = visits.first().filter(|_| is_repeated).map(|visit| visit.run_name.clone());
    let progress = sittings.progress_of(&visits);
    let mut by_label: HashMap<_, _> = visits.into_iter().map(|v| (v.label, v.pieces)).collect();
    let sitting = |name: &SessionName| {
        Some(Sitting { pieces: by_label.remove(&name.label)?, name: name.clone() })
    };
    let answers = Answers { sittings: names.iter().filter_map(sitting).collect() };
    Series {
        member,
        condition: condition.clone(),
        part: part.clone(),
        runs,
        rerun,
        answers,
        progress,
    }
}

/// How each of a person's sittings went, over all its parts, by run and session.
struct Sittings(BTreeMap<[Text; 2], Course>);

#[derive(Default)]
struct Course {
    planned: u32,
    /// The rows that were answered, or that an adaptive part rightly did without.
    settled: u32,
    catch_trials: CatchTrials,
    is_called_after_table: bool,
}

impl Sittings {
    fn of<'a>(visits: impl Iterator<Item = &'a Visit>) -> Self {
        let mut sittings = BTreeMap::<_, Course>::new();
        for visit in visits {
            let course = sittings.entry([visit.run.clone(), visit.label.clone()]).or_default();
            let planned = visit.whole_number("planned_trials").unwrap_or(0);
            let settled = match visit.value("design") {
                Some(design) if cell::same_value(design, "even") => {
                    visit.pieces.iter().map(|piece| piece.count() as u32).sum()
                }
                _ => visit.whole_number("part_trials").unwrap_or(planned),
            };
            let catches = visit.pieces.iter().flat_map(Piece::trials).map(Trial::catch_trials);
            course.planned = course.planned.max(planned);
            course.settled = course.settled.saturating_add(settled);
            course.catch_trials = catches.chain([course.catch_trials]).sum();
            course.is_called_after_table = visit.is_called_after_table;
        }
        Self(sittings)
    }

    fn progress_of(&self, visits: &[Visit]) -> Progress {
        let is_short = |course: &Course| course.settled < course.planned;
        let own = || visits.iter().map(|visit| &self.0[&[visit.run.clone(), visit.label.clone()]]);
        // The person's other sessions did without this part, or stopped before it.
        let mut elsewhere = BTreeMap::<&Text, bool>::new();
        for ([_, session], course) in &self.0 {
            if !course.is_called_after_table && visits.iter().all(|visit| visit.label != *session) {
                *elsewhere.entry(session).or_default() |= !is_short(course);
            }
        }
        let planned =
            visits.iter().filter_map(|visit| visit.whole_number("planned_sessions")).max();
        Progress {
            missing_sessions: planned
                .unwrap_or(0)
                .saturating_sub((visits.len() + elsewhere.len()) as u32),
            unfinished: own().any(is_short) || elsewhere.values().any(|is_finished| !is_finished),
            catch_trials: own().map(|course| course.catch_trials).sum(),
        }
    }
}

impl Visit {
    /// What its first row says in a column.
    pub fn value(&self, column: &str) -> Option<&str> {
        let piece = self.pieces.first()?;
        piece.batch.column(column)?.of_row(piece.rows().next()?).map(Text::as_str)
    }

    fn whole_number(&self, column: &str) -> Option<u32> {
        cell::whole(self.value(column)?)
    }
}
