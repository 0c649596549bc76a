use std::collections::{BTreeMap, BTreeSet};

use analysis::Flag;
use analysis::export::{self, Archive};
use analysis::import::read;
use fit::{FitSettings, Method};
use serde_json::Value;
use strum::IntoEnumIterator;

use crate::*;

/// An identifier that a spreadsheet would run and a browser would obey.
const AWKWARD: &str = "=SUM(A1), <b>Zoë</b>";
const DOCS: &str = include_str!("../../../../docs/data.md");

/// Three simulated runs, one of them twice, and both minimal tables.
fn inputs() -> Vec<String> {
    let run = |name, seed| trials(name, &observer(20.0), seed);
    let minimal = "participant,angle_deg,response\nm,90,convex\nm,-90,concave\n";
    let counts = "participant,angle_deg,convex,trials\nc,0,5,9\nc,90,9,9\nc,180,6,9\nc,270,0,9\n";
    let resaved = run("p2", 2).replace(',', ";").replace('.', ",");
    vec![run(AWKWARD, 1), resaved, run("p3", 3), run("p3", 3), minimal.into(), counts.into()]
}

fn exported() -> (Imported, Files) {
    let inputs = inputs();
    let imported = imported(&inputs);
    let mut cohort = cohort_of(&imported, &AnalysisOptions::default());
    exclude(&mut cohort, "p3=@home & asleep");
    cohort.analysis.models = Some(vec!["bias ~ session".parse().unwrap()]);
    (imported, export_of(&cohort, &inputs))
}

