//! How long a model takes once people are fitted, and how wide its intervals are in small groups.
//!
//! `cargo bench -p lightprior-fit --bench second_stage [-- speed | small]`. `STUDIES` and `SEED`
//! may be set.

mod support;

use std::hint::black_box;
use std::time::Instant;

use fit::model::{Findings, Model, Outcome, Predictor};
use fit::{FitSettings, Habit, Reading, SimulatedCohort, SimulatedPerson, Summary, fit};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use support::{Row, heading, is_asked, observations, percent, setting, stream, summary};

fn main() {
    if is_asked("speed") {
        speed();
    }
    if is_asked("small") {
        small_groups(setting("STUDIES", 2000));
    }
}

/// The mean time of `work`, in the quickest of five passes.
fn time_ms<T, U>(items: &[T], work: impl Fn(&T) -> U) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        items.iter().for_each(|item| drop(black_box(work(item))));
        1e3 * start.elapsed().as_secs_f64() / items.len() as f64
    };
    (0..5).map(pass).fold(f64::INFINITY, f64::min)
}

fn speed() {
    let rng = &mut stream(500, 0);
    let studies = Vec::from_iter((0..20).map(|_| two_parts(rng)));
    heading("40 people in two parts | Test, ms | All findings, ms");
    for outcome in [Outcome::Bias, Outcome::Concavity, Outcome::Strength, Outcome::Lapse] {
        let model = Model::new(outcome, vec![Predictor::Factor(2)], vec![vec![0]]);
        let test =
            time_ms(&studies, |rows| model.fit(&observations(rows)).map(|fit| fit.effect(0)));
        let all =
            time_ms(&studies, |rows| model.fit(&observations(rows)).map(|fit| fit.findings()));
        println!("| {} | {test:.2} | {all:.2} |", outcome.name());
    }
    println!();
    heading("Trials | Fit, ms | Its summary, ms | Summary as JSON, bytes");
    for trials in [144, 1152] {
        let tallies = Vec::from_iter(
            (0..100).map(|_| SimulatedCohort::ONLINE.draw(rng).tally(36, trials, rng)),
        );
        let fit = |tally: &_| fit(tally, &FitSettings::default()).expect("it converges");
        let fitted = Vec::from_iter(tallies.iter().map(|tally| (tally, fit(tally))));
        let summaries = time_ms(&fitted, |(tally, fit)| Summary::of(tally, fit));
        let bytes = serde_json::to_vec(&Vec::from_iter(tallies.iter().map(summary))).expect("JSON");
        println!(
            "| {trials} | {:.2} | {summaries:.2} | {} |",
            time_ms(&tallies, fit),
            bytes.len() / 100
        );
    }
}

fn two_parts(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let mut rows = Vec::new();
    for person in 0..40 {
        let answering = SimulatedCohort::ONLINE.draw(rng);
        for part in [0.0, 1.0] {
            let summary = summary(&answering.tally(36, 144, rng));
            rows.push(Row { person, predictors: vec![part], summary });
        }
    }
    rows
}

/// Each cell's level of two factors, and its people.
type Cells = &'static [([usize; 2], usize)];

const SMALL: [(&str, Cells); 6] = [
    ("Groups of 2, 6 and 16", &[([0, 0], 2), ([1, 0], 6), ([2, 0], 16)]),
    ("Groups of 1, 3 and 20", &[([0, 0], 1), ([1, 0], 3), ([2, 0], 20)]),
    ("Four groups of 5", &[([0, 0], 5), ([1, 0], 5), ([2, 0], 5), ([3, 0], 5)]),
    ("Groups of 5 and 35", &[([0, 0], 5), ([1, 0], 35)]),
    ("3 × 2, a cell empty", &[([0, 0], 4), ([1, 0], 4), ([2, 0], 8), ([0, 1], 4), ([1, 1], 4)]),
    ("2 × 2, cells of 0 to 12", &[([0, 0], 12), ([1, 0], 2), ([1, 1], 7)]),
];

