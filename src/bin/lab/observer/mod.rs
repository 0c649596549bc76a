//! One fit of one participant in detail.

mod controls;
mod numbers;

use cohort::Cohort;
use experiment::trial_file::file_stem;
use fit::numbers::direction_in_words;
use fit::{Fit, Method, Verdict};
use leptos::prelude::*;
use plot::{COLUMN, Chart, Figure, PAGE, PriorPlot, Sign};
use report::figures::{in_users_words, scene_plot, session_plots};
use report::words::{self, UNKNOWABLE};
use web::latest::Latest;
use web::requests::{Check, FitTally};
use web::widgets::{alert, arriving_heading, button, checkbox, note, section};

use crate::exclusion::{erase_button, inclusion, narrow_button, reason_fields};
use crate::figure::figure;
use crate::state::Lab;
use controls::Controls;

/// Each method and the checks have a worker of their own, so that none waits for another.
const CHECK_LANE: usize = 2;

#[derive(Clone, Copy)]
struct Page {
    lab: Lab,
    id: StoredValue<String>,
    observer: Memo<Option<cohort::Observer>>,
    controls: Controls,
    robust: Latest<Fit>,
    paper: Latest<Fit>,
}

pub fn view(lab: Lab, id: String) -> AnyView {
    let id = StoredValue::new(id);
    let observer = Memo::new(move |_| lab.shown().observer(&id.read_value()).cloned());
    let controls = Controls::new(lab.shown().asked.settings);
    let [robust, paper] = [(0, Method::Robust), (1, Method::Paper)].map(|(lane, method)| {
        Latest::follow(lab.observer_pool, lane, move || {
            Some(FitTally(observer.read().as_ref()?.assessment.tally(), controls.settings(method)?))
        })
    });
    let shown = Page { lab, id, observer, controls, robust, paper };
    view! {
        {shown.navigation()}
        {arriving_heading(id.get_value())}
        {move || shown.with(|observer| shown.warnings(observer))}
        {shown.result()}
        {shown.scene()}
        {section("Model checks", shown.checks())}
        {shown.diagnostics()}
        {shown.sessions()}
        {move || shown.with(|observer| shown.data(observer))}
    }
    .into_any()
}

impl Page {
    fn with<T>(self, read: impl FnOnce(&cohort::Observer) -> T) -> Option<T> {
        self.observer.read().as_ref().map(read)
    }

    fn live(self, method: Method) -> Latest<Fit> {
        match method {
            Method::Robust => self.robust,
            Method::Paper => self.paper,
        }
    }

    /// The fit by the method on show. Until its worker has started, the results' own stands in.
    fn shown(self) -> Option<Fit> {
        let method = self.controls.method();
        self.live(method).reply.get().or_else(|| {
            let is_same = self.controls.settings(method)? == self.lab.shown().asked.settings;
            self.with(|own| own.assessment.fit.clone().ok())?.filter(|_| is_same)
        })
    }

