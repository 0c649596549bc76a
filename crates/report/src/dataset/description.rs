//! What a dataset says of itself and its columns.

use cohort::{GAP, SOFTWARE, Shared};
use experiment::trial_file::Column;
use experiment::{Cell, TableWriter};
use fit::FORMAT_VERSION;
use serde_json::json;

use crate::account::exclusions;
use crate::file::File;
use crate::methods::{methods, references};
use crate::naming::participants;
use crate::words;

/// The description, dictionary and README of a dataset with these columns.
pub fn files(columns: &[String], cohort: &Shared) -> [File; 3] {
    let name = words::title(cohort);
    let people = participants(cohort.participants.len());
    let about =
        format!("Two-choice answers by {people}, exported by {SOFTWARE}. {}", exclusions(cohort));
    let mut dictionary = TableWriter::new(["variable", "unit", "description"]);
    let mut variables = Vec::new();
    for column in columns {
        let (unit, meaning) = (unit(column, cohort), meaning(column, cohort));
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
    let methods = Vec::from_iter(methods(cohort).into_iter().map(|paragraph| paragraph.text));
    let readme = format!(
        "{name}\n\n{about}\n\nEach file in data/ holds one participant’s answers from one session, or from part of one. \
         The first number in its name is the participant’s. dataset_description.json and \
         documentation/dictionary.csv describe the columns. To repeat the analysis in analysis.json, drop this \
         folder on lightprior’s lab page, or give it to `lightprior fit`.\n\n{}\n\n{}\n",
        methods.join("\n\n"),
        references(methods.iter().map(String::as_str)).join("\n")
    );
    [
        File::new("dataset/dataset_description.json", format!("{description:#}\n")),
        File::new("dataset/documentation/dictionary.csv", dictionary.finish()),
        File::new("dataset/README.txt", readme),
    ]
}

fn unit(column: &str, cohort: &Shared) -> Option<&'static str> {
    let declared = Column::named(column).map(|ours| ours.unit);
    let unit = declared.or_else(|| cohort.columns.get(column)?.unit());
    if column == GAP { Some("hours") } else { unit?.name() }
}

fn meaning(column: &str, cohort: &Shared) -> String {
    let text = match (column, cohort.choices.answer_labels()) {
        ("response", [first, second]) if first != "convex" => {
            return format!("The answer: convex stands for {first:?} and concave for {second:?}.");
        }
        ("convex", _) => "The number of convex answers at this angle.",
        ("trials", _) => "The number of answers at this angle.",
        ("run", _) => "Which of the participant's runs this is.",
        (GAP, _) => "The time from the end of the participant's session before.",
        ("id", _) => "The label of these answers' fit in the report and the figures.",
        ("excluded", _) => "1 if the analyst excluded this row, and otherwise 0.",
        ("exclusion_reason", _) => "The grounds for the exclusion, or the flags that caused it.",
        ("dataset_id", _) => "What tells this dataset from any other.",
        ("origin_id", _) => {
            "What tells this sitting from any other, so that it never counts twice."
        }
        _ => {
            Column::named(column).map_or("Copied from the original table.", |ours| ours.description)
        }
    };
    text.into()
}
