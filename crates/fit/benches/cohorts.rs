//! Scores the population model on simulated online cohorts, beside the plain mean and lme4.
//!
//! `cargo bench -p lightprior-fit --bench cohorts [-- model | lme4]` prints Markdown tables.
//! `COHORTS` sets their number, `SEED` draws fresh ones, and `DESIGN` may be
//! a part of a row's name.

mod support;

use experiment::Angle;
use fit::{
    DirectionEvidence, Fit, FitSettings, Habit, Headline, Population, SimulatedCohort,
    SimulatedPerson, Tally, arc_contains, fit, group,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Exp1, StandardNormal, StudentT};
use rayon::prelude::*;

use support::{
    heading, is_asked, is_wanted, mean, percent, root_mean_square, run_r, setting, stream,
};

const ONLINE: SimulatedCohort = SimulatedCohort::ONLINE;

/// A kind of cohort. `change` alters each person, and gives their number of trials.
#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    people: usize,
    cohort: SimulatedCohort,
    change: fn(&mut SimulatedPerson, &mut ChaCha8Rng) -> u32,
}

const USUAL: Row = Row { name: "Online", people: 40, cohort: ONLINE, change: |_, _| 144 };
const ALIKE: SimulatedCohort = SimulatedCohort { spread_deg: 0.0, ..ONLINE };

/// The model was tuned on cohorts like the first ten, and on none like the rest.
const ROWS: [Row; 13] = [
    USUAL,
    Row {
        name: "Nobody careless or reversed",
        cohort: SimulatedCohort { careless: 0.0, reversed: 0.0, ..ONLINE },
        ..USUAL
    },
    Row { people: 3, ..USUAL },
    Row { people: 4, ..USUAL },
    Row { people: 8, ..USUAL },
    Row { name: "SD of 45°", cohort: SimulatedCohort { spread_deg: 45.0, ..ONLINE }, ..USUAL },
    Row { name: "Mean of 175°", cohort: SimulatedCohort { bias_deg: 175.0, ..ONLINE }, ..USUAL },
    Row { name: "Heavy tails", cohort: ALIKE, change: heavy_tailed, ..USUAL },
    Row { name: "Skewed", cohort: ALIKE, change: skewed, ..USUAL },
    Row { name: "Other habits, 36 to 288 trials", change: varied, ..USUAL },
    Row { name: "Skewed, SD of 20°", cohort: ALIKE, change: widely_skewed, people: 60 },
    Row { name: "Log-normal", cohort: ALIKE, change: log_normal, ..USUAL },
    Row {
        name: "35% careless, 15% reversed",
        cohort: SimulatedCohort { careless: 0.35, reversed: 0.15, ..ONLINE },
        ..USUAL
    },
];

/// Student's t with 4 degrees of freedom, and an SD of 15°.
fn heavy_tailed(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) -> u32 {
    let t: f64 = rng.sample(StudentT::new(4.0).expect("positive degrees of freedom"));
    person.bias_deg += 15.0 * t / 2_f64.sqrt();
    144
}

/// Exponential, with an SD of 15°.
fn skewed(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) -> u32 {
    person.bias_deg += 15.0 * (rng.sample::<f64, _>(Exp1) - 1.0);
    144
}

/// Skewed to the right, with an SD of 15°.
fn log_normal(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) -> u32 {
    let deviate: f64 = rng.sample(StandardNormal);
    person.bias_deg -= 15.0 * ((0.5 * deviate).exp() - 1.1331) / 0.6039;
    144
}

/// The sum of two exponentials.
fn widely_skewed(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) -> u32 {
    let sum = rng.sample::<f64, _>(Exp1) + rng.sample::<f64, _>(Exp1);
    person.bias_deg += 20.0 * (sum - 2.0) / 2_f64.sqrt();
    144
}

fn varied(person: &mut SimulatedPerson, rng: &mut ChaCha8Rng) -> u32 {
    if person.amplitude > 0.0 {
        person.habit =
            [Habit::Logistic, Habit::Sampling, Habit::Sticky, Habit::Step][rng.random_range(0..4)];
    }
    36 * rng.random_range(1..=8)
}

fn main() {
    let count = setting("COHORTS", 2000);
    for (name, table) in [("model", model as fn(u64)), ("lme4", lme4)] {
        if is_asked(name) {
            table(count);
        }
    }
}

