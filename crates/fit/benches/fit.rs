//! Times each calculation on one thread, beside R's mgcv and the paper's Nelder–Mead.
//!
//! `cargo bench -p lightprior-fit --bench fit`. The comparisons need `Rscript`, with mgcv, on the PATH. `OBSERVERS`
//! sets the size of the cohort. `benches/worker.js` times the same fits in a browser.

mod support;

use std::hint::black_box;
use std::time::Instant;

use fit::{FitSettings, Method, SimulatedPopulation, Tally, check, fit, suggest};

use support::{cohort, run_r, setting};

/// The slow calculations are timed on this many observers.
const FEW: usize = 10;

fn main() {
    let (_, tallies) = cohort(SimulatedPopulation::Mixed, setting("OBSERVERS", 200));
    let few = &tallies[..FEW.min(tallies.len())];
    let paper =
        |lambda, bootstrap| FitSettings::new(Method::Paper, 2.0, lambda, bootstrap).expect("valid");
    let fits =
        |tallies, settings| time_ms(tallies, |tally| fit(tally, &settings).expect("converges"));
    let mgcv_ms =
        run_r("mgcv.R", &tallies).map(|(seconds, _)| 1e3 * seconds / tallies.len() as f64);

    println!("| Per observer, 1152 trials | ms | Times mgcv's speed |\n| --- | --- | --- |");
    let row = |name: &str, ms: f64, rival_ms: Option<f64>| {
        let ratio = rival_ms.map_or(String::new(), |rival| format!("{:.1}", rival / ms));
        println!("| {name} | {ms:.3} | {ratio} |");
    };
    mgcv_ms.inspect(|&ms| row("mgcv", ms, mgcv_ms));
    row("robust, with intervals", fits(&tallies, FitSettings::default()), mgcv_ms);
    row("paper, with cross-validation", fits(&tallies, paper(None, 0)), mgcv_ms);
    row("paper, λ = 400", fits(&tallies, paper(Some(400.0), 0)), None);
    row("paper, λ = 400, 1000 bootstrap refits", fits(few, paper(Some(400.0), 1000)), None);
    row("model checks", time_ms(few, |tally| check(tally, 1)), None);
    row("adaptive choice", time_ms(&tallies, |tally| suggest(tally, 36, &[], None, 1)), None);

    if let Some((seconds, reached)) = run_r("nelder_mead.R", few) {
        row("Nelder–Mead in R, λ = 400", 1e3 * seconds / few.len() as f64, None);
        let least =
            few.iter().filter_map(|tally| fit(tally, &paper(Some(400.0), 0)).ok()?.objective);
        let excess: f64 = reached.iter().zip(least).map(|(row, least)| row[0] - least).sum();
        println!(
            "\nNelder–Mead stops {:.1} nats above the minimum, on average.",
            excess / few.len() as f64
        );
    }
}

/// The mean time for one observer, in the middle one of five passes.
fn time_ms<T>(tallies: &[Tally], work: impl Fn(&Tally) -> T) -> f64 {
    let mut passes = [(); 5].map(|()| {
        let start = Instant::now();
        tallies.iter().for_each(|tally| drop(black_box(work(tally))));
        start.elapsed()
    });
    passes.sort();
    1e3 * passes[2].as_secs_f64() / tallies.len() as f64
}
