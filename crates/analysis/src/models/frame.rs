//! A model's data: a row of numbers for each fit that enters it.

use std::collections::{BTreeSet, HashMap, HashSet};

use fit::{Predictor, Reading};
use serde::{Deserialize, Serialize};

use super::columns::{CONDITION, Column, Columns, SESSION};
use super::entries::Entries;
use super::error::{MAX_LEVELS, ModelError};
use crate::cohort::{Cohort, ObserverResult};
use crate::formula::{Formula, Outcome};
use crate::import::cell::{excerpt, number};
use crate::import::{LeftOut, reasons};

/// All that fitting a model needs. It is small, so a page can hand it to a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub(super) formula: Formula,
    /// Each variable's levels. A covariate has none.
    pub(super) levels: Vec<Vec<String>>,
    /// Each person's lie together.
    pub(super) rows: Vec<Row>,
    pub(super) left_out: LeftOut,
    /// Whether people with no direction were kept in a model of something else.
    pub(super) keeps_undirected: bool,
    /// Whether it holds sessions' fits, by method `robust`, in an analysis by another method.
    pub(super) mixes_methods: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub person: usize,
    /// The number of each factor's level, and each covariate's value.
    pub predictors: Vec<f64>,
    pub outcome: Reading,
    pub bias: Option<Reading>,
    pub trials: u32,
}

impl Frame {
    /// Gathers the included observers' fits.
    pub fn of(cohort: &Cohort, formula: &Formula) -> Result<Self, ModelError> {
        let all = Columns::of(cohort);
        let mut columns = Vec::new();
        for variable in formula.variables() {
            let column = all.find(&variable.column)?;
            if column.is(SESSION) && cohort.included().any(ObserverResult::lacks_session_fits) {
                return Err(ModelError::SessionsUnfitted);
            }
            let is_covariate = column.is_covariate(variable)?;
            columns.push((column, is_covariate));
        }
        let mut entries = Entries::of(cohort, &columns);
        entries.keep_readable(formula.outcome());
        let factors: Vec<usize> = (0..columns.len()).filter(|&place| !columns[place].1).collect();
        let keeps_undirected =
            formula.outcome() != Outcome::Bias && !entries.keep_careful(cohort, &factors);
        let build = |entries: &Entries| Self::new(formula, &columns, entries, keeps_undirected);
        match build(&entries) {
            Err(ModelError::EmptyCell { .. }) if columns.iter().any(|(c, _)| c.is(CONDITION)) => {
                entries.keep_shared_parts();
                build(&entries)
            }
            frame => frame,
        }
    }

    fn new(
        formula: &Formula,
        columns: &[(Column, bool)],
        entries: &Entries,
        keeps_undirected: bool,
    ) -> Result<Self, ModelError> {
        let mut people = HashMap::new();
        let rows = entries.kept.iter().filter_map(|entry| {
            let next = people.len();
            Some(Row {
                id: entry.observer.id.clone(),
                person: *people.entry(entry.person).or_insert(next),
                predictors: Vec::with_capacity(columns.len()),
                outcome: entries.read(entry, formula.outcome())?,
                bias: entries.read(entry, Outcome::Bias),
                trials: entry.fit.trials,
            })
        });
        let (formula, left_out) = (formula.clone(), entries.left_out.clone());
        let mut frame = Self {
            formula,
            levels: Vec::new(),
            rows: rows.collect(),
            left_out,
            keeps_undirected,
            mixes_methods: entries.mixes_methods(),
        };
        if frame.rows.is_empty() {
            return Err(ModelError::Nobody(reasons(&frame.left_out)));
        }
        for (place, (column, is_covariate)) in columns.iter().enumerate() {
            let values: Vec<&str> =
                entries.kept.iter().map(|entry| &*entry.values[place]).collect();
            frame.add(column, *is_covariate, &values)?;
        }
        frame.rows.sort_by_key(|row| row.person);
        frame.formula.terms().iter().try_for_each(|term| frame.check_cells(term))?;
        Ok(frame)
    }

    fn add(
        &mut self,
        column: &Column,
        is_covariate: bool,
        values: &[&str],
    ) -> Result<(), ModelError> {
        let mut levels = if is_covariate { Vec::new() } else { column.levels() };
        let present: HashSet<&str> = values.iter().copied().collect();
        levels.retain(|level| present.contains(&*column.key(level)));
        if levels.len() > MAX_LEVELS {
            return Err(ModelError::TooManyLevels(column.name.clone(), levels.len()));
        }
        let places: HashMap<String, f64> =
            levels.iter().map(|l| column.key(l)).zip((0..).map(f64::from)).collect();
        let read = |value: &&str| places.get(*value).copied().or_else(|| number(value));
        let numbers: Vec<f64> = values.iter().filter_map(read).collect();
        if numbers.iter().all(|&number| number == numbers[0]) {
            return Err(ModelError::Constant {
                column: column.name.clone(),
                value: excerpt(levels.first().unwrap_or(&values[0])),
                left_out: reasons(&self.left_out),
            });
        }
        self.rows.iter_mut().zip(numbers).for_each(|(row, number)| row.predictors.push(number));
        self.levels.push(levels.into_iter().map(String::from).collect());
        Ok(())
    }

    /// Whether somebody has each combination of the levels of a term's factors.
    fn check_cells(&self, term: &[usize]) -> Result<(), ModelError> {
        let factors = self.factors_among(term.iter().copied());
        let filled: BTreeSet<Vec<usize>> = self.rows.iter().map(|row| row.cell(&factors)).collect();
        let nth_cell = |mut index: usize| {
            let level = |&factor: &usize| {
                let count = self.levels[factor].len();
                let level = index % count;
                index /= count;
                level
            };
            factors.iter().map(level).collect::<Vec<_>>()
        };
        // Among one more cell than are filled, one is empty if any is.
        let Some(empty) = (0..=filled.len()).map(nth_cell).find(|cell| !filled.contains(cell))
        else {
            return Ok(());
        };
        let name = |(&factor, level): (&usize, String)| {
            format!("{} = {}", self.formula.variables()[factor].column, excerpt(&level))
        };
        let cell: Vec<String> =
            factors.iter().zip(self.names(&factors, &empty)).map(name).collect();
        Err(ModelError::EmptyCell { term: self.formula.term_name(term), cell: cell.join(" with ") })
    }

    pub(super) fn predictors(&self) -> Vec<Predictor> {
        let predictor = |levels: &Vec<String>| match levels.len() {
            0 => Predictor::Covariate,
            levels => Predictor::Factor(levels),
        };
        self.levels.iter().map(predictor).collect()
    }

    pub(super) fn factors_among(&self, places: impl IntoIterator<Item = usize>) -> Vec<usize> {
        places.into_iter().filter(|&place| !self.levels[place].is_empty()).collect()
    }

    /// The names of the levels in a `cell` of `factors`.
    pub(super) fn names(&self, factors: &[usize], cell: &[usize]) -> Vec<String> {
        factors
            .iter()
            .zip(cell)
            .map(|(&factor, &level)| self.levels[factor][level].clone())
            .collect()
    }
}

impl Row {
    /// The number of its level of each of `factors`.
    pub fn cell(&self, factors: &[usize]) -> Vec<usize> {
        factors.iter().map(|&factor| self.predictors[factor] as usize).collect()
    }
}
