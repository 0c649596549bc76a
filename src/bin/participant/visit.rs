//! One page load of one run: the loop that shows each step and logs what came of it.

use std::rc::Rc;

use experiment::{Cause, Event, Invitation, Presentation, Shape, Step, TrialKind};
use js_sys::Date;
use wasm_bindgen::prelude::*;
use web::{dom, primed};

use crate::courier::Courier;
use crate::inbox::{self, Signal};
use crate::journal::{Elsewhere, Journal};
use crate::module::Module;
use crate::shelf::Shelf;
use crate::stage::Stage;
use crate::view::{self, CONTINUE, View};
use crate::{address, results, roll};

/// The `data-action` that saves the trial file, on any screen.
pub const DOWNLOAD: &str = "download-trials";
/// The `data-action` that gives the page to the next person.
pub const HAND_OVER: &str = "next-participant";
/// How long a simulated participant looks at a screen.
const SIMULATED_READING_MS: f64 = 600.0;

#[wasm_bindgen]
extern "C" {
    /// An element, with the promise that `web-sys` drops.
    type Root;

    #[wasm_bindgen(method, catch, js_name = requestFullscreen)]
    fn request_fullscreen(this: &Root) -> Result<js_sys::Promise, JsValue>;
}

/// Why the page stops working on a run.
pub enum Exit {
    Declined,
    Deleted,
    Elsewhere,
}

impl From<Elsewhere> for Exit {
    fn from(_: Elsewhere) -> Self {
        Self::Elsewhere
    }
}

pub struct Visit {
    /// The link, with the study as it is today. The run keeps the design that it began with.
    pub invitation: Invitation,
    pub view: View,
    pub journal: Rc<Journal>,
    pub courier: Rc<Courier>,
    pub stage: Stage,
    /// Whether the run has been taken to the link's session.
    arrived: bool,
    /// Whether the browser is known not to recolour the page.
    colours_checked: bool,
    /// Whether the page shows a blank that began with an answer.
    between_trials: bool,
}

impl Visit {
    /// Finds the participant's run, or makes one.
    pub async fn begin(
        view: View,
        invitation: Invitation,
        participant: &str,
        shelf: Rc<Shelf>,
    ) -> Result<Self, String> {
        let journal = Rc::new(Journal::open(&invitation, participant, shelf).await?);
        let opening = invitation.opening(&journal.run()).map_err(|error| error.to_string())?;
        opening.into_iter().for_each(|event| journal.note(event));
        let stage = Stage::new(&view, &journal.run());
        let courier = Courier::new(&invitation, Rc::clone(&journal));
        Ok(Self {
            invitation,
            view,
            journal,
            courier,
            stage,
            arrived: false,
            colours_checked: false,
            between_trials: false,
        })
    }

    /// Runs until the page is closed or has to let go of the run.
    pub async fn conduct(mut self) {
        let exit = loop {
            if let Err(exit) = self.advance().await {
                break exit;
            }
        };
        self.farewell(exit).await;
    }

    async fn advance(&mut self) -> Result<(), Exit> {
        if !self.arrived && self.journal.run().may_enter() {
            self.arrived = true;
            let entry = self.invitation.entry(&self.journal.run(), Date::now());
            entry.into_iter().for_each(|event| self.note(event));
        }
        let was_failing = self.journal.is_failing();
        self.save().await?;
        if let Some(shown) = self.stage.end_feedback().await {
            self.journal.note(shown);
        }
        // Trials have no room for the notice, so the first failure to save pauses them.
        if self.journal.is_failing() && !was_failing {
            self.journal.pause();
        }
        let event = self.show_next().await?;
        self.note(event);
        Ok(())
    }

    /// Shows whatever the run needs next, and returns what came of it.
    async fn show_next(&mut self) -> Result<Event, Exit> {
        let step = self.journal.run().step();
        self.between_trials &= matches!(step, Step::Trial { .. } | Step::Plan);
        self.set_stage(step);
        let code = self.invitation.code_to_tell(&self.journal.run()).map(String::from);
        if let Some(code) = code {
            return self.personal_code(&code).await;
        }
        let ending = self.invitation.ending(&self.journal.run(), Date::now());
        if let Some(ending) = ending {
            return self.ending(ending).await;
        }
        if !std::mem::replace(&mut self.colours_checked, true) {
            self.rule_out_dark_mode().await?;
        }
        match step {
            Step::Consent => self.consent().await,
            Step::Questions => self.questions().await,
            Step::Calibration => self.calibration().await,
            Step::Instructions => self.instructions().await,
            Step::ScreenCheck => self.screen_check().await,
            Step::KeyCheck => self.key_check().await,
            Step::Ready | Step::Break | Step::Paused => self.rest(step).await,
            Step::Plan => Ok(results::take_plan(&self.journal.run())),
            Step::Part => self.part().await,
            Step::Baseline(part) => self.baseline(part).await,
            Step::Trial(shown) => self.trial(shown).await,
            Step::Begin { .. } | Step::Stopped | Step::Finished => {
                unreachable!("each is an ending")
            }
        }
    }

