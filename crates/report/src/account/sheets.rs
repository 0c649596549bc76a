//! Results as small tables of text.

use cohort::models::{ModelResult, Reliability, Step};
use cohort::{Cell, Cohort, Flag, Observer};
use fit::model::{Effect, Estimate, Mean, Pair, Withheld};
use fit::numbers::{self, degrees, fixed, hundredths, interval, p_value};
use fit::{Method, Verdict};

use crate::amounts::{Digits, Written, noun};
use crate::naming::{Names, capitalised};

/// A table of text, whose first column names the rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// What it shows.
    pub title: String,
    /// The columns' heads.
    pub heads: Vec<String>,
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// The table without its empty columns, unless it has no rows.
    pub(crate) fn new<const N: usize>(
        title: &str,
        heads: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Option<Self> {
        let rows = Vec::from_iter(rows);
        let used = Vec::from_iter((0..N).filter(|&at| rows.iter().any(|row| !row[at].is_empty())));
        let cells = |row: &[String; N]| used.iter().map(|&column| row[column].clone()).collect();
        let heads = cells(&heads.map(String::from));
        (!rows.is_empty()).then(|| Self {
            title: title.into(),
            heads,
            rows: rows.iter().map(cells).collect(),
        })
    }

    /// Everybody's fits.
    pub fn of_fits(cohort: &Cohort) -> Option<Self> {
        Self::new(
            "Each participant",
            Self::heads_of_fits(cohort),
            cohort.observers.iter().map(Self::row_of_fit),
        )
    }

    /// The heads of that table, with its empty columns.
    pub fn heads_of_fits(cohort: &Cohort) -> [&'static str; 8] {
        let last = if cohort.method() == Method::Robust { "Lapse rate" } else { "λ" };
        ["Participant", "Trials", "Bias", "95% interval", "Strength", "Concavity", last, "Notes"]
    }

    /// One fit's cells under those heads. What was not estimated is empty.
    pub fn row_of_fit(observer: &Observer) -> [String; 8] {
        let fit = observer.estimate();
        let cell = |value: Option<f64>| value.map_or_else(String::new, |value| fixed(value, 3));
        [
            observer.id.clone(),
            observer.assessment.measures.answers.trials.to_string(),
            fit.map_or_else(String::new, |fit| degrees(fit.headline().bias_deg)),
            interval(fit.and_then(|fit| fit.headline().interval_deg)),
            cell(fit.map(|fit| fit.mean_vector_length)),
            cell(fit.map(|fit| fit.concavity)),
            match fit.and_then(|fit| fit.lambda) {
                Some(lambda) => fixed(lambda, 0),
                None => cell(fit.and_then(|fit| fit.lapse)),
            },
            remarks(observer).join(", ").replace('_', " "),
        ]
    }
}

fn remarks(observer: &Observer) -> Vec<&'static str> {
    let verdict = observer.assessment.fit.as_ref().map(|fit| fit.verdict);
    let is_flagged = observer.flags.contains(&Flag::NoDirection);
    let verdict = match verdict {
        Ok(Verdict::ClearDirection) => None,
        Ok(Verdict::NoClearDirection) if is_flagged => None,
        Ok(verdict) => Some(verdict.name()),
        Err(_) => Some("not fitted"),
    };
    let flags = observer.flags.iter().map(|flag| flag.name()).filter(|&name| Some(name) != verdict);
    observer.exclusion.iter().map(|_| "EXCLUDED").chain(verdict).chain(flags).collect()
}

/// The mean bias in each condition and part, where the people there have a common direction.
pub fn of_cells(cells: &[Cell]) -> Option<Sheet> {
    let row = |cell: &Cell| {
        let group = cell.group.as_ref()?;
        let (bias_deg, interval_deg) = (group.headline.bias_deg, group.headline.interval_deg);
        let mean = interval_deg.map_or_else(|| "none".into(), |_| degrees(bias_deg));
        let opposite =
            group.population.as_ref().map(|all| all.opposite).filter(|&people| people > 0);
        let opposite = opposite.map(|people| people.to_string()).unwrap_or_default();
        Some([cell.label(), group.people.to_string(), mean, interval(interval_deg), opposite])
    };
    let heads = ["Group", "People", "Mean bias", "95% interval", "Opposite, and left out"];
    Sheet::new("Mean bias", heads, cells.iter().filter_map(row))
}

/// A model's tests, means, pairs of levels and simple effects.
pub fn of_model(model: &ModelResult) -> Vec<Sheet> {
    let steps = model.steps.iter().map(|(&covariate, steps)| of_steps(model, covariate, steps));
    let sheets = [of_terms(model), of_means(model), of_pairs(model), of_simple_effects(model)];
    sheets.into_iter().chain(steps).flatten().collect()
}

const EFFECT_HEADS: [&str; 8] = [
    "Effect",
    "People",
    "Estimate (95% interval)",
    "Test",
    "Equivalence",
    "Partial η²",
    "d",
    "The estimate is",
];

