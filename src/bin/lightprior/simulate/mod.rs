//! `lightprior simulate`: trial files of people whose priors are known.

mod people;
mod seal;
mod value;

use std::path::PathBuf;

use fit::numbers;
use folder::Folder;

use crate::fit::in_parallel;
pub use people::People;
pub use value::within;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many people, up to 100000; each gets a file
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    observers: u32,
    #[command(flatten)]
    people: People,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let simulation = args.people.simulation()?;
    let folder = Folder::stage(&args.out, "simulate")?.without_manifest(seal::is_intact);
    let written = in_parallel("Running", &Vec::from_iter(0..args.observers), |&index| {
        let run = simulation.run(index);
        folder.add(&simulation.file_name(&run), seal::sealed_file(&run).as_bytes())
    });
    written.into_iter().collect::<Result<(), _>>()?;
    // Other seeds and conditions may share the folder.
    let written = numbers::count(folder.commit(|_| false)? as u64, "simulated participant");
    println!("Wrote {written} to {}", args.out.display());
    Ok(())
}
