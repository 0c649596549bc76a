//! Groups, in which each person counts once however many fits they have.

use std::collections::BTreeMap;

use fit::{DirectionEvidence, Estimate, Fit, Group, Headline, Method, group};

use crate::cohort::Cohort;
use crate::columns::{CONDITION, PART};
use crate::observer::Observer;

/// The included observers in one condition and part.
#[derive(Clone, Debug)]
pub struct Cell<'a> {
    /// The condition, or nothing.
    pub condition: &'a str,
    /// The part, or nothing.
    pub part: &'a str,
    /// Its observers, as statistics take them.
    pub observers: Vec<&'a Observer>,
    /// Those of their people who could be fitted.
    pub people: Vec<PersonEstimate<'a>>,
    /// Their result, unless nobody has an estimate.
    pub group: Option<Group>,
}

impl Cell<'_> {
    /// Its condition and part, as far as it has any.
    pub fn label(&self) -> String {
        let names = [self.condition, self.part].into_iter().filter(|name| !name.is_empty());
        Vec::from_iter(names).join(", ")
    }
}

impl Cohort {
    /// Each condition and part, in the design's order. A mean over several would mix what the study
    /// set apart, so there is none.
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let orders = [CONDITION, PART].map(|column| self.levels(column));
        let mut cells = BTreeMap::<_, Vec<&Observer>>::new();
        for observer in self.counted() {
            let names = observer.treatment();
            let places = [0, 1].map(|i| orders[i].iter().position(|level| level == names[i]));
            cells.entry((places, names)).or_default().push(observer);
        }
        let cell = |((_, [condition, part]), observers): ((_, [_; 2]), Vec<_>)| {
            let people = self.estimates(&observers);
            let group = group(people.iter().map(PersonEstimate::estimate));
            Cell { condition, part, observers, people, group }
        };
        cells.into_iter().map(cell).collect()
    }

    /// One estimate for each of the people whom some observers belong to, in their order.
    pub fn estimates<'a>(&'a self, observers: &[&'a Observer]) -> Vec<PersonEstimate<'a>> {
        let mut people = BTreeMap::<_, Vec<_>>::new();
        for &observer in observers {
            let participant = self.participant(observer);
            let own = people.entry((participant.number, participant.person.study())).or_default();
            own.extend(observer.assessment.fit.as_ref().map(|fit| (observer, fit)));
        }
        let name = |fits: &[(&Observer, _)]| &*self.participant(fits[0].0).name;
        let fitted = people.values().filter(|fits| !fits.is_empty());
        fitted.map(|fits| PersonEstimate::of(name(fits), fits, self.method())).collect()
    }
}

/// One person in a group.
#[derive(Clone, Debug, PartialEq)]
pub struct PersonEstimate<'a> {
    /// Their name.
    pub name: &'a str,
    /// Their first fit's observer.
    pub observer: &'a Observer,
    /// What all their answers say of their direction, under method `robust`.
    pub evidence: Option<DirectionEvidence>,
    /// Their first fit that has an estimate, or else their first.
    first: Estimate<'a>,
    /// The mean of their estimates, if they have several.
    mean: Option<Box<Group>>,
}

impl<'a> PersonEstimate<'a> {
    /// The person who has `fits`, of which there is at least one.
    fn of(name: &'a str, fits: &[(&'a Observer, &'a Fit)], method: Method) -> Self {
        let read =
            |&(observer, fit): &(&'a Observer, &'a Fit)| (observer, Estimate::by(method, fit));
        let estimates =
            Vec::from_iter(fits.iter().map(read).filter(|(_, of)| of.verdict.has_estimate()));
        let (observer, first) = estimates.first().copied().unwrap_or_else(|| read(&fits[0]));
        if estimates.len() < 2 {
            return Self { name, observer, evidence: first.evidence, first, mean: None };
        }
        // One person's fits are no population.
        let mean = group(estimates.iter().map(|&(_, of)| Estimate { evidence: None, ..of }));
        Self { name, observer, evidence: combine(&estimates), first, mean: mean.map(Box::new) }
    }

    /// What they count as.
    pub fn estimate(&self) -> Estimate<'_> {
        let Some(mean) = &self.mean else { return self.first };
        let (bias_deg, interval_deg) = match self.evidence {
            Some(evidence) => (evidence.direction.bias_deg(), evidence.interval_deg()),
            None => (mean.headline.bias_deg, None),
        };
        Estimate {
            verdict: self.first.verdict,
            headline: Headline { bias_deg, interval_deg },
            evidence: self.evidence,
            bias_deg: mean.bias_deg,
            boundary_bias_deg: mean.boundary_bias_deg,
            mean_vector_length: mean.mean_vector_length,
            concavity: mean.concavity,
            prior: &mean.prior,
        }
    }
}

/// Repeated runs count by their precision, and then conditions and parts count alike.
fn combine(estimates: &[(&Observer, Estimate)]) -> Option<DirectionEvidence> {
    let mut treatments = BTreeMap::<_, Vec<_>>::new();
    for (observer, estimate) in estimates {
        treatments.entry(observer.treatment()).or_default().extend(estimate.evidence);
    }
    let pooled = treatments.values().filter_map(|runs| DirectionEvidence::pooled(runs));
    DirectionEvidence::averaged(&Vec::from_iter(pooled))
}
