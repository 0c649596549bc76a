//! What an export gives a paper: figures, paragraphs, the long table and its scripts.
//! `scripts/test` installs the programs that these run.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::*;

const STUDY: &str = r#"{
  "id": "training", "sessions": 2, "blocks": 3, "angles": 12, "catch_trials": 1, "fixation_ms": 300,
  "parts": [
    {"name": "pre"},
    {"name": "после", "viewing_ms": 200, "feedback": {"bias_deg": -30}}
  ]
}"#;

/// An export of six people whose bias moves 25° to the left, with left negative in its figures.
static EXPORT: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(folder.path().join("study.json"), STUDY).unwrap();
    let people = "--observers 6 --kappa 1.5 --spread 8 --bias 15 --bias после=40";
    succeed(&folder, &format!("simulate --study study.json {people} --out runs"));
    fit(
        &folder,
        "runs study.json --left negative --figure-width 85 --participant-figures --out out",
    );
    folder
});

fn read(path: &str) -> String {
    fs::read_to_string(EXPORT.path().join("out").join(path)).unwrap()
}

/// What `program` prints, in the export's folder.
fn output(program: &str, arguments: &[&str]) -> String {
    output_in(&EXPORT, program, arguments)
}

fn output_in(folder: &TempDir, program: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder.path().join("out")).env("LC_ALL", "C.UTF-8");
    let output = command.output().unwrap_or_else(|error| panic!("{program} is needed: {error}"));
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn rows(path: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(read(path).as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_figure_is_85_mm_wide_in_every_format() {
    let figures = "priors-01 model-1-means comparison-1-part \
                   comparison-1-part-answers comparison-1-part-directions";
    for name in figures.split(' ').map(|name| format!("figures/{name}")) {
        let svg = read(&format!("{name}.svg"));
        assert!(svg.contains(r#"width="85mm""#), "{name}");
        let caption = read("figures/captions.txt");
        let caption = caption.split_once(&format!("{}\n", &name["figures/".len()..])).unwrap().1;
        assert!(
            svg.contains("negative is left")
                || caption.lines().next().unwrap().contains("negative is left"),
            "{name}"
        );
        assert!(output("pdfinfo", &[&format!("{name}.pdf")]).contains("240.945 x"), "{name}");
        let file = fs::File::open(EXPORT.path().join(format!("out/{name}.png"))).unwrap();
        let png = png::Decoder::new(std::io::BufReader::new(file)).read_info().unwrap();
        let mm = 1e3 * f64::from(png.info().width) / f64::from(png.info().pixel_dims.unwrap().xppu);
        assert!((mm - 85.0).abs() < 0.01, "{name} is {mm} mm wide");
    }
    assert_eq!(names(&EXPORT.path().join("out/figures/observers")).len(), 2 * 12);
}

#[test]
fn the_sign_changes_figures_and_not_tables() {
    let words = output("pdftotext", &["figures/model-1-means.pdf", "-"]);
    assert!(words.contains("−40°") && !words.lines().any(|tick| tick == "40°"), "{words}");
    let json: Value = serde_json::from_str(&read("fit.json")).unwrap();
    assert!(json["populations"][1]["bias_deg"].as_f64().unwrap() > 25.0);
    assert!(
        rows("long.csv").iter().filter(|row| row["headline_bias_deg"].starts_with('-')).count() < 6
    );
}

#[test]
fn an_analysis_keeps_its_figures_style_and_a_bad_width_is_refused() {
    for path in ["analysis.json", "dataset/analysis.json"] {
        let analysis = cohort::Choices::from_bytes(read(path).as_bytes()).unwrap();
        assert_eq!(analysis.figures.left, plot::Sign::Negative);
        assert_eq!(analysis.figures.width_mm, "85,0 mm".parse().ok());
    }
    assert!(run(&EXPORT, "fit runs --figure-width 8.5").stderr.contains("from 40 to 300"));
    assert!(cohort::Choices::from_bytes(br#"{"figures": {"width_mm": 1e9}}"#).is_err());
}

#[test]
fn the_report_writes_methods_results_and_references() {
    let report = read("report.html");
    for said in [
        "after 4 unrecorded practice trials",
        "“pre” (39 trials) was done by all 6 participants",
        "a light 30° out of the screen’s plane",
        "In “pre”, participants saw a blank inter-trial interval of 500 to 1000 ms, a fixation mark for 300 ms",
        "the stimulus for at most 200 ms",
        "In “pre”, there was no feedback",
        "a light 30° to the right of straight above",
        "a picture of the shape from the side",
        "was 57 cm",
        "colours were checked",
        "of 72 were answered wrongly",
        "further left in “после” than in “pre”",
        "1797–1804",
        "Biometrics Bulletin",
    ] {
        assert!(report.contains(said), "{said}");
    }
    assert!(!report.contains("Scandinavian"), "Holm is not cited");
}

#[test]
fn the_long_table_has_a_row_for_each_person_part_and_session() {
    let long = rows("long.csv");
    let cells = long.iter().map(|row| [&row["participant"], &row["part"], &row["session"]]);
    assert_eq!((long.len(), std::collections::BTreeSet::from_iter(cells).len()), (24, 24));
    assert!(long.iter().all(|row| row["trials"] == "36" && row["catch_trials"] == "3"));
    assert!(!read("long.csv").contains("sim1-"), "it is for sharing");
    assert!(rows("observers.csv").iter().all(|row| row["catch_trials"] == "6"));
}

#[test]
fn the_scripts_agree_and_find_the_planted_effect() {
    let both = |arguments: &[&str]| {
        let r = output("Rscript", &[&["compare.R"], arguments].concat());
        assert_eq!(output("python3", &[&["compare.py"], arguments].concat()), r);
        r
    };
    let parts = both(&[]);
    let estimate = parts.strip_prefix("bias, после - pre: ").unwrap().split(' ').next().unwrap();
    assert!((estimate.parse::<f64>().unwrap() - 25.0).abs() < 8.0, "{parts}");
    assert!(parts.contains("p = 0.00"), "{parts}");
    assert!(both(&["session", "1", "2"]).starts_with("bias, 2 - 1: "));
}

#[test]
fn a_level_that_looks_like_a_formula_breaks_neither_script() {
    let folder = tempdir().unwrap();
    let study = r#"{"sessions": 1, "blocks": 2, "conditions": ["-45°", "=up"]}"#;
    fs::write(folder.path().join("study.json"), study).unwrap();
    succeed(&folder, "simulate --study study.json --observers 12 --spread 5 --out runs");
    let estimate = fit(&folder, "runs --out out")["models"][0]["terms"][0]["estimate"].as_f64();
    for (program, script) in [("Rscript", "compare.R"), ("python3", "compare.py")] {
        let printed = output_in(&folder, program, &[script]);
        let redone = printed.strip_prefix("bias, =up - -45°: ").expect(&printed);
        let redone: f64 = redone.split(' ').next().unwrap().parse().unwrap();
        assert!((redone - estimate.unwrap()).abs() < 2.0, "{printed}");
    }
}

#[test]
fn the_export_is_read_again_without_complaint() {
    let again = run(&EXPORT, "fit out --json --no-checks");
    assert!(again.success && !again.stderr.contains("compare."), "{}", again.stderr);
    let files = serde_json::from_str::<Value>(&again.stdout).unwrap()["files"].to_string();
    assert!(!files.contains("error"), "{files}");
}
