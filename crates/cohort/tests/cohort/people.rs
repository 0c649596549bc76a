use analysis::{People, PeopleError};

use crate::*;

fn read(csv: &str) -> Result<People, PeopleError> {
    People::read("people.csv", csv.as_bytes())
}

#[test]
fn prolifics_export_gives_factors_and_covariates() {
    let mut study = Study::with("age");
    let mut table = String::from("Submission id;Participant id;Age;Country of birth\n");
    for number in 0..12 {
        let age = 20 + 5 * number;
        study.run(number, person(f64::from(age)), "");
        let country = ["Peru", "peru ", "Chad"][number as usize % 3];
        let age = if number == 0 { "CONSENT_REVOKED".into() } else { format!("{age},5") };
        writeln!(table, "s{number};P{number};{age};{country}\n;;;").unwrap();
    }
    study.run(12, person(0.0), "");
    let mut cohort = study.cohort();
    cohort.join_people(read(&table).unwrap()).unwrap();
    let notice = cohort.unlisted_notice().unwrap();
    assert_eq!(notice, "people.csv has no row for 1 participant, such as p12.");

    let found = model(&cohort, "bias ~ age + `Country of birth`");
    assert_finds(&found.terms[0], 1.0, 0.2);
    assert_eq!((found.people, &found.factors[0].levels), (11, &vec!["Chad".into(), "Peru".into()]));
    assert_eq!(
        model(&cohort, "bias ~ Age + country_of_birth").terms[0].p_value,
        found.terms[0].p_value
    );
}

#[test]
fn a_row_never_goes_to_the_wrong_person() {
    let mut study = Study::with("condition,group");
    study.runs(0..6, 0.0, "a,old");
    study.csv = study.csv.replace("p1,", "P0,").replace("p2,", "007,");
    let mut cohort = study.cohort();
    let table = "participant,group,condition\np0,x,b\n7,y,b\np3,x,b\np3,y,b\np4,,b\n";
    cohort.join_people(read(table).unwrap()).unwrap();
    let columns = analysis::Columns::of(&cohort);
    let value = |column: &str, participant: &str| {
        let observer = cohort.observers.iter().find(|one| one.participant == participant).unwrap();
        columns.get(column).value(observer, "").unwrap().to_owned()
    };
    let groups = ["p0", "P0", "007", "p3", "p4"].map(|participant| value("group", participant));
    assert_eq!(groups, ["x", "old", "y", "(varies)", "old"]);
    assert_eq!(value("condition", "p0"), "a", "what the study assigned stands");
}

#[test]
fn a_table_that_cannot_be_joined_says_why() {
    let cause = |csv| read(csv).unwrap_err().to_string();
    assert_eq!(
        cause("name,age\np1,20\n"),
        "it needs a column called participant, and has name, age"
    );
    assert_eq!(cause("participant,Age,age\np1,20,21\n"), "it has two columns called \"age\"");
    assert_eq!(read("participant,age\np1,\n"), Err(PeopleError::Empty));

    let mut cohort = Study::with("age").runs(0..2, 0.0, "").cohort();
    let error = cohort.join_people(read("id,age\nq1,20\n").unwrap()).unwrap_err();
    assert_eq!(error, PeopleError::Strangers { theirs: "q1".into(), ours: "p0".into() });
    assert_eq!(cohort.analysis.people, None);
}
