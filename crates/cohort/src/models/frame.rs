//! A model's data: a row of numbers for each fit that enters it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use fit::Summary;
use fit::model::{self, Outcome};
use import::{Text, cell};

use super::error::{MAX_LEVELS, ModelError};
use super::training::Training;
use super::values::sizes;
use crate::cohort::{Cohort, grain};
use crate::columns::{CONDITION, Column, STUDY};
use crate::facts::Fact;
use crate::formula::{Formula, Variable};
use crate::observer::Observer;

/// All that fitting a model needs.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What was asked.
    pub formula: Formula,
    /// Its columns, in the order in which it names them.
    pub predictors: Vec<Predictor>,
    /// The fits. Each person's lie together.
    pub rows: Vec<Row>,
    /// The place among the participants of each person in the rows.
    pub people: Vec<usize>,
    /// The observers who have no row, by reason.
    pub missing: BTreeMap<Missing, Vec<usize>>,
    /// The smallest effect of interest, if the user has stated one.
    pub smallest: Option<f64>,
    /// Whether it holds fits by method `robust` in an analysis by another method.
    pub(super) mixes_methods: bool,
}

/// One column of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictor {
    /// The column, as the formula spells it.
    pub name: String,
    /// What is known of it.
    pub column: Column,
    /// A factor's levels, in order. A covariate has none.
    pub levels: Vec<Text>,
}

impl Predictor {
    /// Whether it has levels, and not a slope.
    pub fn is_factor(&self) -> bool {
        !self.levels.is_empty()
    }
}

/// One fit in a model.
#[derive(Clone, Debug)]
pub struct Row {
    /// The place of the observer whose answers these are, or are a share of.
    pub observer: usize,
    /// A number from 0 that all of one person's rows share.
    pub person: usize,
    /// The number of each factor's level, and each covariate's value.
    pub predictors: Vec<f64>,
    /// The fit.
    pub summary: Summary,
}

/// Why an included observer has no row in a model. It is displayed to follow a count of fits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    /// Their answers could not be fitted.
    Unfitted,
    /// They have no value in this column.
    NoValue(String),
    /// Their rows disagree in this column.
    Varies(String),
    /// Their part is one that only some conditions have.
    OwnPart,
    /// The others' answers are divided, and so fitted by another method.
    OneShare,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unfitted => f.write_str("without an estimate"),
            Self::NoValue(column) => write!(f, "without a value of {column}"),
            Self::Varies(column) => write!(f, "whose {column} varies"),
            Self::OwnPart => f.write_str("in a part that only some conditions have"),
            Self::OneShare => f.write_str("with only one session or level"),
        }
    }
}

/// A fit, with its value in each of a model's columns.
pub(super) struct Entry<'a> {
    pub place: usize,
    pub observer: &'a Observer,
    /// Its levels of the columns that divide the observer's answers for this model.
    pub levels: &'a [(Text, Text)],
    pub summary: Summary,
    values: Vec<Text>,
}

type Omissions = BTreeMap<Missing, Vec<usize>>;

impl Frame {
    /// Gathers the included observers' fits.
    pub fn of(cohort: &Cohort, formula: &Formula) -> Result<Self, ModelError> {
        if formula.outcome() == Outcome::Weight && !cohort.outcomes().contains(&Outcome::Weight) {
            return Err(ModelError::NoScene);
        }
        let columns = formula.variables().iter().map(|variable| cohort.column(&variable.column));
        let columns: Vec<&Column> = columns.collect::<Result<_, _>>()?;
        let mut missing = Omissions::new();
        let mut entries = entries(cohort, formula, &columns, &mut missing);
        if formula.outcome() == Outcome::Shift {
            Training::of(cohort)?.measure_from_baselines(cohort, &mut entries);
        }
        let has_conditions = columns.iter().any(|column| column.name == CONDITION);
        match Self::new(cohort, formula, &columns, &entries, &missing) {
            Err(ModelError::EmptyCell { .. }) if has_conditions => {
                keep_shared_parts(&mut entries, &mut missing);
                Self::new(cohort, formula, &columns, &entries, &missing)
            }
            frame => frame,
        }
    }

