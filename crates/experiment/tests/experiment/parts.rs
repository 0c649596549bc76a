//! Studies with parts, from the study file to the trial file.

use std::collections::{HashMap, HashSet};

use experiment::{
    Answer, Entry, Event, Header, KeyCheck, LOG_VERSION, Route, Run, SessionLink, Shape, Step,
    Study, trial_file,
};
use serde_json::{Value, json};

const PARTS: &str = include_str!("../../../../tests/fixtures/study-parts.json");

type Row = HashMap<String, String>;

fn study(file: Value) -> Study {
    Study::from_json(&file.to_string()).unwrap()
}

fn link(condition: &str, parameters: &[(&str, &str)]) -> SessionLink {
    let parameters = parameters.iter().map(|&(name, value)| (name.into(), value.into()));
    SessionLink { condition: condition.into(), parameters: parameters.collect() }
}

/// Plays every session by `link`. `react` sees each step first, and may answer it.
fn play(study: Study, link: SessionLink, mut react: impl FnMut(&Run) -> Option<Event>) -> Run {
    let mut run = Run::new(Header { version: LOG_VERSION, seed: 3, ..Header::default() }, study);
    loop {
        let usual = match run.step() {
            Step::Finished => return run,
            Step::Begin { session, .. } => Event::Entered(session, link.clone()),
            Step::Questions => Event::Responded(
                run.questions_due().map(|q| (q.name().into(), "-2".into())).collect(),
            ),
            Step::ScreenCheck => Event::ScreenChecked(experiment::ScreenCheck::Passed),
            Step::KeyCheck => Event::KeysChecked(KeyCheck::Passed),
            Step::Baseline(_) => Event::BaselineMeasured(Some(10.0)),
            Step::Plan => Event::Planned(None),
            Step::Trial(shown) => {
                Event::Answered(Answer::simulated(&shown, run.part(), Shape::Convex, 900.0))
            }
            _ => Event::Continued,
        };
        let event = react(&run).unwrap_or(usual);
        run.apply(&Entry(0.0, event)).unwrap();
    }
}

