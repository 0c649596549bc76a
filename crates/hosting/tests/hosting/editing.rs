//! Nothing that is typed is lost: to another tab, to a reload, or to a slip.

use hosting::{Draft, Editor, List, Shelf};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::storage::Memory;
use crate::{preset, typed};

#[test]
fn a_second_tab_never_writes_over_the_first() {
    let browser = Memory::default();
    let mut first = browser.tab();
    first.type_in("id", "first");
    let mut second = browser.tab();
    assert_eq!(second.draft(), first.draft());
    second.type_in("id", "second");
    first.guard();
    second.guard();
    assert_eq!(browser.names(), ["first", "second"]);
    assert_eq!(browser.tab().draft(), second.draft(), "the latest is the one last typed in");
}

#[test]
fn the_largest_study_is_kept_and_typing_does_not_write_its_pictures_again() {
    let browser = Memory::default();
    let mut tab = browser.tab();
    for key in ["stimulus.figure", "stimulus.backdrop", "consent"] {
        tab.type_in(key, &"x".repeat(experiment::MAX_BYTES / 3));
    }
    tab.type_in("id", "large");
    assert!(tab.is_kept() && browser.tab().draft() == tab.draft());
    assert_eq!(browser.long_writes.get(), 3);

    tab.type_in("consent", "Short.");
    assert_eq!(browser.long.borrow().len(), 2);
    browser.long.borrow_mut().pop_first();
    assert!(!browser.read(tab.key().unwrap()).unwrap().is_whole());
    Shelf(&browser).delete(tab.key().unwrap());
    assert!(browser.long.borrow().is_empty());
}

#[test]
fn a_refused_draft_is_kept_once_there_is_room() {
    let browser = Memory::default();
    let mut tab = browser.tab();
    tab.type_in("id", "early");
    browser.is_full.set(true);
    tab.type_in("id", "late");
    assert!(!tab.is_kept());
    browser.is_full.set(false);
    tab.keep();
    assert!(tab.is_kept() && browser.names() == ["late"]);
}

#[test]
fn typing_is_one_step_and_what_is_typed_over_comes_back() {
    let browser = Memory::default();
    let mut tab = browser.tab();
    for text in ["W", "We", "Wel", "We", "X"] {
        tab.type_in("consent", text);
    }
    tab.undo();
    assert_eq!(tab.draft().get("consent"), "We");
    tab.undo();
    assert!(!tab.can_undo() && *tab.draft() == Draft::default());
}

#[test]
fn a_new_study_leaves_the_draft_stored_and_undoing_it_leaves_no_copy() {
    let browser = Memory::default();
    let mut tab = browser.tab();
    tab.type_in("id", "mine");
    tab.start(Draft::default());
    assert_eq!((tab.key(), browser.names()), (None, vec!["mine".into()]));
    tab.start(typed(&[("id", "opened")]));
    assert_eq!(browser.names(), ["mine", "opened"]);
    (0..2).for_each(|_| tab.undo());
    tab.type_in("blocks", "3");
    assert_eq!(browser.names(), ["mine"]);
}

fn act<'a>(browser: &'a Memory, tab: &mut Editor<&'a Memory>, action: u8, at: usize) {
    match action {
        0 => tab.type_in("id", &format!("study {at}")),
        1 => tab.type_in("consent", &at.to_string().repeat(30_000)),
        2 => _ = tab.edit(Draft::add_part),
        3 => _ = tab.edit(|draft| draft.edit(List::Parts, |parts| drop(parts.pop()))),
        4 => tab.start(preset("tilt")),
        5 => tab.undo(),
        6 => tab.redo(),
        _ => {
            let drafts = Shelf(browser).list();
            let chosen = drafts.get(at % drafts.len().max(1));
            if let Some((key, _)) = chosen.filter(|(key, _)| Some(&**key) != tab.key()) {
                tab.resume(browser.read(key).unwrap());
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_reload_finds_each_tabs_draft_and_every_step_can_be_undone(
        actions in prop::collection::vec((0..2_usize, 0..8_u8), 1..25),
    ) {
        let browser = Memory::default();
        let mut tabs = [browser.tab(), browser.tab()];
        for (at, (who, action)) in actions.into_iter().enumerate() {
            act(&browser, &mut tabs[who], action, at);
            tabs[1 - who].guard();
            for tab in &tabs {
                let reloaded = Editor::new(Shelf(&browser), browser.read(tab.key().unwrap_or("")));
                prop_assert!(reloaded.draft() == tab.draft());
            }
        }
        for tab in &mut tabs {
            (0..25).for_each(|_| tab.undo());
            prop_assert!(*tab.draft() == Draft::default());
        }
    }
}
