//! Rehearsed power beside that of whole simulated studies, and its speed beside lme4's `glmer`.
//!
//! `cargo bench -p lightprior-rehearsal [-- power | speed]`. `STUDIES` and `SEED` may be set, and
//! `DESIGN` may hold a part of the names of the rows that are wanted.

use std::process::Command;
use std::time::Instant;

use cohort::{Depth, Fits, Planned, resolve};
use experiment::Study;
use hosting::PRESETS;
use import::Source;
use rayon::prelude::*;
use rehearsal::{Aim, Batch, Covariate, Guess, Outlook, Rehearsal, Simulation, Trait, sizes_up_to};

const TWO_PARTS: &str = r#"{"sessions": 1, "blocks": 4, "parts": [{"name": "a"}, {"name": "b"}]}"#;

fn main() {
    let asked = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|word| word == name);
    if is_asked("speed") {
        speed();
    }
    if is_asked("power") {
        power();
    }
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

fn rehearsal(study: &Study, guess: &Guess, sizes: &[u32], studies: u32) -> Rehearsal {
    let simulation = Simulation::new(study, guess.expectation(), setting("SEED", 3).into());
    Rehearsal::new(simulation.expect("the guess suits"), Planned::default(), sizes, studies)
        .expect("it has models")
}

fn outlook(rehearsal: &Rehearsal) -> Outlook {
    let scores: Result<Vec<_>, _> = rehearsal.batches().par_iter().map(Batch::run).collect();
    Outlook::of(rehearsal, &scores.expect("simulated files can be analysed"))
}

/// Each preset with the lab's first guess, and some harder cases.
fn designs() -> Vec<(String, Study, Guess)> {
    let preset = |preset: &hosting::Preset| {
        let (study, name) = (preset.study(), preset.name.to_owned());
        let mut guess = Guess::for_study(&study);
        // The usual mean bias would be found by any handful of people.
        if let [only] = &mut guess.cells[..] {
            only.bias_deg = 10.0;
        }
        (name, study, guess)
    };
    let mut designs = Vec::from_iter(PRESETS.iter().map(preset));
    let two_parts = Study::from_json(TWO_PARTS).expect("a study");
    let mut weaker = Guess::for_study(&two_parts);
    weaker.cells[1].kappa = 0.68;
    designs.push(("two parts, one weaker".into(), two_parts, weaker));
    for (name, slope) in [("age", 3.0), ("block", 1.5)] {
        let study = Study::from_json(r#"{"sessions": 1, "blocks": 4}"#).expect("a study");
        let covariate =
            Some(Covariate { name: name.into(), range: [4.0, 11.0], changes: Trait::Bias, slope });
        let guess = Guess { covariate, ..Guess::for_study(&study) };
        designs.push((format!("a slope on {name}"), study, guess));
    }
    designs
        .retain(|(name, ..)| std::env::var("DESIGN").ok().is_none_or(|part| name.contains(&part)));
    designs
}

/// Each design is tried at the size where its first term has about 70% power, since errors are
/// greatest far from 0% and 100%.
fn power() {
    let studies = setting("STUDIES", 1000);
    println!(
        "Power (%) in {studies} studies.\n\n| Design | People | Model | Term | Rehearsed | Really | Gap |"
    );
    println!("|{}", " --- |".repeat(7));
    for (name, study, guess) in designs() {
        let mut rough = rehearsal(&study, &guess, &sizes_up_to(40), 100);
        rough.simulation = rough.simulation.with_seed(99);
        let people = outlook(&rough).curves[0].needed(Aim::Effect, 0.7).unwrap_or(40).max(8);
        let rehearsal = rehearsal(&study, &guess, &[people], studies);
        let real: Vec<_> =
            (0..studies).into_par_iter().map(|number| findings(&rehearsal, number)).collect();
        for (place, curve) in outlook(&rehearsal).curves.iter().enumerate() {
            let rehearsed = 100.0 * curve.points[0].power;
            let really = 100.0 * real.iter().filter(|found| found[place]).count() as f64
                / f64::from(studies);
            let (formula, term, gap) = (&curve.term.formula, &curve.term.name, rehearsed - really);
            println!(
                "| {name} | {people} | {formula} | {term} | {rehearsed:.1} | {really:.1} | {gap:+.1} |"
            );
        }
    }
}

/// Whether each term is found by the whole analysis of new people's trial files.
fn findings(rehearsal: &Rehearsal, number: u32) -> Vec<bool> {
    let seed = rehearsal.simulation.seed() << 32 | u64::from(number);
    let simulation = rehearsal.simulation.clone().with_seed(seed);
    let files = (0..rehearsal.largest()).map(|index| simulation.trial_file(index));
    let sources =
        Vec::from_iter(files.map(|file| Source::read(&file.path, Ok(file.text.as_bytes()), &[])));
    let cohort = resolve(&Vec::from_iter(&sources), &rehearsal.choices())
        .complete(Depth::default(), &Fits::new());
    let is_found = |term: &rehearsal::Term| {
        let model = cohort.fitted_models().find(|model| model.formula == term.formula)?;
        let (_, found) =
            model.terms().find(|(own, _)| model.formula.term_name(own) == term.name)?;
        Some(found.effect.as_ref()?.test.p_value < 0.05)
    };
    rehearsal.terms.iter().map(|term| is_found(term).unwrap_or(false)).collect()
}

/// Both sides use every core. glmer's time is scaled up from `PEER_STUDIES`.
fn speed() {
    let study = Study::from_json(TWO_PARTS).expect("a study");
    let guess = Guess { careless: 0.0, ..Guess::for_study(&study) };
    let time = |sizes: &[u32]| {
        let once = |_| {
            let start = Instant::now();
            outlook(&rehearsal(&study, &guess, sizes, 1000));
            start.elapsed().as_secs_f64()
        };
        let mut seconds = [0; 3].map(once);
        seconds.sort_by(f64::total_cmp);
        seconds[1]
    };
    let (ours, curve) = (time(&[40]), time(&sizes_up_to(80)));
    let cores = rayon::current_num_threads();
    println!("1000 studies of two parts of 144 trials, on {cores} cores.\n");
    println!("Ours, 40 people: {ours:.2} s\nOurs, eight sizes up to 80: {curve:.2} s");
    let tried = setting("PEER_STUDIES", 20);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/glmer.R");
    let output =
        Command::new("Rscript").args([script, &tried.to_string(), &cores.to_string()]).output();
    let seconds = output
        .ok()
        .and_then(|output| String::from_utf8(output.stdout).ok()?.trim().parse::<f64>().ok());
    match seconds.map(|seconds| seconds * 1000.0 / f64::from(tried)) {
        Some(glmer) => println!(
            "glmer, 40 people, from {tried} studies: {glmer:.0} s, {:.0} times ours\n",
            glmer / ours
        ),
        None => println!("glmer was not run: it needs Rscript and lme4.\n"),
    }
}
