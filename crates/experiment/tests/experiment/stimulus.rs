//! The figures, the pictures that experimenters bring, and all else that the stage shows.

use experiment::{Angle, Image, Picture, Position, Renderer, Shape, Stimulus, Study, Trial};
use png::{BitDepth, ColorType, Encoder};
use serde_json::{Value, json};

const BUMP: Trial = Trial::new(Angle::UP, Position::TopLeft, Shape::Convex);

pub fn checked(stimulus: &Value) -> Result<Stimulus, String> {
    let study = Study::from_json(&json!({ "stimulus": stimulus }).to_string());
    study.map(|study| study.stimulus.clone()).map_err(|error| error.to_string())
}

fn renderer(stimulus: Value, pixels_per_degree: f64) -> Renderer {
    Renderer::new(&checked(&stimulus).unwrap(), pixels_per_degree)
}

fn png(size: [u32; 2], data: &[u8], set_up: impl Fn(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size[0], size[1]);
    set_up(&mut encoder);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn rgba([width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let data: Vec<u8> = (0..width * height).flat_map(|i| pixel(i % width, i / width)).collect();
    png([width, height], &data, |encoder| encoder.set_color(ColorType::Rgba))
}

/// A round picture that is bright at the top, and has a red spot on its right.
fn own_figure() -> Picture {
    Picture::from_file(&rgba([200, 200], |column, row| {
        let from = |x: f64| (f64::from(column) - x).hypot(f64::from(row) - 99.5);
        let grey = 235 - row as u8;
        let [red, rest] = if from(160.0) < 12.0 { [255, 0] } else { [grey, grey] };
        [red, rest, rest, if from(99.5) < 99.5 { 255 } else { 0 }]
    }))
}

/// Twice as wide as it is tall, with a white top left quarter.
fn own_backdrop() -> Picture {
    let pixel = |column, row| if column < 100 && row < 50 { [255; 4] } else { [0, 60, 120, 255] };
    Picture::from_file(&rgba([200, 100], pixel))
}

fn figures() -> [Value; 4] {
    [json!("cap"), json!("ramp"), json!("honeycomb"), json!(own_figure())]
}

fn at(image: &Image, x: f64, y_up: f64) -> [u8; 4] {
    let middle = image.side as f64 / 2.0;
    image.pixels[(middle - y_up) as usize * image.side + (middle + x) as usize]
}

pub fn linear(level: u8) -> f64 {
    let encoded = f64::from(level) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// The direction in which luminance rises, within `radius` of the middle.
fn bright_side(image: &Image, radius: i32) -> Angle {
    let steps = || (-radius..radius).map(|step| f64::from(step) + 0.5);
    let points = steps().flat_map(|x| steps().map(move |y| (x, y)));
    let (mut right, mut up) = (0.0, 0.0);
    for (x, y) in points.filter(|(x, y)| x.hypot(*y) < radius.into()) {
        let luminance = linear(at(image, x, y)[0]);
        (right, up) = (right + x * luminance, up + y * luminance);
    }
    Angle::of_vector(right, up)
}

/// The hashes come from the code of the first release.
#[test]
fn released_studies_keep_their_pixels() {
    let touching = json!({"disc_deg": 5, "eccentricity_deg": 3.55, "cross_gap_deg": 0,
        "surround": 0.4, "ambient": 0});
    let steep = json!({"disc_deg": 1, "light_elevation_deg": 60, "rim_slope_deg": 45,
        "ambient": 0.3, "surround": 0.05, "cross_deg": 2});
    for (stimulus, pixels_per_degree, released) in [
        (json!({}), 38.0, 0x6f28_79d7_1448_70e5),
        (json!({}), 61.37, 0x2fc5_a4e1_d5db_1125),
        (touching, 25.5, 0xae04_8070_dd22_4565),
        (steep, 19.0, 0xc627_4633_0767_3b65_u64),
    ] {
        let renderer = renderer(stimulus, pixels_per_degree);
        let trials = Angle::grid(36)
            .enumerate()
            .map(|(i, light)| Trial::new(light, Position::ALL[i % 4], Shape::ALL[i / 4 % 2]));
        let hash = trials.fold(0xcbf2_9ce4_8422_2325, |hash, trial| {
            let add = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            renderer.trial(&trial).pixels.as_flattened().iter().fold(hash, add)
        });
        assert_eq!(hash, released, "at {pixels_per_degree} pixels a degree");
    }
}

#[test]
fn every_dent_is_its_bump_turned_by_180_degrees() {
    for (figure, contrast) in figures().iter().flat_map(|figure| [(figure, 1.0), (figure, 0.1)]) {
        let renderer = renderer(json!({"figure": figure, "contrast": contrast}), 23.3);
        for light in Angle::grid(32) {
            let mut turned = renderer.disc(Shape::Convex, light);
            turned.pixels.reverse();
            assert!(turned == renderer.disc(Shape::Concave, light), "{light:?}");
        }
    }
}

#[test]
fn one_figure_is_bright_towards_the_trials_angle() {
    // Only a honeycomb's middle hexagon is the bump.
    for (figure, radius) in [("cap", 66), ("ramp", 66), ("honeycomb", 26)] {
        let renderer = renderer(json!({"figure": figure, "layout": "one"}), 40.0);
        for (i, angle) in Angle::grid(24).enumerate() {
            let trial = Trial::showing(angle, Position::ALL[i % 4], Shape::ALL[i / 4 % 2]);
            let image = renderer.trial(&trial);
            assert_eq!(image.side, 138);
            assert!(bright_side(&image, radius).degrees_from(angle).abs() < 1.0, "{figure}");
        }
    }
}

#[test]
fn a_picture_is_turned_anticlockwise_and_never_mirrored() {
    let renderer = renderer(json!({"figure": own_figure(), "disc_deg": 2}), 50.0);
    let (upright, turned) = [90.0, 180.0].map(|d| renderer.disc(Shape::Convex, d.into())).into();
    assert_eq!([at(&upright, 30.0, 0.0), at(&turned, 0.0, 30.0)], [[255, 0, 0, 255]; 2]);
    assert!(at(&turned, -40.0, 0.0)[0] > 200 && at(&turned, 40.0, 0.0)[0] < 70);
    assert_eq!(at(&turned, 45.0, 45.0), [137, 137, 137, 255], "its corners are transparent");
}

#[test]
fn fine_detail_is_averaged_in_linear_light() {
    let stripes =
        rgba([900, 900], |column, _| if column % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let image = renderer(json!({"figure": Picture::from_file(&stripes)}), 37.0)
        .disc(Shape::Convex, Angle::UP);
    assert!((-30..30).all(|x| at(&image, x.into(), 0.0)[0] == 188));
}

#[test]
fn a_ramp_is_linear_and_a_honeycombs_faces_are_the_surround() {
    let ramp =
        renderer(json!({"figure": "ramp", "disc_deg": 2}), 100.0).disc(Shape::Convex, Angle::UP);
    for y in [-80.5, -40.5, 0.5, 40.5, 98.5] {
        assert!((linear(at(&ramp, 0.0, y)[0]) - 0.25 * (1.0 + y / 100.0)).abs() < 0.003);
    }
    let faint = json!({"figure": "honeycomb", "disc_deg": 2, "contrast": 0.3, "surround": 0.3});
    let renderer = renderer(faint, 100.0);
    let honeycomb = renderer.disc(Shape::Convex, Angle::UP);
    let mut faces = (-20..20).flat_map(|x| [-65.0, 0.0, 65.0].map(|y| at(&honeycomb, x.into(), y)));
    assert!(faces.all(|[grey, ..]| grey == renderer.surround()));
}

#[test]
fn a_faint_figure_has_its_contrast_and_no_bands() {
    let faint = json!({"figure": "ramp", "disc_deg": 4, "contrast": 0.1});
    let image = renderer(faint, 100.0).disc(Shape::Convex, Angle::UP);
    // A level is 0.004 of white here, so bands would be wrong by up to 0.002.
    for y in (-150..150).map(|row| f64::from(row) + 0.5) {
        let mean = (-100..100).map(|x| linear(at(&image, x.into(), y)[0])).sum::<f64>() / 200.0;
        assert!((mean - linear(137) - 0.025 * y / 200.0).abs() < 0.0002, "{mean} at {y}");
    }
    let none = renderer(json!({"contrast": 0}), 30.0).disc(Shape::Convex, Angle::UP);
    assert!(none.pixels.iter().all(|pixel| pixel[0] == 137));
}

#[test]
fn a_measured_gamma_replaces_srgb() {
    assert_eq!(
        [1.0, 2.0].map(|gamma| renderer(json!({"gamma": gamma}), 9.0).surround()),
        [64, 128]
    );
    let ramp = renderer(json!({"figure": "ramp", "disc_deg": 2, "gamma": 1}), 100.0);
    assert_eq!(at(&ramp.disc(Shape::Convex, Angle::UP), 0.0, 49.5)[0], 95);
}

#[test]
fn the_backdrop_stays_upright_behind_the_figure() {
    let stimulus = json!({"backdrop": own_backdrop(), "backdrop_deg": 10, "layout": "one"});
    assert_eq!(checked(&stimulus).unwrap().extent_deg(), 10.0);
    let renderer = renderer(stimulus, 20.0);
    for light in Angle::grid(4) {
        let image = renderer.trial(&Trial { light, ..BUMP });
        let corners = [(-60.0, 40.0), (60.0, 40.0), (0.0, 80.0)].map(|(x, y)| at(&image, x, y));
        assert_eq!(corners, [[255; 4], [0, 60, 120, 255], [137, 137, 137, 255]]);
        assert!(bright_side(&image, 30).degrees_from(light).abs() < 1.0);
    }
}

#[test]
fn on_a_dark_backdrop_the_cross_lies_on_a_patch_of_the_surround() {
    let drawn = |grey: u8| {
        let backdrop = Picture::from_file(&rgba([20, 20], |_, _| [grey, grey, grey, 255]));
        let image = renderer(json!({"backdrop": backdrop}), 40.0).trial(&BUMP);
        // The cross, between its arms, and where another figure's cross would be.
        [(-238.0, 238.0), (-238.0, 248.0), (238.0, 248.0)].map(|(x, y)| at(&image, x, y)[0])
    };
    assert_eq!([drawn(0), drawn(90), drawn(160)], [[0, 137, 0], [0, 137, 90], [0, 160, 160]]);
}

#[test]
fn outlines_show_the_shape_whatever_the_light_and_contrast() {
    let renderer = renderer(json!({"contrast": 0.1}), 40.0);
    // Above and below the slab's top, in the top left place.
    let solid = |image: &Image| [12.0, -12.0].map(|up| at(image, -158.0, 158.0 + up)[0] > 180);
    let dent = Trial { shape: Shape::Concave, ..BUMP };
    assert_eq!(
        [solid(&renderer.catch(&BUMP)), solid(&renderer.catch(&dent))],
        [[true; 2], [false; 2]]
    );
    assert!(renderer.catch(&BUMP) == renderer.catch(&Trial { light: 200.0.into(), ..BUMP }));
    assert_eq!(solid(&renderer.feedback(&dent, Shape::Convex)), [true; 2]);
}

#[test]
fn the_cue_is_the_trials_cross_and_the_mask_covers_the_figures() {
    let renderer = renderer(json!({}), 40.0);
    let (trial, cue, mask) = (renderer.trial(&BUMP), renderer.cue(&BUMP), renderer.mask(1));
    assert!(cue.pixels.iter().zip(&trial.pixels).all(|(cue, trial)| cue[0] == 137 || cue == trial));
    assert_eq!([at(&cue, -238.0, 238.0)[0], at(&renderer.fixation(), 0.0, 0.0)[0]], [0, 0]);
    let total: f64 = mask.pixels.iter().map(|pixel| linear(pixel[0])).sum();
    assert!((total / mask.pixels.len() as f64 - 0.25).abs() < 0.015);
    assert!(mask.side == trial.side && mask != renderer.mask(2));
}

#[test]
fn every_kind_of_png_gives_the_same_figure() {
    let shown = |file: Vec<u8>| {
        renderer(json!({"figure": Picture::from_file(&file)}), 9.0).disc(Shape::Convex, Angle::UP)
    };
    let expected = shown(rgba([1, 2], |_, row| if row == 0 { [255; 4] } else { [0, 0, 0, 255] }));
    for (colour, depth, data) in [
        (ColorType::Grayscale, BitDepth::One, &[128, 0][..]),
        (ColorType::Grayscale, BitDepth::Eight, &[255, 0]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[255, 255, 0, 0]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 255, 0, 255]),
        (ColorType::Rgb, BitDepth::Eight, &[255, 255, 255, 0, 0, 0]),
        (ColorType::Rgb, BitDepth::Sixteen, &[255, 255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0]),
        (ColorType::Indexed, BitDepth::Eight, &[1, 0]),
    ] {
        let file = png([1, 2], data, |encoder| {
            encoder.set_color(colour);
            encoder.set_depth(depth);
            if colour == ColorType::Indexed {
                encoder.set_palette(vec![0, 0, 0, 255, 255, 255]);
            }
        });
        assert!(shown(file) == expected, "{colour:?} at {depth:?}");
    }
}

#[test]
fn a_bad_picture_is_refused_with_its_cause() {
    let good = rgba([4, 4], |_, _| [9; 4]);
    let mut interlaced = good.clone();
    interlaced[28] = 1;
    for (file, cause) in [
        (b"\xff\xd8\xff\xe0 a JPEG".to_vec(), "a PNG picture"),
        ([&good[..], &vec![0; Picture::MAX_BYTES]].concat(), "at most 2 MB"),
        (rgba([1, Picture::MAX_SIDE + 1], |_, _| [9; 4]), "at most 2048 pixels"),
        (good[..good.len() - 5].to_vec(), "cut short"),
        (interlaced, "without interlacing"),
        (png([1, 1], &[0], |encoder| encoder.set_trns(vec![0, 0])), "alpha channel"),
        (rgba([4, 4], |_, _| [0; 4]), "transparent"),
    ] {
        for key in ["figure", "backdrop"] {
            let refusal = checked(&json!({key: Picture::from_file(&file)})).unwrap_err();
            assert!(refusal.starts_with(&format!("`stimulus.{key}` must be")), "{refusal}");
            assert!(refusal.contains(cause) && refusal.len() < 200, "{refusal}");
        }
    }
    for byte in 0..good.len() {
        let mut damaged = good.clone();
        damaged[byte] ^= 4;
        assert!(checked(&json!({"figure": Picture::from_file(&damaged)})).is_err(), "byte {byte}");
    }
}

#[test]
fn the_stimulus_keys_have_limits() {
    for (stimulus, message) in [
        (json!({"figure": "bump.png"}), "must be cap, ramp, honeycomb, or a PNG as data:"),
        (json!({"layout": "two"}), "expected `four` or `one`"),
        (json!({"contrast": 20}), "`stimulus.contrast` must be from 0 to 1, not 20"),
        (json!({"gamma": 0.45}), "`stimulus.gamma` must be from 1 to 3.5"),
    ] {
        assert!(checked(&stimulus).unwrap_err().contains(message), "{stimulus}");
    }
    assert!(
        checked(&json!({"layout": "one", "disc_deg": 30, "figure": "ramp", "surround": 0.8}))
            .is_ok()
    );
    let study =
        Study::from_json(&json!({"stimulus": {"figure": own_figure()}}).to_string()).unwrap();
    assert_eq!(Study::from_json(&study.to_json()).unwrap(), study);
    assert_ne!(study.stimulus.figure.name(), own_backdrop().name());
}
