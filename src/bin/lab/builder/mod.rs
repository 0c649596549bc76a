//! The study builder: a form on one side, and the study that it makes on the other.
//!
//! The fields and their checks are in [`hosting`]. This only shows them.

mod decoding;
mod drafts;
mod fields;
mod links;
mod parts;
mod picture;
mod preview;
mod publish;
mod questions;
mod sections;
mod state;
mod storage;
mod summary;
mod trying;
mod wording;

use experiment::Study;
use leptos::prelude::*;

use state::Form;

/// The study that is open in Design, whether or not that tab has been shown. It is `None` until the
/// draft has been read, and while the draft has a mistake.
pub fn open_study() -> Signal<Option<Study>> {
    let form = Form::of_this_tab();
    Signal::derive(move || form.study().filter(|_| form.is_ready.get()))
}

#[component]
pub fn Builder() -> impl IntoView {
    let form = Form::of_this_tab();
    let builder = move || {
        view! {
            <div class="builder">
                <div class="builder-form">{drafts::drafts(form)}{sections::sections(form)}</div>
                {summary::summary(form)}
                {publish::publish(form)}
            </div>
        }
    };
    view! {
        <h1>"Design a study"</h1>
        {move || form.is_ready.get().then(|| untrack(builder))}
    }
    .into_any()
}
