//! Tells the strength of a prior from the attention of its owner.
//!
//! One short run hardly separates the two, but a population does. Log A and the log odds of a lapse
//! are each taken to be normal round a prediction from the model's terms, and are fitted to every
//! run's whole likelihood. Each run then gives a value whose expectation is its true strength (or
//! lapse rate), whatever the other is: its posterior mean, with the shrinkage given back.

use std::ops::Range;

use nalgebra::{DMatrix, DVector, Matrix2, Vector2};

use super::design::Design;
use super::outcome::{Entries, Entry, LeftOut, Read, answered};
use super::specification::{Model, ModelError, Observation};
use crate::catch_trials::CatchTrials;
use crate::distribution::{normal_tail, von_mises_length};
use crate::inference::scale::{logistic, nats_per_z};
use crate::reading::Reading;
use crate::summary::Summary;
use crate::summary::lattice::Lattice;

/// Before any answer: the mean of log A and of the log odds of a lapse, how far a cell's own mean
/// may be from that, and how far its people lie from it.
const USUAL: Vector2<f64> = Vector2::new(0.7, -4.0);
const DOUBT: Vector2<f64> = Vector2::new(2.0, 3.0);
const USUAL_SPREAD: Vector2<f64> = Vector2::new(0.45, 1.0);
/// The usual spread counts as so many perfectly measured people.
const SPREAD_PEOPLE: f64 = 1.0;
/// The lattices cannot show a smaller spread, and answers cannot show a greater.
const SPREADS: [[f64; 2]; 2] = [[0.2, 1.5], [0.5, 2.5]];
/// So many imaginary people, one of whom answers at random, steady the share who do.
const IMAGINED: f64 = 12.0;
/// Someone is left out once it is this likely that they answered at random throughout.
const SURELY_RANDOM: f64 = 0.9;
/// A lapse rate that a design should be able to show.
const USUAL_LAPSE: f64 = 0.04;
/// No share has a greater standard deviation, so a measure with a greater error says nothing.
const WIDEST: f64 = 0.5;

const MOST_STEPS: usize = 30;
/// Nobody is taken to answer at random in the first steps, so that a whole cell of weak priors is
/// found before it could be explained away.
const TRUSTING_STEPS: usize = 3;
/// The search ends when no prediction moves by more than this share of the spread.
const SETTLED: f64 = 0.01;
/// This much of each step is that of the EM algorithm, which is slow but safe, and the rest Newton's.
const CAUTION: f64 = 0.1;
/// So great a damping that a step leaves a trait where it is.
const IMMOVABLE: f64 = 1e9;
/// A χ² that exceeds its degrees of freedom by this much is seldom chance.
const BEYOND_CHANCE: f64 = 6.0;
/// How much of what chance could explain is taken out of an effect, in the order that is tried.
const DOUBTS: [f64; 4] = [1.0, 0.5, 0.25, 0.0];
/// The root mean square by which the values' predictions may miss those of the fitted population.
const MOST_OVERSHOOT: f64 = 0.06;
/// Estimating the population costs about so many perfectly measured people, by simulation.
const SPENT_PEOPLE: f64 = 1.2;
/// A normal density is summed out to this many standard deviations.
const REACH: f64 = 4.5;
/// A run's reliability is the mean over like runs, of which at most this many are looked at.
const MOST_PEERS: usize = 400;

/// One of the two things that are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    Strength = 0,
    Lapse = 1,
}

/// What each observation says of one trait. Each person's lie together.
pub fn read(
    wanted: Trait,
    model: &Model,
    observations: &[&Observation],
) -> Result<Entries, ModelError> {
    let usable = observations.iter().copied().filter(|one| answered(one.summary).is_ok());
    let usable = Vec::from_iter(usable);
    let design = Design::new(model, &usable)?;
    let mut population = Population::fit(design.matrix(&usable), &usable);
    let mut entries = population.doubting_entries(wanted, &design.terms).into_iter();
    let inflation = population.inflation(wanted);
    let read = |observation: &&Observation| {
        answered(observation.summary)?;
        entries.next().unwrap_or(Err(LeftOut::TooFewAnswers))
    };
    Ok(Entries { each: observations.iter().map(read).collect(), inflation })
}

