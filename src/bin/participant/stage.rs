//! Showing one trial on time, and timing its answer.
//!
//! Each picture is shown in the animation frame whose timestamp starts its time. The stimulus's
//! frame starts the response clock too.

use experiment::text::Replacements;
use experiment::{
    Answer, Cause, Event, Input, Layout, Part, Presentation, Refresh, Run, Screen, Shape, Stimulus,
    TrialKind,
};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web::dom;

use crate::easel::{self, Easel, Phase};
use crate::inbox::{self, Press, Signal};
use crate::journal::Journal;
use crate::view::{self, View};
use crate::{results, roll};

/// Device pixels that the picture's anti-aliased edges need beyond its extent.
const MARGIN: f64 = 4.0;
/// The longest that a simulated participant waits for anything.
const HURRIED_MS: u32 = 20;
/// How long the screen stays empty after a brief stimulus, before it asks for the answer.
const PROMPT_AFTER_MS: f64 = 3_000.0;
/// From the middle of a figure's side view to the words below it, as a share of its width.
const CAPTION_DROP: f64 = 0.3;
/// What the blank shows while scenes are painted. It has no words, so it needs no translation.
const WAITING: &str = "· · ·";

pub struct Stage {
    easel: Easel,
    text: Replacements,
    /// The keys for convex and concave.
    keys: [String; 2],
    refresh: Refresh,
    /// The display that the trial was laid out for.
    screen: Screen,
    /// How long the feedback that is showing has to stay.
    feedback_ms: Option<u32>,
}

impl Stage {
    pub fn new(view: &View, run: &Run) -> Self {
        let (study, stage) = (run.study(), view::find("#stage"));
        view::find("#stage .pads").remove();
        view.pads(&stage, run);
        stage.toggle_attribute_with_force("data-stacked", study.stack_pads).ok();
        view::find("#stage h1").set_text_content(Some(view.text.get("instructions.title")));
        view::find("#stage .pause").set_text_content(Some(view.text.get("pause")));
        Self {
            easel: Easel::default(),
            text: view.text.clone(),
            keys: study.keys_of(&run.header().participant).map(String::from),
            refresh: Refresh::default(),
            screen: Screen::default(),
            feedback_ms: None,
        }
    }

    /// Starts a blank. The next frame is its first.
    pub fn blank(&self) {
        easel::show(None);
        clear_caption();
        view::name_screen("blank");
        inbox::request_frame();
    }

    /// Fits the display to the window, which must be showing the stage, and returns its facts.
    pub fn lay_out(&mut self, view: &View, run: &Run, shown: &Presentation) -> Screen {
        let (stimulus, practice) = (&run.part().stimulus, shown.kind == TrialKind::Practice);
        view::find("#stage").toggle_attribute_with_force("data-practice", practice).ok();
        let label = if stimulus.layout == Layout::One { "stimulus.one" } else { "stimulus" };
        dom::set(&view::find("#stimulus"), "aria-label", view.text.get(label));
        self.screen = fitted(run, stimulus);
        self.screen
    }

    /// The grey levels of the scene of `shown`, which are empty if it has none, unless they cannot be had.
    ///
    /// Every scene of the trials ahead is painted before the first of them, so that no other waits.
    pub async fn scene(&self, journal: &Journal, shown: &Presentation) -> Option<Vec<u8>> {
        let (study, mut levels) = (journal.run().study().clone(), Vec::new());
        for (index, part) in study.design().parts().iter().enumerate() {
            if part.stimulus.scene.is_none() || !journal.run().is_ahead(index) {
                continue;
            }
            let scenery =
                part.stimulus.scenery(device_degree(&fitted(&journal.run(), &part.stimulus)))?;
            let lights_deg = results::lights_deg(part);
            self.caption(WAITING, (0.0, 0.0));
            let pictures = results::scene(index, scenery, &lights_deg).await;
            clear_caption();
            let place =
                lights_deg.iter().position(|&light| shown.trial.scene == Some(light.into()));
            if let (pictures, Some(place)) = (pictures?, place.filter(|_| index == shown.part)) {
                levels = pictures.get(place as u32).unchecked_into::<Uint8Array>().to_vec();
            }
        }
        Some(levels)
    }

