use std::rc::Rc;

use leptos::prelude::*;
use plot::{COLUMN, Figure, Print, Width};
use strum::IntoEnumIterator;

use super::Canvas;
use super::print::Format;
use crate::widgets::Report;

/// What makes a figure whenever one is needed.
type MakeFigure = Rc<dyn Fn() -> Box<dyn Figure>>;
/// What lays a figure out whenever it is saved.
pub type MakePrint = Rc<dyn Fn() -> Print>;

/// A figure that follows the signals that `figure` reads, with its caption under it.
#[component]
pub fn Plot<F: Figure + 'static>(
    /// Makes the figure.
    figure: impl Fn() -> F + 'static,
    /// If given, buttons save the figure under this name, as SVG, PDF, PNG and TIFF.
    #[prop(optional, into)]
    name: Option<String>,
    /// Makes what is saved, if that is not what is shown.
    #[prop(optional)]
    saved: Option<MakePrint>,
) -> impl IntoView {
    let figure: MakeFigure = Rc::new(move || Box::new(figure()));
    plot(figure, saved, name)
}

fn plot(figure: MakeFigure, saved: Option<MakePrint>, name: Option<String>) -> AnyView {
    let shown = Rc::clone(&figure);
    let saved =
        saved.unwrap_or_else(|| Rc::new(move || Print::new(&shown(), Width::Pixels(COLUMN))));
    let (figure, saved) = (StoredValue::new_local(figure), StoredValue::new_local(saved));
    let canvas = StoredValue::new_local(None::<Canvas>);
    let holder = NodeRef::<leptos::html::Div>::new();
    let (caption, report) = (RwSignal::new(String::new()), Report::default());
    Effect::new(move || {
        let Some(holder) = holder.get() else { return };
        let figure = figure.get_value()();
        caption.set(figure.caption());
        canvas.update_value(|canvas| match canvas {
            Some(canvas) => canvas.replace(figure),
            None => *canvas = Some(Canvas::new(&holder, figure)),
        });
    });
    on_cleanup(move || {
        canvas.try_with_value(|canvas| canvas.as_ref().map(Canvas::remove));
    });

    let button = move |name: String, format: Format| {
        let label = format!("Save {name} as {format}");
        let save = move |_| {
            let print = untrack(|| saved.get_value()());
            wasm_bindgen_futures::spawn_local(format.download(name.clone(), print, report));
        };
        view! { " " <button type="button" class="link" aria-label=label on:click=save>{format.to_string()}</button> }
    };
    let buttons = name.map(|name| {
        let buttons = Format::iter().map(|format| button(name.clone(), format)).collect_view();
        view! { <div class="plot-files">{buttons}</div> }
    });
    view! {
        <div class="plot">
            <div node_ref=holder></div>
            <p class="plot-caption" hidden=move || caption.read().is_empty()>{caption}</p>
            {buttons}
        </div>
    }
    .into_any()
}
