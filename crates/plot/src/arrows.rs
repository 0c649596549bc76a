use experiment::Angle;
use fit::numbers::direction_in_words;

use crate::dial::Dial;
use crate::legend::{Legend, Swatch};
use crate::{Figure, Ink, PolarLabels, Sketch, Title, given_or};

/// A polar plot of many people's directions, with their mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArrowPlot {
    /// The heading, if any.
    pub title: String,
    /// One for each person.
    pub arrows: Vec<Arrow>,
    /// What the key calls the arrows.
    pub arrows_label: String,
    /// The title of the key, if any.
    pub key_title: String,
    /// One for each group.
    pub means: Vec<MeanArrow>,
    /// Directions to compare with.
    pub references: Vec<Reference>,
    /// The words on it.
    pub labels: PolarLabels,
    /// The text alternative. If it is empty, an English one is generated.
    pub description: String,
}

/// One person's direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arrow {
    /// Where it points.
    pub angle: Angle,
    /// 1 reaches the rim.
    pub length: f64,
    /// Its colour.
    pub ink: Ink,
}

/// A group's direction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeanArrow {
    /// What the key calls it.
    pub label: String,
    /// Where it points.
    pub angle: Angle,
    /// 1 reaches the rim.
    pub length: f64,
    /// Its 95% interval, anticlockwise.
    pub interval: Option<[Angle; 2]>,
    /// Its colour.
    pub ink: Ink,
}

/// Directions marked on the rim.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reference {
    /// What the key calls them.
    pub label: String,
    /// The directions.
    pub angles: Vec<Angle>,
    /// Their colour.
    pub ink: Ink,
}

impl Figure for ArrowPlot {
    fn description(&self) -> String {
        given_or(&self.description, || {
            let means = self
                .means
                .iter()
                .map(|mean| format!(" {}: {}.", mean.label, direction_in_words(mean.angle)));
            format!("Polar plot of {} directions.{}", self.arrows.len(), String::from_iter(means))
        })
    }

    fn titles(&mut self) -> Vec<(Title, &mut String)> {
        vec![(Title::Key, &mut self.key_title)]
    }

    fn sketch(&self, width: f64) -> Sketch {
        let mut sketch = Sketch::titled(width, &self.title);
        let dial = Dial::append(&mut sketch);
        dial.label(&mut sketch, &self.labels);
        let centre = dial.at(Angle::UP, 0.0);
        let mut legend = Legend::titled(&self.key_title);

        let opacity = (3.0 / (self.arrows.len() as f64).sqrt()).clamp(0.12, 0.75);
        for arrow in &self.arrows {
            let tip = dial.at(arrow.angle, arrow.length.min(1.0));
            sketch.arrow(centre, tip, arrow.ink.wash(opacity).pen(1.2));
            legend.add(&self.arrows_label, Swatch::Arrow(arrow.ink.wash(0.75).pen(1.2)));
        }
        for mean in &self.means {
            legend.add(&mean.label, Swatch::Arrow(mean.ink.pen(3.2)));
        }
        for mean in &self.means {
            let pen = mean.ink.pen(3.2);
            if let Some([from, to]) = mean.interval {
                let span_deg = to.turned(-from.degrees()).degrees();
                let wedge = dial.arc(from, span_deg, 1.0).chain([centre]);
                sketch.fill(wedge, mean.ink.wash(0.14));
                sketch.line(dial.arc(from, span_deg, 1.0), mean.ink.pen(2.2));
                legend.add("95% interval", Swatch::Area(mean.ink.wash(0.14)));
            }
            sketch.arrow(centre, dial.at(mean.angle, mean.length.min(1.0)), pen);
        }
        for reference in &self.references {
            for &angle in &reference.angles {
                sketch.dot(dial.outside(angle, 5.0), 2.8, reference.ink);
            }
            legend.add(&reference.label, Swatch::Dot(reference.ink.into()));
        }
        sketch.append(legend.sketch(width));
        sketch
    }
}
