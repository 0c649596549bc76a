//! The scene's objects, and how rays meet them.

use super::vector::Vector;

/// A search along a ray ends within this length, which is a fifth of a pixel on a large screen.
const TOLERANCE: f64 = 2e-4;

/// A cube with rounded edges that stands on the ground. Rounded all the way, it is a ball.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub centre: Vector,
    /// From its centre to a face, less the rounding.
    core: f64,
    rounding: f64,
}

/// A half line, whose `direction` has unit length.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vector,
    pub direction: Vector,
}

/// Where a ray comes nearest to a solid, or goes deepest into it.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// How far along the ray that is.
    pub along: f64,
    /// The distance to the solid's surface, which is negative inside.
    pub gap: f64,
}

impl Ray {
    pub fn at(self, along: f64) -> Vector {
        self.origin + self.direction * along
    }

    /// How far along, between `from` and `to`, the points begin of which `holds` is true.
    fn first(self, mut from: f64, mut to: f64, holds: impl Fn(Vector) -> bool) -> f64 {
        while to - from > TOLERANCE {
            let middle = (from + to) / 2.0;
            (from, to) = if holds(self.at(middle)) { (from, middle) } else { (middle, to) };
        }
        to
    }
}

impl Solid {
    pub const fn new(x: f64, y: f64, half_width: f64, rounding: f64) -> Self {
        Self { centre: Vector::new(x, y, half_width), core: half_width - rounding, rounding }
    }

    /// The distance from `point` to the surface, which is negative inside, down to minus the rounding.
    pub fn gap(&self, point: Vector) -> f64 {
        self.away_from_core(point).length() - self.rounding
    }

    /// The outward normal at a `point` on or near the surface.
    pub fn normal(&self, point: Vector) -> Vector {
        self.away_from_core(point).unit()
    }

    /// How near `ray` comes, unless it plainly passes further off than `margin`.
    pub fn approach(&self, ray: Ray, margin: f64) -> Option<Approach> {
        let (middle, bound) = ((self.centre - ray.origin).dot(ray.direction), self.bound());
        if (ray.at(middle.max(0.0)) - self.centre).length() > bound + margin {
            return None;
        }
        // Along a line, the gap to a convex solid falls and then rises.
        let is_leaving = |point| self.away_from_core(point).dot(ray.direction) >= 0.0;
        let reach = bound - self.rounding;
        let along = ray.first((middle - reach).max(0.0), (middle + reach).max(0.0), is_leaving);
        Some(Approach { along, gap: self.gap(ray.at(along)) })
    }

    /// Where `ray` enters the solid, or else where it grazes it.
    pub fn entry(&self, ray: Ray, nearest: Approach) -> Vector {
        let is_inside = |point| self.gap(point) <= 0.0;
        ray.at(ray.first(nearest.along - self.bound(), nearest.along, is_inside))
    }

    /// The radius of the ball that holds it.
    fn bound(&self) -> f64 {
        self.core * 3.0_f64.sqrt() + self.rounding
    }

    fn away_from_core(&self, point: Vector) -> Vector {
        let Vector { x, y, z } = point - self.centre;
        let beyond = |offset: f64| offset - offset.clamp(-self.core, self.core);
        Vector::new(beyond(x), beyond(y), beyond(z))
    }
}
