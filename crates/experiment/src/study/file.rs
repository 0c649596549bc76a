use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::VariantArray;

use super::angles::Angles;
use super::delivery::{Completion, Delivery};
use super::error::{Checked, at_most, column_name, label, require, within};
use super::feedback::Feedback;
use super::keys::Keys;
use super::order::Order;
use super::part::{Adaptive, Part, PartFile};
use super::question::{OwnQuestion, Question, StandardQuestion};
use super::stimulus::Stimulus;
use super::text::Replacements;
use crate::json::{decimal, over_default, settings};

/// The newest version of the study file.
const FORMAT_VERSION: u32 = 1;

/// The study file. Every key is optional, and the default is the paper's design.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StudyFile {
    /// The version of the file's format.
    pub format_version: u32,
    /// The study's name in every trial file. Sessions join on it.
    pub id: String,
    /// Where the design comes from, or any other note. Participants do not see it.
    pub source: Option<String>,
    /// Sessions for each person.
    pub sessions: u32,
    /// Blocks in a session. A block shows every angle once.
    pub blocks: u32,
    /// The light directions.
    pub angles: Angles,
    /// Chooses angles from the answers so far, in place of whole blocks.
    pub adaptive: Option<Adaptive>,
    /// Unrecorded trials before a person's first block.
    pub practice_trials: u32,
    /// Side views that come before those, each followed by its right answer.
    pub side_view_practice: u32,
    /// Has large pictured answers, a few words to read aloud, and a sticker for each block.
    pub children: bool,
    /// The shortest and longest inter-trial interval.
    pub pause_ms: [u32; 2],
    /// How long the fixation mark comes first.
    pub fixation_ms: Option<u32>,
    /// How long the cross is then shown alone.
    pub cue_ms: Option<u32>,
    /// How long the stimulus stays. Without it, the stimulus stays until the answer.
    pub viewing_ms: Option<u32>,
    /// How long a noise mask follows.
    pub mask_ms: Option<u32>,
    /// Side-view outlines in each block.
    pub catch_trials: u32,
    /// What follows an answer.
    pub feedback: Option<Feedback>,
    /// The parts, each of which may override the keys about trials.
    pub parts: Vec<PartFile>,
    /// The order of a session's parts.
    pub order: Order,
    /// The least time from the end of a session to the start of the next.
    pub hours_between_sessions: f64,
    /// The stimulus.
    pub stimulus: Stimulus,
    /// The two answer keys.
    pub keys: Keys,
    /// Swaps the keys for half of the identifiers.
    pub counterbalance_keys: bool,
    /// Stands the two answer pads one above the other, so that neither is on a neglected side.
    pub stack_pads: bool,
    /// Checks the keys at the start and after each break.
    pub check_keys: bool,
    /// Checks for inverted colours at each session's start.
    pub check_screen: bool,
    /// Labels to deal out among participants.
    pub conditions: Vec<String>,
    /// What to ask before and after the trials.
    pub questions: Vec<Question>,
    /// Parameters of the link to write into the data.
    pub link_parameters: Vec<String>,
    /// Records how far a phone or tablet is rolled, where it reports that.
    pub record_roll: bool,
    /// Offers to measure the screen with a bank card.
    pub calibrate: bool,
    /// Runs trials in full screen, where the browser allows it.
    pub full_screen: bool,
    /// Shows participants their prior after their last session.
    pub show_result: bool,
    /// The consent form.
    pub consent: Option<String>,
    /// What participants read after their last session.
    pub debrief: Option<String>,
    /// Where data go.
    pub delivery: Option<Delivery>,
    /// The code and return address of each session, in order.
    pub completion: Vec<Completion>,
    /// A link parameter that holds the identifier, beside those that are always understood.
    pub participant_parameter: Option<String>,
    /// An https address for those who do not consent. `{participant}` stands for the identifier.
    pub decline_url: Option<String>,
    /// Has an experimenter name each participant, on a device that keeps all their runs.
    pub in_person: bool,
    /// Where the study is hosted, from which the builder makes its links. The page ignores it.
    pub address: Option<String>,
    /// The language tag of the text.
    pub language: String,
    /// The direction of the text. It never mirrors the stimulus or the keys.
    pub direction: Direction,
    /// Replacements for the participant's text.
    pub text: Replacements,
}

settings!(StudyFile {
    format_version,
    id,
    source,
    sessions,
    blocks,
    angles,
    adaptive,
    practice_trials,
    side_view_practice,
    children,
    pause_ms,
    fixation_ms,
    cue_ms,
    viewing_ms,
    mask_ms,
    catch_trials,
    feedback,
    parts,
    order,
    hours_between_sessions,
    stimulus,
    keys,
    counterbalance_keys,
    stack_pads,
    check_keys,
    check_screen,
    conditions,
    questions,
    link_parameters,
    record_roll,
    calibrate,
    full_screen,
    show_result,
    consent,
    debrief,
    delivery,
    completion,
    participant_parameter,
    decline_url,
    in_person,
    address,
    language,
    direction,
    text,
});

