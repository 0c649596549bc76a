//! No byte of a shared file holds an identifier, a file's name, a link's value, a reply or a note.

use std::collections::BTreeSet;

use cohort::Flag;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::*;

/// Every secret has this in it.
const SECRET: &str = "zqx";
const STUDY: &str = r#"{"id": "s", "blocks": 3, "angles": 12, "parts": [{"name": "a"}, {"name": "b"}],
    "link_parameters": ["site"], "questions": [{"name": "remarks", "text": "Any remarks?", "type": "text"}]}"#;

struct Secrets(ChaCha8Rng);

impl Secrets {
    /// A new one. They are in no order.
    fn next(&mut self) -> String {
        let [first, last] = [(); 2].map(|()| char::from(self.0.random_range(b'g'..=b'z')));
        let middle =
            String::from_iter((0..4).map(|_| char::from(self.0.random_range(b'g'..=b'z'))));
        format!("{first}{middle}{SECRET}{last}")
    }

    fn trial_file(&mut self, participant: &str, seed: u64) -> String {
        let mut file = with(&run_of(STUDY, "p", &observer(20.0), seed), "participant", participant);
        for column in ["prolific_study", "prolific_session", "link_site", "remarks", "handedness"] {
            file = with(&file, column, &self.next());
        }
        file
    }

    /// Another tool's table of two sessions, which are named by a recruiter's codes.
    fn other_table(&mut self, participant: &str, seed: u64) -> String {
        let mut table = Table::with("SESSION_ID,email,input").seeded(seed);
        let rest = format!("{},{}", self.next(), self.next());
        for _ in 0..2 {
            table.runs(0..1, 20.0, &format!("{},{rest}", self.next()));
        }
        let typed = format!("{participant},0,{},,,\n", self.next());
        with(&table.csv, "participant", participant).replace("participant,angle_deg", "who,ori")
            + &typed
    }
}

/// A study with a secret wherever a user can put one. `seed` fixes the answers and the choices, and
/// `secrets` nothing else.
fn study(seed: u64, secrets: u64) -> Analysis {
    let (rng, mut secrets) = (&mut rng(seed), Secrets(rng(secrets)));
    let ids = [(); 8].map(|()| secrets.next());
    let mut texts =
        Vec::from_iter([0, 1, 2, 3, 4, 4].map(|at| secrets.trial_file(&ids[at], rng.random())));
    texts.extend(ids[5..].iter().map(|id| secrets.other_table(id, rng.random())));
    texts.push(
        Table::with("x")
            .seeded(seed)
            .runs(0..1, 9.0, "")
            .csv
            .replace("participant,angle_deg", "x0,direction"),
    );
    texts.push(format!("participant,angle_deg,response\n{0},{0},convex\n", secrets.next()));
    let mut analysis = Analysis::named(
        texts.iter().map(|text| (format!("{}/{}.csv", secrets.next(), secrets.next()), text)),
    );

    let filter = json!([{"column": "who", "is_not": [secrets.next()]}]);
    let keys = json!({"participant": "who", "session": "SESSION_ID", "facts": ["email", "input"], "filter": filter});
    analysis.map(mapping_of("ori", keys)).map(mapping_of("direction", json!({})));
    let status = |at| if at == 3 { "RETURNED" } else { "APPROVED" };
    let row = |(at, id)| format!("{id},{},{},{}\n", status(at), 20 + 3 * at, secrets.next());
    let people = String::from_iter(ids.iter().enumerate().map(row));
    analysis.people(&secrets.next(), format!("Participant id,Status,Age,Town\n{people}"));

    analysis.exclude(&format!("{}=sat beside {} and {}", ids[0], ids[1], secrets.next()));
    analysis.exclude(&format!("{} (b)={}", ids[2], secrets.next()));
    if rng.random() {
        analysis.erase(&ids[1]);
    }
    let formulas =
        ["bias ~ part", "bias ~ session", "strength ~ age", "bias ~ side", "bias ~ town2"];
    if let Some(formula) = formulas.choose(rng).filter(|_| rng.random_bool(0.8)) {
        analysis.modelling(formula);
    }
    analysis.choices.exclude_flagged.extend(rng.random::<bool>().then_some(Flag::HighLapse));
    analysis.choices.figures.of_participants = rng.random_bool(0.3);
    analysis.order("email", &[&secrets.next()]);
    analysis
}

