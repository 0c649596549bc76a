//! The direction of light that people assumed, against that of the scene.

use experiment::Angle;
use fit::{AssumedLight, Fit};

use crate::{GroupChart, GroupGrid, GroupSeries, Measure, Sign};

/// One person's or group's results at each of a scene's directions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneSeries {
    /// What the key calls it.
    pub label: String,
    /// The dots.
    pub points: Vec<ScenePoint>,
    /// The curve.
    pub fit: Option<SceneFit>,
}

/// The direction that was assumed under one light. All are in degrees left of straight above.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScenePoint {
    /// Where the scene's light came from.
    pub scene_deg: f64,
    /// Where the answers put the light.
    pub assumed_deg: f64,
    /// Its 95% interval, anticlockwise.
    pub interval_deg: Option<[f64; 2]>,
}

/// A prior that adds to the scene's light as a vector does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SceneFit {
    /// The prior's own bias.
    pub bias_deg: f64,
    /// The prior's length, where the scene's is 1.
    pub weight: f64,
}

impl SceneFit {
    /// The direction of the sum. It is measured from the longer vector, from which it is never more
    /// than 90° away, so that the curve has no jump.
    fn assumed_deg(self, scene_deg: f64) -> f64 {
        let (longer_deg, shorter_deg, ratio) = match self.weight > 1.0 {
            true => (self.bias_deg, scene_deg, 1.0 / self.weight),
            false => (scene_deg, self.bias_deg, self.weight),
        };
        let (along, across) = Angle::from_degrees(shorter_deg - longer_deg).unit_vector();
        longer_deg + (ratio * across).atan2(1.0 + ratio * along).to_degrees()
    }
}

impl SceneSeries {
    /// One observer's dots and curve, if their answers had a scene and give an estimate.
    pub fn of_fit(label: &str, fit: &Fit) -> Option<Self> {
        let scene = fit.scene.as_ref().filter(|_| fit.verdict.has_estimate())?;
        let point = |at: &AssumedLight| ScenePoint {
            scene_deg: at.light.bias_deg(),
            assumed_deg: at.bias_deg,
            // Where the prior and the scene cancel, the direction may be any.
            interval_deg: at.bias_interval_deg.or(Some([-180.0, 180.0])),
        };
        let curve = SceneFit { bias_deg: fit.headline().bias_deg, weight: fit.weight? };
        Some(Self {
            label: label.into(),
            points: scene.scene_lights.iter().map(point).collect(),
            fit: Some(curve),
        })
    }

    fn drawn(&self, sign: Sign) -> GroupSeries {
        let on_curve = |fit: SceneFit, scene_deg: f64| Measure {
            x: sign.of(scene_deg),
            y: sign.of(fit.assumed_deg(scene_deg)),
            interval: None,
        };
        let curve = |fit| (-180..=180).step_by(2).map(move |deg| on_curve(fit, deg.into()));
        GroupSeries {
            label: self.label.clone(),
            line: self.fit.into_iter().flat_map(curve).collect(),
            means: self.points.iter().map(|point| self.dot(point, sign)).collect(),
            people: Vec::new(),
        }
    }

    /// A dot stands at the turn of its direction that is nearest to the curve, or to the diagonal.
    fn dot(&self, point: &ScenePoint, sign: Sign) -> Measure {
        let scene_deg = Angle::from_bias(point.scene_deg).bias_deg();
        let near_deg = self.fit.map_or(scene_deg, |fit| fit.assumed_deg(scene_deg));
        let y = near_deg + Angle::from(point.assumed_deg).degrees_from(near_deg.into());
        let ends = |[from, to]: [f64; 2]| match to - from {
            360.0.. => [y - 180.0, y + 180.0],
            _ => [
                y - Angle::from(point.assumed_deg - from).degrees(),
                y + Angle::from(to - point.assumed_deg).degrees(),
            ],
        };
        let interval = point.interval_deg.map(|arc| ends(arc).map(|end| sign.of(end)));
        Measure { x: sign.of(scene_deg), y: sign.of(y), interval }
    }
}

impl GroupGrid {
    /// The field's figure of a prior's weight. Someone who follows the scene lies on the diagonal,
    /// and someone who ignores it on a level line.
    pub fn of_scene(series: &[SceneSeries], key_title: &str, sign: Sign) -> Self {
        let groups = Vec::from_iter(series.iter().map(|series| series.drawn(sign)));
        let measures = groups.iter().flat_map(|group| group.line.iter().chain(&group.means));
        let reach = measures.map(|at| at.y.abs() + 10.0).fold(190.0, f64::max);
        let chart = GroupChart {
            x: sign.across("Scene’s light").range(-190.0, 190.0).step(90.0),
            y: sign.upwards("Assumed light").range(-reach, reach).step(90.0),
            rule: Some(0.0),
            groups,
            notes: vec![
                "Dots: the direction assumed under each of the scene’s lights, with its 95% interval"
                    .into(),
                "Curve: the fitted sum of the prior and the scene’s light".into(),
                "Grey diagonal: following the scene alone".into(),
            ],
            levels: Vec::new(),
        };
        Self { has_diagonal: true, ..chart.keyed(key_title) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_the_direction_of_the_sum_and_has_no_jump() {
        for weight in [0.0, 0.3, 0.9, 1.2, 5.0] {
            let fit = SceneFit { bias_deg: 25.0, weight };
            for scene_deg in (-180..180).map(f64::from) {
                let [prior, scene] = [25.0, scene_deg].map(|deg| Angle::from(deg).unit_vector());
                let sum = (weight * prior.1 + scene.1).atan2(weight * prior.0 + scene.0);
                let assumed = fit.assumed_deg(scene_deg);
                assert!(Angle::from(assumed).degrees_from(sum.to_degrees().into()).abs() < 1e-6);
                assert!((fit.assumed_deg(scene_deg + 1.0) - assumed).abs() < 11.0);
            }
        }
    }

    #[test]
    fn a_dot_past_straight_below_stays_beside_its_curve_with_its_interval() {
        let interval_deg = Some([175.0, -160.0]);
        let point = ScenePoint { scene_deg: 180.0, assumed_deg: -172.0, interval_deg };
        let fit = Some(SceneFit { bias_deg: 0.0, weight: 0.2 });
        let dot = SceneSeries { fit, ..SceneSeries::default() }.dot(&point, Sign::Negative);
        assert_eq!((dot.x, dot.y, dot.interval), (-180.0, -188.0, Some([-175.0, -200.0])));
    }
}
