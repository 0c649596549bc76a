//! The slow step: fitting some answers. Fits are kept by their answers and settings, so that no
//! change of name, file or choice costs a fit that has been made before.

use std::collections::HashMap;
use std::sync::Arc;

use fit::{CHECK_SEED, Checks, DirectionEvidence, Fit, FitSettings, Method, Summary, Tally, Test};
use import::{Counted, Mark, Trial, Trials};
use serde::{Deserialize, Serialize};

use crate::answers::{Answers, Piece};
use crate::quality::Measures;

/// What is made of some answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The fit alone, of one session.
    Session,
    /// With all that the flags and the models need.
    Observer,
    /// With the model checks too, which take about 200 refits.
    Checked,
    /// What a model needs of each share of an observer's answers, such as each block.
    Shares,
}

/// A fit that an analysis needs.
#[derive(Clone, Debug)]
pub struct Need {
    /// What it is kept under.
    pub key: Mark,
    shares: Vec<Answers>,
    settings: FitSettings,
    purpose: Purpose,
}

impl Need {
    pub(crate) fn new(shares: Vec<Answers>, settings: FitSettings, purpose: Purpose) -> Self {
        // A session or a block may lack some angles, which only method `robust` allows.
        let is_whole = matches!(purpose, Purpose::Observer | Purpose::Checked);
        let settings = if is_whole { settings } else { settings.with_method(Method::Robust) };
        let how = format!("{settings:?} {purpose:?} {}", shares.iter().all(is_in_order));
        let key =
            shares.iter().map(Answers::mark).fold(Mark::of_content(how.as_bytes()), Mark::then);
        Self { key, shares, settings, purpose }
    }

    /// The fit of each of some answers' sessions, if there are several.
    pub fn of_sessions(answers: &Answers, settings: FitSettings) -> Vec<Self> {
        let sittings = answers.sittings.iter().filter(|_| answers.sittings.len() > 1);
        let alone = sittings.map(|sitting| Answers { sittings: vec![sitting.clone()] });
        alone.map(|answers| Self::new(vec![answers], settings, Purpose::Session)).collect()
    }

    /// The work, in a form that can be handed to a worker.
    pub fn job(&self) -> Job {
        Job {
            shares: self.shares.iter().map(Copied::of).collect(),
            settings: self.settings,
            purpose: self.purpose,
        }
    }
}

/// Only our trial files are known to be in the order shown.
fn is_in_order(answers: &Answers) -> bool {
    answers.pieces().all(|piece| !piece.batch.key.run.is_empty())
}

fn counts_of(answers: &Answers) -> Vec<Counted> {
    answers.pieces().flat_map(|piece| counts_in_order(Piece::counts(piece))).collect()
}

/// Rows of counts in an order that does not depend on their table's.
pub(crate) fn counts_in_order(counts: impl Iterator<Item = Counted>) -> Vec<Counted> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|Counted { angle, scene, count }| {
        let scene = scene.map(|scene| scene.degrees().to_bits());
        (angle.degrees().to_bits(), scene, count.convex, count.trials)
    });
    counts
}

pub(crate) fn tally_of(answers: &Answers) -> Tally {
    Copied::of(answers).tally()
}

/// Some answers, out of their tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Copied {
    sessions: Vec<Trials>,
    counts: Vec<Counted>,
    is_in_order: bool,
}

impl Copied {
    fn of(answers: &Answers) -> Self {
        let sessions = answers.sittings.iter().map(|sitting| sitting.trials()).collect();
        Self { sessions, counts: counts_of(answers), is_in_order: is_in_order(answers) }
    }

    fn trials(&self) -> impl Iterator<Item = Trial> {
        self.sessions.iter().flat_map(Trials::iter)
    }

    fn shaded(&self) -> impl Iterator<Item = Trial> {
        self.trials().filter(|trial| !trial.is_catch())
    }

    fn tally(&self) -> Tally {
        // Sorted, any number of distinct angles is quick to count. The sort is stable, so the k-th
        // presentation of an angle is still the k-th.
        let mut trials = Vec::from_iter(self.shaded());
        trials.sort_by_key(|trial| trial.outcome()[0]);
        let mut tally: Tally =
            trials.iter().map(|trial| (trial.scene(), trial.angle(), trial.response())).collect();
        self.counts.iter().for_each(|row| tally.record_count_in(row.scene, row.angle, row.count));
        tally.record_catch_trials(self.trials().map(Trial::catch_trials).sum());
        tally
    }

    fn measures(&self, tally: &Tally) -> Measures {
        Measures::of(&self.sessions, tally, self.is_in_order)
    }
}

/// Some answers, and how to fit them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    shares: Vec<Copied>,
    settings: FitSettings,
    purpose: Purpose,
}

impl Job {
    /// Does the work.
    pub fn run(&self) -> Fitted {
        match (&self.shares[..], self.purpose) {
            ([answers], Purpose::Session | Purpose::Observer | Purpose::Checked) => {
                Fitted::Whole(Arc::new(self.assess(answers)))
            }
            _ => Fitted::Shares(self.summarise().into()),
        }
    }

