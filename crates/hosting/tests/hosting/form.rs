//! From the study builder's form to archives and recruitment links.

use std::collections::BTreeMap;
use std::io::{Cursor, read_to_string};

use experiment::{Delivery, MAX_BYTES, Route, Study, StudyFile, link};
use hosting::{
    Draft, Package, PackageError, Platform, Site, delivers_from_here, design_link, form, preview_of,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use zip::ZipArchive;

use crate::typed;

const EVERY_KEY: &str = include_str!("../../../../tests/fixtures/study-v1.json");
const SONA: &str =
    "https://school.sona-systems.com/webstudy_credit.aspx?experiment_id=12&credit_token=ab34";
const PAGE: &str = "<head><title>lightprior</title>\
    <script type=module>import init from './participant-1f2e.js';\
    init({ module_or_path: './participant-1f2e_bg.wasm' })</script>\
    <link rel=modulepreload href=\"./participant-1f2e.js\"></head><main></main>";

fn study(file: Value) -> Study {
    Study::from_json(&file.to_string()).unwrap()
}

fn problems(entries: &[(&str, &str)]) -> Vec<String> {
    let problems = typed(entries).study().unwrap_err();
    problems.iter().map(|problem| format!("{}: {}", problem.key, problem.message)).collect()
}

/// The files in an archive of a site whose assets each hold their own name.
fn unpacked(package: Package, study: &Study) -> BTreeMap<String, String> {
    let names = Site::asset_names(PAGE).unwrap();
    let assets = names.into_iter().map(|name| (name.clone(), name.into_bytes())).collect();
    let bytes = package.write(study, &Site { page: PAGE.into(), assets }, [7; 16]).unwrap();
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let indices = 0..archive.len();
    let entry = |index| {
        let file = archive.by_index(index).unwrap();
        (file.enclosed_name().unwrap().display().to_string(), read_to_string(file).unwrap())
    };
    indices.map(entry).collect()
}

#[test]
fn a_new_draft_is_the_papers_design_and_is_previewed_as_a_server_runs_it() {
    let collected = study(json!({"delivery": {"to": "server"}}));
    assert_eq!(Draft::default().study().unwrap(), collected);
    assert_eq!(preview_of(&Study::default()), collected);
}

#[test]
fn a_link_is_offered_only_where_its_data_arrive_as_the_study_says() {
    let served = |to| study(json!({"delivery": {"to": to}}));
    let from_static_and_server = |study| [false, true].map(|is| delivers_from_here(&study, is));
    assert_eq!(from_static_and_server(served("server")), [false, true]);
    assert_eq!(from_static_and_server(served("download")), [true, true]);
    assert_eq!(from_static_and_server(served("jatos")), [false, false]);
    assert_eq!(from_static_and_server(Study::default()), [false, false]);
}

#[test]
fn an_address_that_was_copied_from_a_link_still_gives_each_session_its_own() {
    for address in [
        "https://example.org/?study=a.json&session=1&participant=P1",
        "https://example.org/?SESSION=1&study=a.json&preview=1#session=1",
        &Platform::Prolific.link("https://example.org/?study=a.json", 1),
    ] {
        assert_eq!(Platform::Other.link(address, 2), "https://example.org/?study=a.json&session=2");
    }
}

#[test]
fn a_download_is_in_the_file_only_if_someone_chose_it() {
    let chosen = typed(&[("delivery.to", "download")]);
    let download = Some(Delivery { to: Route::Download, experiment_id: None });
    assert_eq!(Draft::of(&chosen.study().unwrap()).study().unwrap().delivery, download);
    let mut stored = json!(chosen);
    assert_eq!(Draft::restore(&stored.to_string()), Some(chosen));
    stored["version"] = 1.into();
    assert_eq!(Draft::restore(&stored.to_string()), Some(Draft::of(&Study::default())));
    stored["typed"]["delivery.to"] = "jatos".into();
    assert_eq!(Draft::restore(&stored.to_string()).unwrap().get("delivery.to"), "jatos");
}

#[test]
fn every_setting_survives_the_form() {
    let every_key = Study::from_json(EVERY_KEY).unwrap();
    let even = Study::new(StudyFile { adaptive: None, ..StudyFile::clone(&every_key) }).unwrap();
    assert_eq!(Draft::of(&even).study().unwrap(), even);
    // An adaptive run has no blocks to keep.
    let adaptive =
        StudyFile { blocks: StudyFile::default().blocks, ..StudyFile::clone(&every_key) };
    assert_eq!(*Draft::of(&every_key).study().unwrap(), adaptive);
}

#[test]
fn mistakes_are_told_in_the_forms_own_words() {
    let mistakes = [
        ("id", " "),
        ("blocks", "2.5"),
        ("stimulus.disc_deg", "3,4"),
        ("keys.convex", "KeyJ"),
        ("delivery.to", "datapipe"),
        ("platform", "other"),
        ("session2.url", "example.org"),
    ];
    let expected = [
        "id: Study name must be filled in.",
        "keys.concave: Key for a dent must be another key than the one for a bump.",
        "delivery.experiment_id: DataPipe experiment ID must be filled in.",
        "blocks: Blocks must be a whole number.",
        "stimulus.disc_deg: Diameter (°) must be a number, with a point for decimals.",
        "session2.url: Return address of session 2 must be an https address with a plain host name.",
    ];
    assert_eq!(problems(&mistakes), expected);
    let expected = ["pause_ms[1]: Longest inter-trial interval (ms) must be from 500 to 60000."];
    assert_eq!(problems(&[("pause_ms[1]", "20")]), expected);
    assert!(problems(&[("consent", &"a".repeat(MAX_BYTES))])[0].contains("larger than"));
}

#[test]
fn a_hidden_field_does_not_count_and_keeps_its_text() {
    let draft = typed(&[("adaptive.trials", "many"), ("delivery.experiment_id", "abc")]);
    assert_eq!(draft.study(), Draft::default().study());
    assert_eq!(draft.get("adaptive.trials"), "many");
}

#[test]
fn stray_spaces_and_empty_lines_are_ignored() {
    let entries = [("id", " pilot "), ("blocks", " 3"), ("conditions", "a \r\n\r\n b\n")];
    let study = typed(&entries).study().unwrap();
    assert_eq!((study.id.as_str(), study.blocks), ("pilot", 3));
    assert_eq!(study.conditions, ["a", "b"]);
}

#[test]
fn a_version_1_draft_is_restored_with_its_mistakes() {
    let stored = include_str!("../../../../tests/fixtures/draft-v1.json");
    let draft = Draft::restore(stored).unwrap();
    assert_eq!((draft.get("blocks"), draft.platform()), ("sixteen", Platform::Prolific));
    let file: Value = serde_json::from_str(stored).unwrap();
    assert!(file["typed"].as_object().unwrap().iter().all(|(key, text)| draft.get(key) == text));
    // It had no field for these.
    assert_eq!(["stimulus.figure", "catch_trials"].map(|key| draft.get(key)), ["cap", "0"]);
    assert_eq!(Draft::restore(&stored.replace("\"version\": 1", "\"version\": 99")), None);
    assert_eq!(Draft::restore(&stored[..40]), None);
}

#[test]
fn prolific_takes_a_code_or_its_address_for_each_session() {
    let address = "https://app.prolific.com/submissions/complete?cc=TWO";
    let mut entries = vec![("platform", "prolific"), ("session1.prolific", " ONE\n")];
    assert!(problems(&entries)[0].starts_with("session2.prolific: "));
    entries.push(("session2.prolific", address));
    let study = typed(&entries).study().unwrap();
    let expected = json!([{"code": "ONE", "url": address.replace("TWO", "ONE")}, {"code": "TWO", "url": address}]);
    assert_eq!(json!(study.completion), expected);
    let reopened = Draft::of(&study);
    assert_eq!((reopened.platform(), reopened.study().unwrap()), (Platform::Prolific, study));
}

#[test]
fn sona_gets_the_identifier_in_place_of_its_placeholder() {
    for ending in ["", "&survey_code=XXXX", "&survey_code=${e://Field/id}", "&survey_code="] {
        let pasted = format!("{SONA}{ending}");
        let entries = [("sessions", "1"), ("platform", "sona"), ("session1.sona", &pasted)];
        let study = typed(&entries).study().unwrap();
        assert_eq!(study.completion[0].url, Some(format!("{SONA}&survey_code={{participant}}")));
        let reopened = Draft::of(&study);
        assert_eq!((reopened.platform(), reopened.study().unwrap()), (Platform::Sona, study));
    }
    let server_side = SONA.replace("webstudy_credit.aspx", "services/SonaAPI.svc/WebstudyCredit");
    assert_eq!(Platform::Sona.completion(&server_side), None);
    assert_eq!(Platform::Sona.completion(SONA.split_once('&').unwrap().0), None);
}

#[test]
fn recruitment_links_name_the_person_and_the_session_before_any_fragment() {
    assert_eq!(
        Platform::Prolific.link("https://example.org/#design=e30", 2),
        "https://example.org/?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}\
         &SESSION_ID={{%SESSION_ID%}}&session=2#design=e30"
    );
    assert_eq!(
        Platform::Sona.link("https://example.org/publix/run?code=abc", 1),
        "https://example.org/publix/run?code=abc&sona_id=%SURVEY_CODE%&session=1"
    );
    // Without a query, our server would show its welcome page in place of the study.
    assert_eq!(Platform::Direct.link("http://lab:8000/", 1), "http://lab:8000/?participant=");
    assert_eq!(Platform::Other.link("https://example.org/?", 2), "https://example.org/?session=2");
}

#[test]
fn a_design_link_holds_the_whole_study() {
    let settings = StudyFile::clone(&Study::from_json(EVERY_KEY).unwrap());
    let debrief = Some("Indented:\n    here\u{2028}  and here".into());
    let original = Study::new(StudyFile { debrief, ..settings }).unwrap();
    let url = design_link("https://example.org/", &original);
    let json = link::decode(url.strip_prefix("https://example.org/#design=").unwrap()).unwrap();
    assert_eq!(Study::from_json(&json).unwrap(), original);
}

#[test]
fn the_zip_holds_the_study_and_what_its_page_loads() {
    let study = Study::from_json(EVERY_KEY).unwrap();
    let files = unpacked(Package::Zip, &study);
    assert_eq!(
        files.keys().map(String::as_str).collect::<Vec<_>>().join(" "),
        "archive.js archive_bg.wasm icon.svg index.html load.js offline.js participant-1f2e.js \
         participant-1f2e_bg.wasm results.js results_bg.wasm study.json worker.js worker_bg.wasm"
    );
    assert_eq!(files["index.html"], link::embed(PAGE, &study));
    assert_eq!(files["study.json"], study.to_json());
    assert_eq!(files["worker.js"], "worker.js");
}

#[test]
fn the_jatos_archive_is_one_description_and_one_folder() {
    let study = study(json!({"id": "../<b>A & B</b>", "delivery": {"to": "jatos"}}));
    let mut files = unpacked(Package::Jatos, &study);
    let description: Value =
        serde_json::from_str(&files.remove("lightprior-07070707.jas").unwrap()).unwrap();
    assert!(files.keys().all(|name| name.starts_with("lightprior-07070707/")));
    assert!(files["lightprior-07070707/index.html"].contains(r#"<script defer src="jatos.js">"#));

    let (data, component) = (&description["data"], &description["data"]["componentList"][0]);
    assert_eq!(description["version"], "3");
    assert_eq!(data["dirName"], "lightprior-07070707");
    assert!(!data["title"].as_str().unwrap().contains('<'));
    assert_eq!(data["uuid"], "07070707-0707-4707-8707-070707070707");
    assert_ne!(component["uuid"], data["uuid"]);
    assert_eq!(component["reloadable"], true);
}

#[test]
fn an_archive_that_could_not_work_is_refused() {
    let site = Site { page: PAGE.into(), assets: Vec::new() };
    for (package, route) in [(Package::Zip, "server"), (Package::Jatos, "download")] {
        let written = package.write(&study(json!({"delivery": {"to": route}})), &site, [0; 16]);
        assert!(matches!(written, Err(PackageError::Route)));
    }
    assert!(matches!(Site::asset_names("<title>Sign in</title>"), Err(PackageError::Page)));
}

fn any_entry() -> impl Strategy<Value = (&'static str, String)> {
    let more = ["session1.prolific", "session1.sona", "session2.url", "session1.code", "text.stop"];
    let keys: Vec<_> = form::fields().map(|field| field.key).chain(more).collect();
    let text = "[-+0-9.e]{0,3}|[0-9]|true|NaN|4294967295|prolific|sona|other|datapipe|\\PC{0,6}";
    (select(keys), text)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn anything_typed_gives_a_problem_or_a_study_that_opens_again(
        entries in prop::collection::vec(any_entry(), 1..4),
    ) {
        let mut draft = Draft::default();
        entries.iter().for_each(|(key, text)| draft.set(key, text));
        match draft.study() {
            Ok(study) => prop_assert_eq!(Draft::of(&study).study(), Ok(study)),
            Err(problems) => prop_assert!(problems[0].message.starts_with(char::is_uppercase)),
        }
    }
}
