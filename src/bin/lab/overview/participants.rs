//! The table of everybody's fits.

use std::cmp::Ordering;

use cohort::{Cohort, Observer};
use leptos::prelude::*;
use report::Sheet;
use web::widgets::{Pager, each, scrolling, text_field};

use super::links::observer_link;
use crate::exclusion::{inclusion, reason_fields};
use crate::state::Lab;

const ROWS_ON_A_PAGE: usize = 25;

/// What each of the table's columns is sorted by. Observers come in order of name, and the sort is
/// stable.
const KEYS: [fn(usize, &Observer) -> Option<f64>; 8] = [
    |place, _| Some(place as f64),
    |_, observer| Some(observer.assessment.measures.answers.trials.into()),
    |_, observer| Some(observer.estimate()?.headline().bias_deg),
    |_, observer| observer.estimate()?.headline().margin_deg(),
    |_, observer| Some(observer.estimate()?.mean_vector_length),
    |_, observer| Some(observer.estimate()?.concavity),
    |_, observer| observer.estimate().and_then(|fit| fit.lambda.or(fit.lapse)),
    |_, observer| Some(-(observer.flags.len() as f64 + f64::from(observer.estimate().is_none()))),
];

/// The last column.
const NOTES: usize = KEYS.len() - 1;

#[derive(Clone, Copy, Default)]
struct Sort {
    column: usize,
    descending: bool,
}

impl Sort {
    /// The places of the observers whose names hold `sought`, in order. Those with no value go last.
    fn order(self, cohort: &Cohort, sought: &str) -> Vec<usize> {
        let sought = sought.trim().to_lowercase();
        let found = cohort.observers.iter().enumerate();
        let found = found.filter(|(_, observer)| observer.id.to_lowercase().contains(&sought));
        let mut keyed: Vec<_> =
            found.map(|(at, observer)| (at, KEYS[self.column](at, observer))).collect();
        keyed.sort_by(|(_, a), (_, b)| self.compare(*a, *b));
        keyed.into_iter().map(|(place, _)| place).collect()
    }

    fn compare(self, a: Option<f64>, b: Option<f64>) -> Ordering {
        match (a, b) {
            (Some(a), Some(b)) if self.descending => b.total_cmp(&a),
            (Some(a), Some(b)) => a.total_cmp(&b),
            _ => a.is_none().cmp(&b.is_none()),
        }
    }
}

pub fn view(lab: Lab) -> AnyView {
    let sort = RwSignal::new(Sort::default());
    let sought = RwSignal::new(String::new());
    let order = Memo::new(move |_| sort.get().order(&lab.shown().cohort, &sought.read()));
    let pager = Pager::new(ROWS_ON_A_PAGE, move || order.read().len());
    let head = move |column: usize| {
        let direction = move || {
            let sort = Some(sort.get()).filter(|sort| sort.column == column)?;
            Some(if sort.descending { "descending" } else { "ascending" })
        };
        let title = move || Sheet::heads_of_fits(&lab.shown().cohort)[column];
        let on_click = move |_| {
            sort.update(|s| *s = Sort { column, descending: s.column == column && !s.descending });
            pager.rewind();
        };
        view! {
            <th scope="col" aria-sort=direction>
                <button type="button" on:click=on_click>{title}</button>
            </th>
        }
    };
    // Rows outlast new fits, so that a reason can be typed while the checks finish.
    let ids = move || {
        let shown = lab.shown();
        let observers = pager.of(order.get()).filter_map(|place| shown.cohort.observers.get(place));
        Vec::from_iter(observers.map(|observer| observer.id.clone()))
    };
    let rows = each(ids, move |id| row(lab, id));
    let heads = (0..KEYS.len()).map(head).collect_view();
    let content = view! {
        <thead><tr><th scope="col">"Include"</th>{heads}</tr></thead>
        <tbody>{rows}</tbody>
    };
    view! {
        <div class="controls">{text_field("find", "Find a participant", sought)}</div>
        <div class="people">{scrolling("Participants", content.into_any())}</div>
        {pager.view()}
    }
    .into_any()
}

fn row(lab: Lab, label: String) -> AnyView {
    let id = StoredValue::new(label.clone());
    // The row shows an exclusion by its own controls, so the cells do not.
    let cells = Memo::new(move |_| {
        let mut observer = lab.shown().observer(&id.read_value())?.clone();
        observer.exclusion = None;
        Some(Sheet::row_of_fit(&observer))
    });
    let cell = move |column: usize| move || cells.read().as_ref().map(|own| own[column].clone());
    let included = inclusion(lab, id);
    view! {
        <tr class:excluded=move || !included.get.get()>
            <td>
                <input type="checkbox" aria-label=format!("Include {label}") prop:checked=included.get
                    on:change=move |event| included.set.run(event_target_checked(&event)) />
            </td>
            <th scope="row" class="name">{observer_link(lab, &label)}</th>
            {(1..NOTES).map(|column| view! { <td>{cell(column)}</td> }).collect_view()}
            <td class="prose"><span class="warning">{cell(NOTES)}</span>" "{reason_fields(lab, id)}</td>
        </tr>
    }
    .into_any()
}
