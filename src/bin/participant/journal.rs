//! A run together with its stored log.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use experiment::{Cause, Entry, Event, Invitation, Run, Step, Summary, json, trial_file};
use wasm_bindgen::UnwrapThrowExt;
use web::dom;

use crate::shelf::{Shelf, Stored};
use crate::store::{Addition, Beginning, WriteError};

/// Another tab has taken the run over, so this one must not go on.
pub struct Elsewhere;

/// Only the page's main task saves, so writes never overlap.
pub struct Journal {
    run: RefCell<Run>,
    pub shelf: Rc<Shelf>,
    /// The study file of a new run, which is stored with its first entries.
    study_file: String,
    /// Entries in the store.
    saved: Cell<usize>,
    /// Entries that are not there yet. After a failed write they wait for the next one.
    unsaved: RefCell<Vec<String>>,
    /// Whether the run in memory may be ahead of a log that another tab owns.
    in_doubt: Cell<bool>,
    failing: Cell<bool>,
}

impl Journal {
    /// Finds the participant's run, or makes one.
    pub async fn open(
        invitation: &Invitation,
        participant: &str,
        shelf: Rc<Shelf>,
    ) -> Result<Self, String> {
        if let Some(stored) = shelf.load(participant).await? {
            return Ok(Self::of(stored, shelf));
        }
        let run = invitation.new_run(participant, dom::random_bytes());
        let run = run.map_err(|error| error.to_string())?;
        Ok(Self {
            study_file: invitation.source.clone(),
            failing: Cell::new(shelf.store.is_none() && !invitation.rehearsal),
            ..Self::of(Stored { run, entries: 0 }, shelf)
        })
    }

    pub fn of(Stored { run, entries }: Stored, shelf: Rc<Shelf>) -> Self {
        Self {
            run: RefCell::new(run),
            shelf,
            study_file: String::new(),
            saved: Cell::new(entries),
            unsaved: RefCell::default(),
            in_doubt: Cell::new(false),
            failing: Cell::new(false),
        }
    }

    pub fn run(&self) -> Ref<'_, Run> {
        self.run.borrow()
    }

    /// The run, unless a write that could be refused is under way or has been refused.
    pub fn settled_run(&self) -> Option<Ref<'_, Run>> {
        (!self.in_doubt.get()).then(|| self.run())
    }

    /// Whether some answers are only in memory.
    pub fn is_failing(&self) -> bool {
        self.failing.get()
    }

    /// Applies `event` in memory. The next [`save`](Self::save) stores it.
    pub fn note(&self, event: Event) {
        let entry = Entry(js_sys::Date::now(), event);
        self.run.borrow_mut().apply(&entry).ok().expect_throw("an event answers its step");
        self.unsaved.borrow_mut().push(json::to_string(&entry));
    }

    /// Pauses the run if a trial is next.
    pub fn pause(&self) {
        if matches!(self.run().step(), Step::Trial { .. } | Step::Plan) {
            self.note(Event::Interrupted(Cause::Pause));
        }
    }

    /// Stores what has been noted. Nothing is stored before consent.
    pub async fn save(&self) -> Result<(), Elsewhere> {
        let entries = self.unsaved.borrow().clone();
        let due = !entries.is_empty() && !matches!(self.run().step(), Step::Consent);
        let Some(store) = self.shelf.store.as_ref().filter(|_| due) else { return Ok(()) };
        let (header, first) = (self.run().header().clone(), self.saved.get());
        let summary = json::to_string(&Summary::of(&self.run()));
        let beginning = (first == 0).then(|| Beginning {
            header: json::to_string(&header),
            study_key: &header.study_key,
            study: &self.study_file,
        });
        let (key, run) = (self.shelf.key(&header.participant), &header.run);
        let addition =
            Addition { key, run, beginning, first, entries: &entries, summary: &summary };
        self.in_doubt.set(true);
        match store.append(addition).await {
            Err(WriteError::Taken) => return Err(Elsewhere),
            Err(WriteError::Failed) => self.failing.set(true),
            Ok(()) => {
                self.failing.set(false);
                self.saved.set(first + entries.len());
                self.unsaved.borrow_mut().drain(..entries.len());
            }
        }
        self.in_doubt.set(false);
        Ok(())
    }

    /// Removes the run from this browser and stops its delivery. Says whether that worked.
    pub async fn delete(&self) -> bool {
        let header = self.run().header().clone();
        let deleted = self.shelf.delete(&header.participant, &header.run).await;
        self.in_doubt.set(deleted);
        deleted
    }

    /// Offers every answer so far as a trial file.
    pub fn download(&self) {
        let run = self.run();
        dom::download(&trial_file::name(&run), "text/csv", trial_file::write(&run).as_bytes());
    }
}
