//! Runs in IndexedDB, as JSON text.
//!
//! | Store | Key | Holds |
//! | --- | --- | --- |
//! | `runs` | `[scope, participant]` | A run's header |
//! | `entries` | `[run, index]` | An entry of its log |
//! | `entries` | `[scope, participant]` | Its summary |
//! | `entries` | `[scope, [study key]]` | A study file, for all the runs that began with it |
//!
//! Headers and entries are added and never replaced, so of two tabs that write the same place, one
//! is told. The last two kinds have no store of their own, since adding one would have to wait
//! until every tab of an earlier release was closed.

use js_sys::{Array, JSON, Promise};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{DomException, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction};

const RUNS: &str = "runs";
const ENTRIES: &str = "entries";

#[wasm_bindgen]
extern "C" {
    /// A database, with the option that `web-sys` still counts as unstable.
    type Durable;

    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Durable,
        stores: &Array,
        mode: &str,
        options: &JsValue,
    ) -> Result<IdbTransaction, JsValue>;
}

/// Why a write did not happen.
#[derive(Clone, Copy, PartialEq)]
pub enum WriteError {
    /// Another tab has written there.
    Taken,
    /// Storage is full or gone.
    Failed,
}

/// The place of one person's run of one study.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub scope: &'a str,
    pub participant: &'a str,
}

impl Key<'_> {
    fn to_js(self) -> Array {
        pair(self.scope, &self.participant.into())
    }
}

/// What one write adds to a run.
pub struct Addition<'a> {
    pub key: Key<'a>,
    /// The run's name.
    pub run: &'a str,
    /// What begins the run, if this is its first write.
    pub beginning: Option<Beginning<'a>>,
    /// The index of the first of `entries`.
    pub first: usize,
    pub entries: &'a [String],
    pub summary: &'a str,
}

pub struct Beginning<'a> {
    pub header: String,
    pub study_key: &'a str,
    pub study: &'a str,
}

#[derive(Clone)]
pub struct Store(IdbDatabase);

impl Store {
    /// The database, unless the browser refuses storage.
    pub async fn open() -> Option<Self> {
        let request = dom::window().indexed_db().ok()??.open_with_u32("lightprior", 1).ok()?;
        let opening = request.clone();
        dom::listen(&request, "upgradeneeded", move |_| {
            if let Ok(database) = opening.result().map(IdbDatabase::unchecked_from_js) {
                database.create_object_store(RUNS).ok();
                database.create_object_store(ENTRIES).ok();
            }
        });
        Some(Self(outcome(&request).await.ok()?.unchecked_into()))
    }

    /// The header at `key`, if there is one.
    pub async fn header(&self, key: Key<'_>) -> Result<Option<String>, JsValue> {
        Ok(self.read(RUNS, &key.to_js()).await?.pop())
    }

    /// Whether there is a run at `key`.
    pub async fn holds(&self, key: Key<'_>) -> bool {
        self.keys(&key.to_js()).await.is_ok_and(|found| found.length() > 0)
    }

    /// Whether there is any run, of any study.
    pub async fn holds_any(&self) -> bool {
        self.keys(&JsValue::UNDEFINED).await.is_ok_and(|found| found.length() > 0)
    }

    /// The identifiers of the runs in `scope`, in order. No header is read.
    pub async fn participants(&self, scope: &str) -> Result<Vec<String>, JsValue> {
        let keys = self.keys(people_in(scope)?.as_ref()).await?;
        Ok(keys.iter().filter_map(|key| key.unchecked_ref::<Array>().get(1).as_string()).collect())
    }

    /// The summaries in `scope`. A run from an earlier release has none.
    pub async fn summaries(&self, scope: &str) -> Result<Vec<String>, JsValue> {
        self.read(ENTRIES, people_in(scope)?.as_ref()).await
    }

    /// The study file that is stored under `study_key`.
    pub async fn study(&self, scope: &str, study_key: &str) -> Result<Option<String>, JsValue> {
        Ok(self.read(ENTRIES, &study_place(scope, study_key)).await?.pop())
    }

    /// The entries of `run`, in order.
    pub async fn entries(&self, run: &str) -> Result<Vec<String>, JsValue> {
        self.read(ENTRIES, all_entries(run)?.as_ref()).await
    }

