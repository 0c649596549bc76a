//! How to read another tool's table. `docs/importing.md` documents every key.

use experiment::{Angle, Shape};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::error::Problem;
use crate::unpack::decode;
use crate::{cell, limits};

/// The newest version of the mapping file.
pub(crate) const MAPPING_VERSION: u32 = 1;
const MAX_BYTES: usize = 100_000;

/// The condition on which the method holds for any two answers.
pub const OPPOSITE_ANSWERS: &str = "The two answers must imply directions 180° apart: the first implies the angle shown, and the second its opposite. Otherwise the fitted prior has no meaning.";

/// Which columns of a table hold what. The angle's convention has no default: a wrong guess would
/// mirror or turn every result, and nothing in the data would show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mapping {
    /// The version of the file's format.
    #[serde(default = "first_version")]
    pub format_version: u32,
    /// The files or folders that it is for. Without any, it is for every table with its columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The column that names the participant. Without one, each file or result is a person.
    pub participant: Option<String>,
    /// Which of those it is, where a header comes again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<PersonIs>,
    /// The column that names the session.
    pub session: Option<String>,
    /// The column that names the condition. Each of a person's conditions is fitted separately.
    pub condition: Option<String>,
    /// Columns that describe the person, to compare groups by.
    #[serde(default)]
    pub facts: Vec<String>,
    /// The answer. Rows with any other value are left out. Without it, the mapping is for minimal
    /// tables, and says only how their angles are measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<Choice>,
    /// Who had the two answers the other way round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterbalance: Option<Counterbalance>,
    /// What to call the two answers, in place of convex and concave.
    pub labels: Option<[String; 2]>,
    /// The angle.
    pub angle: AngleColumn,
    /// The column with the direction of the scene's light, measured as the angle is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene_light: Option<String>,
    /// The response time.
    pub rt: Option<RtColumn>,
    /// A row is read only if it passes all of these.
    #[serde(default)]
    pub filter: Vec<Filter>,
}

fn first_version() -> u32 {
    1
}

/// What one person is, in a table whose header comes again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PersonIs {
    /// The whole file: the header comes before each block.
    File,
    /// The rows from one header to the next: the file joins several people's results.
    Result,
}

/// A column whose values mean one of the two shapes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// The column.
    pub column: String,
    /// The values that mean convex, or whichever answer implies the angle itself.
    pub convex: Vec<String>,
    /// The values that mean concave, or whichever answer implies the opposite angle.
    pub concave: Vec<String>,
}

/// A column that says whether a row's answers mean what `response` lists, or the reverse.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counterbalance {
    /// The column.
    pub column: String,
    /// The values with which the answers are as listed.
    pub as_listed: Vec<String>,
    /// The values with which they are swapped.
    pub swapped: Vec<String>,
}

/// A column of angles, and how they are measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AngleColumn {
    /// The column.
    pub column: String,
    /// Where 0 points on the screen.
    pub zero: Zero,
    /// Which way the angle grows, as the observer sees it.
    pub direction: Turn,
    /// What 1 stands for.
    pub unit: Unit,
    /// What it is the direction of.
    pub of: AngleOf,
}

/// Where an angle of 0 points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Zero {
    /// 3 o'clock.
    Right,
    /// 12 o'clock.
    Up,
    /// 9 o'clock.
    Left,
    /// 6 o'clock.
    Down,
}

/// The way in which angles grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    /// From right to up.
    #[serde(alias = "counterclockwise")]
    Anticlockwise,
    /// From up to right.
    Clockwise,
}

/// The unit of an angle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// 360 to a turn.
    Degrees,
    /// 2π to a turn.
    Radians,
    /// Numbered positions, this many degrees apart.
    StepDeg(f64),
}

/// What an angle is the direction of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AngleOf {
    /// The marked disc's bright side, whatever its shape.
    BrightSide,
    /// The light. The column given holds the marked disc's shape.
    Light(Choice),
}

/// A column of response times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RtColumn {
    /// The column.
    pub column: String,
    /// Its unit.
    pub unit: TimeUnit,
}

/// The unit of a response time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeUnit {
    /// Milliseconds.
    Ms,
    /// Seconds.
    S,
}

/// A test of one column.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    /// The column.
    pub column: String,
    /// Unless this is empty, the value must be one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub is: Vec<String>,
    /// The value must be none of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub is_not: Vec<String>,
}

/// What is wrong with a mapping.
#[derive(Debug, Error)]
pub enum MappingError {
    /// The file is not text, is too large or is too new.
    #[error(transparent)]
    File(#[from] Problem),
    /// It is not JSON, or has a key that is missing, unknown or of the wrong type.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// A choice lacks the values of one shape.
    #[error("column {0:?} needs at least one value for each of the two answers")]
    OneSided(String),
    /// One value stands for both shapes.
    #[error("the value {0:?} stands for both answers")]
    BothSides(String),
    /// It has no answer, and is not for minimal tables.
    #[error(
        "missing field `response`, which only a mapping of angle_deg in minimal tables may lack"
    )]
    NoResponse,
    /// A step is not an angle.
    #[error("step_deg must be above 0 and at most 180, not {0}")]
    Step(f64),
    /// A filter tests nothing.
    #[error("the filter on {0:?} needs values under \"is\" or \"is_not\"")]
    EmptyFilter(String),
}

