//! What many rows say about one person.

use std::collections::BTreeMap;

use super::cell;

/// What a table says of a person or a run, by column name: `handedness`, `design` and so on.
pub type Facts = BTreeMap<String, String>;

/// The value of a fact on which an observer's rows disagree.
pub const VARIES: &str = "(varies)";

/// Our own columns that describe the person.
pub(super) const OF_PERSON: &[&str] =
    &["group", "age", "handedness", "reading_direction", "baseline_bias_deg", "baseline_clear"];

/// Our own columns that describe a part's stimulus. They say nothing about the person's other parts.
pub(super) const OF_STIMULUS: &[&str] = &[
    "disc_deg",
    "eccentricity_deg",
    "viewing_asked_ms",
    "fixation_asked_ms",
    "cue_asked_ms",
    "mask_asked_ms",
    "feedback_bias_deg",
    "figure",
    "layout",
    "contrast",
    "backdrop",
    "gamma",
    "surround",
    "ambient",
    "light_elevation_deg",
    "rim_slope_deg",
    "feedback_asked_ms",
];

/// Our own columns that describe how a session was run. They may differ between sessions without
/// anything being amiss.
pub(super) const OF_SESSION: &[&str] = &[
    "simulated",
    "primed",
    "calibrated",
    "viewing_distance_cm",
    "design",
    "planned_sessions",
    "planned_trials",
    "condition_number",
    "order",
    "part_number",
    "part_order",
    "part_trials",
    "factors",
];

/// Whether the column `name` among `facts` may differ between a person's sessions as a matter of
/// course. Each session measures its own baseline, and the feedback follows that.
pub(super) fn is_of_session(facts: &Facts, name: &str) -> bool {
    let is_measured = matches!(name, "baseline_bias_deg" | "baseline_clear" | "feedback_bias_deg");
    OF_SESSION.contains(&name) || is_measured && facts.contains_key("baseline_bias_deg")
}

/// Adds what one more row or table says. One simulated or primed session marks them all.
pub(super) fn learn(facts: &mut Facts, name: &str, value: &str) {
    match facts.get_mut(name) {
        None => _ = facts.insert(name.into(), value.into()),
        Some(known) if cell::same_value(known, value) => {}
        Some(known) if matches!(name, "simulated" | "primed") => {
            if cell::is_true(value) {
                value.clone_into(known);
            }
        }
        Some(known) => VARIES.clone_into(known),
    }
}

pub(super) fn merge(facts: &mut Facts, more: &Facts) {
    more.iter().for_each(|(name, value)| learn(facts, name, value));
}

/// Adds what was said elsewhere, on matters where `facts` is silent.
pub(super) fn fill(facts: &mut Facts, elsewhere: &Facts) {
    for (name, value) in elsewhere {
        if value != VARIES && !facts.contains_key(name) {
            facts.insert(name.clone(), value.clone());
        }
    }
}

pub(super) fn whole(facts: &Facts, name: &str) -> Option<u32> {
    cell::whole(facts.get(name)?)
}
