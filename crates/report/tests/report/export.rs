//! What an export's files hold.

use std::collections::{BTreeMap, BTreeSet};

use cohort::{Flag, InputDigest};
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

fn analysis() -> Analysis {
    let mut analysis = Analysis::of(inputs());
    analysis.exclude("p3=@home & asleep").modelling("bias ~ session");
    analysis
}

fn methods(analysis: &Analysis) -> String {
    report::methods(&analysis.cohort().shared()).into_iter().map(|own| own.text).collect()
}

#[test]
fn the_table_and_the_json_agree() {
    let files = export_of(&analysis());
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
fn simulated_data_are_called_so_and_exclusions_are_recorded() {
    let files = export_of(&analysis());
    for path in ["report.html", "README.txt", "observers.csv", "fit.json", "dataset/README.txt"] {
        assert!(files[path].contains("simulated"), "{path}");
    }
    for path in ["observers.csv", "fit.json", "analysis.json"] {
        assert!(files[path].contains("asleep"), "{path}");
    }
    let key =
        table(&files["observers.csv"]).into_iter().find(|row| row["participant"] == "p3").unwrap();
    for row in data_files(&files).flat_map(|(_, text)| table(text)) {
        let expected =
            if row["participant"] == key["shared_id"] { ["1", "other"] } else { ["0", ""] };
        assert_eq!([&row["excluded"], &row["exclusion_reason"]], expected);
    }
}

#[test]
fn users_text_stays_text() {
    let mut analysis = analysis();
    analysis.choices.keep_identifiers = true;
    for (path, text) in export_of(&analysis).into_iter().chain(figures_of(&analysis)) {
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
    let files = export_of(&analysis());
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
fn the_dataset_undoes_a_spreadsheet_s_decimal_commas() {
    let files = dataset_of(&analysis());
    let sizes = data_files(&files).filter_map(|(_, text)| table(text).remove(0).remove("disc_deg"));
    assert_eq!(Vec::from_iter(sizes.filter(|size| !size.is_empty())), ["3.4"; 6]);
}

#[test]
fn the_methods_follow_the_settings() {
    let mut analysis = Analysis::of(&inputs()[..3]);
    assert!(methods(&analysis).contains("lapse rate"));
    analysis.choices.settings = FitSettings::new(Method::Paper, 3.0, Some(400.0), 0).unwrap();
    let paper = methods(&analysis);
    for phrase in ["3 simulated participants", "288 trials", "3.4°", "σ = 3 dB", "λ = 400"] {
        assert!(paper.contains(phrase), "{phrase:?} is not in {paper:?}");
    }
}

#[test]
fn the_excluded_are_not_counted_among_the_checked() {
    let counts = [38, 20, 2, 20, 38, 20, 2, 20].iter().zip(0..);
    let rows: String = counts.map(|(convex, i)| format!("odd,{},{convex},40\n", 45 * i)).collect();
    let mut analysis = Analysis::of([
        format!("participant,angle_deg,convex,trials\n{rows}"),
        trials("p", &observer(20.0), 1),
    ]);
    analysis.choices.checks = Some(true);
    assert!(report::words::checks(&analysis.cohort()).contains("does not suit"));
    assert!(report::words::checks(&analysis.exclude("odd").cohort()).contains("no conflict"));
}

#[test]
fn figures_of_each_participant_come_only_on_request() {
    let mut analysis = Analysis::of([short_run("p1", 1), short_run("p2", 2)]);
    let sheets = |analysis: &Analysis| {
        figures_of(analysis)
            .keys()
            .filter(|path| path.contains("observers/") && path.ends_with(".svg"))
            .count()
    };
    assert_eq!(sheets(&analysis), 0);
    analysis.choices.figures.of_participants = true;
    assert_eq!(sheets(&analysis), 2);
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
    let mut old: Value =
        serde_json::from_str(include_str!("../../../../tests/fixtures/import/fit-v1.json"))
            .unwrap();
    let trials = include_str!("../../../../tests/fixtures/import/trials-v1.csv");
    // `models` took its place.
    old.as_object_mut().unwrap().remove("comparisons");
    let new = serde_json::from_str(&report::fit_json(&Analysis::of([trials]).cohort())).unwrap();
    assert_has_keys(&new, &old);
}

#[test]
fn the_manual_covers_every_key_file_and_flag() {
    let files = export_of(&analysis());
    let json: Value = serde_json::from_str(&files["fit.json"]).unwrap();
    let objects = [&json, &json["observers"][0], &json["group"], &json["files"][0]];
    let keys = objects.into_iter().flat_map(|object| object.as_object().unwrap().keys().cloned());
    let tables =
        ["observers.csv", "priors.csv", "rows.csv"].map(|name| table(&files[name]).remove(0));
    let columns = tables.into_iter().flat_map(BTreeMap::into_keys);
    let names =
        Document::iter().map(|own| own.to_string()).chain(Flag::ALL.map(|flag| flag.name().into()));
    let missing =
        keys.chain(columns).chain(names).filter(|name| !DOCS.contains(&format!("`{name}`")));
    assert_eq!(Vec::from_iter(missing), [""; 0], "docs/data.md lacks these");
}

#[test]
fn an_input_that_changed_stops_the_export() {
    let analysis = analysis();
    let mut changed = analysis.files.clone();
    changed[0].1 = inputs()[0].replacen(",convex,", ",concave,", 40).into();
    assert_eq!(dataset_from(&analysis, &changed), Err(InputChanged));
}

#[test]
fn an_analysis_says_which_of_its_inputs_are_missing() {
    let digest = |name, text: &str| InputDigest::of(name, text.as_bytes());
    let choices =
        Choices { inputs: vec![digest("a", "1"), digest("b", "2")], ..Choices::default() };
    assert!(choices.differences(&[digest("renamed", "2"), digest("a", "1")]).is_empty());
    assert_eq!(
        choices.differences(&[digest("a", "1")]),
        ["Missing or changed since the analysis was made: b."]
    );
}
