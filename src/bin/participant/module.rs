//! The binaries that this page fetches only once it needs them.

use std::cell::RefCell;

use js_sys::{Object, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `www/lazy.js` defines it.
    #[wasm_bindgen(js_name = loadModule)]
    fn load_module(name: &str) -> Promise;
}

/// One of those binaries.
#[derive(Clone, Copy)]
pub enum Module {
    Results,
    Archive,
}

thread_local! {
    /// Each module's download, once it is under way or done.
    static DOWNLOADS: RefCell<[Option<Promise>; 2]> = RefCell::default();
}

impl Module {
    fn name(self) -> &'static str {
        match self {
            Self::Results => "results",
            Self::Archive => "archive",
        }
    }

    fn with_download<T>(self, use_it: impl FnOnce(&mut Option<Promise>) -> T) -> T {
        DOWNLOADS.with_borrow_mut(|all| use_it(&mut all[self as usize]))
    }

    /// Whether its download is under way or done.
    pub fn is_asked_for(self) -> bool {
        self.with_download(|download| download.is_some())
    }

    /// Starts the download, unless it is under way or done.
    pub fn preload(self) {
        if !self.is_asked_for() {
            let attempt = self.attempt();
            wasm_bindgen_futures::spawn_local(async { drop(attempt.await) });
        }
    }

    /// Its exports. After a failed download, this tries once more.
    pub async fn load(self) -> Option<JsValue> {
        match self.attempt().await {
            None => self.attempt().await,
            loaded => loaded,
        }
    }

    /// Joins the download, or starts it. One that fails is forgotten, so the next call tries again.
    fn attempt(self) -> impl Future<Output = Option<JsValue>> {
        let start = || load_module(self.name());
        let download = self.with_download(|known| known.get_or_insert_with(start).clone());
        async move {
            let loaded = download.clone().await.ok();
            self.with_download(|known| {
                known.take_if(|known| loaded.is_none() && Object::is(known, &download))
            });
            loaded
        }
    }
}
