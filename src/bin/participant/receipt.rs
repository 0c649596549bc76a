//! What the last screens say of the data, and the ways off them.

use experiment::{Ending, Status, trial_file};
use web::dom;
use web_sys::Element;

use crate::visit::{HAND_OVER, Visit};
use crate::{address, jatos, view};

/// The `data-action` with which a participant says that they hold the trial file.
pub const SAVED: &str = "saved";

impl Visit {
    pub fn draw_receipt(&self, panel: &Element, ending: &Ending, status: Status, has_file: bool) {
        let (view, link) = (&self.view, &self.invitation);
        panel.set_text_content(None);
        dom::set(panel, "data-delivery", status.into());
        let kept_for_experimenter = link.study.in_person && !self.journal.is_failing();
        let message = match status {
            Status::Withdrawn => Some("delivery.withdrawn"),
            Status::Arrived if self.journal.run().outbox().is_queued() => Some("delivery.queued"),
            Status::Arrived => Some("delivery.done"),
            _ if kept_for_experimenter => Some("delivery.kept"),
            Status::ByHand if link.is_informal() => None,
            Status::ByHand => Some("delivery.download"),
            Status::Sending => Some("delivery.sending"),
            Status::Down => Some("delivery.retrying"),
        };
        message.map(|key| view.say(panel, key, &[("receipt", &ending.receipt)]));
        let credit = ending.credit(status, has_file || link.simulated || kept_for_experimenter);
        if let Some(code) = &credit.code {
            view.say(panel, "completion.code", &[("code", code)]).set_class_name("code");
        }
        if let Some(url) = &credit.url {
            self.offer_address(panel, "completion.return", url);
        }
    }

    /// A frame's sandbox can block a download without a sign, so the participant has to confirm it.
    pub fn offer_copy(&self, panel: &Element) {
        panel.set_text_content(None);
        let label = dom::append(panel, "label", "", self.view.text.get("download.framed"));
        let copy = dom::append(&label, "textarea", "copy", &trial_file::write(&self.journal.run()));
        dom::set(&copy, "readonly", "");
        dom::set(&copy, "dir", "ltr");
        self.view.button(panel, "", SAVED, "download.saved");
    }

    /// Appends the button that leaves for `url`, and the address itself.
    pub fn offer_address(&self, parent: &Element, key: &str, url: &str) {
        self.view.go_on(parent, key);
        self.view.name_address(parent, "completion.address", url);
    }

    /// Goes to the address on offer, or says how to get there by hand.
    pub async fn leave(&self, url: &str, completed: bool) {
        let advise =
            |key| view::find("#screen .lead-in").set_text_content(Some(self.view.text.get(key)));
        if self.invitation.rehearsal {
            return advise("preview.address");
        }
        jatos::end_and_wait(completed).await;
        if !address::leave(url) {
            advise("completion.blocked");
        }
    }

    /// Appends the way to a run for the next person, unless the link is one person's.
    pub fn offer_handover(&self, parent: &Element) {
        let link = &self.invitation;
        if link.study.in_person {
            self.view.button(parent, "", HAND_OVER, "desk.next");
        } else if link.participant.is_none()
            && !link.casual
            && !link.rehearsal
            && !jatos::is_present()
        {
            self.view.button(parent, "link", HAND_OVER, "someone_else");
        }
    }
}
