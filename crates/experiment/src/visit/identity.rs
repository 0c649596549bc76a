//! Who is at the screen, where the link names nobody and many people may use the device.
//!
//! In a study, each such person is told a personal code, and only that code opens their run. The
//! welcome page's runs and a class's are the device's owner's, and need none.

use serde::Serialize;

use super::code;
use super::invitation::Invitation;
use super::parameters::{anonymous_name, is_anonymous, names_nobody};
use super::summary::Summary;
use crate::json::{self, decimal, settings};
use crate::log::SessionLink;
use crate::run::Run;
use crate::step::Step;
use crate::study::Preset;

/// Runs of the demo that end within this time are taken to be for the same lesson.
const LESSON_MS: f64 = 12.0 * 3_600_000.0;

/// Whose run a link opens, where neither it nor the tab says.
#[derive(Clone, Debug)]
pub enum Identity<'a> {
    /// This one.
    Known(&'a Summary),
    /// The person has to say: one of these, a new one, or that of a code if the link
    /// [takes codes](Invitation::takes_codes).
    Ask(Vec<&'a Summary>),
    /// A new one.
    New,
}

/// What follows from a typed personal code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It is nobody's code.
    Mistyped,
    /// Its run is on another device, and no further session could be done on this one.
    NotHere,
    /// Go on as this person.
    Granted(Assignment),
    /// The same, once they have said which session is next. This device has none of theirs.
    NeedsSession(Assignment),
}

/// Whom a tab has been given to. It outlasts a reload, and is never in the address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Assignment {
    /// The identifier.
    pub participant: String,
    /// The session that was chosen.
    pub session: Option<u32>,
    /// The condition, in place of the link's.
    pub condition: Option<String>,
    /// The order of the parts, from 1, in place of the link's.
    pub order: Option<u32>,
}

settings!(Assignment { participant, session, condition, order });

impl Assignment {
    /// To `participant`, in the link's own session, condition and order.
    pub fn to(participant: &str) -> Self {
        Self { participant: participant.into(), ..Self::default() }
    }

    /// One that a tab has kept.
    pub fn from_stored(text: &str) -> Option<Self> {
        json::over_default(&json::parse(text).ok()?).ok()
    }
}

impl Invitation {
    /// Whom the link names beyond doubt. In person, a name is only a suggestion to the
    /// experimenter. Beside an anonymous identifier, it may be one that release 0.1.0 overlooked.
    pub fn named(&self) -> Option<Assignment> {
        let certain = !self.study.in_person && self.anonymous.is_none();
        self.participant.as_deref().filter(|_| certain).map(Assignment::to)
    }

    /// Whether the people who come by this link have personal codes.
    pub fn takes_codes(&self) -> bool {
        self.participant.is_none() && !self.study.in_person && !self.is_informal()
    }

    /// Someone who has no run here: whom the link names, or else nobody in particular.
    pub fn newcomer(&self, random: [u8; code::DRAWN]) -> Assignment {
        Assignment::to(&match &self.participant {
            Some(named) => named.clone(),
            None if self.takes_codes() => code::new(random),
            None => anonymous_name(random),
        })
    }

