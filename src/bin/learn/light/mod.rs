//! The explainer: from a shaded disc to a fitted prior, in six steps.

mod evidence;
mod figures;
mod fitting;
mod noise;
mod scenes;
mod smoothing;
mod turning;
mod watching;

use leptos::prelude::*;

use crate::parts::gate;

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
    let lessons = [
        turning::lesson(),
        scenes::lesson(),
        evidence::lesson(),
        watching::lesson(fitter),
        smoothing::lesson(fitter),
        noise::lesson(fitter),
    ];
    view! {
        {lessons.map(|lesson| lesson.view())}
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
