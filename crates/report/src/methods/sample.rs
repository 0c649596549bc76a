//! What the files record of some observers, ready to be put into a sentence.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use cohort::{Cohort, Observer};
use experiment::{Part, Study};

/// The included observers, or those of one part.
pub struct Sample<'a> {
    /// The part, or nothing.
    pub part: &'a str,
    pub observers: Vec<&'a Observer>,
    pub study: Option<&'a Study>,
}

impl<'a> Sample<'a> {
    pub fn everybody(cohort: &'a Cohort, study: Option<&'a Study>) -> Self {
        Self { part: "", observers: cohort.included().collect(), study }
    }

    /// Each part's observers, in the study's order.
    pub fn parts(&self) -> Vec<Self> {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for &observer in &self.observers {
            let number = observer.facts.number("part_number").map(|number| number as u32);
            parts.entry((number, &*observer.part)).or_default().push(observer);
        }
        parts
            .into_iter()
            .map(|((_, part), observers)| Self { part, observers, study: self.study })
            .collect()
    }

    pub fn people(&self) -> usize {
        Cohort::people_among(self.observers.iter().copied())
    }

    /// The range of a column of numbers, if every observer has one value of it.
    pub fn span(&self, column: &str) -> Option<Span> {
        let values = self.observers.iter().map(|observer| observer.facts.number(column));
        span(values.collect::<Option<Vec<f64>>>()?)
    }

    pub fn values(&self, column: &str) -> BTreeSet<&'a str> {
        self.observers
            .iter()
            .filter_map(|observer| Some(observer.facts.get(column)?.as_str()))
            .collect()
    }

    pub fn has(&self, column: &str) -> bool {
        !self.values(column).is_empty()
    }

    /// Their part, as the study file has it.
    pub fn planned(&self) -> Option<&'a Part> {
        self.study?.design().parts().iter().find(|own| own.name == self.part)
    }

    pub fn is_adaptive(&self) -> bool {
        self.values("design").iter().any(|design| design.eq_ignore_ascii_case("adaptive"))
    }
}

/// The least and the greatest of some numbers. It reads "36", or "8 to 36".
#[derive(Clone, Copy)]
pub struct Span {
    pub least: f64,
    pub most: f64,
}

pub fn span(values: impl IntoIterator<Item = f64>) -> Option<Span> {
    let each = values.into_iter().map(|value| Span { least: value, most: value });
    each.reduce(|a, b| Span { least: a.least.min(b.least), most: a.most.max(b.most) })
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&plain(self.least))?;
        if self.least < self.most { write!(out, " to {}", plain(self.most)) } else { Ok(()) }
    }
}

/// A number with all its digits, and a true minus sign.
pub fn plain(value: f64) -> String {
    value.to_string().replace('-', "−")
}