    /// Ends the blank with a trial and waits for its answer, unless something interrupts.
    ///
    /// Its feedback, or else the next blank, has begun when this returns. `scripted` answers in a
    /// person's place.
    pub async fn present(
        &mut self,
        shown: &Presentation,
        part: &Part,
        scene: &[u8],
        scripted: Option<Shape>,
    ) -> Result<Answer, Cause> {
        let pace = |ms: u32| if scripted.is_some() { ms.min(HURRIED_MS) } else { ms };
        let blank_asked_ms = if scripted.is_some() { 0 } else { shown.blank_ms };
        self.window_change().map_or(Ok(()), Err)?;
        let blank_from = self.next_frame().await?;
        // Leave that frame free to show the blank before drawing.
        dom::sleep(0.0).await;
        self.easel.prepare(shown, part, scene, device_degree(&self.screen));
        let mut now = self.frame_nearest(blank_from + f64::from(blank_asked_ms)).await?;
        let blank_ms = now - blank_from;

        let fixation_ms = self.hold(Phase::Fixation, part.fixation_ms.map(pace), &mut now).await?;
        let cue_ms = self.hold(Phase::Cue, part.cue_ms.map(pace), &mut now).await?;
        easel::show(Some(Phase::Stimulus));
        view::name_screen("trial");
        let roll_deg = roll::degrees();
        if let Some(shape) = scripted {
            self.press_for(shape).await;
        }
        let answered = self.answer(now, part).await;
        self.blank();
        let (response, press, [viewed_ms, mask_ms]) = answered?;
        if let Some(shape) = shown.feedback {
            easel::show(Some(Phase::Feedback));
            let (right, up) = part.stimulus.centre_deg(shown.trial.position);
            let below = (right, up - CAPTION_DROP * part.stimulus.disc_deg);
            self.caption(&self.verdict(shape, response), below);
            self.feedback_ms = Some(pace(shown.feedback_ms));
        }
        Ok(Answer {
            trial: shown.trial,
            response,
            input: press.input,
            rt_ms: press.at_ms - now,
            blank_asked_ms,
            blank_ms,
            fixation_ms,
            cue_ms,
            viewed_ms,
            mask_ms,
            roll_deg,
            refresh_hz: self.refresh.hz(),
        })
    }

    /// Lets any feedback that is showing run its time, and starts the next blank.
    pub async fn end_feedback(&mut self) -> Option<Event> {
        let asked_ms = self.feedback_ms.take()?;
        let held = async {
            let mut now = self.next_frame().await?;
            Ok((self.hold(Phase::Feedback, Some(asked_ms), &mut now).await?, now))
        };
        let held = held.await;
        easel::show(None);
        clear_caption();
        // The next trial hears of this frame as its blank's first, or of the interruption.
        inbox::post(held.map_or_else(Signal::Interrupt, |(_, now)| Signal::Frame(now)));
        if held.is_err() {
            inbox::request_frame();
        }
        held.ok()?.0.map(Event::FedBack)
    }

    /// The shape that `press` reports, if it is one of the answer keys.
    pub fn meaning(&self, press: &Press) -> Option<Shape> {
        self.keys.iter().position(|key| *key == press.code).map(|index| Shape::ALL[index])
    }

    /// The words beside the feedback. Its picture alone would look like an echo of the answer.
    fn verdict(&self, shape: Shape, response: Shape) -> String {
        if shape == response {
            return ["✓ ", self.text.get("feedback.right")].concat();
        }
        ["✗ ", self.text.get(&["feedback.", shape.name()].concat())].concat()
    }

    /// Puts `words` so many degrees to the right of and above the middle of the display.
    fn caption(&self, words: &str, (right_deg, up_deg): (f64, f64)) {
        let (caption, field) =
            (view::find("#caption"), view::find("#field").get_bounding_client_rect());
        let degree = self.screen.pixels_per_degree * self.screen.scale;
        let (right, up) = (right_deg * degree, up_deg * degree);
        // The widest box with that centre that fits the field.
        view::set_pixels(&caption, "left", field.x() + (2.0 * right).max(0.0));
        view::set_pixels(&caption, "width", field.width() - 2.0 * right.abs());
        view::set_pixels(&caption, "top", field.y() + field.height() / 2.0 - up);
        caption.set_text_content(Some(words));
    }

    async fn press_for(&self, shape: Shape) {
        dom::sleep(HURRIED_MS.into()).await;
        let at_ms = dom::window().performance().unwrap_throw().now();
        let code = self.keys[usize::from(shape == Shape::Concave)].clone();
        inbox::post(Signal::Press(Press { code, input: Input::Key, at_ms }));
    }

    /// Shows `phase` from the frame at `now`, if it has a time. Moves `now` on to the frame that is
    /// to take it away, and says how long it stayed.
    async fn hold(
        &mut self,
        phase: Phase,
        asked_ms: Option<u32>,
        now: &mut f64,
    ) -> Result<Option<f64>, Cause> {
        let Some(asked_ms) = asked_ms else { return Ok(None) };
        easel::show(Some(phase));
        let end = self.frame_nearest(*now + self.refresh.whole_frames_ms(asked_ms)).await?;
        Ok(Some(end - std::mem::replace(now, end)))
    }

