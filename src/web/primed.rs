//! Whether this browser has given the effect away, by showing a result or the explainer.

use web_sys::Storage;

use super::dom;

const KEY: &str = "lightprior.primed";

/// Notes that it has. Where storage is refused, that is forgotten.
pub fn mark() {
    if let Some(storage) = storage() {
        let _ = storage.set_item(KEY, "1");
    }
}

/// Whether it has.
pub fn is_marked() -> bool {
    storage().and_then(|storage| storage.get_item(KEY).ok()?).is_some()
}

fn storage() -> Option<Storage> {
    dom::window().local_storage().ok()?
}
