//! The columns that every trial file has, and those that a scene adds.

use super::column::{Column, Scope, Sharing, Unit};
use crate::json::decimal;
use crate::log::{Header, SessionLink};
use crate::run::Run;
use crate::step::Answered;
use crate::study::{Layout, Order, Part, Picture, Scene, Study};
use crate::table::Cell;
use crate::trial::{Shape, TrialKind};

/// The version in each row's `format_version`.
pub const FORMAT_VERSION: u32 = 1;

/// A run as it was in one part of one of its sessions.
#[derive(Clone, Copy)]
pub(super) struct RunAt<'a> {
    pub whole: &'a Run,
    pub session: u32,
    pub part: usize,
    /// The names of the factors' columns.
    pub factors: &'a str,
}

impl<'a> RunAt<'a> {
    fn header(self) -> &'a Header {
        self.whole.header()
    }

    fn study(self) -> &'a Study {
        self.whole.study_of(self.session)
    }

    pub fn part(self) -> &'a Part {
        &self.study().design().parts()[self.part]
    }

    fn scene(self) -> Option<&'a Scene> {
        self.part().stimulus.scene.as_ref()
    }

    /// `cell`, unless there is only one figure.
    fn of_four(self, cell: Cell<'a>) -> Cell<'a> {
        if self.part().stimulus.layout == Layout::Four { cell } else { Cell::Text("") }
    }

    pub fn link(self) -> &'a SessionLink {
        self.whole.link_of(self.session).expect("a session with answers has been entered")
    }
}

type Writer = for<'a> fn(RunAt<'a>, &'a Answered) -> Cell<'a>;

/// The writer and all that is known of a column come from one table. They are two constants, so
/// that the words stay out of the participant's download.
macro_rules! columns {
    ($(
        $name:literal, $words:literal, $scope:ident, $unit:ident, $sharing:ident,
        $description:literal,
        $cell:expr;
    )*) => {
        /// Every column, in order.
        pub const COLUMNS: &[Column] = &[$(Column {
            name: $name,
            words: $words,
            scope: Scope::$scope,
            unit: Unit::$unit,
            sharing: Sharing::$sharing,
            description: $description,
        }),*];
        pub(super) const WRITERS: &[(&str, Writer)] = &[$(($name, $cell)),*];
    };
}