    /// Notes an event that may change the session. One that was added later has its own design.
    fn note(&mut self, event: Event) {
        let entered = matches!(event, Event::Entered(..));
        self.journal.note(event);
        if entered {
            self.stage = Stage::new(&self.view, &self.journal.run());
        }
    }

    /// Stores what has been noted, and then lets the courier see it.
    async fn save(&self) -> Result<(), Elsewhere> {
        self.journal.save().await?;
        self.courier.start();
        view::set_only_copy(self.journal.is_failing());
        self.view.notify(match self.invitation {
            Invitation { simulated: true, .. } => Some("test_run"),
            Invitation { rehearsal: true, .. } => Some("preview"),
            _ => self.journal.is_failing().then_some("storage.failed"),
        });
        Ok(())
    }

    /// Readies what the next trial and the screens before it share.
    fn set_stage(&self, step: Step) {
        let run = self.journal.run();
        view::set_surround(run.part().stimulus.surround_level());
        if run.study().has_scene() {
            Module::Results.preload();
        }
        if run.study().record_roll && step != Step::Consent {
            roll::watch();
        }
    }

    async fn trial(&mut self, shown: Presentation) -> Result<Event, Exit> {
        let scripted = self.scripted_answer(&shown).await;
        let part = self.journal.run().part().clone();
        let mut first = !std::mem::replace(&mut self.between_trials, true);
        if first {
            self.enter_full_screen().await;
            if primed::is_marked() && self.invitation.inherits_priming() {
                self.journal.note(Event::Primed);
            }
        }
        if shown.kind != TrialKind::Practice && part.adaptive.is_some() {
            results::ask_for_plan(&self.journal.run(), shown.part);
        }
        loop {
            if first {
                inbox::clear();
                self.stage.blank();
            }
            let screen = self.stage.lay_out(&self.view, &self.journal.run(), &shown);
            if screen != *self.journal.run().screen() {
                self.journal.note(Event::Measured(screen));
            }
            let Some(scene) = self.stage.scene(&self.journal, &shown).await else {
                self.ask_for_network().await?;
                first = true;
                continue;
            };
            match self.stage.present(&shown, &part, &scene, scripted).await {
                Ok(answer) => {
                    Module::Results.preload();
                    return Ok(Event::Answered(answer));
                }
                // A window goes on moving for a while after it has entered full screen.
                Err(Cause::Resize) if first && screen.full_screen => continue,
                Err(cause) => return Ok(Event::Interrupted(cause)),
            }
        }
    }

    async fn scripted_answer(&self, shown: &Presentation) -> Option<Shape> {
        let results = if self.invitation.simulated { results::load().await? } else { return None };
        Some(results.example_answer(shown, u32::from_le_bytes(dom::random_bytes())))
    }

    /// Where that is refused, as on an iPhone, trials run in the window and record so.
    async fn enter_full_screen(&self) {
        let wanted = self.journal.run().study().full_screen && !self.invitation.simulated;
        if wanted
            && let Ok(entered) = view::find("html").unchecked_ref::<Root>().request_fullscreen()
        {
            entered.await.ok();
        }
    }

    /// The next signal for a screen, after doing what every screen does.
    pub async fn next_signal(&self) -> Result<Signal, Elsewhere> {
        let signal = inbox::next().await;
        match &signal {
            Signal::News => self.save().await?,
            Signal::Action(action) if action == DOWNLOAD => self.journal.download(),
            _ => {}
        }
        Ok(signal)
    }

    /// Waits until the participant chooses something other than the download or a hand-over.
    pub async fn choice(&self) -> Result<String, Elsewhere> {
        if self.invitation.simulated {
            dom::sleep(SIMULATED_READING_MS).await;
            return Ok(CONTINUE.into());
        }
        loop {
            let Signal::Action(action) = self.next_signal().await? else { continue };
            match action.as_str() {
                HAND_OVER if self.may_hand_over() => self.hand_over(),
                HAND_OVER | DOWNLOAD => {}
                _ => return Ok(action),
            }
        }
    }

    /// Asks first, if answers would be lost.
    pub fn may_hand_over(&self) -> bool {
        let (status, is_stored) = (self.courier.status(), !self.journal.is_failing());
        let strands = self.invitation.would_strand(&self.journal.run(), status, is_stored);
        !strands || dom::confirm(self.view.text.get("someone_else.confirm"))
    }

    /// Loads the page afresh, for a newcomer or for the experimenter to name one.
    pub fn hand_over(&self) {
        let link = &self.invitation;
        let newcomer = (!link.study.in_person).then(|| link.newcomer(dom::random_bytes()));
        address::hand_over(newcomer.as_ref());
    }
}
