//! The things that may be expected of a person, by name.

use fit::model::Outcome;
use fit::simulation::{Change, Expectation, Expected};

/// One of the [`Expected`] fields of an [`Expectation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Trait {
    /// Where the prior points.
    Bias,
    /// Its concentration.
    Kappa,
    /// The noise.
    Sigma,
    /// The prior's weight against a scene.
    Weight,
    /// The prior probability of a concave shape.
    Concavity,
    /// The share of trials answered at random.
    Lapse,
    /// The median response time.
    Rt,
}

impl Trait {
    /// Every trait.
    pub const ALL: [Self; 7] = [
        Self::Bias,
        Self::Kappa,
        Self::Sigma,
        Self::Weight,
        Self::Concavity,
        Self::Lapse,
        Self::Rt,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kappa => "kappa",
            Self::Sigma => "sigma",
            _ => self.outcome().name(),
        }
    }

    /// Its name in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Kappa => "prior’s concentration κ",
            Self::Sigma => "noise σ",
            _ => report::words::noun(self.outcome()),
        }
    }

    /// The outcome in which it shows.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Bias => Outcome::Bias,
            Self::Kappa | Self::Sigma => Outcome::Strength,
            Self::Weight => Outcome::Weight,
            Self::Concavity => Outcome::Concavity,
            Self::Lapse => Outcome::Lapse,
            Self::Rt => Outcome::Rt,
        }
    }

    /// The change that leaves it as it is: no degrees, or a factor of 1.
    pub fn no_change(self) -> f64 {
        if self == Self::Bias { 0.0 } else { 1.0 }
    }

    /// What is expected of it.
    pub fn of(self, all: &Expectation) -> &Expected {
        match self {
            Self::Bias => &all.bias_deg,
            Self::Kappa => &all.kappa,
            Self::Sigma => &all.sigma_db,
            Self::Weight => &all.weight,
            Self::Concavity => &all.concavity,
            Self::Lapse => &all.lapse,
            Self::Rt => &all.rt_ms,
        }
    }

    /// The same, to be changed.
    pub fn of_mut(self, all: &mut Expectation) -> &mut Expected {
        match self {
            Self::Bias => &mut all.bias_deg,
            Self::Kappa => &mut all.kappa,
            Self::Sigma => &mut all.sigma_db,
            Self::Weight => &mut all.weight,
            Self::Concavity => &mut all.concavity,
            Self::Lapse => &mut all.lapse,
            Self::Rt => &mut all.rt_ms,
        }
    }

    /// The columns on which it is expected to depend, each once.
    pub(crate) fn columns(self, all: &Expectation) -> Vec<&str> {
        let Expected { values, changes, .. } = self.of(all);
        let places = values.iter().map(|(when, _)| when).chain(changes.iter().map(|one| &one.when));
        let slopes = changes.iter().filter_map(|Change { per, .. }| Some(&per.as_ref()?.column));
        let mut columns = Vec::new();
        for column in places.flatten().map(|(column, _)| column).chain(slopes) {
            if !columns.contains(&column.as_str()) {
                columns.push(column.as_str());
            }
        }
        columns
    }
}