    /// The personal code that leads back to `run` by this link, if it has one.
    pub fn code_of<'a>(&self, run: &'a Run) -> Option<&'a str> {
        let name = run.header().participant.as_str();
        (self.takes_codes() && (code::is_code(name) || is_anonymous(name))).then_some(name)
    }

    /// The code to tell the participant now: once they know the task, and before any answer.
    /// Then log `ToldCode` or `Remembered`.
    pub fn code_to_tell<'a>(&self, run: &'a Run) -> Option<&'a str> {
        let too_early = matches!(
            run.step(),
            Step::Consent | Step::Questions | Step::Calibration | Step::Instructions
        );
        self.code_of(run).filter(|_| !too_early && !run.was_told_code())
    }

    /// Takes on the session, the condition and the order of `assignment`.
    pub fn assign(&mut self, assignment: &Assignment) {
        // An experimenter chooses each session. A participant says only where this device comes in.
        let session =
            if self.study.in_person { &mut self.session } else { &mut self.first_session };
        *session = assignment.session.or(*session);
        self.condition = assignment.condition.clone().or(self.condition.take());
        if let Some(order) = assignment.order {
            self.recorded.retain(|(name, _)| name != SessionLink::ORDER);
            self.recorded.push((SessionLink::ORDER.into(), decimal(order.into())));
        }
    }

    /// Chooses among this browser's `runs` of the study.
    pub fn identify<'a>(&self, runs: &'a [Summary], now_ms: f64) -> Identity<'a> {
        let is_of = |name: &Option<String>, run: &Summary| name.as_ref() == Some(&run.participant);
        let own = if self.participant.is_some() { &self.participant } else { &self.anonymous };
        if let Some(run) = runs.iter().find(|run| is_of(own, run)) {
            return Identity::Known(run);
        }
        // A name may have been added to somebody else's address, so its anonymous run is only offered.
        let is_unnamed = |run: &&Summary| match self.participant {
            Some(_) => is_of(&self.anonymous, run),
            None => names_nobody(&run.participant),
        };
        let unnamed: Vec<_> =
            runs.iter().filter(is_unnamed).filter(|run| run.has_answers()).collect();
        // A class counts each run, and each student has a phone of their own.
        if self.class.is_some() {
            let latest = unnamed.into_iter().max_by(|a, b| a.at_ms.total_cmp(&b.at_ms));
            return latest.map_or(Identity::New, Identity::Known);
        }
        let may_be_back = !unnamed.is_empty() || self.session.unwrap_or(self.study.sessions) > 1;
        let offered: Vec<_> = unnamed.into_iter().filter(|run| self.offers(run, now_ms)).collect();
        let asks_code = self.takes_codes() && may_be_back && !self.simulated;
        if offered.is_empty() && !asks_code { Identity::New } else { Identity::Ask(offered) }
    }

    /// Whether whoever is at the screen may open `run` without a code.
    fn offers(&self, run: &Summary, now_ms: f64) -> bool {
        if run.remembered {
            return true;
        }
        if run.told_code || code::is_code(&run.participant) {
            return false;
        }
        // Nobody has a code for the welcome page's runs, or for those that release 0.2.0 stored.
        self.has_trials_for(run) || self.is_of_lesson(run, now_ms)
    }

    /// Finds the person whose code was `typed`. A code brings no answers from any other device.
    pub fn claim(&self, typed: &str, runs: &[Summary]) -> Claim {
        let Some(code) = code::read(typed) else { return Claim::Mistyped };
        let person = Assignment::to(&code);
        if runs.iter().any(|run| run.participant == code && run.has_answers()) {
            return Claim::Granted(person);
        }
        match (self.study.sessions, self.session) {
            (1, _) => Claim::NotHere,
            (_, Some(_)) => Claim::Granted(person),
            (_, None) => Claim::NeedsSession(person),
        }
    }

    /// The run of the demo that already has this lesson's class code, if that is not `run`. A student
    /// who scans the address again must not be given a second one.
    pub fn run_with_class_code<'a>(&self, run: &Run, runs: &'a [Summary]) -> Option<&'a Summary> {
        let ended_ms = Summary::of(run).at_ms;
        let is_earlier = |other: &&Summary| {
            other.run != run.header().run
                && other.at_ms < ended_ms
                && self.is_of_lesson(other, ended_ms)
        };
        runs.iter().filter(is_earlier).min_by(|a, b| a.at_ms.total_cmp(&b.at_ms))
    }

    /// Whether `run` is a finished demo that is recent enough to be for the same lesson.
    fn is_of_lesson(&self, run: &Summary, now_ms: f64) -> bool {
        let is_demo = self.casual && self.source == Preset::Demo.json();
        is_demo && !run.completed.is_empty() && now_ms - run.at_ms < LESSON_MS
    }

    /// Whether this link leads `run` to any more trials, now or later.
    pub fn has_trials_for(&self, run: &Summary) -> bool {
        let last = run.sessions.max(self.study.sessions);
        let is_left = match self.session {
            Some(named) => named <= last && !run.completed.contains(&named),
            None => run.next_session() <= last,
        };
        is_left && !run.is_withdrawn
    }

    /// Whether what this browser has shown before counts against the participant. An
    /// experimenter's device has shown it to others.
    pub fn inherits_priming(&self) -> bool {
        !self.study.in_person
    }
}
