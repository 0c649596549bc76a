use std::fmt;
use std::str::FromStr;

use experiment::Angle;
use fit::{Fit, Verdict, arc_width_deg};
use serde::{Deserialize, Serialize};

/// Crockford's base 32, which leaves out I, L, O and U.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The symbols in a code.
pub(super) const LENGTH: usize = 8;
/// Two symbols hold the check. A prime catches every wrong symbol and every swap of two.
const CHECK_BITS: u32 = 10;
const CHECK_PRIME: u64 = 1021;
/// Version 1 has the payloads whose first symbol is 4 to 9, so no name or date is mistaken for one.
const FIRST_PAYLOAD: u32 = 4 << 25;
const PAYLOADS: u32 = 6 << 25;
const DIRECTIONS: u32 = 360;
const MARGINS: u32 = 181;
const RESULTS: u32 = DIRECTIONS * MARGINS * 2;
/// The room that is left tells students with equal results apart.
const TAGS: u32 = PAYLOADS / RESULTS;

/// One person's result in eight symbols, to read out or paste.
///
/// ```
/// use classroom::ResultCode;
///
/// let code = ResultCode::new(18.2, 11.0, true, 7);
/// let typed = code.to_string().to_lowercase().replace('-', " ");
/// assert_eq!(typed.parse::<ResultCode>()?.bias_deg(), 18.0);
/// # Ok::<(), classroom::CodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ResultCode {
    direction_deg: u32,
    margin_deg: u32,
    clear: bool,
    tag: u32,
}

/// Why some text is not a [`ResultCode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeError {
    /// It has too many or too few symbols, or one that no code has.
    #[error("a code has two groups of four letters and digits")]
    Shape,
    /// The check fails.
    #[error("a letter or digit is wrong")]
    Mistyped,
    /// The check holds, but the version is not known.
    #[error("it is mistyped, or comes from a newer lightprior")]
    Version,
}

impl ResultCode {
    /// The code of a boundary bias and half its 95% interval. `salt` is any number that is random
    /// and fixed for the run, such as its seed.
    pub fn new(bias_deg: f64, margin_deg: f64, clear: bool, salt: u32) -> Self {
        Self {
            direction_deg: Angle::from_bias(bias_deg.round()).degrees() as u32,
            margin_deg: (margin_deg.round() as u32).min(MARGINS - 1),
            clear,
            tag: salt % TAGS,
        }
    }

    /// The code of `fit`.
    pub fn of(fit: &Fit, salt: u32) -> Self {
        let width_deg = fit.boundary_bias_interval_deg.map_or(360.0, arc_width_deg);
        let clear = fit.verdict == Verdict::ClearDirection;
        Self::new(fit.boundary_bias_deg, width_deg / 2.0, clear, salt)
    }

    /// The direction from which this person expects light.
    pub fn direction(self) -> Angle {
        Angle::from_degrees(self.direction_deg.into())
    }

    /// The boundary bias, in whole degrees left of straight above.
    pub fn bias_deg(self) -> f64 {
        self.direction().bias_deg()
    }

    /// Half the width of its 95% interval, in whole degrees.
    pub fn margin_deg(self) -> f64 {
        self.margin_deg.into()
    }

    /// Whether the answers showed a direction at all. If not, the bias means nothing.
    pub fn is_clear(self) -> bool {
        self.clear
    }

    fn payload(self) -> u32 {
        let result = (self.direction_deg * MARGINS + self.margin_deg) * 2 + u32::from(self.clear);
        FIRST_PAYLOAD + self.tag * RESULTS + result
    }

    fn from_payload(payload: u32) -> Option<Self> {
        let payload = payload.checked_sub(FIRST_PAYLOAD).filter(|&n| n < TAGS * RESULTS)?;
        let (tag, result) = (payload / RESULTS, payload % RESULTS);
        let (angles, clear) = (result / 2, result % 2 == 1);
        Some(Self { direction_deg: angles / MARGINS, margin_deg: angles % MARGINS, clear, tag })
    }
}

/// `payload` followed by the check that makes the whole a multiple of the prime.
fn checked(payload: u32) -> u64 {
    (u64::from(payload) << CHECK_BITS).next_multiple_of(CHECK_PRIME)
}

/// The usual form of a symbol that a Chinese or Japanese keyboard types at full width.
pub(super) fn narrow(symbol: char) -> char {
    match symbol {
        '！'..='～' => char::from((u32::from(symbol) - u32::from('！')) as u8 + b'!'),
        'ー' => '-',
        _ => symbol,
    }
}

fn symbol_value(symbol: char) -> Option<u64> {
    let meant = match symbol.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        'U' => 'V',
        other => other,
    };
    ALPHABET.iter().position(|&known| char::from(known) == meant).map(|value| value as u64)
}

impl fmt::Display for ResultCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let number = checked(self.payload());
        let symbol = |place: usize| char::from(ALPHABET[(number >> (5 * place)) as usize % 32]);
        let symbols: String = (0..LENGTH).rev().map(symbol).collect();
        let (first, second) = symbols.split_at(LENGTH / 2);
        write!(f, "{first}-{second}")
    }
}

impl FromStr for ResultCode {
    type Err = CodeError;

    /// Ignores case, width, spaces and punctuation, and reads O as 0, I and L as 1, and U as V.
    fn from_str(text: &str) -> Result<Self, CodeError> {
        let symbols = text.chars().map(narrow).filter(|c| c.is_alphanumeric()).take(LENGTH + 1);
        let values: Option<Vec<u64>> = symbols.map(symbol_value).collect();
        let values = values.filter(|values| values.len() == LENGTH).ok_or(CodeError::Shape)?;
        let number = values.iter().fold(0, |number, value| number * 32 + value);
        let payload = (number >> CHECK_BITS) as u32;
        if checked(payload) != number {
            return Err(CodeError::Mistyped);
        }
        Self::from_payload(payload).ok_or(CodeError::Version)
    }
}

impl TryFrom<String> for ResultCode {
    type Error = CodeError;

    fn try_from(text: String) -> Result<Self, CodeError> {
        text.parse()
    }
}

impl From<ResultCode> for String {
    fn from(code: ResultCode) -> Self {
        code.to_string()
    }
}
