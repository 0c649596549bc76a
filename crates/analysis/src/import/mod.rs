//! Result files in, observers out.
//!
//! [`read`] turns any one file into compact [`Table`]s, so files can be read in parallel and
//! dropped. [`Analysis::join`](crate::Analysis::join) then gathers their answers by person, and
//! accounts for every row.
//!
//! ```
//! use analysis::{Analysis, import::read};
//!
//! let table = b"participant,angle_deg,response\np1,90,convex\np1,270,concave\np1,0,\n";
//! let imported = Analysis::default().join(read("pilot.csv", table, None));
//! assert_eq!(imported.observers[0].tally().total().trials, 2);
//! assert_eq!(imported.summaries[0].left_out["no answer"], 1);
//! ```

pub(crate) mod cell;
mod context;
mod delimited;
mod draft;
mod error;
mod facts;
mod gather;
mod growing;
mod imported;
mod join;
mod json;
mod layout;
mod levels;
pub mod limits;
mod mapping;
mod notices;
mod padded;
mod person;
mod preview;
mod progress;
mod read;
mod row;
mod rows;
mod scan;
mod table;
mod text_table;
mod trial;
mod unpack;
mod within;
mod workbook;

pub use draft::{MappingDraft, UnitKind};
pub use error::{ImportError, NativeFormat, Place, Problem};
pub use facts::{Facts, VARIES};
pub(crate) use imported::ANSWERS_DIGEST;
pub use imported::{Imported, ObserverData, SessionData, UsedRows};
pub(crate) use join::join;
pub(crate) use layout::{EXPORT_COLUMNS, is_recorded, title_in_dataset};
pub use limits::check_size;
pub use mapping::{
    AngleColumn, AngleOf, Choice, Counterbalance, Filter, MAPPING_VERSION, Mapping, MappingError,
    OPPOSITE_ANSWERS, RtColumn, TimeUnit, Turn, Unit, Zero,
};
pub use notices::{ASSUMED_CONVENTION, reasons};
pub use preview::{ColumnPreview, Preview, Understood, preview};
pub use read::read;
pub(crate) use row::{Content, Row};
pub(crate) use rows::RowReader;
pub(crate) use scan::scan;
pub use table::{LeftOut, SessionKey, SessionRows, Table, TableKind, TableSummary};
pub use text_table::{TextTable, read_text_table};
pub use trial::{CatchTrials, TrialRow, TrialRows};
pub(crate) use unpack::decode;
pub(crate) use unpack::each_table;
pub use unpack::is_candidate;
pub use within::{Undivided, WithinFactor};
