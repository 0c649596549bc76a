//! The exported figures. Each says on its face if its data are simulated or some are excluded.

use std::collections::{BTreeMap, HashMap};

use experiment::trial_file::file_stem;
use fit::{Fit, Group};
use plot::{
    BiasPlot, COLUMN, Captioned, Chart, Figure, Graduated, GroupChart, PAGE, Panels, Print,
    PriorGrid, PriorPlot, Sample,
};

use super::model_figures::ModelFigure;
use super::words;
use crate::cohort::{Cohort, ObserverResult, Participant, SessionFit};
use crate::import::{ObserverData, TrialRow};
use crate::models::{Columns, ModelResult};

/// The most observers who get a polar plot. The tables and the group's figures hold everybody.
pub const PLOTTED_OBSERVERS: usize = 256;
/// Where each observer's own figures lie.
pub const OF_OBSERVERS: &str = "figures/observers/";
const PLOTS_ON_A_PAGE: usize = 16;
/// More curves than this cannot be told apart.
const MOST_CURVES: usize = 12;

/// A finished figure.
pub struct Drawn {
    /// Its place in the export, without the extension.
    pub path: String,
    pub print: Print,
}

/// Every figure of an export. `times` are those of [`response_times`].
pub fn all(cohort: &Cohort, times: Vec<Vec<f64>>) -> impl Iterator<Item = Drawn> + Send {
    let models = cohort.models().into_iter().zip(1..);
    let models = models.flat_map(|(model, number)| of_model(cohort, &model, number));
    let sheets = cohort.included().zip(times).filter_map(|(one, times)| sheet(cohort, one, &times));
    let overview = overview(cohort, cohort.group().as_ref());
    overview.into_iter().chain(models).chain(grid(cohort)).chain(sheets)
}

/// The response times of each observer who gets figures of their own.
pub fn response_times(cohort: &Cohort, data: &[ObserverData]) -> Vec<Vec<f64>> {
    let included =
        data.iter().zip(&cohort.observers).filter(|(_, one)| cohort.exclusion(one).is_none());
    let times = included.map(|(data, _)| data.trials().filter_map(TrialRow::rt_ms).collect());
    times.take(PLOTTED_OBSERVERS).collect()
}

/// One observer's polar plot, under their label.
pub fn observer_plot(cohort: &Cohort, observer: &ObserverResult) -> PriorPlot {
    let plot = observer
        .estimate()
        .map_or_else(|| PriorPlot::of_answers(&observer.tally), PriorPlot::of_fit);
    in_users_words(cohort, plot.titled(&observer.id))
}

/// `plot`, with the name that the user's mapping gives the first answer.
pub fn in_users_words(cohort: &Cohort, plot: PriorPlot) -> PriorPlot {
    match cohort.answer_labels() {
        ["convex", _] => plot,
        [label, _] => plot.answer_named(label),
    }
}

/// A polar plot of each of one observer's sessions.
pub fn session_plots(cohort: &Cohort, sessions: &[SessionFit]) -> Graduated {
    let plots = sessions.iter().zip(1..).map(|(SessionFit { label, fit, .. }, place)| {
        let name = if cohort.names_table(label) { &place.to_string() } else { label };
        in_users_words(cohort, PriorPlot::of_fit(fit).titled(&format!("Session {name}")))
    });
    let grid = PriorGrid { plots: plots.collect(), ..PriorGrid::default() };
    grid.graduated(cohort.analysis.figures.left)
}

/// What the lab shows of one observer, as lettered panels.
fn sheet(cohort: &Cohort, observer: &ObserverResult, times: &[f64]) -> Option<Drawn> {
    let sign = cohort.analysis.figures.left;
    let mut panels: Vec<Box<dyn Figure>> =
        vec![Box::new(observer_plot(cohort, observer).graduated(sign))];
    let fit = observer.estimate();
    let charts = [
        fit.map(|fit| Chart::residuals(fit, sign)),
        fit.map(|fit| Chart::evidence(fit, sign)),
        fit.filter(|fit| !fit.cross_validation.is_empty()).map(Chart::cross_validation),
        (!times.is_empty()).then(|| Chart::response_times(times)),
    ];
    panels.extend(charts.into_iter().flatten().map(|chart| Box::new(chart) as Box<dyn Figure>));
    if !observer.sessions.is_empty() {
        panels.push(Box::new(session_plots(cohort, &observer.sessions)));
    }
    // Labels may differ only in what a file's name cannot hold.
    let row = cohort.observers.iter().position(|other| other.id == observer.id)? + 1;
    let path = format!("{OF_OBSERVERS}{row:04}-{}", file_stem(&[&observer.participant]));
    Some(Drawn { path, print: printed(cohort, Panels(panels), PAGE) })
}

/// The figures that show the main result: the group's, or those of a lone observer.
pub fn overview(cohort: &Cohort, group: Option<&Group>) -> Vec<Drawn> {
    let mut all = Vec::new();
    if let [observer] = &cohort.observers[..] {
        let prior = observer_plot(cohort, observer).graduated(cohort.analysis.figures.left);
        all.push(draw(cohort, "prior", prior, COLUMN));
        let validated = observer.estimate().filter(|fit| !fit.cross_validation.is_empty());
        let curve = validated.map(Chart::cross_validation);
        all.extend(curve.map(|chart| draw(cohort, "cross-validation", chart, COLUMN)));
    } else if let Some(group) = group {
        let (mean, biases) = group_plots(cohort, group);
        all.extend([
            draw(cohort, "group-prior", mean, COLUMN),
            draw(cohort, "biases", biases, COLUMN),
        ]);
    }
    if cohort.included().any(|observer| observer.estimate().is_some()) {
        all.push(draw(cohort, "answers", answers_plot(cohort), COLUMN));
    }
    all
}

