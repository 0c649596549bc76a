//! The user's choices, kept for as long as this tab lives.

use analysis::Analysis;

use crate::dom;

const KEY: &str = "lightprior.analysis";

/// Keeps the choices in `analysis`, unless the browser refuses.
pub fn keep(analysis: &Analysis) -> Option<()> {
    // These come with the files, and may be too large to keep.
    let choices = Analysis { study: None, inputs: Vec::new(), ..analysis.clone() };
    dom::window().session_storage().ok()??.set_item(KEY, &choices.to_json()).ok()
}

/// The choices that were last kept.
pub fn kept() -> Option<Analysis> {
    let json = dom::window().session_storage().ok()??.get_item(KEY).ok()??;
    Analysis::from_bytes(json.as_bytes()).ok()
}
