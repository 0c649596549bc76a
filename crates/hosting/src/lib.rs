//! From the study builder's form to what an experimenter uploads or links to.
//!
//! [`form`] lists the fields, a [`Draft`] holds what was typed into them and checks it, an
//! [`Editor`] changes it and keeps it on a [`Shelf`], a [`Package`] is the study as an archive, and
//! a [`Platform`] makes the links for recruiting.
//!
//! ```
//! let mut draft = hosting::Draft::default();
//! draft.set("blocks", "4");
//! assert!(draft.study().is_ok_and(|study| study.session_length() == 144));
//! ```

mod adopting;
mod cautions;
mod draft;
mod editor;
mod field;
mod filling;
pub mod form;
mod lighting;
mod package;
mod parts;
mod preset;
mod preview;
mod reading;
mod recruitment;
mod renaming;
mod shelf;
mod translation;

pub use draft::{Draft, List};
pub use editor::Editor;
pub use field::{Field, FieldProblem, Kind, Options};
pub use lighting::Lighting;
pub use package::{Package, PackageError, Site};
pub use parts::{fields_of, settings};
pub use preset::{PRESETS, Preset};
pub use preview::{pilot_from, preview_of};
pub use recruitment::{LONGEST_LINK, Platform, delivers_from_here, design_link};
pub use shelf::{Found, Shelf, Storage};
pub use translation::{SheetError, Wording, check_sheet_encoding, lost_placeholder};
