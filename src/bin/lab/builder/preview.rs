//! A trial and its timeline, drawn by the code that draws them for participants.

use experiment::{Angle, Image, Part, Position, Renderer, Shape, Stimulus, Trial};
use leptos::html::Canvas;
use leptos::prelude::*;
use web::dom;
use web::widgets::Slider;

use super::state::Form;

/// The widths of the large picture and of a timeline's, in CSS pixels, as `builder.css` has them.
const LARGE_PX: f64 = 232.0;
const SMALL_PX: f64 = 80.0;

/// Its scene is drawn only in a study that has one.
const TRIAL: Trial =
    Trial { scene: Some(Angle::UP), ..Trial::new(Angle::UP, Position::TopLeft, Shape::Convex) };

/// The trials of a part, or of the study. While a value is half typed, the last good ones stay.
fn trials(form: Form, part: Option<usize>) -> Memo<Option<Part>> {
    let fields = Memo::new(move |_| form.draft.read().as_in_part(part));
    Memo::new(move |last: Option<&Option<Part>>| fields.read().trials().or(last.cloned().flatten()))
}

fn stimulus(trials: Memo<Option<Part>>) -> Memo<Stimulus> {
    Memo::new(move |_| trials.get().map(|part| part.stimulus).unwrap_or_default())
}

pub fn preview(form: Form) -> AnyView {
    let (stimulus, light_deg) = (stimulus(trials(form, None)), RwSignal::new(90.0));
    let scene_deg = RwSignal::new(90.0);
    let draw = move |renderer: &Renderer| {
        let (light, scene) = (light_deg.get().into(), Some(scene_deg.get().into()));
        Some(renderer.trial(&Trial { light, scene, ..TRIAL }))
    };
    let size = move || {
        let stimulus = stimulus.read();
        let degrees = stimulus.extent_deg();
        let pixels = degrees * stimulus.pixels_per_degree;
        format!(
            "Participants see this {degrees:.1}° wide: {pixels:.0} pixels, or less on a small screen."
        )
    };
    view! {
        <figure class="preview">
            <div role="img" aria-label="Preview of the stimulus">{screen(stimulus, LARGE_PX, draw)}</div>
            <Slider name="preview-light" label="Preview with light from" value=light_deg
                range=(0.0, 350.0, 10.0) shown=move || format!("{}°", light_deg.get()) />
            <Show when=move || stimulus.read().scene.is_some()>
                <Slider name="preview-scene" label="And the scene’s light from" value=scene_deg
                    range=(0.0, 345.0, 15.0) shown=move || format!("{}°", scene_deg.get()) />
            </Show>
            <figcaption class="quiet">{size}</figcaption>
        </figure>
    }
    .into_any()
}

/// The screens of one trial in order, each with its time.
pub fn timeline(form: Form, part: Option<usize>) -> AnyView {
    let trials = trials(form, part);
    let stimulus = stimulus(trials);
    let step = move |name: &'static str,
                     time: fn(&Part) -> Option<String>,
                     draw: fn(&Renderer) -> Option<Image>| {
        let time = Memo::new(move |_| trials.read().as_ref().and_then(time));
        view! {
            <Show when=move || time.read().is_some()>
                <li>{screen(stimulus, SMALL_PX, draw)}<b>{name}</b>" "<span>{time}</span></li>
            </Show>
        }
    };
    view! {
        <ol class="timeline" aria-label="The screens of a trial">
            {step("Interval", |part| Some(interval(part.pause_ms)), |_| None)}
            {step("Fixation", |part| ms(part.fixation_ms), |renderer| Some(renderer.fixation()))}
            {step("Cue", |part| ms(part.cue_ms), |renderer| Some(renderer.cue(&TRIAL)))}
            {step("Stimulus", |part| ms(part.viewing_ms).or(until_answered()), |renderer| Some(renderer.trial(&TRIAL)))}
            {step("Mask", |part| ms(part.mask_ms), |renderer| Some(renderer.mask(1)))}
            {step("Blank", |part| part.viewing_ms.and(until_answered()), |_| None)}
            {step("Feedback", |part| ms(Some(part.feedback.as_ref()?.duration_ms)),
                |renderer| Some(renderer.feedback(&TRIAL, Shape::Convex)))}
        </ol>
    }
    .into_any()
}

fn ms(time: Option<u32>) -> Option<String> {
    Some(format!("{} ms", time?))
}

fn until_answered() -> Option<String> {
    Some("until answered".into())
}

fn interval([shortest, longest]: [u32; 2]) -> String {
    if shortest == longest { format!("{longest} ms") } else { format!("{shortest}–{longest} ms") }
}

/// The surround, with what `draw` gives in its middle, shrunk until the whole display is `width_px`.
fn screen(
    stimulus: Memo<Stimulus>,
    width_px: f64,
    draw: impl Fn(&Renderer) -> Option<Image> + 'static,
) -> AnyView {
    let (canvas, grey) = (NodeRef::<Canvas>::new(), RwSignal::new(0));
    Effect::new(move || {
        let (Some(canvas), stimulus) = (canvas.get(), stimulus.read()) else { return };
        let ratio = dom::window().device_pixel_ratio();
        let renderer = Renderer::new(&stimulus, width_px * ratio / stimulus.extent_deg());
        grey.set(renderer.surround());
        let image = draw(&renderer);
        image.iter().for_each(|image| dom::paint(&canvas, image));
        let side_px = image.map_or(0.0, |image| image.side as f64 / ratio);
        dom::set(&canvas, "style", &format!("width: {side_px}px"));
    });
    let background = move || format!("rgb({0} {0} {0})", grey.get());
    view! { <div class="screen" style:background=background><canvas node_ref=canvas /></div> }
        .into_any()
}
