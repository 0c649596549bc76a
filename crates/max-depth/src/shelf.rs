use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// A longer text would make an editor crawl, and crowd the others out of a browser's storage.
const MAX_KEPT_BYTES: usize = 200_000;

/// The spaces that someone has typed or opened. Nothing on it is ever replaced by another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shelf {
    /// The spaces, oldest first.
    pub drafts: Vec<Draft>,
    /// The name of the one on show, or of an example.
    pub shown: String,
}

/// The text of a space file, mistakes and all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// What tells it from the others.
    pub name: String,
    /// The text.
    pub json: String,
    /// The image that was last asked about.
    pub image: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    shelf: Shelf,
}

impl Draft {
    /// Whether it is short enough to edit and to store. A longer one lives in its file.
    pub fn is_editable(&self) -> bool {
        self.json.len() <= MAX_KEPT_BYTES
    }
}

impl Shelf {
    /// The shelf that [`to_json`](Self::to_json) wrote, if this version can read it.
    pub fn restore(json: &str) -> Option<Self> {
        let stored: Stored = serde_json::from_str(json).ok()?;
        (stored.version == VERSION).then_some(stored.shelf)
    }

    /// What to store.
    pub fn to_json(&self) -> String {
        let drafts = self.drafts.iter().filter(|draft| draft.is_editable()).cloned().collect();
        let shelf = Self { drafts, shown: self.shown.clone() };
        serde_json::json!(Stored { version: VERSION, shelf }).to_string()
    }

    /// The draft on show, unless an example is.
    pub fn current(&self) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.name == self.shown)
    }

    /// The same, to change.
    pub fn current_mut(&mut self) -> Option<&mut Draft> {
        self.drafts.iter_mut().find(|draft| draft.name == self.shown)
    }

    /// Adds `draft` and shows it. If its name is taken by a different text, it gets a number.
    pub fn add(&mut self, mut draft: Draft) {
        let given = draft.name.clone();
        for number in 2.. {
            match self.drafts.iter().find(|other| other.name == draft.name) {
                Some(other) if other.json != draft.json => {
                    draft.name = format!("{given} ({number})")
                }
                Some(_) => break,
                None => {
                    self.drafts.push(draft.clone());
                    break;
                }
            }
        }
        self.shown = draft.name;
    }

    /// Gives the draft on show this text. Typing in an example starts a new draft, and so does a
    /// text that is too long to keep, since it would take the kept one with it.
    pub fn write(&mut self, json: String, image: &str) {
        let typed = Draft { name: "My space".into(), json, image: image.into() };
        match self.current_mut() {
            _ if !typed.is_editable() => self.add(Draft { name: "Long space".into(), ..typed }),
            Some(draft) => draft.json = typed.json,
            None => self.add(typed),
        }
    }

    /// Takes over the drafts that another tab has stored, and keeps those too long to be stored.
    pub fn follow(&mut self, stored: Self) {
        let own = std::mem::replace(&mut self.drafts, stored.drafts);
        self.drafts.extend(own.into_iter().filter(|draft| !draft.is_editable()));
    }

    /// Removes the draft on show.
    pub fn remove(&mut self) {
        self.drafts.retain(|draft| draft.name != self.shown);
        self.shown = self.drafts.last().map(|draft| draft.name.clone()).unwrap_or_default();
    }
}
