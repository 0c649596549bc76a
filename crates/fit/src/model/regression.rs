//! Fitting a model: from observations to values that count, and from those to coefficients.

use std::collections::BTreeMap;

use nalgebra::DVector;

use super::design::Design;
use super::directions::{Direction, first_guess, lay_out};
use super::findings::{Findings, Value};
use super::mixed::{Layout, Person};
use super::outcome::{self, Standing};
use super::scatter::Scatter;
use super::specification::{MAX_REPEATS, Model, ModelError, Observation};
use crate::reading::Reading;

/// Directions are laid out again round each new fit, at most this often.
const MOST_ROUNDS: usize = 8;

/// A fitted model. Ask it for one [effect](Self::effect), or for all its [findings](Self::findings).
#[derive(Clone, Debug)]
pub struct Regression<'a> {
    pub(super) model: &'a Model,
    /// Each person's lie together.
    pub(super) rows: Vec<Row<'a>>,
    pub(super) design: Design,
    pub(super) scatter: Scatter,
    /// Whether each predictor varies within anybody.
    pub(super) within: Vec<bool>,
}

/// One observation, and how it counts.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Its place among those that were given.
    pub index: usize,
    pub observation: &'a Observation<'a>,
    pub standing: Standing,
    /// What is modelled, unless it says nothing of the outcome.
    pub reading: Option<Reading>,
    own: Option<f64>,
}

impl Row<'_> {
    pub fn person(&self) -> usize {
        self.observation.person
    }

    /// Whether it has any part in the fit.
    pub fn enters(&self) -> bool {
        !matches!(self.standing, Standing::LeftOut(_))
    }
}

impl Model {
    /// Fits it. Give every fit of every participant who is not excluded: the model says which of
    /// them count.
    pub fn fit<'a>(
        &'a self,
        observations: &'a [Observation<'a>],
    ) -> Result<Regression<'a>, ModelError> {
        Regression::of(self, observations.iter().enumerate().collect())
    }
}

impl<'a> Regression<'a> {
    pub(super) fn of(
        model: &'a Model,
        mut numbered: Vec<(usize, &'a Observation<'a>)>,
    ) -> Result<Self, ModelError> {
        numbered.sort_by_key(|(_, observation)| observation.person);
        let observations = Vec::from_iter(numbered.iter().map(|&(_, observation)| observation));
        if observations.chunk_by(|a, b| a.person == b.person).any(|own| own.len() > MAX_REPEATS) {
            return Err(ModelError::TooManyRepeats);
        }
        let complete = Design::new(model, &observations)?;
        if observations.len() > complete.width() {
            complete.check(&observations)?;
        }
        let entries = outcome::read(model, &observations)?;
        let rows =
            numbered.into_iter().zip(entries.each).map(|((index, observation), entry)| Row {
                index,
                observation,
                standing: entry.map_or_else(Standing::LeftOut, |_| Standing::Counted),
                reading: entry.ok().map(|entry| entry.reading),
                own: entry.ok().and_then(|entry| entry.own),
            });
        if model.outcome.is_direction() {
            Self::of_directions(model, rows.collect())
        } else {
            Self::of_numbers(model, rows.collect(), entries.inflation)
        }
    }

    /// Lays the directions round a guess, fits them, and repeats that until none moves.
    fn of_directions(model: &'a Model, rows: Vec<Row<'a>>) -> Result<Self, ModelError> {
        let directions = Vec::from_iter(rows.iter().filter_map(|row| {
            Some(Direction { observation: row.observation, reading: row.reading? })
        }));
        let mut laid = lay_out(&directions, &first_guess(model, &directions));
        let mut rounds = 1;
        loop {
            let mut rows = rows.clone();
            let directed = rows.iter_mut().filter(|row| row.reading.is_some());
            for (row, (&value, &standing)) in directed.zip(laid.values.iter().zip(&laid.standings))
            {
                row.reading = row.reading.map(|reading| Reading { value, ..reading });
                row.standing = standing;
            }
            let regression = Self::of_numbers(model, rows, laid.inflation)?;
            let observations = Vec::from_iter(directions.iter().map(|one| one.observation));
            let predictions =
                regression.design.matrix(&observations) * &regression.scatter.solution.coefficients;
            let next = lay_out(&directions, predictions.as_slice());
            let moves = next.values.iter().zip(&laid.values).zip(&next.standings);
            let has_moved = moves.into_iter().any(|((next, before), &standing)| {
                standing == Standing::Counted && (next - before).abs() > 180.0
            });
            if rounds == MOST_ROUNDS || !(has_moved || next.standings != laid.standings) {
                return Ok(regression);
            }
            (laid, rounds) = (next, rounds + 1);
        }
    }

