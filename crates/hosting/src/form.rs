//! The fields of the study builder, in the groups in which it shows them.

use crate::draft::Draft;
use crate::field::Kind::{
    Angles, Decimal, Key, Line, Lines, Menu, Numbers, One, Pairs, Paragraphs, Picture, Several,
    Switch, Whole,
};
use crate::field::{Field, Options, field};
use crate::recruitment::Platform;
use crate::translation;

/// The groups about trials, any of whose settings a part may change.
pub const OF_TRIALS: [&[Field]; 6] = [LENGTH, ADAPTIVE, FIGURE, SCENE, SHADING, TIMELINE];
/// The groups that a preset replaces, beside [`OF_TRIALS`].
pub(crate) const OF_DESIGN: [&[Field]; 3] = [SESSIONS, PREPARATION, ASSIGNMENT];
/// The groups that a preset may add to.
pub(crate) const OF_ADDITIONS: [&[Field]; 3] = [SOURCE, PROCEDURE, QUESTIONS];
/// The groups that a preset leaves alone.
pub(crate) const OF_SETTING: [&[Field]; 9] =
    [NAME, KEYS, CONSENT, DEBRIEF, LANGUAGE, PLACE, DELIVERY, RECRUITMENT, ADDRESS];

/// Every group that is not about trials.
pub(crate) fn beside_trials() -> impl Iterator<Item = &'static [Field]> {
    OF_DESIGN.into_iter().chain(OF_ADDITIONS).chain(OF_SETTING)
}

/// Every field but those of a list's items.
pub fn fields() -> impl Iterator<Item = &'static Field> {
    beside_trials().chain(OF_TRIALS).flatten()
}

/// The study's name.
pub const NAME: &[Field] = &[field("id", Line, "Study name")
    .hint("It is written into the data. Keep it the same for all sessions of a study.")];

/// Where the design comes from.
pub const SOURCE: &[Field] = &[field("source", Paragraphs, "Source, or other notes")
    .hint("They stay in the study file. Participants do not see them.")
    .optional()];

/// How many sessions there are.
pub const SESSIONS: &[Field] = &[field("sessions", Whole, "Sessions")];

/// How many trials there are.
pub const LENGTH: &[Field] = &[
    field("blocks", Whole, "Blocks")
        .hint("Each shows every direction once.")
        .when(|draft| !draft.is_on("adaptive")),
    field("angles", Angles, "Light directions").hint("An even number, or a list of degrees."),
    field("catch_trials", Whole, "Catch trials in a block")
        .hint("Side views, with a right answer."),
];

/// What comes before a session's trials.
pub const PREPARATION: &[Field] = &[
    field("practice_trials", Whole, "Practice trials").hint("They are not recorded."),
    field("side_view_practice", Whole, "Side views to practise first")
        .hint("Each is followed by its right answer.")
        .optional(),
    field("children", Switch, "For children who cannot read")
        .hint("Large pictured answers, a few words to read aloud, and a sticker for each block.")
        .optional(),
    field("hours_between_sessions", Decimal, "Hours between sessions")
        .hint("The least wait. At 0, a later day is only advised.")
        .when(|draft| draft.get("sessions").trim() != "1"),
];

/// Trials whose directions follow from the answers.
pub const ADAPTIVE: &[Field] = &[
    field("adaptive", Switch, "Choose directions adaptively")
        .hint("Finds the bias in fewer trials, but tells less about the prior's shape.")
        .steering(),
    field("adaptive.trials", Whole, "Adaptive trials").when(|draft| draft.is_on("adaptive")),
    field("adaptive.target_deg", Decimal, "Target precision (±°)")
        .hint("Stops once the bias's 95% interval is this narrow.")
        .optional()
        .when(|draft| draft.is_on("adaptive")),
];

const FIGURES: Options =
    &[("cap", "Shaded cap"), ("ramp", "Linear ramp"), ("honeycomb", "Honeycomb")];

