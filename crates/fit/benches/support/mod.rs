//! What the benchmarks of the estimators share: simulated cohorts, tables and R.

#![allow(dead_code, reason = "each benchmark uses some of it")]

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use fit::model::{Model, Observation};
use fit::{DIRECTIONS, FitSettings, ObserverModel, SimulatedPopulation, Summary, Tally, fit};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The number in the environment variable `name`, or `default`.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

/// The random numbers for item `index` of a table's `row`. `SEED` chooses fresh ones.
pub fn stream(row: u64, index: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(setting("SEED", 3));
    rng.set_stream(row << 32 | index);
    rng
}

/// Member `index` of a population, and their own random stream.
pub fn member(population: SimulatedPopulation, index: u64) -> (ObserverModel, ChaCha8Rng) {
    let mut rng = stream(population as u64, index);
    (population.draw(&mut rng), rng)
}

/// Whether the table with this name was asked for after `--`. Without any names, all are.
pub fn is_asked(name: &str) -> bool {
    let asked = Vec::from_iter(std::env::args().skip(1).filter(|arg| !arg.starts_with('-')));
    asked.is_empty() || asked.iter().any(|arg| arg == name)
}

/// Whether the row with this name is wanted. `DESIGN` may hold a part of the name.
pub fn is_wanted(name: &str) -> bool {
    std::env::var("DESIGN").ok().is_none_or(|part| name.contains(&part))
}

/// One fit in a simulated study.
#[derive(Clone)]
pub struct Row {
    pub person: usize,
    pub predictors: Vec<f64>,
    pub summary: Summary,
}

pub fn summary(tally: &Tally) -> Summary {
    Summary::of(tally, &fit(tally, &FitSettings::default()).expect("every fit converges"))
}

pub fn observations(rows: &[Row]) -> Vec<Observation<'_>> {
    let observations = rows.iter().map(|Row { person, predictors, summary }| Observation {
        person: *person,
        predictors: predictors.clone(),
        summary,
    });
    observations.collect()
}

/// Each term's p-value. One that cannot be tested has 1.
pub fn p_values(model: &Model, rows: &[Row]) -> Vec<f64> {
    let observations = observations(rows);
    let regression = model.fit(&observations).ok();
    let p_value = |term| Some(regression.as_ref()?.effect(term)?.test.p_value);
    (0..model.terms.len()).map(|term| p_value(term).unwrap_or(1.0)).collect()
}

/// Prints the head of a Markdown table.
pub fn heading(columns: &str) {
    println!("| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}

pub fn percent(hits: impl Iterator<Item = bool>) -> String {
    let (hits, all) = hits.fold((0, 0), |(hits, all), hit| (hits + u32::from(hit), all + 1));
    format!("{:.1}%", 100.0 * f64::from(hits) / f64::from(all))
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}

/// Observers, and their answers to the paper's 1152 trials.
pub fn cohort(population: SimulatedPopulation, size: u64) -> (Vec<ObserverModel>, Vec<Tally>) {
    let answer = |(observer, mut rng): (ObserverModel, ChaCha8Rng)| {
        let tally = observer.tally(DIRECTIONS, 1152, &mut rng);
        (observer, tally)
    };
    (0..size).map(|index| answer(member(population, index))).unzip()
}

/// Runs one of the R scripts beside this folder on `tallies`.
///
/// It gives the seconds spent fitting and a row of numbers for each observer, or `None` without R.
pub fn run_r(script: &str, tallies: &[Tally]) -> Option<(f64, Vec<Vec<f64>>)> {
    let mut table = String::from("participant,angle_deg,convex,trials\n");
    for (index, tally) in tallies.iter().enumerate() {
        for at in tally.angles() {
            let count = at.total();
            writeln!(table, "{index},{},{},{}", at.angle.degrees(), count.convex, count.trials)
                .ok()?;
        }
    }
    run_r_on(script, &table)
}

/// The same, for a script that reads any `table`.
pub fn run_r_on(script: &str, table: &str) -> Option<(f64, Vec<Vec<f64>>)> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (counts, fits) = (folder.path().join("counts.csv"), folder.path().join("fits.csv"));
    std::fs::write(&counts, table).expect("a writable temporary folder");

    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(script);
    let mut r = Command::new("Rscript");
    r.args([&script, &counts, &fits]).env("OPENBLAS_NUM_THREADS", "1").env("OMP_NUM_THREADS", "1");
    let output = r.output().inspect_err(|_| println!("(Rscript is not on the PATH)")).ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let number = |text: &str| text.trim().parse::<f64>().expect("R prints numbers");
    let rows = std::fs::read_to_string(fits).expect("R writes its fits");
    let rows = rows.lines().map(|row| row.split(',').map(number).collect()).collect();
    Some((number(&String::from_utf8_lossy(&output.stdout)), rows))
}
