//! A draft's parts and questions. A part holds only the settings in which it differs from the study.

use experiment::{MAX_PARTS, PartFile};
use serde_json::json;

use crate::draft::{Draft, List};
use crate::field::{Field, FieldProblem};
use crate::form::{OF_TRIALS, PART, PART_DESIGN};

/// The field of a part that lists the settings that it changes.
const CHANGES: &str = "changes";

/// The fields about trials.
pub(crate) fn trial_fields() -> impl Iterator<Item = &'static Field> {
    OF_TRIALS.into_iter().flatten()
}

/// The fields that make up `setting`.
pub fn fields_of(setting: &str) -> impl Iterator<Item = &'static Field> {
    trial_fields().filter(move |field| field.setting() == setting)
}

/// Each setting that a part may change, with its name for a reader.
pub fn settings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let first = trial_fields()
        .filter(|field| fields_of(field.setting()).next().is_some_and(|f| f.key == field.key));
    first.map(|field| match field.setting() {
        "pause_ms" => ("pause_ms", "Inter-trial interval (ms)"),
        "stimulus.scene" => ("stimulus.scene", "Lit scene"),
        setting => (setting, field.label),
    })
}

impl Draft {
    /// Adds a part that changes nothing yet. A study has no use for one alone, so the first are two.
    pub fn add_part(&mut self) {
        let wanted = (self.count(List::Parts) + 1).clamp(2, MAX_PARTS);
        while self.count(List::Parts) < wanted {
            let name = self.unused_name(List::Parts, "part");
            self.push(List::Parts, Self::with(&[("name", &name)]));
        }
    }

    /// Adds an empty question.
    pub fn add_question(&mut self) {
        let name = self.unused_name(List::OwnQuestions, "question");
        let fields = [("name", &*name), ("type", "choice"), ("when", "before")];
        self.push(List::OwnQuestions, Self::with(&fields));
    }

    /// The settings that the part at `index` changes.
    pub fn changes(&self, index: usize) -> Vec<&'static str> {
        let listed = self.get(&List::Parts.key(index, CHANGES)).lines();
        listed.filter_map(|name| Some(fields_of(name).next()?.setting())).collect()
    }

    /// Gives a part its own `setting`, which starts as the study's, or takes that away again.
    pub fn set_changed(&mut self, index: usize, setting: &str, changed: bool) {
        let mut changes = self.changes(index);
        changes.retain(|&other| other != setting);
        for field in fields_of(setting) {
            let text = if changed { self.get(field.key).to_owned() } else { String::new() };
            self.set(&List::Parts.key(index, field.key), &text);
        }
        let listed = changes.into_iter().map(|name| name as &str).chain(changed.then_some(setting));
        self.set(&List::Parts.key(index, CHANGES), &listed.collect::<Vec<_>>().join("\n"));
    }

    /// The fields about trials as they are in the part at `index`, or else in the study itself.
    pub fn as_in_part(&self, index: impl Into<Option<usize>>) -> Self {
        let (index, mut form) = (index.into(), Self::empty());
        let changes = index.map(|index| self.changes(index)).unwrap_or_default();
        for field in trial_fields() {
            let own = index.filter(|_| changes.contains(&field.setting()));
            let own = own.map(|index| List::Parts.key(index, field.key));
            form.share(field.key, self, own.as_deref().unwrap_or(field.key));
        }
        form
    }

    /// The part at `index`, as the study file has it.
    pub(crate) fn part_file(&self, index: usize) -> Result<PartFile, FieldProblem> {
        let (own, whole, mut file) =
            (self.item(List::Parts, index), self.as_in_part(index), json!({}));
        PART.iter().chain(PART_DESIGN).try_for_each(|field| field.write(&own, &mut file))?;
        let changes = self.changes(index);
        // One change can bring another field into play, or put it out, as one figure does the cue.
        let follows = |field: &Field| {
            (field.applies)(&whole) != (field.applies)(self) && !self.get(field.key).is_empty()
        };
        for field in
            trial_fields().filter(|field| changes.contains(&field.setting()) || follows(field))
        {
            field.switch_off(&mut file);
            field.write(&whole, &mut file)?;
        }
        Ok(file.as_object().cloned().unwrap_or_default())
    }

    /// The fields of a part that the study file has as `file`. `whole` shows all its settings.
    pub(crate) fn of_part(file: &PartFile, whole: &Self) -> Self {
        let (mut part, file) = (Self::empty(), json!(file));
        PART.iter().chain(PART_DESIGN).for_each(|field| field.fill(&mut part, &file));
        let is_given =
            |setting: &&str| file.pointer(&format!("/{}", setting.replace('.', "/"))).is_some();
        let changes: Vec<&str> = settings().map(|(setting, _)| setting).filter(is_given).collect();
        for field in changes.iter().flat_map(|setting| fields_of(setting)) {
            part.set(field.key, whole.get(field.key));
        }
        part.set(CHANGES, &changes.join("\n"));
        part
    }

    fn with(fields: &[(&str, &str)]) -> Self {
        let mut item = Self::empty();
        fields.iter().for_each(|(key, text)| item.set(key, text));
        item
    }

    fn unused_name(&self, list: List, stem: &str) -> String {
        let is_used =
            |name: &String| (0..self.count(list)).any(|at| self.get(&list.key(at, "name")) == name);
        let mut names = (self.count(list) + 1..).map(|number| format!("{stem}{number}"));
        names.find(|name| !is_used(name)).unwrap_or_default()
    }
}
