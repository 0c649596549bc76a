//! The schedule, the stimulus and the run.

use std::collections::HashMap;
use std::hash::Hash;

use experiment::trial_file::{Scope, Unit};
use experiment::{
    Angle, Angles, Answer, Cause, Cell, Entry, Event, Header, Image, KeyCheck, LOG_VERSION,
    Position, Presentation, Renderer, ReplayError, Route, Run, Schedule, Shape, Step, Stimulus,
    Study, TableWriter, Trial, json, trial_file, unguarded,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::sessions::column;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2009), failure_persistence: None, ..Config::default() }
}

/// How many kinds there are, if each occurs `times` times.
pub fn kinds<T: Hash + Eq>(items: impl IntoIterator<Item = T>, times: usize) -> Option<usize> {
    let mut counts = HashMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.values().all(|&count| count == times).then_some(counts.len())
}

pub fn whole(angle: Angle) -> u32 {
    angle.degrees() as u32
}

fn grey(image: &Image, x: f64, y_up: f64) -> u8 {
    let middle = image.side as f64 / 2.0;
    image.pixels[(middle - y_up) as usize * image.side + (middle + x) as usize][0]
}

/// The event with which someone goes on. `whim` makes some of them interrupt or stop.
pub fn react(step: Step, whim: u8) -> Option<Event> {
    Some(match step {
        Step::Finished => return None,
        _ if whim == 0 => Event::Opened,
        Step::Trial { .. } if whim == 1 => Event::Interrupted(Cause::Hidden),
        Step::Break | Step::Paused if whim < 5 => Event::Stopped,
        Step::Begin { session, .. } => Event::Began(session),
        Step::ScreenCheck => Event::ScreenChecked(experiment::ScreenCheck::Passed),
        Step::KeyCheck => Event::KeysChecked(KeyCheck::Passed),
        Step::Plan => Event::Planned(None),
        Step::Questions => Event::Responded(Vec::new()),
        Step::Baseline(_) => Event::BaselineMeasured(Some(12.0)),
        Step::Trial(shown) => {
            let (part, response) =
                (&Study::default().design().parts()[0].clone(), Shape::ALL[usize::from(whim % 2)]);
            Event::Answered(Answer::simulated(&shown, part, response, 512.345_678))
        }
        _ => Event::Continued,
    })
}

/// A run of `study` in which nothing has happened.
pub fn new_run(study: &str) -> Run {
    let header = Header { version: LOG_VERSION, seed: 7, study: study.into(), ..Header::default() };
    Run::new(header, Study::from_json(study).unwrap())
}

/// The run with this stored header, which holds its study as those of earlier releases do.
pub fn from_header(header: &str) -> Run {
    let header = Header::from_stored(header).unwrap();
    let study = Study::from_stored(&header.study).unwrap();
    Run::new(header, study)
}

/// A finished run and its stored entries. `after_each` may add an event of its own.
pub fn conduct(
    study: &str,
    whims: &[u8],
    mut after_each: impl FnMut(&Run) -> Option<Event>,
) -> (Run, Vec<String>) {
    let mut run = new_run(study);
    let (mut log, mut whims) = (Vec::new(), whims.iter().copied());
    while let Some(event) =
        after_each(&run).or_else(|| react(run.step(), whims.next().unwrap_or(9)))
    {
        let entry = Entry(1e3 * log.len() as f64, event);
        run.apply(&entry).unwrap();
        log.push(json::to_string(&entry));
    }
    (run, log)
}

