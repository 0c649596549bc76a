//! A number as a participant types it, in any of the ways in which people write one.

/// The zero of each script whose digits a phone's keypad may give: Latin, Arabic, Persian,
/// Devanagari, and the full-width digits of East Asian keyboards.
const ZEROS: [char; 5] = ['0', '٠', '۰', '०', '０'];

/// A typed number.
///
/// ```
/// use experiment::{Number, NumberError};
///
/// assert_eq!(Number::read("7,5", None)?.plain, "7.5");
/// assert_eq!(Number::read("1,500", None), Err(NumberError::Ambiguous));
/// // Nobody sleeps for 1500 hours a night.
/// assert_eq!(Number::read("1,500", Some([0.0, 24.0]))?.value, 1.5);
/// # Ok::<(), NumberError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// As a trial file has it: in Latin digits, with a decimal point.
    pub plain: String,
    /// Its value.
    pub value: f64,
}

/// Why a participant is asked to type again. Each is the key of a sentence that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum NumberError {
    /// It is not digits with at most one decimal mark.
    #[strum(serialize = "number.invalid")]
    Invalid,
    /// Its mark may be a decimal one, or stand before the thousands.
    #[strum(serialize = "number.ambiguous")]
    Ambiguous,
    /// It lies outside the question's limits.
    #[strum(serialize = "number.range")]
    OutOfRange,
}

impl Number {
    /// Reads `typed`, which has to lie within `range` if there is one.
    pub fn read(typed: &str, range: Option<[f64; 2]>) -> Result<Self, NumberError> {
        let latin: String = typed.trim_ascii().chars().map(latin).collect();
        let unsigned = latin.strip_prefix('-');
        let (sign, digits) = unsigned.map_or(("", &*latin), |digits| ("-", digits));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let all_digits = [whole, fraction].concat();
        if all_digits.is_empty() || !all_digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NumberError::Invalid);
        }
        let whole = Some(whole.trim_start_matches('0')).filter(|rest| !rest.is_empty());
        let point = if fraction.is_empty() { "" } else { "." };
        let plain = [sign, whole.unwrap_or("0"), point, fraction].concat();
        let value: f64 = crate::json::from_str(&plain).map_err(|_| NumberError::Invalid)?;

        let fits = |value: f64| range.is_none_or(|[least, most]| (least..=most).contains(&value));
        let may_be_thousands = whole.is_some_and(|whole| whole.len() <= 3) && fraction.len() == 3;
        if may_be_thousands && fits(1e3 * value) {
            return Err(NumberError::Ambiguous);
        }
        if fits(value) { Ok(Self { plain, value }) } else { Err(NumberError::OutOfRange) }
    }
}

fn latin(typed: char) -> char {
    let digit = |zero: &char| char::from_digit(u32::from(typed).checked_sub((*zero).into())?, 10);
    match typed {
        ',' | '٫' | '．' | '，' => '.',
        '−' | '－' => '-',
        _ => ZEROS.iter().find_map(digit).unwrap_or(typed),
    }
}