/// The direction of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Left to right.
    Ltr,
    /// Right to left.
    Rtl,
}

impl Default for StudyFile {
    fn default() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            id: "lightprior".into(),
            sessions: 2,
            blocks: 16,
            source: None,
            angles: Angles::Even(36),
            adaptive: None,
            practice_trials: 4,
            side_view_practice: 0,
            children: false,
            pause_ms: [500, 1000],
            fixation_ms: None,
            cue_ms: None,
            viewing_ms: None,
            mask_ms: None,
            catch_trials: 0,
            feedback: None,
            parts: Vec::new(),
            order: Order::Fixed,
            hours_between_sessions: 0.0,
            stimulus: Stimulus::default(),
            keys: Keys::default(),
            counterbalance_keys: false,
            stack_pads: false,
            check_keys: true,
            check_screen: true,
            conditions: Vec::new(),
            questions: Vec::new(),
            link_parameters: Vec::new(),
            record_roll: false,
            calibrate: false,
            full_screen: false,
            show_result: true,
            consent: None,
            debrief: None,
            delivery: None,
            completion: Vec::new(),
            participant_parameter: None,
            decline_url: None,
            in_person: false,
            address: None,
            language: "en".into(),
            direction: Direction::Ltr,
            text: Replacements::default(),
        }
    }
}

impl StudyFile {
    /// The paper's design with the keys of `file`. It still has to be checked.
    pub fn from_value(file: &Value) -> Result<Self, crate::json::Error> {
        over_default(file)
    }

    pub(super) fn validate(&self) -> Checked {
        within("format_version", self.format_version, 1.0, FORMAT_VERSION.into())?;
        label("id", &self.id)?;
        within("sessions", self.sessions, 1.0, 10.0)?;
        within("practice_trials", self.practice_trials, 0.0, 100.0)?;
        within("side_view_practice", self.side_view_practice, 0.0, 100.0)?;
        within("hours_between_sessions", self.hours_between_sessions, 0.0, 8760.0)?;
        self.validate_columns()?;
        self.keys.validate()?;
        self.conditions.iter().try_for_each(|condition| label("conditions", condition))?;
        self.participant_parameter.iter().try_for_each(|p| label("participant_parameter", p))?;
        let consent = self.consent.as_deref().unwrap_or("-");
        require(!consent.trim_ascii().is_empty(), "consent", "some text, or left out", consent)?;
        label("language", &self.language)?;
        self.delivery.iter().try_for_each(|delivery| delivery.validate(self.in_person))?;
        self.decline_url.iter().try_for_each(|url| super::delivery::address("decline_url", url))?;
        let codes = self.completion.len() as u32;
        let rule = "empty, or as long as the number of sessions";
        require(codes == 0 || codes == self.sessions, "completion", rule, &decimal(codes.into()))?;
        self.completion.iter().try_for_each(Completion::validate)?;
        self.text.validate()
    }

    /// The study file's text, holding only the keys that differ from the paper's design.
    pub fn to_json(&self) -> String {
        let (defaults, mut file) = (json!(Self::default()), json!(self));
        for parent in ["/stimulus", ""] {
            if let Some(Value::Object(keys)) = file.pointer_mut(parent) {
                keys.retain(|key, value| {
                    let is_default = defaults.pointer(&format!("{parent}/{key}")) == Some(value);
                    key == "format_version" || !(is_default || *value == json!({}))
                });
            }
        }
        format!("{file:#}\n")
    }

    /// Checks what the study adds to the trial file.
    fn validate_columns(&self) -> Checked {
        at_most("questions", self.own_questions().count(), 30)?;
        for question in self.own_questions() {
            question.validate()?;
            let is_new = self.questions.iter().filter(|q| q.name() == question.name).count() == 1
                && StandardQuestion::VARIANTS.iter().all(|q| q.name() != question.name);
            let rule = "different for each question, and none of the standard three";
            require(is_new, "questions.name", rule, &question.name)?;
        }
        at_most("link_parameters", self.link_parameters.len(), 10)?;
        self.link_parameters.iter().try_for_each(|name| column_name("link_parameters", name))
    }

    /// The experimenter's own questions.
    pub fn own_questions(&self) -> impl Iterator<Item = &OwnQuestion> {
        self.questions.iter().filter_map(|question| match question {
            Question::Own(own) => Some(own),
            Question::Standard(_) => None,
        })
    }

    /// A part that overrides nothing.
    pub fn common_part(&self) -> Part {
        Part {
            name: String::new(),
            factors: Vec::new(),
            instructions: None,
            sessions: Vec::new(),
            conditions: Vec::new(),
            blocks: self.blocks,
            angles: self.angles.clone(),
            adaptive: self.adaptive,
            pause_ms: self.pause_ms,
            fixation_ms: self.fixation_ms,
            cue_ms: self.cue_ms,
            viewing_ms: self.viewing_ms,
            mask_ms: self.mask_ms,
            catch_trials: self.catch_trials,
            feedback: self.feedback.clone(),
            stimulus: self.stimulus.clone(),
        }
    }
}
