//! Models as sentences and small tables, shared by the lab, the report and the command line.

use fit::numbers::{self, count, fixed, hundredths, p_value};
use fit::wrap_deg;

use crate::cohort::Cohort;
use crate::formula::Outcome;
use crate::import::reasons;
use crate::models::{Factor, Mean, ModelResult, Pair, Reliability, TermResult};

/// To be said beside a model that the user did not choose.
pub const PROPOSED: &str = "This model follows from the study's design.";
/// The title of the table of reliabilities.
pub const RELIABILITY: &str = "Test–retest reliability";
/// To be said under it.
pub const ICC: &str = "The ICC says how well people keep their places from their first session to their second, from 0 (not at all) to 1. It is ICC(3,1).";
const SIGNIFICANT: f64 = 0.05;
/// Past this many, the turned fits are only counted.
const NAMED: usize = 8;

/// A table of text, whose first column names the rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// What it shows.
    pub title: &'static str,
    /// The columns' heads.
    pub heads: Vec<String>,
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// The table without its empty columns, unless it has no rows.
    fn new<const N: usize>(
        title: &'static str,
        heads: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Option<Self> {
        let rows: Vec<[String; N]> = rows.collect();
        let used: Vec<usize> =
            (0..N).filter(|&i| rows.iter().any(|row| !row[i].is_empty())).collect();
        let cells = |row: &[String; N]| used.iter().map(|&column| row[column].clone()).collect();
        let heads = cells(&heads.map(String::from));
        (!rows.is_empty()).then(|| Self { title, heads, rows: rows.iter().map(cells).collect() })
    }
}

impl Outcome {
    /// Its name in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Bias => "bias",
            Self::Strength => "strength",
            Self::Concavity => "concavity preference",
            Self::Rt => "response time",
        }
    }

    fn decimals(self) -> usize {
        match self {
            Self::Bias => 1,
            Self::Strength | Self::Concavity => 3,
            Self::Rt => 0,
        }
    }

    fn written(self, value: f64, decimals: usize) -> String {
        let number = fixed(value, decimals);
        match self {
            Self::Bias if number.starts_with('−') => format!("{number}°"),
            Self::Bias => format!("+{number}°"),
            Self::Strength | Self::Concavity => number,
            Self::Rt => format!("{number} ms"),
        }
    }

    /// "+12.0° (+8.1° to +15.9°)". A narrow interval, as of a slope, gets more decimals.
    pub fn estimate(self, value: f64, [from, to]: [f64; 2]) -> String {
        let needed = (1.0 - (to - from).log10().floor()).clamp(0.0, 9.0) as usize;
        let [value, from, to] =
            [value, from, to].map(|x| self.written(x, needed.max(self.decimals())));
        format!("{value} ({from} to {to})")
    }

    /// The same for a mean. A mean bias and its interval are brought back round the circle.
    pub fn mean(self, &Mean { mean, interval, .. }: &Mean) -> String {
        match self {
            Self::Bias if interval[1] - interval[0] >= 360.0 => {
                format!("{} (any direction)", numbers::degrees(wrap_deg(mean)))
            }
            Self::Bias => self.estimate(wrap_deg(mean), interval.map(wrap_deg)),
            _ => self.estimate(mean, interval),
        }
    }
}

/// Which terms the data support, in a sentence or two.
pub fn finding(model: &ModelResult) -> String {
    let (clear, unclear): (Vec<_>, Vec<_>) =
        model.terms.iter().partition(|t| t.p_value < SIGNIFICANT);
    let listed = |terms: &[&TermResult], word| {
        let name = |term: &&TermResult| {
            format!("{} ({})", term.term.replace(':', " × "), p_value(term.p_value))
        };
        series(terms.iter().map(name).collect(), word)
    };
    let (noun, people) = (model.outcome.noun(), count(model.people as u64, "participant"));
    match (listed(&clear, "and"), listed(&unclear, "or")) {
        (Some(clear), None) => format!("In {people}, the {noun} depends on {clear}."),
        (Some(clear), Some(unclear)) => {
            format!(
                "In {people}, the {noun} depends on {clear}. There is no clear effect of {unclear}."
            )
        }
        (None, Some(unclear)) => {
            format!("In {people}, the {noun} shows no clear effect of {unclear}.")
        }
        (None, None) => format!("This is the mean {noun} of {people}."),
    }
}

