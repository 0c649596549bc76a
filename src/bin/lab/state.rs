//! What the Analyse tab knows, and the commands that change it.

use std::rc::Rc;

use analysis::import::{Mapping, Preview};
use analysis::{Cohort, Exclusions, NO_REASON, ObserverResult};
use fit::FitSettings;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web::dom;
use web::lab::{Asked, InputFile, Loaded, PreviewFile, WORKER, analyse, example};
use web::pool::{Task, WorkerPool};
use web::worker::WorkerError;

/// More workers than this cost memory and gain little: the page must take in all that they send.
const MOST_WORKERS: usize = 8;

#[derive(Clone, Copy)]
pub struct Lab {
    /// The results, with the user's exclusions and comparisons.
    pub cohort: RwSignal<Cohort>,
    /// What they were made from.
    pub loaded: RwSignal<Rc<Loaded>, LocalStorage>,
    /// What they are being made from now, if they are being made again.
    pending: StoredValue<Option<Asked>, LocalStorage>,
    pub message: RwSignal<Option<String>>,
    /// The table whose mapping is being written.
    pub mapping_table: RwSignal<Option<Preview>>,
    /// The observer on show, in place of the cohort.
    pub observer: RwSignal<Option<String>>,
    /// What had the focus when the cohort was last left.
    left_from: StoredValue<Option<web_sys::Element>, LocalStorage>,
    /// Whether anything has asked for the sessions' own fits.
    sessions_wanted: RwSignal<bool>,
    /// Whether erasures are waiting to be followed.
    erasing: StoredValue<bool>,
    /// For one long task at a time.
    pub pool: WorkerPool,
    /// For the observer on show, who need not wait for that task.
    pub observer_pool: WorkerPool,
}

impl Lab {
    pub fn new() -> Self {
        let cores = dom::window().navigator().hardware_concurrency() as usize;
        let lab = Self {
            cohort: RwSignal::default(),
            loaded: RwSignal::new_local(Rc::default()),
            pending: StoredValue::new_local(None),
            message: RwSignal::default(),
            mapping_table: RwSignal::default(),
            observer: RwSignal::default(),
            left_from: StoredValue::new_local(None),
            sessions_wanted: RwSignal::default(),
            erasing: StoredValue::new(false),
            // At any time, about one of them is waiting for a file.
            pool: WorkerPool::new(WORKER, (cores + 1).min(MOST_WORKERS)),
            observer_pool: WorkerPool::new(WORKER, 1),
        };
        let by_session = Memo::new(move |_| lab.cohort.read().analysis.uses("session"));
        Effect::new(move || _ = by_session.get().then(|| lab.fit_sessions()));
        let terms = Memo::new(move |_| Vec::from_iter(lab.cohort.read().analysis.terms().cloned()));
        Effect::new(move || {
            let (_, loaded) = (terms.read(), lab.loaded.get());
            untrack(|| lab.follow_models(&loaded));
        });
        lab
    }

    /// Reads the cohort, and follows new fits but not new exclusions or comparisons.
    pub fn with_fits<T>(self, read: impl FnOnce(&Cohort) -> T) -> T {
        self.loaded.track();
        self.cohort.with_untracked(read)
    }

    pub fn with_observer<T>(self, id: &str, read: impl FnOnce(&ObserverResult) -> T) -> Option<T> {
        self.with_fits(|cohort| {
            cohort.observers.iter().find(|observer| observer.id == id).map(read)
        })
    }

    /// Changes the exclusions with regard to the observer labelled `id`.
    pub fn exclude(self, id: &str, change: impl FnOnce(&mut Exclusions, &ObserverResult)) {
        let Cohort { observers, analysis, .. } = &mut *self.cohort.write();
        if let Some(observer) = observers.iter().find(|observer| observer.id == id) {
            change(&mut analysis.exclusions, observer);
        }
    }

    /// Includes or excludes. A reason is not forgotten without a question.
    pub fn set_included(self, id: &str, included: bool) {
        let reason = untrack(|| self.exclusion(id)).filter(|why| included && why != NO_REASON);
        if reason.is_some_and(|why| {
            !dom::confirm(&format!("Include {id} again, and forget the reason “{why}”?"))
        }) {
            // The box that was ticked must follow the exclusion back.
            return self.cohort.notify();
        }
        self.exclude(id, |all, one| if included { all.include(one) } else { all.exclude(one, "") });
    }

