//! What a model needs of one fit.

pub(crate) mod lattice;
mod slices;
pub(crate) mod surface;

use experiment::Angle;
use serde::{Deserialize, Serialize};

use crate::catch_trials::CatchTrials;
use crate::fit::{Fit, FitError, fit};
use crate::inference::robust::Answers;
use crate::observer::{Decibels, HUMAN_SIGMA};
use crate::reading::Reading;
use crate::settings::{FitSettings, Method};
use crate::tally::Tally;
use crate::verdict::Verdict;
use lattice::Resolution;
use slices::Shared;
use surface::Surface;

/// Typical standard errors after one trial, for fits that have no interval of their own.
const BIAS_ERROR_DEG: f64 = 70.0;
const CONCAVITY_ERROR: f64 = 0.3;

/// A few hundred bytes from which any outcome of one fit can be modelled.
///
/// The answers give all but the last three fields. Fill those in where they are known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The shaded trials.
    pub trials: u32,
    /// The catch trials.
    pub catch_trials: CatchTrials,
    /// Whether the answers show a direction.
    pub verdict: Verdict,
    /// The direction that the fit leads with, if the answers make one likelier than none.
    pub bias: Option<Reading>,
    /// p(concave).
    pub concavity: Reading,
    /// Whether the trials had a scene.
    pub has_scene: bool,
    /// Whether the answers clearly go against it.
    pub opposes_scene: bool,
    /// The natural log of the prior's weight against it, unless the answers leave it wholly open.
    pub log_weight: Option<Reading>,
    pub(crate) surface: Surface,
    pub(crate) sigma: Decibels,
    /// The median response time.
    pub median_rt_ms: Option<f64>,
    /// Whether the checks of the keys were all passed. Catch trials that were passed show the same.
    pub keys_checked: bool,
    /// What a shift is measured from. The baseline part itself has none.
    pub baseline: Option<Baseline>,
}

/// The bias from which a shift is measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// The bias, if its direction was clear.
    pub bias: Option<Reading>,
    /// Whether the training pulled to the right, so that a shift to the right is positive.
    pub rightward: bool,
}

impl Summary {
    /// Of the `fit` to `tally`.
    pub fn of(tally: &Tally, fit: &Fit) -> Self {
        Self::at(Resolution::for_trials(fit.trials), &Answers::of(tally), fit)
    }

    /// Of each slice of one person's answers in one part, such as each block or each side.
    ///
    /// It is better than summarising each by itself, because the slices share what they say of how
    /// sharp the person is. They are always fitted by method `robust`.
    pub fn of_slices(slices: &[Tally], settings: &FitSettings) -> Result<Vec<Self>, FitError> {
        let longest = slices.iter().map(|slice| slice.total().trials).max().unwrap_or(0);
        let resolution = Resolution::for_trials(longest);
        let mut fitted = Vec::with_capacity(slices.len());
        for slice in slices {
            let fit = fit(slice, &settings.with_method(Method::Robust))?;
            let answers = Answers::of(slice);
            fitted.push((
                Self::at(resolution, &answers, &fit),
                answers,
                fit.headline().direction(),
            ));
        }
        let shared = Shared::of(fitted.iter().map(|(summary, ..)| &summary.surface), resolution);
        let sharpened = fitted.into_iter().map(|(summary, answers, direction)| Self {
            bias: shared.bias(&answers, &summary.surface, direction),
            ..summary
        });
        Ok(sharpened.collect())
    }

    fn at(resolution: Resolution, answers: &Answers, fit: &Fit) -> Self {
        let reading = |value, error: Option<f64>, typical: f64| {
            let error = error.unwrap_or(typical / f64::from(fit.trials.max(1)).sqrt());
            Reading { value, variance: error * error }
        };
        let evidence = fit.direction_evidence();
        let directed = fit.verdict == Verdict::ClearDirection
            || evidence.is_some_and(|evidence| evidence.log_bayes_factor > 0.0);
        let error_deg = evidence.map(|evidence| evidence.error_deg);
        Self {
            trials: fit.trials,
            catch_trials: answers.catch_trials,
            verdict: fit.verdict,
            bias: directed.then(|| reading(fit.headline().bias_deg, error_deg, BIAS_ERROR_DEG)),
            concavity: reading(fit.concavity, fit.concavity_preference().error, CONCAVITY_ERROR),
            has_scene: answers.has_scene,
            opposes_scene: fit.scene.as_ref().is_some_and(|scene| scene.opposes_scene),
            log_weight: log_weight(fit),
            surface: Surface::of(answers, fit.headline().direction(), resolution),
            sigma: fit.settings.sigma(),
            ..Self::default()
        }
    }

    /// This fit as the baseline of training that was shifted by `shift_deg`. Give 0 for a control
    /// group, for whom left is then positive.
    pub fn as_baseline(&self, shift_deg: f64) -> Baseline {
        let bias = self.bias.filter(|_| self.verdict == Verdict::ClearDirection);
        Baseline { bias, rightward: shift_deg < 0.0 }
    }

    /// What the same answers would have given, had every angle been `degrees` further left.
    ///
    /// One fit can so stand for people with any bias, as a rehearsal needs.
    #[must_use]
    pub fn turned(&self, degrees: f64) -> Self {
        let turn = |bias: Reading| Reading {
            value: Angle::from_bias(bias.value + degrees).bias_deg(),
            ..bias
        };
        Self { bias: self.bias.map(turn), ..self.clone() }
    }
}

/// The log of a fit's weight, unless its answers follow neither the prior nor the scene.
fn log_weight(fit: &Fit) -> Option<Reading> {
    let variance = fit.scene.as_ref()?.log_weight_error.powi(2);
    (fit.weight_interval? != [None, None]).then_some(Reading { value: fit.weight?.ln(), variance })
}

impl Default for Summary {
    /// That of no answers.
    fn default() -> Self {
        Self {
            trials: 0,
            catch_trials: CatchTrials::default(),
            verdict: Verdict::TooFewAnswers,
            bias: None,
            concavity: Reading { value: 0.5, variance: CONCAVITY_ERROR.powi(2) },
            has_scene: false,
            opposes_scene: false,
            log_weight: None,
            surface: Surface::default(),
            sigma: HUMAN_SIGMA,
            median_rt_ms: None,
            keys_checked: false,
            baseline: None,
        }
    }
}
