//! What a participant's result is fitted to.

use experiment::{Angle, Direction, Shape, Study, Words, read_back};

#[test]
fn parts_and_conditions_stay_apart_and_catch_trials_stay_out() {
    let file = "\u{feff}study,participant,condition,part,session,angle_deg,response\n\
        s,'=p,a,\"up, still\",1,90,convex\n\
        s,'=p,a,tilted,1,10,concave\n\
        s,'=p,a,tilted,1,,convex\n\
        s,'=p,a,\"up, still\",2,22.5,concave\n\
        s,'=p,b,tilted,3,0,convex\n";
    let found = read_back(file);
    let names: Vec<_> = found.iter().map(|own| [&*own.condition, &own.part]).collect();
    assert_eq!(names, [["a", "up, still"], ["a", "tilted"], ["b", "tilted"]]);
    assert_eq!([&found[0].study, &found[0].participant], ["s", "=p"]);
    let only = |session: &str, degrees, shape| {
        (session.into(), vec![(None, Angle::from_degrees(degrees), shape)])
    };
    assert_eq!(
        found[0].sessions,
        [only("1", 90.0, Shape::Convex), only("2", 22.5, Shape::Concave)]
    );
    assert_eq!(found[1].sessions, [only("1", 10.0, Shape::Concave)]);
}

#[test]
fn the_scenes_light_and_the_catch_trials_reach_the_fit() {
    let file = "part,session,angle_deg,response,marked_shape,scene_light_deg\n\
        a,1,90,convex,concave,135\n\
        a,1,,convex,convex,\n\
        a,1,,convex,concave,\n\
        b,1,,convex,convex,\n";
    let [own] = read_back(file).try_into().unwrap();
    assert_eq!(own.sessions[0].1, [(Some(135.0.into()), Angle::UP, Shape::Convex)]);
    assert_eq!(own.catch_trials, [true, false]);
}

#[test]
fn a_result_has_the_words_that_the_run_had() {
    let every_key = include_str!("../../../../tests/fixtures/study-v1.json");
    for file in ["{}", every_key, "\u{feff}{\"id\": \"a\", \"id\": \"b\"}"] {
        let (study, words) = (Study::from_stored(file).unwrap(), Words::of(file).unwrap());
        assert_eq!((&words.id, &words.text), (&study.id, &study.text));
        assert_eq!(words.right_to_left, study.direction == Direction::Rtl);
    }
}
