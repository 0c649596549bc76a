use leptos::prelude::*;
use max_depth::{Point, Section};

use super::scene::Scene;
use crate::widgets::{Handle, Stage, choices, line, polygon};

pub fn stage(scene: Scene) -> AnyView {
    let geon = scene.geon;
    let sections = [("Round", Section::Curved), ("Square", Section::Straight)];
    let choose = move |section| geon.write().section = section;
    view! {
        <Stage
            label=Signal::derive(move || format!("A solid shape: {}", scene.choice()))
            drawing=move || drawing(scene)
        >
            <Handle
                label="Bend"
                at=Signal::derive(move || geon.get().axis(1.0))
                moved=move |to: Point| geon.set(geon.get().bent_towards(to))
            />
            <Handle
                label="Taper"
                at=Signal::derive(move || geon.get().surface(0.0, 0.0))
                moved=move |to: Point| geon.set(geon.get().tapered_towards(to))
                stepped=|at, presses| at + presses * 0.005
            />
            {choices("Cross-section", &sections, move || geon.get().section, choose)}
        </Stage>
    }
    .into_any()
}

fn drawing(scene: Scene) -> Vec<AnyView> {
    let geon = scene.geon.get();
    let axis: Vec<Point> = (0..=20).map(|step| geon.axis(f64::from(step) / 20.0)).collect();
    let mut shapes: Vec<AnyView> = geon.faces().iter().map(|face| polygon("face", face)).collect();
    shapes.extend(scene.geons.get().zones().map(|zone| polygon("tolerance", &zone)));
    shapes.push(line("edge blue dashed", &axis));
    shapes
}
