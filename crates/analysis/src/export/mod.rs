//! The files that an analysis ends in. `docs/data.md` describes each.
//!
//! [`write()`] hands them as text to a [`Sink`], which keeps them on disk or in an [`Archive`], and
//! draws the PNG and PDF twins of each SVG.

mod archive;
mod dataset;
mod dictionary;
mod document;
mod figures;
mod file;
mod json;
mod long;
mod methods;
mod model_figures;
mod model_table;
pub mod model_words;
mod procedure;
mod references;
mod report;
mod results;
mod tables;
pub mod words;

pub use archive::Archive;
pub use document::Document;
pub use figures::{
    PLOTTED_OBSERVERS, answers_plot, captioned, group_plots, in_users_words, observer_plot,
    printed, session_plots,
};
pub use file::File;
pub use json::fit_json;
pub use methods::methods;
pub use model_figures::ModelFigure;
pub use model_table::models_csv;
pub use references::references;
pub use report::report_html;
pub use results::results;
pub use tables::{observers_csv, priors_csv, rows_csv};

use std::collections::BTreeMap;
use std::sync::Mutex;

use strum::IntoEnumIterator;

use crate::cohort::{Analysis, Cohort, InputDigest};
use crate::import::ObserverData;
use dataset::{Dataset, FOLDER};

/// Makes the dataset's files from one input's name and bytes. It may be called on any thread.
pub type DataFiles<'a> = dyn Fn(&str, &[u8], &mut dyn FnMut(File)) + Sync + 'a;

/// Where an export goes. It is given no path twice.
pub trait Sink {
    /// Why it stopped.
    type Error: From<InputChanged>;

    /// Reads each input again, in any order, and saves what `data_files` makes of it.
    fn save_from_inputs(&mut self, data_files: &DataFiles) -> Result<(), Self::Error>;

    /// Saves `files`, with the twins of each figure.
    fn save(&mut self, files: impl Iterator<Item = File> + Send) -> Result<(), Self::Error>;
}

/// An input no longer holds the trials that were analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an input was moved or changed after it was read; analyse it again")]
pub struct InputChanged;

impl From<InputChanged> for String {
    fn from(error: InputChanged) -> Self {
        error.to_string()
    }
}

/// Hands `sink` the whole export of `cohort`, whose observers' trials are `data`.
pub fn write<S: Sink>(
    cohort: &Cohort,
    data: Vec<ObserverData>,
    sink: &mut S,
) -> Result<(), S::Error> {
    let dataset = Dataset::new(&data, cohort);
    let times = figures::response_times(cohort, &data);
    drop(data);
    let written = Mutex::new(BTreeMap::new());
    let is_new = |file: &File| {
        let digest = InputDigest::of(file.path.trim_start_matches(FOLDER), file.text.as_bytes());
        written.lock().is_ok_and(|mut all| all.insert(file.path.clone(), digest).is_none())
    };
    sink.save_from_inputs(&|name, bytes, save| {
        dataset.trials(name, bytes, &mut |file| {
            if is_new(&file) {
                save(file);
            }
        });
    })?;
    let written = written.into_inner().ok().filter(|all| all.len() == dataset.data_files());
    let inputs = written.ok_or(InputChanged)?.into_values().collect();
    let analysis = Analysis { inputs, ..cohort.shared_analysis() };
    let analysis = File::new(format!("{FOLDER}{}", Document::Analysis), analysis.to_json());

    let columns = dataset.into_columns();
    let shared = cohort.shared();
    let description = dictionary::files(&columns, &shared).into_iter().chain([analysis]);
    // Each is made only when its turn comes.
    let documents = Document::iter().map(|own| File::new(own.to_string(), own.write(cohort)));
    let figures = figures::all(&shared, times).map(File::of_figure);
    sink.save(
        description.chain([readme(cohort)]).chain(mappings(cohort)).chain(documents).chain(figures),
    )
}

fn mappings(cohort: &Cohort) -> impl Iterator<Item = File> {
    cohort.analysis.mappings.iter().zip(1..).map(|(mapping, number)| match number {
        1 => File::new("mapping.json", mapping.to_json()),
        _ => File::new(format!("mapping-{number}.json"), mapping.to_json()),
    })
}

/// Says which files are for sharing.
fn readme(cohort: &Cohort) -> File {
    let list = |shared: bool| -> String {
        let documents = Document::iter().filter(|document| document.is_shared() == shared);
        documents
            .map(|document| format!("  {:<15}{}\n", document.to_string(), document.about()))
            .collect()
    };
    let people = match cohort.analysis.keep_identifiers {
        false => "People are numbered here. The column shared_id of observers.csv is the key.",
        true => {
            "As you asked, these name people by their identifiers. Check that you may share those."
        }
    };
    let text = format!(
        "{}\n\nFOR SHARING\n{people}\n\n{}\
         \x20 figures/       Every figure, as SVG, PDF and PNG.\n\
         \x20 dataset/       Every trial, as a Psych-DS dataset that repeats the analysis by itself.\n\n\
         KEEP PRIVATE\nEverything else may hold participants' identifiers.\n\n{}\n\
         To repeat the analysis, drop your files and analysis.json on the lab page, or run\n\
         \x20 lightprior fit FILES --analysis analysis.json\n",
        words::title(cohort),
        list(true),
        list(false),
    );
    File::new("README.txt", text)
}
