//! `lightprior fit` and `lightprior simulate`, as a script meets them.

#![allow(clippy::unwrap_used)]

#[path = "cli/publishing.rs"]
mod publishing;
#[path = "cli/updating.rs"]
mod updating;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

struct Outcome {
    success: bool,
    stdout: String,
    stderr: String,
}

fn run(folder: &TempDir, arguments: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lightprior"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Outcome { success: output.status.success(), stdout, stderr }
}

fn succeed(folder: &TempDir, arguments: &str) -> String {
    let outcome = run(folder, arguments);
    assert!(outcome.success, "{arguments}: {}", outcome.stderr);
    outcome.stdout
}

fn fit(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&succeed(folder, &format!("fit --json --no-checks {arguments}"))).unwrap()
}

fn simulated(arguments: &str) -> TempDir {
    let folder = tempdir().unwrap();
    succeed(&folder, &format!("simulate --out runs {arguments}"));
    folder
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn both_methods_recover_a_simulated_rightward_bias() {
    let folder = simulated("--bias -25 --kappa 1 --concavity 0.45 --observers 3");
    let robust = fit(&folder, "runs");
    let paper = fit(&folder, "runs --method paper --lambda 400");
    for (json, method) in [(&robust, "robust"), (&paper, "paper")] {
        let first = &json["observers"][0];
        assert_eq!((&first["method"], &first["trials"]), (&method.into(), &1152.into()));
        assert_eq!(first["prior"].as_array().unwrap().len(), 36);
        assert!((first["concavity"].as_f64().unwrap() - 0.45).abs() < 0.04);
        assert!((json["group"]["bias_deg"].as_f64().unwrap() + 25.0).abs() < 4.0);
        assert_eq!(json["simulated"], true);
    }
    assert!(robust["observers"][0]["bias_interval_deg"][1].is_f64());
    assert_eq!(paper["observers"][0]["lambda"], 400.0);
    assert!(fit(&folder, "runs/simulated_sim1-001.csv").get("group").is_none());
}

#[test]
fn simulate_writes_only_trial_files_and_repeats_itself() {
    let file =
        |folder: TempDir| fs::read(folder.path().join("runs/simulated_sim7-001.csv")).unwrap();
    let folder = simulated("--seed 7 --adaptive 72 --observers 2");
    assert_eq!(
        names(&folder.path().join("runs")),
        ["simulated_sim7-001.csv", "simulated_sim7-002.csv"]
    );
    assert_eq!(fit(&folder, "runs")["observers"][1]["trials"], 72);
    assert_eq!(file(folder), file(simulated("--seed 7 --adaptive 72")));
}

#[test]
fn unrelated_files_are_mentioned_and_a_bad_one_sets_the_exit_status() {
    let folder = simulated("--adaptive 72");
    fs::write(folder.path().join("runs/notes.docx"), "x").unwrap();
    fs::write(folder.path().join("runs/payments.csv"), "name,amount\na,5\n").unwrap();
    let outcome = run(&folder, "fit runs");
    assert!(outcome.success && outcome.stdout.contains("simulated data"));
    assert!(outcome.stderr.contains("skipped runs/notes.docx"));
    assert!(!run(&folder, "fit runs runs/payments.csv").success, "a named file must hold results");

    fs::write(folder.path().join("runs/bad.csv"), "participant,angle_deg,response\np,up,convex")
        .unwrap();
    let outcome = run(&folder, "fit runs");
    assert!(!outcome.success && outcome.stdout.contains("sim1-001"));
    assert!(outcome.stderr.contains("runs/bad.csv: line 2: angle_deg is \"up\""));
}

#[test]
fn mistakes_are_named() {
    let folder = simulated("--observers 2");
    let uneven = "participant,angle_deg,convex,trials\np,0,5,9\np,17.3,9,9\np,100.9,1,9\n";
    fs::write(folder.path().join("uneven.csv"), uneven).unwrap();
    fs::File::create(folder.path().join("huge.csv")).unwrap().set_len(1 << 30).unwrap();
    for (arguments, expected) in [
        ("fit nowhere", "cannot open nowhere"),
        ("fit huge.csv", "the limit is 256 MB"),
        ("fit runs --lambda 400", "method paper"),
        ("fit runs --sigma -1", "sigma must be"),
        ("fit runs --no-checks --exclude nobody", "no participant has the identifier"),
        ("fit runs --no-checks --compare age", "session"),
        ("fit runs --mapping uneven.csv", "mapping uneven.csv"),
        ("fit uneven.csv --method paper", "could not be fitted"),
        ("simulate --out x --lapse 2", "from 0 to 1"),
        ("simulate --out x --bias NaN", "must be a number"),
        ("simulate --out x --adaptive 1", "adaptive.trials"),
    ] {
        let outcome = run(&folder, arguments);
        assert!(!outcome.success && outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}

#[test]
fn a_mapping_file_reads_another_tool_s_table() {
    let folder = tempdir().unwrap();
    let table = "subject_id,task,angle,shape,response,rt\ns1,disc,30,convex,f,500\n";
    fs::write(folder.path().join("s1.csv"), table).unwrap();
    fs::write(folder.path().join("map.json"), include_str!("fixtures/import/mapping-v1.json"))
        .unwrap();
    assert!(run(&folder, "fit s1.csv").stderr.contains("needs a mapping"));
    let json = fit(&folder, "s1.csv --mapping map.json");
    assert_eq!(json["observers"][0]["answers"][0]["angle_deg"], 60.0);
    assert_eq!(json["mapping"]["angle"]["zero"], "up");
}

#[test]
fn an_export_replaces_the_last_and_nothing_else() {
    let folder = simulated("--observers 3 --adaptive 72");
    let out = folder.path().join("runs/results");
    let json = fit(&folder, "runs --exclude sim1-002=asleep --out runs/results");
    assert_eq!(json["exclusions"][0]["reason"], "asleep");
    assert_eq!(
        json,
        serde_json::from_slice::<Value>(&fs::read(out.join("fit.json")).unwrap()).unwrap()
    );
    let png = resvg::tiny_skia::Pixmap::load_png(out.join("figures/biases.png")).unwrap();
    assert_eq!(png.width(), 1680);

    fs::write(out.join("figures/mine.svg"), "").unwrap();
    fs::remove_file(folder.path().join("runs/simulated_sim1-002.csv")).unwrap();
    fs::remove_file(folder.path().join("runs/simulated_sim1-003.csv")).unwrap();
    assert_eq!(fit(&folder, "runs --out runs/results")["observers"].as_array().unwrap().len(), 1);
    let left = "answers.pdf answers.png answers.svg answers.tiff captions.txt mine.svg \
                prior.pdf prior.png prior.svg prior.tiff";
    assert_eq!(names(&out.join("figures")).join(" "), left);
    assert_eq!(names(&out.join("dataset/data")), ["subject-0001_part-1_data.csv"]);

    assert!(!run(&folder, "fit runs/results/dataset --out runs/results").success);
    let only_copy = folder.path().join("observers.csv");
    fs::rename(folder.path().join("runs/simulated_sim1-001.csv"), only_copy).unwrap();
    assert!(run(&folder, "fit observers.csv --out .").stderr.contains("would overwrite"));
}

#[test]
fn a_planted_effect_is_found_unasked_and_a_model_is_repeated_from_its_dataset() {
    let study = concat!(env!("CARGO_MANIFEST_DIR"), "/www/presets/training.json");
    let folder = tempdir().unwrap();
    fs::copy(study, folder.path().join("study.json")).unwrap();
    let planted = "--spread 10 --bias leftward:post=30 --bias rightward:post=6";
    succeed(&folder, &format!("simulate --study study.json --observers 12 {planted} --out runs"));
    let proposed = &fit(&folder, "runs")["models"][0];
    assert_eq!(proposed["formula"], "shift ~ phase");
    assert!(proposed["cells"][1]["interval"][0].as_f64() > Some(0.0));
    assert!(succeed(&folder, "fit runs --no-checks").contains("towards the trained side"));

    let rows = (1..=12).map(|n| format!("SIM1-{n:03};{};secret-{n}\n", 20 + n * 7 % 13));
    let people = format!("Participant id;Age;Submission id\n{}", rows.collect::<String>());
    fs::write(folder.path().join("runs/people.csv"), people).unwrap();
    let asked = "--people runs/people.csv --levels part=post --model bias~part*condition+age";
    let first = fit(&folder, &format!("runs {asked} --out out"));
    let interaction = &first["models"][0]["terms"][3];
    assert_eq!(interaction["term"], "part:condition");
    assert!((interaction["estimate"].as_f64().unwrap() - 24.0).abs() < 10.0, "pre minus post");
    for again in ["out/dataset", "runs --analysis out/analysis.json"] {
        let terms =
            |json: &Value| [0, 1, 2, 3].map(|at| json["models"][0]["terms"][at]["test"].clone());
        assert_eq!(terms(&fit(&folder, again)), terms(&first));
    }
    for shared in ["dataset/analysis.json", "models.csv", "report.html"] {
        let text = fs::read_to_string(folder.path().join("out").join(shared)).unwrap();
        assert!(!text.to_lowercase().contains("sim1-0") && !text.contains("secret"), "{shared}");
    }
    let erased = fit(&folder, "runs --analysis out/analysis.json --erase sim1-003 --out less");
    let kept = fs::read_to_string(folder.path().join("less/analysis.json")).unwrap();
    assert!(erased["models"][0]["people"] == 11 && !kept.contains("secret-3"));
    let refreshed = fit(&folder, "runs --out less");
    assert_eq!(
        refreshed["observers"].as_array().map(Vec::len),
        erased["observers"].as_array().map(Vec::len)
    );
}

#[test]
fn a_study_file_is_read_as_an_editor_saves_it_or_refused_with_the_cause() {
    let folder = tempdir().unwrap();
    let simulate = |bytes: &[u8]| {
        fs::write(folder.path().join("study.json"), bytes).unwrap();
        run(&folder, "simulate --study study.json --out runs")
    };
    let text = "\u{feff}{\"id\": \"notepad\", \"blocks\": 1}";
    for bytes in [text.into(), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))] {
        assert!(simulate(&bytes).success);
        assert_eq!(fit(&folder, "runs")["observers"][0]["study"], "notepad");
    }
    assert!(simulate(b"{\"id\": \"Zo\xeb\"}").stderr.contains("study.json: it is not UTF-8"));
    assert!(simulate("é".repeat(5_000_000).as_bytes()).stderr.contains("is larger than"));
}
