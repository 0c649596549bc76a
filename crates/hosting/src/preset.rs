//! Ready-made designs. Each is a study file in `www/presets`, which the site also serves.

use experiment::Study;

/// A design to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    /// Its file's name, without the extension.
    pub name: &'static str,
    /// What the builder calls it.
    pub title: &'static str,
    /// What it is, in a few words.
    pub about: &'static str,
    json: &'static str,
}

macro_rules! presets {
    ($($name:literal, $title:literal, $about:literal;)*) => {
        &[$(Preset {
            name: $name,
            title: $title,
            about: $about,
            json: include_str!(concat!("../../../www/presets/", $name, ".json")),
        }),*]
    };
}

/// Every preset, the commonest first.
pub const PRESETS: &[Preset] = presets! {
    "full", "Full experiment", "2 sessions, 1152 trials";
    "paper", "The paper's, exactly", "No practice or checks";
    "one-session", "One session", "576 trials";
    "short", "Short", "144 trials";
    "adaptive", "Adaptive", "72 trials";
    "online", "Online", "10 minutes, catch trials";
    "children", "Children", "Pictured answers, stickers";
    "honeycomb", "Honeycomb", "One figure, 500 ms";
    "masked", "Brief and masked", "Against free viewing";
    "contrast", "Contrast", "3 levels, interleaved";
    "scene", "Lit scene", "The prior's weight, 288 trials";
    "tilt", "Head tilt", "3 parts, counterbalanced";
    "training", "Training", "Before, feedback, after";
};

impl Preset {
    /// The design as a study.
    pub fn study(self) -> Study {
        Study::from_json(self.json).expect("a test opens every preset")
    }
}
