//! Everything that a participant reads. The English is in `www/text.txt`.

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::{Checked, require};

/// The English, as lines of `key = text`. A translation is a file of the same form.
pub const ENGLISH: &str = include_str!("../../../../www/text.txt");
/// What starts the key of a text that takes another's place in a study for children.
const CHILD: &str = "child.";

/// Every key with its English, in the order that a participant meets them.
pub fn english() -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(ENGLISH).filter(|(key, _)| !key.starts_with(CHILD))
}

/// Each key of `file`, which is of the form of [`ENGLISH`], with its text. A key may come twice,
/// and then the later text holds.
pub fn entries(file: &str, children: bool) -> impl Iterator<Item = (&str, &str)> {
    let usual = lines(file).filter(|(key, _)| !key.starts_with(CHILD));
    usual.chain(for_children(file).filter(move |_| children))
}

pub(super) fn for_children(file: &str) -> impl Iterator<Item = (&str, &str)> {
    lines(file).filter_map(|(key, text)| Some((key.strip_prefix(CHILD)?, text)))
}

fn lines(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = file.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(key, text)| (key.trim_ascii(), text.trim_ascii()))
}

/// A study's own wording, as pairs of key and text. In a study file it is an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replacements(pub Vec<(String, String)>);

impl Replacements {
    /// The study's text for `key`, or else the English, or else the key itself.
    pub fn get<'a>(&'a self, key: &'a str) -> &'a str {
        let own = self.0.iter().find(|(k, _)| k == key).map(|(_, text)| text.as_str());
        own.or_else(|| english().find(|&(k, _)| k == key).map(|(_, text)| text)).unwrap_or(key)
    }

    /// The text for `key`, with each `{name}` in it replaced by its value.
    pub fn fill(&self, key: &str, values: &[(&str, &str)]) -> String {
        fill(self.get(key), values)
    }

    pub(super) fn validate(&self) -> Checked {
        self.0.iter().try_for_each(|(key, _)| {
            let known = english().any(|(k, _)| k == key);
            require(known, "text", "keyed by the names in www/text.txt", key)
        })
    }
}

/// `template` with each `{name}` replaced by its value. Values are not searched in their turn.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = String::from(pieces.next().unwrap_or(""));
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| {
            values.iter().find(|(n, _)| *n == name).map(|&(_, value)| (value, rest))
        });
        let (value, rest) = known.unwrap_or(("{", piece));
        filled.push_str(value);
        filled.push_str(rest);
    }
    filled
}

// Written out because a map type would add several kilobytes to the participant's download.
impl<'de> Deserialize<'de> for Replacements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Replacements {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object of texts")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

impl Serialize for Replacements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, text)| (key, text)))
    }
}
