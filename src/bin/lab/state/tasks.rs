//! The one long task that may be under way.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web::dom;
use web::pool::Task;
use web::worker::WorkerError;

use super::Lab;

impl Lab {
    /// Brings the results up to date with the files and the choices.
    pub fn refresh(self) {
        self.start("Analysing", async move |task| self.bench.settle(task).await);
    }

    /// Runs a long task, in place of any that is under way.
    pub fn start(
        self,
        doing: &'static str,
        work: impl AsyncFnOnce(Task) -> Result<(), WorkerError> + 'static,
    ) {
        self.pool.interrupt();
        self.message.set(None);
        let task = self.pool.task();
        task.begin(doing, 0);
        spawn_local(async move {
            let outcome = work(task).await;
            if task.check().is_err() {
                return;
            }
            self.pool.interrupt();
            if let Err(cause) = outcome {
                let stale = " What is shown is from before that change.";
                let stale = if self.bench.is_settled() { "" } else { stale };
                self.message.set(Some(format!("That did not work: {cause}.{stale}")));
            }
        });
    }

    /// Stops the task, and goes back to what is shown. A new mapping is not lost unasked.
    pub fn cancel(self) {
        let shown = self.bench.shown.get_untracked();
        let is_applied =
            self.bench.choices.with_untracked(|own| own.mappings == shown.asked.mappings);
        if !is_applied && !dom::confirm("Stop reading, and lose the new mapping?") {
            return;
        }
        self.pool.interrupt();
        if self.bench.revert() {
            self.refresh();
        }
    }

    pub fn is_busy(self) -> bool {
        self.pool.progress.read().is_some()
    }
}
