//! One person's answers in one condition and part, and what was made of them.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use fit::{Agreement, Fit, Summary, agreement};
use import::Text;

use crate::answers::SessionName;
use crate::assessment::Assessment;
use crate::choices::{Exclusion, Grounds};
use crate::facts::Facts;
use crate::quality::{Flag, Progress};

/// Whose some answers are, and what their rows say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    /// A label that no other observer has: the participant's name, followed by whatever sets these
    /// answers apart. It is only for people to read.
    pub id: String,
    /// The person's place among the participants.
    pub participant: usize,
    /// The condition, or nothing.
    pub condition: Text,
    /// The part of the study, or nothing.
    pub part: Text,
    /// Their level of each column that divides the answers.
    pub levels: Vec<(Text, Text)>,
    /// What the tables say of the person and the run.
    pub facts: Facts,
    /// Their sessions, in order.
    pub sessions: Vec<SessionName>,
    /// What their run is called, if another repeats one of its sessions.
    pub rerun: Option<String>,
    /// Whether any trial had a scene round the figure.
    pub has_scene: bool,
    /// How far to the left of the person's baseline this part's feedback pulled, if it did.
    pub shift_deg: Option<f64>,
    /// Whether the check of the keys was passed throughout.
    pub(crate) passed_key_check: bool,
    /// Whether the check of the screen was passed, at once or in the end, in every session.
    pub(crate) passed_screen_check: bool,
    /// Whether these are the excluded rows among others that count.
    pub(crate) is_excluded_share: bool,
    /// Their study and condition, as far as the label needs them.
    pub(crate) marks: Vec<Text>,
}

impl About {
    /// The part, followed by each level that divides it: `tilted, phase post`.
    pub fn part_label(&self) -> String {
        let levels = self.levels.iter().map(|(column, level)| format!("{column} {level}"));
        let part = Some(self.part.to_string()).filter(|part| !part.is_empty());
        Vec::from_iter(part.into_iter().chain(levels)).join(", ")
    }

    /// The label, for a participant and a repeated run with these names.
    pub(crate) fn label(&self, participant: &str, rerun: Option<&str>) -> String {
        let marks = (self.marks.iter().map(Text::to_string))
            .chain([self.part_label()])
            .chain(rerun.map(|run| format!("run {run}")))
            .chain(self.is_excluded_share.then(|| "excluded answers".into()));
        match Vec::from_iter(marks.filter(|mark| !mark.is_empty())).join(", ") {
            marks if marks.is_empty() => participant.into(),
            marks => format!("{participant} ({marks})"),
        }
    }

    /// The condition and the part as a model has them, with what a table of people or a division adds.
    pub fn treatment(&self) -> [&str; 2] {
        ["condition", "part"].map(|name| self.facts.value(name).unwrap_or_default())
    }

    /// Whether these answers and `other` are one person's, in the same condition and part.
    pub fn repeats(&self, other: &Self) -> bool {
        self.participant == other.participant && self.treatment() == other.treatment()
    }

    /// Whether a simulated observer gave any of the answers.
    pub fn is_simulated(&self) -> bool {
        self.facts.says_yes("simulated") == Some(true)
    }
}

/// Why some answers are left out of the group. It is displayed as a private table gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excluded {
    /// The analyst said so.
    Chosen {
        /// Why, as far as that is shared.
        grounds: Grounds,
        /// Why, in their own words, which are never shared.
        note: String,
    },
    /// They have flags that the analysis excludes.
    Flagged(Vec<Flag>),
}

const FLAGGED: &str = "flagged ";

impl Excluded {
    pub(crate) fn by(exclusion: &Exclusion) -> Self {
        match exclusion.grounds {
            // Version 1 of `analysis.json` had only the words.
            Grounds::Other => Self::as_marked(&exclusion.note),
            grounds => Self::Chosen { grounds, note: exclusion.note.clone() },
        }
    }

