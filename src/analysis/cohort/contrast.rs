use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::Cohort;
use crate::analysis::{Comparison, Fit, Group, compare_groups, compare_paired, group};

/// The factor that compares each person's sessions.
pub const SESSION: &str = "session";
const STUDY: &str = "study";
/// With more values than this, a column is a measurement and not a grouping.
const MAX_LEVELS: usize = 12;

/// A fit at some value of a factor.
struct Entry<'a> {
    id: &'a str,
    person: &'a str,
    fit: &'a Fit,
}

/// The included observers who have an estimate, divided by a factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Division<'a> {
    /// Whether there are two levels that hold the same people, in the same order.
    pub paired: bool,
    /// Each value of the factor, with its observers' labels and fits.
    pub levels: Vec<(&'a str, Vec<(&'a str, &'a Fit)>)>,
}

/// The included observers' biases, compared between the values of a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// What the observers were divided by.
    pub factor: String,
    /// Whether the same people are at both levels. Those at only one are then left out.
    pub paired: bool,
    /// The factor's values, in order.
    pub levels: Vec<Level>,
    /// The difference and its test.
    pub comparison: Comparison,
}

/// The observers who share a value of a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The value.
    pub name: String,
    /// Their result.
    pub group: Group,
}

/// Why a comparison cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum ContrastError {
    /// The factor is unknown, or does not divide the observers into a few groups.
    #[error(
        "a comparison needs 2 to {MAX_LEVELS} values among the included observers, and there are {0}"
    )]
    Levels(usize),
    /// No test here suits repeated measures at three or more levels.
    #[error("the same people are at more than two levels; exclude all but two levels")]
    RepeatedMeasures,
    /// There is no scatter to test against.
    #[error("there are too few observers with an estimate")]
    TooFew,
}

impl Cohort {
    /// What the included observers can be compared by: `session`, `study`, `condition`, an answer
    /// such as `handedness`, or a column that the mapping lists.
    pub fn factors(&self) -> Vec<String> {
        let facts = self.included().flat_map(|member| member.facts.keys()).map(String::as_str);
        let names: BTreeSet<&str> = facts.chain([SESSION, STUDY]).collect();
        let divides = |name: &&str| (2..=MAX_LEVELS).contains(&self.levels(name).len());
        names.into_iter().filter(divides).map(String::from).collect()
    }

    /// Compares the values of `factor`, within people if any are at both.
    pub fn comparison(&self, factor: &str) -> Result<Contrast, ContrastError> {
        let Division { paired, levels } = self.divide(factor)?;
        let fits = levels.iter().map(|(_, fits)| fits.iter().map(|&(_, fit)| fit).collect());
        let samples: Vec<Vec<&Fit>> = fits.collect();
        let comparison = match &samples[..] {
            [first, second] if paired => {
                compare_paired(&Vec::from_iter(first.iter().copied().zip(second.iter().copied())))
            }
            _ => compare_groups(&samples),
        };
        let level = |((name, _), fits): ((&str, _), Vec<&Fit>)| {
            Some(Level { name: name.into(), group: group(fits)? })
        };
        Ok(Contrast {
            factor: factor.into(),
            paired,
            levels: levels.into_iter().zip(samples).filter_map(level).collect(),
            comparison: comparison.ok_or(ContrastError::TooFew)?,
        })
    }

    /// The fits that a comparison by `factor` rests on.
    pub fn divide(&self, factor: &str) -> Result<Division<'_>, ContrastError> {
        let levels = self.levels(factor);
        if !(2..=MAX_LEVELS).contains(&levels.len()) {
            return Err(ContrastError::Levels(levels.len()));
        }
        let mut attended = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (name, entries) in &levels {
            entries
                .iter()
                .for_each(|entry| _ = attended.entry(entry.person).or_default().insert(name));
        }
        let paired = attended.values().any(|names| names.len() > 1);
        if paired && levels.len() > 2 {
            return Err(ContrastError::RepeatedMeasures);
        }
        let levels = levels.into_iter().map(|(name, mut entries)| {
            if paired {
                entries.retain(|entry| attended[entry.person].len() > 1);
                entries.sort_by_key(|entry| entry.person);
                entries.dedup_by_key(|entry| entry.person);
            }
            (name, entries.into_iter().map(|entry| (entry.id, entry.fit)).collect())
        });
        Ok(Division { paired, levels: levels.collect() })
    }

    /// The comparisons by each factor in `compare` that can be made.
    pub fn contrasts(&self) -> Vec<Contrast> {
        self.compare.iter().filter_map(|factor| self.comparison(factor).ok()).collect()
    }

    fn levels(&self, factor: &str) -> BTreeMap<&str, Vec<Entry<'_>>> {
        let mut levels = BTreeMap::<_, Vec<_>>::new();
        for member in self.included() {
            let fits: Vec<(&str, &Fit)> = match factor {
                SESSION => member.sessions.iter().map(|s| (s.label.as_str(), &s.fit)).collect(),
                STUDY => Vec::from_iter(Some(member.study.as_str()).zip(member.estimate())),
                _ => Vec::from_iter(member.facts.get(factor).map(|v| &**v).zip(member.estimate())),
            };
            // Two runs under one identifier each have their own sessions.
            let person = if factor == SESSION { &member.id } else { &member.participant };
            for (name, fit) in fits {
                if !name.is_empty() && fit.verdict.has_estimate() {
                    levels.entry(name).or_default().push(Entry { id: &member.id, person, fit });
                }
            }
        }
        levels
    }
}
