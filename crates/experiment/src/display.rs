//! What a page can find out about its display: how often it refreshes, its zoom and its roll.

use crate::angle::Angle;
use crate::log::Screen;

const GAPS_KEPT: usize = 31;
const GAPS_NEEDED: usize = 9;
/// Safari's smallest step of zoom is from 115% to 125%. A window's borders change less than this.
const LEAST_ZOOM: f64 = 0.05;
/// The short edge of a bank card (ISO/IEC 7810 ID-1). The long edge would not fit on a phone.
const CARD_CM: f64 = 5.398;
/// A screen that slopes less than this has no top that gravity could tell.
const LEAST_SLOPE_DEG: f64 = 15.0;

/// The display's refresh period, from the gaps between animation frames.
#[derive(Clone, Debug, Default)]
pub struct Refresh {
    gaps_ms: Vec<f64>,
}

impl Refresh {
    /// Takes in the gap between two frames that were asked for in a row.
    pub fn observe(&mut self, gap_ms: f64) {
        if self.gaps_ms.len() == GAPS_KEPT {
            self.gaps_ms.remove(0);
        }
        if gap_ms > 0.0 {
            self.gaps_ms.push(gap_ms);
        }
    }

    /// Whether there are enough gaps for a dropped frame not to mislead.
    pub fn is_known(&self) -> bool {
        self.gaps_ms.len() >= GAPS_NEEDED
    }

    /// Frames in a second, to one decimal.
    pub fn hz(&self) -> f64 {
        (1e4 / self.period_ms()).round() / 10.0
    }

    /// `asked_ms` as a whole number of frames, and at least one.
    pub fn whole_frames_ms(&self, asked_ms: u32) -> f64 {
        // Half a frame is rounded up on every trial, and not as the measurement's noise falls.
        let frames = (f64::from(asked_ms) / self.period_ms() + 0.55).floor();
        frames.max(1.0) * self.period_ms()
    }

    /// Whether no later frame than the one at `frame_ms` would be nearer to `due_ms`.
    pub fn is_due(&self, frame_ms: f64, due_ms: f64) -> bool {
        frame_ms + self.period_ms() / 2.0 >= due_ms
    }

    /// The mean of the gaps near the median. The median alone would carry the clock's rounding,
    /// and the mean alone would carry dropped frames.
    fn period_ms(&self) -> f64 {
        let gaps = || self.gaps_ms.iter().copied();
        let in_upper_half = |&gap: &f64| 2 * gaps().filter(|&g| g <= gap).count() >= gaps().len();
        let Some(median) = gaps().filter(in_upper_half).reduce(f64::min) else {
            return 1000.0 / 60.0;
        };
        let typical = || gaps().filter(|gap| (gap - median).abs() <= median / 4.0);
        typical().sum::<f64>() / typical().count() as f64
    }
}

/// What a participant measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calibration {
    /// Device pixels in a degree, if they matched the card.
    pub pixels_per_degree: Option<f64>,
    /// Their viewing distance in centimetres, if they gave it.
    pub distance_cm: Option<f64>,
    /// The display at that time.
    pub screen: Screen,
}

impl Calibration {
    /// The pixels in a degree at `distance_cm`, where a bank card's short edge spans `card_pixels`.
    pub fn degree_by_card(card_pixels: f64, distance_cm: f64) -> f64 {
        let (cos, sin) = Angle::from_degrees(0.5).unit_vector();
        card_pixels / CARD_CM * (2.0 * distance_cm * sin / cos)
    }

    /// Whether the card was matched, and `now` is zoomed in a way that the pixel ratio hides, as
    /// Safari does it. Only the page's share of its window then shows that pixels have changed size.
    pub fn is_spoilt(&self, now: &Screen) -> bool {
        let then = &self.screen;
        self.pixels_per_degree.is_some()
            && now.pixel_ratio == then.pixel_ratio
            && now.window_ratio * then.window_ratio > 0.0
            && (now.window_ratio / then.window_ratio - 1.0).abs() > LEAST_ZOOM
    }
}

/// How far the picture on a phone or tablet is turned anticlockwise from upright, in (−180, 180].
/// So a direction on the screen, plus this, is that direction in the room.
///
/// `beta` and `gamma` are those of a `deviceorientation` event. The page has made up for
/// `page_deg` of the device's turn by turning itself. A device that lies flat has no roll.
pub fn roll_deg(beta: f64, gamma: f64, page_deg: f64) -> Option<f64> {
    let [(cos_beta, sin_beta), (_, sin_gamma), (_, least)] =
        [beta, gamma, LEAST_SLOPE_DEG].map(|degrees| Angle::from_degrees(degrees).unit_vector());
    // Where the sky is, along the device's own right and top.
    let (right, top) = (-cos_beta * sin_gamma, sin_beta);
    let sloping = right * right + top * top >= least * least;
    sloping.then(|| Angle::UP.degrees_from(Angle::of_vector(right, top).turned(page_deg)))
}
