//! `lightprior reproduce`: the paper's figures and numbers, from simulated observers.

mod figures;
mod simulation;

use std::path::PathBuf;

use anyhow::Context;
use fit::{Fit, PUBLISHED_BIASES_DEG, group};
use folder::Folder;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::fit::png_of_svg;
use simulation::{Recovery, human_like, paper_fit};

/// One run's λ is noisy, so the table also gives the median of this many runs.
const REPEATS: usize = 101;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the figures (SVG and PNG), their captions and the table of numbers
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The seed of the simulated answers
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let rng = &mut ChaCha8Rng::seed_from_u64(args.seed);
    let recoveries = (0..REPEATS).map(|_| Recovery::simulate(rng));
    let recoveries = recoveries.collect::<anyhow::Result<Vec<_>>>()?;
    let people = PUBLISHED_BIASES_DEG.map(|bias_deg| human_like(bias_deg, rng));
    let eight = people.iter().map(|tally| paper_fit(tally, 2.0, Some(400.0)));
    let eight = eight.collect::<anyhow::Result<Vec<_>>>()?;
    let mut runs_of_a = vec![paper_fit(&people[0], 2.0, None)?];
    for _ in 1..REPEATS {
        runs_of_a.push(paper_fit(&human_like(PUBLISHED_BIASES_DEG[0], rng), 2.0, None)?);
    }

    let folder = Folder::stage(&args.out, "reproduce")?;
    let mut captions = String::new();
    for (name, figure) in [
        ("figure-2", figures::recovery(&recoveries[0])),
        ("figure-3", figures::cross_validation(&runs_of_a[0])),
        ("figure-4", figures::eight_observers(&eight)),
        ("figure-5", figures::sigma_is_undetermined()),
    ] {
        let svg = figure.svg();
        captions += &format!("{name}\n{}\n\n", figure.caption());
        folder.add(&format!("{name}.svg"), svg.as_bytes())?;
        folder.add(&format!("{name}.png"), &png_of_svg(&svg)?)?;
    }
    folder.add("captions.txt", captions.as_bytes())?;
    let table = numbers(&recoveries, &runs_of_a, &eight)?;
    folder.add("numbers.md", table.as_bytes())?;
    folder.commit(|_| true)?;
    print!("{table}");
    Ok(())
}

/// A Markdown table of the paper's numbers beside ours.
fn numbers(recoveries: &[Recovery], runs_of_a: &[Fit], eight: &[Fit]) -> anyhow::Result<String> {
    let of_recoveries =
        |read: fn(&Recovery) -> f64, places| first_and_median(recoveries.iter().map(read), places);
    let degrees =
        |biases: &[f64]| Vec::from_iter(biases.iter().map(|bias| format!("{bias:.0}°"))).join(", ");
    let biases: Vec<f64> = eight.iter().map(|fit| fit.bias_deg).collect();
    let mean_deg = group(eight).context("no simulated observer has an estimate")?.bias_deg;
    let concavities = eight.iter().map(|fit| fit.concavity);
    let (least, most) = (concavities.clone().fold(1.0, f64::min), concavities.fold(0.0, f64::max));
    let rows = [
        (
            "2a",
            "Cross-validated λ",
            "about 700",
            of_recoveries(|run| run.fit.lambda.unwrap_or_default(), 0),
        ),
        (
            "2b",
            "λ with the least KL divergence",
            "about 700",
            of_recoveries(Recovery::closest_lambda, 0),
        ),
        (
            "2c",
            "Concavity preference (true: 0.5)",
            "0.507",
            of_recoveries(|run| run.fit.concavity, 3),
        ),
        ("2c", "Bias in degrees (true: 45)", "not given", of_recoveries(|run| run.fit.bias_deg, 1)),
        (
            "3",
            "Cross-validated λ of observer a",
            "about 400",
            first_and_median(runs_of_a.iter().filter_map(|fit| fit.lambda), 0),
        ),
        ("4", "Biases", &degrees(&PUBLISHED_BIASES_DEG), format!("{} |", degrees(&biases))),
        ("4", "Mean bias", "18°", format!("{mean_deg:.1}° |")),
        ("4", "Concavity preferences", "0.49 to 0.51", format!("{least:.2} to {most:.2} |")),
    ];
    let rows = rows
        .map(|(figure, what, paper, ours)| format!("| {figure} | {what} | {paper} | {ours} |\n"));
    Ok(format!(
        "| Figure | Quantity | Paper | Simulated, as drawn | Median of {REPEATS} simulations |\n\
         | --- | --- | --- | --- | --- |\n{}",
        rows.concat()
    ))
}

/// Two cells of the table.
fn first_and_median(values: impl Iterator<Item = f64>, places: usize) -> String {
    let mut values: Vec<f64> = values.collect();
    let first = values[0];
    values.sort_by(f64::total_cmp);
    format!("{first:.places$} | {:.places$}", values[values.len() / 2])
}
