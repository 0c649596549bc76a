//! Whether a model's mean strength is right, and its interval covers, on simulated studies.
//!
//! `cargo bench -p lightprior-fit --bench means`. `STUDIES`, `BANK` and `SEED` may be set, and
//! `DESIGN` to a part of a row's name.

mod support;

use std::f64::consts::SQRT_2;

use experiment::Angle;
use fit::model::{Model, Outcome, Predictor};
use fit::{CatchTrials, HUMAN_SIGMA, Habit, Prior, SimulatedPerson, Summary};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, StandardNormal};
use rayon::prelude::*;

use support::{Row, heading, is_wanted, mean, observations, percent, setting, stream, summary};

#[derive(Clone, Copy)]
struct Design {
    name: &'static str,
    people: usize,
    /// The median A in each part, and the spread of its log.
    amplitudes: &'static [f64],
    spread: f64,
    lapse: f64,
    trials: u32,
    catch_trials: u32,
}

const ADULTS: Design = Design {
    name: "No lapses",
    people: 24,
    amplitudes: &[2.7],
    spread: 0.35,
    lapse: 0.0,
    trials: 144,
    catch_trials: 0,
};

const DESIGNS: [Design; 7] = [
    ADULTS,
    Design { name: "3% lapses", lapse: 0.03, ..ADULTS },
    Design { name: "20% lapses, catch trials", lapse: 0.2, catch_trials: 12, ..ADULTS },
    Design { name: "Three parts", people: 16, amplitudes: &[3.1, 2.1, 1.2], spread: 0.0, ..ADULTS },
    Design { name: "Weak priors", amplitudes: &[1.0], lapse: 0.01, ..ADULTS },
    Design {
        name: "Weak priors, catch trials",
        amplitudes: &[1.0],
        lapse: 0.01,
        catch_trials: 12,
        ..ADULTS
    },
    Design { name: "60 people, 288 trials", people: 60, trials: 288, lapse: 0.02, ..ADULTS },
];

/// One run, and the true strength behind it.
type Run = (Summary, f64);

fn main() {
    let studies = setting("STUDIES", 1000);
    heading("Design | True mean strength | Mean estimate | Half its interval | Covered");
    for (row, design) in (800..).zip(DESIGNS).filter(|(_, design)| is_wanted(design.name)) {
        let person = |index| design.person(&mut stream(row, index));
        let bank: Vec<Vec<Run>> = (0..setting("BANK", 3000)).into_par_iter().map(person).collect();
        let study = |index| design.cells(&bank, &mut stream(row + 50, index));
        let found: Vec<_> = (0..studies).into_par_iter().filter_map(study).collect();
        for part in 0..design.amplitudes.len() {
            let truth = mean(bank.iter().map(|runs| runs[part].1));
            let cells = || found.iter().map(|cells| cells[part]);
            println!(
                "| {} | {truth:.3} | {:.3} | {:.3} | {} |",
                design.name,
                mean(cells().map(|(value, _)| value)),
                mean(cells().map(|(_, [from, to])| (to - from) / 2.0)),
                percent(cells().map(|(_, [from, to])| (from..=to).contains(&truth))),
            );
        }
    }
}

impl Design {
    fn person(&self, rng: &mut ChaCha8Rng) -> Vec<Run> {
        let [bias, strength] = [(); 2].map(|()| rng.sample::<f64, _>(StandardNormal));
        let run = |median: &f64| {
            let amplitude = median * (self.spread * strength).exp();
            let bias_deg = 16.0 + 12.0 * bias;
            let person = SimulatedPerson {
                bias_deg,
                amplitude,
                constant: 0.2,
                lapse: self.lapse,
                habit: Habit::Probit,
            };
            let mut tally = person.tally(36, self.trials, rng);
            let slips =
                Binomial::new(self.catch_trials.into(), self.lapse / 2.0).expect("a chance");
            let failed = rng.sample(slips) as u32;
            tally.record_catch_trials(CatchTrials { answered: self.catch_trials, failed });
            let prior = Prior::von_mises(Angle::UP, amplitude * HUMAN_SIGMA.nats() / SQRT_2);
            (summary(&tally), prior.mean_vector().1)
        };
        self.amplitudes.iter().map(run).collect()
    }

    /// Each part's mean and its interval, in one study.
    fn cells(&self, bank: &[Vec<Run>], rng: &mut ChaCha8Rng) -> Option<Vec<(f64, [f64; 2])>> {
        let parts = self.amplitudes.len();
        let factors = if parts > 1 { vec![0] } else { Vec::new() };
        let mut rows = Vec::new();
        for (person, runs) in bank.sample(rng, self.people).enumerate() {
            rows.extend(runs.iter().enumerate().map(|(part, (summary, _))| Row {
                person,
                predictors: vec![part as f64; factors.len()],
                summary: summary.clone(),
            }));
        }
        let predictors = vec![Predictor::Factor(parts); factors.len()];
        let model = Model::new(Outcome::Strength, predictors, vec![factors.clone()]);
        let cells = model.fit(&observations(&rows)).ok()?.means(&factors).into_iter();
        cells.map(|cell| cell.estimate.ok().map(|mean| (mean.value, mean.interval))).collect()
    }
}
