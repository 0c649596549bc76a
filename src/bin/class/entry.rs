//! Typing and pasting codes, and the list of results.

use classroom::{Added, PastedCodes, ResultCode};
use fit::numbers::{count, direction_in_words};
use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::dom;
use web::widgets::Pager;

use crate::room::Room;

/// The results that are listed at once.
const PAGE: usize = 100;

#[component]
pub fn Entry(room: Room) -> impl IntoView {
    // A chat has names in it, so it is kept for this tab alone.
    let key = format!("lightprior.typed.{}", room.name());
    let typed = RwSignal::new(dom::tab_stored(&key).unwrap_or_default());
    Effect::new(move || _ = dom::tab_store(&key, &typed.read()));
    let said = RwSignal::new(String::new());
    let adding = Action::new_local(move |()| add(room, typed, said));
    let enter = move || {
        if !adding.pending().get() {
            adding.dispatch(());
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        enter();
    };
    let key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            enter();
        }
    };
    view! {
        <form class="entry" on:submit=submit>
            <label for="codes">"Type a student’s code, or paste a whole chat"</label>
            <textarea
                id="codes" rows=move || typed.read().lines().count().clamp(1, 6) spellcheck="false" autocapitalize="characters"
                bind:value=typed on:keydown=key on:input=move |_| said.set(String::new())
            />
            <button class="primary" data-action="add-codes">"Add"</button>
            <p class="report" role="status">{said}</p>
        </form>
    }
}

/// Moves the valid codes to the pool, and leaves every other line. If that fails, all of it stays.
async fn add(room: Room, typed: RwSignal<String>, said: RwSignal<String>) {
    let text = typed.get_untracked();
    if text.len() > PastedCodes::MAX_BYTES {
        return said.set(format!(
            "Nothing was added: paste at most {} characters at once.",
            PastedCodes::MAX_BYTES
        ));
    }
    let PastedCodes { codes, rest } = PastedCodes::of(&text);
    if codes.is_empty() {
        return said.set("There is no valid code in that. A code looks like 6Q14-4FJD.".into());
    }
    let Some(Added { new, repeats }) = room.add(codes).await else {
        return said.set(String::new());
    };
    let mut report = format!("Added {new}.");
    if repeats > 0 {
        report += &format!(" Already counted: {repeats}.");
    }
    if !rest.is_empty() {
        let lines = count(rest.len() as u64, "line");
        report += &format!(" Left in the box: {lines} to check for a mistyped code.");
    }
    said.set(report);
    let rest = rest.join("\n");
    // The teacher may have begun the next code while the server was answering.
    typed.update(|typed| {
        if let Some(more) = typed.strip_prefix(&text) {
            *typed = [&rest, more].join("\n").trim_matches('\n').into();
        }
    });
}

#[component]
pub fn List(room: Room) -> impl IntoView {
    let removed = RwSignal::new(None);
    let pager = Pager::new(PAGE, move || room.pool.read().0.len());
    let row = move |code: ResultCode| {
        let result = move || match (room.is_shown(), code.is_clear()) {
            (false, _) => String::new(),
            (true, false) => "no clear direction".into(),
            (true, true) => {
                format!("{}, ±{}°", direction_in_words(code.direction()), code.margin_deg())
            }
        };
        let remove = move |_| {
            spawn_local(async move { removed.set(room.remove(code).await.then_some(code)) })
        };
        view! {
            <li>
                <code>{code.to_string()}</code>
                <span>{result}</span>
                <button class="link" aria-label=format!("Remove {code}") on:click=remove>"Remove"</button>
            </li>
        }
    };
    let undo = move |code| format!("Removed {code}. To put it back, add its code.");
    view! {
        <details hidden=move || room.pool.read().0.is_empty() && removed.get().is_none()>
            <summary>"The codes so far"</summary>
            <p role="status">{move || removed.get().map(undo)}</p>
            <ul class="codes">{move || pager.of(room.pool.get().0).map(row).collect_view()}</ul>
            {pager.view()}
        </details>
    }
}
