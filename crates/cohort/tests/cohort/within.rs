//! Columns that vary within a person.

use experiment::Angle;
use import::Reason;
use rand::RngExt;

use crate::*;

const HEADER: &str =
    "participant,angle_deg,response,phase,Years reading,trial,block,position,key,light_deg";

/// Eight angles, twice over, in each of `phases`.
fn rows_of(participant: &str, phases: &[&str]) -> String {
    let row = |trial: usize| {
        let (angle, phase) = (trial % 8 * 45, phases[trial / 16]);
        let (response, key) = if angle < 180 { ("convex", "f") } else { ("concave", "j") };
        let (block, position) = (trial / 8 + 1, ["left", "right"][trial / 8 % 2]);
        let years = if trial == 3 { "12" } else { "NaN" };
        format!(
            "{participant},{angle},{response},{phase},{years},{trial},{block},{position},{key},{angle}\n"
        )
    };
    (0..16 * phases.len()).map(row).collect()
}

fn study() -> Analysis {
    let rows =
        [rows_of("a", &["pre", "post"]), rows_of("b", &["Pre", "post"]), rows_of("c", &["pre"])];
    Analysis::of([format!("{HEADER}\n{}", rows.concat())])
}

#[test]
fn no_column_divides_a_person_unasked() {
    let analysis = study();
    assert_eq!(analysis.rows(), ["a: 32", "b: 32", "c: 16"]);
    assert_eq!(analysis.facts("Years reading"), ["12"; 3]);
    assert!(analysis.plan().dividers().map(|column| &column.name).eq(["phase", "position"]));
    analysis.assert_says("differ in phase, position");
}

#[test]
fn a_column_that_is_ticked_or_modelled_gives_a_prior_for_each_of_its_values() {
    let ids =
        ["a (phase post)", "a (phase pre)", "b (phase post)", "b (phase pre)", "c (phase pre)"];
    let expected = ids.map(|id| format!("{id}: 16"));
    assert_eq!(study().within(&["Phase", "years_reading", "session"]).rows(), expected);
    assert_eq!(study().modelling("bias ~ PHASE").rows(), expected);
    assert_eq!(
        study().within(&["phase", "position"]).rows()[0],
        "a (phase post, position left): 8"
    );
}

#[test]
fn the_details_of_a_trial_never_divide_a_person() {
    for column in ["trial", "key", "light_deg"] {
        assert_eq!(study().within(&[column]).ids().len(), 3);
        study().within(&[column]).assert_says(&format!("{column} cannot be a factor"));
    }
}

#[test]
fn a_factor_may_vary_between_files_or_among_counts() {
    let files = ["pre", "post"].map(|phase| format!("{HEADER}\n{}", rows_of("a", &[phase])));
    let mut analysis = Analysis::of([files[0].clone(), files[1].replacen("convex", "concave", 1)]);
    assert_eq!(analysis.within(&["phase"]).ids(), ["a (phase post)", "a (phase pre)"]);

    let rows =
        [270, 0, 180, 90].map(|angle| format!("a,{angle},3,4,pre\na,{angle},1,4,post\n")).concat();
    let mut counts =
        Analysis::of([format!("participant,angle_deg,convex,trials,phase\n{rows}a,0,1,1,")]);
    let cohort = counts.within(&["phase"]).cohort();
    assert_eq!(cohort.observers[1].assessment.tally().total().convex, 12);
    assert_eq!(cohort.tables[0].left_out.of(&Reason::NoValueOf("phase".into())), 1);
}

/// Trial files of ten people whose bias is what `bias_deg` makes of each row's cell in `column`, and
/// of its session.
fn our_own(study: &str, column: &str, bias_deg: impl Fn(&str, f64) -> f64) -> Analysis {
    let rng = &mut rng(3);
    Analysis::of((0..10).map(|number| {
        let run = run_of(study, &format!("p{number}"), &observer(0.0), number.into());
        let rows = Vec::from_iter(run.lines().map(|line| Vec::from_iter(line.split(','))));
        let cell =
            |row: usize, name| rows[row + 1][rows[0].iter().position(|own| *own == name).unwrap()];
        rewritten(&run, "response", |row, _| {
            let [angle, session] =
                ["angle_deg", "session"].map(|name| cell(row, name).parse().unwrap());
            let light = Angle::from_bias(own_deg(number) + bias_deg(cell(row, column), session));
            let z = 3.0 * Angle::from_degrees(angle).degrees_from(light).to_radians().cos();
            if rng.random_bool(1.0 / (1.0 + (-z).exp())) { "convex" } else { "concave" }.into()
        })
    }))
}

#[test]
fn the_side_and_the_position_in_our_own_files_are_terms() {
    let study = r#"{"sessions": 1, "blocks": 8}"#;
    let analysis = our_own(
        study,
        "position",
        |position, _| if position.ends_with("right") { 30.0 } else { 0.0 },
    );
    assert_finds(&analysis.model("bias ~ side"), 0, 30.0, 6.0);
    assert_eq!(analysis.model("bias ~ position").findings.cells.len(), 4);

    let cohort = analysis.clone().modelling("bias ~ side").cohort();
    assert_eq!(cohort.observers.len(), 10, "each person still has one prior");
    assert!(cohort.offers().iter().map(|offer| &offer.column).eq(["block", "position", "side"]));
}

#[test]
fn blocks_are_counted_across_sessions() {
    let blocks_so_far =
        |block: &str, session: f64| block.parse::<f64>().unwrap() + 4.0 * (session - 1.0);
    let analysis =
        our_own(r#"{"blocks": 4}"#, "block", |block, session| 4.0 * blocks_so_far(block, session));
    let found = analysis.model("bias ~ block");
    assert_finds(&found, 0, 4.0, 1.2);
    assert!(found.steps[&0].iter().map(|step| step.at).eq((1..=8).map(f64::from)));
}

#[test]
fn what_a_part_sets_is_a_term() {
    let study = r#"{"sessions": 1, "blocks": 4, "parts": [
        {"name": "small", "stimulus": {"cross_deg": 0.3}}, {"name": "large", "stimulus": {"cross_deg": 0.8}}]}"#;
    let analysis = our_own(study, "cross_deg", |size, _| 40.0 * size.parse::<f64>().unwrap());
    assert_finds(&analysis.model("bias ~ cross_deg"), 0, 40.0, 12.0);
    assert_finds(&analysis.model("bias ~ factor(cross_deg)"), 0, 20.0, 6.0);
}
