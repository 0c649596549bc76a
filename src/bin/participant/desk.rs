//! The experimenter's screens in a study that is run in person.

use std::cell::Cell;
use std::rc::Rc;

use experiment::json::decimal;
use experiment::{Admission, Assignment, Courier, Invitation, Run, Status, trial_file};
use js_sys::{Date, Promise};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{Element, HtmlInputElement};

use crate::inbox::{self, Signal};
use crate::store::{Key, Store};
use crate::view::{self, CONTINUE, View};
use crate::{courier, earlier, journal, results};

const LIST: &str = "list-runs";
const SAVE: &str = "download-runs";

#[wasm_bindgen]
extern "C" {
    /// `www/lazy.js` defines it.
    #[wasm_bindgen(js_name = keepOffline)]
    fn keep_offline(files: Vec<String>) -> Promise;
}

struct Desk<'a> {
    view: &'a View,
    invitation: &'a Invitation,
    store: Option<&'a Store>,
}

/// Has the experimenter say who is next. Meanwhile it sends what earlier participants could not.
pub async fn assign(view: &View, invitation: &Invitation, store: Option<&Store>) -> Assignment {
    let desk = Desk { view, invitation, store };
    view.notify(store.is_none().then_some("desk.storage_failed"));
    let stop = Rc::new(Cell::new(false));
    courier::forward(invitation, store, desk.runs().await.iter(), Rc::clone(&stop));
    loop {
        if let Some(assignment) = desk.next_participant().await {
            stop.set(true);
            return assignment;
        }
        if desk.is_experimenter().await {
            desk.list().await;
        }
    }
}

