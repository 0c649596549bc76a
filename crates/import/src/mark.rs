use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64;

const DIGITS: usize = 16;
const IN_CELL: char = 'x';

/// A short hash that stands for something without giving it away: a person, a table, some answers.
///
/// ```
/// use import::Mark;
///
/// assert_eq!(Mark::of_name("pilot\np1"), import::sha256(b"pilot\np1").parse().unwrap());
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Mark(u64);

impl Mark {
    /// The mark of nothing.
    pub const NONE: Self = Self(0);

    /// The start of the SHA-256 of a name, which cannot be worked back from it.
    pub fn of_name(name: impl AsRef<[u8]>) -> Self {
        let digest = Sha256::digest(name);
        Self(u64::from_be_bytes(*digest.first_chunk().expect("a SHA-256 has 32 bytes")))
    }

    /// A quick hash, for megabytes of answers.
    pub fn of_content(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes))
    }

    pub(crate) fn of_numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::of_content(&Vec::from_iter(numbers.into_iter().flat_map(f64::to_le_bytes)))
    }

    /// As a cell of a table. A letter comes first, or a spreadsheet might take it for a number.
    pub fn in_cell(self) -> String {
        format!("{IN_CELL}{self}")
    }

    /// The mark of this followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::of_content([self.0, next.0].map(u64::to_le_bytes).as_flattened())
    }
}

/// The mark of several things whose order does not matter.
impl std::iter::Sum for Mark {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        Self(marks.fold(0, |sum, mark| sum.wrapping_add(mark.0)))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:0DIGITS$x}", self.0)
    }
}

impl fmt::Debug for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Some text is not a mark.
#[derive(Debug, thiserror::Error)]
#[error("a hash must have at least {DIGITS} hexadecimal digits")]
pub struct NotAMark;

impl FromStr for Mark {
    type Err = NotAMark;

    /// Reads a mark, or the start of a whole SHA-256.
    fn from_str(text: &str) -> Result<Self, NotAMark> {
        let digits = text.trim_start_matches(IN_CELL).get(..DIGITS).ok_or(NotAMark)?;
        u64::from_str_radix(digits, 16).map(Self).map_err(|_| NotAMark)
    }
}

impl TryFrom<String> for Mark {
    type Error = NotAMark;

    fn try_from(text: String) -> Result<Self, NotAMark> {
        text.parse()
    }
}

impl From<Mark> for String {
    fn from(mark: Mark) -> Self {
        mark.to_string()
    }
}

/// The SHA-256 of `bytes`, as `sha256sum` prints it.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
