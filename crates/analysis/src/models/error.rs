//! Why a model is impossible, in words that name the cause.

use fit::RegressionError;
use thiserror::Error;

use crate::formula::FormulaError;

/// The most levels of one factor.
pub const MAX_LEVELS: usize = 64;

/// Why a model cannot be fitted to these data.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum ModelError {
    /// The formula cannot be written.
    #[error(transparent)]
    Formula(#[from] FormulaError),
    /// Nobody has a value in this column.
    #[error("no participant has a value of {column:?}; {}", offer(offered))]
    UnknownColumn {
        /// The name asked for.
        column: String,
        /// The columns that could be terms.
        offered: Vec<String>,
    },
    /// A prior is fitted to many trials at once.
    #[error(
        "{0} cannot be a term, because a prior is fitted to all the trials of a part; to measure \
         learning, compare parts or sessions"
    )]
    WithinFit(String),
    /// People are never a fixed effect.
    #[error("leave out {0}: every model already allows for differences between people")]
    Participant(String),
    /// A column of numbers also holds words.
    #[error(
        "{column} holds numbers, but {participant} has {value:?}; correct or empty that value, or \
         write factor({column})"
    )]
    NotANumber {
        /// The column.
        column: String,
        /// Somebody with a word there.
        participant: String,
        /// The word.
        value: String,
    },
    /// The lab fits sessions only when it is asked to.
    #[error("the sessions have not been fitted")]
    SessionsUnfitted,
    /// No fit can enter the model.
    #[error("no included observer can enter it{}", aside(.0))]
    Nobody(String),
    /// A column is the same for everybody in the model.
    #[error(
        "{column} is {value} for everybody in the model, so there is nothing to compare{}",
        aside(left_out)
    )]
    Constant {
        /// The column.
        column: String,
        /// Its one value.
        value: String,
        /// Who was left out, if anybody.
        left_out: String,
    },
    /// A factor has more than `MAX_LEVELS`.
    #[error("{0} has {1} different values, and a factor may have {MAX_LEVELS}")]
    TooManyLevels(String, usize),
    /// An interaction needs every combination of its levels.
    #[error(
        "nobody has {cell}, so {term} cannot be estimated; join these columns with + in place of * or :"
    )]
    EmptyCell {
        /// The interaction.
        term: String,
        /// The levels that nobody has together.
        cell: String,
    },
    /// Two terms say the same, in whole or in part.
    #[error("{term} cannot be told apart from {others} in these data; leave one of them out")]
    Confounded {
        /// The later term.
        term: String,
        /// The earlier ones.
        others: String,
    },
    /// An order of levels names one that nobody has.
    #[error("{column} has no level {level:?}; its levels are {}", levels.join(", "))]
    UnknownLevel {
        /// The factor.
        column: String,
        /// The name asked for.
        level: String,
        /// The levels that it has.
        levels: Vec<String>,
    },
    /// The mathematics has too little, or too much, to work with.
    #[error(transparent)]
    Regression(#[from] RegressionError),
}

fn offer(columns: &[String]) -> String {
    match columns {
        [] => "these data have no column that differs between fits".into(),
        _ => format!("these data offer {}", columns.join(", ")),
    }
}

fn aside(left_out: &str) -> String {
    if left_out.is_empty() { String::new() } else { format!("; some were left out ({left_out})") }
}
