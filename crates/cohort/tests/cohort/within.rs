//! A minimal table's further columns.

use analysis::import::{TextTable, read_text_table};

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

fn table(name: &str, people: &[(&str, &[&str])]) -> Table {
    let rows: String = people.iter().map(|(who, phases)| rows_of(who, phases)).collect();
    read_text(name, &format!("{HEADER}\n{rows}"))
}

fn study() -> [Table; 1] {
    [table("file", &[("a", &["pre", "post"]), ("b", &["Pre", "post"]), ("c", &["pre"])])]
}

#[test]
fn no_column_divides_a_person_unasked() {
    let imported = join(&study());
    assert_eq!(trial_counts(&imported), [("a", 32), ("b", 32), ("c", 16)]);
    for observer in &imported.observers {
        assert_eq!(Vec::from_iter(&observer.facts), [(&"Years reading".into(), &"12".into())]);
    }
    let offered = imported.within.iter().map(|factor| (&*factor.column, factor.levels.join(" ")));
    assert_eq!(
        Vec::from_iter(offered),
        [("phase", "pre post".into()), ("position", "left right".into())]
    );
    assert!(
        matches!(notices(&imported)[..], [notice] if notice.contains("differ in phase, position"))
    );
}

#[test]
fn a_named_column_gives_a_prior_for_each_of_its_values() {
    let imported =
        join_within(&study(), &["Phase".into(), "years_reading".into(), "session".into()]);
    let ids =
        ["a (phase post)", "a (phase pre)", "b (phase post)", "b (phase pre)", "c (phase pre)"];
    assert_eq!(trial_counts(&imported), ids.map(|id| (id, 16)));
    for observer in &imported.observers {
        assert_eq!(observer.part, format!("phase {}", observer.facts["phase"]));
        assert_eq!(observer.facts["Years reading"], "12");
    }
    assert!(imported.observers[0].trials().map(|trial| trial.number).eq(17..=32));
    assert_eq!(imported.summaries[0].used, 80);

    let crossed = join_within(&study(), &["phase".into(), "position".into()]);
    assert_eq!(trial_counts(&crossed)[0], ("a (phase post, position left)", 8));
}

#[test]
fn the_details_of_a_trial_never_divide_a_person() {
    for column in ["trial", "key", "light_deg"] {
        let imported = join_within(&study(), &[column.into()]);
        assert_eq!(imported.observers.len(), 3);
        assert!(
            imported.notices.iter().any(|n| n.starts_with(&format!("{column} cannot be a factor")))
        );
    }
    assert_eq!(join_within(&study(), &["block".into()]).observers.len(), 3);
}

#[test]
fn a_factor_may_vary_between_files_or_among_counts() {
    let phase = ["phase".into()];
    let files = [table("one", &[("a", &["pre"])]), table("two", &[("a", &["post"])])];
    let expected = [("a (phase post)", 16), ("a (phase pre)", 16)];
    assert_eq!(trial_counts(&join_within(&files, &phase)), expected);

    let rows =
        [270, 0, 180, 90].map(|angle| format!("a,{angle},3,4,pre\na,{angle},1,4,post\n")).concat();
    let counts =
        read_text("counts", &format!("participant,angle_deg,convex,trials,phase\n{rows}a,0,1,1,"));
    let imported = join_within(&[counts], &phase);
    assert_eq!(trial_counts(&imported), expected);
    assert_eq!(imported.observers[1].tally().total().convex, 12);
    assert_eq!(imported.summaries[0].left_out["no value of phase"], 1);
}

#[test]
fn a_table_of_people_is_read_however_it_was_saved() {
    let clean = "Participant id,Age,Sex\np1,24,Female\np2,NA,Male\n";
    let text = |cells: [&str; 3]| Vec::from(cells.map(String::from));
    let expected = TextTable {
        columns: text(["Participant id", "Age", "Sex"]),
        rows: vec![text(["p1", "24", "Female"]), text(["p2", "", "Male"])],
    };
    let titled = format!("Demographics\n\n{clean}");
    for bytes in [clean.into(), titled.replace(',', " ; ").into(), workbook(&sheet(&titled))] {
        assert_eq!(read_text_table("people", &bytes).as_ref(), Ok(&expected));
    }
    let shifted = read_text_table("people", format!("{clean}p3,24,5,Male").as_bytes());
    assert!(shifted.unwrap_err().to_string().starts_with("line 4: the row has more cells"));
}
