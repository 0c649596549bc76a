//! What is shared names nobody, and repeats the analysis.

use analysis::InputDigest;
use analysis::export::{Archive, Document, methods, words};
use analysis::import::Problem;
use fit::{FitSettings, Method};

use crate::*;

const IDS: [&str; 4] =
    ["5f3a9c1e7b2d4e6f8a0b1c2d", "60aa9c1e7b2d4e6f8a0b1c2e", "61bb9c1e", "Jane Doe"];
const STUDY: &str = r#"{"blocks": 8, "debrief": "Type SECRET1.", "completion": [{"code": "SECRET1"}, {"code": "SECRET2"}]}"#;

/// Four people, of whom the second did the study twice.
fn inputs() -> Vec<String> {
    let file = |who: usize, seed| {
        let file = trials(IDS[who], &observer(10.0 * who as f64), seed);
        let file = with(&file, "prolific_session", "recruiters-session", |_| true);
        with(&file, "condition", ["a", "b"][who % 2], |_| true)
    };
    vec![
        file(0, 0),
        file(1, 1),
        file(1, 2),
        file(2, 3),
        file(3, 4),
        file(0, 5).replace(IDS[0], "z"),
    ]
}

fn originals(folder: &str) -> Vec<Contents> {
    numbered(folder, &inputs())
}

fn original() -> Cohort {
    let analysis = Analysis {
        settings: FitSettings::new(Method::Paper, 1.5, Some(400.0), 0).unwrap(),
        models: Some(vec!["bias ~ condition".parse().unwrap()]),
        study: serde_json::from_str(STUDY).unwrap(),
        ..Analysis::default()
    };
    let mut cohort = analyse(analysis, Found::among(&originals("")));
    exclude(&mut cohort, &format!("z=the same person as {}, in session 2", IDS[3]));
    let kept = cohort.observers.iter().rfind(|one| one.participant == IDS[1]).unwrap();
    cohort.analysis.exclusions.keep_run(&cohort.observers, kept);
    cohort
}

#[test]
fn what_is_for_sharing_names_nobody_and_the_rest_is_the_key() {
    let cohort = original();
    let files = export_of(&cohort, &inputs());
    let runs = cohort.observers.iter().flat_map(|observer| &observer.runs).map(String::as_str);
    let secrets =
        Vec::from_iter(runs.chain(IDS).chain(["recruiters-session", "SECRET1", "unix_time"]));
    for (path, text) in
        files.iter().filter(|(path, _)| path.contains('/') || *path == "report.html")
    {
        for secret in &secrets {
            assert!(!text.contains(secret), "{secret} is in {path}");
        }
    }
    assert!(files["report.html"].contains(", in session 2"));
    for path in ["observers.csv", "priors.csv", "fit.json", "analysis.json"] {
        assert!(files[path].contains(IDS[1]), "{path}");
    }
    assert!(
        files["analysis.json"].contains("SECRET1")
            && files["dataset/analysis.json"].contains("blocks")
    );
    let row = files["observers.csv"].lines().find(|row| row.contains(",z,")).unwrap();
    assert!(row.ends_with("anon-005"), "{row}");

    let mut named = cohort;
    named.analysis.keep_identifiers = true;
    assert!(Document::Report.write(&named).contains(IDS[0]));
}

#[test]
fn an_export_or_its_dataset_repeats_the_analysis() {
    let cohort = original();
    let files = export_of(&cohort, &inputs());
    let mut zip = Archive::new();
    files.iter().for_each(|(path, text)| zip.add(path, text.as_bytes()));
    let dataset =
        files.iter().filter_map(|(path, text)| Some((path.strip_prefix("dataset/")?, text)));
    let renamed = contents(dataset.map(|(path, text)| (format!("from-osf/{path}"), text)));
    for given in
        [within("out/", &files), vec![Contents::read("a.zip", Ok(zip.finish()), &[])], renamed]
    {
        let found = Found::among(&given);
        assert!(
            found.loose.is_none() && found.tables.iter().all(|table| table.summary.error.is_none())
        );
        let again = analyse(found.of_dataset.clone().unwrap().1, found);
        let terms = |cohort: &Cohort| cohort.models().remove(0).terms;
        assert_eq!((again.group(), terms(&again)), (cohort.group(), terms(&cohort)));
        assert_eq!(words::exclusions(&again), words::exclusions(&cohort.shared()));
        assert_eq!(methods(&again), methods(&cohort.shared()));
    }
}

