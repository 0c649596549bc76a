//! `OUTCOME ~ TERMS`, as R writes it.

use std::fmt;
use std::str::FromStr;

use fit::model::Outcome;
use import::cell::{excerpt, same_name};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use thiserror::Error;

const MAX_LENGTH: usize = 1000;
const MAX_DEPTH: usize = 16;
/// The most columns in one formula.
const MAX_VARIABLES: usize = u8::BITS as usize;

/// The outcome of this name, in any letter case.
pub fn outcome_named(name: &str) -> Result<Outcome, FormulaError> {
    let is_called = |outcome: &&Outcome| outcome.name().eq_ignore_ascii_case(name.trim());
    let found = Outcome::VARIANTS.iter().find(is_called).copied();
    found.ok_or_else(|| FormulaError::Outcome(excerpt(name.trim())))
}

/// A column, as a formula names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The column's name.
    pub column: String,
    /// How its values are to be taken.
    pub reading: Reading,
}

/// How a formula takes a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// As they look: numbers get a slope, unless they are the design's labels.
    Unsaid,
    /// As levels: `factor(dose)`.
    Factor,
    /// As amounts: `number(tilt)`.
    Number,
}

/// A model as the user asks for it. It is stored as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Formula {
    text: String,
    outcome: Outcome,
    variables: Vec<Variable>,
    terms: Vec<Term>,
}

/// A bit for each variable that the term multiplies.
type Term = u8;

/// Why a formula cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum FormulaError {
    /// It has no `~`.
    #[error("a model is written OUTCOME ~ TERMS, such as \"bias ~ condition * group\"")]
    NoTilde,
    /// What stands before the `~` is no outcome.
    #[error(
        "{0:?} is not an outcome; choose bias, shift, strength, weight, concavity, lapse or rt"
    )]
    Outcome(String),
    /// It stops where a column or a bracket should follow.
    #[error("the formula ends too soon: {0} is missing")]
    Unfinished(&'static str),
    /// This much could not be read.
    #[error(
        "cannot read the formula from {0:?}; join columns with +, * and :, and put a name with \
         spaces or signs between backticks"
    )]
    Unexpected(String),
    /// It has a term like `(1 | participant)`.
    #[error("leave out the term with |: every model already allows for differences between people")]
    RandomEffect,
    /// It calls something other than `factor()` or `number()`.
    #[error("{0}() is not available; the only functions are factor() and number()")]
    Function(String),
    /// A column is there with two readings.
    #[error("{0} cannot be both a factor and a covariate in one model")]
    BothWays(String),
    /// It passes a limit.
    #[error(
        "a formula may have {MAX_LENGTH} characters, {MAX_VARIABLES} columns and brackets \
         {MAX_DEPTH} deep"
    )]
    TooLarge,
}

impl Formula {
    /// What it explains.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Its columns, in the order in which it first names them.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// Each term as the places of its variables, with the main effects first.
    pub fn terms(&self) -> Vec<Vec<usize>> {
        let places = |term: &Term| (0..MAX_VARIABLES).filter(|i| term >> i & 1 == 1).collect();
        self.terms.iter().map(places).collect()
    }

    /// The name of a term, such as `condition:group`. The grand mean's is `1`.
    pub fn term_name(&self, term: &[usize]) -> String {
        if term.is_empty() {
            return "1".into();
        }
        Vec::from_iter(term.iter().map(|&place| self.variables[place].to_string())).join(":")
    }
}

impl FromStr for Formula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        if text.chars().nth(MAX_LENGTH).is_some() {
            return Err(FormulaError::TooLarge);
        }
        let (outcome, rest) = text.split_once('~').ok_or(FormulaError::NoTilde)?;
        let outcome = outcome_named(outcome)?;
        let mut parser = Parser { rest, variables: Vec::new() };
        let mut terms = parser.sum(0)?;
        if !parser.rest.is_empty() {
            return Err(parser.stuck("a column"));
        }
        terms.retain(|&term| term != 0);
        terms.sort_by_key(|term| term.count_ones());
        Ok(Self { text: text.trim().into(), outcome, variables: parser.variables, terms })
    }
}

