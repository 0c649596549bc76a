//! The `results` binary, which loads after the first answer.
//!
//! Only the trial file and plain numbers cross to it, so it may come from a newer release.

use std::cell::RefCell;

use experiment::{Angle, Event, Presentation, Run, Shape};
use js_sys::{Float64Array, Object, Promise};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::Element;

use crate::view::{self, View};

/// The `data-action` that asks for the result.
pub const DRAW: &str = "partial-result";

#[wasm_bindgen]
extern "C" {
    /// The exports of `src/bin/results`, where they are documented.
    #[derive(Clone)]
    pub type Results;

    /// `www/lazy.js` defines it.
    #[wasm_bindgen(js_name = loadModule)]
    fn load_module(name: &str) -> Promise;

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
    fn example_says_convex(this: &Results, angle_deg: f64, seed: u32) -> bool;

    pub type Archive;

    #[wasm_bindgen(method, catch)]
    pub fn archive(this: &Results) -> Result<Archive, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub fn add(this: &Archive, name: &str, file: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch)]
    pub fn save(this: &Archive, name: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method)]
    fn suggest(
        this: &Results,
        angles_deg: &[f64],
        convex: &[u8],
        angles: u32,
        seed: u32,
        target_deg: Option<f64>,
    ) -> Promise;

    #[wasm_bindgen(method, js_name = baseline)]
    fn fit_baseline(this: &Results, angles_deg: &[f64], convex: &[u8]) -> Promise;
}

impl Results {
    /// What the simulated observer answers. The same `seed` gives the same noise.
    pub fn example_answer(&self, shown: &Presentation, seed: u32) -> Shape {
        if shown.side_view {
            return shown.trial.shape;
        }
        let convex = self.example_says_convex(shown.trial.angle().into(), seed);
        if convex { Shape::Convex } else { Shape::Concave }
    }
}

thread_local! {
    static LOADING: RefCell<Option<Promise>> = RefCell::default();
    /// The latest suggestion that has come back for each session and part.
    static SUGGESTIONS: RefCell<Vec<((u32, usize), Event)>> = RefCell::default();
}

/// Starts the download, unless it is under way or done.
pub fn preload() {
    if LOADING.with_borrow(Option::is_none) {
        let attempt = attempt();
        wasm_bindgen_futures::spawn_local(async { drop(attempt.await) });
    }
}

/// Joins the download, or starts it. One that fails is forgotten, so the next call tries again.
fn attempt() -> impl Future<Output = Option<Results>> {
    let start = || load_module("results");
    let loading = LOADING.with_borrow_mut(|loading| loading.get_or_insert_with(start).clone());
    async move {
        let loaded = loading.clone().await.ok();
        LOADING.with_borrow_mut(|known| {
            known.take_if(|known| loaded.is_none() && Object::is(known, &loading))
        });
        loaded.map(JsCast::unchecked_into)
    }
}

/// The module. After a failed download, this tries once more.
pub async fn load() -> Option<Results> {
    match attempt().await {
        None => attempt().await,
        loaded => loaded,
    }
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
pub struct Outcomes {
    angles_deg: Vec<f64>,
    convex: Vec<u8>,
}

impl Outcomes {
    pub fn of(run: &Run, part: usize) -> Self {
        let plain =
            |(angle, shape): (Angle, _)| (angle.degrees(), u8::from(shape == Shape::Convex));
        let (angles_deg, convex) = run.outcomes(part).map(plain).unzip();
        Self { angles_deg, convex }
    }
}

/// The measurement of a baseline, unless the code that fits it cannot be had.
pub async fn baseline(Outcomes { angles_deg, convex }: Outcomes) -> Option<Event> {
    let bias_deg = load().await?.fit_baseline(&angles_deg, &convex).await.ok()?;
    Some(Event::BaselineMeasured(bias_deg.as_f64()))
}

/// Has the worker choose the next angles of an adaptive part, while trials go on.
pub fn ask_for_plan(run: &Run, part: usize) {
    // The download must not start before the first answer.
    if LOADING.with_borrow(Option::is_none) {
        return;
    }
    let Outcomes { angles_deg, convex } = Outcomes::of(run, part);
    let (purpose, seed) = ((run.session(), part), run.header().seed);
    let angles = run.part().angles.planning_grid();
    let target_deg = run.part().adaptive.and_then(|adaptive| adaptive.target_deg);
    wasm_bindgen_futures::spawn_local(async move {
        let Some(results) = load().await else { return };
        let Ok(axes) = results.suggest(&angles_deg, &convex, angles, seed, target_deg).await else {
            return;
        };
        let axes: Option<[f64; _]> = axes.unchecked_into::<Float64Array>().to_vec().try_into().ok();
        let plan =
            axes.map_or(Event::Converged, |axes| Event::Planned(Some(axes.map(Angle::from))));
        take_suggestion(purpose);
        SUGGESTIONS.with_borrow_mut(|suggestions| suggestions.push((purpose, plan)));
    });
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