/// What a trial shows.
pub const FIGURE: &[Field] = &[
    field("stimulus.figure", Picture(FIGURES), "Figure")
        .hint("Your own picture shows a bump lit from straight above."),
    field(
        "stimulus.layout",
        Menu(&[("four", "Four, one marked"), ("one", "One, in the middle")]),
        "Layout",
    ),
    field("stimulus.contrast", Decimal, "Contrast").hint("From 0 to 1."),
];

/// Lit objects round the figures.
pub const SCENE: &[Field] = &[
    field("stimulus.scene", Switch, "Set the figures in a lit scene")
        .hint("Measures the prior's weight against the scene's light, whatever a person's noise.")
        .steering(),
    field("stimulus.scene.light_deg", Numbers, "Scene's lights (°)")
        .hint("Mixed trial by trial. 90 is above, and 180 is left.")
        .when(has_scene),
    field("stimulus.scene.directness", Decimal, "Scene's directness")
        .hint("From 0, with no direction, to 1.")
        .when(has_scene),
];

fn has_scene(draft: &Draft) -> bool {
    draft.is_on("stimulus.scene")
}

fn has_four(draft: &Draft) -> bool {
    draft.get("stimulus.layout") != "one"
}

/// The stimulus's sizes and shading.
pub const SHADING: &[Field] = &[
    field("stimulus.disc_deg", Decimal, "Diameter (°)"),
    field("stimulus.eccentricity_deg", Decimal, "Eccentricity (°)")
        .hint("Large enough that the figures do not touch."),
    field("stimulus.light_elevation_deg", Decimal, "Light elevation (°)")
        .hint("Out of the screen's plane."),
    field("stimulus.rim_slope_deg", Decimal, "Slope at the rim (°)")
        .hint("At most the elevation, or it would cast a shadow."),
    field("stimulus.ambient", Decimal, "Ambient light").hint("As a share of all light."),
    field("stimulus.surround", Decimal, "Background").hint("Luminance as a share of white."),
    field("stimulus.cross_deg", Decimal, "Cross width (°)"),
    field("stimulus.cross_gap_deg", Decimal, "Gap to the cross (°)"),
    field("stimulus.viewing_distance_cm", Decimal, "Viewing distance (cm)"),
    field("stimulus.pixels_per_degree", Decimal, "Pixels per degree")
        .hint("For a screen that is not measured."),
    field("stimulus.gamma", Decimal, "Display gamma").hint("If empty, sRGB.").optional(),
    field("stimulus.backdrop", Picture(&[("", "None")]), "Backdrop")
        .hint("A picture behind the figures. It is not turned.")
        .optional(),
    field("stimulus.backdrop_deg", Decimal, "Backdrop size (°)")
        .hint("Its longer side.")
        .when(|draft| !draft.get("stimulus.backdrop").is_empty()),
];

const LIGHTS: Options =
    &[("", "None"), ("fixed", "From a fixed light"), ("baseline", "From their own baseline")];

/// The screens of one trial.
pub const TIMELINE: &[Field] = &[
    field("pause_ms[0]", Whole, "Shortest inter-trial interval (ms)"),
    field("pause_ms[1]", Whole, "Longest inter-trial interval (ms)"),
    field("fixation_ms", Whole, "Fixation (ms)").optional(),
    field("cue_ms", Whole, "Cue (ms)").hint("The cross alone.").optional().when(has_four),
    field("viewing_ms", Whole, "Viewing time (ms)").hint("If empty, until the answer.").optional(),
    field("mask_ms", Whole, "Mask (ms)").hint("It needs a viewing time.").optional(),
    field("feedback", Menu(LIGHTS), "Feedback").hint("A side view, after the answer.").steering(),
    field("feedback.bias_deg", Decimal, "Feedback light (° left)")
        .when(|draft| draft.get("feedback") == "fixed"),
    field("feedback.baseline", Line, "Baseline part")
        .hint("The name of an earlier part.")
        .when(|draft| draft.get("feedback") == "baseline"),
    field("feedback.shift_deg", Decimal, "Shift from the baseline (° left)")
        .optional()
        .when(|draft| draft.get("feedback") == "baseline"),
    field("feedback.duration_ms", Whole, "Feedback time (ms)")
        .when(|draft| !draft.get("feedback").is_empty()),
];

