//! Everything that the browser tells the page, as one queue that a task can await.

use std::cell::RefCell;
use std::future::poll_fn;
use std::task::{Poll, Waker};

use experiment::{Cause, Input};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, PointerEvent};

use crate::view;

/// The `data-action` of the control that goes on.
pub const CONTINUE: &str = "continue";
/// The `data-action` that pauses the trials, as Escape does.
pub const PAUSE: &str = "pause";
/// The screens on which the two answer keys mean something.
const ANSWERING: &str = ":is([data-screen=blank],[data-screen=trial],[data-screen=key-check])";
/// The longest gap between the two halves of a double tap or click.
const DOUBLE_TAP_MS: f64 = 500.0;
/// The side of the square within which its second half lands, in CSS pixels.
const SHIELD_PIXELS: f64 = 64.0;

/// Something that happened.
pub enum Signal {
    /// The control with this `data-action` was activated.
    Action(String),
    /// A key or an answer pad went down.
    Press(Press),
    /// An animation frame began at this time.
    Frame(f64),
    /// The participant's attention or window changed.
    Interrupt(Cause),
    /// The courier, or the drawing of the result, has got further.
    News,
}

/// A key or an answer pad going down.
pub struct Press {
    /// The key's `code`. A pad has the code of the key that it stands for.
    pub code: String,
    pub input: Input,
    /// The event's own timestamp, on the clock of [`Signal::Frame`].
    pub at_ms: f64,
}

#[derive(Default)]
struct Inbox {
    signals: Vec<Signal>,
    reader: Option<Waker>,
    frame_requested: bool,
}

thread_local! {
    static INBOX: RefCell<Inbox> = RefCell::default();
}

pub fn post(signal: Signal) {
    let reader = INBOX.with_borrow_mut(|inbox| {
        // One piece of news says as much as many.
        if !matches!((&signal, inbox.signals.last()), (Signal::News, Some(Signal::News))) {
            inbox.signals.push(signal);
        }
        inbox.reader.take()
    });
    if let Some(reader) = reader {
        reader.wake();
    }
}

/// The oldest signal. The task wakes in a microtask, so after a frame's signal it can still change
/// what that frame shows.
pub async fn next() -> Signal {
    poll_fn(|context| {
        INBOX.with_borrow_mut(|inbox| {
            if inbox.signals.is_empty() {
                inbox.reader = Some(context.waker().clone());
                return Poll::Pending;
            }
            Poll::Ready(inbox.signals.remove(0))
        })
    })
    .await
}

/// The `data-action` of the next control to be activated.
pub async fn action() -> String {
    loop {
        if let Signal::Action(action) = next().await {
            return action;
        }
    }
}

/// Forgets signals that were meant for an earlier screen.
pub fn clear() {
    INBOX.with_borrow_mut(|inbox| inbox.signals.clear());
}

/// Asks for one [`Signal::Frame`].
pub fn request_frame() {
    if INBOX.with_borrow_mut(|inbox| std::mem::replace(&mut inbox.frame_requested, true)) {
        return;
    }
    let callback = Closure::once_into_js(|at_ms: f64| {
        INBOX.with_borrow_mut(|inbox| inbox.frame_requested = false);
        post(Signal::Frame(at_ms));
    });
    dom::window().request_animation_frame(callback.unchecked_ref()).ok();
}

/// Starts turning the browser's events into signals.
pub fn listen() {
    let (window, document) = (dom::window(), dom::document());
    let interrupt = |cause| post(Signal::Interrupt(cause));
    dom::listen(&document, "keydown", |event| key_down(event.unchecked_ref()));
    dom::listen(&document, "pointerdown", |event| pointer_down(event.unchecked_ref()));
    dom::listen(&document, "touchend", |event| {
        // Otherwise the tap ends in a click on whatever the next screen has in the pad's place.
        if marked(&event, "data-key").is_some() {
            event.prevent_default();
        }
    });
    dom::listen(&document, "click", |event| click(event.unchecked_ref()));
    dom::listen(&document, "visibilitychange", move |_| {
        if dom::document().hidden() {
            interrupt(Cause::Hidden);
        }
    });
    dom::listen(&document, "fullscreenchange", move |_| {
        if dom::document().fullscreen_element().is_none() {
            interrupt(Cause::FullScreen);
        }
    });
    dom::listen(&window, "blur", move |_| interrupt(Cause::Focus));
    dom::listen(&window, "resize", move |_| interrupt(Cause::Resize));
    if let Some(viewport) = window.visual_viewport() {
        dom::listen(&viewport, "resize", move |_| interrupt(Cause::Resize));
    }
    if window.match_media("(pointer: coarse)").ok().flatten().is_some_and(|m| m.matches()) {
        use_touch();
    }
}

