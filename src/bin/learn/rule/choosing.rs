use leptos::prelude::*;

use super::lattice::lattice;
use super::picture::picture;
use super::scene::{Kind, Scene};
use crate::widgets::{Lesson, choices, stat};

pub fn lesson(scene: Scene) -> Lesson {
    let pick = Callback::new(move |node| scene.show(node));
    let diagram = move || lattice(&scene.space.read(), scene.image.into(), Some(pick));
    let kinds = [("Two lines", Kind::Segments), ("A solid (geon)", Kind::Geon)];
    let kinds =
        choices("Scene", &kinds, move || scene.kind.get(), move |kind| scene.kind.set(kind));
    let outcome = view! {
        <div aria-live="polite">
            {stat("The rule says", move || scene.choice())}
            <p class="meaning">{move || scene.meaning()}</p>
        </div>
    };
    Lesson {
        id: "choose",
        title: "Choose the most special case",
        text: &[
            "Drag the rings to change the image, or press a name in the diagram. Close enough \
             counts: the shaded zones show how close.",
            "Each name is an *interpretation*: one account of what is out there. The top one fits \
             anything: “generic” means any two lines. Each step down is a special case of the one above.",
            "Every interpretation that could make your image lights up. The *maximum-depth rule* \
             says: believe the lowest of them.",
            "It works for solids too. A *geon* is a simple solid, such as a brick or a cone. One \
             theory says that we recognise objects as a few of these put together.",
        ],
        pictures: vec![
            view! { {picture(scene)} {kinds} }.into_any(),
            view! { {diagram} {outcome} }.into_any(),
        ],
        controls: Vec::new(),
    }
}
