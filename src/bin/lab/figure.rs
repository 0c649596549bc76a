//! The analysis's figures: shown with identifiers, and saved with the numbers that are for sharing.

use std::rc::Rc;

use analysis::export::{captioned, printed};
use analysis::{Cohort, Numbering};
use leptos::prelude::*;
use plot::Figure;
use web::figure::{MakePrint, Plot};

use crate::state::Lab;

/// What `make` draws of the cohort, with buttons that save it as `name`, usually `width` wide.
pub fn figure<F: Figure + 'static>(
    lab: Lab,
    name: &str,
    width: f64,
    make: impl Fn(&Cohort) -> F + 'static,
) -> AnyView {
    numbered_figure(lab, name, width, move |cohort, _| make(cohort))
}

/// The same, where `make` also draws on names from elsewhere, and is told what stands for them.
pub fn numbered_figure<F: Figure + 'static>(
    lab: Lab,
    name: &str,
    width: f64,
    make: impl Fn(&Cohort, &Numbering) -> F + 'static,
) -> AnyView {
    let make = Rc::new(make);
    let shared = Rc::clone(&make);
    let saved: MakePrint = Rc::new(move || {
        let own = lab.cohort.read();
        let cohort = own.shared();
        printed(&cohort, shared(&cohort, &own.numbering()), width)
    });
    let shown =
        move || lab.cohort.with(|cohort| captioned(cohort, make(cohort, &Numbering::default())));
    view! { <Plot figure=shown saved name=name.to_owned() /> }.into_any()
}
