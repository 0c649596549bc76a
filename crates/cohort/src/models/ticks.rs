//! A model as boxes to tick, for people who do not write formulas.

use fit::model::Outcome;
use import::cell::same_name;

use super::offers::Offer;
use crate::columns::PART_ORDER;
use crate::formula::{Formula, FormulaError, Reading, Variable};

/// The choices that make up a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticks {
    /// What it explains.
    pub outcome: Outcome,
    /// Its factors.
    pub factors: Vec<Variable>,
    /// Its covariates.
    pub covariates: Vec<Variable>,
    /// Whether the factors interact.
    pub crossed: bool,
    /// Whether the slopes differ between levels.
    pub own_slopes: bool,
    /// Whether the parts' order is added, without interacting with anything.
    pub allows_for_order: bool,
}

impl Ticks {
    /// A model of these factors and all their interactions.
    pub fn new(outcome: Outcome, factors: impl IntoIterator<Item = Variable>) -> Self {
        let factors = factors.into_iter().collect();
        let covariates = Vec::new();
        Self {
            outcome,
            factors,
            covariates,
            crossed: true,
            own_slopes: false,
            allows_for_order: false,
        }
    }

    /// The ticks that come nearest to `formula`.
    pub fn of(formula: &Formula, offers: &[Offer]) -> Self {
        let is_factor = |Variable { column, reading }: &Variable| match reading {
            Reading::Unsaid => {
                !offers.iter().any(|o| o.is_covariate && same_name(&o.column, column))
            }
            reading => *reading == Reading::Factor,
        };
        let variables = formula.variables();
        let is_order = |variable: &Variable| same_name(&variable.column, PART_ORDER);
        let (factors, covariates): (Vec<_>, Vec<_>) =
            variables.iter().filter(|variable| !is_order(variable)).cloned().partition(is_factor);
        let factors_in =
            |term: &[usize]| term.iter().filter(|&&i| is_factor(&variables[i])).count();
        let terms = formula.terms();
        Self {
            outcome: formula.outcome(),
            crossed: factors.len() < 2 || terms.iter().any(|term| factors_in(term) > 1),
            own_slopes: terms.iter().any(|term| (1..term.len()).contains(&factors_in(term))),
            allows_for_order: variables.iter().any(is_order),
            factors,
            covariates,
        }
    }

    /// Whether a column is in the model, and if so whether it is a factor.
    pub fn is_factor(&self, column: &str) -> Option<bool> {
        if same_name(column, PART_ORDER) {
            return self.allows_for_order.then_some(true);
        }
        let among = |variables: &[Variable]| variables.iter().any(|v| same_name(&v.column, column));
        (among(&self.factors) || among(&self.covariates)).then(|| among(&self.factors))
    }

    /// Takes a column out, and then puts it in as a factor, as a covariate, or not at all.
    pub fn set(&mut self, offer: &Offer, is_factor: Option<bool>) {
        if same_name(&offer.column, PART_ORDER) {
            self.allows_for_order = is_factor.is_some();
            return;
        }
        for variables in [&mut self.factors, &mut self.covariates] {
            variables.retain(|variable| !same_name(&variable.column, &offer.column));
        }
        let Some(is_factor) = is_factor else { return };
        let variable = offer.variable(is_factor);
        if is_factor { &mut self.factors } else { &mut self.covariates }.push(variable);
    }

    /// The formula that says the same.
    pub fn formula(&self) -> Result<Formula, FormulaError> {
        let multiplies = self.own_slopes && !self.factors.is_empty() && !self.covariates.is_empty();
        let join = |variables: &[Variable], crossed: bool| {
            let names: Vec<String> = variables.iter().map(Variable::to_string).collect();
            let text = names.join(if crossed { " * " } else { " + " });
            if multiplies && !crossed && names.len() > 1 { format!("({text})") } else { text }
        };
        let sides = [join(&self.factors, self.crossed), join(&self.covariates, false)];
        let sides: Vec<String> = sides.into_iter().filter(|side| !side.is_empty()).collect();
        let terms = sides.join(if multiplies { " * " } else { " + " });
        let terms = match (&*terms, self.allows_for_order) {
            ("", false) => "1".into(),
            ("", true) => PART_ORDER.into(),
            (_, true) => format!("{terms} + {PART_ORDER}"),
            (_, false) => terms,
        };
        format!("{} ~ {terms}", self.outcome.name()).parse()
    }
}
