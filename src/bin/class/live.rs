//! A class whose results arrive from the server.

use classroom::{GATHER_MS, Known, News, Reach};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::server::{Client, RequestError};
use web::widgets::warn_while;
use web::{class_api, dom};

use crate::board::{Board, Controls};
use crate::entry::{Entry, List};
use crate::invitation::{Invitation, own_folder};
use crate::room::Room;

const RETRY_MS: u32 = 1000;

/// What the server has said of a class.
#[derive(Clone, Copy)]
struct Feed {
    room: Room,
    known: RwSignal<Known>,
    reach: RwSignal<Option<Reach>>,
    problem: RwSignal<Option<RequestError>>,
}

#[component]
pub fn Live(client: Client, class: String) -> impl IntoView {
    let path = class_api::path(&class);
    let (known, reach, problem) = Default::default();
    let feed = Feed { room: Room::on_server(client.clone(), path.clone()), known, reach, problem };
    leptos::task::spawn_local_scoped_with_cancellation(feed.follow(client, path));
    let is_unknown = Memo::new(move |_| {
        matches!(problem.get(), Some(RequestError::Refused { status: 404, .. }))
    });
    move || match is_unknown.get() {
        true => view! {
            <h1>"There is no class with this code"</h1>
            <p>"The address may be mistyped, or the server may be using another data folder."</p>
            <p><a class="button primary" href="class.html">"See your classes"</a></p>
        }
        .into_any(),
        false => untrack(|| hall(feed, class.clone())),
    }
}

fn hall(Feed { room, known, reach, problem }: Feed, class: String) -> AnyView {
    let open = Memo::new(move |_| known.get().open);
    let closed = move || open.get() == Some(false);
    let toggle = move |_| {
        let wanted = closed();
        let failure =
            if wanted { "The class is still closed." } else { "The class is still open." };
        spawn_local(async move { _ = room.ask::<bool>("PUT", "open", &wanted, failure).await });
    };
    let heading = move || match open.get() {
        None => "Looking for the class",
        Some(true) => "Scan to take part",
        Some(false) => "This class is closed",
    };
    let file_stem = format!("class-{class}");
    let way_in = move || match (open.get()?, reach.get()?) {
        (true, reach) => Some(way_in(&class, reach.for_students(&own_folder()))),
        (false, _) => Some(view! { <p>"It takes no more results from phones."</p> }.into_any()),
    };
    warn_while(move || problem.read().as_ref().map(ToString::to_string));
    view! {
        <div class="hall">
            <section class="join">
                <h1>{heading}</h1>
                {way_in}
                <Controls room file_stem>
                    <button
                        data-action=move || if closed() { "reopen-class" } else { "close-class" }
                        disabled=move || open.get().is_none() on:click=toggle
                    >
                        {move || if closed() { "Open again" } else { "Close the class" }}
                    </button>
                </Controls>
                <Entry room />
                <List room />
            </section>
            <Board room />
        </div>
    }
    .into_any()
}

impl Feed {
    /// Keeps up with the class at `path`, through lost connections and restarts of the server.
    async fn follow(self, client: Client, path: String) {
        loop {
            let problem = self.catch_up(&client, &path).await.err();
            let pause_ms = if problem.is_some() { RETRY_MS } else { GATHER_MS };
            self.problem.set(problem);
            dom::sleep(pause_ms.into()).await;
        }
    }

    async fn catch_up(self, client: &Client, path: &str) -> Result<(), RequestError> {
        let mut known = self.known.get_untracked();
        if known.open.is_none() || self.problem.read_untracked().is_some() {
            // The server may have been restarted to listen elsewhere, and should answer at once.
            known = Known::default();
            let reach = Some(client.get("reach").await?);
            if self.reach.get_untracked() != reach {
                self.reach.set(reach);
            }
        }
        let news: News = client.get(&format!("{path}?{}", known.query())).await?;
        if known.lacks(&news) {
            self.room.confirm_shown(news.shown);
            self.room.pool.update(|pool| known.learn(&news, pool));
            self.known.set(known);
        }
        Ok(())
    }
}

/// The invitation at the best of `addresses`, with a choice of the others.
fn way_in(class: &str, addresses: Vec<String>) -> AnyView {
    let short = format!("c/{class}");
    let Some(best) = addresses.first() else { return unreachable_by_phones(short) };
    let chosen = RwSignal::new(best.clone());
    let choice = (addresses.len() > 1).then(|| {
        let options = addresses.into_iter().map(|url| view! { <option>{url}</option> });
        view! {
            <label class="choice">
                "Phones cannot connect? Try another address "
                <select on:change:target=move |event| chosen.set(event.target().value())>
                    {options.collect_view()}
                </select>
            </label>
        }
    });
    (move || view! { <Invitation url=chosen.get() + &short /> }, choice).into_any()
}

fn unreachable_by_phones(short: String) -> AnyView {
    view! {
        <div class="notice" data-loopback-only>
            <p><strong>"Phones cannot reach this server yet."</strong></p>
            <p>
                "Join the students’ network. Then stop the server with Ctrl+C, and start it again "
                "with this added to its command:"
            </p>
            <p><code>"--host 0.0.0.0"</code></p>
            <p>
                "The QR code will appear here. Until then you can "
                <a href=short target="_blank">"take part on this computer"</a> "."
            </p>
        </div>
    }
    .into_any()
}
