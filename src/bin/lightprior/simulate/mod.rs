//! `lightprior simulate`: trial files from observers whose priors are known.

mod seal;
mod value;

use std::path::PathBuf;

use experiment::trial_file::file_stem;
use experiment::{Adaptive, Angle, Part, Study, StudyFile};
use fit::numbers;
use fit::{Decibels, HUMAN_SIGMA, ObserverModel, Prior, simulate_parts};
use folder::Folder;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sha2::{Digest, Sha256};

use crate::fit::in_parallel;
use crate::streams::read_study;
use value::{Value, within};

#[derive(clap::Args, serde::Serialize)]
struct Truth {
    /// Where the prior points, in degrees left of straight above [default: 18]. This and the next
    /// four may be repeated as PART=X, CONDITION=X or CONDITION:PART=X
    #[arg(long, value_name = "X", value_parser = Value::within(-360.0..=360.0))]
    bias: Vec<Value>,
    /// The von Mises prior's concentration; 0 is flat [default: 0.8]
    #[arg(long, value_name = "X", value_parser = Value::within(0.0..=100.0))]
    kappa: Vec<Value>,
    /// The observer's noise, in decibels [default: 2]
    #[arg(long, value_name = "X", value_parser = Value::within(0.01..=100.0))]
    sigma: Vec<Value>,
    /// The share of trials answered at random [default: 0]
    #[arg(long, value_name = "X", value_parser = Value::within(0.0..=1.0))]
    lapse: Vec<Value>,
    /// The prior probability of a concave shape [default: 0.5]
    #[arg(long, value_name = "X", value_parser = Value::within(0.001..=0.999))]
    concavity: Vec<Value>,
    /// The standard deviation of the bias between people, in degrees
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=360.0))]
    spread: f64,
    /// The standard deviation of a person's bias from part to part, in degrees
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=360.0))]
    part_spread: f64,
    /// The standard deviation of log kappa between people
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=2.0))]
    kappa_spread: f64,
    /// The share of people who answer at random throughout
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    careless: f64,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    truth: Truth,
    /// How many observers; each gets a file
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    observers: u32,
    /// Run one adaptive session of this many trials, in place of the paper's 1152
    #[arg(long, value_name = "TRIALS")]
    adaptive: Option<u32>,
    /// Follow the design in this study file
    #[arg(long, value_name = "FILE", conflicts_with = "adaptive")]
    study: Option<PathBuf>,
    /// Give the observers this condition label
    #[arg(long, value_name = "LABEL")]
    condition: Option<String>,
    /// The same arguments and seed give the same files
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let study = study(&args)?;
    let Truth { bias, kappa, sigma, lapse, concavity, .. } = &args.truth;
    [bias, kappa, sigma, lapse, concavity]
        .into_iter()
        .flatten()
        .try_for_each(|value| value.check(&study))?;
    // Runs that differ in anything get different names, or a fit of both would take them for one.
    let arguments = (args.seed, &args.truth, &args.condition, study.to_json());
    let seed = Sha256::digest(serde_json::to_vec(&arguments)?).into();
    let folder = Folder::stage(&args.out, "simulate")?.without_manifest(seal::is_intact);
    let numbers: Vec<u32> = (1..=args.observers).collect();
    let written = in_parallel("Running", &numbers, |&number| {
        let mut rng = ChaCha8Rng::from_seed(seed);
        rng.set_stream(number.into());
        let participant = format!("sim{}-{number:03}", args.seed);
        let mut name = vec!["simulated", &participant];
        name.extend(args.condition.as_deref());
        let trials = trials(&study, &participant, &args, number, &mut rng);
        folder.add(&(file_stem(&name) + ".csv"), trials.as_bytes())
    });
    written.into_iter().collect::<Result<(), _>>()?;
    // Other seeds and conditions may share the folder.
    let written = numbers::count(folder.commit(|_| false)? as u64, "simulated participant");
    println!("Wrote {written} to {}", args.out.display());
    Ok(())
}

fn study(args: &Args) -> anyhow::Result<Study> {
    let mut settings = match &args.study {
        Some(path) => StudyFile::clone(&*read_study(path)?),
        None => StudyFile { id: "simulated".into(), ..StudyFile::default() },
    };
    if let Some(trials) = args.adaptive {
        (settings.sessions, settings.adaptive) = (1, Some(Adaptive { trials, target_deg: None }));
    }
    if let Some(condition) = args.condition.as_ref().filter(|c| !settings.conditions.contains(c)) {
        settings.conditions = vec![condition.clone()];
    }
    Ok(Study::new(settings)?)
}

fn trials(
    study: &Study,
    participant: &str,
    args: &Args,
    number: u32,
    rng: &mut ChaCha8Rng,
) -> String {
    // Someone with the same seed and number is the same person, whatever else is asked.
    let mut person = ChaCha8Rng::seed_from_u64(args.seed);
    person.set_stream(number.into());
    let condition = study.condition(participant, args.condition.as_deref());
    let observers = args.truth.draw(study.design().parts(), condition, &mut person, rng);
    let observers: Vec<_> = observers.iter().collect();
    seal::sealed_file(&simulate_parts(study, participant, condition, &observers, rng))
}

impl Truth {
    /// One person, as they are in each of `parts`.
    fn draw(
        &self,
        parts: &[Part],
        condition: &str,
        person: &mut ChaCha8Rng,
        rng: &mut ChaCha8Rng,
    ) -> Vec<ObserverModel> {
        let deviate =
            |rng: &mut ChaCha8Rng, spread: f64| spread * rng.sample::<f64, _>(StandardNormal);
        let own_turn_deg = deviate(person, self.spread);
        let own_strength = deviate(person, self.kappa_spread).exp();
        let is_careless = person.random_bool(self.careless);
        let observer = |part: &Part| {
            let given = |values| Value::of(values, condition, &part.name);
            let bias_deg =
                given(&self.bias).unwrap_or(18.0) + own_turn_deg + deviate(rng, self.part_spread);
            let kappa = given(&self.kappa).unwrap_or(0.8) * own_strength;
            ObserverModel {
                prior: Prior::von_mises(Angle::from_bias(bias_deg), kappa),
                concavity: given(&self.concavity).unwrap_or(0.5),
                sigma: given(&self.sigma).map_or(HUMAN_SIGMA, Decibels),
                lapse: if is_careless { 1.0 } else { given(&self.lapse).unwrap_or(0.0) },
            }
        };
        parts.iter().map(observer).collect()
    }
}