columns! {
    "format_version", "format version", Session, Number, Shared,
        "The version of this format.",
        |_, _| number(FORMAT_VERSION);
    "study", "study", Person, Label, Shared,
        "The study's id.",
        |run, _| Cell::Text(&run.study().id);
    "participant", "participant", Person, Label, Identifier,
        "The participant's identifier.",
        |run, _| Cell::Text(&run.header().participant);
    "run", "run", Session, Label, Identifier,
        "A random name for this run, in one browser.",
        |run, _| Cell::Text(&run.header().run);
    "session", "session", Session, Number, Shared,
        "The session, from 1.",
        |_, row| number(row.session);
    "block", "block", Trial, Number, Shared,
        "The block in the session, from 1.",
        |_, row| number(row.block);
    "trial", "trial", Trial, Number, Shared,
        "The trial in the session, from 1.",
        |_, row| number(row.trial);
    "angle_deg", "direction of the bright side", Trial, Degrees, Shared,
        "The direction of the marked disc's bright side, in degrees anticlockwise from the right: 90 is up. Empty on a catch trial.",
        |_, row| optional(shaded(row, row.answer.trial.angle()));
    "response", "answer", Trial, Label, Shared,
        "The shape reported: convex or concave.",
        |_, row| Cell::Text(row.answer.response.name());
    "light_deg", "direction of the light", Trial, Degrees, Shared,
        "The direction of the light, measured as angle_deg is.",
        |_, row| optional(shaded(row, row.answer.trial.light));
    "configuration", "configuration", Trial, Label, Shared,
        "1 if the top left and bottom right discs are convex, and otherwise 2. Empty with one figure.",
        |run, row| run.of_four(number(row.answer.trial.configuration()));
    "position", "position", Trial, Label, Shared,
        "The marked disc: top_left, top_right, bottom_left or bottom_right. Empty with one figure.",
        |run, row| run.of_four(Cell::Text(row.answer.trial.position.name()));
    "marked_shape", "shape as drawn", Trial, Label, Shared,
        "The marked disc's shape as drawn: convex or concave.",
        |_, row| Cell::Text(row.answer.trial.shape.name());
    "rt_ms", "response time", Trial, Milliseconds, Shared,
        "Milliseconds from the stimulus's frame to the input event.",
        |_, row| number(row.answer.rt_ms);
    "blank_asked_ms", "inter-trial interval", Trial, Milliseconds, Shared,
        "The blank asked for before the stimulus, in milliseconds.",
        |_, row| number(row.answer.blank_asked_ms);
    "blank_ms", "achieved inter-trial interval", Trial, Milliseconds, Shared,
        "The blank achieved, from frame to frame, in milliseconds.",
        |_, row| number(row.answer.blank_ms);
    "viewing_asked_ms", "viewing time", Part, Milliseconds, Shared,
        "The limit on viewing time, in milliseconds; empty without one.",
        |run, _| optional(run.part().viewing_ms);
    "viewing_ms", "achieved viewing time", Trial, Milliseconds, Shared,
        "How long the stimulus stayed, in milliseconds, if the limit took it away.",
        |_, row| optional(row.answer.viewed_ms);
    "interruptions", "number of interruptions", Trial, Number, Shared,
        "How many times this trial was interrupted and begun again.",
        |_, row| number(row.interruptions.len() as u32);
    "interrupted_by", "cause of interruption", Trial, Label, Shared,
        "The causes, separated by spaces: reload, hidden, focus, full_screen, resize, rotation, zoom or pause.",
        |_, row| causes(row);
    "key_check", "key check", Trial, Label, Shared,
        "The latest check of the keys: passed, failed or skipped; empty if the study has none.",
        |_, row| Cell::Text(row.key_check.map_or("", |outcome| outcome.name()));
    "input", "input device", Trial, Label, Shared,
        "What the answer was given with: key, touch or mouse.",
        |_, row| Cell::Text(row.answer.input.name());
    "convex_key", "key for a bump", Session, Label, Shared,
        "The physical key that meant convex.",
        |run, _| Cell::Text(run.study().keys_of(&run.header().participant)[0]);
    "unix_time_s", "time of the answer", Trial, Seconds, Never,
        "When the answer was given, in seconds since 1970 by the participant's clock.",
        |_, row| number((row.at_ms / 1e3).floor());
    "trial_type", "task", Person, Label, Shared,
        "Always shaded-discs. By default DataPipe refuses a file without this column.",
        |_, _| Cell::Text("shaded-discs");
    "design", "choice of angles", Part, Label, Shared,
        "How the angles were chosen: even or adaptive.",
        |run, _| Cell::Text(if run.part().adaptive.is_some() { "adaptive" } else { "even" });
    "planned_sessions", "number of sessions", Session, Number, Shared,
        "Sessions in the study.",
        |run, _| number(run.whole.sessions());
    "planned_trials", "length of the session", Session, Number, Shared,
        "Trials in the session, with catch trials; an adaptive session may end sooner.",
        |run, _| number(run.study().design().trials(run.session, &run.link().condition));
    "seed", "seed", Session, Label, Identifier,
        "The seed of the schedule.",
        |run, _| number(run.header().seed);
    "simulated", "simulation", Person, Flag, Shared,
        "1 if a simulated observer answered, and otherwise 0.",
        |run, _| flag(run.header().simulated);
    "primed", "priming", Trial, Flag, Shared,
        "1 if the participant may already have seen a result or the explainer, and otherwise 0.",
        |_, row| flag(row.primed);
    "condition", "condition", Session, Label, Shared,
        "The participant's condition label in this session.",
        |run, _| Cell::Text(&run.link().condition);
    "condition_number", "condition number", Session, Number, Shared,
        "That condition's place in the study file, from 1.",
        |run, _| optional(condition_number(run));
    "consent_unix_time_s", "time of consent", Session, Seconds, Never,
        "When the participant consented, in seconds since 1970 by their clock; empty if not asked.",
        |run, _| optional(run.whole.consented_at_ms().map(|at_ms| (at_ms / 1e3).floor()));
    "age", "age", Person, Years, OnRequest,
        "Age in years, if asked and given.",
        |run, _| Cell::Text(run.whole.reply("age"));
    "handedness", "handedness", Person, Label, OnRequest,
        "left, right or both, if asked and given.",
        |run, _| Cell::Text(run.whole.reply("handedness"));
    "reading_direction", "reading direction", Person, Label, OnRequest,
        "left_to_right, right_to_left or both, if asked and given.",
        |run, _| Cell::Text(run.whole.reply("reading_direction"));
    "prolific_study", "Prolific study", Session, Label, Never,
        "Prolific's STUDY_ID in the link of this session.",
        |run, _| Cell::Text(run.link().get("STUDY_ID"));
    "prolific_session", "Prolific submission", Session, Label, Never,
        "Prolific's SESSION_ID in the link of this session.",
        |run, _| Cell::Text(run.link().get("SESSION_ID"));
    "disc_deg", "size of the figure", Part, Degrees, Shared,
        "A disc's diameter in degrees of visual angle, before shrinking.",
        |run, _| number(run.part().stimulus.disc_deg);
    "eccentricity_deg", "eccentricity", Part, Degrees, Shared,
        "From the middle of the display to a disc's centre, in degrees, before shrinking.",
        |run, _| number(run.part().stimulus.eccentricity_deg);
    "viewing_distance_cm", "viewing distance", Trial, Centimetres, Shared,
        "The distance given at calibration, or else the one asked for, in centimetres.",
        |run, row| number(row.calibration.distance_cm.unwrap_or(run.part().stimulus.viewing_distance_cm));
    "calibrated", "calibration", Trial, Flag, Shared,
        "1 if the screen was measured with a card and no hidden zoom has spoilt that, and otherwise 0.",
        |_, row| flag(row.calibration.pixels_per_degree.is_some() && !row.calibration.is_spoilt(&row.screen));
    "pixels_per_degree", "pixels per degree", Trial, Number, Shared,
        "CSS pixels in a degree, before shrinking.",
        |_, row| number(row.screen.pixels_per_degree);
    "scale", "scale of the display", Trial, Number, Shared,
        "The factor by which the display was shrunk to fit; 1 is full size.",
        |_, row| number(row.screen.scale);
    "pixel_ratio", "pixel ratio", Trial, Number, Shared,
        "Device pixels in a CSS pixel.",
        |_, row| number(row.screen.pixel_ratio);
    "viewport_width", "width of the window", Trial, CssPixels, Shared,
        "The window's width in CSS pixels.",
        |_, row| number(row.screen.width);
    "viewport_height", "height of the window", Trial, CssPixels, Shared,
        "The window's height in CSS pixels.",
        |_, row| number(row.screen.height);
    "full_screen", "full screen", Trial, Flag, Shared,
        "1 in full screen, and otherwise 0.",
        |_, row| flag(row.screen.full_screen);
    "refresh_hz", "refresh rate", Trial, Hertz, Shared,
        "The display's refresh rate, measured from animation frames.",
        |_, row| number(row.answer.refresh_hz);
    "trial_kind", "kind of trial", Trial, Label, Shared,
        "shaded, or catch for a side view, which is answered rightly if response equals marked_shape.",
        |_, row| Cell::Text(row.kind.into());
    "part", "part", Part, Label, Shared,
        "The name of the trial's part; empty in a study without parts.",
        |run, _| Cell::Text(&run.part().name);
    "part_number", "part number", Part, Number, Shared,
        "That part's place in the study file, from 1.",
        |_, row| number(row.part as u32 + 1);
    "part_order", "place in the session", Part, Number, Shared,
        "That part's place in this participant's session, from 1; empty if parts are interleaved.",
        |run, row| optional(Some(row.part_order).filter(|_| !run.study().design().is_interleaved()));
    "part_trials", "length of the part", Part, Number, Shared,
        "Trials of that part in the session, with catch trials; an adaptive part may end sooner.",
        |run, _| number(run.part().trials());
    "order", "order of the parts", Session, Label, Shared,
        "Which counterbalanced order of the parts the participant had, from 1; empty without any.",
        |run, _| optional(order(run));
    "factors", "factors", Session, Label, Shared,
        "The columns that hold the part's factors, separated by spaces.",
        |run, _| Cell::Text(run.factors);
    "fixation_asked_ms", "fixation time", Part, Milliseconds, Shared,
        "The time asked for the fixation mark, in milliseconds; empty without one.",
        |run, _| optional(run.part().fixation_ms);
    "fixation_ms", "achieved fixation time", Trial, Milliseconds, Shared,
        "How long the fixation mark stayed, in milliseconds.",
        |_, row| optional(row.answer.fixation_ms);
    "cue_asked_ms", "cue time", Part, Milliseconds, Shared,
        "The time asked for the cross alone, in milliseconds; empty without it.",
        |run, _| optional(run.part().cue_ms);
    "cue_ms", "achieved cue time", Trial, Milliseconds, Shared,
        "How long the cross stayed alone, in milliseconds.",
        |_, row| optional(row.answer.cue_ms);
    "mask_asked_ms", "mask time", Part, Milliseconds, Shared,
        "The time asked for the mask, in milliseconds; empty without one.",
        |run, _| optional(run.part().mask_ms);
    "mask_ms", "achieved mask time", Trial, Milliseconds, Shared,
        "How long the mask stayed, in milliseconds, if it went before the answer.",
        |_, row| optional(row.answer.mask_ms);
    "feedback_shape", "shape in the feedback", Trial, Label, Shared,
        "The shape shown after the answer; empty if there was none.",
        |_, row| Cell::Text(row.feedback.map_or("", Shape::name));
    "feedback_bias_deg", "trained bias", Part, Degrees, Shared,
        "The light that the feedback followed, in degrees left of straight above.",
        |run, row| optional(run.part().feedback.as_ref().map(|f| f.light(row.baseline.flatten()).bias_deg()));
    "feedback_asked_ms", "feedback time", Part, Milliseconds, Shared,
        "The time asked for the feedback, in milliseconds.",
        |run, _| optional(run.part().feedback.as_ref().map(|feedback| feedback.duration_ms));
    "feedback_ms", "achieved feedback time", Trial, Milliseconds, Shared,
        "How long the feedback stayed, in milliseconds; empty on a block's last trial, which is sent before that is known.",
        |_, row| optional(row.feedback_ms);
    "baseline_bias_deg", "baseline bias", Part, Degrees, Shared,
        "The participant's bias in the baseline part, from which the feedback's light was shifted.",
        |_, row| optional(row.baseline.map(|bias_deg| bias_deg.unwrap_or(0.0)));
    "baseline_clear", "clear baseline", Part, Flag, Shared,
        "1 if the baseline had a clear direction, and 0 if it counted as 0° for want of one.",
        |_, row| row.baseline.map_or(Cell::Text(""), |bias_deg| flag(bias_deg.is_some()));
    "roll_deg", "roll of the device", Trial, Degrees, Shared,
        "How far the device was rolled anticlockwise, in degrees, if the study asked and the device said.",
        |_, row| optional(row.answer.roll_deg);
    "figure", "figure", Part, Label, Shared,
        "cap, ramp, honeycomb, or png- and the checksum of the experimenter's own picture.",
        |run, _| Cell::Plain(run.part().stimulus.figure.name());
    "layout", "layout", Part, Label, Shared,
        "How many figures were shown: four or one.",
        |run, _| Cell::Text(run.part().stimulus.layout.into());
    "contrast", "contrast", Part, Number, Shared,
        "The factor on the figure's departure from the surround, in linear light.",
        |run, _| number(run.part().stimulus.contrast);
    "backdrop", "backdrop", Part, Label, Shared,
        "png- and the checksum of the picture behind the figures; empty without one.",
        |run, _| Cell::Plain(run.part().stimulus.backdrop.as_ref().map(Picture::name).unwrap_or_default());
    "backdrop_deg", "size of the backdrop", Part, Degrees, Shared,
        "That picture's longer side in degrees of visual angle, before shrinking.",
        |run, _| optional(run.part().stimulus.backdrop.as_ref().map(|_| run.part().stimulus.backdrop_deg));
    "gamma", "display gamma", Part, Number, Shared,
        "The display gamma that the stimulus was encoded for; empty for sRGB.",
        |run, _| optional(run.part().stimulus.gamma);
    "surround", "luminance of the surround", Part, Number, Shared,
        "The background's luminance as a share of white, in linear light.",
        |run, _| number(run.part().stimulus.surround);
    "ambient", "ambient light", Part, Number, Shared,
        "The share of the light that had no direction.",
        |run, _| number(run.part().stimulus.ambient);
    "light_elevation_deg", "elevation of the light", Part, Degrees, Shared,
        "How far the light stood out of the screen's plane, in degrees.",
        |run, _| number(run.part().stimulus.light_elevation_deg);
    "rim_slope_deg", "slope at the rim", Part, Degrees, Shared,
        "The surface's slope at a disc's rim, in degrees.",
        |run, _| number(run.part().stimulus.rim_slope_deg);
    "cross_deg", "size of the cross", Part, Degrees, Shared,
        "The cross's width in degrees of visual angle, before shrinking.",
        |run, _| run.of_four(number(run.part().stimulus.cross_deg));
    "cross_gap_deg", "gap to the cross", Part, Degrees, Shared,
        "From the marked disc's rim to the cross, in degrees, before shrinking.",
        |run, _| run.of_four(number(run.part().stimulus.cross_gap_deg));
    "screen_check", "screen check", Trial, Label, Shared,
        "The session's check for inverted colours: passed, failed, fixed (failed, then passed) or skipped; empty if there was none.",
        |_, row| Cell::Text(row.screen_check.map_or("", |outcome| outcome.name()));
    "scene_light_deg", "direction of the scene's light", Trial, Degrees, Shared,
        "Where the light on the scene's objects came from, measured as angle_deg is. Empty on a trial without the scene.",
        |_, row| optional(row.answer.trial.scene);
    "scene_directness", "directness of the scene's light", Part, Number, Shared,
        "How direct the scene's light was, from 0 to 1. Empty in a part without the scene.",
        |run, _| optional(run.scene().map(|scene| scene.directness));
    "scene_version", "version of the scene", Part, Label, Shared,
        "Which scene was shown. Weights can be compared only within one version and directness.",
        |run, _| optional(run.scene().map(|_| Scene::VERSION));
}

