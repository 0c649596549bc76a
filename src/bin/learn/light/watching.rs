use std::time::Duration;

use classroom::Demonstration;
use experiment::{Angle, Shape};
use fit::numbers::fixed;
use fit::{Fit, FitSettings, arc_width_deg};
use leptos::prelude::*;
use plot::{Axis, Chart, Ink, Series, Stroke};
use web::widgets::button;

use super::figures::{estimate, plot};
use super::fitting::Fitter;
use crate::widgets::{Lesson, disc, render_disc, stat};

const FULL_RUN: u32 = Demonstration::TRIALS;
const FIRST_TRIALS: u32 = 18;
const TICK: Duration = Duration::from_millis(110);
/// The true biases of the observers who take turns.
const BIASES_DEG: [f64; 5] = [25.0, -40.0, 8.0, 70.0, 160.0];
/// The greatest error that the chart shows.
const REACH_DEG: f64 = 60.0;

/// Two views of one run: its prior, and the error in its direction.
pub fn lessons(fitter: Fitter) -> [Lesson; 2] {
    let (turn, trials) = (RwSignal::new(0), RwSignal::new(FIRST_TRIALS));
    let bias_deg = move || BIASES_DEG[turn.get() % BIASES_DEG.len()];
    let demonstration = Memo::new(move |_| Demonstration::new(bias_deg(), turn.get() as u64));
    let fitted =
        fitter.follow(move || (demonstration.read().tally(trials.get()), FitSettings::default()));
    let latest = Signal::derive(move || demonstration.read().trials[trials.get() as usize - 1]);

    let history = RwSignal::new(Vec::<Fit>::new());
    Effect::new(move || {
        let Some(fit) = fitted.fit.get() else { return };
        // A new observer starts from fewer trials, which clears the old one's fits.
        history.write().retain(|earlier| earlier.trials < fit.trials);
        history.write().push(fit);
    });

    let margin = |fit: &Fit| {
        format!("±{}°", fixed(fit.bias_interval_deg.map_or(360.0, arc_width_deg) / 2.0, 0))
    };
    let another = move || {
        trials.set(FIRST_TRIALS);
        *turn.write() += 1;
    };
    let player = Player::new(trials);
    let controls = move |reading: AnyView| {
        let answers = stat("Answers", move || fitted.text(|fit| fit.trials.to_string()));
        let another = button("another-person", "Another person", another);
        vec![
            view! { <div class="choices">{player.button()} {another}</div> }.into_any(),
            view! { <div class="stats">{answers} {reading}</div> }.into_any(),
            fitted.notice(),
        ]
    };
    let truth = move || demonstration.read().observer.prior.clone();
    [
        Lesson {
            id: "watch",
            title: "Work backwards",
            text: &[
                "We cannot see anyone’s prior, only their answers. This person is simulated, so for \
                 once we know the true prior (dotted). Press Run to let them answer.",
                "The blue shape is the prior that best explains their answers so far. A computer \
                 finds it without seeing the truth. That search is called a *fit*.",
                "The arrow shows which way the blue shape leans. The outer circle, “2.5×”, is two \
                 and a half times the size of a flat prior.",
            ],
            pictures: vec![plot(move || estimate(fitted.fit.read().as_ref(), Some(&truth())))],
            controls: controls(trial(latest)),
        },
        Lesson {
            id: "sure",
            title: "How sure can we be?",
            text: &[
                "The line follows that arrow as the answers come in. At 0° it points exactly the \
                 right way. It wanders at first, and then settles.",
                "The pale band is the fit’s own margin of error, and it narrows as answers add up. \
                 It should take in the truth about 19 times in 20, so it is called the *95% \
                 interval*. Try a few people.",
            ],
            pictures: vec![plot(move || errors(&history.read(), &demonstration.read()))],
            controls: controls(stat("Known to within", move || fitted.text(margin))),
        },
    ]
}

/// A disc, and what the observer said of it.
fn trial(latest: Signal<(Angle, Shape)>) -> AnyView {
    let image = render_disc(Shape::Convex, Signal::derive(move || latest.get().0));
    let answer = move || if latest.get().1 == Shape::Convex { "“bump”" } else { "“dent”" }.into();
    view! {
        <div class="latest">
            <div class="seen">{disc(image)}</div>
            {stat("They say", answer)}
        </div>
    }
    .into_any()
}

/// Adds trials, ever faster, up to a full run. Both lessons show the one run, so they share it.
#[derive(Clone, Copy)]
struct Player {
    trials: RwSignal<u32>,
    playing: RwSignal<bool>,
}

impl Player {
    fn new(trials: RwSignal<u32>) -> Self {
        let player = Self { trials, playing: RwSignal::new(false) };
        Effect::new(move || {
            if player.playing.get() {
                let timer = set_interval_with_handle(move || player.tick(), TICK);
                let timer = timer.expect("a page has timers");
                on_cleanup(move || timer.clear());
            }
        });
        player
    }

    fn is_finished(self) -> bool {
        self.trials.get() == FULL_RUN
    }

    fn tick(self) {
        self.trials.update(|trials| *trials = (*trials + 1 + *trials / 16).min(FULL_RUN));
        if self.is_finished() {
            self.playing.set(false);
        }
    }

    fn button(self) -> AnyView {
        let toggle = move |_| {
            if self.is_finished() {
                self.trials.set(FIRST_TRIALS);
            }
            self.playing.set(!self.playing.get());
        };
        let label = move || if self.playing.get() { "Pause" } else { "Run" };
        view! { <button class="primary" on:click=toggle>{label}</button> }.into_any()
    }
}

/// The error in each fit's direction, with its interval.
fn errors(history: &[Fit], demonstration: &Demonstration) -> Chart {
    let [low, middle, high] = [0, 1, 2].map(|which| {
        let error = move |fit| demonstration.errors_deg(fit)[which].clamp(-REACH_DEG, REACH_DEG);
        history.iter().map(move |fit| (f64::from(fit.trials), error(fit)))
    });
    let span = [FIRST_TRIALS, FULL_RUN].map(f64::from);
    Chart {
        x: Axis::new("Answers").log().range(span[0], span[1]),
        y: Axis::new("Error in direction (°)").range(-REACH_DEG, REACH_DEG).step(30.0).unit("°"),
        series: vec![
            Series::band("95% interval", low, high),
            Series::line("", span.map(|x| (x, 0.0))).ink(Ink::Green).stroke(Stroke::Dotted),
            Series::line("Estimate", middle.clone()),
            Series::points("", middle.rev().take(1)),
        ],
        aspect: Some(0.75),
        ..Chart::default()
    }
}
