//! The lab page: design a study, collect its data and analyse them.
//!
//! [`state::Lab`] holds an analysis, and the views follow it. Files are read, fitted and exported
//! in workers, which run this same module so that what they share with the page is fetched once.

mod analyse;
mod builder;
mod collected;
mod exclusion;
mod figure;
mod intake;
mod keeping;
mod mapping;
mod models;
mod observer;
mod overview;
mod rehearse;
mod state;
mod study_file;
mod tabs;

use leptos::prelude::*;
use web::dom;

use analyse::Screen;
use state::Lab;
use tabs::{Tab, tab_bar, tab_panel};

fn main() {
    if web_sys::window().is_none() {
        let handlers = web::lab::handlers().into_iter().chain(rehearse::handlers());
        return web::worker::serve(handlers.collect());
    }
    dom::show_panics();
    leptos::mount::mount_to_body(page);
}

fn page() -> impl IntoView {
    let lab = Lab::new();
    keeping::keep_work(lab);
    let tab = Tab::follow_address();
    let screen = Memo::new(move |_| Screen::of(lab));
    let dragging = intake::accept_drops(lab);
    Effect::new(move || {
        let name =
            if tab.get() == Tab::Analyse { screen.get().to_string() } else { tab.get().name() };
        if let Some(body) = dom::document().body() {
            dom::set(&body, "data-screen", &name);
        }
    });
    let help = move || match (tab.get(), screen.get()) {
        (Tab::Design, _) => "designing",
        (Tab::Rehearse, _) => "rehearsing",
        (Tab::Collect, _) => "server#getting-the-trials",
        (Tab::Analyse, Screen::Empty) => "tutorial",
        (Tab::Analyse, Screen::Mapping) => "importing",
        (Tab::Analyse, Screen::Cohort) => "analysis#the-results",
        (Tab::Analyse, Screen::Observer) => "analysis#one-participant",
    };
    let collect = move || {
        let on_files = UnsyncCallback::new(move |files| {
            lab.collect(web::lab::chosen(files));
            Tab::Analyse.open();
        });
        let on_erased = UnsyncCallback::new(move |erased| lab.follow_erasure(&erased));
        view! { <collected::Collected on_files on_erased /> }.into_any()
    };
    let is_rehearsing = Signal::derive(move || tab.get() == Tab::Rehearse);
    view! {
        <main>
            {tab_bar(tab, help)}
            {tab_panel(tab, Tab::Design, || builder::Builder().into_any())}
            {tab_panel(tab, Tab::Rehearse, move || rehearse::rehearse(lab, is_rehearsing))}
            {tab_panel(tab, Tab::Collect, collect)}
            {tab_panel(tab, Tab::Analyse, move || analyse::analyse(lab, screen, dragging))}
        </main>
    }
}
