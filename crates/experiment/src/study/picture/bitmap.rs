//! A picture's pixels, and what can be seen in them.

use crate::angle::Angle;

/// Below this opacity, of 255, a pixel by itself is not noticed.
const FAINT: u8 = 8;
/// Shading that shifts the light's centre by less than this share of the radius has no clear side.
const LEAST_SHIFT: f64 = 0.005;

#[derive(Debug)]
pub(crate) struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// sRGB and opacity, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Each pixel, with its centre's place from the picture's middle. y points up.
    fn placed(&self) -> impl Iterator<Item = ((f64, f64), [u8; 4])> {
        let place = |index: usize| {
            let (column, row) = ((index % self.width) as f64, (index / self.width) as f64);
            (column + 0.5 - self.width as f64 / 2.0, self.height as f64 / 2.0 - row - 0.5)
        };
        self.pixels.iter().enumerate().map(move |(index, &pixel)| (place(index), pixel))
    }

    /// The radius beyond which there are only specks, if there are any: faint pixels, parted from
    /// the figure by a ring of clear ones. A soft edge has no such gap.
    pub fn speck_radius(&self) -> Option<f64> {
        let mut rings = vec![0; self.width + self.height];
        for ((x, y), [.., opacity]) in self.placed() {
            let most = &mut rings[(x * x + y * y).sqrt() as usize];
            *most = opacity.max(*most);
        }
        let last_seen = rings.iter().rposition(|&opacity| opacity >= FAINT)?;
        let gap = last_seen + rings[last_seen..].iter().position(|&opacity| opacity == 0)?;
        rings[gap..].iter().any(|&opacity| opacity > 0).then_some(gap as f64 + 0.5)
    }

    /// The way from the figure's centre to the centre of its light, if they are clearly apart.
    pub fn bright_side(&self) -> Option<Angle> {
        let (x, y) = self.centre(|[.., opacity]| f64::from(opacity));
        let (lit_x, lit_y) = self.centre(|pixel| {
            let [red, green, blue, opacity] = pixel.map(f64::from);
            opacity * (0.2126 * red + 0.7152 * green + 0.0722 * blue)
        });
        let (right, up) = (lit_x - x, lit_y - y);
        let radius = self.width.max(self.height) as f64 / 2.0;
        (right.hypot(up) > LEAST_SHIFT * radius).then(|| up.atan2(right).to_degrees().into())
    }

    fn centre(&self, weight: fn([u8; 4]) -> f64) -> (f64, f64) {
        let (mut sum_x, mut sum_y, mut total) = (0.0, 0.0, 0.0);
        for ((x, y), pixel) in self.placed() {
            let weight = weight(pixel);
            (sum_x, sum_y, total) = (sum_x + weight * x, sum_y + weight * y, total + weight);
        }
        (sum_x / total, sum_y / total)
    }
}
