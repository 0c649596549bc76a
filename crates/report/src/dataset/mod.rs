//! All trials as a Psych-DS dataset, which repeats the analysis by itself.
//!
//! An analysis keeps only some of each row in memory, and the dataset has all that may be shared. So
//! it is written from each input again, by a [`DataJob`] that can go to any thread or worker.

mod data_file;
mod description;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use cohort::{Choices, Fact, InputDigest, Piece, Plan, Shared};
use import::{Batch, Mark, Text};

use crate::file::File;
pub use data_file::DataJob;
use data_file::{DataFile, Share};

/// Where the dataset lies in an export.
const FOLDER: &str = "dataset/";
/// The columns that say whose a row is.
const KEYS: [&str; 4] = ["study", "condition", "part", "session"];

/// The plan of a dataset: a data file for each part of each session, with each trial in it once.
pub struct Dataset {
    /// The work that each input takes, by its place among the sources.
    pub jobs: BTreeMap<usize, DataJob>,
    /// What describes it once that is done.
    pub description: Description,
}

/// What is known of a dataset before its data files are written.
pub struct Description {
    id: Mark,
    columns: Vec<String>,
    data_files: usize,
}

/// An input no longer holds the trials that were analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an input was moved or changed after it was read; analyse it again")]
pub struct InputChanged;

impl Dataset {
    /// The dataset of `cohort`, which came from `plan`.
    pub fn new(plan: &Plan, cohort: &Shared) -> Self {
        let files = data_files(plan, cohort);
        let id = files.iter().map(|(_, file)| file.mark()).sum();
        let mut columns = Vec::new();
        for title in files.iter().flat_map(|(_, file)| file.header()) {
            columns.extend((!columns.contains(&title)).then_some(title));
        }
        let description = Description {
            id,
            columns: columns.into_iter().map(String::from).collect(),
            data_files: files.len(),
        };
        let mut jobs = BTreeMap::new();
        for (source, file) in files {
            jobs.entry(source)
                .or_insert_with(|| DataJob { dataset: id, files: Vec::new() })
                .files
                .push(file);
        }
        Self { jobs, description }
    }
}

impl Description {
    /// The dataset's other files, given the [digest](File::digest) of each data file that was written.
    pub fn files(
        &self,
        cohort: &Shared,
        mut written: Vec<InputDigest>,
    ) -> Result<Vec<File>, InputChanged> {
        if written.len() != self.data_files {
            return Err(InputChanged);
        }
        written.iter_mut().for_each(|own| own.name = own.name.trim_start_matches(FOLDER).into());
        written.sort();
        let choices =
            Choices { dataset_id: Some(self.id), inputs: written, ..cohort.choices.clone() };
        let analysis = File::new(format!("{FOLDER}analysis.json"), choices.to_json());
        Ok(description::files(&self.columns, cohort).into_iter().chain([analysis]).collect())
    }
}

/// Each batch's data file, with the place of its source, in the order of the shared cohort.
fn data_files(plan: &Plan, cohort: &Shared) -> Vec<(usize, DataFile)> {
    let mut order = Vec::from_iter(0..plan.observers.len());
    order.sort_by_key(|&place| cohort.place_of(place));
    let number = |place: usize| cohort.participant(cohort.observer(place)).number;
    let people = order.chunk_by(|&a, &b| number(a) == number(b));
    people.flat_map(|own| Subject::new(plan, cohort, number(own[0])).files_of(own)).collect()
}

/// One person's data files, as they are gathered.
struct Subject<'a> {
    plan: &'a Plan,
    cohort: &'a Shared,
    number: u32,
    files: Vec<(usize, DataFile)>,
    /// The place among those of each batch's file.
    places: HashMap<*const Batch, usize>,
    runs: Vec<Text>,
}

impl<'a> Subject<'a> {
    fn new(plan: &'a Plan, cohort: &'a Shared, number: u32) -> Self {
        Self { plan, cohort, number, files: Vec::new(), places: HashMap::new(), runs: Vec::new() }
    }

    /// The files of the observers at these places in the plan.
    fn files_of(mut self, observers: &[usize]) -> Vec<(usize, DataFile)> {
        for &observer in observers {
            for (session, sitting) in
                self.plan.observers[observer].answers.sittings.iter().enumerate()
            {
                sitting.pieces.iter().for_each(|piece| self.add(piece, observer, session));
            }
        }
        self.files
    }

    fn add(&mut self, piece: &Piece, observer: usize, session: usize) {
        let next = self.files.len();
        let place = *self.places.entry(Arc::as_ptr(&piece.batch)).or_insert(next);
        if place == next {
            let file = self.new_file(piece, observer, session);
            self.files.push((self.plan.tables[piece.table].source, file));
        }
        let (observer, file) = (self.cohort.observer(observer), &mut self.files[place].1);
        let fact = |name: &Text| {
            observer
                .facts
                .get(name)
                .filter(|fact| **fact != Fact::Varies || piece.batch.column(name).is_none())
        };
        file.shares.push(Share {
            piece: piece.clone(),
            id: observer.id.clone(),
            exclusion: observer.exclusion.as_ref().map(ToString::to_string),
            facts: file
                .columns
                .iter()
                .map(|(name, _)| fact(name).map(|fact| fact.as_str().into()))
                .collect(),
        });
    }

    fn new_file(&mut self, piece: &Piece, observer: usize, session: usize) -> DataFile {
        let (observer, run) = (self.cohort.observer(observer), &piece.batch.key.run);
        let (participant, session) =
            (self.cohort.participant(observer), &observer.about.sessions[session]);
        if !self.runs.contains(run) {
            self.runs.push(run.clone());
        }
        let run_number = self.runs.iter().take_while(|&known| known != run).count() + 1;
        let is_further = |column: &&cohort::Column| {
            !KEYS.contains(&&*column.name)
                && (run.is_empty() || !data_file::is_in_trial_file(column))
        };
        let columns = self.cohort.columns.iter().filter(is_further);
        let [condition, part] = observer.treatment();
        DataFile {
            // Psych-DS allows only letters and digits here, so identifiers would collide.
            path: format!(
                "{FOLDER}data/subject-{:04}_part-{}_data.csv",
                self.number,
                self.files.len() + 1
            ),
            table: self.plan.tables[piece.table].name.clone(),
            key: import::Key {
                participant: participant.name.as_str().into(),
                study: participant.person.study().into(),
                condition: condition.into(),
                part: if observer.levels.is_empty() { part.into() } else { observer.part.clone() },
                session: session.shared.clone(),
                run: if run.is_empty() {
                    Text::default()
                } else {
                    format!("run-{run_number}").into()
                },
                dataset: Text::default(),
            },
            gap_h: session.gap_h,
            columns: columns
                .map(|column| (column.name.clone(), import::title_in_dataset(&column.name)))
                .collect(),
            shares: Vec::new(),
        }
    }
}
