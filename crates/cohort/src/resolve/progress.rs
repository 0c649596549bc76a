//! How far somebody got.

use std::collections::BTreeMap;

use fit::CatchTrials;
use import::{Text, Trial, cell};

use super::visits::Visit;
use crate::answers::Piece;
use crate::quality::Progress;

/// How each of a person's sittings went, over all its parts, by run and session.
pub struct Courses(BTreeMap<[Text; 2], Course>);

#[derive(Default)]
struct Course {
    planned: u32,
    /// The rows that were answered, or that an adaptive part rightly did without.
    settled: u32,
    catch_trials: CatchTrials,
    is_called_after_table: bool,
}

impl Course {
    fn add(&mut self, visit: &Visit) {
        let planned = whole_number(visit, "planned_trials").unwrap_or(0);
        let is_even = visit.value("design").is_some_and(|design| cell::same_value(design, "even"));
        let settled = match is_even {
            true => visit.pieces.iter().map(|piece| piece.count() as u32).sum(),
            false => whole_number(visit, "part_trials").unwrap_or(planned),
        };
        let catches = visit.pieces.iter().flat_map(Piece::trials).map(Trial::catch_trials);
        self.planned = self.planned.max(planned);
        self.settled = self.settled.saturating_add(settled);
        self.catch_trials = catches.chain([self.catch_trials]).sum();
        self.is_called_after_table = visit.is_called_after_table;
    }

    fn is_finished(&self) -> bool {
        self.settled >= self.planned
    }
}

fn whole_number(visit: &Visit, column: &str) -> Option<u32> {
    cell::whole(visit.value(column)?)
}

fn key_of(visit: &Visit) -> [Text; 2] {
    [visit.run.clone(), visit.label.clone()]
}

impl Courses {
    pub fn of<'a>(visits: impl Iterator<Item = &'a Visit>) -> Self {
        let mut courses = BTreeMap::<_, Course>::new();
        for visit in visits {
            courses.entry(key_of(visit)).or_default().add(visit);
        }
        Self(courses)
    }

    /// The progress of the series that is made of `visits`.
    pub fn progress_of(&self, visits: &[Visit]) -> Progress {
        let own = || visits.iter().map(|visit| &self.0[&key_of(visit)]);
        let others = self.other_sessions(visits);
        let planned = visits.iter().filter_map(|own| whole_number(own, "planned_sessions")).max();
        let attended = (visits.len() + others.len()) as u32;
        Progress {
            missing_sessions: planned.unwrap_or(0).saturating_sub(attended),
            unfinished: !own().all(Course::is_finished) || others.values().any(|done| !done),
            catch_trials: own().map(|course| course.catch_trials).sum(),
        }
    }

    /// The person's sessions that did without this part, or stopped before it, each with whether any
    /// run finished it.
    fn other_sessions(&self, visits: &[Visit]) -> BTreeMap<&Text, bool> {
        let mut others = BTreeMap::new();
        for ([_, session], course) in &self.0 {
            if !course.is_called_after_table && visits.iter().all(|visit| visit.label != *session) {
                *others.entry(session).or_default() |= course.is_finished();
            }
        }
        others
    }
}
