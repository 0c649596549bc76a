//! What each entry of the log does to a run.

use strum::VariantArray;

use super::{HOUR_MS, Run};
use crate::agenda::{Agenda, Ended};
use crate::display::Calibration;
use crate::log::{Answer, Cause, Entry, Event, SessionLink};
use crate::outbox::Occasion;
use crate::session::Session;
use crate::step::{Answered, OutOfTurn, Step};
use crate::study::{Question, StandardQuestion, When};
use crate::trial::{Presentation, TrialKind};

/// After this long away, the instructions and both checks are repeated.
const LONG_ABSENCE_MS: f64 = HOUR_MS / 4.0;

impl Run {
    /// Takes in one entry of the log.
    pub fn apply(&mut self, Entry(at_ms, event): &Entry) -> Result<(), OutOfTurn> {
        let step = self.step();
        match (event, step) {
            (Event::Opened, _) => self.reopen(*at_ms, step),
            (Event::Upgraded(version), _) => self.upgrade(*version),
            (Event::ToldCode, _) => self.told_code = true,
            (Event::Remembered, _) => (self.told_code, self.remembered) = (true, true),
            (Event::Delivered(number), _) => self.outbox.confirm(*number, false),
            (Event::Queued(number), _) => self.outbox.confirm(*number, true),
            (Event::Addressed(destination), _) => self.outbox.address(destination),
            (Event::Withdrawn, _) => self.outbox.withdraw(),
            (Event::Extended(file), _) => self.extend(file)?,
            (Event::Measured(screen), _) => self.screen = *screen,
            (Event::FedBack(ms), _) => self.note_feedback(*ms),
            (Event::Primed, _) => self.primed = true,
            _ => {
                self.act(*at_ms, event, step)?;
                // A tab may be left open for a day, and is then never loaded afresh.
                let waited =
                    matches!(step, Step::Trial(_) | Step::Break | Step::Paused | Step::Stopped);
                if waited && self.version >= 3 {
                    self.note_any_absence(*at_ms);
                }
                self.active_at_ms = *at_ms;
            }
        }
        Ok(())
    }

    /// Takes in something that the participant did.
    fn act(&mut self, at_ms: f64, event: &Event, step: Step) -> Result<(), OutOfTurn> {
        match (event, step) {
            (Event::Continued, Step::Consent) => {
                (self.owed.consent, self.consented_at_ms) = (false, Some(at_ms));
            }
            (_, Step::Consent) => return Err(OutOfTurn),
            (Event::Entered(session, link), _) => {
                self.enter(*session, link.clone())?;
                // Logs from before this check have only `Began`, and must replay without it.
                self.owed.screen_check = self.study().check_screen;
            }
            (Event::Began(session), _) => self.enter(*session, SessionLink::of(&self.header))?,
            (Event::Continued, Step::Instructions) => self.owed.instructions = false,
            (Event::Continued, Step::Part) => (self.owed.part, self.paused) = (false, false),
            (Event::Continued, Step::Ready) => self.owed.ready = false,
            (Event::Continued, Step::Break) => self.owed.rest = false,
            (Event::Continued, Step::Paused) => self.paused = false,
            (Event::Continued, Step::Stopped) => (self.stopped, self.paused) = (false, false),
            (Event::Responded(replies), Step::Questions) => self.respond(replies.clone()),
            (Event::Replied(replies), Step::Questions) => {
                let names =
                    StandardQuestion::VARIANTS.iter().map(|question| question.name().into());
                self.respond(names.zip(replies.clone()).collect());
            }
            (Event::Calibrated(measured), Step::Calibration) => {
                self.calibrate(measured.map(|[pixels, _]| pixels), measured.map(|[_, cm]| cm));
            }
            (Event::GaveDistance(cm), Step::Calibration) => self.calibrate(None, Some(*cm)),
            (Event::ScreenChecked(outcome), Step::ScreenCheck) => {
                (self.screen_check, self.owed.screen_check) = (Some(*outcome), false);
            }
            (Event::KeysChecked(outcome), Step::KeyCheck) => {
                self.key_check = Some(*outcome);
                (self.owed.key_check, self.paused) = (false, false);
            }
            (Event::BaselineMeasured(bias_deg), Step::Baseline(_)) => {
                self.session.agenda.set_baseline(*bias_deg);
            }
            (Event::Planned(axes), Step::Plan) => self.session.agenda.plan(*axes, None),
            (Event::PlannedInScene(axes, scenes), Step::Plan) => {
                self.session.agenda.plan(Some(*axes), Some(*scenes));
            }
            (Event::Converged, Step::Plan) => self.converge(),
            (Event::Answered(_), Step::Trial(shown)) if shown.kind == TrialKind::Practice => {
                self.practised += 1;
                self.owed.ready = self.next_practice().is_none();
                self.session.interruptions.clear();
            }
            (Event::Answered(answer), Step::Trial(shown)) => self.record(at_ms, answer, shown),
            (Event::Interrupted(cause), Step::Trial(_) | Step::Plan) => self.interrupt(*cause),
            (Event::Stopped, Step::Break | Step::Paused) => {
                self.stopped = true;
                self.cut(Occasion::Stop);
            }
            _ => return Err(OutOfTurn),
        }
        Ok(())
    }

