//! Opening a study file, starting afresh, undoing, and going back to an earlier draft.

use hosting::{Draft, Editor};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web::dom;
use web::widgets::{files_in, opener};
use web_sys::{Element, File};

use super::state::Form;
use crate::study_file;

pub fn drafts(form: Form) -> AnyView {
    accept_drops(form);
    accept_undo_keys(form);
    let afresh = move |_| form.start(Draft::default(), "Started a new study.".into());
    view! {
        <div class="actions">
            {opener("study-file", "Open a study file", ".json", async move |file| open(form, file).await)}
            <button on:click=afresh>"New study"</button>
        </div>
        {others(form)}
    }
    .into_any()
}

/// The buttons that undo and redo any change.
pub fn history(form: Form) -> AnyView {
    view! {
        <div class="history">
            <button class="link" data-action="undo" disabled=move || !form.editor.read().can_undo()
                on:click=move |_| form.act(Editor::undo)>"Undo"</button>
            <button class="link" data-action="redo" disabled=move || !form.editor.read().can_redo()
                on:click=move |_| form.act(Editor::redo)>"Redo"</button>
        </div>
    }
    .into_any()
}

/// Ctrl+Z and its kin. In a box of text they stay the browser's, which undoes word by word.
fn accept_undo_keys(form: Form) {
    window_event_listener(ev::keydown, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let is_text = |target: Element| target.matches("textarea, input[inputmode], [type=search]");
        let in_text = target.is_some_and(|target| is_text(target) == Ok(true));
        if in_text || !(event.ctrl_key() || event.meta_key()) || !is_on_show() {
            return;
        }
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("z", false) => form.act(Editor::undo),
            ("z", true) | ("y", false) => form.act(Editor::redo),
            _ => return,
        }
        event.prevent_default();
    });
}

fn is_on_show() -> bool {
    matches!(dom::document().query_selector("[data-tab=design]:not([hidden])"), Ok(Some(_)))
}

/// The drafts of earlier studies and of other tabs.
fn others(form: Form) -> AnyView {
    let changed = Trigger::new();
    window_event_listener(ev::storage, move |_| changed.notify());
    let own_key = Memo::new(move |_| form.editor.read().key().map(String::from));
    let others = Memo::new(move |_| {
        changed.track();
        let mut drafts = form.shelf.list();
        drafts.retain(|(key, _)| own_key.read().as_ref() != Some(key));
        drafts
    });
    let row = move |(key, draft): (String, Draft)| {
        let (name, deleted) = (draft.get("id").to_owned(), key.clone());
        let length =
            draft.design().map(|study| format!(": {} trials a session", study.session_length()));
        let question = format!("Delete the draft “{name}”? This cannot be undone.");
        let delete = move |_| {
            if dom::confirm(&question) {
                form.shelf.delete(&deleted);
                changed.notify();
                // There may be room for this tab's draft now.
                form.act(Editor::keep);
            }
        };
        let report = format!("Opened the draft “{name}”.");
        let open = move |_| spawn_local(form.resume(key.clone(), report.clone()));
        view! {
            <li>
                <span><b>{name}</b>{length}</span>
                <button on:click=open>"Open"</button>
                <button class="link" on:click=delete>"Delete"</button>
            </li>
        }
    };
    view! {
        <details class="drafts" hidden=move || others.read().is_empty()>
            <summary>{move || format!("Other drafts in this browser ({})", others.read().len())}</summary>
            <ul class="runs">{move || others.get().into_iter().map(row).collect_view()}</ul>
        </details>
    }
    .into_any()
}

/// Opens a study file that is dropped while the builder is on show. Other files go to Analyse.
fn accept_drops(form: Form) {
    dom::listen(&dom::document(), "drop", move |event| {
        let data = event.unchecked_ref::<ev::DragEvent>().data_transfer();
        let files = data.and_then(|data| data.files()).as_ref().map(files_in).unwrap_or_default();
        if let [file] = &files[..]
            && is_on_show()
            && file.name().to_lowercase().ends_with(".json")
        {
            event.prevent_default();
            spawn_local(open(form, file.clone()));
        }
    });
}

async fn open(form: Form, file: File) {
    match study_file::read(&file).await {
        Ok(study) => form.start(Draft::of(&study), format!("Opened {}.", file.name())),
        Err(reason) => form.report.failed(format!("Could not open {}: {reason}.", file.name())),
    }
}
