use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::answers::Answers;
use super::belief::{Family, LAPSES, lapses_after};
use super::laplace::{Component, Conditional};
use super::series::{self, SCENE, Series, WAVES};
use super::step::Step;
use super::weight::Weight;
use crate::distribution::normal_tail;
use crate::inference::intervals::{Draws, Intervals, TAIL};
use crate::inference::newton::NoConvergence;
use crate::inference::scale::{concavity, nats_per_z};
use crate::inference::score::log_blind_likelihood;
use crate::observer::{Decibels, ObserverModel, Prior};
use crate::tally::Tally;

/// Posterior draws behind each interval.
const DRAWS: usize = 1000;
/// After so few trials the posterior is skewed, and a normal approximation holds weak priors that
/// the answers rule out. Their boundaries are wild, so those draws are thinned wherever the true
/// density is the lower. The other intervals would cover too seldom if they were thinned too.
const SHORT_RUN: u32 = 360;
/// However poor the approximation, a twentieth of the draws remain.
const LEAST_LOG_RATIO: f64 = -3.0;
/// A lapse rate this many nats behind the best is not worth its other shrinkages.
const NEGLIGIBLE: f64 = 6.0;

/// Standard normal deviates in opposite pairs. They are fixed, so a fit is repeatable.
static DEVIATES: LazyLock<Vec<Series>> = LazyLock::new(|| {
    let mut rng = ChaCha8Rng::seed_from_u64(2009);
    let mut halves = vec![Series::zeros(); DRAWS / 2];
    for terms in [0..SCENE, SCENE..SCENE + 1] {
        for deviates in &mut halves {
            terms.clone().for_each(|term| deviates[term] = rng.sample(StandardNormal));
        }
    }
    halves.into_iter().flat_map(|deviates| [deviates, -deviates]).collect()
});

/// What the answers say about z and the lapse rate.
pub struct PriorPosterior {
    /// The parts with their probabilities, in rising order of lapse rate.
    parts: Vec<(f64, Component)>,
    log_evidence: f64,
}

impl PriorPosterior {
    /// The posterior over free-form priors.
    pub fn of(answers: &Answers) -> Result<Self, NoConvergence> {
        Self::within(Family::FreeForm, answers)
    }

    /// The natural log of the answers' probability, if the prior is of `family`.
    pub fn log_evidence(family: Family, answers: &Answers) -> Result<f64, NoConvergence> {
        let posterior = Self::within(family, answers)?;
        if family != Family::StraightAbove {
            return Ok(posterior.log_evidence);
        }
        // The normal distribution on sin θ allows straight below too. Keep its upper half.
        let above = |part: &Component| normal_tail(-part.centre[1] / part.variance(1).sqrt());
        let share: f64 = posterior.parts.iter().map(|(weight, part)| weight * above(part)).sum();
        let upward = posterior.log_evidence + (2.0 * share.max(f64::MIN_POSITIVE)).ln();
        if share > 1e-3 {
            return Ok(upward);
        }
        // So far out, the normal tail cannot be trusted. But answers that point down suit no upward
        // prior better than they suit a flat one.
        Ok(upward.min(Self::log_evidence(Family::Flat, answers)?))
    }

    fn within(family: Family, answers: &Answers) -> Result<Self, NoConvergence> {
        let shrinkages = family.shrinkages(answers.has_scene);
        let mut start = Series::zeros();
        let mut scouts = Vec::with_capacity(LAPSES.len());
        for (link, weight) in lapses_after(answers.catch_trials, answers.has_scene) {
            let mut point = answers.expand(link, start);
            let typical = Conditional { answers, link, shrinkage: &shrinkages[0] };
            let scout = typical.approximate(&mut point, weight)?;
            start = scout.centre;
            scouts.push((scout, point, weight));
        }
        let best = scouts.iter().map(|(scout, ..)| scout.log_evidence).fold(f64::MIN, f64::max);
        let mut components = Vec::new();
        for (scout, mut point, weight) in scouts {
            let link = scout.link;
            if scout.log_evidence > best - NEGLIGIBLE {
                components.push(scout);
                for shrinkage in &shrinkages[1..] {
                    let conditional = Conditional { answers, link, shrinkage };
                    components.push(conditional.approximate(&mut point, weight)?);
                }
            }
        }
        Ok(Self::weigh(components))
    }

