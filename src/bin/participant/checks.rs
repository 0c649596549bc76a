//! Checks for what would turn a prior by 180°, which no fit can detect.

use experiment::{Event, KeyCheck, Renderer, ScreenCheck, Shape, Stimulus};
use web::dom;

use crate::easel::Loan;
use crate::inbox::Signal;
use crate::view::{self, CONTINUE};
use crate::visit::{Exit, Visit};

/// The width of the screen check's picture in CSS pixels.
const PICTURE_PIXELS: f64 = 260.0;

impl Visit {
    /// Samsung Internet's dark mode recolours a page whatever the page asks, and no script can see
    /// that it has. So in that browser the participant is asked, and cannot go on while it is on.
    pub async fn rule_out_dark_mode(&self) -> Result<(), Exit> {
        let agent = dom::window().navigator().user_agent().unwrap_or_default();
        if !agent.split(' ').any(|product| product.starts_with("SamsungBrowser/")) {
            return Ok(());
        }
        let view = &self.view;
        let main = view.screen("dark-mode-check", "screen_check.title", &[]);
        view.say(&main, "dark.body", &[]);
        let choices = dom::append(&main, "div", "actions", "");
        view.button(&choices, "", "dark", "dark.dark");
        view.button(&choices, "", CONTINUE, "dark.light");
        let advice = view::alert(&main);
        while self.choice().await? != CONTINUE {
            advice.set_text_content(Some(view.text.get("dark.advice")));
        }
        Ok(())
    }

    /// A page cannot see that the system inverts its colours, but the participant can.
    pub async fn screen_check(&self) -> Result<Event, Exit> {
        let mut failed = false;
        let outcome = loop {
            match (self.names_white_shape().await?, failed) {
                (Some(true), false) => break ScreenCheck::Passed,
                (Some(true), true) => break ScreenCheck::Fixed,
                (None, false) => break ScreenCheck::Skipped,
                (Some(false), _) if self.help_with_inversion().await? => failed = true,
                _ => break ScreenCheck::Failed,
            }
        };
        Ok(Event::ScreenChecked(outcome))
    }

    /// Whether the participant sees white as white, or `None` if they skip the question.
    async fn names_white_shape(&self) -> Result<Option<bool>, Exit> {
        let view = &self.view;
        let main = view.screen("screen-check", "screen_check.title", &[]);
        view.say(&main, "screen_check.body", &[]);
        let white_circle = coin();
        let Stimulus { surround, gamma, .. } = self.journal.run().part().stimulus;
        let renderer = Renderer::new(&Stimulus { surround, gamma, ..Stimulus::default() }, 1.0);
        let width = PICTURE_PIXELS * dom::window().device_pixel_ratio();
        // A filter may treat the stimulus's canvas as it treats nothing else.
        let canvas = Loan::new(&main, &renderer.screen_check(white_circle, width));
        dom::set(&canvas.0, "aria-label", view.text.get("screen_check.picture"));
        let choices = dom::append(&main, "div", "actions choices", "");
        dom::set(&choices, "data-once", "");
        view.button(&choices, "", "circle", "screen_check.circle");
        view.button(&choices, "", "square", "screen_check.square");
        view.button(
            &dom::append(&main, "div", "actions", ""),
            "link",
            CONTINUE,
            "screen_check.skip",
        );
        let choice = self.choice().await?;
        Ok((choice != CONTINUE).then(|| (choice == "circle") == white_circle))
    }

    /// Whether the participant wants to be asked again.
    async fn help_with_inversion(&self) -> Result<bool, Exit> {
        let view = &self.view;
        let main = view.screen("screen-check-help", "screen_check.inverted", &[]);
        view.say(&main, "screen_check.why", &[]);
        let list = dom::append(&main, "ul", "", "");
        for cause in ["extension", "apple", "android", "windows"] {
            dom::append(&list, "li", "", view.text.get(&["screen_check.", cause].concat()));
        }
        let actions = dom::append(&main, "div", "actions", "");
        dom::set(&actions, "data-once", "");
        view.button(&actions, "primary", "check-again", "screen_check.again");
        view.button(&actions, "link", CONTINUE, "screen_check.anyway");
        Ok(self.choice().await? != CONTINUE)
    }

    /// Against swapped keys, each shape is shown from the side until it is named rightly.
    pub async fn key_check(&self) -> Result<Event, Exit> {
        let view = &self.view;
        let main = view.screen("key-check", "key_check.title", &[]);
        view.say(&main, "key_check.body", &[]);
        let specimen = dom::append(&main, "div", "specimen", "");
        dom::set(&specimen, "role", "img");
        view.say(&main, "key_check.press", &[]).set_class_name("prompt keyboard");
        let correction = dom::append(&main, "p", "correction", "");
        dom::set(&correction, "role", "alert");
        let pads = view.pads(&main, &self.journal.run());
        // At first the keys are to be remembered.
        pads.set_class_name("pads unlabelled");
        view.button(&dom::append(&main, "div", "actions", ""), "link", CONTINUE, "key_check.skip");

        let mut outcome = KeyCheck::Passed;
        let first = if coin() { Shape::Convex } else { Shape::Concave };
        for shape in [first, first.opposite()] {
            specimen.set_text_content(None);
            view::outline(&specimen, shape);
            dom::set(&specimen, "aria-label", view.text.get(shape.name()));
            dom::set(&specimen, "data-shape", shape.name());
            loop {
                match self.named_shape(shape).await? {
                    Some(named) if named == shape => break,
                    Some(_) => outcome = KeyCheck::Failed,
                    None if outcome == KeyCheck::Failed => return Ok(Event::KeysChecked(outcome)),
                    None => return Ok(Event::KeysChecked(KeyCheck::Skipped)),
                }
                correction.set_text_content(Some(view.text.get("key_check.wrong")));
                pads.set_class_name("pads");
            }
            correction.set_text_content(None);
        }
        Ok(Event::KeysChecked(outcome))
    }

    /// The shape that the participant names next, or `None` if they skip the check.
    async fn named_shape(&self, shown: Shape) -> Result<Option<Shape>, Exit> {
        if self.invitation.simulated {
            dom::sleep(150.0).await;
            return Ok(Some(shown));
        }
        loop {
            match self.next_signal().await? {
                Signal::Action(_) => return Ok(None),
                Signal::Press(press) => {
                    if let Some(shape) = self.stage.meaning(&press) {
                        return Ok(Some(shape));
                    }
                }
                _ => {}
            }
        }
    }
}

fn coin() -> bool {
    dom::random_bytes::<1>()[0].is_multiple_of(2)
}
