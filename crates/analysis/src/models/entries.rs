//! Which fits enter a model, and why the others do not.

use std::collections::{BTreeSet, HashMap, HashSet};

use fit::{Fit, Method, Reading};

use super::columns::{CONDITION, Column, PART, SESSION, STUDY};
use crate::cohort::{Cohort, Flag, Identity, ObserverResult, Quality};
use crate::formula::Outcome;
use crate::import::cell::number;
use crate::import::{LeftOut, VARIES};

/// So many people without a direction, if they are most of a cell, are a finding and not a fault.
const FEWEST_FOR_A_FINDING: usize = 4;
/// With fewer catch trials than this, guessing passes too often.
const FEWEST_CATCHES: u32 = 4;

/// One fit, with its value in each of a model's columns.
pub struct Entry<'a> {
    pub observer: &'a ObserverResult,
    pub person: Identity<'a>,
    pub fit: &'a Fit,
    pub median_rt_ms: Option<f64>,
    /// A covariate's text, or the [key](Column::key) of a factor's level.
    pub values: Vec<String>,
}

/// The fits of the included observers.
pub struct Entries<'a> {
    pub kept: Vec<Entry<'a>>,
    pub left_out: LeftOut,
    method: Method,
}

impl Outcome {
    /// What a fit says of this outcome, if anything.
    pub(super) fn read(self, fit: &Fit, method: Method, rt_ms: Option<f64>) -> Option<Reading> {
        match self {
            Self::Bias => Reading::bias(fit, method),
            Self::Strength => Some(Reading::strength(fit)),
            Self::Concavity => Some(Reading::concavity(fit)),
            Self::Rt => Some(Reading::response_time(rt_ms?, fit)),
        }
    }
}

impl<'a> Entries<'a> {
    /// Those that have an estimate and a value in every column. Each column comes with whether it
    /// is a covariate. Only a model of `session` takes each session by itself.
    pub fn of(cohort: &'a Cohort, columns: &[(Column, bool)]) -> Self {
        let has = |name| columns.iter().any(|(column, _)| column.is(name));
        let method = cohort.options.fit.method();
        let mut entries = Self { kept: Vec::new(), left_out: LeftOut::new(), method };
        // Sessions are fitted by method robust, and another method's fits would differ by that.
        let unlike = method != Method::Robust && cohort.included().any(|o| !o.sessions.is_empty());
        for observer in cohort.included() {
            // Studies often number their people alike, so an identifier holds only in one.
            let person = if has(STUDY) { ["", &observer.participant] } else { observer.identity() };
            let mut add = |session: &'a str, fit: Option<&'a Fit>, median_rt_ms| {
                let fit =
                    fit.filter(|fit| fit.verdict.has_estimate()).ok_or("without an estimate")?;
                let values = columns.iter().map(|column| value(column, observer, session));
                let values = values.collect::<Result<_, String>>()?;
                entries.kept.push(Entry { observer, person, fit, median_rt_ms, values });
                Ok(())
            };
            let outcomes: Vec<Result<(), String>> = match &observer.session_labels[..] {
                [_] if has(SESSION) && unlike => vec![Err("with only one session".into())],
                [_, _, ..] if has(SESSION) => {
                    let sessions = observer.sessions.iter();
                    sessions.map(|s| add(&s.label, Some(&s.fit), s.median_rt_ms)).collect()
                }
                labels => {
                    let session = labels.first().map_or("", String::as_str);
                    vec![add(session, observer.estimate(), observer.quality.median_rt_ms)]
                }
            };
            for reason in outcomes.into_iter().filter_map(Result::err) {
                *entries.left_out.entry(reason).or_default() += 1;
            }
        }
        entries
    }

    pub fn mixes_methods(&self) -> bool {
        self.kept.iter().any(|entry| entry.fit.method != self.method)
    }

    pub fn read(&self, entry: &Entry, outcome: Outcome) -> Option<Reading> {
        outcome.read(entry.fit, self.method, entry.median_rt_ms)
    }

    /// Leaves out those that say nothing of `outcome`.
    pub fn keep_readable(&mut self, outcome: Outcome) {
        let method = self.method;
        let reason = match outcome {
            Outcome::Rt => "without response times",
            _ => "with no direction",
        };
        self.keep(reason, |entry| outcome.read(entry.fit, method, entry.median_rt_ms).is_some());
    }

    /// Leaves out the people who show no direction in any of their fits, as random pressers do,
    /// unless their catch trials vouch for them. Where they are most of a cell of `factors` the
    /// design is the likelier cause, so they all stay, and this returns false.
    pub fn keep_careful(&mut self, cohort: &Cohort, factors: &[usize]) -> bool {
        let is_directed = |fit: &Fit| Reading::bias(fit, self.method).is_some();
        let whole = cohort.included().filter(|observer| {
            let Quality { catch_trials, flags, .. } = &observer.quality;
            let attended =
                *catch_trials >= FEWEST_CATCHES && !flags.contains(&Flag::FailedCatchTrials);
            attended || observer.estimate().is_some_and(is_directed)
        });
        let entered = self.kept.iter().filter(|entry| is_directed(entry.fit));
        let observers = whole.chain(entered.map(|entry| entry.observer));
        let careful: HashSet<Identity> = observers.map(ObserverResult::identity).collect();
        let is_careful = |entry: &Entry| careful.contains(&entry.observer.identity());
        let mut cells = HashMap::<Vec<&str>, [HashSet<Identity>; 2]>::new();
        for entry in &self.kept {
            let cell = factors.iter().map(|&factor| &*entry.values[factor]).collect();
            cells.entry(cell).or_default()[usize::from(is_careful(entry))].insert(entry.person);
        }
        let is_finding = |[flat, others]: &[HashSet<_>; 2]| {
            flat.len() >= FEWEST_FOR_A_FINDING && flat.len() > others.len()
        };
        let by_design = cells.values().any(is_finding);
        if !by_design {
            self.keep("from people with no direction in any fit", is_careful);
        }
        !by_design
    }

    /// Leaves out the parts that the study gives only to some conditions, such as each group's own
    /// training, if two others remain.
    pub fn keep_shared_parts(&mut self) {
        let fact = |entry: &Entry<'a>, name| entry.observer.facts.get(name);
        let mut takers = HashMap::<_, BTreeSet<_>>::new();
        for entry in self.kept.iter().filter(|entry| fact(entry, "part_number").is_some()) {
            takers.entry(fact(entry, PART)).or_default().insert(fact(entry, CONDITION));
        }
        let conditions = takers.values().flatten().collect::<BTreeSet<_>>().len();
        takers.retain(|_, takers| takers.len() == conditions);
        if takers.len() > 1 {
            let reason = "in a part that only some conditions have";
            self.keep(reason, |entry| takers.contains_key(&fact(entry, PART)));
        }
    }

    fn keep(&mut self, reason: &str, test: impl Fn(&Entry<'a>) -> bool) {
        let before = self.kept.len();
        self.kept.retain(test);
        if let fewer @ 1.. = before - self.kept.len() {
            *self.left_out.entry(reason.into()).or_default() += fewer as u64;
        }
    }
}

/// The value in one column, or the reason for leaving the fit out.
fn value<'a>(
    (column, is_covariate): &(Column<'a>, bool),
    observer: &'a ObserverResult,
    session: &'a str,
) -> Result<String, String> {
    match column.value(observer, session) {
        Some(VARIES) => Err(format!("whose {} varies", column.name)),
        Some(value) if !is_covariate => Ok(column.key(value)),
        Some(value) if number(value).is_some() => Ok(value.into()),
        _ => Err(format!("without a value of {}", column.name)),
    }
}
