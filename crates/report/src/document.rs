//! The files at the top of an export.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

/// An exported file that is of use by itself. It is displayed as its name.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, Serialize, Deserialize,
)]
#[expect(missing_docs, reason = "`about` says what each is")]
pub enum Document {
    #[strum(serialize = "report.html")]
    Report,
    #[strum(serialize = "observers.csv")]
    Observers,
    #[strum(serialize = "priors.csv")]
    Priors,
    #[strum(serialize = "models.csv")]
    Models,
    #[strum(serialize = "long.csv")]
    Long,
    #[strum(serialize = "values.csv")]
    Values,
    #[strum(serialize = "compare.R")]
    R,
    #[strum(serialize = "compare.py")]
    Python,
    #[strum(serialize = "rows.csv")]
    Rows,
    #[strum(serialize = "fit.json")]
    Fit,
    #[strum(serialize = "analysis.json")]
    Analysis,
}

impl Document {
    /// What it holds, in a sentence.
    pub fn about(self) -> &'static str {
        match self {
            Self::Report => "Figures, statistics, methods and results on one page.",
            Self::Observers => "One row for each fit, for R, pandas or Excel.",
            Self::Priors => "Each fitted prior, direction by direction.",
            Self::Models => "Each model’s effects and means, and the test–retest reliability.",
            Self::Long => "One row for each person, part and session, for your own statistics.",
            Self::Values => "The values behind the main result.",
            Self::R => "Redoes the main result from values.csv, in base R.",
            Self::Python => "The same in Python, with no packages.",
            Self::Rows => "How many rows of each table were used, and why not the rest.",
            Self::Fit => "Every number, for scripts.",
            Self::Analysis => "Your settings, mappings and exclusions, to repeat the analysis.",
        }
    }

    /// Whether it is made for sharing. The others keep participants' identifiers.
    pub fn is_shared(self) -> bool {
        matches!(
            self,
            Self::Report | Self::Models | Self::Long | Self::Values | Self::R | Self::Python
        )
    }
}
