//! A child's reward: one sticker for each block, whatever they answered.

use experiment::json::decimal;
use experiment::{Blocks, Run};
use web::dom;
use web_sys::Element;

use crate::view::View;

/// A heart, a fish, a house, a tree, a boat, a flower, a car and a cat. Each is one flat colour, and
/// none is a sun, a star or a lamp, which would say where light comes from.
const PICTURES: [&str; 8] = [
    "M12 22 3 13a5.5 5.5 0 0 1 9-7 5.5 5.5 0 0 1 9 7Z",
    "M1 12Q9 2 17 10l6-4v12l-6-4Q9 22 1 12Z",
    "M12 2 1 12h3v10h6v-6h4v6h6V12h3Z",
    "M12 1 5 10h3l-5 8h7v5h4v-5h7l-5-8h3Z",
    "M1 17h22l-4 5H5ZM11 2v13H3ZM13 5v10h7Z",
    "M8 8a4.5 4.5 0 1 1 8 0 4.5 4.5 0 1 1 0 8 4.5 4.5 0 1 1-8 0 4.5 4.5 0 1 1 0-8Z",
    "M1 17v-6l4-1 3-5h8l3 5 4 1v6h-2a3 3 0 0 1-6 0H9a3 3 0 0 1-6 0Z",
    "M3 2l5 5h8l5-5v12a9 8 0 0 1-18 0ZM7 12v2h2v-2Zm8 0v2h2v-2Z",
];

/// Appends the stickers of this session, with an empty place for each that is still to come, if the
/// study is for children.
pub fn board(view: &View, parent: &Element, run: &Run) {
    if !run.study().children {
        return;
    }
    let Blocks { over: earned, all } = run.blocks();
    let board = dom::append(parent, "div", "stickers", "");
    let [done, total] = [earned, all].map(|count| decimal(count.into()));
    dom::set(&board, "role", "img");
    dom::set(
        &board,
        "aria-label",
        &view.text.fill("stickers", &[("done", &done), ("total", &total)]),
    );
    for (place, picture) in (0..all).zip(PICTURES.iter().cycle()) {
        let sticker = dom::append(&board, "span", "", "");
        if place < earned {
            let start = r#"<svg viewBox="0 0 24 24"><path d=""#;
            sticker.set_inner_html(&[start, picture, r#""/></svg>"#].concat());
        }
    }
}
