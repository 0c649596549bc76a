//! Scores the prior's weight against a scene, on simulated people.
//!
//! `cargo bench -p lightprior-fit --bench weight` prints Markdown tables, or only those named after
//! `--`: `even`, `groups`, `check`, `adaptive` and `optim`. `OBSERVERS` and `SEED` may be set.

mod support;

use std::fmt::Write;
use std::time::Instant;

use experiment::{Angle, Shape};
use fit::model::{Model, Outcome, Predictor};
use fit::simulation::Traits;
use fit::{Fit, FitSettings, SceneFit, Tally, arc_contains, fit, suggest};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use support::{
    Row, heading, is_asked, is_wanted, p_values, percent, root_mean_square, run_r_on, setting,
    stream, summary,
};

/// κ for A = 1, at σ = 2 dB.
const KAPPA_PER_A: f64 = 0.3256;

fn main() {
    let size = setting("OBSERVERS", 2000);
    for (name, table) in [
        ("even", even as fn(u64)),
        ("groups", groups),
        ("check", check),
        ("adaptive", adaptive),
        ("optim", optim),
    ] {
        if is_asked(name) {
            table(size);
        }
    }
}

/// A from 1 to 3.5, a weight from 0.3 to 2, and lapses of 0, 3% or 25%.
fn person(rng: &mut ChaCha8Rng) -> Traits {
    Traits {
        bias_deg: 16.0 + 12.0 * rng.sample::<f64, _>(StandardNormal),
        kappa: KAPPA_PER_A * rng.random_range(1.0..3.5),
        sigma_db: 2.0,
        weight: rng.random_range(0.3_f64.ln()..2_f64.ln()).exp(),
        concavity: 0.468,
        lapse: [0.0, 0.03, 0.25][rng.random_range(0..3)],
        rt_ms: 600.0,
    }
}

/// One answer at each of 36 angles in each of 8 scenes, with this chance of convex.
fn answers(chance: impl Fn(Angle, Angle) -> f64, rng: &mut ChaCha8Rng) -> Tally {
    let cells = Angle::grid(8).flat_map(|light| Angle::grid(36).map(move |angle| (light, angle)));
    cells.map(|(light, angle)| (Some(light), angle, shape(chance(angle, light), rng))).collect()
}

fn even_run(person: Traits, rng: &mut ChaCha8Rng) -> Tally {
    answers(|angle, light| person.p_convex(angle, Some(light)), rng)
}

/// 144 trials, in batches of four pairs. As in a browser, each choice misses the latest answer.
fn adaptive_run(person: Traits, rng: &mut ChaCha8Rng) -> Tally {
    let (lights, seed) = (Vec::from_iter(Angle::grid(8)), rng.random());
    let mut answers = Vec::new();
    while answers.len() < 144 {
        let known = answers.iter().copied().take(answers.len().saturating_sub(1)).collect();
        let next = suggest(&known, 36, &lights, None, seed).expect("there is no target");
        for (axis, light) in next.axes.into_iter().zip(next.lights.expect("there is a scene")) {
            for angle in [axis, axis.opposite()] {
                answers.push((Some(light), angle, shape(person.p_convex(angle, Some(light)), rng)));
            }
        }
    }
    answers.into_iter().collect()
}

fn shape(p_convex: f64, rng: &mut ChaCha8Rng) -> Shape {
    if rng.random_bool(p_convex) { Shape::Convex } else { Shape::Concave }
}

fn robust(tally: &Tally) -> Fit {
    fit(tally, &FitSettings::default()).expect("every fit converges")
}

/// What makes a person one of another population.
type Change = fn(&mut Traits);

/// The method was not tuned on the last five.
const POPULATIONS: [(&str, Change); 11] = [
    ("Mixed", |_| {}),
    ("No lapses", |one| one.lapse = 0.0),
    ("30% lapses", |one| one.lapse = 0.3),
    ("Half the noise", |one| one.sigma_db = 1.0),
    ("Twice the noise", |one| one.sigma_db = 4.0),
    ("Twice the noise, 30% lapses", |one| (one.sigma_db, one.lapse) = (4.0, 0.3)),
    ("A quarter of the noise", |one| one.sigma_db = 0.5),
    ("Three times the noise", |one| one.sigma_db = 6.0),
    ("Weights a third as great", |one| {
        (one.weight, one.kappa) = (one.weight / 3.0, one.kappa / 3.0)
    }),
    ("Weights three times as great", |one| one.weight *= 3.0),
    ("Favouring bumps, from the side", |one| {
        (one.concavity, one.bias_deg) = (0.35, one.bias_deg - 100.0)
    }),
];

