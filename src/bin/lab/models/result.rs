//! What one model found.

use std::rc::Rc;

use analysis::export::ModelFigure;
use analysis::export::model_words::{self, Sheet};
use analysis::{Formula, Frame, ModelError, ModelResult};
use leptos::prelude::*;
use plot::COLUMN;
use web::latest::Latest;
use web::widgets::{alert, note, table};

use crate::figure::numbered_figure;
use crate::state::Lab;

pub fn view(lab: Lab, formula: Memo<Option<Formula>>) -> AnyView {
    let frame = Memo::new(move |_| Some(Frame::of(&lab.cohort.read(), formula.read().as_ref()?)));
    let fitted = Latest::follow(lab.observer_pool, 0, move || frame.get()?.ok());
    let impossible = |cause: String| alert(format!("This model is not possible: {cause}."));
    let content = move || match &*frame.read() {
        None => None,
        Some(Err(ModelError::SessionsUnfitted)) => Some(note("The sessions are being fitted.")),
        Some(Err(error)) => Some(impossible(error.to_string())),
        Some(Ok(_)) => match fitted.failure.get() {
            Some(cause) => Some(impossible(cause)),
            None => fitted.reply.get().map(|model| found(lab, &model)),
        },
    };
    view! { <div class="found" aria-busy=move || fitted.working.get().to_string()>{content}</div> }
        .into_any()
}

fn found(lab: Lab, model: &ModelResult) -> AnyView {
    let cautions =
        model.cautions.iter().map(|text| view! { <p class="warning">{text.clone()}</p> });
    let tables = model_words::sheets(model).into_iter().map(|Sheet { title, heads, rows }| {
        table(&format!("{title}, for {}", model.formula), heads, rows)
    });
    view! {
        <p class="finding" role="status" data-fitted=model.formula.to_string()>{model_words::finding(model)}</p>
        {cautions.collect_view()}
        <div class="figures">{figures(lab, model)}</div>
        {tables.collect_view()}
        {note(model_words::notes(model).join(" "))}
    }
    .into_any()
}

fn figures(lab: Lab, model: &ModelResult) -> Vec<AnyView> {
    let place = lab.cohort.read_untracked().formulas().iter().position(|own| *own == model.formula);
    let shared = Rc::new(model.clone());
    let view = |kind: ModelFigure| {
        let (name, model) = (kind.name(model, place.unwrap_or(0) + 1), Rc::clone(&shared));
        numbered_figure(lab, &name, COLUMN, move |cohort, numbers| {
            kind.draw(cohort, &model.numbered(numbers))
        })
    };
    ModelFigure::of(model).into_iter().map(view).collect()
}

pub fn sheet(Sheet { title, heads, rows }: Sheet) -> AnyView {
    table(title, heads, rows)
}
