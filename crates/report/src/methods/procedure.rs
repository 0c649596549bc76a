//! What participants saw and did on a trial.

use std::collections::BTreeSet;

use cohort::Cohort;
use cohort::words::series;
use fit::CatchTrials;

use super::sample::{Sample, span};
use crate::naming::{and, participants, sentence};

/// A clause about one part, if the files say enough for it.
type Clause = fn(&Sample) -> Option<String>;

pub fn sentences(everybody: &Sample) -> Vec<String> {
    let parts = everybody.parts();
    let clauses: [Clause; 7] = [display, task, angles, shading, scene, timing, feedback];
    let of_parts = clauses.into_iter().flat_map(|say| by_part(&parts, say));
    of_parts
        .chain([distance, checks, catch_trials].into_iter().filter_map(|say| say(everybody)))
        .collect()
}

/// What `say` says, once if it holds for every part, and otherwise with the parts named.
fn by_part(parts: &[Sample], say: Clause) -> Vec<String> {
    let mut said = Vec::<(String, Vec<String>)>::new();
    for part in parts {
        let Some(clause) = say(part) else { continue };
        let name = format!("“{}”", part.part);
        match said.iter_mut().find(|(known, _)| *known == clause) {
            Some((_, names)) => names.push(name),
            None => said.push((clause, vec![name])),
        }
    }
    let opening = |names: Vec<String>| {
        if names.len() < parts.len() { format!("in {}", and(names)) } else { String::new() }
    };
    said.into_iter().map(|(clause, names)| sentence(&opening(names), &clause)).collect()
}

fn is_alone(part: &Sample) -> bool {
    part.values("layout") == BTreeSet::from(["one"])
}

fn display(part: &Sample) -> Option<String> {
    let size = part.span("disc_deg")?;
    let [one, many] = match Vec::from_iter(part.values("figure"))[..] {
        // The first release had only this figure, and no column for it.
        [] | ["cap"] => ["a shaded disc", "shaded discs"],
        ["ramp"] => ["a disc with a linear luminance ramp", "discs with a linear luminance ramp"],
        ["honeycomb"] => ["a shaded honeycomb", "shaded honeycombs"],
        [_] => ["the experimenter’s own picture", "copies of the experimenter’s own picture"],
        _ => ["one of several shaded figures", "shaded figures of several kinds"],
    };
    let backdrop = if part.has("backdrop") { " in front of a picture" } else { "" };
    if is_alone(part) {
        return Some(format!(
            "each trial showed {one}{backdrop}, nominally {size}° wide, at the centre"
        ));
    }
    Some(format!(
        "each trial showed four {many}{backdrop}, nominally {size}° wide and {}° from the centre, with a cross beside one",
        part.span("eccentricity_deg")?
    ))
}

fn task(part: &Sample) -> Option<String> {
    part.span("disc_deg")?;
    let judged = if is_alone(part) { "the figure" } else { "the marked figure" };
    Some(format!("participants judged whether {judged} looked convex (a bump) or concave (a dent)"))
}

fn angles(part: &Sample) -> Option<String> {
    let how = match (part.values("design").len(), part.is_adaptive()) {
        (0, _) => return None,
        (_, false) if part.has("scene_version") => {
            "came in shuffled blocks, balanced against the scene’s light"
        }
        (_, false) => "came in shuffled blocks that each held every angle once",
        (1, true) => "were chosen adaptively",
        (_, true) => "were chosen adaptively for some participants",
    };
    Some(format!("the angles of shading {how}"))
}

fn shading(part: &Sample) -> Option<String> {
    let gamma = part.span("gamma").map_or("sRGB".into(), |gamma| format!("a gamma of {gamma}"));
    let screen = format!(
        "on a surround of {} of white, at a contrast of {}, encoded for {gamma}",
        part.span("surround")?,
        part.span("contrast")?
    );
    if !part.values("figure").is_subset(&BTreeSet::from(["cap", "honeycomb"])) {
        return Some(format!("figures were drawn {screen}"));
    }
    Some(format!(
        "shading was Lambertian, with a slope of {}° at the rim, a light {}° out of the screen’s plane and an ambient share of {}, {screen}",
        part.span("rim_slope_deg")?,
        part.span("light_elevation_deg")?,
        part.span("ambient")?
    ))
}

