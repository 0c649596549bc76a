//! Who has started and finished.

use std::collections::{BTreeMap, HashSet};

use experiment::SessionProgress;
use leptos::prelude::*;
use web::server::local_time;
use web::widgets::{self, each, headed, strings};

use super::erase::Doomed;

/// The most sessions that are listed at once. A search finds the others.
const MAX_ROWS: usize = 200;

/// How many people have started and finished each session of each study.
#[component]
pub fn Totals(sessions: Memo<Vec<SessionProgress>>) -> impl IntoView {
    let rows = move || {
        let sessions = sessions.read();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for row in sessions.iter() {
            groups.entry((&row.study, row.session)).or_default().push(row);
        }
        let row = |((study, session), rows): ((&String, u32), Vec<&SessionProgress>)| {
            // Someone who changes browser has two runs, and is still one person.
            let started: HashSet<_> = rows.iter().map(|row| &row.participant).collect();
            let finished = rows.iter().filter(|row| row.finished);
            let finished: HashSet<_> = finished.map(|row| &row.participant).collect();
            let trials: u32 = rows.iter().map(|row| row.trials).sum();
            cells(&[study, &session, &started.len(), &finished.len(), &trials])
        };
        groups.into_iter().take(MAX_ROWS).map(row).collect_view()
    };
    headed(
        "Totals",
        strings(["Study", "Session", "Started", "Finished", "Trials"]),
        rows.into_any(),
    )
}

/// Each participant's sessions, the latest first.
#[component]
pub fn Sessions(
    sessions: Memo<Vec<SessionProgress>>,
    doomed: RwSignal<Option<Doomed>>,
) -> impl IntoView {
    let search = RwSignal::new(String::new());
    let found = Memo::new(move |_| SessionProgress::search(&sessions.read(), &search.read()));
    let row = move |row: SessionProgress| {
        let state = if row.finished { "Finished" } else { "Started" };
        let heard = local_time(row.updated_at_s);
        let values: [&dyn ToString; _] =
            [&row.participant, &row.study, &row.session, &state, &row.trials, &heard, &row.run];
        let cells = values.map(|value| view! { <td>{value.to_string()}</td> });
        let label = format!("Erase {}", row.participant);
        let ask = move |_| doomed.set(Some(Doomed::Row(row.clone())));
        view! {
            <tr>
                {cells}
                <td>
                    <button class="link" data-action="erase" aria-label=label on:click=ask>"Erase…"</button>
                </td>
            </tr>
        }
    };
    let first = move || found.read().iter().take(MAX_ROWS).cloned().collect::<Vec<_>>();
    let rows = each(first, row);
    let note = move || match found.read().len() {
        0 => Some("Nobody has that identifier or receipt.".into()),
        count => (count > MAX_ROWS).then(|| format!("The latest {MAX_ROWS} of {count} sessions.")),
    };
    let erase_found = move |_| {
        doomed.set(Some(Doomed::Runs(found.read().iter().map(|row| row.run.clone()).collect())));
    };
    let found_several = move || !search.read().trim().is_empty() && found.read().len() > 1;
    let columns =
        ["Participant", "Study", "Session", "State", "Trials", "Last heard", "Run", "Erase"];
    view! {
        <div class="actions">
            <label for="find-participant">"Find a participant"</label>
            <input
                id="find-participant" type="search" placeholder="Identifier, receipt or study"
                size="26" bind:value=search
            />
            <Show when=found_several>
                <button data-action="erase-found" on:click=erase_found>"Erase all that were found…"</button>
            </Show>
            <span class="quiet" role="status">{note}</span>
        </div>
        {headed("Sessions", strings(columns), rows)}
    }
}

fn cells(values: &[&dyn ToString]) -> AnyView {
    widgets::row(values.iter().map(|value| value.to_string()).collect())
}
