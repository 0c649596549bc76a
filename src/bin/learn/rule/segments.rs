use leptos::prelude::*;
use max_depth::{Point, Segment};

use super::scene::{Scene, WINDOW};
use crate::widgets::{Handle, Stage, line, polygon};

/// Ends stay where their handles can be reached, and far enough apart to take hold of each.
const REACH: f64 = 0.95;
const SHORTEST: f64 = 0.3;

pub fn stage(scene: Scene) -> AnyView {
    let Scene { a, b, .. } = scene;
    let free_end = |label: &'static str, segment: RwSignal<Segment>| {
        let aim = move |to: Point| segment.set(segment.get().aimed(to, REACH, SHORTEST));
        view! { <Handle label at=Signal::derive(move || segment.get().free) moved=aim /> }
    };
    let (turn_a, turn_b) = (free_end("Turn the black line", a), free_end("Turn the blue line", b));
    view! {
        <Stage
            label=Signal::derive(move || format!("Two lines: {}", scene.choice()))
            drawing=move || drawing(scene)
        >
            {turn_a}
            <Handle
                label="Move the blue line"
                at=Signal::derive(move || b.get().marked)
                moved=move |to: Point| b.set(b.get().slid(to, REACH))
            />
            {turn_b}
        </Stage>
    }
    .into_any()
}

fn drawing(scene: Scene) -> Vec<AnyView> {
    let (segments, a, b) = (scene.segments.get(), scene.a.get(), scene.b.get());
    let square = |reach: f64| {
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| Point::new(x, y) * reach)
    };
    let mut shapes = vec![polygon("window", &square(WINDOW))];
    shapes.extend(segments.zones(a, b).map(|zone| polygon("tolerance", &zone)));
    shapes.extend(segments.wedges(a, b).map(|wedge| polygon("tolerance blue", &wedge)));
    shapes.extend(pair(a, b));
    shapes
}

pub fn pair(a: Segment, b: Segment) -> Vec<AnyView> {
    vec![line("bold", &[a.marked, a.free]), line("bold blue", &[b.marked, b.free])]
}
