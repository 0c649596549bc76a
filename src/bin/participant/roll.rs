//! The roll of a phone or tablet, for studies that record it.

use std::cell::Cell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web::dom;

#[wasm_bindgen]
extern "C" {
    type Orientation;

    #[wasm_bindgen(method, getter)]
    fn beta(this: &Orientation) -> Option<f64>;

    #[wasm_bindgen(method, getter)]
    fn gamma(this: &Orientation) -> Option<f64>;

    /// Where there is no such function, none is needed.
    #[wasm_bindgen(catch, js_namespace = DeviceOrientationEvent, js_name = requestPermission)]
    fn request_permission() -> Result<Promise, JsValue>;

    type Turning;

    /// Only phones and their tablets have it.
    #[wasm_bindgen(method, getter)]
    fn orientation(this: &Turning) -> Option<f64>;

    type ScreenOrientation;

    #[wasm_bindgen(thread_local_v2, js_namespace = screen, js_name = orientation)]
    static SCREEN_ORIENTATION: Option<ScreenOrientation>;

    #[wasm_bindgen(method, getter)]
    fn angle(this: &ScreenOrientation) -> f64;
}

thread_local! {
    static WATCHING: Cell<bool> = const { Cell::new(false) };
    /// The latest beta and gamma. A device that keeps still reports nothing new.
    static ATTITUDE: Cell<Option<(f64, f64)>> = const { Cell::new(None) };
}

/// Starts listening to the sensor, once.
pub fn watch() {
    if WATCHING.replace(true) {
        return;
    }
    dom::listen(&dom::window(), "deviceorientation", |event| {
        let event: &Orientation = event.unchecked_ref();
        ATTITUDE.set(event.beta().zip(event.gamma()));
    });
    // iOS asks the participant, and only in answer to a tap. It remembers a refusal.
    dom::listen(&dom::document(), "click", |_| {
        if let (None, Ok(asked)) = (ATTITUDE.get(), request_permission()) {
            wasm_bindgen_futures::spawn_local(async { drop(asked.await) });
        }
    });
}

/// The roll just now, if it is being watched and the device reports one.
pub fn degrees() -> Option<f64> {
    let (beta, gamma) = ATTITUDE.get()?;
    experiment::roll_deg(beta, gamma, page_deg()?)
}

/// How far the page has turned itself. `screen.orientation.angle` has another zero on iPads, and
/// had another sign in iOS 16, so it serves only where the older way is missing, as on Windows.
fn page_deg() -> Option<f64> {
    let newer = || SCREEN_ORIENTATION.with(|screen| screen.as_ref().map(ScreenOrientation::angle));
    dom::window().unchecked_ref::<Turning>().orientation().or_else(newer)
}
