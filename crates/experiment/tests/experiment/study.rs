//! The study file and study links, as experimenters write them and as strangers might.

use experiment::{Direction, MAX_BYTES, Preset, Route, Study, StudyError, StudyFile, link, text};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// A version 1 file that uses every key.
const EVERY_KEY: &str = include_str!("../../../../tests/fixtures/study-v1.json");
/// One with the keys about parts.
const PARTS: &str = include_str!("../../../../tests/fixtures/study-parts.json");
const REFERENCE: &str = include_str!("../../../../docs/study-file.md");

fn study(file: Value) -> Study {
    Study::from_json(&file.to_string()).unwrap()
}

fn refusal(file: &str) -> String {
    Study::from_json(file).unwrap_err().to_string()
}

/// The dotted key of everything in `value`, apart from the names of texts.
fn keys(value: &Value, parent: &str) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| keys(item, parent)).collect(),
        Value::Object(members) if !["text.", "parts.factors."].contains(&parent) => (members
            .iter())
        .flat_map(|(name, member)| {
            let key = format!("{parent}{name}");
            keys(member, &format!("{key}.")).into_iter().chain([key])
        })
        .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn the_empty_file_is_the_papers_design() {
    let paper = study(json!({}));
    assert_eq!((paper.sessions, paper.session_length(), paper.angles.count()), (2, 576, 36));
    assert_eq!((paper.pause_ms, paper.viewing_ms), ([500, 1000], None));
    assert_eq!(paper.keys_of("anyone"), ["KeyF", "KeyJ"]);
    assert_eq!(paper.route(), Route::Download);
    assert_eq!(paper, Preset::Paper.study());
}

#[test]
fn presets_have_their_stated_lengths() {
    let presets = [Preset::Paper, Preset::Demo];
    let trials = presets.map(Preset::study).map(|study| study.sessions * study.session_length());
    assert_eq!(trials, [1152, 72]);
}

#[test]
fn a_version_1_file_opens_and_saves_unchanged() {
    let opened = Study::from_json(EVERY_KEY).unwrap();
    assert_eq!((opened.session_length(), opened.viewing_ms), (96, Some(250)));
    assert_eq!((opened.route(), opened.direction), (Route::DataPipe, Direction::Rtl));
    assert_eq!(opened.completion[1].code.as_deref(), Some("SECOND"));
    assert_eq!((opened.text.get("convex"), opened.text.get("stop")), ("בליטה", "Stop for now"));
    assert_eq!(Study::from_json(&opened.to_json()).unwrap(), opened);
}

#[test]
fn a_file_saved_by_notepad_opens() {
    let saved = format!("\u{feff}\r\n{}", EVERY_KEY.replace('\n', "\r\n"));
    assert_eq!(Study::from_json(&saved).unwrap(), Study::from_json(EVERY_KEY).unwrap());
}

