//! The explainer: from a shaded disc to a fitted prior, in seven steps, and five optional ones.

mod competing;
mod evidence;
mod expecting;
mod figures;
mod fitting;
mod noise;
mod opposites;
mod scenes;
mod smoothing;
mod turning;
mod watching;
mod wavering;
mod weighing;

use leptos::prelude::*;

use crate::widgets::{Lesson, divider, gate};

pub fn page() -> AnyView {
    view! {
        <main class="teaching">
            <header>
                <h1>"Where is the light?"</h1>
                <p>"Your eyes make a guess that you never notice. Here is how to measure it."</p>
            </header>
            {gate(lessons)}
        </main>
    }
    .into_any()
}

fn lessons() -> AnyView {
    let fitter = fitting::Fitter::start();
    let [watching, doubting] = watching::lessons(fitter);
    let first = [
        turning::lesson(),
        scenes::lesson(),
        expecting::lesson(),
        weighing::lesson(),
        wavering::lesson(),
        watching,
        doubting,
    ];
    let second = [
        evidence::lesson(),
        smoothing::lesson(fitter),
        noise::lesson(fitter),
        competing::lesson(),
        opposites::lesson(),
    ];
    view! {
        {first.map(Lesson::view)}
        {divider(
            "Going further",
            "That is the whole idea: an image is ambiguous, a prior settles it, and enough answers \
             reveal the prior. The two-minute run measures yours in just this way. The rest is optional. \
             It shows the sums behind the fit, two things that discs alone cannot tell, and a way round one of them.",
        )}
        {second.map(Lesson::view)}
        <footer>
            <p><a href="rule.html">"Next: when is the simplest guess the best one?"</a></p>
            <p class="quiet">
                "After Stone, Kerrigan and Porrill (2009), “Where is the light? Bayesian \
                perceptual priors for lighting direction”."
            </p>
        </footer>
    }
    .into_any()
}
