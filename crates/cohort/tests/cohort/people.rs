//! Tables that have a row for each person.

use cohort::Edit;
use fit::model::Culprit;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::*;

/// Some simulated trials and a table of people, in a layout that real ones have.
fn joined(trials: &str, people: &str) -> Analysis {
    let mut analysis = Analysis::of_fixtures("inputs/people", &[trials]);
    analysis.people(people, fixture(&format!("inputs/people/{people}")));
    analysis
}

/// Asserts that all 24 people give the slope of a clean table, which is 0.40° a year.
#[track_caller]
fn assert_is_clean(analysis: &Analysis, age: &str) {
    let found = analysis.model(&format!("bias ~ {age}"));
    assert_finds(&found, 0, 0.40, 0.015);
    assert_eq!(found.findings.people, 24);
}

fn few(people: std::ops::Range<u64>) -> Analysis {
    Analysis::of(people.map(|number| short_run(&format!("p{number}"), number)))
}

#[test]
fn tables_from_r_pandas_bids_and_excel_are_joined() {
    for people in ["rwrite.csv", "float.csv", "twosheets.xlsx"] {
        assert_is_clean(&joined("trials.csv", people), "age");
    }
    let bids = joined("trials.csv", "bids.tsv");
    let found = bids.model("bias ~ age");
    assert_finds(&found, 0, 0.40, 0.03);
    assert_eq!(found.findings.people, 23, "one age is n/a");
    bids.assert_says("bids.tsv was joined by its column “participant_id” to 24 participants.");
}

#[test]
fn a_form_whose_id_counts_responses_asks_which_column_names_people() {
    let mut analysis = joined("trials.csv", "form.csv");
    assert!(analysis.question().starts_with("Which column of form.csv names the participant?"));
    assert_eq!(analysis.plan().asides, [""; 0]);
    analysis.reply("Participant number").save();
    assert_is_clean(&analysis, "age");
}

#[test]
fn a_survey_s_question_can_name_people() {
    let mut analysis = joined("trials.csv", "qual_q1.csv");
    analysis.choices.apply(Edit::IdColumn(0, "q1".into()));
    assert_is_clean(&analysis, "Q2");
}

#[test]
fn a_column_of_identifiers_that_is_not_there_is_not_replaced_by_another() {
    let mut analysis = joined("trials.csv", "bids.tsv");
    analysis.choices.apply(Edit::IdColumn(0, "Q7".into()));
    assert!(analysis.question().starts_with("bids.tsv has no column “Q7”."));
}

#[test]
fn a_thousands_separator_never_reverses_a_slope() {
    let refusal = joined("trials.csv", "thousands.csv").refusal("bias ~ days");
    assert!(refusal.contains("whose mark may set off thousands or decimals"), "{refusal}");

    let table = String::from_utf8(fixture("inputs/people/thousands.csv")).unwrap();
    let mut analysis = Analysis::of_fixtures("inputs/people", &["trials.csv"]);
    analysis.people("days.csv", table.replace("\n3,80", "\n3,80.0"));
    assert_finds(&analysis.model("bias ~ days"), 0, 0.010, 0.001);
}

#[test]
fn a_value_that_decides_the_result_is_named() {
    let found = joined("trials.csv", "age999.csv").model("bias ~ age");
    let decisive = found.findings.terms[0].decisive.as_ref().unwrap();
    assert_eq!(decisive.culprit, Culprit::Value { predictor: 0, value: 999.0 });
}

#[test]
fn codes_may_be_groups_or_amounts() {
    let analysis = joined("group-trials.csv", "group-codes.csv");
    assert!(analysis.refusal("bias ~ group").starts_with("group holds 1 to 3"));
    let groups = analysis.model("bias ~ factor(group)");
    assert!(groups.findings.terms[0].effect.as_ref().unwrap().test.p_value < 0.001);
    assert!(!analysis.model("bias ~ number(group)").predictors[0].is_factor());
}

#[test]
fn a_cell_that_few_people_are_in_has_a_sane_interval() {
    let found = joined("cell-trials.csv", "empty-cell.csv").model("bias ~ sex + group");
    let cell = found.findings.cells.iter().find(|cell| cell.levels == [0, 1]).unwrap();
    let [from, to] = cell.estimate.as_ref().unwrap().interval;
    assert!((from + 10.0).abs() < 4.0 && (to - 9.0).abs() < 4.0, "{from} to {to}");
}

#[test]
fn those_who_returned_their_submission_are_erased_unless_the_user_says_otherwise() {
    let table = "Submission id,Participant id,Status,Age\n\
                 s0,p0,APPROVED,20\ns1,p1,RETURNED,CONSENT_REVOKED\ns2,p2,APPROVED,DATA_EXPIRED\n";
    let mut analysis = few(0..3);
    analysis.exclude("p1=slow").people("prolific.csv", table);
    analysis.assert_says("1 participant returned their submission, and so withdrew");
    assert_eq!(analysis.facts("age"), ["20", ""]);

    let mut kept = analysis.clone();
    kept.choices.keep_returned = true;
    assert_eq!(kept.ids(), ["p0", "p1", "p2"]);

    assert!(!analysis.save().contains("p1"));
    assert_eq!(analysis.following(&analysis.choices.started_again()).ids(), ["p0", "p2"]);
}

#[test]
fn a_second_batch_adds_to_the_first_and_the_same_file_corrects_it() {
    let mut analysis = few(0..4);
    analysis.people("a.csv", "participant,age\np0,20\np1,21\n").save();
    analysis.people("b.csv", "Participant id,Age\np2,22\n").save();
    assert_eq!(analysis.facts("age"), ["20", "21", "22", ""]);
    analysis.assert_says("No table of people has a row for 1 participant, such as p3.");
    analysis.people("a.csv", "participant,age\np1,31\n").save();
    assert_eq!(analysis.facts("age"), ["20", "31", "22", ""]);
}

