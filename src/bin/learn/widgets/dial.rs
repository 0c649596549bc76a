use experiment::{Angle, Shape};
use fit::Prior;
use fit::numbers::direction_in_words;
use leptos::prelude::*;
use max_depth::Point;

use super::{Handle, Stage, choices, circle, disc, line, pin, polygon, render_disc, ring_handle};

const FLAT_RADIUS: f64 = 0.32;
const RING_RADIUS: f64 = 0.84;
/// How far the prior can be pulled, and its von Mises κ there.
const MAX_PULL: f64 = 0.6;
const MAX_KAPPA: f64 = 1.2;

/// A light prior to pull into shape, and a disc to carry round it.
#[derive(Clone, Copy)]
pub struct PriorDial {
    pull: RwSignal<Point>,
    /// The direction of the disc's bright side.
    pub bright: RwSignal<Angle>,
    /// Resolved to whole degrees, like `bright`.
    pub prior: Memo<Prior>,
}

impl PriorDial {
    pub fn new() -> Self {
        let pull = RwSignal::new(typical());
        let prior = Memo::new(move |_| {
            let Point { x, y } = pull.get();
            Prior::von_mises(Angle::of_vector(x, y), MAX_KAPPA * pull.get().length() / MAX_PULL)
        });
        Self { pull, bright: RwSignal::new(Angle::from_degrees(50.0)), prior }
    }

    pub fn presets(self) -> AnyView {
        let options =
            [("Typical", typical()), ("Upside down", typical() * -1.0), ("Flat", Point::ORIGIN)];
        choices("Priors", &options, move || self.pull.get(), move |pull| self.pull.set(pull))
    }

    /// The prior alone.
    pub fn bare(self) -> AnyView {
        let compass = [("above", 90.0), ("left", 180.0), ("below", 270.0), ("right", 0.0)];
        let label = |(name, degrees)| pin("compass", name, Point::polar(RING_RADIUS, degrees));
        self.stage(Vec::new, compass.map(label).into_any())
    }

    /// The prior, with the disc and the two lights that could have made it.
    pub fn view(self) -> AnyView {
        let bright = self.bright;
        let labels = move || {
            // Beside the ray, where neither the disc nor the spoke can cover them.
            let beside = |angle: Angle| Point::new(0.6, -0.19).turned(angle.degrees());
            let (bump, dent) = (beside(bright.get()), beside(bright.get().opposite()));
            [pin("blue", "bump", bump), pin("orange", "dent", dent)]
        };
        let face = disc(render_disc(Shape::Convex, bright));
        let disc = ring_handle("Disc", bright, RING_RADIUS, face);
        self.stage(move || self.bars(), (labels, disc).into_any())
    }

    /// How many times likelier light from `angle` is than it would be under a flat prior.
    pub fn height(self, angle: Angle) -> f64 {
        let prior = self.prior.read();
        prior.masses().len() as f64 * prior.log_mass(angle).exp()
    }

    fn stage(
        self,
        shapes: impl Fn() -> Vec<AnyView> + Send + Sync + 'static,
        over: AnyView,
    ) -> AnyView {
        let Self { pull, prior, .. } = self;
        let pulled = move |to: Point| pull.set(to * (MAX_PULL / to.length().max(MAX_PULL)));
        let described = Signal::derive(move || match prior.read().mean_vector() {
            (_, ..0.005) => "A flat prior".into(),
            (direction, _) => {
                format!("A prior that favours light from {}", direction_in_words(direction))
            }
        });
        view! {
            <Stage label=described drawing=move || (self.drawing(), shapes())>
                {over}
                <Handle label="Prior" at=pull moved=pulled place=described />
            </Stage>
        }
        .into_any()
    }

    fn edge(self, angle: Angle) -> Point {
        Point::polar(FLAT_RADIUS * self.height(angle), angle.degrees())
    }

    fn drawing(self) -> Vec<AnyView> {
        vec![
            circle("guide", Point::ORIGIN, RING_RADIUS),
            polygon("prior", &Vec::from_iter(Angle::grid(90).map(|angle| self.edge(angle)))),
            circle("guide dashed", Point::ORIGIN, FLAT_RADIUS),
            line("edge dashed", &[Point::ORIGIN, self.pull.get()]),
            circle("dot", Point::ORIGIN, 0.025),
        ]
    }

    fn bars(self) -> Vec<AnyView> {
        let (bump, dent) = (self.bright.get(), self.bright.get().opposite());
        vec![
            line("thin blue", &[Point::ORIGIN, Point::polar(RING_RADIUS, bump.degrees())]),
            line("thin orange", &[Point::ORIGIN, Point::polar(RING_RADIUS, dent.degrees())]),
            line("bold blue", &[Point::ORIGIN, self.edge(bump)]),
            line("bold orange", &[Point::ORIGIN, self.edge(dent)]),
        ]
    }
}

fn typical() -> Point {
    Point::polar(0.36, Angle::from_bias(20.0).degrees())
}
