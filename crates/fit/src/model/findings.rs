//! What a model found. It has one shape for every outcome.
//!
//! Predictors, terms, levels and people are known by the numbers that the model was given.
//! Directions lie on one unbroken stretch of the number line, so near straight below they may pass
//! ±180°. Differences between them are taken the short way round.

use serde::{Deserialize, Serialize};

use super::outcome::Standing;
use crate::circular::Test;

/// All that a fitted model says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// How many people anything in it rests on.
    pub people: usize,
    /// For each predictor, whether it varies within anybody.
    pub within: Vec<bool>,
    /// For each factor, the levels at which any fit counts. Only these are compared.
    pub levels: Vec<Vec<usize>>,
    /// Each term, in the model's order.
    pub terms: Vec<Term>,
    /// The mean in each combination of all the factors that has any fit.
    pub cells: Vec<Mean>,
    /// The fitted line along each covariate, in each of those cells.
    pub lines: Vec<Line>,
    /// Each observation, in the order given.
    pub values: Vec<Value>,
    /// The standard deviation about the model's means, without the error of measurement. For a
    /// ratio it is that of the natural log.
    pub spread: f64,
    /// The people who point the opposite way in all their fits.
    pub opposite: Vec<usize>,
    /// Where some people turn round between two levels.
    pub flips: Vec<Flip>,
}

/// One term of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// Its test with every other term in the model, unless the fits that count allow none.
    pub effect: Option<Effect>,
    /// For a term of factors, the mean at each combination of their levels.
    pub means: Vec<Mean>,
    /// For a factor of three to twelve levels, the difference between each two.
    pub pairs: Vec<Pair>,
    /// For an interaction, the effect of each of its predictors at each setting of the others.
    pub simple_effects: Vec<SimpleEffect>,
    /// A person or a value without which the conclusion would be another.
    pub decisive: Option<Decisive>,
}

/// A test of one or more differences or slopes together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// How many people it rests on.
    pub people: usize,
    /// A two-sided t-test for one degree of freedom, and otherwise an F-test.
    pub test: Test,
    /// The slope or the difference, if there is one degree of freedom.
    pub estimate: Option<Estimate>,
    /// Its share of the variance that is its own or its error's.
    pub partial_eta_squared: f64,
    /// A difference between levels, in standard deviations of the values about the model.
    pub cohens_d: Option<f64>,
}

/// A mean, a difference or a slope. For a ratio outcome it is a geometric mean or a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// How many people it rests on.
    pub people: usize,
    /// Its value.
    pub value: f64,
    /// Its standard error. For a ratio it is that of the natural log.
    pub error: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// The two-sided t-test against zero, or for a ratio against 1.
    pub test: Test,
    /// Whether it is smaller than the model's smallest effect of interest.
    pub equivalence: Option<Equivalence>,
}

/// Two one-sided t-tests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Equivalence {
    /// The smallest effect of interest.
    pub smallest: f64,
    /// The larger of their p-values. Below 0.05, so large an effect is ruled out either way.
    pub p_value: f64,
}

/// The model's mean at some levels, averaged over any other factors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    /// A level of each of the factors in question.
    pub levels: Vec<usize>,
    /// How many people were there.
    pub seen: usize,
    /// How many of them count in the mean.
    pub people: usize,
    /// The mean, or why the data do not support one.
    pub estimate: Result<Estimate, Withheld>,
    /// Those who point the opposite way there.
    pub opposite: Option<Minority>,
}

/// Why there is no mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    /// Most people there show no direction, and the others are too few to show a common one.
    NoDirection,
    /// Their directions have too little in common.
    Scattered,
    /// Too few fits count there, or in a cell that it would be averaged over.
    TooFew,
    /// Most have no catch trials, and answers that cannot tell lapses from a weak prior.
    Inseparable,
}

/// The people at some levels who point the opposite way from the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Minority {
    /// Who they are.
    pub people: Vec<usize>,
    /// Their plain mean, in (−180°, 180°].
    pub mean_deg: f64,
    /// Its 95% interval, if they are three or more.
    pub interval_deg: Option<[f64; 2]>,
}

/// The difference between two levels of a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The levels. The estimate is the second minus the first.
    pub levels: [usize; 2],
    /// The difference, with its interval and test taken by themselves.
    pub estimate: Estimate,
    /// The p-value after Holm's correction for all the pairs in its list.
    pub p_holm: f64,
}

/// The effect of one predictor of an interaction, where the others are held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimpleEffect {
    /// The predictor.
    pub of: usize,
    /// Each of the others, at a level or at one standard deviation from its mean.
    pub at: Vec<(usize, f64)>,
    /// Its effect there.
    pub effect: Effect,
    /// For a factor of three to twelve levels, the difference between each two there.
    pub pairs: Vec<Pair>,
}

/// Something extreme that decides a term's result by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decisive {
    /// What it is.
    pub culprit: Culprit,
    /// The observations that have it.
    pub observations: Vec<usize>,
    /// The term's effect without them.
    pub without: Effect,
}

/// What is extreme.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
    /// A value of a covariate, such as an age of 999.
    Value {
        /// The covariate.
        predictor: usize,
        /// The value.
        value: f64,
    },
    /// This person's outcome.
    Person(usize),
}

/// The model's mean along one covariate, with any others at their means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The covariate.
    pub covariate: usize,
    /// A level of each factor.
    pub levels: Vec<usize>,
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

/// One observation's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// How it counts.
    pub standing: Standing,
    /// Its own estimate, to show a reader. A flipped fit has one, though it does not count.
    pub value: Option<f64>,
    /// What the mixed model took, with its variance. It differs for a strength and a lapse rate,
    /// where it may lie outside 0 to 1, and for a ratio, whose natural log it is.
    pub modelled: Option<crate::Reading>,
}

/// Who turned round between two levels or values of a predictor, and who did not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flip {
    /// The predictor.
    pub predictor: usize,
    /// Its first level or value, and the other.
    pub between: [f64; 2],
    /// The people whose directions there are over 120° apart.
    pub flipped: Vec<usize>,
    /// The others who show a direction at both.
    pub stayed: Vec<usize>,
}
