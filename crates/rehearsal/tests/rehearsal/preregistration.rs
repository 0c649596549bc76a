use cohort::{Found, resolve};
use import::Source;
use rehearsal::{Aim, Preregistration};
use report::Account;

use crate::{TWO_PARTS, rehearsal};

#[test]
fn its_files_say_the_plan_and_then_run_it() {
    let rehearsal = rehearsal(TWO_PARTS, |_| (), &[10, 40], 40);
    let (outlook, goal) =
        (rehearsal.run().unwrap(), rehearsal.goal(None, Aim::Effect, 0.8).unwrap());
    let files = Preregistration {
        rehearsal: &rehearsal,
        outlook: &outlook,
        goal: &goal,
        people: 12,
        rivals: &[],
    }
    .files();
    for said in [
        "We expect that the bias depends on part.",
        "“b” has 48 trials at 12 angles.",
        "We will fit “bias ~ part”",
        "It is 10° for the bias.",
        "No participant will be excluded.",
        "We will recruit 12 participants",
        "The bias is 18° left, but 23° left in part “b”",
    ] {
        assert!(files[0].text.contains(said), "{said}\n{}", files[0].text);
    }

    let told = |people: u32, smallest: f64| {
        let all =
            (0..people).map(|index| rehearsal.simulation.trial_file(index)).chain(files.clone());
        let wanted = all.filter(|file| import::is_wanted(&file.path));
        let sources = Vec::from_iter(
            wanted.map(|file| Source::read(&file.path, Ok(file.text.as_bytes()), &[])),
        );
        let mut choices = Found::among(&sources).analyses.remove(0).choices;
        (choices.checks, choices.smallest) = (Some(false), [("bias".into(), smallest)].into());
        Account::of(&resolve(&Vec::from_iter(&sources), &choices).analyse()).plan.join(" ")
    };
    assert!(told(12, 10.0).ends_with("Nothing was changed or added."));
    assert!(
        told(9, 5.0).contains("The data are from 9 participants. Changed: the smallest effect")
    );
}

#[test]
fn a_goal_must_name_a_term_and_have_something_to_rule_out() {
    let mut rehearsal = rehearsal(TWO_PARTS, |_| (), &[10], 1);
    assert!(rehearsal.goal(Some("bias ~ part"), Aim::Equivalence, 0.8).is_ok());
    assert!(
        rehearsal
            .goal(Some("age"), Aim::Effect, 0.8)
            .unwrap_err()
            .to_string()
            .ends_with("bias~part")
    );
    rehearsal.analysis.smallest.clear();
    assert!(rehearsal.goal(None, Aim::Equivalence, 0.8).is_err());
}
