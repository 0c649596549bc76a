use experiment::{Angle, Layout, Position, Renderer, Scene, Shape, Stimulus, Trial};
use fit::numbers::{direction_in_words, fixed};
use leptos::prelude::*;
use max_depth::Point;
use web::widgets::Slider;

use crate::widgets::{Lesson, Stage, circle, disc, line, pin, ring_handle, stat};

/// The scene is painted afresh at each step of a drag, so it is no larger than it must be.
const SCENE_PIXELS: f64 = 480.0;
const ORBIT: f64 = 0.88;
/// The length of the scene's pull, which is the unit of the prior's.
const UNIT: f64 = 0.32;
/// The disc is bright at the top, and the prior points there too.
const BUMP: Trial = Trial::new(Angle::UP, Position::TopLeft, Shape::Convex);

pub fn lesson() -> Lesson {
    let (light, weight) = (RwSignal::new(Angle::from_degrees(20.0)), RwSignal::new(0.7));
    let scene = Scene { directness: 0.8, ..Scene::default() };
    let stimulus = Stimulus { scene: Some(scene), layout: Layout::One, ..Stimulus::default() };
    let renderer = Renderer::new(&stimulus, SCENE_PIXELS / stimulus.extent_deg());
    let image = Memo::new(move |_| renderer.trial(&Trial { scene: Some(light.get()), ..BUMP }));

    let prior = move || Point::polar(UNIT * weight.get(), BUMP.light.degrees());
    let sum = move || prior() + Point::polar(UNIT, light.get().degrees());
    let assumed = move || match sum() {
        sum if sum.length() < 1e-3 => "nowhere: the two cancel".into(),
        sum => direction_in_words(Angle::of_vector(sum.x, sum.y)),
    };
    let bet = move || match sum().y {
        ..-1e-3 => "a dent".into(),
        1e-3.. => "a bump".into(),
        _ => "a toss-up".into(),
    };
    let pulls = view! {
        <Stage
            label="The prior’s pull and the scene’s, laid end to end, and their sum"
            drawing=move || drawing(prior(), sum())
        >
            {move || labels(prior(), sum())}
            {ring_handle("Scene’s light", light, ORBIT, view! { <i class="sun"></i> }.into_any())}
        </Stage>
    };
    let slider = view! {
        <Slider label="The prior’s weight" value=weight range=(0.2, 1.5, 0.1)
            shown=move || fixed(weight.get(), 1) + " × the scene’s" />
    };
    Lesson {
        id: "compete",
        title: "Weighing the prior",
        text: &[
            "Stand some things round the disc, and their shadows say where the light is. In the \
             model, the scene (gold) and the prior (blue) each pull, and the light is assumed along their sum. Drag \
             the scene’s light to the bottom: with a weak prior, the bump turns into a dent.",
            "How far the scene turns the answers gives the prior’s *weight*: its pull, with the \
             scene’s as the unit. Noise blurs both pulls alike, so σ need not be known. But someone \
             who attends less to the scene will seem to have a stronger prior.",
        ],
        pictures: vec![
            view! { <div class="among" role="img" aria-label="A disc among lit balls and blocks">{disc(image)}</div> }
                .into_any(),
            pulls.into_any(),
        ],
        controls: vec![slider.into_any(), stat("Assumed light", assumed), stat("The disc is seen as", bet)],
    }
}

fn drawing(prior: Point, sum: Point) -> Vec<AnyView> {
    vec![
        circle("guide dashed", Point::ORIGIN, ORBIT),
        line("bold blue", &[Point::ORIGIN, prior]),
        line("bold gold", &[prior, sum]),
        line("edge dashed", &[Point::ORIGIN, sum]),
        circle("dot", sum, 0.03),
    ]
}

/// Each beside its line, on the side away from the other.
fn labels(prior: Point, sum: Point) -> [AnyView; 2] {
    let aside = Point::new(0.2_f64.copysign(sum.x), 0.0);
    [pin("blue", "prior", prior * 0.5 - aside), pin("", "sum", sum + aside)]
}
