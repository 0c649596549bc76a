//! The pixels of everything on the stage: mixed in linear light, one sample per device pixel.

mod encoding;
mod figures;
mod scenery;
mod texture;

use std::f64::consts::FRAC_1_SQRT_2;

use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};

use self::encoding::Encoding;
use self::figures::Brush;
pub use self::scenery::Scenery;
use self::texture::Texture;
use crate::angle::Angle;
use crate::study::{Layout, Stimulus};
use crate::trial::{Position, Shape, Trial};

/// The mask's squares across one figure.
const MASK_SQUARES: f64 = 12.0;
/// The least share of the surround's luminance on which the black cross is still plain to see.
const DARKEST_UNDER_CROSS: f64 = 0.6;
/// The radius of the patch under the cross, in half widths of the cross. Its tips are at √2.
const PATCH_RADIUS: f64 = 1.7;

/// A square picture, row by row from the top, as a canvas takes it. Its side is even, so that
/// pictures of any size share their middle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Its width and height in pixels.
    pub side: usize,
    /// Red, green, blue and opacity.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// The lowest level of green, which carries most of the luminance, in a square round `centre`.
    fn darkest_green(&self, centre: (f64, f64), half_side: f64) -> u8 {
        let middle = self.side as f64 / 2.0;
        let span = |at: f64| (at - half_side) as usize..((at + half_side) as usize).min(self.side);
        let mut darkest = u8::MAX;
        for row in span(middle - centre.1) {
            for column in span(middle + centre.0) {
                darkest = darkest.min(self.pixels[row * self.side + column][1]);
            }
        }
        darkest
    }
}

/// Draws one stimulus at one scale. Making one does all the work that trials share.
#[derive(Clone, Debug)]
pub struct Renderer {
    stimulus: Stimulus,
    pixels_per_degree: f64,
    encoding: Encoding,
    figure: Texture,
    /// The backdrop on the surround, and the luminance of each of its levels.
    backdrop: Option<(Image, Vec<f64>)>,
}

/// What a brush paints, and where.
struct Stroke<'a> {
    brush: Brush<'a>,
    /// In whole pixels from the middle, so that every figure is sampled alike. Y points up.
    centre: (f64, f64),
    reach: f64,
    contrast: f64,
}

impl<'a> Stroke<'a> {
    fn new(brush: Brush<'a>, centre: (f64, f64), reach: f64) -> Self {
        Self { brush, centre, reach, contrast: 1.0 }
    }
}

impl Stimulus {
    /// The surround's grey level, for a page that has no picture to draw yet.
    pub fn surround_level(&self) -> u8 {
        encoding::level(self.surround, self.gamma)
    }

    /// Its scene, if it has one, with this many device pixels in a degree.
    pub fn scenery(&self, pixels_per_degree: f64) -> Option<Scenery> {
        let (side, directness) =
            (side(self.lit_deg() * pixels_per_degree), self.scene.as_ref()?.directness);
        Some(Scenery { side, directness, surround: self.surround, gamma: self.gamma })
    }
}

impl Renderer {
    /// A renderer with this many device pixels in a degree.
    pub fn new(stimulus: &Stimulus, pixels_per_degree: f64) -> Self {
        let mut renderer = Self {
            stimulus: stimulus.clone(),
            pixels_per_degree,
            encoding: Encoding::new(stimulus.gamma),
            figure: figures::texture(stimulus, stimulus.disc_deg / 2.0 * pixels_per_degree),
            backdrop: None,
        };
        renderer.backdrop =
            renderer.draw_backdrop().map(|image| (image, encoding::luminances(stimulus.gamma)));
        renderer
    }

    /// The surround's grey level, for the page behind the picture.
    pub fn surround(&self) -> u8 {
        self.encoding.level(self.stimulus.surround)
    }

    /// The figures of `trial` and its cross, in its scene or on the backdrop.
    pub fn trial(&self, trial: &Trial) -> Image {
        let scenery = self.stimulus.scenery(self.pixels_per_degree).zip(trial.scene);
        self.trial_among(trial, &scenery.map(|(of, light)| of.lit_from(light)).unwrap_or_default())
    }

    /// The same, where `scene` has been painted already by [`Scenery::lit_from`], or is empty.
    pub fn trial_among(&self, trial: &Trial, scene: &[u8]) -> Image {
        let (mut image, behind) = match &self.backdrop {
            Some((backdrop, luminances)) => (backdrop.clone(), Some(luminances.as_slice())),
            None => (self.flat(self.stimulus.lit_deg()), None),
        };
        image.pixels.iter_mut().zip(scene).for_each(|(pixel, &level)| *pixel = opaque(level));
        let figure = |(centre, shape)| self.figure(centre, shape, trial.light);
        let figures = self.places(trial).into_iter().map(figure);
        let patch = self.backdrop.as_ref().and_then(|(backdrop, _)| self.patch(trial, backdrop));
        for stroke in patch.into_iter().chain(figures).chain(self.cross(trial)) {
            self.paint(&mut image, &stroke, behind);
        }
        image
    }