    fn new(
        cohort: &Cohort,
        formula: &Formula,
        columns: &[&Column],
        entries: &[Entry],
        missing: &Omissions,
    ) -> Result<Self, ModelError> {
        let mut frame = Self {
            formula: formula.clone(),
            predictors: Vec::new(),
            rows: Vec::new(),
            people: Vec::new(),
            missing: missing.clone(),
            smallest: cohort.choices.smallest.get(formula.outcome().name()).copied(),
            mixes_methods: cohort.method() != fit::Method::Robust
                && entries.iter().any(|entry| !entry.levels.is_empty()),
        };
        if entries.is_empty() {
            return Err(ModelError::Nobody(frame.omissions()));
        }
        frame.add_rows(cohort, entries, columns.iter().any(|column| column.name == STUDY));
        for (place, (column, variable)) in columns.iter().zip(formula.variables()).enumerate() {
            let values = entries.iter().map(|entry| (entry.observer, entry.values[place].clone()));
            frame.add_predictor(cohort, column, variable, &Vec::from_iter(values))?;
        }
        frame.rows.sort_by_key(|row| row.person);
        // Training comes in some sessions and conditions only, and each cell of a shift stands alone.
        if formula.outcome() != Outcome::Shift {
            formula.terms().iter().try_for_each(|term| frame.check_cells(term))?;
        }
        Ok(frame)
    }

    /// Studies often number their people alike, so only a model by study `joins_studies`.
    fn add_rows(&mut self, cohort: &Cohort, entries: &[Entry], joins_studies: bool) {
        let mut numbers = HashMap::new();
        for Entry { place, observer, summary, .. } in entries {
            let participant = cohort.participant(observer);
            let study = if joins_studies { "" } else { participant.person.study() };
            let person = *numbers.entry((participant.number, study)).or_insert(self.people.len());
            self.people.resize(numbers.len(), observer.participant);
            let (observer, summary) = (*place, summary.clone());
            self.rows.push(Row { observer, person, predictors: Vec::new(), summary });
        }
    }

    fn add_predictor(
        &mut self,
        cohort: &Cohort,
        column: &Column,
        variable: &Variable,
        values: &[(&Observer, Text)],
    ) -> Result<(), ModelError> {
        let (levels, numbers) = if cohort.is_covariate(column, variable.reading, values)? {
            (Vec::new(), sizes(column, values)?)
        } else {
            let levels = cohort.in_order(column, values.iter().cloned());
            let places: HashMap<Text, u32> =
                levels.iter().map(|l| column.key(l)).zip(0..).collect();
            (levels, values.iter().map(|(_, value)| places[&column.key(value)].into()).collect())
        };
        if levels.len() > MAX_LEVELS {
            return Err(ModelError::TooManyLevels(variable.column.clone(), levels.len()));
        }
        if numbers.iter().all(|&number| number == numbers[0]) {
            let (column, value) = (variable.column.clone(), cell::excerpt(&values[0].1));
            return Err(ModelError::Constant { column, value, left_out: self.omissions() });
        }
        self.rows.iter_mut().zip(numbers).for_each(|(row, number)| row.predictors.push(number));
        // Its values are in the rows, and some of the others may be private.
        let column = Column { levels: Vec::new(), clash: None, ..column.clone() };
        self.predictors.push(Predictor { name: variable.column.clone(), column, levels });
        Ok(())
    }

    /// Whether somebody has each combination of the levels of a term's factors.
    fn check_cells(&self, term: &[usize]) -> Result<(), ModelError> {
        let factors = self.factors_among(term);
        let filled: BTreeSet<Vec<usize>> = self.rows.iter().map(|row| row.cell(&factors)).collect();
        let nth_cell = |mut index: usize| {
            let level = |&factor: &usize| {
                let count = self.predictors[factor].levels.len();
                let level = index % count;
                index /= count;
                level
            };
            Vec::from_iter(factors.iter().map(level))
        };
        // Among one more cell than are filled, one is empty if any is.
        let Some(empty) = (0..=filled.len()).map(nth_cell).find(|cell| !filled.contains(cell))
        else {
            return Ok(());
        };
        let name = |(&factor, level): (&usize, usize)| {
            let Predictor { name, levels, .. } = &self.predictors[factor];
            format!("{name} = {}", cell::excerpt(&levels[level]))
        };
        let cell = Vec::from_iter(factors.iter().zip(empty).map(name)).join(" with ");
        Err(ModelError::EmptyCell { term: self.formula.term_name(term), cell })
    }

    /// Those of these predictors that are factors.
    pub fn factors_among(&self, places: &[usize]) -> Vec<usize> {
        places.iter().copied().filter(|&place| self.predictors[place].is_factor()).collect()
    }

    /// Whether each row is all of one observer's answers, and not a block or a side of them.
    pub fn has_whole_fits(&self) -> bool {
        BTreeSet::from_iter(self.rows.iter().map(|row| row.observer)).len() == self.rows.len()
    }

