use std::fmt;

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// The rule that the answers in a table without a mapping must keep.
pub(crate) const OUR_ANSWERS: &str = "convex or concave; other answers need a mapping";

/// Where in a file something lies, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error, Serialize, Deserialize)]
pub enum Place {
    /// A line of text.
    #[error("line {0}")]
    Line(u64),
    /// A row of a sheet.
    #[error("row {0}")]
    Row(u64),
    /// An object in a JSON list.
    #[error("record {0}")]
    Record(u64),
}

/// Another program's own format, with the way to get a table out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error, Serialize, Deserialize)]
pub enum NativeFormat {
    /// A `.mat` file.
    #[error(
        "this is a MATLAB .mat file; in MATLAB, put the trials in a table T with a row each, and export it with writetable(T, \"trials.csv\")"
    )]
    Matlab,
    /// An `.edat` file, or the text log beside it.
    #[error(
        "this is a raw E-Prime log; open its .edat file in E-DataAid (E-Recovery makes one from the log, and E-Merge joins several), and choose File > Export as tab-delimited Unicode text"
    )]
    EPrime,
    /// A `.psydat` file.
    #[error("this is PsychoPy's .psydat file; use the .csv file that PsychoPy exports beside it")]
    PsychoPy,
}

impl NativeFormat {
    /// The format that a file's name shows.
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "mat" => Some(Self::Matlab),
            "edat" | "edat2" | "edat3" | "emrg" | "emrg2" | "emrg3" => Some(Self::EPrime),
            "psydat" => Some(Self::PsychoPy),
            _ => None,
        }
    }
}

/// Why a file gave no answers.
#[derive(Clone, Debug, PartialEq, Eq, Error, Serialize, Deserialize)]
pub enum Problem {
    /// It is some other kind of file.
    #[error("not a table of results")]
    Unrelated,
    /// It has a row for each person.
    #[error("a table of people, which holds no answers")]
    People,
    /// Nothing says whether each header starts another person.
    #[error(
        "it names no participant, and its header comes again. If the file is one person, add \"person\": \"file\" to the mapping. If each header starts another, add \"person\": \"result\""
    )]
    RepeatedHeader,
    /// It is a table, but neither ours nor one that the mapping describes.
    #[error(
        "no columns named participant, angle_deg and response; another tool's table needs a mapping that fits its columns"
    )]
    NeedsMapping,
    /// More than one mapping fits it, and they would read it differently.
    #[error("several mappings fit its columns; list under \"files\" which files each is for")]
    SeveralMappings,
    /// It is in a format that only the program that wrote it reads.
    #[error("{0}")]
    Native(NativeFormat),
    /// It holds no rows.
    #[error("it is empty")]
    Empty,
    /// A mapping leaves out every row, for these reasons.
    #[error("none of the first rows is a trial: {0}")]
    NoTrials(String),
    /// It has only some of the columns needed.
    #[error("there is no column named {0:?}")]
    MissingColumn(String),
    /// A column that is needed occurs twice.
    #[error("two columns are named {0:?}; rename or remove one")]
    RepeatedColumn(String),
    /// A cell cannot be understood.
    #[error("{column} is {value:?}, but must be {rule}")]
    BadValue {
        /// The column's name.
        column: String,
        /// The start of the cell.
        value: String,
        /// What was expected.
        rule: String,
    },
    /// One session has rows of both kinds, which may or may not be the same answers.
    #[error("one person has both single trials and counts; put them in separate files")]
    MixedRows,
    /// A row is wider than the header.
    #[error(
        "the row has more cells than the header; a number with a decimal comma, or text with a separator, needs quotes"
    )]
    ExtraCells,
    /// A quoted cell runs on over other rows.
    #[error("a quotation mark opens a cell and is not closed")]
    OpenQuote,
    /// A later release wrote it.
    #[error("format_version {0} is newer than this program reads; update lightprior")]
    NewerVersion(u32),
    /// Its bytes are not text in an encoding that we read.
    #[error("the text is not UTF-8, or UTF-16 with a byte-order mark; save it as \"CSV UTF-8\"")]
    NotText,
    /// It is a spreadsheet of a kind that we do not read.
    #[error("this kind of workbook is not read; save it as .xlsx, without a password, or as CSV")]
    OtherWorkbook,
    /// It is past one of the [`limits`](crate::limits).
    #[error("too large: the limit is {limit} {what}")]
    TooLarge {
        /// The most allowed.
        limit: u64,
        /// Of what.
        what: String,
    },
    /// The file, or the archive, workbook or JSON in it, is damaged or cannot be opened.
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl Problem {
    /// Whether the file may simply be something else, and not a result file gone wrong.
    pub fn is_unrelated(&self) -> bool {
        matches!(
            self,
            Self::Unrelated | Self::People | Self::NeedsMapping | Self::Native(_) | Self::Empty
        )
    }

    /// Whether a mapping, or a change to one, might let the table be read.
    pub fn wants_mapping(&self) -> bool {
        match self {
            Self::NeedsMapping | Self::SeveralMappings => true,
            Self::RepeatedHeader | Self::MissingColumn(_) => true,
            Self::BadValue { rule, .. } => rule == OUR_ANSWERS,
            _ => false,
        }
    }

    /// A failure of the system or of a format's library.
    pub fn unreadable(cause: impl fmt::Display) -> Self {
        Self::Unreadable(cause.to_string())
    }

    pub(crate) fn at(self, place: Place) -> ImportError {
        ImportError { place: Some(place), problem: self }
    }
}

/// A problem, and where it lies.
#[derive(Clone, Debug, PartialEq, Eq, Error, Serialize, Deserialize)]
pub struct ImportError {
    /// The line or row, unless the problem is with the whole file.
    pub place: Option<Place>,
    /// The cause.
    pub problem: Problem,
}

impl From<Problem> for ImportError {
    fn from(problem: Problem) -> Self {
        Self { place: None, problem }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.place {
            Some(place) => write!(f, "{place}: {}", self.problem),
            None => self.problem.fmt(f),
        }
    }
}
