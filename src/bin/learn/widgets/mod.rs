//! What both pages are made of.

mod controls;
mod dial;
mod disc;
mod gate;
mod lesson;
mod stage;

pub use controls::{bar, choice, choices, stat};
pub use dial::PriorDial;
pub use disc::{disc, render_disc};
pub use gate::gate;
pub use lesson::{Lesson, divider, with_terms};
pub use stage::{Handle, Stage, circle, line, pin, polygon, ring_handle};