    /// Stores `addition`. It is all on disk, or none is.
    pub async fn append(&self, addition: Addition<'_>) -> Result<(), WriteError> {
        let Addition { key, run, beginning, first, entries, summary } = addition;
        let written = self.write(&|transaction| {
            let store = transaction.object_store(ENTRIES)?;
            if let Some(Beginning { header, study_key, study }) = &beginning {
                transaction.object_store(RUNS)?.add_with_key(&header.into(), &key.to_js())?;
                store.put_with_key(&(*study).into(), &study_place(key.scope, study_key))?;
            }
            if let Some(last) = first.checked_sub(1) {
                // Entries are of no use once another tab has deleted those before them.
                let transaction = transaction.clone();
                if_none(&store, &entry_key(run, last as f64), move || drop(transaction.abort()))?;
            }
            for (index, entry) in (first..).zip(entries) {
                store.add_with_key(&entry.into(), &entry_key(run, index as f64))?;
            }
            store.put_with_key(&summary.into(), &key.to_js()).map(drop)
        });
        committed(written).await
    }

    /// Removes a run, and with the last run of a study its study files.
    pub async fn delete(&self, key: Key<'_>, run: &str) -> Result<(), WriteError> {
        let written = self.write(&|transaction| {
            let (runs, entries) =
                (transaction.object_store(RUNS)?, transaction.object_store(ENTRIES)?);
            runs.delete(&key.to_js())?;
            entries.delete(&key.to_js())?;
            entries.delete(all_entries(run)?.as_ref())?;
            let studies = studies_in(key.scope)?;
            if_none(&runs, people_in(key.scope)?.as_ref(), move || drop(entries.delete(&studies)))
        });
        committed(written).await
    }

    async fn read(&self, store: &str, keys: &JsValue) -> Result<Vec<String>, JsValue> {
        let texts = outcome(&self.reading(store)?.get_all_with_key(keys)?).await?;
        Ok(texts.unchecked_ref::<Array>().iter().filter_map(|text| text.as_string()).collect())
    }

    async fn keys(&self, range: &JsValue) -> Result<Array, JsValue> {
        Ok(outcome(&self.reading(RUNS)?.get_all_keys_with_key(range)?).await?.unchecked_into())
    }

    fn reading(&self, store: &str) -> Result<IdbObjectStore, JsValue> {
        self.0.transaction_with_str(store)?.object_store(store)
    }

    fn write(
        &self,
        requests: &dyn Fn(&IdbTransaction) -> Result<(), JsValue>,
    ) -> Result<IdbTransaction, JsValue> {
        let stores = Array::of2(&RUNS.into(), &ENTRIES.into());
        // Without this, a browser may report a write that a power cut would still undo.
        let options = JSON::parse(r#"{"durability":"strict"}"#)?;
        let transaction =
            self.0.unchecked_ref::<Durable>().transaction(&stores, "readwrite", &options)?;
        requests(&transaction).inspect_err(|_| drop(transaction.abort()))?;
        Ok(transaction)
    }
}

/// Calls `then` within the transaction, if `store` has no record at `keys`.
fn if_none(
    store: &IdbObjectStore,
    keys: &JsValue,
    then: impl Fn() + 'static,
) -> Result<(), JsValue> {
    let counting = store.count_with_key(keys)?;
    let request = counting.clone();
    dom::listen(&counting, "success", move |_| {
        if request.result().is_ok_and(|count| count.is_falsy()) {
            then();
        }
    });
    Ok(())
}

fn pair(first: &str, second: &JsValue) -> Array {
    Array::of2(&first.into(), second)
}

fn entry_key(run: &str, index: f64) -> Array {
    pair(run, &index.into())
}

fn study_place(scope: &str, study_key: &str) -> Array {
    pair(scope, &Array::of1(&study_key.into()))
}

/// As a key, an array comes after every string.
fn people_in(scope: &str) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&pair(scope, &"".into()), &pair(scope, &Array::new()))
}

fn studies_in(scope: &str) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&study_place(scope, ""), &pair(scope, &Array::of1(&Array::new())))
}

fn all_entries(run: &str) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&entry_key(run, 0.0), &entry_key(run, f64::INFINITY))
}

async fn outcome(request: &IdbRequest) -> Result<JsValue, JsValue> {
    Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    })
    .await?;
    request.result()
}

async fn committed(transaction: Result<IdbTransaction, JsValue>) -> Result<(), WriteError> {
    let transaction = transaction.map_err(|_| WriteError::Failed)?;
    let done = Promise::new(&mut |resolve, reject| {
        transaction.set_oncomplete(Some(&resolve));
        transaction.set_onabort(Some(&reject));
    });
    let name = |error: DomException| error.name();
    done.await.map(drop).map_err(|_| match transaction.error().map(name).as_deref() {
        Some("ConstraintError") => WriteError::Taken,
        _ => WriteError::Failed,
    })
}