fn model(count: u64) {
    heading(
        "Cohort | People | RMSE | Half the interval | Covered | No interval | SD | Warned | Plain mean: half the interval | Covered",
    );
    for (place, row) in (0..).zip(ROWS).filter(|(_, row)| is_wanted(row.name)) {
        let bank = bank(place, row);
        let each = |index| {
            let rng = &mut stream(250 + place, index);
            let member = |_| {
                let (run, (person, _)) = (*bank.choose(rng)?, row.person(rng));
                Some(DirectionEvidence { direction: run.direction.turned(person.bias_deg), ..run })
            };
            Population::of(&Vec::from_iter((0..row.people).filter_map(member)))
        };
        let found: Vec<_> = (0..count).into_par_iter().filter_map(each).collect();
        let score = |read: fn(&Population) -> (f64, Option<[f64; 2]>)| {
            let headlines = found
                .iter()
                .map(read)
                .map(|(bias_deg, interval_deg)| Headline { bias_deg, interval_deg });
            score(&Vec::from_iter(headlines), row.cohort.bias_deg)
        };
        let [error, margin, covered] =
            score(|one| (one.bias_deg.unwrap_or_default(), one.bias_interval_deg));
        let [_, plain_margin, plain_covered] =
            score(|one| (one.plain_bias_deg, one.plain_bias_interval_deg));
        println!(
            "| {} | {} | {error} | {margin} | {covered} | {} | {:.1}° | {} | {plain_margin} | {plain_covered} |",
            row.name,
            row.people,
            percent(found.iter().map(|one| one.bias_interval_deg.is_none())),
            mean(found.iter().filter_map(|one| one.spread_deg)),
            percent(found.iter().map(|one| one.second_cluster.is_some())),
        );
    }
}

/// Fitted runs, each measured from its person's true bias. Cohorts draw theirs from these.
fn bank(place: u64, row: Row) -> Vec<DirectionEvidence> {
    let fitted = |index| {
        let rng = &mut stream(200 + place, index);
        let (person, trials) = row.person(rng);
        let run = fits(&[person.tally(36, trials, rng)])[0].direction_evidence()?;
        Some(DirectionEvidence { direction: run.direction.turned(-person.bias_deg), ..run })
    };
    (0..setting("BANK", 6000)).into_par_iter().filter_map(fitted).collect()
}

impl Row {
    /// Someone, and their number of trials.
    fn person(self, rng: &mut ChaCha8Rng) -> (SimulatedPerson, u32) {
        let mut person = self.cohort.draw(rng);
        let trials = (self.change)(&mut person, rng);
        (person, trials)
    }
}

fn lme4(count: u64) {
    let count = count.div_ceil(10);
    let cohorts: Vec<_> = (0..count).map(|index| answers(0, USUAL, index)).collect();
    let Some((seconds, rows)) = run_r("lme4.R", &cohorts.concat()) else { return };
    println!(
        "\nThe same {count} online cohorts. glmer took {:.2} s for each.\n",
        seconds / count as f64
    );
    heading("Estimator | RMSE | Half the interval | Covered");
    let ours = cohorts.par_iter().filter_map(|tallies| Some(group(&fits(tallies))?.headline));
    let theirs = |column: usize| {
        let headline = |row: &Vec<f64>| {
            let (bias_deg, margin) = (row[column], row[column + 1]);
            Headline { bias_deg, interval_deg: Some([bias_deg - margin, bias_deg + margin]) }
        };
        Vec::from_iter(rows.iter().map(headline))
    };
    for (name, found) in [
        ("The population model", ours.collect()),
        ("lme4's glmer", theirs(0)),
        ("A glm for each person, without the unclear and the reversed", theirs(2)),
    ] {
        println!("| {name} | {} |", score(&found, ONLINE.bias_deg).join(" | "));
    }
}

fn answers(place: u64, row: Row, index: u64) -> Vec<Tally> {
    let rng = &mut stream(200 + place, index);
    let answer = |_| {
        let (person, trials) = row.person(rng);
        person.tally(36, trials, rng)
    };
    (0..row.people).map(answer).collect()
}

fn fits(tallies: &[Tally]) -> Vec<Fit> {
    tallies.iter().map(|tally| fit(tally, &FitSettings::default()).expect("it converges")).collect()
}

/// The RMSE, the mean half-width and the coverage of the estimates that have an interval.
fn score(found: &[Headline], truth_deg: f64) -> [String; 3] {
    let found = Vec::from_iter(found.iter().filter(|one| one.interval_deg.is_some()));
    let errors = found.iter().map(|one| one.direction().degrees_from(Angle::from_bias(truth_deg)));
    let margins: f64 = found.iter().filter_map(|one| one.margin_deg()).sum();
    [
        format!("{:.2}°", root_mean_square(&Vec::from_iter(errors))),
        format!("{:.2}°", margins / found.len() as f64),
        percent(
            found.iter().filter_map(|one| one.interval_deg).map(|arc| arc_contains(arc, truth_deg)),
        ),
    ]
}
