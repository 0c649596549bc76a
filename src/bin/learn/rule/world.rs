use fit::numbers::{fixed, percent};
use leptos::prelude::*;
use max_depth::{Point, Round, Scorecard, Segment, Segments};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use web::widgets::{Slider, button};

use super::scene::{A, WINDOW};
use super::segments::pair;
use crate::widgets::{Lesson, Stage, bar, choices};

const BATCH: usize = 1000;

/// Names, with ε and the ratio of a special case's true prior to its parent's.
const PRESETS: [(&str, (f64, f64)); 4] = [
    ("Equal", (0.05, 1.0)),
    ("Uncommon", (0.05, 0.1)),
    ("Rare", (0.05, 0.02)),
    ("Blurry", (0.2, 0.1)),
];

fn tiles(card: &Scorecard) -> Vec<AnyView> {
    let tile = |&(round, b): &(Round, Segment)| {
        let answer = |who: &str, node: usize| {
            let (class, mark) =
                if node == round.scene { ("right", "✓") } else { ("wrong", "✗") };
            view! { <span class=class>{format!("{mark} {who}")}</span> }
        };
        let (truth, looks) = (&card.space.names()[round.scene], &card.space.names()[round.image]);
        view! {
            <li>
                <b>{truth.clone()}</b>
                <Stage label=format!("Looks {looks}") drawing=move || framed(b) />
                {answer("Rule", round.rule)} " " {answer("Bayes", round.bayes)}
            </li>
        }
        .into_any()
    };
    card.latest.iter().map(tile).collect()
}

fn scores(Scorecard { score, cost, .. }: &Scorecard) -> AnyView {
    let share = |right: u32| f64::from(right) / f64::from(score.rounds);
    let outlook = if cost.departure == 0.0 {
        format!("In the long run they never differ, and score {}.", percent(cost.rule_accuracy))
    } else {
        let (departure, lost) = (percent(cost.departure), fixed(100.0 * cost.accuracy_lost, 1));
        format!("In the long run they differ on {departure}, and the rule loses {lost} points.")
    };
    view! {
        <div class="abreast">
            {bar("The rule", share(score.rule), "orange")}
            {bar("True Bayes", share(score.bayes), "blue")}
        </div>
        <p class="outlook">"Right answers in "{score.rounds}" simulated scenes. "{outlook}</p>
    }
    .into_any()
}

/// Segment A and `b`, enlarged to fill a tile.
fn framed(b: Segment) -> Vec<AnyView> {
    let ends = [A.marked, A.free, b.marked, b.free];
    let centre = ends.iter().fold(Point::ORIGIN, |sum, &end| sum + end * 0.25);
    let reach = ends.map(|end| (end - centre).length()).into_iter().fold(0.0, f64::max);
    let place = |end: Point| (end - centre) * (0.9 / reach);
    let [a, b] = [A, b].map(|line| Segment { marked: place(line.marked), free: place(line.free) });
    pair(a, b)
}

pub fn lesson() -> Lesson {
    let (first_epsilon, first_ratio) = PRESETS[0].1;
    let (epsilon, ratio) = (RwSignal::new(first_epsilon), RwSignal::new(first_ratio));
    let rng = StoredValue::new(ChaCha8Rng::seed_from_u64(1));
    let begin = move || {
        let segments = Segments::with_epsilon(epsilon.get(), WINDOW).expect("ε is in range");
        let mut card = Scorecard::new(segments, ratio.get()).expect("the ratio is in range");
        card.play(BATCH, A, &mut *rng.write_value());
        card
    };
    let card = RwSignal::new(untrack(begin));
    Effect::new(move || card.set(begin()));
    let play = move |count| card.write().play(count, A, &mut *rng.write_value());
    let choose = move |preset: (f64, f64)| {
        epsilon.set(preset.0);
        ratio.set(preset.1);
    };
    let picture = view! {
        <ul class="tiles">{move || tiles(&card.read())}</ul>
        <div aria-live="polite">{move || scores(&card.read())}</div>
    };
    let controls = view! {
        {choices("Worlds", &PRESETS, move || (epsilon.get(), ratio.get()), choose)}
        <Slider
            label="A special case is"
            value=ratio
            range=(0.01, 1.0, 0.01)
            shown=move || format!("{}× as common as the one above", fixed(ratio.get(), 2))
        />
        <Slider
            label="Chance of an accident ε"
            value=epsilon
            range=(0.01, 0.4, 0.01)
            shown=move || fixed(epsilon.get(), 2)
        />
        <div class="choices">
            <button class="primary" on:click=move |_| play(BATCH)>
                "Sample "{BATCH}" more"
            </button>
            {button("one-more", "One more", move || play(1))}
        </div>
    };
    Lesson {
        id: "world",
        title: "Keep score",
        text: &[
            "Here a made-up world deals out pairs of lines, and the rule and Bayes each guess what \
             they are. The tiles show the last six, under their true names. “True Bayes” has been \
             told how common each kind is. The rule has not.",
            "The rule loses only where a special case is rarer than the accident that mimics it. \
             Try “Rare”, or “Blurry”, where accidents are common.",
        ],
        pictures: vec![picture.into_any()],
        controls: vec![controls.into_any()],
    }
}
