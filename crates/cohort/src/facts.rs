//! What many rows say about one person, or about some of their answers.

use std::collections::BTreeMap;
use std::fmt;

use import::{Text, cell};
use serde::{Serialize, Serializer};

/// What some rows say in one column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// They agree on this.
    Is(Text),
    /// They disagree.
    Varies,
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Fact {
    /// As a table gives it.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Is(value) => value,
            Self::Varies => "(varies)",
        }
    }

    /// Its value, if it has just one.
    pub fn value(&self) -> Option<&Text> {
        if let Self::Is(value) = self { Some(value) } else { None }
    }
}

/// What some rows say in each column: `handedness`, `design` and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Facts(BTreeMap<Text, Fact>);

impl Facts {
    /// What is said in a column, under the name that `Columns` has for it.
    pub fn get(&self, column: &str) -> Option<&Fact> {
        self.0.get(column)
    }

    /// A column's one value.
    pub fn value(&self, column: &str) -> Option<&str> {
        self.get(column)?.value().map(Text::as_str)
    }

    /// A column's one value, if that is a number.
    pub fn number(&self, column: &str) -> Option<f64> {
        cell::number(self.value(column)?)
    }

    /// Whether a column says yes, no or neither.
    pub fn says_yes(&self, column: &str) -> Option<bool> {
        self.value(column).map(cell::is_true)
    }

    /// Each column that holds anything, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Fact)> {
        self.0.iter()
    }

    /// Adds what one more row or table says. One simulated or primed session marks them all.
    pub(crate) fn learn(&mut self, column: &Text, said: &Fact) {
        let Some(known) = self.0.get_mut(column) else {
            self.0.insert(column.clone(), said.clone());
            return;
        };
        match (&*known, said) {
            (Fact::Is(a), Fact::Is(b)) if a == b || cell::same_value(a, b) => {}
            (_, Fact::Is(b)) if matches!(&**column, "simulated" | "primed") => {
                if cell::is_true(b) {
                    *known = said.clone();
                }
            }
            _ => *known = Fact::Varies,
        }
    }

    /// Adds what was said elsewhere, on matters where this is silent.
    pub(crate) fn fill(&mut self, elsewhere: &Self) {
        for (column, fact) in elsewhere.iter().filter(|(_, fact)| **fact != Fact::Varies) {
            self.0.entry(column.clone()).or_insert_with(|| fact.clone());
        }
    }

    pub(crate) fn set(&mut self, column: &str, fact: Fact) {
        self.0.insert(column.into(), fact);
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&str, &Fact) -> bool) {
        self.0.retain(|column, fact| keep(column, fact));
    }
}

impl FromIterator<(Text, Fact)> for Facts {
    fn from_iter<I: IntoIterator<Item = (Text, Fact)>>(facts: I) -> Self {
        Self(facts.into_iter().collect())
    }
}