/// The group's mean prior, and each included person's bias.
pub fn group_plots(cohort: &Cohort, group: &Group) -> (Graduated, BiasPlot) {
    let (people, sign) = (cohort.people(), cohort.analysis.figures.left);
    let everybody = sample("", &people);
    let mean = PriorPlot::of_group(group, everybody.fits.iter().map(|&(_, fit)| fit));
    (mean.graduated(sign), BiasPlot::of_samples(&[everybody], sign))
}

pub(super) fn sample<'a>(label: &'a str, people: &'a [Participant]) -> Sample<'a> {
    Sample { label, fits: people.iter().map(|person| (person.label, person.estimate())).collect() }
}

/// The proportion convex against the angle, with a curve for each condition and part.
pub fn answers_plot(cohort: &Cohort) -> GroupChart {
    let columns = Columns::of(cohort);
    let orders = ["condition", "part"].map(|name| columns.get(name).levels());
    let mut treatments = BTreeMap::<_, Vec<_>>::new();
    for (observer, fit) in cohort.included().filter_map(|one| Some((one, one.estimate()?))) {
        let names = observer.treatment();
        let places = [0, 1].map(|i| orders[i].iter().position(|&level| level == names[i]));
        treatments.entry((places, names)).or_default().push((observer, fit));
    }
    if treatments.len() > MOST_CURVES {
        return answers_at(
            cohort,
            [("Everybody".into(), treatments.into_values().flatten().collect())],
        );
    }
    let label =
        |names: [&str; 2]| Vec::from_iter(names.into_iter().filter(|n| !n.is_empty())).join(", ");
    answers_at(cohort, treatments.into_iter().map(|((_, names), fits)| (label(names), fits)))
}

/// The same, with a curve for each of `groups`.
pub(super) fn answers_at<'a>(
    cohort: &Cohort,
    groups: impl IntoIterator<Item = (String, Vec<(&'a ObserverResult, &'a Fit)>)>,
) -> GroupChart {
    let groups = groups.into_iter().map(|(label, fits)| {
        let (mut places, mut people) = (HashMap::new(), Vec::<Vec<&Fit>>::new());
        for (observer, fit) in fits.into_iter().filter(|(_, fit)| fit.verdict.has_estimate()) {
            let place = *places.entry(observer.identity()).or_insert(people.len());
            people.resize_with(places.len(), Vec::new);
            people[place].push(fit);
        }
        (label, people)
    });
    let groups = Vec::from_iter(groups.filter(|(_, people)| !people.is_empty()));
    GroupChart::psychometric(&groups, cohort.answer_labels()[0], cohort.analysis.figures.left)
}

/// The figures of the analysis's `number`th model.
pub fn of_model(cohort: &Cohort, model: &ModelResult, number: usize) -> Vec<Drawn> {
    let drawn = |figure: ModelFigure| {
        draw(cohort, &figure.name(model, number), figure.draw(cohort, model), COLUMN)
    };
    ModelFigure::of(model).into_iter().map(drawn).collect()
}

/// The included observers' polar plots, a page at a time, all on one scale.
pub fn grid(cohort: &Cohort) -> impl Iterator<Item = Drawn> + Send {
    let observers =
        cohort.included().filter(|_| cohort.observers.len() > 1).take(PLOTTED_OBSERVERS);
    let plots: Vec<PriorPlot> = observers.map(|observer| observer_plot(cohort, observer)).collect();
    let scale = Some(PriorGrid::peak(&plots));
    let pages: Vec<Vec<PriorPlot>> = plots.chunks(PLOTS_ON_A_PAGE).map(Vec::from).collect();
    pages.into_iter().zip(1..).map(move |(plots, page)| {
        let grid = PriorGrid { plots, scale, ..PriorGrid::default() };
        draw(
            cohort,
            &format!("priors-{page:02}"),
            grid.graduated(cohort.analysis.figures.left),
            PAGE,
        )
    })
}

/// `figure`, saying on its face whether the data are simulated and how many are excluded, and in
/// its description who they are.
pub fn captioned(cohort: &Cohort, figure: impl Figure + 'static) -> Captioned {
    let simulated = if cohort.simulated() { "Simulated data. " } else { "" };
    let excluded = match cohort.excluded().count() {
        0 => String::new(),
        some => format!("{some} of {} observers excluded.", cohort.observers.len()),
    };
    Captioned {
        figure: Box::new(figure),
        note: format!("{simulated}{excluded}").trim_end().into(),
        detail: format!("{simulated}{}", words::exclusions(cohort)),
    }
}

/// `figure` as it is saved: [captioned], and `usual` pixels wide unless the user chose a width.
pub fn printed(cohort: &Cohort, figure: impl Figure + 'static, usual: f64) -> Print {
    Print::new(&captioned(cohort, figure), cohort.analysis.figures.width(usual))
}

fn draw(cohort: &Cohort, name: &str, figure: impl Figure + 'static, usual: f64) -> Drawn {
    Drawn { path: format!("figures/{name}"), print: printed(cohort, figure, usual) }
}
