use experiment::Angle;
use serde::{Deserialize, Serialize};

use crate::circular::{Test, anticlockwise_of, summarize};
use crate::estimate::Estimate;
use crate::headline::Headline;
use crate::observer::{DIRECTIONS, Prior};
use crate::population::Population;

/// The biases of the paper's eight observers (Figure 4).
pub const PUBLISHED_BIASES_DEG: [f64; 8] = [20.0, 7.0, 9.0, 18.0, 34.0, 14.0, 28.0, 16.0];

/// What several people have in common. Give one estimate for each person.
///
/// The serialised fields are plain summaries, in which everybody counts alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The direction that it leads with: the population's, or else the circular mean. Without an
    /// interval the data do not support it, and it is not to be reported.
    #[serde(skip)]
    pub headline: Headline,
    /// The population model, for two or more people under method `robust`.
    #[serde(skip)]
    pub population: Option<Population>,
    /// The people in every figure below.
    #[serde(rename = "observers")]
    pub people: u32,
    /// The others, who gave too few answers or pressed one key throughout.
    pub without_estimate: u32,
    /// The circular mean of their mean vectors' biases.
    pub bias_deg: f64,
    /// Its 95% interval, anticlockwise. One observer, or a scattered group, has none.
    pub bias_interval_deg: Option<[f64; 2]>,
    /// The circular standard deviation of their biases.
    pub spread_deg: f64,
    /// The mean resultant length of their biases.
    pub resultant_length: f64,
    /// Rayleigh's statistic against biases that point anywhere.
    pub rayleigh_z: f64,
    /// Its p-value.
    pub rayleigh_p: f64,
    /// The one-sided test of a leftward bias.
    pub leftward: Option<Test>,
    /// The circular mean of their boundary biases.
    pub boundary_bias_deg: f64,
    /// The mean of their priors' strengths.
    pub mean_vector_length: f64,
    /// The mean of their concavity preferences.
    pub concavity: f64,
    /// The mean of their priors, at 0°, 10° … 350°.
    pub prior: Prior,
}

/// Pools observers, unless none has an estimate.
pub fn group<'a>(fits: impl IntoIterator<Item = impl Into<Estimate<'a>>>) -> Option<Group> {
    let (fits, others): (Vec<Estimate>, Vec<Estimate>) =
        fits.into_iter().map(Into::into).partition(|fit| fit.verdict.has_estimate());
    let headlines = summarize(&Vec::from_iter(fits.iter().map(|fit| fit.headline.direction())))?;
    let population = Population::of(&Vec::from_iter(fits.iter().filter_map(|fit| fit.evidence)));
    let (bias_deg, interval_deg) = match &population {
        Some(of) => (of.bias_deg.unwrap_or(of.plain_bias_deg), of.bias_interval_deg),
        None => (headlines.mean.bias_deg(), headlines.bias_interval_deg()),
    };
    let directions: Vec<_> = fits.iter().map(|fit| Angle::from_bias(fit.bias_deg)).collect();
    let summary = summarize(&directions)?;
    let boundaries: Vec<_> =
        fits.iter().map(|fit| Angle::from_bias(fit.boundary_bias_deg)).collect();
    let mean = |read: fn(&Estimate) -> f64| fits.iter().map(read).sum::<f64>() / fits.len() as f64;
    let mut masses = [0.0; DIRECTIONS];
    for prior in fits.iter().map(|fit| fit.prior.resampled(DIRECTIONS)) {
        masses.iter_mut().zip(prior.masses()).for_each(|(sum, mass)| *sum += mass);
    }
    Some(Group {
        headline: Headline { bias_deg, interval_deg },
        population,
        people: summary.count,
        without_estimate: others.len() as u32,
        bias_deg: summary.mean.bias_deg(),
        bias_interval_deg: summary.bias_interval_deg(),
        spread_deg: summary.spread_deg,
        resultant_length: summary.length,
        rayleigh_z: summary.rayleigh_z,
        rayleigh_p: summary.rayleigh_p,
        leftward: anticlockwise_of(Angle::UP, &directions),
        boundary_bias_deg: summarize(&boundaries)?.mean.bias_deg(),
        mean_vector_length: mean(|fit| fit.mean_vector_length),
        concavity: mean(|fit| fit.concavity),
        prior: Prior::from_log_masses(masses.map(f64::ln)),
    })
}
