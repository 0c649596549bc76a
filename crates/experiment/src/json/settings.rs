//! Structs whose every key is optional, so that JSON is laid over what they already hold: a study
//! over the defaults, and a part's stimulus over the study's. It takes a fraction of the code that
//! serde derives for a struct, so the records that a browser stores are read this way too.

use serde::de::{DeserializeOwned, Error as _};
use serde_json::Value;

use super::reader::{Error, Reader};

/// Something that a JSON value can change.
pub(crate) trait Setting {
    fn set(&mut self, value: &Value) -> Result<(), Error>;
}

/// Whatever serde can read is replaced whole.
impl<T: DeserializeOwned> Setting for T {
    fn set(&mut self, value: &Value) -> Result<(), Error> {
        *self = super::from_value(value)?;
        Ok(())
    }
}

/// A struct of settings that may be absent. Its keys change one by one, and `null` takes it away.
pub(crate) struct Optional<'a, T>(pub &'a mut Option<T>);

impl<T: Setting + Default> Setting for Optional<'_, T> {
    fn set(&mut self, value: &Value) -> Result<(), Error> {
        if value.is_null() {
            *self.0 = None;
            return Ok(());
        }
        self.0.get_or_insert_default().set(value)
    }
}

/// Makes a struct a [`Setting`] that changes key by key. It compiles only if every field is listed.
/// Those after `optional` are each an [`Optional`].
macro_rules! settings {
    ($type:ident { $($field:ident),* $(,)? } $(optional { $($optional:ident),* })?) => {
        impl $crate::json::Setting for $type {
            fn set(&mut self, value: &serde_json::Value) -> Result<(), $crate::json::Error> {
                let Self { $($field,)* $($($optional,)*)? } = self;
                $crate::json::set_keys(
                    &[$(stringify!($field),)* $($(stringify!($optional),)*)?],
                    &mut [$($field,)* $($(&mut $crate::json::Optional($optional),)*)?],
                    value,
                )
            }
        }
    };
}
pub(crate) use settings;

/// Gives each key of `object` to the one of `fields` that has its name.
pub(crate) fn set_keys(
    names: &'static [&'static str],
    fields: &mut [&mut dyn Setting],
    object: &Value,
) -> Result<(), Error> {
    for (key, value) in object.as_object().ok_or_else(|| Reader(object).is_not("an object"))? {
        let place = names.iter().position(|name| name == key);
        let field = &mut fields[place.ok_or_else(|| Error::unknown_field(key, names))?];
        field.set(value).map_err(|error| error.under(key))?;
    }
    Ok(())
}
