use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use wasm_bindgen::JsValue;

use super::{Client, RequestError, until_reachable};
use crate::dom;
use crate::widgets::alert;

/// The secret is kept for this tab only, since a lecture hall's computer is shared.
const KEY: &str = "lightprior.secret";

#[derive(Clone, PartialEq)]
enum Access {
    Checking,
    NoServer,
    Locked,
    Granted(Client),
}

#[derive(Deserialize)]
struct Status {
    experimenter: bool,
}

/// Asks for the experimenter's secret, unless the address or this tab already holds it.
#[component]
pub fn SignIn(
    /// What to show once the secret is accepted.
    granted: impl Fn(Client) -> AnyView + Send + 'static,
    /// What to show on a static host.
    #[prop(into)]
    without_server: ViewFn,
    /// What to show above the form.
    #[prop(into, optional)]
    introduction: ViewFn,
) -> impl IntoView {
    let state = RwSignal::new(Access::Checking);
    let access = Memo::new(move |_| state.get());
    let problem = RwSignal::new(String::new());
    let attempts = StoredValue::new(0_u32);
    let check = move |secret: String| {
        *attempts.write_value() += 1;
        let attempt = attempts.get_value();
        spawn_local(async move {
            let is_latest = || attempts.try_get_value() == Some(attempt);
            while is_latest() {
                let outcome = try_secret(&secret).await;
                let (access, reason) =
                    outcome.clone().unwrap_or_else(|error| (Access::Locked, error.to_string()));
                if is_latest() {
                    state.set(access);
                    problem.set(reason);
                }
                if outcome != Err(RequestError::Unreachable) {
                    return;
                }
                until_reachable().await;
            }
        });
    };
    check(take_from_address().or_else(|| dom::tab_stored(KEY)).unwrap_or_default());
    // Opening the printed link in a tab that shows this page changes only the fragment.
    let listener = window_event_listener(leptos::ev::hashchange, move |_| {
        take_from_address().into_iter().for_each(check);
    });
    on_cleanup(|| listener.remove());

    move || match access.get() {
        Access::Checking => view! { <p class="quiet">"Looking for the server…"</p> }.into_any(),
        Access::NoServer => without_server.run(),
        Access::Locked => (introduction.run(), form(problem, check)).into_any(),
        Access::Granted(client) => untrack(|| granted(client)),
    }
}

/// What `secret` gives access to, and what to tell the person if it gives none.
async fn try_secret(secret: &str) -> Result<(Access, String), RequestError> {
    let client = Client::new(secret);
    Ok(match client.get("status").await {
        Ok(Status { experimenter: true }) => {
            // Where storage is refused, the next page asks again.
            dom::tab_store(KEY, secret);
            (Access::Granted(client), String::new())
        }
        Ok(_) if secret.is_empty() => (Access::Locked, String::new()),
        Ok(_) => (Access::Locked, "That is not this server’s secret.".into()),
        Err(RequestError::NoServer | RequestError::Refused { status: 400..=405, .. }) => {
            (Access::NoServer, String::new())
        }
        Err(error) => return Err(error),
    })
}

fn form(problem: RwSignal<String>, check: impl Fn(String) + 'static) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        check(typed.get_untracked());
    };
    view! {
        <form on:submit=submit>
            <p id="secret-help">
                "The server prints its secret when it starts, and keeps it in "
                <code>"secret.txt"</code> " in its data folder."
            </p>
            <div class="actions">
                <label for="secret">"Secret"</label>
                <input
                    id="secret" type="password" size="30" required autocomplete="current-password"
                    aria-describedby="secret-help" bind:value=typed
                />
                <button class="primary" data-action="sign-in">"Sign in"</button>
            </div>
            {move || (!problem.read().is_empty()).then(|| alert(problem.get()))}
        </form>
    }
}

/// The secret in `#secret=…`. It leaves the address bar at once, since that may be on a projector.
fn take_from_address() -> Option<String> {
    let address = dom::window().location().href().ok()?;
    let (page, secret) = address.split_once("#secret=")?;
    let _ = dom::window().history().ok()?.replace_state_with_url(&JsValue::NULL, "", Some(page));
    Some(secret.into())
}