    /// One figure alone.
    pub fn disc(&self, shape: Shape, light: Angle) -> Image {
        self.picture(self.stimulus.disc_deg, vec![self.figure((0.0, 0.0), shape, light)])
    }

    /// A catch trial: `trial` with each shape seen from the side, so that it has a right answer.
    pub fn catch(&self, trial: &Trial) -> Image {
        let outlines = self.places(trial).into_iter().map(|(at, shape)| self.outline(at, shape));
        self.display(outlines.chain(self.cross(trial)).collect())
    }

    /// Feedback: `shape` from the side, in the place of the marked figure.
    pub fn feedback(&self, trial: &Trial, shape: Shape) -> Image {
        let outline = self.outline(self.centre(trial.position), shape);
        self.display(self.cross(trial).into_iter().chain([outline]).collect())
    }

    /// The fixation mark: a black dot, which cannot be taken for the cross.
    pub fn fixation(&self) -> Image {
        let radius = self.pixels(self.stimulus.cross_deg / 4.0).max(1.5);
        let dot = Stroke::new(figures::circle(radius, 0.0), (0.0, 0.0), radius);
        self.picture(2.0 * radius / self.pixels_per_degree, vec![dot])
    }

    /// The cross of `trial` alone. One figure has none.
    pub fn cue(&self, trial: &Trial) -> Image {
        self.display(self.cross(trial).into_iter().collect())
    }

    /// Squares of random luminance over the figures and any scene, which average to the surround.
    pub fn mask(&self, seed: u32) -> Image {
        let mut image = self.flat(self.stimulus.lit_deg());
        let mut rng = Xoshiro128PlusPlus::seed_from_u64(seed.into());
        let square = (2.0 * self.radius() / MASK_SQUARES).ceil() as usize;
        for band in image.pixels.chunks_mut(square * image.side) {
            let (first, others) = band.split_at_mut(image.side);
            for run in first.chunks_mut(square) {
                let share = f64::from(rng.random_range(0..257_u32)) / 128.0 - 1.0;
                let luminance = self.stimulus.surround + share * figures::swing(&self.stimulus);
                run.fill(opaque(self.encoding.level(luminance)));
            }
            others.chunks_mut(image.side).for_each(|row| row.copy_from_slice(first));
        }
        image
    }

    /// A circle and a square, one white and one black, `width` pixels wide together. A screen that
    /// inverts its colours swaps them.
    pub fn screen_check(&self, white_circle: bool, width: f64) -> Image {
        let (circle, square) = if white_circle { (1.0, 0.0) } else { (0.0, 1.0) };
        let (offset, radius) = ((0.28 * width).round(), 0.2 * width);
        let strokes = vec![
            Stroke::new(figures::circle(radius, circle), (-offset, 0.0), radius),
            Stroke::new(figures::square(0.89 * radius, square), (offset, 0.0), radius),
        ];
        self.picture(width / self.pixels_per_degree, strokes)
    }

    fn pixels(&self, degrees: f64) -> f64 {
        degrees * self.pixels_per_degree
    }

    fn radius(&self) -> f64 {
        self.pixels(self.stimulus.disc_deg / 2.0)
    }

    /// Each figure's centre and shape.
    fn places(&self, trial: &Trial) -> Vec<((f64, f64), Shape)> {
        let shown = |&at: &Position| self.stimulus.layout == Layout::Four || at == trial.position;
        let positions = Position::ALL.into_iter().filter(shown);
        positions.map(|position| (self.centre(position), trial.shape_at(position))).collect()
    }

    fn centre(&self, position: Position) -> (f64, f64) {
        match self.stimulus.layout {
            Layout::Four => self.corner(position, self.stimulus.eccentricity_deg * FRAC_1_SQRT_2),
            Layout::One => (0.0, 0.0),
        }
    }

    fn corner(&self, position: Position, offset_deg: f64) -> (f64, f64) {
        let ((x, y), offset) = (position.quadrant(), self.pixels(offset_deg).round());
        (x * offset, y * offset)
    }

