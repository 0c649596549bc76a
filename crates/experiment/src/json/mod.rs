//! JSON with numbers to three decimals, as the run's log and the trial file hold them.

mod reader;
mod settings;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::reader::Error;
use self::reader::Reader;
pub(crate) use self::settings::{Optional, Setting, set_keys, settings};

/// Reads JSON by way of a [`Value`], as a study is, so that a page carries one deserializer.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    from_value(&parse(text)?)
}

/// `value` as a `T`. An error names the keys that lead to its cause.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(Reader(value))
}

/// The default of a struct with [`settings`], under the keys of `value`.
pub(crate) fn over_default<T: Setting + Default>(value: &Value) -> Result<T, Error> {
    let mut record = T::default();
    record.set(value)?;
    Ok(record)
}

pub(crate) fn parse(text: &str) -> Result<Value, Error> {
    serde_json::from_str(text).map_err(serde::de::Error::custom)
}

/// Compact JSON, with each float written by [`decimal`].
pub fn to_string(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let written =
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Decimals));
    written.ok().and_then(|()| String::from_utf8(bytes).ok()).expect("plain data is valid JSON")
}

struct Decimals;

impl serde_json::ser::Formatter for Decimals {
    fn write_f64<W: std::io::Write + ?Sized>(
        &mut self,
        to: &mut W,
        value: f64,
    ) -> std::io::Result<()> {
        to.write_all(decimal(value).as_bytes())
    }
}

/// A number rounded to three decimals, without trailing zeros. It saturates at about ±9·10¹⁵.
pub fn decimal(value: f64) -> String {
    let thousandths = (value * 1e3).round() as i64;
    let sign = if thousandths < 0 { "-" } else { "" };
    let (whole, mut rest) = (thousandths.unsigned_abs() / 1000, thousandths.unsigned_abs() % 1000);
    let mut text = format!("{sign}{whole}");
    if rest > 0 {
        text.push('.');
    }
    while rest > 0 {
        text.push(char::from(b'0' + (rest / 100) as u8));
        rest = rest % 100 * 10;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::decimal;

    #[test]
    fn writes_three_decimals_at_most() {
        let written = [0.0, -0.0001, 57.0, 0.05, -16.6667, 1.8e12, 0.9996].map(decimal);
        assert_eq!(written, ["0", "0", "57", "0.05", "-16.667", "1800000000000", "1"]);
    }
}
