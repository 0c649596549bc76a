//! Tests of terms, of simple effects and of pairs of levels.

use nalgebra::{DMatrix, DVector};

use super::design::{Coding, Setting};
use super::findings::{Effect, Equivalence, Estimate, Pair, SimpleEffect, Term};
use super::null_space::null_space;
use super::outcome::{Outcome, Standing};
use super::regression::{Regression, Row, people_of};
use super::scatter::Ratio;
use crate::circular::{Test, wrap_deg};
use crate::distribution::{f_tail, t_critical, t_tail};

/// Past these sizes, pairs and simple effects are more than anybody reads, and are left out.
const MOST_PAIRED_LEVELS: usize = 12;
const MOST_SETTINGS: usize = 24;
/// A mean strength rests on what is assumed of lapses and of how people differ. By simulation that
/// can move it by about this share of itself, however many the people are.
const STRENGTH_ERROR: f64 = 0.035;

/// What an estimate is, which decides how it is kept in range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Mean,
    Difference,
    Slope,
}

impl Regression<'_> {
    /// The test of one term, with every other in the model, unless the fits that count allow none.
    pub fn effect(&self, term: usize) -> Option<Effect> {
        let predictors = &self.model.terms[term];
        let effect = self.test(&self.design.term(term), predictors, &[])?;
        let is_withheld = predictors.is_empty() && self.means(&[])[0].estimate.is_err();
        (!is_withheld).then_some(effect)
    }

    /// The difference between each two levels, if the term is one factor of three to twelve.
    pub fn pairs_of(&self, term: usize) -> Vec<Pair> {
        match self.model.terms[term][..] {
            [factor] => self.pairs(factor, &[]),
            _ => Vec::new(),
        }
    }

    pub(super) fn term(&self, index: usize) -> Term {
        let predictors = &self.model.terms[index];
        let effect = self.effect(index);
        let of_factors = predictors.iter().all(|&predictor| self.model.is_factor(predictor));
        Term {
            decisive: effect.as_ref().and_then(|effect| self.decisive(index, effect)),
            effect,
            means: if of_factors { self.means(predictors) } else { Vec::new() },
            pairs: self.pairs_of(index),
            simple_effects: self.simple_effects(predictors),
        }
    }

    fn simple_effects(&self, term: &[usize]) -> Vec<SimpleEffect> {
        let mut found = Vec::new();
        for &of in term.iter().filter(|_| term.len() > 1) {
            for at in self.settings(term.iter().copied().filter(|&other| other != of)) {
                let contrasts = self.design.simple_effect(of, &at);
                if let Some(effect) = contrasts.and_then(|all| self.test(&all, &[of], &at)) {
                    found.push(SimpleEffect { of, pairs: self.pairs(of, &at), at, effect });
                }
            }
        }
        found
    }

    /// Every combination of these factors' levels, with each covariate one standard deviation
    /// below its mean and one above.
    fn settings(&self, predictors: impl Iterator<Item = usize>) -> Vec<Vec<(usize, f64)>> {
        let mut settings = vec![Vec::new()];
        for predictor in predictors {
            let values = match &self.design.codings[predictor] {
                Coding::Contrasts(levels) => levels.iter().map(|&level| level as f64).collect(),
                Coding::Standard { mean, sd } => vec![mean - sd, mean + sd],
            };
            let extended = settings.iter().flat_map(|setting| {
                values.iter().map(|&value| [&setting[..], &[(predictor, value)]].concat())
            });
            settings = extended.collect();
            if settings.len() > MOST_SETTINGS {
                return Vec::new();
            }
        }
        settings
    }

    fn pairs(&self, factor: usize, at: &Setting) -> Vec<Pair> {
        let levels = self.design.levels(factor);
        if !(3..=MOST_PAIRED_LEVELS).contains(&levels.len()) {
            return Vec::new();
        }
        let mut pairs = Vec::new();
        for (place, &first) in levels.iter().enumerate() {
            let later = levels[place + 1..].iter();
            pairs.extend(later.filter_map(|&second| self.pair(factor, [first, second], at)));
        }
        correct_by_holm(&mut pairs);
        pairs
    }

    fn pair(&self, factor: usize, levels: [usize; 2], at: &Setting) -> Option<Pair> {
        let mean = |level: usize| self.design.mean(&[at, &[(factor, level as f64)]].concat());
        let contrast = mean(levels[1])? - mean(levels[0])?;
        let ratio = self.ratio_of(&contrast)?;
        let level = |row: &Row| row.observation.predictors[factor] as usize;
        let rows = self.rows_at(at).filter(|row| levels.contains(&level(row)));
        let people = self.people_behind(rows, &[factor], ratio);
        let estimate = self.estimate(&contrast, ratio, Quantity::Difference, people);
        Some(Pair { levels, p_holm: estimate.test.p_value, estimate })
    }

    /// Tests the columns of `contrasts`, which are the effect `of` some predictors `at` a setting.
    /// Where the fits say nothing of some, it tests the rest.
    fn test(&self, contrasts: &DMatrix<f64>, of: &[usize], at: &Setting) -> Option<Effect> {
        let known = self.known_part(contrasts)?;
        let ratio = self.scatter.ratio(&known)?;
        let people = self.people_behind(self.rows_at(at), of, ratio);
        let quantity = match of {
            [] => Quantity::Mean,
            _ if of.iter().all(|&predictor| self.model.is_factor(predictor)) => {
                Quantity::Difference
            }
            _ => Quantity::Slope,
        };
        let contrast = (contrasts.ncols() == 1).then(|| contrasts.column(0).into_owned());
        let estimate = contrast.map(|contrast| self.estimate(&contrast, ratio, quantity, people));
        let test = estimate.as_ref().map_or_else(|| f_test(ratio), |one| one.test.clone());
        let statistic = estimate.as_ref().map_or(ratio.statistic, |one| one.test.statistic.powi(2));
        let explained = statistic * known.ncols() as f64;
        let difference = estimate.as_ref().filter(|_| quantity == Quantity::Difference);
        Some(Effect {
            people,
            test,
            cohens_d: difference.map(|one| one.test.statistic * one.error / self.observed_sd()),
            estimate,
            partial_eta_squared: explained / (explained + ratio.plain_freedom),
        })
    }

    /// The combinations of `contrasts` that the fits can estimate, if there are any.
    fn known_part(&self, contrasts: &DMatrix<f64>) -> Option<DMatrix<f64>> {
        let unknown = self.scatter.layout.unknown.tr_mul(contrasts);
        let scale = contrasts.norm_squared();
        let combinations = null_space(&unknown.tr_mul(&unknown), scale);
        (scale > 0.0 && !combinations.is_empty())
            .then(|| contrasts * DMatrix::from_columns(&combinations))
    }

    /// The test of one contrast, if the fits can estimate it.
    pub(super) fn ratio_of(&self, contrast: &DVector<f64>) -> Option<Ratio> {
        let contrast = DMatrix::from_column_slice(contrast.len(), 1, contrast.as_slice());
        self.scatter.ratio(&self.known_part(&contrast)?)
    }

    pub(super) fn estimate(
        &self,
        contrast: &DVector<f64>,
        ratio: Ratio,
        quantity: Quantity,
        people: usize,
    ) -> Estimate {
        let outcome = self.model.outcome;
        let on_line = contrast.dot(&self.scatter.solution.coefficients);
        let wraps = outcome.is_direction() && quantity != Quantity::Slope;
        let from_zero = if wraps { wrap_deg(on_line) } else { on_line };
        let value = if quantity == Quantity::Mean { on_line } else { from_zero };
        let is_mean_strength = outcome == Outcome::Strength && quantity == Quantity::Mean;
        let systematic = if is_mean_strength { STRENGTH_ERROR * value } else { 0.0 };
        let (error, freedom) = (ratio.error.hypot(systematic), ratio.freedom[1]);
        let margin = t_critical(0.025, freedom) * error;
        let reported = |value: f64| match quantity {
            _ if outcome.is_ratio() => value.exp(),
            Quantity::Mean if outcome.is_share() => value.clamp(0.0, 1.0),
            _ => value,
        };
        let equivalence = |smallest: f64| {
            let bound = if outcome.is_ratio() { smallest.ln() } else { smallest }.abs();
            Equivalence { smallest, p_value: t_tail((bound - from_zero.abs()) / error, freedom) }
        };
        Estimate {
            people,
            value: reported(value),
            error,
            interval: [value - margin, value + margin].map(reported),
            test: Test {
                name: "t".into(),
                statistic: from_zero / error,
                degrees_of_freedom: vec![freedom],
                p_value: 2.0 * t_tail(from_zero.abs() / error, freedom),
            },
            equivalence: self.model.smallest.map(equivalence),
        }
    }

    /// The rows that are at the levels of a setting. Its covariates rule none out.
    fn rows_at(&self, at: &Setting) -> impl Iterator<Item = &Row<'_>> {
        self.rows.iter().filter(move |row| {
            let mut levels = at.iter().filter(|&&(predictor, _)| self.model.is_factor(predictor));
            levels.all(|&(factor, level)| row.observation.predictors[factor] == level)
        })
    }

    /// How many people an effect `of` some predictors rests on. One that lies within people rests
    /// on those in whom it can be seen, and any other on those who count in the means.
    fn people_behind<'r>(
        &self,
        rows: impl Iterator<Item = &'r Row<'r>>,
        of: &[usize],
        ratio: Ratio,
    ) -> usize {
        if !ratio.is_within {
            return people_of(rows.filter(|row| row.standing == Standing::Counted)).len();
        }
        let entered = Vec::from_iter(rows.filter(|row| row.enters()));
        let shows_it = |own: &&[&Row]| {
            of.iter().filter(|&&predictor| self.within[predictor]).all(|&predictor| {
                let first = own[0].observation.predictors[predictor];
                own.iter().any(|row| row.observation.predictors[predictor] != first)
            })
        };
        entered.chunk_by(|a, b| a.person() == b.person()).filter(shows_it).count()
    }

    /// The standard deviation of the values about the model, with their errors of measurement.
    fn observed_sd(&self) -> f64 {
        let layout = &self.scatter.layout;
        let predictions = &layout.design * &self.scatter.solution.coefficients;
        let entered = self.rows.iter().filter(|row| row.enters()).zip(predictions.iter());
        let counted = entered.filter(|(row, _)| row.standing == Standing::Counted);
        let squares =
            counted.filter_map(|(row, fitted)| Some((row.reading?.value - fitted).powi(2)));
        let squares = Vec::from_iter(squares);
        let fitted = layout.design.ncols() - layout.unknown.ncols();
        (squares.iter().sum::<f64>() / squares.len().saturating_sub(fitted).max(1) as f64).sqrt()
    }
}

fn f_test(Ratio { statistic, freedom, .. }: Ratio) -> Test {
    Test {
        name: "F".into(),
        statistic,
        degrees_of_freedom: freedom.into(),
        p_value: f_tail(statistic, freedom[0], freedom[1]),
    }
}

fn correct_by_holm(pairs: &mut [Pair]) {
    let count = pairs.len();
    let mut rising: Vec<&mut Pair> = pairs.iter_mut().collect();
    rising.sort_by(|a, b| a.p_holm.total_cmp(&b.p_holm));
    let mut reached: f64 = 0.0;
    for (rank, pair) in rising.into_iter().enumerate() {
        reached = reached.max(pair.p_holm * (count - rank) as f64).min(1.0);
        pair.p_holm = reached;
    }
}