/// One fit, as the population sees it. Its posterior is in spreads from its prediction.
struct Run<'a> {
    summary: &'a Summary,
    likelihoods: Vec<f64>,
    prediction: Vector2<f64>,
    posterior: Posterior,
    /// The chance that its person answered at random throughout.
    at_random: f64,
    /// Whether its person did enough catch trials to show that.
    was_watched: bool,
    /// Whether its lapses are [hidden](hidden_lapses).
    hides_lapses: bool,
}

#[derive(Clone, Copy, Default)]
struct Posterior {
    /// The natural log of how much likelier the answers are than if given at random.
    log_evidence: f64,
    mean: Vector2<f64>,
    /// The share of the population's variance that the answers remove.
    reliability: Matrix2<f64>,
    /// The mean of each trait in its own unit.
    traits: Vector2<f64>,
}

impl Posterior {
    fn forget_lapses(&mut self) {
        self.mean[Trait::Lapse as usize] = 0.0;
        self.reliability = Matrix2::new(self.reliability[(0, 0)], 0.0, 0.0, 0.0);
    }
}

/// Which runs can say nothing of lapses: those with neither a direction nor catch trials, where most
/// runs at their place in the design are so too.
///
/// Say that 18 of 20 show no direction in a faint part. No prior and no attention would give just
/// the same answers, so they are read as a weak prior, at the lapse rate of the other runs.
fn hidden_lapses(design: &DMatrix<f64>, observations: &[&Observation]) -> Vec<bool> {
    let is_flat =
        |one: &&Observation| one.summary.bias.is_none() && !one.summary.catch_trials.are_enough();
    let flat = DVector::from_iterator(
        observations.len(),
        observations.iter().map(|one| f64::from(is_flat(one))),
    );
    let shares = least_squares(design, &flat);
    observations.iter().zip(&shares).map(|(one, &share)| is_flat(one) && share > 0.5).collect()
}

/// What the design predicts for each of the `values`.
fn least_squares(design: &DMatrix<f64>, values: &DVector<f64>) -> DVector<f64> {
    let ridge = DMatrix::identity(design.ncols(), design.ncols()) * 1e-6;
    match (design.tr_mul(design) + ridge).cholesky() {
        Some(products) => design * products.solve(&design.tr_mul(values)),
        None => DVector::zeros(values.len()),
    }
}

struct Population<'a> {
    runs: Vec<Run<'a>>,
    people: Vec<Range<usize>>,
    design: DMatrix<f64>,
    /// A row for each trait. They give a prediction's distance from the usual one.
    coefficients: DMatrix<f64>,
    spread: Vector2<f64>,
    /// The share of people who answer at random throughout.
    random_share: f64,
    /// The model's coefficients for each run.
    coefficients_each: f64,
}

