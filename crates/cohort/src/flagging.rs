//! Who has which flags, and whom the rule about flags excludes.

use std::collections::{BTreeMap, BTreeSet};

use fit::{CatchTrials, Kind, Population, Verdict};
use import::Text;

use crate::observer::{Excluded, Observer};
use crate::plan::Plan;
use crate::quality::Flag;

const HIGH_LAPSE: f64 = 0.1;
const MANY_INTERRUPTIONS: u32 = 3;
/// Anybody may slip once. Guessing fails half of the catch trials, and a weak prior fails none.
const FAILED_CATCHES: u32 = 2;
const FAILED_CATCH_SHARE: f64 = 0.2;
/// A steady direction passes for a drifting one at most this often.
const DRIFT_LEVEL: f64 = 0.01;

/// What a flag excludes: a whole person, or just one run if they did a session twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bearer<'a> {
    participant: usize,
    run: Option<&'a Text>,
}

type Raised<'a> = BTreeMap<Bearer<'a>, BTreeSet<Flag>>;

impl Plan {
    /// Flags the observers, and excludes whoever has a flag that the choices exclude. Returns the
    /// participants whom each flag would exclude.
    ///
    /// Dividing the answers must not change who is excluded, so where they are divided the flags that
    /// count are those of the `undivided` series.
    pub(crate) fn flag(
        &self,
        observers: &mut [Observer],
        mut undivided: Vec<Observer>,
    ) -> BTreeMap<Flag, BTreeSet<usize>> {
        raise_flags(observers, |observer| observer.treatment());
        raise_flags(&mut undivided, undivided_treatment);
        let raised = self.raised(if undivided.is_empty() { observers } else { &undivided });
        self.exclude_flagged(observers, &raised);

        let mut flagged = BTreeMap::<Flag, BTreeSet<usize>>::new();
        for (bearer, flags) in raised {
            for flag in flags {
                flagged.entry(flag).or_default().insert(bearer.participant);
            }
        }
        flagged
    }

    /// Gathers the flags of `wholes`, which has an observer for each series.
    fn raised(&self, wholes: &[Observer]) -> Raised<'_> {
        let mut raised = Raised::new();
        for (whole, first) in wholes.iter().zip(self.first_of_each_series()) {
            let series = &self.series[first.series];
            let bearer = Bearer { participant: series.member, run: series.repeated_run() };
            raised.entry(bearer).or_default().extend(&whole.flags);
        }
        raised
    }

    fn exclude_flagged(&self, observers: &mut [Observer], raised: &Raised) {
        for (observer, planned) in observers.iter_mut().zip(&self.observers) {
            let series = &self.series[planned.series];
            let runs = series.runs.iter().map(Some).chain([None]);
            let own =
                runs.filter_map(|run| raised.get(&Bearer { participant: series.member, run }));
            let flags =
                &BTreeSet::from_iter(own.flatten().copied()) & &self.choices.exclude_flagged;
            if observer.exclusion.is_none() && !planned.is_kept && !flags.is_empty() {
                observer.exclusion = Some(Excluded::Flagged(flags.into_iter().collect()));
            }
        }
    }
}

/// The condition and the part, without the levels that divide the part.
fn undivided_treatment(observer: &Observer) -> [&str; 2] {
    let [condition, part] = observer.treatment();
    [condition, if observer.levels.is_empty() { part } else { &observer.part }]
}

/// Gives each observer their flags.
///
/// A direction is judged among those with the same `treatment`, since a manipulation may itself turn
/// it. Excluded people are among them, or excluding by a flag would move the flags.
fn raise_flags(observers: &mut [Observer], treatment: impl Fn(&Observer) -> [&str; 2]) {
    let mut treatments = BTreeMap::<[Text; 2], Vec<&mut Observer>>::new();
    for observer in observers {
        treatments.entry(treatment(observer).map(Text::from)).or_default().push(observer);
    }
    for peers in treatments.into_values() {
        let mut evidence = Vec::from_iter(peers.iter().filter_map(|one| one.assessment.evidence()));
        evidence.sort_by(|a, b| a.direction.degrees().total_cmp(&b.direction.degrees()));
        let population = Population::of(&evidence);
        for observer in peers {
            let own = population.as_ref().zip(observer.assessment.evidence());
            let kind = own.map(|(population, own)| population.kind(&own));
            observer.flags = own_flags(observer, kind);
        }
    }
}

/// An observer's flags. `kind` is what the population of their condition and part makes of them.
fn own_flags(observer: &Observer, kind: Option<Kind>) -> Vec<Flag> {
    let Observer { assessment, progress, .. } = observer;
    let measures = &assessment.measures;
    let is_unclear =
        observer.estimate().is_some_and(|fit| fit.verdict == Verdict::NoClearDirection);
    let is_raised = |flag: &Flag| match flag {
        Flag::FastAnswers => measures.has_fast_answers(),
        Flag::OneKey => measures.has_one_key(),
        Flag::HighLapse => assessment.judged.as_ref().and_then(|own| own.lapse) > Some(HIGH_LAPSE),
        Flag::FailedKeyCheck => measures.trials_after_failed_key_check > 0,
        // A part may have few catch trials of its own, or none.
        Flag::FailedCatchTrials => {
            is_careless(measures.catch_trials) || is_careless(progress.catch_trials)
        }
        Flag::InvertedScreen => measures.has_inverted_screen,
        Flag::UnclearBaseline => {
            observer.facts.get("baseline_clear").is_some()
                && observer.facts.says_yes("baseline_clear") != Some(true)
        }
        Flag::Interruptions => measures.interrupted_trials >= MANY_INTERRUPTIONS,
        Flag::MissingSession => progress.missing_sessions > 0,
        Flag::Unfinished => progress.unfinished,
        Flag::RepeatedSession => observer.rerun.is_some(),
        Flag::Misfit => assessment.checks().is_some_and(|checks| !checks.suits_model()),
        Flag::NoDirection => kind.map_or(is_unclear, |kind| kind == Kind::NoDirection),
        Flag::OppositeDirection => kind == Some(Kind::Opposite),
        Flag::Drift => assessment.drift().is_some_and(|test| test.p_value < DRIFT_LEVEL),
    };
    Flag::ALL.into_iter().filter(is_raised).collect()
}

fn is_careless(CatchTrials { answered, failed }: CatchTrials) -> bool {
    failed >= FAILED_CATCHES && f64::from(failed) > FAILED_CATCH_SHARE * f64::from(answered)
}