const SCORES: &str = "Log weight, RMSE | Covered | Open | Bias RMSE | Covered | Fail the check";

fn even(size: u64) {
    println!("\n288 even trials, {size} people in each row.\n");
    heading(&format!("Population | {SCORES}"));
    for (row, (name, change)) in (700..).zip(POPULATIONS).filter(|(_, row)| is_wanted(row.0)) {
        println!("| {name} | {} |", scores(row, size, change, even_run));
    }
}

fn adaptive(size: u64) {
    println!("\nThe same {size} people in both rows of a population.\n");
    heading(&format!("Population | Trials | {SCORES}"));
    for (row, (name, change)) in (760..).zip(POPULATIONS).filter(|(_, row)| is_wanted(row.0)) {
        println!("| {name} | 288 even | {} |", scores(row, size, change, even_run));
        println!("| {name} | 144 adaptive | {} |", scores(row, size, change, adaptive_run));
    }
}

fn scores(
    row: u64,
    size: u64,
    change: Change,
    run: impl Fn(Traits, &mut ChaCha8Rng) -> Tally + Sync,
) -> String {
    let fitted = |index| {
        let rng = &mut stream(row, index);
        let mut person = person(rng);
        change(&mut person);
        (person, robust(&run(person, rng)))
    };
    let fits: Vec<(Traits, Fit)> = (0..size).into_par_iter().map(fitted).collect();
    let errors = |error: fn(&Traits, &Fit) -> f64| {
        root_mean_square(&Vec::from_iter(fits.iter().map(|(person, fit)| error(person, fit))))
    };
    let share = |test: fn(&Traits, &Fit) -> bool| {
        percent(fits.iter().map(|(person, fit)| test(person, fit)))
    };
    format!(
        "{:.3} | {} | {} | {:.1}° | {} | {}",
        errors(|person, fit| (fit.weight.unwrap_or(1.0) / person.weight).ln()),
        share(|person, fit| {
            let [least, most] = fit.weight_interval.unwrap_or_default();
            (least.unwrap_or(0.0)..=most.unwrap_or(f64::INFINITY)).contains(&person.weight)
        }),
        share(|_, fit| fit.weight_interval.unwrap_or_default().contains(&None)),
        errors(|person, fit| fit
            .headline()
            .direction()
            .degrees_from(Angle::from_bias(person.bias_deg))),
        share(|person, fit| fit
            .headline()
            .interval_deg
            .is_some_and(|arc| arc_contains(arc, person.bias_deg))),
        share(|_, fit| !fit.scene.as_ref().is_some_and(SceneFit::adds_like_vectors)),
    )
}

fn groups(size: u64) {
    println!(
        "\n16 adults against 16 children with twice the noise and 30% lapses, in {size} studies.\n"
    );
    heading("Adults | Children's weights | Weight differs | Strength differs");
    let rows = [(0, 1.0), (8, 1.0), (9, 1.0), (0, 1.6)];
    for (row, (population, ratio)) in (720..).zip(rows) {
        let (name, change) = POPULATIONS[population];
        let bank = |group: u64| -> Vec<Row> {
            let member = |index| {
                let rng = &mut stream(row, 2 * index + group);
                let mut person = Traits { lapse: 0.03, ..person(rng) };
                change(&mut person);
                if group == 1 {
                    person = Traits {
                        sigma_db: 4.0,
                        lapse: 0.3,
                        weight: ratio * person.weight,
                        ..person
                    };
                }
                Row {
                    person: 0,
                    predictors: vec![group as f64],
                    summary: summary(&even_run(person, rng)),
                }
            };
            (0..size).into_par_iter().map(member).collect()
        };
        let banks = [bank(0), bank(1)];
        let study = |index| {
            let rng = &mut stream(row + 10, index);
            let people =
                Vec::from_iter(banks.iter().flat_map(|bank| Vec::from_iter(bank.sample(rng, 16))));
            let rows = Vec::from_iter(
                people.into_iter().enumerate().map(|(person, row)| Row { person, ..row.clone() }),
            );
            [Outcome::Weight, Outcome::Strength].map(|outcome| {
                p_values(&Model::new(outcome, vec![Predictor::Factor(2)], vec![vec![0]]), &rows)[0]
            })
        };
        let found: Vec<_> = (0..size).into_par_iter().map(study).collect();
        let [weight, strength] =
            [0, 1].map(|column| percent(found.iter().map(|p| p[column] < 0.05)));
        println!("| {name} | × {ratio} | {weight} | {strength} |");
    }
}

