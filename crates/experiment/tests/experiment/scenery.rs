//! The scene's pixels.

use experiment::{Angle, Image, Position, Renderer, Scenery, Shape, Trial};
use serde_json::{Value, json};

use crate::stimulus::{checked, linear};

const SIDE: usize = 276;
const PLAIN: u8 = 137;

fn scenery(directness: f64) -> Scenery {
    Scenery { side: SIDE, directness, surround: 0.25, gamma: None }
}

fn shown(stimulus: Value, pixels_per_degree: f64, trial: &Trial) -> Image {
    Renderer::new(&checked(&stimulus).unwrap(), pixels_per_degree).trial(trial)
}

/// The sum of each pixel's place in its ninth of the picture times its departure from the surround,
/// with y pointing up. An object is bright on the light's side and casts its shadow on the other, so
/// this points to the light.
fn towards_brightness(levels: &[u8]) -> (f64, f64) {
    let side = levels.len().isqrt();
    let spacing = side as f64 / 2.76;
    let from_object = |index: usize| {
        let from_middle = index as f64 + 0.5 - side as f64 / 2.0;
        from_middle - spacing * (from_middle / spacing).round()
    };
    levels.iter().enumerate().fold((0.0, 0.0), |(right, up), (index, &level)| {
        let departure = linear(level) - linear(PLAIN);
        (right + departure * from_object(index % side), up - departure * from_object(index / side))
    })
}

/// Weights from different laboratories compare only while these hold. A picture that differs is a
/// new `Scene::VERSION`, and runs that are under way must keep the old one.
#[test]
fn version_1_keeps_its_pixels() {
    let drawn = [
        (json!({"layout": "one", "scene": {"directness": 1}}), 38.0),
        (json!({"scene": {"directness": 0.3}}), 13.37),
        (json!({"scene": {"directness": 0}, "gamma": 2.2, "surround": 0.4}), 9.0),
    ];
    let hashes = drawn.map(|(stimulus, pixels_per_degree)| {
        [45.0, 100.0, 270.0].into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, light: f64| {
            let trial = Trial {
                scene: Some(light.into()),
                ..Trial::new(Angle::UP, Position::TopLeft, Shape::Convex)
            };
            let add = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            shown(stimulus.clone(), pixels_per_degree, &trial)
                .pixels
                .as_flattened()
                .iter()
                .fold(hash, add)
        })
    });
    assert_eq!(hashes, [0x5edc_ca6f_ec98_2e0b, 0xe6d0_ba94_5c8a_5ecb, 0x3d04_c0c7_8544_e705]);
}

#[test]
fn the_lights_direction_can_be_read_back_from_a_trials_pixels() {
    for (directness, light) in
        [1.0, 0.1].into_iter().flat_map(|d| Angle::grid(24).map(move |light| (d, light)))
    {
        let stimulus = json!({"layout": "one", "contrast": 0, "scene": {"directness": directness}});
        let trial =
            Trial { scene: Some(light), ..Trial::new(Angle::UP, Position::TopLeft, Shape::Convex) };
        let levels =
            Vec::from_iter(shown(stimulus, 30.0, &trial).pixels.iter().map(|pixel| pixel[0]));
        let (right, up) = towards_brightness(&levels);
        let error = Angle::of_vector(right, up).degrees_from(light);
        assert!(error.abs() < 3.0, "{error}° off at {light:?} and {directness}");
    }
}

#[test]
fn the_cue_grows_with_directness_and_is_as_strong_in_every_direction() {
    let cue = |directness, light| {
        let (right, up) = towards_brightness(&scenery(directness).lit_from(light));
        right.hypot(up)
    };
    let full = cue(1.0, Angle::UP);
    for directness in [0.0, 0.1, 0.5] {
        assert!((cue(directness, Angle::UP) / full - directness).abs() < 0.01);
    }
    for light in Angle::grid(24) {
        let share = cue(1.0, light) / full;
        assert!((0.85..1.15).contains(&share), "{share} at {light:?}");
    }
}

#[test]
fn only_the_light_has_a_direction() {
    // Dithering and rounding may each move a pixel by one level.
    let is_like = |a: &[u8], b: &[u8], place: &dyn Fn(usize, usize) -> usize| {
        (0..SIDE * SIDE).all(|index| a[index].abs_diff(b[place(index % SIDE, index / SIDE)]) <= 2)
    };
    for light in [20.0, 45.0, 90.0].map(Angle::from) {
        let [lit, turned, mirrored] =
            [light, light.turned(90.0), light.mirrored()].map(|at| scenery(0.8).lit_from(at));
        assert!(is_like(&lit, &turned, &|column, row| (SIDE - 1 - column) * SIDE + row));
        assert!(is_like(&lit, &mirrored, &|column, row| row * SIDE + SIDE - 1 - column));
    }
    assert!(scenery(0.0).lit_from(Angle::UP) == scenery(0.0).lit_from(200.0.into()));
}

#[test]
fn no_shadow_reaches_the_figures_or_the_edge_and_nothing_is_clipped() {
    let from_middle = |index: usize| (index as f64 + 0.5 - SIDE as f64 / 2.0).abs();
    for light in Angle::grid(24) {
        let levels = scenery(1.0).lit_from(light);
        // Each object has a square 76 pixels wide, and these lie 100 pixels apart.
        let is_at_rim = |at: f64| at > 37.0 && !(63.0..137.0).contains(&at);
        let at_rim = |&(index, _): &(usize, _)| {
            is_at_rim(from_middle(index % SIDE)) || is_at_rim(from_middle(index / SIDE))
        };
        assert!(
            levels.iter().enumerate().filter(at_rim).all(|(_, &level)| level == PLAIN),
            "{light:?}"
        );
        let lightest = Scenery { surround: experiment::Scene::MAX_SURROUND, ..scenery(1.0) };
        assert!(lightest.lit_from(light).iter().all(|level| (1..255).contains(level)));
    }
}

#[test]
fn the_figures_are_the_same_in_any_scene_and_the_mask_covers_it() {
    for layout in ["one", "four"] {
        let trial = Trial::new(30.0.into(), Position::TopRight, Shape::Concave);
        let plain = shown(json!({"layout": layout}), 20.0, &trial);
        let stimulus = checked(&json!({"layout": layout, "scene": {"directness": 1}})).unwrap();
        let renderer = Renderer::new(&stimulus, 20.0);
        for light in Angle::grid(8) {
            let lit = renderer.trial(&Trial { scene: Some(light), ..trial });
            let margin = (lit.side - plain.side) / 2;
            let rows = lit
                .pixels
                .chunks(lit.side)
                .skip(margin)
                .map(|row| &row[margin..margin + plain.side]);
            assert!(rows.zip(plain.pixels.chunks(plain.side)).all(|(lit, plain)| lit == plain));
            assert_eq!(renderer.mask(1).side, lit.side);
        }
    }
}
