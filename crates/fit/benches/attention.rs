//! Whether models tell the strength of a prior from attention, on simulated studies.
//!
//! `cargo bench -p lightprior-fit --bench attention`. Each row fits a bank of people once, and each
//! study draws its people from that. The peer models each fit's own strength, as if lapses had not
//! touched it. `STUDIES`, `BANK` and `SEED` may be set, and `DESIGN` to a part of a row's name.

mod support;

use fit::model::{Model, Outcome, Predictor};
use fit::{CatchTrials, FitSettings, Habit, SimulatedPerson, Summary, fit};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, StandardNormal};
use rayon::prelude::*;

use support::{Row, heading, is_wanted, p_values, percent, setting, stream};

/// What a predictor is, with values from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// From 4 years old to 11.
    Age,
    Groups,
    Parts,
}

#[derive(Clone, Copy)]
struct Design {
    name: &'static str,
    term: Term,
    people: usize,
    trials: u32,
    catch_trials: u32,
    /// The median lapse rate at each end of the predictor, and the spread of its log odds.
    lapses: [f64; 2],
    lapse_spread: f64,
    /// How much greater log A is at the second end.
    growth: f64,
    /// Changes a person in some other way.
    quirk: fn(&mut SimulatedPerson, &mut ChaCha8Rng),
}

const CHILDREN: Design = Design {
    name: "Inattentive children",
    term: Term::Age,
    people: 40,
    trials: 144,
    catch_trials: 12,
    lapses: [0.35, 0.035],
    lapse_spread: 0.0,
    growth: 0.0,
    quirk: |_, _| {},
};
const VARIED: Design = Design { lapse_spread: 0.7, ..CHILDREN };
const ADULTS: Design = Design { lapses: [0.03; 2], catch_trials: 0, ..VARIED };
/// 0.125 a year.
const GROWTH: f64 = 0.875;

/// The method was not tuned on the last four.
const DESIGNS: [Design; 23] = [
    CHILDREN,
    Design { name: "Children, no catch trials", catch_trials: 0, ..CHILDREN },
    Design { name: "Children who differ", ..VARIED },
    Design { name: "Children who differ, no catch trials", catch_trials: 0, ..VARIED },
    Design { name: "Children, 160", people: 160, ..VARIED },
    Design { name: "Children, growing", growth: GROWTH, ..CHILDREN },
    Design {
        name: "Children, growing, no catch trials",
        growth: GROWTH,
        catch_trials: 0,
        ..CHILDREN
    },
    Design { name: "Adults", ..ADULTS },
    Design { name: "Adults, growing by half as much", growth: GROWTH / 2.0, ..ADULTS },
    Design { name: "Adults, growing", growth: GROWTH, ..ADULTS },
    Design {
        name: "Two groups of 12",
        term: Term::Groups,
        people: 24,
        lapses: [0.3, 0.02],
        ..VARIED
    },
    Design {
        name: "Two parts, one tiring",
        term: Term::Parts,
        people: 24,
        lapses: [0.02, 0.2],
        ..VARIED
    },
    Design {
        name: "Two parts, one stronger",
        term: Term::Parts,
        people: 24,
        growth: 0.2,
        ..ADULTS
    },
    Design { name: "Children, A from 0.8 to 4", quirk: uniform, ..VARIED },
    Design {
        name: "Children, A from 0.8 to 4, no catch trials",
        quirk: uniform,
        catch_trials: 0,
        ..VARIED
    },
    Design { name: "Children, 12% careless", quirk: careless, ..VARIED },
    Design { name: "Children, logistic or sticky", quirk: habits, ..VARIED },
    Design { name: "Children, 72 trials", trials: 72, catch_trials: 6, ..VARIED },
    Design { name: "Children, 576 trials", trials: 576, catch_trials: 0, ..VARIED },
    Design { name: "Children who favour bumps", quirk: bumps, ..VARIED },
    Design { name: "Children, a third of whom never lapse", quirk: some_never, ..VARIED },
    Design { name: "Children with weak priors", quirk: |one, _| one.amplitude /= 2.0, ..VARIED },
    Design {
        name: "Groups of 30, 288 trials",
        term: Term::Groups,
        people: 60,
        trials: 288,
        lapses: [0.15, 0.01],
        ..ADULTS
    },
];

