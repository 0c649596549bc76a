//! How the user wants the figures.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use plot::{Sign, Titles, Width};
use serde::{Deserialize, Serialize};

const WIDTHS_MM: RangeInclusive<f64> = 40.0..=300.0;

/// `figures` in `analysis.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FigureStyle {
    /// The sign of a leftward bias. Tables, sentences and JSON keep it positive.
    pub left: Sign,
    /// The width of every saved figure.
    pub width_mm: Option<Millimetres>,
    /// The user's own titles, by the name of their figure.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub titles: BTreeMap<String, Titles>,
    /// Whether each participant gets figures of their own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub of_participants: bool,
}

impl FigureStyle {
    /// The width of a figure that is `usual` pixels wide unless the user says otherwise.
    pub fn width(&self, usual: f64) -> Width {
        self.width_mm.map_or(Width::Pixels(usual), |mm| Width::Millimetres(mm.0))
    }
}

/// A width that a figure can have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Millimetres(f64);

/// It is not one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a figure's width must be a number of millimetres from {} to {}", WIDTHS_MM.start(), WIDTHS_MM.end())]
pub struct BadWidth;

impl TryFrom<f64> for Millimetres {
    type Error = BadWidth;

    fn try_from(mm: f64) -> Result<Self, BadWidth> {
        WIDTHS_MM.contains(&mm).then_some(Self(mm)).ok_or(BadWidth)
    }
}

impl FromStr for Millimetres {
    type Err = BadWidth;

    fn from_str(typed: &str) -> Result<Self, BadWidth> {
        import::cell::number(typed.trim().trim_end_matches("mm").trim()).ok_or(BadWidth)?.try_into()
    }
}

impl From<Millimetres> for f64 {
    fn from(mm: Millimetres) -> Self {
        mm.0
    }
}
