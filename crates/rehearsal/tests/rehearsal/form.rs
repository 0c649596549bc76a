use rehearsal::{Aim, Form};

use crate::{ONE_PART, TWO_PARTS, study};

fn form(typed: &[(&str, &str)]) -> Form {
    let mut form = Form::default();
    typed.iter().for_each(|(key, text)| form.set(key, text));
    form
}

#[test]
fn what_is_typed_replaces_the_first_guess() {
    let goal = "Equivalence bias~part";
    let form = form(&[
        ("bias//b", "−4"),
        ("careless", "10"),
        ("unfinished", "yes"),
        ("largest", "40"),
        ("goal", goal),
    ]);
    let rehearsal = form.request(&study(TWO_PARTS)).unwrap().rehearsal().unwrap();
    let expected = rehearsal.simulation.expectation();
    assert_eq!(
        (expected.bias_deg.usual, expected.bias_deg.values[0].1, expected.careless),
        (18.0, -4.0, 0.1)
    );
    assert_eq!(Vec::from_iter(&rehearsal.analysis.exclude_flagged), [&cohort::Flag::Unfinished]);
    assert_eq!(rehearsal.analysis.smallest, [("bias".into(), 5.0)].into());
    assert_eq!((rehearsal.largest(), form.goal(&rehearsal).unwrap().aim), (40, Aim::Equivalence));

    let another = form.request(&study(ONE_PART)).unwrap().rehearsal().unwrap();
    assert_eq!(form.goal(&another).unwrap().aim, Aim::Effect, "the other design has no such term");
}

#[test]
fn a_slip_is_named() {
    let problem = |key, text| form(&[(key, text)]).request(&study(TWO_PARTS)).unwrap_err();
    assert_eq!(problem("kappa//a", "0,5"), "“Strength (κ): a” needs a number from 0 to 100.");
    assert!(problem("models", "bias ~ part; part").starts_with("“part” is not a model"));
    let rehearsal = Form::default().request(&study(ONE_PART)).unwrap().rehearsal().unwrap();
    assert!(form(&[("recruit", "81")]).recruit(&rehearsal).unwrap_err().contains("from 8 to 80"));
}
