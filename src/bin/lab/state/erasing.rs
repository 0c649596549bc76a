//! Following what has been erased from a server.

use cohort::{Choices, Person, Plan, Selector};
use experiment::Erased;
use leptos::prelude::*;

use super::Lab;

impl Lab {
    /// Drops some runs and people from the results and from every later export.
    pub fn follow_erasure(self, erased: &Erased) {
        if let Some(own) = &mut *self.set_aside.write() {
            return erase(&mut own.choices, &Plan::default(), erased);
        }
        let shown = self.bench.shown.get_untracked();
        self.choose(|choices| erase(choices, &shown.plan, erased));
    }
}

/// The runs are recorded even if they are not here, since a file that was saved earlier holds them.
fn erase(choices: &mut Choices, plan: &Plan, Erased { runs, people }: &Erased) {
    for (place, participant) in plan.participants.iter().enumerate() {
        if let Person::Named { study, id } = &participant.person
            && people.contains(&[study.to_string(), id.to_string()])
        {
            choices.erase(plan, place);
        }
    }
    let origins = runs.iter().flat_map(|run| Selector::of_run(run).origins).collect();
    choices.erased.push(Selector { origins, ..Selector::default() });
}
