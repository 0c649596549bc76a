//! Who has which flags, and whom the rule about flags excludes.

use std::collections::{BTreeMap, BTreeSet};

use fit::Population;
use import::Text;

use crate::observer::{Excluded, Observer};
use crate::plan::Plan;
use crate::quality::{Flag, own_flags};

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
