//! The population model, from trial files to flags, sentences and JSON.

use analysis::export::{self, words};
use analysis::{AnalysisOptions, Cohort, Flag};
use experiment::{Angle, Study, trial_file};
use fit::{FitSettings, Method, ObserverModel, Prior, simulate_run};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{cohort, cohort_of, exclude, imported, observer, trials, with};

/// Six people round 20°, one who answers at random and one with swapped keys.
fn online() -> Vec<String> {
    let typical = (0..6).map(|n| trials(&format!("p{n}"), &observer(10.0 + 4.0 * n as f64), n));
    let random = ObserverModel::new(Prior::von_mises(Angle::UP, 0.0));
    typical.chain([trials("random", &random, 6), trials("swapped", &observer(-160.0), 7)]).collect()
}

fn flagged(cohort: &Cohort, flag: Flag) -> Vec<&str> {
    let raised = cohort.observers.iter().filter(|one| one.quality.flags.contains(&flag));
    raised.map(|one| &*one.id).collect()
}

fn json(cohort: &Cohort) -> Value {
    serde_json::from_str(&export::fit_json(cohort)).unwrap()
}

#[test]
fn the_result_is_the_populations_and_hides_nobody() {
    let mut cohort = cohort(&online());
    assert_eq!(flagged(&cohort, Flag::NoDirection), ["random"]);
    assert_eq!(flagged(&cohort, Flag::OppositeDirection), ["swapped"]);

    let found = json(&cohort);
    let population = &found["population"];
    assert!((population["bias_deg"].as_f64().unwrap() - 20.0).abs() < 2.0, "{population}");
    assert!(population["spread_deg"].as_f64() < Some(10.0));
    assert!(found["group"]["spread_deg"].as_f64() > Some(30.0));
    assert_eq!(population["unusual"][1], json!({"kind": "opposite", "people": ["swapped"]}));

    let group = cohort.group().unwrap();
    let sentences = words::group(&cohort, &group).join(" ");
    for words in ["1 person shows no direction: random.", ": swapped.", "plain circular mean"] {
        assert!(sentences.contains(words), "{sentences}");
    }
    let (_, biases) = export::group_plots(&cohort, &group);
    assert_eq!(biases.means[0].bias_deg, population["bias_deg"]);

    exclude(&mut cohort, "swapped");
    assert_eq!(json(&cohort)["population"]["opposite"], 0);
    assert_eq!(flagged(&cohort, Flag::OppositeDirection), ["swapped"]);
}

#[test]
fn method_paper_keeps_the_papers_mean_and_the_flags() {
    let fit = FitSettings::new(Method::Paper, 2.0, Some(400.0), 0).unwrap();
    let cohort = cohort_of(&imported(&online()), &AnalysisOptions { fit, checks: false });
    let group = cohort.group().unwrap();
    assert_eq!(group.headline.bias_deg, group.bias_deg);
    assert_eq!(json(&cohort).get("population"), None);
    assert_eq!(flagged(&cohort, Flag::OppositeDirection), ["swapped"]);
}

#[test]
fn a_short_rerun_counts_for_less_than_a_full_run_and_the_person_once() {
    let short = Study::from_json(r#"{"sessions": 1, "blocks": 2}"#).unwrap();
    let rerun = simulate_run(&short, "p0", &observer(-20.0), &mut ChaCha8Rng::seed_from_u64(9));
    let cohort = cohort(&[online(), vec![trial_file::write(&rerun)]].concat());
    assert_eq!(cohort.observers.len(), 9);
    assert_eq!(cohort.group().unwrap().population.unwrap().people, 8);
    let bias_deg = cohort.people()[0].estimate().headline.bias_deg;
    assert!((3.0..12.0).contains(&bias_deg), "{bias_deg}");
}

#[test]
fn a_condition_that_turns_everybody_is_a_second_cluster_and_flags_nobody() {
    let file = |n: u64| {
        let (condition, bias_deg) = if n < 5 { ("upright", 15.0) } else { ("inverted", -165.0) };
        let file = trials(&format!("p{n}"), &observer(bias_deg + n as f64), n);
        with(&file, "condition", condition, |_| true)
    };
    let cohort = cohort(&Vec::from_iter((0..8).map(file)));
    assert!(words::headline(&cohort, cohort.group().as_ref()).contains("one mean misleads"));
    assert!(flagged(&cohort, Flag::OppositeDirection).is_empty());
}

#[test]
fn a_direction_that_moves_during_a_run_is_flagged() {
    let [early, late] = [0.0, 35.0].map(|bias_deg| trials("moves", &observer(bias_deg), 1));
    let rows = early.lines().take(200).chain(late.lines().skip(200));
    let moved: String = rows.map(|row| format!("{row}\n")).collect();
    assert_eq!(
        flagged(&cohort(&[moved, trials("steady", &observer(9.0), 2)]), Flag::Drift),
        ["moves"]
    );
}
