//! From a study file's text to typed values. The pages and the program all read it this way.

use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::error::StudyError;

type Object = serde_json::Map<String, Value>;

/// The object in `text`. Of a key that is given twice, it has the last value.
pub(super) fn object(text: &str) -> Result<Object, StudyError> {
    let mut file = serde_json::from_str(without_mark(text)).map_err(syntax)?;
    make_whole(&mut file);
    match file {
        Value::Object(keys) => Ok(keys),
        _ => Err(StudyError::NotAnObject),
    }
}

/// Refuses `text` if one of its objects has a key twice.
pub(super) fn refuse_repeated_keys(text: &str) -> Result<(), StudyError> {
    let mut reader = serde_json::Deserializer::from_str(without_mark(text));
    UniqueKeys.deserialize(&mut reader).map_err(syntax)
}

/// `value` as a `T`.
pub(super) fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, StudyError> {
    T::deserialize(value).map_err(syntax)
}

/// `keys` as a `T`, all of whose keys are optional. An error names the key that fails by itself.
pub(super) fn settings<T: DeserializeOwned>(keys: &Object) -> Result<T, StudyError> {
    T::deserialize(keys).map_err(|error| {
        let fails = |(key, value): &(&String, &Value)| {
            T::deserialize(&Object::from_iter([((*key).clone(), (*value).clone())])).is_err()
        };
        syntax(error).under(keys.iter().find(fails).map_or("", |(key, _)| key))
    })
}

fn syntax(error: impl fmt::Display) -> StudyError {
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

struct UniqueKeys;

impl<'de> DeserializeSeed<'de> for UniqueKeys {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! pass {
    ($($method:ident($($value:ty)?))*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    pass!(visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        let mut seen = Object::new();
        while let Some((key, ())) =
            keys.next_entry_seed(std::marker::PhantomData::<String>, Self)?
        {
            if seen.insert(key.clone(), Value::Null).is_some() {
                return Err(de::Error::custom(format_args!("duplicate field `{key}`")));
            }
        }
        Ok(())
    }
}