    fn assess(&self, answers: &Copied) -> Assessment {
        let tally = answers.tally();
        let result = fit::fit(&tally, &self.settings).map_err(|error| error.to_string());
        let mut assessment =
            Assessment { fit: result, measures: answers.measures(&tally), judged: None };
        if self.purpose != Purpose::Session {
            assessment.judged = Some(Box::new(self.judge(answers, &tally, &assessment)));
        }
        // A copy's vectors have no spare room, which adds up over thousands of observers.
        assessment.clone()
    }

    /// The flags are the same whichever method is reported, so they rest on method `robust`.
    fn judge(&self, answers: &Copied, tally: &Tally, assessment: &Assessment) -> Judged {
        let (robust, estimate) = (self.settings.with_method(Method::Robust), assessment.estimate());
        let refit = estimate
            .filter(|_| self.settings != robust)
            .and_then(|_| fit::fit(tally, &robust).ok());
        let robust = refit.as_ref().or(estimate);
        let in_order =
            Vec::from_iter(answers.shaded().map(|trial| (trial.angle(), trial.response())));
        let is_checked = estimate.is_some() && self.purpose == Purpose::Checked;
        let summary = assessment.fit.as_ref().ok().map(|fit| Summary::of(tally, fit));
        Judged {
            evidence: robust.and_then(Fit::direction_evidence),
            lapse: robust.and_then(|fit| fit.lapse),
            drift: robust.and_then(|fit| fit::drift(&in_order, fit)),
            checks: is_checked.then(|| fit::check(tally, CHECK_SEED).ok()).flatten(),
            summary: summary.map(|summary| timed(summary, &assessment.measures)),
            tally: tally.clone(),
        }
    }

    fn summarise(&self) -> Vec<Summary> {
        let tallies = Vec::from_iter(self.shares.iter().map(Copied::tally));
        let measures = self.shares.iter().zip(&tallies).map(|(share, tally)| share.measures(tally));
        let summaries = Summary::of_slices(&tallies, &self.settings).unwrap_or_default();
        summaries.into_iter().zip(measures).map(|(summary, own)| timed(summary, &own)).collect()
    }
}

fn timed(mut summary: Summary, measures: &Measures) -> Summary {
    summary.median_rt_ms = measures.median_rt_ms;
    summary
}

/// What a [`Job`] gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fitted {
    /// Of an observer or a session.
    Whole(Arc<Assessment>),
    /// Of each share, unless they could not be fitted.
    Shares(Arc<[Summary]>),
}

impl Fitted {
    /// The assessment of an observer or a session.
    pub fn assessment(self) -> Arc<Assessment> {
        match self {
            Self::Whole(assessment) => assessment,
            Self::Shares(_) => Arc::new(Assessment {
                fit: Err("not fitted".into()),
                measures: Measures::default(),
                judged: None,
            }),
        }
    }

    pub(crate) fn summaries(self) -> Arc<[Summary]> {
        if let Self::Shares(summaries) = self { summaries } else { Arc::default() }
    }
}

/// What was made of some answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// The fit, or why there is none.
    pub fit: Result<Fit, String>,
    /// How they were given.
    pub measures: Measures,
    /// What the flags need, unless only the fit was asked for.
    pub judged: Option<Box<Judged>>,
}

/// What the flags need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    /// The answers, from which they can be fitted again.
    pub tally: Tally,
    /// What method `robust` makes of their direction.
    pub evidence: Option<DirectionEvidence>,
    /// Its lapse rate.
    pub lapse: Option<f64>,
    /// The test of whether the direction changed during the run.
    pub drift: Option<Test>,
    /// What a model needs, if there is a fit.
    pub summary: Option<Summary>,
    /// The model checks, if they were asked for and there is an estimate to check.
    pub checks: Option<Checks>,
}

impl Assessment {
    /// The fit, unless there is none or its numbers mean nothing.
    pub fn estimate(&self) -> Option<&Fit> {
        self.fit.as_ref().ok().filter(|fit| fit.verdict.has_estimate())
    }

    /// The answers, counted by angle.
    pub fn tally(&self) -> Tally {
        self.judged.as_ref().map(|judged| judged.tally.clone()).unwrap_or_default()
    }

    /// What method `robust` makes of the direction.
    pub fn evidence(&self) -> Option<DirectionEvidence> {
        self.judged.as_ref()?.evidence
    }

    /// The test of whether the direction changed during the run.
    pub fn drift(&self) -> Option<&Test> {
        self.judged.as_ref()?.drift.as_ref()
    }

    /// The model checks, if they were run.
    pub fn checks(&self) -> Option<&Checks> {
        self.judged.as_ref()?.checks.as_ref()
    }
}

/// The fits that have been made, by the [key](Need::key) of each.
pub type Fits = HashMap<Mark, Fitted>;