#[track_caller]
fn assert_hides(files: &Files, secret: &str) {
    for (path, text) in files {
        let found = text
            .find(secret)
            .map(|at| &text[text.floor_char_boundary(at.saturating_sub(200))..at + secret.len()]);
        assert!(found.is_none() && !path.contains(secret), "{path}: {found:?}");
    }
}

/// Any trace of a secret would make the two differ, even its hash or its place in the alphabet.
#[test]
fn shared_files_are_the_very_same_whatever_the_secrets_are() {
    for seed in 0..seeds(5) {
        let [one, other] = [100, 200].map(|secrets| shared_files(&study(seed, seed + secrets)));
        assert_hides(&one, SECRET);
        assert!(one.keys().eq(other.keys()), "seed {seed}");
        for (path, text) in &one {
            let differing = text.lines().zip(other[path].lines()).find(|(a, b)| a != b);
            assert!(*text == other[path], "seed {seed}, {path}: {differing:#?}");
        }
        assert!(
            ["svg", "pdf", "html", "R"]
                .iter()
                .all(|kind| one.keys().any(|path| path.ends_with(kind)))
        );
    }
}

#[test]
fn runs_and_times_of_day_are_not_shared() {
    let analysis = study(1, 1);
    let (sources, files) = (analysis.sources(), shared_files(&analysis));
    let batches = sources.iter().flat_map(|own| &own.tables).flat_map(|table| &table.batches);
    let runs = batches.map(|batch| &batch.key.run).filter(|run| !run.is_empty());
    runs.for_each(|run| assert_hides(&files, run));
    assert_hides(&files, "unix_time");
}

#[test]
fn keeping_identifiers_lifts_the_rule_for_them_alone() {
    let mut analysis = study(2, 2);
    analysis.choices.keep_identifiers = true;
    let (cohort, mut files) = (analysis.cohort(), shared_files(&analysis));
    let named =
        cohort.participants.iter().filter(|one| matches!(one.person, cohort::Person::Named { .. }));
    for participant in named {
        assert!(data_files(&files).any(|(_, text)| text.contains(&participant.name)));
        let hide = |text: String| text.replace(&participant.name, "");
        files = files.into_iter().map(|(path, text)| (hide(path), hide(text))).collect();
    }
    assert_hides(&files, SECRET);
}

#[test]
fn a_column_is_shared_once_it_is_modelled_or_ticked() {
    let columns = |analysis: &Analysis| {
        let files = dataset_of(analysis);
        let all = BTreeSet::from_iter(
            data_files(&files).flat_map(|(_, text)| table(text).remove(0).into_keys()),
        );
        ["age", "remarks", "town"].map(|name| all.contains(name))
    };
    let mut analysis = study(3, 3);
    assert_eq!(columns(analysis.modelling("bias ~ part")), [false; 3]);
    analysis.choices.share = vec!["Remarks".into()];
    assert_eq!(columns(analysis.modelling("bias ~ age")), [true, true, false]);
}

#[test]
fn the_private_files_are_the_key() {
    let files = export_of(&study(4, 4));
    for path in ["observers.csv", "priors.csv", "rows.csv", "fit.json", "analysis.json"] {
        assert!(files[path].contains(SECRET), "{path}");
    }
}

#[test]
fn completion_codes_are_hidden_wherever_the_study_s_texts_repeat_them() {
    let url = "https://recruiter.example/done?cc=LINKCODE&x=1";
    let mut analysis = Analysis::of([short_run("p", 1)]);
    analysis.choices.study = Some(json!({
        "blocks": 8,
        "completion": [{"code": "TYPEDCODE"}, {"url": url}],
        "delivery": {"to": "datapipe", "experiment_id": "PIPEID"},
        "debrief": format!("Thanks. Go to {url}."),
        "text": {"any": "Type TYPEDCODE."},
        "parts": [{"name": "one", "instructions": "Your code is LINKCODE."}],
    }));
    let files = shared_files(&analysis);
    for secret in ["TYPEDCODE", "LINKCODE", "PIPEID", "recruiter.example"] {
        assert_hides(&files, secret);
    }
    assert!(files["dataset/analysis.json"].contains("Your code is …."));
}
