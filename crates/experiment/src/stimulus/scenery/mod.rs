//! The scene's pixels: four balls and four blocks on the surround, under a lamp and an overcast sky.
//!
//! The layout is the same after a quarter turn or a mirroring, and is seen from over its middle, so
//! only the light has a direction. Lengths are in distances from the middle to a ball.
//!
//! Every number here is part of [`Scene::VERSION`](crate::Scene::VERSION). The page that shows
//! trials does not link this code: a worker paints each direction once, before the first trial.

mod solid;
mod vector;

use serde::{Deserialize, Serialize};

use self::solid::{Ray, Solid};
use self::vector::Vector;
use super::encoding::{self, Encoding};
use crate::angle::Angle;

/// No solid changes the picture further than this from its centre, so none touches another's patch.
const PATCH: f64 = 0.38;
const BALL_RADIUS: f64 = 0.14;
const BLOCK_HALF_WIDTH: f64 = 0.112;
const BLOCK_ROUNDING: f64 = 0.025;
/// Near enough to show the inner sides of the blocks.
const EYE: Vector = Vector::new(0.0, 0.0, 7.5);
/// How far the lamp stands out of the screen's plane.
const LAMP_ELEVATION_DEG: f64 = 45.0;
/// The lamp's angular radius in radians, which softens a shadow as it lengthens.
const LAMP_RADIUS: f64 = 0.06;
/// The lamp's share of the light on open ground at full directness. The rest keeps shadows from black.
const MOST_DIRECT: f64 = 0.85;
/// How much more light the solids reflect than the ground does.
const LIGHTNESS: f64 = 1.5;
/// The light that comes back from the ground, as a share of what falls on it.
const BOUNCE: f64 = 0.12;
/// The share of the sky that a solid hides from the ground at its foot.
const HIDDEN_AT_FOOT: f64 = 0.7;
/// How far from a solid the ground sees the whole sky again.
const HIDES_SKY_WITHIN: f64 = 0.2;

/// All that a scene's pictures depend on, but for the direction of the light.
///
/// ```
/// use experiment::{Angle, Scenery};
///
/// let scenery = Scenery { side: 100, directness: 1.0, surround: 0.25, gamma: None };
/// let levels = scenery.lit_from(Angle::UP);
/// // Below the ball on the right lies its shadow.
/// assert!(levels[58 * 100 + 86] < levels[42 * 100 + 86]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenery {
    /// The picture's width and height in pixels.
    pub side: usize,
    /// The scene's `directness`.
    pub directness: f64,
    /// The luminance of open ground, whatever the light.
    pub surround: f64,
    /// The display's gamma, in place of sRGB.
    pub gamma: Option<f64>,
}

/// The light on a scene. Open ground gets 1 in all.
struct Lighting {
    to_lamp: Vector,
    /// The lamp's share of that. The sky gives the rest.
    direct: f64,
}

impl Scenery {
    /// The grey level of each pixel, row by row from the top, with the lamp towards `light`.
    pub fn lit_from(&self, light: Angle) -> Vec<u8> {
        let (encoding, lighting) =
            (Encoding::new(self.gamma), Lighting::new(light, self.directness));
        let mut levels = vec![encoding.level(self.surround); self.side * self.side];
        let middle = self.side as f64 / 2.0;
        let pixel = (1.0 + PATCH) / middle;
        let span = |at: f64| {
            let [from, to] = [at - PATCH, at + PATCH].map(|edge| (middle + edge / pixel).round());
            from as usize..(to as usize).min(self.side)
        };
        for solid in solids() {
            // Rows count downwards.
            for row in span(-solid.centre.y) {
                for column in span(solid.centre.x) {
                    let (x, y) = (column as f64 + 0.5 - middle, middle - (row as f64 + 0.5));
                    let seen = lighting.seen(&solid, Vector::new(x * pixel, y * pixel, 0.0), pixel);
                    // A faint shadow spans so few levels that they would show as bands.
                    levels[row * self.side + column] = encoding.dithered(
                        seen * self.surround,
                        self.surround,
                        encoding::noise(x, y),
                    );
                }
            }
        }
        levels
    }
}

fn solids() -> impl Iterator<Item = Solid> {
    let ball = |(x, y)| Solid::new(x, y, BALL_RADIUS, BALL_RADIUS);
    let block = |(x, y)| Solid::new(x, y, BLOCK_HALF_WIDTH, BLOCK_ROUNDING);
    let balls = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(ball);
    balls.into_iter().chain([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(block))
}

impl Lighting {
    fn new(light: Angle, directness: f64) -> Self {
        let (x, y) = light.unit_vector();
        let (in_plane, out_of_plane) = Angle::from_degrees(LAMP_ELEVATION_DEG).unit_vector();
        let to_lamp = Vector::new(in_plane * x, in_plane * y, out_of_plane);
        Self { to_lamp, direct: MOST_DIRECT * directness }
    }

    /// The luminance, in multiples of the surround, of a `pixel` so wide that lies over `ground`.
    fn seen(&self, solid: &Solid, ground: Vector, pixel: f64) -> f64 {
        let sight = Ray { origin: EYE, direction: (ground - EYE).unit() };
        let nearest = solid.approach(sight, pixel).filter(|nearest| nearest.gap < pixel / 2.0);
        let Some(nearest) = nearest else { return self.on_ground(solid, ground) };
        let on_solid = LIGHTNESS * self.on_surface(solid.normal(solid.entry(sight, nearest)));
        let covered = 0.5 - nearest.gap / pixel;
        if covered >= 1.0 {
            return on_solid;
        }
        covered * on_solid + (1.0 - covered) * self.on_ground(solid, ground)
    }

    /// The light on a matte surface: from the lamp, and from as much sky and ground as it faces.
    fn on_surface(&self, normal: Vector) -> f64 {
        let lamp = normal.dot(self.to_lamp).max(0.0) / self.to_lamp.z;
        // The sky is brightest overhead, so a ball looks round under it too.
        let sky = (1.0 + normal.z) * (2.0 + normal.z) / 6.0;
        self.direct * lamp + (1.0 - self.direct) * sky + BOUNCE * (1.0 - sky)
    }

    /// The light on the ground at `point`, from which `solid` may hide the lamp and some sky.
    fn on_ground(&self, solid: &Solid, point: Vector) -> f64 {
        let to_lamp = Ray { origin: point, direction: self.to_lamp };
        let lamp = solid.approach(to_lamp, 2.0 * PATCH * LAMP_RADIUS).map_or(1.0, |nearest| {
            let penumbra = LAMP_RADIUS * (solid.centre - point).length();
            smooth_step(0.5 + 0.5 * nearest.gap / penumbra)
        });
        let nearness = (1.0 - solid.gap(point) / HIDES_SKY_WITHIN).max(0.0);
        let sky = 1.0 - HIDDEN_AT_FOOT * nearness * nearness * nearness;
        1.0 - self.direct * (1.0 - lamp) - (1.0 - self.direct) * (1.0 - sky)
    }
}

/// Rises from 0 to 1 as `share` does, with no corner at either end.
fn smooth_step(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
