//! The order of trials, as pure functions of a run's seed.
//!
//! A half-finished run must go on in the same order after an upgrade, so a test pins these draws.

use rand::rngs::Xoshiro128PlusPlus as Stream;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::angle::Angle;
use crate::study::Angles;
use crate::trial::{Position, Shape, Trial};

/// Blocks in which each light meets each position and configuration once.
const CYCLE: u32 = 8;
/// Pairs of opposite angles that an adaptive run shuffles together.
pub const PAIRS: usize = 4;
/// Trials in one batch of an adaptive run.
pub const BATCH: u32 = 2 * PAIRS as u32;
/// No session has this many trials, so each purpose's draws from here on are free for a second use.
const PAST_TRIALS: u32 = 8_000;

/// Each use of the seed has its own streams, so that none disturbs another.
#[derive(Clone, Copy)]
enum Purpose {
    Cycle,
    Order,
    Batch,
    Practice,
    Blank,
    Catch,
    Scatter,
    Mix,
}

/// The draws for one part in one session of one run.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The run's seed, the part and the session, with room left for a purpose and an index.
    key: u64,
    directions: Vec<Angle>,
    /// The directions of the scene's light, if the part has a scene.
    scene_lights: Vec<Angle>,
}

impl Schedule {
    /// The draws from a run's `seed` for `session`, from 1, and the part with this index.
    pub fn new(seed: u32, session: u32, part: usize, angles: &Angles) -> Self {
        // A study's limits keep parts under 2⁵, sessions under 2⁸ and indices under 2¹⁶.
        let key = u64::from(seed) << 32 | (part as u64) << 27 | u64::from(session) << 16;
        Self { key, directions: angles.directions(), scene_lights: Vec::new() }
    }

    /// The same trials, each in a scene that is lit from one of `scene_lights`.
    #[must_use]
    pub fn in_scene(self, scene_lights: Vec<Angle>) -> Self {
        Self { scene_lights, ..self }
    }

    /// Block `index`, from 0. It holds every light once and every marked angle once.
    pub fn block(&self, index: u32) -> Vec<Trial> {
        let mut rng = self.stream(Purpose::Cycle, index / CYCLE);
        let place = (index % CYCLE) as usize;
        let mut trials = Vec::new();
        let axes = &self.directions[..self.directions.len() / 2];
        let mut scenes = self.scenes_of_block(index, axes.len() as u32).into_iter();
        for &axis in axes {
            let scene = scenes.next();
            // Opposite lights share their marked shape, so their marked angles are opposite too.
            let slot = shuffled(CYCLE, &mut rng)[place] as usize;
            let shape = Shape::ALL[slot / 4];
            for light in [axis, axis.opposite()] {
                let orders = [shuffled(4, &mut rng), shuffled(4, &mut rng)];
                let position = Position::ALL[orders[slot / 4][slot % 4] as usize];
                trials.push(Trial { light, position, shape, scene });
            }
        }
        permuted(&trials, &mut self.stream(Purpose::Order, index))
    }

    /// Batch `index` of an adaptive run: the first `pairs` axes and their opposites, shuffled.
    /// Without `axes`, they are spread evenly from a random start. In a scene each axis has one of
    /// `scenes`, and without those the scene's lights take turns.
    pub fn batch(
        &self,
        index: u32,
        axes: Option<[Angle; PAIRS]>,
        scenes: Option<[Angle; PAIRS]>,
        pairs: usize,
    ) -> Vec<Trial> {
        let mut rng = self.stream(Purpose::Batch, index);
        let count = self.directions.len() as u32;
        let start = rng.random_range(0..count);
        let spread = [0, 1, 2, 3].map(|i| self.direction(start + i * count / BATCH));
        let mut trials = Vec::new();
        for pair in 0..pairs.min(PAIRS) {
            let axis = axes.and_then(|axes| nearest(&self.directions, axes[pair]));
            let axis = axis.unwrap_or(spread[pair]);
            let scene = match scenes {
                Some(scenes) => nearest(&self.scene_lights, scenes[pair]),
                None => self.scene_in_turn(index * PAIRS as u32 + pair as u32),
            };
            trials.extend([axis, axis.opposite()].map(|angle| anywhere(angle, scene, &mut rng)));
        }
        permuted(&trials, &mut rng)
    }

