//! What the Analyse tab knows, and the commands that change it.

mod simulation;
mod tasks;

use std::rc::Rc;

use cohort::{Choices, PeopleTable, Plan};
use experiment::Erased;
use import::Preview;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web::dom;
use web::lab::{Analysis, Bench, Input, InputFile, PreviewFile, ReadPeople, WORKER, workers};
use web::pool::WorkerPool;
use web::widgets::Binding;

use simulation::SetAside;

#[derive(Clone, Copy)]
pub struct Lab {
    /// The files, the choices and their results.
    pub bench: Bench,
    /// The user's own work, while a simulation has the bench.
    set_aside: RwSignal<Option<SetAside>, LocalStorage>,
    /// Why the last command failed.
    pub message: RwSignal<Option<String>>,
    /// The table whose mapping is being written.
    pub mapping_table: RwSignal<Option<Preview>>,
    /// The label of the observer on show, in place of everybody.
    pub observer: RwSignal<Option<String>>,
    /// What had the focus when that view was opened.
    left_from: StoredValue<Option<web_sys::Element>, LocalStorage>,
    /// For one long task at a time.
    pub pool: WorkerPool,
    /// For the observer on show, who need not wait for that task.
    pub observer_pool: WorkerPool,
}

impl Lab {
    pub fn new() -> Self {
        Self {
            bench: Bench::default(),
            set_aside: RwSignal::new_local(None),
            message: RwSignal::default(),
            mapping_table: RwSignal::default(),
            observer: RwSignal::default(),
            left_from: StoredValue::new_local(None),
            pool: WorkerPool::new(WORKER, workers()),
            observer_pool: WorkerPool::new(WORKER, 1),
        }
    }

    /// The analysis on show.
    pub fn shown(self) -> Rc<Analysis> {
        self.bench.shown.get()
    }

    /// Something in the user's choices, which the results follow a moment later.
    pub fn chosen<T>(self, read: impl FnOnce(&Choices) -> T) -> T {
        self.bench.choices.with(read)
    }

    /// Changes the choices, and analyses again.
    pub fn choose(self, change: impl FnOnce(&mut Choices)) {
        self.bench.choices.update(change);
        self.refresh();
    }

    /// The same for a decision about the observer with this label, who has a place in the plan.
    pub fn decide(self, id: &str, change: impl FnOnce(&mut Choices, &Plan, usize)) {
        let shown = self.bench.shown.get_untracked();
        if let Some(place) = shown.place_of(id) {
            self.choose(|choices| change(choices, &shown.plan, place));
        }
    }

    /// One of the choices, for a control.
    pub fn binding<T: Clone + Send + Sync>(
        self,
        get: impl Fn(&Choices) -> T + Send + Sync + 'static,
        set: impl Fn(&mut Choices, T) + 'static,
    ) -> Binding<T> {
        Binding::new(move || self.chosen(&get), move |value| self.choose(|own| set(own, value)))
    }

    /// Adds files, or shows why there are none.
    pub fn add(self, files: Result<Vec<InputFile>, String>) {
        match files {
            Ok(files) => {
                self.end_simulation();
                self.bench.add(files);
                self.refresh();
            }
            Err(problem) => self.message.set(Some(problem)),
        }
    }

    /// Adds a server's files, in place of those that it gave before.
    pub fn collect(self, files: Result<Vec<InputFile>, String>) {
        self.end_simulation();
        let is_given = |name: &str| files.iter().flatten().any(|new| new.name == name);
        self.bench.inputs.write_value().retain(|old| !is_given(&old.file.name));
        self.add(files);
    }

    /// Removes a file, and the tables of people that came from it.
    pub fn remove(self, input: &Rc<Input>) {
        self.bench.inputs.write_value().retain(|other| !Rc::ptr_eq(other, input));
        let shown = self.bench.shown.get_untracked();
        let own =
            shown.plan.tables.iter().filter(|own| Rc::ptr_eq(&shown.inputs[own.source], input));
        let names = Vec::from_iter(own.map(|table| &table.name));
        self.unjoin(|_, table| names.contains(&&table.name));
    }

    /// Removes the tables of people that `is_meant` picks by place. Whoever they say has withdrawn
    /// stays out.
    pub fn unjoin(self, is_meant: impl Fn(usize, &PeopleTable) -> bool) {
        self.choose(|own| own.unjoin(is_meant));
    }

    /// Joins each table in a file as one with a row for each person, whatever it looks like.
    pub async fn join_people(self, file: InputFile) {
        match self.observer_pool.task().call(0, ReadPeople(file)).await {
            Ok(tables) => self.choose(|own| tables.into_iter().for_each(|one| own.add_people(one))),
            Err(cause) => self.message.set(Some(format!("{cause}."))),
        }
    }

    /// Fits each observer's sessions, now and after every change.
    pub fn fit_sessions(self) {
        self.bench.fits_sessions.set_value(true);
        self.refresh();
    }

    /// Drops from the user's own work whatever a server has erased.
    pub fn follow_erasure(self, erased: &Erased) {
        if let Some(own) = &mut *self.set_aside.write() {
            return own.choices.follow_erasure(&Plan::default(), erased);
        }
        let shown = self.bench.shown.get_untracked();
        self.choose(|choices| choices.follow_erasure(&shown.plan, erased));
    }

    /// Forgets the files and the choices, but not who was erased.
    pub fn start_again(self) {
        let question = "Start again? Your settings, mappings and exclusions will be forgotten. \
                        Whoever was erased stays erased.";
        let choices = self.bench.choices.get_untracked();
        if !choices.has_any() || dom::confirm(question) {
            self.replace_work(Vec::new(), choices.started_again());
        }
    }

    fn replace_work(self, inputs: Vec<Rc<Input>>, choices: Choices) {
        self.pool.interrupt();
        self.observer.set(None);
        self.mapping_table.set(None);
        self.message.set(None);
        self.bench.reset(inputs, choices);
    }

    pub fn open_observer(self, id: String) {
        self.left_from.set_value(dom::document().active_element());
        self.observer.set(Some(id));
    }

    /// Returns to everybody, at the place where they were left.
    pub fn close_observer(self) {
        self.observer.set(None);
        if let Some(element) = self.left_from.get_value() {
            request_animation_frame(move || {
                let _ = element.unchecked_ref::<web_sys::HtmlElement>().focus();
            });
        }
    }

    pub fn edit_mapping(self, file: InputFile, table: String) {
        self.start("Opening", async move |task| {
            self.mapping_table.set(Some(task.call(0, PreviewFile(file, table)).await?));
            Ok(())
        });
    }
}
