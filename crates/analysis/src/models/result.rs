//! What a model found. These types are also `models` in the JSON.
//!
//! Biases are in degrees. People's values, the means and the lines lie on one unbroken stretch of
//! the number line, so near straight below they may pass ±180°.

use fit::Test;
use serde::{Deserialize, Serialize};

use crate::cohort::Numbering;
use crate::formula::{Formula, Outcome};
use crate::import::LeftOut;
use crate::import::cell::number;

/// A fitted model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelResult {
    /// The model, as it was asked for.
    pub formula: Formula,
    /// What it explains.
    pub outcome: Outcome,
    /// How many people it rests on.
    pub people: usize,
    /// Its factors. Every list of levels below, but a term's, has one of each in this order.
    pub factors: Vec<Factor>,
    /// Its covariates.
    pub covariates: Vec<Covariate>,
    /// The test of each term, with the main effects first.
    pub terms: Vec<TermResult>,
    /// The model's mean in each combination of all its factors that has anybody.
    pub cells: Vec<Mean>,
    /// The fitted line along each covariate, in each of those cells.
    pub lines: Vec<Line>,
    /// What the model was fitted to, person by person.
    pub values: Vec<PersonValue>,
    /// The standard deviation about the model's means, without the error of measurement.
    pub spread: f64,
    /// How many fits of included observers it leaves out, by reason.
    pub left_out: LeftOut,
    /// Why the result may mislead, a sentence each.
    pub cautions: Vec<String>,
}

/// A column that divides the fits into levels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Factor {
    /// The column.
    pub name: String,
    /// Its levels, in order.
    pub levels: Vec<String>,
    /// Whether anybody is at more than one.
    pub within: bool,
}

/// A column of numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    /// The column.
    pub name: String,
    /// Its mean, at which the other terms and the cells are estimated.
    pub mean: f64,
    /// Whether it varies within anybody.
    pub within: bool,
}

/// One term of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TermResult {
    /// Such as `age` or `condition:group`.
    pub term: String,
    /// The two-sided p-value.
    pub p_value: f64,
    /// The test that it comes from.
    pub test: Test,
    /// A slope, a difference, or a difference of those, if the term has one degree of freedom.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<f64>,
    /// Its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// Its standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
    /// What it is, such as "post − pre" or "per unit of age".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meaning: Option<String>,
    /// The effect size that every term has.
    pub partial_eta_squared: f64,
    /// A difference between levels, in standard deviations of the values about the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cohens_d: Option<f64>,
    /// For a term of factors, the mean at each combination of their levels.
    pub means: Vec<Mean>,
    /// For a factor of three to twelve levels, the difference between each two.
    pub pairs: Vec<Pair>,
}

/// The model's mean at some levels, averaged over any other factors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    /// A level of each factor.
    pub levels: Vec<String>,
    /// How many people are there.
    pub people: usize,
    /// The mean.
    pub mean: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

/// The difference between two levels of a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The levels. The estimate is the second minus the first.
    pub levels: [String; 2],
    /// The difference.
    pub estimate: f64,
    /// Its 95% interval, taken by itself.
    pub interval: [f64; 2],
    /// Its test, taken by itself.
    pub test: Test,
    /// The p-value after Holm's correction for all the factor's pairs.
    pub p_holm: f64,
}

/// The model's mean along one covariate, with any others at their means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The covariate.
    pub covariate: String,
    /// A level of each factor.
    pub levels: Vec<String>,
    /// Even steps from the least value in this cell to the greatest.
    pub points: Vec<LinePoint>,
}

/// A point on a fitted line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinePoint {
    /// The covariate's value.
    pub at: f64,
    /// The mean there.
    pub mean: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

/// One fit's outcome. Somebody with reruns, or with parts that the model ignores, has several in
/// one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PersonValue {
    /// The observer's label.
    pub id: String,
    /// A number from 0 that all of one person's values share. They lie together.
    pub person: usize,
    /// A level of each factor.
    pub levels: Vec<String>,
    /// A value of each covariate.
    pub covariates: Vec<f64>,
    /// The outcome.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// Whether this is a bias that pointed the opposite way, and has been turned by 180°.
    pub turned: bool,
}

impl Factor {
    /// A level in running text. A bare number says little, so it follows the factor's name.
    pub fn label(name: &str, level: &str) -> String {
        if number(level).is_some() { format!("{name} {level}") } else { level.into() }
    }
}

impl ModelResult {
    /// The same model with its levels as `numbers` has them, for a figure of the shared cohort.
    #[must_use]
    pub fn numbered(&self, numbers: &Numbering) -> Self {
        let mut model = self.clone();
        let lists = (model.factors.iter_mut().map(|factor| &mut factor.levels))
            .chain(model.cells.iter_mut().map(|cell| &mut cell.levels))
            .chain(model.lines.iter_mut().map(|line| &mut line.levels))
            .chain(model.values.iter_mut().map(|value| &mut value.levels));
        lists.flatten().for_each(|level| *level = numbers.session(level).into());
        model
    }

    /// A level of each factor in running text, such as "post, session 2".
    pub fn cell_label(&self, levels: &[String]) -> String {
        let each = self.factors.iter().zip(levels);
        Vec::from_iter(each.map(|(factor, level)| Factor::label(&factor.name, level))).join(", ")
    }
}