    fn of_numbers(
        model: &'a Model,
        rows: Vec<Row<'a>>,
        inflation: f64,
    ) -> Result<Self, ModelError> {
        let entered = Vec::from_iter(rows.iter().filter(|row| row.enters()));
        let observations = Vec::from_iter(entered.iter().map(|row| row.observation));
        let readings = Vec::from_iter(entered.iter().filter_map(|row| row.reading));
        let people = people(&entered);
        if people.iter().filter(|person| !person.is_free).count() < 2 {
            return Err(too_few(&rows, people.len()));
        }
        let design = Design::new(model, &observations)?;
        let column =
            |read: fn(&Reading) -> f64| DVector::from_vec(readings.iter().map(read).collect());
        let layout = Layout::new(design.matrix(&observations), people, column(|one| one.variance));
        if layout.freedom() == 0 || !has_spare_people(&layout) {
            return Err(too_few(&rows, layout.people.len()));
        }
        let solution = layout.fit(&column(|one| one.value))?;

        let varies =
            |predictor| varies_within(&layout, |row| observations[row].predictors[predictor]);
        let within = Vec::from_iter((0..model.predictors.len()).map(varies));
        let between = Vec::from_iter(model.factors().into_iter().filter(|&factor| !within[factor]));
        let mut numbers = BTreeMap::new();
        let groups = layout.people.iter().map(|person| {
            let next = numbers.len();
            *numbers.entry(observations[person.rows.start].levels(&between)).or_insert(next)
        });
        let groups = groups.collect();
        let scatter = Scatter::new(layout, solution, groups, inflation);
        Ok(Self { model, rows, design, scatter, within })
    }

    /// Everything that it says.
    pub fn findings(&self) -> Findings {
        self.findings_by(&self.model.factors())
    }

    /// The same, with the cells and lines of just these factors.
    pub fn findings_by(&self, factors: &[usize]) -> Findings {
        let components = self.scatter.solution.components;
        let mut rows = self.rows.clone();
        rows.sort_unstable_by_key(|row| row.index);
        let predictors = 0..self.model.predictors.len();
        Findings {
            people: self.people_in_anything(),
            within: self.within.clone(),
            levels: predictors.map(|predictor| self.design.levels(predictor).to_vec()).collect(),
            terms: (0..self.model.terms.len()).map(|index| self.term(index)).collect(),
            cells: self.means(factors),
            lines: self.lines(factors),
            values: rows.iter().map(|row| self.value(row)).collect(),
            spread: (components.between + components.within).sqrt(),
            opposite: people_of(self.rows.iter().filter(|row| row.standing == Standing::Opposite)),
            flips: self.flips(),
        }
    }

    /// Someone who is opposite adds nothing unless a predictor varies within them.
    fn people_in_anything(&self) -> usize {
        let entered = Vec::from_iter(self.rows.iter().filter(|row| row.enters()));
        let adds = |own: &&[&Row]| {
            let varies =
                own.iter().any(|row| row.observation.predictors != own[0].observation.predictors);
            own[0].standing == Standing::Counted || varies
        };
        entered.chunk_by(|a, b| a.person() == b.person()).filter(adds).count()
    }

    fn value(&self, row: &Row) -> Value {
        let value = row.own.or(row.reading.map(|reading| reading.value));
        Value {
            standing: row.standing,
            value: if self.model.outcome.is_ratio() { value.map(f64::exp) } else { value },
            modelled: row.reading.filter(|_| row.enters()),
        }
    }
}

/// The people whom some rows, which are in order, belong to.
pub fn people_of<'r, 'a: 'r>(rows: impl IntoIterator<Item = &'r Row<'a>>) -> Vec<usize> {
    let mut people = Vec::from_iter(rows.into_iter().map(Row::person));
    people.dedup();
    people
}

fn people(entered: &[&Row]) -> Vec<Person> {
    let mut people: Vec<Person> = Vec::new();
    for own in entered.chunk_by(|a, b| a.person() == b.person()) {
        let start = people.last().map_or(0, |person| person.rows.end);
        let is_free = own[0].standing == Standing::Opposite;
        people.push(Person { rows: start..start + own.len(), is_free });
    }
    people
}

/// Whether there are more people than coefficients that lie between them.
fn has_spare_people(layout: &Layout) -> bool {
    let columns = layout.design.column_iter();
    let between = columns.filter(|column| !varies_within(layout, |row| column[row])).count();
    let counted = layout.people.iter().filter(|person| !person.is_free).count();
    counted + layout.unknown.ncols() > between
}

fn varies_within(layout: &Layout, value: impl Fn(usize) -> f64) -> bool {
    let varies =
        |Person { rows, .. }: &Person| rows.clone().any(|row| value(row) != value(rows.start));
    layout.people.iter().any(varies)
}

fn too_few(rows: &[Row], people: usize) -> ModelError {
    let mut left_out = BTreeMap::new();
    for row in rows {
        if let Standing::LeftOut(reason) = row.standing {
            *left_out.entry(reason).or_default() += 1;
        }
    }
    ModelError::TooFew { people, left_out }
}
