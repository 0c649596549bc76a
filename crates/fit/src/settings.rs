use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::observer::{Decibels, HUMAN_SIGMA};

/// A way to estimate a prior.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    /// Allows for lapses, takes any angles and gives intervals.
    #[default]
    Robust,
    /// The estimator of Stone, Kerrigan and Porrill (2009).
    Paper,
}

impl Method {
    /// Both methods.
    pub const ALL: [Self; 2] = [Self::Robust, Self::Paper];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = SettingsError;

    fn from_str(name: &str) -> Result<Self, SettingsError> {
        let found = Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| SettingsError::UnknownMethod(name.into()))
    }
}

/// A setting that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SettingsError {
    /// A number is outside its range.
    #[error("{name} must be from {least} to {most}, but it is {value}")]
    OutOfRange {
        /// The setting.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The lower limit.
        least: f64,
        /// The upper limit.
        most: f64,
    },
    /// A design's angles do not pair up.
    #[error("angles must be an even number, but it is {0}")]
    OddAngles(u32),
    /// A setting of method `paper` was given to method `robust`, which would have ignored it.
    #[error(
        "{0} is a setting of method paper, but the method is robust; choose paper, or leave it out"
    )]
    PaperOnly(&'static str),
    /// No method has this name.
    #[error("the method must be robust or paper, but it is {0:?}")]
    UnknownMethod(String),
}

pub(super) fn within(
    name: &'static str,
    value: impl Into<f64>,
    least: f64,
    most: f64,
) -> Result<(), SettingsError> {
    let value = value.into();
    let error = SettingsError::OutOfRange { name, value, least, most };
    (least..=most).contains(&value).then_some(()).ok_or(error)
}

/// How to fit. Every value has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct FitSettings {
    method: Method,
    sigma_db: f64,
    lambda: Option<f64>,
    bootstrap: u32,
}

#[derive(Deserialize)]
struct Unchecked {
    method: Method,
    sigma_db: f64,
    lambda: Option<f64>,
    #[serde(default)]
    bootstrap: u32,
}

impl TryFrom<Unchecked> for FitSettings {
    type Error = SettingsError;

    fn try_from(given: Unchecked) -> Result<Self, SettingsError> {
        Self::new(given.method, given.sigma_db, given.lambda, given.bootstrap)
    }
}

impl Default for FitSettings {
    fn default() -> Self {
        Self { method: Method::Robust, sigma_db: HUMAN_SIGMA.0, lambda: None, bootstrap: 0 }
    }
}

impl FitSettings {
    /// Checks the values. `lambda` and `bootstrap` belong to method `paper`.
    pub fn new(
        method: Method,
        sigma_db: f64,
        lambda: Option<f64>,
        bootstrap: u32,
    ) -> Result<Self, SettingsError> {
        within("sigma", sigma_db, 0.1, 20.0)?;
        lambda.map_or(Ok(()), |lambda| within("lambda", lambda, 1.0, 100_000.0))?;
        if bootstrap > 0 {
            within("bootstrap", bootstrap, 100.0, 10_000.0)?;
        }
        match method {
            Method::Robust if lambda.is_some() => Err(SettingsError::PaperOnly("lambda")),
            Method::Robust if bootstrap > 0 => Err(SettingsError::PaperOnly("bootstrap")),
            _ => Ok(Self { method, sigma_db, lambda, bootstrap }),
        }
    }

    /// The same settings for `method`, without those that it does not have.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        match method {
            Method::Robust => Self { sigma_db: self.sigma_db, ..Self::default() },
            Method::Paper => Self { method, ..self },
        }
    }

    /// The estimator.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The assumed noise, which sets the scale of the prior's strength.
    pub fn sigma(&self) -> Decibels {
        Decibels(self.sigma_db)
    }

    /// The smoothing, or `None` to choose it by cross-validation.
    pub fn lambda(&self) -> Option<f64> {
        self.lambda
    }

    /// The number of bootstrap refits, or 0 for no intervals.
    pub fn bootstrap(&self) -> u32 {
        self.bootstrap
    }
}
