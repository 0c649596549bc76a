//! From a study file's text to typed values. The pages and the program all read it this way.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::error::StudyError;
use crate::json::{self, Setting};

/// The object in `text`. Of a key that is given twice, it has the last value.
pub(super) fn object(text: &str) -> Result<Value, StudyError> {
    let mut file = json::parse(without_mark(text)).map_err(syntax)?;
    make_whole(&mut file);
    if file.is_object() { Ok(file) } else { Err(StudyError::NotAnObject) }
}

/// Refuses `text` if one of its objects has a key twice.
pub(super) fn refuse_repeated_keys(text: &str) -> Result<(), StudyError> {
    let mut reader = serde_json::Deserializer::from_str(without_mark(text));
    let repeated = RepeatedKey.deserialize(&mut reader).map_err(syntax)?;
    repeated
        .map_or(Ok(()), |key| Err(StudyError::Syntax(["duplicate field `", &key, "`"].concat())))
}

/// `value` as a `T`.
pub(super) fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, StudyError> {
    json::from_value(value).map_err(syntax)
}

/// Lays `value` over `setting`.
pub(super) fn set(setting: &mut dyn Setting, value: &Value) -> Result<(), StudyError> {
    setting.set(value).map_err(syntax)
}

pub(super) fn syntax(error: impl fmt::Display) -> StudyError {
    StudyError::Syntax(error.to_string())
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// R and Python write a count as 2.0.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(keys) => keys.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|&n| n == f64::from(n as u32)) {
                *value = (number as u32).into();
            }
        }
    }
}

/// Looks through JSON for the first key that one of its objects has twice.
struct RepeatedKey;

impl<'de> DeserializeSeed<'de> for RepeatedKey {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! pass {
    ($($method:ident($($value:ty)?))*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<Self::Value, E> {
            Ok(None)
        }
    )*};
}

impl<'de> Visitor<'de> for RepeatedKey {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    pass!(visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut first = None;
        while let Some(within) = items.next_element_seed(Self)? {
            first = first.or(within);
        }
        Ok(first)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let (mut first, mut seen) = (None, serde_json::Map::new());
        while let Some(key) = members.next_key::<String>()? {
            let within = members.next_value_seed(Self)?;
            let here = seen.insert(key.clone(), Value::Null).map(|_| key);
            first = first.or(within).or(here);
        }
        Ok(first)
    }
}