/// The chance of convex for someone who does not add like vectors.
type Habit = fn(Traits, Angle, Angle) -> f64;

fn check(size: u64) {
    let habits: [(&str, Habit); 4] = [
        ("Sees the scene mirrored", |one, angle, light| {
            one.p_convex(angle, Some(light.mirrored()))
        }),
        ("Sees its light turned by 20°", |one, angle, light| {
            one.p_convex(angle, Some(light.turned(20.0)))
        }),
        ("Ignores it when lit from below", |one, angle, light| {
            one.p_convex(angle, Some(light).filter(|light| light.degrees() <= 180.0))
        }),
        ("Follows one or the other, trial by trial", |one, angle, light| {
            let following = Traits { bias_deg: light.bias_deg(), ..one };
            (one.weight * one.p_convex(angle, None) + following.p_convex(angle, None))
                / (1.0 + one.weight)
        }),
    ];
    println!("\nPeople who do not add like vectors, {size} in each row.\n");
    heading("Habit | Fail the check");
    for (row, (name, habit)) in (740..).zip(habits) {
        let fails = |index| {
            let rng = &mut stream(row, index);
            let person = Traits { lapse: 0.03, ..person(rng) };
            let fit = robust(&answers(|angle, light| habit(person, angle, light), rng));
            !fit.scene.is_some_and(|scene| scene.adds_like_vectors())
        };
        let failed: Vec<bool> = (0..size).into_par_iter().map(fails).collect();
        println!("| {name} | {} |", percent(failed.into_iter()));
    }
}

fn optim(size: u64) {
    let rng = &mut stream(750, 0);
    let people = Vec::from_iter((0..size / 4).map(|_| person(rng)));
    let tallies = Vec::from_iter(people.iter().map(|&person| even_run(person, rng)));
    let mut table = String::from("participant,scene_light_deg,angle_deg,convex,trials\n");
    for (index, tally) in tallies.iter().enumerate() {
        for at in tally.scenes() {
            let (light, angle) = (at.light.degrees(), at.angle.degrees());
            writeln!(table, "{index},{light},{angle},{},{}", at.count.convex, at.count.trials)
                .expect("a string takes any text");
        }
    }
    let Some((their_seconds, theirs)) = run_r_on("optim.R", &table) else { return };
    let start = Instant::now();
    let fits = Vec::from_iter(tallies.iter().map(robust));
    let our_seconds = start.elapsed().as_secs_f64();
    let ours = fits.iter().map(|fit| {
        let [least, most] = fit.weight_interval.unwrap_or_default();
        vec![fit.weight.unwrap_or(1.0), least.unwrap_or(0.0), most.unwrap_or(f64::INFINITY)]
    });
    println!("\nThe same {} people, on one thread.\n", people.len());
    heading("Fit | Log weight, RMSE | Covered | ms each");
    for (name, found, seconds) in
        [("Ours", ours.collect(), our_seconds), ("optim", theirs, their_seconds)]
    {
        let pairs = || people.iter().zip(&found);
        println!(
            "| {name} | {:.3} | {} | {:.2} |",
            root_mean_square(&Vec::from_iter(
                pairs().map(|(person, row): (_, &Vec<f64>)| (row[0] / person.weight).ln())
            )),
            percent(pairs().map(|(person, row)| (row[1]..=row[2]).contains(&person.weight))),
            1e3 * seconds / people.len() as f64,
        );
    }
}
