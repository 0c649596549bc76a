//! JSON with numbers to three decimals, as the run's log and the trial file hold them.

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use serde_json::Error;
use serde_json::Value;

/// Reads JSON by way of a [`Value`], as a study is, so that a page carries one deserializer.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    T::deserialize(&serde_json::from_str::<Value>(text)?)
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
