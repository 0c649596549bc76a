//! Frames, zoom, roll and the two checks.

use experiment::{
    Answer, Calibration, Entry, Event, Header, KeyCheck, Refresh, Run, Screen, ScreenCheck,
    SessionLink, Shape, Step, Study, link, roll_deg, text, trial_file,
};
use serde_json::{Value, json};

const WINDOW: Screen = Screen {
    width: 1200.0,
    height: 800.0,
    pixel_ratio: 2.0,
    window_ratio: 1.0,
    pixels_per_degree: 38.0,
    scale: 1.0,
    full_screen: false,
};

fn study(mut file: Value) -> Study {
    (file["blocks"], file["angles"], file["practice_trials"]) = (json!(2), json!(4), json!(0));
    Study::from_json(&file.to_string()).unwrap()
}

/// A run that has entered session 1.
fn entered(file: Value) -> Run {
    let mut run = Run::new(Header::default(), study(file));
    log(&mut run, [Event::Entered(1, SessionLink::default())]);
    run
}

fn log<const N: usize>(run: &mut Run, events: [Event; N]) {
    events.into_iter().for_each(|event| run.apply(&Entry(0.0, event)).unwrap());
}

/// Gives so many answers, and returns the checks that came on the way.
fn play(run: &mut Run, answers: usize) -> Vec<Step> {
    let (goal, mut checks) = (run.answers().len() + answers, Vec::new());
    while run.answers().len() < goal {
        let step = run.step();
        checks.extend(matches!(step, Step::ScreenCheck | Step::KeyCheck).then_some(step));
        let event = match step {
            Step::Begin { session, .. } => Event::Entered(session, SessionLink::default()),
            Step::ScreenCheck if run.session() == 1 => Event::ScreenChecked(ScreenCheck::Fixed),
            Step::ScreenCheck => Event::ScreenChecked(ScreenCheck::Failed),
            Step::KeyCheck => Event::KeysChecked(KeyCheck::Passed),
            Step::Trial(shown) => {
                Event::Answered(Answer::simulated(&shown, run.part(), Shape::Convex, 500.0))
            }
            _ => Event::Continued,
        };
        log(run, [event]);
    }
    checks
}

fn column(run: &Run, name: &str) -> Vec<String> {
    let file = trial_file::write(run);
    let mut reader = csv::Reader::from_reader(file.as_bytes());
    let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
    reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
}

#[test]
fn the_screen_is_checked_in_each_session_and_either_check_can_be_off() {
    let mut run = entered(json!({}));
    assert_eq!(play(&mut run, 16), [Step::ScreenCheck, Step::KeyCheck, Step::KeyCheck].repeat(2));
    assert_eq!(column(&run, "screen_check"), [["fixed"; 8], ["failed"; 8]].concat());

    assert_eq!(play(&mut entered(json!({"check_keys": false})), 8), [Step::ScreenCheck]);
    let mut run = entered(json!({"check_keys": false, "check_screen": false}));
    assert_eq!(play(&mut run, 8), []);
    assert_eq!([column(&run, "screen_check"), column(&run, "key_check")], [[""; 8]; 2]);
}

#[test]
fn a_zoom_that_the_pixel_ratio_hides_spoils_a_calibration() {
    let mut run = entered(json!({"calibrate": true}));
    log(&mut run, [Event::Measured(WINDOW), Event::Calibrated(Some([80.0, 57.5]))]);
    for screen in [
        Screen { width: 900.0, window_ratio: 1.015, ..WINDOW },
        Screen { width: 960.0, window_ratio: 1.25, pixel_ratio: 2.5, ..WINDOW },
        Screen { width: 1043.0, window_ratio: 1.15, ..WINDOW },
        WINDOW,
    ] {
        log(&mut run, [Event::Measured(screen)]);
        play(&mut run, 1);
    }
    assert_eq!(column(&run, "calibrated"), ["1", "1", "0", "1"]);
}

#[test]
fn a_distance_is_kept_without_a_measured_screen() {
    let mut run = entered(json!({"calibrate": true}));
    log(&mut run, [Event::GaveDistance(42.5)]);
    play(&mut run, 1);
    assert_eq!(
        [column(&run, "viewing_distance_cm"), column(&run, "calibrated")],
        [["42.5"], ["0"]]
    );
}

#[test]
fn times_become_the_same_frames_whatever_the_clocks_noise() {
    for period_ms in [16.6, 1000.0 / 60.0, 16.72] {
        let mut refresh = Refresh::default();
        // One frame in ten is dropped.
        (0..40).for_each(|i| refresh.observe(period_ms * if i % 10 == 0 { 2.0 } else { 1.0 }));
        let frames =
            [1, 20, 25, 200, 500].map(|ms| (refresh.whole_frames_ms(ms) / period_ms).round());
        assert_eq!(frames, [1.0, 1.0, 2.0, 12.0, 30.0]);
        assert!(refresh.is_due(92.0, 100.0) && !refresh.is_due(91.0, 100.0));
    }
}

#[test]
fn roll_is_anticlockwise_in_the_pictures_own_frame() {
    for (beta, gamma, page_deg, expected) in [
        (90.0, 0.0, 0.0, Some(0.0)),
        (40.0, 0.0, 0.0, Some(0.0)),
        // Upright, with the top leaning 30° to the left, and then to the right.
        (60.0, -90.0, 0.0, Some(30.0)),
        (60.0, 90.0, 0.0, Some(-30.0)),
        // On its left side, with the page locked and then turned.
        (0.0, -90.0, 0.0, Some(90.0)),
        (0.0, -90.0, 90.0, Some(0.0)),
        (10.0, 90.0, -90.0, Some(10.0)),
        (5.0, -5.0, 0.0, None),
    ] {
        assert_eq!(roll_deg(beta, gamma, page_deg).map(f64::round), expected, "{beta}, {gamma}");
    }
}

#[test]
fn the_up_arrows_pad_is_on_top_for_everybody() {
    for [convex, concave] in [["ArrowUp", "ArrowDown"], ["ArrowDown", "ArrowUp"]] {
        let keys = json!({"convex": convex, "concave": concave});
        let study = study(json!({"keys": keys, "counterbalance_keys": true}));
        for person in ["p1", "p2", "p3", "p4", "p5", "p6"] {
            let [(shape, key), _] = study.pads_of(person);
            assert_eq!(key, "ArrowUp");
            assert_eq!(shape == Shape::Convex, study.keys_of(person)[0] == key);
        }
    }
}

#[test]
fn a_hosted_page_fails_in_the_studys_own_words() {
    let page = include_str!("../../../../index.html");
    let words: Value = link::PAGE_TEXTS.iter().map(|&key| (key, "<eigen>")).collect();
    let hosted = link::embed(page, &study(json!({ "text": words })));
    assert_eq!(hosted.matches(">&lt;eigen&gt;<").count(), link::PAGE_TEXTS.len());
    let minified = "<p data-text=failure.body role=alert>English</p>";
    let reworded = link::embed(minified, &study(json!({"text": {"failure.body": "eigen"}})));
    assert_eq!(reworded, minified.replace("English", "eigen"));
    for (_, english) in text::english().filter(|(key, _)| link::PAGE_TEXTS.contains(key)) {
        assert!(page.contains(english) && !hosted.contains(english), "{english}");
    }
}

#[test]
fn a_card_gives_the_pixels_in_a_degree() {
    assert!((Calibration::degree_by_card(204.0, 57.0) - 37.6).abs() < 0.01);
    assert!((Calibration::degree_by_card(408.0, 28.5) - 37.6).abs() < 0.01);
}