#[test]
fn the_rows_of_those_who_took_no_part_are_not_stored() {
    let saved = few(0..1).people("a.csv", "participant,town\np0,Oslo\np1,Lima\n").save();
    assert!(saved.contains("Oslo") && !saved.contains("Lima"), "{saved}");
}

#[test]
fn a_row_never_goes_to_the_wrong_person() {
    let mut table = Table::with("condition,group");
    table.csv = table.runs(0..5, 0.0, "a,x").csv.replace("p1,", "P0,").replace("p2,", "007,");
    let mut analysis = table.analysis();
    analysis.people(
        "people.csv",
        "participant,group,condition\np0,y,b\n7,z,b\np3,x,b\np3,y,b\np4,,b\n",
    );
    assert_eq!(analysis.ids(), ["007", "P0", "p0", "p3", "p4"]);
    assert_eq!(analysis.facts("group"), ["z", "x", "y", "(varies)", "x"]);
    assert_eq!(analysis.facts("condition"), ["a"; 5], "what the study assigned stands");
}

#[test]
fn an_identifier_in_two_studies_is_two_people_here_too() {
    let mut analysis = Analysis::of(
        [("a", 1), ("b", 2)].map(|(study, seed)| with(&short_run("p1", seed), "study", study)),
    );
    analysis.people("people.csv", "participant,age\np1,20\n");
    assert!(analysis.question().contains("may be two people"));
    assert_eq!(analysis.clone().reply("“b”").facts("age"), ["", "20"]);
    assert_eq!(analysis.reply("Both").facts("age"), ["20", "20"]);
}

#[test]
fn two_sources_spellings_are_not_mixed() {
    let mut table = Table::with("handedness");
    let mut analysis = table.runs(0..2, 0.0, "left").runs(2..4, 0.0, "right").analysis();
    analysis.people("a.csv", "participant,handedness,sex\np0,Left-handed,F\np2,Right-handed,M\n");
    assert_eq!(analysis.facts("handedness"), ["Left-handed", "", "Right-handed", ""]);
    analysis.people("b.csv", "participant,sex\np1,female\np3,male\n");
    assert!(
        analysis
            .refusal("bias ~ sex")
            .starts_with("sex is f, m in a.csv, but female, male in b.csv")
    );
}

#[test]
fn only_columns_that_could_be_predictors_are_offered() {
    let row = |n: usize| {
        format!(
            "p{n},{},{},who{n}@example.org,s{n},same,{}\n",
            n + 20,
            n * n,
            ["Control", "control", "drug"][n % 3]
        )
    };
    let rows = String::from_iter((0..8).map(row));
    let mut analysis = Table::with("x").runs(0..8, 0.0, "").analysis();
    let cohort = analysis
        .people("people.csv", format!("participant,Q1_1,Q11,email,Submission id,lab,arm\n{rows}"))
        .cohort();
    assert!(cohort.offers().iter().map(|offer| &offer.column).eq(["arm", "q11", "q1_1"]));
    assert_eq!(cohort.levels("arm"), ["Control", "drug"]);
}

#[test]
fn a_table_that_cannot_be_joined_says_why() {
    few(0..2).people("a.csv", "id,age\nq1,20\n").assert_says("a.csv was joined to nobody");
    let question = few(0..2).people("a.csv", "participant,Age,age\np1,20,21\n").question();
    assert!(question.starts_with("a.csv has two columns called “age”"));
}

/// Participants are numbered from 1, so a column that counts rows matches them all too.
#[test]
fn whatever_its_columns_are_called_a_table_is_joined_rightly_or_asked_about() {
    let titles = ["participant", "Subject nr", "ID", "code", "Q1", "number"];
    let trials = Analysis::of((1..=6).map(|number| short_run(&format!("{number:03}"), number)));
    let (rng, mut asked) = (&mut rng(21), 0);
    for _ in 0..100 {
        let mut people = Vec::from_iter(1..=6);
        people.shuffle(rng);
        let named = titles[rng.random_range(0..titles.len())];
        let counted = ["ID", "row", ""][rng.random_range(0..3)];
        if named == counted {
            continue;
        }
        let prefix = ["", "00", "sub-00"][rng.random_range(0..3)];
        let rows =
            people.iter().zip(1..).map(|(id, row)| format!("{row},{prefix}{id},{}\n", 20 + id));
        let mut analysis = trials.clone();
        analysis
            .people("people.csv", format!("{counted},{named},age\n{}", String::from_iter(rows)));
        if !analysis.plan().questions.is_empty() {
            asked += 1;
            analysis.reply(named);
        }
        assert_eq!(
            analysis.facts("age"),
            ["21", "22", "23", "24", "25", "26"],
            "{counted},{named}"
        );
    }
    assert!((30..90).contains(&asked), "{asked} were asked about");
}

#[test]
fn somebody_who_returned_one_study_may_finish_another() {
    let runs = |study| [0, 1].map(|who| with(&short_run(&format!("p{who}"), who), "study", study));
    let mut pilot = Analysis::of(runs("pilot"));
    pilot.people("prolific.csv", "Participant id,Status\np0,APPROVED\np1,RETURNED\n");
    let in_the_lab = pilot.plan().open_choices(pilot.choices.clone());
    for choices in [in_the_lab, pilot.plan().recorded_choices()] {
        let afresh = choices.started_again();
        assert_eq!(pilot.following(&afresh).ids(), ["p0"]);
        assert_eq!(Analysis::of(runs("main")).following(&afresh).ids(), ["p0", "p1"]);
    }
}
