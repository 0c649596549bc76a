//! Group statistics against Zar's worked examples.

use experiment::Angle;
use fit::numbers;
use fit::{Fit, Group, PUBLISHED_BIASES_DEG, arc_contains, group, summarize};

use crate::estimators::*;

/// The samples in one of Zar's tables, whose rows are an index, an angle and perhaps a sample.
fn zar(name: &str) -> Vec<Vec<Angle>> {
    let path =
        format!("{}/../../../shared/samples/circular/zar_{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let angle = |row: &Vec<&str>| Angle::from_degrees(row[1].parse().unwrap());
    rows.chunk_by(|a, b| a.get(2) == b.get(2))
        .map(|rows| rows.iter().map(angle).collect())
        .collect()
}

#[test]
#[cfg_attr(not(has_samples), ignore = "../shared is absent")]
fn matches_zars_worked_examples() {
    let summary = summarize(&zar("D1")[0]).unwrap();
    assert_near(summary.mean.degrees(), 99.0, 0.5);
    assert_near(summary.length, 0.82522, 5e-6);
    assert_near(summary.rayleigh_z, 5.448, 5e-4);
    let [from, to] = summary.bias_interval_deg().unwrap();
    assert_eq!([(from + 90.0).round(), (to + 90.0).round()], [68.0, 130.0]);
}

/// Fits that differ only in their bias.
fn people(biases_deg: impl IntoIterator<Item = f64>) -> Vec<Fit> {
    let template = robust(&von_mises(0.0, 1.0).tally(36, 72, &mut rng(1)));
    biases_deg
        .into_iter()
        .map(|bias_deg| Fit { bias_deg, boundary_bias_deg: bias_deg, ..template.clone() })
        .collect()
}

#[test]
fn the_published_biases_lean_left_and_their_mirror_images_do_not() {
    let left = group(&people(PUBLISHED_BIASES_DEG)).unwrap();
    assert_near(left.bias_deg, 18.2, 0.1);
    assert_near(left.spread_deg, 8.5, 0.1);
    assert_eq!(numbers::test(&left.leftward.unwrap()), "t(7) = 5.91, p < 0.001");
    let right = group(&people(PUBLISHED_BIASES_DEG.map(|bias| -bias))).unwrap();
    assert!(right.leftward.unwrap().p_value > 0.999);
}

#[test]
fn a_group_that_points_down_has_its_mean_and_interval_there() {
    let rng = &mut rng(2);
    let fits = [165.0, 175.0, -175.0, -165.0]
        .map(|bias| robust(&von_mises(bias, 1.0).tally(36, 1152, rng)));
    let one_key = robust(&counts([0.0, 90.0, 180.0].map(|degrees| (degrees, 9, 9))));
    let found = group(fits.iter().chain([&one_key])).unwrap();
    assert_eq!((found.people, found.without_estimate), (4, 1));
    assert!(found.bias_deg.abs() > 177.0 && found.prior.mean_vector().0.bias_deg().abs() > 177.0);
    let interval = found.bias_interval_deg.unwrap();
    assert!(arc_contains(interval, 180.0) && !arc_contains(interval, 0.0));
    assert_eq!(group([&one_key]), None);
}

#[test]
fn groups_that_support_no_test_get_none() {
    for biases in [&[10.0][..], &[10.0, 10.0], &[0.0, 90.0, 180.0, -90.0]] {
        let found = group(&people(biases.iter().copied())).unwrap();
        let read: Group = serde_json::from_value(serde_json::json!(found)).unwrap();
        assert_eq!(read, Group { headline: Default::default(), population: None, ..found });
    }
    let alone = people([10.0]);
    assert_eq!(group(&alone).map(|of| (of.bias_interval_deg, of.leftward)), Some((None, None)));
}