    fn weigh(components: Vec<Component>) -> Self {
        let best = components.iter().map(|part| part.log_evidence).fold(f64::MIN, f64::max);
        let total: f64 = components.iter().map(|part| (part.log_evidence - best).exp()).sum();
        let log_evidence = best + total.ln();
        let weighed = |part: Component| ((part.log_evidence - log_evidence).exp(), part);
        Self { parts: components.into_iter().map(weighed).collect(), log_evidence }
    }

    pub fn mean(&self) -> Series {
        self.parts.iter().map(|(weight, part)| part.centre * *weight).sum()
    }

    pub fn lapse(&self) -> f64 {
        self.parts.iter().map(|(weight, part)| weight * part.link.lapse()).sum()
    }

    /// The Bayes factor of a prior with some direction against one with none.
    ///
    /// Without a scene, that is someone who answers without looking. In a scene they may follow its
    /// light, and the factor is Savage and Dickey's ratio for the first harmonic.
    pub fn direction_evidence(&self, answers: &Answers) -> Decibels {
        if !answers.has_scene {
            return Decibels::from_nats(self.log_evidence - log_blind_likelihood(answers.total()));
        }
        let logs = Vec::from_iter(
            self.parts.iter().map(|(_, part)| part.log_evidence + part.log_flatness()),
        );
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        let flat = best + logs.iter().map(|log| (log - best).exp()).sum::<f64>().ln();
        Decibels::from_nats(self.log_evidence - flat)
    }

    /// The prior's weight against the scene.
    pub fn weight(&self) -> Weight {
        Weight::of(&Vec::from_iter(self.draws(DRAWS).map(|(series, _)| series)))
    }

    /// The posterior mean, as an observer with noise `sigma`.
    pub fn observer(&self, sigma: Decibels) -> ObserverModel {
        let (mean, scale) = (self.mean(), nats_per_z(sigma));
        let prior = Prior::from_log_masses(series::log_masses(&mean, scale));
        ObserverModel {
            prior,
            concavity: concavity(scale * mean[WAVES]),
            sigma,
            lapse: self.lapse(),
        }
    }

    /// Up to [`DRAWS`] draws, shared among the parts in proportion to their probabilities.
    pub fn draws(&self, count: usize) -> impl Iterator<Item = (Series, &Component)> {
        let (mut reached, mut used) = (0.0, 0);
        self.parts.iter().flat_map(move |(weight, part)| {
            reached += weight;
            let start = std::mem::replace(&mut used, (reached * count as f64).round() as usize);
            part.draws(&DEVIATES[start..used]).map(move |draw| (draw, part))
        })
    }

    /// Central credible intervals round `estimate`, which [`Self::observer`] gave for `tally`.
    pub fn intervals(&self, estimate: &ObserverModel, tally: &Tally) -> Intervals {
        let scale = nats_per_z(estimate.sigma);
        let mut draws = Draws::around(estimate, DRAWS);
        let is_plain = tally.scenes().is_empty();
        let short = (is_plain && tally.total().trials <= SHORT_RUN).then(|| Answers::of(tally));
        let mut due = 0.0;
        for ((series, part), deviates) in self.draws(DRAWS).zip(DEVIATES.iter()) {
            let log_masses = series::log_masses(&series, scale);
            draws.push(&series::masses(&log_masses), concavity(scale * series[WAVES]));
            let log_ratio =
                short.as_ref().map(|answers| part.log_ratio(answers, &series, deviates));
            due += log_ratio.map_or(1.0, |log| log.clamp(LEAST_LOG_RATIO, 0.0).exp());
            if due >= 1.0 {
                due -= 1.0;
                draws.push_boundary(&log_masses);
            }
        }
        let step = Step::near(estimate.prior.boundary(), tally);
        draws.intervals(
            (is_plain && step.log_evidence > self.log_evidence).then_some(step.turns_deg),
        )
    }

    /// The lapse rate's 95% interval. Each rate stands for those nearer to it than to another.
    pub fn lapse_interval(&self) -> [f64; 2] {
        let rate = |index: usize| LAPSES[index.min(LAPSES.len() - 1)].0.lapse();
        [TAIL, 1.0 - TAIL].map(|mut share| {
            for index in 0..LAPSES.len() {
                let here = self.parts.iter().filter(|(_, part)| part.link.lapse() == rate(index));
                let mass: f64 = here.map(|(weight, _)| weight).sum();
                if share < mass {
                    let [low, high] = match index {
                        0 if share < 0.5 => [0.0; 2],
                        _ => [index.saturating_sub(1), index + 1]
                            .map(|i| (rate(i) + rate(index)) / 2.0),
                    };
                    return low + (high - low) * share / mass;
                }
                share -= mass;
            }
            rate(LAPSES.len())
        })
    }
}