struct Parser<'a> {
    rest: &'a str,
    variables: Vec<Variable>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self, depth: usize) -> Result<Vec<Term>, FormulaError> {
        let mut terms = self.crossing(depth)?;
        while self.takes('+') {
            terms = distinct(terms.into_iter().chain(self.crossing(depth)?));
        }
        Ok(terms)
    }

    fn crossing(&mut self, depth: usize) -> Result<Vec<Term>, FormulaError> {
        let mut terms = self.interaction(depth)?;
        while self.takes('*') {
            let others = self.interaction(depth)?;
            terms = distinct([&terms[..], &others, &products(&terms, &others)].concat());
        }
        Ok(terms)
    }

    fn interaction(&mut self, depth: usize) -> Result<Vec<Term>, FormulaError> {
        let mut terms = self.atom(depth)?;
        while self.takes(':') {
            terms = products(&terms, &self.atom(depth)?);
        }
        Ok(terms)
    }

    fn atom(&mut self, depth: usize) -> Result<Vec<Term>, FormulaError> {
        if depth > MAX_DEPTH {
            return Err(FormulaError::TooLarge);
        } else if self.takes('(') {
            let terms = self.sum(depth + 1)?;
            return self.close().map(|()| terms);
        }
        let quoted = self.rest.starts_with('`');
        let name = self.name()?;
        let term = match name {
            "factor" | "as.factor" if self.takes('(') => self.wrapped(Reading::Factor)?,
            "number" | "as.numeric" if self.takes('(') => self.wrapped(Reading::Number)?,
            _ if self.takes('(') => return Err(FormulaError::Function(excerpt(name))),
            "1" if !quoted => 0,
            _ => self.term(name, Reading::Unsaid)?,
        };
        Ok(vec![term])
    }

    fn wrapped(&mut self, reading: Reading) -> Result<Term, FormulaError> {
        let column = self.name()?;
        self.close()?;
        self.term(column, reading)
    }

    fn name(&mut self) -> Result<&'a str, FormulaError> {
        let (name, rest) = if self.takes('`') {
            self.rest.split_once('`').ok_or(FormulaError::Unfinished("a backtick"))?
        } else {
            self.rest.split_at(self.rest.find(|c| !is_bare(c)).unwrap_or(self.rest.len()))
        };
        if name.is_empty() {
            return Err(self.stuck("a column"));
        }
        self.rest = rest;
        Ok(name)
    }

    fn term(&mut self, column: &str, reading: Reading) -> Result<Term, FormulaError> {
        let known = self.variables.iter().position(|known| same_name(&known.column, column));
        let place = known.unwrap_or(self.variables.len());
        match self.variables.get(place) {
            Some(known) if known.reading == reading => {}
            Some(_) => return Err(FormulaError::BothWays(excerpt(column))),
            None if place == MAX_VARIABLES => return Err(FormulaError::TooLarge),
            None => self.variables.push(Variable { column: column.into(), reading }),
        }
        Ok(1 << place)
    }

    fn close(&mut self) -> Result<(), FormulaError> {
        if self.takes(')') { Ok(()) } else { Err(self.stuck("a closing bracket")) }
    }

    /// Passes any spaces, and then `sign` if it is next.
    fn takes(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn stuck(&self, wanted: &'static str) -> FormulaError {
        match self.rest.chars().next() {
            None => FormulaError::Unfinished(wanted),
            Some('|') => FormulaError::RandomEffect,
            Some(_) => FormulaError::Unexpected(excerpt(self.rest)),
        }
    }
}

fn is_bare(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.'
}

fn products(first: &[Term], second: &[Term]) -> Vec<Term> {
    distinct(first.iter().flat_map(|one| second.iter().map(move |other| one | other)))
}

fn distinct(terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
    let mut seen = [false; 1 << MAX_VARIABLES];
    let is_new = |term: &Term| !std::mem::replace(&mut seen[usize::from(*term)], true);
    terms.into_iter().filter(is_new).collect()
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { column, reading } = self;
        // Names are matched without their signs, so a backtick inside one can be left out.
        let name = match column.chars().all(is_bare) && column != "1" {
            true => column.clone(),
            false => format!("`{}`", column.replace('`', "")),
        };
        match reading {
            Reading::Unsaid => f.write_str(&name),
            Reading::Factor => write!(f, "factor({name})"),
            Reading::Number => write!(f, "number({name})"),
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.text
    }
}

impl TryFrom<String> for Formula {
    type Error = FormulaError;

    fn try_from(text: String) -> Result<Self, FormulaError> {
        text.parse()
    }
}
