//! `models.csv`: every estimate of every model.

use cohort::models::{ModelResult, Reliability};
use cohort::{Cohort, Shared};
use experiment::{Cell, TableWriter};
use fit::model::{Effect, Estimate, Mean, Pair, Term};
use fit::{FORMAT_VERSION, Test};

use super::{flag, number, optional};
use crate::account::{cautions, exclusions, notes};
use crate::naming::{Names, rounded};

const TEXTS: [&str; 6] = ["formula", "outcome", "kind", "term", "levels", "statistic_name"];
const NUMBERS: [&str; 12] = [
    "people",
    "estimate",
    "estimate_from",
    "estimate_to",
    "standard_error",
    "statistic",
    "df1",
    "df2",
    "p_value",
    "p_holm",
    "partial_eta_squared",
    "cohens_d",
];
const LAST: [&str; 2] = ["note", "equivalence_p"];

#[derive(Clone, Default)]
struct Row<'a> {
    formula: String,
    outcome: &'static str,
    kind: &'static str,
    term: String,
    levels: String,
    people: Option<usize>,
    estimate: Option<f64>,
    interval: Option<[f64; 2]>,
    standard_error: Option<f64>,
    test: Option<&'a Test>,
    p_holm: Option<f64>,
    partial_eta_squared: Option<f64>,
    cohens_d: Option<f64>,
    note: String,
    equivalence_p: Option<f64>,
}

/// A row for each term, mean, pair and simple effect of each model, for each reliability, and for
/// each remark.
pub fn models_csv(cohort: &Shared) -> String {
    let header =
        ["format_version", "simulated"].into_iter().chain(TEXTS).chain(NUMBERS).chain(LAST);
    let (mut table, reliability) = (TableWriter::new(header), cohort.reliability());
    let estimates = cohort
        .fitted_models()
        .flat_map(|model| model.terms().flat_map(|(of, term)| rows(model, &of, term)));
    let remarks = cohort.fitted_models().flat_map(|model| remarks(cohort, model));
    let exclusions = Row { kind: "note", note: exclusions(cohort), ..Row::default() };
    let start = [number(FORMAT_VERSION.into()), flag(cohort.is_simulated())];
    for row in estimates
        .chain(reliability.iter().map(Row::of_reliability))
        .chain(remarks)
        .chain([exclusions])
    {
        let cells = start
            .clone()
            .into_iter()
            .chain(row.texts().map(Cell::Text))
            .chain(row.numbers().map(optional));
        table.row(cells.chain([Cell::Text(&row.note), optional(row.equivalence_p)]));
    }
    table.finish()
}

fn rows<'a>(model: &'a ModelResult, of: &[usize], term: &'a Term) -> Vec<Row<'a>> {
    let (names, blank) =
        (Names(model), Row { term: model.formula.term_name(of), ..Row::of_model(model) });
    let level = |factor: usize, level: usize| &*model.predictors[factor].levels[level];
    let mean = |mean: &'a Mean| {
        let levels =
            Vec::from_iter(of.iter().zip(&mean.levels).map(|(&factor, &at)| level(factor, at)));
        let row = Row {
            kind: "mean",
            levels: levels.join(":"),
            people: Some(mean.people),
            ..blank.clone()
        };
        Row { test: None, equivalence_p: None, ..row.with_estimate(mean.estimate.as_ref().ok()) }
    };
    let pair = |Pair { levels: [first, second], estimate, p_holm }: &'a Pair| {
        let sign = if model.outcome().is_ratio() { '÷' } else { '−' };
        let levels = format!("{} {sign} {}", level(of[0], *second), level(of[0], *first));
        Row { kind: "pair", levels, p_holm: Some(*p_holm), ..blank.clone() }
            .with_estimate(Some(estimate))
    };
    let simple = term.simple_effects.iter().map(|simple| {
        let setting = |&(at, value): &(usize, f64)| match model.predictors[at].is_factor() {
            true => level(at, value as usize).into(),
            false => format!("{} {}", model.predictors[at].name, rounded(value)),
        };
        let levels = Vec::from_iter(simple.at.iter().map(setting)).join(":");
        let term = model.formula.term_name(&[simple.of]);
        Row { kind: "simple_effect", term, levels, ..blank.clone() }.with_effect(&simple.effect)
    });
    let own = term.effect.as_ref().map(|effect| {
        let levels = effect.estimate.as_ref().map(|_| names.meaning(of)).unwrap_or_default();
        Row { kind: "term", levels, ..blank.clone() }.with_effect(effect)
    });
    own.into_iter()
        .chain(term.means.iter().map(mean))
        .chain(term.pairs.iter().map(pair))
        .chain(simple)
        .collect()
}

fn remarks<'a>(cohort: &Cohort, model: &ModelResult) -> Vec<Row<'a>> {
    let texts = cautions(cohort, model).into_iter().chain(notes(cohort, model));
    texts.map(|note| Row { kind: "note", note, ..Row::of_model(model) }).collect()
}

impl<'a> Row<'a> {
    fn of_model(model: &ModelResult) -> Self {
        Self {
            formula: model.formula.to_string(),
            outcome: model.outcome().name(),
            ..Self::default()
        }
    }

    fn of_reliability(Reliability { outcome, part, condition, retest }: &Reliability) -> Self {
        let setting = [part.as_str(), condition].into_iter().filter(|name| !name.is_empty());
        Self {
            outcome: outcome.name(),
            kind: "icc",
            term: "session".into(),
            levels: Vec::from_iter(setting).join(":"),
            people: Some(retest.people),
            estimate: Some(retest.icc),
            interval: Some(retest.icc_interval),
            ..Self::default()
        }
    }

    fn with_estimate(self, estimate: Option<&'a Estimate>) -> Self {
        let Some(own) = estimate else { return self };
        Self {
            people: Some(own.people),
            estimate: Some(own.value),
            interval: Some(own.interval),
            standard_error: Some(own.error),
            test: Some(&own.test),
            equivalence_p: own.equivalence.map(|test| test.p_value),
            ..self
        }
    }

    fn with_effect(self, effect: &'a Effect) -> Self {
        Self {
            people: Some(effect.people),
            test: Some(&effect.test),
            partial_eta_squared: Some(effect.partial_eta_squared),
            cohens_d: effect.cohens_d,
            ..self.with_estimate(effect.estimate.as_ref())
        }
    }

    fn texts(&self) -> [&str; TEXTS.len()] {
        let statistic = self.test.map_or("", |test| &test.name);
        [&self.formula, self.outcome, self.kind, &self.term, &self.levels, statistic]
    }

    fn numbers(&self) -> [Option<f64>; NUMBERS.len()] {
        let freedom = self.test.map_or(&[][..], |test| &test.degrees_of_freedom);
        [
            self.people.map(|people| people as f64),
            self.estimate,
            self.interval.map(|[from, _]| from),
            self.interval.map(|[_, to]| to),
            self.standard_error,
            self.test.map(|test| test.statistic),
            if let [first, _] = freedom { Some(*first) } else { self.test.map(|_| 1.0) },
            freedom.last().copied(),
            self.test.map(|test| test.p_value),
            self.p_holm,
            self.partial_eta_squared,
            self.cohens_d,
        ]
    }
}
