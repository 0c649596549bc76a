//! The model that a study's own design proposes.

use cohort::models::Missing;

use crate::*;

const COLUMNS: &str = "part,part_number,factors,head,condition,contrast";

fn proposed(table: &Table) -> Vec<String> {
    table.analysis().cohort().models().iter().map(|model| model.formula.to_string()).collect()
}

#[test]
fn a_plain_study_or_a_lone_person_has_no_proposal() {
    assert!(proposed(Table::with("age").runs(0..2, 0.0, "20").runs(2..4, 0.0, "30")).is_empty());
    assert!(
        proposed(Table::with("condition").runs(0..1, 0.0, "a").runs(0..1, 0.0, "b")).is_empty()
    );
}

#[test]
fn the_parts_factors_are_crossed_with_the_conditions_in_the_studys_order() {
    let mut table = Table::with(COLUMNS);
    for (people, condition) in [(0..4, "a"), (4..8, "b")] {
        table.runs(people.clone(), 20.0, &format!("tilted,1,head,45,{condition},1"));
        table.runs(people, 0.0, &format!("level,2,head,0,{condition},1"));
    }
    assert_eq!(proposed(&table), ["bias ~ head * condition"]);

    let mut analysis = table.analysis();
    let found = analysis.model("bias ~ head * condition");
    assert_eq!(found.predictors[0].levels, ["45", "0"]);
    assert_finds(&found, 0, -20.0, 4.0);
    assert_eq!(analysis.model("bias ~ part").predictors[0].levels, ["tilted", "level"]);
    analysis.choices.models = Some(Vec::new());
    assert!(analysis.cohort().models().is_empty(), "the user may want none");
}

#[test]
fn a_factor_whose_levels_are_numbers_leads_with_its_slope() {
    let mut table = Table::with(COLUMNS);
    for (number, tilt) in [(1, -45), (2, 0), (3, 45)] {
        table.runs(0..6, 0.7 * f64::from(tilt), &format!("tilt{tilt},{number},head,{tilt},,1"));
    }
    assert_eq!(proposed(&table), ["bias ~ number(head)", "bias ~ head"]);
    assert_finds(&table.analysis().model("bias ~ number(head)"), 0, 0.7, 0.08);
}

#[test]
fn a_counterbalanced_design_allows_for_the_order_as_a_factor() {
    let mut table = Table::with("part,part_number,part_order");
    table.runs(0..4, 0.0, "a,1,1").runs(0..4, 10.0 + 12.0, "b,2,2");
    table.runs(4..8, 12.0, "a,1,2").runs(4..8, 10.0, "b,2,1");
    assert_eq!(proposed(&table), ["bias ~ part + part_order"]);
    let found = table.analysis().model("bias ~ part + part_order");
    assert!(found.predictors[1].is_factor());
    assert_finds(&found, 0, 10.0, 4.0);
    assert_finds(&found, 1, 12.0, 4.0);
}

#[test]
fn parts_that_their_factors_do_not_tell_apart_are_compared_themselves() {
    let mut table = Table::with(COLUMNS);
    table.runs(0..4, 0.0, "upright,1,head,0,,1").runs(0..4, 0.0, "left,2,head,45,,1");
    table.runs(0..4, 0.0, "faint,3,head,0,,0.2");
    assert_eq!(proposed(&table), ["bias ~ part", "strength ~ part"]);
}

#[test]
fn each_groups_own_training_is_left_out_of_the_comparison_of_groups() {
    let mut table = Table::with("part,part_number,condition");
    for (people, condition, number, shift) in [(0..4, "a", 2, 15.0), (4..8, "b", 3, -15.0)] {
        table.runs(people.clone(), 0.0, &format!("pre,1,{condition}"));
        table.runs(people.clone(), 0.0, &format!("train_{condition},{number},{condition}"));
        table.runs(people, shift, &format!("post,4,{condition}"));
    }
    assert_eq!(proposed(&table), ["bias ~ part * condition"]);
    let found = table.analysis().model("bias ~ part * condition");
    assert_eq!(found.missing[&Missing::OwnPart].len(), 8);
    assert_finds(&found, 2, -30.0, 8.0);
}
