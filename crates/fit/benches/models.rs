//! False alarms and power of the models, for every kind of term, on simulated studies.
//!
//! Fitting is what takes the time, so a bank of people is fitted once, and each study draws its
//! people from it and turns their answers by its own effects. The peer fits each person, drops the
//! unclear and the reversed, and weighs the rest equally. `STUDIES`, `BANK` and `SEED` may be set, and
//! `DESIGN` to a part of a row's name.

mod support;

use experiment::Angle;
use fit::model::{Model, Outcome, Predictor};
use fit::{Reading, SimulatedCohort, SimulatedPerson, Summary, Verdict};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use support::{Row, heading, is_wanted, p_values, percent, setting, stream, summary};

/// Each person in the bank has this many runs, half of them a quarter as long as the others.
const RUNS: usize = 8;

#[derive(Clone, Copy)]
struct Design {
    name: &'static str,
    /// Each group's size, and the standard deviation of its biases.
    groups: &'static [(usize, f64)],
    /// Levels within subjects.
    levels: usize,
    /// The standard deviation of people's changes from the first level to the last.
    change_sd: f64,
    /// The share of runs that are missing.
    missing: f64,
    /// The share of people whose runs have 36 trials, not 144.
    short: f64,
    covariate: bool,
    mean_deg: f64,
    /// The size of the planted effects between subjects, and within.
    effects_deg: [f64; 2],
}

const PLAIN: Design = Design {
    name: "",
    groups: &[(40, 15.0)],
    levels: 1,
    change_sd: 5.0,
    missing: 0.0,
    short: 0.0,
    covariate: false,
    mean_deg: 18.0,
    effects_deg: [13.0, 4.0],
};

const DESIGNS: [Design; 18] = [
    Design { name: "2 groups of 20", groups: &[(20, 15.0); 2], ..PLAIN },
    Design { name: "2 groups of 5", groups: &[(5, 15.0); 2], effects_deg: [30.0; 2], ..PLAIN },
    Design { name: "10 and 30, SD 25 and 12", groups: &[(10, 25.0), (30, 12.0)], ..PLAIN },
    Design { name: "8, 14 and 26", groups: &[(8, 15.0), (14, 15.0), (26, 15.0)], ..PLAIN },
    Design { name: "2 groups, SD 45", groups: &[(25, 45.0); 2], effects_deg: [35.0; 2], ..PLAIN },
    Design { name: "covariate, from below", covariate: true, mean_deg: 180.0, ..PLAIN },
    Design {
        name: "group × covariate",
        groups: &[(15, 15.0), (30, 15.0)],
        covariate: true,
        ..PLAIN
    },
    Design { name: "2 within", levels: 2, ..PLAIN },
    Design { name: "2 within, 8 people", groups: &[(8, 15.0)], levels: 2, ..PLAIN },
    Design { name: "2 within, half short", levels: 2, short: 0.5, mean_deg: -90.0, ..PLAIN },
    Design {
        name: "4 within, not spherical",
        groups: &[(16, 15.0)],
        levels: 4,
        change_sd: 20.0,
        effects_deg: [0.0, 12.0],
        ..PLAIN
    },
    Design {
        name: "2 × 2, 12 and 28, gaps",
        groups: &[(12, 15.0), (28, 15.0)],
        levels: 2,
        missing: 0.2,
        ..PLAIN
    },
    Design {
        name: "3 × 4, gaps",
        groups: &[(9, 20.0), (15, 15.0), (21, 10.0)],
        levels: 4,
        missing: 0.25,
        ..PLAIN
    },
    Design {
        name: "3 within × covariate, gaps",
        levels: 3,
        covariate: true,
        missing: 0.15,
        short: 0.3,
        ..PLAIN
    },
    Design { name: "3 groups of 4", groups: &[(4, 15.0); 3], effects_deg: [35.0; 2], ..PLAIN },
    Design { name: "4 and 30", groups: &[(4, 15.0), (30, 15.0)], effects_deg: [25.0; 2], ..PLAIN },
    Design {
        name: "3 within, SD 40, gaps",
        groups: &[(24, 40.0)],
        levels: 3,
        missing: 0.2,
        mean_deg: 135.0,
        ..PLAIN
    },
    Design {
        name: "2 × 2 × covariate, gaps",
        groups: &[(20, 18.0), (36, 12.0)],
        levels: 2,
        covariate: true,
        missing: 0.1,
        ..PLAIN
    },
];

/// The outcomes whose false alarms are counted.
const OUTCOMES: [Outcome; 4] =
    [Outcome::Bias, Outcome::Strength, Outcome::Concavity, Outcome::Lapse];

