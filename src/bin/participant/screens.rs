//! The screens before and between trials that ask only for a choice.

use experiment::json::decimal;
use experiment::{Courier, Event, Route, Step};
use web::dom;
use web_sys::Element;

use crate::view::{self, CONTINUE};
use crate::visit::{DOWNLOAD, Exit, HAND_OVER, Visit};
use crate::{results, stage, stickers};

/// A longer response time is a pause, and says nothing of a person's pace.
const LONGEST_TYPICAL_RT_MS: f64 = 5_000.0;

impl Visit {
    pub async fn consent(&self) -> Result<Event, Exit> {
        let (view, study) = (&self.view, &self.invitation.study);
        let main = view.screen("consent", "consent.title", &[]);
        dom::append(
            &main,
            "p",
            "",
            study.consent.as_deref().unwrap_or(view.text.get("consent.body")),
        );
        let panel = dom::append(&main, "div", "panel", "");
        view.say(&panel, "consent.recorded", &[]);
        let here = dom::window().location().host().unwrap_or_default();
        let (destination, host) = match study.route() {
            Route::Download => ("consent.download", ""),
            Route::Server => ("consent.server", here.as_str()),
            Route::DataPipe => ("consent.datapipe", Courier::DATAPIPE_HOST),
            Route::Jatos => ("consent.jatos", here.as_str()),
        };
        view.name_address(&panel, destination, host);
        view.button(&view.go_on(&main, "consent.agree"), "", "decline", "consent.decline");
        if self.choice().await? == CONTINUE { Ok(Event::Continued) } else { Err(Exit::Declined) }
    }

    pub async fn instructions(&self) -> Result<Event, Exit> {
        let view = &self.view;
        let main = view.screen("instructions", "instructions.title", &[]);
        self.explain_task(&main);
        let (trials, minutes) = {
            let run = self.journal.run();
            (run.trials_left(), run.minutes_left(None))
        };
        let (trials, minutes) = (decimal(trials.into()), decimal(minutes.into()));
        if self.journal.run().study().children {
            view.say(&main, "instructions.adult", &[]);
        }
        view.say(&main, "instructions.length", &[("trials", &trials), ("minutes", &minutes)]);
        if let Some(class) = &self.invitation.class {
            crate::class::warn(&main, class, &view.text);
            view.say(&main, "instructions.class", &[]);
        }
        view.say(&main, "instructions.layout", &[]).set_class_name("quiet keyboard");
        self.offer_desk(&view.proceed(&main));
        self.choice().await?;
        Ok(Event::Continued)
    }

    /// Tells someone whom no link names how to get back to their run.
    pub async fn personal_code(&self, code: &str) -> Result<Event, Exit> {
        let view = &self.view;
        let main = view.screen("personal-code", "code.title", &[]);
        dom::set(&dom::append(&main, "p", "large-code", code), "data-personal-code", code);
        view.say(&main, "code.body", &[]);
        let remember = view.field(&dom::append(&main, "div", "tick", ""), "code.remember", "input");
        remember.set_type("checkbox");
        view.proceed(&main);
        self.choice().await?;
        Ok(if remember.checked() { Event::Remembered } else { Event::ToldCode })
    }

    /// Appends the personal code, if the participant has one.
    pub fn repeat_code(&self, parent: &Element) {
        if let Some(code) = self.invitation.code_of(&self.journal.run()) {
            let line = self.view.say(parent, "code.reminder", &[("code", code)]);
            dom::set(&line, "data-personal-code", code);
        }
    }

    /// The start of a part, which may have another task and its own instructions.
    pub async fn part(&self) -> Result<Event, Exit> {
        let (place, parts) = self.journal.run().part_place();
        let numbered = parts > 1 && !self.journal.run().study().design().is_interleaved();
        let title = if numbered { "part.title" } else { "instructions.title" };
        let [place, parts] = [place, parts].map(|count| decimal(count.into()));
        let main = self.view.screen("part", title, &[("part", &place), ("parts", &parts)]);
        self.explain_task(&main);
        self.offer_desk(&self.view.proceed(&main));
        self.choice().await?;
        Ok(Event::Continued)
    }

    /// Training must start from the participant's own bias, so this waits for the fit.
    pub async fn baseline(&self, part: usize) -> Result<Event, Exit> {
        loop {
            self.stage.blank();
            let answers = results::Outcomes::of(&self.journal.run(), part);
            if let Some(measured) = results::baseline(answers).await {
                return Ok(measured);
            }
            self.ask_for_network().await?;
        }
    }

