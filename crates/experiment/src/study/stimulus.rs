use std::f64::consts::FRAC_1_SQRT_2;

use serde::{Deserialize, Serialize};

use super::error::{Checked, require, within};
use super::picture::Picture;
use super::scene::Scene;
use crate::angle::Angle;
use crate::json::{decimal, settings};
use crate::trial::Position;

/// The scene's width, in widths of the square that holds four figures. No shadow reaches that square.
const SCENE_ROUND_FOUR: f64 = 2.25;
/// The same for one figure, which has no cross to keep the shadows at a distance.
const SCENE_ROUND_ONE: f64 = 2.75;

/// What a trial shows. Sizes are in degrees of visual angle.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stimulus {
    /// The picture of a bump lit from straight above, which each trial turns.
    pub figure: Figure,
    /// How many figures a trial shows.
    pub layout: Layout,
    /// Scales a figure's departure from the surround, in linear light.
    pub contrast: f64,
    /// Lit objects round the figures.
    pub scene: Option<Scene>,
    /// A picture behind the figures, which is not turned.
    pub backdrop: Option<Picture>,
    /// The backdrop's longer side.
    pub backdrop_deg: f64,
    /// The display's measured gamma, in place of sRGB.
    pub gamma: Option<f64>,
    /// The diameter of the disc that a figure fills.
    pub disc_deg: f64,
    /// From the middle of the display to a disc's centre.
    pub eccentricity_deg: f64,
    /// The surface's slope at a disc's rim.
    pub rim_slope_deg: f64,
    /// How far the light stands out of the screen's plane.
    pub light_elevation_deg: f64,
    /// The share of the light that has no direction.
    pub ambient: f64,
    /// The flat surround's luminance as a share of white, in linear light.
    pub surround: f64,
    /// The cross's width.
    pub cross_deg: f64,
    /// The space between the marked disc's rim and the cross.
    pub cross_gap_deg: f64,
    /// The distance that participants are asked to keep.
    pub viewing_distance_cm: f64,
    /// CSS pixels in a degree, on a screen that has not been calibrated.
    pub pixels_per_degree: f64,
}

settings!(Stimulus {
    figure,
    layout,
    contrast,
    backdrop,
    backdrop_deg,
    gamma,
    disc_deg,
    eccentricity_deg,
    rim_slope_deg,
    light_elevation_deg,
    ambient,
    surround,
    cross_deg,
    cross_gap_deg,
    viewing_distance_cm,
    pixels_per_degree,
} optional { scene });

/// The picture of a bump. A study file names it, or holds it as a `data:` address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Figure {
    /// A Lambertian spherical cap.
    Cap,
    /// A disc with a linear gradient.
    Ramp,
    /// One hexagon inside six, of which only the bevelled edges are light or dark.
    Honeycomb,
    /// The experimenter's own.
    Picture(Picture),
}

/// How many figures a trial shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Layout {
    /// Four in a square, with a cross beside one.
    Four,
    /// One in the middle, with no cross.
    One,
}

impl Figure {
    /// Its name in trial files.
    pub fn name(&self) -> String {
        match self {
            Self::Cap => "cap".into(),
            Self::Ramp => "ramp".into(),
            Self::Honeycomb => "honeycomb".into(),
            Self::Picture(picture) => picture.name(),
        }
    }

    fn validate(&self) -> Checked {
        let Self::Picture(picture) = self else { return Ok(()) };
        let rule = "cap, ramp, honeycomb, or a PNG as data:image/png;base64,…";
        require(
            picture.address().starts_with("data:"),
            "stimulus.figure",
            rule,
            &picture.excerpt(),
        )?;
        picture.validate("stimulus.figure")
    }
}

impl From<String> for Figure {
    fn from(text: String) -> Self {
        let named = [Self::Cap, Self::Ramp, Self::Honeycomb].into_iter().find(|f| f.name() == text);
        named.unwrap_or_else(|| Self::Picture(text.into()))
    }
}

impl From<Figure> for String {
    fn from(figure: Figure) -> Self {
        match figure {
            Figure::Picture(picture) => picture.into(),
            named => named.name(),
        }
    }
}

impl Default for Stimulus {
    fn default() -> Self {
        Self {
            figure: Figure::Cap,
            layout: Layout::Four,
            contrast: 1.0,
            scene: None,
            backdrop: None,
            backdrop_deg: 16.0,
            gamma: None,
            disc_deg: 3.4,
            eccentricity_deg: 5.6,
            rim_slope_deg: 30.0,
            light_elevation_deg: 30.0,
            ambient: 0.03,
            surround: 0.25,
            cross_deg: 0.6,
            cross_gap_deg: 0.7,
            viewing_distance_cm: 57.0,
            pixels_per_degree: 38.0,
        }
    }
}

impl Stimulus {
    /// The width of the whole display, in degrees.
    pub fn extent_deg(&self) -> f64 {
        let backdrop = if self.backdrop.is_some() { self.backdrop_deg } else { 0.0 };
        self.lit_deg().max(backdrop)
    }

