//! Why a model is impossible, in words that name the cause.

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
        "{0} cannot be a term, because a prior needs answers all round the circle at each of its \
         values; to measure learning, use block"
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
    /// A column of people holds just 1 to 3, 4 or 5.
    #[error(
        "{column} holds 1 to {last}, which may be the codes of groups or amounts; write \
         factor({column}) for groups, or number({column}) for a slope"
    )]
    Codes {
        /// The column.
        column: String,
        /// Its greatest value.
        last: usize,
    },
    /// A number could have a thousands separator or a decimal mark.
    #[error(
        "{column} has {value:?}, whose mark may set off thousands or decimals; save the table \
         without thousands separators, or with a decimal point"
    )]
    Thousands {
        /// The column.
        column: String,
        /// The number.
        value: String,
    },
    /// Two tables of people have no value of a column in common.
    #[error(
        "{0}; spell them alike or, if they are all different groups, wrap the column in factor()"
    )]
    Spellings(String),
    /// Each person's sessions have labels of their own, in no known order.
    #[error("nothing says which of a person's sessions came first; give the order of their labels")]
    UnorderedSessions,
    /// A shift needs a baseline.
    #[error("a shift needs a part whose feedback is shifted from a baseline; model bias instead")]
    NoTraining,
    /// A weight needs a scene.
    #[error("a weight is measured against a scene, and no trial here has a scene_light_deg")]
    NoScene,
    /// The fits that count are all at one level.
    #[error("the fits that count are all at one level of {0}, so there is nothing to compare")]
    OneLevelCounts(String),
    /// No fit can enter the model.
    #[error("no included participant can enter it{}", aside(.0))]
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
    Regression(#[from] fit::model::ModelError),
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
