//! Messages that appear where the user is looking, and go when they are no longer true.
//!
//! They stand in one tray at the foot of the window, however far the page has scrolled. A state,
//! such as a lost connection, is told by [`warn_while`], and what came of an action by a [`Report`].

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use crate::dom;
use crate::server::{RequestError, until_reachable};

const TRAY_ID: &str = "messages";

/// Shows what `problem` says, for as long as it says anything and the calling view lives.
///
/// ```no_run
/// # use leptos::prelude::*;
/// let is_kept = RwSignal::new(true);
/// web::widgets::warn_while(move || (!is_kept.get()).then(|| "This draft is not kept.".into()));
/// ```
pub fn warn_while(problem: impl Fn() -> Option<String> + Send + Sync + 'static) {
    let problem = Memo::new(move |_| problem());
    show_while(Box::new(move || problem.get().map(|text| Message::new(text, Tone::Problem))));
}

/// What came of the user's latest action of one kind. Each report replaces the one before.
///
/// ```no_run
/// # use leptos::prelude::*;
/// let files = RwSignal::new(0);
/// let report = web::widgets::Report::about(move || files.get());
/// report.failed("There is nothing to export.");
/// files.set(1); // The message goes.
/// ```
#[derive(Clone, Copy)]
pub struct Report {
    latest: RwSignal<Option<Rc<Told>>, LocalStorage>,
    observe: StoredValue<Box<dyn Fn() -> StillHolds>, LocalStorage>,
}

/// Says whether a report's subject is as it was.
type StillHolds = Rc<dyn Fn() -> bool>;

struct Told {
    message: Message,
    still_holds: StillHolds,
}

#[derive(Clone)]
struct Message {
    text: String,
    tone: Tone,
    undo: Option<Rc<dyn Fn()>>,
}

#[derive(Clone, Copy)]
enum Tone {
    News,
    Problem,
}

impl Default for Report {
    /// A report that stays until it is replaced, cleared or dismissed.
    fn default() -> Self {
        Self::about(|| ())
    }
}

impl Report {
    /// A report that also goes once `subject` is other than it was when the report was made.
    pub fn about<T: PartialEq + 'static>(subject: impl Fn() -> T + 'static) -> Self {
        let subject = Rc::new(subject);
        Self::observing(Box::new(move || {
            let (subject, then) = (Rc::clone(&subject), untrack(&*subject));
            Rc::new(move || subject() == then)
        }))
    }

    fn observing(observe: Box<dyn Fn() -> StillHolds>) -> Self {
        let latest = RwSignal::new_local(None::<Rc<Told>>);
        Effect::new(move || {
            if latest.get().is_some_and(|told| !(told.still_holds)()) {
                latest.set(None);
            }
        });
        show_while(Box::new(move || latest.get().map(|told| told.message.clone())));
        Self { latest, observe: StoredValue::new_local(observe) }
    }

    /// Says that the action worked.
    pub fn done(self, text: impl Into<String>) {
        self.tell(Message::new(text.into(), Tone::News));
    }

    /// Says that it worked, beside a button that calls `undo`.
    pub fn undoable(self, text: impl Into<String>, undo: impl Fn() + 'static) {
        self.tell(Message { undo: Some(Rc::new(undo)), ..Message::new(text.into(), Tone::News) });
    }

    /// Says why it did not work.
    pub fn failed(self, text: impl Into<String>) {
        self.tell(Message::new(text.into(), Tone::Problem));
    }

    /// Says that a request failed, after a sentence such as "Nothing was added." If the server
    /// could not be reached, the message changes as soon as it can be.
    pub fn request_failed(self, consequence: &'static str, error: &RequestError) {
        let told = self.tell(Message::new(format!("{consequence} {error}"), Tone::Problem));
        let Some(told) = told.filter(|_| *error == RequestError::Unreachable) else { return };
        spawn_local(async move {
            until_reachable().await;
            let latest = self.latest.try_get_untracked().flatten();
            if latest.is_some_and(|latest| Rc::ptr_eq(&latest, &told)) {
                self.failed(format!("{consequence} The server is back, so try again."));
            }
        });
    }

    /// Takes the message away, as when the action is tried again.
    pub fn clear(self) {
        self.latest.try_set(None);
    }

    /// An action may end after its view has gone, and there is then nobody to tell.
    fn tell(self, message: Message) -> Option<Rc<Told>> {
        let still_holds = self.observe.try_with_value(|observe| observe())?;
        let told = Rc::new(Told { message, still_holds });
        self.latest.set(Some(Rc::clone(&told)));
        Some(told)
    }
}

impl Message {
    fn new(text: String, tone: Tone) -> Self {
        Self { text, tone, undo: None }
    }

    fn show(self) -> Element {
        let (class, role) = match self.tone {
            Tone::News => ("panel", "status"),
            Tone::Problem => ("notice", "alert"),
        };
        let shown = dom::append(&tray(), "div", class, "");
        dom::set(&dom::append(&shown, "p", "", &self.text), "role", role);
        if let Some(undo) = self.undo {
            dom::listen(&dom::append(&shown, "button", "link", "Undo"), "click", move |_| undo());
        }
        let (dismiss, dismissed) = (dom::append(&shown, "button", "dismiss", "×"), shown.clone());
        dom::set(&dismiss, "aria-label", "Dismiss");
        dom::listen(&dismiss, "click", move |_| dismissed.remove());
        shown
    }
}

fn show_while(message: Box<dyn Fn() -> Option<Message>>) {
    let shown = StoredValue::new_local(None::<Element>);
    let hide = move || _ = shown.try_with_value(|shown| shown.as_ref().map(Element::remove));
    Effect::new(move || {
        hide();
        shown.set_value(message().map(Message::show));
    });
    on_cleanup(hide);
}

fn tray() -> Element {
    let document = dom::document();
    document.get_element_by_id(TRAY_ID).unwrap_or_else(|| {
        let tray = dom::append(&document.body().expect("a page has a body"), "section", "", "");
        tray.set_id(TRAY_ID);
        dom::set(&tray, "aria-label", "Messages");
        dom::set(&tray, "aria-live", "polite");
        tray
    })
}
