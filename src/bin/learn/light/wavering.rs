use classroom::Demonstration;
use experiment::Shape;
use fit::numbers::percent;
use fit::{Decibels, HUMAN_SIGMA, ObserverModel};
use leptos::prelude::*;
use plot::Chart;
use web::widgets::Slider;

use super::figures::{answers, at_disc, plot};
use crate::widgets::{Lesson, PriorDial, stat};

const LOOKS: usize = 20;
/// The model divides by the noise, so "none" is a very little.
const LEAST_DB: f64 = 1e-6;

pub fn lesson() -> Lesson {
    let dial = PriorDial::new();
    let sigma_db = RwSignal::new(0.0_f64);
    let observer = Memo::new(move |_| ObserverModel {
        sigma: Decibels(sigma_db.get().max(LEAST_DB)),
        ..ObserverModel::new(dial.prior.get())
    });
    let amount = move || match sigma_db.get() / HUMAN_SIGMA.0 {
        0.0 => "none",
        ..0.75 => "a little",
        ..=1.25 => "like a person",
        _ => "a lot",
    };
    let looks = move || {
        let said = |shape| match shape {
            Shape::Convex => view! { <li class="blue">"bump"</li> },
            Shape::Concave => view! { <li class="orange">"dent"</li> },
        };
        Demonstration::looks::<LOOKS>(&observer.read(), dial.bright.get()).map(said)
    };
    let answered = view! {
        <ul class="answers" aria-label="Twenty answers">{looks}</ul>
        {plot(move || Chart { aspect: Some(0.75), ..at_disc(answers(Some(&observer.read())), dial) })}
    };
    let controls = view! {
        <Slider label="Noise" value=sigma_db range=(0.0, 6.0, 0.5) shown=move || amount().to_owned() />
        {stat("Says “bump” to this disc", move || percent(observer.read().p_convex(dial.bright.get())))}
    };
    Lesson {
        id: "waver",
        title: "People waver",
        text: &[
            "Show this disc twenty times. A perfect judge gives the same answer every time. Now \
             move the slider, and watch the twenty answers.",
            "Brains are like that: each look comes with a random nudge, called *noise*. It can tip \
             a close bet, but seldom a clear one.",
            "The curve shows how often the answer is “bump”, for every way of turning the disc. \
             That is what the experiment records.",
        ],
        pictures: vec![dial.view(), answered.into_any()],
        controls: vec![controls.into_any()],
    }
}