    /// As a dataset's row gives it.
    pub(crate) fn as_marked(reason: &str) -> Self {
        let flags = |names: &str| names.split(", ").map(|name| name.parse().ok()).collect();
        reason.strip_prefix(FLAGGED).and_then(flags).map(Self::Flagged).unwrap_or_else(|| {
            let (grounds, note) = Grounds::of(reason);
            Self::Chosen { grounds, note: note.into() }
        })
    }

    /// The same without the analyst's own words.
    #[must_use]
    pub fn shared(&self) -> Self {
        match self {
            &Self::Chosen { grounds, .. } => Self::Chosen { grounds, note: String::new() },
            Self::Flagged(_) => self.clone(),
        }
    }
}

impl fmt::Display for Excluded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Chosen { grounds, note } if note.is_empty() => grounds.fmt(f),
            Self::Chosen { note, .. } => f.write_str(note),
            Self::Flagged(flags) => {
                write!(f, "{FLAGGED}{}", Vec::from_iter(flags.iter().map(|f| f.name())).join(", "))
            }
        }
    }
}

/// One observer's results. It holds no trials.
#[derive(Clone, Debug, PartialEq)]
pub struct Observer {
    /// Whose answers they are.
    pub about: Arc<About>,
    /// The fit and the measures of quality.
    pub assessment: Arc<Assessment>,
    /// How far their sessions got.
    pub progress: Progress,
    /// The reasons to look at their data.
    pub flags: Vec<Flag>,
    /// Why they are left out of the group, if they are.
    pub exclusion: Option<Excluded>,
    /// Each session by itself, if there are several and they have been fitted.
    pub sessions: Vec<Arc<Assessment>>,
    /// The finer fits that the models need.
    pub(crate) divisions: Vec<Division>,
}

/// An observer's answers, divided by some columns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Division {
    pub columns: Vec<Text>,
    /// Each share's level of each column that it has.
    pub levels: Vec<Vec<(Text, Text)>>,
    /// Each share's fit, unless they could not be fitted.
    pub summaries: Arc<[Summary]>,
}

/// Some of an observer's answers: their level of each column that divides them, and their fit.
type Share<'a> = (&'a [(Text, Text)], Summary);

impl Deref for Observer {
    type Target = About;

    fn deref(&self) -> &About {
        &self.about
    }
}

impl Observer {
    /// The fit, unless there is none or its numbers mean nothing.
    pub fn estimate(&self) -> Option<&Fit> {
        self.assessment.estimate()
    }

    /// Whether a check has ruled out that they had the keys the wrong way round.
    pub fn has_checked_keys(&self) -> bool {
        self.passed_key_check || self.progress.catch_trials.are_passed()
    }

    /// Whether a check has ruled out that their screen inverted its colours.
    pub fn has_checked_screen(&self) -> bool {
        self.passed_screen_check
    }

    /// What a model takes of their answers when the columns of `grain` divide them: each share's
    /// levels and fit. There is nothing if they could not be fitted.
    pub(crate) fn summaries(&self, grain: &[Text]) -> Option<Vec<Share<'_>>> {
        let checked = |summary: &Summary| {
            let mut summary = summary.clone();
            summary.keys_checked = self.has_checked_keys();
            summary
        };
        if grain.is_empty() {
            return Some(vec![(&[], checked(self.assessment.judged.as_ref()?.summary.as_ref()?))]);
        }
        let division = self.divisions.iter().find(|division| division.columns == grain)?;
        let shares =
            division.levels.iter().map(Vec::as_slice).zip(division.summaries.iter().map(checked));
        Some(Vec::from_iter(shares)).filter(|shares| !shares.is_empty())
    }

    /// The fits of the first two sessions, if both have an estimate and their order is known.
    pub fn first_two_sessions(&self) -> Option<[&Arc<Assessment>; 2]> {
        let pair = self.sessions.first_chunk().filter(|_| self.about.sessions[0].is_ordered)?;
        pair.iter().all(|session| session.estimate().is_some()).then_some(pair.each_ref())
    }

    /// How the second session differs from the first.
    pub fn agreement(&self) -> Option<Agreement> {
        let [first, second] = self.first_two_sessions()?;
        Some(agreement(first.estimate()?, second.estimate()?))
    }
}
