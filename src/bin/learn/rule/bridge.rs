use leptos::prelude::*;
use max_depth::examples::shaded_disc;
use max_depth::{Priors, Reading};

use super::verdicts::winner;
use crate::widgets::{Lesson, PriorDial, bar, stat};

pub fn lesson() -> Lesson {
    let dial = PriorDial::new();
    let space = Memo::new(move |_| shaded_disc(dial.prior.read().masses()).expect("it is a prior"));
    // The prior, and so the space, has one image for each whole degree.
    let image = move || dial.bright.get().degrees() as usize;
    let posterior = Memo::new(move |_| {
        let space = space.read();
        let posterior = space.posterior(image(), &Priors::equal(&space), Reading::Density);
        posterior.expect("no light is impossible")
    });
    let rule = move || {
        let space = space.read();
        space.decision(image()).choice().map_or("a tie".into(), |node| space.names()[node].clone())
    };
    let bars = move || {
        [(0, "blue"), (1, "orange")].map(|(node, ink)| {
            bar(&space.read().names()[node], posterior.read().masses()[node], ink)
        })
    };
    let controls = view! {
        <div class="stats" aria-live="polite">
            {stat("The rule says", rule)}
            {stat("Bayes says", move || winner(&space.read(), &posterior.read()))}
        </div>
        <div class="abreast">{bars}</div>
        {dial.presets()}
        <p><a href="learn.html">"See how a light prior is measured"</a></p>
    };
    Lesson {
        id: "bridge",
        title: "Where the rule is stuck",
        text: &[
            "A shaded disc could be a bump lit from its bright side, or a dent lit from the other. \
             Neither is a special case of the other, so the rule always ties.",
            "Only an expectation about the light can decide. The grey shape shows one: the further it \
             reaches in a direction, the likelier light from there. Bayes compares the blue bar \
             with the orange one.",
            "Drag the disc round, and pull the small ring to change the shape.",
        ],
        pictures: vec![dial.view()],
        controls: vec![controls.into_any()],
    }
}