const ORDERS: Options = &[
    ("fixed", "Fixed, as listed"),
    ("counterbalanced", "Counterbalanced, by a balanced Latin square"),
    ("interleaved", "Interleaved, trial by trial"),
];

/// Who does which parts, and in what order.
pub const ASSIGNMENT: &[Field] = &[
    field("order", One(ORDERS), "Order of the parts").when(|draft| !draft.get("parts").is_empty()),
    field("conditions", Lines, "Between-subjects conditions")
        .hint("One on each line, or none. Each participant gets one, and a part may be for some only.")
        .optional(),
];

/// What a part is called, and what it tells participants.
pub const PART: &[Field] = &[
    field("name", Line, "Name"),
    field("instructions", Line, "Instructions")
        .hint("Shown when the part starts, in place of the advice to stay upright.")
        .optional(),
];

/// A part's place in the design.
pub const PART_DESIGN: &[Field] = &[
    field("factors", Pairs, "Factors")
        .hint("For a factorial design: one on each line, such as “head = 45”.")
        .optional(),
    field("sessions", Numbers, "Only in sessions")
        .hint("Such as 1, 3. If empty, in all.")
        .optional(),
    field("conditions", Lines, "Only in conditions")
        .hint("One on each line. If empty, in all.")
        .optional(),
];

/// The answer keys.
pub const KEYS: &[Field] =
    &[field("keys.convex", Key, "Key for a bump"), field("keys.concave", Key, "Key for a dent")];

/// What participants do.
pub const PROCEDURE: &[Field] = &[
    field("counterbalance_keys", Switch, "Swap the keys for about half of the participants"),
    field("stack_pads", Switch, "Stack the answer pads")
        .hint("One above the other, for patients with neglect. The up and down arrows suit them."),
    field("check_keys", Switch, "Check the keys at the start and after each break")
        .hint("Swapped keys turn a prior by 180°. The paper had no such check."),
    field("check_screen", Switch, "Check for inverted colours at each session's start")
        .hint("An inverted screen turns a prior by 180°. The paper had no such check."),
    field("calibrate", Switch, "Offer to measure the screen with a bank card"),
    field("full_screen", Switch, "Run trials in full screen"),
    field("record_roll", Switch, "Record how far a phone or tablet is rolled"),
    field("show_result", Switch, "Show participants their result after their last session"),
];

const STANDARD: Options =
    &[("age", "Age"), ("handedness", "Handedness"), ("reading_direction", "Reading direction")];

/// What is recorded about a participant, beside the experimenter's own questions.
pub const QUESTIONS: &[Field] = &[
    field("questions", Several(STANDARD), "Questions to ask first").optional(),
    field("link_parameters", Lines, "Link parameters to record")
        .hint("One name on each line. Each becomes a column.")
        .optional(),
];

const TYPES: Options = &[
    ("choice", "A choice"),
    ("scale", "A rating scale"),
    ("number", "A number"),
    ("text", "Short text"),
];

fn has_range(question: &Draft) -> bool {
    ["scale", "number"].contains(&question.get("type"))
}

/// One of the experimenter's own questions.
pub const OWN_QUESTION: &[Field] = &[
    field("text", Line, "Question"),
    field("name", Line, "Column name"),
    field("type", Menu(TYPES), "Answered with"),
    field("when", Menu(&[("before", "Before the trials"), ("after", "After the trials")]), "Asked"),
    field("range", Numbers, "Range").hint("Such as 1, 7.").optional().when(has_range),
    field("choices", Lines, "Replies")
        .hint("One on each line. For a scale, the words at its two ends.")
        .optional()
        .when(|question| ["choice", "scale"].contains(&question.get("type"))),
];

