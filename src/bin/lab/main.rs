//! The lab page.

mod builder;
mod collected;
mod tabs;

use leptos::prelude::*;
use lightprior::web::dom;
use tabs::{Tab, tab_bar, tab_panel};

fn main() {
    dom::show_panics();
    leptos::mount::mount_to_body(page);
}

fn page() -> impl IntoView {
    let tab = Tab::follow_address();
    Effect::new(move || {
        if let Some(body) = dom::document().body() {
            dom::set(&body, "data-screen", tab.get().name());
        }
    });
    let collect = move || {
        let on_files = UnsyncCallback::new(move |_| Tab::Analyse.open());
        view! { <collected::Collected on_files /> }.into_any()
    };
    view! {
        <main>
            {tab_bar(tab)}
            {tab_panel(tab, Tab::Design, || builder::Builder().into_any())}
            {tab_panel(tab, Tab::Collect, collect)}
        </main>
    }
}
