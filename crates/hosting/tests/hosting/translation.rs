//! The shipped languages, and a translator's spreadsheet.

use experiment::{Direction, Study, text};
use hosting::{Draft, PRESETS, SheetError, check_sheet_encoding, lost_placeholder};

use crate::{preset, typed};

const TAGS: [&str; 4] = ["ar", "de", "es", "he"];

fn in_language(mut draft: Draft, tag: &str) -> Draft {
    draft.set("translation", tag);
    draft
}

/// Drafts that between them use every text that a study can show.
fn every_kind() -> Vec<Draft> {
    let everything = [
        ("calibrate", "true"),
        ("hours_between_sessions", "12"),
        ("platform", "other"),
        ("session1.code", "A"),
        ("side_view_practice", "2"),
        ("questions", "age\nhandedness\nreading_direction"),
    ];
    let others: [&[_]; 5] = [
        &[("in_person", "true")],
        &[("children", "true")],
        &[("delivery.to", "jatos")],
        &[("delivery.to", "download"), ("consent", "Form")],
        &[("delivery.to", "datapipe"), ("delivery.experiment_id", "e")],
    ];
    let presets = PRESETS.iter().map(|own| preset(own.name));
    others.map(|more| typed(&[&everything[..], more].concat())).into_iter().chain(presets).collect()
}

#[test]
fn each_language_has_every_text_that_a_study_uses_with_its_values_and_no_other() {
    for (tag, draft) in
        TAGS.into_iter().flat_map(|tag| every_kind().into_iter().map(move |d| (tag, d)))
    {
        let study = in_language(draft, tag).study().unwrap();
        assert_eq!(study.language, tag);
        assert_eq!(study.direction == Direction::Rtl, ["ar", "he"].contains(&tag));
        let translated = Vec::from_iter(study.text.0.iter().map(|(key, _)| key.as_str()));
        assert_eq!(translated, Vec::from_iter(study.text_keys()), "{tag}");
        for (key, english) in text::english() {
            let words = study.text.get(key);
            assert_eq!(lost_placeholder(english, words).or(lost_placeholder(words, english)), None);
        }
    }
}

#[test]
fn a_child_hears_the_simpler_words_in_any_language() {
    let concave =
        |name| in_language(preset(name), "de").study().unwrap().wording().get("concave").to_owned();
    assert_eq!([concave("short"), concave("children")], ["Delle", "Loch"]);
}

#[test]
fn a_translated_study_opens_as_it_was_made_and_follows_a_change_of_design() {
    let mut draft = typed(&[("translation", "he"), ("text.continue", "הלאה")]);
    let saved = Study::from_json(&draft.study().unwrap().to_json()).unwrap();
    assert_eq!(Draft::of(&saved), draft);
    draft.set("calibrate", "true");
    let study = draft.study().unwrap();
    assert_eq!(
        [study.text.get("continue"), study.text.get("calibrate.title")],
        ["הלאה", "מדידת המסך"]
    );
}

#[test]
fn a_study_that_was_partly_translated_by_hand_stays_as_it_is_and_is_cautioned() {
    let study = Study::from_json(r#"{"language": "de", "text": {"answer.key": "Taste"}}"#).unwrap();
    let draft = Draft::of(&study);
    assert_eq!(draft.study().unwrap(), study);
    let cautions =
        Vec::from_iter(draft.cautions(&study).into_iter().map(|caution| caution.message));
    assert!(cautions[0].contains("lacks {key}") && cautions[1].contains("still in English"));
}

fn take(draft: &mut Draft, rows: &[[&str; 2]]) -> Result<usize, SheetError> {
    let rows = Vec::from_iter(rows.iter().map(|&[key, words]| vec![words, "", key]));
    draft.take_sheet(&draft.study().unwrap(), &["Translation ", "remark", "key"], &rows)
}

#[test]
fn a_sheet_has_the_used_texts_and_only_a_translators_changes_come_back() {
    let mut draft = in_language(preset("children"), "es");
    let sheet = draft.sheet(&draft.study().unwrap());
    assert!(sheet.starts_with("\u{feff}key,English,translation,note\n"));
    assert!(sheet.contains("\nconcave,Hole,Hoyo,\n") && !sheet.contains("result."));
    assert!(sheet.contains("Tecla {key},\"Keep, untranslated: {key}\""));

    let rows = [["concave", "Hoyo"], ["convex", "'-Monte"], ["pause", ""], ["", ""]];
    assert_eq!(take(&mut draft, &rows), Ok(1));
    assert_eq!([draft.get("text.concave"), draft.get("text.convex")], ["", "-Monte"]);
    assert_eq!(take(&mut draft, &rows), Ok(0));
}

#[test]
fn a_damaged_sheet_is_refused_whole_with_its_cause() {
    let mut draft = Draft::default();
    for (row, error) in [
        (["weiter", "Weiter"], SheetError::Key("weiter".into())),
        (["pause", "Halt"], SheetError::Twice("pause".into())),
        (["continue", "????"], SheetError::Encoding),
    ] {
        assert_eq!(take(&mut draft, &[["pause", "Pause!"], row]), Err(error));
        assert_eq!(draft, Draft::default());
    }
    let other = draft.take_sheet(&Study::default(), &["key"], &[vec!["pause"]]);
    assert_eq!(other, Err(SheetError::Column("translation")));
    assert_eq!(check_sheet_encoding(b"pause,\xe4\xf9\xe4"), Err(SheetError::Encoding));
    assert_eq!(check_sheet_encoding("pause,השהיה".as_bytes()), Ok(()));
}
