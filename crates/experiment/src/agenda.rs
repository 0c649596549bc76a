//! One session's trials: which part each belongs to, what it shows, and where the breaks fall.

use crate::angle::Angle;
use crate::schedule::{BATCH, PAIRS, Schedule};
use crate::study::{Design, Feedback, Part};
use crate::trial::{Presentation, Trial, TrialKind};

/// How long the right answer to a side view stays in the practice: long enough to read it aloud.
const SIDE_VIEW_FEEDBACK_MS: u32 = 1_500;

/// What a session needs next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Next {
    /// The bias in this earlier part, from which the next is trained.
    Baseline(usize),
    /// The axes of an adaptive part's next batch.
    Plan,
    Trial(Presentation),
}

/// What ended with a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ended {
    Trial,
    Block,
    Session,
}

/// How far a session has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// The blocks that are over.
    pub over: u32,
    /// All of its blocks.
    pub all: u32,
}

/// The trials that are left in a session.
#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// In this participant's order.
    courses: Vec<Course>,
    /// The next is last.
    slots: Vec<Slot>,
    /// The block as it was laid out, and as it is numbered, of the latest trial.
    latest_block: Option<(usize, u32)>,
}

/// The way through one part.
#[derive(Clone, Debug)]
struct Course {
    index: usize,
    part: Part,
    schedule: Schedule,
    shaded: u32,
    caught: u32,
    /// The rest of the block or batch, with the next trial last.
    queue: Vec<Trial>,
    /// Once it has been measured: the baseline's bias, if that had a clear direction.
    baseline: Option<Option<f64>>,
}

/// The place of a trial.
#[derive(Clone, Copy, Debug)]
struct Slot {
    block: usize,
    course: usize,
    kind: TrialKind,
}

impl Agenda {
    /// A session of the parts in `sequence`.
    pub fn new(design: &Design, sequence: &[usize], seed: u32, session: u32) -> Self {
        let course = |&index: &usize| Course::new(index, &design.parts()[index], seed, session);
        let courses: Vec<Course> = sequence.iter().map(course).collect();
        let blocks = courses.iter().map(Course::blocks);
        let blocks = match courses.first() {
            Some(first) if design.is_interleaved() => interleave(blocks.collect(), &first.schedule),
            _ => (blocks.enumerate())
                .flat_map(|(course, blocks)| {
                    blocks.into_iter().map(move |kinds| of(course, &kinds))
                })
                .collect(),
        };
        let mut slots = Vec::new();
        for (block, places) in blocks.into_iter().enumerate() {
            slots.extend(places.into_iter().map(|(course, kind)| Slot { block, course, kind }));
        }
        slots.reverse();
        Self { courses, slots, latest_block: None }
    }

    /// What is needed next, unless the session is over.
    pub fn next(&self) -> Option<Next> {
        let slot = self.slots.last()?;
        let course = &self.courses[slot.course];
        let feedback = course.part.feedback.as_ref();
        if let Some(name) = feedback.and_then(|feedback| feedback.baseline.as_ref())
            && course.baseline.is_none()
        {
            let earlier = self.courses.iter().find(|course| course.part.name == *name)?;
            return Some(Next::Baseline(earlier.index));
        }
        let trial = match (slot.kind, course.queue.last()) {
            (TrialKind::Catch, _) => course.schedule.catch(course.caught),
            (_, Some(&trial)) => trial,
            (_, None) => return Some(Next::Plan),
        };
        Some(Next::Trial(course.present(trial, slot.kind, course.shaded + course.caught)))
    }

    /// Practice trial `index`, in the manner of the next part.
    pub fn practice(&self, index: u32) -> Option<Presentation> {
        let course = self.course()?;
        Some(course.present(course.schedule.practice(index), TrialKind::Practice, index))
    }

    /// Side view `index` of the practice. Its right answer follows the participant's.
    pub fn side_view(&self, index: u32) -> Option<Presentation> {
        let course = self.course()?;
        let trial = course.schedule.side_view(index);
        Some(Presentation {
            side_view: true,
            feedback: Some(trial.shape),
            feedback_ms: SIDE_VIEW_FEEDBACK_MS,
            ..course.present(trial, TrialKind::Practice, index)
        })
    }

    /// The part of the next trial.
    pub fn part(&self) -> Option<usize> {
        Some(self.course()?.index)
    }

    /// The place of `part` in this session, from 1.
    pub fn place_of(&self, part: usize) -> u32 {
        self.courses.iter().take_while(|course| course.index != part).count() as u32 + 1
    }

    /// The parts of the session, in this participant's order.
    pub fn sequence(&self) -> impl ExactSizeIterator<Item = usize> {
        self.courses.iter().map(|course| course.index)
    }

    /// The block of the next trial, from 1.
    pub fn block(&self) -> u32 {
        match (self.latest_block, self.slots.last()) {
            (Some((latest, number)), Some(next)) => number + u32::from(next.block != latest),
            _ => 1,
        }
    }

    pub fn blocks(&self) -> Blocks {
        let begun = self.latest_block.map_or(0, |(_, number)| number);
        let over = begun.saturating_sub(u32::from(self.ended() == Ended::Trial));
        let left = self.slots.chunk_by(|a, b| a.block == b.block).count();
        Blocks { over, all: over + left as u32 }
    }

