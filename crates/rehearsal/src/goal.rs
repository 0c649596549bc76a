//! What the number of people is chosen for.

use report::words::noun;

use crate::error::Error;
use crate::outlook::Outlook;
use crate::rehearsal::{Rehearsal, Term};

/// The power that is wanted unless the user says otherwise.
pub const USUAL_POWER: f64 = 0.8;

/// What a study hopes to show of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// That it has an effect.
    Effect,
    /// That any effect is below the smallest of interest.
    Equivalence,
}

/// A study's main hypothesis, and the chance that it should have.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// The term.
    pub term: Term,
    /// What is to be shown of it.
    pub aim: Aim,
    /// The chance, from 0 to 1.
    pub power: f64,
}

impl Goal {
    /// The people to recruit, unless even the largest study falls short.
    pub fn needed(&self, outlook: &Outlook) -> Option<u32> {
        outlook.curve(&self.term)?.needed(self.aim, self.power)
    }
}

impl Rehearsal {
    /// All that the study might hope to show. An interaction of several levels has no one size, and
    /// so cannot be ruled out.
    pub fn hypotheses(&self) -> Vec<(&Term, Aim)> {
        let can_be_ruled_out = |term: &&Term| {
            self.analysis.smallest.contains_key(term.outcome().name())
                && (term.meaning.is_some() || term.columns.len() < 2)
        };
        let terms = || self.terms.iter().filter(|term| !term.is_nuisance);
        let equivalences = terms().filter(can_be_ruled_out).map(|term| (term, Aim::Equivalence));
        terms().map(|term| (term, Aim::Effect)).chain(equivalences).collect()
    }

    /// The goal for the first term with this name, or else for the first that is of interest. A name
    /// may start with its outcome, as `strength~part` does.
    pub fn goal(&self, name: Option<&str>, aim: Aim, power: f64) -> Result<Goal, Error> {
        let is_meant = |term: &&Term| match name.map(|name| name.replace(' ', "")) {
            Some(name) => name == term.name || name == full_name(term),
            None => !term.is_nuisance,
        };
        let term = self.terms.iter().find(is_meant).ok_or_else(|| Error::Term {
            asked: name.unwrap_or_default().into(),
            known: Vec::from_iter(self.terms.iter().map(full_name)).join(", "),
        })?;
        if aim == Aim::Equivalence && !self.analysis.smallest.contains_key(term.outcome().name()) {
            return Err(Error::NoSmallest(noun(term.outcome())));
        }
        Ok(Goal { term: term.clone(), aim, power })
    }
}

fn full_name(term: &Term) -> String {
    format!("{}~{}", term.outcome().name(), term.name)
}