    async fn frame_nearest(&mut self, due_ms: f64) -> Result<f64, Cause> {
        // The first gap may hold the saving and the drawing, and so span several frames.
        let mut previous = None;
        loop {
            inbox::request_frame();
            let frame = self.next_frame().await?;
            if let Some(previous) = previous.replace(frame) {
                self.refresh.observe(frame - previous);
            }
            if self.refresh.is_known() && self.refresh.is_due(frame, due_ms) {
                return Ok(frame);
            }
        }
    }

    /// Presses that come meanwhile are before the stimulus, and are dropped.
    async fn next_frame(&self) -> Result<f64, Cause> {
        loop {
            if let Signal::Frame(at_ms) = self.next_signal().await? {
                return Ok(at_ms);
            }
        }
    }

    /// The first answer after `onset`, and how long the stimulus and the mask stayed if they went first.
    async fn answer(
        &self,
        onset: f64,
        part: &Part,
    ) -> Result<(Shape, Press, [Option<f64>; 2]), Cause> {
        let (limits, mut stayed) = ([part.viewing_ms, part.mask_ms], [None; 2]);
        let (mut showing, mut since) = (0, onset);
        let mut prompt_due_ms = None;
        loop {
            let limit_ms = limits.get(showing).copied().flatten();
            let due_ms = limit_ms.map(|ms| since + self.refresh.whole_frames_ms(ms));
            if due_ms.or(prompt_due_ms).is_some() {
                inbox::request_frame();
            }
            match self.next_signal().await? {
                Signal::Frame(now) if due_ms.is_some_and(|due| self.refresh.is_due(now, due)) => {
                    let next = part.mask_ms.filter(|_| showing == 0).map(|_| Phase::Mask);
                    easel::show(next);
                    prompt_due_ms = next.is_none().then_some(now + PROMPT_AFTER_MS);
                    stayed[showing] = Some(now - since);
                    (showing, since) = (showing + 1, now);
                }
                Signal::Frame(now) if prompt_due_ms.is_some_and(|due| now >= due) => {
                    prompt_due_ms = None;
                    self.caption(self.text.get("instructions.title"), (0.0, 0.0));
                    dom::set(&view::find("#stage"), "data-prompted", "");
                }
                Signal::Press(press) if press.at_ms >= onset => {
                    if let Some(shape) = self.meaning(&press) {
                        return Ok((shape, press, stayed));
                    }
                }
                _ => {}
            }
        }
    }

    async fn next_signal(&self) -> Result<Signal, Cause> {
        loop {
            match inbox::next().await {
                Signal::Interrupt(Cause::Resize) => self.window_change().map_or(Ok(()), Err)?,
                Signal::Interrupt(cause) => return Err(cause),
                signal => return Ok(signal),
            }
        }
    }

    /// How the window differs from the one that the trial was laid out for.
    fn window_change(&self) -> Option<Cause> {
        let (then, now) = (&self.screen, window());
        if now.pixel_ratio != then.pixel_ratio || view::is_pinched() {
            Some(Cause::Zoom)
        } else if then.full_screen && !now.full_screen {
            Some(Cause::FullScreen)
        } else if view::uses_touch() && (now.width > now.height) != (then.width > then.height) {
            Some(Cause::Rotation)
        } else {
            ((now.width, now.height) != (then.width, then.height)).then_some(Cause::Resize)
        }
    }
}

/// The display's facts, with `stimulus` shrunk if the window has no room for it.
fn fitted(run: &Run, stimulus: &Stimulus) -> Screen {
    let (window, field) = (window(), view::find("#field").get_bounding_client_rect());
    let calibrated = run.calibration().pixels_per_degree;
    let pixels_per_degree =
        calibrated.map_or(stimulus.pixels_per_degree, |device| device / window.pixel_ratio);
    let room = (field.width().min(field.height()) - MARGIN / window.pixel_ratio).max(1.0);
    let scale = (room / (stimulus.extent_deg() * pixels_per_degree)).min(1.0);
    Screen { pixels_per_degree, scale, ..window }
}

/// The device pixels in a degree.
fn device_degree(screen: &Screen) -> f64 {
    screen.pixels_per_degree * screen.scale * screen.pixel_ratio
}

/// Takes away the words of the feedback or the prompt.
fn clear_caption() {
    view::find("#caption").set_text_content(None);
    view::find("#stage").remove_attribute("data-prompted").ok();
}

/// The display's facts, but for those that depend on the stimulus.
pub fn window() -> Screen {
    let window = dom::window();
    let pixels = |length: Result<JsValue, _>| length.ok().and_then(|l| l.as_f64()).unwrap_or(0.0);
    let width = pixels(window.inner_width());
    Screen {
        width,
        height: pixels(window.inner_height()),
        pixel_ratio: window.device_pixel_ratio(),
        window_ratio: pixels(window.outer_width()) / width.max(1.0),
        full_screen: dom::document().fullscreen_element().is_some(),
        ..Screen::default()
    }
}
