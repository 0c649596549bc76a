//! Which texts a study can show, so that nobody translates the others.

use super::checked::Study;
use super::delivery::Route;
use super::question::{Control, When};
use super::stimulus::Layout;
use super::text;
use crate::briefing::Briefing;

impl Study {
    /// The key of each text that a participant in this study may read, in the order of
    /// [`text::english`].
    pub fn text_keys(&self) -> impl Iterator<Item = &'static str> {
        text::english().map(|(key, _)| key).filter(|key| self.may_show(key))
    }

    fn may_show(&self, key: &str) -> bool {
        if let Some(shown) = self.may_show_in_task(key).or_else(|| self.may_show_at_end(key)) {
            return shown;
        }
        let asks = |when| self.questions.iter().any(|question| question.when() == when);
        let asks_number = || {
            let mut controls = self.questions.iter().map(|question| question.prompt(&self.text).1);
            controls.any(|control| matches!(control, Control::Number(_)))
        };
        let may_ask_consent = self.asks_consent() || self.may_send_by(Route::Server);
        match topic(key) {
            // The welcome page and its example have no study's words.
            ("home", _) | ("unfinished", "demo" | "full") => false,
            ("example", _) | ("plot", "simulated") | ("download", "example") => false,
            ("result", "simulated") | ("stopped", "result") => false,
            ("class", _) | ("result", "code" | "class_failed" | "learn") => false,
            // Only the experimenter reads these, in a preview.
            ("test_run" | "preview", _) => false,

            ("consent", "body") => may_ask_consent && self.consent.is_none(),
            ("consent", "download") => self.consent.is_some() && self.route() == Route::Download,
            ("consent", "server") => self.may_send_by(Route::Server),
            ("consent", "datapipe") => self.may_send_by(Route::DataPipe),
            ("consent", "jatos") => self.may_send_by(Route::Jatos),
            ("declined", "return") => self.decline_url.is_some() || !self.completion.is_empty(),
            ("consent" | "declined", _) => may_ask_consent,

            ("questions", "title") => asks(When::Before),
            ("questions", "after") => asks(When::After),
            ("questions", _) => !self.questions.is_empty(),
            (name @ ("age" | "handedness" | "reading_direction"), _) => {
                self.questions.iter().any(|question| question.name() == name)
            }
            ("number", _) => self.calibrate || asks_number(),
            ("calibrate", _) | ("paused", "zoomed") => self.calibrate,

            ("unfinished", "run") => self.sessions == 1,
            ("unfinished", "session") => self.sessions > 1,
            ("who", "session" | "session_title" | "session_body") => {
                self.sessions > 1 && !self.in_person
            }
            ("unfinished" | "who" | "code", _) => !self.in_person,
            ("desk", "withdrawn") => false,
            ("desk", _) => self.in_person,
            _ => true,
        }
    }

    /// The answer for a text of the instructions, the checks or the trials.
    fn may_show_in_task(&self, key: &str) -> Option<bool> {
        let parts = self.design().parts();
        let has = |layout| parts.iter().any(|part| part.stimulus.layout == layout);
        Some(match topic(key) {
            ("instructions", "title" | "length" | "layout") => true,
            ("instructions", "upright" | "upright_touch") => {
                parts.iter().any(|part| part.instructions.is_none())
            }
            ("instructions", "adult" | "read_aloud") | ("stickers", _) => self.children,
            ("instructions", _) => {
                parts.iter().any(|part| Briefing::of(self, &[part], true).has(key))
            }
            ("stimulus", "") => has(Layout::Four),
            ("stimulus", _) => has(Layout::One),
            ("feedback", _) => self.gives_feedback() || self.side_view_practice > 0,
            ("part", _) | ("result", "part" | "part_number") if parts.len() > 1 => {
                key == "part.title" || self.show_result
            }
            ("part", _) => false,
            ("baseline", _) if self.has_scene() => true,
            ("baseline", _) => {
                parts.iter().flat_map(|part| &part.feedback).any(|given| given.baseline.is_some())
            }
            ("screen_check", "title") => true,
            ("screen_check", _) => self.check_screen,
            ("key_check", _) => self.check_keys,
            ("ready", _) => self.practice_trials + self.side_view_practice > 0,
            _ => return None,
        })
    }

    /// The answer for a text of the last screens.
    fn may_show_at_end(&self, key: &str) -> Option<bool> {
        let sends = self.delivery.is_none() || self.route() != Route::Download;
        Some(match topic(key) {
            ("session", "wait") => self.sessions > 1 && self.hours_between_sessions > 0.0,
            ("session", _) => self.sessions > 1,
            ("delivery", "download") => self.route() == Route::Download,
            ("delivery", "kept") => self.in_person,
            ("delivery", "queued") => self.may_send_by(Route::DataPipe),
            ("delivery", "withdrawn") | ("withdrawn", _) => self.may_send_by(Route::Server),
            ("delivery", _) => sends,
            ("completion", "code" | "return") => !self.completion.is_empty(),
            ("completion", _) => !self.completion.is_empty() || self.decline_url.is_some(),
            ("delete" | "deleted", "" | "confirm" | "undelivered" | "only_copy") => !self.in_person,
            ("deleted", "title" | "body" | "others") | ("someone_else", "") => !self.in_person,
            ("result", "part" | "part_number") => {
                self.show_result && self.sessions > 1 && self.conditions.len() > 1
            }
            ("result" | "plot", "simulated" | "code" | "class_failed" | "learn") => return None,
            ("weight", _) | ("plot", "scene" | "assumed") => self.show_result && self.has_scene(),
            ("result" | "plot" | "stats", _) | ("download", "fit" | "svg" | "png") => {
                self.show_result
            }
            _ => return None,
        })
    }

    /// A study that names no route sends to the server that hosts it, if one does.
    fn may_send_by(&self, route: Route) -> bool {
        self.delivery.as_ref().map_or(Route::Server, |delivery| delivery.to) == route
    }
}

/// The two halves of a key, such as `consent` and `title`. The second may be empty.
fn topic(key: &str) -> (&str, &str) {
    key.split_once('.').unwrap_or((key, ""))
}