fn effect_row(model: &ModelResult, name: String, of: &[usize], effect: &Effect) -> [String; 8] {
    let estimate = effect.estimate.as_ref();
    let write = if of.is_empty() { Written::mean } else { Written::effect };
    [
        name,
        effect.people.to_string(),
        estimate.map_or_else(String::new, |own| write(model.outcome(), own).in_cell()),
        numbers::test(&effect.test),
        estimate.map_or_else(String::new, equivalence),
        hundredths(effect.partial_eta_squared),
        effect.cohens_d.map_or_else(String::new, hundredths),
        estimate.map_or_else(String::new, |_| Names(model).meaning(of)),
    ]
}

fn equivalence(estimate: &Estimate) -> String {
    estimate.equivalence.map_or_else(String::new, |test| p_value(test.p_value))
}

fn of_terms(model: &ModelResult) -> Option<Sheet> {
    let rows = model.terms().filter(|(of, _)| !of.is_empty()).filter_map(|(of, term)| {
        Some(effect_row(model, capitalised(&Names(model).term(&of)), &of, term.effect.as_ref()?))
    });
    Sheet::new("Tests of the terms", EFFECT_HEADS, rows)
}

fn of_simple_effects(model: &ModelResult) -> Option<Sheet> {
    let names = Names(model);
    let rows = model.findings.terms.iter().flat_map(|term| &term.simple_effects).map(|simple| {
        let name =
            format!("{} {}", names.predictor(simple.of), names.at_all(simple.at.iter().copied()));
        effect_row(model, capitalised(&name), &[simple.of], &simple.effect)
    });
    Sheet::new("Simple effects", EFFECT_HEADS, rows)
}

const MEAN_HEADS: [&str; 3] = ["Level", "People", "Mean (95% interval)"];

fn mean_row(model: &ModelResult, mean: &Mean, step: Option<String>) -> [String; 3] {
    let cell = Some(Names(model).cell(&model.shown_factors(), &mean.levels))
        .filter(|cell| !cell.is_empty());
    let label = Vec::from_iter(cell.into_iter().chain(step)).join(", ");
    let value = match &mean.estimate {
        Ok(estimate) => Written::mean(model.outcome(), estimate).in_cell(),
        Err(Withheld::NoDirection) => "no direction".into(),
        Err(Withheld::Scattered) => "no common direction".into(),
        Err(Withheld::TooFew) => "too few".into(),
        Err(Withheld::Inseparable) => "no catch trials".into(),
    };
    let people = match mean.people {
        all if all == mean.seen => all.to_string(),
        some => format!("{some} of {}", mean.seen),
    };
    [if label.is_empty() { "Everybody".into() } else { label }, people, value]
}

fn of_means(model: &ModelResult) -> Option<Sheet> {
    Sheet::new(
        "Means",
        MEAN_HEADS,
        model.findings.cells.iter().map(|mean| mean_row(model, mean, None)),
    )
}

fn of_steps(model: &ModelResult, covariate: usize, steps: &[Step]) -> Option<Sheet> {
    let name = Names(model).predictor(covariate);
    let at = |step: &Step| Names(model).setting(covariate, step.at);
    let row = |step: &Step| mean_row(model, &step.mean, Some(at(step)));
    Sheet::new(&format!("Means by {name}"), MEAN_HEADS, steps.iter().map(row))
}

fn of_pairs(model: &ModelResult) -> Option<Sheet> {
    let row = |factor: usize, Pair { levels, estimate, p_holm }: &Pair| {
        [
            Names(model).pair(factor, *levels),
            estimate.people.to_string(),
            Written::effect(model.outcome(), estimate).in_cell(),
            p_value(*p_holm),
            equivalence(estimate),
        ]
    };
    let rows =
        model.terms().flat_map(|(of, term)| term.pairs.iter().map(move |pair| row(of[0], pair)));
    let heads = ["Pair", "People", "Estimate (95% interval)", "Holm-corrected", "Equivalence"];
    Sheet::new("Pairs of levels", heads, rows)
}

/// The table of test–retest reliabilities, if there are any.
pub fn of_reliability(all: &[Reliability]) -> Option<Sheet> {
    let row = |Reliability { outcome, part, condition, retest }: &Reliability| {
        [
            capitalised(noun(*outcome)),
            part.clone(),
            condition.clone(),
            retest.people.to_string(),
            numbers::estimate(retest.icc, Some(retest.icc_interval), hundredths),
            match outcome.is_ratio() {
                true => format!("×{}", hundredths(retest.within_sd.exp())),
                false => Digits::of(*outcome).plain(retest.within_sd),
            },
        ]
    };
    let heads =
        ["Outcome", "Part", "Condition", "People", "ICC (95% interval)", "SD within a person"];
    Sheet::new("Test–retest reliability", heads, all.iter().map(row))
}
