use std::sync::Arc;

use super::delivery::Route;
use super::design::Design;
use super::error::{MAX_BYTES, StudyError};
use super::file::StudyFile;
use super::keys::Keys;
use super::parse;
use super::text::{self, Replacements};
use crate::trial::Shape;

/// A study that is known to be valid. It dereferences to [`StudyFile`], which its copies share.
///
/// ```
/// let study = experiment::Study::from_json(r#"{"sessions": 1}"#)?;
/// assert_eq!(study.session_length(), 576);
/// # Ok::<(), experiment::StudyError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    file: Arc<StudyFile>,
    design: Arc<Design>,
}

impl Study {
    /// Checks `file`, and names the first bad value.
    pub fn new(file: StudyFile) -> Result<Self, StudyError> {
        file.validate()?;
        Ok(Self { design: Design::of(&file)?.into(), file: file.into() })
    }

    /// Reads and checks a study file.
    pub fn from_json(json: &str) -> Result<Self, StudyError> {
        let study = Self::from_stored(json)?;
        study.admit_new_run(json)?;
        Ok(study)
    }

    /// Makes the checks that [`from_stored`](Self::from_stored) left out of reading `json`.
    pub(crate) fn admit_new_run(&self, json: &str) -> Result<(), StudyError> {
        parse::refuse_repeated_keys(json)
    }

    /// Reads the study of a run that has begun. It may give a key twice, and the last counts.
    pub fn from_stored(json: &str) -> Result<Self, StudyError> {
        if json.len() > MAX_BYTES {
            return Err(StudyError::TooLarge);
        }
        Self::new(StudyFile::from_value(&parse::object(json)?).map_err(parse::syntax)?)
    }

    /// The parts, with the study's keys filled in, and who does which when.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Trials in the longest session. An adaptive one with a target precision may end sooner.
    pub fn session_length(&self) -> u32 {
        self.longest(|session, condition| self.design.trials(session, condition))
    }

    /// About how many minutes the longest session takes.
    pub fn session_minutes(&self) -> u32 {
        self.longest(|session, condition| {
            self.design.minutes(session, condition, None).ceil() as u32
        })
    }

    fn longest(&self, length: impl Fn(u32, &str) -> u32) -> u32 {
        self.design
            .cells()
            .map(|(session, condition)| length(session, condition))
            .max()
            .unwrap_or(0)
    }

    /// Whether any of its parts has a scene.
    pub fn has_scene(&self) -> bool {
        self.design.parts().iter().any(|part| part.stimulus.scene.is_some())
    }

    /// Where data go; a download unless the study says otherwise.
    pub fn route(&self) -> Route {
        self.delivery.as_ref().map_or(Route::Download, |delivery| delivery.to)
    }

    /// Whether a run starts with consent. It always does if data leave the browser.
    pub fn asks_consent(&self) -> bool {
        self.consent.is_some() || self.route() != Route::Download
    }

    /// The texts of this study that are not the usual English: its own, and those for children.
    pub fn wording(&self) -> Replacements {
        let mut wording = self.text.clone();
        if self.children {
            let simpler = text::for_children(text::ENGLISH);
            wording.0.extend(simpler.map(|(key, text)| (key.into(), text.into())));
        }
        wording
    }

    /// Whether `participant` has the two keys the other way round, on every device.
    pub fn swaps_keys(&self, participant: &str) -> bool {
        self.counterbalance_keys && self.stable_draw(participant, "keys") % 2 == 1
    }

    /// The keys with which `participant` answers convex and concave.
    pub fn keys_of(&self, participant: &str) -> [&str; 2] {
        let Keys { convex, concave } = &self.keys;
        if self.swaps_keys(participant) { [concave, convex] } else { [convex, concave] }
    }

    /// The answer pads of `participant` from the left or the top, each with its key.
    pub fn pads_of(&self, participant: &str) -> [(Shape, &str); 2] {
        let [convex, concave] = self.keys_of(participant);
        let mut pads = [(Shape::Convex, convex), (Shape::Concave, concave)];
        // The down arrow's pad never stands above the other.
        if self.swaps_keys(participant) != (self.keys.convex == "ArrowDown") {
            pads.reverse();
        }
        pads
    }

    /// The condition label of `participant`: the one `asked` for if the study has it, or else one
    /// that is the same on every device. It is empty in a study without conditions.
    pub fn condition(&self, participant: &str, asked: Option<&str>) -> &str {
        let named = self.conditions.iter().find(|label| Some(label.as_str()) == asked);
        let drawn = || {
            let draw = self.stable_draw(participant, "condition") as usize;
            self.conditions.get(draw.checked_rem(self.conditions.len())?)
        };
        named.or_else(drawn).map_or("", String::as_str)
    }

    /// The order of parts, from 0, that `participant` has on every device unless a link names one.
    pub fn order_of(&self, participant: &str) -> u32 {
        self.stable_draw(participant, "order") % self.design.orders()
    }

    /// A fair draw that follows from the study and the identifier.
    fn stable_draw(&self, participant: &str, purpose: &str) -> u32 {
        let bytes = [&self.id, participant, purpose].into_iter().flat_map(|s| s.bytes().chain([0]));
        let hash = fnv_1a(bytes);
        ((hash ^ (hash >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
    }
}

/// The standard library's hashers may change between releases, which would swap someone's keys.
pub(crate) fn fnv_1a(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

impl Default for Study {
    fn default() -> Self {
        Self::new(StudyFile::default())
            .unwrap_or_else(|_| unreachable!("the paper's design is valid"))
    }
}

impl std::ops::Deref for Study {
    type Target = StudyFile;

    fn deref(&self) -> &StudyFile {
        &self.file
    }
}
