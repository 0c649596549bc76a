//! What only the user can say.

use import::Text;

use crate::choices::{Choices, EarlierExport, Selector};

/// Something in the files that has two readings. Until it is answered there are no results: the lab
/// asks it, and the command line stops and names the flag.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// What the matter is, in a sentence or two.
    pub text: String,
    /// How to answer on the command line.
    pub flags: String,
    /// The answers that a choice can give. With none, the files or the mapping must change.
    pub replies: Vec<Reply>,
}

/// One answer to a [`Question`].
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// What a button for it says.
    pub label: String,
    /// What it changes.
    pub edit: Edit,
}

/// A change to the [`Choices`].
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Erases some more answers.
    Erase(Selector),
    /// Lets somebody else have the identifier of the erasure at this place.
    Newcomer {
        /// The erasure.
        erasure: usize,
        /// The identifier.
        name: String,
    },
    /// Says whom the exclusion at this place is about.
    Exclusion(usize, Selector),
    /// Says whom the erasure at this place is about.
    Erasure(usize, Selector),
    /// Says what becomes of a dataset.
    Export(import::Mark, EarlierExport),
    /// Says which column names the people in the table at this place.
    IdColumn(usize, Text),
    /// Says which study the table of people at this place is about.
    Study(usize, Text),
}

impl Question {
    pub(crate) fn new(text: String, flags: impl Into<String>) -> Self {
        Self { text, flags: flags.into(), replies: Vec::new() }
    }

    pub(crate) fn offering(mut self, label: impl Into<String>, edit: Edit) -> Self {
        self.replies.push(Reply { label: label.into(), edit });
        self
    }
}

impl Choices {
    /// Takes in the answer to a question about these choices.
    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Erase(selector) => self.erased.push(selector),
            Edit::Newcomer { erasure, .. } => {
                self.erased.get_mut(erasure).into_iter().for_each(|old| old.person = None);
            }
            Edit::Exclusion(place, who) => {
                self.exclusions.get_mut(place).into_iter().for_each(|old| old.who = who.clone());
            }
            Edit::Erasure(place, who) => {
                self.erased.get_mut(place).into_iter().for_each(|old| *old = who.nameless());
            }
            Edit::Export(dataset, fate) => _ = self.earlier_exports.insert(dataset, fate),
            Edit::IdColumn(place, column) => {
                self.people
                    .get_mut(place)
                    .into_iter()
                    .for_each(|t| t.id_column = Some(column.clone()));
            }
            Edit::Study(place, study) => {
                self.people.get_mut(place).into_iter().for_each(|t| t.study = Some(study.clone()));
            }
        }
    }
}
