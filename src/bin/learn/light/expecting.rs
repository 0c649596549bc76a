use experiment::Angle;
use fit::numbers::fixed;
use leptos::prelude::*;

use crate::widgets::{Lesson, PriorDial, stat};

pub fn lesson() -> Lesson {
    let dial = PriorDial::new();
    let times = move |angle| move || fixed(dial.height(angle), 1) + "×";
    let readings = view! {
        <div class="stats">
            {stat("Light from above", times(Angle::UP))}
            {stat("Light from below", times(Angle::UP.opposite()))}
        </div>
    };
    Lesson {
        id: "prior",
        title: "Where do you expect the light?",
        text: &[
            "The grey shape is one person’s guess about the light. The further it reaches from the \
             black dot in some direction, the more they expect light from there. Pull the small \
             ring to change it.",
            "Press “Flat”. The shape becomes the dashed circle: every direction is equally \
             likely. We call that size 1×, so 2× means twice as likely as that.",
            "A guess like this, which you hold before you look, is called a *prior*.",
        ],
        pictures: vec![dial.bare()],
        controls: vec![readings.into_any(), dial.presets()],
    }
}
