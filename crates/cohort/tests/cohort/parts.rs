//! Trial files of studies with parts, catch trials and questions.

use analysis::{AnalysisOptions, Flag};

use crate::*;

const HEADER: &str = "format_version,study,participant,run,session,trial,block,angle_deg,response,\
    marked_shape,trial_kind,screen_check,design,planned_sessions,planned_trials,part_trials,condition,\
    prolific_session,part,factors,head,baseline_clear,mood";

/// A session of two parts, each of eight shaded trials and then two catch trials.
fn session(number: u32, condition: &str) -> Vec<String> {
    let row = |trial: usize| {
        let (part, head) = [("upright", ""), ("tilted", "45")][trial / 10];
        let answer = match trial % 10 {
            8.. => ",convex,convex,catch".into(),
            at => format!("{},{},convex,shaded", at * 45, ["convex", "concave"][at / 4]),
        };
        let (block, mood) = (trial / 10 + 1, if trial == 19 { "calm" } else { "" });
        format!(
            "1,s,p,r,{number},{},{block},{answer},passed,even,2,20,10,{condition},visit{number},{part},head,{head},,{mood}",
            trial + 1
        )
    };
    (0..20).map(row).collect()
}

fn read_rows(rows: &[String]) -> Imported {
    imported(format!("{HEADER}\n{}\n", rows.join("\n")))
}

/// Each observer's flags, but for those that so few trials may raise.
fn flags(rows: &[String]) -> Vec<Vec<Flag>> {
    let cohort = cohort_of(&read_rows(rows), &AnalysisOptions::default());
    let wanted = [
        Flag::FailedCatchTrials,
        Flag::InvertedScreen,
        Flag::UnclearBaseline,
        Flag::MissingSession,
        Flag::Unfinished,
    ];
    let own = |flags: &[Flag]| wanted.into_iter().filter(|flag| flags.contains(flag)).collect();
    cohort.observers.iter().map(|observer| own(&observer.quality.flags)).collect()
}

fn whole() -> Vec<String> {
    [session(1, ""), session(2, "")].concat()
}

/// [`whole`], with `from` replaced by `to` in some rows.
fn edited(rows: impl IntoIterator<Item = usize>, from: &str, to: &str) -> Vec<String> {
    let mut all = whole();
    rows.into_iter().for_each(|row| all[row] = all[row].replace(from, to));
    all
}

#[test]
fn each_part_is_an_observer_with_its_own_factors_and_the_person_s_replies() {
    let imported = read_rows(&whole());
    assert_eq!(trial_counts(&imported), [("p (tilted)", 16), ("p (upright)", 16)]);
    let fact =
        |name| imported.observers.iter().map(move |data| data.facts.get(name).map(String::as_str));
    assert!(fact("head").eq([Some("45"), None]));
    assert!(fact("mood").eq([Some("calm"); 2]));
    assert!(fact("part").eq([Some("tilted"), Some("upright")]));
    assert!(fact("prolific_session").eq([None; 2]));
    assert!(imported.observers[0].trials().all(|trial| trial.number > 10));
    assert_eq!(imported.notices, [""; 0]);
}

#[test]
fn catch_trials_are_counted_and_neither_fitted_nor_left_out() {
    let imported = read_rows(&edited([8], ",convex,convex,", ",concave,convex,"));
    assert_eq!((imported.summaries[0].used, imported.summaries[0].left_out.len()), (40, 0));
    let quality = &cohort_of(&imported, &AnalysisOptions::default()).observers[1].quality;
    assert_eq!((quality.catch_trials, quality.failed_catch_trials), (4, 1));
    assert_eq!(imported.observers[1].tally().total().trials, 16);
}

#[test]
fn failed_catch_trials_flag_a_careless_person_and_not_a_weak_prior() {
    let wrong =
        |rows: &[usize]| edited(rows.iter().copied(), ",convex,convex,", ",concave,convex,");
    assert_eq!(flags(&wrong(&[8])), [[]; 2], "anybody may slip");
    assert_eq!(
        flags(&wrong(&[0, 2, 11, 13, 21, 23, 30, 32])),
        [[]; 2],
        "shaded trials have no right answer"
    );
    assert_eq!(flags(&wrong(&[8, 9])), [[Flag::FailedCatchTrials]; 2]);
}

#[test]
fn only_a_screen_that_stayed_upside_down_is_flagged() {
    for outcome in ["fixed", "skipped", ""] {
        assert_eq!(flags(&edited(0..40, "passed", outcome)), [[]; 2]);
    }
    assert_eq!(flags(&edited(0..20, "passed", "failed")), [[Flag::InvertedScreen]; 2]);
}

#[test]
fn a_baseline_without_a_direction_is_flagged() {
    assert_eq!(flags(&edited(10..20, "45,,", "45,1,")), [[]; 2]);
    assert_eq!(flags(&edited(10..20, "45,,", "45,0,")), [[Flag::UnclearBaseline]; 2]);
}

#[test]
fn a_session_is_finished_when_all_its_parts_are() {
    assert_eq!(flags(&whole()), [[]; 2]);
    assert_eq!(flags(&whole()[..20]), [[Flag::MissingSession]; 2]);
    assert_eq!(flags(&whole()[..39]), [[Flag::Unfinished]; 2]);
    assert_eq!(flags(&whole()[..30]), [[Flag::Unfinished]; 2], "a part was never begun");

    let adaptive = edited(30..40, "even", "adaptive");
    assert_eq!(flags(&adaptive[..34]), [[]; 2], "an adaptive part may end early");
    assert_eq!(flags(&adaptive[..30]), [[Flag::Unfinished]; 2]);
}

#[test]
fn a_part_or_a_condition_may_belong_to_one_session() {
    let first = session(1, "drug").into_iter().take(10);
    let second = session(2, "placebo").into_iter().skip(10);
    let rows = Vec::from_iter(first.chain(second).map(|row| row.replace(",2,20,", ",2,10,")));
    assert_eq!(
        trial_counts(&read_rows(&rows)),
        [("p (drug, upright)", 8), ("p (placebo, tilted)", 8)]
    );
    assert_eq!(flags(&rows), [[]; 2]);
}

#[test]
fn a_baseline_that_each_session_measures_anew_is_no_factor_and_needs_no_note() {
    // A few people give few enough values for a factor, and many do not.
    for people in [2, 8] {
        let file = |person: usize| {
            let rows = whole().into_iter().enumerate().map(|(row, text)| {
                let baseline = 2 * person + row / 20;
                format!(
                    "{},{baseline},{}\n",
                    text.replace(",p,r,", &format!(",p{person},r{person},")),
                    baseline + 30
                )
            });
            read_text(
                "file",
                &format!(
                    "{HEADER},baseline_bias_deg,feedback_bias_deg\n{}",
                    String::from_iter(rows)
                ),
            )
        };
        let imported = join(&Vec::from_iter((0..people).map(file)));
        assert_eq!((imported.notices, imported.within), (vec![], vec![]));
    }
}
