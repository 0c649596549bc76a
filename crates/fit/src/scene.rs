//! The prior against the light of a scene (Morgenstern, Murray and Harris 2011).
//!
//! The scene is a second piece of evidence about the light, and the two add like vectors:
//! z = c + A·cos(θ − μ) + W·cos(θ − φ). Noise scales A and W alike, so it leaves their ratio.

use std::collections::BTreeMap;

use experiment::Angle;
use serde::{Deserialize, Serialize};

use crate::circular::{Test, arc_around};
use crate::distribution::{Z_95, chi_square_tail};
use crate::fit::AngleFit;
use crate::inference::robust::series::{SCENE, Series, WAVES};
use crate::inference::robust::{Answers, PriorPosterior, Weight};
use crate::inference::scale::nats_per_z;
use crate::inference::score::{RIDGE, score_and_information};
use crate::inference::von_mises::{Placement, Sharpness};
use crate::inference::{Link, deviance_residual};
use crate::observer::{Decibels, ObserverModel};
use crate::tally::{Count, Tally};

/// More directions of the scene than this are gathered at so many even ones.
const MOST_LIGHTS: usize = 24;
/// Answers that do add like vectors fail the check this often.
const LEVEL: f64 = 0.01;
/// A wider interval than ± this would tell nothing.
const WIDEST_MARGIN_DEG: f64 = 90.0;

/// What a fit says of the prior against a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneFit {
    /// The standard error of the natural log of the prior's weight.
    pub log_weight_error: f64,
    /// The scene's evidence for convex when its light falls on the bright side, at `sigma_db`.
    pub scene_evidence_db: f64,
    /// Whether that evidence is clearly negative, as with swapped keys. The weight is then unknown.
    pub opposes_scene: bool,
    /// The test that the prior and the scene add like vectors, if the scene's directions allow one.
    pub vector_sum: Option<Test>,
    /// The light that was assumed at each of the scene's directions.
    pub scene_lights: Vec<AssumedLight>,
}

/// The light that someone assumed, in the trials with one direction of the scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssumedLight {
    /// Where the scene's light came from, measured as `angle_deg` is.
    #[serde(rename = "scene_light_deg")]
    pub light: Angle,
    /// Those trials.
    pub trials: u32,
    /// What they alone show, in degrees left of straight above.
    pub bias_deg: f64,
    /// Its 95% interval, anticlockwise, unless they show too little. That is so where the prior and
    /// the scene cancel.
    pub bias_interval_deg: Option<[f64; 2]>,
    /// What the fit to all the trials says there.
    pub fitted_bias_deg: f64,
}

impl SceneFit {
    pub(crate) fn of(
        tally: &Tally,
        answers: &Answers,
        posterior: &PriorPosterior,
        weight: Weight,
        sigma: Decibels,
    ) -> Self {
        let (series, link) = (posterior.mean(), Link::new(posterior.lapse()));
        let lights = by_light(tally).into_iter();
        Self {
            log_weight_error: weight.log_error,
            scene_evidence_db: Decibels::from_nats(series[SCENE] * nats_per_z(sigma)).0,
            opposes_scene: weight.opposes_scene,
            vector_sum: vector_sum(answers, &series, &link),
            scene_lights: lights
                .map(|(light, own)| AssumedLight::of(light, &own, &series, &link))
                .collect(),
        }
    }

    /// Whether the answers pass the check that the prior and the scene add like vectors. If they do
    /// not, one weight does not describe them.
    pub fn adds_like_vectors(&self) -> bool {
        self.vector_sum.as_ref().is_none_or(|test| test.p_value >= LEVEL)
    }

    /// The light that someone assumes if their prior points to `prior`, has this `weight`, and the
    /// scene is lit from `light`.
    pub fn assumed(prior: Angle, weight: f64, light: Angle) -> Angle {
        let ((x, y), (scene_x, scene_y)) = (prior.unit_vector(), light.unit_vector());
        Angle::of_vector(weight * x + scene_x, weight * y + scene_y)
    }

    fn p_convex(
        &self,
        observer: &ObserverModel,
        prior: Decibels,
        angle: Angle,
        light: Angle,
    ) -> f64 {
        let scene = self.scene_evidence_db * (angle.radians() - light.radians()).cos();
        observer.p_convex_given(Decibels(prior.0 + scene))
    }

    /// The chance of convex at `angle`, averaged over the scene's directions.
    pub(crate) fn mean_p_convex(&self, observer: &ObserverModel, angle: Angle) -> f64 {
        let (prior, lights) = (observer.evidence(angle), self.scene_lights.iter());
        let chances = lights
            .clone()
            .map(|at| f64::from(at.trials) * self.p_convex(observer, prior, angle, at.light));
        chances.sum::<f64>() / lights.map(|at| f64::from(at.trials)).sum::<f64>()
    }

