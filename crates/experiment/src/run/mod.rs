//! A run's state, and the step that follows from it.

mod ahead;
mod events;
mod sessions;

use crate::agenda::Next;
use crate::display::Calibration;
use crate::log::{Header, KeyCheck, Outcome, Screen, ScreenCheck};
use crate::outbox::{Occasion, Outbox};
use crate::session::Session;
use crate::step::{Answered, Step};
use crate::study::{Study, When};
use crate::trial::{Presentation, TrialKind};

const HOUR_MS: f64 = 3_600_000.0;

/// Screens that must be passed before the next trial.
#[derive(Clone, Copy, Debug, Default)]
struct Owed {
    consent: bool,
    questions: bool,
    calibration: bool,
    instructions: bool,
    screen_check: bool,
    key_check: bool,
    part: bool,
    ready: bool,
    rest: bool,
}

/// One person's way through a study, as a pure state machine.
///
/// [`step`](Self::step) says what to do, and [`apply`](Self::apply) takes what came of it. Applying
/// a stored log resumes the run.
#[derive(Clone, Debug)]
pub struct Run {
    header: Header,
    /// The version of the log whose rules hold now.
    version: u32,
    study: Study,
    /// The study each time that it had gained sessions.
    extensions: Vec<Study>,
    /// By session, and then by trial.
    answers: Vec<Answered>,
    outbox: Outbox,
    owed: Owed,
    /// The session that the participant is in, or has just ended.
    session: Session,
    /// The others that they have been in.
    left: Vec<Session>,
    practised: u32,
    consented_at_ms: Option<f64>,
    paused: bool,
    stopped: bool,
    /// When the participant last did something.
    active_at_ms: f64,
    replies: Vec<(String, String)>,
    calibration: Calibration,
    screen_check: Option<ScreenCheck>,
    key_check: Option<KeyCheck>,
    screen: Screen,
    primed: bool,
    told_code: bool,
    remembered: bool,
}

impl Run {
    /// A run of `study` in which nothing has happened yet.
    pub fn new(header: Header, study: Study) -> Self {
        let mut outbox = Outbox::default();
        let experiment = study.delivery.as_ref().and_then(|to| to.experiment_id.as_deref());
        outbox.address(experiment.unwrap_or(""));
        Self {
            owed: Owed {
                consent: study.asks_consent(),
                questions: study.questions.iter().any(|question| question.when() == When::Before),
                ..Owed::default()
            },
            version: header.version,
            header,
            study,
            extensions: Vec::new(),
            answers: Vec::new(),
            outbox,
            session: Session::default(),
            left: Vec::new(),
            practised: 0,
            consented_at_ms: None,
            paused: false,
            stopped: false,
            active_at_ms: 0.0,
            replies: Default::default(),
            calibration: Calibration::default(),
            screen_check: None,
            key_check: None,
            screen: Screen::default(),
            primed: false,
            told_code: false,
            remembered: false,
        }
    }

    /// What has to happen next.
    pub fn step(&self) -> Step {
        let in_order = [
            (self.owed.consent, Step::Consent),
            (!self.session.under_way, self.between_sessions()),
            (self.stopped, Step::Stopped),
            (self.owed.questions, Step::Questions),
            (self.owed.calibration, Step::Calibration),
            (self.owed.rest, Step::Break),
            (self.owed.instructions, Step::Instructions),
            (self.owed.screen_check, Step::ScreenCheck),
            (self.owed.key_check && self.study().check_keys, Step::KeyCheck),
            (self.owed.part, Step::Part),
            (self.owed.ready, Step::Ready),
            (self.paused, Step::Paused),
        ];
        let owed = in_order.into_iter().find_map(|(due, step)| due.then_some(step));
        owed.unwrap_or_else(|| self.next_trial())
    }

    fn between_sessions(&self) -> Step {
        let session = self.session.number + 1;
        if session > self.sessions() {
            return Step::Finished;
        }
        Step::Begin { session, opens_at_ms: self.opens_at_ms(session) }
    }

    fn next_trial(&self) -> Step {
        let agenda = &self.session.agenda;
        match self.next_practice().map(Next::Trial).or_else(|| agenda.next()) {
            Some(Next::Baseline(part)) => Step::Baseline(part),
            Some(Next::Plan) => Step::Plan,
            Some(Next::Trial(shown)) => Step::Trial(shown),
            None => Step::Questions,
        }
    }

    /// Side views come first, and then trials like the real ones.
    fn next_practice(&self) -> Option<Presentation> {
        let agenda = &self.session.agenda;
        match self.practised.checked_sub(self.study.side_view_practice) {
            None => agenda.side_view(self.practised),
            Some(index) => agenda.practice(index).filter(|_| index < self.study.practice_trials),
        }
    }

    fn cut(&mut self, occasion: Occasion) {
        self.outbox.cut(occasion, self.session.number, self.session.done as usize);
    }

    /// What was fixed when the run began.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The version of the log that its latest entries are of.
    pub(crate) fn version(&self) -> u32 {
        self.version
    }

    /// Whether the participant has been told their personal code.
    pub fn was_told_code(&self) -> bool {
        self.told_code
    }

    /// Whether they asked this browser to let them back without it.
    pub(crate) fn is_remembered(&self) -> bool {
        self.remembered
    }

    /// Every answer that counts, by session and then by trial.
    pub fn answers(&self) -> &[Answered] {
        &self.answers
    }

    /// The answers of one session.
    pub fn answers_in(&self, session: u32) -> &[Answered] {
        let from = self.answers.partition_point(|row| row.session < session);
        &self.answers[from..self.answers.partition_point(|row| row.session <= session)]
    }

    /// The answers of the current session.
    pub fn session_answers(&self) -> &[Answered] {
        self.answers_in(self.session())
    }

    /// What a fit needs of this session's answers in the part with this index.
    pub fn outcomes(&self, part: usize) -> impl DoubleEndedIterator<Item = Outcome> {
        let rows = self.session_answers().iter();
        let shaded = rows.filter(move |row| row.part == part && row.kind == TrialKind::Shaded);
        shaded.map(|row| row.answer.outcome())
    }

    /// When the participant agreed to take part, in milliseconds since 1970, if they were asked.
    pub fn consented_at_ms(&self) -> Option<f64> {
        self.consented_at_ms
    }

    /// What is due to be sent.
    pub fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    /// The reply to the question with this name, or nothing.
    pub fn reply(&self, name: &str) -> &str {
        self.replies.iter().rfind(|(asked, _)| asked == name).map_or("", |(_, reply)| reply)
    }

    /// What the participant measured for this session.
    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// The display as last measured.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }
}
