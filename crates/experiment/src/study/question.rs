//! What a study asks its participants, beside the trials.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{IntoStaticStr, VariantArray};

use super::error::{Checked, column_name, label, require};
use super::text::Replacements;
use crate::json::{self, decimal};

/// The most characters in a typed reply.
pub const MAX_REPLY_LENGTH: usize = 200;

/// An item of a study's `questions`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "Value")]
pub enum Question {
    /// One that every trial file has a column for.
    Standard(StandardQuestion),
    /// One that the experimenter wrote.
    Own(OwnQuestion),
}

/// A question that needs only its name. It is asked before the trials.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StandardQuestion {
    /// Age in years.
    Age,
    /// `left`, `right` or `both`.
    Handedness,
    /// `left_to_right`, `right_to_left` or `both`.
    ReadingDirection,
}

/// The experimenter's own question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnQuestion {
    /// Its column in the trial file.
    pub name: String,
    /// What the participant reads.
    pub text: String,
    /// How it is answered.
    #[serde(rename = "type")]
    pub kind: QuestionKind,
    /// The replies that a choice offers, or the words at the two ends of a scale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// The ends of a scale, or the limits of a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// When it is asked.
    #[serde(default)]
    pub when: When,
}

/// How a question is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// With one of a few replies.
    Choice,
    /// With a point on a rating scale, from 1 to 7 unless it has a range.
    Scale,
    /// With any number.
    Number,
    /// With a line of text.
    Text,
}

/// When a question is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// Before a run's first trial.
    #[default]
    Before,
    /// After the last session's last trial, where it can give nothing away.
    After,
}

/// The control with which a question is answered. Any may be left empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// One of these values, each with its caption.
    Choice(Vec<(String, String)>),
    /// One of these whole numbers, with words for the two ends or none.
    Scale(std::ops::RangeInclusive<i32>, Vec<String>),
    /// A number, within these limits if there are any.
    Number(Option<[f64; 2]>),
    /// Up to [`MAX_REPLY_LENGTH`] characters.
    Text,
}

impl StandardQuestion {
    /// Its name in study files and trial files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn control(self, text: &Replacements) -> Control {
        let choices = match self {
            Self::Age => return Control::Number(Some([1.0, 120.0])),
            Self::Handedness => ["right", "left", "both"],
            Self::ReadingDirection => ["left_to_right", "right_to_left", "both"],
        };
        let captioned =
            |value: &str| (value.into(), text.get(&[self.name(), ".", value].concat()).into());
        Control::Choice(choices.map(captioned).into())
    }
}

impl OwnQuestion {
    fn control(&self) -> Control {
        match self.kind {
            QuestionKind::Choice => {
                Control::Choice(self.choices.iter().map(|c| (c.clone(), c.clone())).collect())
            }
            QuestionKind::Scale => {
                let [least, most] = self.range.unwrap_or([1.0, 7.0]);
                Control::Scale(least as i32..=most as i32, self.choices.clone())
            }
            QuestionKind::Number => Control::Number(self.range),
            QuestionKind::Text => Control::Text,
        }
    }

    pub(super) fn validate(&self) -> Checked {
        column_name("questions.name", &self.name)?;
        require(!self.text.trim_ascii().is_empty(), "questions.text", "some text", &self.text)?;
        self.choices.iter().try_for_each(|choice| label("questions.choices", choice))?;
        let count = self.choices.len();
        let (fits, rule) = match self.kind {
            QuestionKind::Choice => ((2..=30).contains(&count), "2 to 30 in number"),
            QuestionKind::Scale => ([0, 2].contains(&count), "the words for a scale's two ends"),
            QuestionKind::Number | QuestionKind::Text => (count == 0, "left out for this type"),
        };
        require(fits, "questions.choices", rule, &self.choices.join(", "))?;
        let Some([least, most]) = self.range else { return Ok(()) };
        let range = [&*decimal(least), ", ", &decimal(most)].concat();
        let must_be = |holds, rule| require(holds, "questions.range", rule, &range);
        must_be(least <= most, "two numbers, the lower first")?;
        match self.kind {
            QuestionKind::Scale => {
                must_be(least.fract() == 0.0 && most.fract() == 0.0, "whole numbers for a scale")?;
                let rule = "a scale of 2 to 11 points (for a wider one, ask for a number)";
                must_be((1.0..=10.0).contains(&(most - least)), rule)?;
                must_be(least.abs() <= 100.0, "a scale that starts between -100 and 100")
            }
            QuestionKind::Number => must_be(most <= 1e12, "below a million million"),
            _ => must_be(false, "left out for this type"),
        }
    }
}

impl Question {
    /// The name under which its reply is kept.
    pub fn name(&self) -> &str {
        match self {
            Self::Standard(question) => question.name(),
            Self::Own(question) => &question.name,
        }
    }

    /// When it is asked.
    pub fn when(&self) -> When {
        match self {
            Self::Standard(_) => When::Before,
            Self::Own(question) => question.when,
        }
    }

    /// What the participant reads, and the control with which they reply.
    pub fn prompt<'a>(&'a self, text: &'a Replacements) -> (&'a str, Control) {
        match self {
            Self::Standard(question) => (text.get(question.name()), question.control(text)),
            Self::Own(question) => (&question.text, question.control()),
        }
    }
}

impl TryFrom<Value> for Question {
    type Error = json::Error;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if value.is_string() {
            json::from_value(&value).map(Self::Standard)
        } else {
            json::from_value(&value).map(Self::Own)
        }
    }
}
