//! A design with feedback, read as a shift towards the trained side.
//!
//! Groups are often trained in opposite directions, so their plain changes cancel. The side comes
//! from the design's `shift_deg` and never from a person's own baseline: a sign taken from a noisy
//! baseline would turn regression to the mean into learning.

use std::collections::BTreeMap;

use fit::model::Outcome;
use fit::{Summary, wrap_deg};
use import::Text;

use super::error::ModelError;
use super::frame::Entry;
use crate::answers::SESSION;
use crate::cohort::Cohort;
use crate::facts::Facts;
use crate::formula::Formula;
use crate::observer::{About, Observer};

/// The column by which a model must divide an observer's answers, whatever its terms. A shift is
/// measured from the first session's baseline, since later ones follow the training.
pub(crate) fn extra_grain(formula: &Formula, observer: &About) -> Option<Text> {
    (formula.outcome() == Outcome::Shift && observer.sessions.len() > 1).then(|| SESSION.into())
}

/// Whether a part's feedback was shifted from the participant's own baseline.
pub(super) fn is_trained(facts: &Facts) -> bool {
    facts.get("baseline_clear").is_some() && facts.get("feedback_bias_deg").is_some()
}

/// Which part is the baseline.
pub(super) struct Training {
    baseline: Text,
    /// Its place in the study file.
    number: f64,
}

impl Training {
    /// The trial file gives each baseline's bias, but not its part. That is the earlier part whose
    /// fits have those biases.
    pub fn of(cohort: &Cohort) -> Result<Self, ModelError> {
        let mut candidates = BTreeMap::<&Text, Candidate>::new();
        for own in cohort.observers.chunk_by(|a, b| a.participant == b.participant) {
            for trained in own.iter().filter(|one| is_trained(&one.facts)) {
                let is_earlier =
                    |one: &&Observer| !is_trained(&one.facts) && number(one) < number(trained);
                for earlier in own.iter().filter(is_earlier) {
                    candidates.entry(&earlier.part).or_default().compare(earlier, trained);
                }
            }
        }
        let best =
            candidates.into_iter().min_by(|a, b| a.1.misfit_deg().total_cmp(&b.1.misfit_deg()));
        let (baseline, Candidate { number, .. }) = best.ok_or(ModelError::NoTraining)?;
        Ok(Self { baseline: baseline.clone(), number })
    }

    /// Keeps the fits that came after a baseline, and gives each the one that it is measured from.
    pub fn measure_from_baselines(&self, cohort: &Cohort, entries: &mut Vec<Entry>) {
        let mut people = BTreeMap::<_, Vec<&Observer>>::new();
        for observer in cohort.included() {
            people.entry((observer.participant, &observer.condition)).or_default().push(observer);
        }
        entries.retain_mut(|entry| {
            let own = &people[&(entry.observer.participant, &entry.observer.condition)];
            let baseline = own.iter().find(|one| one.part == self.baseline);
            if !self.follows(entry, baseline.copied()) {
                return false;
            }
            let shift_deg = shift_before(entry.observer, own).unwrap_or(0.0);
            let baseline = baseline.and_then(|one| first_session(one));
            entry.summary.baseline = baseline.map(|summary| summary.as_baseline(shift_deg));
            true
        });
    }

    /// Whether a fit's answers came after the baseline's.
    fn follows(&self, entry: &Entry, baseline: Option<&Observer>) -> bool {
        let divided =
            entry.levels.iter().find(|(column, _)| column == SESSION).map(|(_, level)| level);
        let session = divided.or(entry.observer.about.sessions[0].level.as_ref());
        let is_later = baseline.is_some_and(|own| own.about.sessions[0].level.as_ref() != session);
        is_later || number(entry.observer) > self.number
    }
}

/// A part that came before the training, and so may be its baseline.
#[derive(Default)]
struct Candidate {
    /// Its place in the study file.
    number: f64,
    /// How far each person's fit to it lies from the baseline that their training recorded.
    gaps_deg: Vec<f64>,
}

impl Candidate {
    fn compare(&mut self, own: &Observer, trained: &Observer) {
        self.number = number(own);
        let fitted = first_session(own).and_then(|summary| summary.bias);
        if let Some((recorded_deg, fitted)) = trained.facts.number("baseline_bias_deg").zip(fitted)
        {
            self.gaps_deg.push(wrap_deg(recorded_deg - fitted.value).abs());
        }
    }

    fn misfit_deg(&self) -> f64 {
        match self.gaps_deg.len() {
            0 => 180.0,
            count => self.gaps_deg.iter().sum::<f64>() / count as f64,
        }
    }
}

fn number(observer: &Observer) -> f64 {
    observer.facts.number("part_number").unwrap_or_default()
}

fn first_session(observer: &Observer) -> Option<Summary> {
    let grain = Vec::from_iter((observer.about.sessions.len() > 1).then(|| SESSION.into()));
    Some(observer.summaries(&grain)?.into_iter().next()?.1)
}

/// The design's shift in the latest training up to an observer's part, or else in the person's first.
fn shift_before(observer: &Observer, own: &[&Observer]) -> Option<f64> {
    let mut trained = Vec::from_iter(own.iter().filter(|one| one.shift_deg.is_some()));
    trained.sort_by(|a, b| number(a).total_cmp(&number(b)));
    let earlier = trained.iter().rfind(|one| number(one) <= number(observer));
    earlier.or(trained.first())?.shift_deg
}
