//! The form, the rehearsal that it asks for, and what has been found so far.
//!
//! Any change stops the work and takes it up again. What still applies is kept, so that choosing
//! another hypothesis costs no study that has been run.

use experiment::Study;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rehearsal::{Batch, Form, Goal, Length, Outlook, Rehearsal, Request, Rival, Scores, Term};
use web::dom;
use web::pool::{Task, WorkerPool};
use web::worker::WorkerError;

use super::requests::{Prepare, RunBatch};

/// Where this browser keeps the form of each study, followed by the study's name.
const STORED: &str = "lightprior.rehearsal.1.";

#[derive(Clone, Copy)]
pub struct Stage {
    pub study: Memo<Option<Study>>,
    pub form: RwSignal<Form>,
    pub pool: WorkerPool,
    request: Memo<Option<Result<Request, String>>>,
    /// The latest request that was prepared, and what came of it.
    prepared: RwSignal<Option<(Request, Rehearsal)>>,
    /// Every batch that has been run for it, and for its rivals and other lengths.
    done: RwSignal<Vec<(Batch, Scores)>>,
    failure: RwSignal<Option<String>>,
    pub was_cancelled: RwSignal<bool>,
    /// What there is to show for the form as it stands.
    pub found: Memo<Option<Found>>,
}

#[derive(Clone, PartialEq)]
pub struct Found {
    pub rehearsal: Rehearsal,
    pub outlook: Outlook,
    pub goal: Goal,
    /// The number that was typed, or else the fewest who reach the goal, if any do.
    pub people: Option<u32>,
    /// Whether all the studies of the goal's model have been run.
    pub is_settled: bool,
    /// Whether any rival has still to be run in full.
    pub awaits_rivals: bool,
    /// Those that have been run in full.
    pub rivals: Vec<(Rival, Outlook)>,
    pub lengths: Vec<(Length, Outlook)>,
}

impl Found {
    /// The size of study that the details are about.
    pub fn size(&self) -> u32 {
        self.people.unwrap_or(self.rehearsal.largest())
    }
}

impl Stage {
    pub fn new(open: Signal<Option<Study>>, is_shown: Signal<bool>) -> Self {
        // While the tab is hidden it does not follow each keystroke in Design.
        let study = Memo::new(move |before: Option<&Option<Study>>| match before {
            Some(before) if !is_shown.get() => before.clone(),
            _ => is_shown.get().then(|| open.get()).flatten(),
        });
        let (form, prepared, done) = Default::default();
        let request = Memo::new(move |_| Some(RwSignal::<Form>::get(&form).request(&study.get()?)));
        let stage = Self {
            study,
            form,
            pool: WorkerPool::new(web::lab::WORKER, web::lab::workers()),
            request,
            prepared,
            done,
            failure: RwSignal::default(),
            was_cancelled: RwSignal::default(),
            found: Memo::new(move |_| {
                let rehearsal = current(request, prepared)?;
                done.with(|done| Found::of(rehearsal, &form.read(), done).ok())
            }),
        };
        let name = Memo::new(move |_| study.read().as_ref().map(|study| study.id.clone()));
        Effect::new(move || {
            if let Some(name) = name.get() {
                form.set(stored(&name));
            }
        });
        Effect::new(move || {
            request.track();
            form.track();
            untrack(|| stage.start());
        });
        stage
    }

    /// Changes the form, and keeps it for this study's next visit.
    pub fn edit(self, change: impl FnOnce(&mut Form)) {
        self.form.update(change);
        if let Some(study) = self.study.get_untracked() {
            let json = self.form.with_untracked(|form| serde_json::json!(form).to_string());
            dom::store(&format!("{STORED}{}", study.id), &json);
        }
    }

    pub fn is_busy(self) -> bool {
        self.pool.progress.read().is_some()
    }

    /// Why there is nothing to show, or why the work has stopped.
    pub fn problem(self) -> Option<String> {
        let of_goal =
            || Found::of(current(self.request, self.prepared)?, &self.form.read(), &[]).err();
        self.request.get()?.err().or_else(of_goal).or_else(|| self.failure.get())
    }

    pub fn cancel(self) {
        self.pool.interrupt();
        self.was_cancelled.set(true);
    }

    /// Does whatever is still to be done for the form as it stands.
    pub fn start(self) {
        self.pool.interrupt();
        self.failure.set(None);
        self.was_cancelled.set(false);
        let Some(Ok(request)) = self.request.get_untracked() else { return };
        let task = self.pool.task();
        self.pool.warm();
        task.begin("Preparing", 0);
        spawn_local(async move {
            let outcome = self.work(task, request).await;
            if task.check().is_ok() {
                self.pool.progress.set(None);
                self.failure
                    .set(outcome.err().map(|error| format!("The rehearsal stopped: {error}.")));
            }
        });
    }

