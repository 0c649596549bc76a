//! Studies whose question lies within each person.

use fit::simulation::{Change, Expectation};

use crate::planted::{Planted, adults, gives, in_groups, preset, says, study};

#[test]
fn training_is_a_shift_towards_the_trained_side() {
    let mut expected = adults();
    for (condition, trained, side) in
        [("leftward", "train_left", 1.0), ("rightward", "train_right", -1.0)]
    {
        let after = Change::at(&[("condition", condition), ("part", "post")], 5.0 * side);
        expected.bias_deg.changes.extend([Change::at(&[("part", trained)], 11.0 * side), after]);
    }
    let planted = Planted::new(&preset("training"), &expected, 24);
    let pooled = planted.report(&["shift ~ 1"]).headline;
    says(&pooled, &["With all parts but the baseline taken together, the bias had"]);
    let told = planted.report(&[]);
    gives(&told.headline, "In “training”, the bias had shifted from its baseline by", 11.0, 4.0);
    gives(&told.headline, "In “post”, the bias had shifted from its baseline by", 5.0, 4.0);
    says(&told.headline, &["towards the trained side", "24 participants"]);
    assert!(!told.results.contains("mean bias"), "there is no grand mean");
    says(&told.methods(), &["30°", "“leftward”"]);
}

#[test]
fn a_learning_curve_is_a_slope_with_the_bias_block_by_block() {
    let mut expected = adults();
    expected.bias_deg.changes.push(Change::slope("block", 1.0, 1.5));
    let eight_blocks = experiment::Study::from_json(r#"{"sessions": 2, "blocks": 4}"#).unwrap();
    let told = Planted::new(&eight_blocks, &expected, 24).report(&["bias ~ block"]);
    gives(&told.headline, "The bias is", 1.5, 0.9);
    says(&told.headline, &["further left for each block", "24 participants"]);
    assert_eq!(told.cohort.fitted_models().next().unwrap().steps[&0].len(), 8);
}

#[test]
fn head_tilt_is_a_slope() {
    let mut expected = adults();
    expected.bias_deg.changes.push(Change::slope("leftward_head_tilt_deg", 0.0, 0.7));
    let mut planted = Planted::new(&preset("tilt"), &expected, 16);
    planted.choices.set_smallest(fit::model::Outcome::Bias, 5.0).unwrap();
    let told = planted.report(&[]);
    assert!(!told.headline.contains("ruled out"), "{}", told.headline);
    says(&told.results, &["A slope of 5° for each degree of", "would come to 450"]);
    gives(&told.headline, "The bias is", 0.7, 0.08);
    says(&told.headline, &["further left for each degree of leftward head tilt"]);
    says(&told.methods(), &["Lean your head 45°", "counterbalanced"]);
}

#[test]
fn less_contrast_is_a_loss_of_strength_and_no_change_of_bias() {
    let mut expected = adults();
    (expected.kappa.usual, expected.kappa.spread) = (1.0, 0.0);
    let fainter = [("medium", 0.7), ("faint", 0.4)];
    expected.kappa.changes.extend(fainter.map(|(part, by)| Change::at(&[("part", part)], by)));
    let told = Planted::new(&preset("contrast"), &expected, 16).report(&[]);
    says(
        &told.results,
        &["The bias shows no clear effect of part", "The strength depends on part"],
    );
    // The mean vector lengths of von Mises priors with those concentrations.
    for (part, planted) in [("full", 0.446), ("medium", 0.330), ("faint", 0.196)] {
        gives(&told.results, &format!("In “{part}”, the mean strength is"), planted, 0.05);
    }
}

#[test]
fn catch_trials_tell_lapses_from_a_weak_prior_and_their_want_is_said() {
    let mut weaker = adults();
    weaker.kappa.changes.push(Change::at(&[("part", "brief")], 0.25));
    let mut careless = adults();
    careless.lapse.values.push((vec![("part".into(), "brief".into())], 0.3));
    let results = |study, expected| Planted::new(study, expected, 14).report(&[]).results;

    let masked = preset("masked");
    let told = results(&masked, &weaker);
    says(&told, &["lower in “brief”", "The lapse rate shows no clear effect"]);
    assert!(!told.contains("without catch trials"));
    says(
        &results(&masked, &careless),
        &["The strength shows no clear effect", "The lapse rate is"],
    );

    let unwatched = study(r#", "parts": [{"name": "free"}, {"name": "brief", "viewing_ms": 200}]"#);
    let told = results(&unwatched, &weaker);
    says(&told, &["lower in “brief”", "without catch trials, more lapses could give the same"]);
    assert!(!told.contains("The lapse rate is") && !told.contains("allows for that"), "{told}");
}

#[test]
fn that_some_flip_with_their_head_and_others_do_not_is_the_finding() {
    let mut expected = in_groups("kind", &[("flips", 13), ("stays", 3)]);
    expected.bias_deg.changes.push(Change::at(&[("kind", "flips"), ("part", "inverted")], 180.0));
    let parts = study(r#", "parts": [{"name": "upright"}, {"name": "inverted"}]"#);
    let told = Planted::new(&parts, &expected, 16).report(&[]);
    says(&told.headline, &["13 of 16 participants flipped", "and 3 did not"]);
    gives(&told.headline, "In “upright”, the mean bias is", 16.0, 9.0);
    gives(&told.headline, "In “inverted”, the mean bias is", -164.0, 9.0);
}

#[test]
fn the_side_of_the_marked_disc_is_a_term() {
    let mut expected = adults();
    expected.bias_deg.changes.push(Change::at(&[("side", "right")], -30.0));
    let told = Planted::new(&study(""), &expected, 16).report(&["bias ~ side"]);
    gives(&told.headline, "The bias is", 30.0, 6.0);
    says(&told.headline, &["further right", "16 participants"]);
}

#[test]
fn a_counterbalanced_design_allows_for_the_order() {
    let mut expected = adults();
    let changes = [Change::at(&[("part_order", "2")], 12.0), Change::at(&[("part", "b")], 8.0)];
    expected.bias_deg.changes.extend(changes);
    let parts = study(r#", "order": "counterbalanced", "parts": [{"name": "a"}, {"name": "b"}]"#);
    let told = Planted::new(&parts, &expected, 24).report(&[]);
    says(&told.formula(), &["part_order"]);
    gives(&told.headline, "The bias is", 8.0, 4.0);
    says(&told.headline, &["further left in “b” than in “a”"]);
    says(&told.results, &["further left in the second part done than in the first part done"]);
}

#[test]
fn a_part_too_faint_to_show_a_direction_gets_no_mean() {
    let mut expected: Expectation = in_groups("kind", &[("blind", 18), ("sees", 2)]);
    expected.kappa.changes.push(Change::at(&[("kind", "blind"), ("part", "faint")], 0.001));
    let parts = study(
        r#", "parts": [{"name": "full"}, {"name": "faint", "stimulus": {"contrast": 0.05}}]"#,
    );
    let told = Planted::new(&parts, &expected, 20).report(&[]);
    gives(&told.headline, "In “faint”,", 18.0, 1.0);
    says(&told.headline, &["of 20 participants show no direction, so no mean bias is given"]);
    assert!(!told.headline.contains("; 20 participants"), "the comparison rests on fewer");
    assert!(!told.results.contains("lapse rate is"), "nothing tells lapses from a weak prior");
}

#[test]
fn a_great_difference_in_lapses_is_not_overshot() {
    let mut expected = adults();
    (expected.lapse.usual, expected.kappa.spread) = (0.0, 0.0);
    expected.lapse.values.push((vec![("part".into(), "brief".into())], 0.4));
    for people in [8, 12, 16, 24] {
        let told = Planted::new(&preset("masked"), &expected, people).report(&[]);
        gives(&told.results, "The lapse rate is", 0.4, 0.15);
    }
}
