//! The screens before and between trials that ask only for a choice.

use experiment::json::decimal;
use experiment::{Courier, Event, Figure, Layout, Part, Route, Step};
use web::dom;
use web_sys::Element;

use crate::view::{self, CONTINUE};
use crate::visit::{DOWNLOAD, Exit, HAND_OVER, Visit};
use crate::{results, stage};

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
            let main = self.view.screen("offline", "baseline.title", &[]);
            self.view.say(&main, "baseline.body", &[]);
            self.view.button(&self.view.proceed(&main), "link", DOWNLOAD, "download.trials");
            self.choice().await?;
        }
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
        let say_if = |key, applies: fn(&Part) -> bool| {
            if run.parts_ahead().any(applies) {
                self.view.say(parent, key, &[]);
            }
        };
        say_if("instructions.task", |part| part.stimulus.layout == Layout::Four);
        say_if("instructions.task_one", |part| part.stimulus.layout == Layout::One);
        say_if("instructions.honeycomb", |part| part.stimulus.figure == Figure::Honeycomb);
        say_if("instructions.fixation", |part| part.fixation_ms.is_some());
        self.view.pads(parent, &run);
        say_if("instructions.impression", |part| part.feedback.is_none());
        say_if("instructions.feedback", |part| part.feedback.is_some());
        say_if("instructions.catch", |part| part.catch_trials > 0);
        self.advise_posture(parent);
    }

    /// The experimenter's instructions for the trials ahead, or else the advice to stay upright.
    fn advise_posture(&self, parent: &Element) {
        let run = self.journal.run();
        let own = run.instructions();
        own.iter().for_each(|text| drop(dom::append(parent, "p", "own", text)));
        if own.is_empty() {
            let asked_cm = run.part().stimulus.viewing_distance_cm;
            let distance = decimal(run.calibration().distance_cm.unwrap_or(asked_cm));
            let touch = view::uses_touch();
            let key = if touch { "instructions.upright_touch" } else { "instructions.upright" };
            self.view.say(parent, key, &[("distance", &distance)]);
        }
    }
}
