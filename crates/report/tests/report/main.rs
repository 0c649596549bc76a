//! From trial files to flags, groups and exports.

#![allow(clippy::unwrap_used)]

mod archive;
mod erasure;
mod exclusions;
mod export;
mod groups;
mod population;
mod quality;
mod repeating;
mod sharing;
#[path = "../steps/mod.rs"]
mod steps;

use std::collections::BTreeMap;

use analysis::export::{DataFiles, File, Sink};
use analysis::import::Imported;
use analysis::{Analysis, AnalysisOptions, Cohort, Contents, Found};
use experiment::{Angle, Study, trial_file};
use fit::{ObserverModel, Prior, simulate_run};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use steps::*;

fn observer(bias_deg: f64) -> ObserverModel {
    ObserverModel::new(Prior::von_mises(Angle::from_bias(bias_deg), 1.2))
}

/// The trial file of two simulated sessions of 288 trials.
fn trials(participant: &str, observer: &ObserverModel, seed: u64) -> String {
    let study = Study::from_json(r#"{"blocks": 8}"#).unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    trial_file::write(&simulate_run(&study, participant, observer, rng))
}

/// `csv` with `value` in one column of the rows that `rows` picks by their index.
fn with(csv: &str, column: &str, value: &str, rows: impl Fn(usize) -> bool) -> String {
    let (header, body) = csv.split_once('\n').unwrap();
    let at = header.split(',').position(|name| name == column).unwrap();
    let edited = body.lines().enumerate().map(|(index, line)| {
        let mut cells: Vec<&str> = line.split(',').collect();
        if rows(index) {
            cells[at] = value;
        }
        cells.join(",") + "\n"
    });
    format!("{header}\n{}", edited.collect::<String>())
}

fn imported(files: &[String]) -> Imported {
    let sources = files.iter().enumerate().map(|(i, text)| read_text(&format!("{i}.csv"), text));
    join(&sources.collect::<Vec<_>>())
}

/// What `--compare` finds.
fn compare(cohort: &Cohort, factor: &str) -> analysis::ModelResult {
    cohort.model(&cohort.comparing(factor).unwrap()).unwrap()
}

fn cohort(files: &[String]) -> Cohort {
    cohort_of(&imported(files), &AnalysisOptions::default())
}

fn exclude(cohort: &mut Cohort, request: &str) {
    cohort.analysis.exclusions.exclude_named(&cohort.observers, request).unwrap();
}

type Files = BTreeMap<String, String>;

/// An export in memory.
struct Memory<'a> {
    inputs: &'a [String],
    files: Files,
}

impl Sink for Memory<'_> {
    type Error = String;

    fn save_from_inputs(&mut self, data_files: &DataFiles) -> Result<(), String> {
        let mut files = Vec::new();
        for (i, text) in self.inputs.iter().enumerate() {
            data_files(&format!("{i}.csv"), text.as_bytes(), &mut |file| files.push(file));
        }
        self.save(files.into_iter())
    }

    fn save(&mut self, files: impl Iterator<Item = File>) -> Result<(), String> {
        files.for_each(|file| assert_eq!(self.files.insert(file.path, file.text), None));
        Ok(())
    }
}

fn export_of(cohort: &Cohort, inputs: &[String]) -> Files {
    let mut memory = Memory { inputs, files: Files::new() };
    let imported = cohort.analysis.join(Found::among(&numbered("", inputs)).tables);
    analysis::export::write(cohort, imported.observers, &mut memory).unwrap();
    memory.files
}

fn analyse(mut analysis: Analysis, found: Found) -> Cohort {
    let imported = found.join(&mut analysis);
    let options = AnalysisOptions { checks: false, ..analysis.options(0) };
    cohort_under(analysis, &imported, &options)
}

fn contents<'a>(files: impl IntoIterator<Item = (String, &'a String)>) -> Vec<Contents> {
    let read =
        |(name, text): (String, &String)| Contents::read(&name, Ok(text.clone().into()), &[]);
    files.into_iter().map(read).collect()
}

/// `inputs` as files in `folder`, named as [`Memory`] names them.
fn numbered(folder: &str, inputs: &[String]) -> Vec<Contents> {
    contents(inputs.iter().enumerate().map(|(i, text)| (format!("{folder}{i}.csv"), text)))
}

fn within(folder: &str, files: &Files) -> Vec<Contents> {
    contents(files.iter().map(|(path, text)| (format!("{folder}{path}"), text)))
}

/// The analysis of `inputs` with one model.
fn modelled(formula: &str, inputs: &[String]) -> Cohort {
    let analysis = Analysis { models: Some(vec![formula.parse().unwrap()]), ..Analysis::default() };
    analyse(analysis, Found::among(&numbered("", inputs)))
}

/// A minimal table of one person's 288 answers, with further `columns` that `values` fills by row.
fn minimal(person: u64, seed: u64, columns: &str, values: impl Fn(usize) -> String) -> String {
    let imported = imported(&[trials("p", &observer(8.0 * person as f64), seed)]);
    let rows = imported.observers[0].trials().take(288).enumerate().map(|(row, trial)| {
        let (angle, response) = (trial.angle().degrees(), trial.response().name());
        format!("person{person},{angle},{response},{}\n", values(row))
    });
    format!("participant,angle_deg,response,{columns}\n{}", String::from_iter(rows))
}
