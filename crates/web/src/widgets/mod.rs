//! Pieces of interface that the lab, teaching and class pages share. `www/pages.css` styles them.

mod controls;
mod field;
mod files;
mod list;
mod message;
mod tables;
mod text;

pub use controls::{
    Binding, NumberField, Slider, button, checkbox, choose, include, select, text_field,
};
pub use field::{Field, control_id};
pub use files::{Choose, bytes_of, chooser, files_in, opener};
pub use list::{each, each_by};
pub use message::{Report, warn_while};
pub use tables::{Pager, facts, headed, row, scrolling, strings, table};
pub use text::{alert, arriving_heading, note, section};
