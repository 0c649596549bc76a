//! A browser's storage, in memory.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use hosting::{Editor, Found, Shelf, Storage};

/// What browsers allow in local storage.
const QUOTA: usize = 5_000_000;

#[derive(Debug, Default)]
pub struct Memory {
    pub short: RefCell<BTreeMap<String, String>>,
    pub long: RefCell<BTreeMap<String, String>>,
    pub long_writes: Cell<u32>,
    pub is_full: Cell<bool>,
    names: Cell<u32>,
}

impl Memory {
    pub fn read(&self, key: &str) -> Option<Found> {
        match pin!(Shelf(self).read(key)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(found) => found,
            Poll::Pending => panic!("nothing here waits"),
        }
    }

    /// A tab that opens the latest draft.
    pub fn tab(&self) -> Editor<&Self> {
        Editor::new(Shelf(self), self.read(&Shelf(self).latest()))
    }

    /// The study name of each stored draft, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(Shelf(self).list().iter().map(|(_, d)| d.get("id").into()));
        names.sort();
        names
    }
}

impl Storage for &Memory {
    fn get(&self, key: &str) -> Option<String> {
        self.short.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, text: &str) -> bool {
        let fits = !self.is_full.get() && text.len() <= QUOTA;
        self.short.borrow_mut().extend(fits.then(|| (key.into(), text.into())));
        fits
    }

    fn remove(&self, key: &str) {
        self.short.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.short.borrow().keys().cloned().collect()
    }

    async fn get_long(&self, key: &str) -> Option<String> {
        self.long.borrow().get(key).cloned()
    }

    fn set_long(&self, key: &str, text: Option<&str>) {
        self.long_writes.update(|writes| writes + 1);
        self.long.borrow_mut().remove(key);
        self.long.borrow_mut().extend(text.map(|text| (key.into(), text.into())));
    }

    fn random_name(&self) -> String {
        self.names.update(|count| count + 1);
        self.names.get().to_string()
    }
}
