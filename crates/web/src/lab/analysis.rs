//! What the lab shows.

use std::collections::BTreeSet;
use std::rc::Rc;

use cohort::{Choices, Cohort, Observer, Plan, TableSummary};
use import::Problem;
use report::figures::Illustration;
use report::{Account, Section};

use super::reading::Input;

/// All that follows from some files and choices.
#[derive(Clone, Default)]
pub struct Analysis {
    /// The files, in the places that the plan's sources have.
    pub inputs: Vec<Rc<Input>>,
    /// The choices.
    pub asked: Choices,
    /// Who is who, and what must be asked.
    pub plan: Rc<Plan>,
    /// The fits. While there are questions, it has nobody.
    pub cohort: Cohort,
    /// The results, if there are any.
    pub account: Option<Account>,
}

impl Analysis {
    /// The place of the observer with this label, in the plan and in the cohort.
    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.cohort.observers.iter().position(|observer| observer.id == id)
    }

    /// That observer.
    pub fn observer(&self, id: &str) -> Option<&Observer> {
        self.cohort.observers.get(self.place_of(id)?)
    }

    /// The results' sections.
    pub fn sections(&self) -> &[Section] {
        self.account.as_ref().map_or(&[], |account| &account.sections)
    }

    /// Whether a figure is among the results, and so can be drawn.
    pub fn has_figure(&self, figure: Illustration) -> bool {
        self.sections().iter().any(|section| section.figures.contains(&figure))
    }

    /// Whether a table is one of people, by its looks or because the user has joined it.
    pub fn is_of_people(&self, table: &TableSummary) -> bool {
        table.error.as_ref().is_some_and(|error| error.problem == Problem::People)
            || self.asked.people.iter().any(|people| people.name == table.name)
    }

    /// The places of the files that any of the answers came from.
    pub(super) fn used_inputs(&self) -> BTreeSet<usize> {
        self.plan.tables.iter().filter(|table| table.used > 0).map(|table| table.source).collect()
    }

    /// The same results with other figures, if `choices` ask for nothing else. Models can be slow
    /// to fit, and a title should not wait for them.
    pub(super) fn restyled(&self, choices: &Choices) -> Option<Self> {
        let figures = &choices.figures;
        let is_alike = *choices == Choices { figures: figures.clone(), ..self.asked.clone() };
        is_alike.then(|| {
            let mut restyled = Self { asked: choices.clone(), ..self.clone() };
            restyled.cohort.choices.figures = figures.clone();
            restyled
        })
    }
}
