use std::ops::Range;

use crate::study::Route;

/// Which answers are due to be sent, and which have arrived where.
///
/// Parcels are cut at fixed points of the log, so a parcel that is sent again, even after a reload,
/// holds the same trials as before. That is what lets a receiver drop repeats.
#[derive(Clone, Debug, Default)]
pub struct Outbox {
    cuts: Vec<Cut>,
    destination: String,
    /// How many of the cuts have reached that destination.
    delivered: usize,
    queued: bool,
    withdrawn: bool,
}

/// A point at which a parcel may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occasion {
    SessionStart,
    BlockEnd,
    Stop,
    /// The last trial, when closing questions follow.
    TrialsEnd,
    SessionEnd,
    /// The end of a session by replies to those questions. They go on its last row, which has been
    /// sent without them and is therefore sent again.
    Replies,
}

impl Occasion {
    fn ends_session(self) -> bool {
        matches!(self, Self::SessionEnd | Self::Replies)
    }
}

#[derive(Clone, Copy, Debug)]
struct Cut {
    occasion: Occasion,
    session: u32,
    /// The session's answers by then.
    answers: usize,
}

/// Answers of one session that travel together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parcel {
    /// What to log as [`Delivered`](crate::log::Event::Delivered) once it has arrived.
    pub number: u32,
    /// The session, from 1.
    pub session: u32,
    /// Its place in [`Run::answers_in`](crate::run::Run::answers_in) that session. Our server also
    /// takes empty parcels, which say that a session has started or ended.
    pub answers: Range<usize>,
    /// Whether the session is complete.
    pub finished: bool,
    /// Whether it only repeats the last row, now with the replies to the closing questions.
    pub adds_replies: bool,
}

impl Outbox {
    /// The next parcel to send by `route`.
    pub fn due(&self, route: Route) -> Option<Parcel> {
        let waiting = self.cuts.iter().enumerate().skip(self.delivered);
        waiting.filter(|_| !self.withdrawn).find_map(|(number, cut)| {
            let adds_replies = cut.occasion == Occasion::Replies;
            let first = self.delivered_in(cut.session).saturating_sub(adds_replies.into());
            let answers = first..cut.answers;
            let wanted = match route {
                Route::Download => false,
                Route::Server => true,
                Route::Jatos => !answers.is_empty(),
                // Every file counts against the study's limit.
                Route::DataPipe => !answers.is_empty() && cut.occasion != Occasion::BlockEnd,
            };
            let (number, finished) = (number as u32, cut.occasion.ends_session());
            wanted.then_some(Parcel {
                number,
                session: cut.session,
                answers,
                finished,
                adds_replies,
            })
        })
    }

    /// How many answers of `session` are known to be at the [`destination`](Self::destination).
    pub fn delivered_in(&self, session: u32) -> usize {
        let last = self.cuts[..self.delivered].iter().rfind(|cut| cut.session == session);
        last.map_or(0, |cut| cut.answers)
    }

    /// The server's database or DataPipe's experiment that the receipts came from, if it has a name.
    pub fn destination(&self) -> &str {
        &self.destination
    }

    /// Whether the destination took a parcel that it could not yet pass on to the researcher.
    pub fn is_queued(&self) -> bool {
        self.queued
    }

    /// Whether the researcher has erased the run. Nothing more of it is sent, anywhere.
    pub fn is_withdrawn(&self) -> bool {
        self.withdrawn
    }

    pub(super) fn has_ended(&self, session: u32) -> bool {
        self.cuts.iter().any(|cut| cut.session == session && cut.occasion.ends_session())
    }

    pub(super) fn has_cut(&self, session: u32, answers: usize) -> bool {
        self.cuts.iter().any(|cut| cut.session == session && cut.answers == answers)
    }

    pub(super) fn cut(&mut self, occasion: Occasion, session: u32, answers: usize) {
        self.cuts.push(Cut { occasion, session, answers });
    }

    /// A receipt holds only for the place that gave it, so at a new one everything is due again.
    pub(super) fn address(&mut self, destination: &str) {
        if self.destination != destination {
            (self.destination, self.delivered, self.queued) = (destination.into(), 0, false);
        }
    }

    pub(super) fn confirm(&mut self, number: u32, queued: bool) {
        self.queued |= queued;
        self.delivered =
            self.delivered.max((number as usize).saturating_add(1)).min(self.cuts.len());
    }

    pub(super) fn withdraw(&mut self) {
        self.withdrawn = true;
    }
}
