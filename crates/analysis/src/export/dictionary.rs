//! What the columns of a dataset mean.

use experiment::trial_file::COLUMNS;
use experiment::{Cell, TableWriter};
use fit::numbers;
use serde_json::json;

use super::file::{FORMAT_VERSION, File, SOFTWARE};
use super::methods::methods;
use super::references::references;
use super::words;
use crate::cohort::Cohort;

/// The columns of trials that came from a minimal or mapped table.
pub const PLAIN_COLUMNS: [&str; 9] = [
    "format_version",
    "study",
    "participant",
    "condition",
    "session",
    "trial",
    "angle_deg",
    "response",
    "rt_ms",
];
/// The columns of a table of counts.
pub const COUNT_COLUMNS: [&str; 8] = [
    "format_version",
    "study",
    "participant",
    "condition",
    "session",
    "angle_deg",
    "convex",
    "trials",
];

const UNITS: [(&str, &str); 5] = [
    ("_deg", "degrees"),
    ("_ms", "milliseconds"),
    ("_s", "seconds"),
    ("_cm", "centimetres"),
    ("_hz", "hertz"),
];

/// The description, dictionary and README of a dataset with these columns.
pub fn files(columns: &[String], cohort: &Cohort) -> Vec<File> {
    let name = words::title(cohort);
    let about = format!(
        "Two-choice answers by {}, exported by {SOFTWARE}. {}",
        numbers::count(cohort.observers.len() as u64, "observer"),
        words::exclusions(cohort)
    );
    let mut dictionary = TableWriter::new(["variable", "unit", "description"]);
    let mut variables = Vec::new();
    for column in columns.iter().map(String::as_str) {
        let (unit, meaning) = (unit(column), meaning(column, cohort));
        dictionary.row([column, unit.unwrap_or(""), &meaning].map(Cell::Text));
        let mut variable =
            json!({"@type": "PropertyValue", "name": column, "description": meaning});
        if let Some(unit) = unit {
            variable["unitText"] = unit.into();
        }
        variables.push(variable);
    }
    let description = json!({
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": name,
        "description": about,
        "version": FORMAT_VERSION.to_string(),
        "keywords": ["light-from-above prior", "shape from shading", "psychophysics"],
        "variableMeasured": variables,
    });
    let methods = methods(cohort);
    let readme = format!(
        "{name}\n\n{about}\n\nEach file in data/ holds one observer's answers from one session, or from part of one. \
         The first number in its name is the observer's row in the report. dataset_description.json and \
         documentation/dictionary.csv describe the columns. To repeat the analysis in analysis.json, drop this \
         folder on lightprior's lab page, or give it to `lightprior fit`.\n\n{methods}\n\n{}\n",
        references(&[&methods]).join("\n")
    );
    vec![
        File::new("dataset/dataset_description.json", format!("{description:#}\n")),
        File::new("dataset/documentation/dictionary.csv", dictionary.finish()),
        File::new("dataset/README.txt", readme),
    ]
}

fn unit(column: &str) -> Option<&'static str> {
    UNITS.into_iter().find(|(suffix, _)| column.ends_with(suffix)).map(|(_, unit)| unit)
}

fn meaning(column: &str, cohort: &Cohort) -> String {
    let ours = COLUMNS.iter().find(|ours| ours.name == column);
    match (column, cohort.answer_labels()) {
        ("response", [first, second]) if first != "convex" => {
            format!("The answer: convex stands for {first:?} and concave for {second:?}.")
        }
        ("convex", _) => "The number of convex answers at this angle.".into(),
        ("trials", _) => "The number of answers at this angle.".into(),
        ("id", _) => "The observer's label in the report and the figures.".into(),
        ("excluded", _) => "1 if the analyst excluded this observer, and otherwise 0.".into(),
        ("exclusion_reason", _) => "The analyst's reason for the exclusion.".into(),
        _ => ours.map_or("Copied from the original table.", |ours| ours.description).into(),
    }
}
