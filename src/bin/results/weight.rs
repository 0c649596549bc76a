//! What a study with a scene adds to the result: the prior's weight, in a sentence and a figure.

use fit::Fit;
use fit::numbers::hundredths;
use plot::{Figure, GroupGrid, SceneSeries, Sign, Title};
use web::{dom, figure};
use web_sys::Element;

use crate::wording::Wording;

/// Fills `parent`, if `fit` has a weight.
pub fn show(parent: &Element, wording: &Wording, fit: &Fit) {
    let Some((series, weight)) = SceneSeries::of_fit("", fit).zip(fit.weight) else { return };
    let sentence = dom::append(parent, "p", "", &sentences(wording, fit, weight).join(" "));
    dom::set(&sentence, "data-weight", &weight.to_string());
    let mut grid = GroupGrid::of_scene(&[series], "", Sign::Positive);
    for (title, words) in grid.titles() {
        *words = wording.caption(if title == Title::X { "plot.scene" } else { "plot.assumed" });
    }
    // The figure's own description is in English.
    let picture = dom::append(parent, "figure", "", "");
    dom::set(&picture, "aria-hidden", "true");
    figure::show(&picture, grid);
    dom::append(parent, "p", "quiet", wording.text.get("weight.key"));
}

/// Where the interval is open, the number itself means little, so its closed end is said instead.
fn sentences(wording: &Wording, fit: &Fit, weight: f64) -> Vec<String> {
    let text = &wording.text;
    let number = |value: f64| wording.number(&hundredths(value));
    let with = |key, value| text.fill(key, &[("weight", &number(value))]);
    let mut sentences = match fit.weight_interval.unwrap_or_default() {
        [Some(from), Some(to)] => vec![
            with("weight.about", weight),
            text.fill("result.interval", &[("from", &number(from)), ("to", &number(to))]),
        ],
        [Some(least), None] => vec![with("weight.least", least)],
        [None, Some(most)] => vec![with("weight.most", most)],
        [None, None] => return vec![text.get("weight.unclear").into()],
    };
    if fit.scene.as_ref().is_some_and(|scene| !scene.adds_like_vectors()) {
        sentences.push(text.get("weight.misfit").into());
    }
    sentences
}
