use classroom::Demonstration;
use fit::numbers::fixed;
use leptos::prelude::*;
use plot::{Chart, PriorPlot};
use web::widgets::Slider;

use super::figures::{answers, plot};
use crate::widgets::Lesson;

pub fn lesson() -> Lesson {
    let demonstration = StoredValue::new(Demonstration::new(25.0, 0));
    let factor = RwSignal::new(1.0);
    let observer = Memo::new(move |_| demonstration.read_value().stretched(factor.get()));
    let priors = move || {
        let mut plot = PriorPlot {
            prior: Some(observer.read().prior.clone()),
            overlay: Some(("Before".into(), demonstration.read_value().observer.prior.clone())),
            scale: Some(2.5),
            ..PriorPlot::default()
        };
        plot.labels.prior = "Stretched".into();
        plot
    };
    let slider = view! {
        <Slider
            label="Stretch left and right"
            value=factor
            range=(1.0, 4.0, 0.1)
            shown=move || fixed(factor.get(), 1) + "×"
        />
    };
    Lesson {
        id: "opposites",
        title: "Different priors, same answers",
        text: &[
            "Stretch the prior, so that light from the left and light from the right both become \
             likelier. Its shape changes, yet the answers do not move at all.",
            "A disc only ever sets one light against its opposite. If both bars double, the odds \
             stay the same.",
            "So any pattern that repeats every half turn (180°) is invisible to this experiment. \
             The shape that we draw is one of many that fit equally well.",
        ],
        pictures: vec![
            plot(priors),
            plot(move || Chart { aspect: Some(0.95), ..answers(Some(&observer.read())) }),
        ],
        controls: vec![slider.into_any()],
    }
}
