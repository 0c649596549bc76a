//! The order in which a participant does a session's parts.

use serde::{Deserialize, Serialize};

/// How a session's parts are ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// As in the study file.
    #[default]
    Fixed,
    /// By a row of a balanced Latin square.
    Counterbalanced,
    /// Mixed, trial by trial.
    Interleaved,
}

impl Order {
    /// How many different orders there are of so many parts.
    pub(super) fn rows(self, parts: usize) -> usize {
        match self {
            Self::Counterbalanced if parts > 1 && parts % 2 == 1 => 2 * parts,
            Self::Counterbalanced => parts,
            Self::Fixed | Self::Interleaved => 1,
        }
    }

    /// `parts` in the order with this number, from 0.
    ///
    /// In Williams's square each part stands in each place, and after each other part, equally
    /// often. With an odd number of parts that takes the square and its mirror image.
    pub(super) fn arrange(self, parts: Vec<usize>, row: usize) -> Vec<usize> {
        let count = parts.len();
        if self != Self::Counterbalanced || count < 2 {
            return parts;
        }
        let mirrored = row % self.rows(count) >= count;
        let part = |place: usize| {
            let place = if mirrored { count - 1 - place } else { place };
            let first_row = if place % 2 == 1 { place.div_ceil(2) } else { count - place / 2 };
            parts[(first_row + row % count) % count]
        };
        (0..count).map(part).collect()
    }
}
