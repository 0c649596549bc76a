//! `values.csv`: the numbers behind the report's main result, and the question that was put to them.

use cohort::Shared;
use cohort::models::ModelResult;
use experiment::{Cell, TableWriter};
use fit::model::{Outcome, Standing};
use fit::{FORMAT_VERSION, Kind, Reading, wrap_deg};

use super::{flag, number, title};
use crate::account::Question;

const FIRST: [&str; 4] = ["format_version", "simulated", "person", "participant"];
const LAST: [&str; 3] = ["value", "standard_error", "in_means"];

/// The first model's data or, without a model, each person's bias in each condition and part.
pub struct Values {
    pub outcome: Outcome,
    /// Each column's title, with its levels if it is a factor.
    pub predictors: Vec<(String, Vec<String>)>,
    /// The columns of each term.
    pub terms: Vec<Vec<usize>>,
    /// The place of the term that the report leads with, unless it leads with each cell's mean.
    pub main: Option<usize>,
    /// Whether that term lies within people.
    pub is_within: bool,
    is_simulated: bool,
    rows: Vec<Row>,
}

struct Row {
    person: usize,
    participant: String,
    predictors: Vec<f64>,
    value: f64,
    error: Option<f64>,
    /// Whoever points the opposite way counts only in differences within people.
    is_in_means: bool,
}

impl Values {
    pub fn of(cohort: &Shared) -> Self {
        cohort
            .fitted_models()
            .next()
            .map_or_else(|| Self::of_cells(cohort), |model| Self::of_model(cohort, model))
    }

    fn of_model(cohort: &Shared, model: &ModelResult) -> Self {
        let predictors = model.predictors.iter().map(|own| {
            let title = title(&own.column.name, FIRST.into_iter().chain(LAST));
            (title, own.levels.iter().map(|level| level.to_string()).collect())
        });
        let rows = model.rows.iter().zip(&model.findings.values).filter_map(|(row, own)| {
            let Reading { value, variance } = own.modelled?;
            Some(Row {
                person: row.person + 1,
                participant: cohort.participants[model.people[row.person]].name.clone(),
                predictors: row.predictors.clone(),
                value,
                error: Some(variance.sqrt()),
                is_in_means: own.standing == Standing::Counted,
            })
        });
        let terms = model.formula.terms();
        let main = match Question::of(model) {
            Question::Means => None,
            Question::Terms(places) => places.first().copied(),
        };
        let is_within =
            main.is_some_and(|main| terms[main].iter().any(|&at| model.findings.within[at]));
        Self {
            outcome: model.outcome(),
            predictors: predictors.collect(),
            terms,
            main,
            is_within,
            is_simulated: cohort.is_simulated(),
            rows: rows.collect(),
        }
    }

    fn of_cells(cohort: &Shared) -> Self {
        let (cells, mut rows) = (cohort.cells(), Vec::new());
        for (place, cell) in cells.iter().enumerate() {
            let Some(group) = &cell.group else { continue };
            for person in cell.people.iter().filter(|one| one.estimate().verdict.has_estimate()) {
                let kind =
                    group.population.as_ref().zip(person.evidence).map(|(all, own)| all.kind(&own));
                let centre_deg = group.headline.bias_deg;
                rows.push(Row {
                    person: person.observer.participant + 1,
                    participant: person.name.into(),
                    predictors: Vec::from_iter((cells.len() > 1).then_some(place as f64)),
                    value: centre_deg + wrap_deg(person.estimate().headline.bias_deg - centre_deg),
                    error: person.evidence.map(|own| own.error_deg),
                    is_in_means: kind.is_none_or(|kind| kind == Kind::Typical),
                });
            }
        }
        let labels = (cells.len() > 1)
            .then(|| ("cell".into(), cells.iter().map(|cell| cell.label()).collect()));
        Self {
            outcome: Outcome::Bias,
            predictors: Vec::from_iter(labels),
            terms: Vec::new(),
            main: None,
            is_within: false,
            is_simulated: cohort.is_simulated(),
            rows,
        }
    }

    pub fn csv(&self) -> String {
        let titles = self.predictors.iter().map(|(title, _)| title.as_str());
        let mut table = TableWriter::new(FIRST.into_iter().chain(titles).chain(LAST));
        for row in &self.rows {
            let predictors =
                self.predictors.iter().zip(&row.predictors).map(|((_, levels), &value)| {
                    levels
                        .get(value as usize)
                        .map_or_else(|| Cell::Plain(value.to_string()), |level| Cell::typed(level))
                });
            let first = [
                number(FORMAT_VERSION.into()),
                flag(self.is_simulated),
                number(row.person as f64),
                Cell::Text(&row.participant),
            ];
            let last = [number(row.value), super::optional(row.error), flag(row.is_in_means)];
            table.row(first.into_iter().chain(predictors).chain(last));
        }
        table.finish()
    }
}
