use experiment::{Angle, Shape};
use fit::numbers::direction_in_words;
use leptos::prelude::*;
use max_depth::Point;
use web::widgets::button;

use crate::widgets::{Lesson, Stage, circle, disc, render_disc, ring_handle, stat};

const ORBIT: f64 = 0.88;

pub fn lesson() -> Lesson {
    let light = RwSignal::new(Angle::UP);
    let [bump, dent] = Shape::ALL.map(|shape| render_disc(shape, light));
    let discs = (0..9).map(move |place| disc(if place % 2 == 0 { bump } else { dent }));
    let picture = view! {
        <Stage
            label="Nine shaded discs under one light: five bumps in a cross, and four dents"
            drawing=|| circle("guide dashed", Point::ORIGIN, ORBIT)
        >
            <div class="plate">{discs.collect_view()}</div>
            {ring_handle("Light", light, ORBIT, view! { <i class="sun"></i> }.into_any())}
        </Stage>
    };
    Lesson {
        id: "turn",
        title: "Turn the light",
        text: &[
            "Here are five bumps and four dents. Drag the light round to the bottom.",
            "For most people, the bumps sink and the dents rise. Yet the surface never changes.",
            "Your eyes take it for granted that light comes from above.",
        ],
        pictures: vec![picture.into_any()],
        controls: vec![
            stat("The light is", move || direction_in_words(light.get())),
            button("flip-light", "Flip the light", move || light.set(light.get().opposite())),
        ],
    }
}
