//! Trial files of studies with parts, catch trials and questions.

use cohort::Flag;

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

fn analysis_of(rows: &[String]) -> Analysis {
    Analysis::of([format!("{HEADER}\n{}\n", rows.join("\n"))])
}

/// Each observer's flags, but for those that so few trials may raise.
fn flags(rows: &[String]) -> Vec<Vec<Flag>> {
    let wanted = [
        Flag::FailedCatchTrials,
        Flag::InvertedScreen,
        Flag::UnclearBaseline,
        Flag::MissingSession,
        Flag::Unfinished,
    ];
    let own = |flags: &[Flag]| wanted.into_iter().filter(|flag| flags.contains(flag)).collect();
    analysis_of(rows).cohort().observers.iter().map(|observer| own(&observer.flags)).collect()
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
    let analysis = analysis_of(&whole());
    assert_eq!(analysis.rows(), ["p (tilted): 20", "p (upright): 20"]);
    assert_eq!(analysis.facts("head"), ["45", ""]);
    assert_eq!(analysis.facts("mood"), ["calm"; 2]);
    assert_eq!(analysis.facts("prolific_session"), [""; 2]);
    assert_eq!(analysis.plan().notices, [""; 0]);
}

#[test]
fn catch_trials_are_counted_and_neither_fitted_nor_left_out() {
    let cohort = analysis_of(&edited([8], ",convex,convex,", ",concave,convex,")).cohort();
    assert_eq!((cohort.tables[0].used, cohort.tables[0].left_out.total()), (40, 0));
    let tally = cohort.observers[1].assessment.tally();
    assert_eq!(tally.catch_trials(), fit::CatchTrials { answered: 4, failed: 1 });
    assert_eq!(tally.total().trials, 16);
}

#[test]
fn an_inverted_screen_is_ruled_out_only_if_every_session_passed_its_check() {
    let is_checked = |rows: &[String]| {
        let cohort = analysis_of(rows).cohort();
        assert_eq!(
            cohort.shared().observer(0).has_checked_screen(),
            cohort.observers[0].has_checked_screen()
        );
        cohort.observers[0].has_checked_screen()
    };
    assert!(is_checked(&whole()) && is_checked(&edited(0..20, "passed", "fixed")));
    for outcome in ["failed", "skipped", ""] {
        assert!(!is_checked(&edited(20..40, "passed", outcome)), "{outcome}");
    }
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
    assert_eq!(flags(&edited(10..20, "45,,", "45,0,")), [vec![Flag::UnclearBaseline], vec![]]);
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
    assert_eq!(analysis_of(&rows).rows(), ["p (drug, upright): 10", "p (placebo, tilted): 10"]);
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
            format!("{HEADER},baseline_bias_deg,feedback_bias_deg\n{}", String::from_iter(rows))
        };
        let plan = Analysis::of((0..people).map(file)).plan();
        assert_eq!((plan.notices, plan.within), (vec![], vec![]));
    }
}