/// The first thing that participants read.
pub const CONSENT: &[Field] = &[field("consent", Paragraphs, "Consent form")
    .hint("Plain text. The page adds what is recorded and where it goes.")
    .optional()];

/// The last thing that they read.
pub const DEBRIEF: &[Field] =
    &[field("debrief", Paragraphs, "Debrief").hint("Shown after the last session.").optional()];

/// The language of the participant's text.
pub const LANGUAGE: &[Field] = &[
    field("translation", One(translation::CHOICES), "Language").steering(),
    field("language", Line, "Language code")
        .hint("Such as en, fr or fa. Dates follow it.")
        .when(|draft| !draft.is_translated()),
    field("direction", One(&[("ltr", "Left to right"), ("rtl", "Right to left")]), "Script")
        .hint("The figures and keys are never mirrored.")
        .when(|draft| !draft.is_translated()),
];

/// Where participants are tested.
pub const PLACE: &[Field] =
    &[field("in_person", Switch, "Test in person, on a shared computer or tablet").hint(
        "You type each identifier. The device keeps every run, and works without a network.",
    )];

const ROUTES: Options = &[
    ("server", "A lightprior server"),
    ("datapipe", "DataPipe, which files each session in your own storage"),
    ("jatos", "A JATOS server"),
    ("download", "A file that the participant saves and sends you"),
];

/// Where data go. A study file may leave that open, and a draft of it then does too.
pub const DELIVERY: &[Field] = &[
    field("delivery.to", One(ROUTES), "Send data to").optional(),
    field("delivery.experiment_id", Line, "DataPipe experiment ID")
        .hint("From the experiment's dashboard at pipe.jspsych.org.")
        .when(|draft| draft.get("delivery.to") == "datapipe"),
];

const SOURCES: Options = &[
    (Platform::Direct.name(), "A link that I hand out"),
    (Platform::Prolific.name(), "Prolific"),
    (Platform::Sona.name(), "SONA"),
    (Platform::Other.name(), "Another service"),
];

/// Where participants come from. Each session also has the fields of [`completion`].
pub const RECRUITMENT: &[Field] = &[
    field("platform", One(SOURCES), "Participants come from").steering(),
    field("participant_parameter", Line, "Identifier parameter")
        .hint("The name under which the service adds its identifier to the link.")
        .optional()
        .when(|draft| draft.platform() == Platform::Other),
    field("decline_url", Line, "Address for those who do not consent")
        .hint("If empty, they are sent back to the front page of Prolific or SONA.")
        .optional()
        .when(|draft| draft.platform() != Platform::Direct || !draft.get("decline_url").is_empty()),
];

/// Where the study is hosted.
pub const ADDRESS: &[Field] = &[field("address", Line, "Your study's address")
    .hint("Once it is hosted: the uploaded folder, the JATOS study link, or your server.")
    .optional()];

const PROLIFIC: &[Field] = &[field("prolific", Line, "Prolific completion code")
    .hint("The code, or the whole address that ends in it.")];
const SONA: &[Field] = &[field("sona", Line, "SONA completion address")
    .hint("The client-side completion URL, as SONA shows it.")];
const OTHER: &[Field] = &[
    field("code", Line, "Completion code").optional(),
    field("url", Line, "Return address")
        .hint("{participant} stands for the identifier.")
        .optional(),
];

/// What a platform needs for each session. [`session_key`] names these fields in a draft.
pub fn completion(platform: Platform) -> &'static [Field] {
    match platform {
        Platform::Direct => &[],
        Platform::Prolific => PROLIFIC,
        Platform::Sona => SONA,
        Platform::Other => OTHER,
    }
}

/// The draft's key for one of the fields of [`completion`], with `session` from 1.
pub fn session_key(session: u32, key: &str) -> String {
    format!("session{session}.{key}")
}

/// The draft's key for the replacement of a participant's text.
pub fn text_key(key: &str) -> String {
    format!("text.{key}")
}