    /// Says that something which the next trial needs could not be fetched.
    pub async fn ask_for_network(&self) -> Result<(), Exit> {
        let main = self.view.screen("offline", "baseline.title", &[]);
        self.view.say(&main, "baseline.body", &[]);
        self.view.button(&self.view.proceed(&main), "link", DOWNLOAD, "download.trials");
        self.choice().await?;
        Ok(())
    }

    /// The end of practice, a break or a pause.
    pub async fn rest(&self, step: Step) -> Result<Event, Exit> {
        let view = &self.view;
        let (name, title, body) = match step {
            Step::Ready => ("ready", "ready.title", Some("ready.body")),
            Step::Break => ("break", "break.title", None),
            _ if self.journal.is_failing() => ("paused", "paused.title", None),
            _ => ("paused", "paused.title", Some("paused.body")),
        };
        let main = view.screen(name, title, &[]);
        body.map(|key| view.say(&main, key, &[]));
        stickers::board(view, &main, &self.journal.run());
        if view::is_pinched() {
            view.say(&main, "paused.pinched", &[]).set_class_name("notice");
        }
        if self.journal.run().calibration().is_spoilt(&stage::window()) {
            view.say(&main, "paused.zoomed", &[]).set_class_name("notice");
        }
        let answered = !self.journal.run().session_answers().is_empty();
        if answered {
            self.progress(&main);
        }
        view.pads(&main, &self.journal.run());
        self.advise_posture(&main);
        let actions = view.proceed(&main);
        view::focus(&view::find("#screen .primary"));
        if answered {
            view.button(&actions, "", "stop", "stop");
            view.button(&actions, "link", DOWNLOAD, "download.trials");
        }
        self.offer_desk(&actions);
        self.repeat_code(&main);
        Ok(if self.choice().await? == CONTINUE { Event::Continued } else { Event::Stopped })
    }

    /// In person, the way back to the experimenter from a session that has no answers. One that
    /// has is stopped first, which sends them.
    fn offer_desk(&self, actions: &Element) {
        if self.invitation.study.in_person && self.journal.run().session_answers().is_empty() {
            self.view.button(actions, "link", HAND_OVER, "desk.next");
        }
    }

    fn progress(&self, parent: &Element) {
        let run = self.journal.run();
        let answers = run.session_answers();
        let (done, total) = (answers.len() as u32, answers.len() as u32 + run.trials_left());
        let spent_ms: f64 =
            answers.iter().map(|row| row.answer.rt_ms.min(LONGEST_TYPICAL_RT_MS)).sum();
        let minutes = run.minutes_left(Some(spent_ms / f64::from(done)));
        let [done, total, minutes] = [done, total, minutes].map(|count| decimal(count.into()));
        let values = [("done", &*done), ("total", &total), ("minutes", &minutes)];
        let label =
            dom::append(parent, "label", "", &self.view.text.fill("break.progress", &values));
        let bar = dom::append(&label, "progress", "", "");
        dom::set(&bar, "max", &total);
        dom::set(&bar, "value", &done);
    }

    /// Says what the trials ahead show, and how to answer.
    fn explain_task(&self, parent: &Element) {
        let run = self.journal.run();
        let (view, briefing) = (&self.view, run.briefing());
        let seconds = view.number(briefing.viewing_s.unwrap_or(0.0));
        let script = dom::append(parent, "div", "script", "");
        if run.study().children {
            view.say(&script, "instructions.read_aloud", &[]).set_class_name("aside");
        }
        for key in briefing.trial {
            view.say(&script, key, &[("seconds", &seconds)]);
        }
        view.pads(&script, &run);
        for key in briefing.advice {
            view.say(&script, key, &[]);
        }
        stickers::board(view, &script, &run);
        self.advise_posture(parent);
    }

    /// The experimenter's instructions for the trials ahead, or else the advice to stay upright.
    fn advise_posture(&self, parent: &Element) {
        let run = self.journal.run();
        let own = run.instructions();
        own.iter().for_each(|text| drop(dom::append(parent, "p", "own", text)));
        if own.is_empty() {
            let asked_cm = run.part().stimulus.viewing_distance_cm;
            let distance = self.view.number(run.calibration().distance_cm.unwrap_or(asked_cm));
            let touch = view::uses_touch();
            let key = if touch { "instructions.upright_touch" } else { "instructions.upright" };
            self.view.say(parent, key, &[("distance", &distance)]);
        }
    }
}
