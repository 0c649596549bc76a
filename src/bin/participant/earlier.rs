//! Finding this browser's earlier runs, where the link names nobody.

use std::rc::Rc;

use experiment::json::decimal;
use experiment::{
    Assignment, Claim, Identity, Invitation, Summary, TRIES, casual_scope, names_nobody,
};
use web::dom;
use web_sys::Element;

use crate::shelf::Shelf;
use crate::store::Store;
use crate::view::{self, CONTINUE, View};
use crate::{courier, inbox};

/// What starts the `data-action` of a run that is on offer. Its name follows.
const RESUME: &str = "resume";
const USE_CODE: &str = "use-code";

/// Shows the welcome page, which is in `index.html`, with the runs begun from it.
pub async fn welcome(page: &Element, store: Option<Store>) {
    view::find("main").prepend_with_node_1(page).ok();
    let (view, list) = (View::default(), view::find("#earlier"));
    for (name, preset) in TRIES {
        let runs = Shelf::new(store.clone(), casual_scope(preset)).summaries(&names_nobody).await;
        for run in runs.iter().filter(|run| run.has_answers()) {
            let title = view.text.get(&["unfinished.", name].concat()).to_owned();
            let item = list_item(&list, &title, &[&describe(&view, run)]);
            let link = dom::append(&item, "a", "button", view.text.get(way_in(run)));
            dom::set(&link, "href", &casual_link(name, run));
        }
    }
    view::name_screen("welcome");
}

/// The address of a run of the welcome page's design `name`.
pub fn casual_link(name: &str, run: &Summary) -> String {
    ["?try=", name, "&participant=", &run.participant].concat()
}

/// Finds out who is there.
pub async fn identify(view: &View, invitation: &Invitation, shelf: &Shelf) -> Assignment {
    let wanted = |name: &str| names_nobody(name) || invitation.participant.as_deref() == Some(name);
    let runs = shelf.summaries(&wanted).await;
    let found = match invitation.identify(&runs, js_sys::Date::now()) {
        Identity::Known(run) => Some(Assignment::to(&run.participant)),
        Identity::Ask(offered) => ask(view, invitation, &offered, &runs).await,
        Identity::New => None,
    };
    found.unwrap_or_else(|| invitation.newcomer(dom::random_bytes()))
}

/// Sends, in the background, whatever the people before `participant` could not.
pub fn forward_others(invitation: Invitation, shelf: Rc<Shelf>, participant: String) {
    wasm_bindgen_futures::spawn_local(async move {
        let others = shelf.summaries(&|name| names_nobody(name) && name != participant).await;
        courier::forward(&invitation, &shelf, &others, &false.into()).await;
    });
}

/// Whom the person says that they are, unless they are new.
async fn ask(
    view: &View,
    invitation: &Invitation,
    offered: &[&Summary],
    runs: &[Summary],
) -> Option<Assignment> {
    let main = view.screen("earlier-runs", "unfinished.title", &[]);
    if !offered.is_empty() {
        view.say(&main, "unfinished.body", &[]);
    }
    let list = dom::append(&main, "ul", "runs", "");
    for run in offered {
        let item = list_item(&list, "", &[&describe(view, run)]);
        view.button(&item, "", &[RESUME, " ", &run.run].concat(), way_in(run));
    }
    let code = invitation.takes_codes().then(|| {
        view.say(&main, "who.body", &[]);
        let row = dom::append(&main, "div", "inline", "");
        let code = view.line(&row, "who.code");
        dom::set(&code, "dir", "ltr");
        dom::set(&code, "data-enter", "");
        view.button(&row, "", USE_CODE, "unfinished.resume");
        code
    });
    let problem = view::alert(&main);
    view.go_on(&main, "unfinished.new");
    loop {
        let action = inbox::action().await;
        if let Some(run) = offered.iter().find(|run| action.ends_with(&run.run)) {
            return Some(Assignment::to(&run.participant));
        }
        // Someone who has typed a code is not new, whichever button they press.
        let typed = code.as_ref()?.value();
        if action == CONTINUE && typed.trim_ascii().is_empty() {
            return None;
        }
        let complaint = match invitation.claim(&typed, runs) {
            Claim::Granted(person) => return Some(person),
            Claim::NeedsSession(person) => {
                let session = ask_session(view, invitation.study.sessions).await;
                return Some(Assignment { session, ..person });
            }
            Claim::Mistyped => "who.mistyped",
            Claim::NotHere => "who.not_here",
        };
        problem.set_text_content(Some(view.text.get(complaint)));
    }
}

async fn ask_session(view: &View, sessions: u32) -> Option<u32> {
    let main = view.screen("which-session", "who.session_title", &[]);
    view.say(&main, "who.session_body", &[]);
    let session = view.field(&main, "who.session", "select");
    for number in (1..=sessions).map(|number| decimal(number.into())) {
        view::option(&session, &number, &number);
    }
    session.set_value("2");
    view.proceed(&main);
    inbox::action().await;
    session.value().parse().ok()
}

/// The key of the words on the button that opens `run`.
fn way_in(run: &Summary) -> &'static str {
    if run.next_session() > run.sessions { "unfinished.open" } else { "unfinished.resume" }
}

/// Appends a run to a list, and returns the item, which has room for a button.
pub fn list_item(list: &Element, title: &str, lines: &[&str]) -> Element {
    let item = dom::append(list, "li", "", "");
    let label = dom::append(&item, "span", "", "");
    dom::append(&label, "b", "", title);
    lines.iter().for_each(|line| drop(dom::append(&label, "span", "", line)));
    item
}

/// When `run` was last worked on, and how far it has got.
pub fn describe(view: &View, run: &Summary) -> String {
    let when = view.time(run.at_ms);
    let [trials, session, sessions] =
        [run.answers, run.session, run.sessions].map(|n| decimal(n.into()));
    let key = if run.sessions > 1 { "unfinished.session" } else { "unfinished.run" };
    let values =
        [("when", &*when), ("trials", &trials), ("session", &session), ("sessions", &sessions)];
    view.text.fill(key, &values)
}
