//! What earlier releases stored gives the same answers to the same people, and leaves out the same.

use cohort::{Choices, Cohort, Found};
use serde_json::Value;

use crate::*;

const ANALYSES: &str = "released-0.2/analyses";

/// How far each number of a fit may be from what release 0.2.0 gave. Method `robust` now allows more
/// for steep priors, which raises the strength of these short runs, some of which never waver.
const LEEWAY: [(&str, f64); 4] = [
    ("trials", 0.0),
    ("boundary_bias_deg", 0.25),
    ("concavity", 0.005),
    ("mean_vector_length", 0.1),
];

fn stored(folder: &str) -> Choices {
    Choices::from_bytes(&fixture(&format!("{ANALYSES}/{folder}/analysis.json"))).unwrap()
}

fn numbers(folder: &str) -> Value {
    serde_json::from_slice(&fixture(&format!("{ANALYSES}/{folder}/numbers.json"))).unwrap()
}

fn files(folder: &str, path: &str) -> Analysis {
    Analysis::of_fixtures(&format!("{ANALYSES}/{folder}"), &[path])
}

/// A dataset under its own analysis.
fn repeated(dataset: &Analysis) -> Analysis {
    let own = Found::among(&dataset.sources()).repeating(&dataset.plan().datasets);
    dataset.following(&own.unwrap().unwrap().choices)
}

/// Asserts that the observers, in order, have the numbers that were `stored` of them.
#[track_caller]
fn assert_fits(cohort: &Cohort, stored: &Value) {
    let stored = stored["observers"].as_array().unwrap();
    assert_eq!(cohort.observers.len(), stored.len());
    for (observer, old) in cohort.observers.iter().zip(stored) {
        assert_eq!(observer.exclusion.is_some(), old["excluded"], "{}", observer.id);
        let new = serde_json::json!(observer.estimate().unwrap());
        for (key, leeway) in LEEWAY {
            let [new, old] = [&new, old].map(|fit| fit[key].as_f64().unwrap());
            assert!((new - old).abs() <= leeway, "{}: {key} was {old}, and is {new}", observer.id);
        }
    }
}

/// The models weigh people a little differently now, so an estimate may move within its error.
#[track_caller]
fn assert_models(cohort: &Cohort, stored: &Value) {
    let terms = cohort.models().iter().flat_map(|model| {
        let model = model.result.as_ref().unwrap();
        (0..model.findings.terms.len()).map(move |term| estimate(model, term))
    });
    let (terms, stored) = (Vec::from_iter(terms), stored["terms"].as_array().unwrap());
    assert_eq!(terms.len(), stored.len());
    for (new, old) in terms.into_iter().zip(stored) {
        assert!(
            (new.value - old["estimate"].as_f64().unwrap()).abs() < new.error,
            "{old}: {new:?}"
        );
    }
}

#[test]
fn an_analysis_gives_its_numbers_before_and_after_it_is_saved_again() {
    for (folder, mut analysis) in [
        ("ours", files("ours", "runs")),
        ("mapped", files("mapped", "lab")),
        ("of-dataset", files("ours", "dataset")),
    ] {
        analysis.choices = stored(folder);
        let numbers = numbers(folder);
        for _ in 0..2 {
            let cohort = analysis.cohort();
            let ids = numbers["observers"].as_array().unwrap().iter().map(|old| &old["id"]);
            assert_eq!(Vec::from_iter(ids), Vec::from_iter(&analysis.ids()));
            assert_fits(&cohort, &numbers);
            assert_models(&cohort, &numbers);
            analysis.save();
        }
    }
}

#[test]
fn once_it_is_saved_again_its_choices_outlast_a_renaming() {
    let mut analysis = files("mapped", "lab").following(&stored("mapped"));
    analysis.save();
    analysis.files.iter_mut().for_each(|(name, _)| *name = name.replace("lab/", "home/"));
    assert_fits(&analysis.cohort(), &numbers("mapped"));
}

#[test]
fn a_dataset_repeats_its_analysis() {
    let cohort = repeated(&files("ours", "dataset")).cohort();
    assert_fits(&cohort, &numbers("ours"));
    assert_models(&cohort, &numbers("ours"));

    let cohort = repeated(&files("mapped", "dataset")).cohort();
    assert_eq!((cohort.observers.len(), cohort.excluded().count()), (15, 2));
    assert_models(&cohort, &numbers("mapped"));
}

#[test]
fn a_dataset_beside_its_sources_counts_nobody_twice() {
    for (folder, sources) in [("ours", "runs"), ("mapped", "lab")] {
        let both = Analysis::of_fixtures(&format!("{ANALYSES}/{folder}"), &[sources, "dataset"]);
        assert_fits(&both.following(&stored(folder)).cohort(), &numbers(folder));
    }
}

#[test]
fn a_mapping_reads_as_it_did() {
    let mapping = String::from_utf8(fixture(&format!("{ANALYSES}/mapped/mapping.json"))).unwrap();
    let mut analysis = files("mapped", "lab").following(&stored("mapped"));
    assert_fits(&analysis.map(mapping).cohort(), &numbers("mapped"));
}

#[test]
fn the_first_release_s_files_and_dataset_give_its_numbers() {
    let old: Value = serde_json::from_slice(&fixture("released/results/fit.json")).unwrap();
    for path in ["export/pilot_sim1-001_vtutjzbygujcqikv.csv", "results/dataset"] {
        // The second release refined the fit, which moved this one of 16 trials by 0.2°.
        let cohort = Analysis::of_fixtures("released", &[path]).cohort();
        let (new, old) = (cohort.observers[0].estimate().unwrap(), &old["observers"][0]);
        assert_eq!(new.trials, old["trials"]);
        assert!((new.headline().bias_deg - old["boundary_bias_deg"].as_f64().unwrap()).abs() < 0.5);
    }
    let marked = "format_version,participant,angle_deg,response,id,excluded,exclusion_reason\n\
                  1,a,0,convex,a,0,\n1,b,0,convex,b,1,asleep\n";
    assert_eq!(Analysis::of([marked]).excluded(), ["b: asleep"]);
}
