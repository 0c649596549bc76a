//! Lists whose rows outlast a change, so that what is being typed in one is not lost.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;

use leptos::prelude::*;

/// A row's hashed key, and what makes it.
type Row = (u64, Box<dyn FnOnce() -> AnyView + Send>);

/// A `row` for each of `items`. It stays for as long as an equal item is among them.
pub fn each<T: Hash + Clone + Send + 'static, I: IntoIterator<Item = T>, V: IntoAny>(
    items: impl Fn() -> I + Send + 'static,
    row: impl Fn(T) -> V + Send + Sync + 'static,
) -> AnyView {
    each_by(items, T::clone, row)
}

/// As [`each`], but a row stays for as long as an item has its `key`.
pub fn each_by<T: Send + 'static, I: IntoIterator<Item = T>, K: Hash, V: IntoAny>(
    items: impl Fn() -> I + Send + 'static,
    key: impl Fn(&T) -> K + Send + 'static,
    row: impl Fn(T) -> V + Send + Sync + 'static,
) -> AnyView {
    let (hasher, row) = (RandomState::new(), Arc::new(row));
    let erased = move |item: T| -> Row {
        let row = Arc::clone(&row);
        (hasher.hash_one(key(&item)), Box::new(move || row(item).into_any()))
    };
    list(Box::new(move || items().into_iter().map(&erased).collect()))
}

/// The only `For`, since each use of it adds 1 KB to the download.
fn list(rows: Box<dyn Fn() -> Vec<Row> + Send>) -> AnyView {
    view! { <For each=rows key=|(key, _)| *key children=|(_, make)| make() /> }.into_any()
}
