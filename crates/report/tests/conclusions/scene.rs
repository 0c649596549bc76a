//! Studies that weigh the prior against a scene.

use fit::simulation::{Change, Expectation};

use crate::planted::{Planted, adults, gives, says, study};

const SCENE: &str = r#", "stimulus": {"scene": {}}"#;

fn weighing(weight: f64) -> Expectation {
    let mut expected = adults();
    (expected.weight.usual, expected.weight.spread) = (weight, 0.2);
    expected
}

#[test]
fn a_study_with_a_scene_leads_with_the_weight() {
    let told = Planted::new(&study(SCENE), &weighing(0.6), 12).report(&[]);
    gives(&told.headline, "The weight of the prior is", 0.6, 0.12);
    gives(&told.results, "The mean bias of 12 participants is", 16.0, 10.0);
    says(&told.methods(), &["one of 8 directions", "attends less to the scene"]);
}

#[test]
fn noise_and_lapses_change_the_strength_and_not_the_weight() {
    let mut expected = weighing(1.0);
    expected.sigma_db.changes.push(Change::at(&[("condition", "child")], 2.0));
    expected.lapse.values.push((vec![("condition".into(), "child".into())], 0.2));
    let groups = study(&format!(r#"{SCENE}, "conditions": ["adult", "child"]"#));
    let planted = Planted::new(&groups, &expected, 32);
    says(
        &planted.report(&[]).headline,
        &["The weight of the prior shows no clear effect of condition"],
    );
    says(&planted.report(&["strength ~ condition"]).headline, &["lower in “child”"]);
}

#[test]
fn one_person_who_ignores_the_scene_has_only_a_least_weight() {
    let told = Planted::new(&study(SCENE), &weighing(1000.0), 1).report(&[]);
    says(&told.headline, &["the weight of the prior is at least"]);
    says(&told.results, &["interval is open"]);
}

#[test]
fn those_who_swapped_the_keys_have_no_weight() {
    let mut expected = weighing(0.6);
    expected.swapped_keys = 0.25;
    let told = Planted::new(&study(SCENE), &expected, 24).report(&[]);
    gives(&told.headline, "The weight of the prior is", 0.6, 0.1);
    says(&told.results, &["whose answers go against the scene"]);
}
