//! A dataset gives what its sources gave, and nobody counts twice.

use cohort::Flag;
use fit::{FitSettings, Method};
use report::Account;

use crate::fates::{decide, disturb, every_kind_of_file, fates};
use crate::*;

/// Four people in two conditions, of whom one did the study twice and one is excluded.
fn original() -> Analysis {
    let file = |who: usize, seed| {
        with(
            &trials(&format!("p{who}"), &observer(10.0 * who as f64), seed),
            "condition",
            ["a", "b"][who % 2],
        )
    };
    let mut analysis =
        Analysis::of([file(0, 0), file(1, 1), file(1, 2), file(2, 3), file(3, 4), file(4, 5)]);
    analysis.choices.settings = FitSettings::new(Method::Paper, 1.5, Some(400.0), 0).unwrap();
    analysis.choices.keep_run(&analysis.plan(), 2);
    analysis.exclude("p4=the same person as p3").modelling("bias ~ condition").save();
    analysis
}

/// Four people's answers, divided by `column`.
fn divided(column: &str) -> Analysis {
    Table::with(column).runs(0..4, 0.0, "1").runs(0..4, 10.0, "2").analysis()
}

/// What the study found and how, in words that name nobody.
fn said(analysis: &Analysis) -> Vec<String> {
    let shared = analysis.cohort().shared();
    let methods = report::methods(&shared).into_iter().map(|own| own.text);
    Account::of(&shared).paragraphs().into_iter().chain(methods).collect()
}

/// The trials of each excluded observer, in order of size.
fn excluded_trials(analysis: &Analysis) -> Vec<usize> {
    let plan = analysis.settled();
    let excluded = plan.observers.iter().filter(|one| one.exclusion.is_some());
    let mut trials = Vec::from_iter(excluded.map(|one| one.answers.count()));
    trials.sort_unstable();
    trials
}

/// A dataset of two people, who have so many trials each.
fn pair(trials_each: [usize; 2]) -> Files {
    let run = |count: usize| {
        some_rows(&trials(&format!("p{count}"), &observer(20.0), count as u64), 0..count)
    };
    dataset_of(&Analysis::of(trials_each.map(run)))
}

#[test]
fn an_export_or_its_dataset_repeats_the_analysis() {
    let original = original();
    let (export, expected) = (export_of(&original), said(&original));
    let mut archive = report::Archive::new();
    export.iter().for_each(|(path, text)| archive.add(path, text.as_bytes()));
    let renamed = dataset_of(&original)
        .into_values()
        .zip(0..)
        .map(|(text, n)| (format!("{n}.txt"), text.into()));
    for given in
        [in_folder("out", &export), vec![("a.zip".into(), archive.finish())], renamed.collect()]
    {
        assert_eq!(said(&repeated(given)), expected);
    }
}

#[test]
fn a_dataset_of_a_dataset_has_the_same_rows() {
    let first = dataset_of(&original());
    let second = dataset_of(&repeated(in_folder("out", &first)));
    assert!(data_files(&first).eq(data_files(&second)));
}

#[test]
fn an_export_beside_its_sources_counts_nobody_twice() {
    for mut original in [original(), divided("phase").modelling("bias ~ factor(phase)").clone()] {
        let (rows, export) = (original.rows(), export_of(&original));
        original.files.extend(in_folder("anywhere", &export));
        assert_eq!(original.rows(), rows);
        original.assert_says("is an earlier export of these answers");
    }
}

#[test]
fn an_export_with_people_whose_files_are_gone_is_asked_about() {
    let mut analysis = original();
    let export = export_of(&analysis);
    analysis.files.remove(0);
    analysis.files.extend(in_folder("results", &export));
    assert!(analysis.question().contains("lack answers of 1 participant"));
    assert_eq!(analysis.clone().reply("Yes").cohort().participants.len(), 4);
    assert_eq!(analysis.reply("No").cohort().participants.len(), 5);
}

#[test]
fn an_erased_person_does_not_come_back_through_an_earlier_export() {
    let mut analysis = original();
    let export = export_of(&analysis);
    analysis.erase("p1").save();
    for (path, text) in export_of(&analysis) {
        assert!(!text.contains("p1") && !text.contains("1.csv"), "{path}");
    }
    analysis.files.extend(in_folder("results", &export));
    assert_eq!(analysis.cohort().participants.len(), 4);
    analysis.files = in_folder("results", &export);
    assert_eq!(analysis.cohort().participants.len(), 4);
}

#[test]
fn an_exclusion_across_two_datasets_stays_with_its_person_in_either_order() {
    let [a, b] = [pair([100, 110]), pair([120, 130])];
    let mut analysis = Analysis::named([in_folder("a", &a), in_folder("b", &b)].concat());
    let plan = analysis.plan();
    assert_eq!(plan.participants.len(), 4);
    assert!(analysis.choices.exclude_named(&plan, "anon-001").is_err(), "both have that number");

    let chosen = plan.observers.iter().find(|one| one.answers.count() == 120).unwrap();
    analysis.exclude(&chosen.about.id).save();
    for files in [[in_folder("a", &b), in_folder("b", &a)].concat(), in_folder("c", &b)] {
        assert_eq!(excluded_trials(&Analysis { files, ..analysis.clone() }), [120]);
    }
    assert!(excluded_trials(&Analysis { files: in_folder("b", &a), ..analysis }).is_empty());
}

