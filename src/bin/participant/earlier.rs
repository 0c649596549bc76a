//! Finding this browser's earlier runs, where the link names nobody.

use experiment::json::decimal;
use experiment::{
    Assignment, Identity, Invitation, Run, Step, TRIES, casual_scope, latest_answer, names_nobody,
};
use web::dom;
use web_sys::Element;

use crate::store::Store;
use crate::view::{self, CONTINUE, View};
use crate::{courier, inbox, journal};

/// Shows the welcome page, which is in `index.html`, with the runs begun from it.
pub async fn welcome(page: &Element, store: Option<&Store>) {
    view::find("main").prepend_with_node_1(page).ok();
    let (view, list) = (View::default(), view::find("#earlier"));
    for (name, preset) in TRIES {
        let runs = journal::load_all(store, &casual_scope(preset), &names_nobody).await;
        for run in runs.iter().filter(|run| !run.answers().is_empty()) {
            let item = dom::append(&list, "li", "", "");
            let label = dom::append(&item, "span", "", "");
            dom::append(&label, "b", "", view.text.get(&["unfinished.", name].concat()));
            dom::append(&label, "span", "", &describe(&view, run));
            let action = if run.step() == Step::Finished { "open" } else { "resume" };
            let action = ["unfinished.", action].concat();
            let link = ["?try=", name, "&participant=", &run.header().participant].concat();
            dom::set(&dom::append(&item, "a", "button", view.text.get(&action)), "href", &link);
        }
    }
    view::name_screen("welcome");
}

/// Finds out who is there.
pub async fn identify(view: &View, invitation: &Invitation, store: Option<&Store>) -> Assignment {
    let wanted = |name: &str| names_nobody(name) || invitation.participant.as_deref() == Some(name);
    let runs = journal::load_all(store, &invitation.scope, &wanted).await;
    match invitation.identify(&runs) {
        Identity::Known(run) => Assignment::to(&run.header().participant),
        Identity::Perhaps(run) if is_theirs(view, run).await => {
            Assignment::to(&run.header().participant)
        }
        _ => invitation.newcomer(dom::random_bytes()),
    }
}

/// Sends whatever the people before `participant` could not.
pub async fn forward_others(invitation: &Invitation, store: Option<&Store>, participant: &str) {
    let runs = journal::load_all(store, &invitation.scope, &names_nobody).await;
    let others = runs.iter().filter(|run| run.header().participant != participant);
    courier::forward(invitation, store, others, Default::default());
}

async fn is_theirs(view: &View, run: &Run) -> bool {
    let main = view.screen("earlier-runs", "unfinished.title", &[]);
    view.say(&main, "unfinished.body", &[]);
    let item = dom::append(&dom::append(&main, "ul", "runs", ""), "li", "", "");
    dom::append(&item, "span", "", &describe(view, run));
    view.button(&item, "", "resume", "unfinished.resume");
    view.go_on(&main, "unfinished.new");
    inbox::action().await != CONTINUE
}

/// When `run` was last worked on, and how far it has got.
pub fn describe(view: &View, run: &Run) -> String {
    let Some(latest) = latest_answer(run) else { return String::new() };
    let when = view::local_time(latest.at_ms);
    let trials = decimal(run.answers_in(latest.session).len() as f64);
    let [session, sessions] = [latest.session, run.sessions()].map(|n| decimal(n.into()));
    let key = if run.sessions() > 1 { "unfinished.session" } else { "unfinished.run" };
    let values =
        [("when", &*when), ("trials", &trials), ("session", &session), ("sessions", &sessions)];
    view.text.fill(key, &values)
}