    /// What the next trial's part is trained from, if it has a baseline.
    pub fn baseline(&self) -> Option<Option<f64>> {
        self.course()?.baseline
    }

    /// The trials that are left.
    pub fn remaining(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Answers [`Next::Baseline`].
    pub fn set_baseline(&mut self, bias_deg: Option<f64>) {
        if let Some(slot) = self.slots.last() {
            self.courses[slot.course].baseline = Some(bias_deg);
        }
    }

    /// Answers [`Next::Plan`]. Without `axes`, the angles are spread evenly, and likewise the
    /// lights of any scene without `scenes`.
    pub fn plan(&mut self, axes: Option<[Angle; PAIRS]>, scenes: Option<[Angle; PAIRS]>) {
        if let Some(slot) = self.slots.last() {
            let course = &mut self.courses[slot.course];
            let pairs = (course.part.shaded_trials() - course.shaded).div_ceil(2) as usize;
            course.queue = course.schedule.batch(course.shaded / BATCH, axes, scenes, pairs);
        }
    }

    /// Answers [`Next::Plan`] by ending the part, which is precise enough.
    pub fn converge(&mut self) -> Ended {
        let was_in_block = self.ended() == Ended::Trial;
        if let Some(&Slot { course, .. }) = self.slots.last() {
            self.slots.retain(|slot| slot.course != course);
        }
        match self.ended() {
            // The break has been had already.
            Ended::Block if !was_in_block => Ended::Trial,
            ended => ended,
        }
    }

    /// Moves past the trial that has been answered.
    pub fn advance(&mut self) -> Ended {
        let number = self.block();
        if let Some(slot) = self.slots.pop() {
            self.latest_block = Some((slot.block, number));
            self.courses[slot.course].advance(slot.kind);
        }
        self.ended()
    }

    fn ended(&self) -> Ended {
        match (self.slots.last(), self.latest_block) {
            (None, _) => Ended::Session,
            (Some(next), Some((latest, _))) if next.block != latest => Ended::Block,
            _ => Ended::Trial,
        }
    }

    fn course(&self) -> Option<&Course> {
        Some(&self.courses[self.slots.last()?.course])
    }
}

impl Course {
    fn new(index: usize, part: &Part, seed: u32, session: u32) -> Self {
        let schedule = Schedule::new(seed, session, index, &part.angles)
            .in_scene(part.stimulus.scene_lights());
        let (part, queue) = (part.clone(), Vec::new());
        let mut course =
            Self { index, part, schedule, shaded: 0, caught: 0, queue, baseline: None };
        course.refill();
        course
    }

    /// The kind of each trial in each block.
    fn blocks(&self) -> Vec<Vec<TrialKind>> {
        let block = |(index, shaded): (u32, u32)| {
            let mut kinds = vec![TrialKind::Shaded; shaded as usize];
            kinds.resize((shaded + self.part.catch_trials) as usize, TrialKind::Catch);
            self.schedule.scatter(index, &kinds)
        };
        (0..).zip(self.part.block_lengths()).map(block).collect()
    }

    fn present(&self, trial: Trial, kind: TrialKind, index: u32) -> Presentation {
        let feedback = self.part.feedback.as_ref().filter(|_| kind == TrialKind::Shaded);
        let light = feedback.map(|feedback| feedback.light(self.baseline.flatten()));
        Presentation {
            trial,
            kind,
            side_view: kind == TrialKind::Catch,
            part: self.index,
            blank_ms: self.schedule.blank_ms(index, self.part.pause_ms),
            feedback: light.and_then(|light| Feedback::shape(light, trial.angle())),
            feedback_ms: feedback.map_or(0, |feedback| feedback.duration_ms),
        }
    }

    fn advance(&mut self, kind: TrialKind) {
        if kind == TrialKind::Catch {
            self.caught += 1;
        } else {
            self.queue.pop();
            self.shaded += 1;
            self.refill();
        }
    }

    fn refill(&mut self) {
        if self.queue.is_empty() && self.part.adaptive.is_none() {
            self.queue = self.schedule.block(self.shaded / self.part.angles.count());
        }
    }
}

fn of(course: usize, kinds: &[TrialKind]) -> Vec<(usize, TrialKind)> {
    kinds.iter().map(|&kind| (course, kind)).collect()
}

/// As many blocks as the longest part has, each with an even share of every part's trials.
fn interleave(
    parts: Vec<Vec<Vec<TrialKind>>>,
    schedule: &Schedule,
) -> Vec<Vec<(usize, TrialKind)>> {
    let blocks = parts.iter().map(Vec::len).max().unwrap_or(0);
    let parts: Vec<Vec<TrialKind>> = parts.iter().map(|blocks| blocks.concat()).collect();
    let block = |block: usize| {
        let mut places = Vec::new();
        for (course, kinds) in parts.iter().enumerate() {
            let [from, to] = [block, block + 1].map(|edge| edge * kinds.len() / blocks);
            places.extend(of(course, &kinds[from..to]));
        }
        schedule.mix(block as u32, &places)
    };
    (0..blocks).map(block).collect()
}
