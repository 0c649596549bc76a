//! From an analysis to its files, and back.
#![allow(clippy::unwrap_used)]

mod damage;
mod export;
mod repeating;
mod sharing;
#[path = "../../../cohort/tests/support/mod.rs"]
mod support;
mod threads;

use std::collections::BTreeMap;

use cohort::{Choices, Found};
use report::{Dataset, Document, Export, File, InputChanged};
use support::*;

/// An export's text, by path.
type Files = BTreeMap<String, String>;

/// The dataset's files, which are copied from `inputs`.
fn dataset_from(
    analysis: &Analysis,
    inputs: &[(String, Vec<u8>)],
) -> Result<Vec<File>, InputChanged> {
    let plan = analysis.settled();
    let shared = plan.analyse().shared();
    let Dataset { jobs, description } = Dataset::new(&plan, &shared);
    let mut files = Vec::new();
    for (source, job) in jobs {
        let (name, bytes) = &inputs[source];
        job.run(name, bytes, &mut |file| files.push(file));
    }
    files.extend(description.files(&shared, files.iter().map(File::digest).collect())?);
    Ok(files)
}

fn dataset_of(analysis: &Analysis) -> Files {
    by_path(dataset_from(analysis, &analysis.files).unwrap())
}

/// Every file of an export but the figures.
fn export_of(analysis: &Analysis) -> Files {
    let plan = analysis.settled();
    let cohort = plan.analyse();
    let export = Export::new(&cohort, &plan);
    by_path(export.files().chain(dataset_from(analysis, &analysis.files).unwrap()))
}

/// The figures. A PDF is given as all that it is made from, since its text is stored as glyphs.
fn figures_of(analysis: &Analysis) -> Files {
    let plan = analysis.settled();
    let cohort = plan.analyse();
    let mut files = Files::new();
    for picture in Export::new(&cohort, &plan).pictures() {
        let pdf = picture.pdf.finish(None).unwrap();
        files.insert(
            picture.path("pdf"),
            format!("{:?}{}", picture.pdf, String::from_utf8_lossy(&pdf).replace('\0', "")),
        );
        files.insert(picture.path("txt"), picture.caption.clone());
        files.insert(picture.path("svg"), picture.svg);
    }
    files
}

fn by_path(files: impl IntoIterator<Item = File>) -> Files {
    let mut all = Files::new();
    files.into_iter().for_each(|file| assert_eq!(all.insert(file.path, file.text), None));
    all
}

/// The files of an export that are made for sharing, with the figures.
fn shared_files(analysis: &Analysis) -> Files {
    let mut files = export_of(analysis);
    files.retain(|path, _| {
        path.starts_with("dataset/") || path.parse().is_ok_and(Document::is_shared)
    });
    files.extend(figures_of(analysis));
    files
}

fn in_folder(folder: &str, files: &Files) -> Vec<(String, Vec<u8>)> {
    files.iter().map(|(path, text)| (format!("{folder}/{path}"), text.clone().into())).collect()
}

/// Some files under the analysis that their datasets bring.
fn repeated(files: Vec<(String, Vec<u8>)>) -> Analysis {
    let given = Analysis::named(files);
    let own = Found::among(&given.sources()).repeating(&given.plan().datasets);
    given.following(&own.unwrap().map_or_else(Choices::default, |own| own.choices))
}

fn table(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn data_files(files: &Files) -> impl Iterator<Item = (&str, &String)> {
    files.iter().filter_map(|(path, text)| Some((path.strip_prefix("dataset/data/")?, text)))
}