fn small_groups(studies: u64) {
    let person = |index| {
        let rng = &mut stream(501, index);
        let [bias, strength] = [(); 2].map(|()| rng.sample::<f64, _>(StandardNormal));
        let (bias_deg, amplitude) = (16.0 + 12.0 * bias, (1.0 + 0.35 * strength).exp());
        let person = SimulatedPerson {
            bias_deg,
            amplitude,
            constant: 0.2,
            lapse: 0.02,
            habit: Habit::Probit,
        };
        summary(&person.tally(36, 144, rng))
    };
    let bank: Vec<Summary> = (0..4000).into_par_iter().map(person).collect();
    println!("\n{studies} studies with equal spreads and no effect, beside least squares.\n");
    heading(
        "Design | No interval over twice as wide | Widest ratio | False alarms | Means covered",
    );
    for (row, (name, cells)) in (510..).zip(SMALL) {
        let study = |index| small_study(cells, &bank, &mut stream(row, index));
        let found: Vec<_> = (0..studies).into_par_iter().map(study).collect();
        let cells = found.iter().flat_map(|(_, findings)| &findings.cells);
        let covered = cells.filter_map(|cell| cell.estimate.as_ref().ok());
        let p_value = |findings: &Findings| Some(findings.terms[0].effect.as_ref()?.test.p_value);
        println!(
            "| {name} | {} | {:.1} | {} | {} |",
            percent(found.iter().map(|(ratio, _)| *ratio <= 2.0)),
            found.iter().map(|(ratio, _)| *ratio).fold(0.0, f64::max),
            percent(found.iter().map(|(_, findings)| p_value(findings).is_some_and(|p| p < 0.05))),
            percent(covered.map(|mean| (mean.interval[0]..=mean.interval[1]).contains(&16.0))),
        );
    }
}

/// The greatest ratio of a cell's or a pair's interval to that of least squares, and the findings.
fn small_study(cells: Cells, bank: &[Summary], rng: &mut ChaCha8Rng) -> (f64, Findings) {
    let levels =
        [0, 1].map(|factor| 1 + cells.iter().map(|(cell, _)| cell[factor]).max().unwrap_or(0));
    let factors = if levels[1] > 1 { 2 } else { 1 };
    let places = Vec::from_iter(cells.iter().flat_map(|&(cell, people)| vec![cell; people]));
    let rows = places.iter().zip(bank.sample(rng, places.len())).enumerate().map(
        |(person, (cell, summary))| Row {
            person,
            predictors: cell[..factors].iter().map(|&level| level as f64).collect(),
            summary: summary.clone(),
        },
    );
    let rows = Vec::from_iter(rows);
    let predictors = levels[..factors].iter().map(|&levels| Predictor::Factor(levels)).collect();
    let model =
        Model::new(Outcome::Bias, predictors, (0..factors).map(|factor| vec![factor]).collect());
    let findings = model.fit(&observations(&rows)).expect("a possible model").findings();

    let code = |cell: &[usize]| {
        let second = cell.get(1).map(|&level| level as f64);
        DVector::from_vec(
            (0..levels[0]).map(|level| f64::from(level == cell[0])).chain(second).collect(),
        )
    };
    let design = Vec::from_iter(places.iter().map(|cell| code(&cell[..factors])));
    let values =
        rows.iter().map(|row| row.summary.bias.map_or(16.0, |Reading { value, .. }| value));
    let width = least_squares(
        &DMatrix::from_columns(&design).transpose(),
        &DVector::from_vec(values.collect()),
    );
    let ratio = |[from, to]: [f64; 2], contrast| (to - from) / width(&contrast);
    let means = findings.cells.iter().map(|cell| {
        cell.estimate
            .as_ref()
            .map_or(f64::INFINITY, |mean| ratio(mean.interval, code(&cell.levels)))
    });
    let pairs = findings.terms[0].pairs.iter().map(|pair| {
        let [first, second] = pair.levels.map(|level| code(&[level, 0][..factors]));
        ratio(pair.estimate.interval, second - first)
    });
    (means.chain(pairs).fold(0.0, f64::max), findings)
}

/// The width of the 95% interval of any contrast.
fn least_squares(
    design: &DMatrix<f64>,
    values: &DVector<f64>,
) -> impl Fn(&DVector<f64>) -> f64 + use<> {
    let inverse = design.tr_mul(design).try_inverse().expect("a design of full rank");
    let freedom = (design.nrows() - design.ncols()) as f64;
    let variance = (values - design * &inverse * design.tr_mul(values)).norm_squared() / freedom;
    let critical = StudentsT::new(0.0, 1.0, freedom).expect("some freedom").inverse_cdf(0.975);
    move |contrast| 2.0 * critical * (variance * contrast.dot(&(&inverse * contrast))).sqrt()
}
