use fit::simulation::{Expectation, Fact, Values};
use hosting::PRESETS;
use rehearsal::{Aim, Covariate, Guess, Rehearsal, Simulation, Trait};

use crate::{ONE_PART, TWO_PARTS, rehearsal, simulation, study};

fn answers(keys: &str) -> Vec<experiment::Answer> {
    let run = simulation(keys, Expectation::default()).run(3);
    run.answers().iter().map(|given| given.answer).collect()
}

#[test]
fn answers_do_not_depend_on_wording() {
    let reworded = r#""blocks": 4, "angles": 12, "consent": "Please.", "debrief": "Thanks.", "source": "Ours",
        "parts": [{"name": "a", "instructions": "Sit still."}, {"name": "b"}]"#;
    assert_eq!(answers(TWO_PARTS), answers(reworded));
}

#[test]
fn a_fact_reaches_the_trial_file_unless_its_name_is_taken() {
    let with_fact = |name: &str| {
        let facts = vec![Fact {
            name: name.into(),
            values: Values::InTurn(vec![("x".into(), 1), ("y".into(), 1)]),
        }];
        Simulation::new(&study(ONE_PART), Expectation { facts, ..Expectation::default() }, 1)
    };
    let file = with_fact("team").unwrap().trial_file(1).text;
    assert!(
        file.lines().next().unwrap().ends_with(",team")
            && file.lines().nth(1).unwrap().ends_with(",y")
    );
    assert!(
        with_fact("part").unwrap_err().to_string().contains("already has a column called part")
    );
}

#[test]
fn a_guess_names_the_fewest_columns() {
    let keys = format!(r#"{TWO_PARTS}, "conditions": ["x", "y"]"#);
    let mut guess = Guess::for_study(&study(&keys));
    assert_eq!(
        Vec::from_iter(guess.cells.iter().map(|cell| cell.bias_deg)),
        [18.0, 23.0, 30.0, 35.0]
    );
    assert!(guess.expectation().bias_deg.values.iter().all(|(when, _)| when.len() == 2));
    (guess.cells[2].bias_deg, guess.cells[3].bias_deg) = (18.0, 23.0);
    assert_eq!(guess.expectation().bias_deg.values, [(vec![("part".into(), "b".into())], 23.0)]);
    assert_eq!(guess.expectation().kappa.values, []);
}

#[test]
fn every_preset_has_a_guess_and_a_model() {
    for preset in PRESETS.iter().filter(|preset| preset.study().sessions == 1) {
        let study = preset.study();
        let simulation =
            Simulation::new(&study, Guess::for_study(&study).expectation(), 1).unwrap();
        let first =
            Rehearsal::new(simulation, Default::default(), &[10], 1).unwrap().terms.remove(0);
        match preset.name {
            "short" => assert_eq!(first.formula.to_string(), "bias ~ 1"),
            "masked" => assert_eq!(first.formula.to_string(), "bias ~ part + part_order"),
            "training" => assert_eq!(first.formula.to_string(), "shift ~ 1"),
            name => assert!(!first.is_nuisance, "{name}"),
        }
    }
}

#[test]
fn whatever_is_expected_to_matter_gets_a_term() {
    let change = |guess: &mut Guess| {
        guess.cells[1].kappa = 0.4;
        guess.covariate = Some(Covariate {
            name: "age".into(),
            range: [4.0, 11.0],
            changes: Trait::Bias,
            slope: 2.0,
        });
    };
    let rehearsal = rehearsal(TWO_PARTS, change, &[10], 1);
    let claim = rehearsal::words::hypothesis(&rehearsal, &rehearsal.terms[1], Aim::Equivalence);
    assert_eq!(claim, "any effect of age on the bias is under 10° for each unit");
    let models = rehearsal.analysis.models;
    assert_eq!(
        Vec::from_iter(models.iter().map(ToString::to_string)),
        ["bias ~ part + age", "strength ~ part"]
    );
}
