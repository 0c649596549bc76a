use fit::ObserverModel;
use fit::numbers::fixed;
use leptos::prelude::*;

use crate::widgets::{Lesson, PriorDial, stat};

pub fn lesson() -> Lesson {
    let dial = PriorDial::new();
    let bet = move || {
        let nats = ObserverModel::new(dial.prior.get()).evidence(dial.bright.get()).nats();
        match fixed(nats.abs().exp(), 1) {
            odds if odds == "1.0" => "a toss-up".into(),
            odds => format!("{}, by {odds} to 1", if nats > 0.0 { "bump" } else { "dent" }),
        }
    };
    Lesson {
        id: "weigh",
        title: "Bump or dent?",
        text: &[
            "Now a disc appears. If it is a bump, the light comes from its bright side. If it is a \
             dent, the light comes from the opposite side.",
            "The blue bar shows how much the prior expects the first light, and the orange bar the \
             second. The longer bar wins. Drag the disc round, and find where the winner changes.",
            "A bar three times as long as the other makes *odds* of 3 to 1.",
        ],
        pictures: vec![dial.view()],
        controls: vec![stat("The better bet is", bet), dial.presets()],
    }
}
