//! What is left of the current session, as the screens between trials tell it.

use super::Run;
use crate::agenda::Blocks;
use crate::briefing::Briefing;
use crate::session::Session;
use crate::study::{Part, Question, When};

impl Run {
    /// The part of the next trial, or the study's first if no trial is left.
    pub fn part(&self) -> &Part {
        &self.study().design().parts()[self.session.agenda.part().unwrap_or(0)]
    }

    /// The index of the next trial's part, if it has one.
    pub fn part_index(&self) -> Option<usize> {
        self.session.agenda.part()
    }

    /// That part's place in the session, from 1, and how many parts the session has.
    pub fn part_place(&self) -> (u32, u32) {
        let agenda = &self.session.agenda;
        (agenda.part().map_or(0, |part| agenda.place_of(part)), agenda.sequence().len() as u32)
    }

    /// The parts of the trials ahead: the next trial's, or all of the session's if they are interleaved.
    pub fn parts_ahead(&self) -> impl Iterator<Item = &Part> {
        let ahead = self.session.agenda.sequence().filter(|&part| self.is_ahead(part));
        ahead.map(|part| &self.study().design().parts()[part])
    }

    /// Whether the part with this index is one of those.
    pub fn is_ahead(&self, part: usize) -> bool {
        let agenda = &self.session.agenda;
        let is_mixed_in =
            self.study().design().is_interleaved() && agenda.sequence().any(|i| i == part);
        is_mixed_in || agenda.part() == Some(part)
    }

    /// What to say of those trials.
    pub fn briefing(&self) -> Briefing {
        let parts: Vec<&Part> = self.parts_ahead().collect();
        Briefing::of(self.study(), &parts, self.practised < self.study.side_view_practice)
    }

    /// This session's blocks. A child gets a sticker for each that is over, whatever they answered.
    pub fn blocks(&self) -> Blocks {
        self.session.agenda.blocks()
    }

    /// The experimenter's instructions for the trials ahead, which take the place of the advice to stay upright.
    pub fn instructions(&self) -> Vec<&str> {
        let mut instructions: Vec<_> =
            self.parts_ahead().filter_map(|part| part.instructions.as_deref()).collect();
        instructions.dedup();
        instructions
    }

    /// The trials that are left in this session, at most.
    pub fn trials_left(&self) -> u32 {
        self.session.agenda.remaining()
    }

    /// About how many minutes they take, at this mean response time or a typical one.
    pub fn minutes_left(&self, rt_ms: Option<f64>) -> u32 {
        let (design, Session { number, link, .. }) = (self.study().design(), &self.session);
        let share =
            f64::from(self.trials_left()) / f64::from(design.trials(*number, &link.condition));
        (share * design.minutes(*number, &link.condition, rt_ms)).ceil() as u32
    }

    /// What to ask at [`Step::Questions`](crate::Step::Questions).
    pub fn questions_due(&self) -> impl Iterator<Item = &Question> {
        let when = if self.owed.questions { When::Before } else { When::After };
        self.study().questions.iter().filter(move |question| question.when() == when)
    }
}
