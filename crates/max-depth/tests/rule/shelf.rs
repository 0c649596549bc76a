//! Keeping one's own spaces.

use max_depth::{Draft, Shelf, SpaceFile};

fn draft(name: &str, json: &str) -> Draft {
    Draft { name: name.into(), json: json.into(), image: "a".into() }
}

#[test]
fn a_space_never_replaces_another_of_its_name() {
    let mut shelf = Shelf::default();
    for json in ["{", "{}", "{"] {
        shelf.add(draft("mine.json", json));
    }
    assert_eq!(shelf.drafts, [draft("mine.json", "{"), draft("mine.json (2)", "{}")]);
    assert_eq!(shelf.current(), Some(&shelf.drafts[0]));
    shelf.remove();
    assert_eq!(shelf.current(), Some(&draft("mine.json (2)", "{}")));
}

#[test]
fn all_but_a_huge_file_is_stored() {
    let mut shelf = Shelf::default();
    shelf.add(draft("typed", "{\"half\": "));
    assert_eq!(Shelf::restore(&shelf.to_json()).as_ref(), Some(&shelf));
    shelf.add(draft("huge.json", &" ".repeat(300_000)));
    assert_eq!(Shelf::restore(&shelf.to_json()).unwrap().drafts, shelf.drafts[..1]);
    assert_eq!(Shelf::restore(r#"{"version": 2, "drafts": [], "shown": ""}"#), None);
}

#[test]
fn every_starter_is_a_space_with_its_image() {
    for Draft { name, json, image } in Draft::starters() {
        assert!(SpaceFile::read(json.as_bytes()).unwrap().space.image(&image).is_ok(), "{name}");
    }
}

#[test]
fn a_long_paste_leaves_the_space_that_it_was_pasted_into() {
    let mut shelf = Shelf::default();
    for json in ["{", "{}", &" ".repeat(300_000)] {
        shelf.write(json.into(), "a");
    }
    let stored = Shelf::restore(&shelf.to_json()).unwrap();
    assert_eq!(stored.drafts, [draft("My space", "{}")]);
    shelf.follow(stored);
    assert_eq!(shelf.current().unwrap().json.len(), 300_000);
}
