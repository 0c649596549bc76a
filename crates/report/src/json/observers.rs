//! `observers` in the JSON.

use cohort::{Assessment, Cohort, Facts, Flag, SessionName};
use fit::{Agreement, Checks, Fit, Membership, Method, Population, Test, Verdict};
use serde::Serialize;

#[derive(Serialize)]
pub struct Observer<'a> {
    id: &'a str,
    participant: &'a str,
    study: &'a str,
    simulated: bool,
    excluded: bool,
    #[serde(flatten)]
    outcome: Outcome<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Verdicts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drift: Option<&'a Test>,
    #[serde(skip_serializing_if = "Option::is_none")]
    membership: Option<Membership>,
    sessions: Vec<Session<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_agreement: Option<Agreement>,
    quality: Quality<'a>,
    facts: &'a Facts,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Fitted(&'a Fit),
    Failed { trials: u32, method: Method, error: &'a str },
}

#[derive(Serialize)]
struct Verdicts<'a> {
    suits_model: bool,
    summary: &'a str,
    #[serde(flatten)]
    checks: &'a Checks,
}

#[derive(Serialize)]
struct Session<'a> {
    session: &'a str,
    trials: u32,
    verdict: Verdict,
    bias_deg: f64,
    bias_interval_deg: Option<[f64; 2]>,
    boundary_bias_deg: f64,
    boundary_bias_interval_deg: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct Quality<'a> {
    flags: &'a [Flag],
    median_rt_ms: Option<f64>,
    fast_share: Option<f64>,
    longest_streak: Option<u32>,
    interrupted_trials: u32,
    trials_after_failed_key_check: u32,
    catch_trials: u32,
    failed_catch_trials: u32,
    missing_sessions: u32,
}

impl<'a> Observer<'a> {
    /// `population` is that of the observer's own condition and part.
    pub fn of(
        cohort: &'a Cohort,
        observer: &'a cohort::Observer,
        population: Option<&Population>,
    ) -> Self {
        let (participant, assessment) = (cohort.participant(observer), &observer.assessment);
        let sessions = observer.about.sessions.iter().zip(&observer.sessions);
        Self {
            id: &observer.id,
            participant: &participant.name,
            study: participant.person.study(),
            simulated: observer.is_simulated(),
            excluded: observer.exclusion.is_some(),
            outcome: match &assessment.fit {
                Ok(fit) => Outcome::Fitted(fit),
                Err(error) => Outcome::Failed {
                    trials: assessment.measures.answers.trials,
                    method: cohort.method(),
                    error,
                },
            },
            checks: assessment.checks().map(|checks| Verdicts {
                suits_model: checks.suits_model(),
                summary: checks.summary(),
                checks,
            }),
            drift: assessment.drift(),
            membership: population
                .zip(assessment.evidence())
                .map(|(all, own)| all.membership(&own)),
            sessions: sessions.filter_map(|(name, own)| Session::of(name, own)).collect(),
            session_agreement: observer.agreement(),
            quality: Quality::of(observer),
            facts: &observer.facts,
        }
    }
}

impl<'a> Session<'a> {
    fn of(name: &'a SessionName, assessment: &Assessment) -> Option<Self> {
        let fit = assessment.fit.as_ref().ok()?;
        Some(Self {
            session: &name.label,
            trials: fit.trials,
            verdict: fit.verdict,
            bias_deg: fit.bias_deg,
            bias_interval_deg: fit.bias_interval_deg,
            boundary_bias_deg: fit.boundary_bias_deg,
            boundary_bias_interval_deg: fit.boundary_bias_interval_deg,
        })
    }
}

impl<'a> Quality<'a> {
    fn of(observer: &'a cohort::Observer) -> Self {
        let measures = &observer.assessment.measures;
        Self {
            flags: &observer.flags,
            median_rt_ms: measures.median_rt_ms,
            fast_share: measures.fast_share,
            longest_streak: measures.longest_streak,
            interrupted_trials: measures.interrupted_trials,
            trials_after_failed_key_check: measures.trials_after_failed_key_check,
            catch_trials: measures.catch_trials.answered,
            failed_catch_trials: measures.catch_trials.failed,
            missing_sessions: observer.progress.missing_sessions,
        }
    }
}
