//! From factors and covariates to the columns of a linear model.

use std::collections::BTreeSet;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::null_space::null_space;
use super::specification::{MAX_COEFFICIENTS, Model, ModelError, Observation, Predictor};

/// A smaller weight than this, in a combination of columns, is rounding error.
const ROUNDING: f64 = 1e-6;

/// The predictors that a column multiplies, each with the number of its contrast.
type Column = Vec<(usize, usize)>;

/// Some predictors, each with a level or a value.
pub type Setting = [(usize, f64)];

#[derive(Clone, Debug)]
pub enum Coding {
    /// The levels that anybody is at, each against the mean of those before it. Every contrast
    /// sums to zero, so an effect is averaged over the other factors.
    Contrasts(Vec<usize>),
    /// In standard deviations from the mean.
    Standard { mean: f64, sd: f64 },
}

impl Coding {
    fn new(predictor: Predictor, values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        if predictor != Predictor::Covariate {
            let levels: BTreeSet<usize> = values.map(|level| level as usize).collect();
            return Self::Contrasts(levels.into_iter().collect());
        }
        let count = values.len().max(1) as f64;
        let mean = values.clone().sum::<f64>() / count;
        let sd = (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let varies = sd > 1e-12 * mean.abs();
        Self::Standard { mean, sd: if varies { sd } else { f64::INFINITY } }
    }

    fn width(&self) -> usize {
        match self {
            Self::Contrasts(levels) => levels.len().saturating_sub(1),
            Self::Standard { .. } => 1,
        }
    }

    fn has(&self, value: f64) -> bool {
        match self {
            Self::Contrasts(levels) => levels.contains(&(value as usize)),
            Self::Standard { .. } => true,
        }
    }

    fn code(&self, contrast: usize, value: f64) -> f64 {
        let earlier = (contrast + 1) as f64;
        match self {
            Self::Contrasts(levels) => match (value as usize).cmp(&levels[contrast + 1]) {
                std::cmp::Ordering::Less => -1.0 / (earlier + 1.0),
                std::cmp::Ordering::Equal => earlier / (earlier + 1.0),
                std::cmp::Ordering::Greater => 0.0,
            },
            Self::Standard { mean, sd } => (value - mean) / sd,
        }
    }

    /// What turns its coefficient into one for a unit of the predictor.
    fn unit(&self) -> f64 {
        if let Self::Standard { sd, .. } = self { sd.recip() } else { 1.0 }
    }
}

/// An intercept, and the columns of each term.
#[derive(Clone, Debug)]
pub struct Design {
    pub codings: Vec<Coding>,
    columns: Vec<Column>,
    /// The columns of each term.
    pub terms: Vec<Range<usize>>,
}

impl Design {
    /// As in R, a term also takes the simpler effects of its factors that no other term has, so
    /// `a:b` alone compares all the cells, and `a + a:x` has a slope for each level.
    pub fn new(model: &Model, observations: &[&Observation]) -> Result<Self, ModelError> {
        let coding = |(index, &predictor): (usize, &Predictor)| {
            Coding::new(predictor, observations.iter().map(move |row| row.predictors[index]))
        };
        let codings = model.predictors.iter().enumerate().map(coding).collect();
        let mut design = Self { codings, columns: vec![Column::new()], terms: Vec::new() };
        let mut taken: BTreeSet<Vec<usize>> =
            model.terms.iter().cloned().chain([Vec::new()]).collect();
        for term in &model.terms {
            if term.is_empty() {
                design.terms.push(0..1);
                continue;
            }
            let start = design.columns.len();
            for effect in effects_within(term, model) {
                if effect == *term || taken.insert(effect.clone()) {
                    let columns = design.columns_for(&effect)?;
                    design.columns.extend(columns);
                }
            }
            design.terms.push(start..design.columns.len());
        }
        if design.width() > MAX_COEFFICIENTS { Err(ModelError::TooLarge) } else { Ok(design) }
    }

