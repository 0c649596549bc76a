//! The true bias behind a fit, which tells its error of measurement.

use std::collections::BTreeMap;

use experiment::{Answered, Position, Run, TrialKind};
use fit::simulation::{Occasion, Person};

/// Some of one person's shaded trials: each occasion, with the number of trials on it.
#[derive(Clone, Default)]
pub struct Occasions<'a>(Vec<(Occasion<'a>, f64)>);

impl<'a> Occasions<'a> {
    /// All those of a run.
    pub fn of(run: &'a Run) -> Self {
        let mut blocks = BTreeMap::<usize, Vec<(u32, u32)>>::new();
        let mut occasions = BTreeMap::new();
        for Answered { session, block, part, part_order, kind, answer, .. } in run.answers() {
            let so_far = blocks.entry(*part).or_default();
            if so_far.last() != Some(&(*session, *block)) {
                so_far.push((*session, *block));
            }
            if *kind != TrialKind::Shaded {
                continue;
            }
            let has_four =
                run.study().design().parts()[*part].stimulus.layout == experiment::Layout::Four;
            let occasion = Occasion {
                study: run.study(),
                condition: &run.header().condition,
                part: *part,
                session: *session,
                part_order: *part_order,
                block: so_far.len() as u32,
                position: has_four.then_some(answer.trial.position),
            };
            let key = (occasion.part, occasion.block, occasion.position.map(Position::name));
            occasions.entry(key).or_insert((occasion, 0.0)).1 += 1.0;
        }
        Self(occasions.into_values().collect())
    }

    /// Those at each of these levels. A column that occasions do not have rules none out.
    pub fn at(&self, levels: &[(&str, String)]) -> Self {
        let is_there = |(occasion, _): &&(Occasion, f64)| {
            levels.iter().all(|(column, level)| {
                occasion
                    .level(column)
                    .is_none_or(|own| own.is_empty() || import::cell::same_value(&own, level))
            })
        };
        Self(self.0.iter().filter(is_there).copied().collect())
    }

    /// Those in the earliest of their sessions.
    pub fn first_session(mut self) -> Self {
        let first = self.0.iter().map(|(occasion, _)| occasion.session).min();
        self.0.retain(|(occasion, _)| Some(occasion.session) == first);
        self
    }

    /// The same with one occasion standing for all that agree in `columns`.
    pub fn told_apart_by(self, columns: &[&str]) -> Self {
        let mut kinds = BTreeMap::new();
        for (occasion, trials) in self.0 {
            let levels = Vec::from_iter(columns.iter().map(|column| occasion.level(column)));
            kinds.entry(levels).or_insert((occasion, 0.0)).1 += trials;
        }
        Self(kinds.into_values().collect())
    }

    /// Somebody's mean bias over these trials.
    pub fn bias_deg(&self, person: &Person) -> f64 {
        let (mut left, mut up) = (0.0, 0.0);
        for (occasion, trials) in &self.0 {
            let (sin, cos) = person.traits(occasion).bias_deg.to_radians().sin_cos();
            (left, up) = (left + trials * sin, up + trials * cos);
        }
        f64::atan2(left, up).to_degrees()
    }
}
