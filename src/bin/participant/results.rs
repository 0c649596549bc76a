//! The `results` binary, which loads after the first answer, or at once for a study with a scene.
//!
//! Only the trial file and plain numbers cross to it, so it may come from a newer release.

use std::cell::RefCell;

use experiment::{Angle, Event, PAIRS, Part, Presentation, Run, Scenery, Shape};
use js_sys::{Array, Float64Array, Promise};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::Element;

use crate::module::Module;
use crate::view::{self, View};

/// The `data-action` that asks for the result.
pub const DRAW: &str = "partial-result";

#[wasm_bindgen]
extern "C" {
    /// The exports of `src/bin/results`, where they are documented.
    #[derive(Clone)]
    pub type Results;

    #[wasm_bindgen(method)]
    fn show(
        this: &Results,
        parent: &Element,
        trials: &str,
        study: &str,
        class: &str,
        secret: &str,
    ) -> Promise;

    #[wasm_bindgen(method)]
    fn example_says_convex(
        this: &Results,
        angle_deg: f64,
        seed: u32,
        scene_deg: Option<f64>,
    ) -> bool;

    #[wasm_bindgen(method)]
    fn suggest(
        this: &Results,
        angles_deg: &[f64],
        convex: &[u8],
        angles: u32,
        seed: u32,
        target_deg: Option<f64>,
        scenes_deg: &[f64],
        lights_deg: &[f64],
    ) -> Promise;

    #[wasm_bindgen(method, js_name = scene)]
    fn paint_scene(
        this: &Results,
        part: usize,
        side: usize,
        directness: f64,
        surround: f64,
        gamma: Option<f64>,
        lights_deg: &[f64],
    ) -> Promise;

    #[wasm_bindgen(method, js_name = baseline)]
    fn fit_baseline(
        this: &Results,
        angles_deg: &[f64],
        convex: &[u8],
        scenes_deg: &[f64],
    ) -> Promise;
}

impl Results {
    /// What the simulated observer answers. The same `seed` gives the same noise.
    pub fn example_answer(&self, shown: &Presentation, seed: u32) -> Shape {
        if shown.side_view {
            return shown.trial.shape;
        }
        let (angle, scene) = (shown.trial.angle(), shown.trial.scene);
        let convex = self.example_says_convex(angle.into(), seed, scene.map(f64::from));
        if convex { Shape::Convex } else { Shape::Concave }
    }
}

thread_local! {
    /// The latest suggestion that has come back for each session and part.
    static SUGGESTIONS: RefCell<Vec<((u32, usize), Event)>> = RefCell::default();
}

/// The module, unless it cannot be had.
pub async fn load() -> Option<Results> {
    Module::Results.load().await.map(JsCast::unchecked_into)
}

/// Fills the screen's `.result` with that of `trials`, and says whether it has been seen. Without
/// a `secret` it has no code for a class.
pub async fn draw(view: &View, trials: &str, study: &str, [class, secret]: [&str; 2]) -> bool {
    let holder = view::find("#screen .result");
    holder.set_text_content(None);
    view.say(&holder, "result.working", &[]);
    let shown = match load().await {
        Some(results) => results.show(&holder, trials, study, class, secret).await.is_ok(),
        None => false,
    };
    if !shown {
        holder.set_text_content(None);
        view.say(&holder, "result.unavailable", &[]);
        view.button(&dom::append(&holder, "div", "actions", ""), "", DRAW, "result.retry");
    }
    if holder.is_connected() {
        view::name_screen("results");
    }
    shown && holder.is_connected()
}

/// A session's answers in one part, as plain numbers.
#[derive(Default)]
pub struct Outcomes {
    angles_deg: Vec<f64>,
    convex: Vec<u8>,
    /// Empty without a scene.
    scenes_deg: Vec<f64>,
}

impl Outcomes {
    pub fn of(run: &Run, part: usize) -> Self {
        let mut all = Self::default();
        for (scene, angle, shape) in run.outcomes(part) {
            all.angles_deg.push(angle.degrees());
            all.convex.push((shape == Shape::Convex).into());
            scene.inspect(|light| all.scenes_deg.push(light.degrees()));
        }
        all
    }
}

/// The measurement of a baseline, unless the code that fits it cannot be had.
pub async fn baseline(Outcomes { angles_deg, convex, scenes_deg }: Outcomes) -> Option<Event> {
    let bias_deg = load().await?.fit_baseline(&angles_deg, &convex, &scenes_deg).await.ok()?;
    Some(Event::BaselineMeasured(bias_deg.as_f64()))
}

/// The grey levels of a part's scene under each of its lights, unless the code that paints them
/// cannot be had. Only the first call for a `scenery` takes any time.
pub async fn scene(part: usize, scenery: Scenery, lights_deg: &[f64]) -> Option<Array> {
    let Scenery { side, directness, surround, gamma } = scenery;
    let pictures = load().await?.paint_scene(part, side, directness, surround, gamma, lights_deg);
    pictures.await.ok().map(JsCast::unchecked_into)
}

/// The directions of the light in the scene of `part`, if it has one.
pub fn lights_deg(part: &Part) -> Vec<f64> {
    part.stimulus.scene_lights().into_iter().map(f64::from).collect()
}

/// Has the worker choose the next angles of an adaptive part, while trials go on.
pub fn ask_for_plan(run: &Run, part: usize) {
    // The download must not start before the first answer.
    if !Module::Results.is_asked_for() {
        return;
    }
    let Outcomes { angles_deg, convex, scenes_deg } = Outcomes::of(run, part);
    let lights_deg = lights_deg(run.part());
    let (purpose, seed) = ((run.session(), part), run.header().seed);
    let angles = run.part().angles.planning_grid();
    let target_deg = run.part().adaptive.and_then(|adaptive| adaptive.target_deg);
    wasm_bindgen_futures::spawn_local(async move {
        let Some(results) = load().await else { return };
        let next = results.suggest(
            &angles_deg,
            &convex,
            angles,
            seed,
            target_deg,
            &scenes_deg,
            &lights_deg,
        );
        let Ok(degrees) = next.await else { return };
        let plan = plan(&degrees.unchecked_into::<Float64Array>().to_vec());
        take_suggestion(purpose);
        SUGGESTIONS.with_borrow_mut(|suggestions| suggestions.push((purpose, plan)));
    });
}

/// What a suggestion says: nothing more, or the axes, and after them any lights of the scene.
fn plan(degrees: &[f64]) -> Event {
    let directions = |list: &[f64; PAIRS]| list.map(Angle::from);
    match degrees.as_chunks().0 {
        [] => Event::Converged,
        [axes] => Event::Planned(Some(directions(axes))),
        [axes, lights, ..] => Event::PlannedInScene(directions(axes), directions(lights)),
    }
}

/// The latest suggestion for the next trial's part. No trial waits for one: without it, angles are
/// spread evenly.
pub fn take_plan(run: &Run) -> Event {
    let suggestion = run.part_index().and_then(|part| take_suggestion((run.session(), part)));
    suggestion.unwrap_or(Event::Planned(None))
}

fn take_suggestion(purpose: (u32, usize)) -> Option<Event> {
    SUGGESTIONS.with_borrow_mut(|suggestions| {
        let place = suggestions.iter().position(|(made_for, _)| *made_for == purpose)?;
        Some(suggestions.remove(place).1)
    })
}
