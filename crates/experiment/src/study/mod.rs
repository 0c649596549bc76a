//! What an experimenter sets, validated once.
//!
//! [`StudyFile`] is the study file as written, and [`Study`] is one that has been checked.
//! `docs/study-file.md` documents every key.

mod angles;
mod checked;
mod delivery;
mod design;
mod error;
mod feedback;
mod file;
mod keys;
pub mod link;
mod number;
mod order;
mod parse;
mod part;
mod picture;
mod preset;
mod question;
mod scene;
mod stimulus;
pub mod text;
mod usage;
mod words;

pub use angles::Angles;
pub use checked::Study;
pub(crate) use checked::fnv_1a;
pub use delivery::{Completion, Delivery, Route};
pub use design::{Design, MAX_PARTS};
pub use error::{MAX_BYTES, StudyError, is_label};
pub use feedback::Feedback;
pub use file::{Direction, StudyFile};
pub use keys::Keys;
pub use number::{Number, NumberError};
pub use order::Order;
pub use part::{Adaptive, Part, PartFile};
pub(crate) use picture::Bitmap;
pub use picture::Picture;
pub use preset::Preset;
pub use question::{
    Control, MAX_REPLY_LENGTH, OwnQuestion, Question, QuestionKind, StandardQuestion, When,
};
pub use scene::Scene;
pub use stimulus::{Figure, Layout, Stimulus};
pub use words::Words;
