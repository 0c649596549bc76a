use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::{Checked, require};
use crate::angle::Angle;
use crate::json::{self, decimal};

/// An adaptive run on listed angles chooses among this many, and shows the nearest on the list.
const PLANNING_GRID: u32 = 72;

/// The light directions of a design. Each one's opposite is among them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "Value")]
pub enum Angles {
    /// So many, evenly spaced from 0°.
    Even(u32),
    /// These, in degrees.
    Listed(Vec<f64>),
}

impl Angles {
    /// How many there are.
    pub fn count(&self) -> u32 {
        match self {
            Self::Even(count) => *count,
            Self::Listed(degrees) => degrees.len() as u32,
        }
    }

    /// The directions, anticlockwise from 0°, to the trial file's thousandth of a degree.
    pub fn directions(&self) -> Vec<Angle> {
        let given: Vec<u32> = match self {
            Self::Even(count) => Angle::grid(*count as usize).map(thousandths).collect(),
            Self::Listed(degrees) => degrees.iter().map(|&at| thousandths(at.into())).collect(),
        };
        // The standard library's sort would be a hundredth of the participant's download.
        let mut sorted = Vec::new();
        given
            .into_iter()
            .for_each(|at| sorted.insert(sorted.partition_point(|&other| other < at), at));
        sorted.into_iter().map(rounded).collect()
    }

    /// The number of even directions among which an adaptive run chooses.
    pub fn planning_grid(&self) -> u32 {
        match self {
            Self::Even(count) => *count,
            Self::Listed(_) => PLANNING_GRID,
        }
    }

    pub(super) fn validate(&self) -> Checked {
        let count = self.count();
        let rule = match self {
            Self::Even(_) => "a count from 4 to 360, or a list of degrees",
            Self::Listed(_) => "a list of 4 to 360 angles",
        };
        require((4..=360).contains(&count), "angles", rule, &decimal(count.into()))?;
        let Self::Listed(_) = self else {
            return require(
                count.is_multiple_of(2),
                "angles",
                "an even number",
                &decimal(count.into()),
            );
        };
        let directions = self.directions();
        directions.iter().try_for_each(|&direction| {
            let times =
                |at| directions.iter().filter(|&&d| thousandths(d) == thousandths(at)).count();
            let balanced = times(direction) == 1 && times(direction.opposite()) == 1;
            let rule = "a list with each angle and its opposite once";
            require(balanced, "angles", rule, &decimal(direction.degrees()))
        })
    }
}

pub(super) fn thousandths(angle: Angle) -> u32 {
    (angle.degrees() * 1e3).round() as u32 % 360_000
}

pub(super) fn rounded(thousandths: u32) -> Angle {
    Angle::from_degrees(f64::from(thousandths) / 1e3)
}

impl TryFrom<Value> for Angles {
    type Error = json::Error;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if value.is_array() {
            json::from_value(&value).map(Self::Listed)
        } else {
            json::from_value(&value).map(Self::Even)
        }
    }
}
