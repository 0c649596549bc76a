//! Workers that share out a job, and can be stopped at once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use futures::future::try_join_all;
use leptos::prelude::*;
use lightprior::analysis::job::{Job, Outcome};
use lightprior::web::lab_protocol::{Reply, Request};
use lightprior::web::worker::Worker;

/// Why work ended without a result.
pub enum Stop {
    Cancelled,
    Failed(String),
}

impl Stop {
    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    /// A reply that does not answer the request.
    pub fn unexpected(reply: Reply) -> Self {
        match reply {
            Reply::Failed(cause) => Self::Failed(cause),
            _ => Self::failed("the page and its worker disagree; reload the page"),
        }
    }
}

/// Some workers, each started when it is first needed.
#[derive(Clone, Copy)]
pub struct Pool {
    size: usize,
    crew: StoredValue<Crew, LocalStorage>,
}

#[derive(Default)]
struct Crew {
    workers: BTreeMap<usize, Worker<Request, Reply>>,
    cancellations: u32,
}

/// The use of a pool until it is next cancelled.
#[derive(Clone, Copy)]
pub struct Shift {
    pool: Pool,
    cancellations: u32,
}

impl Pool {
    pub fn new(size: usize) -> Self {
        Self { size, crew: StoredValue::new_local(Crew::default()) }
    }

    /// Ends every worker, which also frees its memory.
    pub fn cancel(self) {
        self.crew.update_value(|crew| {
            crew.workers.clear();
            crew.cancellations += 1;
        });
    }

    pub fn shift(self) -> Shift {
        Shift { pool: self, cancellations: self.crew.read_value().cancellations }
    }
}

impl Shift {
    pub fn check(self) -> Result<(), Stop> {
        let now = self.pool.crew.try_with_value(|crew| crew.cancellations);
        if now == Some(self.cancellations) { Ok(()) } else { Err(Stop::Cancelled) }
    }

    /// Asks the worker in `lane`.
    pub async fn call(self, lane: usize, request: Request) -> Result<Reply, Stop> {
        self.check()?;
        let start = || Worker::start("lab_worker");
        let reply =
            self.pool.crew.write_value().workers.entry(lane).or_insert_with(start).call(&request);
        let reply = reply.await;
        self.check()?;
        reply.map_err(|error| {
            self.pool.crew.write_value().workers.remove(&lane);
            Stop::failed(error)
        })
    }

    /// The job's outcome, unless it was cancelled.
    pub async fn run(self, lane: usize, job: Job) -> Option<Outcome> {
        let outcome = self.call(lane, Request::Job(job)).await.and_then(|reply| match reply {
            Reply::Outcome(outcome) => Ok(outcome),
            other => Err(Stop::unexpected(other)),
        });
        match outcome {
            Ok(outcome) => Some(outcome),
            Err(Stop::Failed(cause)) => Some(Outcome::Refused(cause)),
            Err(Stop::Cancelled) => None,
        }
    }

    /// Deals `items` to the workers in small batches, and returns the results in order.
    pub async fn map<T, U>(
        self,
        items: &[T],
        request: impl Fn(&[T]) -> Request,
        results: impl Fn(Reply) -> Result<Vec<U>, Stop>,
        progress: impl Fn(usize),
    ) -> Result<Vec<U>, Stop> {
        let batch = (items.len() / (8 * self.pool.size)).clamp(1, 8);
        let waiting = RefCell::new(items.chunks(batch).enumerate());
        let next = || waiting.borrow_mut().next();
        let work = async |lane| {
            let mut done = Vec::new();
            while let Some((place, items)) = next() {
                done.push((place, results(self.call(lane, request(items)).await?)?));
                progress(items.len());
            }
            Ok(done)
        };
        // Each worker has a second batch queued, so that it never waits for the page.
        let lanes = (0..self.pool.size).chain(0..self.pool.size);
        let done: BTreeMap<_, _> =
            try_join_all(lanes.map(&work)).await?.into_iter().flatten().collect();
        Ok(done.into_values().flatten().collect())
    }
}
