//! The screen after a stop, a session or the whole study: the result, the receipt and the way on.

use std::cell::Cell;
use std::rc::Rc;

use experiment::json::decimal;
use experiment::{Ending, Event, Outlook, Status, Step, Summary, trial_file};
use web::{dom, primed};
use web_sys::Element;

use crate::inbox::{self, Signal};
use crate::receipt::SAVED;
use crate::results::{self, DRAW};
use crate::view::{self, CONTINUE, View};
use crate::visit::{DOWNLOAD, Exit, HAND_OVER, Visit};
use crate::{address, earlier, jatos, stickers};

const NEXT_SESSION: &str = "next-session";
const DELETE: &str = "delete";
/// The `data-action` with which a second student at one browser asks for their own class code.
const OWN_CODE: &str = "own-class-code";

impl Visit {
    pub async fn ending(&self, ending: Ending) -> Result<Event, Exit> {
        if dom::document().fullscreen_element().is_some() {
            dom::document().exit_fullscreen();
        }
        self.courier.hurry();
        let [receipt, copy] = self.draw_ending(&ending);
        if let (true, Some(event)) = (self.invitation.simulated, &ending.onward) {
            self.choice().await?;
            return Ok(event.clone());
        }
        let (mut shown, mut has_file) = (None, false);
        let result_pending = Rc::new(Cell::new(false));
        if ending.outlook == Outlook::Finished && self.invitation.study.show_result {
            self.start_result(&result_pending, false);
        }
        loop {
            let status = self.courier.status();
            if shown.replace((status, has_file)) != Some((status, has_file)) {
                self.draw_receipt(&receipt, &ending, status, has_file);
            }
            // After its end, JATOS would not serve the code that draws the result.
            if status == Status::Arrived && ending.onward.is_none() && !result_pending.get() {
                jatos::end(true);
            }
            let Signal::Action(action) = self.next_signal().await? else { continue };
            match (action.as_str(), &ending.earned.url, &ending.onward) {
                (DOWNLOAD, ..) if address::is_framed() => self.offer_copy(&copy),
                (DOWNLOAD | SAVED, ..) => has_file = true,
                (DRAW | OWN_CODE, ..) => self.start_result(&result_pending, action == OWN_CODE),
                (DELETE, ..) if self.may_delete(status) && self.journal.delete().await => {
                    address::remember(None);
                    return Err(Exit::Deleted);
                }
                (HAND_OVER, ..) if has_file || self.may_hand_over() => self.hand_over(),
                (CONTINUE, Some(url), _) => self.leave(url, true).await,
                (CONTINUE | NEXT_SESSION, _, Some(event)) => {
                    // Trials only hide this screen, and a result that is still to come would show it.
                    view::find("#screen .result").remove();
                    return Ok(event.clone());
                }
                _ => {}
            }
        }
    }

    /// Returns the places of the receipt and of a copy of the data.
    fn draw_ending(&self, ending: &Ending) -> [Element; 2] {
        let (view, link, outlook) = (&self.view, &self.invitation, ending.outlook);
        let main = self.draw_outlook(outlook);
        stickers::board(view, &main, &self.journal.run());
        // It has to be read before the button that leaves.
        if let (Outlook::Finished, Some(debrief)) = (outlook, &link.study.debrief) {
            dom::append(&main, "p", "debrief", debrief);
        }
        let receipt = dom::append(&main, "div", "panel", "");
        dom::set(&receipt, "role", "status");
        self.repeat_code(&main);
        let [actions, copy] =
            ["actions", "panel"].map(|class| dom::append(&main, "div", class, ""));
        let result = dom::append(&main, "div", "result", "");
        // In a study, getting the data out comes first. Elsewhere the picture leads.
        if link.is_informal() {
            main.insert_before(&result, Some(&actions)).ok();
        }
        match outlook {
            Outlook::Stopped => Some(("primary", CONTINUE, "continue")),
            Outlook::Open if ending.earned.url.is_some() => {
                Some(("", NEXT_SESSION, "session.start"))
            }
            Outlook::Open => Some(("", CONTINUE, "session.start")),
            _ => None,
        }
        .map(|(class, action, key)| view.button(&actions, class, action, key));
        if !link.study.in_person || self.journal.is_failing() {
            let by_hand = self.courier.status() == Status::ByHand && !link.is_informal();
            let class = if by_hand && outlook != Outlook::Stopped { "primary" } else { "" };
            view.button(&actions, class, DOWNLOAD, "download.trials");
        }
        if link.study.in_person {
            self.offer_handover(&actions);
            return [receipt, copy];
        }
        let footer = dom::append(&main, "div", "actions", "");
        if link.casual {
            if outlook != Outlook::Finished {
                view.button(&actions, "", DRAW, "stopped.result");
            }
            view.link_home(&footer);
        }
        view.button(&footer, "link", DELETE, "delete");
        self.offer_handover(&footer);
        [receipt, copy]
    }

