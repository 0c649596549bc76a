//! The user's files and choices, and the one way from them to what is shown.

use std::collections::HashSet;
use std::rc::Rc;

use cohort::{Brought, Choices, Depth, Fits, Need, Plan, resolve};
use import::Source;
use leptos::prelude::*;
use report::Account;

use super::analysis::Analysis;
use super::export::digests;
use super::input::InputFile;
use super::reading::{self, Input};
use crate::pool::Task;
use crate::worker::WorkerError;
use crate::{dom, primed};

/// Some files, one set of choices, and the analysis that they last gave.
#[derive(Clone, Copy)]
pub struct Bench {
    /// The files.
    pub inputs: StoredValue<Vec<Rc<Input>>, LocalStorage>,
    /// The choices.
    pub choices: RwSignal<Choices>,
    /// What is shown.
    pub shown: RwSignal<Rc<Analysis>, LocalStorage>,
    /// The analyses among the files that the user may follow in place of their choices.
    pub offers: RwSignal<Vec<Brought>>,
    /// What the user should know of the files that they last added, a sentence each.
    pub remarks: RwSignal<Vec<String>>,
    /// Whether each session is fitted by itself, even where the model checks are not run.
    pub fits_sessions: StoredValue<bool>,
    /// Whether the files are still to be compared with those that a followed analysis was made from.
    pub is_unverified: StoredValue<bool>,
    fits: StoredValue<Fits>,
}

impl Default for Bench {
    fn default() -> Self {
        Self {
            inputs: StoredValue::new_local(Vec::new()),
            choices: RwSignal::default(),
            shown: RwSignal::new_local(Rc::default()),
            offers: RwSignal::default(),
            remarks: RwSignal::default(),
            fits_sessions: StoredValue::default(),
            is_unverified: StoredValue::default(),
            fits: StoredValue::default(),
        }
    }
}

impl Bench {
    /// Adds files, which are read when it next [settles](Self::settle).
    pub fn add(self, files: Vec<InputFile>) {
        self.remarks.set(Vec::new());
        self.inputs.write_value().extend(files.into_iter().map(Input::new));
    }

    /// Starts afresh with these files and choices.
    pub fn reset(self, inputs: Vec<Rc<Input>>, choices: Choices) {
        self.inputs.set_value(inputs);
        self.shown.set(Rc::new(Analysis { asked: choices.clone(), ..Analysis::default() }));
        self.choices.set(choices);
        self.offers.set(Vec::new());
        self.remarks.set(Vec::new());
        self.fits_sessions.set_value(false);
        self.is_unverified.set_value(false);
        self.fits.set_value(Fits::new());
    }

    /// Goes back to the files and choices of what is shown, and says whether it must still settle,
    /// since an erasure is never taken back.
    pub fn revert(self) -> bool {
        let shown = self.shown.get_untracked();
        let mut choices = shown.asked.clone().replacing(&self.choices.read_untracked());
        let has_erased = choices != shown.asked;
        if shown.account.is_some() && shown.plan.full_depth().checks && !shown.cohort.depth.checks {
            choices.checks = Some(false);
        }
        self.inputs.set_value(shown.inputs.clone());
        self.fits_sessions.set_value(shown.cohort.depth.sessions);
        self.choices.set(choices);
        has_erased
    }

    /// Brings what is shown up to date. Only what has changed is read or fitted again.
    pub async fn settle(self, task: Task) -> Result<(), WorkerError> {
        // The control that was used is drawn first, and changes that come together are taken as one.
        dom::sleep(0.0).await;
        task.check()?;
        if !self.restyle() {
            self.read(task).await?;
            self.analyse(task).await?;
        }
        self.verify(task).await
    }

    /// Whether what is shown follows from the present files and choices.
    pub fn is_settled(self) -> bool {
        let shown = self.shown.get_untracked();
        self.has_files_of(&shown) && *self.choices.read_untracked() == shown.asked
    }

    fn has_files_of(self, analysis: &Analysis) -> bool {
        analysis.inputs.iter().map(Rc::as_ptr).eq(self.inputs.read_value().iter().map(Rc::as_ptr))
    }

    /// Shows the same results in another style, if that is all that has changed.
    fn restyle(self) -> bool {
        let shown = self.shown.get_untracked();
        let is_alike = self.has_files_of(&shown) && shown.cohort.depth == self.depth(&shown.plan);
        let restyled = is_alike.then(|| shown.restyled(&self.choices.read_untracked())).flatten();
        restyled.map(|restyled| self.shown.set(restyled.into())).is_some()
    }

