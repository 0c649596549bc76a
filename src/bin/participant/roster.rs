//! The experimenter's list of the runs on a device: who has finished, the zip, and deleting.

use experiment::json::decimal;
use experiment::{Status, Summary, trial_file};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::Element;

use crate::desk::Desk;
use crate::inbox::{self, Signal};
use crate::module::Module;
use crate::shelf::Stored;
use crate::view::{self, CONTINUE};
use crate::{courier, earlier};

const SAVE: &str = "download-runs";
/// What starts the `data-action` that deletes a run. Its name follows.
const DELETE: &str = "delete-run ";
/// How long to wait for the server's word on erasures. The zip waits too.
const ERASURES_MS: f64 = 1_500.0;

#[wasm_bindgen]
extern "C" {
    /// The exports of `src/bin/archive.rs`, where they are documented.
    type ArchiveModule;
    type Archive;

    #[wasm_bindgen(method, catch)]
    fn archive(this: &ArchiveModule) -> Result<Archive, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn add(this: &Archive, name: &str, file: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch)]
    fn save(this: &Archive, name: &str) -> Result<(), JsValue>;
}

impl Desk {
    pub async fn roster(&self) {
        let view = &self.view;
        let main = view.screen("desk-runs", "desk.list", &[]);
        let tally = dom::append(&main, "p", "", "");
        let actions = dom::append(&main, "div", "actions", "");
        view.button(&actions, "primary", SAVE, "desk.save");
        view.button(&actions, "", CONTINUE, "desk.back");
        let problem = view::alert(&main);
        let list = dom::append(&main, "ul", "runs", "");
        let mut listed = None;
        loop {
            let runs = self.runs().await;
            if listed.as_ref() != Some(&runs) {
                self.fill(&list, &tally, &runs);
            }
            let runs = listed.insert(runs);
            let Signal::Action(action) = next_action_or_news().await else { continue };
            let outcome =
                match runs.iter().find(|run| action.strip_prefix(DELETE) == Some(&run.run)) {
                    Some(run) => self.delete(run).await,
                    None if action == SAVE => self.save().await,
                    None if action == CONTINUE => return,
                    None => Ok(()),
                };
            problem.set_text_content(outcome.err().as_deref());
        }
    }

    /// The runs that have answers. Those that the server has refused as erased are deleted first.
    pub async fn runs(&self) -> Vec<Summary> {
        let mut runs = self.shelf.summaries(&|_| true).await;
        for run in runs.iter().filter(|run| run.is_withdrawn) {
            self.follow_erasure(run).await;
        }
        runs.retain(|run| run.has_answers() && !run.is_withdrawn);
        runs
    }

    /// Deletes the runs that the researcher has erased on the server, if that can be reached.
    pub async fn delete_erased(&self) {
        let runs = self.runs().await;
        let Some(question) = self.invitation.ask_about_erasures(&runs) else { return };
        let Some(reply) = courier::carry(question, ERASURES_MS).await else { return };
        let erased = reply.erased_runs();
        for run in runs.iter().filter(|run| erased.contains(&run.run)) {
            self.follow_erasure(run).await;
            inbox::post(Signal::News);
        }
    }

    async fn follow_erasure(&self, run: &Summary) {
        if self.shelf.delete(&run.participant, &run.run).await {
            self.view.notify(Some("desk.erased"));
        }
    }

    fn fill(&self, list: &Element, tally: &Element, runs: &[Summary]) {
        let (view, text) = (&self.view, &self.view.text);
        let finished = runs.iter().filter(|run| self.has_finished(run)).count();
        let [finished, people] = [finished, runs.len()].map(|count| decimal(count as f64));
        let key = if runs.is_empty() { "desk.empty" } else { "desk.tally" };
        tally.set_text_content(Some(
            &text.fill(key, &[("finished", &finished), ("people", &people)]),
        ));
        list.set_text_content(None);
        for run in runs {
            let lines = [&*self.standing(run), &earlier::describe(view, run)];
            let item = earlier::list_item(list, &run.participant, &lines);
            view.button(&item, "link", &[DELETE, &run.run].concat(), "desk.delete");
        }
    }

    fn has_finished(&self, run: &Summary) -> bool {
        run.next_session() > run.sessions.max(self.invitation.study.sessions)
    }

    /// Such as "Finished · Sent · tilted · Order 2".
    fn standing(&self, run: &Summary) -> String {
        let text = &self.view.text;
        let progress = if self.has_finished(run) {
            "desk.done"
        } else if run.completed.contains(&run.session) {
            "desk.between"
        } else {
            "desk.not_done"
        };
        let mut words = vec![text.fill(progress, &[("session", &decimal(run.session.into()))])];
        match self.invitation.status_of(run) {
            Status::ByHand | Status::Withdrawn => {}
            Status::Arrived => words.push(text.get("desk.sent").into()),
            Status::Sending | Status::Down => words.push(text.get("desk.unsent").into()),
        }
        if !run.condition.is_empty() {
            words.push(run.condition.clone());
        }
        if self.invitation.study.design().orders() > 1 {
            words.push([text.get("desk.order"), " ", &decimal(run.order.into())].concat());
        }
        words.join(" · ")
    }

    async fn delete(&self, run: &Summary) -> Result<(), String> {
        let is_meant = dom::confirm(&self.about("desk.delete_confirm", run));
        if is_meant && !self.shelf.delete(&run.participant, &run.run).await {
            return Err(self.view.text.get("desk.delete_failed").into());
        }
        Ok(())
    }

    /// Offers the zip of every run, of which only one is in memory at a time.
    async fn save(&self) -> Result<(), String> {
        let text = &self.view.text;
        let failed = || text.get("desk.save_failed").to_owned();
        self.delete_erased().await;
        let module: ArchiveModule =
            Module::Archive.load().await.ok_or_else(failed)?.unchecked_into();
        let archive = module.archive().map_err(|_| failed())?;
        let mut unreadable = Vec::new();
        for participant in self.shelf.participants().await {
            match self.shelf.load(&participant).await {
                Ok(Some(Stored { run, .. }))
                    if !run.answers().is_empty() && !run.outbox().is_withdrawn() =>
                {
                    let (name, file) = (trial_file::name(&run), trial_file::write(&run));
                    archive.add(&name, &file).map_err(|_| failed())?;
                }
                Ok(_) => {}
                Err(_) => unreadable.push(participant),
            }
        }
        let name = trial_file::file_stem(&[&self.invitation.study.id, "runs"]) + ".zip";
        archive.save(&name).map_err(|_| failed())?;
        if unreadable.is_empty() {
            return Ok(());
        }
        Err(text.fill("desk.unreadable", &[("participants", &unreadable.join(", "))]))
    }
}

async fn next_action_or_news() -> Signal {
    loop {
        if let signal @ (Signal::Action(_) | Signal::News) = inbox::next().await {
            return signal;
        }
    }
}