    /// Practice trial `index`, from 0.
    pub fn practice(&self, index: u32) -> Trial {
        let mut rng = self.stream(Purpose::Practice, index);
        let angle = self.direction(rng.random_range(0..self.directions.len() as u32));
        anywhere(angle, self.scene_in_turn(index), &mut rng)
    }

    /// The blank before trial `index`, uniform between the two bounds.
    pub fn blank_ms(&self, index: u32, [shortest, longest]: [u32; 2]) -> u32 {
        self.stream(Purpose::Blank, index).random_range(shortest..longest + 1)
    }

    /// Catch trial `index`, from 0. Each two have a bump and a dent, in either order.
    pub fn catch(&self, index: u32) -> Trial {
        let mut rng = self.stream(Purpose::Catch, index / 2);
        let place = (index % 2) as usize;
        let shape = Shape::ALL[shuffled(2, &mut rng)[place] as usize];
        let position = Position::ALL[shuffled(4, &mut rng)[place] as usize];
        Trial::new(Angle::UP, position, shape)
    }

    /// Side view `index` of the practice, from 0. Each two have a bump and a dent.
    pub fn side_view(&self, index: u32) -> Trial {
        self.catch(PAST_TRIALS + index)
    }

    /// Shuffles the catch trials in among the others of block `index`.
    pub(crate) fn scatter<T: Copy>(&self, index: u32, trials: &[T]) -> Vec<T> {
        permuted(trials, &mut self.stream(Purpose::Scatter, index))
    }

    /// Shuffles together the parts of interleaved block `index`.
    pub(crate) fn mix<T: Copy>(&self, index: u32, trials: &[T]) -> Vec<T> {
        permuted(trials, &mut self.stream(Purpose::Mix, index))
    }

    fn direction(&self, step: u32) -> Angle {
        self.directions[step as usize % self.directions.len()]
    }

    /// The scene's light for each of the `axes` of block `index`, from a shuffled Latin square.
    ///
    /// A block shares the lights out as evenly as it can. With 8 lights, every 8 blocks show each
    /// angle under each light once.
    fn scenes_of_block(&self, index: u32, axes: u32) -> Vec<Angle> {
        let count = self.scene_lights.len() as u32;
        let Some(square) = index.checked_div(count) else { return Vec::new() };
        let mut rng = self.stream(Purpose::Cycle, PAST_TRIALS + square);
        let lights = permuted(&self.scene_lights, &mut rng);
        let row = shuffled(count, &mut rng)[(index % count) as usize];
        let light = |column: u32| lights[((row + column) % count) as usize];
        shuffled(axes, &mut rng).into_iter().map(light).collect()
    }

    /// The scene's light at `turn`. None comes again before all have come.
    fn scene_in_turn(&self, turn: u32) -> Option<Angle> {
        let count = self.scene_lights.len() as u32;
        let mut rng = self.stream(Purpose::Order, PAST_TRIALS + turn.checked_div(count)?);
        Some(permuted(&self.scene_lights, &mut rng)[(turn % count) as usize])
    }

    fn stream(&self, purpose: Purpose, index: u32) -> Stream {
        Stream::seed_from_u64(self.key | (purpose as u64) << 24 | u64::from(index))
    }
}

fn nearest(directions: &[Angle], angle: Angle) -> Option<Angle> {
    let distance = |direction: Angle| direction.degrees_from(angle).abs();
    directions.iter().copied().reduce(|a, b| if distance(b) < distance(a) { b } else { a })
}

/// A trial that shows `angle` on any disc, with either shape.
fn anywhere(angle: Angle, scene: Option<Angle>, rng: &mut Stream) -> Trial {
    let cell = rng.random_range(0..8_u32) as usize;
    Trial { scene, ..Trial::showing(angle, Position::ALL[cell % 4], Shape::ALL[cell / 4]) }
}

fn shuffled(count: u32, rng: &mut Stream) -> Vec<u32> {
    let mut order: Vec<u32> = (0..count).collect();
    order.shuffle(rng);
    order
}

fn permuted<T: Copy>(trials: &[T], rng: &mut Stream) -> Vec<T> {
    shuffled(trials.len() as u32, rng).into_iter().map(|i| trials[i as usize]).collect()
}