fn table(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn data_files(files: &Files) -> impl Iterator<Item = (&str, &String)> {
    files.iter().filter_map(|(path, text)| Some((path.strip_prefix("dataset/data/")?, text)))
}

#[test]
fn the_table_and_the_json_agree() {
    let (_, files) = exported();
    let json: Value = serde_json::from_str(&files["fit.json"]).unwrap();
    let (rows, observers) = (table(&files["observers.csv"]), json["observers"].as_array().unwrap());
    assert_eq!((rows.len(), observers.len()), (5, 5));
    for (row, observer) in rows.iter().zip(observers) {
        match &*row["verdict"] {
            "too_few_answers" => assert_eq!(row["bias_deg"], "", "no number that means nothing"),
            _ => {
                let bias_deg: f64 = row["bias_deg"].parse().unwrap();
                assert!((bias_deg - observer["bias_deg"].as_f64().unwrap()).abs() < 1e-4);
            }
        }
    }
    let masses = table(&files["priors.csv"]).into_iter().map(|row| row["mass"].parse::<f64>());
    assert!((masses.map(Result::unwrap).sum::<f64>() - 4.0).abs() < 1e-5);
}

#[test]
fn every_export_records_exclusions_and_simulation() {
    let (_, files) = exported();
    let elsewhere =
        ["dataset/data/", "dataset/documentation/", "rows.csv", "README.txt", "compare."];
    for (path, text) in
        files.iter().filter(|(path, _)| !elsewhere.iter().any(|p| path.starts_with(p)))
    {
        let marked = text.to_lowercase().contains("simulated") || path.ends_with("analysis.json");
        assert!(text.contains("asleep") && marked, "{path}");
    }
    for row in data_files(&files).flat_map(|(_, text)| table(text)) {
        assert_eq!(row["excluded"] == "1", row["participant"] == "anon-005");
        assert_eq!(row["exclusion_reason"].contains("asleep"), row["participant"] == "anon-005");
    }
}

#[test]
fn users_text_stays_text() {
    for (path, text) in exported().1 {
        if path.ends_with(".csv") {
            for cell in table(&text).into_iter().flat_map(BTreeMap::into_values) {
                let runs = cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
                assert!(!runs, "{cell:?} in {path}");
            }
            let needs_mark = !text.is_ascii() && !path.starts_with("dataset/data/");
            assert_eq!(text.starts_with('\u{feff}'), needs_mark, "{path}");
        } else if path.ends_with(".html") || path.ends_with(".svg") {
            assert!(!text.contains("<b>") && !text.contains("& asleep"), "{path}");
            assert!(!text.contains("src=") && !text.contains("href="), "{path} stands alone");
        }
    }
}

/// The rules are those of psychds-validator: `Datafile`, `CompiledMetadata` and its CSV reader.
#[test]
fn the_dataset_follows_psych_ds() {
    let (_, files) = exported();
    let description: Value =
        serde_json::from_str(&files["dataset/dataset_description.json"]).unwrap();
    assert_eq!(description["@type"], "Dataset");
    assert!(description["name"].is_string() && description["description"].is_string());
    let variables = description["variableMeasured"].as_array().unwrap().iter();
    let declared: BTreeSet<String> =
        variables.map(|v| v["name"].as_str().unwrap().into()).collect();
    let mut used = BTreeSet::new();
    for (name, text) in data_files(&files) {
        for keyword in name.strip_suffix("_data.csv").unwrap().split('_') {
            let (key, value) = keyword.split_once('-').unwrap();
            assert!(key.chars().all(|c| c.is_ascii_lowercase()), "{name}");
            assert!(value.chars().all(|c| c.is_ascii_alphanumeric()), "{name}");
        }
        let columns = table(text).remove(0);
        assert_eq!(columns.len(), text.lines().next().unwrap().split(',').count(), "no repeats");
        used.extend(columns.into_keys());
    }
    assert_eq!(used, declared);
    let dictionary = table(&files["dataset/documentation/dictionary.csv"]);
    assert_eq!(BTreeSet::from_iter(dictionary.iter().map(|row| row["variable"].clone())), declared);
}

#[test]
fn the_zipped_export_repeats_the_analysis() {
    let (original, files) = exported();
    let mut archive = Archive::new();
    files.iter().for_each(|(path, text)| archive.add(path, text.as_bytes()));
    let again = join(&read("export.zip", &archive.finish(), None));
    let tallies = |imported: &Imported| -> Vec<_> {
        imported.observers.iter().map(|observer| observer.tally()).collect()
    };
    assert_eq!(tallies(&again), tallies(&original));
    assert!(again.summaries.iter().all(|summary| summary.left_out.is_empty()));
    assert!(
        again.summaries.iter().flat_map(|a| &a.error).all(|error| error.problem.is_unrelated())
    );
    let sizes = data_files(&files).filter_map(|(_, text)| table(text).remove(0).remove("disc_deg"));
    assert_eq!(Vec::from_iter(sizes), ["3.4"; 6], "decimal commas are undone");
}

#[test]
fn the_methods_follow_the_settings() {
    let imported = imported(&inputs()[..3]);
    let methods =
        |fit| export::methods(&cohort_of(&imported, &AnalysisOptions { fit, checks: false }));
    let paper = methods(FitSettings::new(Method::Paper, 3.0, Some(400.0), 0).unwrap());
    for phrase in
        ["3 simulated observers", "2 sessions of 288 trials", "3.4° wide", "σ = 3 dB", "λ = 400"]
    {
        assert!(paper.contains(phrase), "{phrase:?} is not in {paper:?}");
    }
    assert!(!paper.contains("lapse") && methods(FitSettings::default()).contains("lapse rate"));
}

#[test]
fn version_1_of_the_fit_json_keeps_its_keys() {
    fn assert_has_keys(new: &Value, old: &Value) {
        for (key, value) in old.as_object().into_iter().flatten() {
            assert_has_keys(new.get(key).unwrap_or_else(|| panic!("{key} is gone")), value);
        }
        if let Some(first) = old.get(0) {
            assert_has_keys(&new[0], first);
        }
    }
    let old = serde_json::from_str(include_str!("../../../../tests/fixtures/import/fit-v1.json"))
        .unwrap();
    let trials = include_str!("../../../../tests/fixtures/import/trials-v1.csv");
    let new = serde_json::from_str(&export::fit_json(&cohort(&[trials.into()]))).unwrap();
    assert_has_keys(&new, &old);
}

#[test]
fn the_manual_covers_every_column_key_file_and_flag() {
    for column in trial_file::COLUMNS {
        let row = format!("| `{}` | {} |", column.name, column.description);
        assert!(DOCS.contains(&row), "docs/data.md lacks the row {row}");
    }
    let (_, files) = exported();
    let json: Value = serde_json::from_str(&files["fit.json"]).unwrap();
    let objects = [&json, &json["observers"][0], &json["group"], &json["files"][0]];
    let keys = objects.into_iter().flat_map(|object| object.as_object().unwrap().keys().cloned());
    let tables =
        ["observers.csv", "priors.csv", "rows.csv"].map(|name| table(&files[name]).remove(0));
    let columns = tables.into_iter().flat_map(BTreeMap::into_keys);
    let names = export::Document::iter()
        .map(|own| own.to_string())
        .chain(Flag::ALL.map(|flag| flag.name().into()));
    for name in keys.chain(columns).chain(names) {
        assert!(DOCS.contains(&format!("`{name}`")), "docs/data.md lacks `{name}`");
    }
}

#[test]
fn the_dataset_repeats_a_comparison_by_an_added_column() {
    let file = |n: u64| {
        let file = trials(&format!("p{n}"), &observer(20.0), n);
        with(&file, "prolific_study", ["a", "b"][n as usize % 2], |_| true)
            .replace("prolific_study", "Group")
    };
    let inputs: Vec<String> = (0..4).map(file).collect();
    let original = cohort(&inputs);
    let files = export_of(&original, &inputs);
    let files = Vec::from_iter(data_files(&files).map(|(_, text)| text.clone()));
    assert_eq!(compare(&cohort(&files), "group").terms, compare(&original, "group").terms);
}

#[test]
fn the_methods_read_facts_as_a_spreadsheet_rewrites_them() {
    for yes in ["1", "1.0", "TRUE"] {
        let file = with(&trials("p", &observer(20.0), 1), "calibrated", yes, |_| true);
        assert!(export::methods(&cohort(&[file])).contains("calibrated for 1 of 1"), "{yes}");
    }
}

#[test]
fn an_input_that_changed_stops_the_export() {
    let (inputs, files) = (inputs(), Files::new());
    let changed = &mut Memory { inputs: &inputs[..2], files };
    let outcome = export::write(&cohort(&inputs), imported(&inputs).observers, changed);
    assert!(outcome.unwrap_err().contains("changed after it was read"));
}
