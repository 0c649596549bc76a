//! The builder's form as it was typed: text by key.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::recruitment::Platform;

/// The version of a stored draft.
pub(crate) const VERSION: u32 = 3;

/// A field's text. Copies of a draft share it, since a picture's is megabytes long.
pub(crate) type Text = Arc<String>;

/// The study builder's form as it was typed, mistakes and all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub(crate) version: u32,
    pub(crate) typed: BTreeMap<String, Text>,
}

/// A list in the form, each of whose items has the same fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum List {
    /// The study's parts.
    Parts,
    /// The experimenter's own questions.
    OwnQuestions,
}

impl List {
    /// The draft's key for the field `key` of the item at `index`.
    pub fn key(self, index: usize, key: &str) -> String {
        format!("{}[{index}].{key}", <&str>::from(self))
    }

    /// The index and the field that a draft's key names, if that is in this list.
    pub(crate) fn locate(self, key: &str) -> Option<(usize, &str)> {
        let (index, key) =
            key.strip_prefix(<&str>::from(self))?.strip_prefix('[')?.split_once("].")?;
        Some((index.parse().ok()?, key))
    }
}

impl Draft {
    pub(crate) fn empty() -> Self {
        Self { version: VERSION, typed: BTreeMap::new() }
    }

    /// A field's text.
    pub fn get(&self, key: &str) -> &str {
        self.typed.get(key).map_or("", |text| text)
    }

    /// A field's text, if it has any, in a form that is cheap to copy and to compare.
    pub fn shared(&self, key: &str) -> Option<Arc<String>> {
        self.typed.get(key).cloned()
    }

    /// Changes a field's text.
    pub fn set(&mut self, key: &str, text: &str) {
        if text.is_empty() {
            self.typed.remove(key);
        } else {
            self.typed.insert(key.into(), Text::new(text.into()));
        }
    }

    /// Gives the field `key` the text that `other` has at `from`, without copying it.
    pub(crate) fn share(&mut self, key: &str, other: &Self, from: &str) {
        self.typed.extend(other.shared(from).map(|text| (key.into(), text)));
    }

    /// The bytes in all of its fields.
    pub fn bytes(&self) -> usize {
        self.typed.values().map(|text| text.len()).sum()
    }

    /// Whether a switch is on.
    pub fn is_on(&self, key: &str) -> bool {
        self.get(key) == "true"
    }

    /// Where participants come from.
    pub fn platform(&self) -> Platform {
        Platform::named(self.get("platform")).unwrap_or(Platform::Direct)
    }

    /// How many items `list` has.
    pub fn count(&self, list: List) -> usize {
        self.get(list.into()).parse().unwrap_or(0)
    }

    /// The fields of one item, as a form by themselves.
    pub fn item(&self, list: List, index: usize) -> Self {
        let own = |(key, text): (&String, &Text)| {
            let (_, key) = list.locate(key).filter(|&(at, _)| at == index)?;
            Some((key.into(), text.clone()))
        };
        Self { typed: self.typed.iter().filter_map(own).collect(), ..Self::empty() }
    }

    pub(crate) fn items(&self, list: List) -> Vec<Self> {
        (0..self.count(list)).map(|index| self.item(list, index)).collect()
    }

    /// Adds `item` to the end of `list`.
    pub(crate) fn push(&mut self, list: List, item: Self) {
        let index = self.count(list);
        self.typed.extend(item.typed.into_iter().map(|(key, text)| (list.key(index, &key), text)));
        self.set(list.into(), &(index + 1).to_string());
    }

    /// Takes every item out of `list`, and puts back those that `edit` leaves, in its order.
    pub fn edit(&mut self, list: List, edit: impl FnOnce(&mut Vec<Self>)) {
        let mut items = self.items(list);
        edit(&mut items);
        self.typed.retain(|key, _| list.locate(key).is_none());
        self.set(list.into(), "");
        items.into_iter().for_each(|item| self.push(list, item));
    }
}
