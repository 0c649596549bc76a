//! The analysis's figures: shown with identifiers, and saved with the numbers that are for sharing.

use std::rc::Rc;

use cohort::Cohort;
use leptos::prelude::*;
use plot::{Captioned, Chart, Figure, Print, Titles};
use report::figures::{Illustration, captioned};
use web::figure::{MakePrint, Plot};

use crate::state::Lab;

/// What `make` draws of the cohort, with buttons that save it as `name`, usually `width` wide. It is
/// also told where an observer of the private cohort has gone in the one that it draws.
pub fn figure<F: Figure + 'static>(
    lab: Lab,
    name: &str,
    width: f64,
    make: impl Fn(&Cohort, &dyn Fn(usize) -> usize) -> F + 'static,
) -> AnyView {
    let make = Rc::new(make);
    let make_shared = Rc::clone(&make);
    let saved: MakePrint = Rc::new(move || {
        let shared = lab.shown().cohort.shared();
        let figure = make_shared(&shared, &|place| shared.place_of(place));
        Print::new(&captioned(&shared, figure), shared.choices.figures.width(width))
    });
    let shown = move || {
        let cohort = &lab.shown().cohort;
        captioned(cohort, make(cohort, &|place| place))
    };
    view! { <Plot figure=shown saved name=name.to_owned() /> }.into_any()
}

/// One of the results' figures under its file's `name`, with the way to reword its titles.
pub fn illustration(lab: Lab, figure: Illustration, name: String) -> AnyView {
    let saved: MakePrint = Rc::new(move || figure.print(&lab.shown().cohort.shared()));
    let is_open = RwSignal::new(false);
    let own = StoredValue::new(name.clone());
    view! {
        <div class="illustration" data-figure=name.clone()>
            <Plot figure=move || drawn(lab, figure) saved name=name.clone() />
            <details class="titles" on:toggle=move |_| is_open.set(true)>
                <summary>"Edit the titles"</summary>
                {move || is_open.get().then(|| untrack(|| title_fields(lab, figure, own)))}
            </details>
        </div>
    }
    .into_any()
}

/// A figure that has just left the results is blank until its view goes too.
fn drawn(lab: Lab, figure: Illustration) -> Captioned {
    let shown = lab.shown();
    match shown.has_figure(figure) {
        true => figure.draw(&shown.cohort),
        false => captioned(&shown.cohort, Chart::default()),
    }
}

type Field = fn(&mut Titles) -> &mut Option<String>;

const FIELDS: [(&str, &str, Field); 3] = [
    ("title-x", "Horizontal axis", |titles| &mut titles.x),
    ("title-y", "Vertical axis", |titles| &mut titles.y),
    ("title-key", "Legend", |titles| &mut titles.key),
];

fn title_fields(lab: Lab, figure: Illustration, name: StoredValue<String>) -> AnyView {
    let present = Memo::new(move |_| Titles::of(&mut drawn(lab, figure)));
    let field = move |(key, label, of): (&'static str, &'static str, Field)| {
        let text = move || of(&mut present.get()).take();
        let on_change = move |event| {
            lab.choose(|choices| {
                let titles = choices.figures.titles.entry(name.get_value()).or_default();
                *of(titles) = Some(event_target_value(&event).trim().into());
            });
        };
        view! {
            <label class="control" hidden=move || text().is_none()>
                <span>{label}</span>
                <input name=key dir="auto" autocomplete="off" on:change=on_change
                    prop:value=move || text().unwrap_or_default() />
            </label>
        }
    };
    let is_usual = move || lab.chosen(|own| !own.figures.titles.contains_key(&*name.read_value()));
    let restore = move |_| lab.choose(|own| _ = own.figures.titles.remove(&*name.read_value()));
    view! {
        <div class="controls">
            {FIELDS.map(field)}
            <p class="quiet" hidden=move || present.get() != Titles::default()>"This figure has no titles."</p>
            <button type="button" data-action="usual-titles" hidden=is_usual on:click=restore>"Use the usual titles"</button>
        </div>
    }
    .into_any()
}
