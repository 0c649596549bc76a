//! Going between a run's sessions, each of which has its own study and link.

use super::{HOUR_MS, Owed, Run};
use crate::agenda::Agenda;
use crate::log::SessionLink;
use crate::outbox::Occasion;
use crate::session::Session;
use crate::step::OutOfTurn;
use crate::study::Study;

impl Run {
    /// Whether a link may take the run to another session. Consent comes first, and so do the
    /// closing questions of a session whose trials are done.
    pub fn may_enter(&self) -> bool {
        let closing = self.session.under_way && self.trials_left() == 0;
        !self.owed.consent && !closing
    }

    /// Begins a session, goes back to where it was left, or goes to its end if it is over.
    pub(super) fn enter(&mut self, number: u32, link: SessionLink) -> Result<(), OutOfTurn> {
        if !(1..=self.sessions()).contains(&number) {
            return Err(OutOfTurn);
        }
        // A session with no trials left has been cut already, or waits for its closing replies.
        if self.session.agenda.remaining() > 0 {
            self.cut(Occasion::Stop);
        }
        self.left.push(std::mem::take(&mut self.session));
        let place = self.left.iter().position(|session| session.number == number);
        // One without answers starts afresh, so a link that was opened by mistake leaves no trace.
        match place.map(|place| self.left.remove(place)).filter(|session| session.done > 0) {
            Some(session) => self.session = session,
            None => {
                self.session = self.new_session(number, link);
                self.cut(Occasion::SessionStart);
            }
        }
        (self.paused, self.stopped) = (false, false);
        self.owed = Owed {
            questions: self.owed.questions,
            calibration: self.study().calibrate,
            instructions: true,
            key_check: true,
            part: !self.instructions().is_empty(),
            ..Owed::default()
        };
        Ok(())
    }

    fn new_session(&self, number: u32, link: SessionLink) -> Session {
        let study = self.study_of(number);
        let named = link.get(SessionLink::ORDER).parse::<u32>().ok().and_then(|n| n.checked_sub(1));
        let order = named.unwrap_or_else(|| study.order_of(&self.header.participant));
        let sequence = study.design().sequence(number, &link.condition, order);
        let agenda = Agenda::new(study.design(), &sequence, self.header.seed, number);
        Session { number, link, order, agenda, under_way: true, ..Session::default() }
    }

    pub(super) fn extend(&mut self, file: &str) -> Result<(), OutOfTurn> {
        let longer = Study::from_stored(file).ok().filter(|study| study.sessions > self.sessions());
        self.extensions.push(longer.ok_or(OutOfTurn)?);
        Ok(())
    }

    /// The session that the participant is in or has just ended, or 0 before the first.
    pub fn session(&self) -> u32 {
        self.session.number
    }

    /// How many sessions the study has, with those added since the run began.
    pub fn sessions(&self) -> u32 {
        self.extensions.last().unwrap_or(&self.study).sessions
    }

    /// The study of the current session.
    pub fn study(&self) -> &Study {
        self.study_of(self.session())
    }

    /// The study as it was when the run began or, for a session added since, when that was added.
    pub fn study_of(&self, session: u32) -> &Study {
        let mut editions = [&self.study].into_iter().chain(&self.extensions);
        editions.find(|study| session <= study.sessions).unwrap_or(&self.study)
    }

    /// The link by which `session` was entered, if it has been.
    pub fn link_of(&self, session: u32) -> Option<&SessionLink> {
        self.entered(session).map(|entered| &entered.link)
    }

    /// The order of the parts in `session`, from 0, if that has been entered.
    pub(crate) fn order_in(&self, session: u32) -> Option<u32> {
        self.entered(session).map(|entered| entered.order)
    }

    fn entered(&self, session: u32) -> Option<&Session> {
        self.left.iter().chain([&self.session]).find(|entered| entered.number == session)
    }

    /// Whether `session` was done to its end in this run.
    pub fn has_completed(&self, session: u32) -> bool {
        self.outbox.has_ended(session)
    }

    /// When `session` may be entered, in milliseconds since 1970. One that has answers is open.
    pub fn opens_at_ms(&self, session: u32) -> f64 {
        let wait_ms = self.study_of(session).hours_between_sessions * HOUR_MS;
        let latest = self.answers.iter().rfind(|row| row.session <= session);
        latest.filter(|row| row.session < session).map_or(0.0, |row| row.at_ms + wait_ms)
    }
}