    /// A covariate's mean over the rows.
    pub fn mean_of(&self, covariate: usize) -> f64 {
        self.rows.iter().map(|row| row.predictors[covariate]).sum::<f64>() / self.rows.len() as f64
    }

    /// How far a covariate's greatest value lies from its least.
    pub fn range_of(&self, covariate: usize) -> f64 {
        let values = || self.rows.iter().map(|row| row.predictors[covariate]);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    }

    /// The question that it puts to the `fit` crate.
    pub fn specification(&self) -> model::Model {
        let predictor = |own: &Predictor| match own.levels.len() {
            0 => model::Predictor::Covariate,
            levels => model::Predictor::Factor(levels),
        };
        let predictors = self.predictors.iter().map(predictor).collect();
        let model = model::Model::new(self.formula.outcome(), predictors, self.formula.terms());
        model::Model { smallest: self.smallest, ..model }
    }

    /// How many fits have no row, by reason, on one line.
    pub(super) fn omissions(&self) -> String {
        let each = self.missing.iter().map(|(reason, fits)| format!("{reason}: {}", fits.len()));
        Vec::from_iter(each).join("; ")
    }
}

impl Row {
    /// The number of its level of each of `factors`.
    pub fn cell(&self, factors: &[usize]) -> Vec<usize> {
        factors.iter().map(|&factor| self.predictors[factor] as usize).collect()
    }
}

/// The fits that have a value in every column. Answers in which a column varies are divided by it.
fn entries<'a>(
    cohort: &'a Cohort,
    formula: &Formula,
    columns: &[&Column],
    missing: &mut Omissions,
) -> Vec<Entry<'a>> {
    let observers = cohort.counted_places().into_iter().map(|place| {
        let observer = &cohort.observers[place];
        (place, observer, grain(&cohort.columns, observer, formula))
    });
    let observers = Vec::from_iter(observers);
    // Shares are fitted by method robust, and another method's fits would differ by that.
    let is_unlike = cohort.method() != fit::Method::Robust
        && observers.iter().any(|(.., grain)| !grain.is_empty());
    let mut entries = Vec::new();
    for (place, observer, grain) in observers {
        let fits = match observer.summaries(&grain) {
            Some(_) if is_unlike && grain.is_empty() => Err(Missing::OneShare),
            fits => fits.ok_or(Missing::Unfitted),
        };
        let mut omit = |reason| missing.entry(reason).or_default().push(place);
        for (levels, summary) in fits.unwrap_or_else(|reason| {
            omit(reason);
            Vec::new()
        }) {
            match columns.iter().map(|column| value(cohort, observer, levels, column)).collect() {
                Ok(values) => entries.push(Entry { place, observer, levels, summary, values }),
                Err(reason) => omit(reason),
            }
        }
    }
    entries
}

fn value(
    cohort: &Cohort,
    observer: &Observer,
    levels: &[(Text, Text)],
    column: &Column,
) -> Result<Text, Missing> {
    if let Some((_, level)) = levels.iter().find(|(divided, _)| *divided == column.name) {
        return Ok(level.clone());
    }
    match cohort.fact(observer, column) {
        Some(Fact::Is(value)) => Ok(value),
        Some(Fact::Varies) if !column.can_divide && !column.is_of_design => {
            Err(Missing::Varies(column.words()))
        }
        _ => Err(Missing::NoValue(column.words())),
    }
}

/// Leaves out the parts that the study gives only to some conditions, such as each group's own
/// training, if two others remain.
fn keep_shared_parts(entries: &mut Vec<Entry>, missing: &mut Omissions) {
    let mut takers = HashMap::<&str, BTreeSet<&str>>::new();
    for Entry { observer, .. } in
        entries.iter().filter(|e| e.observer.facts.get("part_number").is_some())
    {
        let [condition, part] = observer.treatment();
        takers.entry(part).or_default().insert(condition);
    }
    let conditions = BTreeSet::from_iter(takers.values().flatten()).len();
    takers.retain(|_, takers| takers.len() == conditions);
    if takers.len() > 1 {
        let is_own = |entry: &mut Entry| !takers.contains_key(entry.observer.treatment()[1]);
        let dropped = entries.extract_if(.., is_own).map(|entry| entry.place);
        missing.entry(Missing::OwnPart).or_default().extend(dropped);
    }
    missing.retain(|_, fits| !fits.is_empty());
}
