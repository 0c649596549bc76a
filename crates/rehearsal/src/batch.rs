//! A share of a rehearsal's work, which needs nothing from any other.

use std::ops::Range;

use cohort::Formula;
use cohort::models::Frame;
use fit::model::{Estimate, Model, Observation, Regression};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use report::words::LEVEL;
use serde::{Deserialize, Serialize};

use crate::deck::{Deck, Recruit};
use crate::error::Error;
use crate::pool::Pool;
use crate::rehearsal::{Rehearsal, Term};

/// Some studies of each size, dealt from one pool of people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub(crate) rehearsal: Rehearsal,
    /// The models that it tries.
    pub(crate) models: Vec<Formula>,
    /// The indices of its pool in the simulation.
    pub(crate) people: Range<u32>,
    pub(crate) studies: u32,
}

/// What a batch found: a score for each of the rehearsal's terms, at each of its sizes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores(pub(crate) Vec<Vec<Score>>);

/// Sums over some studies of one size, for one term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub studies: u32,
    /// Those that reported the term as a finding.
    pub found: u32,
    /// Those that ruled out the smallest effect of interest.
    pub ruled_out: u32,
    /// Those that had an interval, and the sum of its half-widths. A ratio's are logs.
    pub intervals: u32,
    pub half_widths: f64,
    /// Those that had one estimate, and the sums of those and of their squares. A ratio's are logs.
    pub estimates: u32,
    pub estimated: f64,
    pub squares: f64,
}

impl Batch {
    /// Whether it is one of the batches of `rehearsal`.
    pub fn is_of(&self, rehearsal: &Rehearsal) -> bool {
        self.rehearsal == *rehearsal
    }

    /// Whether it has anything to say of `term`.
    pub fn tries(&self, term: &Term) -> bool {
        self.models.contains(&term.formula)
    }

    /// Does the work.
    pub fn run(&self) -> Result<Scores, Error> {
        let Rehearsal { simulation, sizes, terms, .. } = &self.rehearsal;
        let choices =
            cohort::Choices { models: Some(self.models.clone()), ..self.rehearsal.choices() };
        let pool = Pool::of(simulation, self.people.clone(), &choices)?;
        let mut scores = vec![vec![Score::default(); sizes.len()]; terms.len()];
        for formula in &self.models {
            let first = terms.iter().position(|term| term.formula == *formula).unwrap_or(0);
            let count = terms.iter().filter(|term| term.formula == *formula).count();
            let own = &mut scores[first..first + count];
            own.iter_mut().flatten().for_each(|score| score.studies = self.studies);
            // If the pool cannot give the model, no study that is dealt from it finds anything.
            if let Ok(frame) = Frame::of(&pool.cohort, formula) {
                self.try_model(&pool, &frame, own);
            }
        }
        Ok(Scores(scores))
    }

    /// A smaller study is the first recruits of a larger one, which keeps the curves smooth.
    fn try_model(&self, pool: &Pool, frame: &Frame, scores: &mut [Vec<Score>]) {
        let Rehearsal { simulation, sizes, .. } = &self.rehearsal;
        let (deck, model) = (Deck::of(simulation, pool, frame), frame.specification());
        let rng = &mut ChaCha8Rng::seed_from_u64(simulation.seed());
        rng.set_stream(u64::MAX - u64::from(self.people.start));
        for _ in 0..self.studies {
            let hand = deck.deal(&self.recruit(model.outcome.is_direction(), rng), rng);
            let all = hand.observations();
            for (at, &size) in sizes.iter().enumerate() {
                let fits = all.partition_point(|fit: &Observation| fit.person < size as usize);
                let Ok(regression) = model.fit(&all[..fits]) else { continue };
                for (term, scores) in scores.iter_mut().enumerate() {
                    scores[at].add(&model, &regression, term);
                }
            }
        }
    }

    /// The largest study's people. Nobody comes twice until the pool has run out, so that a study
    /// is as fair a sample as the pool is. Groups that take turns keep their turns.
    fn recruit(&self, needs_fresh_biases: bool, rng: &mut impl Rng) -> Vec<Recruit<'_>> {
        let simulation = &self.rehearsal.simulation;
        let round = simulation.round() as usize;
        let mut queues = Vec::from_iter(
            (0..round).map(|turn| Vec::from_iter((turn..self.people.len()).step_by(round))),
        );
        queues.iter_mut().for_each(|queue| queue.shuffle(rng));
        let seed = rng.random();
        let recruit = |number: usize| {
            let queue = &queues[number % round];
            let place = queue[number / round % queue.len()];
            let fresh = needs_fresh_biases.then(|| {
                let pooled = simulation.person(self.people.start + place as u32);
                let mut fresh = simulation.expectation().person(seed, number as u32);
                (fresh.facts, fresh.sort) = (pooled.facts, pooled.sort);
                fresh
            });
            Recruit { place, fresh }
        };
        (0..self.rehearsal.largest() as usize).map(recruit).collect()
    }
}

impl Score {
    /// A factor of several levels has no one estimate. Its intervals are those of its pairs, and it
    /// is equivalent if they all are.
    fn add(&mut self, model: &Model, regression: &Regression, term: usize) {
        let Some(effect) = regression.effect(term) else { return };
        self.found += u32::from(effect.test.p_value < LEVEL);
        let on_line = |value: f64| if model.outcome.is_ratio() { value.ln() } else { value };
        let estimates = match effect.estimate {
            Some(estimate) => {
                self.estimates += 1;
                self.estimated += on_line(estimate.value);
                self.squares += on_line(estimate.value).powi(2);
                vec![estimate]
            }
            None => regression.pairs_of(term).into_iter().map(|pair| pair.estimate).collect(),
        };
        if estimates.is_empty() {
            return;
        }
        let half_width = |Estimate { interval: [from, to], .. }: &Estimate| {
            (on_line(*to) - on_line(*from)) / 2.0
        };
        let is_small = |one: &Estimate| one.equivalence.is_some_and(|test| test.p_value < LEVEL);
        self.intervals += 1;
        self.half_widths += estimates.iter().map(half_width).sum::<f64>() / estimates.len() as f64;
        self.ruled_out += u32::from(estimates.iter().all(is_small));
    }
}
