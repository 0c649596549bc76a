//! From a study, another draft or the browser's storage to a filled-in form.

use experiment::{Feedback, Part, Question, Scene, Study};
use serde_json::json;

use crate::draft::{Draft, List, VERSION};
use crate::form;
use crate::parts::trial_fields;
use crate::recruitment::Platform;

impl Default for Draft {
    /// The paper's design, with its data collected by a lightprior server.
    fn default() -> Self {
        let mut draft = Self::of(&Study::default());
        draft.set("delivery.to", "server");
        draft
    }
}

impl Draft {
    /// The form, filled in with `study`.
    pub fn of(study: &Study) -> Self {
        let mut draft = Self::of_trials(&study.common_part());
        let mut file = json!(**study);
        let is_standard = |question: &&Question| matches!(question, Question::Standard(_));
        file["questions"] = json!(study.questions.iter().filter(is_standard).collect::<Vec<_>>());
        let others = form::beside_trials().flatten();
        others.for_each(|field| field.fill(&mut draft, &file));
        for (file, part) in study.parts.iter().zip(study.design().parts()) {
            draft.push(List::Parts, Self::of_part(file, &Self::of_trials(part)));
        }
        for question in study.own_questions() {
            let (mut item, file) = (Self::empty(), json!(question));
            form::OWN_QUESTION.iter().for_each(|field| field.fill(&mut item, &file));
            draft.push(List::OwnQuestions, item);
        }
        for (key, text) in &study.text.0 {
            // An empty box stands for the usual text, so a text that is meant to be blank is a space.
            draft.set(&form::text_key(key), if text.is_empty() { " " } else { text });
        }
        draft.fill_in_translation(study);
        draft.fill_in_recruitment(study);
        draft
    }

    /// A draft that was stored as JSON, if this version can read it.
    pub fn restore(json: &str) -> Option<Self> {
        serde_json::from_str::<Self>(json).ok()?.migrated()
    }

    /// This stored draft in the present version. Version 3 may keep long texts apart, so an older
    /// release must not open it, but its fields are those of version 2.
    pub(crate) fn migrated(mut self) -> Option<Self> {
        if self.version == 1 {
            // It filled this in unasked, and a server then collected nothing.
            if self.get("delivery.to") == "download" {
                self.set("delivery.to", "");
            }
            let mut newer = Self::of(&Study::default());
            newer.typed.extend(self.typed);
            self = newer;
        }
        if self.get("stimulus.scene").is_empty() {
            self.offer_scene();
        }
        (2..=VERSION).contains(&self.version).then_some(Self { version: VERSION, ..self })
    }

    /// The fields about trials. Those that `part` has no use for hold something to start from.
    fn of_trials(part: &Part) -> Self {
        let mut draft = Self::empty();
        draft.set("adaptive.trials", "144");
        draft.set("feedback.duration_ms", &Feedback::default().duration_ms.to_string());
        draft.offer_scene();
        let file = json!(part);
        trial_fields().for_each(|field| field.fill(&mut draft, &file));
        draft.set("adaptive", &part.adaptive.is_some().to_string());
        draft.set("stimulus.scene", &part.stimulus.scene.is_some().to_string());
        let light =
            |feedback: &Feedback| if feedback.baseline.is_some() { "baseline" } else { "fixed" };
        draft.set("feedback", part.feedback.as_ref().map_or("", light));
        draft
    }

    /// Fills in the usual scene, and leaves it switched off.
    fn offer_scene(&mut self) {
        let file = json!({ "stimulus": { "scene": Scene::default() } });
        form::SCENE.iter().for_each(|field| field.fill(self, &file));
        self.set("stimulus.scene", "false");
    }

    fn fill_in_recruitment(&mut self, study: &Study) {
        let platform = Platform::of(study);
        self.set("platform", platform.name());
        for (session, credit) in (1..).zip(&study.completion) {
            for field in form::completion(platform) {
                let is_code = platform == Platform::Prolific || field.key == "code";
                let text = if is_code { &credit.code } else { &credit.url };
                self.set(&form::session_key(session, field.key), text.as_deref().unwrap_or(""));
            }
        }
    }
}
