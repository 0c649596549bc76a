//! The participant's page: a thin shell round [`experiment::Run`] and [`experiment::Invitation`].
//!
//! One task asks the run for its next step, shows it, and logs what came of it. A second task, the
//! courier, delivers data. Fitting and plotting are in the `results` binary, which loads later.

// A `main` would bring the standard library's code for closing a terminal's output.
#![no_main]

mod address;
mod checks;
mod class;
mod courier;
mod desk;
mod earlier;
mod easel;
mod ending;
mod example;
mod farewell;
mod forms;
mod inbox;
mod jatos;
mod journal;
mod module;
mod receipt;
mod results;
mod roll;
mod roster;
mod screens;
mod shelf;
mod stage;
mod stickers;
mod store;
mod view;
mod visit;

use std::rc::Rc;

use experiment::{Invitation, Request};
use wasm_bindgen::prelude::*;
use web::dom;

use crate::shelf::Shelf;
use crate::store::Store;
use crate::view::View;
use crate::visit::Visit;

#[wasm_bindgen(start)]
fn start() {
    dom::show_panics();
    // `www/guard.js` turns away browsers that can start this program but could not finish a study.
    if view::find("body").get_attribute("data-screen").as_deref() == Some("failure") {
        return;
    }
    inbox::listen();
    address::reload_on_return();
    wasm_bindgen_futures::spawn_local(async {
        if let Err(reason) = open().await {
            view::refuse(&reason);
        }
    });
}

/// Does what the address asks for, or says why it cannot.
async fn open() -> Result<(), String> {
    let welcome = view::find("#welcome");
    welcome.remove();
    // A hosted study's opening text stays until the first screen replaces it.
    if let Some(opening) = dom::document().get_element_by_id("opening") {
        view::find("#screen").append_child(&opening).ok();
    }
    let store = Store::open().await;
    let page = address::read().await?;
    // A refusal too is in the study's own words.
    let request = page.request().inspect_err(|_| drop(page.study().as_ref().map(View::new)));
    drop(page);
    match request.map_err(|error| error.to_string())? {
        Request::Welcome => earlier::welcome(&welcome, store).await,
        Request::Example => example::show(&View::default()).await,
        Request::Run(invitation) => take_part(*invitation, store).await?,
    }
    Ok(())
}

async fn take_part(mut invitation: Invitation, store: Option<Store>) -> Result<(), String> {
    let (view, shelf) = (View::new(&invitation.study), Rc::new(Shelf::of(&invitation, store)));
    let assignment = match invitation.named().or_else(address::remembered) {
        Some(known) => known,
        None => {
            let asked = if invitation.study.in_person && !invitation.rehearsal {
                desk::assign(&view, &invitation, &shelf).await
            } else {
                earlier::identify(&view, &invitation, &shelf).await
            };
            address::remember(Some(&asked));
            asked
        }
    };
    if invitation.named().is_none() && !invitation.study.in_person {
        let participant = assignment.participant.clone();
        earlier::forward_others(invitation.clone(), Rc::clone(&shelf), participant);
    }
    invitation.assign(&assignment);
    let visit = Visit::begin(view, invitation, &assignment.participant, shelf).await;
    // Otherwise no reload would get this tab past a run that cannot be opened.
    visit.inspect_err(|_| address::remember(None))?.conduct().await;
    Ok(())
}