/// The tests, the means, and the pairs of any factor with several levels.
pub fn sheets(model: &ModelResult) -> Vec<Sheet> {
    let outcome = model.outcome;
    let term = |term: &TermResult| {
        let estimate = term.estimate.zip(term.interval);
        [
            term.term.clone(),
            estimate.map_or_else(String::new, |(value, ends)| outcome.estimate(value, ends)),
            numbers::test(&term.test),
            hundredths(term.partial_eta_squared),
            term.cohens_d.map_or_else(String::new, hundredths),
            term.meaning.clone().unwrap_or_default(),
        ]
    };
    let mean = |mean: &Mean| {
        let cell = if mean.levels.is_empty() {
            "Everybody".into()
        } else {
            model.cell_label(&mean.levels)
        };
        [cell, mean.people.to_string(), outcome.mean(mean)]
    };
    let pair = |(term, pair): (&TermResult, &Pair)| {
        let [first, second] = pair.levels.each_ref().map(|level| Factor::label(&term.term, level));
        [
            format!("{second} − {first}"),
            outcome.estimate(pair.estimate, pair.interval),
            p_value(pair.p_holm),
        ]
    };
    let pairs = model.terms.iter().flat_map(|term| term.pairs.iter().map(move |pair| (term, pair)));
    let heads = ["Term", "Estimate (95% interval)", "Test", "Partial η²", "d", "The estimate is"];
    let sheets = [
        Sheet::new("Tests of the terms", heads, model.terms.iter().map(term)),
        Sheet::new(
            "Means",
            ["Level", "People", "Mean (95% interval)"],
            model.cells.iter().map(mean),
        ),
        Sheet::new(
            "Pairs of levels",
            ["Pair", "Difference (95% interval)", "Holm-corrected"],
            pairs.map(pair),
        ),
    ];
    sheets.into_iter().flatten().collect()
}

/// The design that was found, and who was turned or left out, a sentence each.
pub fn notes(model: &ModelResult) -> Vec<String> {
    let mut notes = Vec::from_iter(design(model).map(|design| format!("The model has {design}.")));
    let turned = model.values.iter().filter(|value| value.turned);
    let mut turned: Vec<String> = turned.map(|value| value.id.clone()).collect();
    turned.dedup();
    if let more @ 1.. = turned.len().saturating_sub(NAMED) {
        turned.splice(NAMED.., [format!("{more} more")]);
    }
    let turned = series(turned, "and");
    notes.extend(
        turned.map(|who| format!("Turned by 180°, because they point the opposite way: {who}.")),
    );
    notes.extend(left_out(model));
    notes
}

fn left_out(model: &ModelResult) -> Option<String> {
    (!model.left_out.is_empty())
        .then(|| format!("Some fits were left out ({}).", reasons(&model.left_out)))
}

fn design(model: &ModelResult) -> Option<String> {
    let factors = model.factors.iter().map(|Factor { name, within, .. }| {
        format!("{name} {}", if *within { "within subjects" } else { "between subjects" })
    });
    let covariates = model.covariates.iter().map(|covariate| {
        format!("{} as a covariate (centred on {})", covariate.name, hundredths(covariate.mean))
    });
    series(factors.chain(covariates).collect(), "and")
}

/// The table of test–retest reliabilities, if there are any.
pub fn reliability(all: &[Reliability]) -> Option<Sheet> {
    let row = |Reliability { outcome, part, condition, retest }: &Reliability| {
        [
            outcome.noun().into(),
            part.clone(),
            condition.clone(),
            retest.people.to_string(),
            numbers::estimate(retest.icc, Some(retest.icc_interval), hundredths),
            outcome.written(retest.within_sd, outcome.decimals()).replace('+', ""),
        ]
    };
    let heads =
        ["Outcome", "Part", "Condition", "People", "ICC (95% interval)", "SD within a person"];
    Sheet::new(RELIABILITY, heads, all.iter().map(row))
}

/// What the methods say of the models.
pub fn methods(cohort: &Cohort) -> Vec<String> {
    let models = cohort.models();
    let mut sentences = Vec::new();
    for model in &models {
        let with = design(model).map_or_else(String::new, |design| format!(", with {design}"));
        let (noun, formula, people) = (model.outcome.noun(), &model.formula, model.people);
        sentences.push(format!("The {noun} was modelled as {formula}{with} (n = {people})."));
        let turned = model.values.iter().filter(|value| value.turned).count() as u64;
        sentences.extend((turned > 0).then(|| {
            format!(
                "The model turned {} that pointed the opposite way by 180°.",
                count(turned, "fit")
            )
        }));
        sentences.extend(left_out(model));
    }
    sentences.extend((!models.is_empty()).then(|| {
        "Individual estimates were weighted by a linear mixed model with a random intercept for each \
         participant and known errors of measurement, fitted by restricted maximum likelihood. Each \
         term was tested with all others in the model, two-sided, with standard errors from the \
         residuals and degrees of freedom corrected after Welch (1947) and Huynh and Feldt (1976)."
            .into()
    }));
    sentences
}

/// "a, b and c".
pub(super) fn series(mut items: Vec<String>, word: &str) -> Option<String> {
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) })
}