#[test]
fn an_export_beside_its_sources_counts_nobody_twice() {
    let files = export_of(&original(), &inputs());
    let inside = [&originals("h/")[..1], &within("h/results/", &files)].concat();
    let found = Found::among(&inside);
    assert_eq!((found.tables.len(), &found.of_dataset, &found.loose), (1, &None, &None));
    assert!(found.notices[0].starts_with("h/results is an earlier export"));

    let found = Found::among(&[originals("raw/"), within("results/", &files)].concat());
    let again = analyse(found.loose.clone().unwrap().1, found);
    assert_eq!((again.observers.len(), again.group()), (6, original().group()));
}

#[test]
fn two_datasets_do_not_share_their_numbers() {
    let export = |name: &str, seed| {
        let inputs = [trials(name, &observer(20.0), seed)];
        let mut cohort = cohort(&inputs);
        exclude(&mut cohort, &format!("{name}=reason {seed}"));
        export_of(&cohort, &inputs)
    };
    let given = [within("a/", &export("p", 1)), within("b/", &export("q", 2))].concat();
    let found = Found::among(&given);
    let both = analyse(found.follow(None, &Analysis::default()), found);
    let excluded = Vec::from_iter(both.excluded().map(|(observer, why)| (&*observer.id, why)));
    assert_eq!(excluded, [("anon-001", "reason 1"), ("anon-001 of dataset 2", "reason 2")]);
}

#[test]
fn an_erased_person_is_in_no_file_and_stays_erased() {
    let mut cohort = original();
    cohort.analysis.erase(None, IDS[1]);
    let mut imported = cohort.analysis.join(Found::among(&originals("")).tables);
    cohort.follow_erasure(&mut imported);
    let mut memory = Memory { inputs: &inputs(), files: Files::new() };
    analysis::export::write(&cohort, imported.observers, &mut memory).unwrap();
    for (path, text) in &memory.files {
        assert!(!text.contains(IDS[1]) && !text.contains("1.csv"), "{path}");
    }
    let analysis = Analysis::from_bytes(memory.files["analysis.json"].as_bytes()).unwrap();
    let again = analyse(analysis, Found::among(&originals("")));
    assert_eq!((again.observers.len(), again.group()), (4, cohort.group()));

    cohort.analysis.erase(Some("another study"), IDS[0]);
    assert_eq!(cohort.analysis.join(Found::among(&originals("")).tables).observers.len(), 4);
}

#[test]
fn an_analysis_says_what_is_wrong_with_it_or_its_inputs() {
    let error = |json: &str| Analysis::from_bytes(json.as_bytes()).unwrap_err().to_string();
    assert!(error(r#"{"format_version": 9, "new": 1}"#).contains("update lightprior"));
    assert!(error(r#"{"exclusion": []}"#).contains("unknown field"));
    assert!(
        error(r#"{"settings": {"method": "robust", "sigma_db": 0}}"#).contains("sigma must be")
    );

    let digest = |name, text: &str| InputDigest::of(name, text.as_bytes());
    let analysis =
        Analysis { inputs: vec![digest("a", "1"), digest("b", "2")], ..Analysis::default() };
    assert!(analysis.differences(&[digest("renamed", "2"), digest("a", "1")]).is_empty());
    assert_eq!(
        analysis.differences(&[digest("a", "1")]),
        ["Missing or changed since the analysis was made: b."]
    );
}

#[test]
fn a_study_file_among_the_inputs_is_kept() {
    let found = Found::among(&contents([("h/my-study.json".into(), &STUDY.to_owned())]));
    assert_eq!(found.study.unwrap()["blocks"], 8);
    assert_eq!(found.tables[0].summary.error, Some(Problem::StudyFile.into()));

    let (one, other) = (STUDY.to_owned(), r#"{"blocks": 2}"#.to_owned());
    let found = Found::among(&contents([("a.json".into(), &one), ("b.json".into(), &other)]));
    assert!(found.study.is_none() && found.notices[0].contains("study files differ"));
}

#[test]
fn the_excluded_are_not_counted_among_the_checked_or_the_analysed() {
    let counts = [38, 20, 2, 20, 38, 20, 2, 20].iter().zip(0..);
    let rows: String = counts.map(|(convex, i)| format!("odd,{},{convex},40\n", 45 * i)).collect();
    let files =
        [format!("participant,angle_deg,convex,trials\n{rows}"), trials("p", &observer(20.0), 1)];
    let mut cohort = cohort_of(&imported(&files), &Analysis::default().options(2));
    assert!(words::checks(&cohort).contains("does not suit"));
    exclude(&mut cohort, "odd");
    assert!(words::checks(&cohort).contains("no conflict"));
    assert!(
        methods(&cohort).starts_with("Data from 1 simulated observer "),
        "{}",
        methods(&cohort)
    );
}
