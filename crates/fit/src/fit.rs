use experiment::Angle;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::circular::arc_around;
use crate::inference::paper::{self, Grid, OffGrid, Validation};
use crate::inference::robust::{Answers, PriorPosterior};
use crate::inference::{Intervals, NoConvergence, deviance_residual};
use crate::observer::{ObserverModel, Prior};
use crate::scene::SceneFit;
use crate::settings::{FitSettings, Method};
use crate::tally::Tally;
use crate::verdict::Verdict;

/// The bootstrap is seeded alike every time, so that a result can be repeated.
const BOOTSTRAP_SEED: u64 = 2009;

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    /// The angles do not suit method `paper`.
    #[error(transparent)]
    OffGrid(#[from] OffGrid),
    /// Method `paper` was given trials with a scene.
    #[error("method paper cannot allow for the light of a scene; use method robust")]
    SceneNeedsRobust,
    /// The search did not end.
    #[error(transparent)]
    NoConvergence(#[from] NoConvergence),
}

/// One observer's result. Every number is finite, but only `verdict` says whether to believe it.
///
/// Biases are degrees left of straight above, in (−180, 180]. Intervals are 95%, as `[from, to]`,
/// and those of biases run anticlockwise. Method `paper` has them only with a bootstrap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The number of answers.
    pub trials: u32,
    /// The estimator.
    pub method: Method,
    /// Everything that was asked of it.
    pub settings: FitSettings,
    /// Whether the answers show a direction.
    pub verdict: Verdict,
    /// The bias of the prior's mean vector (Appendix C).
    pub bias_deg: f64,
    /// Its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bias_interval_deg: Option<[f64; 2]>,
    /// The bias read from the axis at which the prior odds cross 1.
    pub boundary_bias_deg: f64,
    /// Its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boundary_bias_interval_deg: Option<[f64; 2]>,
    /// The prior's strength, at `sigma_db`.
    pub mean_vector_length: f64,
    /// Its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_vector_length_interval: Option<[f64; 2]>,
    /// p(concave), at `sigma_db`.
    pub concavity: f64,
    /// Its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concavity_interval: Option<[f64; 2]>,
    /// Method `robust`: the share of trials answered at random.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lapse: Option<f64>,
    /// Its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lapse_interval: Option<[f64; 2]>,
    /// If the trials had a scene: the prior's strength, as a multiple of the scene's. It does not
    /// depend on σ or on lapses. The biases, the strength and the prior are then the prior's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// Its interval. The first end is open if the prior may be wholly outweighed, and the second if
    /// the scene may be ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_interval: Option<[Option<f64>; 2]>,
    /// What else the scene shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<SceneFit>,
    /// Method `robust`: the Bayes factor of some direction against none, in decibels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction_evidence_db: Option<f64>,
    /// Method `paper`: the smoothing, given or chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lambda: Option<f64>,
    /// Method `paper`: the least E (Eq. 2.24), in nats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<f64>,
    /// The prior's entropy over 36 directions, at `sigma_db`.
    pub entropy_bits: f64,
    /// The assumed noise.
    pub sigma_db: f64,
    /// The mass at 0°, 10° … 350°, or for method `paper` at as many directions as the design has.
    pub prior: Prior,
    /// The interval of each mass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prior_band: Option<Vec<[f64; 2]>>,
    /// The answers and the fit at each angle that has answers.
    pub answers: Vec<AngleFit>,
    /// The held-out loss against λ, if method `paper` chose it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cross_validation: Vec<Validation>,
}

/// The answers at one angle, beside the fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AngleFit {
    /// The direction of the marked disc's bright side.
    #[serde(rename = "angle_deg")]
    pub angle: Angle,
    /// Convex answers.
    pub convex: u32,
    /// All answers; at least one.
    pub trials: u32,
    /// The fitted probability of convex.
    pub fitted: f64,
    /// The deviance residual: positive for more convex answers than were fitted.
    pub residual: f64,
}

impl AngleFit {
    /// The observed share of convex answers.
    pub fn share(&self) -> f64 {
        f64::from(self.convex) / f64::from(self.trials)
    }
}

/// Estimates one observer's prior.
pub fn fit(tally: &Tally, settings: &FitSettings) -> Result<Fit, FitError> {
    match settings.method() {
        Method::Robust => fit_robust(tally, settings),
        Method::Paper => fit_paper(tally, settings),
    }
}

fn fit_robust(tally: &Tally, settings: &FitSettings) -> Result<Fit, FitError> {
    let answers = Answers::of(tally);
    let posterior = PriorPosterior::of(&answers)?;
    let observer = posterior.observer(settings.sigma());
    let intervals = posterior.intervals(&observer, tally);
    let mut fit = Fit {
        lapse: Some(observer.lapse),
        lapse_interval: Some(posterior.lapse_interval()),
        direction_evidence_db: Some(posterior.direction_evidence(&answers).0),
        ..Fit::describe(tally, settings, &observer, Some(intervals), 0.0)
    };
    if answers.has_scene {
        let weight = posterior.weight();
        let scene = SceneFit::of(tally, &answers, &posterior, weight, settings.sigma());
        scene.refit(&mut fit.answers, tally, &observer);
        (fit.weight, fit.weight_interval, fit.scene) =
            (Some(weight.value), Some(weight.interval), Some(scene));
    }
    Ok(fit)
}

