//! Typed calls from a page to a worker.
//!
//! The page sends `[id, name, requests]` and the worker answers `[id, replies]`. A worker drops
//! messages until its module has loaded, so it first sends `null`, and the page holds its calls
//! until then. It sends `true` for each step of a long request.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use futures::channel::oneshot;
use js_sys::Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, ErrorEvent, MessageEvent, WorkerOptions, WorkerType};

use crate::dom;

const STALE: &str = "the page and the worker come from one release; reload the page";

/// Something that a page asks of a worker. Only a worker that [`serve`]s it links its code.
pub trait Request: Serialize + DeserializeOwned + 'static {
    /// What messages call it.
    const NAME: &'static str;
    /// What it gives.
    type Reply: Serialize + DeserializeOwned;

    /// Does the work, or says why not in words for the user.
    fn answer(self) -> Result<Self::Reply, String>;
}

const NOT_LOADED: &str = "it could not be loaded. Check your connection and reload the page";

/// Why a request got no reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorkerError {
    /// It cannot be done.
    #[error("{0}")]
    Refused(String),
    /// The worker failed, and answers nothing more.
    #[error("the background calculation stopped: {0}")]
    Stopped(String),
    /// The page no longer wants it.
    #[error("it was cancelled")]
    Cancelled,
}

/// A running worker. Dropping it ends the worker.
pub struct Worker {
    worker: web_sys::Worker,
    calls: Rc<RefCell<Calls>>,
}

#[derive(Default)]
struct Calls {
    next_id: u32,
    /// Messages held back until the worker is ready.
    held: Option<Vec<Array>>,
    waiting: HashMap<u32, oneshot::Sender<JsValue>>,
    failure: Option<WorkerError>,
}

impl Calls {
    fn fail(&mut self, error: WorkerError) {
        self.failure.get_or_insert(error);
        self.waiting.clear();
    }
}

impl Worker {
    /// Starts the binary called `name`, whose `main` calls [`serve`]. `on_step` hears each [`step`].
    pub fn start(name: &str, on_step: impl Fn() + 'static) -> Self {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options(&format!("load.js?start={name}"), &options)
            .unwrap_throw();
        let calls = Rc::new(RefCell::new(Calls { held: Some(Vec::new()), ..Calls::default() }));

        let (port, state) = (worker.clone(), Rc::clone(&calls));
        dom::listen(&worker, "message", move |event| match open(event) {
            Ok((id, message)) => {
                state.borrow_mut().waiting.remove(&id).map(|waiting| waiting.send(message.get(1)));
            }
            Err(ready) if ready.is_null() => {
                for message in state.borrow_mut().held.take().unwrap_or_default() {
                    port.post_message(&message).unwrap_throw();
                }
            }
            Err(_) => on_step(),
        });
        let state = Rc::clone(&calls);
        dom::listen(&worker, "error", move |event| {
            event.prevent_default();
            // A panic's words help to report it. Those of a failed download help nobody.
            let panic = event.dyn_ref().filter(|_| state.borrow().held.is_none());
            let reason = panic.map_or(NOT_LOADED.into(), ErrorEvent::message);
            state.borrow_mut().fail(WorkerError::Stopped(reason));
        });
        Self { worker, calls }
    }

    /// Whether it has answered every call.
    pub fn is_idle(&self) -> bool {
        self.calls.borrow().waiting.is_empty()
    }

    /// Sends `request` at once. Several calls may be under way together.
    pub fn call<R: Request>(
        &self,
        request: R,
    ) -> impl Future<Output = Result<R::Reply, WorkerError>> + use<R> {
        let replies = self.call_each(&[request]);
        async { Ok(replies.await?.remove(0)) }
    }

    /// Sends `requests` in one message.
    pub fn call_each<R: Request>(
        &self,
        requests: &[R],
    ) -> impl Future<Output = Result<Vec<R::Reply>, WorkerError>> + use<R> {
        let replies = self.send(R::NAME, &plain(&requests));
        async {
            let replies: Result<_, String> = from_value(replies.await?).expect(STALE);
            replies.map_err(WorkerError::Refused)
        }
    }

    fn send(
        &self,
        name: &str,
        requests: &JsValue,
    ) -> impl Future<Output = Result<JsValue, WorkerError>> + use<> {
        let (sender, receiver) = oneshot::channel();
        let mut calls = self.calls.borrow_mut();
        if calls.failure.is_none() {
            calls.next_id += 1;
            let id = calls.next_id;
            calls.waiting.insert(id, sender);
            let message = Array::of3(&id.into(), &name.into(), requests);
            match &mut calls.held {
                Some(held) => held.push(message),
                None => self.worker.post_message(&message).unwrap_throw(),
            }
        }
        let calls = Rc::clone(&self.calls);
        async move { receiver.await.map_err(|_| calls.borrow().failure.clone().unwrap_throw()) }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
        self.calls.borrow_mut().fail(WorkerError::Cancelled);
    }
}

/// What answers one kind of request.
pub struct Handler {
    name: &'static str,
    answer: fn(JsValue) -> JsValue,
}

/// The handler of `R`.
pub fn handler<R: Request>() -> Handler {
    let answer = |requests| {
        let requests: Vec<R> = from_value(requests).expect(STALE);
        plain(&requests.into_iter().map(R::answer).collect::<Result<Vec<_>, _>>())
    };
    Handler { name: R::NAME, answer }
}

/// Answers the page's calls. A panic fails the calls under way and all later ones.
pub fn serve(handlers: Vec<Handler>) {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    dom::listen(&scope(), "message", move |event| {
        let (id, message) = open(event).unwrap_throw();
        let handler = handlers.iter().find(|handler| message.get(1) == handler.name).expect(STALE);
        let replies = (handler.answer)(message.get(2));
        scope().post_message(&Array::of2(&id.into(), &replies)).unwrap_throw();
    });
    scope().post_message(&JsValue::NULL).unwrap_throw();
}

/// Tells the page that a long request has come one step further.
pub fn step() {
    scope().post_message(&JsValue::TRUE).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn plain(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("messages are plain data")
}

/// A call or a reply with its id, or else the bare signal.
fn open(event: web_sys::Event) -> Result<(u32, Array), JsValue> {
    let message: Array = event.unchecked_into::<MessageEvent>().data().dyn_into()?;
    Ok((message.get(0).as_f64().unwrap_throw() as u32, message))
}
