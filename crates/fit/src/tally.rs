use experiment::{Angle, Shape};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::catch_trials::CatchTrials;

/// The folds of cross-validation (Appendix B).
pub(crate) const FOLDS: usize = 4;

/// So many convex answers in so many trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Count {
    /// Convex answers.
    pub convex: u32,
    /// All answers.
    pub trials: u32,
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, count| Self {
            convex: sum.convex + count.convex,
            trials: sum.trials + count.trials,
        })
    }
}

/// The answers at one angle. Its k-th presentation is in fold k mod 4.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AngleTally {
    /// The direction of the marked disc's bright side.
    pub angle: Angle,
    /// The answers in each fold.
    pub folds: [Count; FOLDS],
}

impl AngleTally {
    /// The answers in all folds.
    pub fn total(&self) -> Count {
        self.folds.into_iter().sum()
    }

    fn deal(&mut self, response: Shape) {
        let fold = &mut self.folds[self.total().trials as usize % FOLDS];
        fold.convex += u32::from(response == Shape::Convex);
        fold.trials += 1;
    }
}

/// The answers at one angle, in a scene that was lit from one direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneTally {
    /// Where the scene's light came from.
    pub light: Angle,
    /// The direction of the marked disc's bright side.
    pub angle: Angle,
    /// The answers.
    pub count: Count,
}

/// One observer's answers, counted by angle. This is all that a fit needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    angles: Vec<AngleTally>,
    /// Those of the answers that had a scene, by its light and then by angle.
    scenes: Vec<SceneTally>,
    catch_trials: CatchTrials,
}

impl Tally {
    /// Counts the next answer.
    pub fn record(&mut self, angle: Angle, response: Shape) {
        self.at(angle).deal(response);
    }

    /// Counts answers whose order is unknown. `count.convex` must not exceed `count.trials`.
    ///
    /// They are shuffled with a fixed seed: dealing them out evenly would make the folds alike,
    /// and cross-validation would then favour too little smoothing.
    pub fn record_count(&mut self, angle: Angle, count: Count) {
        let shape = |i| if i < count.convex { Shape::Convex } else { Shape::Concave };
        let mut responses: Vec<Shape> = (0..count.trials).map(shape).collect();
        responses.shuffle(&mut ChaCha8Rng::seed_from_u64(angle.degrees().to_bits()));
        let tally = self.at(angle);
        responses.into_iter().for_each(|response| tally.deal(response));
    }

    /// As [`Self::record`], for a trial whose scene, if it had one, was lit from `light`.
    pub fn record_in(&mut self, light: Option<Angle>, angle: Angle, response: Shape) {
        self.record(angle, response);
        self.note_scene(
            light,
            angle,
            Count { convex: (response == Shape::Convex).into(), trials: 1 },
        );
    }

    /// The same for [`Self::record_count`].
    pub fn record_count_in(&mut self, light: Option<Angle>, angle: Angle, count: Count) {
        self.record_count(angle, count);
        self.note_scene(light, angle, count);
    }

    fn note_scene(&mut self, light: Option<Angle>, angle: Angle, count: Count) {
        let Some(light) = light.filter(|_| count.trials > 0) else { return };
        let index = self.scenes.partition_point(|at| (at.light, at.angle) < (light, angle));
        match self.scenes.get_mut(index).filter(|at| (at.light, at.angle) == (light, angle)) {
            Some(at) => at.count = [at.count, count].into_iter().sum(),
            None => self.scenes.insert(index, SceneTally { light, angle, count }),
        }
    }

    /// The answers that had a scene, by its light and then by angle. [`Self::angles`] has them too.
    pub fn scenes(&self) -> &[SceneTally] {
        &self.scenes
    }

    /// Counts catch trials, which inform the lapse rate.
    pub fn record_catch_trials(&mut self, more: CatchTrials) {
        self.catch_trials = [self.catch_trials, more].into_iter().sum();
    }

    /// The catch trials.
    pub fn catch_trials(&self) -> CatchTrials {
        self.catch_trials
    }

    /// The angles, in rising order.
    pub fn angles(&self) -> &[AngleTally] {
        &self.angles
    }

    /// The answers at all angles.
    pub fn total(&self) -> Count {
        self.angles.iter().map(AngleTally::total).sum()
    }

    fn at(&mut self, angle: Angle) -> &mut AngleTally {
        let index = self.angles.partition_point(|tally| tally.angle < angle);
        if self.angles.get(index).is_none_or(|tally| tally.angle != angle) {
            self.angles.insert(index, AngleTally { angle, folds: Default::default() });
        }
        &mut self.angles[index]
    }
}

impl FromIterator<(Angle, Shape)> for Tally {
    fn from_iter<I: IntoIterator<Item = (Angle, Shape)>>(answers: I) -> Self {
        let mut tally = Self::default();
        answers.into_iter().for_each(|(angle, response)| tally.record(angle, response));
        tally
    }
}

impl FromIterator<(Option<Angle>, Angle, Shape)> for Tally {
    /// From each answer's scene's light, angle and response.
    fn from_iter<I: IntoIterator<Item = (Option<Angle>, Angle, Shape)>>(answers: I) -> Self {
        let mut tally = Self::default();
        for (light, angle, response) in answers {
            tally.record_in(light, angle, response);
        }
        tally
    }
}
