//! A new name for a part or a condition reaches everything that refers to it.
//!
//! A name is changed a key at a time, and on the way it may be empty or be another's. References
//! wait at the last name that could be used, which the draft notes meanwhile.

use crate::draft::{Draft, List};

const BASELINE: &str = "feedback.baseline";
const CONDITIONS: &str = "conditions";

/// The key under which the last usable text of the field `key` is noted.
fn known_as(key: &str) -> String {
    format!("{key}.known_as")
}

impl Draft {
    /// Changes a field's text as the user does, so that what refers to it follows.
    pub fn type_in(&mut self, key: &str, text: &str) {
        match List::Parts.locate(key) {
            Some((index, "name")) => self.rename_part(index, text.trim()),
            None if key == CONDITIONS => self.rename_condition(text),
            _ => {}
        }
        self.set(key, text);
    }

    fn last_usable(&self, key: &str) -> String {
        let noted = self.get(&known_as(key));
        if noted.is_empty() { self.get(key) } else { noted }.trim().into()
    }

    fn rename_part(&mut self, index: usize, new: &str) {
        let name_key = |index| List::Parts.key(index, "name");
        let (parts, old) = (0..self.count(List::Parts), self.last_usable(&name_key(index)));
        let mut others = parts.clone().filter(|&other| other != index);
        if new.is_empty() || others.any(|other| self.last_usable(&name_key(other)) == new) {
            return self.set(&known_as(&name_key(index)), &old);
        }
        self.set(&known_as(&name_key(index)), "");
        for key in parts.map(|part| List::Parts.key(part, BASELINE)).chain([BASELINE.into()]) {
            self.replace_line(&key, &old, new);
        }
    }

    /// A condition is renamed when the list is as long as it was, and differs in one place.
    fn rename_condition(&mut self, typed: &str) {
        let known = self.last_usable(CONDITIONS);
        let (old, new) = (lines(&known), lines(typed));
        let has_repeat = (1..new.len()).any(|at| new[..at].contains(&new[at]));
        if new.len() < old.len() || has_repeat {
            return self.set(&known_as(CONDITIONS), &known);
        }
        self.set(&known_as(CONDITIONS), "");
        let changed = Vec::from_iter(old.iter().zip(&new).filter(|(old, new)| old != new));
        if let (&[(from, to)], true) = (&changed[..], old.len() == new.len()) {
            for part in 0..self.count(List::Parts) {
                self.replace_line(&List::Parts.key(part, CONDITIONS), from, to);
            }
        }
    }

    fn replace_line(&mut self, key: &str, old: &str, new: &str) {
        let mut lines = lines(self.get(key));
        if let Some(line) = lines.iter_mut().find(|line| **line == old) {
            *line = new;
            self.set(key, &lines.join("\n"));
        }
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}
