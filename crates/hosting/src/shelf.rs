//! The drafts that a browser keeps. Starting another study, or working in a second tab, never
//! writes over one.
//!
//! A draft is stored whole at each keystroke, in storage that is quick and small. Its pictures and
//! other long texts would fill that, so they lie apart, and are written only when they change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::draft::{Draft, Text};

/// Every draft's key starts with this.
const DRAFT: &str = "lightprior.draft";
/// Holds the key of the draft that was last changed.
const LATEST: &str = "lightprior.latest-draft";
/// A field with more bytes than this is kept apart.
const LONG: usize = 20_000;

/// Text by key, which all of a browser's tabs share.
pub trait Storage {
    /// The text at `key`.
    fn get(&self, key: &str) -> Option<String>;
    /// Keeps `text` at `key`, and says whether that worked.
    fn set(&self, key: &str, text: &str) -> bool;
    /// Forgets `key`.
    fn remove(&self, key: &str);
    /// Every key.
    fn keys(&self) -> Vec<String>;
    /// The long text at `key`.
    fn get_long(&self, key: &str) -> impl Future<Output = Option<String>>;
    /// Starts to keep a long text at `key`, or to forget it. If that fails, tell
    /// [`Editor::doubt_long_texts`](crate::Editor::doubt_long_texts).
    fn set_long(&self, key: &str, text: Option<&str>);
    /// Letters that differ each time.
    fn random_name(&self) -> String;
}

/// A draft as it is stored.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    short: Draft,
    /// The fields that lie apart.
    #[serde(default)]
    long: Vec<String>,
    /// Differs with each writing, so that a tab can tell that another has written.
    #[serde(default)]
    stamp: String,
}

/// One tab's hold on a stored draft: where it is, and what the tab last saw there.
#[derive(Clone, Debug)]
pub(crate) struct Hold {
    pub key: String,
    seen: String,
    /// Its long texts. Of one that is `None`, the tab is not sure.
    long: BTreeMap<String, Option<Text>>,
}

/// A draft that was read from the shelf.
#[derive(Debug)]
pub struct Found {
    pub(crate) draft: Draft,
    pub(crate) hold: Hold,
}

/// The drafts in a [`Storage`].
#[derive(Clone, Copy, Debug)]
pub struct Shelf<S>(pub S);

impl<S: Storage> Shelf<S> {
    /// The key of the draft that was last changed, in any tab.
    pub fn latest(&self) -> String {
        self.0.get(LATEST).unwrap_or(DRAFT.into())
    }

    /// The draft at `key`, with its long texts.
    pub async fn read(&self, key: &str) -> Option<Found> {
        let seen = self.0.get(key)?;
        let Stored { short, long, .. } = serde_json::from_str(&seen).ok()?;
        let mut draft = short.migrated()?;
        let mut hold = Hold { key: key.into(), seen, long: BTreeMap::new() };
        for field in long {
            let text = self.0.get_long(&long_key(key, &field)).await.map(Text::new);
            draft.typed.extend(text.clone().map(|text| (field.clone(), text)));
            hold.long.insert(field, text);
        }
        Some(Found { draft, hold })
    }

    /// Every draft with its key, but without its long texts.
    pub fn list(&self) -> Vec<(String, Draft)> {
        let mut keys = self.0.keys();
        keys.retain(|key| key.starts_with(DRAFT));
        keys.sort();
        let stored = |key: String| Some((key.clone(), Draft::restore(&self.0.get(&key)?)?));
        keys.into_iter().filter_map(stored).collect()
    }

    /// Deletes the draft at `key`.
    pub fn delete(&self, key: &str) {
        let stored = self.0.get(key).and_then(|json| serde_json::from_str::<Stored>(&json).ok());
        self.0.remove(key);
        for field in stored.iter().flat_map(|stored| &stored.long) {
            self.0.set_long(&long_key(key, field), None);
        }
    }

    /// Whether the draft is still as this tab last saw it.
    pub(crate) fn is_intact(&self, hold: &Hold) -> bool {
        self.0.get(&hold.key).as_ref() == Some(&hold.seen)
    }

    /// Writes `draft` over the one that is held, or else as a new one.
    pub(crate) fn write(&self, draft: &Draft, hold: Option<&Hold>) -> Option<Hold> {
        let stamp = self.0.random_name();
        let key = hold.map_or_else(|| format!("{DRAFT}.{stamp}"), |hold| hold.key.clone());
        let mut short = draft.clone();
        let long = BTreeMap::from_iter(short.typed.extract_if(.., |_, text| text.len() > LONG));
        let stored = Stored { short, long: long.keys().cloned().collect(), stamp };
        let seen = serde_json::json!(stored).to_string();
        if !self.0.set(&key, &seen) {
            return None;
        }
        let before = hold.map(|hold| hold.long.clone()).unwrap_or_default();
        for (field, text) in &long {
            if before.get(field).and_then(Option::as_ref) != Some(text) {
                self.0.set_long(&long_key(&key, field), Some(text));
            }
        }
        for field in before.keys().filter(|field| !long.contains_key(*field)) {
            self.0.set_long(&long_key(&key, field), None);
        }
        let long = long.into_iter().map(|(field, text)| (field, Some(text))).collect();
        Some(Hold { key, seen, long })
    }

    pub(crate) fn mark_latest(&self, hold: &Hold) {
        self.0.set(LATEST, &hold.key);
    }
}

impl Hold {
    /// Has the long texts written again with the next change.
    pub(crate) fn doubt_long_texts(&mut self) {
        self.long.values_mut().for_each(|text| *text = None);
    }
}

impl Found {
    /// Whether the browser still had all of its pictures and long texts.
    pub fn is_whole(&self) -> bool {
        self.hold.long.values().all(Option::is_some)
    }
}

fn long_key(draft: &str, field: &str) -> String {
    format!("{draft}/{field}")
}
