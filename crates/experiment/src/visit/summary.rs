use serde::Serialize;

use crate::json::{self, settings};
use crate::log::LOG_VERSION;
use crate::run::Run;
use crate::study::Route;

/// What a list needs of a run. It is stored with every entry, so that a device with hundreds of runs
/// replays only the one that it opens. The log is the truth, and this can always be made from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The [`LOG_VERSION`] that made it.
    pub version: u32,
    /// The participant's identifier.
    pub participant: String,
    /// The run's name.
    pub run: String,
    /// How many sessions it has.
    pub sessions: u32,
    /// The sessions that were done to their end.
    pub completed: Vec<u32>,
    /// The first session with answers. Any before it were done on another device.
    pub first_session: u32,
    /// That session's condition label, or nothing.
    pub condition: String,
    /// Its order of the parts, from 1.
    pub order: u32,
    /// The session of the latest answer.
    pub session: u32,
    /// The answers in that session.
    pub answers: u32,
    /// When the latest was given, in milliseconds since 1970.
    pub at_ms: f64,
    /// Whether the participant has been told their personal code.
    pub told_code: bool,
    /// Whether they asked this browser to let them back without it.
    pub remembered: bool,
    /// The route that they consented to.
    pub route: Route,
    /// Where its receipts came from.
    pub destination: String,
    /// Whether a parcel is due.
    pub has_parcel: bool,
    /// Whether every answer has a receipt.
    pub is_delivered: bool,
    /// Whether the researcher has erased it.
    pub is_withdrawn: bool,
}

settings!(Summary {
    version,
    participant,
    run,
    sessions,
    completed,
    first_session,
    condition,
    order,
    session,
    answers,
    at_ms,
    told_code,
    remembered,
    route,
    destination,
    has_parcel,
    is_delivered,
    is_withdrawn,
});

impl Summary {
    /// The summary of `run`.
    pub fn of(run: &Run) -> Self {
        let (header, outbox, route) = (run.header(), run.outbox(), run.study_of(1).route());
        let sessions = || 1..=run.sessions();
        let first_session = run.answers().first().map_or(1, |row| row.session);
        let latest = run.answers().iter().max_by(|a, b| a.at_ms.total_cmp(&b.at_ms));
        let session = latest.map_or(1, |row| row.session);
        let link = run.link_of(first_session);
        Self {
            version: LOG_VERSION,
            participant: header.participant.clone(),
            run: header.run.clone(),
            sessions: run.sessions(),
            completed: sessions().filter(|&n| run.has_completed(n)).collect(),
            first_session,
            condition: link.map(|link| link.condition.clone()).unwrap_or_default(),
            order: run.order_in(first_session).unwrap_or(0) + 1,
            session,
            answers: run.answers_in(session).len() as u32,
            at_ms: latest.map_or(0.0, |row| row.at_ms),
            told_code: run.was_told_code(),
            remembered: run.is_remembered(),
            route,
            destination: outbox.destination().into(),
            has_parcel: outbox.due(route).is_some(),
            is_delivered: sessions().all(|n| outbox.delivered_in(n) == run.answers_in(n).len()),
            is_withdrawn: outbox.is_withdrawn(),
        }
    }

    /// A stored summary, unless another release made it.
    pub fn from_stored(text: &str) -> Option<Self> {
        let summary: Self = json::over_default(&json::parse(text).ok()?).ok()?;
        (summary.version == LOG_VERSION).then_some(summary)
    }

    /// Whether the participant has answered any trial that counts.
    pub fn has_answers(&self) -> bool {
        self.answers > 0
    }

    /// The first session that is still to be done on this device. It is past the last if none is.
    pub fn next_session(&self) -> u32 {
        let mut next = self.first_session;
        while self.completed.contains(&next) {
            next += 1;
        }
        next
    }
}
