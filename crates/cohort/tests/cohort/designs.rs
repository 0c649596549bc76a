//! The model that a study's own design proposes.

use crate::*;

const COLUMNS: &str = "part,part_number,factors,head,condition,contrast";

fn proposed(study: &Study) -> Vec<String> {
    study.cohort().formulas().into_iter().map(String::from).collect()
}

#[test]
fn a_plain_study_or_a_lone_person_has_no_proposal() {
    assert!(proposed(Study::with("age").runs(0..2, 0.0, "20").runs(2..4, 0.0, "30")).is_empty());
    assert!(
        proposed(Study::with("condition").runs(0..1, 0.0, "a").runs(0..1, 0.0, "b")).is_empty()
    );
}

#[test]
fn the_parts_factors_are_crossed_with_the_conditions_in_the_studys_order() {
    let mut study = Study::with(COLUMNS);
    for (people, condition) in [(0..4, "a"), (4..8, "b")] {
        study.runs(people.clone(), 20.0, &format!("tilted,1,head,45,{condition},1"));
        study.runs(people, 0.0, &format!("level,2,head,0,{condition},1"));
    }
    assert_eq!(proposed(&study), ["bias ~ head * condition"]);
    let mut cohort = study.cohort();
    let found = cohort.models().remove(0);
    assert_eq!(found.factors[0].levels, ["45", "0"]);
    assert_finds(&found.terms[0], -20.0, 4.0);
    assert_eq!(model(&cohort, "bias ~ part").factors[0].levels, ["tilted", "level"]);

    cohort.analysis.models = Some(Vec::new());
    assert!(cohort.models().is_empty(), "the user may want none");
}

#[test]
fn parts_that_their_factors_do_not_tell_apart_are_compared_themselves() {
    let mut study = Study::with(COLUMNS);
    study.runs(0..4, 0.0, "upright,1,head,0,,1").runs(0..4, 0.0, "left,2,head,45,,1");
    study.runs(0..4, 0.0, "faint,3,head,0,,0.2");
    assert_eq!(proposed(&study), ["bias ~ part", "strength ~ part"]);
}

#[test]
fn each_groups_own_training_is_left_out_of_the_comparison_of_groups() {
    let mut study = Study::with("part,part_number,condition");
    for (people, own, shift) in [(0..4, "train_a,2,a", 15.0), (4..8, "train_b,3,b", -15.0)] {
        let condition = &own[own.len() - 1..];
        study.runs(people.clone(), 0.0, &format!("pre,1,{condition}")).runs(
            people.clone(),
            0.0,
            own,
        );
        study.runs(people, shift, &format!("post,4,{condition}"));
    }
    let found = study.cohort().models().remove(0);
    assert_eq!(found.formula.to_string(), "bias ~ part * condition");
    assert_eq!(found.left_out["in a part that only some conditions have"], 8);
    assert_finds(&found.terms[2], -30.0, 8.0);
}
