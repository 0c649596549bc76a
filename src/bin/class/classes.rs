//! Opening a class, and going back to an earlier one.

use classroom::Class;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::dom;
use web::server::{Client, RequestError, local_time, until_reachable};
use web::widgets::{Report, headed, strings};

#[component]
pub fn Introduction() -> impl IntoView {
    view! {
        <h1>"Run it with a class"</h1>
        <p>
            "Show a QR code. Your students do a two-minute run on their phones, and each result "
            "appears here as an anonymous arrow."
        </p>
        <p class="quiet">
            "If their phones cannot reach this server, you can "
            <a href="?codes">"pool their result codes"</a> " instead."
        </p>
    }
}

#[component]
pub fn Classes(client: Client) -> impl IntoView {
    let classes = RwSignal::new(Vec::<Class>::new());
    let report = Report::default();
    let lister = client.clone();
    spawn_local(async move {
        while let Err(error) = lister.get("classes").await.map(|list| classes.set(list)) {
            report.failed(error.to_string());
            if error != RequestError::Unreachable {
                return;
            }
            until_reachable().await;
            report.clear();
        }
    });
    let open = Action::new_local(move |()| {
        let client = client.clone();
        async move {
            match client.send("POST", "classes", &()).await {
                Ok(class) => drop(dom::window().location().set_href(&link(&class))),
                Err(error) => report.request_failed("No class was opened.", &error),
            }
        }
    });
    view! {
        <Introduction />
        <div class="actions">
            <button
                class="primary" data-action="open-class" disabled=open.pending()
                on:click=move |_| drop(open.dispatch(()))
            >
                "Open a class"
            </button>
        </div>
        <Show when=move || !classes.read().is_empty()>
            <h2>"Earlier classes"</h2>
            {headed(
                "Earlier classes",
                strings(["Class", "Opened", "Results", "State"]),
                (move || classes.read().iter().map(row).collect_view()).into_any(),
            )}
        </Show>
    }
}

fn row(class: &Class) -> impl IntoView + use<> {
    view! {
        <tr>
            <td><a href=link(class)>{class.code.clone()}</a></td>
            <td>{local_time(class.opened_at_s)}</td>
            <td>{class.count}</td>
            <td>{if class.open { "Open" } else { "Closed" }}</td>
        </tr>
    }
}

fn link(class: &Class) -> String {
    format!("?class={}", class.code)
}
