//! The columns of a trial, on which a simulated person's traits may depend.

use std::borrow::Cow;

use experiment::{Position, Study};

use super::expectation::ExpectationError;

/// A place in a study.
#[derive(Clone, Copy, Debug)]
pub struct Occasion<'a> {
    /// The study.
    pub study: &'a Study,
    /// The participant's condition.
    pub condition: &'a str,
    /// The index of the part.
    pub part: usize,
    /// The session, from 1.
    pub session: u32,
    /// The part's place in that session, from 1.
    pub part_order: u32,
    /// The blocks so far in that part, across sessions, from 1.
    pub block: u32,
    /// The marked figure, if there are four.
    pub position: Option<Position>,
}

impl<'a> Occasion<'a> {
    /// Its level of `column`, if it has one.
    pub fn level(&self, column: &str) -> Option<Cow<'a, str>> {
        let part = &self.study.design().parts()[self.part];
        let level = match column {
            "session" => return Some(self.session.to_string().into()),
            "part_order" => return Some(self.part_order.to_string().into()),
            "block" => return Some(self.block.to_string().into()),
            "part" => &part.name,
            "condition" => self.condition,
            "position" => self.position?.name(),
            "side" => side(self.position?),
            factor => part.level(factor),
        };
        Some(level.into())
    }
}

fn side(position: Position) -> &'static str {
    if position.quadrant().0 < 0.0 { "left" } else { "right" }
}

/// The levels that a column of `study` can have, or `None` if it counts from 1.
pub(super) fn levels(column: &str, study: &Study) -> Result<Option<Vec<String>>, ExpectationError> {
    let parts = study.design().parts().iter();
    let levels: Vec<&str> = match column {
        "session" | "part_order" | "block" => return Ok(None),
        "part" => parts.map(|part| part.name.as_str()).collect(),
        "condition" => study.conditions.iter().map(String::as_str).collect(),
        "position" => Position::ALL.map(Position::name).into(),
        "side" => Position::ALL.map(side).into(),
        factor => parts.map(|part| part.level(factor)).collect(),
    };
    let levels = Vec::from_iter(levels.into_iter().filter(|one| !one.is_empty()).map(String::from));
    if levels.is_empty() {
        Err(ExpectationError::UnknownColumn(column.into()))
    } else {
        Ok(Some(levels))
    }
}
