//! Keeps the user's work through Back, a link and a reload.
//!
//! The files stay out of the browser's storage, where they would outlive a withdrawal. So leaving
//! asks first, and the choices are kept for this tab, to apply when the files are added again.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web::dom;
use web::lab::{keep, kept};
use web_sys::Element;

use crate::state::Lab;
use crate::tabs::Tab;

/// The address of the observer view. It names nobody, since the history outlives the analysis.
const OBSERVER: &str = "#analyse/observer";

pub fn keep_work(lab: Lab) {
    keep_choices(lab);
    ask_before_leaving(lab);
    follow_history(lab);
}

fn keep_choices(lab: Lab) {
    lab.bench.reset(Vec::new(), kept().unwrap_or_default());
    // Where storage is refused, the question on leaving is the only guard.
    Effect::new(move || _ = lab.own_choices(keep));
}

fn ask_before_leaving(lab: Lab) {
    window_event_listener_untyped("beforeunload", move |event| {
        if untrack(|| lab.has_own_files()) {
            event.prevent_default();
        }
    });
    // The header's link to this very page would load it afresh.
    window_event_listener(ev::click, |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let link = target.and_then(|target| target.closest("nav.site [aria-current]").ok()?);
        if link.is_some() && !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            Tab::Analyse.open();
        }
    });
}

/// Gives the observer view an entry in the history, so that Back closes it.
fn follow_history(lab: Lab) {
    let location = || dom::window().location();
    let at_observer = move || location().hash().is_ok_and(|hash| hash == OBSERVER);
    if at_observer() {
        let _ = location().replace("#analyse");
    }
    let last = StoredValue::new(None);
    Effect::new(move || match lab.observer.get() {
        Some(id) => {
            last.set_value(Some(id));
            let _ = location().set_hash(OBSERVER);
        }
        None if at_observer() => _ = dom::window().history().map(|history| history.back()),
        None => {}
    });
    window_event_listener(ev::hashchange, move |_| {
        let is_open = lab.observer.read_untracked().is_some();
        if at_observer() && !is_open {
            // With nobody to show, the effect above steps back again.
            lab.observer.set(last.get_value());
        } else if is_open && ["", "#analyse"].contains(&&*location().hash().unwrap_or_default()) {
            lab.close_observer();
        }
    });
}
