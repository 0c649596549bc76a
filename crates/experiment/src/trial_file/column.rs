//! What is known of a column, beside how to write it.

use super::columns::COLUMNS;

/// A column of our trial file. [`COLUMNS`] lists them.
///
/// ```
/// use experiment::trial_file::{Column, Scope, Unit};
///
/// let cross = Column::named("cross_deg").expect("every trial file has it");
/// assert_eq!((cross.scope, cross.unit), (Scope::Part, Unit::Degrees));
/// assert_eq!(cross.words, "size of the cross");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name in the header.
    pub name: &'static str,
    /// Its name in a sentence, such as "the bias depends on *viewing time*".
    pub words: &'static str,
    /// The rows over which it keeps one value.
    pub scope: Scope,
    /// What its cells are.
    pub unit: Unit,
    /// Whether it may go into a file that is made for other people.
    pub sharing: Sharing,
    /// What it holds, for a data dictionary.
    pub description: &'static str,
}

/// The rows of a run over which a column keeps one value, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// It may differ on every row, even if it seldom does.
    Trial,
    /// One part in one session.
    Part,
    /// One session.
    Session,
    /// All of a person's rows.
    Person,
}

/// What a column's cells are. Any may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// A name, even if it is written in digits.
    Label,
    /// 1 for yes and 0 for no.
    Flag,
    /// A count, a place or a ratio.
    Number,
    /// Degrees, of direction or of visual angle.
    Degrees,
    /// Milliseconds.
    Milliseconds,
    /// Seconds.
    Seconds,
    /// Years.
    Years,
    /// Centimetres.
    Centimetres,
    /// CSS pixels.
    CssPixels,
    /// Hertz.
    Hertz,
}

/// Whether a column may go into a file that is made for other people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sharing {
    /// It describes the design, the display or an answer.
    Shared,
    /// A participant said it of themselves, so it goes only if the analyst models or ticks it.
    OnRequest,
    /// It leads back to a person or their run, so it goes only if identifiers are to be kept.
    Identifier,
    /// A clock time or a recruiter's value, which the recruiter could match to a person.
    Never,
}

impl Column {
    /// The column with exactly this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        COLUMNS.iter().find(|column| column.name == name)
    }
}

impl Unit {
    /// Whether the cells are amounts, to which a slope can be fitted.
    pub fn is_quantity(self) -> bool {
        !matches!(self, Self::Label | Self::Flag)
    }

    /// Its name in a data dictionary, if it is a unit of measurement.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::Label | Self::Flag | Self::Number => return None,
            Self::Degrees => "degrees",
            Self::Milliseconds => "milliseconds",
            Self::Seconds => "seconds",
            Self::Years => "years",
            Self::Centimetres => "centimetres",
            Self::CssPixels => "CSS pixels",
            Self::Hertz => "hertz",
        })
    }

    /// Its short form on an axis, if it is a unit of measurement.
    pub fn symbol(self) -> Option<&'static str> {
        Some(match self {
            Self::Label | Self::Flag | Self::Number => return None,
            Self::Degrees => "°",
            Self::Milliseconds => "ms",
            Self::Seconds => "s",
            Self::Years => "years",
            Self::Centimetres => "cm",
            Self::CssPixels => "px",
            Self::Hertz => "Hz",
        })
    }
}
