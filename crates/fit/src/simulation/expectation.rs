//! What the people in a study are expected to be like.

use experiment::Study;
use serde::{Deserialize, Serialize};

use super::occasion;
use crate::observer::HUMAN_SIGMA;
use crate::settings::{SettingsError, within};

/// Columns, each with a level. It holds where all of them do, so an empty one holds everywhere.
///
/// A column is `part`, `condition`, `session`, `part_order`, `block`, `position`, `side`, a part's
/// factor or a [`Fact`].
pub type When = Vec<(String, String)>;

/// What the people in a study are expected to be like. [`Self::person`] draws one.
///
/// Here the bias grows by 1.5° a block, and children lapse less as they grow up:
///
/// ```
/// use fit::simulation::{Change, Expectation, Fact, Values};
///
/// let mut expected = Expectation::default();
/// expected.bias_deg.changes.push(Change::slope("block", 1.0, 1.5));
/// expected.facts.push(Fact { name: "age".into(), values: Values::Between([4.0, 11.0]) });
/// expected.lapse.usual = 0.35;
/// expected.lapse.changes.push(Change::slope("age", 4.0, 0.68));
/// assert_eq!(expected.person(7, 0).facts, expected.person(7, 0).facts);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    /// Where the prior points, in degrees left of straight above.
    pub bias_deg: Expected,
    /// The concentration of the von Mises prior. With 0 it is flat.
    pub kappa: Expected,
    /// The noise, in decibels.
    pub sigma_db: Expected,
    /// The prior's weight against a scene.
    pub weight: Expected,
    /// The prior probability of a concave shape.
    pub concavity: Expected,
    /// The share of trials, catch trials among them, that are answered at random.
    pub lapse: Expected,
    /// The median response time.
    pub rt_ms: Expected,
    /// What else is true of each person, such as an age or a group.
    pub facts: Vec<Fact>,
    /// The share of people who answer at random throughout.
    pub careless: f64,
    /// The share who expect light from the opposite side, and pass every check.
    pub opposite: f64,
    /// The share who swap the keys, and so fail the catch trials and the check of the keys.
    pub swapped_keys: f64,
    /// The share who stop early, after any number of trials.
    pub drop_out: f64,
}

/// What is expected of one trait.
///
/// A bias changes by adding degrees. A concavity or a lapse rate changes by a factor on its odds,
/// and any other trait by a factor on itself. Spreads are standard deviations of the degrees, or of
/// the natural log of such a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    /// The value for a typical person.
    pub usual: f64,
    /// Values in its place. Of those that hold, the last with the most columns is taken.
    #[serde(default)]
    pub values: Vec<(When, f64)>,
    /// Changes to that value. All that hold are made.
    #[serde(default)]
    pub changes: Vec<Change>,
    /// How much people differ.
    #[serde(default)]
    pub spread: f64,
    /// How much one person differs from part to part.
    #[serde(default)]
    pub part_spread: f64,
}

/// A step or a slope in a trait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// Where it holds.
    #[serde(default)]
    pub when: When,
    /// The degrees, or the factor.
    pub by: f64,
    /// It is made once for each unit of this, or else once.
    #[serde(default)]
    pub per: Option<Per>,
    /// How much people differ in it.
    #[serde(default)]
    pub spread: f64,
}

/// The units of a column of numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Per {
    /// The column.
    pub column: String,
    /// The value from which they are counted.
    pub from: f64,
}

/// A column of a table of people. Each also gives it in reply to a question of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fact {
    /// The column.
    pub name: String,
    /// What people have in it.
    pub values: Values,
}

/// How a fact is shared out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    /// Any number between these, to a tenth.
    Between([f64; 2]),
    /// One of these levels by lot, with chances in proportion to their numbers.
    ByLot(Vec<(String, u32)>),
    /// Each level for so many people in turn, and then again from the first.
    InTurn(Vec<(String, u32)>),
}

/// An expectation that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExpectationError {
    /// A number is outside its range.
    #[error(transparent)]
    OutOfRange(#[from] SettingsError),
    /// Nothing has this name.
    #[error("the study and its people have no column called {0:?}")]
    UnknownColumn(String),
    /// The column never has this level.
    #[error("{column} is never {level:?}")]
    UnknownLevel {
        /// The column.
        column: String,
        /// The level.
        level: String,
    },
    /// A slope needs numbers.
    #[error("{0} does not hold numbers, so it can have no slope")]
    NotNumbers(String),
    /// A fact has nothing to share out.
    #[error("{0} has no values")]
    NoValues(String),
}

impl Default for Expectation {
    /// Attentive people who are all alike.
    fn default() -> Self {
        Self {
            bias_deg: 18.0.into(),
            kappa: 0.8.into(),
            sigma_db: HUMAN_SIGMA.0.into(),
            weight: 1.0.into(),
            concavity: 0.5.into(),
            lapse: 0.0.into(),
            rt_ms: 600.0.into(),
            facts: Vec::new(),
            careless: 0.0,
            opposite: 0.0,
            swapped_keys: 0.0,
            drop_out: 0.0,
        }
    }
}

