use std::sync::Arc;

use experiment::{Angle, Shape};
use fit::CatchTrials;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::mark::Mark;

/// The highest number that a trial can have in its session.
pub const LAST_NUMBER: u32 = (1 << NUMBER.width) - 1;

/// A stretch of a [`Trial`]'s bits.
#[derive(Clone, Copy)]
struct Field {
    start: u32,
    width: u32,
}

const NUMBER: Field = Field { start: 0, width: 20 };
/// In thousandths of a degree, as the trial file writes angles.
const ANGLE: Field = Field { start: 20, width: 19 };
const SCENE: Field = Field { start: 39, width: 19 };
const CONVEX: Field = Field { start: 58, width: 1 };
const INTERRUPTED: Field = Field { start: 59, width: 1 };
const KEY_CHECK_FAILED: Field = Field { start: 60, width: 1 };
const SCREEN_CHECK_FAILED: Field = Field { start: 61, width: 1 };
const CATCH: Field = Field { start: 62, width: 1 };
const CATCH_FAILED: Field = Field { start: 63, width: 1 };
const MICROSECONDS: Field = Field { start: 64, width: 32 };

impl Field {
    /// All ones, which in the scene's and the time's fields stand for none.
    const fn full(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }
}

/// What an analysis needs of one row. It takes 12 bytes, so 10,000 full runs take 140 MB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial([u8; 12]);

impl Trial {
    /// An undisturbed trial.
    pub fn new(angle: Angle, scene: Option<Angle>, response: Shape, rt_ms: Option<f64>) -> Self {
        let millidegrees = |angle: Angle| (angle.degrees() * 1e3).round() as u32 % 360_000;
        let microseconds = |ms: f64| ((ms * 1e3).round() as u32).min(MICROSECONDS.full() - 1);
        Self([0; 12])
            .with(ANGLE, millidegrees(angle))
            .with(SCENE, scene.map_or(SCENE.full(), millidegrees))
            .with(CONVEX, (response == Shape::Convex).into())
            .with(MICROSECONDS, rt_ms.map_or(MICROSECONDS.full(), microseconds))
    }

    /// The same, at this place in its session, which must not be past [`LAST_NUMBER`].
    pub(crate) fn numbered(self, number: u32) -> Self {
        self.with(NUMBER, number)
    }

    pub(crate) fn interrupted_if(self, interrupted: bool) -> Self {
        self.with(INTERRUPTED, interrupted.into())
    }

    pub(crate) fn after_failed_checks(self, of_keys: bool, of_screen: bool) -> Self {
        self.with(KEY_CHECK_FAILED, of_keys.into()).with(SCREEN_CHECK_FAILED, of_screen.into())
    }

    /// The same, as a catch trial that showed `shape`.
    pub(crate) fn catch_showing(self, shape: Shape) -> Self {
        self.with(CATCH, 1).with(CATCH_FAILED, (shape != self.response()).into())
    }

    /// Its place in the session, from 1.
    pub fn number(self) -> u32 {
        self.get(NUMBER)
    }

    /// The direction of the marked disc's bright side.
    pub fn angle(self) -> Angle {
        Angle::from_degrees(f64::from(self.get(ANGLE)) / 1e3)
    }

    /// The direction of the scene's light, if there was a scene.
    pub fn scene(self) -> Option<Angle> {
        self.optional(SCENE).map(|millidegrees| Angle::from_degrees(millidegrees / 1e3))
    }

    /// The shape reported.
    pub fn response(self) -> Shape {
        if self.get(CONVEX) == 1 { Shape::Convex } else { Shape::Concave }
    }

    /// The response time, if the table gave one.
    pub fn rt_ms(self) -> Option<f64> {
        self.optional(MICROSECONDS).map(|microseconds| microseconds / 1e3)
    }

    /// Whether it was a catch trial, which has no angle and says nothing about the prior.
    pub fn is_catch(self) -> bool {
        self.get(CATCH) == 1
    }

    /// What it adds to the count of catch trials.
    pub fn catch_trials(self) -> CatchTrials {
        CatchTrials { answered: self.get(CATCH), failed: self.get(CATCH_FAILED) }
    }

    /// Whether it was interrupted and begun again.
    pub fn interrupted(self) -> bool {
        self.get(INTERRUPTED) == 1
    }

    /// Whether the latest check of the keys had failed.
    pub fn key_check_failed(self) -> bool {
        self.get(KEY_CHECK_FAILED) == 1
    }

    /// Whether the check of the screen had found it upside down, and it was not put right.
    pub fn screen_check_failed(self) -> bool {
        self.get(SCREEN_CHECK_FAILED) == 1
    }

    /// The stimulus and the answer, in a form that is quick to compare, and sorts by angle.
    pub fn outcome(self) -> [u32; 3] {
        [self.get(ANGLE), self.get(SCENE), self.get(CONVEX)]
    }

    fn optional(self, field: Field) -> Option<f64> {
        Some(self.get(field)).filter(|&value| value != field.full()).map(f64::from)
    }

    #[inline(always)]
    fn get(self, field: Field) -> u32 {
        (self.bits() >> field.start) as u32 & field.full()
    }

    #[inline(always)]
    fn with(self, field: Field, value: u32) -> Self {
        let bits = self.bits() | u128::from(value) << field.start;
        Self(*bits.to_le_bytes().first_chunk().expect("12 of 16 bytes"))
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        let mut bytes = [0; 16];
        bytes[..12].copy_from_slice(&self.0);
        u128::from_le_bytes(bytes)
    }
}

/// A list of trials. It crosses from a worker to the page as plain bytes, since an object for each
/// trial would take longer than reading the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trials(Arc<[[u8; 12]]>);

impl Trials {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The trial at a place from 0.
    pub fn get(&self, at: usize) -> Option<Trial> {
        self.0.get(at).copied().map(Trial)
    }

    /// Each in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Trial> + Clone {
        self.0.iter().copied().map(Trial)
    }

    /// The place of the trial with this number, if they are in order of number.
    pub fn place_of(&self, number: u32) -> Option<usize> {
        let place = self.0.partition_point(|&bytes| Trial(bytes).number() < number);
        self.get(place).filter(|trial| trial.number() == number).map(|_| place)
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark::of_content(self.0.as_flattened())
    }
}

impl FromIterator<Trial> for Trials {
    fn from_iter<I: IntoIterator<Item = Trial>>(trials: I) -> Self {
        Self(trials.into_iter().map(|trial| trial.0).collect())
    }
}

impl Serialize for Trials {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_flattened())
    }
}

impl<'de> Deserialize<'de> for Trials {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(serde_bytes::ByteBuf::deserialize(deserializer)?.as_chunks::<12>().0.into()))
    }
}
