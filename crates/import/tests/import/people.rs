//! Tables that have a row for each person.

use import::{Text, TextTable};

use crate::*;

#[test]
fn a_table_of_people_is_read_however_it_was_saved() {
    let clean = "Participant id,Age,Sex\np1,24,Female\np2,NA,Male\n";
    let text = |cells: [&str; 3]| Vec::from(cells.map(Text::from));
    let expected = TextTable {
        name: "people".into(),
        columns: text(["Participant id", "Age", "Sex"]),
        rows: vec![text(["p1", "24", "Female"]), text(["p2", "", "Male"])],
    };
    let titled = format!("Demographics\n\n{clean}");
    for bytes in [clean.into(), titled.replace(',', " ; ").into(), workbook(&sheet(&titled))] {
        assert_eq!(TextTable::read_all("people", &bytes).unwrap(), std::slice::from_ref(&expected));
    }
    let shifted = TextTable::read_all("people", format!("{clean}p3,24,5,Male").as_bytes());
    assert!(shifted.unwrap_err().to_string().starts_with("line 4: the row has more cells"));
}

#[test]
fn one_among_the_results_is_known_for_what_it_is() {
    let rows_in = |name: &str| {
        let source = Source::read(name, Ok(&fixture_bytes(&format!("inputs/people/{name}"))), &[]);
        source.people.iter().map(|table| table.rows.len()).sum::<usize>()
    };
    for name in ["form.csv", "rwrite.csv", "float.csv", "bids.tsv", "twosheets.xlsx"] {
        assert_eq!(rows_in(name), 24, "{name}");
    }
    for trials in
        ["id,angle,key\n1,0,f\n2,90,j\n", "subject,ori,key\na,0,f\na,90,j\nb,0,f\nb,9,j\n"]
    {
        assert_eq!(read(trials).problem(), Some(&Problem::NeedsMapping));
    }
}