/// So many of the last columns are written only in a study that has a scene.
const SCENE_COLUMNS: usize = 3;

/// The columns of a study that has no scene.
pub const PLAIN_COLUMNS: &[Column] = COLUMNS.split_at(PLAIN).0;
pub(super) const PLAIN: usize = WRITERS.len() - SCENE_COLUMNS;

fn shaded<T>(row: &Answered, value: T) -> Option<T> {
    (row.kind == TrialKind::Shaded).then_some(value)
}

fn order(run: RunAt) -> Option<u32> {
    let order = run.whole.order_in(run.session)?;
    (run.study().order == Order::Counterbalanced).then_some(order + 1)
}

fn condition_number(run: RunAt) -> Option<u32> {
    let mut numbered = (1..).zip(&run.study().conditions);
    numbered.find(|(_, label)| **label == run.link().condition).map(|(number, _)| number)
}

fn number(value: impl Into<f64>) -> Cell<'static> {
    Cell::Plain(decimal(value.into()))
}

fn optional(value: Option<impl Into<f64>>) -> Cell<'static> {
    value.map_or(Cell::Text(""), number)
}

fn flag(value: bool) -> Cell<'static> {
    Cell::Text(if value { "1" } else { "0" })
}

fn causes(row: &Answered) -> Cell<'static> {
    let names: Vec<&str> = row.interruptions.iter().map(|cause| cause.name()).collect();
    Cell::Plain(names.join(" "))
}
