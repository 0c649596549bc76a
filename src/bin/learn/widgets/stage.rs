//! A square picture from −1 to 1 with y pointing up, and things to drag over it.
//!
//! Lines are SVG. Labels and handles are HTML laid on top, so that they keep their size on a phone.

use experiment::Angle;
use fit::numbers::direction_in_words;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use max_depth::Point;
use web_sys::HtmlElement;

#[component]
pub fn Stage(
    /// What the picture shows, for someone who cannot see it.
    #[prop(into)]
    label: Signal<String>,
    /// Its SVG shapes.
    #[prop(into)]
    drawing: ViewFn,
    /// Its labels and handles.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="stage">
            <svg viewBox="-1 -1 2 2" role="img" aria-label=label>
                <g transform="scale(1 -1)">{move || drawing.run()}</g>
            </svg>
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

pub fn line(class: &'static str, points: &[Point]) -> AnyView {
    path(class, points, "")
}

pub fn polygon(class: &'static str, points: &[Point]) -> AnyView {
    path(class, points, "Z")
}

fn path(class: &'static str, points: &[Point], end: &str) -> AnyView {
    let pairs: String = points.iter().map(|Point { x, y }| format!(" {x:.4} {y:.4}")).collect();
    let data = (!points.is_empty()).then(|| format!("M{pairs}{end}"));
    view! { <path class=class d=data /> }.into_any()
}

pub fn circle(class: &'static str, centre: Point, radius: f64) -> AnyView {
    view! { <circle class=class cx=centre.x cy=centre.y r=radius /> }.into_any()
}

/// A label that is centred on a point.
pub fn pin(class: &str, text: &str, at: Point) -> AnyView {
    view! { <span class=format!("pin {class}") style=placed(at)>{text.to_owned()}</span> }
        .into_any()
}

fn placed(at: Point) -> String {
    format!("left:{:.2}%;top:{:.2}%", 50.0 + 50.0 * at.x, 50.0 - 50.0 * at.y)
}

/// Something to move by pointer or by arrow keys, five times as far with Shift.
#[component]
pub fn Handle(
    label: &'static str,
    #[prop(into)] at: Signal<Point>,
    /// Takes the point that it was moved to.
    #[prop(into)]
    moved: Callback<(Point,)>,
    /// Where some presses of the arrow keys, to the right and up, take it.
    #[prop(default = |at, presses| at + presses * 0.02)]
    stepped: fn(Point, Point) -> Point,
    /// Its place in words, if nothing else announces the effect of moving it.
    #[prop(optional, into)]
    place: Option<Signal<String>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    // From the pointer to the handle's centre, so that taking hold does not move it.
    let grip = StoredValue::new(Point::ORIGIN);
    let take = move |event: PointerEvent| {
        let handle: HtmlElement = event_target(&event);
        if event.button() == 0 && handle.set_pointer_capture(event.pointer_id()).is_ok() {
            grip.set_value(at.get() - pointed_at(&handle, &event));
        }
    };
    let drag = move |event: PointerEvent| {
        let handle: HtmlElement = event_target(&event);
        if handle.has_pointer_capture(event.pointer_id()) {
            moved.run((pointed_at(&handle, &event) + grip.get_value(),));
        }
    };
    let press = move |event: KeyboardEvent| {
        if let Some(presses) = arrow(&event) {
            event.prevent_default();
            moved.run((stepped(at.get(), presses),));
        }
    };
    let class = if children.is_some() { "handle" } else { "handle plain" };
    view! {
        <div
            class=class
            role="application"
            tabindex="0"
            aria-label=label
            aria-description="Drag it, or use the arrow keys"
            style=move || placed(at.get())
            on:pointerdown=take
            on:pointermove=drag
            on:keydown=press
        >
            {children.map(|children| children())}
            <span class="visually-hidden" aria-live="polite">{move || place.get()}</span>
        </div>
    }
    .into_any()
}

/// A handle that goes round a circle in whole degrees. Left and up turn it anticlockwise.
pub fn ring_handle(
    label: &'static str,
    angle: RwSignal<Angle>,
    radius: f64,
    face: AnyView,
) -> AnyView {
    view! {
        <Handle
            label
            at=Signal::derive(move || Point::polar(radius, angle.get().degrees()))
            moved=move |to: Point| angle.set(Angle::from_degrees(to.degrees().round()))
            stepped=|at, presses| at.turned(5.0 * (presses.y - presses.x))
            place=Signal::derive(move || direction_in_words(angle.get()))
        >
            {face}
        </Handle>
    }
    .into_any()
}

fn pointed_at(handle: &HtmlElement, event: &PointerEvent) -> Point {
    let stage = handle.parent_element().expect("a handle is on a stage").get_bounding_client_rect();
    let x = (f64::from(event.client_x()) - stage.left()) / stage.width();
    let y = (f64::from(event.client_y()) - stage.top()) / stage.height();
    Point::new(2.0 * x - 1.0, 1.0 - 2.0 * y)
}

fn arrow(event: &KeyboardEvent) -> Option<Point> {
    let (x, y) = match event.key().as_str() {
        _ if event.alt_key() || event.meta_key() => return None,
        "ArrowLeft" => (-1.0, 0.0),
        "ArrowRight" => (1.0, 0.0),
        "ArrowUp" => (0.0, 1.0),
        "ArrowDown" => (0.0, -1.0),
        _ => return None,
    };
    Some(Point::new(x, y) * if event.shift_key() { 5.0 } else { 1.0 })
}
