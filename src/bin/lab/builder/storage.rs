//! Where the browser keeps drafts: local storage, and IndexedDB for their pictures and long texts.

use experiment::random_name;
use hosting::Storage;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{EventTarget, IdbDatabase, IdbTransaction, IdbTransactionMode};

const DATABASE: &str = "lightprior-drafts";
const TEXTS: &str = "texts";

#[derive(Clone, Copy)]
pub struct Browser {
    /// It is `None` where the browser refuses one.
    database: StoredValue<Option<IdbDatabase>, LocalStorage>,
    /// The long texts that are on their way to the disk.
    pub writing: RwSignal<u32>,
    /// Whether one has been refused, since this was last reset.
    pub has_refused: RwSignal<bool>,
}

impl Browser {
    pub fn new() -> Self {
        let (writing, has_refused) = Default::default();
        Self { database: StoredValue::new_local(None), writing, has_refused }
    }

    /// Opens the database, without which no long text is read or kept.
    pub async fn connect(self) -> Option<()> {
        let request = dom::window().indexed_db().ok()??.open_with_u32(DATABASE, 1).ok()?;
        let opening = request.clone();
        dom::listen(&request, "upgradeneeded", move |_| {
            let database = opening.result().map(IdbDatabase::unchecked_from_js);
            let _ = database.and_then(|database| database.create_object_store(TEXTS));
        });
        either(&request, "success", "error").await.ok()?;
        self.database.set_value(Some(request.result().ok()?.unchecked_into()));
        Some(())
    }

    fn start_writing(self, key: &str, text: Option<&str>) -> Option<IdbTransaction> {
        let database = self.database.get_value()?;
        let mode = IdbTransactionMode::Readwrite;
        let transaction = database.transaction_with_str_and_mode(TEXTS, mode).ok()?;
        let store = transaction.object_store(TEXTS).ok()?;
        let request = match text {
            Some(text) => store.put_with_key(&text.into(), &key.into()),
            None => store.delete(&key.into()),
        };
        request.ok().map(|_| transaction)
    }
}

impl Storage for Browser {
    fn get(&self, key: &str) -> Option<String> {
        dom::stored(key)
    }

    fn set(&self, key: &str, text: &str) -> bool {
        dom::store(key, text)
    }

    fn remove(&self, key: &str) {
        dom::local_storage().map(|storage| storage.remove_item(key));
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = dom::local_storage() else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }

    async fn get_long(&self, key: &str) -> Option<String> {
        let transaction = self.database.get_value()?.transaction_with_str(TEXTS).ok()?;
        let request = transaction.object_store(TEXTS).ok()?.get(&key.into()).ok()?;
        either(&request, "success", "error").await.ok()?;
        request.result().ok()?.as_string()
    }

    fn set_long(&self, key: &str, text: Option<&str>) {
        let Self { writing, has_refused, .. } = *self;
        let ending = self.start_writing(key, text).map(|work| either(&work, "complete", "abort"));
        let is_needed = text.is_some();
        *writing.write() += 1;
        spawn_local(async move {
            let is_done = match ending {
                Some(ending) => ending.await.is_ok(),
                None => false,
            };
            *writing.write() -= 1;
            if is_needed && !is_done {
                has_refused.set(true);
            }
        });
    }

    fn random_name(&self) -> String {
        random_name(&dom::random_bytes::<8>())
    }
}

/// Resolves when `target` has the event `success`, and rejects at `failure`.
fn either(target: &EventTarget, success: &str, failure: &str) -> Promise {
    Promise::new(&mut |resolve, reject| {
        let _ = target.add_event_listener_with_callback(success, &resolve);
        let _ = target.add_event_listener_with_callback(failure, &reject);
    })
}
