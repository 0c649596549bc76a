//! What `lightprior serve` has collected: who has started and finished, and their trials.

mod erase;
mod files;
mod tables;

use experiment::{Collection, Erased, RefusedParcels, Route};
use fit::numbers::count;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use web::dom;
use web::server::{Client, RequestError, SignIn, local_time};
use web::widgets::warn_while;
use web_sys::File;

use erase::Erase;
use files::Files;
use tables::{Sessions, Totals};

const REFRESH_MS: f64 = 5000.0;

#[component]
pub fn Collected(
    on_files: UnsyncCallback<Vec<File>>,
    /// Hears of whatever leaves the server's database.
    on_erased: UnsyncCallback<Erased>,
) -> impl IntoView {
    // It outlasts a new sign-in, since somebody may have withdrawn meanwhile.
    let collection = RwSignal::new(None);
    let locked = Trigger::new();
    let on_locked = UnsyncCallback::new(move |()| locked.notify());
    let granted = move |client| {
        view! { <Overview client collection on_files on_erased on_locked /> }.into_any()
    };
    let sign_in = move || {
        locked.track();
        untrack(|| view! { <SignIn granted without_server=WithoutServer /> })
    };
    view! { <h1>"Collect trials"</h1> {sign_in} }
}

#[component]
fn WithoutServer() -> impl IntoView {
    view! {
        <div class="panel" data-without-server>
            <p>"This copy of lightprior is a static site, so it collects nothing itself."</p>
            <p>
                "If your study sends its data to DataPipe or JATOS, or participants save a file, "
                "fetch those files and analyse them in this lab."
            </p>
            <p>
                "To collect trials on a computer of your own, run "
                <code>"lightprior serve --study study.json"</code>
                " and open this page at the address that it prints."
            </p>
        </div>
    }
}

#[component]
fn Overview(
    client: Client,
    on_files: UnsyncCallback<Vec<File>>,
    collection: RwSignal<Option<Collection>>,
    on_erased: UnsyncCallback<Erased>,
    on_locked: UnsyncCallback<()>,
) -> impl IntoView {
    let problem = RwSignal::new(None::<String>);
    let watcher = client.clone();
    let refresh = Action::new_local(move |()| {
        let client = watcher.clone();
        async move {
            let news = client.get::<Collection>("collection").await;
            problem.try_set(news.as_ref().err().map(ToString::to_string));
            match news {
                Ok(news) => {
                    // Whether that happened here, in another tab or on the command line.
                    let earlier = collection.try_get_untracked().flatten();
                    let erased = earlier.map(|earlier| news.erased_since(&earlier));
                    if let Some(erased) = erased.filter(|erased| !erased.runs.is_empty()) {
                        on_erased.try_run(erased);
                    }
                    collection.try_set(Some(news));
                }
                Err(RequestError::Refused { status: 401, .. }) => drop(on_locked.try_run(())),
                Err(_) => {}
            }
        }
    });
    spawn_local_scoped_with_cancellation(async move {
        loop {
            if !dom::document().hidden() && !refresh.pending().get_untracked() {
                refresh.dispatch(());
            }
            dom::sleep(REFRESH_MS).await;
        }
    });
    let sessions = Memo::new(move |_| collection.get().map(|c| c.sessions).unwrap_or_default());
    let route = Memo::new(move |_| collection.read().as_ref().map(|c| c.route));
    let refused = Memo::new(move |_| collection.read().as_ref().map(|c| c.refused.clone()));
    let anyone = Memo::new(move |_| !sessions.read().is_empty());
    let has_trials = Signal::derive(move || sessions.read().iter().any(|row| row.trials > 0));
    warn_while(move || problem.get());
    let doomed = RwSignal::new(None);
    let on_done = UnsyncCallback::new(move |()| drop(refresh.dispatch(())));
    let lists = move || match (anyone.get(), route.get()) {
        (true, _) => view! { <Totals sessions /> <Sessions sessions doomed /> }.into_any(),
        (false, Some(Route::Server)) => view! {
            <p data-nobody>
                "Nobody has started yet. This list updates by itself." <br />
                "A participant’s link is this server’s address followed by "
                <code>"?participant=ID"</code> "."
            </p>
        }
        .into_any(),
        (false, _) => ().into_any(),
    };
    view! {
        <Files client=client.clone() on_files has_trials />
        {move || route.get().and_then(elsewhere)}
        {move || refused.get().filter(|refused| !refused.is_empty()).map(refusals)}
        <Erase client sessions doomed on_done />
        {lists}
    }
}

/// Says so if the study's trials do not come to this server.
fn elsewhere(route: Route) -> Option<AnyView> {
    let instead = match route {
        Route::Server => return None,
        Route::Download => "has each participant download their trials",
        Route::DataPipe => "sends the trials to DataPipe",
        Route::Jatos => "sends the trials to JATOS",
    };
    let notice = view! {
        <p class="notice" data-elsewhere>
            <strong>"This server is not collecting. "</strong>
            "The study file " {instead} ". To collect them here, choose “A lightprior server” in "
            "Design, save the study file, and restart the server with it."
        </p>
    };
    Some(notice.into_any())
}

fn refusals(refused: Vec<RefusedParcels>) -> AnyView {
    let item = |RefusedParcels { reason, count: times, last_at_s }| {
        let when = format!("{}, last at {}", count(times, "time"), local_time(last_at_s));
        view! { <li>{when} ": " {reason} "."</li> }
    };
    view! {
        <div class="notice" data-refused>
            <p role="alert">
                <strong>"The server has refused trials since it started. "</strong>
                "A participant’s page keeps them, and tries again while it is open."
            </p>
            <ul>{refused.into_iter().map(item).collect_view()}</ul>
        </div>
    }
    .into_any()
}
