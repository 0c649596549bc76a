//! Carries what [`experiment::Courier`] dispatches, and brings back the replies.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use experiment::{Invitation, Reply, Shipment, Status, Summary, link};
use js_sys::{Date, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web::dom;
use web::http::Request;

use crate::inbox::{self, Signal};
use crate::jatos;
use crate::journal::Journal;
use crate::shelf::Shelf;

/// How long a request may take. A network that has gone away may never report a failure.
const PATIENCE_MS: f64 = 30_000.0;

pub struct Courier {
    journal: Rc<Journal>,
    rules: RefCell<experiment::Courier>,
    busy: Cell<bool>,
    /// Cuts the current wait short.
    wake: RefCell<Option<Function>>,
}

impl Courier {
    pub fn new(invitation: &Invitation, journal: Rc<Journal>) -> Rc<Self> {
        let rules = experiment::Courier::new(invitation, &journal.run());
        let moved = rules.readdress(&journal.run());
        moved.into_iter().for_each(|event| journal.note(event));
        let (busy, wake) = Default::default();
        let courier = Rc::new(Self { journal, rules: rules.into(), busy, wake });
        let waiting = Rc::downgrade(&courier);
        dom::listen(&dom::window(), "online", move |_| {
            waiting.upgrade().inspect(|courier| courier.hurry());
        });
        courier
    }

    pub fn status(&self) -> Status {
        self.rules.borrow().status(&self.journal.run(), Date::now())
    }

    /// Starts sending whatever is due, unless that is under way.
    pub fn start(self: &Rc<Self>) {
        if !self.busy.replace(true) {
            let courier = Rc::clone(self);
            spawn_local(async move {
                courier.deliver().await;
                courier.busy.set(false);
            });
        }
    }

    /// Tries again now, if it is waiting to.
    pub fn hurry(&self) {
        if let Some(wake) = self.wake.take() {
            wake.call0(&JsValue::NULL).ok();
        }
    }

    /// Sends the page's own run until nothing is due, and tells the page of each step.
    async fn deliver(&self) {
        while let Some(shipment) = self.dispatch() {
            // The status changes by itself when a server hangs.
            let overdue = Closure::once_into_js(|| inbox::post(Signal::News));
            dom::set_timeout(&overdue, experiment::Courier::PATIENCE_MS + 100.0);
            let is_answered = self.send(shipment).await;
            inbox::post(Signal::News);
            if !is_answered {
                self.back_off().await;
            }
        }
    }

    /// Sends somebody else's run until a request fails, and says whether to try again later.
    async fn forward(&self, stop: &Cell<bool>) -> bool {
        let (journal, participant) =
            (&self.journal, self.journal.run().header().participant.clone());
        let Some(store) = &journal.shelf.store else { return false };
        // A run that has been deleted meanwhile must not be sent from memory.
        while store.holds(journal.shelf.key(&participant)).await
            && let Some(shipment) = self.dispatch()
        {
            if !self.send(shipment).await {
                return true;
            }
            // After a stop, this may be the run that the page has opened.
            if stop.get() || journal.save().await.is_err() {
                break;
            }
        }
        inbox::post(Signal::News);
        false
    }

    fn dispatch(&self) -> Option<Shipment> {
        self.rules.borrow_mut().dispatch(&*self.journal.settled_run()?, Date::now())
    }

    /// Says whether the reply meant anything.
    async fn send(&self, shipment: Shipment) -> bool {
        let reply = carry(shipment, PATIENCE_MS).await;
        let event = self.rules.borrow_mut().settle(&self.journal.run(), reply);
        event.map(|event| self.journal.note(event)).is_some()
    }

    async fn back_off(&self) {
        let wait_ms = self.rules.borrow().wait_ms(dom::random_bytes::<1>()[0]);
        let waited = Promise::new(&mut |resolve, _| {
            dom::set_timeout(&resolve, wait_ms);
            self.wake.replace(Some(resolve));
        });
        waited.await.ok();
    }
}

/// Sends what is due of other people's `runs`, until told to `stop`. They take turns, so a network
/// that is down costs one request at a time however many wait, and no refused run holds up the rest.
pub async fn forward(
    invitation: &Invitation,
    shelf: &Rc<Shelf>,
    runs: &[Summary],
    stop: &Cell<bool>,
) {
    let mut unread = runs.iter().filter(|run| invitation.can_forward(run));
    let mut waiting = Vec::new();
    while !stop.get() {
        let courier = match unread.next() {
            Some(run) => {
                let Ok(Some(stored)) = shelf.load(&run.participant).await else { continue };
                Courier::new(invitation, Journal::of(stored, Rc::clone(shelf)).into())
            }
            None if waiting.is_empty() => return,
            None => waiting.remove(0),
        };
        if courier.forward(stop).await {
            courier.back_off().await;
            waiting.push(courier);
        }
    }
}

/// The reply to `shipment`, unless none comes within `patience_ms`.
pub async fn carry(shipment: Shipment, patience_ms: f64) -> Option<Reply> {
    match shipment {
        Shipment::Jatos(data) => {
            jatos::submit(&data).await.then(|| Reply { status: 200, ..Reply::default() })
        }
        Shipment::Http { method, url, secret, json } => {
            let (secret, json) = (secret.as_deref(), Some(json.as_str()));
            let patience_ms = Some(patience_ms);
            let reply = Request { method, url: &url, secret, json, patience_ms }.send().await?;
            let (status, collection) = (reply.status(), reply.header(link::COLLECTION));
            Some(Reply { status, collection, text: reply.text().await? })
        }
    }
}
