//! What a browser stores of a run: a header, then entries that are only ever appended.

use serde::{Deserialize, Serialize};

use crate::angle::Angle;
use crate::json::settings;
use crate::schedule::PAIRS;
use crate::study::{Part, fnv_1a};
use crate::trial::{Presentation, Shape, Trial};

/// The version of the stored log. Entries replay by the rules of the version that wrote them, so a
/// run from an earlier release keeps its old rules up to its [`Event::Upgraded`].
pub const LOG_VERSION: u32 = 3;

/// What is fixed when a run begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Header {
    /// The [`LOG_VERSION`] that wrote it.
    pub version: u32,
    /// The run's random name. It has only letters, so no spreadsheet reads it as a number.
    pub run: String,
    /// Proves to our server that a parcel comes from this browser. It is in no trial file.
    pub secret: String,
    /// The participant's identifier.
    pub participant: String,
    /// The condition label of the sessions that [`Event::Began`], or nothing.
    pub condition: String,
    /// Prolific's `STUDY_ID` and `SESSION_ID` for those sessions, or nothing.
    pub recruitment: [String; 2],
    /// The seed of the schedule.
    pub seed: u32,
    /// Whether a simulated observer gives the answers.
    pub simulated: bool,
    /// The [`study_key`] of the study file as it was, so that a later edit cannot change a run under
    /// way. Pictures make that file large, so a browser stores it once for all its runs.
    pub study_key: String,
    /// The file itself, up to version 2.
    pub study: String,
}

settings!(Header {
    version,
    run,
    secret,
    participant,
    condition,
    recruitment,
    seed,
    simulated,
    study_key,
    study,
});

/// What the link of one session said, beside who the participant is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionLink {
    /// The participant's condition label, or nothing.
    pub condition: String,
    /// The parameters that are recorded, each with its value.
    pub parameters: Vec<(String, String)>,
}

impl SessionLink {
    /// The parameters in which Prolific names its study and the submission.
    pub const PROLIFIC: [&str; 2] = ["STUDY_ID", "SESSION_ID"];

    /// The parameter that names an order of the parts, from 1.
    pub const ORDER: &str = "order";

    /// The link of the sessions that have none of their own.
    pub fn of(header: &Header) -> Self {
        let parameters =
            Self::PROLIFIC.map(String::from).into_iter().zip(header.recruitment.clone());
        Self { condition: header.condition.clone(), parameters: parameters.collect() }
    }

    /// The value of a recorded parameter, or nothing.
    pub fn get(&self, name: &str) -> &str {
        self.parameters.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }
}

/// A name with one lower-case letter for each random byte, worth about 4.7 bits.
pub fn random_name(random: &[u8]) -> String {
    random.iter().map(|byte| char::from(b'a' + byte % 26)).collect()
}

/// The name under which a study file is stored: a hash of its text, and its length.
pub fn study_key(file: &str) -> String {
    format!("{}-{}", fnv_1a(file.bytes()), file.len())
}

/// An event, and when it happened in milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry(pub f64, pub Event);

/// Something that happened in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A page loaded the run.
    Opened,
    /// The entries from here on are of this [`LOG_VERSION`].
    Upgraded(u32),
    /// The participant, whom no link named, was told the personal code that leads back to the run.
    ToldCode,
    /// The same, and they asked this browser to let them back without it.
    Remembered,
    /// The participant went to this session by this link. Any other session keeps its place, and a
    /// session that has answers keeps its first link.
    Entered(u32, SessionLink),
    /// The same, with what the [`Header`] says in place of a link.
    Began(u32),
    /// The study gained sessions. They, and only they, follow this study file.
    Extended(String),
    /// The participant went on from a screen that asks for nothing else.
    Continued,
    /// The reply to each question that was due, by its name, and empty if not given.
    Responded(Vec<(String, String)>),
    /// The same for the three standard questions.
    Replied([String; 3]),
    /// Device pixels per degree and the viewing distance in centimetres, unless it was skipped.
    Calibrated(Option<[f64; 2]>),
    /// The participant gave their viewing distance in centimetres, but did not measure the screen.
    GaveDistance(f64),
    /// The screen was checked for inverted colours.
    ScreenChecked(ScreenCheck),
    /// The keys were checked.
    KeysChecked(KeyCheck),
    /// The screen was measured, and differs from before.
    Measured(Screen),
    /// The axes of an adaptive run's next batch, or nothing if no suggestion was ready.
    Planned(Option<[Angle; PAIRS]>),
    /// The same in a scene: the axes, and then the scene's light for each of them.
    PlannedInScene([Angle; PAIRS], [Angle; PAIRS]),
    /// The bias in the part that the next is trained from, unless it had no clear direction.
    BaselineMeasured(Option<f64>),
    /// An adaptive part reached its target precision.
    Converged,
    /// A trial was answered.
    Answered(Answer),
    /// The feedback on the latest answer stayed for so many milliseconds.
    FedBack(f64),
    /// The trial under way was interrupted, and will be shown again.
    Interrupted(Cause),
    /// The participant stopped early. They may still come back.
    Stopped,
    /// The participant may have seen a result or the explainer.
    Primed,
    /// The parcel with this number, and every earlier one, has arrived.
    Delivered(u32),
    /// The same, but the receiver has yet to pass it on to the researcher.
    Queued(u32),
    /// Parcels now go to the database or experiment of this name. Receipts from another are void.
    Addressed(String),
    /// The receiver said that the researcher has erased the run.
    Withdrawn,
}

