use crate::json::decimal;

/// The largest study file accepted, with its pictures.
pub const MAX_BYTES: usize = 8_000_000;

/// Why a study was refused.
#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    /// The text is not JSON of the right shape, or has an unknown key.
    #[error("the study file is not valid: {0}")]
    Syntax(String),
    /// The text does not start as a JSON object does.
    #[error("a study file is a JSON object, such as {{\"sessions\": 1}}")]
    NotAnObject,
    /// A value is not allowed.
    #[error("`{key}` must be {rule}, not {found}")]
    Value {
        /// The key, with its parents.
        key: &'static str,
        /// What is allowed.
        rule: String,
        /// What the study has.
        found: String,
    },
    /// Something is wrong in one of the parts.
    #[error("part {}: {cause}", index + 1)]
    Part {
        /// Which one, from 0.
        index: usize,
        /// What is wrong.
        cause: Box<StudyError>,
    },
    /// The parts do not give every participant a sound session.
    #[error("the design does not work: {0}")]
    Unbalanced(String),
    /// The file is past [`MAX_BYTES`].
    #[error("the study file is larger than {MAX_BYTES} bytes")]
    TooLarge,
    /// A link's `design` does not decode.
    #[error("the study link is damaged or cut short")]
    DamagedLink,
}

impl StudyError {
    pub(super) fn in_part(self, index: usize) -> Self {
        Self::Part { index, cause: Box::new(self) }
    }

    /// Names the key whose value was being read.
    pub(super) fn under(self, key: &str) -> Self {
        match self {
            Self::Syntax(reason) => Self::Syntax(["`", key, "`: ", &reason].concat()),
            other => other,
        }
    }
}

/// The outcome of checking one value.
pub(super) type Checked = Result<(), StudyError>;

pub(super) fn require(holds: bool, key: &'static str, rule: &str, found: &str) -> Checked {
    if holds {
        return Ok(());
    }
    let found = format!("\"{found}\"");
    Err(StudyError::Value { key, rule: rule.into(), found })
}

pub(super) fn within(key: &'static str, value: impl Into<f64>, min: f64, max: f64) -> Checked {
    let value = value.into();
    if (min..=max).contains(&value) {
        return Ok(());
    }
    let rule = format!("from {} to {}", decimal(min), decimal(max));
    Err(StudyError::Value { key, rule, found: decimal(value) })
}

/// Checks the length of a list.
pub(super) fn at_most(key: &'static str, count: usize, most: usize) -> Checked {
    let rule = ["at most ", &decimal(most as f64), " in number"].concat();
    require(count <= most, key, &rule, &decimal(count as f64))
}

/// Whether `text` can be an identifier, a code or a name: 1 to 100 bytes on one line.
pub fn is_label(text: &str) -> bool {
    (1..=100).contains(&text.len()) && !text.bytes().any(|byte| byte.is_ascii_control())
}

pub(super) fn label(key: &'static str, value: &str) -> Checked {
    require(is_label(value), key, "1 to 100 bytes on one line", value)
}

/// A name that R and a formula take as it is.
pub(super) fn column_name(key: &'static str, name: &str) -> Checked {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let holds = plain && name.len() <= 40 && name.starts_with(|c: char| c.is_ascii_alphabetic());
    require(holds, key, "named by a letter and up to 39 more letters, digits or _", name)
}
