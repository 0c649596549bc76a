//! Ways from one of the cohort's views to another.

use leptos::prelude::*;

use crate::state::Lab;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum View {
    Result,
    Participants,
    Plots,
    Files,
    Export,
}

/// An observer's name, which opens their view.
pub fn observer_link(lab: Lab, id: &str) -> AnyView {
    let own = id.to_owned();
    view! {
        <button type="button" class="link" data-observer=id.to_owned()
            on:click=move |_| lab.open_observer(own.clone())>{id.to_owned()}</button>
    }
    .into_any()
}