    /// Why the observer labelled `id` is excluded, if they are.
    pub fn exclusion(self, id: &str) -> Option<String> {
        let cohort = self.cohort.read();
        cohort.exclusion(cohort.observers.iter().find(|one| one.id == id)?).map(String::from)
    }

    /// Adds files, or shows why there are none.
    pub fn add(self, inputs: Result<Vec<InputFile>, String>) {
        match inputs {
            Ok(inputs) => self.revise(|asked| asked.inputs.extend(inputs.into_iter().map(Rc::new))),
            Err(problem) => self.message.set(Some(problem)),
        }
    }

    /// Adds a server's files, in place of those that it gave before.
    pub fn collect(self, inputs: Result<Vec<InputFile>, String>) {
        let Ok(inputs) = inputs else { return self.add(inputs) };
        self.revise(|asked| {
            asked.inputs.retain(|old| inputs.iter().all(|new| new.name != old.name));
            asked.inputs.extend(inputs.into_iter().map(Rc::new));
        });
    }

    pub fn remove(self, input: &Rc<InputFile>) {
        self.revise(|asked| asked.inputs.retain(|other| !Rc::ptr_eq(other, input)));
    }

    pub fn remap(self, mappings: Vec<Mapping>) {
        self.mapping_table.set(None);
        self.revise(|asked| asked.analysis.mappings = mappings);
    }

    /// Gives each value of `column` a prior of its own, or fits them together again.
    pub fn divide_by(self, column: &str, divides: bool) {
        if !divides && self.cohort.read_untracked().analysis.has_term(column) {
            self.message.set(Some(format!("Take {column} out of your models first.")));
            // The box that was unticked must be drawn again.
            return self.loaded.notify();
        }
        self.revise(|asked| web::widgets::include(&mut asked.analysis.within, column, divides));
    }

    /// Divides the answers anew, if a model has come to name a column that varies within people.
    fn follow_models(self, loaded: &Loaded) {
        if !self.cohort.read().analysis.divides_as(&loaded.imported) {
            let models = self.cohort.read().analysis.models.clone();
            self.revise(|asked| asked.analysis.models = models);
        }
    }

    pub fn refit(self, fit: FitSettings) {
        self.revise(|asked| asked.analysis.settings = fit);
    }

    pub fn check_models(self) {
        self.revise(|asked| asked.analysis.checks = Some(true));
    }

    /// Fits each observer's sessions, now and after every change. Until asked, the lab does not.
    pub fn fit_sessions(self) {
        self.sessions_wanted.set(true);
        // A task that is under way fits them as it ends.
        if !untrack(|| self.is_busy()) {
            let loaded = self.loaded.get_untracked();
            self.start("Fitting", async move |task| loaded.fit_sessions(task, self.cohort).await);
        }
    }

    /// Drops a participant, in whichever study, from the results and from every later export.
    pub fn erase(self, participant: &str) {
        self.erase_in(None, participant);
    }

    pub fn erase_in(self, study: Option<&str>, participant: &str) {
        let is_reading = self.pending.read_value().is_some();
        let is_here = self.cohort.write().erase(study, participant, is_reading);
        // Collect may erase thousands in one go, and the files are joined again once for all.
        if is_here && !std::mem::replace(&mut *self.erasing.write_value(), true) {
            spawn_local(async move { self.follow_erasures() });
        }
    }

    fn follow_erasures(self) {
        self.erasing.set_value(false);
        let (pending, was_busy) = (self.pending.get_value(), untrack(|| self.is_busy()));
        self.cancel();
        let analysis = self.cohort.read_untracked().analysis.clone();
        let mut loaded = self.loaded.get_untracked().joined(analysis.clone());
        let left = loaded.imported.observers.len();
        self.cohort.write().follow_erasure(&mut loaded.imported);
        let relabelled = loaded.imported.observers.len() < left;
        self.loaded.set(Rc::new(loaded));
        self.pending.set_value(pending);
        if was_busy || relabelled {
            self.revise(|asked| asked.analysis.erased = analysis.erased);
        }
    }

