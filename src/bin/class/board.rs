//! The class's results, to be read from the back of a hall.

use classroom::Summary;
use fit::numbers::direction_in_words;
use leptos::prelude::*;
use leptos::task::spawn_local;
use plot::{ArrowPlot, Figure, Sketch};
use web::dom;
use web::figure::Plot;
use web::widgets::{Binding, checkbox};

use crate::room::Room;

/// The widest that the figure is laid out, in CSS pixels. Past this, its type and lines grow with it.
const LAYOUT_WIDTH: f64 = 440.0;

/// The arrows and their mean. Until there are some to show, nothing here hints at light.
#[component]
pub fn Board(room: Room) -> impl IntoView {
    let pool = room.pool;
    let revealed = Memo::new(move |_| room.is_shown() && !pool.read().0.is_empty());
    let summary =
        Memo::new(move |_| if revealed.get() { pool.read().summary() } else { Summary::default() });
    let mean = move || summary.read().mean.map(|mean| mean.direction);
    let headline = move || match mean() {
        Some(mean) => format!("We expect light from {}", direction_in_words(mean)),
        None if revealed.get() => "Where do we expect light from?".into(),
        None => "Bump or dent?".into(),
    };
    view! {
        <section
            class="board" aria-labelledby="headline"
            data-count=move || pool.read().0.len()
            data-mean-bias-deg=move || mean().map(|mean| mean.bias_deg())
        >
            <h2 id="headline">{headline}</h2>
            <p role="status">{move || format!("{} {}", pool.read().census(), summary.read().remarks)}</p>
            <Show when=move || revealed.get() fallback=move || advice(room.is_live())>
                <Plot figure=move || Projected(plot::ArrowPlot::of_class(&pool.read())) name="class-arrows" />
            </Show>
        </section>
    }
}

fn advice(is_live: bool) -> impl IntoView {
    view! {
        <ol class="advice">
            <li>"Scan the code, or type the address."</li>
            <li>"Keep your head and your phone upright."</li>
            <li>"Say how each marked disc looks to you. There is no wrong answer."</li>
            <li>
                {if is_live { "Keep the page open until it says that you are counted." } else { "At the end, press “Is this for a class?” to get your code." }}
            </li>
        </ol>
    }
}

struct Projected(ArrowPlot);

impl Figure for Projected {
    fn description(&self) -> String {
        self.0.description()
    }

    fn sketch(&self, width: f64) -> Sketch {
        self.0.sketch(width.min(LAYOUT_WIDTH))
    }
}

/// What a teacher can do with any pool. `children` are further buttons.
#[component]
pub fn Controls(room: Room, #[prop(into)] file_stem: String, children: Children) -> impl IntoView {
    let pool = room.pool;
    let shown = Binding::new(move || room.is_shown(), move |shown| spawn_local(room.show(shown)));
    let download = move |_| {
        dom::download(&format!("{file_stem}.csv"), "text/csv", pool.read().to_csv().as_bytes());
    };
    view! {
        <div class="actions">
            {children()}
            <button
                data-action="download-class" disabled=move || pool.read().0.is_empty()
                on:click=download
            >
                "Download"
            </button>
            {checkbox("shown", "Show the arrows".into(), shown)}
            <a href="learn.html">"Show why"</a>
        </div>
    }
}