fn rows(run: &Run) -> Vec<Row> {
    let file = trial_file::write(run);
    csv::Reader::from_reader(file.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The values of `column`, each with how often it occurs in a row.
fn stretches<'a>(rows: &'a [Row], column: &str) -> Vec<(&'a str, usize)> {
    let same = rows.chunk_by(|a, b| a[column] == b[column]);
    same.map(|stretch| (stretch[0][column].as_str(), stretch.len())).collect()
}

fn played(condition: &str) -> Vec<Row> {
    rows(&play(Study::from_json(PARTS).unwrap(), link(condition, &[("site", "=York")]), |_| None))
}

#[test]
fn a_part_is_done_only_in_its_sessions_and_conditions() {
    let (trained, control) = (played("trained"), played("control"));
    let [pre, training, post] = [("pre", 36), ("training", 36), ("post", 8)];
    assert_eq!(stretches(&trained, "part"), [pre, training, post, pre, post]);
    assert_eq!(stretches(&control, "part"), [pre, post, pre, post]);
    assert_eq!(stretches(&trained, "planned_trials"), [("80", 80), ("44", 44)]);
    assert_eq!(stretches(&control[..44], "block"), [("1", 18), ("2", 18), ("3", 4), ("4", 4)]);
    assert_eq!((&*control[40]["part_number"], &*control[40]["part_order"]), ("3", "2"));
}

#[test]
fn each_row_has_its_own_parts_values() {
    let rows = played("trained");
    let values = |row: usize| {
        ["phase", "factor_contrast", "contrast", "disc_deg", "mask_asked_ms", "cue_ms", "link_site"]
            .map(|column| rows[row][column].as_str())
    };
    assert_eq!(values(0), ["pre", "-1", "1", "3", "100", "200", "'=York"]);
    assert_eq!(values(36), ["training", "", "0.5", "3", "100", "200", "'=York"]);
    assert_eq!(values(72), ["", "", "1", "3", "", "200", "'=York"]);
    assert_eq!(rows[0]["factors"], "phase factor_contrast");
    let angles: HashSet<&str> = rows[72..76].iter().map(|row| &*row["angle_deg"]).collect();
    assert_eq!(angles, ["45", "100", "225", "280"].into());
}

#[test]
fn each_block_has_every_angle_and_balanced_catch_trials_without_one() {
    for block in played("trained")[..72].chunks(18) {
        let (catches, shaded): (Vec<_>, Vec<_>) =
            block.iter().partition(|row| row["trial_kind"] == "catch");
        let angles: HashSet<_> = shaded
            .iter()
            .map(|row| (row["angle_deg"].parse::<f64>().unwrap() / 22.5).to_string())
            .collect();
        assert_eq!(angles, (0..16).map(|step| step.to_string()).collect());
        assert_ne!(catches[0]["marked_shape"], catches[1]["marked_shape"]);
        assert!(
            catches
                .iter()
                .all(|row| row["angle_deg"].is_empty() && row["feedback_shape"].is_empty())
        );
    }
}

#[test]
fn feedback_follows_the_shifted_baseline_or_a_fixed_light() {
    let rows = played("trained");
    assert_eq!(stretches(&rows[..80], "feedback_bias_deg"), [("", 36), ("40", 36), ("-20", 8)]);
    for row in rows[36..80].iter().filter(|row| row["trial_kind"] == "shaded") {
        let [angle, bias] =
            ["angle_deg", "feedback_bias_deg"].map(|c| row[c].parse::<f64>().unwrap());
        let lit = (angle - 90.0 - bias).to_radians().cos() > 0.0;
        assert_eq!(row["feedback_shape"], if lit { "convex" } else { "concave" });
    }
    assert_eq!((&*rows[36]["baseline_bias_deg"], &*rows[36]["baseline_clear"]), ("10", "1"));
}

#[test]
fn a_baseline_without_a_direction_counts_as_straight_above_and_is_marked() {
    let unclear =
        |run: &Run| (run.step() == Step::Baseline(0)).then_some(Event::BaselineMeasured(None));
    let rows = rows(&play(Study::from_json(PARTS).unwrap(), link("trained", &[]), unclear));
    let recorded =
        ["baseline_bias_deg", "baseline_clear", "feedback_bias_deg"].map(|c| &*rows[36][c]);
    assert_eq!(recorded, ["0", "0", "30"]);
}

#[test]
fn replies_after_the_trials_go_on_the_last_row_only() {
    let rows = played("control");
    assert_eq!(stretches(&rows, "glasses"), [("-2", 88)]);
    assert_eq!(stretches(&rows, "question_response"), [("", 87), ("-2", 1)]);
    assert_eq!(stretches(&rows, "response"), [("convex", 88)]);
}

#[test]
fn every_trial_is_sent_before_the_closing_questions_and_the_last_again_with_the_replies() {
    let file = json!({"sessions": 1, "adaptive": {"trials": 200, "target_deg": 9},
        "questions": [{"name": "q", "text": "?", "type": "text", "when": "after"}]});
    for trials in [72, 80] {
        let mut sent = Vec::new();
        let run = play(study(file.clone()), link("", &[]), |run| {
            if let Some(parcel) = run.outbox().due(Route::DataPipe) {
                sent.push((run.step(), parcel.answers, parcel.finished));
                return Some(Event::Delivered(parcel.number));
            }
            (run.step() == Step::Plan && run.answers().len() == trials).then_some(Event::Converged)
        });
        assert_eq!(sent, [(Step::Questions, 0..trials, false)]);
        let last = run.outbox().due(Route::DataPipe).unwrap();
        assert_eq!((last.answers, last.finished), (trials - 1..trials, true));
        assert_eq!(rows(&run)[trials - 1]["q"], "-2");
    }
}

#[test]
fn a_part_that_converges_gives_way_to_the_next() {
    let file =
        json!({"sessions": 1, "adaptive": {"trials": 80}, "parts": [{"name": "a"}, {"name": "b"}]});
    for stop_at in [16, 72] {
        let mut screens = Vec::new();
        let run = play(study(file.clone()), link("", &[]), |run| {
            screens
                .extend(Some(run.step()).filter(|step| [Step::Break, Step::Part].contains(step)));
            let due = run.part().name == "a" && run.answers().len() == stop_at;
            (due && run.step() == Step::Plan).then_some(Event::Converged)
        });
        assert_eq!(stretches(&rows(&run), "block"), [("1", stop_at), ("2", 72), ("3", 8)]);
        assert_eq!(screens, [Step::Break, Step::Part, Step::Break]);
    }
}

#[test]
fn a_parts_instructions_hold_from_its_start_to_its_end() {
    let mut starts = Vec::new();
    play(Study::from_json(PARTS).unwrap(), link("trained", &[]), |run| {
        if run.step() == Step::Part && run.session() == 1 {
            starts.push((run.answers().len(), run.part_place(), run.instructions().concat()));
        }
        None
    });
    assert_eq!(starts, [(36, (2, 3), "Watch the side view.".into()), (72, (3, 3), String::new())]);
}

fn named_parts(count: usize, order: &str) -> Study {
    let parts: Vec<Value> = (0..count).map(|n| json!({"name": format!("p{n}")})).collect();
    study(json!({"sessions": 1, "blocks": 2, "angles": 6, "order": order, "parts": parts}))
}

#[test]
fn counterbalancing_puts_each_part_in_each_place_and_after_each_other_equally() {
    for count in 2..=7 {
        let study = named_parts(count, "counterbalanced");
        let (mut places, mut successions) = (HashMap::new(), HashMap::new());
        for order in 0..study.design().orders() {
            let sequence = study.design().sequence(1, "", order);
            sequence
                .iter()
                .enumerate()
                .for_each(|(at, &part)| *places.entry((at, part)).or_insert(0) += 1);
            sequence
                .windows(2)
                .for_each(|pair| *successions.entry((pair[0], pair[1])).or_insert(0) += 1);
        }
        assert_eq!((places.len(), successions.len()), (count * count, count * (count - 1)));
        assert!(places.values().chain(successions.values()).all(|&times| times == 1 + count % 2));
    }
}

#[test]
fn the_link_or_else_the_identifier_chooses_the_order() {
    let study = named_parts(3, "counterbalanced");
    let rows = rows(&play(study.clone(), link("", &[("order", "2")]), |_| None));
    assert_eq!(stretches(&rows, "part"), [("p1", 12), ("p2", 12), ("p0", 12)]);
    assert_eq!(rows[0]["order"], "2");
    let mut people = [0; 6];
    (0..6000).for_each(|n| people[study.order_of(&format!("p{n}")) as usize] += 1);
    assert!(people.iter().all(|count| (900..1100).contains(count)), "{people:?}");
}

#[test]
fn interleaved_parts_share_each_block() {
    let rows = rows(&play(named_parts(3, "interleaved"), link("", &[]), |_| None));
    assert_eq!(stretches(&rows, "block"), [("1", 18), ("2", 18)]);
    let cells: HashSet<_> =
        rows.iter().map(|r| (&r["block"], &r["part"], &r["angle_deg"])).collect();
    assert_eq!(cells.len(), 36);
    assert!(stretches(&rows, "part").len() > 15);
}

#[test]
fn a_design_that_cannot_work_is_refused_with_its_cause() {
    let trained = json!({"name": "b", "feedback": {"baseline": "a"}});
    for (file, cause) in [
        (json!({"angles": [0, 90, 180, 260]}), "each angle and its opposite once, not \"90\""),
        (json!({"mask_ms": 100}), "`viewing_ms` must be given, for a mask"),
        (json!({"cue_ms": 100, "stimulus": {"layout": "one"}}), "one figure has no cross"),
        (json!({"feedback": {"shift_deg": 30}}), "either `bias_deg`, or `baseline`"),
        (json!({"parts": [{}]}), "part 1: `name` must be 1 to 100 bytes"),
        (json!({"parts": [{"name": "a"}, {"name": "A"}]}), "part 2: `name` must be different"),
        (json!({"parts": [{"name": "a", "block": 2}]}), "`block`: a part has no such key"),
        (json!({"parts": [{"name": "a", "stimulus": {"contrst": 1}}]}), "unknown field `contrst`"),
        (json!({"parts": [{"name": "a", "conditions": ["x"]}]}), "among the study's conditions"),
        (json!({"parts": [{"name": "a", "factors": {"a b": "x"}}]}), "`factors` must be named by"),
        (json!({"parts": [{"name": "a", "sessions": [1]}]}), "no part is in session 2"),
        (json!({"blocks": 150, "parts": [{"name": "a"}, {"name": "b"}]}), "over 7200 trials"),
        (json!({"parts": [trained, {"name": "a"}]}), "that part to come earlier in session 1"),
        (json!({"order": "interleaved", "parts": [{"name": "a"}, trained]}), "needs a fixed order"),
        (
            json!({"questions": [{"name": "age", "text": "?", "type": "text"}]}),
            "none of the standard",
        ),
        (json!({"questions": [{"name": "q", "text": "?", "type": "choice"}]}), "2 to 30 in number"),
    ] {
        let refusal = Study::from_json(&file.to_string()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{file}: {refusal}");
    }
}