impl<'a> Population<'a> {
    fn fit(design: DMatrix<f64>, observations: &[&Observation<'a>]) -> Self {
        let mut population = Self {
            runs: Vec::with_capacity(observations.len()),
            people: Vec::new(),
            spread: USUAL_SPREAD,
            random_share: 0.0,
            coefficients_each: design.ncols() as f64 / design.nrows().max(1) as f64,
            coefficients: DMatrix::zeros(2, design.ncols()),
            design,
        };
        for own in observations.chunk_by(|a, b| a.person == b.person) {
            population.add(own);
        }
        let hidden = hidden_lapses(&population.design, observations);
        population.runs.iter_mut().zip(hidden).for_each(|(run, hides)| run.hides_lapses = hides);
        for step in 0..MOST_STEPS {
            if step == TRUSTING_STEPS {
                population.random_share = IMAGINED.recip();
            }
            population.observe(false);
            let moved = population.move_coefficients(None).max(population.rescale());
            if step > TRUSTING_STEPS && moved < SETTLED {
                break;
            }
        }
        population
    }

    fn add(&mut self, own: &[&Observation<'a>]) {
        let catch_trials: CatchTrials = own.iter().map(|one| one.summary.catch_trials).sum();
        self.people.push(self.runs.len()..self.runs.len() + own.len());
        self.runs.extend(own.iter().map(|one| Run {
            summary: one.summary,
            likelihoods: one.summary.surface.likelihoods().collect(),
            prediction: USUAL,
            posterior: Posterior::default(),
            at_random: 0.0,
            was_watched: catch_trials.are_enough(),
            hides_lapses: false,
        }));
    }

    /// Brings each run's posterior up to date, and with them the share who answer at random.
    fn observe(&mut self, in_units: bool) {
        let predictions = &self.coefficients * self.design.transpose();
        for (run, distance) in self.runs.iter_mut().zip(predictions.column_iter()) {
            run.prediction = USUAL + distance;
        }
        let mut random_people = 0.0;
        for rows in &self.people {
            let own = &mut self.runs[rows.clone()];
            for run in own.iter_mut() {
                run.posterior = run.posterior(run.prediction, self.spread, in_units);
                if run.hides_lapses {
                    run.posterior.forget_lapses();
                }
            }
            let log_evidence: f64 = own.iter().map(|run| run.posterior.log_evidence).sum();
            let log_odds = (self.random_share / (1.0 - self.random_share)).ln() - log_evidence;
            own.iter_mut().for_each(|run| run.at_random = logistic(log_odds));
            random_people += logistic(log_odds);
        }
        if self.random_share > 0.0 {
            self.random_share = (random_people + 1.0) / (self.people.len() as f64 + IMAGINED);
        }
    }

    /// Each run's share of the precision that a cell's mean has before any answer.
    fn anchoring(&self) -> Matrix2<f64> {
        let ratio = self.spread.component_div(&DOUBT);
        Matrix2::from_diagonal(&ratio.component_mul(&ratio)) * self.coefficients_each
    }

    /// The derivative of the log posterior by a run's prediction, in spreads.
    fn pull(&self, run: &Run) -> Vector2<f64> {
        let from_usual = (run.prediction - USUAL).component_div(&self.spread);
        run.posterior.mean * (1.0 - run.at_random) - self.anchoring() * from_usual
    }

    /// The covariance of the coefficients, in spreads and with the two traits in turn, if each run
    /// has this `reliability`.
    fn covariance(&self, reliability: impl Fn(&Run) -> Matrix2<f64>) -> Option<DMatrix<f64>> {
        let size = self.coefficients.len();
        let mut information = DMatrix::identity(size, size) * 1e-6;
        for (run, row) in self.runs.iter().zip(self.design.row_iter()) {
            let weight = reliability(run) * (1.0 - run.at_random) + self.anchoring();
            for i in 0..size {
                for j in i..size {
                    information[(j, i)] += weight[(i % 2, j % 2)] * row[i / 2] * row[j / 2];
                }
            }
        }
        Some(information.cholesky()?.inverse())
    }

    /// Takes one step for the coefficients, but for those of a `held` trait, and says how far it went.
    fn move_coefficients(&mut self, held: Option<Trait>) -> f64 {
        let mut damping = Matrix2::identity() * CAUTION;
        if let Some(held) = held {
            damping[(held as usize, held as usize)] = IMMOVABLE;
        }
        let cautious = |run: &Run| positive(run.posterior.reliability) * (1.0 - CAUTION) + damping;
        let Some(covariance) = self.covariance(cautious) else { return 0.0 };
        let pulls = Vec::from_iter(self.runs.iter().map(|run| self.pull(run)));
        let gradient = DMatrix::from_fn(2, pulls.len(), |row, run| pulls[run][row]) * &self.design;
        let step = covariance * DVector::from_column_slice(gradient.as_slice());
        let step = DMatrix::from_column_slice(2, self.design.ncols(), step.as_slice());
        let farthest = (&step * self.design.transpose()).amax();
        // The likelihood is not quadratic for much more than a spread.
        let length = 1.5 / farthest.max(1.5);
        self.coefficients += Matrix2::from_diagonal(&self.spread) * step * length;
        farthest
    }

    /// Takes one step for the spreads, and says how far it went.
    fn rescale(&mut self) -> f64 {
        let mut farthest: f64 = 0.0;
        for (index, [least, most]) in SPREADS.into_iter().enumerate() {
            let spread = self.spread[index];
            let mut excess = SPREAD_PEOPLE * ((USUAL_SPREAD[index] / spread).powi(2) - 1.0);
            let mut information = SPREAD_PEOPLE;
            for Run { posterior, at_random, .. } in &self.runs {
                let reliability = posterior.reliability[(index, index)];
                // Some of the scatter is lost to the fitted coefficients.
                let expected = reliability * (1.0 - self.coefficients_each);
                excess += (1.0 - at_random) * (posterior.mean[index].powi(2) - expected);
                information += (1.0 - at_random) * (reliability.powi(2) + CAUTION);
            }
            let factor = (1.0 + excess / information).clamp(0.5, 2.0).sqrt();
            self.spread[index] = (spread * factor).clamp(least, most);
            farthest = farthest.max((self.spread[index] / spread - 1.0).abs());
        }
        farthest
    }

    /// Each run's entry, judged from as near to no effect as still gives the effect back.
    ///
    /// A value is one straight step from its prediction, so from too far it overshoots. Lapse rates
    /// of 0 and 0.4, judged from 0.03 and 0.09, would seem to differ by more than 1.
    fn doubting_entries(&mut self, wanted: Trait, terms: &[Range<usize>]) -> Vec<Read> {
        self.observe(true);
        let mean =
            |run: &Run| run.with_random_answers(wanted, run.posterior.traits[wanted as usize]);
        let fitted = Vec::from_iter(self.runs.iter().map(mean));
        let (best, doubtful) = (self.coefficients.clone(), self.doubtful(wanted, terms));
        let mut entries = Vec::new();
        for doubt in DOUBTS {
            self.coefficients = &best - &doubtful * doubt;
            self.refit_all_but(wanted);
            entries = Vec::from_iter(self.runs.iter().map(|run| self.entry(run, wanted)));
            let miss = |(entry, fitted): (&Read, &f64)| {
                entry.map_or(0.0, |own| own.reading.value - fitted)
            };
            let misses =
                DVector::from_iterator(fitted.len(), entries.iter().zip(&fitted).map(miss));
            let overshoot =
                least_squares(&self.design, &misses).norm() / (fitted.len() as f64).sqrt();
            if overshoot < MOST_OVERSHOOT {
                break;
            }
        }
        entries
    }

    /// The part of one trait's coefficients that chance could have put there.
    ///
    /// Without it, the values are judged from where there is no effect, as in a score test, which
    /// holds its level in small samples. They still show the whole effect, and a clear one hardly moves.
    fn doubtful(&self, wanted: Trait, terms: &[Range<usize>]) -> DMatrix<f64> {
        let own = wanted as usize;
        let covariance = self.covariance(|run| self.usual_reliability(run));
        let mut doubtful = DMatrix::zeros(2, self.design.ncols());
        for columns in terms.iter().filter(|columns| columns.start > 0) {
            let places = Vec::from_iter(columns.clone().map(|column| 2 * column + own));
            let own_part =
                |all: &DMatrix<f64>| all.select_rows(&places).select_columns(&places).cholesky();
            let Some(covariance) = covariance.as_ref().and_then(own_part) else { continue };
            let (start, shape) = ((own, columns.start), (1, columns.len()));
            let effect = self.coefficients.view(start, shape);
            let in_spreads = effect.transpose() / self.spread[own];
            let chi_square = in_spreads.dot(&covariance.solve(&in_spreads));
            let share = ((columns.len() as f64 + BEYOND_CHANCE) / chi_square).min(1.0);
            doubtful.view_mut(start, shape).copy_from(&(effect * share));
        }
        doubtful
    }

    /// Lets the other trait explain what it can, and observes the runs in their units.
    fn refit_all_but(&mut self, held: Trait) {
        for _ in 0..MOST_STEPS {
            self.observe(false);
            if self.move_coefficients(Some(held)) < SETTLED {
                break;
            }
        }
        self.observe(true);
    }

    /// The population was itself estimated from these people, and the less they are worth, the more
    /// that adds to the variance of an effect between them. This is the factor.
    fn inflation(&self, wanted: Trait) -> f64 {
        let each = self.runs.iter().map(|run| run.posterior.reliability * (1.0 - run.at_random));
        let usual = positive(each.sum::<Matrix2<f64>>() / self.runs.len().max(1) as f64);
        let Separation { kept, .. } = Separation::of(wanted, usual + self.anchoring());
        1.0 + SPENT_PEOPLE / (kept * self.people.len() as f64).max(4.0 * SPENT_PEOPLE)
    }

    fn entry(&self, run: &Run, wanted: Trait) -> Read {
        let counts_as_lapsing = run.counts_as_lapsing(wanted);
        if run.at_random > SURELY_RANDOM && !counts_as_lapsing {
            return Err(if run.was_watched { LeftOut::AtRandom } else { LeftOut::NoDirection });
        }
        if wanted == Trait::Lapse && run.hides_lapses {
            return Err(LeftOut::Inseparable);
        }
        let (own, other) = (wanted as usize, 1 - wanted as usize);
        let anchoring = self.anchoring();
        let Separation { shared, kept } =
            Separation::of(wanted, self.usual_reliability(run) + anchoring);
        let from_usual = (run.prediction - USUAL).component_div(&self.spread);
        let pull = run.posterior.mean - anchoring * from_usual;
        let unshrunk = (pull[own] - shared * pull[other]) / kept;

        let rate = run.rate(wanted, self.spread[own]);
        let value = run.posterior.traits[own] + rate * (unshrunk - run.posterior.mean[own]);
        let total_variance = rate * rate / kept;
        if wanted == Trait::Lapse && !run.was_watched && !run.shows_lapses(total_variance) {
            return Err(LeftOut::Inseparable);
        }
        let attending = if counts_as_lapsing { 1.0 } else { 1.0 - run.at_random };
        let variance = (total_variance / attending - rate * rate).max(0.0);
        let [value, own] = [value, run.own_estimate(wanted, self.spread)]
            .map(|value| run.with_random_answers(wanted, value));
        Ok(Entry { reading: Reading { value, variance }, own: Some(own) })
    }

    /// The mean reliability of runs that are as long as `run` and have predictions like it. A run's
    /// own would not do, because it depends on which way its answers happened to err.
    fn usual_reliability(&self, run: &Run) -> Matrix2<f64> {
        let (mut sum, mut total) = (run.posterior.reliability * 1e-3, 1e-3);
        for peer in self.runs.iter().step_by(self.runs.len().div_ceil(MOST_PEERS)) {
            let weight = (1.0 - peer.at_random) * run.likeness(peer);
            sum += peer.posterior.reliability * weight;
            total += weight;
        }
        positive(sum / total)
    }
}

/// What the other trait could as well explain is no evidence about the wanted one.
struct Separation {
    /// How much of the other's pull shows in the wanted one's.
    shared: f64,
    /// The reliability that remains once that is taken out.
    kept: f64,
}

impl Separation {
    fn of(wanted: Trait, reliability: Matrix2<f64>) -> Self {
        let (own, other) = (wanted as usize, 1 - wanted as usize);
        let shared = reliability[(own, other)] / reliability[(other, other)];
        Self { shared, kept: reliability[(own, own)] - shared * reliability[(own, other)] }
    }
}

/// A matrix near `reliability` that no direction makes negative.
fn positive(reliability: Matrix2<f64>) -> Matrix2<f64> {
    let strength = reliability[(0, 0)].max(0.02);
    let shared = reliability[(0, 1)].clamp(-strength.sqrt(), strength.sqrt());
    Matrix2::new(strength, shared, shared, reliability[(1, 1)].max(shared * shared / strength))
}

impl Run<'_> {
    /// The posterior in a population with this `mean` and `spread`.
    fn posterior(&self, mean: Vector2<f64>, spread: Vector2<f64>, in_units: bool) -> Posterior {
        let [amplitudes, lapses] = [Trait::Strength, Trait::Lapse].map(|of| {
            let index = of as usize;
            self.folded(of, mean[index], spread[index], in_units)
        });
        let (mut by_amplitude, mut by_lapse, mut product) = ([0.0; 4], [0.0; 4], 0.0);
        for (lapse, row) in lapses.iter().zip(self.likelihoods.chunks_exact(amplitudes.len())) {
            let mut sums = [0.0; 4];
            for (amplitude, likelihood) in amplitudes.iter().zip(row) {
                accumulate(&mut sums, amplitude, *likelihood);
            }
            accumulate(&mut by_amplitude, &sums, lapse[0]);
            accumulate(&mut by_lapse, lapse, sums[0]);
            product += sums[1] * lapse[1];
        }
        let total = by_amplitude[0];
        let moment = |index: usize| Vector2::new(by_amplitude[index], by_lapse[index]) / total;
        let (mean, squares) = (moment(1), moment(2));
        let second = Matrix2::new(squares[0], product / total, product / total, squares[1]);
        Posterior {
            log_evidence: self.summary.surface.log_peak + total.ln(),
            mean,
            reliability: Matrix2::identity() - (second - mean * mean.transpose()),
            traits: moment(3),
        }
    }

    /// A normal distribution on the surface's window, with what lies beyond added to its edges. Each
    /// place has its probability, and that times the deviate, its square, and the trait.
    fn folded(&self, of: Trait, mean: f64, spread: f64, in_units: bool) -> Vec<[f64; 4]> {
        let surface = &self.summary.surface;
        let (lattice, window) = match of {
            Trait::Strength => (surface.resolution.amplitudes(), &surface.amplitudes),
            Trait::Lapse => (surface.resolution.lapses(), &surface.lapses),
        };
        let mut places = vec![[0.0; 4]; window.len()];
        for (index, deviate, probability) in normal_on(lattice, mean, spread) {
            let place = (index.max(0) as usize).clamp(window.start, window.end - 1) - window.start;
            let value = if in_units { self.in_units(of, mean + spread * deviate) } else { 0.0 };
            accumulate(&mut places[place], &[1.0, deviate, deviate * deviate, value], probability);
        }
        places
    }

    /// Answering at random throughout is a lapse rate of 1, where catch trials can show it.
    fn counts_as_lapsing(&self, of: Trait) -> bool {
        of == Trait::Lapse && self.was_watched
    }

    /// A trait's `value`, allowing for the chance of that.
    fn with_random_answers(&self, of: Trait, value: f64) -> f64 {
        if self.counts_as_lapsing(of) { value + self.at_random * (1.0 - value) } else { value }
    }

    /// Whether its answers alone can measure lapses, given the variance of that measure.
    ///
    /// Lapses show as errors at the easiest angles, so they must outnumber those that the prior leaves
    /// there. With A = 1, a sixth of those answers go against the prior without any lapse.
    fn shows_lapses(&self, variance: f64) -> bool {
        let (amplitude, lapse) = (self.prediction[0].exp(), logistic(self.prediction[1]));
        normal_tail(amplitude) < lapse.max(USUAL_LAPSE) && variance < WIDEST.powi(2)
    }

    /// How fast the population's mean of a trait rises with its prediction, in spreads.
    fn rate(&self, of: Trait, spread: f64) -> f64 {
        let mean = self.prediction[of as usize];
        let deviates = (-4..=4).map(f64::from);
        let each = deviates.map(|z| normal_density(z) * z * self.in_units(of, mean + spread * z));
        each.sum()
    }

    /// The posterior mean of one trait, if the population says nothing of that trait.
    fn own_estimate(&self, of: Trait, mut spread: Vector2<f64>) -> f64 {
        let (index, mut mean) = (of as usize, self.prediction);
        (mean[index], spread[index]) = (USUAL[index], 2.0 * USUAL_SPREAD[index]);
        self.posterior(mean, spread, true).traits[index]
    }

    /// The strength that has this log A, or the lapse rate that has these log odds.
    fn in_units(&self, of: Trait, value: f64) -> f64 {
        match of {
            Trait::Strength => von_mises_length(value.exp() * nats_per_z(self.summary.sigma) / 2.0),
            Trait::Lapse => logistic(value),
        }
    }

    /// From 1, for a run with the same prediction and as many trials, down to 0.
    fn likeness(&self, other: &Self) -> f64 {
        let apart = |a: u32, b: u32| f64::from(a.abs_diff(b)) / f64::from(a + b + 8);
        let [own, theirs] = [self.summary, other.summary];
        let distances = [
            (self.prediction[0] - other.prediction[0]) / 0.4,
            (self.prediction[1] - other.prediction[1]) / 0.7,
            apart(own.trials, theirs.trials) / 0.2,
            apart(own.catch_trials.answered, theirs.catch_trials.answered) / 0.3,
        ];
        (-distances.iter().map(|distance| distance * distance).sum::<f64>() / 2.0).exp()
    }
}

/// Each place of a lattice, or of its continuation, that a normal distribution reaches: its index,
/// its deviate and its probability.
fn normal_on(lattice: Lattice, mean: f64, spread: f64) -> impl Iterator<Item = (i32, f64, f64)> {
    let [first, last] = [-REACH, REACH].map(|z| lattice.index(mean + spread * z).round() as i32);
    (first..=last).map(move |index| {
        let deviate = (lattice.value(index.into()) - mean) / spread;
        (index, deviate, normal_density(deviate) * lattice.step / spread)
    })
}

fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

fn accumulate(sums: &mut [f64; 4], terms: &[f64; 4], weight: f64) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
}