    fn figure(&self, centre: (f64, f64), shape: Shape, light: Angle) -> Stroke<'_> {
        // A dent is the same picture turned by 180°.
        let bright = if shape == Shape::Convex { light } else { light.opposite() };
        let brush = figures::bump(&self.stimulus, &self.figure, self.radius(), bright);
        Stroke { brush, centre, reach: self.radius(), contrast: self.stimulus.contrast }
    }

    fn outline(&self, centre: (f64, f64), shape: Shape) -> Stroke<'_> {
        let fill = self.stimulus.surround + figures::swing(&self.stimulus);
        Stroke::new(figures::outline(shape, self.radius(), fill), centre, self.radius())
    }

    fn cross(&self, trial: &Trial) -> Option<Stroke<'_>> {
        let centre = self.corner(trial.position, self.stimulus.cross_offset_deg());
        let width = self.pixels(self.stimulus.cross_deg);
        (self.stimulus.layout == Layout::Four)
            .then(|| Stroke::new(figures::cross(width), centre, width / 2.0))
    }

    fn draw_backdrop(&self) -> Option<Image> {
        let bitmap = self.stimulus.backdrop.as_ref()?.bitmap()?;
        let width = self.pixels(self.stimulus.backdrop_deg);
        let texture = Texture::of_bitmap(bitmap, width / bitmap.width.max(bitmap.height) as f64);
        let stroke = Stroke::new(Box::new(|x, y| texture.at(x, y)), (0.0, 0.0), width / 2.0);
        Some(self.picture(self.stimulus.extent_deg(), vec![stroke]))
    }

    /// A patch of the surround for the cross of `trial` to lie on, if `backdrop` is too dark for it at
    /// any of its four places. So the patch does not come and go with the position.
    fn patch(&self, trial: &Trial, backdrop: &Image) -> Option<Stroke<'_>> {
        let centre = |position| self.corner(position, self.stimulus.cross_offset_deg());
        let half_width = self.pixels(self.stimulus.cross_deg / 2.0);
        let too_dark = self.encoding.level(DARKEST_UNDER_CROSS * self.stimulus.surround);
        let hides_cross =
            |position| backdrop.darkest_green(centre(position), half_width) < too_dark;
        let radius = PATCH_RADIUS * half_width;
        let patch = figures::circle(radius, self.stimulus.surround);
        (self.stimulus.layout == Layout::Four && Position::ALL.into_iter().any(hides_cross))
            .then(|| Stroke::new(patch, centre(trial.position), radius))
    }

    fn display(&self, strokes: Vec<Stroke>) -> Image {
        self.picture(self.stimulus.figures_deg(), strokes)
    }

    fn picture(&self, extent_deg: f64, strokes: Vec<Stroke>) -> Image {
        let mut image = self.flat(extent_deg);
        strokes.iter().for_each(|stroke| self.paint(&mut image, stroke, None));
        image
    }

    fn flat(&self, extent_deg: f64) -> Image {
        let side = side(self.pixels(extent_deg));
        Image { side, pixels: vec![opaque(self.surround()); side * side] }
    }

    /// Paints over the surround, or over `image` if `behind` gives the luminance of its levels.
    fn paint(&self, image: &mut Image, stroke: &Stroke, behind: Option<&[f64]>) {
        let Stroke { ref brush, centre, reach, contrast } = *stroke;
        let (side, surround) = (image.side, self.stimulus.surround);
        // Rows count downwards.
        let (column, row) = (side as f64 / 2.0 + centre.0, side as f64 / 2.0 - centre.1);
        let span = |at: f64| (at - reach - 1.0) as usize..((at + reach + 2.0) as usize).min(side);
        for j in span(row) {
            for i in span(column) {
                let (x, y) = (i as f64 + 0.5 - column, row - (j as f64 + 0.5));
                let paint = brush(x, y);
                let opacity = paint[3];
                if opacity == 0.0 {
                    continue;
                }
                for (level, light) in image.pixels[j * side + i][..3].iter_mut().zip(paint) {
                    let under = behind.map_or(surround, |of| of[usize::from(*level)]);
                    let light = contrast * light + (1.0 - contrast) * opacity * surround;
                    let mixed = light + (1.0 - opacity) * under;
                    // A faint figure spans so few levels that they would show as bands.
                    *level = if contrast < 1.0 {
                        self.encoding.dithered(mixed, surround, encoding::noise(x, y))
                    } else {
                        self.encoding.level(mixed)
                    };
                }
            }
        }
    }
}

/// The side of a picture that holds so many pixels, with one more all round for anti-aliased edges.
fn side(pixels: f64) -> usize {
    2 * ((pixels / 2.0).ceil() as usize + 1)
}

fn opaque(grey: u8) -> [u8; 4] {
    [grey, grey, grey, u8::MAX]
}
