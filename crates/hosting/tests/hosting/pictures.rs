//! One simulated bump, lit from above, as various programs save it.

use experiment::{Invitation, Page, Picture, Request, Study};
use hosting::Lighting;
use serde_json::json;

use crate::typed;

fn file(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/pictures");
    std::fs::read(format!("{folder}/{name}.png")).unwrap()
}

fn picture(name: &str) -> Picture {
    Picture::from_file(&file(name))
}

fn invitation(study: String) -> Invitation {
    let request = Page { embedded: Some(study), ..Page::default() }.request().unwrap();
    let Request::Run(invitation) = request else { panic!("it is a study") };
    *invitation
}

#[test]
fn a_picture_that_a_browser_shows_otherwise_starts_no_run_but_a_begun_one_goes_on() {
    for (name, cause) in [
        ("exif90", "Exif orientation"),
        ("exif180", "Exif orientation"),
        ("linear16", "gamma"),
        ("speck", "faint specks"),
    ] {
        let stimulus = json!({ "figure": picture(name) });
        let in_part = json!({ "parts": [{ "name": "a" }, { "name": "b", "stimulus": stimulus }] });
        for study in [json!({ "stimulus": stimulus }), in_part].map(|file| file.to_string()) {
            assert!(Study::from_stored(&study).is_ok(), "{name}");
            let refusal = invitation(study).new_run("p", [0; 52]).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
        let problems = typed(&[("stimulus.figure", picture(name).address())]).study().unwrap_err();
        assert!(problems[0].key == "stimulus.figure" && problems[0].message.contains(cause));
    }
}

#[test]
fn a_plain_picture_and_a_speck_on_a_backdrop_are_accepted() {
    let stimulus = json!({ "figure": picture("ref"), "backdrop": picture("speck") });
    assert!(invitation(json!({ "stimulus": stimulus }).to_string()).new_run("p", [0; 52]).is_ok());
}

#[test]
fn what_a_canvas_adds_to_its_pixels_is_left_out() {
    assert_eq!(Picture::from_canvas(&file("exif90")).unmet_rule(), None);
    assert_eq!(Picture::from_canvas(&file("ref")), picture("ref"));
}

#[test]
fn a_figure_that_is_not_lit_from_above_is_doubted_and_can_be_turned() {
    assert_eq!(Lighting::doubted(&picture("ref")), None);
    let below = Lighting::doubted(&picture("litbelow")).unwrap();
    assert_eq!(below.quarter_turns(), Some(2));
    assert!(below.to_string().contains("bottom") && below.to_string().contains("180°"));
    // Without its Exif data, this one is lit from the left.
    let left = Lighting::doubted(&Picture::from_canvas(&file("exif90"))).unwrap();
    assert!(left.quarter_turns() == Some(1) && left.to_string().contains("its left"));

    let draft = typed(&[("stimulus.figure", picture("litbelow").address())]);
    assert_eq!(draft.cautions(&draft.study().unwrap())[0].key, "stimulus.figure");
}
