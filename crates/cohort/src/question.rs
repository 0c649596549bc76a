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
            Edit::Erase(selector) => self.add_erasure(selector),
            Edit::Newcomer { erasure, .. } => {
                // Without the name, the erasures hold just the answers that they have found.
                let person = self.erased.get(erasure).and_then(Selector::person_mark);
                for old in self.erased.iter_mut().filter(|old| old.person_mark() == person) {
                    *old = Selector { person: None, ..old.nameless() };
                }
            }
            Edit::Exclusion(place, who) if let Some(old) = self.exclusions.get_mut(place) => {
                old.who = who;
            }
            Edit::Erasure(place, who) if let Some(old) = self.erased.get_mut(place) => {
                *old = who.nameless();
            }
            Edit::Export(dataset, fate) => _ = self.earlier_exports.insert(dataset, fate),
            Edit::IdColumn(place, column) if let Some(table) = self.people.get_mut(place) => {
                table.id_column = Some(column);
            }
            Edit::Study(place, study) if let Some(table) = self.people.get_mut(place) => {
                table.study = Some(study);
            }
            // What it was about has been removed since.
            Edit::Exclusion(..) | Edit::Erasure(..) | Edit::IdColumn(..) | Edit::Study(..) => {}
        }
    }
}