fn bumps(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) {
    person.constant = rng.random_range(0.2..1.4);
}

fn some_never(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) {
    if rng.random_ratio(1, 3) {
        person.lapse = 0.0;
    }
}

fn uniform(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) {
    person.amplitude = rng.random_range(0.8..4.0);
}

fn careless(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) {
    if rng.random_bool(0.12) {
        person.lapse = 1.0;
    }
}

fn habits(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) {
    person.habit = if rng.random() { Habit::Logistic } else { Habit::Sticky };
}

fn main() {
    let studies = setting("STUDIES", 1000);
    println!("The share of {studies} studies in which p < 0.05.\n");
    heading("Design | Strength differs | Strength | By the peer | Lapses differ | Lapse");
    for (row, design) in (400..).zip(DESIGNS).filter(|(_, design)| is_wanted(design.name)) {
        let person = |index| design.person(&mut stream(row, index));
        let bank: Vec<Vec<Row>> = (0..setting("BANK", 4000)).into_par_iter().map(person).collect();
        let predictor =
            if design.term == Term::Age { Predictor::Covariate } else { Predictor::Factor(2) };
        let study = |index| {
            let rng = &mut stream(row + 50, index);
            let people = bank.sample(rng, design.people).enumerate();
            let rows = people
                .flat_map(|(person, own)| own.iter().map(move |row| Row { person, ..row.clone() }));
            let rows = Vec::from_iter(rows);
            // The peer's strength travels as a response time, which is modelled as it is.
            [Outcome::Strength, Outcome::Rt, Outcome::Lapse].map(|outcome| {
                p_values(&Model::new(outcome, vec![predictor], vec![vec![0]]), &rows)[0]
            })
        };
        let found: Vec<_> = (0..studies).into_par_iter().map(study).collect();
        let [ours, peer, lapse] =
            [0, 1, 2].map(|column| percent(found.iter().map(|p| p[column] < 0.05)));
        let [grows, tires] = [design.growth != 0.0, design.lapses[0] != design.lapses[1]]
            .map(|differs| if differs { "yes" } else { "no" });
        println!("| {} | {grows} | {ours} | {peer} | {tires} | {lapse} |", design.name);
    }
}

impl Design {
    fn person(&self, rng: &mut ChaCha8Rng) -> Vec<Row> {
        let [bias, strength, care, preference] =
            [(); 4].map(|()| rng.sample::<f64, _>(StandardNormal));
        let places = match self.term {
            Term::Age => vec![rng.random()],
            Term::Groups => vec![f64::from(rng.random::<bool>())],
            Term::Parts => vec![0.0, 1.0],
        };
        let row = |place: f64| {
            let median = self.lapses[0] + place * (self.lapses[1] - self.lapses[0]);
            let odds = median / (1.0 - median) * (self.lapse_spread * care).exp();
            let mut person = SimulatedPerson {
                bias_deg: 16.0 + 12.0 * bias,
                amplitude: (1.0 + 0.35 * strength + self.growth * (place - 0.5)).exp(),
                constant: 0.2 + 0.2 * preference,
                lapse: odds / (1.0 + odds),
                habit: Habit::Probit,
            };
            (self.quirk)(&mut person, rng);
            Row { person: 0, predictors: vec![place], summary: self.summary(person, rng) }
        };
        places.into_iter().map(row).collect()
    }

    fn summary(&self, person: SimulatedPerson, rng: &mut ChaCha8Rng) -> Summary {
        let mut tally = person.tally(36, self.trials, rng);
        let slips = Binomial::new(self.catch_trials.into(), person.lapse / 2.0).expect("a chance");
        tally.record_catch_trials(CatchTrials {
            answered: self.catch_trials,
            failed: rng.sample(slips) as u32,
        });
        let fit = fit(&tally, &FitSettings::default()).expect("every fit converges");
        let mut summary = Summary::of(&tally, &fit);
        summary.median_rt_ms = summary.bias.map(|_| 1e3 * fit.mean_vector_length);
        summary
    }
}