    /// Reads the files and takes in their settings, which may call for reading some again.
    async fn read(self, task: Task) -> Result<(), WorkerError> {
        let keep = |fits| self.fits.write_value().extend(fits);
        let inputs = self.inputs.get_value();
        reading::read(task, &inputs, &self.choices.get_untracked(), keep).await?;
        if !inputs.iter().any(|input| input.is_new.get()) {
            return Ok(());
        }
        let gone = reading::superseded(task, &inputs).await?;
        let gone = HashSet::<_>::from_iter(gone.iter().map(Rc::as_ptr));
        self.inputs.write_value().retain(|input| !gone.contains(&Rc::as_ptr(input)));

        let inputs = self.inputs.get_value();
        let new = sources(inputs.iter().filter(|input| input.is_new.replace(false)));
        let all = sources(inputs.iter());
        let arrived = self.choices.write().take_in(&borrowed(&new), &borrowed(&all));
        *self.is_unverified.write_value() |= arrived.is_followed;
        self.offers.update(|offers| {
            offers.retain(|old| arrived.offers.iter().all(|new| new.name != old.name));
            offers.extend(arrived.offers);
        });
        self.remarks.write().extend(arrived.faults);
        reading::read(task, &inputs, &self.choices.get_untracked(), keep).await
    }

    async fn analyse(self, task: Task) -> Result<(), WorkerError> {
        let (inputs, asked) = (self.inputs.get_value(), self.choices.get_untracked());
        let plan = Rc::new(resolve(&borrowed(&sources(inputs.iter())), &asked));
        if !plan.questions.is_empty() || plan.observers.is_empty() {
            self.shown.set(Rc::new(Analysis { inputs, asked, plan, ..Analysis::default() }));
            return Ok(());
        }
        let asked = plan.open_choices(asked);
        self.choices.set(asked.clone());

        // The checks are slow, so unless they are all at hand the results are first shown without.
        let wanted = self.depth(&plan);
        let is_refit = self.shown.get_untracked().asked.settings != asked.settings;
        let is_slow = wanted.checks && !plan.needs(wanted, &self.fits.read_value()).is_empty();
        let has_preview = is_slow && !asked.needs_checks();
        for depth in has_preview.then(Depth::default).into_iter().chain([wanted]) {
            self.fit(task, &plan, depth).await?;
            let cohort = plan.complete(depth, &self.fits.read_value());
            let account = Some(Account::of(&cohort));
            let (inputs, asked, plan) = (inputs.clone(), asked.clone(), Rc::clone(&plan));
            self.shown.set(Rc::new(Analysis { inputs, asked, plan, cohort, account }));
            primed::mark();
        }
        if is_refit {
            self.forget_other_fits(&plan, wanted);
        }
        Ok(())
    }

    /// Each trial of a setting would otherwise add the memory of everybody's fits.
    fn forget_other_fits(self, plan: &Plan, depth: Depth) {
        let needs = plan.needs(depth, &Fits::new());
        let keys = HashSet::<_>::from_iter(needs.iter().map(|need| need.key));
        self.fits.write_value().retain(|key, _| keys.contains(key));
    }

    fn depth(self, plan: &Plan) -> Depth {
        let checks = plan.full_depth().checks;
        Depth { checks, sessions: checks || self.fits_sessions.get_value() }
    }

    async fn fit(self, task: Task, plan: &Plan, depth: Depth) -> Result<(), WorkerError> {
        let needs = plan.needs(depth, &self.fits.read_value());
        task.begin(if depth.checks { "Checking the model" } else { "Fitting" }, needs.len());
        let keep = |need: &Need, fitted| _ = self.fits.write_value().insert(need.key, fitted);
        task.for_each(&needs, Need::job, keep).await
    }

    /// Says how the files differ from those that a followed analysis was made from.
    async fn verify(self, task: Task) -> Result<(), WorkerError> {
        let shown = self.shown.get_untracked();
        if !self.is_unverified.get_value() || shown.account.is_none() {
            return Ok(());
        }
        let is_listed = !shown.asked.inputs.is_empty();
        let digests = if is_listed { digests(task, &shown).await? } else { Vec::new() };
        self.is_unverified.set_value(false);
        self.remarks.write().extend(shown.asked.differences(&digests));
        Ok(())
    }
}

fn sources<'a>(inputs: impl Iterator<Item = &'a Rc<Input>>) -> Vec<Rc<Source>> {
    inputs.map(|input| input.source()).collect()
}

fn borrowed(sources: &[Rc<Source>]) -> Vec<&Source> {
    sources.iter().map(|source| &**source).collect()
}