    /// The width of all that a trial's lights fall on: the scene, or else the figures.
    pub(crate) fn lit_deg(&self) -> f64 {
        match (&self.scene, self.layout) {
            (None, _) => self.figures_deg(),
            (Some(_), Layout::Four) => SCENE_ROUND_FOUR * self.figures_deg(),
            (Some(_), Layout::One) => SCENE_ROUND_ONE * self.figures_deg(),
        }
    }

    /// The directions of the scene's light. Without a scene there are none.
    pub fn scene_lights(&self) -> Vec<Angle> {
        self.scene.as_ref().map(Scene::lights).unwrap_or_default()
    }

    /// The centre of the figure at `position`, in degrees to the right of and above the middle.
    pub fn centre_deg(&self, position: Position) -> (f64, f64) {
        let (x, y) = position.quadrant();
        let offset =
            if self.layout == Layout::Four { self.eccentricity_deg * FRAC_1_SQRT_2 } else { 0.0 };
        (x * offset, y * offset)
    }

    /// The width of the square that holds the figures and the cross.
    pub(crate) fn figures_deg(&self) -> f64 {
        let discs = self.eccentricity_deg * FRAC_1_SQRT_2 + self.disc_deg / 2.0;
        match self.layout {
            Layout::Four => 2.0 * discs.max(self.cross_offset_deg() + self.cross_deg / 2.0),
            Layout::One => self.disc_deg,
        }
    }

    /// The cross's distance from the middle along x, and along y.
    pub(crate) fn cross_offset_deg(&self) -> f64 {
        let near_tip = self.eccentricity_deg + self.disc_deg / 2.0 + self.cross_gap_deg;
        near_tip * FRAC_1_SQRT_2 + self.cross_deg / 2.0
    }

    /// The linear luminance of a Lambertian surface, from its normal's cosine with the light.
    pub(crate) fn lambertian(&self) -> impl Fn(f64) -> f64 {
        let irradiance = |cosine: f64| self.ambient + (1.0 - self.ambient) * cosine.max(0.0);
        let flat = irradiance(sine(self.light_elevation_deg));
        move |incidence| self.surround * irradiance(incidence) / flat
    }

    pub(super) fn validate(&self) -> Checked {
        self.figure.validate()?;
        within("stimulus.contrast", self.contrast, 0.0, 1.0)?;
        self.backdrop.iter().try_for_each(|picture| picture.validate("stimulus.backdrop"))?;
        within("stimulus.backdrop_deg", self.backdrop_deg, 1.0, 90.0)?;
        within("stimulus.gamma", self.gamma.unwrap_or(2.2), 1.0, 3.5)?;
        // Any nearer, and neighbouring discs would touch.
        let (widest, nearest) = match self.layout {
            Layout::Four => (20.0, 0.71 * self.disc_deg),
            Layout::One => (60.0, 0.0),
        };
        within("stimulus.disc_deg", self.disc_deg, 0.5, widest)?;
        within("stimulus.eccentricity_deg", self.eccentricity_deg, nearest, 30.0)?;
        within("stimulus.light_elevation_deg", self.light_elevation_deg, 5.0, 85.0)?;
        // A steeper rim would cast a shadow, which tells a bump from a dent.
        within("stimulus.rim_slope_deg", self.rim_slope_deg, 1.0, self.light_elevation_deg)?;
        within("stimulus.ambient", self.ambient, 0.0, 0.9)?;
        within("stimulus.surround", self.surround, 0.05, 0.9)?;
        let brightest = sine((self.light_elevation_deg + self.rim_slope_deg).min(90.0));
        let rule = "dark enough that a disc's bright side stays below white";
        let lit = matches!(self.figure, Figure::Cap | Figure::Honeycomb);
        let unclipped = !lit || self.lambertian()(brightest) <= 1.0;
        require(unclipped, "stimulus.surround", rule, &decimal(self.surround))?;
        within("stimulus.cross_deg", self.cross_deg, 0.1, 5.0)?;
        within("stimulus.cross_gap_deg", self.cross_gap_deg, 0.0, 5.0)?;
        within("stimulus.viewing_distance_cm", self.viewing_distance_cm, 10.0, 500.0)?;
        within("stimulus.pixels_per_degree", self.pixels_per_degree, 5.0, 500.0)?;
        self.validate_scene()
    }

    fn validate_scene(&self) -> Checked {
        let Some(scene) = &self.scene else { return Ok(()) };
        require(self.backdrop.is_none(), "stimulus.backdrop", "left out of a scene", "a picture")?;
        let (unclipped, found) = (self.surround <= Scene::MAX_SURROUND, decimal(self.surround));
        require(unclipped, "stimulus.surround", "at most 0.4 in a scene", &found)?;
        scene.validate()
    }
}

fn sine(degrees: f64) -> f64 {
    Angle::from_degrees(degrees).unit_vector().1
}