fn scene(part: &Sample) -> Option<String> {
    let scenes = part.observers.iter().filter_map(|one| one.estimate()?.scene.as_ref());
    let lights = span(scenes.map(|scene| scene.scene_lights.len() as f64))?;
    let Some(directness) = part.span("scene_directness") else {
        return Some(format!("a scene was lit from one of {lights} directions"));
    };
    Some(format!(
        "matte objects with cast shadows stood round the display (scene version {}, directness \
         {directness}), lit from one of {lights} directions, which changed from trial to trial",
        and(part.values("scene_version"))
    ))
}

fn timing(part: &Sample) -> Option<String> {
    part.span("disc_deg")?;
    let pause = part.planned().and_then(|own| span(own.pause_ms.map(f64::from)));
    let timed = |what: &str, column| part.span(column).map(|ms| format!("{what} for {ms} ms"));
    let viewing = match part.span("viewing_asked_ms") {
        Some(ms) => format!("for at most {ms} ms"),
        None if part.has("viewing_asked_ms") => "for a limited time in some runs".into(),
        None => "until the answer".into(),
    };
    let steps = [
        pause.map(|ms| format!("a blank inter-trial interval of {ms} ms")),
        timed("a fixation mark", "fixation_asked_ms"),
        timed("the cross alone", "cue_asked_ms"),
        Some(format!("the stimulus {viewing}")),
        timed("a noise mask", "mask_asked_ms"),
    ];
    Some(format!("participants saw {}", series(steps.into_iter().flatten(), "and then")?))
}

fn feedback(part: &Sample) -> Option<String> {
    part.span("disc_deg")?;
    if !part.has("feedback_bias_deg") {
        return Some("there was no feedback".into());
    }
    let shifts = Vec::from_iter(part.observers.iter().filter_map(|observer| observer.shift_deg));
    let fixed =
        part.observers.iter().filter_map(|observer| observer.facts.number("feedback_bias_deg"));
    let light = match part.has("baseline_clear") {
        true => format!("{} the participant’s own bias in the baseline part", beside(shifts)?),
        false => format!("{} straight above", beside(fixed.collect())?),
    };
    let time = part.span("feedback_asked_ms").map(|ms| format!(" for {ms} ms")).unwrap_or_default();
    Some(format!(
        "answers were followed by feedback{time}: a picture of the shape from the side, as implied by a light {light}"
    ))
}

/// "30° to the left of". The file's own rounding can leave a shift a tenth of a degree out.
fn beside(degrees: Vec<f64>) -> Option<String> {
    let side = match [1.0, -1.0].map(|sign| degrees.iter().any(|own| sign * own > 0.0)) {
        [true, false] => "to the left of",
        [false, true] => "to the right of",
        [true, true] => "to the left or right of",
        [false, false] => return Some("at".into()),
    };
    Some(format!("{}° {side}", span(degrees.iter().map(|own| (own.abs() * 2.0).round() / 2.0))?))
}

fn distance(everybody: &Sample) -> Option<String> {
    everybody.span("disc_deg")?;
    let calibrated =
        everybody.observers.iter().filter(|one| one.facts.says_yes("calibrated") == Some(true));
    let screens = format!(
        "the screen’s size was calibrated for {} of {}",
        Cohort::people_among(calibrated.copied()),
        participants(everybody.people())
    );
    Some(match everybody.span("viewing_distance_cm") {
        Some(cm) => {
            format!("The viewing distance, as asked for or reported, was {cm} cm, and {screens}.")
        }
        None => format!("Sizes are nominal: {screens}."),
    })
}

fn checks(everybody: &Sample) -> Option<String> {
    let study = everybody.study?;
    let checks = [
        study
            .check_keys
            .then_some("side-view outlines checked the response keys, first and after each break"),
        study
            .check_screen
            .then_some("the screen’s colours were checked at the start of each session"),
    ];
    let made = Vec::from_iter(checks.into_iter().flatten());
    (!made.is_empty()).then(|| format!("To guard against reversed answers, {}.", made.join("; ")))
}

fn catch_trials(everybody: &Sample) -> Option<String> {
    let each = everybody.observers.iter().map(|one| one.assessment.measures.catch_trials);
    let CatchTrials { answered, failed } = each.sum();
    (answered > 0).then(|| format!(
        "Catch trials showed a side-view outline that has a right answer; {failed} of {answered} were answered wrongly."
    ))
}
