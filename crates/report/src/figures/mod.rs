//! The figures of an analysis, for the lab and the export alike.

mod groups;
mod model;
mod observer;
mod scene;

use cohort::models::ModelResult;
use cohort::{Cell, Cohort};
use experiment::trial_file::file_stem;
use fit::model::Outcome;
use plot::{COLUMN, Captioned, Figure, PAGE, Print};

use crate::account::{Question, exclusions};
use crate::naming::participants;
pub use groups::{Groups, View};
pub use observer::{
    PLOTTED, grids, in_users_words, observer_plot, scene_plot, session_plots, sheet,
};

/// One figure, before it is drawn. A model is known by its place among those that could be fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Illustration {
    /// A model's means, over each person's values.
    Means(usize),
    /// A model's outcome against one of its predictors.
    Slope(usize, usize),
    /// Some groups' fits, side by side.
    Groups(Groups, View),
    /// The prior of the only included observer.
    Prior,
    /// How their smoothing was chosen.
    CrossValidation,
}

impl Illustration {
    /// Those of the `number`th model, with the one that answers its question first.
    pub(crate) fn of_model(model: &ModelResult, number: usize) -> Vec<Self> {
        let covariates =
            (0..model.predictors.len()).filter(|&at| !model.predictors[at].is_factor());
        let mut all = Vec::from_iter(covariates.map(|at| Self::Slope(number, at)));
        let leading = match Question::of(model) {
            Question::Terms(places) => {
                places.first().map(|&at| model.formula.terms().swap_remove(at))
            }
            Question::Means => None,
        };
        let leads_with_slope =
            leading.is_some_and(|term| term.iter().any(|&at| !model.predictors[at].is_factor()));
        if all.is_empty() || !model.shown_factors().is_empty() {
            all.insert(if leads_with_slope { all.len() } else { 0 }, Self::Means(number));
        }
        if model.outcome() == Outcome::Bias && groups::are_whole_fits(model) {
            let views = [View::Answers, View::Directions, View::Biases];
            all.extend(views.map(|view| Self::Groups(Groups::OfModel(number), view)));
        }
        if model.outcome() == Outcome::Weight && groups::are_whole_fits(model) {
            all.push(Self::Groups(Groups::OfModel(number), View::Scene));
        } else if model.outcome() == Outcome::Weight && model.predictors.is_empty() {
            all.insert(0, Self::Groups(Groups::Cells, View::Scene));
        }
        all
    }

    /// Those of the conditions and parts, where no model compares them.
    pub(crate) fn of_cells(cohort: &Cohort, cells: &[Cell]) -> Vec<Self> {
        let of_cells =
            |views: &[View]| views.iter().map(|&view| Self::Groups(Groups::Cells, view)).collect();
        if let Some(only) = lone_observer(cohort) {
            let is_validated = only.estimate().is_some_and(|fit| !fit.cross_validation.is_empty());
            let answers = only.estimate().map(|_| Self::Groups(Groups::Cells, View::Answers));
            let scene = only
                .estimate()
                .and_then(|fit| fit.weight)
                .map(|_| Self::Groups(Groups::Cells, View::Scene));
            return [
                scene,
                Some(Self::Prior),
                answers,
                is_validated.then_some(Self::CrossValidation),
            ]
            .into_iter()
            .flatten()
            .collect();
        }
        match cells {
            _ if cells.iter().all(|cell| cell.group.is_none()) => Vec::new(),
            [Cell { group: Some(group), .. }] if group.headline.interval_deg.is_some() => {
                of_cells(&[View::MeanPrior, View::Biases, View::Answers])
            }
            [_] => of_cells(&[View::Biases, View::MeanPrior, View::Answers]),
            _ => of_cells(&[View::Biases, View::Answers, View::Directions]),
        }
    }

    /// Its file's name, under which the user's own titles for it are kept too.
    pub fn name(self, cohort: &Cohort) -> String {
        let predictor =
            |number: usize, at: usize| file_stem(&[&nth_model(cohort, number).predictors[at].name]);
        match self {
            Self::Means(number) => format!("model-{}-means", number + 1),
            Self::Slope(number, at) => {
                let earlier = &nth_model(cohort, number).predictors[..at];
                let slope = earlier.iter().filter(|other| !other.is_factor()).count() + 1;
                format!("model-{}-slope-{slope}-{}", number + 1, predictor(number, at))
            }
            Self::Groups(Groups::Cells, view) => view.name().into(),
            Self::Groups(Groups::OfModel(number), view) => {
                let factor = predictor(number, nth_model(cohort, number).shown_factors()[0]);
                let suffix =
                    if view == View::Biases { String::new() } else { format!("-{}", view.name()) };
                format!("comparison-{}-{factor}{suffix}", number + 1)
            }
            Self::Prior => "prior".into(),
            Self::CrossValidation => "cross-validation".into(),
        }
    }

    /// The figure of `cohort`, or of the same cohort as it is shared, in the user's own words.
    pub fn draw(self, cohort: &Cohort) -> Captioned {
        let (sign, lone) = (cohort.choices.figures.left, lone_observer(cohort));
        let mut figure: Box<dyn Figure> = match (self, lone) {
            (Self::Means(number), _) => Box::new(model::means(nth_model(cohort, number), sign)),
            (Self::Slope(number, at), _) => {
                Box::new(model::slope(nth_model(cohort, number), at, sign))
            }
            (Self::Groups(groups, view), _) => groups::draw(cohort, groups, view),
            (Self::Prior, Some(only)) => Box::new(observer_plot(cohort, only).graduated(sign)),
            (_, only) => Box::new(
                only.and_then(|one| one.estimate())
                    .map(plot::Chart::cross_validation)
                    .unwrap_or_default(),
            ),
        };
        if let Some(titles) = cohort.choices.figures.titles.get(&self.name(cohort)) {
            titles.apply(&mut figure);
        }
        captioned(cohort, figure)
    }

    /// The same as it is saved.
    pub fn print(self, cohort: &Cohort) -> Print {
        Print::new(&self.draw(cohort), cohort.choices.figures.width(COLUMN))
    }
}

fn nth_model(cohort: &Cohort, number: usize) -> &ModelResult {
    cohort
        .fitted_models()
        .nth(number)
        .expect("an illustration is drawn from the cohort that listed it")
}

fn lone_observer(cohort: &Cohort) -> Option<&cohort::Observer> {
    let mut included = cohort.included();
    included.next().filter(|_| included.next().is_none())
}

/// `figure`, whose caption says whether the data are simulated and whether any are excluded.
pub fn captioned(cohort: &Cohort, figure: impl Figure + 'static) -> Captioned {
    let simulated = if cohort.is_simulated() { "Simulated data. " } else { "" };
    let excluded = match Cohort::people_among(cohort.excluded().map(|(observer, _)| observer)) {
        0 => String::new(),
        some => format!(
            "Answers of {some} of {} are excluded.",
            participants(cohort.participants.len())
        ),
    };
    Captioned {
        figure: Box::new(figure),
        note: format!("{simulated}{excluded}").trim_end().into(),
        detail: format!("{simulated}{}", exclusions(cohort)),
    }
}

/// A figure that fills a page, as it is saved.
pub fn page(cohort: &Cohort, figure: impl Figure + 'static) -> Print {
    Print::new(&captioned(cohort, figure), cohort.choices.figures.width(PAGE))
}