fn key_down(event: &KeyboardEvent) {
    // Autofill sends plain events under this name.
    if !event.is_instance_of::<KeyboardEvent>() {
        return;
    }
    if event.ctrl_key() || event.meta_key() || event.alt_key() || event.is_composing() {
        return;
    }
    let code = event.code();
    let answers = exists(&[ANSWERING, " [data-key='", &code, "']"].concat());
    let goes_on = event.key() == "Enter"
        && exists("[data-enter]")
        && nearest(event, "a,button,summary").is_none();
    if answers || goes_on {
        // Safari beeps at a key that nothing takes, and Enter would press the next screen's button.
        event.prevent_default();
    }
    if event.repeat() {
        return;
    }
    if answers {
        show_pads(false);
    }
    post(match code {
        _ if goes_on => Signal::Action(CONTINUE.into()),
        code if code == "Escape" => Signal::Interrupt(Cause::Pause),
        code => Signal::Press(Press { code, input: Input::Key, at_ms: event.time_stamp() }),
    });
}

fn pointer_down(event: &PointerEvent) {
    let input = if event.pointer_type() == "mouse" { Input::Mouse } else { Input::Touch };
    if input == Input::Touch {
        use_touch();
    } else if nearest(event, "#stage,[data-key]").is_some() {
        show_pads(true);
    }
    if let Some(code) = marked(event, "data-key").filter(|_| event.button() == 0) {
        // This may be the last answer, and the next screen may have a button where the pad is.
        if let Some(pad) = nearest(event, "[data-key]") {
            let pad = pad.get_bounding_client_rect();
            shield("pad-shield", [pad.x(), pad.y(), pad.width(), pad.height()]);
        }
        post(Signal::Press(Press { code, input, at_ms: event.time_stamp() }));
    }
}

fn click(event: &MouseEvent) {
    let Some(action) = marked(event, "data-action") else { return };
    // A click made by a key has no place.
    if event.detail() > 0 && nearest(event, "[data-action=continue],[data-once]").is_some() {
        let [x, y] = [event.client_x(), event.client_y()].map(f64::from);
        let side = SHIELD_PIXELS;
        shield("shield", [x - side / 2.0, y - side / 2.0, side, side]);
    }
    post(if action == PAUSE { Signal::Interrupt(Cause::Pause) } else { Signal::Action(action) });
}

/// Covers the place of a press for a moment, so that a double one cannot act on the next screen.
fn shield(class: &str, place: [f64; 4]) {
    let shield = dom::append(&body(), "div", class, "");
    for (property, pixels) in ["left", "top", "width", "height"].into_iter().zip(place) {
        view::set_pixels(&shield, property, pixels);
    }
    dom::set_timeout(&Closure::once_into_js(move || shield.remove()), DOUBLE_TAP_MS);
}

/// Trials have pads and a cursor until a key answers, and again after a click.
fn show_pads(shown: bool) {
    body().toggle_attribute_with_force("data-keyboard", !shown).ok();
}

/// From now on, trials have pads to tap.
fn use_touch() {
    dom::set(&body(), "data-touch", "");
}

fn body() -> Element {
    dom::document().body().unwrap_throw().into()
}

fn exists(selector: &str) -> bool {
    matches!(dom::document().query_selector(selector), Ok(Some(_)))
}

/// The value of `attribute` on the event's target or its nearest ancestor that has it.
fn marked(event: &Event, attribute: &str) -> Option<String> {
    nearest(event, &["[", attribute, "]"].concat())?.get_attribute(attribute)
}

fn nearest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}
