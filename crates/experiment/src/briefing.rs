//! What a participant is told of the trials ahead. All of it follows from what they will see.

use crate::study::{Figure, Layout, Part, Study};

/// The sentences of the instructions, each by its key in `www/text.txt`.
///
/// ```
/// use experiment::{Briefing, Study};
///
/// let study = Study::from_json(r#"{"viewing_ms": 200, "mask_ms": 300}"#)?;
/// let briefing = Briefing::of(&study, &[&study.design().parts()[0]], false);
/// assert_eq!(briefing.trial, ["instructions.task", "instructions.brief", "instructions.mask"]);
/// assert_eq!(briefing.viewing_s, Some(0.2));
/// # Ok::<(), experiment::StudyError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    /// What a trial shows. These come before the two answers.
    pub trial: Vec<&'static str>,
    /// How to answer, and what else will happen.
    pub advice: Vec<&'static str>,
    /// The shortest limit on viewing, in seconds.
    pub viewing_s: Option<f64>,
}

impl Briefing {
    /// For trials of these `parts` of `study`, which its practice may precede.
    pub fn of(study: &Study, parts: &[&Part], practice_is_due: bool) -> Self {
        let any = |has: fn(&Part) -> bool| parts.iter().any(|part| has(part));
        let trial = [
            ("instructions.task", any(|part| part.stimulus.layout == Layout::Four)),
            ("instructions.task_one", any(|part| part.stimulus.layout == Layout::One)),
            ("instructions.honeycomb", any(|part| part.stimulus.figure == Figure::Honeycomb)),
            ("instructions.scene", any(|part| part.stimulus.scene.is_some())),
            ("instructions.backdrop", any(|part| part.stimulus.backdrop.is_some())),
            ("instructions.fixation", any(|part| part.fixation_ms.is_some())),
            ("instructions.cue", any(|part| part.cue_ms.is_some())),
            ("instructions.brief", any(|part| part.viewing_ms.is_some())),
            ("instructions.mask", any(|part| part.mask_ms.is_some())),
        ];
        // Someone who will be corrected in any part must never hear that no answer is right.
        let corrects = study.gives_feedback();
        let advice = [
            ("instructions.impression", !corrects),
            ("instructions.first_impression", corrects && any(|part| part.feedback.is_none())),
            ("instructions.feedback", any(|part| part.feedback.is_some())),
            ("instructions.side_views", practice_is_due && study.side_view_practice > 0),
            ("instructions.catch", any(|part| part.catch_trials > 0)),
            ("instructions.stickers", study.children),
        ];
        let shortest_ms = parts.iter().filter_map(|part| part.viewing_ms).min();
        let viewing_s = shortest_ms.map(|ms| f64::from(ms) / 1e3);
        Self { trial: those_due(&trial), advice: those_due(&advice), viewing_s }
    }

    /// Whether it has the sentence with this key.
    pub fn has(&self, key: &str) -> bool {
        self.trial.contains(&key) || self.advice.contains(&key)
    }
}

impl Study {
    pub(crate) fn gives_feedback(&self) -> bool {
        self.design().parts().iter().any(|part| part.feedback.is_some())
    }
}

fn those_due(sentences: &[(&'static str, bool)]) -> Vec<&'static str> {
    sentences.iter().filter(|(_, is_due)| *is_due).map(|&(key, _)| key).collect()
}
