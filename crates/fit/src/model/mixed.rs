//! The linear mixed model that weighs the observations.
//!
//! A value is its prediction, plus its person's offset, plus a wobble from one occasion to the
//! next, plus its known error of measurement. One person's covariance is therefore a diagonal
//! plus a constant, and solving with it takes time in proportion to their observations.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::null_space::null_space;
use super::specification::ModelError;

const MOST_STEPS: usize = 40;
/// The search ends when a step changes each variance by less than this share of what it adds to.
const TOLERANCE: f64 = 1e-5;
/// The least share of the starting variance that the wobble keeps, so that weights stay finite.
const LEAST_SHARE: f64 = 1e-7;
/// A scatter below this share of the values' size is rounding error.
const NO_SCATTER: f64 = 1e-9;

/// One person's rows.
#[derive(Clone, Debug)]
pub struct Person {
    pub rows: Range<usize>,
    /// Whether their offset may be anything, so that only their own differences count.
    pub is_free: bool,
}

/// Everything about the observations but their values.
#[derive(Clone, Debug)]
pub struct Layout {
    pub design: DMatrix<f64>,
    pub people: Vec<Person>,
    /// The variance of each measurement.
    pub errors: DVector<f64>,
    /// The combinations of coefficients of which the observations say nothing, one in each column.
    pub unknown: DMatrix<f64>,
}

/// The variances that measurement does not explain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Components {
    pub between: f64,
    pub within: f64,
}

/// Generalised least squares at one value of the [`Components`].
#[derive(Clone, Debug)]
pub struct Solution {
    pub components: Components,
    pub coefficients: DVector<f64>,
    /// Their covariance, if the components are right.
    pub covariance: DMatrix<f64>,
    /// The design and the residuals on a scale where the model's errors are independent, with a
    /// variance of 1.
    pub design: DMatrix<f64>,
    pub residuals: DVector<f64>,
    /// The square root of each row's precision, given its person's offset.
    pub roots: DVector<f64>,
}

impl Layout {
    pub fn new(design: DMatrix<f64>, people: Vec<Person>, errors: DVector<f64>) -> Self {
        let width = design.ncols();
        let mut layout = Self { design, people, errors, unknown: DMatrix::zeros(width, 0) };
        let (mut plain, ones) = (layout.design.clone(), DVector::repeat(layout.errors.len(), 1.0));
        layout.whiten(plain.as_mut_slice(), &ones, 0.0);
        let null = null_space(&plain.tr_mul(&plain), ones.len() as f64);
        if !null.is_empty() {
            layout.unknown = DMatrix::from_columns(&null);
        }
        layout
    }

    /// The observations that are left over, once the coefficients and free offsets are fitted.
    pub fn freedom(&self) -> usize {
        let free = self.people.iter().filter(|person| person.is_free).count();
        (self.design.nrows() + self.unknown.ncols()).saturating_sub(self.design.ncols() + free)
    }

    /// Fits `values`, with the components of restricted maximum likelihood.
    pub fn fit(&self, values: &DVector<f64>) -> Result<Solution, ModelError> {
        let least = (NO_SCATTER * values.amax()).powi(2);
        let variance = values.variance();
        if variance <= least || !variance.is_finite() {
            return Err(ModelError::NoScatter);
        }
        let noise = self.errors.min();
        let start = Components { between: variance / 2.0, within: variance / 2.0 };
        let mut solution = self.solve(values, start)?;
        for _ in 0..MOST_STEPS {
            let (before, mut next) = (solution.components, self.improved(&solution));
            next.within = next.within.max(LEAST_SHARE * variance);
            solution = self.solve(values, next)?;
            let occasion = next.within + noise;
            let change = ((next.within - before.within).abs() / occasion)
                .max((next.between - before.between).abs() / (next.between + occasion));
            if change < TOLERANCE {
                break;
            }
        }
        let residuals = solution.residuals.component_div(&solution.roots);
        if residuals.amax().powi(2) <= least { Err(ModelError::NoScatter) } else { Ok(solution) }
    }

    fn solve(&self, values: &DVector<f64>, components: Components) -> Result<Solution, ModelError> {
        let roots = self.errors.map(|error| (error + components.within).sqrt().recip());
        let (mut design, mut residuals) = (self.design.clone(), values.clone());
        self.whiten(design.as_mut_slice(), &roots, components.between);
        self.whiten(residuals.as_mut_slice(), &roots, components.between);
        let mut information = design.tr_mul(&design);
        // This pins what is unknown, and changes nothing that is known.
        information += &self.unknown * self.unknown.transpose() * information.amax();
        let covariance = information.cholesky().ok_or(ModelError::NoScatter)?.inverse();
        let coefficients = &covariance * design.tr_mul(&residuals);
        residuals.gemv(-1.0, &design, &coefficients, 1.0);
        Ok(Solution { components, coefficients, covariance, design, residuals, roots })
    }

    /// Whitens each column of a matrix, in place.
    fn whiten(&self, columns: &mut [f64], roots: &DVector<f64>, between: f64) {
        for Person { rows, is_free } in &self.people {
            let own_roots = &roots.as_slice()[rows.clone()];
            let weight = dot(own_roots, own_roots);
            let removed = (1.0 - kept_share(*is_free, between, weight)) / weight;
            for column in columns.chunks_exact_mut(roots.len()) {
                let own = &mut column[rows.clone()];
                own.iter_mut().zip(own_roots).for_each(|(value, root)| *value *= root);
                let offset = removed * dot(own, own_roots);
                own.iter_mut().zip(own_roots).for_each(|(value, root)| *value -= offset * root);
            }
        }
    }

    /// One step of Fellner and Schall's iteration. At the maximum, each component's sum of squares
    /// equals its expectation.
    fn improved(&self, solution: &Solution) -> Components {
        let Solution { components, covariance, roots, .. } = solution;
        let (height, width) = solution.design.shape();
        // The inverse of the covariance times the design, and then times the residuals.
        let mut solved = solution.design.clone().insert_column(width, 0.0);
        solved.set_column(width, &solution.residuals);
        let mut totals = DMatrix::zeros(self.people.len(), width + 1);
        let (mut between, mut within) = (0.0, 0.0);
        for (person, Person { rows, is_free }) in self.people.iter().enumerate() {
            let own_roots = &roots.as_slice()[rows.clone()];
            let weight = dot(own_roots, own_roots);
            let kept = kept_share(*is_free, components.between, weight);
            for (index, column) in solved.as_mut_slice().chunks_exact_mut(height).enumerate() {
                let own = &mut column[rows.clone()];
                let along = dot(own, own_roots);
                totals[(person, index)] = kept * along;
                for (value, root) in own.iter_mut().zip(own_roots) {
                    *value = root * (*value - (1.0 - kept) * along / weight * root);
                }
            }
            let squares: f64 = own_roots.iter().map(|root| root.powi(4)).sum();
            between += kept * kept * weight;
            within += weight - (1.0 - kept * kept) * squares / weight;
        }
        let step = |component: f64, of: &DMatrix<f64>, trace: f64| {
            let products = of.tr_mul(of);
            let expected = trace - covariance.dot(&products.view((0, 0), (width, width)));
            let is_informed = expected > 1e-9 * trace;
            if is_informed { component * products[(width, width)] / expected } else { component }
        };
        Components {
            between: step(components.between, &totals, between),
            within: step(components.within, &solved, within),
        }
    }
}

/// How much of a person's mean whitening keeps, if their rows have this `weight` in all.
fn kept_share(is_free: bool, between: f64, weight: f64) -> f64 {
    if is_free { 0.0 } else { (1.0 + between * weight).sqrt().recip() }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
