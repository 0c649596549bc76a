//! The less obvious ways in which a name or a code could reach what is shared.

use analysis::export::{ModelFigure, printed, session_plots};
use analysis::import::Mapping;
use serde_json::json;

use crate::*;

/// Asserts that the files for sharing hold none of `secrets`.
#[track_caller]
fn assert_hides(files: &Files, secrets: &[&str]) {
    let tables = ["report.html", "models.csv", "long.csv", "compare.R", "compare.py"];
    let is_shared = |path: &str| path.contains('/') || tables.contains(&path);
    for (path, text) in files.iter().filter(|(path, _)| is_shared(path)) {
        for secret in secrets {
            assert!(!text.contains(secret) && !path.contains(secret), "{secret} is in {path}");
        }
    }
}

/// Four people with two tables each, which name no session and so are called after their files.
fn by_session() -> Cohort {
    let table = |n: u64| minimal(n, n, "x", |_| String::new());
    let later = |n: u64| minimal(n, n + 10, "x", |_| String::new());
    let [first, second] = [(0..4).map(table).collect(), (0..4).map(later).collect()];
    let files: [(String, &String); 2] =
        [("Jane first".into(), &first), ("Jane later".into(), &second)];
    let models = Some(vec!["bias ~ session".parse().unwrap()]);
    analyse(Analysis { models, ..Analysis::default() }, Found::among(&contents(files)))
}

#[test]
fn a_mapping_s_values_and_files_are_hidden() {
    let mapping = json!({
        "files": ["Jane.csv"],
        "participant": "who",
        "response": {"column": "key", "convex": ["f"], "concave": ["j"]},
        "counterbalance": {"column": "who", "as_listed": ["Ahmed", "Bo Li"], "swapped": ["Carla"]},
        "angle": {"column": "a", "zero": "up", "direction": "clockwise", "unit": "degrees", "of": "bright_side"},
        "filter": [
            {"column": "who", "is_not": ["Dmitri"]},
            {"column": "email", "is": ["eve@example.org"], "is_not": ["Farid"]},
        ],
    });
    let inputs = [trials("p", &observer(20.0), 1)];
    let mut cohort = cohort(&inputs);
    cohort.analysis.mappings = vec![Mapping::from_json(&mapping.to_string()).unwrap()];
    let files = export_of(&cohort, &inputs);
    let secrets = ["Jane", "Ahmed", "Bo Li", "Carla", "Dmitri", "eve@", "Farid"];
    assert_hides(&files, &secrets);
    assert!(secrets.iter().all(|secret| files["analysis.json"].contains(secret)));
    let shared = Analysis::from_bytes(files["dataset/analysis.json"].as_bytes()).unwrap();
    assert_eq!(shared.mappings[0].angle, cohort.analysis.mappings[0].angle);
}

#[test]
fn completion_codes_are_hidden_wherever_the_study_s_texts_repeat_them() {
    let url = "https://recruiter.example/done?cc=LINKCODE&x=1";
    let inputs = [trials("p", &observer(20.0), 1)];
    let mut cohort = cohort(&inputs);
    cohort.analysis.study = Some(json!({
        "blocks": 8,
        "completion": [{"code": "TYPEDCODE"}, {"url": url}],
        "delivery": {"to": "datapipe", "experiment_id": "PIPEID"},
        "debrief": format!("Thanks. Go to {url}."),
        "text": {"any": "Type TYPEDCODE."},
        "parts": [{"name": "one", "instructions": "Your code is LINKCODE."}],
    }));
    let files = export_of(&cohort, &inputs);
    assert_hides(&files, &["TYPEDCODE", "LINKCODE", "PIPEID", "recruiter.example"]);
    assert!(files["dataset/analysis.json"].contains("Your code is …."));
}

#[test]
fn a_column_that_only_has_one_of_our_names_is_not_shared() {
    let mapping = json!({
        "participant": "who",
        "facts": ["participant", "run", "input"],
        "response": {"column": "key", "convex": ["convex"], "concave": ["concave"]},
        "angle": {"column": "a", "zero": "right", "direction": "anticlockwise", "unit": "degrees", "of": "bright_side"},
    });
    let mappings = vec![Mapping::from_json(&mapping.to_string()).unwrap()];
    let table = minimal(1, 1, "COLUMNS", |_| "Jane Doe,receipt77,my words".into());
    let table =
        table.replace("participant,angle_deg,response,COLUMNS", "who,a,key,participant,run,input");
    let given = [Contents::read("0.csv", Ok(table.clone().into()), &mappings)];
    let cohort = analyse(Analysis { mappings, ..Analysis::default() }, Found::among(&given));
    let mut memory = Memory { inputs: &[table], files: Files::new() };
    let imported = cohort.analysis.join(Found::among(&given).tables);
    analysis::export::write(&cohort, imported.observers, &mut memory).unwrap();
    let secrets = ["Jane Doe", "receipt77", "my words"];
    assert_hides(&memory.files, &secrets);
    assert!(secrets.iter().all(|secret| memory.files["observers.csv"].contains(secret)));
}

#[test]
fn an_order_of_levels_is_shared_only_for_a_model_and_without_the_names_of_files() {
    let mut cohort = by_session();
    cohort.order_levels("session", vec!["Jane later".into()]).unwrap();
    cohort.analysis.levels.insert("email".into(), vec!["eve@example.org".into()]);
    let levels = Vec::from_iter(cohort.shared_analysis().levels);
    assert_eq!(levels, [("session".into(), vec!["table 2".into()])]);
}

#[test]
fn a_figure_saved_by_itself_is_the_export_s_though_sessions_are_called_after_their_files() {
    let cohort = by_session();
    let shared = cohort.shared();
    let (own, exported) = (&cohort.models()[0], &shared.models()[0]);
    for kind in ModelFigure::of(own) {
        let svg = |model: &analysis::ModelResult| {
            printed(&shared, kind.draw(&shared, model), 400.0).svg()
        };
        assert_eq!(svg(&own.numbered(&cohort.numbering())), svg(exported), "{kind:?}");
    }
    let sessions = session_plots(&cohort, &cohort.observers[0].sessions);
    let svg = printed(&shared, sessions, 400.0).svg();
    assert!(svg.contains("Session 2") && !svg.contains("Jane"));
}
