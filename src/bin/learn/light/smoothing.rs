use classroom::{Demonstration, Smoothing};
use fit::numbers::fixed;
use fit::{Fit, FitSettings, HUMAN_SIGMA, Method};
use leptos::prelude::*;
use plot::{Axis, Chart, Mark, Series};
use web::widgets::{Slider, button};

use super::figures::{estimate, plot};
use super::fitting::Fitter;
use crate::widgets::{Lesson, stat};

pub fn lesson(fitter: Fitter) -> Lesson {
    let demonstration = Demonstration::new(25.0, 1);
    let tally = StoredValue::new(demonstration.tally(Demonstration::TRIALS / 2));
    let request = move |lambda| {
        let settings = FitSettings::new(Method::Paper, HUMAN_SIGMA.0, lambda, 0);
        (tally.get_value(), settings.expect("the slider keeps λ in range"))
    };
    let step = RwSignal::new(0.0);
    let lambda = move || Smoothing::lambda(step.get());
    let fitted = fitter.follow(move || request(Some(lambda())));
    let validated = fitter.follow(move || request(None));

    let best = move || validated.fit.read().as_ref().and_then(|fit| fit.lambda);
    let judgement =
        move |fit: &Fit| match fit.lambda.zip(best()).map(|(used, best)| Smoothing::of(used, best))
        {
            None => "…",
            Some(Smoothing::TooLittle) => "chasing stray answers",
            Some(Smoothing::TooMuch) => "too stiff",
            Some(Smoothing::AboutRight) => "about right",
        };
    let slider = view! {
        <Slider
            label="Smoothing λ"
            value=step
            range=(0.0, Smoothing::STEPS, 1.0)
            shown=move || fixed(lambda(), 0)
        />
    };
    let choose = move || best().into_iter().for_each(|best| step.set(Smoothing::step(best)));
    Lesson {
        id: "smoothing",
        title: "How smooth?",
        text: &[
            "Left free, a fit chases every stray answer and turns out jagged. So Stone, Kerrigan \
             and Porrill, who devised this experiment, charge it a price for each wiggle. The \
             price is *λ* (lambda). Raise it, and see the outline calm down, then go too flat.",
            "To choose λ, hide some answers from the fit, and see how badly it predicts them. The \
             chart shows that error. The best λ is at the bottom of the curve.",
        ],
        pictures: vec![
            plot(move || estimate(fitted.fit.read().as_ref(), Some(&demonstration.observer.prior))),
            plot(move || held_out(validated.fit.read().as_ref(), lambda())),
        ],
        controls: vec![
            slider.into_any(),
            stat("The fit is", move || fitted.text(|fit| judgement(fit).into())),
            button("choose-lambda", "Let the answers choose", choose),
            fitted.notice(),
        ],
    }
}

fn held_out(validated: Option<&Fit>, lambda: f64) -> Chart {
    let losses = validated.iter().flat_map(|fit| &fit.cross_validation);
    Chart {
        x: Axis::new("Smoothing λ")
            .log()
            .range(Smoothing::lambda(0.0), Smoothing::lambda(Smoothing::STEPS)),
        y: Axis::new("Error on hidden answers"),
        series: vec![Series::line("", losses.map(|point| (point.lambda, point.loss)))],
        marks: vec![Mark::x(lambda, "your λ")],
        aspect: Some(0.95),
        ..Chart::default()
    }
}
