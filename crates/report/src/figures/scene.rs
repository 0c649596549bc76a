//! The light that a group assumed, against that of the scene.

use std::collections::BTreeMap;

use cohort::Observer;
use experiment::Angle;
use fit::{AssumedLight, Fit, summarize};
use plot::{SceneFit, ScenePoint, SceneSeries};

/// What several people's dots and curve are.
pub const OF_SEVERAL: &str =
    "Dots are circular means over participants, and a curve has their mean bias and median weight.";

/// The dots and the curve of some observers, unless none had a scene.
pub fn series(label: &str, observers: &[&Observer]) -> Option<SceneSeries> {
    let fits = observers.iter().filter_map(|one| one.estimate());
    let fits = Vec::from_iter(fits.filter(|fit| fit.scene.is_some()));
    let mut lights = BTreeMap::<u64, Vec<&AssumedLight>>::new();
    for assumed in fits.iter().flat_map(|fit| &fit.scene).flat_map(|scene| &scene.scene_lights) {
        lights.entry(assumed.light.degrees().to_bits()).or_default().push(assumed);
    }
    let points = lights.values().filter_map(|own| point(own)).collect();
    Some(SceneSeries { label: label.into(), points, fit: Some(typical(&fits)?) })
}

/// The mean of the directions that were assumed under one light. Where the prior and the scene
/// cancel, those scatter, and there is no dot.
fn point(all: &[&AssumedLight]) -> Option<ScenePoint> {
    let scene_deg = all[0].light.bias_deg();
    if let [only] = all {
        let interval_deg = Some(only.bias_interval_deg?);
        return Some(ScenePoint { scene_deg, assumed_deg: only.bias_deg, interval_deg });
    }
    let summary = summarize(&Vec::from_iter(all.iter().map(|own| Angle::from_bias(own.bias_deg))))?;
    let (assumed_deg, margin_deg) = (summary.mean.bias_deg(), summary.margin_deg?);
    let interval_deg = Some([assumed_deg - margin_deg, assumed_deg + margin_deg]);
    Some(ScenePoint { scene_deg, assumed_deg, interval_deg })
}

/// The median weight, which one with an open interval cannot move far.
fn typical(fits: &[&Fit]) -> Option<SceneFit> {
    let priors = Vec::from_iter(fits.iter().map(|fit| Angle::from_bias(fit.headline().bias_deg)));
    let bias_deg = summarize(&priors)?.mean.bias_deg();
    let mut weights = Vec::from_iter(fits.iter().filter_map(|fit| fit.weight));
    weights.sort_by(f64::total_cmp);
    let (above, below) = (weights.get(weights.len() / 2)?, weights[(weights.len() - 1) / 2]);
    Some(SceneFit { bias_deg, weight: (above * below).sqrt() })
}
