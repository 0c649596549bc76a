use fit::ObserverModel;
use fit::numbers::{fixed, signed};
use leptos::prelude::*;
use plot::{Axis, Chart, Mark, Series};
use web::widgets::Slider;

use super::figures::{at_disc, by_angle, curve, plot};
use crate::widgets::{Lesson, PriorDial, stat};

pub fn lesson() -> Lesson {
    let dial = PriorDial::new();
    let concavity = RwSignal::new(0.5);
    let neutral = Memo::new(move |_| ObserverModel::new(dial.prior.get()));
    let observer =
        Memo::new(move |_| ObserverModel { concavity: concavity.get(), ..neutral.get() });
    let of = move |observer: Memo<ObserverModel>| observer.read().evidence(dial.bright.get()).0;
    let readings = view! {
        <Slider
            label="Expects dents"
            value=concavity
            range=(0.2, 0.8, 0.01)
            shown=move || fixed(100.0 * concavity.get(), 0) + "% of the time"
        />
        <div class="stats">
            {stat("From the bars", move || signed(of(neutral)) + " dB")}
            {stat("From the slider", move || signed(of(observer) - of(neutral)) + " dB")}
        </div>
        {stat("Evidence for bump", move || signed(of(observer)) + " dB")}
    };
    Lesson {
        id: "evidence",
        title: "Adding up the evidence",
        text: &[
            "Some people expect more dents than bumps, whatever the light. Move “Expects dents”: \
             the bars stay as they are, but the whole curve shifts.",
            "So two things set the odds. They simply add up if we write odds in *decibels* (dB): \
             0 dB is a toss-up, +3 dB is 2 to 1 for a bump, +10 dB is 10 to 1, and minus favours a \
             dent. The total is the *evidence*.",
        ],
        pictures: vec![dial.view(), plot(move || at_disc(evidence(&observer.read()), dial))],
        controls: vec![readings.into_any(), dial.presets()],
    }
}

fn evidence(observer: &ObserverModel) -> Chart {
    let y = Axis::new("Evidence for bump (dB)").range(-20.0, 20.0).step(10.0);
    let line = Series::line("", curve(|angle| observer.evidence(angle).0));
    Chart { marks: vec![Mark::y(0.0, "")], aspect: Some(0.95), ..by_angle(y, vec![line]) }
}