/// Each has two sessions, as long as each other.
const STUDIES: [&str; 6] = [
    r#"{"blocks": 3, "angles": 6, "consent": "x"}"#,
    r#"{"adaptive": {"trials": 21}}"#,
    r#"{"blocks": 1, "angles": 14, "catch_trials": 1, "order": "counterbalanced",
        "parts": [{"name": "a", "instructions": "Lean."}, {"name": "b", "adaptive": {"trials": 9}}]}"#,
    r#"{"blocks": 2, "angles": [10, 50, 190, 230], "order": "interleaved",
        "parts": [{"name": "a"}, {"name": "b", "blocks": 1}, {"name": "c", "adaptive": {"trials": 9}}]}"#,
    r#"{"blocks": 1, "angles": 6, "parts": [{"name": "a"}, {"name": "b", "feedback": {"baseline": "a"}}],
        "questions": ["age", {"name": "q", "text": "?", "type": "text", "when": "after"}]}"#,
    r#"{"blocks": 2, "angles": 6, "catch_trials": 1, "stimulus": {"scene": {"light_deg": [-22.5, 100.0004]}},
        "parts": [{"name": "a"}, {"name": "b", "adaptive": {"trials": 9}}, {"name": "c", "stimulus": {"scene": null}}]}"#,
];

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_session_is_balanced(seed: u32, session in 1..=10_u32, angles in prop::sample::select(vec![4, 6, 36, 72])) {
        let blocks: Vec<_> = (0..16).map(|i| Schedule::new(seed, session, 0, &Angles::Even(angles)).block(i)).collect();
        for block in &blocks {
            prop_assert_eq!(kinds(block.iter().map(|t| whole(t.light)), 1), Some(angles as usize));
            prop_assert_eq!(kinds(block.iter().map(|t| whole(t.angle())), 1), Some(angles as usize));
        }
        let cells = blocks.iter().flatten().map(|t| (whole(t.light), t.position, t.configuration()));
        prop_assert_eq!(kinds(cells, 2), Some(8 * angles as usize));
    }

    #[test]
    fn an_adaptive_batch_shows_each_axis_both_ways(seed: u32, axes in [0..36_u32, 0..36, 0..36, 0..36]) {
        let axes = axes.map(|step| Angle::from_degrees(f64::from(10 * step)));
        let batch = Schedule::new(seed, 1, 0, &Angles::Even(36)).batch(3, Some(axes), None, 4);
        let mut shown: Vec<_> = batch.iter().map(|trial| whole(trial.angle())).collect();
        let mut wanted: Vec<_> = axes.iter().flat_map(|&a| [whole(a), whole(a.opposite())]).collect();
        shown.sort_unstable();
        wanted.sort_unstable();
        prop_assert_eq!(shown, wanted);
    }

    #[test]
    fn a_dent_is_a_bump_lit_from_the_other_side(degrees in 0..360_u32, scale in 9.0..50.0, corner in 0..4_usize) {
        let renderer = Renderer::new(&Stimulus::default(), scale);
        let (light, position) = (Angle::from_degrees(degrees.into()), Position::ALL[corner]);
        let dent = Trial::new(light, position, Shape::Concave);
        let bump = Trial::new(light.opposite(), position, Shape::Convex);
        prop_assert!(renderer.trial(&dent) == renderer.trial(&bump));
    }

    #[test]
    fn interruptions_change_neither_the_order_nor_the_count(
        study in prop::sample::select(&STUDIES[..]),
        whims in prop::collection::vec(0..10_u8, 0..200),
    ) {
        let trials = |run: &Run| run.answers().iter().map(|row| row.answer.trial).collect::<Vec<_>>();
        let (run, log) = conduct(study, &whims, |_| None);
        prop_assert_eq!(trials(&run), trials(&conduct(study, &[], |_| None).0));
        prop_assert_eq!(run.answers().len() as u32, 2 * run.study().session_length());

        let mut resumed = from_header(&json::to_string(run.header()));
        resumed.replay(&log).unwrap();
        prop_assert_eq!(trial_file::write(&resumed), trial_file::write(&run));
    }

    #[test]
    fn each_column_keeps_one_value_over_its_scope(
        study in prop::sample::select(&STUDIES[..]),
        whims in prop::collection::vec(0..10_u8, 0..60),
    ) {
        let file = trial_file::write(&conduct(study, &whims, |_| None).0);
        let (sessions, parts) = (column(&file, "session"), column(&file, "part"));
        for declared in trial_file::COLUMNS.iter().filter(|declared| file.contains(declared.name)) {
            let mut values = HashMap::new();
            for (row, cell) in column(&file, declared.name).into_iter().enumerate() {
                let is_number = cell.is_empty() || cell.parse::<f64>().is_ok();
                prop_assert!(is_number || declared.unit == Unit::Label, "{}", declared.name);
                let stretch = match declared.scope {
                    Scope::Trial => continue,
                    Scope::Part => [&*sessions[row], &parts[row]],
                    Scope::Session => [&*sessions[row], ""],
                    Scope::Person => ["", ""],
                };
                let first = values.entry(stretch).or_insert(cell.clone());
                prop_assert_eq!(&*first, &cell, "{}", declared.name);
            }
        }
    }

    #[test]
    fn parcels_hold_each_answer_once_however_late_they_arrive(
        study in prop::sample::select(&STUDIES[..]),
        route in prop::sample::select(vec![Route::Server, Route::DataPipe, Route::Jatos]),
        whims in prop::collection::vec(0..10_u8, 0..200),
        delay in 1..60_usize,
    ) {
        let (mut sent, mut tries, mut first_try) = (Vec::new(), 0, None);
        let (run, _) = conduct(study, &whims, |run| {
            let parcel = run.outbox().due(route)?;
            assert_eq!(*first_try.get_or_insert(parcel.clone()), parcel, "a retry is the same parcel");
            tries += 1;
            (tries % delay == 0 || run.step() == Step::Finished).then(|| {
                let rows = &run.answers_in(parcel.session)[parcel.answers];
                sent.extend_from_slice(rows);
                first_try = None;
                Event::Delivered(parcel.number)
            })
        });
        prop_assert_eq!(sent, run.answers());
    }

    #[test]
    fn any_text_survives_a_table_and_is_no_formula(texts in prop::collection::vec("[-=+@'\",;\r\n\té1 ]{0,5}", 2..5)) {
        let mut table = TableWriter::new(texts.iter().map(|_| "name"));
        table.row(texts.iter().map(|text| Cell::Text(text)));
        let file = table.finish();
        let row = csv::Reader::from_reader(file.as_bytes()).records().next().unwrap().unwrap();
        prop_assert!(!row.iter().any(|cell| cell.starts_with(['=', '+', '-', '@', '\t', '\r'])));
        prop_assert_eq!(row.iter().map(unguarded).collect::<Vec<_>>(), texts);
    }
}

