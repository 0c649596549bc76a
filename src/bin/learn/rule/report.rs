//! What the rule and Bayes make of one's own space.

use leptos::prelude::*;
use max_depth::{Priors, Report, Row, SpaceFile};
use web::widgets::{note, table};

use super::lattice::lattice;
use crate::widgets::with_terms;

/// The most rows in the table.
const MAX_ROWS: usize = 12;

const TERMS: [&str; 6] = [
    "An interpretation’s *support* is the set of images that it can make. A special case’s support \
     lies inside its parent’s: the two are *nested*. The *least support* is that of the rule’s choice.",
    "Images that fit just the same interpretations form a *cell*. Above, Bayes is told only the \
     cell, which is all that the rule goes by. The table also gives the posterior for an observer \
     who knows less (that the image is in the least support) or more (the image itself).",
    "The *likelihood ratio* says how many times more often the rule’s choice makes an image in its \
     support than the top interpretation does. It is roughly 1/ε, multiplied by itself once for \
     each step of depth d: ε^−d.",
    "*The theorem* promises that the rule agrees with Bayes. It needs equal priors, and one of two \
     things. Either the cell is the whole of the least support, or all interpretations weigh the \
     images that they share in the same proportions (they have one *base measure*).",
    "Supports are *disjoint* if they share no image, and *cross* if they share only some.",
    "They are *closed under intersection* if every overlap is itself some interpretation’s support. \
     Then, unless two are the same, the rule has an answer for every image that can occur.",
];

pub fn refusal(reason: impl ToString) -> AnyView {
    view! { <p class="notice">"Cannot evaluate this: "{reason.to_string()}"."</p> }.into_any()
}

/// The two choices, and the diagram.
pub fn outcome(file: &SpaceFile, image: usize) -> AnyView {
    let headlines = with_report(file, image, |report| report.headlines().join(" "));
    view! {
        <p class="headline">{headlines}</p>
        <div class="scroll" role="region" aria-label="Diagram" tabindex="0">
            {lattice(&file.space, image.into(), None)}
        </div>
        {file.rescaled.then(|| view! { <p>"Rounded probabilities were scaled to sum to 1."</p> })}
        {(!file.description.is_empty()).then(|| view! { <p>{file.description.clone()}</p> })}
    }
    .into_any()
}

/// The figures behind the choices, under the words that they need.
pub fn working(file: &SpaceFile, image: usize) -> AnyView {
    let (rows, remarks) = with_report(file, image, |report| (report.rows(), report.remarks()));
    let remarks = remarks.into_iter().map(|remark| view! { <li>{remark}</li> });
    view! {
        <div class="terms">{TERMS.map(|term| view! { <p>{with_terms(term)}</p> })}</div>
        <div>{posteriors(rows)} <ul>{remarks.collect_view()}</ul></div>
    }
    .into_any()
}

fn with_report<T>(file: &SpaceFile, image: usize, read: impl FnOnce(Report) -> T) -> T {
    let priors = file.priors.clone().unwrap_or_else(|| Priors::equal(&file.space));
    read(Report::new(&file.space, &priors, image))
}

fn posteriors(rows: Vec<Row>) -> Option<AnyView> {
    let caption = match rows.len() {
        0 => return None,
        1..=MAX_ROWS => "Posteriors of the interpretations that fit".into(),
        count => format!("Posteriors of the best {MAX_ROWS} of the {count} that fit"),
    };
    let cells = |Row { name, figures }| [name].into_iter().chain(figures).collect();
    let heads = ["Name"].into_iter().chain(Row::HEADINGS).map(String::from).collect();
    let rows = rows.into_iter().take(MAX_ROWS).map(cells).collect();
    Some((note(caption), table("Posteriors", heads, rows)).into_any())
}