fn fit_paper(tally: &Tally, settings: &FitSettings) -> Result<Fit, FitError> {
    if !tally.scenes().is_empty() {
        return Err(FitError::SceneNeedsRobust);
    }
    let grid = Grid::of(tally)?;
    let cross_validation = match settings.lambda() {
        Some(_) => Vec::new(),
        None => paper::cross_validate(&grid, settings.sigma())?,
    };
    let lambda =
        settings.lambda().or(paper::best_lambda(&cross_validation)).ok_or(NoConvergence)?;
    let minimum = paper::minimize(&grid, settings.sigma(), lambda)?;
    let bootstrap =
        |refits| minimum.bootstrap(&grid, refits, &mut ChaCha8Rng::seed_from_u64(BOOTSTRAP_SEED));
    let intervals =
        Some(settings.bootstrap()).filter(|&refits| refits > 0).map(bootstrap).transpose()?;
    Ok(Fit {
        lambda: Some(lambda),
        objective: Some(minimum.objective),
        cross_validation,
        ..Fit::describe(tally, settings, &minimum.observer, intervals, grid.origin.degrees())
    })
}

impl Fit {
    /// The fitted answer curve: the chance of convex at each angle. With a scene it is the mean over
    /// the scene's directions, as the answers at an angle are.
    pub fn curve(&self) -> impl Fn(Angle) -> f64 {
        let observer = self.observer();
        move |angle| match &self.scene {
            Some(scene) => scene.mean_p_convex(&observer, angle),
            None => observer.p_convex(angle),
        }
    }

    /// The fitted observer, as they would answer without any scene.
    pub fn observer(&self) -> ObserverModel {
        ObserverModel {
            prior: self.prior.clone(),
            concavity: self.concavity,
            sigma: self.settings.sigma(),
            lapse: self.lapse.unwrap_or(0.0),
        }
    }

    /// What both methods report. `observer` and `intervals` count angles from `origin_deg`.
    fn describe(
        tally: &Tally,
        settings: &FitSettings,
        observer: &ObserverModel,
        intervals: Option<Intervals>,
        origin_deg: f64,
    ) -> Self {
        let (mean, mean_vector_length) = observer.prior.mean_vector();
        let directions = observer.prior.masses().len();
        let prior = Prior::from_log_density(directions, |at| {
            observer.prior.log_mass(at.turned(-origin_deg))
        });
        let answered = tally.angles().iter().filter(|at| at.total().trials > 0);
        let answers = answered.map(|at| {
            let (count, fitted) = (at.total(), observer.p_convex(at.angle.turned(-origin_deg)));
            let residual = deviance_residual(count, fitted);
            AngleFit {
                angle: at.angle,
                convex: count.convex,
                trials: count.trials,
                fitted,
                residual,
            }
        });
        let ranges = intervals.as_ref();
        Self {
            trials: tally.total().trials,
            method: settings.method(),
            settings: *settings,
            verdict: Verdict::of(tally),
            bias_deg: mean.turned(origin_deg).bias_deg(),
            bias_interval_deg: ranges.map(|of| arc_around(origin_deg, of.bias_deg)),
            boundary_bias_deg: observer.prior.boundary().turned(origin_deg).bias_deg(),
            boundary_bias_interval_deg: ranges
                .map(|of| arc_around(origin_deg, of.boundary_bias_deg)),
            mean_vector_length,
            mean_vector_length_interval: ranges.map(|of| of.mean_vector_length),
            concavity: observer.concavity,
            concavity_interval: ranges.map(|of| of.concavity),
            lapse: None,
            lapse_interval: None,
            weight: None,
            weight_interval: None,
            scene: None,
            direction_evidence_db: None,
            lambda: None,
            objective: None,
            entropy_bits: prior.entropy_bits(),
            sigma_db: settings.sigma().0,
            prior,
            prior_band: ranges.map(|of| turned_band(&of.band, origin_deg)),
            answers: answers.collect(),
            cross_validation: Vec::new(),
        }
    }
}

/// Reads a band that starts at `origin_deg`, less than one step round, at directions from 0°.
fn turned_band(band: &[[f64; 2]], origin_deg: f64) -> Vec<[f64; 2]> {
    let share = origin_deg * band.len() as f64 / 360.0;
    let before = band.iter().cycle().skip(band.len() - 1);
    let between = |(here, before): (&[f64; 2], &[f64; 2])| {
        [0, 1].map(|end| here[end] + share * (before[end] - here[end]))
    };
    band.iter().zip(before).map(between).collect()
}
