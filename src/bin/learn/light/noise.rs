use classroom::Demonstration;
use experiment::Angle;
use fit::numbers::{direction_in_words, fixed};
use fit::{Fit, FitSettings, HUMAN_SIGMA, Method};
use leptos::prelude::*;
use plot::{Chart, Ink, Series};
use web::widgets::Slider;

use super::figures::{answers, estimate, plot};
use super::fitting::Fitter;
use crate::widgets::{Lesson, stat};

pub fn lesson(fitter: Fitter) -> Lesson {
    let tally = Demonstration::new(25.0, 2).tally(Demonstration::TRIALS);
    let sigma_db = RwSignal::new(HUMAN_SIGMA.0);
    let fitted = fitter.follow(move || {
        let settings = FitSettings::new(Method::Robust, sigma_db.get(), None, 0);
        (tally.clone(), settings.expect("the slider keeps σ in range"))
    });
    let slider = view! {
        <Slider
            label="Assumed noise σ"
            value=sigma_db
            range=(0.5, 3.3, 0.1)
            shown=move || fixed(sigma_db.get(), 1) + " dB"
        />
    };
    let direction = |fit: &Fit| direction_in_words(Angle::from_bias(fit.boundary_bias_deg));
    Lesson {
        id: "noise",
        title: "Strong prior, or little noise?",
        text: &[
            "The fit has to assume how much noise a person has. That amount is *σ* (sigma), and \
             2\u{a0}dB is the usual guess. Slide it: the estimated prior swells and shrinks, but its \
             curve matches the answers (dots) just as before.",
            "A strong prior with much noise acts just like a weak one with little. So the answers \
             tell us a prior’s direction, but not its *strength*: the arrow’s length, from 0 for \
             flat to 1 for certain.",
        ],
        pictures: vec![
            plot(move || estimate(fitted.fit.read().as_ref(), None)),
            plot(move || predictions(fitted.fit.read().as_ref())),
        ],
        controls: vec![
            slider.into_any(),
            stat("Strength", move || fitted.text(|fit| fixed(fit.mean_vector_length, 2))),
            stat("Direction", move || fitted.text(direction)),
            fitted.notice(),
        ],
    }
}

fn predictions(fit: Option<&Fit>) -> Chart {
    let mut chart = answers(fit.map(Fit::observer).as_ref());
    let shares = fit.iter().flat_map(|fit| &fit.answers);
    let points = shares.map(|answers| (answers.angle.degrees(), 100.0 * answers.share()));
    chart.series.push(Series::points("Simulated answers", points).ink(Ink::Orange));
    Chart { aspect: Some(0.95), ..chart }
}