#[test]
fn a_bad_value_is_named_with_its_limits() {
    for (file, message) in [
        (r#"{"format_version": 2}"#, "`format_version` must be from 1 to 1, not 2"),
        (r#"{"sessions": 0}"#, "`sessions` must be from 1 to 10, not 0"),
        (r#"{"blocks": 201}"#, "`blocks` must be from 1 to 200, not 201"),
        (r#"{"angles": 45}"#, "`angles` must be an even number"),
        (r#"{"pause_ms": [900, 800]}"#, "`pause_ms[1]` must be from 900 to 60000, not 800"),
        (r#"{"viewing_ms": 0}"#, "`viewing_ms` must be from 10 to 60000, not 0"),
        (r#"{"hours_between_sessions": -0.5}"#, "must be from 0 to 8760, not -0.5"),
        (r#"{"adaptive": {"trials": 4}}"#, "`adaptive.trials` must be from 8 to 7200"),
        (r#"{"id": ""}"#, "`id` must be 1 to 100 bytes"),
        (r#"{"conditions": ["a\nb"]}"#, "`conditions` must be 1 to 100 bytes on one line"),
        (r#"{"stimulus": {"disc_deg": 10}}"#, "`stimulus.eccentricity_deg` must be from 7.1 to"),
        (r#"{"stimulus": {"rim_slope_deg": 40}}"#, "`stimulus.rim_slope_deg` must be from 1 to 30"),
        (r#"{"stimulus": {"surround": 0.8}}"#, "bright side stays below white"),
        (r#"{"keys": {"convex": "f"}}"#, "`keys.convex` must be KeyA to KeyZ"),
        (r#"{"keys": {"convex": "KeyJ"}}"#, "`keys.concave` must be another key"),
        (r#"{"delivery": {"to": "datapipe"}}"#, "`delivery.experiment_id` must be"),
        (r#"{"delivery": {"to": "jatos", "experiment_id": "x"}}"#, "except for DataPipe"),
        (r#"{"completion": [{"code": "A"}]}"#, "as long as the number of sessions"),
        ("[]", "a study file is a JSON object"),
        ("{\n\"sessions\": 1,\n}", "line 3"),
    ] {
        let refusal = refusal(file);
        assert!(refusal.contains(message), "{file}: {refusal}");
    }
}

#[test]
fn an_unknown_key_is_an_error_at_every_depth() {
    for parent in ["", "/adaptive", "/stimulus", "/keys", "/delivery", "/completion/0", "/text"] {
        let mut file: Value = serde_json::from_str(EVERY_KEY).unwrap();
        file.pointer_mut(parent).unwrap()["mistyped"] = json!("1");
        assert!(refusal(&file.to_string()).contains("mistyped"), "in {parent}");
    }
    assert!(refusal(r#"{"blocks": 1, "blocks": 2}"#).contains("duplicate field `blocks`"));
}

#[test]
fn a_count_may_be_written_as_a_decimal() {
    let written = Study::from_json(r#"{"blocks": 2.0, "pause_ms": [-0, 1e3]}"#).unwrap();
    assert_eq!(written, study(json!({"blocks": 2, "pause_ms": [0, 1000]})));
    assert!(
        refusal(r#"{"adaptive": {"trials": 20.5}}"#)
            .contains("`adaptive.trials`: invalid type: 20.5")
    );
}

#[test]
fn a_value_of_the_wrong_kind_is_named_by_its_keys() {
    for (file, message) in [
        (r#"{"blocks": "2"}"#, "`blocks`: invalid type: \"2\", expected a whole number"),
        (r#"{"blocks": -1}"#, "`blocks`: invalid type: -1, expected a whole number"),
        (r#"{"stimulus": {"contrast": null}}"#, "`stimulus.contrast`: invalid type: null"),
        (r#"{"pause_ms": [1, 2, 3]}"#, "`pause_ms`: expected a list of 2"),
        (r#"{"order": "random"}"#, "`order`: unknown variant `random`, expected one of `fixed`"),
        (r#"{"delivery": {}}"#, "`delivery`: missing field `to`"),
    ] {
        assert!(refusal(file).contains(message), "{}", refusal(file));
    }
    assert_eq!(study(json!({"keys": ["KeyA", "KeyL"]})).keys_of(""), ["KeyA", "KeyL"]);
}

#[test]
fn a_run_that_began_with_a_repeated_key_keeps_the_last() {
    let repeated = r#"{"blocks": 1, "text": {"stop": "a", "stop": "b"}, "blocks": 2.0}"#;
    let stored = Study::from_stored(repeated).unwrap();
    assert_eq!((stored.blocks, stored.text.get("stop")), (2, "b"));
    assert!(refusal(repeated).contains("duplicate field `stop`"));
}

#[test]
fn a_return_address_goes_where_it_seems_to() {
    let accepts = |url: &str| {
        Study::from_json(&json!({"sessions": 1, "completion": [{"url": url}]}).to_string()).is_ok()
    };
    assert!(accepts("https://example.org"));
    assert!(accepts("https://example.org:8443/done?who={participant}&by=a@b#end"));
    for url in [
        "javascript:alert(1)",
        "http://example.org/",
        "//example.org/",
        " https://example.org/",
        "https://",
        "https:///example.org",
        "https://example.org@example.net/",
        "https://example.org\\.example.net/",
        "https://ex\u{430}mple.org/",
        "https://{participant}/",
        "https://example.org/\u{202e}",
    ] {
        assert!(!accepts(url), "{url}");
    }
}

#[test]
fn oversized_or_deep_input_is_refused() {
    let large = json!({"consent": "a".repeat(MAX_BYTES)}).to_string();
    assert!(matches!(Study::from_json(&large), Err(StudyError::TooLarge)));
    assert!(matches!(link::decode(&link::encode(&large)), Err(StudyError::TooLarge)));
    assert!(Study::from_json(&format!(r#"{{"conditions":{}"#, "[".repeat(100_000))).is_err());
}

#[test]
fn a_link_carries_a_study_in_characters_that_need_no_escaping() {
    let design = link::encode(EVERY_KEY);
    assert!(design.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b)));
    assert_eq!(link::decode(&design).unwrap(), EVERY_KEY);
    // Links that are already out must go on working.
    assert_eq!(link::decode("eyJzZXNzaW9ucyI6MX0").unwrap(), r#"{"sessions":1}"#);
}

#[test]
fn a_link_that_was_cut_short_never_starts_another_study() {
    let design = link::encode(EVERY_KEY.trim());
    for length in 0..design.len() {
        assert!(link::decode(&design[..length]).and_then(|json| Study::from_json(&json)).is_err());
    }
}

#[test]
fn hostile_text_stays_inside_the_embedded_study() {
    let hostile = "</script><script>alert(1)</script><!-- <title> \u{2028} \\u003c";
    let original = study(json!({"id": "</ScRiPt>", "consent": hostile, "text": {"stop": hostile}}));
    let page = link::embed("<main></main>", &original);
    let (text, rest) = page.split_once(r#"<script type="application/json" id="study">"#).unwrap();
    assert!(text.contains("<h1>Before you take part</h1><p>&lt;/script&gt;&lt;script&gt;alert(1)"));
    let (json, rest) = rest.split_once('<').unwrap();
    assert_eq!(rest, "/script></main>");
    assert_eq!(Study::from_json(json).unwrap(), original);
}

#[test]
fn a_value_filled_into_a_text_is_not_filled_in_its_turn() {
    let filled = text::fill("{a} {b} {c} {", &[("a", "{b}"), ("b", "2")]);
    assert_eq!(filled, "{b} 2 {c} {");
}

#[test]
fn data_leave_the_browser_only_with_consent() {
    assert!(!study(json!({})).asks_consent());
    assert!(study(json!({"delivery": {"to": "server"}})).asks_consent());
}

fn counterbalanced(id: &str) -> Study {
    study(json!({"id": id, "counterbalance_keys": true, "conditions": ["a", "b", "c", "d"]}))
}

/// A change here would swap a participant's keys between their two sessions.
#[test]
fn draws_are_the_same_in_every_release() {
    let study = counterbalanced("pinned");
    let people = || (1..=16).map(|n| format!("p{n}"));
    let swaps: String = people().map(|p| if study.swaps_keys(&p) { 'x' } else { '.' }).collect();
    let conditions: String = people().map(|p| study.condition(&p, None).to_owned()).collect();
    assert_eq!((swaps.as_str(), conditions.as_str()), ("x.x.xx.xxx.xx..x", "dadbadacddddcbcc"));
}

#[test]
fn keys_and_conditions_are_dealt_fairly_and_independently() {
    let (study, other) = (counterbalanced("one"), counterbalanced("two"));
    let styles: [fn(u32) -> String; 3] =
        [|n| n.to_string(), |n| format!("P{:05}", 2 * n), |n| format!("5f3a9c{n:018x}")];
    for name in styles {
        let mut cells = [0.0_f64; 16];
        for person in (0..16_000).map(name) {
            let condition = usize::from(study.condition(&person, None).as_bytes()[0] - b'a');
            let [here, there] = [&study, &other].map(|s| usize::from(s.swaps_keys(&person)));
            cells[4 * condition + 2 * here + there] += 1.0;
        }
        let chi_square: f64 = cells.iter().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
        // The 99.9th percentile at 15 degrees of freedom.
        assert!(chi_square < 37.7, "{chi_square} for identifiers like {}", name(1));
    }
}

#[test]
fn a_link_can_name_only_a_condition_of_the_study() {
    let study = counterbalanced("one");
    assert_eq!(study.condition("p1", Some("c")), "c");
    assert_eq!(study.condition("p1", Some("z")), study.condition("p1", None));
    assert_eq!(Study::default().condition("p1", Some("c")), "");
}

#[test]
fn the_reference_has_every_key() {
    let mut known = keys(&serde_json::from_str(EVERY_KEY).unwrap(), "");
    known.extend(keys(&json!(StudyFile::default()), ""));
    let parameters = link::PARTICIPANT_PARAMETERS.into_iter().chain([link::DESIGN_PARAMETER]);
    for key in known.iter().map(String::as_str).chain(parameters) {
        assert!(REFERENCE.contains(&format!("`{key}`")), "docs/study-file.md lacks {key}");
    }
}

/// The study and a part each list the keys about trials.
#[test]
fn a_part_can_override_every_key_about_trials() {
    let mut keys = json!(Study::from_json(EVERY_KEY).unwrap().common_part());
    keys["name"] = "own".into();
    let mut file = json!({"parts": [keys]});
    file["parts"][0]["factors"] = json!({});
    let study = Study::from_json(&file.to_string()).unwrap();
    assert_eq!(json!(study.design().parts()[0]), keys);
}

#[test]
fn the_examples_in_the_reference_are_valid() {
    let examples: Vec<_> = REFERENCE.split("```json").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        Study::from_json(example.split_once("```").unwrap().0).unwrap();
    }
}

/// Many damaged copies of `original`.
fn damaged(original: &str) -> impl Iterator<Item = String> {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let copies = (0..4000).map(move |_| crate::support::mutate(original.as_bytes(), &mut rng));
    copies.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// Whatever is accepted must be usable, and must save as itself.
fn check_outcome(outcome: Result<Study, StudyError>) {
    match outcome {
        Ok(study) => {
            assert!((1..=7200).contains(&study.session_length()));
            assert_ne!(study.keys_of("p")[0], study.keys_of("p")[1]);
            assert_eq!(Study::from_json(&study.to_json()).unwrap(), study);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

#[test]
fn a_damaged_file_is_refused_or_valid() {
    for file in damaged(EVERY_KEY).chain(damaged(PARTS)) {
        check_outcome(Study::from_json(&file));
    }
}

#[test]
fn a_damaged_link_is_refused_or_valid() {
    for design in damaged(&link::encode(EVERY_KEY)) {
        check_outcome(link::decode(&design).and_then(|json| Study::from_json(&json)));
    }
}
