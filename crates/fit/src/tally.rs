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

/// One observer's answers, counted by angle. This is all that a fit needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    angles: Vec<AngleTally>,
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
