//! Which answers the user means, and what they decided about them.

use std::collections::{BTreeMap, BTreeSet};

use import::{Mark, Text};
use serde::{Deserialize, Deserializer, Serialize};

use crate::person::mark_of;

/// A person, or some of their answers. What it does not name may be anything.
///
/// Somebody may write just `{"participant": "p1"}`. The analysis then adds what it found under that
/// name, so that the same answers are meant after the files are renamed or mapped in another way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selector {
    /// What they are called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub participant: Option<Text>,
    /// The study in which that name stands for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub study: Option<Text>,
    /// Their [mark](crate::Person::mark). It counts in place of the name, where the name does not
    /// last or may not be kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub person: Option<Mark>,
    /// Only this condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Text>,
    /// Only this part of the study.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Text>,
    /// Only the rows with these values, by column.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub levels: BTreeMap<Text, Text>,
    /// Only this one of their runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Text>,
    /// The sittings and runs that it has been found to mean.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub origins: BTreeSet<Mark>,
    /// Whether it was made of a dataset, whose numbers the original files do not have.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub of_dataset: bool,
    /// The rows that it has been found to mean in other tools' tables, from and to, by table.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rows: BTreeMap<Mark, Vec<[u32; 2]>>,
}

impl Selector {
    /// Everything under a name, in any study.
    pub fn named(participant: &str) -> Self {
        Self { participant: Some(participant.into()), ..Self::default() }
    }

    /// One run of our own, whoever's it is.
    pub fn of_run(run: &str) -> Self {
        Self { origins: [Mark::of_name(run)].into(), ..Self::default() }
    }

    /// Whether it has yet been found to mean any answers.
    pub(crate) fn is_bound(&self) -> bool {
        !self.origins.is_empty()
    }

    /// The mark of the person whom it names.
    pub(crate) fn person_mark(&self) -> Option<Mark> {
        self.person.or_else(|| Some(mark_of(self.study.as_deref(), self.participant.as_ref()?)))
    }

    /// The same answers, without the name.
    pub(crate) fn nameless(&self) -> Self {
        Self { participant: None, study: None, person: self.person_mark(), ..self.clone() }
    }

    /// Whether the two are written to mean the same, whatever each has found so far.
    pub(crate) fn has_scope_of(&self, other: &Self) -> bool {
        self.person_mark() == other.person_mark()
            && (&self.condition, &self.part) == (&other.condition, &other.part)
            && (&self.levels, &self.run) == (&other.levels, &other.run)
    }

    /// The whole person, with the answers that have been found so far.
    pub(crate) fn widened(self) -> Self {
        Self { condition: None, part: None, levels: BTreeMap::new(), run: None, ..self }
    }

    /// Whether it means less than a whole person.
    pub fn is_narrow(&self) -> bool {
        let Self { condition, part, levels, run, .. } = self;
        condition.is_some() || part.is_some() || !levels.is_empty() || run.is_some()
    }
}

/// Reads `erased`, in which version 1 had only the hash of each identifier.
pub(super) fn erasures<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Selector>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Erasure {
        Hash(Mark),
        Whole(Box<Selector>),
    }
    let selector = |erasure| match erasure {
        Erasure::Hash(person) => Selector { person: Some(person), ..Selector::default() },
        Erasure::Whole(selector) => *selector,
    };
    Ok(Vec::deserialize(list)?.into_iter().map(selector).collect())
}

/// Some answers that are left out of the group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exclusion {
    /// Whose.
    #[serde(flatten)]
    pub who: Selector,
    /// Why, as far as that is shared.
    #[serde(default)]
    pub grounds: Grounds,
    /// Why, in the analyst's own words. They may name anybody, so they are never shared.
    #[serde(default, rename = "reason")]
    pub note: String,
    /// A misspelt key could otherwise widen the exclusion in silence.
    #[serde(flatten, skip_serializing)]
    pub(super) unknown: BTreeMap<String, serde_json::Value>,
}

impl Exclusion {
    /// An exclusion for a `reason` that is one of the [`Grounds`], or else a note.
    pub fn new(who: Selector, reason: &str) -> Self {
        let (grounds, note) = Grounds::of(reason);
        Self { who, grounds, note: note.into(), unknown: BTreeMap::new() }
    }

    /// Takes an erased person's identifier out of the note: "sat beside p2" becomes "sat beside …".
    /// A short number stays, since it names nobody by itself and may as well be a session's.
    pub(crate) fn unname(&mut self, id: &str) {
        if id.len() < 4 && id.bytes().all(|byte| byte.is_ascii_digit()) {
            return;
        }
        let places = Vec::from_iter(self.note.match_indices(id).map(|(at, _)| at..at + id.len()));
        for place in places.into_iter().rev() {
            let is_in_a_word = self.note[..place.start].ends_with(char::is_alphanumeric)
                || self.note[place.end..].starts_with(char::is_alphanumeric);
            if !is_in_a_word {
                self.note.replace_range(place, "…");
            }
        }
    }
}

/// The short list of reasons that a shared file may give for an exclusion.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[expect(missing_docs, reason = "`in_words` says what each is")]
pub enum Grounds {
    Inattention,
    Misunderstanding,
    Technical,
    Ineligible,
    Incomplete,
    RepeatedRun,
    Pilot,
    #[default]
    Other,
}

impl Grounds {
    /// The grounds that `reason` names, or else the reason as a note.
    pub fn of(reason: &str) -> (Self, &str) {
        reason.trim().parse().map_or((Self::Other, reason.trim()), |grounds| (grounds, ""))
    }

    /// What follows "excluded for".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Inattention => "inattention",
            Self::Misunderstanding => "misunderstanding the task",
            Self::Technical => "a technical fault",
            Self::Ineligible => "not being eligible",
            Self::Incomplete => "incomplete data",
            Self::RepeatedRun => "repeating a session",
            Self::Pilot => "being a pilot",
            Self::Other => "a reason of the analyst’s own",
        }
    }
}
