//! The paper's Figure 4 for the included observers.

use leptos::prelude::*;
use lightprior::export::{member_plot, noted};
use lightprior::plot::{PAGE, PriorGrid, PriorPlot};
use lightprior::web::figure::Plot;

use super::observer_link;
use crate::state::Lab;
use crate::widgets::{Pager, note};
use crate::words::UNKNOWABLE;

const PLOTS_ON_A_PAGE: usize = 16;

pub fn view(lab: Lab) -> AnyView {
    let pager = Pager::new(PLOTS_ON_A_PAGE, move || lab.cohort.read().included().count());
    let scale = Memo::new(move |_| {
        let cohort = lab.cohort.read();
        PriorGrid::peak(
            cohort.included().filter_map(|member| member.estimate()).map(PriorPlot::of_prior),
        )
    });
    let figure = move || {
        let cohort = lab.cohort.read();
        let plots =
            pager.of(cohort.included()).map(|member| member_plot(&cohort, member)).collect();
        noted(&cohort, PriorGrid { plots, scale: Some(scale.get()), ..PriorGrid::default() })
    };
    let links = move || {
        pager.of(lab.cohort.read().included()).map(|m| observer_link(lab, &m.id)).collect_view()
    };
    view! {
        <p>"The included observers, all on one scale."</p>
        {pager.view()}
        <Plot figure name="priors" saved_width=PAGE />
        <div class="remarks"><span>"Open:"</span>{links}</div>
        {note(UNKNOWABLE)}
    }
    .into_any()
}
