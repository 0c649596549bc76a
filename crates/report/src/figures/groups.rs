//! Groups of fits, side by side: each condition and part, or each cell of a model.

use std::collections::BTreeMap;

use cohort::models::ModelResult;
use cohort::{Cohort, Observer};
use plot::{ArrowPlot, BiasPlot, Captioned, Figure, GroupChart, GroupGrid, PriorPlot, Sample};

use super::{nth_model, scene};
use crate::naming::{Names, and, capitalised};

/// More groups than this are more than a figure can show.
const MOST_GROUPS: usize = 36;

/// Which groups a figure shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Groups {
    /// Each condition and part.
    Cells,
    /// Each combination of the levels of a model's factors.
    OfModel(usize),
}

/// What it shows of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// The first group's mean prior, over each person's.
    MeanPrior,
    /// Each person's bias with its interval.
    Biases,
    /// Each person's arrow.
    Directions,
    /// The proportion convex against the angle.
    Answers,
    /// The light that was assumed, against the scene's.
    Scene,
}

impl View {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::MeanPrior => "group-prior",
            Self::Biases => "biases",
            Self::Directions => "directions",
            Self::Answers => "answers",
            Self::Scene => "scene",
        }
    }
}

/// Whether a model has a few cells, each of whole fits. Shares of a fit have no prior to draw.
pub fn are_whole_fits(model: &ModelResult) -> bool {
    model.has_whole_fits() && (2..=MOST_GROUPS).contains(&model.findings.cells.len())
}

/// Some observers under a label.
struct Group<'a> {
    label: String,
    observers: Vec<&'a Observer>,
}

/// The groups, and what they are the levels of.
fn gather(cohort: &Cohort, groups: Groups) -> (Vec<Group<'_>>, String) {
    let Groups::OfModel(number) = groups else {
        let cells = cohort.cells();
        let has = |name: fn(&cohort::Cell) -> bool| cells.len() > 1 && cells.iter().any(name);
        let titles = [
            has(|cell| !cell.condition.is_empty()).then_some("condition"),
            has(|cell| !cell.part.is_empty()).then_some("part"),
        ];
        let label =
            |cell: &cohort::Cell| if cells.len() > 1 { cell.label() } else { String::new() };
        let groups = cells
            .iter()
            .take(MOST_GROUPS)
            .map(|cell| Group { label: label(cell), observers: cell.observers.clone() });
        return (groups.collect(), and(titles.into_iter().flatten()));
    };
    let model = nth_model(cohort, number);
    let (names, factors) = (Names(model), model.shown_factors());
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for row in &model.rows {
        cells.entry(row.cell(&factors)).or_default().push(&cohort.observers[row.observer]);
    }
    let groups = cells
        .into_iter()
        .map(|(levels, observers)| Group { label: names.cell(&factors, &levels), observers });
    (groups.collect(), and(factors.iter().map(|&factor| names.predictor(factor))))
}

pub fn draw(cohort: &Cohort, groups: Groups, view: View) -> Box<dyn Figure> {
    let (groups, key_title) = gather(cohort, groups);
    let (key_title, sign) = (capitalised(&key_title), cohort.choices.figures.left);
    let people = Vec::from_iter(groups.iter().map(|group| cohort.estimates(&group.observers)));
    let samples = groups.iter().zip(&people).map(|(group, people)| Sample {
        label: &group.label,
        fits: people.iter().map(|person| (person.name, person.estimate())).collect(),
    });
    let samples = Vec::from_iter(samples);
    match view {
        View::Biases => Box::new(BiasPlot::of_samples(&samples, sign)),
        View::Directions => Box::new(ArrowPlot::of_samples(&samples, sign).keyed(&key_title)),
        View::Answers => Box::new(answers(cohort, &groups).keyed(&key_title)),
        View::Scene => {
            let each = groups.iter().filter_map(|own| scene::series(&own.label, &own.observers));
            let figure = Box::new(GroupGrid::of_scene(&Vec::from_iter(each), &key_title, sign));
            let has_several = groups.iter().any(|own| own.observers.len() > 1);
            let note = if has_several { scene::OF_SEVERAL } else { "" };
            Box::new(Captioned { figure, note: note.into(), detail: String::new() })
        }
        View::MeanPrior => {
            let fits =
                || samples.iter().take(1).flat_map(|sample| &sample.fits).map(|&(_, fit)| fit);
            let plot = fit::group(fits()).map(|group| PriorPlot::of_group(&group, fits()));
            Box::new(plot.unwrap_or_default().graduated(sign))
        }
    }
}

fn answers(cohort: &Cohort, groups: &[Group]) -> GroupChart {
    let mut curves = Vec::new();
    for Group { label, observers } in groups {
        let people = observers.chunk_by(|a, b| a.participant == b.participant);
        let fits = people.map(|own| Vec::from_iter(own.iter().filter_map(|one| one.estimate())));
        let fits = Vec::from_iter(fits.filter(|own| !own.is_empty()));
        curves.extend((!fits.is_empty()).then(|| (label.clone(), fits)));
    }
    GroupChart::psychometric(
        &curves,
        cohort.choices.answer_labels()[0],
        cohort.choices.figures.left,
    )
}
