//! The user's choices, kept for as long as this tab lives.

use cohort::Choices;

use crate::dom;

const KEY: &str = "lightprior.analysis";

/// Keeps `choices`, and says whether the browser has let it.
pub fn keep(choices: &Choices) -> bool {
    // These come with the files, and may be too large to keep.
    let own = Choices { study: None, inputs: Vec::new(), ..choices.clone() };
    dom::tab_store(KEY, &own.to_json())
}

/// The choices that were last kept.
pub fn kept() -> Option<Choices> {
    Choices::from_bytes(dom::tab_stored(KEY)?.as_bytes()).ok()
}
