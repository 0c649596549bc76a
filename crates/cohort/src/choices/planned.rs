//! What a preregistration fixed, so that a report can say what was changed or added since.

use std::collections::{BTreeMap, BTreeSet};

use fit::FitSettings;
use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::quality::Flag;

/// The analysis as it was planned before there were data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Planned {
    /// How many people were to be recruited.
    pub participants: usize,
    /// The method and its settings.
    pub settings: FitSettings,
    /// The models.
    pub models: Vec<Formula>,
    /// The smallest effect of interest in each outcome.
    pub smallest: BTreeMap<String, f64>,
    /// The flags that were to exclude.
    pub exclude_flagged: BTreeSet<Flag>,
}