    /// Starts the screen with what has happened, and how to go on.
    fn draw_outlook(&self, outlook: Outlook) -> Element {
        let (view, link, run) = (&self.view, &self.invitation, self.journal.run());
        let (name, title) = match outlook {
            Outlook::Stopped => ("stopped", "stopped.title"),
            Outlook::Withdrawn => ("withdrawn", "withdrawn.title"),
            Outlook::Finished if link.class.is_some() => ("analysing", "class.sending"),
            Outlook::Finished if link.study.show_result => ("analysing", "finished.title"),
            Outlook::Finished => ("finished", "finished.title"),
            _ => ("session-end", "session.title"),
        };
        let [session, sessions] = [run.session(), run.sessions()].map(|n| decimal(n.into()));
        let main = view.screen(name, title, &[("session", &session), ("sessions", &sessions)]);
        match outlook {
            Outlook::OpensAt(at_ms) => {
                view.say(&main, "session.wait", &[("when", &view.time(at_ms))])
            }
            _ if link.study.in_person => view.say(&main, "desk.hand_back", &[]),
            Outlook::Stopped | Outlook::Open if self.journal.is_failing() => {
                view.say(&main, "storage.stay", &[])
            }
            Outlook::Stopped => view.say(&main, "stopped.body", &[]),
            Outlook::Open => view.say(&main, "session.later", &[]),
            Outlook::OwnLink => view.say(&main, "session.own_link", &[]),
            Outlook::Passed => view.say(&main, "session.passed", &[]),
            Outlook::Finished | Outlook::Withdrawn => return main,
        };
        main
    }

    /// Draws the result in the background, so that a slow download holds up nobody's data or code.
    fn start_result(&self, pending: &Rc<Cell<bool>>, is_another_student: bool) {
        if pending.replace(true) {
            return;
        }
        let (view, journal) = (self.view.clone(), Rc::clone(&self.journal));
        let (link, pending) = (self.invitation.clone(), Rc::clone(pending));
        wasm_bindgen_futures::spawn_local(async move {
            let trials = trial_file::write(&journal.run());
            let may_repeat = link.casual && !is_another_student;
            let others = journal.shelf.summaries(&|_| may_repeat).await;
            let first = link.run_with_class_code(&journal.run(), &others);
            // A class counts each student once: by their first run that was finished.
            let has_code = journal.run().step() == Step::Finished && first.is_none();
            let secret = if has_code { journal.run().header().secret.clone() } else { "".into() };
            let class = link.class.as_deref().unwrap_or("");
            if results::draw(&view, &trials, &link.source, [class, &secret]).await {
                first.inspect(|first| point_to_class_code(&view, first));
                // A study's next participant at this computer has seen nothing.
                journal.note(Event::Primed);
                if link.is_informal() {
                    primed::mark();
                }
            }
            pending.set(false);
            inbox::post(Signal::News);
        });
    }

    fn may_delete(&self, status: Status) -> bool {
        let only_copy = self.invitation.has_only_copy(&self.journal.run(), status);
        let key = match status {
            Status::ByHand | Status::Arrived if only_copy => "delete.only_copy",
            _ if only_copy => "delete.undelivered",
            _ => "delete.confirm",
        };
        dom::confirm(self.view.text.get(key))
    }
}

/// Says, in place of a second code for the class, where the first one is.
fn point_to_class_code(view: &View, first: &Summary) {
    let fold = dom::append(&view::find("#screen .for-class"), "details", "", "");
    dom::append(&fold, "summary", "", view.text.get("class.ask"));
    view.say(&fold, "class.repeat", &[("when", &view.time(first.at_ms))]);
    let link = dom::append(
        &dom::append(&fold, "p", "", ""),
        "a",
        "button",
        view.text.get("class.repeat_open"),
    );
    dom::set(&link, "href", &earlier::casual_link("demo", first));
    view.button(&fold, "link", OWN_CODE, "class.repeat_other");
}
