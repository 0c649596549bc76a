//! Who somebody is.

use import::{Mark, Text};

/// How the number starts that stands for a person in whatever is shared.
pub const NUMBERED: &str = "anon-";

/// One human being.
///
/// An exclusion, an erasure or a row in a table of people must land on the same answers however
/// the files are called, ordered or packed. So a person is known only by what the answers
/// themselves declare. What people read is a [`Participant::name`], which is made last.
///
/// ```
/// use cohort::Person;
///
/// let p1 = |study: &str| Person::Named { study: study.into(), id: "p1".into() };
/// assert_ne!(p1("pilot"), p1("main"), "studies often number their people alike");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Person {
    /// Their rows give an identifier, which holds in one study.
    Named {
        /// The study, or nothing if the table names none.
        study: Text,
        /// The identifier.
        id: Text,
    },
    /// A shared dataset gives them a number. Every dataset counts from 1.
    Numbered {
        /// The dataset.
        dataset: Mark,
        /// Their study.
        study: Text,
        /// The number, as in `anon-007`.
        id: Text,
    },
    /// Nothing names them, so they are the one who gave a file's answers, or a result's.
    Unnamed {
        /// The cells of that file or result.
        answers: Mark,
    },
}

impl Person {
    /// Their study, or nothing.
    pub fn study(&self) -> &str {
        match self {
            Self::Named { study, .. } | Self::Numbered { study, .. } => study,
            Self::Unnamed { .. } => "",
        }
    }

    /// What stands for them where their identifier may not be kept.
    pub fn mark(&self) -> Mark {
        match self {
            Self::Named { study, id } => mark_of(Some(study), id),
            Self::Numbered { dataset, study, id } => dataset.then(mark_of(Some(study), id)),
            Self::Unnamed { answers } => *answers,
        }
    }
}

/// What stands for an identifier in one study, or in any.
pub fn mark_of(study: Option<&str>, id: &str) -> Mark {
    match study {
        Some(study) => Mark::of_name(format!("{study}\n{id}")),
        None => Mark::of_name(id),
    }
}

/// What sets a dataset apart from others in a label.
pub fn dataset_name(dataset: Mark) -> String {
    format!("dataset {}", &dataset.to_string()[..6])
}

/// The number in `id`, if an export gave it.
pub fn number_in(id: &str) -> Option<u32> {
    id.strip_prefix(NUMBERED)?.parse().ok()
}

/// A person in an analysis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Participant {
    /// Who they are.
    pub person: Person,
    /// What they are called: their identifier, or else their file's name.
    pub name: String,
    /// Their number in whatever is shared, from 1. It follows from their answers alone. Statistics
    /// take people in this order, so a dataset gives the very digits that its sources gave.
    pub number: u32,
}

impl Participant {
    /// What they are called in whatever is shared.
    pub fn shared_name(&self) -> String {
        format!("{NUMBERED}{:03}", self.number)
    }
}

/// A key by which p2 comes before p10.
pub fn natural(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
}
