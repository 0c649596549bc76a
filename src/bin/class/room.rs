//! A class as the teacher's page has it, whether a server keeps it or this browser does.

use classroom::{Added, Pool, ResultCode};
use leptos::prelude::*;
use web::dom;
use web::server::Client;
use web::widgets::Report;

const CODES_KEY: &str = "lightprior.codes";
const SHOWN_KEY: &str = "lightprior.arrows";
const NOT_KEPT: &str = "This browser will not keep the codes. Download them before you leave.";

#[derive(Clone, Copy)]
pub struct Room {
    pub pool: RwSignal<Pool>,
    /// Whether the arrows are shown, by the keeper's account.
    kept_shown: RwSignal<bool>,
    /// The teacher's choice, until the keeper confirms it. Hiding must work while offline too.
    wanted_shown: RwSignal<Option<bool>>,
    /// Why the teacher's last action failed.
    pub report: Report,
    /// The server, and the class's place in its API.
    server: StoredValue<Option<(Client, String)>>,
}

impl Room {
    /// A live class. It is empty and hidden until the server has been heard.
    pub fn on_server(client: Client, path: String) -> Self {
        Self::new(Some((client, path)))
    }

    /// The pool that this browser keeps.
    pub fn in_browser() -> Self {
        let room = Self::new(None);
        let load = move || {
            room.pool.set(Pool::from_lines(&dom::stored(CODES_KEY).unwrap_or_default()));
            room.confirm_shown(dom::stored(SHOWN_KEY).as_deref() != Some("false"));
        };
        load();
        // A second window, on the projector, follows the one in which the teacher types.
        dom::listen(&dom::window(), "storage", move |_| load());
        room
    }

    fn new(server: Option<(Client, String)>) -> Self {
        let (pool, kept_shown, wanted_shown, report) = Default::default();
        Self { pool, kept_shown, wanted_shown, report, server: StoredValue::new(server) }
    }

    pub fn is_shown(self) -> bool {
        self.wanted_shown.get().unwrap_or(self.kept_shown.get())
    }

    /// Takes the keeper's word for whether the arrows are shown.
    pub fn confirm_shown(self, shown: bool) {
        self.kept_shown.set(shown);
        self.wanted_shown.update(|wanted| *wanted = wanted.filter(|&wanted| wanted != shown));
    }

    pub async fn show(self, shown: bool) {
        self.wanted_shown.set((shown != self.kept_shown.get_untracked()).then_some(shown));
        if self.is_live() {
            self.ask::<bool>("PUT", "shown", &shown, "Other windows have not been told.").await;
        } else {
            dom::store(SHOWN_KEY, &shown.to_string());
            self.confirm_shown(shown);
        }
    }

    /// Adds all of `codes` that are new, or none.
    pub async fn add(self, codes: Vec<ResultCode>) -> Option<Added> {
        if self.is_live() {
            return self.ask("POST", "codes", &codes, "Nothing was added.").await;
        }
        let added = self.change(|pool| pool.add(&codes));
        added.map_err(|full| self.report.failed(format!("Nothing was added: {full}."))).ok()
    }

    /// Takes a result out, and says whether it has.
    pub async fn remove(self, code: ResultCode) -> bool {
        if self.is_live() {
            let path = format!("codes/{code}");
            return self.ask::<()>("DELETE", &path, &(), "Nothing was removed.").await.is_some();
        }
        self.change(|pool| pool.0.retain(|&other| other != code));
        true
    }

    /// Changes the pool that this browser keeps.
    pub fn change<T>(self, edit: impl FnOnce(&mut Pool) -> T) -> T {
        let outcome = edit(&mut self.pool.write());
        match dom::store(CODES_KEY, &self.pool.read_untracked().to_lines()) {
            true => self.report.clear(),
            false => self.report.failed(NOT_KEPT),
        }
        outcome
    }

    /// Asks the server to change a live class. The change itself comes back with its next news.
    pub async fn ask<T: serde::de::DeserializeOwned>(
        self,
        method: &str,
        what: &str,
        body: &impl serde::Serialize,
        failure: &'static str,
    ) -> Option<T> {
        let (client, path) = self.server.get_value()?;
        let reply = client.send(method, &format!("{path}/{what}"), body).await;
        match &reply {
            Ok(_) => self.report.clear(),
            Err(error) => self.report.request_failed(failure, error),
        }
        reply.ok()
    }

    /// What tells this class from the others that a teacher may have.
    pub fn name(self) -> String {
        self.server.read_value().as_ref().map_or("codes".into(), |(_, path)| path.clone())
    }

    pub fn is_live(self) -> bool {
        self.server.read_value().is_some()
    }
}