    /// The goal comes first, and last any slower models beside its own.
    async fn work(self, task: Task, request: Request) -> Result<(), WorkerError> {
        if untrack(|| current(self.request, self.prepared)).is_none() {
            let rehearsal = task.call(0, Prepare(request.clone())).await?;
            self.done.set(Vec::new());
            self.prepared.set(Some((request, rehearsal)));
        }
        let Some(Found { rehearsal, goal, .. }) = self.found.get_untracked() else { return Ok(()) };
        let (first, last) =
            rehearsal.batches().into_iter().partition(|batch| batch.tries(&goal.term));
        self.run(task, "Rehearsing", first).await?;

        let Some(size) = self.found.get_untracked().map(|found| found.size()) else {
            return Ok(());
        };
        let rivals = rehearsal.rivals(&goal.term, size).into_iter();
        self.run(
            task,
            "Trying the rivals",
            rivals.flat_map(|one| one.rehearsal.batches()).collect(),
        )
        .await?;
        let lengths = rehearsal.lengths(&goal.term).into_iter();
        self.run(
            task,
            "Trying other lengths",
            lengths.flat_map(|one| one.rehearsal.batches()).collect(),
        )
        .await?;
        self.run(task, "Rehearsing the other models", last).await
    }

    async fn run(
        self,
        task: Task,
        doing: &'static str,
        mut batches: Vec<Batch>,
    ) -> Result<(), WorkerError> {
        self.done.with_untracked(|done| {
            batches.retain(|batch| done.iter().all(|(run, _)| run != batch))
        });
        task.begin(doing, batches.len());
        let keep = |batch: &Batch, scores| self.done.write().push((batch.clone(), scores));
        task.for_each(&batches, |batch| RunBatch(batch.clone()), keep).await
    }
}

fn stored(name: &str) -> Form {
    let json = dom::stored(&format!("{STORED}{name}"));
    json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// The prepared rehearsal, unless the form has since asked for another.
fn current(
    request: Memo<Option<Result<Request, String>>>,
    prepared: RwSignal<Option<(Request, Rehearsal)>>,
) -> Option<Rehearsal> {
    let (asked, rehearsal) = prepared.get()?;
    (request.get()? == Ok(asked)).then_some(rehearsal)
}

impl Found {
    fn of(rehearsal: Rehearsal, form: &Form, done: &[(Batch, Scores)]) -> Result<Self, String> {
        let (goal, typed) = (form.goal(&rehearsal)?, form.recruit(&rehearsal)?);
        let done = Done { batches: done, term: &goal.term };
        let outlook = done.so_far(&rehearsal);
        let people = typed.or(goal.needed(&outlook));
        let is_settled = done.is_whole(&rehearsal, &outlook);
        let all_rivals = rehearsal.rivals(&goal.term, people.unwrap_or(rehearsal.largest()));
        let tried = |rival: &Rival| Some((rival.clone(), done.whole(&rival.rehearsal)?));
        let rivals = Vec::from_iter(all_rivals.iter().filter_map(tried));
        let awaits_rivals = rivals.len() < all_rivals.len();
        let tried = |length: &Length| Some((length.clone(), done.whole(&length.rehearsal)?));
        let lengths = rehearsal.lengths(&goal.term).iter().filter_map(tried).collect();
        Ok(Self { rehearsal, outlook, goal, people, is_settled, awaits_rivals, rivals, lengths })
    }
}

/// The batches that have been run, and the term that they are judged by.
struct Done<'a> {
    batches: &'a [(Batch, Scores)],
    term: &'a Term,
}

impl Done<'_> {
    fn so_far(&self, rehearsal: &Rehearsal) -> Outlook {
        let own = self.batches.iter().filter(|(batch, _)| batch.is_of(rehearsal));
        Outlook::of(rehearsal, &Vec::from_iter(own.map(|(_, scores)| scores.clone())))
    }

    fn is_whole(&self, rehearsal: &Rehearsal, outlook: &Outlook) -> bool {
        outlook.curve(self.term).is_some_and(|curve| curve.studies == rehearsal.studies)
    }

    fn whole(&self, rehearsal: &Rehearsal) -> Option<Outlook> {
        Some(self.so_far(rehearsal)).filter(|outlook| self.is_whole(rehearsal, outlook))
    }
}
