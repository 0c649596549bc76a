//! The figures of single fits.

use cohort::{Cohort, Observer};
use plot::{Chart, Figure, Graduated, GroupGrid, Panels, PriorGrid, PriorPlot};

/// The most observers who get figures of their own. The tables and the groups' figures hold all.
pub const PLOTTED: usize = 256;
const PLOTS_ON_A_PAGE: usize = 16;

/// One observer's polar plot, under their label.
pub fn observer_plot(cohort: &Cohort, observer: &Observer) -> PriorPlot {
    let unfitted = || PriorPlot::of_answers(&observer.assessment.tally());
    in_users_words(
        cohort,
        observer.estimate().map_or_else(unfitted, PriorPlot::of_fit).titled(&observer.id),
    )
}

/// `plot`, with the name that the user's mapping gives the first answer.
pub fn in_users_words(cohort: &Cohort, plot: PriorPlot) -> PriorPlot {
    match cohort.choices.answer_labels() {
        ["convex", _] => plot,
        [label, _] => plot.answer_named(label),
    }
}

/// A polar plot of each of one observer's sessions.
pub fn session_plots(cohort: &Cohort, observer: &Observer) -> Graduated {
    let plots =
        observer.about.sessions.iter().zip(&observer.sessions).filter_map(|(name, session)| {
            let plot = PriorPlot::of_fit(session.fit.as_ref().ok()?);
            Some(in_users_words(cohort, plot.titled(&format!("Session {}", name.shared))))
        });
    PriorGrid { plots: plots.collect(), ..PriorGrid::default() }
        .graduated(cohort.choices.figures.left)
}

/// The direction that one observer assumed under each light, if they had a scene.
pub fn scene_plot(cohort: &Cohort, observer: &Observer) -> Option<GroupGrid> {
    let series = super::scene::series("", &[observer])?;
    Some(GroupGrid::of_scene(&[series], "", cohort.choices.figures.left))
}

/// All that is drawn of one observer, as lettered panels.
pub fn sheet(cohort: &Cohort, observer: &Observer, response_times: &[f64]) -> Panels {
    let (sign, fit) = (cohort.choices.figures.left, observer.estimate());
    let mut panels: Vec<Box<dyn Figure>> =
        vec![Box::new(observer_plot(cohort, observer).graduated(sign))];
    let charts = [
        fit.map(|fit| Chart::residuals(fit, sign)),
        fit.map(|fit| Chart::evidence(fit, sign)),
        fit.filter(|fit| !fit.cross_validation.is_empty()).map(Chart::cross_validation),
        (!response_times.is_empty()).then(|| Chart::response_times(response_times)),
    ];
    panels.extend(charts.into_iter().flatten().map(|chart| Box::new(chart) as Box<dyn Figure>));
    if let Some(plot) = scene_plot(cohort, observer) {
        panels.push(Box::new(plot));
    }
    if !observer.sessions.is_empty() {
        panels.push(Box::new(session_plots(cohort, observer)));
    }
    Panels(panels)
}

/// The included observers' polar plots, a page at a time, all on one scale.
pub fn grids(cohort: &Cohort) -> Vec<PriorGrid> {
    let plots =
        Vec::from_iter(cohort.included().take(PLOTTED).map(|one| observer_plot(cohort, one)));
    let scale = Some(PriorGrid::peak(&plots));
    let page =
        |plots: &[PriorPlot]| PriorGrid { plots: plots.into(), scale, ..PriorGrid::default() };
    plots.chunks(PLOTS_ON_A_PAGE).map(page).collect()
}
