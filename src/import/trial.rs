use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::circular::Angle;
use crate::experiment::Shape;

const PACKED_BYTES: usize = 16;
/// Stands for a response time that the table does not give.
const UNTIMED: u32 = u32::MAX;

/// What an analysis needs of one row. It takes 16 bytes, so 10,000 full runs fit in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    /// Its place in the session, from 1.
    pub number: u32,
    /// The shape reported.
    pub response: Shape,
    /// How often it was interrupted, up to 255.
    pub interruptions: u8,
    /// Whether the latest check of the keys had failed.
    pub key_check_failed: bool,
    millidegrees: u32,
    rt_us: u32,
}

impl Trial {
    /// An undisturbed trial. The angle is kept to 0.001°, as the trial file writes it.
    pub fn new(number: u32, angle: Angle, response: Shape, rt_ms: Option<f64>) -> Self {
        Self {
            number,
            response,
            interruptions: 0,
            key_check_failed: false,
            millidegrees: (angle.degrees() * 1e3).round() as u32 % 360_000,
            rt_us: rt_ms.map_or(UNTIMED, |ms| ((ms * 1e3).round() as u32).min(UNTIMED - 1)),
        }
    }

    /// The direction of the marked disc's bright side.
    pub fn angle(&self) -> Angle {
        Angle::from_degrees(f64::from(self.millidegrees) / 1e3)
    }

    /// The response time, if the table gave one.
    pub fn rt_ms(&self) -> Option<f64> {
        (self.rt_us != UNTIMED).then(|| f64::from(self.rt_us) / 1e3)
    }

    /// The stimulus and the answer, in a form that can be compared and sorted.
    pub(super) fn outcome(&self) -> (u32, bool) {
        (self.millidegrees, self.response == Shape::Convex)
    }

    fn pack(&self) -> [u8; PACKED_BYTES] {
        let concave = u8::from(self.response == Shape::Concave);
        let small = [concave, self.interruptions, self.key_check_failed.into(), 0];
        let words = [self.number, self.millidegrees, self.rt_us, u32::from_le_bytes(small)];
        std::array::from_fn(|i| words[i / 4].to_le_bytes()[i % 4])
    }

    fn unpack(bytes: &[u8; PACKED_BYTES]) -> Self {
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|i| bytes[at + i]));
        Self {
            number: word(0),
            millidegrees: word(4),
            rt_us: word(8),
            response: if bytes[12] == 0 { Shape::Convex } else { Shape::Concave },
            interruptions: bytes[13],
            key_check_failed: bytes[14] != 0,
        }
    }
}

/// A shared list of trials. It is serialised as one string, because passing an object for each
/// trial between a worker and the page would take longer than reading the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Trials(Arc<[Trial]>);

impl std::ops::Deref for Trials {
    type Target = [Trial];

    fn deref(&self) -> &[Trial] {
        &self.0
    }
}

impl FromIterator<Trial> for Trials {
    fn from_iter<I: IntoIterator<Item = Trial>>(trials: I) -> Self {
        Self(trials.into_iter().collect())
    }
}

impl From<Trials> for String {
    fn from(trials: Trials) -> Self {
        STANDARD.encode(trials.iter().map(Trial::pack).collect::<Vec<_>>().as_flattened())
    }
}

impl TryFrom<String> for Trials {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(STANDARD.decode(text)?.as_chunks().0.iter().map(Trial::unpack).collect())
    }
}