impl From<f64> for Expected {
    fn from(usual: f64) -> Self {
        Self { usual, values: Vec::new(), changes: Vec::new(), spread: 0.0, part_spread: 0.0 }
    }
}

impl Change {
    /// A step where each of these columns has its level.
    pub fn at(when: &[(&str, &str)], by: f64) -> Self {
        let when = when.iter().map(|&(column, level)| (column.into(), level.into())).collect();
        Self { when, by, per: None, spread: 0.0 }
    }

    /// A change `by` so much for each unit of `column` past `from`.
    pub fn slope(column: &str, from: f64, by: f64) -> Self {
        Self { per: Some(Per { column: column.into(), from }), ..Self::at(&[], by) }
    }
}

impl Expectation {
    /// Refuses a number that is out of range, and a name that would never hold in `study`.
    pub fn check(&self, study: &Study) -> Result<(), ExpectationError> {
        for fact in &self.facts {
            fact.check()?;
        }
        let traits = [
            ("the bias", &self.bias_deg, [-360.0, 360.0]),
            ("kappa", &self.kappa, [0.0, 100.0]),
            ("sigma", &self.sigma_db, [0.01, 100.0]),
            ("the weight", &self.weight, [0.001, 1000.0]),
            ("the concavity", &self.concavity, [0.001, 0.999]),
            ("the lapse rate", &self.lapse, [0.0, 1.0]),
            ("the response time", &self.rt_ms, [1.0, 60_000.0]),
        ];
        for (name, expected, range) in traits {
            expected.check(name, range, std::ptr::eq(expected, &self.bias_deg))?;
            self.check_names(expected, study)?;
        }
        let unusual = [self.careless, self.opposite, self.swapped_keys];
        for share in unusual.into_iter().chain([unusual.iter().sum(), self.drop_out]) {
            within("a share of the people", share, 0.0, 1.0)?;
        }
        Ok(())
    }

    fn check_names(&self, expected: &Expected, study: &Study) -> Result<(), ExpectationError> {
        let steps = expected.changes.iter().map(|change| &change.when);
        for (column, level) in expected.values.iter().map(|(when, _)| when).chain(steps).flatten() {
            let levels = self.levels(column, study)?;
            if !levels.map_or(level.parse::<f64>().is_ok(), |levels| levels.contains(level)) {
                let (column, level) = (column.clone(), level.clone());
                return Err(ExpectationError::UnknownLevel { column, level });
            }
        }
        for Per { column, from } in expected.changes.iter().filter_map(|one| one.per.as_ref()) {
            within("the start of a slope", *from, -1e9, 1e9)?;
            let levels = self.levels(column, study)?.unwrap_or_default();
            if levels.iter().any(|level| level.parse::<f64>().is_err()) {
                return Err(ExpectationError::NotNumbers(column.clone()));
            }
        }
        Ok(())
    }

    /// The levels that a column can have, or `None` if it holds any number.
    fn levels(&self, column: &str, study: &Study) -> Result<Option<Vec<String>>, ExpectationError> {
        match self.facts.iter().find(|fact| fact.name == column).map(|fact| &fact.values) {
            Some(Values::Between(_)) => Ok(None),
            Some(Values::ByLot(levels) | Values::InTurn(levels)) => {
                Ok(Some(levels.iter().map(|(level, _)| level.clone()).collect()))
            }
            None => occasion::levels(column, study),
        }
    }
}

impl Expected {
    fn check(
        &self,
        name: &'static str,
        [least, most]: [f64; 2],
        in_degrees: bool,
    ) -> Result<(), SettingsError> {
        for value in self.values.iter().map(|&(_, value)| value).chain([self.usual]) {
            within(name, value, least, most)?;
        }
        let (changes, widest) =
            if in_degrees { ([least, most], 360.0) } else { ([1e-3, 1e3], 3.0) };
        for change in &self.changes {
            within("a change", change.by, changes[0], changes[1])?;
        }
        let spreads = self.changes.iter().map(|change| change.spread);
        let mut spreads = spreads.chain([self.spread, self.part_spread]);
        spreads.try_for_each(|spread| within("a spread", spread, 0.0, widest))
    }
}

impl Fact {
    fn check(&self) -> Result<(), ExpectationError> {
        match &self.values {
            Values::Between([least, most]) => {
                within("a fact's least value", *least, -1e9, 1e9)?;
                Ok(within("a fact's greatest value", *most, *least, 1e9)?)
            }
            Values::ByLot(levels) | Values::InTurn(levels) => {
                let has_any = levels.iter().any(|&(_, people)| people > 0);
                has_any.then_some(()).ok_or_else(|| ExpectationError::NoValues(self.name.clone()))
            }
        }
    }
}
