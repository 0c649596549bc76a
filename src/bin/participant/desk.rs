//! The experimenter's screens in a study that is run in person.

use std::cell::Cell;
use std::rc::Rc;

use experiment::json::decimal;
use experiment::{Admission, Assignment, Invitation, Summary};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web::dom;
use web_sys::{Element, HtmlInputElement};

use crate::module::Module;
use crate::shelf::Shelf;
use crate::view::{self, CONTINUE, View};
use crate::{courier, earlier, inbox};

const LIST: &str = "list-runs";

#[wasm_bindgen]
extern "C" {
    /// `www/lazy.js` defines it.
    #[wasm_bindgen(js_name = keepOffline)]
    fn keep_offline(files: Vec<String>) -> Promise;
}

pub struct Desk {
    pub view: View,
    pub invitation: Invitation,
    pub shelf: Rc<Shelf>,
    /// Whether the device has been handed to a participant.
    is_closed: Cell<bool>,
}

/// Has the experimenter say who is next. Meanwhile it sends what earlier participants could not.
pub async fn assign(view: &View, invitation: &Invitation, shelf: &Rc<Shelf>) -> Assignment {
    view.notify(shelf.store.is_none().then_some("desk.storage_failed"));
    // Fetched now, so that the runs can still be saved if the network goes.
    Module::Archive.preload();
    let (view, invitation, shelf) = (view.clone(), invitation.clone(), Rc::clone(shelf));
    let desk = Rc::new(Desk { view, invitation, shelf, is_closed: Cell::new(false) });
    let sender = Rc::clone(&desk);
    spawn_local(async move {
        sender.delete_erased().await;
        let runs = sender.runs().await;
        courier::forward(&sender.invitation, &sender.shelf, &runs, &sender.is_closed).await;
    });
    loop {
        if let Some(assignment) = desk.next_participant().await {
            desk.is_closed.set(true);
            return assignment;
        }
        if desk.is_experimenter().await {
            desk.roster().await;
        }
    }
}

impl Desk {
    /// Who is next, or nothing if the experimenter asks for the list.
    async fn next_participant(&self) -> Option<Assignment> {
        let (view, link, study) = (&self.view, &self.invitation, &self.invitation.study);
        let main = view.screen("desk", "desk.title", &[]);
        view.say(&main, "desk.body", &[]);
        let participant = view.line(&main, "desk.participant");
        participant.set_value(link.participant.as_deref().unwrap_or(""));
        view::focus(&participant);
        let numbers = |count: u32| (1..=count).map(|n| decimal(n.into())).collect::<Vec<_>>();
        let named = link.session.map(|n| decimal(n.into()));
        let session = self.menu(&main, "desk.session", &numbers(study.sessions), named.as_deref());
        let condition =
            self.menu(&main, "desk.condition", &study.conditions, link.condition.as_deref());
        let order = self.menu(&main, "desk.order", &numbers(study.design().orders()), link.order());
        let problem = view::alert(&main);
        let actions = view.go_on(&main, "desk.start");
        dom::set(&actions, "data-enter", "");
        view.button(&actions, "link", LIST, "desk.list");
        self.offline_status(&main);
        while inbox::action().await != LIST {
            let typed = Assignment {
                participant: participant.value(),
                session: chosen(&session).and_then(|number| number.parse().ok()),
                condition: chosen(&condition),
                order: chosen(&order).and_then(|number| number.parse().ok()),
            };
            match self.check(typed).await {
                Ok(Some(assignment)) => return Some(assignment),
                Ok(None) => problem.set_text_content(None),
                Err(reason) => problem.set_text_content(Some(&reason)),
            }
        }
        None
    }

