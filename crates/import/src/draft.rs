//! A mapping while it is being written.

use crate::cell;
use crate::mapping::{
    AngleColumn, AngleOf, Choice, Counterbalance, Filter, MAPPING_VERSION, Mapping, PersonIs,
    RtColumn, TimeUnit, Turn, Unit, Zero,
};

/// A [`Unit`], before the size of its step is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// 360 to a turn.
    Degrees,
    /// 2π to a turn.
    Radians,
    /// Numbered positions.
    Steps,
}

/// The answers in the mapping form. A column that is not chosen is empty.
///
/// Nothing about the angle's convention has a default, because a wrong one would turn every result
/// and nothing would show it.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Mapping`")]
pub struct MappingDraft {
    pub files: Vec<String>,
    pub participant: String,
    pub person: Option<PersonIs>,
    pub session: String,
    pub condition: String,
    pub facts: Vec<String>,
    /// None if the table is a minimal one, whose answers need no mapping.
    pub response: Option<Choice>,
    pub counterbalance: Counterbalance,
    pub labels: [String; 2],
    pub angle: String,
    pub zero: Option<Zero>,
    pub direction: Option<Turn>,
    pub unit: Option<UnitKind>,
    /// The degrees in a step, as typed.
    pub step: String,
    /// Whether the angle is the light's, and not the bright side's.
    pub of_light: Option<bool>,
    pub shape: Choice,
    pub scene_light: String,
    pub rt: String,
    pub rt_unit: Option<TimeUnit>,
    pub filters: Vec<Filter>,
}

impl From<Mapping> for MappingDraft {
    fn from(mapping: Mapping) -> Self {
        let angle = mapping.angle;
        let (unit, step) = match angle.unit {
            Unit::Degrees => (UnitKind::Degrees, String::new()),
            Unit::Radians => (UnitKind::Radians, String::new()),
            Unit::StepDeg(step_deg) => (UnitKind::Steps, step_deg.to_string()),
        };
        Self {
            files: mapping.files,
            participant: mapping.participant.unwrap_or_default(),
            person: mapping.person,
            scene_light: mapping.scene_light.unwrap_or_default(),
            session: mapping.session.unwrap_or_default(),
            condition: mapping.condition.unwrap_or_default(),
            facts: mapping.facts,
            response: mapping.response,
            counterbalance: mapping.counterbalance.unwrap_or_default(),
            labels: mapping.labels.unwrap_or_default(),
            zero: Some(angle.zero),
            direction: Some(angle.direction),
            unit: Some(unit),
            step,
            of_light: Some(angle.shape().is_some()),
            shape: angle.shape().cloned().unwrap_or_default(),
            angle: angle.column,
            rt_unit: mapping.rt.as_ref().map(|rt| rt.unit),
            rt: mapping.rt.map(|rt| rt.column).unwrap_or_default(),
            filters: mapping.filter,
        }
    }
}

impl MappingDraft {
    /// The mapping, or the next thing to do.
    pub fn mapping(&self) -> Result<Mapping, String> {
        let mapping = Mapping {
            format_version: MAPPING_VERSION,
            files: self.files.clone(),
            participant: filled(&self.participant),
            person: self.person,
            scene_light: filled(&self.scene_light),
            session: filled(&self.session),
            condition: filled(&self.condition),
            facts: self.facts.clone(),
            response: self.response.as_ref().map(|own| complete(own, "answer")).transpose()?,
            counterbalance: self.counterbalance()?,
            labels: match self.labels.each_ref().map(|label| filled(label)) {
                [Some(first), Some(second)] => Some([first, second]),
                [None, None] => None,
                _ => return Err("Name both answers, or neither.".into()),
            },
            angle: self.angle_column()?,
            rt: self.rt_column()?,
            filter: self.filters.clone(),
        };
        mapping.validate().map_err(|error| format!("Not yet usable: {error}."))?;
        Ok(mapping)
    }

    fn angle_column(&self) -> Result<AngleColumn, String> {
        Ok(AngleColumn {
            column: filled(&self.angle).ok_or("Choose the column that holds the angle.")?,
            zero: self.zero.ok_or("Say where an angle of 0 points.")?,
            direction: self.direction.ok_or("Say which way the angle grows.")?,
            unit: match self.unit.ok_or("Choose the angle’s unit.")? {
                UnitKind::Degrees => Unit::Degrees,
                UnitKind::Radians => Unit::Radians,
                UnitKind::Steps => Unit::StepDeg(
                    cell::number(self.step.trim())
                        .ok_or("Give the degrees in a step, such as 30 or 22.5.")?,
                ),
            },
            of: if self.of_light.ok_or("Say what the angle is the direction of.")? {
                AngleOf::Light(complete(&self.shape, "marked shape")?)
            } else {
                AngleOf::BrightSide
            },
        })
    }

    fn counterbalance(&self) -> Result<Option<Counterbalance>, String> {
        let keys = &self.counterbalance;
        if keys.column.is_empty() {
            Ok(None)
        } else if keys.as_listed.is_empty() || keys.swapped.is_empty() {
            Err(format!(
                "Say with which values of {} the answers were swapped, and with which not.",
                keys.column
            ))
        } else {
            Ok(Some(keys.clone()))
        }
    }

    fn rt_column(&self) -> Result<Option<RtColumn>, String> {
        let Some(column) = filled(&self.rt) else { return Ok(None) };
        let unit = self.rt_unit.ok_or("Choose the response time’s unit.")?;
        Ok(Some(RtColumn { column, unit }))
    }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn complete(choice: &Choice, what: &str) -> Result<Choice, String> {
    if choice.column.is_empty() {
        Err(format!("Choose the column that holds the {what}."))
    } else if choice.convex.is_empty() || choice.concave.is_empty() {
        Err(format!("Say which values of the {what} mean convex, and which mean concave."))
    } else {
        Ok(choice.clone())
    }
}
