//! Simulated files, and what a user does with them. The tests of `report` use these too.
#![allow(dead_code, reason = "each crate's tests take what they need")]

pub mod fates;

use std::fmt::Write as _;
use std::io::{Cursor, Write as _};
use std::ops::Range;

use cohort::models::{ModelError, ModelResult};
use cohort::{Choices, Cohort, Flag, PeopleTable, Plan, resolve};
use experiment::{Angle, Study, trial_file};
use fit::simulation::Expectation;
use fit::{Habit, ObserverModel, Prior, SimulatedPerson, simulate_run};
use import::{Mapping, Source, TextTable};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

/// Some files, and the choices that have been made about them.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub files: Vec<(String, Vec<u8>)>,
    pub choices: Choices,
}

impl Analysis {
    /// Of files called `0.csv`, `1.csv` and so on.
    pub fn of(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self::named((0..).map(|number| format!("{number}.csv")).zip(texts))
    }

    pub fn named(files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[u8]>)>) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (name.into(), bytes.as_ref().into()));
        let choices = Choices { checks: Some(false), ..Choices::default() };
        Self { files: files.collect(), choices }
    }

    /// Of some files or folders in a folder of the fixtures, named by their paths from there.
    pub fn of_fixtures(folder: &str, paths: &[&str]) -> Self {
        Self::named(paths.iter().flat_map(|path| fixtures_under(folder, path)))
    }

    pub fn add(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.files.push((name.into(), bytes.as_ref().into()));
        self
    }

    /// The same files under other choices.
    pub fn following(&self, choices: &Choices) -> Self {
        Self { files: self.files.clone(), choices: choices.clone() }
    }

    pub fn sources(&self) -> Vec<Source> {
        let read = |(name, bytes): &(String, Vec<u8>)| {
            Source::read(name, Ok(bytes), &self.choices.mappings)
        };
        self.files.iter().map(read).collect()
    }

    pub fn plan(&self) -> Plan {
        resolve(&Vec::from_iter(&self.sources()), &self.choices)
    }

    /// The plan, which must have no questions.
    #[track_caller]
    pub fn settled(&self) -> Plan {
        let plan = self.plan();
        assert_eq!(plan.questions, []);
        plan
    }

    #[track_caller]
    pub fn cohort(&self) -> Cohort {
        self.settled().analyse()
    }

    /// Goes on from the `analysis.json` that an export would write now.
    #[track_caller]
    pub fn save(&mut self) -> String {
        let json = self.settled().recorded_choices().to_json();
        self.choices = Choices::from_bytes(json.as_bytes()).unwrap();
        json
    }

    /// The text of the one question that there must be.
    #[track_caller]
    pub fn question(&self) -> String {
        let mut questions = self.plan().questions;
        assert_eq!(questions.len(), 1, "{questions:?}");
        questions.remove(0).text
    }

    /// Answers the first question with the reply whose label starts so.
    #[track_caller]
    pub fn reply(&mut self, label: &str) -> &mut Self {
        let replies = self.plan().questions.remove(0).replies;
        let reply = replies.into_iter().find(|reply| reply.label.starts_with(label));
        self.choices.apply(reply.expect("the reply is offered").edit);
        self
    }

    #[track_caller]
    pub fn exclude(&mut self, request: &str) -> &mut Self {
        self.choices.exclude_named(&self.plan(), request).unwrap();
        self
    }

    #[track_caller]
    pub fn erase(&mut self, name: &str) -> &mut Self {
        self.choices.erase_named(&self.plan(), name).unwrap();
        self
    }

    pub fn within(&mut self, columns: &[&str]) -> &mut Self {
        self.choices.within = columns.iter().map(ToString::to_string).collect();
        self
    }

    pub fn map(&mut self, json: impl ToString) -> &mut Self {
        self.choices.add_mapping(Mapping::from_json(&json.to_string()).unwrap());
        self
    }

    pub fn people(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        for table in TextTable::read_all(name, bytes.as_ref()).unwrap() {
            self.choices.add_people(PeopleTable::from(table));
        }
        self
    }

    pub fn order(&mut self, column: &str, levels: &[&str]) -> &mut Self {
        self.choices.order_levels(column, levels.iter().map(ToString::to_string).collect());
        self
    }

    pub fn modelling(&mut self, formula: &str) -> &mut Self {
        self.choices.models = Some(vec![formula.parse().unwrap()]);
        self
    }

    #[track_caller]
    fn try_model(&self, formula: &str) -> Result<ModelResult, ModelError> {
        self.clone().modelling(formula).cohort().models()[0].result.clone()
    }

    #[track_caller]
    pub fn model(&self, formula: &str) -> ModelResult {
        self.try_model(formula).unwrap()
    }

    /// Why a model is refused, as the user reads it.
    #[track_caller]
    pub fn refusal(&self, formula: &str) -> String {
        self.try_model(formula).map(|model| model.findings).unwrap_err().to_string()
    }

    /// Each observer's label.
    #[track_caller]
    pub fn ids(&self) -> Vec<String> {
        self.settled().observers.iter().map(|one| one.about.id.clone()).collect()
    }

    /// Each observer, as "label: rows".
    #[track_caller]
    pub fn rows(&self) -> Vec<String> {
        let observers = self.settled().observers.into_iter();
        observers.map(|one| format!("{}: {}", one.about.id, one.answers.count())).collect()
    }

    /// Each excluded observer, as "label: reason".
    #[track_caller]
    pub fn excluded(&self) -> Vec<String> {
        self.cohort().excluded().map(|(one, why)| format!("{}: {why}", one.id)).collect()
    }

    /// Each observer's one value in a column, or nothing.
    #[track_caller]
    pub fn facts(&self, column: &str) -> Vec<String> {
        let facts =
            self.settled().observers.into_iter().map(|one| one.about.facts.get(column).cloned());
        facts.map(|fact| fact.map(|fact| fact.to_string()).unwrap_or_default()).collect()
    }

    /// Asserts that some notice holds these words.
    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        let plan = self.settled();
        let said = [plan.notices, plan.asides].concat();
        assert!(said.iter().any(|notice| notice.contains(words)), "{said:#?}");
    }
}

