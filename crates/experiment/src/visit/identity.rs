//! Who is at the screen, on a device that many people may use.

use serde::{Deserialize, Serialize};

use super::error::LinkError;
use super::invitation::Invitation;
use super::parameters::{ANONYMOUS_LETTERS, anonymous_name, names_nobody};
use crate::run::Run;
use crate::step::Answered;
use crate::study::is_label;

/// Whose run a link opens, where neither it nor the tab says.
#[derive(Clone, Copy, Debug)]
pub enum Identity<'a> {
    /// This one.
    Known(&'a Run),
    /// This one, if the person says that it is theirs. Otherwise a new one.
    Perhaps(&'a Run),
    /// A new one.
    New,
}

/// What follows from the identifier that an experimenter typed.
#[derive(Debug)]
pub enum Admission<'a> {
    /// It could not tell people apart.
    Invalid,
    /// Start a run, in place of this one without answers. Its consent may be somebody else's.
    Start(Assignment, Option<&'a Run>),
    /// Go on with this run, if the experimenter says that it is the same person.
    Resume(Assignment, &'a Run),
    /// This run has nothing left to do in the chosen session.
    Finished(&'a Run),
    /// The chosen condition does not suit the person's run.
    Refused(LinkError),
}

/// Whom a tab has been given to. It outlasts a reload, and is never in the address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    /// The identifier.
    pub participant: String,
    /// The session, in place of the link's.
    pub session: Option<u32>,
    /// The condition, in place of the link's.
    pub condition: Option<String>,
}

impl Assignment {
    /// To `participant`, in the link's own session and condition.
    pub fn to(participant: &str) -> Self {
        Self { participant: participant.into(), ..Self::default() }
    }
}

impl Invitation {
    /// Whom the link names beyond doubt. In person, a name is only a suggestion to the
    /// experimenter. Beside an anonymous identifier, it may be one that release 0.1.0 overlooked.
    pub fn named(&self) -> Option<Assignment> {
        let certain = !self.study.in_person && self.anonymous.is_none();
        self.participant.as_deref().filter(|_| certain).map(Assignment::to)
    }

    /// Someone who has no run here: whom the link names, or else nobody in particular.
    pub fn newcomer(&self, random: [u8; ANONYMOUS_LETTERS]) -> Assignment {
        Assignment::to(&self.participant.clone().unwrap_or_else(|| anonymous_name(random)))
    }

    /// Looks for the person whom an experimenter `typed` among the device's `runs`. `p07` is `P07`,
    /// and the session is their first unfinished one unless it was chosen.
    pub fn admit<'a>(&self, typed: Assignment, runs: &'a [Run]) -> Admission<'a> {
        let name = typed.participant.trim_ascii();
        let namesakes =
            || runs.iter().filter(|run| run.header().participant.eq_ignore_ascii_case(name));
        let Some(run) = namesakes().find(|run| !run.answers().is_empty()) else {
            if !is_label(name) || names_nobody(name) {
                return Admission::Invalid;
            }
            let unused = namesakes().find(|run| run.header().participant == name);
            let session = typed.session.or(Some(1));
            return Admission::Start(
                Assignment { participant: name.into(), session, ..typed },
                unused,
            );
        };
        let session = typed.session.or(Some(first_unfinished(run)));
        let assignment =
            Assignment { participant: run.header().participant.clone(), session, ..typed };
        let mut link = self.clone();
        link.assign(&assignment);
        match link.opening(run) {
            _ if !link.has_trials_for(run) => Admission::Finished(run),
            Ok(_) => Admission::Resume(assignment, run),
            Err(error) => Admission::Refused(error),
        }
    }

    /// Takes on the session and the condition of `assignment`.
    pub fn assign(&mut self, assignment: &Assignment) {
        self.session = assignment.session.or(self.session);
        self.condition = assignment.condition.clone().or(self.condition.take());
    }

    /// Chooses among this browser's `runs` of the study. Only the latest unfinished one is ever
    /// offered, so the next person at the computer reaches nobody's result.
    pub fn identify<'a>(&self, runs: &'a [Run]) -> Identity<'a> {
        let is_of =
            |name: &Option<String>, run: &Run| name.as_ref() == Some(&run.header().participant);
        let own = if self.participant.is_some() { &self.participant } else { &self.anonymous };
        if let Some(run) = runs.iter().find(|run| is_of(own, run)) {
            return Identity::Known(run);
        }
        // A name may have been added to somebody else's address, so its anonymous run is only offered.
        let unnamed = runs.iter().filter(|run| match self.participant {
            Some(_) => is_of(&self.anonymous, run),
            None => names_nobody(&run.header().participant),
        });
        // A class counts each run, and each student has a phone of their own.
        if self.class.is_some() {
            return latest(unnamed).map_or(Identity::New, Identity::Known);
        }
        let unfinished =
            unnamed.filter(|run| self.has_trials_for(run) && self.opening(run).is_ok());
        latest(unfinished).map_or(Identity::New, Identity::Perhaps)
    }

    /// Whether this link leads `run` to any more trials, now or later.
    fn has_trials_for(&self, run: &Run) -> bool {
        let last = run.sessions().max(self.study.sessions);
        let sessions = match self.session {
            Some(named) => named..=named.min(last),
            None => self.session_in(run)..=last,
        };
        sessions.into_iter().any(|n| !run.has_completed(n)) && !run.outbox().is_withdrawn()
    }

    /// Whether what this browser has shown before counts against the participant. An
    /// experimenter's device has shown it to others.
    pub fn inherits_priming(&self) -> bool {
        !self.study.in_person
    }
}

/// The answer of `run` that was given last.
pub fn latest_answer(run: &Run) -> Option<&Answered> {
    run.answers().iter().max_by(|a, b| a.at_ms.total_cmp(&b.at_ms))
}

/// Sessions before this device's first were done on another.
fn first_unfinished(run: &Run) -> u32 {
    let first = run.answers().first().map_or(1, |row| row.session);
    (first..=run.sessions()).find(|&n| !run.has_completed(n)).unwrap_or(run.sessions() + 1)
}

fn latest<'a>(runs: impl Iterator<Item = &'a Run>) -> Option<&'a Run> {
    let timed = runs.filter_map(|run| Some((latest_answer(run)?.at_ms, run)));
    timed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, run)| run)
}