fn main() {
    let studies = setting("STUDIES", 1000);
    let bank: Vec<_> = (0..setting("BANK", 2500))
        .into_par_iter()
        .map(|index| runs(&mut stream(300, index)))
        .collect();
    println!("The share of {studies} studies in which p < 0.05. The first four have no effect.\n");
    heading("Design | Term | Bias | Strength | Concavity | Lapse | Power | Peer's power");
    for (row, design) in (301..).zip(DESIGNS).filter(|(_, design)| is_wanted(design.name)) {
        let (predictors, terms, names) = design.model();
        let test = |outcome, rows: &[Row]| {
            p_values(&Model::new(outcome, predictors.clone(), terms.clone()), rows)
        };
        let study = |index| {
            let [null, planted] =
                [0.0, 1.0].map(|effect| design.study(&bank, effect, &mut stream(row, index)));
            let powers = [test(Outcome::Bias, &planted), test(Outcome::Bias, &peer(&planted))];
            Vec::from_iter(OUTCOMES.map(|outcome| test(outcome, &null)).into_iter().chain(powers))
        };
        let found: Vec<_> = (0..studies).into_par_iter().map(study).collect();
        for (term, name) in names.iter().enumerate() {
            let share =
                |column: usize| percent(found.iter().map(|study| study[column][term] < 0.05));
            let shares = Vec::from_iter((0..found[0].len()).map(share));
            println!("| {} | {name} | {} |", design.name, shares.join(" | "));
        }
    }
}

/// One person's runs. Their biases are counted from the true one, unless they are opposite.
fn runs(rng: &mut ChaCha8Rng) -> [Summary; RUNS] {
    let person =
        SimulatedCohort { spread_deg: 0.0, bias_deg: 0.0, ..SimulatedCohort::ONLINE }.draw(rng);
    std::array::from_fn(|run| {
        let turn = rng.random_range(0.0..360.0);
        let turned = SimulatedPerson { bias_deg: person.bias_deg + turn, ..person };
        summary(&turned.tally(36, if run < RUNS / 2 { 144 } else { 36 }, rng)).turned(-turn)
    })
}

impl Design {
    /// The predictors that vary, with all their interactions and the names of those.
    fn model(&self) -> (Vec<Predictor>, Vec<Vec<usize>>, Vec<String>) {
        let all = [
            ("group", Predictor::Factor(self.groups.len())),
            ("level", Predictor::Factor(self.levels)),
            ("age", Predictor::Covariate),
        ];
        let (names, predictors): (Vec<_>, Vec<_>) = self.varying(all).unzip();
        let places = |bits: usize| (0..names.len()).filter(|i| bits >> i & 1 == 1).collect();
        let terms: Vec<Vec<usize>> = (1..1 << names.len()).map(places).collect();
        let name = |term: &Vec<usize>| Vec::from_iter(term.iter().map(|&i| names[i])).join(":");
        let names = terms.iter().map(name).collect();
        (predictors, terms, names)
    }

    fn varying<T>(&self, all: [T; 3]) -> impl Iterator<Item = T> {
        let varies = [self.groups.len() > 1, self.levels > 1, self.covariate];
        all.into_iter().zip(varies).filter_map(|(item, varies)| varies.then_some(item))
    }

    fn study(&self, bank: &[[Summary; RUNS]], effect: f64, rng: &mut ChaCha8Rng) -> Vec<Row> {
        let centred = |index: usize, count: usize| match count {
            1 => 0.0,
            _ => index as f64 / (count - 1) as f64 - 0.5,
        };
        let groups = self.groups.iter().enumerate();
        let people = groups.flat_map(|(group, &(size, spread))| vec![(group, spread); size]);
        let mut rows = Vec::new();
        for (person, (group, spread)) in people.enumerate() {
            let runs = bank.choose(rng).expect("a bank");
            let runs = &runs[if rng.random_bool(self.short) { RUNS / 2 } else { 0 }..];
            // In a fixed order, the bank's own chance differences would be an effect in every study.
            let mut runs = Vec::from_iter(&runs[..RUNS / 2]);
            runs.shuffle(rng);
            let [offset, change, age] = [(); 3].map(|()| rng.sample::<f64, _>(StandardNormal));
            let (g, a) = (centred(group, self.groups.len()), f64::from(self.covariate) * age / 2.0);
            let [between, within] = self.effects_deg.map(|size| effect * size);
            let own = self.mean_deg + spread * offset + between * (g + a + 2.0 * g * a);
            let change = self.change_sd * change + within * (1.0 + 2.0 * (g + a));
            for (level, run) in runs.iter().enumerate().take(self.levels) {
                let summary = run.turned(own + change * centred(level, self.levels));
                let predictors = self.varying([group as f64, level as f64, age]).collect();
                if !rng.random_bool(self.missing) {
                    rows.push(Row { person, predictors, summary });
                }
            }
        }
        rows
    }
}

/// The clear runs that point the usual way, all counting alike.
fn peer(rows: &[Row]) -> Vec<Row> {
    let clear = rows.iter().filter(|row| row.summary.verdict == Verdict::ClearDirection);
    let clear =
        Vec::from_iter(clear.filter_map(|row| Some((row, Angle::from(row.summary.bias?.value)))));
    let directions = Vec::from_iter(clear.iter().map(|&(_, direction)| direction));
    let mean = fit::summarize(&directions).map_or(Angle::UP, |summary| summary.mean);
    let kept = clear.into_iter().filter(|(_, direction)| direction.degrees_from(mean).abs() < 90.0);
    let alike = |(row, direction): (&Row, Angle)| {
        let mut row = row.clone();
        row.summary.bias = Some(Reading { value: direction.degrees(), variance: 0.0 });
        row
    };
    kept.map(alike).collect()
}
