//! The settings that the observer view tries out. They change nobody else's fit until asked.

use fit::{FitSettings, Method};
use leptos::prelude::*;
use web::widgets::{Binding, Slider, checkbox, choose};

use crate::state::Lab;

const BOOTSTRAP_REFITS: u32 = 500;
/// What the paper used for all its people.
const USUAL_LAMBDA: f64 = 400.0;

#[derive(Clone, Copy)]
pub struct Controls {
    method: RwSignal<Option<Method>>,
    pub overlay: RwSignal<bool>,
    sigma_db: RwSignal<f64>,
    lambda: RwSignal<Option<f64>>,
    bootstrap: RwSignal<u32>,
}

impl Controls {
    pub fn new(settings: FitSettings) -> Self {
        Self {
            method: RwSignal::new(Some(settings.method())),
            overlay: RwSignal::new(false),
            sigma_db: RwSignal::new(settings.sigma().0),
            lambda: RwSignal::new(settings.lambda()),
            bootstrap: RwSignal::new(settings.bootstrap()),
        }
    }

    /// The method on show.
    pub fn method(self) -> Method {
        self.method.get().unwrap_or_default()
    }

    pub fn settings(self, method: Method) -> Option<FitSettings> {
        let all = FitSettings::new(
            Method::Paper,
            self.sigma_db.get(),
            self.lambda.get(),
            self.bootstrap.get(),
        );
        Some(all.ok()?.with_method(method))
    }

    /// `validated` is the λ that cross-validation chose.
    pub fn view(self, lab: Lab, validated: Signal<Option<f64>>) -> AnyView {
        let lambda = move || self.lambda.get().or(validated.get()).unwrap_or(USUAL_LAMBDA).round();
        let automatic = Binding::new(
            move || self.lambda.read().is_none(),
            move |on: bool| self.lambda.set((!on).then(lambda)),
        );
        // A bootstrap takes seconds, so it is dropped when a slider moves.
        let sigma = Binding::new(
            move || self.sigma_db.get(),
            move |db| {
                self.sigma_db.set(db);
                self.bootstrap.set(0);
            },
        );
        let log_lambda = Binding::new(
            move || lambda().log10(),
            move |log| {
                self.lambda.set(Some(10_f64.powf(log).round()));
                self.bootstrap.set(0);
            },
        );
        let bootstrap = Binding::new(
            move || self.bootstrap.get() > 0,
            move |on| self.bootstrap.set(if on { BOOTSTRAP_REFITS } else { 0 }),
        );
        let tried = move || self.settings(self.method());
        let in_use = move || tried() == Some(lab.chosen(|own| own.settings));
        let methods = Method::ALL.map(|method| (method, method.name()));
        view! {
            <div class="controls">
                {choose("shown-method", "Method to draw", &methods, self.method)}
                {checkbox("overlay", "Draw the other over it".into(), self.overlay.into())}
            </div>
            <Slider name="sigma-slider" label="Noise σ" value=sigma range=(0.5, 6.0, 0.1)
                shown=move || format!("{} dB", self.sigma_db.get()) />
            <fieldset>
                <legend>"Method paper"</legend>
                <Slider name="lambda-slider" label="Smoothing λ" value=log_lambda
                    range=(1.0, 4.0, 0.02) shown=move || lambda().to_string() />
                <div class="ticks">
                    {checkbox("cross-validate", "Choose λ by cross-validation".into(), automatic)}
                    {checkbox("bootstrap-intervals", "Bootstrap its intervals".into(), bootstrap)}
                </div>
            </fieldset>
            <button type="button" data-action="use-settings" disabled=in_use
                on:click=move |_| tried().into_iter().for_each(|settings| lab.choose(|own| own.settings = settings))>
                "Use for everybody, and in exports"
            </button>
        }
        .into_any()
    }
}