    /// Adds to each angle's fit what the scenes that it was shown in did.
    pub(crate) fn refit(&self, angles: &mut [AngleFit], tally: &Tally, observer: &ObserverModel) {
        let priors =
            Vec::from_iter(angles.iter().map(|at| (at.fitted, observer.evidence(at.angle))));
        for shown in tally.scenes() {
            let index = angles.partition_point(|at| at.angle < shown.angle);
            let (at, (alone, prior)) = (&mut angles[index], priors[index]);
            let share = f64::from(shown.count.trials) / f64::from(at.trials);
            at.fitted += share * (self.p_convex(observer, prior, shown.angle, shown.light) - alone);
        }
        for at in angles {
            at.fitted = at.fitted.clamp(0.0, 1.0);
            at.residual =
                deviance_residual(Count { convex: at.convex, trials: at.trials }, at.fitted);
        }
    }
}

/// The answers at each direction of the scene.
fn by_light(tally: &Tally) -> Vec<(Angle, Answers)> {
    let is_crowded = tally.scenes().chunk_by(|a, b| a.light == b.light).count() > MOST_LIGHTS;
    let step = if is_crowded { 360.0 / MOST_LIGHTS as f64 } else { 0.1 };
    let mut lights = BTreeMap::<u32, Vec<_>>::new();
    for at in tally.scenes() {
        let tenths = (10.0 * step * (at.light.degrees() / step).round()).round() as u32 % 3600;
        lights.entry(tenths).or_default().push((at.angle, at.count));
    }
    let each = lights.into_iter();
    each.map(|(tenths, counts)| (Angle::from(f64::from(tenths) / 10.0), Answers::of_counts(counts)))
        .collect()
}

impl AssumedLight {
    /// The sharpness, the lapses and the preference for a shape are those of the whole fit.
    fn of(light: Angle, answers: &Answers, series: &Series, link: &Link) -> Self {
        let (cos, sin) = light.unit_vector();
        let (x, y) = (series[0] + series[SCENE] * cos, series[1] + series[SCENE] * sin);
        let fitted = Angle::of_vector(x, y);
        let sharpness = Sharpness { amplitude: x.hypot(y), link };
        let placement = Placement { constant: series[WAVES], ..Placement::towards(fitted) };
        let (direction, variance) = sharpness.direction(answers, placement);
        let margin = Z_95 * variance.sqrt();
        Self {
            light,
            trials: answers.total().trials,
            bias_deg: direction.bias_deg(),
            bias_interval_deg: (margin < WIDEST_MARGIN_DEG)
                .then(|| arc_around(direction.bias_deg(), [-margin, margin])),
            fitted_bias_deg: fitted.bias_deg(),
        }
    }
}

/// The score test of five terms that a sum of vectors forbids.
///
/// sin(θ − φ) is a light that is seen turned, and θ + φ one that is seen mirrored. θ − 2φ appears if
/// the scene counts for more in some directions, or if the sum's length does not matter.
fn vector_sum(answers: &Answers, series: &Series, link: &Link) -> Option<Test> {
    const ALLOWED: usize = 4;
    let cells =
        answers.axes.iter().flat_map(|axis| axis.z(series).map(move |(cell, z)| (axis, cell, z)));
    let rows = cells.flat_map(|(axis, cell, z)| {
        let ((cos, sin), (x, y)) = (axis.unit_vector(), cell.light);
        let (twice_x, twice_y) = (x * x - y * y, 2.0 * x * y);
        let forbidden = [
            sin * x - cos * y,
            cos * x - sin * y,
            sin * x + cos * y,
            cos * twice_x + sin * twice_y,
            sin * twice_x - cos * twice_y,
        ];
        [(0, 1.0), (1, -1.0)].map(|(end, sign)| {
            let loss = link.loss(z[end], cell.counts[end]);
            let mut regressors = [1.0; ALLOWED + 5];
            let odd = [cos, sin, cell.agreement].into_iter().chain(forbidden);
            regressors[1..]
                .iter_mut()
                .zip(odd)
                .for_each(|(regressor, value)| *regressor = sign * value);
            (regressors, loss.slope, loss.information)
        })
    });
    let (score, information) = score_and_information(rows);
    let root = information.cholesky()?.unpack();
    let deviates = root.solve_lower_triangular(&score)?;
    // With few directions, some of the terms only repeat others.
    let own = (ALLOWED..score.len()).filter(|&term| root[(term, term)].powi(2) > 100.0 * RIDGE);
    let (statistic, freedom) =
        own.fold((0.0, 0.0), |(sum, count), term| (sum + deviates[term].powi(2), count + 1.0));
    (freedom > 0.0).then(|| Test {
        name: "χ²".into(),
        statistic,
        degrees_of_freedom: vec![freedom],
        p_value: chi_square_tail(statistic, freedom),
    })
}
