//! Polar plots as a journal wants them. A participant's result does without, and so loads sooner.

use experiment::Angle;

use crate::dial::Dial;
use crate::panels::tile;
use crate::{
    ArrowPlot, Figure, Ink, PolarLabels, PriorGrid, PriorPlot, Sign, Sketch, Text, Title, sentences,
};

/// The least width at which graduated dials stand side by side.
const DIAL_WIDTH: f64 = 280.0;

/// A polar plot with degrees round its rim, and its radial scales in its caption.
pub struct Graduated {
    figure: Box<dyn Figure>,
    /// The title above its one dial. A grid's dials have no room for ticks.
    title: Option<String>,
    sign: Sign,
    scales: Vec<String>,
}

impl PolarLabels {
    fn directions(&mut self) -> impl Iterator<Item = (Angle, &mut String)> {
        Angle::grid(4).zip([&mut self.right, &mut self.up, &mut self.left, &mut self.down])
    }

    fn number(&mut self, sign: Sign) {
        self.directions().for_each(|(angle, word)| *word = format!("{word} {}", sign.tick(angle)));
    }
}

fn scales(plots: &[PriorPlot]) -> Vec<String> {
    let scales = [
        (plots.iter().any(PriorPlot::has_answers), "Percentages: proportion of answers"),
        (plots.iter().any(PriorPlot::has_prior), "×: prior density, in multiples of a flat prior"),
        (plots.iter().any(|plot| plot.mean.is_some()), "Arrow’s length: strength, 1 at the rim"),
    ];
    scales.iter().filter(|scale| scale.0).map(|scale| scale.1.into()).collect()
}

impl PriorPlot {
    /// With degrees and scales.
    pub fn graduated(mut self, sign: Sign) -> Graduated {
        self.labels.number(sign);
        let (title, scales) = (Some(self.title.clone()), scales(std::slice::from_ref(&self)));
        Graduated { figure: Box::new(self), title, sign, scales }
    }
}

impl PriorGrid {
    /// With degrees and scales.
    pub fn graduated(mut self, sign: Sign) -> Graduated {
        for PriorPlot { labels, .. } in &mut self.plots {
            // A small dial has room for only the numbers.
            labels.directions().for_each(|(angle, word)| *word = sign.tick(angle));
        }
        Graduated { scales: scales(&self.plots), figure: Box::new(self), title: None, sign }
    }
}

impl ArrowPlot {
    /// `plots` with degrees, and with these sentences to say what the arrows' lengths are.
    pub(super) fn graduated(plots: Vec<Self>, sign: Sign, scales: Vec<String>) -> Graduated {
        let dial = |mut plot: Self| {
            plot.labels.number(sign);
            let title = Some(plot.title.clone());
            Graduated { title, figure: Box::new(plot), sign, scales: Vec::new() }
        };
        let figure = Box::new(Dials(plots.into_iter().map(dial).collect()));
        Graduated { figure, title: None, sign, scales }
    }
}

/// Dials side by side, which share a caption.
struct Dials(Vec<Graduated>);

impl Figure for Dials {
    fn description(&self) -> String {
        Vec::from_iter(self.0.iter().map(|dial| dial.figure.description())).join(" ")
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        self.0.iter_mut().flat_map(Figure::titles).collect()
    }

    fn sketch(&self, width: f64) -> Sketch {
        tile(width, (width / DIAL_WIDTH) as usize, &self.0, |_, dial, width| dial.sketch(width))
    }
}

impl Graduated {
    /// With a title over its key, if its colours stand for a factor's levels.
    #[must_use]
    pub fn keyed(mut self, key_title: &str) -> Self {
        self.titles().into_iter().for_each(|(_, title)| *title = key_title.into());
        self
    }

    fn convention(&self) -> String {
        format!("Degrees are from straight above, and {} is left", self.sign)
    }

    fn annotate(&self, mut sketch: Sketch) -> Sketch {
        let dial = |title: &String| Dial::append(&mut Sketch::titled(sketch.width, title));
        if let Some(dial) = self.title.as_ref().map(dial) {
            for angle in Angle::grid(12) {
                sketch.line([dial.at(angle, 1.0), dial.outside(angle, 4.0)], Ink::Grey.pen(0.9));
            }
            let unnamed = Angle::grid(12).enumerate().filter(|(index, _)| index % 3 != 0);
            for (_, angle) in unnamed.filter(|_| dial.radius > 100.0) {
                let clearance = 11.0 + 12.0 * angle.unit_vector().0.abs();
                sketch.text(dial.outside(angle, clearance), Text::small(&self.sign.tick(angle)));
            }
        }
        sketch
    }
}

impl Figure for Graduated {
    fn description(&self) -> String {
        sentences([&*self.figure.description(), &self.convention()])
    }

    fn caption(&self) -> String {
        sentences([&self.convention()].into_iter().chain(&self.scales).map(String::as_str))
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        self.figure.titles()
    }

    fn sketch(&self, width: f64) -> Sketch {
        self.annotate(self.figure.sketch(width))
    }

    fn sketch_for_display(&self, width: f64) -> Sketch {
        self.annotate(self.figure.sketch_for_display(width))
    }
}
