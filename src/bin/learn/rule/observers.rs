use fit::numbers::fixed;
use leptos::prelude::*;
use max_depth::examples::chain;
use max_depth::{Point, Priors, Reading, Space, triangle};
use web::widgets::Slider;

use super::verdicts::winner;
use crate::widgets::{Handle, Lesson, Stage, bar, choices, circle, pin, polygon, stat};

const NAMES: [&str; 3] = ["generic", "parallel", "collinear"];
const INKS: [&str; 3] = ["orange", "green", "blue"];
const REGIONS: [&str; 3] = ["region orange", "region green", "region blue"];
/// The image whose decision regions are shown.
const COLLINEAR: usize = 2;
/// The true priors of a made-up world.
const TRUTH: [f64; 3] = [0.25, 0.62, 0.13];
const CONTOURS_BITS: [f64; 3] = [1.5, 1.3, 1.1];

/// The triangle's size and centre on its stage.
const SCALE: f64 = 1.08;
const CENTRE: Point = Point::new(0.0, -0.24);

fn on_stage(point: Point) -> Point {
    CENTRE + point * SCALE
}

fn outline(class: &'static str, points: Vec<Point>) -> AnyView {
    polygon(class, &points.into_iter().map(on_stage).collect::<Vec<_>>())
}

/// Where the observer stands. A named place is followed as ε moves it.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Equal,
    ByArea,
    True,
    Dragged(Point),
}

impl Place {
    const NAMED: [(&str, Self); 3] =
        [("Equal", Self::Equal), ("By area", Self::ByArea), ("True", Self::True)];

    fn priors(self, space: &Space) -> Priors {
        match self {
            Self::Equal => Priors::equal(space),
            Self::ByArea => Priors::by_area(space),
            Self::True => Priors::custom(space, TRUTH.into()).expect("there are three"),
            Self::Dragged(to) => triangle::priors((to - CENTRE) * (1.0 / SCALE)),
        }
    }

    fn point(self, space: &Space) -> Point {
        on_stage(triangle::point(&self.priors(space)))
    }
}

pub fn lesson() -> Lesson {
    let epsilon = RwSignal::new(0.4);
    let space = Memo::new(move |_| chain(&NAMES, epsilon.get()).expect("ε is in range"));
    let place = RwSignal::new(Place::Equal);
    let priors = Memo::new(move |_| place.get().priors(&space.read()));
    let choice = move || {
        let posterior = space.read().posterior(COLLINEAR, &priors.read(), Reading::Cell);
        winner(&space.read(), &posterior.expect("all three can make this image"))
    };
    let drag = move |to: Point| place.set(Place::Dragged(to));
    let contours = StoredValue::new(CONTOURS_BITS.map(triangle::entropy_contour));
    let picture = view! {
        <Stage
            label="A triangle of priors, in three regions that meet at the priors by area"
            drawing=move || drawing(&space.read(), contours.get_value())
        >
            {move || labels(&space.read())}
            <Handle
                label="Observer"
                at=Signal::derive(move || place.get().point(&space.read()))
                moved=drag
            />
        </Stage>
    };
    let bars = move || [0, 1, 2].map(|i| bar(NAMES[i], priors.read().masses()[i], INKS[i]));
    let controls = view! {
        <div class="stats" aria-live="polite">
            {stat("This observer says", choice)}
            {stat("Entropy", move || fixed(priors.read().entropy_bits(), 2) + " bits")}
        </div>
        <div class="abreast">{bars}</div>
        {choices("Named priors", &Place::NAMED, move || place.get(), move |named| place.set(named))}
        <Slider
            label="Chance of an accident ε"
            value=epsilon
            range=(0.05, 0.7, 0.01)
            shown=move || fixed(epsilon.get(), 2)
        />
    };
    Lesson {
        id: "observers",
        title: "Every observer is a point",
        text: &[
            "Observers can hold different priors. Drag the ring: the nearer a corner, the more \
             common this observer thinks that case is. The colour under it is their bet on two \
             lines that look collinear.",
            "Everyone inside the thick outline always agrees with the rule. “True” marks how \
             common the cases really are in a made-up world. Lower ε, and the outline takes it in.",
            "An observer in the middle is as unsure as can be, and one in a corner is certain. \
             *Entropy* measures that doubt, in bits. It is the same all along a dotted ring.",
        ],
        pictures: vec![picture.into_any()],
        controls: vec![controls.into_any()],
    }
}

fn drawing(space: &Space, contours: [Vec<Point>; 3]) -> Vec<AnyView> {
    let region = |node| outline(REGIONS[node], triangle::decision_region(space, COLLINEAR, node));
    let mut shapes: Vec<AnyView> = space.nodes().map(region).collect();
    shapes.extend(contours.map(|contour| outline("contour", contour)));
    shapes.push(outline("edge blue", triangle::rule_region(space)));
    let dot = |(_, place): (_, Place)| circle("dot", place.point(space), 0.02);
    shapes.extend(Place::NAMED.map(dot));
    shapes
}

fn labels(space: &Space) -> Vec<AnyView> {
    let offsets = [Point::new(0.0, 0.08), Point::new(0.17, -0.09), Point::new(-0.17, -0.09)];
    let corner = |i: usize| pin(INKS[i], NAMES[i], on_stage(triangle::CORNERS[i]) + offsets[i]);
    let point = |(name, place): (_, Place)| pin("below", name, place.point(space));
    space.nodes().map(corner).chain(Place::NAMED.map(point)).collect()
}
