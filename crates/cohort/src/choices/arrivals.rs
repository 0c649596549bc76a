//! How an open analysis takes in what comes later: settings among new files, and a server's erasures.

use experiment::Erased;
use import::Source;

use super::{Brought, Choices, Found, Selector};
use crate::person::Person;
use crate::plan::Plan;
use crate::resolve::resolve;

/// What new files leave for the user to settle or to know.
#[derive(Debug, Default)]
pub struct Arrived {
    /// Whether an analysis among them is now followed.
    pub is_followed: bool,
    /// The analyses that would replace choices, and so wait for the user's word.
    pub offers: Vec<Brought>,
    /// What could not be used, a sentence each.
    pub faults: Vec<String>,
}

impl Choices {
    /// Takes in the mappings, tables of people and analyses in the `new` ones among `all` the files.
    pub fn take_in(&mut self, new: &[&Source], all: &[&Source]) -> Arrived {
        let found = Found::among(new.iter().copied());
        *self = found.erasing_from(std::mem::take(self));
        let Found { of_datasets, analyses, mappings, mut faults } = found;
        let datasets =
            if of_datasets.is_empty() { Vec::new() } else { resolve(all, self).datasets };
        let repeating = Found::among(all.iter().copied()).repeating(&datasets);
        let repeating = repeating.unwrap_or_else(|fault| {
            faults.push(format!("{fault} Neither is followed."));
            None
        });

        // A dataset's own analysis comes before any other. Between two others, only the user can say.
        let is_plain = repeating.is_some() || analyses.len() == 1;
        let mut offers = Vec::from_iter(repeating.into_iter().chain(analyses));
        let is_followed = is_plain && (!self.has_any() || self.already_follows(&offers[0]));
        if is_followed {
            self.follow(offers.remove(0));
        }
        mappings.into_iter().for_each(|(_, mapping)| self.add_mapping(mapping));
        let people = new.iter().flat_map(|source| &source.people);
        people.for_each(|table| self.add_people(table.clone().into()));
        offers.retain(|offer| !self.already_follows(offer));
        Arrived { is_followed, offers, faults }
    }

    /// Puts an analysis in place of these choices. Their erasures stay. So do their mappings and
    /// tables of people where it has none, as a preregistered plan does not.
    pub fn follow(&mut self, brought: Brought) {
        let own = std::mem::take(self);
        *self = brought.choices.replacing(&own);
        if self.mappings.is_empty() {
            self.mappings = own.mappings;
        }
        if self.people.iter().all(|table| table.rows.is_empty()) {
            own.people.into_iter().for_each(|table| self.add_people(table));
        }
    }

    fn already_follows(&self, brought: &Brought) -> bool {
        let mut followed = self.clone();
        followed.follow(brought.clone());
        let Self { format_version, software, study, inputs, .. } = self.clone();
        Self { format_version, software, study, inputs, ..followed } == *self
    }

    /// Erases what a server has erased. Its runs are recorded even if `plan` lacks them, since a file
    /// that was saved earlier may yet bring them.
    pub fn follow_erasure(&mut self, plan: &Plan, Erased { runs, people }: &Erased) {
        for (place, participant) in plan.participants.iter().enumerate() {
            if let Person::Named { study, id } = &participant.person
                && people.contains(&[study.to_string(), id.to_string()])
            {
                self.erase(plan, place);
            }
        }
        let origins = runs.iter().flat_map(|run| Selector::of_run(run).origins).collect();
        self.erased.push(Selector { origins, ..Selector::default() });
    }
}
