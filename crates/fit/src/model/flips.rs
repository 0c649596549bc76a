//! Who turns round between two levels, and who does not.

use experiment::Angle;

use super::directions::FLIP_DEG;
use super::findings::Flip;
use super::outcome::{LeftOut, Standing};
use super::regression::{Regression, Row};
use crate::circular::summarize;

/// A predictor with more values than this has no pairs worth naming.
const MOST_VALUES: usize = 64;

impl Regression<'_> {
    /// Compares each value of each predictor that lies within people with its first.
    pub(super) fn flips(&self) -> Vec<Flip> {
        if !self.model.outcome.is_direction() {
            return Vec::new();
        }
        let mut flips = Vec::new();
        for predictor in 0..self.model.predictors.len() {
            let values = self.rows.iter().filter(|row| row.reading.is_some());
            let mut values =
                Vec::from_iter(values.map(|row| row.observation.predictors[predictor]));
            values.sort_by(f64::total_cmp);
            values.dedup();
            if let [first, others @ ..] = &values[..]
                && values.len() <= MOST_VALUES
            {
                flips.extend(
                    others.iter().filter_map(|&other| self.flip(predictor, [*first, other])),
                );
            }
        }
        flips
    }

    /// There is one if everybody turns round, or if some part company with the rest. A large
    /// effect, which carries only some people past the mark, is neither.
    fn flip(&self, predictor: usize, between: [f64; 2]) -> Option<Flip> {
        let mut flip = Flip { predictor, between, flipped: Vec::new(), stayed: Vec::new() };
        let mut has_parted = false;
        for own in self.rows.chunk_by(|a, b| a.person() == b.person()) {
            let at = |value: f64| {
                own.iter().filter(move |row| row.observation.predictors[predictor] == value)
            };
            let [Some(from), Some(to)] = between.map(|value| direction(at(value))) else {
                continue;
            };
            let is_aside = |value| at(value).all(|row| !row.enters());
            let is_flipped = |row: &Row| row.standing == Standing::LeftOut(LeftOut::Flipped);
            has_parted |=
                own.iter().any(is_flipped) && is_aside(between[0]) != is_aside(between[1]);
            let turned = to.degrees_from(from).abs() > FLIP_DEG;
            if turned { &mut flip.flipped } else { &mut flip.stayed }.push(own[0].person());
        }
        (!flip.flipped.is_empty() && (has_parted || flip.stayed.is_empty())).then_some(flip)
    }
}

/// The mean of the directions that some rows show.
fn direction<'r>(rows: impl Iterator<Item = &'r Row<'r>>) -> Option<Angle> {
    let shown = rows.filter_map(|row| Some(Angle::from(row.reading?.value)));
    Some(summarize(&Vec::from_iter(shown))?.mean)
}
