//! One tab's work in the builder. Every change goes through here, so each is kept and can be undone.

use crate::draft::Draft;
use crate::shelf::{Found, Hold, Shelf, Storage};

/// How many steps can be undone.
const MOST_STEPS: usize = 200;
/// The most bytes that one key adds to a text or takes from it.
const KEYSTROKE_BYTES: usize = 4;

/// The open draft, its place on the shelf, and the steps that led to it.
#[derive(Debug)]
pub struct Editor<S> {
    shelf: Shelf<S>,
    draft: Draft,
    /// A draft has no place until it has been kept.
    hold: Option<Hold>,
    is_kept: bool,
    past: Vec<Step>,
    undone: Vec<Step>,
    /// The field that is being typed in. All that typing is one step.
    typing_in: Option<String>,
}

/// A state to go back to.
#[derive(Debug)]
struct Step {
    draft: Draft,
    /// Its place, if that is another.
    switch: Option<Switch>,
}

#[derive(Debug)]
struct Switch {
    hold: Option<Hold>,
    /// Whether the step made a draft, which undoing it takes off the shelf again.
    made_one: bool,
}

impl<S: Storage> Editor<S> {
    /// Goes on with a stored draft, or starts a new one.
    pub fn new(shelf: Shelf<S>, found: Option<Found>) -> Self {
        let (draft, hold) = found.map(|found| (found.draft, Some(found.hold))).unwrap_or_default();
        let (past, undone) = Default::default();
        Self { shelf, draft, hold, is_kept: true, past, undone, typing_in: None }
    }

    /// The open draft.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// Its key on the shelf, once it has been kept.
    pub fn key(&self) -> Option<&str> {
        self.hold.as_ref().map(|hold| hold.key.as_str())
    }

    /// Whether the browser took the latest change.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Gives a field the text that the user has typed, pasted or chosen.
    pub fn type_in(&mut self, key: &str, text: &str) {
        let is_keystroke = is_one_key_apart(self.draft.get(key), text);
        if is_keystroke && self.typing_in.as_deref() == Some(key) {
            self.draft.type_in(key, text);
            self.keep();
        } else if self.edit(|draft| draft.type_in(key, text)) {
            self.typing_in = Some(key.into());
        }
    }

    /// Makes any other change, as one step, and says whether it changed anything.
    pub fn edit(&mut self, change: impl FnOnce(&mut Draft)) -> bool {
        let mut changed = self.draft.clone();
        change(&mut changed);
        let is_other = changed != self.draft;
        if is_other {
            self.take(Step { draft: changed, switch: None });
        }
        is_other
    }

    /// Leaves the open draft on the shelf, and goes on with `draft` as a new one.
    pub fn start(&mut self, draft: Draft) {
        if draft != self.draft {
            self.take(Step { draft, switch: Some(Switch { hold: None, made_one: true }) });
        }
    }

    /// Leaves the open draft on the shelf, and goes on with another from there.
    pub fn resume(&mut self, Found { draft, hold }: Found) {
        self.take(Step { draft, switch: Some(Switch { hold: Some(hold), made_one: false }) });
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Takes back the last step.
    pub fn undo(&mut self) {
        let Some(step) = self.past.pop() else { return };
        if step.switch.as_ref().is_some_and(|switch| switch.made_one)
            && let Some(made) = self.hold.take().filter(|hold| self.shelf.is_intact(hold))
        {
            self.shelf.delete(&made.key);
        }
        let left = self.go_to(step);
        self.undone.push(left);
    }

    /// Takes the step that was last undone.
    pub fn redo(&mut self) {
        let Some(step) = self.undone.pop() else { return };
        let left = self.go_to(step);
        self.past.push(left);
    }

    /// Call this when another tab has changed the storage. If it wrote over this tab's draft, this
    /// tab's becomes a draft of its own at once. One that it deleted stays deleted until an edit.
    pub fn guard(&mut self) {
        let Some(lost) = self.hold.take_if(|hold| !self.shelf.is_intact(hold)) else { return };
        if self.shelf.0.get(&lost.key).is_some() {
            self.write();
        }
    }

    /// Notes that a long text may not have been kept, so that the next change writes them again.
    pub fn doubt_long_texts(&mut self) {
        self.hold.iter_mut().for_each(Hold::doubt_long_texts);
    }

    /// Writes the draft, as after each change. If another tab has changed the stored one meanwhile,
    /// this becomes a draft of its own.
    pub fn keep(&mut self) {
        self.hold.take_if(|hold| !self.shelf.is_intact(hold));
        if self.hold.is_none() && self.draft == Draft::default() {
            self.is_kept = true;
            return;
        }
        self.write();
        self.hold.iter().for_each(|hold| self.shelf.mark_latest(hold));
    }

    fn write(&mut self) {
        let written = self.shelf.write(&self.draft, self.hold.as_ref());
        self.is_kept = written.is_some();
        self.hold = written.or(self.hold.take());
    }

    fn take(&mut self, step: Step) {
        let left = self.go_to(step);
        self.undone.clear();
        self.past.push(left);
        if self.past.len() > MOST_STEPS {
            self.past.remove(0);
        }
    }

    /// Trades the present state for that of `step`, and returns the step that leads back.
    fn go_to(&mut self, mut step: Step) -> Step {
        std::mem::swap(&mut self.draft, &mut step.draft);
        if let Some(switch) = &mut step.switch {
            std::mem::swap(&mut self.hold, &mut switch.hold);
        }
        self.typing_in = None;
        self.keep();
        step
    }
}

/// Whether one text is the other with a letter put in. Typing over a selection, pasting and
/// choosing are not, so what they replace can be had back.
fn is_one_key_apart(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let same = short.bytes().zip(long.bytes()).take_while(|(a, b)| a == b).count();
    (1..=KEYSTROKE_BYTES).contains(&(long.len() - short.len()))
        && long.as_bytes().ends_with(&short.as_bytes()[same..])
}
