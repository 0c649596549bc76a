use experiment::{Angle, Image, Position, Shape, Trial};
use leptos::prelude::*;
use max_depth::Point;

use crate::widgets::{Lesson, Stage, choices, circle, disc, line, pin, polygon, render_disc, stat};

/// Where the wall stands in a side view.
const WALL: f64 = 0.45;
const EYE: Point = Point::new(-0.72, 0.0);

pub fn lesson() -> Lesson {
    let (bump, bump_view) = scene(Shape::Convex, "A bump", Angle::UP);
    let (dent, dent_view) = scene(Shape::Concave, "A dent", Angle::UP.opposite());
    let comparison = move || {
        let (bump, dent) = (bump.read(), dent.read());
        match bump.pixels.iter().zip(&dent.pixels).filter(|(a, b)| a != b).count() {
            0 => "the same in every pixel".into(),
            count => format!("different in {count} pixels"),
        }
    };
    Lesson {
        id: "scenes",
        title: "Two scenes, one image",
        text: &[
            "A bump lit from above is bright at the top. So is a dent lit from below.",
            "Nothing in the image tells them apart. To see a shape, you must guess the light.",
        ],
        pictures: vec![bump_view, dent_view],
        controls: vec![
            view! { <div aria-live="polite">{stat("The two images are", comparison)}</div> }
                .into_any(),
        ],
    }
}

/// A side view with a movable light, and the image that it makes.
fn scene(shape: Shape, name: &'static str, light: Angle) -> (Memo<Image>, AnyView) {
    let light = RwSignal::new(light);
    let image = render_disc(shape, light);
    let lights = [("Lit from above", Angle::UP), ("From below", Angle::UP.opposite())];
    let view = view! {
        <div class="scene">
            <h3>{name}</h3>
            <Stage
                label=format!("{name}, from the side")
                drawing=move || side_view(shape, light.get())
            >
                {pin("quiet", "you", EYE + Point::new(0.0, -0.24))}
            </Stage>
            <div class="seen">{disc(image)}</div>
            {choices(name, &lights, move || light.get(), move |angle| light.set(angle))}
        </div>
    };
    (image, view.into_any())
}

fn side_view(shape: Shape, light: Angle) -> Vec<AnyView> {
    let height = if shape == Shape::Convex { -0.26 } else { 0.26 };
    let surface = |y: f64| Point::new(WALL + height * (1.0 - 4.0 * y * y).max(0.0), y);
    let profile = |from: f64, to: f64| -> Vec<Point> {
        (0..=40).map(|step| surface(from + (to - from) * f64::from(step) / 40.0)).collect()
    };
    let bright = Trial::new(light, Position::TopLeft, shape).angle().unit_vector().1;
    let lamp = Point::new(-0.3, 0.8 * light.unit_vector().1);
    let wall = [profile(-1.0, 1.0), vec![Point::new(1.0, 1.0), Point::new(1.0, -1.0)]].concat();
    let lid = |side: f64| {
        let point = move |x: f64| EYE + Point::new(0.15 * x, 0.09 * side * (1.0 - x * x));
        (-8..=8).map(move |step| point(side * f64::from(step) / 8.0))
    };
    vec![
        polygon("wall", &wall),
        polygon("beam", &[vec![lamp], profile(0.04 * bright, 0.46 * bright)].concat()),
        line("edge", &profile(-1.0, 1.0)),
        line("bold gold", &profile(0.04 * bright, 0.46 * bright)),
        circle("lamp", lamp, 0.12),
        polygon("edge", &lid(1.0).chain(lid(-1.0)).collect::<Vec<_>>()),
        circle("dot", EYE + Point::new(0.03, 0.0), 0.055),
    ]
}
