//! A run together with its stored log.

use std::cell::{Cell, Ref, RefCell};

use experiment::{Cause, Entry, Event, Invitation, Run, Step, json, trial_file};
use wasm_bindgen::UnwrapThrowExt;
use web::dom;

use crate::store::{Key, Store, WriteError};

/// Another tab has taken the run over, so this one must not go on.
pub struct Elsewhere;

/// Only the page's main task saves, so writes never overlap.
pub struct Journal {
    run: RefCell<Run>,
    store: Option<Store>,
    key: Key,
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
        store: Option<Store>,
    ) -> Result<Self, String> {
        let key = Key::new(&invitation.scope, participant);
        let (run, saved) = if let Some(store) = &store
            && let Some(header) = store.header(&key).await.map_err(|_| UNREADABLE)?
        {
            let mut run = Run::from_stored_header(&header).map_err(|error| error.to_string())?;
            let saved = replay(store, &mut run).await?;
            (run, saved)
        } else {
            let run = invitation.new_run(participant, dom::random_bytes());
            (run.map_err(|error| error.to_string())?, 0)
        };
        Ok(Self {
            run: RefCell::new(run),
            failing: Cell::new(store.is_none() && !invitation.rehearsal),
            store,
            key,
            saved: Cell::new(saved),
            unsaved: RefCell::default(),
            in_doubt: Cell::new(false),
        })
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
        let Some(store) = self.store.as_ref().filter(|_| due) else { return Ok(()) };
        let first = self.saved.get();
        let (name, header) = {
            let run = self.run();
            let header = (first == 0).then(|| json::to_string(run.header()));
            (run.header().run.clone(), header.map(|header| (&self.key, header)))
        };
        self.in_doubt.set(true);
        match store.append(header, &name, first, &entries).await {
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
        let name = self.run().header().run.clone();
        let deleted = match &self.store {
            Some(store) => store.delete(&self.key, &name).await.is_ok(),
            None => true,
        };
        self.in_doubt.set(deleted);
        deleted
    }

    /// Offers every answer so far as a trial file.
    pub fn download(&self) {
        let run = self.run();
        dom::download(&trial_file::name(&run), "text/csv", trial_file::write(&run).as_bytes());
    }
}

/// The runs in `scope` whose identifier is `wanted`. One that cannot be read is left out, and its
/// own link says why.
pub async fn load_all(
    store: Option<&Store>,
    scope: &str,
    wanted: &dyn Fn(&str) -> bool,
) -> Vec<Run> {
    let mut runs = Vec::new();
    let Some(store) = store else { return runs };
    for header in store.headers(scope).await.unwrap_or_default() {
        if let Ok(mut run) = Run::from_stored_header(&header)
            && wanted(&run.header().participant)
            && replay(store, &mut run).await.is_ok()
        {
            runs.push(run);
        }
    }
    runs
}

/// Applies the stored entries of `run`, and counts them.
async fn replay(store: &Store, run: &mut Run) -> Result<usize, String> {
    let entries = store.entries(&run.header().run).await.map_err(|_| UNREADABLE)?;
    run.replay(&entries).map_err(|error| error.to_string())?;
    Ok(entries.len())
}

const UNREADABLE: &str = "this browser's stored answers could not be read";