#[test]
fn light_from_120_degrees_brightens_a_bumps_upper_left() {
    let renderer = Renderer::new(&Stimulus::default(), 40.0);
    let light = Angle::from_degrees(120.0);
    let image = renderer.trial(&Trial::new(light, Position::TopRight, Shape::Convex));
    // Centres are 5.6° out on the diagonals, and the cross 0.7° beyond the marked disc's rim.
    let (centre, cross) = (158.0, 238.0);
    let lit = |x, y| grey(&image, x - 30.0, y + 52.0) > grey(&image, x + 30.0, y - 52.0) + 60;
    assert!(lit(centre, centre) && lit(-centre, -centre));
    assert!(!lit(-centre, centre) && !lit(centre, -centre));
    assert!(grey(&image, centre - 60.0, centre) > grey(&image, centre + 60.0, centre));
    assert_eq!([grey(&image, cross, cross), grey(&image, cross, -cross)], [0, 137]);
}

#[test]
fn shading_is_lambertian_in_linear_light() {
    let image = Renderer::new(&Stimulus::default(), 100.0).disc(Shape::Convex, Angle::UP);
    // Just inside the top rim, the normal is 30° from the light: 0.25 × 0.870 / 0.515 of white.
    assert_eq!(grey(&image, 0.0, 169.0), 174);
    assert!(grey(&image, 0.0, 0.5).abs_diff(137) <= 1);
    // The rim's pixels lie between the disc and the surround.
    let rim = (0..image.side / 2).map(|x| grey(&image, x as f64, -150.0));
    assert!(rim.filter(|level| (60..130).contains(level)).count() > 0);
}

#[test]
fn an_event_out_of_turn_changes_nothing() {
    let mut run = Run::new(Header::default(), Study::from_json(STUDIES[0]).unwrap());
    assert!(run.apply(&Entry(0.0, Event::Began(1))).is_err());
    assert_eq!(run.step(), Step::Consent);
}

/// A browser stored this log. Its trials also pin the schedule's draws.
#[test]
fn a_version_1_log_resumes() {
    let log = include_str!("../../../../tests/fixtures/run-log-v1.jsonl");
    let (header, entries) = log.split_once('\n').unwrap();
    let mut run = from_header(header);
    for entry in entries.lines() {
        if let Entry(_, Event::Answered(answer)) = json::from_str(entry).unwrap() {
            let Step::Trial(Presentation { trial, blank_ms, .. }) = run.step() else {
                panic!("{entry}")
            };
            assert_eq!((trial, blank_ms), (answer.trial, answer.blank_asked_ms));
        }
        run.replay(&[entry.into()]).unwrap();
    }
    assert_eq!(run.answers().len(), 8);
    assert!(matches!(run.step(), Step::Begin { session: 2, .. }));

    let newer = header.replace(r#""version":1"#, &format!(r#""version":{}"#, LOG_VERSION + 1));
    assert!(matches!(Header::from_stored(&newer), Err(ReplayError::Newer)));
}
