//! One thing to fill in, and how its text stands for a value of the study file.

use serde_json::{Map, Value, json};

use crate::draft::Draft;

/// The values of a choice, each with its caption.
pub type Options = &'static [(&'static str, &'static str)];

/// How a field is filled in, and how its text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A whole number.
    Whole,
    /// Any number.
    Decimal,
    /// Numbers on one line.
    Numbers,
    /// A count, or a list of degrees.
    Angles,
    /// One line of text.
    Line,
    /// Any text.
    Paragraphs,
    /// A list, with an item on each line.
    Lines,
    /// `name = value` on each line.
    Pairs,
    /// `true` or `false`.
    Switch,
    /// A key's code.
    Key,
    /// One of these, all on show.
    One(Options),
    /// One of these, from a drop-down list.
    Menu(Options),
    /// One of these, or a PNG as its `data:` address.
    Picture(Options),
    /// Any of these, with a value on each line.
    Several(Options),
}

/// One thing to fill in.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in a draft, and its place in the study file.
    pub key: &'static str,
    /// How it is filled in.
    pub kind: Kind,
    /// What the form calls it.
    pub label: &'static str,
    /// What an experimenter should know about it.
    pub hint: &'static str,
    /// Whether it counts in this draft. One that does not is hidden, and keeps its text.
    pub applies: fn(&Draft) -> bool,
    /// Whether it may stay empty.
    optional: bool,
    /// Whether it only decides which other fields apply.
    steers: bool,
}

/// Something to mend in a draft.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldProblem {
    /// The field's key.
    pub key: String,
    /// A sentence that makes sense away from the field too.
    pub message: String,
}

pub(crate) const fn field(key: &'static str, kind: Kind, label: &'static str) -> Field {
    Field { key, kind, label, hint: "", applies: |_| true, optional: false, steers: false }
}

impl Field {
    pub(crate) const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub(crate) const fn steering(self) -> Self {
        Self { steers: true, ..self }
    }

    pub(crate) const fn when(self, applies: fn(&Draft) -> bool) -> Self {
        Self { applies, ..self }
    }

    /// The key of the study file that a part overrides to change this field.
    pub fn setting(&self) -> &'static str {
        match path(self.key)[..] {
            ["stimulus", "scene", _] => "stimulus.scene",
            ["stimulus", _] => self.key,
            _ => path(self.key)[0],
        }
    }

    pub(crate) fn problem(&self, rule: &str) -> FieldProblem {
        FieldProblem { key: self.key.into(), message: format!("{} must be {rule}.", self.label) }
    }

    /// Puts what `draft` has in this field in its place in `file`.
    pub(crate) fn write(&self, draft: &Draft, file: &mut Value) -> Result<(), FieldProblem> {
        if self.steers || !(self.applies)(draft) {
            return Ok(());
        }
        let typed = draft.get(self.key);
        match (typed.trim().is_empty(), self.optional) {
            (true, true) => {}
            (true, false) => return Err(self.problem("filled in")),
            _ => {
                *place(file, self.key) = self.kind.read(typed).map_err(|rule| self.problem(rule))?
            }
        }
        Ok(())
    }

    /// Says in `file` that there is none of this setting, if it is one that can be done without.
    pub(crate) fn switch_off(&self, file: &mut Value) {
        if (self.optional || self.steers) && self.key == self.setting() {
            *place(file, self.key) = Value::Null;
        }
    }

    /// Fills this field of `draft` from its place in `file`.
    pub(crate) fn fill(&self, draft: &mut Draft, file: &Value) {
        let value = file.pointer(&format!("/{}", path(self.key).join("/")));
        if let Some(value) = value.filter(|value| !value.is_null() && !self.steers) {
            draft.set(self.key, &self.kind.show(value));
        }
    }
}

impl Kind {
    /// What `typed` means, or what it should have been.
    fn read(self, typed: &str) -> Result<Value, &'static str> {
        let text = typed.trim();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        Ok(match self {
            Self::Whole => json!(text.parse::<u32>().map_err(|_| "a whole number")?),
            Self::Decimal => number(text).ok_or("a number, with a point for decimals")?,
            Self::Angles if text.parse::<u32>().is_ok() => return Self::Whole.read(text),
            Self::Numbers | Self::Angles => {
                let words = text.split([',', ';', ' ', '°']).filter(|word| !word.is_empty());
                words
                    .map(number)
                    .collect::<Option<_>>()
                    .ok_or("numbers, with commas between them")?
            }
            Self::Switch => json!(text == "true"),
            Self::Lines | Self::Several(_) => lines.collect(),
            Self::Pairs => {
                let mut pairs = Map::new();
                for line in lines {
                    let (name, value) =
                        line.split_once('=').ok_or("like “head = 45” on each line")?;
                    if pairs.insert(name.trim().into(), value.trim().into()).is_some() {
                        return Err("each named once");
                    }
                }
                pairs.into()
            }
            Self::Paragraphs => json!(typed),
            Self::Line | Self::Key | Self::One(_) | Self::Menu(_) | Self::Picture(_) => json!(text),
        })
    }

    fn show(self, value: &Value) -> String {
        let between = if matches!(self, Self::Numbers | Self::Angles) { ", " } else { "\n" };
        let items: Vec<String> = match value {
            Value::String(text) => return text.clone(),
            Value::Array(items) => items.iter().map(|item| self.show(item)).collect(),
            Value::Object(pairs) => {
                pairs.iter().map(|(k, v)| format!("{k} = {}", self.show(v))).collect()
            }
            other => return other.to_string().trim_end_matches(".0").into(),
        };
        items.join(between)
    }
}

/// A whole number stays one, as it would in a file.
fn number(text: &str) -> Option<Value> {
    let number = text.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())?;
    Some(if number == f64::from(number as u32) { json!(number as u32) } else { json!(number) })
}

/// The steps from the top of a study file to the value of `key`.
fn path(key: &str) -> Vec<&str> {
    key.trim_end_matches(']').split(['.', '[']).collect()
}

/// The place of `key` in `file`, which is made if need be. Every list with a key is a pair.
fn place<'a>(file: &'a mut Value, key: &str) -> &'a mut Value {
    path(key).into_iter().fold(file, |parent, step| match step.parse::<usize>() {
        Ok(index) => {
            if parent.is_null() {
                *parent = json!([null, null]);
            }
            &mut parent[index]
        }
        Err(_) => &mut parent[step],
    })
}