    fn record(&mut self, at_ms: f64, answer: &Answer, shown: Presentation) {
        let agenda = &self.session.agenda;
        let answered = Answered {
            session: self.session.number,
            block: agenda.block(),
            trial: self.session.done + 1,
            part: shown.part,
            part_order: agenda.place_of(shown.part),
            kind: shown.kind,
            baseline: agenda.baseline(),
            feedback: shown.feedback,
            feedback_ms: None,
            at_ms,
            answer: *answer,
            interruptions: std::mem::take(&mut self.session.interruptions),
            key_check: self.key_check,
            screen: self.screen,
            screen_check: self.screen_check,
            calibration: self.calibration,
            primed: self.primed,
        };
        let place = self.answers.partition_point(|row| row.session <= answered.session);
        self.answers.insert(place, answered);
        self.session.done += 1;
        self.move_on(Agenda::advance);
    }

    fn converge(&mut self) {
        // Up to version 2, closing replies needed a last row that had not been sent yet.
        if self.version < 3
            && self.has_closing_questions()
            && self.outbox.has_cut(self.session(), self.session.done as usize)
        {
            self.session.agenda.plan(None, None);
        } else {
            self.move_on(Agenda::converge);
        }
    }

    /// Changes the agenda, and then owes whatever lies between the last trial and the next.
    fn move_on(&mut self, change: fn(&mut Agenda) -> Ended) {
        let before = self.session.agenda.part();
        match change(&mut self.session.agenda) {
            Ended::Trial => {}
            Ended::Block => {
                (self.owed.rest, self.owed.key_check) = (true, true);
                self.cut(Occasion::BlockEnd);
            }
            Ended::Session if self.has_closing_questions() => self.end_trials(),
            Ended::Session => self.end_session(Occasion::SessionEnd),
        }
        let next = self.session.agenda.part();
        self.owed.part =
            next.is_some() && next != before && !self.study().design().is_interleaved();
    }

    fn has_closing_questions(&self) -> bool {
        let asks_after = |question: &Question| question.when() == When::After;
        self.session() == self.sessions() && self.study().questions.iter().any(asks_after)
    }

    /// Whoever leaves at the closing questions has still sent every answer. Up to version 2, the
    /// last block waited for the replies.
    fn end_trials(&mut self) {
        if self.version >= 3 {
            self.cut(Occasion::TrialsEnd);
        }
    }

    fn upgrade(&mut self, version: u32) {
        self.version = version;
        if self.session.under_way && self.trials_left() == 0 {
            self.end_trials();
        }
    }

    fn respond(&mut self, replies: Vec<(String, String)>) {
        let said_anything = replies.iter().any(|(_, reply)| !reply.is_empty());
        self.replies.extend(replies);
        if std::mem::take(&mut self.owed.questions) {
            return;
        }
        let adds_replies = said_anything && self.version >= 3;
        self.end_session(if adds_replies { Occasion::Replies } else { Occasion::SessionEnd });
    }

    fn calibrate(&mut self, pixels_per_degree: Option<f64>, distance_cm: Option<f64>) {
        self.calibration = Calibration { pixels_per_degree, distance_cm, screen: self.screen };
        self.owed.calibration = false;
    }

    fn note_feedback(&mut self, shown_ms: f64) {
        // A row that may have been sent must not change.
        let Session { number, done, .. } = self.session;
        let latest = self.answers.iter_mut().rfind(|row| row.session == number);
        if let Some(latest) = latest.filter(|_| !self.outbox.has_cut(number, done as usize)) {
            latest.feedback_ms = Some(shown_ms);
        }
    }

    fn end_session(&mut self, occasion: Occasion) {
        self.session.under_way = false;
        self.cut(occasion);
    }

    fn interrupt(&mut self, cause: Cause) {
        self.session.interruptions.push(cause);
        self.paused = true;
    }

    fn reopen(&mut self, at_ms: f64, step: Step) {
        if matches!(step, Step::Trial(_) | Step::Plan) {
            self.interrupt(Cause::Reload);
        }
        self.note_any_absence(at_ms);
    }

    /// In a long absence the task may be forgotten, and a phone may have gone into its night mode.
    fn note_any_absence(&mut self, at_ms: f64) {
        if self.trials_left() == 0 || at_ms - self.active_at_ms <= LONG_ABSENCE_MS {
            return;
        }
        (self.owed.instructions, self.owed.key_check) = (true, true);
        self.owed.screen_check |= self.version >= 3 && self.study().check_screen;
        self.owed.part |= !self.instructions().is_empty();
    }
}
