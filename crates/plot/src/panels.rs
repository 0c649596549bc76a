//! Several figures as one.

use std::borrow::Borrow;

use crate::legend::Legend;
use crate::{Figure, LEAST_WIDTH, PriorPlot, Sketch, Text, given_or};

/// Keeps a title nearer to its own plot than to the one above.
const ROW_GAP: f64 = 12.0;

/// Polar plots on one scale, with one key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PriorGrid {
    /// The plots, in reading order. Their own scales are ignored.
    pub plots: Vec<PriorPlot>,
    /// The rim, in multiples of a flat prior. By default, the least that holds every plot.
    pub scale: Option<f64>,
    /// The text alternative. If it is empty, an English one is generated.
    pub description: String,
}

impl PriorGrid {
    /// The least round scale that holds all of `plots`, for a grid that runs over several pages.
    pub fn peak(plots: impl IntoIterator<Item = impl Borrow<PriorPlot>>) -> f64 {
        plots.into_iter().map(|plot| plot.borrow().peak()).fold(2.0, f64::max)
    }
}

impl Figure for PriorGrid {
    fn description(&self) -> String {
        given_or(&self.description, || {
            let each: Vec<String> = self.plots.iter().map(Figure::description).collect();
            format!("{} polar plots on one scale. {}", each.len(), each.join(" "))
        })
    }

    fn sketch(&self, width: f64) -> Sketch {
        let scale = self.scale.unwrap_or_else(|| Self::peak(&self.plots));
        let columns = ((width / 155.0) as usize).clamp(1, 4);
        let mut legend = Legend::default();
        let mut sketch = tile(width, columns, &self.plots, |index, plot, width| {
            plot.panel(width, scale, index == 0, &mut legend)
        });
        sketch.append(legend.sketch(width));
        sketch
    }

    fn sketch_for_display(&self, width: f64) -> Sketch {
        // More width makes room for more panels, not for larger type.
        self.sketch(width.max(LEAST_WIDTH))
    }
}

/// Figures lettered a, b, c …, side by side where there is room.
pub struct Panels(pub Vec<Box<dyn Figure>>);

impl Figure for Panels {
    fn description(&self) -> String {
        let each = self.0.iter().enumerate();
        let each = each.map(|(i, figure)| format!("({}) {}", letter(i), figure.description()));
        each.collect::<Vec<_>>().join(" ")
    }

    fn caption(&self) -> String {
        let each = self.0.iter().map(Figure::caption).enumerate();
        let each = each.filter(|(_, caption)| !caption.is_empty());
        Vec::from_iter(each.map(|(i, caption)| format!("({}) {caption}", letter(i)))).join(" ")
    }

    fn sketch(&self, width: f64) -> Sketch {
        tile(width, ((width / 270.0) as usize).max(1), &self.0, |index, figure, width| {
            let mut panel = Sketch::new(width, 14.0);
            panel.text((10.0, 10.0), Text::title(&letter(index).to_string()));
            panel.append(figure.sketch(width));
            panel
        })
    }

    fn sketch_for_display(&self, width: f64) -> Sketch {
        // More width makes room for more panels, not for larger type.
        self.sketch(width.max(LEAST_WIDTH))
    }
}

fn letter(index: usize) -> char {
    char::from(b'a' + (index % 26) as u8)
}

/// `items` as panels, in rows of at most `columns`.
pub(super) fn tile<T>(
    width: f64,
    columns: usize,
    items: &[T],
    mut panel: impl FnMut(usize, &T, f64) -> Sketch,
) -> Sketch {
    let columns = columns.min(items.len()).max(1);
    let cell = width / columns as f64;
    let mut sketch = Sketch::new(width, 0.0);
    let mut top = 0.0;
    for (index, item) in items.iter().enumerate() {
        if index > 0 && index % columns == 0 {
            top = sketch.height + ROW_GAP;
        }
        sketch.place(panel(index, item, cell), (cell * (index % columns) as f64, top));
    }
    sketch
}