/// The scene's light if there was a scene, the marked disc's bright side, and the shape reported.
pub type Outcome = (Option<Angle>, Angle, Shape);

/// One answer, with the stimulus as it was really shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The stimulus.
    pub trial: Trial,
    /// The shape reported.
    pub response: Shape,
    /// How it was reported.
    pub input: Input,
    /// From the stimulus's frame to the input event's timestamp.
    pub rt_ms: f64,
    /// The blank asked for before the stimulus.
    pub blank_asked_ms: u32,
    /// From the blank's first frame to the stimulus's.
    pub blank_ms: f64,
    /// From the stimulus's frame to the frame that took it away, if that came before the answer.
    pub viewed_ms: Option<f64>,
    /// How long the fixation mark stayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixation_ms: Option<f64>,
    /// How long the cross stayed alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cue_ms: Option<f64>,
    /// How long the mask stayed, if it went before the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mask_ms: Option<f64>,
    /// How far the device was rolled anticlockwise, as its user sees it, at the stimulus's onset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll_deg: Option<f64>,
    /// The display's refresh rate, measured in the blanks.
    pub refresh_hz: f64,
}

impl Answer {
    /// The answer of a simulated participant, on a display that keeps perfect time.
    pub fn simulated(shown: &Presentation, part: &Part, response: Shape, rt_ms: f64) -> Self {
        let viewed_ms = part.viewing_ms.map(f64::from).filter(|&limit| limit < rt_ms);
        let is_over = |mask_ms: &f64| viewed_ms.is_some_and(|viewed| viewed + mask_ms < rt_ms);
        Self {
            trial: shown.trial,
            response,
            input: Input::Key,
            rt_ms,
            blank_asked_ms: shown.blank_ms,
            blank_ms: shown.blank_ms.into(),
            viewed_ms,
            fixation_ms: part.fixation_ms.map(f64::from),
            cue_ms: part.cue_ms.map(f64::from),
            mask_ms: part.mask_ms.map(f64::from).filter(is_over),
            roll_deg: None,
            refresh_hz: 60.0,
        }
    }

    /// What an analysis needs of it.
    pub fn outcome(&self) -> Outcome {
        (self.trial.scene, self.trial.angle(), self.response)
    }
}

/// The facts of the display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// The viewport's width in CSS pixels.
    pub width: f64,
    /// The viewport's height in CSS pixels.
    pub height: f64,
    /// Device pixels in a CSS pixel.
    pub pixel_ratio: f64,
    /// The window's outer width for each CSS pixel of the viewport's, or 0 if it is not known.
    #[serde(default)]
    pub window_ratio: f64,
    /// CSS pixels in a degree, before shrinking.
    pub pixels_per_degree: f64,
    /// The factor by which the display was shrunk to fit.
    pub scale: f64,
    /// Whether the page fills the screen.
    pub full_screen: bool,
}

/// Declares an enum whose variants have one name, in the log and in the trial file alike.
macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $enum {
            $($(#[$about])* #[serde(rename = $name)] $variant,)*
        }

        impl $enum {
            /// Its name in files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

named! {
    /// What a person answered with.
    Input {
        /// The keyboard.
        Key = "key",
        /// A finger or a pen.
        Touch = "touch",
        /// A mouse.
        Mouse = "mouse",
    }
}

named! {
    /// The outcome of a check of the keys.
    KeyCheck {
        /// Both outlines were named rightly at the first try.
        Passed = "passed",
        /// An outline was named wrongly.
        Failed = "failed",
        /// The participant went past the check.
        Skipped = "skipped",
    }
}

named! {
    /// Why a trial was interrupted.
    Cause {
        /// The page was reloaded or opened again.
        Reload = "reload",
        /// The tab was hidden.
        Hidden = "hidden",
        /// The window lost the focus.
        Focus = "focus",
        /// The page left full screen.
        FullScreen = "full_screen",
        /// The window changed size.
        Resize = "resize",
        /// The screen turned.
        Rotation = "rotation",
        /// The pixel ratio changed.
        Zoom = "zoom",
        /// The participant paused.
        Pause = "pause",
    }
}

named! {
    /// The outcome of the check for inverted colours.
    ScreenCheck {
        /// The white shape was named at the first try.
        Passed = "passed",
        /// The black shape was named, and the participant went on all the same.
        Failed = "failed",
        /// The black shape was named, and after the advice the white one.
        Fixed = "fixed",
        /// The participant went past the check.
        Skipped = "skipped",
    }
}
