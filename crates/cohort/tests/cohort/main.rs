//! Formulas, tables of people, and the models that they lead to.

#![allow(clippy::unwrap_used)]

mod designs;
mod effects;
mod formulas;
mod people;
#[path = "../steps/mod.rs"]
mod steps;

use std::fmt::Write;

use analysis::{AnalysisOptions, Cohort, ModelError, ModelResult, TermResult};
use fit::{Habit, SimulatedPerson};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use steps::*;

/// A table of trials, to which runs are added.
struct Study {
    csv: String,
    rng: ChaCha8Rng,
}

fn person(bias_deg: f64) -> SimulatedPerson {
    SimulatedPerson { bias_deg, amplitude: 2.0, constant: 0.0, lapse: 0.0, habit: Habit::Probit }
}

/// Differences between people that sum to zero in every four.
fn own_deg(number: u32) -> f64 {
    [-12.0, 4.0, 12.0, -4.0][number as usize % 4]
}

impl Study {
    fn with(columns: &str) -> Self {
        let csv = format!("participant,angle_deg,response,{columns}\n");
        Self { csv, rng: ChaCha8Rng::seed_from_u64(14) }
    }

    /// Adds 288 answers by participant `number`, with these `values` in the study's columns.
    fn run(&mut self, number: u32, person: SimulatedPerson, values: &str) -> &mut Self {
        for (angle, shape) in person.answers(24, 288, &mut self.rng) {
            writeln!(self.csv, "p{number},{},{},{values}", angle.degrees(), shape.name()).unwrap();
        }
        self
    }

    /// Adds a run for each of these participants, round a mean bias.
    fn runs(&mut self, numbers: std::ops::Range<u32>, bias_deg: f64, values: &str) -> &mut Self {
        for number in numbers {
            self.run(number, person(bias_deg + own_deg(number)), values);
        }
        self
    }

    fn cohort(&self) -> Cohort {
        let imported = join_within(&[read_text("study.csv", &self.csv)], &["phase".into()]);
        cohort_of(&imported, &AnalysisOptions::default())
    }
}

fn model(cohort: &Cohort, formula: &str) -> ModelResult {
    cohort.model(&formula.parse().unwrap()).unwrap()
}

fn refusal(cohort: &Cohort, formula: &str) -> ModelError {
    cohort.model(&formula.parse().unwrap()).unwrap_err()
}

/// Asserts that a term is significant, and near its planted size.
#[track_caller]
fn assert_finds(term: &TermResult, planted: f64, tolerance: f64) {
    let (estimate, [from, to]) = (term.estimate.unwrap(), term.interval.unwrap());
    assert!((estimate - planted).abs() < tolerance && term.p_value < 0.01, "{term:?}");
    assert!(from < estimate && estimate < to);
}
