//! A study that is still to be run, in words.

use cohort::Column;
use cohort::words::series;
use experiment::{Feedback, Figure, Layout, Order, Part, Study};
use fit::numbers::count;

/// Who will do what, a sentence each.
pub fn design(study: &Study) -> Vec<String> {
    let parts = study.design().parts();
    let mut sentences = vec![format!(
        "Participants will judge whether shaded figures look convex or concave, in {} of about {}.",
        count(study.sessions.into(), "session"),
        count(study.session_minutes().into(), "minute")
    )];
    if study.sessions > 1 && study.hours_between_sessions > 0.0 {
        sentences.push(format!(
            "Sessions will be at least {} hours apart.",
            study.hours_between_sessions
        ));
    }
    if study.conditions.len() > 1 {
        sentences.push(format!(
            "Each participant will be in one of the conditions {}, by a random draw from their identifier \
             unless their link names one.",
            quoted(&study.conditions)
        ));
    }
    if parts.len() > 1 {
        let order = match study.order {
            Order::Fixed => "in the following order",
            Order::Counterbalanced => "in an order that is counterbalanced across participants",
            Order::Interleaved => "whose trials are interleaved",
        };
        sentences.push(format!("There are {} parts, {order}.", parts.len()));
    }
    sentences.extend(parts.iter().map(part));
    sentences
}

fn quoted(names: &[String]) -> String {
    series(names.iter().map(|name| format!("“{name}”")), "and").unwrap_or_default()
}

/// "“brief” has 144 trials at 36 angles, and 8 catch trials. Each shows four shaded discs for 200 ms."
fn part(part: &Part) -> String {
    let name = if part.name.is_empty() {
        "A session".into()
    } else {
        format!("“{}”{}", part.name, limits(part))
    };
    let shaded = part.shaded_trials();
    let trials = match part.adaptive {
        Some(_) => format!("up to {shaded} trials at adaptively chosen angles"),
        None => format!("{shaded} trials at {} angles", part.angles.count()),
    };
    let catches = Some(part.trials() - shaded).filter(|&catches| catches > 0);
    let catches = catches.map(|catches| format!(", and {}", count(catches.into(), "catch trial")));
    let viewing =
        part.viewing_ms.map_or("until the answer".into(), |ms| format!("for at most {ms} ms"));
    let mask = part.mask_ms.map(|ms| format!(", followed by a mask for {ms} ms"));
    let sentences = [
        Some(format!("{name} has {trials}{}.", catches.unwrap_or_default())),
        Some(format!("Each trial shows {} {viewing}{}.", figures(part), mask.unwrap_or_default())),
        part.stimulus.scene.as_ref().map(|scene| {
            let (lights, directness) = (count(scene.light_deg.len() as u64, "direction"), scene.directness);
            format!("Objects round about are lit from {lights} in all, with a directness of {directness}.")
        }),
        part.feedback.as_ref().map(feedback),
        part.instructions.as_ref().map(|text| {
            format!(
                "Participants first read: “{}”",
                Vec::from_iter(text.split_whitespace()).join(" ")
            )
        }),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// " (phase: post; only in condition “leftward”)", or nothing.
fn limits(part: &Part) -> String {
    let mut limits = Vec::from_iter(part.factors.iter().map(|(name, level)| factor(name, level)));
    if !part.conditions.is_empty() {
        limits.push(format!("only in {}", quoted(&part.conditions)));
    }
    let sessions = series(part.sessions.iter().map(u32::to_string), "and");
    limits.extend(sessions.map(|sessions| format!("only in session {sessions}")));
    if limits.is_empty() { String::new() } else { format!(" ({})", limits.join("; ")) }
}

/// "head tilt: 45°".
fn factor(name: &str, level: &str) -> String {
    let column = Column { name: name.into(), ..Column::default() };
    format!("{}: {}", column.words(), column.with_unit(level))
}

fn figures(part: &Part) -> String {
    let [one, four] = match part.stimulus.figure {
        Figure::Cap => ["a shaded disc", "four shaded discs"],
        Figure::Ramp => ["a disc with a luminance ramp", "four discs with a luminance ramp"],
        Figure::Honeycomb => ["a shaded honeycomb", "four shaded honeycombs"],
        _ => ["the experimenter’s picture", "four copies of the experimenter’s picture"],
    };
    let figures = if part.stimulus.layout == Layout::One { one } else { four };
    match part.stimulus.contrast {
        1.0 => figures.into(),
        contrast => format!("{figures} at a contrast of {contrast}"),
    }
}

fn feedback(feedback: &Feedback) -> String {
    let degrees = feedback.bias_deg.or(feedback.shift_deg).unwrap_or(0.0);
    let from =
        feedback.baseline.as_ref().map(|part| format!("the participant’s own bias in “{part}”"));
    format!(
        "Feedback follows a light {}° to the {} of {}.",
        degrees.abs(),
        if degrees < 0.0 { "right" } else { "left" },
        from.as_deref().unwrap_or("straight above")
    )
}
