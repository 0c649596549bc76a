//! Whole or not at all, and never over a user's work.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;

use folder::{Conflict, Folder, FolderError, Manifest};
use tempfile::{TempDir, tempdir};

fn staged(path: &Path, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::stage(path, "fit").unwrap();
    files.iter().for_each(|(name, text)| folder.add(name, text.as_bytes()).unwrap());
    folder
}

fn write(path: &Path, files: &[(&str, &str)]) -> Result<usize, FolderError> {
    staged(path, files).commit(|_| true)
}

fn written(files: &[(&str, &str)]) -> TempDir {
    let place = tempdir().unwrap();
    write(place.path(), files).unwrap();
    place
}

/// Each file at the top as `name=text`, but for the manifest.
fn contents(path: &Path) -> Vec<String> {
    let names = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let shown = |name: String| format!("{name}={}", fs::read_to_string(path.join(&name)).unwrap());
    let mut files: Vec<_> = names.filter(|name| name != ".lightprior-by-fit").map(shown).collect();
    files.sort();
    files
}

fn conflicts(outcome: Result<usize, FolderError>) -> Vec<(String, Conflict)> {
    let Err(FolderError::Conflicts(found)) = outcome else { panic!("{outcome:?}") };
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().into();
    found.iter().map(|(path, conflict)| (name(path), *conflict)).collect()
}

#[test]
fn only_our_own_unchanged_files_are_replaced_and_deleted() {
    let place = written(&[("a", "1"), ("b", "1"), ("c", "1")]);
    fs::write(place.path().join("mine"), "x").unwrap();
    staged(place.path(), &[("a", "2")]).commit(|name| name != "c").unwrap();
    assert_eq!(contents(place.path()), ["a=2", "c=1", "mine=x"]);
    write(place.path(), &[]).unwrap();
    assert_eq!(contents(place.path()), ["mine=x"]);
}

#[test]
fn on_a_conflict_nothing_is_written_and_every_file_is_named() {
    let place = written(&[("a", "1"), ("edited", "1"), ("obsolete", "1")]);
    for name in ["edited", "mine", "obsolete"] {
        fs::write(place.path().join(name), "x").unwrap();
    }
    let before = contents(place.path());
    let outcome = write(place.path(), &[("a", "2"), ("edited", "2"), ("mine", "2"), ("new", "2")]);
    let expected = [
        ("edited", Conflict::Changed),
        ("mine", Conflict::Foreign),
        ("obsolete", Conflict::Changed),
    ];
    assert_eq!(conflicts(outcome), expected.map(|(name, why)| (name.into(), why)));
    assert_eq!(contents(place.path()), before);
}

#[test]
fn an_input_is_never_replaced_deleted_or_taken_over() {
    let place = written(&[("ours", "1")]);
    fs::write(place.path().join("theirs"), "1").unwrap();
    let write_from_inputs = |files| {
        let mut folder = staged(place.path(), files);
        ["ours", "theirs"].iter().for_each(|name| folder.protect(&place.path().join(name)));
        folder.commit(|_| true)
    };
    assert_eq!(conflicts(write_from_inputs(&[("ours", "2")])), [("ours".into(), Conflict::Input)]);
    write_from_inputs(&[("theirs", "1")]).unwrap();
    write(place.path(), &[]).unwrap();
    assert_eq!(contents(place.path()), ["ours=1", "theirs=1"]);
}

#[test]
fn giving_up_or_being_killed_while_staging_changes_nothing() {
    let place = written(&[("a", "1")]);
    drop(staged(&place.path().join("new/folder"), &[("a", "2")]));
    drop(staged(place.path(), &[("a", "2")]));
    assert_eq!(contents(place.path()), ["a=1"]);
    let left = place.path().join(".lightprior-staging/files/new");
    fs::create_dir_all(&left).unwrap();
    fs::write(left.join("half"), "2").unwrap();
    write(place.path(), &[("b", "3")]).unwrap();
    assert_eq!(contents(place.path()), ["b=3"]);
}

#[test]
fn a_move_that_fails_is_undone_with_those_before_it() {
    let place = written(&[("a", "1"), ("b", "1")]);
    fs::write(place.path().join("z"), "not a folder").unwrap();
    let error = write(place.path(), &[("a", "2"), ("c", "2"), ("z/a", "2")]).unwrap_err();
    assert!(error.to_string().starts_with("cannot replace"), "{error}");
    assert_eq!(contents(place.path()), ["a=1", "b=1", "z=not a folder"]);
    assert!(!Manifest::read(place.path(), "fit").was_interrupted());
    assert_eq!(write(place.path(), &[("a", "3")]).unwrap(), 1);
}

#[test]
fn after_a_kill_between_two_moves_both_old_and_new_files_are_ours() {
    let (old, new) = (written(&[("a", "1"), ("b", "1")]), written(&[("a", "2"), ("c", "2")]));
    let path = |place: &TempDir| place.path().join(".lightprior-by-fit");
    let read = |place| serde_json::from_slice::<serde_json::Value>(&fs::read(path(place)).unwrap());
    let mut midway = read(&old).unwrap();
    midway["arriving"] = read(&new).unwrap()["files"].take();
    fs::write(path(&old), midway.to_string()).unwrap();
    for name in ["a", "c"] {
        fs::write(old.path().join(name), "2").unwrap();
    }
    assert!(Manifest::read(old.path(), "fit").was_interrupted());
    write(old.path(), &[("a", "3")]).unwrap();
    assert_eq!(contents(old.path()), ["a=3"]);
}

#[test]
fn two_writers_take_turns() {
    let place = tempdir().unwrap();
    let first = staged(place.path(), &[("a", "1")]);
    assert!(matches!(Folder::stage(place.path(), "fit"), Err(FolderError::Busy(_))));
    first.commit(|_| true).unwrap();
    assert_eq!(contents(place.path()), ["a=1"]);
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let outer = written(&[("victim", "1")]);
    let inner = outer.path().join("inner");
    assert!(staged(&inner, &[]).add("../victim", b"2").is_err());
    fs::create_dir(&inner).unwrap();
    let manifest = fs::read_to_string(outer.path().join(".lightprior-by-fit")).unwrap();
    fs::write(inner.join(".lightprior-by-fit"), manifest.replace("victim", "../victim")).unwrap();
    write(&inner, &[]).unwrap();
    assert_eq!(fs::read_to_string(outer.path().join("victim")).unwrap(), "1");
}

#[test]
fn without_a_manifest_an_edited_file_is_still_told_from_ours() {
    let place = tempdir().unwrap();
    let write = |text: &str| {
        let folder = Folder::stage(place.path(), "simulate")
            .unwrap()
            .without_manifest(|bytes| bytes.len() == 1);
        folder.add("a", text.as_bytes()).and_then(|()| folder.commit(|_| false))
    };
    write("1").and_then(|_| write("2")).unwrap();
    assert_eq!(contents(place.path()), ["a=2"]);
    fs::write(place.path().join("a"), "2, edited").unwrap();
    assert_eq!(conflicts(write("3")), [("a".into(), Conflict::Foreign)]);
}
