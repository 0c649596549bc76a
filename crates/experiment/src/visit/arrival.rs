//! What opening a link does to a run.

use super::error::LinkError;
use super::invitation::Invitation;
use crate::log::{Event, Header, LOG_VERSION, SessionLink, random_name, study_key};
use crate::run::Run;
use crate::study::{Order, Study};

impl Invitation {
    /// A run for someone who has none in this browser.
    pub fn new_run(&self, participant: &str, random: [u8; 52]) -> Result<Run, LinkError> {
        self.study.check_pictures()?;
        // A run that has begun may have a study that only an earlier release let in.
        self.study.admit_new_run(&self.source)?;
        let [a, b, c, d, names @ ..] = random;
        let header = Header {
            version: LOG_VERSION,
            run: random_name(&names[..16]),
            secret: random_name(&names[16..]),
            participant: participant.into(),
            seed: u32::from_le_bytes([a, b, c, d]),
            simulated: self.simulated,
            study_key: study_key(&self.source),
            ..Header::default()
        };
        Ok(Run::new(header, self.study.clone()))
    }

    /// What to log when a page has loaded `run` by this link, unless the two contradict each other.
    pub fn opening(&self, run: &Run) -> Result<Vec<Event>, LinkError> {
        self.check(run, self.session_in(run))?;
        let longer = self.study.sessions > run.sessions();
        let extended = longer.then(|| Event::Extended(self.source.clone()));
        let upgraded = (run.version() < LOG_VERSION).then_some(Event::Upgraded(LOG_VERSION));
        Ok([upgraded, Some(Event::Opened), extended].into_iter().flatten().collect())
    }

    /// What takes `run` to this link's session, unless it is there or the session is not open yet.
    /// Log it once for each page load, after [`opening`](Self::opening), as soon as the run
    /// [may enter](Run::may_enter).
    pub fn entry(&self, run: &Run, now_ms: f64) -> Option<Event> {
        let session = self.session_in(run);
        let link = self.link_for(run, session);
        let settled = !run.answers_in(session).is_empty() || run.link_of(session) == Some(&link);
        let there = session == run.session() && settled;
        (!there && now_ms >= run.opens_at_ms(session)).then_some(Event::Entered(session, link))
    }

    /// The session that the link names. One that names none goes on with whatever is half done.
    pub fn session_in(&self, run: &Run) -> u32 {
        let mut sessions = [run.session()].into_iter().chain(1..=run.sessions());
        let half_done = || sessions.find(|&session| is_half_done(run, session));
        let first = self.first_session.filter(|_| run.answers().is_empty());
        self.session.or(first).or_else(half_done).unwrap_or(run.session().max(1))
    }

    /// Whether what is left of `session` can be done in this link's condition and order.
    pub(super) fn check(&self, run: &Run, session: u32) -> Result<(), LinkError> {
        // A session that the run has yet to gain follows today's study, as the link does.
        if session > run.sessions() || run.has_completed(session) {
            return Ok(());
        }
        self.check_design(run.study_of(session))?;
        self.check_begun(run, session)
    }

    /// The link suits today's study, but a run keeps the one that it began with.
    fn check_design(&self, kept: &Study) -> Result<(), LinkError> {
        let orders = || (1..=kept.design().orders()).map(|number| number.to_string());
        match (&self.condition, self.order()) {
            (Some(named), _) if !kept.conditions.contains(named) => {
                Err(LinkError::AddedSince("condition", named.clone()))
            }
            (_, Some(named)) if orders().all(|known| known != named) => {
                Err(LinkError::AddedSince(SessionLink::ORDER, named.into()))
            }
            _ => Ok(()),
        }
    }

    /// A session that is half done can change neither its condition nor its order.
    fn check_begun(&self, run: &Run, session: u32) -> Result<(), LinkError> {
        let Some(first) = run.link_of(session).filter(|_| is_half_done(run, session)) else {
            return Ok(());
        };
        let order = (run.order_in(session).unwrap_or(0) + 1).to_string();
        let pairs = [
            ("condition", self.condition.as_deref(), &first.condition),
            (SessionLink::ORDER, self.order(), &order),
        ];
        let other = pairs.into_iter().find(|(_, named, had)| named.is_some_and(|n| n != *had));
        other.map_or(Ok(()), |(name, ..)| Err(LinkError::Contradiction(session, name)))
    }

    /// Where the link is silent, a person stays in the condition and the order that they have had.
    pub(super) fn link_for(&self, run: &Run, session: u32) -> SessionLink {
        let had = run.answers().last().and_then(|row| run.link_of(row.session));
        let label = had.map(|link| link.condition.as_str());
        let usual = run.study_of(session).condition(&run.header().participant, label);
        let earlier = had.iter().flat_map(|link| &link.parameters);
        let order =
            earlier.filter(|(name, _)| name == SessionLink::ORDER && self.order().is_none());
        SessionLink {
            condition: self.condition.as_deref().unwrap_or(usual).into(),
            parameters: self.recorded.iter().chain(order).cloned().collect(),
        }
    }

    /// The order that the link names, from 1.
    pub fn order(&self) -> Option<&str> {
        let order = self.recorded.iter().find(|(name, _)| name == SessionLink::ORDER);
        order
            .map(|(_, value)| value.as_str())
            .filter(|_| self.study.order == Order::Counterbalanced)
    }
}

fn is_half_done(run: &Run, session: u32) -> bool {
    !run.answers_in(session).is_empty() && !run.has_completed(session)
}
