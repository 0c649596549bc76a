//! Serde over the browser's `JSON.parse`.
//!
//! `serde-wasm-bindgen` would not do: it looks up only the fields that it knows, so a mistyped key
//! in a study file would pass in silence.

use std::fmt::Display;

use js_sys::{Array, JSON, Object, Reflect};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, Unexpected, Visitor};
use wasm_bindgen::prelude::*;

/// Why text was refused.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Message>);

/// A layer that keeps every `Result` a single pointer wide.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Message(String);

/// Reads JSON text.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    T::deserialize(Value(parse(text)?))
}

fn parse(text: &str) -> Result<JsValue, Error> {
    JSON::parse(text).map_err(|thrown| {
        error(&[&String::from(thrown.unchecked_into::<js_sys::Error>().message())])
    })
}

fn error(words: &[&str]) -> Error {
    Error(Box::new(Message(words.concat())))
}

// The provided methods would link the formatters of floats and of escaped text.
impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        error(&[&message.to_string()])
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("expected {expected}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_field(name: &str, _: &'static [&'static str]) -> Self {
        error(&["unknown field `", name, "`"])
    }
}

struct Value(JsValue);

impl Value {
    fn mismatch(&self, expected: &str) -> Error {
        let found = JSON::stringify(&self.0).map(String::from).unwrap_or_default();
        error(&["expected ", expected, ", not ", &found])
    }

    fn text(&self) -> Result<String, Error> {
        self.0.as_string().ok_or_else(|| self.mismatch("text"))
    }

    fn number(&self) -> Result<f64, Error> {
        self.0.as_f64().ok_or_else(|| self.mismatch("a number"))
    }

    fn count(&self) -> Result<u32, Error> {
        let number = self.number()?;
        let exact = f64::from(number as u32) == number;
        exact.then_some(number as u32).ok_or_else(|| self.mismatch("a whole number, 0 or more"))
    }

    fn list(self, length: Option<usize>) -> Result<Members, Error> {
        if !self.0.is_array() {
            return Err(self.mismatch("a list"));
        }
        if length.is_some_and(|n| n as u32 != self.0.unchecked_ref::<Array>().length()) {
            return Err(self.mismatch("a list of another length"));
        }
        Ok(Members::of(self.0))
    }

    fn object(self) -> Result<Members, Error> {
        if !self.0.is_object() || self.0.is_array() {
            return Err(self.mismatch("an object"));
        }
        Ok(Members::of(self.0))
    }

    /// A variant is its name, or an object whose only key is its name.
    fn variant(self) -> Result<(String, Self), Error> {
        if let Some(name) = self.0.as_string() {
            return Ok((name, Self(JsValue::NULL)));
        }
        let mut members = self.object()?;
        members.advance();
        Ok((members.key(), members.value()))
    }
}

/// Methods for types that our formats do not have.
macro_rules! unsupported {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* _: V) -> Result<V::Value, Error> {
            Err(self.mismatch("another type"))
        }
    )*};
}

/// Each method calls one method of its visitor, so the others are never compiled.
macro_rules! visit {
    ($($method:ident($($name:tt: $argument:ty),*) |$this:ident, $visitor:ident| $body:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $argument,)* $visitor: V) -> Result<V::Value, Error> {
            let $this = self;
            $body
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> de::Deserializer<'de> for Value {
    type Error = Error;

    visit! {
        deserialize_bool() |v, to| to.visit_bool(v.0.as_bool().ok_or_else(|| v.mismatch("true or false"))?);
        deserialize_u32() |v, to| to.visit_u32(v.count()?);
        deserialize_f64() |v, to| to.visit_f64(v.number()?);
        deserialize_string() |v, to| to.visit_string(v.text()?);
        deserialize_option() |v, to| if v.0.is_null() { to.visit_none() } else { to.visit_some(v) };
        deserialize_seq() |v, to| to.visit_seq(v.list(None)?);
        deserialize_tuple(length: usize) |v, to| to.visit_seq(v.list(Some(length))?);
        deserialize_tuple_struct(_: &'static str, length: usize) |v, to| v.deserialize_tuple(length, to);
        deserialize_map() |v, to| to.visit_map(v.object()?);
        deserialize_struct(_: &'static str, _: Names) |v, to| v.deserialize_map(to);
        deserialize_enum(_: &'static str, _: Names) |v, to| to.visit_enum(v);
        deserialize_ignored_any() |_v, to| to.visit_unit();
    }

    unsupported! {
        deserialize_any() deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_u8() deserialize_u16() deserialize_u64() deserialize_f32() deserialize_char()
        deserialize_str() deserialize_bytes() deserialize_byte_buf() deserialize_unit()
        deserialize_identifier() deserialize_unit_struct(&'static str)
        deserialize_newtype_struct(&'static str)
    }
}

impl<'de> de::EnumAccess<'de> for Value {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let (name, content) = self.variant()?;
        Ok((seed.deserialize(StrDeserializer::new(&name))?, content))
    }
}

impl<'de> de::VariantAccess<'de> for Value {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    unsupported!(tuple_variant(usize) struct_variant(Names));
}

/// A cursor over a list or an object.
struct Members {
    owner: JsValue,
    keys: Array,
    passed: u32,
}

impl Members {
    fn of(owner: JsValue) -> Self {
        Self {
            keys: Object::keys(owner.unchecked_ref::<Object>()).unchecked_into(),
            owner,
            passed: 0,
        }
    }

    /// Moves to the next member, and says whether there is one.
    fn advance(&mut self) -> bool {
        self.passed += 1;
        self.passed <= self.keys.length()
    }

    fn key(&self) -> String {
        self.keys.get(self.passed - 1).as_string().unwrap_or_default()
    }

    fn value(&self) -> Value {
        Value(Reflect::get(&self.owner, &self.keys.get(self.passed - 1)).unwrap_or(JsValue::NULL))
    }

    fn locate(&self, inner: Error) -> Error {
        error(&["in `", &self.key(), "`: ", &inner.0.0])
    }
}

impl<'de> de::SeqAccess<'de> for Members {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.advance().then(|| seed.deserialize(self.value())).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Members {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.advance().then(|| seed.deserialize(StrDeserializer::new(&self.key()))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.value()).map_err(|inner| self.locate(inner))
    }
}
