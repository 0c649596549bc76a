//! The shaded-disc experiment of Stone, Kerrigan and Porrill (2009), from a study to its trial file.
//!
//! A [`Study`] is what an experimenter sets, checked once. A [`Run`] is one participant's way
//! through it, as a pure state machine: the page, a simulated observer and a resumed log all drive
//! the same one. Angles are in degrees, anticlockwise from the observer's right, so 90° is up.
//!
//! ```
//! use experiment::{Entry, Event, Header, Run, Step, Study};
//!
//! let study = Study::from_json(r#"{"sessions": 1, "blocks": 2}"#)?;
//! let mut run = Run::new(Header::default(), study);
//! run.apply(&Entry(0.0, Event::Began(1)))?;
//! assert_eq!(run.step(), Step::Instructions);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod angle;
mod briefing;
mod display;
pub mod json;
mod log;
mod outbox;
mod progress;
mod read_back;
mod replay;
mod run;
mod schedule;
mod session;
mod step;
mod stimulus;
mod study;
mod table;
mod trial;
pub mod trial_file;
mod visit;

pub use agenda::Blocks;
pub use angle::Angle;
pub use briefing::Briefing;
pub use display::{Calibration, Refresh, roll_deg};
pub use log::{
    Answer, Cause, Entry, Event, Header, Input, KeyCheck, LOG_VERSION, Outcome, Screen,
    ScreenCheck, SessionLink, random_name, study_key,
};
pub use outbox::{Outbox, Parcel};
pub use progress::{Collection, Erased, Erasure, RefusedParcels, SessionProgress};
pub use read_back::{OwnAnswers, read_back};
pub use replay::ReplayError;
pub use run::Run;
pub use schedule::{BATCH, PAIRS, Schedule};
pub use step::{Answered, OutOfTurn, Step};
pub use stimulus::{Image, Renderer, Scenery};
pub use study::{
    Adaptive, Angles, Completion, Control, Delivery, Design, Direction, Feedback, Figure, Keys,
    Layout, MAX_BYTES, MAX_PARTS, MAX_REPLY_LENGTH, Number, NumberError, Order, OwnQuestion, Part,
    PartFile, Picture, Preset, Question, QuestionKind, Route, Scene, StandardQuestion, Stimulus,
    Study, StudyError, StudyFile, When, Words, is_label, link, text,
};
pub use table::{Cell, TableWriter, unguarded};
pub use trial::{Position, Presentation, Shape, Trial, TrialKind};
pub use visit::{
    Admission, Assignment, Claim, Courier, Ending, Identity, Invitation, LinkError, Outlook, Page,
    Parameters, Reply, Request, Shipment, Status, Summary, TRIES, casual_scope, names_nobody,
};