impl Mapping {
    /// Reads and checks a mapping file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MappingError> {
        limits::check(bytes.len() as u64, MAX_BYTES as u64, "bytes in a mapping")?;
        Self::from_json(&decode(bytes)?)
    }

    /// Reads and checks the text of a mapping file.
    pub fn from_json(json: &str) -> Result<Self, MappingError> {
        let mapping: Self = serde_json::from_str(json)?;
        mapping.validate().map(|()| mapping)
    }

    /// The mapping file.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Whether one of its `files` is the table called `name`, or a folder or archive that holds it.
    pub(crate) fn applies_to(&self, name: &str) -> bool {
        let enclosed = |path: &str| format!("/{}/", path.replace('\\', "/").trim_matches('/'));
        let name = enclosed(name);
        self.files.is_empty() || self.files.iter().any(|path| name.contains(&enclosed(path)))
    }

    /// The columns without which it cannot read a table.
    pub(crate) fn needs(&self) -> impl Iterator<Item = &String> {
        let optional = [&self.participant, &self.session, &self.condition, &self.scene_light];
        (self.response.iter().map(|choice| &choice.column))
            .chain([&self.angle.column])
            .chain(optional.into_iter().flatten())
            .chain(self.angle.shape().map(|shape| &shape.column))
            .chain(self.counterbalance.iter().map(|keys| &keys.column))
            .chain(self.rt.iter().map(|rt| &rt.column))
            .chain(self.filter.iter().map(|filter| &filter.column))
    }

    /// Whether the two would take the same angle and answer from any row.
    pub(crate) fn reads_trials_as(&self, other: &Self) -> bool {
        self.angle == other.angle
            && self.response == other.response
            && self.counterbalance == other.counterbalance
    }

    /// Which tables it reads, in a few words.
    pub fn scope(&self) -> String {
        match (&self.files[..], &self.response) {
            ([], None) => "Every minimal table".into(),
            ([], Some(Choice { column, .. })) => {
                format!("Every table with {} and {column}", self.angle.column)
            }
            (files, _) => files.join(", "),
        }
    }

    /// Names the first thing that makes the mapping unusable.
    pub fn validate(&self) -> Result<(), MappingError> {
        if self.format_version > MAPPING_VERSION {
            return Err(Problem::NewerVersion(self.format_version).into());
        }
        [self.response.as_ref(), self.angle.shape()].into_iter().flatten().try_for_each(
            |choice| validate_sides(&choice.column, &choice.convex, &choice.concave),
        )?;
        if let Some(keys) = &self.counterbalance {
            validate_sides(&keys.column, &keys.as_listed, &keys.swapped)?;
        }
        if let Unit::StepDeg(step) = self.angle.unit
            && !(step > 0.0 && step <= 180.0)
        {
            return Err(MappingError::Step(step));
        }
        if self.response.is_none() && !cell::same_name(&self.angle.column, "angle_deg") {
            return Err(MappingError::NoResponse);
        }
        match self.filter.iter().find(|filter| filter.is.is_empty() && filter.is_not.is_empty()) {
            Some(filter) => Err(MappingError::EmptyFilter(filter.column.clone())),
            None => Ok(()),
        }
    }
}

fn listed(values: &[String], value: &str) -> bool {
    values.iter().any(|listed| cell::same_value(cell::value(listed), value))
}

impl Choice {
    pub(crate) fn shape_of(&self, value: &str) -> Option<Shape> {
        let sides = [(Shape::Convex, &self.convex), (Shape::Concave, &self.concave)];
        sides.into_iter().find(|(_, values)| listed(values, value)).map(|(shape, _)| shape)
    }
}

fn validate_sides(column: &str, first: &[String], second: &[String]) -> Result<(), MappingError> {
    if first.is_empty() || second.is_empty() {
        return Err(MappingError::OneSided(column.into()));
    }
    match first.iter().find(|value| listed(second, cell::value(value))) {
        Some(value) => Err(MappingError::BothSides(value.clone())),
        None => Ok(()),
    }
}

impl Counterbalance {
    /// Whether `value` swaps the answers, if it is listed at all.
    pub(crate) fn swaps(&self, value: &str) -> Option<bool> {
        let swapped = listed(&self.swapped, value);
        (swapped || listed(&self.as_listed, value)).then_some(swapped)
    }
}

impl Filter {
    pub(crate) fn passes(&self, value: &str) -> bool {
        (self.is.is_empty() || listed(&self.is, value)) && !listed(&self.is_not, value)
    }
}

impl AngleColumn {
    /// The direction on the screen that `written` stands for.
    pub fn direction_of(&self, written: f64) -> Angle {
        let degrees = match self.unit {
            Unit::Degrees => written,
            // Radians are written rounded, and 0.1745 must land on the grid at 10°.
            Unit::Radians => (written.to_degrees() * 100.0).round() / 100.0,
            Unit::StepDeg(step) => written * step,
        };
        let sign = if self.direction == Turn::Clockwise { -1.0 } else { 1.0 };
        let zero_deg = match self.zero {
            Zero::Right => 0.0,
            Zero::Up => 90.0,
            Zero::Left => 180.0,
            Zero::Down => 270.0,
        };
        Angle::from_degrees(zero_deg + sign * degrees)
    }

    pub(crate) fn shape(&self) -> Option<&Choice> {
        match &self.of {
            AngleOf::BrightSide => None,
            AngleOf::Light(shape) => Some(shape),
        }
    }
}
