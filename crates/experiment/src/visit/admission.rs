//! What an experimenter who tests in person starts by typing an identifier.

use super::identity::Assignment;
use super::invitation::Invitation;
use super::parameters::names_nobody;
use super::summary::Summary;
use crate::study::is_label;

/// What follows from the identifier that an experimenter typed.
#[derive(Debug)]
pub enum Admission<'a> {
    /// It could not tell people apart.
    Invalid,
    /// The person began on another device, so only the experimenter knows their condition and order.
    NeedsGroup,
    /// Start a run, in place of this one without answers. Its consent may be somebody else's.
    Start(Assignment, Option<&'a Summary>),
    /// Go on with this run, if the experimenter says that it is the same person.
    Resume(Assignment, &'a Summary),
    /// This run has nothing left to do in the chosen session.
    Finished(&'a Summary),
}

impl Invitation {
    /// Looks for the person whom an experimenter `typed` among the device's `runs`. `p07` is `P07`,
    /// and the session is their first unfinished one unless it was chosen.
    pub fn admit<'a>(&self, typed: Assignment, runs: &'a [Summary]) -> Admission<'a> {
        let name = typed.participant.trim_ascii();
        let is_theirs =
            |run: &&Summary| run.has_answers() && run.participant.eq_ignore_ascii_case(name);
        let Some(run) = runs.iter().find(is_theirs) else {
            return self.admit_newcomer(Assignment { participant: name.into(), ..typed }, runs);
        };
        let session = typed.session.or(Some(run.next_session()));
        let assignment = Assignment { participant: run.participant.clone(), session, ..typed };
        if self.assigned(&assignment).has_trials_for(run) {
            Admission::Resume(assignment, run)
        } else {
            Admission::Finished(run)
        }
    }

    /// This link with the session, the condition and the order of `assignment`.
    #[must_use]
    pub fn assigned(&self, assignment: &Assignment) -> Self {
        let mut link = self.clone();
        link.assign(assignment);
        link
    }

    fn admit_newcomer<'a>(&self, mut typed: Assignment, runs: &'a [Summary]) -> Admission<'a> {
        if !is_label(&typed.participant) || names_nobody(&typed.participant) {
            return Admission::Invalid;
        }
        let link = self.assigned(&typed);
        let lacks_condition = link.condition.is_none() && self.study.conditions.len() > 1;
        let lacks_order = link.order().is_none() && self.study.design().orders() > 1;
        if *typed.session.get_or_insert(1) > 1 && (lacks_condition || lacks_order) {
            return Admission::NeedsGroup;
        }
        let people: Vec<_> =
            runs.iter().filter(|run| run.has_answers() && !run.is_withdrawn).collect();
        typed.condition = link.condition.or_else(|| self.smallest_condition(&people));
        if lacks_order {
            typed.order = self.rarest_order(typed.condition.as_deref().unwrap_or(""), &people);
        }
        let unused = runs.iter().find(|run| run.participant == typed.participant);
        Admission::Start(typed, unused)
    }

    /// The first of the conditions with the fewest people. That deals them in turn, and fills the
    /// place of someone who was deleted.
    fn smallest_condition(&self, people: &[&Summary]) -> Option<String> {
        let size = |label: &&String| people.iter().filter(|run| run.condition == **label).count();
        self.study.conditions.iter().min_by_key(size).cloned()
    }

    /// The order that is rarest in `condition` and, of those, rarest among everybody. Dealing the two
    /// in step would give each condition the same order every time.
    fn rarest_order(&self, condition: &str, people: &[&Summary]) -> Option<u32> {
        (1..=self.study.design().orders()).min_by_key(|&order| {
            let with_order = || people.iter().filter(|run| run.order == order);
            (with_order().filter(|run| run.condition == condition).count(), with_order().count())
        })
    }
}
