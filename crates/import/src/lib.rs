//! The bytes of one of the user's files, as tables of answers and of people.
//!
//! [`Source::read`] takes any one file, so files can be read in parallel and then dropped. It says
//! what the file holds and accounts for every row. It knows nothing of other files: who is who is
//! for the `cohort` crate to say.
//!
//! ```
//! use import::{Reason, Source};
//!
//! let text = b"participant,angle_deg,response\np1,90,convex\np1,270,concave\np1,0,\n";
//! let table = &Source::read("pilot.csv", Ok(text), &[]).tables[0];
//! assert_eq!(table.batches[0].trials.len(), 2);
//! assert_eq!(table.left_out.of(&Reason::NoAnswer), 1);
//! ```

mod apart;
mod batch;
pub mod cell;
mod cells;
mod context;
mod copying;
mod delimited;
mod draft;
mod error;
mod gather;
mod growing;
mod header;
mod json;
mod layout;
mod left_out;
pub mod limits;
mod mapping;
mod mark;
mod origin;
mod padded;
mod preview;
mod row;
mod rows;
mod scan;
mod source;
mod study_file;
mod table;
mod text_table;
mod titles;
mod trial;
mod unpack;
mod values;
mod workbook;

pub use batch::{Batch, Counted, Key};
pub use copying::{TrialFileRow, each_trial_file_row};
pub use draft::{MappingDraft, UnitKind};
pub use error::{ImportError, NativeFormat, Place, Problem};
pub use left_out::{LeftOut, Reason};
pub use mapping::{
    AngleColumn, AngleOf, Choice, Counterbalance, Filter, Mapping, MappingError, OPPOSITE_ANSWERS,
    PersonIs, RtColumn, TimeUnit, Turn, Unit, Zero,
};
pub use mark::{Mark, sha256};
pub use origin::Origin;
pub use preview::{ColumnPreview, Preview, Understood};
pub use source::{Document, DocumentKind, Source, is_wanted};
pub use study_file::{StudyFileError, read_study};
pub use table::{ASSUMED_CONVENTION, Table, TableKind};
pub use text_table::{Naming, TextTable};
pub use titles::{DATASET_COLUMNS, title_in_dataset};
pub use trial::{Trial, Trials};
pub use unpack::decode;
pub use values::Values;

/// The text of a cell or of a column's name. Short text, which is nearly all, needs no allocation.
pub type Text = smol_str::SmolStr;
