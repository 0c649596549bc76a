//! What every view of the builder shares: this tab's draft, and the ways to change it.

use experiment::Study;
use hosting::{Draft, Editor, FieldProblem, Found, Shelf};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::dom;
use web::widgets::{Report, warn_while};

use super::storage::Browser;

/// Where a tab notes which draft is its own, so that a reload finds that one.
const TAB_KEY: &str = "lightprior.own-draft";
const NOT_KEPT: &str = "This browser is not keeping your draft. Save the study file before you \
                        leave, or delete other drafts to make room.";
const NOT_WHOLE: &str = "This browser no longer holds a picture or a long text of this draft. \
                         Choose it again, or open your saved study file.";

#[derive(Clone, Copy)]
pub struct Form {
    pub draft: Memo<Draft>,
    pub outcome: Memo<Result<Study, Vec<FieldProblem>>>,
    /// Whether the tab's draft has been read from storage.
    pub is_ready: RwSignal<bool>,
    /// What came of the latest action. It goes when the draft changes.
    pub report: Report,
    pub shelf: Shelf<Browser>,
    /// Read it freely, but change it through the methods here.
    pub editor: RwSignal<Editor<Browser>>,
}

impl Form {
    /// A tab has one open draft. It is read when a view first needs it, and outlives that view.
    pub fn of_this_tab() -> Self {
        thread_local! {
            static FORM: (Form, Owner) = {
                // Unlike a new owner, this one has no parent to be cleaned up with.
                let owner = Owner::default();
                (owner.with(|| untrack(Form::new)), owner)
            };
        }
        FORM.with(|(form, _)| *form)
    }

    fn new() -> Self {
        let shelf = Shelf(Browser::new());
        let editor = RwSignal::new(Editor::new(shelf, None));
        let draft = Memo::new(move |_| editor.read().draft().clone());
        let form = Self {
            draft,
            outcome: Memo::new(move |_| draft.with(Draft::study)),
            is_ready: RwSignal::new(false),
            report: Report::about(move || draft.get()),
            shelf,
            editor,
        };
        form.watch_storage();
        spawn_local(form.load());
        form
    }

    /// Takes up this tab's draft. A tab that knows of none gets the latest.
    async fn load(self) {
        self.shelf.0.connect().await;
        let key = dom::tab_stored(TAB_KEY).unwrap_or_else(|| self.shelf.latest());
        let found = self.shelf.read(&key).await;
        let is_whole = found.as_ref().is_none_or(Found::is_whole);
        self.editor.set(Editor::new(self.shelf, found));
        self.is_ready.set(true);
        if !is_whole {
            self.report.failed(NOT_WHOLE);
        }
    }

    fn watch_storage(self) {
        let Browser { writing, has_refused, .. } = self.shelf.0;
        let is_lost = move || has_refused.get() || !self.editor.read().is_kept();
        warn_while(move || is_lost().then(|| NOT_KEPT.into()));
        Effect::new(move || {
            if self.is_ready.get() {
                dom::tab_store(TAB_KEY, self.editor.read().key().unwrap_or(""));
            }
        });
        window_event_listener(ev::storage, move |_| self.editor.write().guard());
        window_event_listener_untyped("beforeunload", move |event| {
            if untrack(|| is_lost() || writing.get() > 0) {
                event.prevent_default();
            }
        });
    }

    /// Does something with the editor. A long text that was refused then gets another try.
    pub fn act(self, action: impl FnOnce(&mut Editor<Browser>)) {
        let retries = self.shelf.0.has_refused.get_untracked();
        let mut editor = self.editor.write();
        action(&mut editor);
        if retries {
            self.shelf.0.has_refused.set(false);
            editor.doubt_long_texts();
            editor.keep();
        }
    }

    /// Says what has just been done, and offers to undo it.
    pub fn offer_undo(self, done: String) {
        self.report.undoable(done, move || self.act(Editor::undo));
    }

    /// Goes on with `draft` as a new one. The draft that is left stays stored.
    pub fn start(self, draft: Draft, done: String) {
        if *self.draft.read_untracked() != draft {
            self.act(|editor| editor.start(draft));
            self.offer_undo(done);
        } else {
            self.report.done(done);
        }
    }

    /// Goes on with the stored draft at `key`.
    pub async fn resume(self, key: String, done: String) {
        let Some(found) = self.shelf.read(&key).await else {
            return self.report.failed("That draft has been deleted.");
        };
        let is_whole = found.is_whole();
        self.act(|editor| editor.resume(found));
        if is_whole { self.offer_undo(done) } else { self.report.failed(NOT_WHOLE) }
    }

    pub fn text(self, key: &str) -> String {
        self.draft.with(|draft| draft.get(key).into())
    }

    pub fn set(self, key: &str, text: &str) {
        self.act(|editor| editor.type_in(key, text));
    }

    /// Makes any other change to the draft, as one step to undo.
    pub fn edit(self, change: impl FnOnce(&mut Draft)) {
        self.act(|editor| _ = editor.edit(change));
    }

    pub fn study(self) -> Option<Study> {
        self.outcome.with(|outcome| outcome.as_ref().ok().cloned())
    }

    pub fn problems(self) -> Vec<FieldProblem> {
        self.outcome.with(|outcome| outcome.as_ref().err().cloned().unwrap_or_default())
    }
}

/// The address of a file of this site.
pub fn site_url(path: &str) -> String {
    let here = dom::window().location().href().unwrap_or_default();
    web_sys::Url::new_with_base(path, &here).map_or(here, |url| url.href())
}