    /// The assignment, unless it is a mistake or the experimenter thinks again.
    async fn check(&self, typed: Assignment) -> Result<Option<Assignment>, String> {
        let (text, runs) = (&self.view.text, self.runs_that_bear_on(&typed).await);
        match self.invitation.admit(typed, &runs) {
            Admission::Start(assignment, None) => Ok(Some(assignment)),
            Admission::Start(assignment, Some(unused)) => {
                let is_deleted = self.shelf.delete(&unused.participant, &unused.run).await;
                is_deleted.then_some(Some(assignment)).ok_or(text.get("desk.storage_failed").into())
            }
            Admission::Resume(assignment, run) => {
                if let Some(stored) = self.shelf.load(&run.participant).await? {
                    let link = self.invitation.assigned(&assignment);
                    link.opening(&stored.run).map_err(|error| error.to_string())?;
                }
                Ok(dom::confirm(&self.about("desk.same", run)).then_some(assignment))
            }
            Admission::Invalid => Err(text.get("desk.invalid").into()),
            Admission::NeedsGroup => Err(text.get("desk.needs_group").into()),
            Admission::Finished(run) => Err(self.about("desk.finished", run)),
        }
    }

    /// The runs under the identifier that was `typed`, and everybody's if there are groups to deal.
    async fn runs_that_bear_on(&self, typed: &Assignment) -> Vec<Summary> {
        let study = &self.invitation.study;
        let has_groups = study.conditions.len() > 1 || study.design().orders() > 1;
        let is_namesake = |name: &str| name.eq_ignore_ascii_case(typed.participant.trim_ascii());
        // An empty run is about to be replaced, so only its log is trusted to say that it is empty.
        for name in self.shelf.participants().await.iter().filter(|name| is_namesake(name)) {
            self.shelf.summarise(name).await;
        }
        self.shelf.summaries(&|name| has_groups || is_namesake(name)).await
    }

    /// The sentence with this `key`, about `run`.
    pub fn about(&self, key: &str, run: &Summary) -> String {
        let progress = earlier::describe(&self.view, run);
        self.view.text.fill(key, &[("participant", &run.participant), ("progress", &progress)])
    }

    /// Keeps a curious participant from the list. It asks for nothing that could be forgotten.
    async fn is_experimenter(&self) -> bool {
        let main = self.view.screen("desk-guard", "desk.guard", &[]);
        let name = self.view.line(&main, "desk.guard_name");
        view::focus(&name);
        let problem = view::alert(&main);
        self.view.button(&self.view.proceed(&main), "", "back", "desk.back");
        while inbox::action().await == CONTINUE {
            if name.value().trim_ascii().eq_ignore_ascii_case(self.invitation.study.id.trim_ascii())
            {
                return true;
            }
            problem.set_text_content(Some(self.view.text.get("desk.guard_wrong")));
        }
        false
    }

    /// Has the browser keep every file that the study needs, and says whether it has.
    fn offline_status(&self, parent: &Element) {
        let line = dom::append(parent, "p", "quiet", "");
        dom::set(&line, "role", "status");
        let files = experiment::link::ASSETS.map(String::from).into_iter();
        let kept = keep_offline(files.chain(self.invitation.file_url.clone()).collect());
        let text = self.view.text.clone();
        spawn_local(async move {
            let state =
                if kept.await.is_ok_and(|kept| kept.is_truthy()) { "ready" } else { "unready" };
            dom::set(&line, "data-offline", state);
            line.set_text_content(Some(text.get(&["desk.", state].concat())));
        });
    }

    /// A `<select>`, if there is anything to choose.
    fn menu(
        &self,
        parent: &Element,
        key: &str,
        options: &[String],
        chosen: Option<&str>,
    ) -> Option<HtmlInputElement> {
        let select = (options.len() > 1).then(|| self.view.field(parent, key, "select"))?;
        view::option(&select, "", self.view.text.get("desk.automatic"));
        options.iter().for_each(|option| view::option(&select, option, option));
        select.set_value(chosen.unwrap_or(""));
        Some(select)
    }
}

/// What is chosen in a menu, unless that is left to the page.
fn chosen(menu: &Option<HtmlInputElement>) -> Option<String> {
    menu.as_ref().map(HtmlInputElement::value).filter(|value| !value.is_empty())
}
