//! The library's figures, as the explainer shows them.

use experiment::Angle;
use fit::{Fit, ObserverModel, Prior, Verdict};
use leptos::prelude::*;
use plot::{Axis, Chart, Figure, Mark, PriorPlot, Series, Sketch};
use web::figure::Plot;

use crate::widgets::PriorDial;

/// Figures are laid out for this width and then enlarged, to be read from the back of a hall.
const LAYOUT_WIDTH: f64 = 300.0;

struct Enlarged<F>(F);

impl<F: Figure> Figure for Enlarged<F> {
    fn description(&self) -> String {
        self.0.description()
    }

    fn sketch(&self, width: f64) -> Sketch {
        self.0.sketch(width)
    }

    fn sketch_for_display(&self, _: f64) -> Sketch {
        self.sketch(LAYOUT_WIDTH)
    }
}

pub fn plot<F: Figure + 'static>(figure: impl Fn() -> F + 'static) -> AnyView {
    view! { <Plot figure=move || Enlarged(figure()) /> }.into_any()
}

/// A fitted prior on a steady scale, with the true one if it is to be shown.
pub fn estimate(fit: Option<&Fit>, truth: Option<&Prior>) -> PriorPlot {
    let directed = fit.filter(|fit| fit.verdict == Verdict::ClearDirection);
    let mut plot = PriorPlot {
        prior: fit.map(|fit| fit.prior.clone()),
        overlay: truth.map(|prior| ("True prior".into(), prior.clone())),
        mean: directed.map(|fit| fit.prior.mean_vector()),
        ..PriorPlot::default()
    };
    plot.scale = Some(plot.peak().max(2.5));
    plot.labels.prior = "Estimate".into();
    plot.labels.mean = "Its direction".into();
    plot
}

/// A chart of something that depends on the direction of a disc's bright side.
pub fn by_angle(y: Axis, series: Vec<Series>) -> Chart {
    // As on the dials, left of the top lies to the left.
    let x = Axis::new("Bright side (180° left, 90° top)").reversed();
    let x = x.range(0.0, 360.0).step(90.0).unit("°");
    Chart { x, y, series, ..Chart::default() }
}

/// Such a chart, with the disc of `dial` pointed out.
pub fn at_disc(mut chart: Chart, dial: PriorDial) -> Chart {
    chart.marks.push(Mark::x(dial.bright.get().degrees(), "this disc"));
    chart
}

pub fn curve(value: impl Fn(Angle) -> f64) -> impl Iterator<Item = (f64, f64)> {
    (0..=360).step_by(4).map(f64::from).map(move |x| (x, value(Angle::from_degrees(x))))
}

/// How often `observer` says "bump".
pub fn answers(observer: Option<&ObserverModel>) -> Chart {
    let line = |observer: &ObserverModel| {
        Series::line("", curve(|angle| 100.0 * observer.p_convex(angle)))
    };
    let y = Axis::new("Says “bump” (%)").range(0.0, 110.0).step(50.0).unit("%");
    by_angle(y, observer.map(line).into_iter().collect())
}
