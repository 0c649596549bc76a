//! The paper's Figure 4 for the included observers.

use cohort::Cohort;
use leptos::prelude::*;
use plot::{PAGE, PriorGrid, PriorPlot};
use report::figures::observer_plot;
use report::words::UNKNOWABLE;
use web::widgets::{Pager, choose, note};

use super::links::observer_link;
use crate::figure::figure;
use crate::state::Lab;

const PLOTS_ON_A_PAGE: usize = 16;

pub fn view(lab: Lab) -> AnyView {
    let pager = Pager::new(PLOTS_ON_A_PAGE, move || lab.shown().cohort.included().count());
    let peak = Memo::new(move |_| {
        let cohort = &lab.shown().cohort;
        PriorGrid::peak(
            cohort.included().filter_map(|observer| observer.estimate()).map(PriorPlot::of_prior),
        )
    });
    // One very strong prior would otherwise shrink everybody else's.
    let rim = RwSignal::new(Some(None));
    let rims = [
        (None, "Holds every prior"),
        (Some(2.0), "2× flat"),
        (Some(3.0), "3× flat"),
        (Some(5.0), "5× flat"),
    ];
    let scale = move || rim.get().flatten().unwrap_or_else(|| peak.get());
    let grid = move |cohort: &Cohort, moved: &dyn Fn(usize) -> usize| {
        let own = lab.shown();
        let is_included = |&place: &usize| own.cohort.observers[place].exclusion.is_none();
        let places = pager.of((0..own.cohort.observers.len()).filter(is_included)).map(moved);
        // In the order of their identifiers, a saved page would give away whose each number is.
        let mut places = Vec::from_iter(places);
        places.sort_unstable();
        let plots = places.iter().map(|&at| observer_plot(cohort, &cohort.observers[at])).collect();
        PriorGrid { plots, scale: Some(scale()), ..PriorGrid::default() }
            .graduated(cohort.choices.figures.left)
    };
    let links = move || {
        pager.of(lab.shown().cohort.included()).map(|m| observer_link(lab, &m.id)).collect_view()
    };
    view! {
        <p>"The included participants, all on one scale. A prior that is too large for it is cut off at the rim."</p>
        {choose("rim", "The rim", &rims, rim)}
        {pager.view()}
        {figure(lab, "priors", PAGE, grid)}
        <div class="remarks"><span>"Open:"</span>{links}</div>
        {note(UNKNOWABLE)}
    }
    .into_any()
}
