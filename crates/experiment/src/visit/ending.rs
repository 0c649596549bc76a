//! What a page may offer and claim when the trials have stopped.

use super::courier::Status;
use super::invitation::Invitation;
use crate::log::Event;
use crate::run::Run;
use crate::step::Step;
use crate::study::{Completion, text};

/// Recruiters whose front page lets a participant give up their place.
const RECRUITERS: [&str; 3] = [".prolific.com", ".prolific.co", ".sona-systems.com"];

/// What lies ahead for the participant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    /// They stopped early, and may go on.
    Stopped,
    /// The link was for the session that has ended, and the next has another.
    OwnLink,
    /// The link is for a session that ended before they went on to a later one.
    Passed,
    /// The next session opens at this time, in milliseconds since 1970.
    OpensAt(f64),
    /// They may start the next session.
    Open,
    /// The last session is over.
    Finished,
    /// The researcher has erased the run.
    Withdrawn,
}

/// The state of a run after a stop, a session or the whole study.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// What lies ahead.
    pub outlook: Outlook,
    /// The event that takes the run on, if it can go on now.
    pub onward: Option<Event>,
    /// What the link's own session has earned. Show only its [`credit`](Self::credit).
    pub earned: Completion,
    /// The run's name and its number of answers, which a researcher can look up.
    pub receipt: String,
}

impl Invitation {
    /// The ending that `run` is at, if it is at one.
    pub fn ending(&self, run: &Run, now_ms: f64) -> Option<Ending> {
        let mut onward = None;
        let outlook = match run.step() {
            _ if run.outbox().is_withdrawn() => Outlook::Withdrawn,
            Step::Finished => Outlook::Finished,
            Step::Stopped => {
                onward = Some(Event::Continued);
                Outlook::Stopped
            }
            Step::Begin { session, .. } if self.session == Some(run.session()) => {
                if run.answers_in(session).is_empty() { Outlook::OwnLink } else { Outlook::Passed }
            }
            Step::Begin { session, .. }
                if self.check(run, self.session.unwrap_or(session)).is_err() =>
            {
                Outlook::OwnLink
            }
            Step::Begin { session, .. } => {
                let next = self.session.unwrap_or(session);
                let opens_at_ms = run.opens_at_ms(next);
                let open = now_ms >= opens_at_ms || self.rehearsal;
                onward = open.then(|| Event::Entered(next, self.link_for(run, next)));
                if open { Outlook::Open } else { Outlook::OpensAt(opens_at_ms) }
            }
            _ => return None,
        };
        let receipt = format!("{}-{}", run.header().run, run.answers().len());
        Some(Ending { outlook, onward, earned: self.earned(run), receipt })
    }

    fn earned(&self, run: &Run) -> Completion {
        let session = self.session.unwrap_or(run.session());
        let mut numbered = (1..).zip(&self.study.completion);
        let earned = numbered.find(|&(n, _)| n == session && run.has_completed(n));
        let earned = earned.map(|(_, completion)| completion.clone()).unwrap_or_default();
        Completion { url: earned.url.map(|url| address_for(&url, run)), ..earned }
    }

    /// Where to send someone who does not consent: the study's own address for that, or else the
    /// site of its recruiter.
    pub fn way_back(&self, run: &Run) -> Option<String> {
        let own = self.study.decline_url.as_ref().map(|url| address_for(url, run));
        own.or_else(|| {
            let url = self.study.completion.first()?.url.as_ref()?;
            let host = url.strip_prefix("https://")?.split(['/', '?', '#']).next()?;
            RECRUITERS.iter().any(|known| host.ends_with(known)).then(|| format!("https://{host}/"))
        })
    }

    /// Whether deleting the browser's copy could leave a researcher without one.
    pub fn has_only_copy(&self, run: &Run, status: Status) -> bool {
        match status {
            Status::ByHand => !self.is_informal(),
            Status::Sending | Status::Down => true,
            Status::Arrived => run.outbox().is_queued(),
            Status::Withdrawn => false,
        }
    }

    /// Whether giving the page to the next person could put the only copy out of reach. A run that
    /// `is_stored` is still sent from the next person's page, or listed for the experimenter.
    pub fn would_strand(&self, run: &Run, status: Status, is_stored: bool) -> bool {
        let in_reach = is_stored && (status != Status::ByHand || self.study.in_person);
        !in_reach && !run.answers().is_empty() && self.has_only_copy(run, status)
    }
}

impl Ending {
    /// The code and the return address that may be shown now. The address waits until the data are
    /// safe, since the participant leaves by it. `has_file` says that they hold the trial file.
    pub fn credit(&self, status: Status, has_file: bool) -> Completion {
        let Completion { code, url } = self.earned.clone();
        match status {
            Status::Arrived => Completion { code, url },
            Status::ByHand if has_file => Completion { code, url },
            // A recruiter such as SONA has only an address, so the receipt stands in for a code.
            Status::Down => {
                Completion { code: code.or(url.map(|_| self.receipt.clone())), url: None }
            }
            _ => Completion::default(),
        }
    }
}

fn address_for(template: &str, run: &Run) -> String {
    let escaped: String =
        form_urlencoded::byte_serialize(run.header().participant.as_bytes()).collect();
    // Only in a query would `+` be read as a space.
    text::fill(template, &[("participant", &escaped.replace('+', "%20"))])
}
