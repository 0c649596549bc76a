//! Simulated data have the bench to themselves, so that they are never pooled with real ones.

use std::rc::Rc;

use cohort::Choices;
use leptos::prelude::*;
use report::File;
use web::lab::{Example, Input};

use super::Lab;
use crate::tabs::Tab;

/// The user's own work.
pub struct SetAside {
    inputs: Vec<Rc<Input>>,
    pub(super) choices: Choices,
}

impl Lab {
    /// Analyses simulated files as `choices` ask. The user's own files and choices wait meanwhile.
    pub fn open_simulated(self, files: Vec<File>, choices: Choices) {
        if !untrack(|| self.is_simulating()) {
            let (inputs, choices) = (self.bench.inputs, self.bench.choices.get_untracked());
            self.set_aside.set(Some(SetAside { inputs: inputs.get_value(), choices }));
        }
        self.replace_work(Vec::new(), choices);
        self.bench.add(files.into_iter().map(Into::into).collect());
        self.refresh();
        Tab::Analyse.open();
    }

    pub fn show_example(self) {
        self.start("Simulating", async move |task| {
            self.open_simulated(task.call(0, Example).await?, Choices::default());
            Ok(())
        });
    }

    pub fn is_simulating(self) -> bool {
        self.set_aside.read().is_some()
    }

    /// Gives the bench back to the user's own work, which is still to be [refreshed](Self::refresh).
    pub fn end_simulation(self) {
        let own = self.set_aside.write().take();
        own.into_iter().for_each(|own| self.replace_work(own.inputs, own.choices));
    }

    /// The choices for the user's own files, wherever those are.
    pub fn own_choices<T>(self, read: impl FnOnce(&Choices) -> T) -> T {
        match &*self.set_aside.read() {
            Some(own) => read(&own.choices),
            None => self.chosen(read),
        }
    }

    /// Whether leaving the page would lose files that the user gave.
    pub fn has_own_files(self) -> bool {
        match &*self.set_aside.read() {
            Some(own) => !own.inputs.is_empty(),
            None => !self.bench.inputs.read_value().is_empty(),
        }
    }
}
