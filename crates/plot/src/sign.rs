use experiment::Angle;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::Axis;

/// The sign that a figure gives to a bias left of straight above. Papers differ.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Sign {
    /// As in every table.
    #[default]
    Positive,
    /// Clockwise is positive.
    Negative,
}

impl Sign {
    /// The number that a figure shows for so many degrees to the left, and the other way round.
    pub fn of(self, bias_deg: f64) -> f64 {
        match self {
            Self::Positive => bias_deg,
            Self::Negative => -bias_deg,
        }
    }

    /// The name of an axis of angles, with its unit and this convention.
    pub fn label(self, name: &str) -> String {
        format!("{name} (°; {self} is left)")
    }

    /// A horizontal axis of angles, on which left lies to the left. Give it numbers from [`of`](Self::of).
    pub fn across(self, name: &str) -> Axis {
        if self == Self::Positive { self.upwards(name).reversed() } else { self.upwards(name) }
    }

    /// A vertical axis of angles, whose numbers rise.
    pub fn upwards(self, name: &str) -> Axis {
        Axis::new(self.label(name)).unit("°")
    }

    /// The number of a direction, such as "−30°". Straight below is 180° either way.
    pub(super) fn tick(self, direction: Angle) -> String {
        let shown = Angle::from_bias(self.of(direction.bias_deg())).bias_deg();
        crate::axis::number(shown) + "°"
    }
}
