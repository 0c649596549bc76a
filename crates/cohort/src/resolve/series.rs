//! From a person's visits to what they did in each condition and part, over all their sessions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use import::{Mark, Text};

use super::member::Member;
use super::progress::Courses;
use super::sessions::{self, Attendance};
use super::version_1;
use super::visits::{self, Spellings, Visit};
use crate::answers::{Answers, Piece, SessionName, Sitting};
use crate::plan::Plan;
use crate::quality::Progress;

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

impl Series {
    /// Those of `all`, which are in order of member, that are one member's.
    pub fn of_member(all: &[Self], member: usize) -> &[Self] {
        let start = all.partition_point(|series| series.member < member);
        &all[start..all.partition_point(|series| series.member <= member)]
    }

    /// The run that sets it apart, if another series repeats one of its sessions.
    pub fn repeated_run(&self) -> Option<&Text> {
        self.runs.first().filter(|_| self.rerun.is_some())
    }

    /// Whether one of its runs has this name, or had it in version 1 of `analysis.json`.
    pub fn has_run(&self, name: &str) -> bool {
        let mut old_names = self.answers.sittings.iter().map(version_1::run_name);
        self.runs.iter().any(|run| run == name)
            || name.starts_with("answers-") && old_names.any(|old| old == name)
    }
}

/// Everybody's series, in order of member.
pub fn of_everybody(members: &[Member], plan: &mut Plan) -> Vec<Series> {
    let spellings = Spellings::of(members);
    let visits = Vec::from_iter(members.iter().map(|own| visits::of_member(own, &spellings, plan)));
    let attendance = visits.iter().map(|own| Attendance::of(own.values().flatten()));
    let names = sessions::name(&Vec::from_iter(attendance), plan);
    let mut all = Vec::new();
    for (member, (treatments, names)) in visits.into_iter().zip(names).enumerate() {
        let courses = Courses::of(treatments.values().flatten());
        for (treatment, visits) in treatments {
            let combined = combine(visits);
            let is_repeated = combined.len() > 1;
            if is_repeated {
                plan.notices.push(format!(
                    "{} has {} different runs of the same session. They are fitted apart and averaged in the group; exclude those that should not count.",
                    members[member].name,
                    combined.len()
                ));
            }
            for visits in combined {
                let mut runs = Vec::from_iter(visits.iter().map(|visit| visit.run.clone()));
                runs.dedup();
                all.push(Series {
                    member,
                    condition: treatment.condition.clone(),
                    part: treatment.part.clone(),
                    runs,
                    rerun: is_repeated.then(|| visits[0].run_name.clone()),
                    progress: courses.progress_of(&visits),
                    answers: in_order(&visits, &names),
                });
            }
        }
    }
    plan.notices.dedup();
    all
}

/// Joins each run, the longest first, to the first before it with which it shares no session.
fn combine(visits: Vec<Visit>) -> Vec<Vec<Visit>> {
    let mut runs = BTreeMap::<Text, Vec<Visit>>::new();
    for visit in visits {
        runs.entry(visit.run.clone()).or_default().push(visit);
    }
    let mut runs = Vec::from_iter(runs.into_values());
    runs.sort_by_cached_key(|run| {
        let pieces = || run.iter().flat_map(|visit| &visit.pieces);
        let rows: usize = pieces().map(Piece::count).sum();
        (Reverse(rows), pieces().map(Piece::mark).sum::<Mark>())
    });
    let mut combined = Vec::<Vec<Visit>>::new();
    for run in runs {
        match combined.iter_mut().find(|host| !share_a_session(host, &run)) {
            Some(host) => host.extend(run),
            None => combined.push(run),
        }
    }
    combined
}

fn share_a_session(one: &[Visit], other: &[Visit]) -> bool {
    one.iter().any(|visit| other.iter().any(|rival| rival.label == visit.label))
}

/// The answers of some visits, in the order of the person's sessions.
fn in_order(visits: &[Visit], names: &[SessionName]) -> Answers {
    let by_label = BTreeMap::from_iter(visits.iter().map(|visit| (&visit.label, visit)));
    let sitting = |name: &SessionName| {
        Some(Sitting { name: name.clone(), pieces: by_label.get(&name.label)?.pieces.clone() })
    };
    Answers { sittings: names.iter().filter_map(sitting).collect() }
}
