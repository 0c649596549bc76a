//! One observer's fits, and the file in which they are saved.

use experiment::OwnAnswers;
use fit::{Agreement, CatchTrials, FORMAT_VERSION, Fit, FitSettings, Method, Tally, agreement};
use serde::Serialize;
use web::requests::FitTally;
use web::worker::WorkerError;

use crate::worker;

/// The saved file. Its keys are those of `lightprior fit --json`.
#[derive(Serialize)]
struct Document<'a> {
    format_version: u32,
    software: &'static str,
    simulated: bool,
    observers: Vec<Observer<'a>>,
}

#[derive(Serialize)]
struct Observer<'a> {
    participant: &'a str,
    study: &'a str,
    condition: &'a str,
    part: &'a str,
    simulated: bool,
    #[serde(flatten)]
    fit: &'a Fit,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_agreement: Option<Agreement>,
}

pub fn tally(answers: &OwnAnswers) -> Tally {
    let mut tally: Tally = answers.sessions.iter().flat_map(|(_, all)| all).copied().collect();
    let failed = answers.catch_trials.iter().filter(|&&is_right| !is_right).count() as u32;
    tally.record_catch_trials(CatchTrials { answered: answers.catch_trials.len() as u32, failed });
    tally
}

pub async fn fit(tally: Tally, method: Method) -> Result<Fit, WorkerError> {
    worker::call(FitTally(tally, FitSettings::default().with_method(method))).await
}

/// How alike the first two sessions are, if both have an estimate.
pub async fn sessions(answers: &OwnAnswers) -> Option<Agreement> {
    let mut fits = Vec::new();
    for (_, outcomes) in answers.sessions.first_chunk::<2>()? {
        let session = fit(outcomes.iter().copied().collect(), Method::Robust).await.ok();
        fits.push(session.filter(|fit| fit.verdict.has_estimate())?);
    }
    Some(agreement(&fits[0], &fits[1]))
}

/// JSON with an observer for each of `fits`.
pub fn json(answers: &OwnAnswers, fits: &[&Fit], session_agreement: Option<Agreement>) -> String {
    let OwnAnswers { participant, study, condition, part, simulated, .. } = answers;
    let simulated = *simulated;
    let observer =
        |&fit| Observer { participant, study, condition, part, simulated, fit, session_agreement };
    let document = Document {
        format_version: FORMAT_VERSION,
        software: concat!("lightprior ", env!("CARGO_PKG_VERSION")),
        simulated,
        observers: fits.iter().map(observer).collect(),
    };
    serde_json::to_string(&document).expect("every key is text") + "\n"
}
