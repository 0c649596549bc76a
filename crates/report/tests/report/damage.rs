//! A damaged file is refused, or else can be analysed and shared.

#[path = "../../../../tests/support/mod.rs"]
mod mutation;
#[path = "../../../../tests/fuzz/tables.rs"]
mod tables;

use crate::*;

fn try_damaged(original: &[u8], check: fn(&[u8])) {
    for seed in 0..seeds(60) {
        let bytes = mutation::mutate(original, &mut rng(seed));
        let outcome = std::panic::catch_unwind(|| check(&bytes));
        assert!(outcome.is_ok(), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_damaged_table_does_no_harm() {
    let ours = some_rows(&String::from_utf8(fixture("import/trials-v1.csv")).unwrap(), 10..14);
    let mapping =
        String::from_utf8(fixture("import/mapping-v1.json")).unwrap().replace([' ', '\n'], "");
    for table in [
        &ours,
        "participant;angle_deg;convex;trials;part\na;0;3;9;x\na;22,5;8;9;x\nb;180;1;20;y\n",
        "participant,session,angle_deg,scene_light_deg,response\na,1,0,90,convex\na,2,180,,concave\n",
        r#"[{"participant":"a","angle_deg":10,"response":"convex","age":3}]"#,
        &format!("{mapping}\0subject_id,task,angle,shape,response,rt\na,disc,10,convex,f,500\n"),
    ] {
        try_damaged(table.as_bytes(), tables::table);
    }
}

#[test]
fn a_damaged_formula_or_table_of_people_does_no_harm() {
    let people = "id,age,dose\np0,20,1\np1,31,2\np2,25,1\np3,40,2\np4,22,1\np5,28,2\n";
    try_damaged(
        format!("bias ~ condition * (factor(dose) + age)\0{people}").as_bytes(),
        tables::formula,
    );
}
