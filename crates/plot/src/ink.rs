use plotters::style::{RGBAColor, RGBColor};

/// A colour of Okabe and Ito's palette, which stay apart in every common colour blindness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ink {
    /// The prior, and the first series.
    #[default]
    Blue,
    /// The answers.
    Orange,
    /// A second prior.
    Green,
    /// A reddish purple.
    Purple,
    /// A light blue.
    Sky,
    /// Type and means.
    Black,
    /// Scales and background.
    Grey,
}

impl Ink {
    /// How many series can be told apart in one panel.
    pub(super) const SERIES: usize = 6;

    /// `series` in as few even batches as give each its own colour: seven make four and three.
    pub(super) fn batches<T>(series: &[T]) -> Vec<&[T]> {
        match series.len().div_ceil(Self::SERIES) {
            0 => vec![series],
            count => series.chunks(series.len().div_ceil(count)).collect(),
        }
    }

    /// The colour of the series at `index`. They repeat after six.
    pub fn series(index: usize) -> Self {
        let inks = [Self::Blue, Self::Orange, Self::Green, Self::Purple, Self::Sky, Self::Grey];
        inks[index % Self::SERIES]
    }

    /// This colour at an opacity from 0 to 1.
    pub fn wash(self, opacity: f64) -> Paint {
        Paint { ink: self, opacity }
    }

    /// A solid line of this colour.
    pub fn pen(self, width: f64) -> Pen {
        Paint::from(self).pen(width)
    }

    fn rgb(self) -> RGBColor {
        match self {
            Self::Blue => RGBColor(0, 114, 178),
            Self::Orange => RGBColor(213, 94, 0),
            Self::Green => RGBColor(0, 158, 115),
            Self::Purple => RGBColor(204, 121, 167),
            Self::Sky => RGBColor(86, 180, 233),
            Self::Black => RGBColor(28, 33, 38),
            Self::Grey => RGBColor(96, 104, 112),
        }
    }
}

/// An ink with an opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    ink: Ink,
    opacity: f64,
}

impl Paint {
    /// A solid line of this paint.
    pub fn pen(self, width: f64) -> Pen {
        Pen { paint: self, width, stroke: Stroke::Solid }
    }

    pub(super) fn rgba(self) -> RGBAColor {
        let RGBColor(red, green, blue) = self.ink.rgb();
        RGBAColor(red, green, blue, self.opacity)
    }
}

impl From<Ink> for Paint {
    fn from(ink: Ink) -> Self {
        ink.wash(1.0)
    }
}

/// A line's pattern, which tells series apart in black and white too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stroke {
    /// Unbroken.
    #[default]
    Solid,
    /// Long dashes.
    Dashed,
    /// Dots.
    Dotted,
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub(super) paint: Paint,
    pub(super) width: f64,
    pub(super) stroke: Stroke,
}

impl Pen {
    /// This pen with another pattern.
    #[must_use]
    pub fn stroke(self, stroke: Stroke) -> Self {
        Self { stroke, ..self }
    }
}