pub fn fixture_path(path: &str) -> String {
    format!("{}/../../tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(fixture_path(path)).unwrap()
}

fn fixtures_under(folder: &str, path: &str) -> Vec<(String, Vec<u8>)> {
    let Ok(entries) = std::fs::read_dir(fixture_path(&format!("{folder}/{path}"))) else {
        return vec![(path.into(), fixture(&format!("{folder}/{path}")))];
    };
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.flat_map(|name| fixtures_under(folder, &format!("{path}/{name}"))).collect()
}

pub fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn observer(bias_deg: f64) -> ObserverModel {
    ObserverModel::new(Prior::von_mises(Angle::from_bias(bias_deg), 1.2))
}

/// The trial file of a simulated run of the study with this JSON.
pub fn run_of(study: &str, participant: &str, observer: &ObserverModel, seed: u64) -> String {
    let study = Study::from_json(study).unwrap();
    trial_file::write(&simulate_run(&study, participant, observer, &mut rng(seed)))
}

/// The trial file of two simulated sessions of 288 trials.
pub fn trials(participant: &str, observer: &ObserverModel, seed: u64) -> String {
    run_of(r#"{"blocks": 8}"#, participant, observer, seed)
}

/// The trial file of one simulated session of 48 trials.
pub fn short_run(participant: &str, seed: u64) -> String {
    run_of(r#"{"sessions": 1, "blocks": 4, "angles": 12}"#, participant, &observer(20.0), seed)
}

/// `csv` with `value` in one column of the rows that `rows` picks by their index.
pub fn with_some(csv: &str, column: &str, value: &str, rows: impl Fn(usize) -> bool) -> String {
    rewritten(csv, column, |row, old| if rows(row) { value } else { old }.into())
}

/// `csv` with `value` in one column of every row.
pub fn with(csv: &str, column: &str, value: &str) -> String {
    with_some(csv, column, value, |_| true)
}

/// `csv` with each cell of one column made anew from its row's index and its text.
pub fn rewritten(csv: &str, column: &str, mut cell: impl FnMut(usize, &str) -> String) -> String {
    let (header, body) = csv.split_once('\n').unwrap();
    let at = header.split(',').position(|name| name == column).unwrap();
    let mut text = format!("{header}\n");
    for (index, line) in body.lines().enumerate() {
        let mut cells = Vec::from_iter(line.split(','));
        let new = cell(index, cells[at]);
        cells[at] = &new;
        writeln!(text, "{}", cells.join(",")).unwrap();
    }
    text
}

/// The header of `csv` and some of its rows.
pub fn some_rows(csv: &str, rows: Range<usize>) -> String {
    let lines = Vec::from_iter(csv.lines());
    format!("{}\n{}\n", lines[0], lines[1..][rows].join("\n"))
}

/// A minimal table, to which simulated runs are added.
pub struct Table {
    pub csv: String,
    rng: ChaCha8Rng,
}

pub fn person(bias_deg: f64) -> SimulatedPerson {
    SimulatedPerson { bias_deg, amplitude: 2.0, constant: 0.0, lapse: 0.0, habit: Habit::Probit }
}

/// Differences between people that sum to zero in every four.
pub fn own_deg(number: u32) -> f64 {
    [-12.0, 4.0, 12.0, -4.0][number as usize % 4]
}

impl Table {
    /// With these further columns.
    pub fn with(columns: &str) -> Self {
        Self { csv: format!("participant,angle_deg,response,{columns}\n"), rng: rng(14) }
    }

    /// The same with other answers.
    pub fn seeded(self, seed: u64) -> Self {
        Self { rng: rng(seed), ..self }
    }

    /// Adds 288 answers by participant `number`, with these `values` in the further columns.
    pub fn run(&mut self, number: u32, person: SimulatedPerson, values: &str) -> &mut Self {
        for (angle, shape) in person.answers(24, 288, &mut self.rng) {
            writeln!(self.csv, "p{number},{},{},{values}", angle.degrees(), shape.name()).unwrap();
        }
        self
    }

    /// Adds a run for each of these participants, round a mean bias.
    pub fn runs(&mut self, numbers: Range<u32>, bias_deg: f64, values: &str) -> &mut Self {
        for number in numbers {
            self.run(number, person(bias_deg + own_deg(number)), values);
        }
        self
    }

    pub fn analysis(&self) -> Analysis {
        Analysis::named([("study.csv", &self.csv)])
    }
}

/// The labels of the observers who have a flag.
pub fn flagged(cohort: &Cohort, flag: Flag) -> Vec<&str> {
    let raised = cohort.observers.iter().filter(|one| one.flags.contains(&flag));
    raised.map(|one| &*one.id).collect()
}

/// The slope or the difference of a model's term.
#[track_caller]
pub fn estimate(model: &ModelResult, term: usize) -> &fit::model::Estimate {
    model.findings.terms[term].effect.as_ref().unwrap().estimate.as_ref().unwrap()
}

/// Asserts that a term is significant, and near its planted size.
#[track_caller]
pub fn assert_finds(model: &ModelResult, term: usize, planted: f64, tolerance: f64) {
    let found = estimate(model, term);
    assert!((found.value - planted).abs() < tolerance && found.test.p_value < 0.01, "{found:?}");
}

/// A mapping of a table that is minimal but for the name of its `angles`, with some `more` keys.
pub fn mapping_of(angles: &str, mut more: serde_json::Value) -> serde_json::Value {
    more["response"] = json!({"column": "response", "convex": ["convex"], "concave": ["concave"]});
    more["angle"] = json!({
        "column": angles, "zero": "right", "direction": "anticlockwise", "unit": "degrees",
        "of": "bright_side",
    });
    more
}

/// How many cases a property is tried on. `SEEDS=1000 cargo test` tries more.
pub fn seeds(usual: u64) -> u64 {
    std::env::var("SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(usual)
}

/// The trial files of so many simulated people with this weight against the study's scene.
pub fn runs_in_scene(study: &str, people: u32, weight: f64) -> Vec<String> {
    let (study, mut expected) = (Study::from_json(study).unwrap(), Expectation::default());
    (expected.weight.usual, expected.weight.spread) = (weight, 0.2);
    let run = |number: u32| {
        let rng = &mut rng(number.into());
        trial_file::write(&expected.person(1, number).run(&study, &format!("p{number}"), "", rng))
    };
    (0..people).map(run).collect()
}

/// Just these columns of `csv`, under new names.
pub fn selected(csv: &str, columns: &[[&str; 2]]) -> String {
    let header = Vec::from_iter(csv.lines().next().unwrap().split(','));
    let places = Vec::from_iter(
        columns.iter().map(|[old, _]| header.iter().position(|own| own == old).unwrap()),
    );
    let mut text = Vec::from_iter(columns.iter().map(|[_, new]| *new)).join(",");
    for cells in csv.lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
        write!(text, "\n{}", Vec::from_iter(places.iter().map(|&at| cells[at])).join(",")).unwrap();
    }
    text
}
