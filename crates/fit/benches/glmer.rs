//! The power and speed of the models beside lme4's `glmer`, and beside a `glm` for each fit with the
//! bad ones dropped, on the same simulated answers.
//!
//! `STUDIES` and `SEED` may be set, and rows may be named after `--`. With `NULL=1` nothing is
//! planted, so the shares are false alarms.

mod support;

use std::fmt::Write;
use std::time::Instant;

use fit::model::{Model, Outcome, Predictor};
use fit::{FitSettings, Habit, SimulatedCohort, SimulatedPerson, Summary, Tally};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use support::{Row, heading, is_asked, p_values, percent, run_r_on, setting, stream, summary};

/// What the predictor is.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    Groups,
    Covariate,
    /// Two parts of 144 trials.
    Parts,
    /// The two halves of 144 trials.
    Sides,
    /// Eight blocks of 36 trials.
    Blocks,
}

struct Design {
    name: &'static str,
    term: Term,
    outcome: Outcome,
    people: usize,
    person: fn(&mut ChaCha8Rng) -> SimulatedPerson,
    /// For a unit of the predictor: degrees, or the log of a factor on A.
    effect: f64,
    /// How much people differ in it.
    spread: f64,
}

const ONLINE: Design = Design {
    name: "groups",
    term: Term::Groups,
    outcome: Outcome::Bias,
    people: 40,
    person: |rng| SimulatedCohort::ONLINE.draw(rng),
    effect: 13.0,
    spread: 0.0,
};
const LAB: Design = Design { people: 24, person: attentive, ..ONLINE };

const DESIGNS: [Design; 8] = [
    ONLINE,
    Design { name: "covariate", term: Term::Covariate, effect: 6.5, ..ONLINE },
    Design { name: "parts", term: Term::Parts, effect: 4.0, spread: 5.0, ..ONLINE },
    Design { name: "side", term: Term::Sides, effect: 4.5, spread: 3.0, ..LAB },
    Design { name: "side-online", term: Term::Sides, effect: 4.5, spread: 3.0, ..ONLINE },
    Design { name: "block", term: Term::Blocks, effect: 0.7, spread: 0.5, ..LAB },
    Design { name: "block-online", term: Term::Blocks, effect: 0.7, spread: 0.5, ..ONLINE },
    Design { name: "strength", outcome: Outcome::Strength, effect: 0.5, ..ONLINE },
];

/// Someone who obeys glmer's model, and never lapses.
fn attentive(rng: &mut ChaCha8Rng) -> SimulatedPerson {
    let [bias, strength] = [(); 2].map(|()| rng.sample::<f64, _>(StandardNormal));
    let (bias_deg, amplitude) = (16.0 + 12.0 * bias, (1.0 + 0.35 * strength).exp());
    SimulatedPerson { bias_deg, amplitude, constant: 0.2, lapse: 0.0, habit: Habit::Probit }
}

/// Each value of the predictor that someone is at, and their answers there.
struct Person {
    values: Vec<f64>,
    tallies: Vec<Tally>,
}

fn main() {
    let count = setting("STUDIES", 60);
    println!(
        "The share of {count} studies in which p < 0.05, and the seconds for one from its answers.\n"
    );
    heading("Effect | Ours | glmer | A glm for each fit | Ours, s | glmer, s");
    for (row, design) in (600..).zip(DESIGNS).filter(|(_, design)| is_asked(design.name)) {
        let studies = Vec::from_iter((0..count).map(|index| design.study(&mut stream(row, index))));
        let start = Instant::now();
        let ours = percent(studies.iter().map(|study| design.p_value(study) < 0.05));
        let our_seconds = start.elapsed().as_secs_f64() / count as f64;
        let Some((seconds, rows)) = run_r_on("glmer.R", &design.table(&studies)) else { return };
        let [glmer, each] = [0, 1].map(|column| percent(rows.iter().map(|row| row[column] < 0.05)));
        let (name, seconds) = (design.name, seconds / count as f64);
        println!("| {name} | {ours} | {glmer} | {each} | {our_seconds:.3} | {seconds:.2} |");
    }
}

impl Design {
    fn study(&self, rng: &mut ChaCha8Rng) -> Vec<Person> {
        (0..self.people).map(|number| self.answer(number, rng)).collect()
    }

    fn answer(&self, number: usize, rng: &mut ChaCha8Rng) -> Person {
        let usual = (self.person)(rng);
        let planted = if setting("NULL", 0) == 1 { 0.0 } else { self.effect };
        let effect = planted + self.spread * rng.sample::<f64, _>(StandardNormal);
        let (values, trials) = match self.term {
            Term::Groups => (vec![(number % 2) as f64 - 0.5], 144),
            Term::Covariate => (vec![rng.sample(StandardNormal)], 144),
            Term::Parts => (vec![-0.5, 0.5], 144),
            Term::Sides => (vec![-0.5, 0.5], 72),
            Term::Blocks => ((0..8).map(|block| f64::from(block) - 3.5).collect(), 36),
        };
        let answer = |&x: &f64| {
            let person = match self.outcome {
                Outcome::Bias => SimulatedPerson { bias_deg: usual.bias_deg + effect * x, ..usual },
                _ => SimulatedPerson { amplitude: usual.amplitude * (effect * x).exp(), ..usual },
            };
            if self.term != Term::Sides {
                return person.tally(36, trials, rng);
            }
            // One side does not get every angle equally often.
            let mut answers = person.answers(36, 2 * trials, rng);
            answers.shuffle(rng);
            answers.into_iter().take(trials as usize).collect()
        };
        Person { tallies: values.iter().map(answer).collect(), values }
    }

    fn p_value(&self, study: &[Person]) -> f64 {
        let has_levels = !matches!(self.term, Term::Covariate | Term::Blocks);
        let mut rows = Vec::new();
        for (person, Person { values, tallies }) in study.iter().enumerate() {
            let summaries = match self.term {
                Term::Sides | Term::Blocks => {
                    Summary::of_slices(tallies, &FitSettings::default()).expect("fits")
                }
                _ => tallies.iter().map(summary).collect(),
            };
            let each = values.iter().zip(summaries);
            rows.extend(each.map(|(x, summary)| Row {
                person,
                predictors: vec![x + 0.5],
                summary,
            }));
        }
        let predictor = if has_levels { Predictor::Factor(2) } else { Predictor::Covariate };
        p_values(&Model::new(self.outcome, vec![predictor], vec![vec![0]]), &rows)[0]
    }

    fn table(&self, studies: &[Vec<Person>]) -> String {
        let mut table = String::from("study,outcome,participant,x,angle_deg,convex,trials\n");
        let people = studies.iter().enumerate().flat_map(|(study, people)| {
            people.iter().enumerate().map(move |(number, person)| (study, number, person))
        });
        for (study, number, person) in people {
            for (x, tally) in person.values.iter().zip(&person.tallies) {
                for at in tally.angles() {
                    let (outcome, angle, count) =
                        (self.outcome.name(), at.angle.degrees(), at.total());
                    writeln!(
                        table,
                        "{study},{outcome},{number},{x},{angle},{},{}",
                        count.convex, count.trials
                    )
                    .expect("a string takes any text");
                }
            }
        }
        table
    }
}