#[test]
fn a_dataset_repeats_a_model_of_a_column_that_has_one_of_our_names() {
    for column in ["position", "gamma", "ID", "run", "seed_original", "excluded"] {
        let between = Table::with(column).runs(0..2, 0.0, "1").runs(2..4, 9.0, "2").analysis();
        for mut analysis in [divided(column), between] {
            analysis.modelling(&format!("bias ~ factor({column})"));
            let again = repeated(in_folder("out", &dataset_of(&analysis)));
            let [before, after] = [analysis, again]
                .map(|own| own.cohort().models()[0].result.clone().unwrap().findings);
            assert_eq!(before, after, "{column}");
        }
    }
}

#[test]
fn a_dataset_repeats_a_model_of_a_table_of_people_and_of_named_sessions() {
    let mut table = Table::with("session");
    let mut analysis = table.runs(0..6, 0.0, "sober").runs(0..6, 9.0, "drunk").analysis();
    analysis.people("people.csv", "participant,age\np0,20\np1,31\np2,25\np3,40\np4,22\np5,28\n");
    analysis.modelling("bias ~ session + age");
    assert_eq!(said(&repeated(in_folder("out", &dataset_of(&analysis)))), said(&analysis));
}

#[test]
fn a_dataset_s_exclusions_hold_until_the_user_ends_them() {
    let mut original = Analysis::of([
        short_run("p1", 1),
        with(&short_run("p2", 2), "response", "convex"),
        short_run("p3", 3),
    ]);
    original.exclude("p1=pilot").choices.exclude_flagged.insert(Flag::OneKey);
    let mut files = dataset_of(&original);
    files.retain(|path, _| path.starts_with("dataset/data/"));

    let mut again = Analysis::named(files);
    let mut reasons = Vec::from_iter(again.cohort().excluded().map(|(_, why)| why.to_string()));
    reasons.sort();
    assert_eq!(reasons, ["flagged one_key", "pilot"]);
    again.choices.include_everybody(&again.plan());
    again.save();
    assert!(again.excluded().is_empty());
}

#[test]
fn a_narrow_exclusion_holds_in_the_dataset_under_any_division() {
    let mut analysis = divided("phase");
    analysis.within(&["phase"]).exclude("p0 (phase 2)").within(&[]).save();
    assert_eq!(excluded_trials(&analysis), [288]);
    let dataset = in_folder("out", &dataset_of(&analysis));
    assert_eq!(excluded_trials(&repeated(dataset.clone())), [288]);
    assert_eq!(excluded_trials(&Analysis { files: dataset, ..analysis }), [288]);
}

#[test]
fn a_dataset_keeps_the_scene_and_has_its_columns_only_where_there_is_one() {
    let study = r#"{"sessions": 1, "blocks": 6, "parts": [{"name": "bare"}, {"name": "lit", "stimulus": {"scene": {}}}]}"#;
    let ours = runs_in_scene(study, 4, 0.7);
    let columns = ["participant", "part", "angle_deg", "scene_light_deg", "response"];
    let minimal =
        Vec::from_iter(ours.iter().map(|run| selected(run, &columns.map(|name| [name; 2]))));
    for analysis in [ours, minimal].map(Analysis::of) {
        let dataset = dataset_of(&analysis);
        for row in data_files(&dataset).map(|(_, text)| table(text).remove(0)) {
            assert_eq!(row.contains_key("scene_light_deg"), row["part"] == "lit");
        }
        let expected = said(&analysis);
        assert!(expected[0].contains("weight"), "{expected:?}");
        assert_eq!(said(&repeated(in_folder("out", &dataset))), expected);
    }
}

#[test]
fn a_dataset_has_each_trial_s_fate_and_an_earlier_one_brings_no_erased_trial_back() {
    for seed in 0..seeds(8) {
        let rng = &mut rng(seed);
        let mut analysis = every_kind_of_file(rng);
        let earlier = in_folder("earlier", &dataset_of(&analysis));
        let mut steps = Vec::new();
        for _ in 0..3 {
            steps.extend([decide(&mut analysis, rng), disturb(&mut analysis, rng)]);
        }
        let (expected, dataset) = (fates(&analysis), in_folder("out", &dataset_of(&analysis)));
        assert!(fates(&repeated(dataset.clone())) == expected, "seed {seed}: {steps:?}");

        let mut beside = analysis.clone();
        beside.files.extend(dataset);
        assert!(fates(&beside) == expected, "seed {seed}, beside its sources: {steps:?}");

        let [counted, excluded] = fates(Analysis { files: earlier, ..analysis }.within(&[]));
        assert!(
            &counted | &excluded == &expected[0] | &expected[1],
            "seed {seed}, earlier: {steps:?}"
        );
    }
}

#[test]
fn an_export_is_known_after_its_source_has_grown_or_is_mapped_otherwise() {
    let mut table = Table::with("day");
    table.csv = table.runs(0..2, 0.0, "1").runs(0..2, 0.0, "2").csv.replace("angle_deg", "ori");
    let by = |key: &str| {
        mapping_of("ori", serde_json::json!({"participant": "participant", key: "day"}))
    };
    let export = in_folder("results", &dataset_of(table.analysis().map(by("session"))));

    let (same, grown) = (table.analysis(), table.runs(0..2, 0.0, "3").analysis());
    for (mut analysis, key) in [(same, "condition"), (grown, "session")] {
        analysis.map(by(key)).files.extend(export.clone());
        assert_eq!(analysis.cohort().participants.len(), 2, "{key}");
    }
}
