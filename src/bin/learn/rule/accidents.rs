use fit::numbers::fixed;
use leptos::prelude::*;
use max_depth::figure;
use web::widgets::Slider;

use super::picture::picture;
use super::scene::{Kind, Scene};
use crate::widgets::{Lesson, stat};

const OF_SEGMENTS: &[&str] = &[
    "Drop two sticks on the floor. Now and then they land parallel, or near enough. Call the \
     chance of such an accident *ε* (epsilon). At 0.10, it is 1 time in 10.",
    "Landing on one straight line takes two accidents at once: 1 time in 100. Each step down the \
     diagram takes one more, and the number of steps is the *depth*.",
    "So the deeper the rule’s choice, the harder it is to call it luck. Make a corner, then change \
     how close counts as “near enough”.",
];

const OF_GEON: &[&str] = &[
    "Bend and taper a solid at random. Now and then it comes out straight, or near enough. Call \
     the chance of such an accident *ε* (epsilon). At 0.10, it is 1 time in 10.",
    "Coming out straight and with no taper takes two accidents at once: 1 time in 100. Each step \
     down the diagram takes one more, and the number of steps is the *depth*.",
    "So the deeper the rule’s choice, the harder it is to call it luck. Make a cylinder, then \
     change how close counts as “near enough”.",
];

/// The lesson, in the words that suit the `kind` of scene on show.
pub fn lesson(scene: Scene, kind: Kind) -> Lesson {
    Lesson {
        id: "accidents",
        title: "Could it be an accident?",
        text: match kind {
            Kind::Segments => OF_SEGMENTS,
            Kind::Geon => OF_GEON,
        },
        pictures: vec![picture(scene), outcome(scene)],
        controls: vec![tolerances(scene, kind)],
    }
}

fn outcome(scene: Scene) -> AnyView {
    let about = move |describe: fn(Scene, usize) -> String| {
        move || scene.decision().choice().map_or("–".into(), |node| describe(scene, node))
    };
    let depth = about(|scene, node| scene.space.read().order().depth(node).to_string());
    let chance = about(|scene, node| match scene.space.read().order().depth(node) {
        0 => "no accident is needed".into(),
        _ => format!("1 time in {}", figure(scene.space.read().margin(node).ratio)),
    });
    view! {
        <div aria-live="polite">
            {stat("The rule says", move || scene.choice())}
            <p class="meaning">{move || scene.meaning()}</p>
            {stat("Depth", depth)}
            {stat("Happens by accident", chance)}
        </div>
    }
    .into_any()
}

fn tolerances(scene: Scene, kind: Kind) -> AnyView {
    let (angle, other) = match kind {
        Kind::Segments => ("Angle tolerance", "Position tolerance"),
        Kind::Geon => ("Bend tolerance", "Taper tolerance"),
    };
    let epsilons = move || match kind {
        Kind::Segments => scene.segments.get().epsilons(),
        Kind::Geon => scene.geons.get().epsilons(),
    };
    view! {
        <Slider
            label=angle
            value=scene.tau_deg
            range=(1.5, 30.0, 0.5)
            shown=move || format!("{}°, ε = {}", scene.tau_deg.get(), fixed(epsilons().0, 2))
        />
        <Slider
            label=other
            value=scene.slack
            range=(0.02, 0.2, 0.01)
            shown=move || format!("ε = {}", fixed(epsilons().1, 2))
        />
    }
    .into_any()
}