    /// Every combination of one contrast of each of these predictors.
    fn columns_for(&self, predictors: &[usize]) -> Result<Vec<Column>, ModelError> {
        let mut columns = vec![Column::new()];
        for &predictor in predictors {
            let contrasts = 0..self.codings[predictor].width();
            let extended = columns.iter().flat_map(|column| {
                contrasts.clone().map(|contrast| [&column[..], &[(predictor, contrast)]].concat())
            });
            columns = extended.collect();
            if columns.len() > MAX_COEFFICIENTS {
                return Err(ModelError::TooLarge);
            }
        }
        Ok(columns)
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The levels of a factor that anybody is at. A covariate has none.
    pub fn levels(&self, predictor: usize) -> &[usize] {
        if let Coding::Contrasts(levels) = &self.codings[predictor] { levels } else { &[] }
    }

    /// A row for each observation.
    pub fn matrix(&self, observations: &[&Observation]) -> DMatrix<f64> {
        DMatrix::from_fn(observations.len(), self.width(), |row, column| {
            let values = &observations[row].predictors;
            let each = self.columns[column].iter();
            each.map(|&(of, contrast)| self.codings[of].code(contrast, values[of])).product()
        })
    }

    /// The weights of the coefficients in the mean `at` a setting, unless nobody is at one of its
    /// levels. Other predictors are averaged over.
    pub fn mean(&self, at: &Setting) -> Option<DVector<f64>> {
        self.rate(&[], at)
    }

    /// The same for the effect of one predictor, with a column for each of its contrasts.
    pub fn simple_effect(&self, predictor: usize, at: &Setting) -> Option<DMatrix<f64>> {
        let contrasts = 0..self.codings[predictor].width();
        let columns = contrasts.map(|contrast| self.rate(&[(predictor, contrast)], at));
        let columns: Vec<_> = columns.collect::<Option<_>>()?;
        (!columns.is_empty()).then(|| DMatrix::from_columns(&columns))
    }

    /// The same for a term, with a column for each of its own.
    pub fn term(&self, index: usize) -> DMatrix<f64> {
        let own = &self.terms[index];
        DMatrix::from_fn(self.width(), own.len(), |coefficient, column| {
            let units = self.columns[coefficient].iter().map(|&(of, _)| self.codings[of].unit());
            if coefficient == own.start + column { units.product() } else { 0.0 }
        })
    }

    /// How the mean `at` a setting changes with each of the contrasts in `along`.
    fn rate(&self, along: &[(usize, usize)], at: &Setting) -> Option<DVector<f64>> {
        let factor = |&(predictor, contrast): &(usize, usize)| {
            let coding = &self.codings[predictor];
            if along.contains(&(predictor, contrast)) {
                return coding.unit();
            }
            let given = at.iter().find(|(given, _)| *given == predictor);
            given.map_or(0.0, |&(_, value)| coding.code(contrast, value))
        };
        let weight = |column: &Column| {
            let changes = along.iter().all(|contrast| column.contains(contrast));
            if changes { column.iter().map(factor).product() } else { 0.0 }
        };
        let occupied = at.iter().all(|&(predictor, value)| self.codings[predictor].has(value));
        occupied.then(|| DVector::from_iterator(self.width(), self.columns.iter().map(weight)))
    }

    /// Refuses a term that these observations could never tell from those before it.
    pub fn check(&self, observations: &[&Observation]) -> Result<(), ModelError> {
        let matrix = self.matrix(observations);
        let null = null_space(&matrix.tr_mul(&matrix), observations.len() as f64);
        let Some(weights) = null.first() else { return Ok(()) };
        let involved = (1..self.width()).filter(|&column| weights[column].abs() > ROUNDING);
        let term_of = |column: usize| self.terms.iter().position(|term| term.contains(&column));
        let mut others: BTreeSet<usize> = involved.filter_map(term_of).collect();
        let term = others.pop_last().unwrap_or_default();
        Err(ModelError::Confounded { term, others: others.into_iter().collect() })
    }
}

/// A term with any of its factors left out.
fn effects_within(term: &[usize], model: &Model) -> Vec<Vec<usize>> {
    term.iter().fold(vec![Vec::new()], |effects, &predictor| {
        let with = effects.iter().map(|effect| [&effect[..], &[predictor]].concat());
        let without = effects.iter().filter(|_| model.is_factor(predictor));
        without.cloned().chain(with).collect()
    })
}
