//! The maximum-depth rule beside Bayes, in six steps and a space of one's own.

mod accidents;
mod bridge;
mod choosing;
mod geon;
mod lattice;
mod observers;
mod own;
mod picture;
mod report;
mod scene;
mod segments;
mod verdicts;
mod world;

use leptos::prelude::*;

use crate::widgets::{divider, gate};

pub fn page() -> AnyView {
    let scene = scene::Scene::new();
    view! {
        <main class="teaching">
            <header>
                <h1>"The simplest interpretation"</h1>
                <p>"Why “it’s no coincidence” is such a good guess, and when it is not."</p>
            </header>
            {choosing::lesson(scene).view()}
            {move || accidents::lesson(scene, scene.kind.get()).view()}
            {verdicts::lesson(scene).view()}
            {world::lesson().view()}
            {gate(|| bridge::lesson().view())}
            {divider(
                "Going further",
                "You have the main idea: the simplest reading is the best bet, unless special \
                 cases are rarer than accidents. The last two steps are optional.",
            )}
            {observers::lesson().view()}
            {own::lesson().view()}
            <footer>
                <p class="quiet">
                    "After Feldman, “Bayes and the simplicity principle in perception”."
                </p>
            </footer>
        </main>
    }
    .into_any()
}
