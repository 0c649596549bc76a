//! From parsed JSON to typed values.
//!
//! `serde_json` can do this too, but its errors do not say under which key they lie, and it builds
//! every struct twice over, from an object and from a list. That was a twentieth of a participant's
//! download.

use std::fmt::{self, Display};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::Value;

use super::decimal;

/// Why some text is not the JSON that was expected.
#[derive(Debug)]
pub struct Error(Box<Problem>);

#[derive(Debug)]
struct Problem {
    path: String,
    reason: String,
}

type Outcome<T> = Result<T, Error>;

impl Error {
    /// The keys that lead to the cause, such as `stimulus.disc_deg`.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    fn of(words: &[&str]) -> Self {
        Self(Box::new(Problem { path: String::new(), reason: words.concat() }))
    }

    /// Names the key whose value was being read.
    pub(super) fn under(mut self, key: &str) -> Self {
        let dot = if self.path().is_empty() { "" } else { "." };
        self.0.path = [key, dot, self.path()].concat();
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.0 {
            Problem { path, reason } if path.is_empty() => f.write_str(reason),
            Problem { path, reason } => write!(f, "`{path}`: {reason}"),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::of(&[&message.to_string()])
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::of(&["invalid type: ", &describe(found), ", expected ", &expected.to_string()])
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::of(&["invalid value: ", &describe(found), ", expected ", &expected.to_string()])
    }
}

fn describe(found: Unexpected) -> String {
    match found {
        Unexpected::Bool(value) => value.to_string(),
        Unexpected::Unsigned(number) => decimal(number as f64),
        Unexpected::Float(number) => decimal(number),
        Unexpected::Str(text) => ["\"", text, "\""].concat(),
        Unexpected::Unit => "null".into(),
        Unexpected::Seq => "a list".into(),
        _ => "an object".into(),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a Value);

impl<'a> Reader<'a> {
    pub(super) fn is_not(self, expected: &'static str) -> Error {
        let found = match self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(value) => Unexpected::Bool(*value),
            Value::Number(number) => Unexpected::Float(number.as_f64().unwrap_or_default()),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        de::Error::invalid_type(found, &expected)
    }

    /// The members of an object. A list of the values of a struct's `fields` will do too.
    fn members(self, fields: &'static [&'static str]) -> Outcome<Members<'a>> {
        let mut left: Vec<(&str, &Value)> = match self.0 {
            Value::Object(members) => members.iter().map(|(key, value)| (&**key, value)).collect(),
            Value::Array(items) if !fields.is_empty() && items.len() <= fields.len() => {
                fields.iter().copied().zip(items).collect()
            }
            _ => return Err(self.is_not("an object")),
        };
        left.reverse();
        Ok(Members(left))
    }

    /// The items of a list, which may have to be so many.
    fn items(self, count: Option<usize>) -> Outcome<Items<'a>> {
        let items = self.0.as_array().ok_or_else(|| self.is_not("a list"))?;
        match count.filter(|&count| count != items.len()) {
            Some(count) => Err(Error::of(&["expected a list of ", &decimal(count as f64)])),
            None => Ok(Items(items.iter())),
        }
    }

    /// A variant is its name, or an object with its name as the only key.
    fn variant(self) -> Outcome<Variant<'a>> {
        let only = self.0.as_object().filter(|members| members.len() == 1);
        match (self.0, only.and_then(|members| members.iter().next())) {
            (Value::String(name), _) => Ok(Variant(name, Self(&Value::Null))),
            (_, Some((name, content))) => Ok(Variant(name, Self(content))),
            _ => Err(self.is_not("a name")),
        }
    }
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => self.deserialize_f64(visitor),
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| self.is_not("true or false"))?)
    }

    fn deserialize_u32<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        let whole = self.0.as_u64().and_then(|whole| whole.try_into().ok());
        visitor.visit_u32(whole.ok_or_else(|| self.is_not("a whole number from 0 to 4294967295"))?)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_f64(self.0.as_f64().ok_or_else(|| self.is_not("a number"))?)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_borrowed_str(self.0.as_str().ok_or_else(|| self.is_not("text in quotes"))?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self.items(None)?)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, count: usize, visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self.items(Some(count))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Outcome<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        visitor.visit_map(self.members(fields)?)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Outcome<V::Value> {
        visitor.visit_enum(self.variant()?)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct
        identifier
    }
}

struct Items<'a>(std::slice::Iter<'a, Value>);

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Outcome<Option<S::Value>> {
        self.0.next().map(|item| seed.deserialize(Reader(item))).transpose()
    }
}

/// The keys and values that are still to be read. The next is last.
struct Members<'a>(Vec<(&'a str, &'a Value)>);

impl<'a> de::MapAccess<'a> for Members<'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Outcome<Option<S::Value>> {
        self.0
            .last()
            .map(|(key, _)| seed.deserialize(BorrowedStrDeserializer::new(key)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Outcome<S::Value> {
        let (key, value) = self.0.pop().unwrap_or(("", &Value::Null));
        seed.deserialize(Reader(value)).map_err(|error| error.under(key))
    }
}

/// A variant's name and its content.
struct Variant<'a>(&'a str, Reader<'a>);

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Error;
    type Variant = Reader<'a>;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Outcome<(S::Value, Reader<'a>)> {
        Ok((seed.deserialize(BorrowedStrDeserializer::new(self.0))?, self.1))
    }
}

impl<'a> de::VariantAccess<'a> for Reader<'a> {
    type Error = Error;

    fn unit_variant(self) -> Outcome<()> {
        self.0.as_null().ok_or_else(|| self.is_not("just a name"))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Outcome<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, count: usize, visitor: V) -> Outcome<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        self.deserialize_struct("", fields, visitor)
    }
}