impl Desk<'_> {
    async fn runs(&self) -> Vec<Run> {
        journal::load_all(self.store, &self.invitation.scope, &|_| true).await
    }

    /// Who is next, or nothing if the experimenter asks for the list.
    async fn next_participant(&self) -> Option<Assignment> {
        let (view, link) = (self.view, self.invitation);
        let main = view.screen("desk", "desk.title", &[]);
        view.say(&main, "desk.body", &[]);
        let participant = self.line(&main, "desk.participant");
        participant.set_value(link.participant.as_deref().unwrap_or(""));
        let numbers: Vec<_> = (1..=link.study.sessions).map(|n| decimal(n.into())).collect();
        let named = link.session.map(|n| decimal(n.into()));
        let session = self.choice(&main, "desk.session", &numbers, named.as_ref());
        let condition =
            self.choice(&main, "desk.condition", &link.study.conditions, link.condition.as_ref());
        let problem = alert(&main);
        let actions = view.go_on(&main, "desk.start");
        dom::set(&actions, "data-enter", "");
        view.button(&actions, "link", LIST, "desk.list");
        self.offline_status(&main);
        loop {
            if inbox::action().await == LIST {
                return None;
            }
            let typed = Assignment {
                participant: participant.value(),
                session: session.as_ref().and_then(|field| field.value().parse().ok()),
                condition: condition
                    .as_ref()
                    .map(HtmlInputElement::value)
                    .filter(|c| !c.is_empty()),
            };
            match self.check(typed).await {
                Ok(Some(assignment)) => return Some(assignment),
                Ok(None) => problem.set_text_content(None),
                Err(reason) => problem.set_text_content(Some(&reason)),
            }
        }
    }

    /// The assignment, unless it is a mistake or the experimenter thinks again.
    async fn check(&self, typed: Assignment) -> Result<Option<Assignment>, String> {
        let (text, runs) = (&self.view.text, self.runs().await);
        let about = |key, run: &Run| {
            let progress = earlier::describe(self.view, run);
            text.fill(key, &[("participant", &run.header().participant), ("progress", &progress)])
        };
        match self.invitation.admit(typed, &runs) {
            Admission::Start(assignment, unused) => {
                if let Some((store, run)) = self.store.zip(unused) {
                    let key = Key::new(&self.invitation.scope, &assignment.participant);
                    let deleted = store.delete(&key, &run.header().run).await;
                    deleted.map_err(|_| text.get("desk.storage_failed"))?;
                }
                Ok(Some(assignment))
            }
            Admission::Resume(assignment, run) => {
                Ok(dom::confirm(&about("desk.same", run)).then_some(assignment))
            }
            Admission::Invalid => Err(text.get("desk.invalid").into()),
            Admission::Finished(run) => Err(about("desk.finished", run)),
            Admission::Refused(error) => Err(error.to_string()),
        }
    }

    /// Keeps a curious participant from the list. It asks for nothing that could be forgotten.
    async fn is_experimenter(&self) -> bool {
        let main = self.view.screen("desk-guard", "desk.guard", &[]);
        let name = self.line(&main, "desk.guard_name");
        let problem = alert(&main);
        self.view.button(&self.view.go_on(&main, "continue"), "", "back", "desk.back");
        while inbox::action().await == CONTINUE {
            if name.value().trim_ascii().eq_ignore_ascii_case(self.invitation.study.id.trim_ascii())
            {
                return true;
            }
            problem.set_text_content(Some(self.view.text.get("desk.guard_wrong")));
        }
        false
    }

    async fn list(&self) {
        let view = self.view;
        let main = view.screen("desk-runs", "desk.list", &[]);
        let list = dom::append(&main, "ul", "runs", "");
        let problem = alert(&main);
        let actions = dom::append(&main, "div", "actions", "");
        view.button(&actions, "primary", SAVE, "desk.save");
        view.button(&actions, "", CONTINUE, "desk.back");
        let mut runs = self.fill(&list).await;
        loop {
            match inbox::next().await {
                Signal::Action(action) if action == SAVE => {
                    let failed = self.save(&runs).await.is_none();
                    problem.set_text_content(failed.then(|| view.text.get("desk.save_failed")));
                }
                Signal::Action(_) => return,
                Signal::News => runs = self.fill(&list).await,
                _ => {}
            }
        }
    }

    /// Lists the runs that have answers, and returns them.
    async fn fill(&self, list: &Element) -> Vec<Run> {
        let (text, mut runs) = (&self.view.text, self.runs().await);
        runs.retain(|run| !run.answers().is_empty());
        list.set_text_content(None);
        for run in &runs {
            let item = dom::append(list, "li", "", "");
            let label = dom::append(&item, "span", "", "");
            dom::append(&label, "b", "", &run.header().participant);
            dom::append(&label, "span", "", &earlier::describe(self.view, run));
            let key = match Courier::new(self.invitation, run).status(run, Date::now()) {
                Status::ByHand => continue,
                Status::Arrived => "desk.sent",
                Status::Sending | Status::Down => "desk.unsent",
                Status::Withdrawn => "desk.withdrawn",
            };
            dom::append(&item, "span", "quiet", text.get(key));
        }
        if runs.is_empty() {
            dom::append(list, "li", "", text.get("desk.empty"));
        }
        runs
    }

    async fn save(&self, runs: &[Run]) -> Option<()> {
        let kept = || runs.iter().filter(|run| !run.outbox().is_withdrawn());
        let names = kept().map(trial_file::name).collect();
        let zip =
            results::load().await?.zip(names, kept().map(trial_file::write).collect()).ok()?;
        let name = trial_file::file_stem(&[&self.invitation.study.id, "runs"]) + ".zip";
        dom::download(&name, "application/zip", &zip);
        Some(())
    }

    /// Has the browser keep every file that the study needs, and says whether it has.
    fn offline_status(&self, parent: &Element) {
        let line = dom::append(parent, "p", "quiet", "");
        dom::set(&line, "role", "status");
        let files = experiment::link::ASSETS.map(String::from).into_iter();
        let kept = keep_offline(files.chain(self.invitation.file_url.clone()).collect());
        let text = self.view.text.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let state =
                if kept.await.is_ok_and(|kept| kept.is_truthy()) { "ready" } else { "unready" };
            dom::set(&line, "data-offline", state);
            line.set_text_content(Some(text.get(&["desk.", state].concat())));
        });
    }

    fn field(&self, parent: &Element, key: &str, tag: &str) -> Element {
        let field =
            dom::append(&dom::append(parent, "label", "", self.view.text.get(key)), tag, "", "");
        dom::set(&field, "name", key);
        field
    }

    /// A line of text, in which the browser suggests nothing that was typed before.
    fn line(&self, parent: &Element, key: &str) -> HtmlInputElement {
        let field = self.field(parent, key, "input");
        for aid in ["autocomplete", "autocapitalize", "autocorrect"] {
            dom::set(&field, aid, "off");
        }
        view::focus(&field);
        field.unchecked_into()
    }

    /// A `<select>`, which has the `value` of an input, if there is anything to choose.
    fn choice(
        &self,
        parent: &Element,
        key: &str,
        options: &[String],
        chosen: Option<&String>,
    ) -> Option<HtmlInputElement> {
        let select = (options.len() > 1).then(|| self.field(parent, key, "select"))?;
        let automatic = [("", self.view.text.get("desk.automatic"))];
        for (value, caption) in automatic.into_iter().chain(options.iter().map(|o| (&**o, &**o))) {
            dom::set(&dom::append(&select, "option", "", caption), "value", value);
        }
        let select: HtmlInputElement = select.unchecked_into();
        select.set_value(chosen.map_or("", String::as_str));
        Some(select)
    }
}

fn alert(parent: &Element) -> Element {
    let line = dom::append(parent, "p", "notice", "");
    dom::set(&line, "role", "alert");
    line
}
