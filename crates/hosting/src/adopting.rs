//! Starting from a preset.
//!
//! A preset replaces the design. Questions, checks, notes and the screen's measurements are the
//! user's own: a preset may add to them, and the next preset takes back only what it added.

use crate::draft::{Draft, List};
use crate::field::{Field, Kind};
use crate::form;
use crate::parts::trial_fields;

/// The fields about trials that describe the user's screen, and not the design.
const SCREEN: [&str; 3] =
    ["stimulus.viewing_distance_cm", "stimulus.pixels_per_degree", "stimulus.gamma"];

/// The key under which a draft notes what the last preset added to the field `key`.
fn added(key: &str) -> String {
    format!("preset.{key}")
}

fn design_fields() -> impl Iterator<Item = &'static Field> {
    let trials = trial_fields().filter(|field| !SCREEN.contains(&field.key));
    form::OF_DESIGN.into_iter().flatten().chain(trials)
}

fn own_fields() -> impl Iterator<Item = &'static Field> {
    let screen = trial_fields().filter(|field| SCREEN.contains(&field.key));
    form::OF_ADDITIONS.into_iter().flatten().chain(screen)
}

impl Draft {
    /// Takes the design of `preset`, and keeps everything else that the user has set.
    pub fn take_design_of(&mut self, preset: &Self) {
        design_fields().for_each(|field| self.set(field.key, preset.get(field.key)));
        self.edit(List::Parts, |own| *own = preset.items(List::Parts));
        let plain = Self::default();
        for field in own_fields() {
            match field.kind {
                Kind::Several(_) => self.add_lines(field.key, preset.get(field.key)),
                _ => self.add_setting(field.key, preset.get(field.key), plain.get(field.key)),
            }
        }
        self.add_questions(preset.items(List::OwnQuestions));
    }

    /// Whether [taking](Self::take_design_of) the design of `preset` would replace nothing.
    pub fn has_design_of(&self, preset: &Self) -> bool {
        design_fields().all(|field| self.get(field.key) == preset.get(field.key))
            && self.items(List::Parts) == preset.items(List::Parts)
    }

    fn add_setting(&mut self, key: &str, offered: &str, plain: &str) {
        let is_free = self.get(key) == plain || self.holds_what_was_added(key);
        self.set(&added(key), if is_free && offered != plain { offered } else { "" });
        if is_free {
            self.set(key, offered);
        }
    }

    fn holds_what_was_added(&self, key: &str) -> bool {
        !self.get(key).is_empty() && self.get(key) == self.get(&added(key))
    }

    fn add_lines(&mut self, key: &str, offered: &str) {
        let was_added = |line: &str| self.get(&added(key)).lines().any(|added| added == line);
        let own = Vec::from_iter(self.get(key).lines().filter(|line| !was_added(line)));
        let new = Vec::from_iter(offered.lines().filter(|line| !own.contains(line)));
        let (all, new) = ([&own[..], &new].concat().join("\n"), new.join("\n"));
        self.set(key, &all);
        self.set(&added(key), &new);
    }

    /// A preset's question is the user's own once they have changed it.
    fn add_questions(&mut self, offered: Vec<Self>) {
        let note = added("own_questions");
        let earlier: Vec<Self> = serde_json::from_str(self.get(&note)).unwrap_or_default();
        let mut own = self.items(List::OwnQuestions);
        own.retain(|question| !earlier.contains(question));
        let mut new = offered;
        new.retain(|question| own.iter().all(|own| own.get("name") != question.get("name")));
        let noted = if new.is_empty() { String::new() } else { serde_json::json!(new).to_string() };
        self.set(&note, &noted);
        self.edit(List::OwnQuestions, |all| *all = [own, new].concat());
    }
}
