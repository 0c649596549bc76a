//! The study builder, without its page.

#![allow(clippy::unwrap_used)]

mod cautions;
mod designs;
mod editing;
mod form;
mod pictures;
mod released;
mod storage;
mod translation;

use hosting::{Draft, PRESETS};

fn typed(entries: &[(&str, &str)]) -> Draft {
    let mut draft = Draft::default();
    entries.iter().for_each(|(key, text)| draft.set(key, text));
    draft
}

fn preset(name: &str) -> Draft {
    Draft::of(&PRESETS.iter().find(|preset| preset.name == name).unwrap().study())
}