    /// What `make` draws under this observer's label, which is their number when it is saved.
    fn figure<F: Figure + 'static>(
        self,
        what: &str,
        width: f64,
        make: impl Fn(&str) -> F + 'static,
    ) -> AnyView {
        let place = move || self.lab.shown().place_of(&self.id.read_value());
        let shown = self.lab.bench.shown.get_untracked();
        let person = shown.observer(&self.id.read_value()).map(|one| shown.cohort.participant(one));
        let name = match person {
            Some(person) if shown.asked.keep_identifiers => person.name.clone(),
            person => person.map(|own| own.shared_name()).unwrap_or_default(),
        };
        figure(self.lab, &file_stem(&[&name, what]), width, move |drawn, moved| {
            make(place().map_or("", |place| &drawn.observers[moved(place)].id))
        })
    }

    /// What `make` draws of the fit that the results hold, which the sliders do not change.
    fn fitted_figure<F: Figure + 'static>(
        self,
        what: &str,
        width: f64,
        make: fn(&Cohort, &cohort::Observer) -> Option<F>,
    ) -> AnyView {
        self.figure(what, width, move |_| -> Box<dyn Figure> {
            match self.with(|own| make(&self.lab.shown().cohort, own)).flatten() {
                Some(figure) => Box::new(figure),
                None => Box::new(Chart::default()),
            }
        })
    }

    fn navigation(self) -> AnyView {
        let Self { lab, id, .. } = self;
        let step = move |label: &'static str, by: isize| {
            let neighbour = move || {
                let shown = lab.shown();
                let place = shown.place_of(&id.read_value())?.checked_add_signed(by)?;
                Some(shown.cohort.observers.get(place)?.id.clone())
            };
            view! {
                <button type="button" disabled=move || neighbour().is_none()
                    on:click=move |_| lab.observer.set(neighbour())>{label}</button>
            }
        };
        let back = button("back", "← Everybody", move || lab.close_observer());
        let included = checkbox("included", "Include in the group".into(), inclusion(lab, id));
        let leaving = (reason_fields(lab, id), narrow_button(lab, id), erase_button(lab, id));
        let steps = (step("Previous", -1), step("Next", 1));
        view! { <div class="actions">{back}{steps}{included}{leaving}</div> }.into_any()
    }

    fn warnings(self, observer: &cohort::Observer) -> Option<AnyView> {
        let lines = observer.flags.iter().map(|flag| view! { <p>{flag.description()}</p> });
        let lines = lines.collect_view();
        (!lines.is_empty()).then(|| view! { <div class="notice">{lines}</div> }.into_any())
    }

    fn result(self) -> AnyView {
        let headline = move || match self.shown() {
            None if self.live(self.controls.method()).failure.get().is_some() => {
                "There is no fit.".into()
            }
            None => "Fitting…".into(),
            Some(fit) if fit.verdict == Verdict::ClearDirection => {
                format!("The prior points {}.", direction_in_words(fit.headline().direction()))
            }
            Some(fit) => fit.verdict.explanation().into(),
        };
        let refusals = Method::ALL.map(|method| {
            move || {
                let is_drawn = method == self.controls.method() || self.controls.overlay.get();
                let failure = self.live(method).failure.get().filter(|_| is_drawn);
                failure.map(|why| alert(format!("Method {method}: {why}")))
            }
        });
        let validated = Signal::derive(move || self.paper.reply.get()?.lambda);
        view! {
            <p class="headline" data-bias-deg=move || self.shown().map(|fit| fit.headline().bias_deg)>{headline}</p>
            <div class="pair">
                <div>{self.figure("prior", COLUMN, move |label| self.polar_plot().titled(label).graduated(self.sign()))}{note(UNKNOWABLE)}</div>
                <div>{self.controls.view(self.lab, validated)}{refusals}{self.estimates()}</div>
            </div>
        }
        .into_any()
    }

    fn estimates(self) -> AnyView {
        let working = move || self.robust.working.get() || self.paper.working.get();
        view! {
            <section class="part estimates" aria-busy=move || working().to_string()>
                <h3>"Both methods"<span class="quiet">{move || working().then_some(" Fitting…")}</span></h3>
                {move || numbers::estimates(Method::ALL.map(|method| self.live(method).reply.get()))}
            </section>
        }
        .into_any()
    }

    fn polar_plot(self) -> PriorPlot {
        let answers = || {
            self.with(|observer| PriorPlot::of_answers(&observer.assessment.tally()))
                .unwrap_or_default()
        };
        let mut plot = self.shown().as_ref().map_or_else(answers, PriorPlot::of_fit);
        let method = self.controls.method();
        if self.controls.overlay.get() {
            let other = if method == Method::Robust { Method::Paper } else { Method::Robust };
            let fit = self.live(other).reply.get().filter(|fit| fit.verdict.has_estimate());
            plot.overlay = fit.map(|fit| (format!("Prior ({other})"), fit.prior));
        }
        plot.labels.prior = format!("Prior ({method})");
        in_users_words(&self.lab.shown().cohort, plot)
    }

    fn sign(self) -> Sign {
        self.lab.chosen(|own| own.figures.left)
    }

    /// The prior's weight, if there was a scene to weigh it against.
    fn scene(self) -> AnyView {
        let weight = Memo::new(move |_| self.with(|own| words::weight(own.estimate()?))?);
        let is_vector_sum = move || {
            let adds = self.with(|own| Some(own.estimate()?.scene.as_ref()?.adds_like_vectors()));
            adds.flatten().unwrap_or(true)
        };
        let content = move |weight: String| {
            let content = view! {
                <p data-weight="">"The prior’s weight, where the scene’s light counts as 1, is "<b>{weight}</b>"."</p>
                <p class="notice" hidden=is_vector_sum>
                    "These answers do not add the prior and the scene like vectors, so the weight describes them poorly."
                </p>
                <div class="pair"><div>{self.fitted_figure("scene", COLUMN, scene_plot)}</div><div></div></div>
            };
            section("Against the scene", content.into_any())
        };
        (move || weight.get().map(|weight| untrack(|| content(weight)))).into_any()
    }

    fn checks(self) -> AnyView {
        let known = move || self.with(|observer| observer.assessment.checks().cloned())?;
        let live = Latest::follow(self.lab.observer_pool, CHECK_LANE, move || {
            let tally = self.with(|observer| observer.assessment.tally())?;
            if known().is_some() {
                return None;
            }
            Verdict::of(&tally).has_estimate().then_some(Check(tally))
        });
        let shown = move || match (known().or(live.reply.get()), live.failure.get()) {
            (Some(checks), _) => numbers::checks(&checks),
            (_, Some(reason)) => alert(reason),
            _ if live.working.get() => note("Simulating…"),
            _ => note("There is no estimate to check."),
        };
        shown.into_any()
    }

    fn diagnostics(self) -> AnyView {
        let validated = move || self.paper.reply.get().filter(|f| !f.cross_validation.is_empty());
        let estimate = move || self.shown().filter(|fit| fit.verdict.has_estimate());
        let charts = (
            self.chart("Residuals", Signal::derive(estimate), Chart::residuals),
            self.chart("Evidence", Signal::derive(estimate), Chart::evidence),
            self.chart("Cross-validation", Signal::derive(validated), |fit, _| {
                Chart::cross_validation(fit)
            }),
        );
        view! { <div class="figures">{charts}</div> }.into_any()
    }

    fn chart(
        self,
        title: &'static str,
        fit: Signal<Option<Fit>>,
        draw: fn(&Fit, Sign) -> Chart,
    ) -> AnyView {
        let make = move |_: &str| {
            fit.read().as_ref().map(|fit| draw(fit, self.sign())).unwrap_or_default()
        };
        view! {
            <section class="part" hidden=move || fit.read().is_none()>
                <h3>{title}</h3>
                {self.figure(&title.to_lowercase(), COLUMN, make)}
            </section>
        }
        .into_any()
    }

    fn sessions(self) -> AnyView {
        let is_fitted = Memo::new(move |_| {
            self.with(|own| (own.about.sessions.len() > 1).then_some(!own.sessions.is_empty()))?
        });
        let agreement = move || {
            let agreement = self.with(cohort::Observer::agreement)??;
            Some(numbers::agreement(&agreement.headline(self.controls.method())))
        };
        let fits = move || {
            let plots =
                self.fitted_figure("sessions", PAGE, |all, own| Some(session_plots(all, own)));
            view! {
                <p>{agreement}" Each session is fitted by method robust, with everybody’s σ."</p>
                <div class="sessions">{plots}</div>
            }
        };
        let content = move |is_fitted| match is_fitted {
            true => untrack(fits).into_any(),
            false => button("fit-sessions", "Fit each session", move || self.lab.fit_sessions()),
        };
        (move || is_fitted.get().map(|is| section("Sessions", content(is)))).into_any()
    }

    fn data(self, observer: &cohort::Observer) -> AnyView {
        let shown = self.lab.bench.shown.get_untracked();
        let planned = shown.place_of(&observer.id).map(|place| &shown.plan.observers[place]);
        let times = planned.map(|own| own.answers.response_times()).unwrap_or_default();
        let histogram = (!times.is_empty()).then(|| {
            let figure =
                self.figure("response-times", COLUMN, move |_| Chart::response_times(&times));
            section("Response times", figure)
        });
        view! {
            <div class="figures">{histogram}{section("Quality", numbers::quality(observer))}</div>
            <details hidden=observer.facts.iter().next().is_none()>
                <summary>"What the files say"</summary>
                {numbers::details(&shown.cohort, observer)}
            </details>
        }
        .into_any()
    }
}