    /// Reads the erased again, from the files that still hold them.
    pub fn undo_erasures(self) {
        self.revise(|asked| asked.analysis.erased.clear());
    }

    pub fn clear(self) {
        self.cancel();
        self.cohort.set(Cohort::default());
        self.loaded.set(Rc::default());
        self.sessions_wanted.set(false);
        self.observer.set(None);
        self.mapping_table.set(None);
        self.message.set(None);
    }

    pub fn show_example(self) {
        self.start("Simulating", async move |task| {
            let inputs = example(task).await?.into_iter().map(Rc::new).collect();
            let analysis = self.cohort.read_untracked().analysis.clone();
            self.load(task, Asked { inputs, analysis }).await
        });
    }

    pub fn open_observer(self, id: String) {
        self.left_from.set_value(dom::document().active_element());
        self.observer.set(Some(id));
    }

    /// Returns to the cohort, at the place where it was left.
    pub fn close_observer(self) {
        self.observer.set(None);
        if let Some(element) = self.left_from.get_value() {
            request_animation_frame(move || {
                let _ = element.unchecked_ref::<web_sys::HtmlElement>().focus();
            });
        }
    }

    pub fn edit_mapping(self, input: InputFile, table: String) {
        self.start("Opening", async move |task| {
            self.mapping_table.set(Some(task.call(0, PreviewFile(input, table)).await?));
            Ok(())
        });
    }

    /// Analyses again after a change. A change that is still under way is kept, not lost.
    fn revise(self, change: impl FnOnce(&mut Asked)) {
        let settled = || {
            let loaded = self.loaded.read_untracked();
            Asked {
                inputs: loaded.inputs.clone(),
                analysis: self.cohort.read_untracked().analysis.clone(),
            }
        };
        let mut asked = self.pending.get_value().unwrap_or_else(settled);
        change(&mut asked);
        let wanted = asked.clone();
        self.start("Reading", async move |task| self.load(task, wanted).await);
        self.pending.set_value(Some(asked));
    }

    async fn load(self, task: Task, asked: Asked) -> Result<(), WorkerError> {
        let shown = || self.pending.set_value(None);
        let warnings = analyse(task, asked, self.loaded, self.cohort, shown).await?;
        self.message.set(Some(warnings.join(" ")).filter(|text| !text.is_empty()));
        if self.sessions_wanted.get_untracked() {
            self.loaded.get_untracked().fit_sessions(task, self.cohort).await?;
        }
        Ok(())
    }

    /// Runs a long task, in place of any that is under way.
    pub fn start(
        self,
        doing: &'static str,
        work: impl AsyncFnOnce(Task) -> Result<(), WorkerError> + 'static,
    ) {
        if self.pool.progress.read_untracked().is_some() {
            self.cancel();
        }
        self.message.set(None);
        let task = self.pool.task();
        task.begin(doing, 0);
        spawn_local(async move {
            match work(task).await {
                Ok(()) => self.rest(),
                Err(WorkerError::Cancelled) => {}
                Err(cause) => {
                    self.cancel();
                    self.message.set(Some(format!("That did not work: {cause}.")));
                }
            }
        });
    }

    /// Stops the task at the user's wish. A mapping that it was to apply is not lost unasked.
    pub fn ask_to_cancel(self) {
        let applied = self.cohort.read_untracked().analysis.mappings.clone();
        let mut waiting = self.pending.get_value().into_iter().flat_map(|a| a.analysis.mappings);
        if waiting.all(|mapping| applied.contains(&mapping))
            || dom::confirm("Stop reading, and lose the new mapping?")
        {
            self.cancel();
        }
    }

    /// Stops the task. The results stay as they last were.
    pub fn cancel(self) {
        self.pool.cancel();
        self.rest();
    }

    fn rest(self) {
        self.pending.set_value(None);
        self.pool.progress.set(None);
    }

    pub fn is_busy(self) -> bool {
        self.pool.progress.read().is_some()
    }
}
