//! The last screen of a page load that has let go of its run.

use web::dom;

use crate::view::{self, CONTINUE};
use crate::visit::{DOWNLOAD, Exit, Visit};
use crate::{inbox, jatos};

impl Visit {
    pub async fn farewell(&self, exit: Exit) {
        let (view, link) = (&self.view, &self.invitation);
        let name = match exit {
            Exit::Declined => "declined",
            Exit::Deleted => "deleted",
            Exit::Elsewhere => "elsewhere",
        };
        let others_stay = match (&exit, &self.journal.shelf.store) {
            (Exit::Deleted, Some(store)) => store.holds_any().await,
            _ => false,
        };
        let main = view.screen(name, &[name, ".title"].concat(), &[]);
        view.say(&main, &[name, ".body"].concat(), &[]);
        if others_stay {
            view.say(&main, "deleted.others", &[]);
        }
        let mut way_back = None;
        match exit {
            Exit::Elsewhere => {
                let actions = view.go_on(&main, "unfinished.resume");
                if self.journal.is_failing() {
                    view.button(&actions, "", DOWNLOAD, "download.trials");
                }
            }
            _ if link.casual => view.link_home(&main),
            Exit::Declined if !link.study.in_person => {
                jatos::end(false);
                way_back = link.way_back(&self.journal.run());
                way_back.iter().for_each(|url| self.offer_address(&main, "declined.return", url));
            }
            _ => self.offer_handover(&dom::append(&main, "div", "actions", "")),
        }
        loop {
            match (inbox::action().await.as_str(), &way_back) {
                (DOWNLOAD, _) => self.journal.download(),
                (CONTINUE, Some(url)) => self.leave(url, false).await,
                (CONTINUE, None) => view::reload(),
                _ => self.hand_over(),
            }
        }
    }
}
