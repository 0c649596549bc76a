use fit::{
    Agreement, CHECK_SEED, Checks, DirectionEvidence, Fit, FitSettings, Method, Tally, Test,
    agreement, check, drift, fit,
};
use serde::{Deserialize, Serialize};

use super::quality::{Quality, median, response_times};
use crate::import::{CatchTrials, Facts, ObserverData, SessionData, Undivided};

/// The model checks take about 200 refits each, so they are run unasked only for cohorts up to
/// this size.
pub const CHECKED_BY_DEFAULT: usize = 20;

/// What tells people apart: the study and the participant.
pub(crate) type Identity<'a> = [&'a str; 2];

/// How to assess each observer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnalysisOptions {
    /// The method and its settings.
    pub fit: FitSettings,
    /// Whether to run the model checks.
    pub checks: bool,
}

/// One observer's results. It holds no trials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObserverResult {
    /// The observer's unique label.
    pub id: String,
    /// The participant's identifier.
    pub participant: String,
    /// The study, if the table names one.
    pub study: String,
    /// What the tables say of the person and the run.
    pub facts: Facts,
    /// What [names](SessionData::run_name) the run of each session.
    pub runs: Vec<String>,
    /// The answers that these are a share of, if a column divided them.
    pub undivided: Option<Undivided>,
    /// Whether a simulated observer gave the answers.
    pub simulated: bool,
    /// The answers, from which they can be fitted again.
    pub tally: Tally,
    /// The fit, or why there is none.
    pub fit: Result<Fit, String>,
    /// The model checks, if they were asked for and there is an estimate to check.
    pub checks: Option<Checks>,
    /// What method `robust` makes of their direction, whichever method is reported.
    pub evidence: Option<DirectionEvidence>,
    /// The test of whether that direction changed during the run.
    pub drift: Option<Test>,
    /// The number or name of each session.
    pub session_labels: Vec<String>,
    /// Each session by itself, if there are several and they have been fitted.
    pub sessions: Vec<SessionFit>,
    /// Signs of trouble in the data.
    pub quality: Quality,
}

/// One session, fitted by method `robust`, whose intervals let sessions be compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionFit {
    /// The session's number or name.
    pub label: String,
    /// Its fit.
    pub fit: Fit,
    /// Its median response time, if the table has times.
    pub median_rt_ms: Option<f64>,
    /// How its catch trials went.
    pub catch_trials: CatchTrials,
}

/// Fits and checks one observer, and fits each of their sessions.
pub fn assess(data: &ObserverData, options: &AnalysisOptions) -> ObserverResult {
    ObserverResult { sessions: fit_sessions(data, options.fit), ..assess_whole(data, options) }
}

/// Fits each session by itself, if there are several.
pub fn fit_sessions(data: &ObserverData, settings: FitSettings) -> Vec<SessionFit> {
    let robust = settings.with_method(Method::Robust);
    let fit_session = |session: &SessionData| {
        Some(SessionFit {
            label: session.label.clone(),
            fit: fit(&session.tally(), &robust).ok()?,
            median_rt_ms: median(&response_times(session.trials())),
            catch_trials: session.catch_trials(),
        })
    };
    data.sessions.iter().filter(|_| data.sessions.len() > 1).filter_map(fit_session).collect()
}

/// As [`assess`], but in a third of the time, since it leaves the sessions to [`fit_sessions`].
pub fn assess_whole(data: &ObserverData, options: &AnalysisOptions) -> ObserverResult {
    let tally = data.tally();
    let result = fit(&tally, &options.fit).map_err(|error| error.to_string());
    let estimate = result.as_ref().ok().filter(|fit| fit.verdict.has_estimate());
    let checks = estimate.filter(|_| options.checks).and_then(|_| check(&tally, CHECK_SEED).ok());
    let robust = options.fit.with_method(Method::Robust);
    // The flags are the same whichever method is reported.
    let refit = estimate.filter(|_| options.fit != robust).and_then(|_| fit(&tally, &robust).ok());
    let judged = refit.as_ref().or(estimate);
    let answers = Vec::from_iter(data.trials().map(|trial| (trial.angle(), trial.response())));
    let observer = ObserverResult {
        id: data.id.clone(),
        participant: data.participant.clone(),
        study: data.study.clone(),
        facts: data.facts.clone(),
        runs: data.sessions.iter().map(SessionData::run_name).collect(),
        undivided: data.undivided.clone(),
        simulated: data.simulated(),
        evidence: judged.and_then(Fit::direction_evidence),
        drift: judged.and_then(|fit| drift(&answers, fit)),
        session_labels: data.sessions.iter().map(|session| session.label.clone()).collect(),
        sessions: Vec::new(),
        quality: Quality::of(
            data,
            tally.total(),
            judged.and_then(|fit| fit.lapse),
            checks.as_ref(),
        ),
        tally,
        fit: result,
        checks,
    };
    // A copy's vectors have no spare room, which adds up over thousands of observers.
    observer.clone()
}

impl ObserverResult {
    /// Who this is. Studies often number their people alike, so an identifier holds only in one.
    pub(crate) fn identity(&self) -> Identity<'_> {
        [&self.study, &self.participant]
    }

    /// The condition and the part. One person's observers who share them are repeated runs.
    pub(crate) fn treatment(&self) -> [&str; 2] {
        ["condition", "part"].map(|name| self.facts.get(name).map_or("", String::as_str))
    }

    /// Whether these answers are in `part`, or were before a column divided it.
    pub(crate) fn is_in_part(&self, part: &str) -> bool {
        let [_, own] = self.treatment();
        own == part || self.undivided.as_ref().is_some_and(|whole| whole.holds(part, own))
    }

    /// The names of its runs, and first those that last however the answers are divided.
    pub(crate) fn run_names(&self) -> impl Iterator<Item = &String> {
        self.undivided.iter().flat_map(|whole| &whole.runs).chain(&self.runs)
    }

    /// The fit, unless there is none or its numbers mean nothing.
    pub fn estimate(&self) -> Option<&Fit> {
        self.fit.as_ref().ok().filter(|fit| fit.verdict.has_estimate())
    }

    /// Whether there are several sessions, and they are still to be fitted.
    pub fn lacks_session_fits(&self) -> bool {
        self.session_labels.len() > 1 && self.sessions.is_empty()
    }

    /// How alike the first two sessions are.
    pub fn agreement(&self) -> Option<Agreement> {
        let [first, second] = self.sessions.first_chunk()?.each_ref().map(|session| &session.fit);
        let both = first.verdict.has_estimate() && second.verdict.has_estimate();
        both.then(|| agreement(first, second))
    }
}
