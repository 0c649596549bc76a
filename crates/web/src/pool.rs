//! Workers that share out a task, and can be stopped at once.

use std::cell::Cell;
use std::collections::BTreeMap;

use futures::future::{LocalBoxFuture, try_join_all};
use leptos::prelude::*;

use crate::worker::{Request, Worker, WorkerError};

/// Some workers, each started when it is first needed.
#[derive(Clone, Copy)]
pub struct WorkerPool {
    binary: &'static str,
    size: usize,
    workers: StoredValue<Workers, LocalStorage>,
    /// How far the task under way has come, if it says.
    pub progress: RwSignal<Option<Progress>>,
}

#[derive(Default)]
struct Workers {
    by_lane: BTreeMap<usize, Worker>,
    cancellations: u32,
}

/// One stage of a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done.
    pub doing: &'static str,
    /// The steps taken.
    pub done: usize,
    /// The steps in all, or 0 if they are not counted.
    pub total: usize,
}

/// The use of a pool until it is next cancelled.
#[derive(Clone, Copy)]
pub struct Task {
    pool: WorkerPool,
    cancellations: u32,
}

impl WorkerPool {
    /// A pool that deals work to `size` copies of `binary`.
    pub fn new(binary: &'static str, size: usize) -> Self {
        let workers = StoredValue::new_local(Workers::default());
        Self { binary, size, workers, progress: RwSignal::default() }
    }

    /// Ends every worker, which also frees its memory.
    pub fn cancel(self) {
        self.workers.write_value().by_lane.clear();
        self.interrupt();
    }

    /// Ends the task under way. Workers that have nothing to do stay, ready for the next.
    pub fn interrupt(self) {
        self.workers.update_value(|workers| {
            workers.by_lane.retain(|_, worker| worker.is_idle());
            workers.cancellations += 1;
        });
        self.progress.set(None);
    }

    /// Starts the workers now, so that they have loaded when the first task comes.
    pub fn warm(self) {
        (0..self.size).for_each(|lane| self.task().with_worker(lane, |_| ()));
    }

    /// Begins a task.
    pub fn task(self) -> Task {
        Task { pool: self, cancellations: self.workers.read_value().cancellations }
    }
}

impl Task {
    /// Fails if the task has been cancelled.
    pub fn check(self) -> Result<(), WorkerError> {
        let now = self.pool.workers.try_with_value(|workers| workers.cancellations);
        if now == Some(self.cancellations) { Ok(()) } else { Err(WorkerError::Cancelled) }
    }

    /// Shows a new stage of `total` steps.
    pub fn begin(self, doing: &'static str, total: usize) {
        if self.check().is_ok() {
            self.pool.progress.set(Some(Progress { doing, done: 0, total }));
        }
    }

    /// Counts steps of that stage.
    pub fn advance(self, steps: usize) {
        self.pool.progress.try_update(|stage| stage.iter_mut().for_each(|at| at.done += steps));
    }

    fn with_worker<T>(self, lane: usize, ask: impl FnOnce(&Worker) -> T) -> T {
        let start = || Worker::start(self.pool.binary, move || self.advance(1));
        ask(self.pool.workers.write_value().by_lane.entry(lane).or_insert_with(start))
    }

    /// Asks the worker in `lane`.
    pub async fn call<R: Request>(self, lane: usize, request: R) -> Result<R::Reply, WorkerError> {
        Ok(self.call_each(lane, &[request]).await?.remove(0))
    }

    /// Asks the worker in `lane` several things in one message.
    pub async fn call_each<R: Request>(
        self,
        lane: usize,
        requests: &[R],
    ) -> Result<Vec<R::Reply>, WorkerError> {
        self.check()?;
        let replies = self.with_worker(lane, |worker| worker.call_each(requests)).await;
        self.check()?;
        if let Err(WorkerError::Stopped(_)) = replies {
            self.pool.workers.write_value().by_lane.remove(&lane);
        }
        replies
    }

    /// Deals a request for each of `items` to the workers in small batches, as one stage, and
    /// returns the replies in order.
    pub async fn map<T, R: Request>(
        self,
        doing: &'static str,
        items: &[T],
        request: impl Fn(&T) -> R,
    ) -> Result<Vec<R::Reply>, WorkerError> {
        self.begin(doing, items.len());
        let replies = Vec::from_iter(items.iter().map(|_| Cell::new(None)));
        let places = Vec::from_iter(items.iter().zip(&replies));
        self.for_each(&places, |(item, _)| request(item), |(_, own), reply| own.set(Some(reply)))
            .await?;
        Ok(replies.into_iter().filter_map(Cell::into_inner).collect())
    }

    /// Deals the same as steps of the present stage, and hands `take` each reply as it comes. What
    /// it has taken outlasts a cancellation.
    pub async fn for_each<T, R: Request>(
        self,
        items: &[T],
        request: impl Fn(&T) -> R,
        take: impl Fn(&T, R::Reply),
    ) -> Result<(), WorkerError> {
        let batches =
            Vec::from_iter(items.chunks((items.len() / (8 * self.pool.size)).clamp(1, 8)));
        let work = async |lane, place: usize| {
            let requests = Vec::from_iter(batches[place].iter().map(&request));
            let replies = self.call_each(lane, &requests).await?;
            batches[place].iter().zip(replies).for_each(|(item, reply)| take(item, reply));
            self.advance(requests.len());
            Ok(())
        };
        self.deal(batches.len(), &|lane, place| Box::pin(work(lane, place))).await
    }

    /// Hands `work` the places up to `batches`, each with the lane that is next free.
    async fn deal<'a>(
        self,
        batches: usize,
        work: &dyn Fn(usize, usize) -> LocalBoxFuture<'a, Result<(), WorkerError>>,
    ) -> Result<(), WorkerError> {
        let next = Cell::new(0);
        let serve = async |lane| {
            while next.get() < batches {
                work(lane, next.replace(next.get() + 1)).await?;
            }
            Ok(())
        };
        // Each worker has a second batch queued, so that it never waits for the page.
        let lanes = (0..self.pool.size).chain(0..self.pool.size);
        try_join_all(lanes.map(&serve)).await?;
        self.check()
    }
}
